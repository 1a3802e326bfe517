//! Lua's patterns: compiled on first use, and kept for the next.

mod compile;
mod matcher;
mod set;

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

pub use matcher::{Capture, Matcher, Progress};

use super::words::common_prefix;
use crate::heap::OutOfMemory;
use crate::vm::{Call, Result};

/// Longer patterns are compiled for each use, and count against the memory limit meanwhile.
const MAX_CACHED_LEN: usize = 200;
const CACHE_LEN: usize = 128;
/// The number of places where a pattern may be cached.
const WAYS: usize = 4;

struct Entry {
    text: Vec<u8>,
    matcher: Matcher,
}

/// Holds no Lua objects, so every state shares it. An entry is taken out while it is in use.
struct Cache {
    /// Where each entry's text was last seen: only a hint, since strings come and go.
    addresses: [Cell<usize>; CACHE_LEN],
    entries: [Cell<Option<Box<Entry>>>; CACHE_LEN],
    evictions: Cell<usize>,
}

thread_local! {
    static CACHE: Cache = const {
        Cache {
            addresses: [const { Cell::new(0) }; _],
            entries: [const { Cell::new(None) }; _],
            evictions: Cell::new(0),
        }
    };
}

impl Cache {
    #[inline]
    fn place_for(&self, address: usize) -> usize {
        let hash = ((address as u32).wrapping_mul(0x9e37_79b1) >> 16) as usize;
        let first = hash % (CACHE_LEN / WAYS) * WAYS;
        (first..first + WAYS).find(|&place| self.addresses[place].get() == address).unwrap_or_else(
            || {
                let place =
                    first + self.evictions.replace(self.evictions.get().wrapping_add(1)) % WAYS;
                self.addresses[place].set(address);
                place
            },
        )
    }
}

enum Home {
    Cache { place: usize },
    Heap { call: Call, charged: usize },
}

/// A matcher for one pattern, whose text must stay in a slot.
pub struct Pattern {
    text: &'static [u8],
    /// Empty only while being dropped.
    entry: Option<Box<Entry>>,
    home: Home,
}

/// Whether a pattern starts with `^`, and the rest of it.
#[inline]
pub fn split_anchor(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [b'^', rest @ ..] => (true, rest),
        _ => (false, text),
    }
}

impl Pattern {
    /// `^` is an ordinary byte here.
    #[inline]
    pub fn new(call: Call, text: &'static [u8]) -> Result<Self> {
        // The same whether it is cached or not, so that a run does not depend on earlier ones.
        call.spend(text.len());
        if text.len() > MAX_CACHED_LEN {
            return Self::uncached(call, text);
        }
        let (place, entry) = CACHE.with(|cache| {
            let place = cache.place_for(text.as_ptr() as usize);
            (place, cache.entries[place].take())
        });
        let is_same =
            |known: &[u8]| known.len() == text.len() && common_prefix(known, text) == text.len();
        let entry = match entry {
            Some(entry) if is_same(&entry.text) => entry,
            stale => Self::recompile(stale, text),
        };
        Ok(Self { text, entry: Some(entry), home: Home::Cache { place } })
    }

    fn blank_entry() -> Box<Entry> {
        Box::new(Entry { text: Vec::new(), matcher: Matcher::new() })
    }

    #[cold]
    fn recompile(stale: Option<Box<Entry>>, text: &[u8]) -> Box<Entry> {
        let mut entry = stale.unwrap_or_else(Self::blank_entry);
        text.clone_into(&mut entry.text);
        entry.matcher.program.compile(text);
        entry
    }

    #[cold]
    fn uncached(mut call: Call, text: &'static [u8]) -> Result<Self> {
        let count = compile::max_items(text);
        let charged = count * size_of::<compile::Item>();
        call.heap.charge(charged)?;
        let home = Home::Heap { call, charged };
        let mut pattern = Self { text, entry: Some(Self::blank_entry()), home };
        pattern.program.items.try_reserve_exact(count).map_err(|_| OutOfMemory)?;
        pattern.program.compile(text);
        Ok(pattern)
    }

    /// Goes on with the search that `begin` set up.
    #[inline]
    pub fn search(&mut self, call: Call, subject: &[u8]) -> Result<Progress> {
        let text = self.text;
        self.run(call, text, subject)
    }
}

impl Deref for Pattern {
    type Target = Matcher;

    #[inline]
    fn deref(&self) -> &Matcher {
        &self.entry.as_ref().unwrap().matcher
    }
}

impl DerefMut for Pattern {
    #[inline]
    fn deref_mut(&mut self) -> &mut Matcher {
        &mut self.entry.as_mut().unwrap().matcher
    }
}

impl Drop for Pattern {
    #[inline]
    fn drop(&mut self) {
        match self.home {
            Home::Cache { place } => {
                _ = CACHE.try_with(|cache| cache.entries[place].set(self.entry.take()))
            }
            Home::Heap { mut call, charged } => call.heap.refund(charged),
        }
    }
}
