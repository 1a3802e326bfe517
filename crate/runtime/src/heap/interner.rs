//! The set of short strings, which makes equal ones the same object.

use super::space::Space;
use super::{Allocated, Heap, OutOfMemory, Str};

const MIN_CAPACITY: usize = 512;

#[derive(Clone, Copy, Default)]
struct Entry {
    hash: u32,
    string: Option<Str>,
}

/// Open addressing with linear probing. The entries do not keep their strings alive.
pub struct Interner {
    entries: Vec<Entry>,
    count: usize,
    /// Added since the last collection: all that a minor one has to look at.
    young: Vec<Entry>,
    /// How far a major collection has got through the entries.
    swept: usize,
}

#[inline]
fn word(bytes: &[u8], at: usize) -> u64 {
    // SAFETY: callers keep `at + 8` within the slice.
    unsafe { bytes.as_ptr().add(at).cast::<u64>().read_unaligned() }
}

/// Up to eight bytes as one word that, given the length, tells any two strings apart.
#[inline]
fn short_word(bytes: &[u8]) -> u64 {
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&first), Some(&last)) => {
            u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last))
        }
        _ if bytes.is_empty() => 0,
        _ => {
            let byte = |at: usize| u64::from(bytes[at]);
            byte(0) << 16 | byte(bytes.len() / 2) << 8 | byte(bytes.len() - 1)
        }
    }
}

#[inline]
pub fn hash_bytes(bytes: &[u8], seed: u32) -> u32 {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 32)
    };
    let mut state = mix(u64::from(seed), (bytes.len() as u64) << 32);
    if bytes.len() <= 8 {
        state = mix(state, short_word(bytes));
    } else {
        let mut at = 0;
        while at + 8 < bytes.len() {
            state = mix(state, word(bytes, at));
            at += 8;
        }
        state = mix(state, word(bytes, bytes.len() - 8));
    }
    (state.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

/// A word at a time, since WebAssembly's `memcmp` goes byte by byte.
#[inline]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    if left.len() != right.len() {
        return false;
    }
    if left.len() <= 8 {
        return short_word(left) == short_word(right);
    }
    let last = left.len() - 8;
    (0..last).step_by(8).all(|at| word(left, at) == word(right, at))
        && word(left, last) == word(right, last)
}

impl Interner {
    pub fn new() -> Self {
        Self {
            entries: vec![Entry::default(); MIN_CAPACITY],
            count: 0,
            young: Vec::new(),
            swept: 0,
        }
    }

    /// The place of the first entry from `hash` on that is empty or matches.
    #[inline]
    fn probe(&self, hash: u32, matches: impl Fn(Str) -> bool) -> (usize, Option<Str>) {
        let mask = self.entries.len() - 1;
        let mut index = hash as usize & mask;
        loop {
            // SAFETY: masked by a length that is a power of two.
            let entry = unsafe { *self.entries.get_unchecked(index) };
            if entry.string.is_none_or(|string| entry.hash == hash && matches(string)) {
                return (index, entry.string);
            }
            index = (index + 1) & mask;
        }
    }

    #[inline]
    pub fn find(&self, bytes: &[u8], hash: u32) -> Result<Str, usize> {
        let (index, found) = self.probe(hash, |string| same_bytes(string.bytes(), bytes));
        found.ok_or(index)
    }

    /// `index` is the gap that `find` reported.
    #[inline]
    pub fn insert(&mut self, index: usize, string: Str) {
        let entry = Entry { hash: string.hash, string: Some(string) };
        self.entries[index] = entry;
        self.young.push(entry);
        self.count += 1;
    }

    #[inline]
    pub fn is_crowded(&self) -> bool {
        self.count * 2 > self.entries.len()
    }

    /// Closes the gap, so that probing needs no tombstones.
    fn remove_at(&mut self, mut gap: usize) {
        let mask = self.entries.len() - 1;
        let mut index = (gap + 1) & mask;
        while self.entries[index].string.is_some() {
            let home = self.entries[index].hash as usize;
            if index.wrapping_sub(home) & mask >= index.wrapping_sub(gap) & mask {
                self.entries[gap] = self.entries[index];
                gap = index;
            }
            index = (index + 1) & mask;
        }
        self.entries[gap].string = None;
        self.count -= 1;
    }

    fn resize(&mut self, capacity: usize) -> Allocated<()> {
        let mut entries = Vec::new();
        entries.try_reserve_exact(capacity).map_err(|_| OutOfMemory)?;
        entries.resize(capacity, Entry::default());
        self.swept = 0;
        for entry in std::mem::replace(&mut self.entries, entries) {
            if entry.string.is_some() {
                let (index, _) = self.probe(entry.hash, |_| false);
                self.entries[index] = entry;
            }
        }
        Ok(())
    }
}

fn is_dead(entry: Entry) -> bool {
    entry.string.is_some_and(|string| !Space::is_marked(string.address(), false))
}

impl Heap {
    #[cold]
    pub(super) fn grow_interner(&mut self) -> Allocated<()> {
        let capacity = self.strings.entries.len();
        self.charge(capacity * size_of::<Entry>())?;
        self.strings
            .resize(capacity * 2)
            .inspect_err(|_| self.refund(capacity * size_of::<Entry>()))
    }

    pub(super) fn forget_dead_young_strings(&mut self) {
        let strings = &mut self.strings;
        while let Some(entry) = strings.young.pop() {
            if is_dead(entry)
                && let (index, Some(_)) = strings.probe(entry.hash, |s| Some(s) == entry.string)
            {
                strings.remove_at(index);
            }
        }
    }

    pub(super) fn start_forgetting_strings(&mut self) {
        self.strings.young.clear();
        self.strings.swept = 0;
    }

    /// Looks at up to `count` more entries, and says whether that was all.
    pub(super) fn forget_dead_strings(&mut self, count: usize) -> bool {
        let (start, capacity) = (self.strings.swept, self.strings.entries.len());
        self.strings.swept = start.saturating_add(count).min(capacity);
        for index in start..self.strings.swept {
            while is_dead(self.strings.entries[index]) {
                self.strings.remove_at(index);
            }
        }
        if self.strings.swept < capacity {
            return false;
        }
        let enough = (self.strings.count * 4).next_power_of_two().max(MIN_CAPACITY);
        if enough < capacity && self.strings.resize(enough).is_ok() {
            self.refund((capacity - enough) * size_of::<Entry>());
        }
        true
    }
}
