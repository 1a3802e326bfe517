//! The set of short strings, which makes equal ones the same object.

use super::bytes::{hash_bytes, hash_words, same_bytes, tiny_words};
use super::space::Space;
use super::{Allocated, Heap, OutOfMemory, Str, deadline};

/// Each grows, shrinks and is swept by itself, so that no pause is long.
const SHARDS: usize = 128;
const MIN_CAPACITY: usize = 16;
/// The shards' sizes depend on the seed, and what a state is charged must not. So it pays about
/// what they take for each string, for this many at a time.
const BATCH: usize = 256;
const BYTES_PER_BATCH: usize = BATCH * 2 * size_of::<Entry>();

#[derive(Clone, Copy, Default)]
struct Entry {
    hash: u32,
    string: Option<Str>,
}

/// Open addressing with linear probing. The entries do not keep their strings alive.
struct Shard {
    entries: Vec<Entry>,
    /// How many more it may take before it grows.
    room: usize,
    number: usize,
}

pub struct Interner {
    shards: [Shard; SHARDS],
    /// How many more strings have been paid for.
    credit: usize,
    /// Added since the last collection: all that a minor one has to look at.
    young: Vec<Entry>,
    /// How far a major collection has got through the shards.
    swept: usize,
}

fn is_dead(entry: Entry) -> bool {
    entry.string.is_some_and(|string| !Space::is_marked(string.address(), false))
}

impl Shard {
    /// It differs between large shards, so that they do not all grow at about the same time.
    fn max_count(&self, capacity: usize) -> usize {
        match capacity {
            ..=256 => capacity / 4,
            257..4096 => capacity / 2,
            _ => capacity / 4 * 3 - capacity / 2048 * self.number,
        }
    }

    /// The place of the first entry from `hash` on that is empty or matches.
    #[inline(always)]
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
        self.room += 1;
    }

    fn count(&self) -> usize {
        self.max_count(self.entries.len()) - self.room
    }

    #[inline(never)]
    fn resize(&mut self, capacity: usize) -> Allocated<()> {
        let mut entries = Vec::new();
        entries.try_reserve_exact(capacity).map_err(|_| OutOfMemory)?;
        entries.resize(capacity, Entry::default());
        self.room = self.max_count(capacity) - self.count();
        for entry in std::mem::replace(&mut self.entries, entries) {
            if entry.string.is_some() {
                let (index, _) = self.probe(entry.hash, |_| false);
                self.entries[index] = entry;
            }
        }
        Ok(())
    }
}

impl Interner {
    pub fn new() -> Self {
        let empty = |number| {
            let mut shard =
                Shard { entries: vec![Entry::default(); MIN_CAPACITY], room: 0, number };
            shard.room = shard.max_count(MIN_CAPACITY);
            shard
        };
        Self { shards: std::array::from_fn(empty), credit: 0, young: Vec::new(), swept: 0 }
    }

    #[inline]
    fn shard(&mut self, hash: u32) -> &mut Shard {
        &mut self.shards[(hash >> (32 - SHARDS.ilog2())) as usize]
    }
}

impl Heap {
    #[inline(always)]
    pub(super) fn intern_tiny(&mut self, bytes: &[u8]) -> Allocated<Str> {
        let words = tiny_words(bytes);
        self.find_or_add(bytes, hash_words(words, bytes.len(), self.seed), |string| {
            // SAFETY: `copy_string` pads a string of this length.
            let own = || unsafe { string.trailing::<[u64; 2]>().read() };
            string.len() == bytes.len() && (own()[0] ^ words[0]) | (own()[1] ^ words[1]) == 0
        })
    }

    pub(super) fn intern(&mut self, bytes: &[u8]) -> Allocated<Str> {
        self.find_or_add(bytes, hash_bytes(bytes, self.seed), |it| same_bytes(it.bytes(), bytes))
    }

    #[inline(always)]
    fn find_or_add(
        &mut self,
        bytes: &[u8],
        hash: u32,
        matches: impl Fn(Str) -> bool,
    ) -> Allocated<Str> {
        let (gap, found) = self.strings.shard(hash).probe(hash, matches);
        if let Some(string) = found.filter(|_| !self.collector.is_sweeping_strings) {
            return Ok(string);
        }
        self.keep_or_add(bytes, hash, gap, found)
    }

    #[inline(never)]
    fn keep_or_add(
        &mut self,
        bytes: &[u8],
        hash: u32,
        gap: usize,
        found: Option<Str>,
    ) -> Allocated<Str> {
        let string = match found {
            Some(string) => string,
            None => self.add_string(bytes, hash, gap)?,
        };
        if self.collector.is_sweeping_strings {
            self.mark_object(string.object());
        }
        Ok(string)
    }

    #[inline(always)]
    fn add_string(&mut self, bytes: &[u8], hash: u32, mut gap: usize) -> Allocated<Str> {
        if self.strings.shard(hash).room == 0 || self.strings.credit == 0 {
            gap = self.make_room_for_string(hash)?;
        }
        let string = self.copy_string(bytes, hash)?;
        let (entry, shard) = (Entry { hash, string: Some(string) }, self.strings.shard(hash));
        shard.entries[gap] = entry;
        shard.room -= 1;
        self.strings.credit -= 1;
        // A major collection looks at them all, or keeps those that come while it sweeps.
        if !self.collector.is_in_major() {
            self.strings.young.push(entry);
        }
        Ok(string)
    }

    /// Gives its place.
    #[cold]
    #[inline(never)]
    fn make_room_for_string(&mut self, hash: u32) -> Allocated<usize> {
        if self.strings.credit == 0 {
            self.charge(BYTES_PER_BATCH)?;
            self.strings.credit = BATCH;
        }
        let shard = self.strings.shard(hash);
        if shard.room == 0 {
            shard.resize(shard.entries.len() * 2)?;
        }
        Ok(shard.probe(hash, |_| false).0)
    }

    fn refund_strings(&mut self) {
        self.refund(self.strings.credit / BATCH * BYTES_PER_BATCH);
        self.strings.credit %= BATCH;
    }

    pub(super) fn forget_dead_young_strings(&mut self) {
        while let Some(entry) = self.strings.young.pop() {
            let shard = self.strings.shard(entry.hash);
            if is_dead(entry)
                && let (index, Some(_)) = shard.probe(entry.hash, |s| Some(s) == entry.string)
            {
                shard.remove_at(index);
                self.strings.credit += 1;
            }
        }
        self.refund_strings();
    }

    pub(super) fn start_forgetting_strings(&mut self) {
        self.strings.young.clear();
        self.strings.swept = 0;
    }

    /// Looks at about `budget` more strings, and says whether that was all.
    pub(super) fn forget_dead_strings(&mut self, mut budget: usize) -> bool {
        while let Some(shard) = self.strings.shards.get_mut(self.strings.swept) {
            let (capacity, before) = (shard.entries.len(), shard.count());
            if budget == 0 || deadline::spend(before * 64).is_err() {
                return false;
            }
            for index in 0..capacity {
                while is_dead(shard.entries[index]) {
                    shard.remove_at(index);
                }
            }
            // As many may well come again.
            let enough = (before * 8).next_power_of_two().max(MIN_CAPACITY);
            if enough < capacity {
                _ = shard.resize(enough);
            }
            self.strings.credit += before - shard.count();
            self.strings.swept += 1;
            budget = budget.saturating_sub(before);
        }
        self.refund_strings();
        true
    }
}
