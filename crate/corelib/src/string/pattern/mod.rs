//! Lua's patterns: compiled on first use, and kept for the next.

mod compile;
mod matcher;
mod set;

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

pub use compile::PLAIN;
use compile::Program;
pub use matcher::{Capture, Matcher, NOWHERE, Progress};

use crate::heap::{Allocated, Str, same_bytes};
use crate::vm::Call;

/// Longer patterns are compiled for each use, and count against the memory limit meanwhile.
const MAX_CACHED_LEN: usize = 200;
const CACHE_LEN: usize = 256;
/// The number of places where a pattern may be cached.
const WAYS: usize = 4;

struct Entry {
    matcher: Matcher,
    /// Empty unless it is cached.
    text: Box<[u8]>,
    /// Its index in the cache, or past the end.
    place: usize,
    _charge: Option<Charge>,
}

struct Charge {
    call: Call,
    size: usize,
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.call.heap.refund(self.size);
    }
}

/// Holds no Lua objects, so every state shares it. An entry is taken out while it is in use.
struct Cache {
    /// The hash of each entry's string.
    keys: [Cell<u32>; CACHE_LEN],
    entries: [Cell<Option<Box<Entry>>>; CACHE_LEN],
    evictions: Cell<usize>,
}

thread_local! {
    static CACHE: Cache = const {
        Cache {
            keys: [const { Cell::new(0) }; _],
            entries: [const { Cell::new(None) }; _],
            evictions: Cell::new(0),
        }
    };
}

#[inline(always)]
fn first_place(key: u32) -> usize {
    key as usize % (CACHE_LEN / WAYS) * WAYS
}

impl Cache {
    #[inline(always)]
    fn place_of(&self, key: u32) -> Option<usize> {
        let first = first_place(key);
        for way in 0..WAYS {
            if self.keys[first + way].get() == key {
                return Some(first + way);
            }
        }
        None
    }

    fn make_room(&self, key: u32) -> usize {
        let place = self.place_of(key).unwrap_or_else(|| {
            first_place(key) + self.evictions.replace(self.evictions.get().wrapping_add(1)) % WAYS
        });
        self.keys[place].set(key);
        place
    }
}

/// A matcher for one pattern. It is one word, so that it stays in a register, and empty only while
/// it is being dropped.
pub struct Pattern(Option<Box<Entry>>);

/// Whether a pattern starts with `^`, and the rest of it.
#[inline(always)]
pub fn split_anchor(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'^', rest @ ..] => (true, rest),
        _ => (false, text),
    }
}

impl Pattern {
    /// `text` is `string`, or that without its anchor: `^` is an ordinary byte here.
    #[inline(always)]
    pub fn new(mut call: Call, string: Str, text: &[u8]) -> Allocated<Self> {
        let key = if text.len() <= MAX_CACHED_LEN { string.key_hash() } else { 0 };
        // The same whether it is cached or not, so that a run does not depend on earlier ones.
        call.heap.fuel.left -= text.len().min(MAX_CACHED_LEN) as i32;
        let cached = CACHE.try_with(
            #[inline(always)]
            |cache| cache.entries[cache.place_of(key)?].take(),
        );
        let entry = match cached.unwrap_or(None) {
            Some(entry) if same_bytes(&entry.text, text) => entry,
            stale => compile_entry(call, key, text, stale)?,
        };
        Ok(Self(Some(entry)))
    }
}

#[cold]
fn compile_entry(
    mut call: Call,
    key: u32,
    text: &[u8],
    _stale: Option<Box<Entry>>,
) -> Allocated<Box<Entry>> {
    let (mut place, mut charge, mut kept) = (CACHE_LEN, None, &[][..]);
    if text.len() <= MAX_CACHED_LEN {
        (place, kept) = (CACHE.with(|cache| cache.make_room(key)), text);
    } else {
        let size = Program::max_size(text);
        call.spend(text.len());
        call.heap.charge(size)?;
        charge = Some(Charge { call, size });
    }
    let matcher = Matcher::new(Program::new(text)?);
    Ok(Box::new(Entry { matcher, text: kept.into(), place, _charge: charge }))
}

impl Deref for Pattern {
    type Target = Matcher;

    #[inline(always)]
    fn deref(&self) -> &Matcher {
        &self.0.as_ref().unwrap().matcher
    }
}

impl DerefMut for Pattern {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Matcher {
        &mut self.0.as_mut().unwrap().matcher
    }
}

impl Drop for Pattern {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        fn discard(_: Box<Entry>) {}

        let Some(entry) = self.0.take() else { return };
        let spare = CACHE.try_with(|cache| match cache.entries.get(entry.place) {
            Some(home) => home.replace(Some(entry)),
            None => Some(entry),
        });
        if let Ok(Some(spare)) = spare {
            discard(spare);
        }
    }
}
