//! The fields of a table that is used as a map: entries in order of arrival, chained from buckets.
//!
//! An entry stays where it is until the dictionary is rebuilt, which only a new key causes. So a
//! walk survives clearing fields, and a cache may remember an entry's offset.

use super::array::KeyCensus;
use super::space::MAX_SMALL;
use super::{Allocated, Heap, NO_LAYOUT, OutOfMemory, Slot, Str, Table, Tag, Value, deadline};

/// Set in the key tag of a cleared entry whose key may have been freed. Only `next` matches it.
const DEAD: u8 = 0x80;
const MIN_CAPACITY: usize = 4;
/// The most extra room that a table gets for keys that come and go.
const MAX_SPARE: usize = 16;
/// Past this many, dead entries at the start may not outnumber the rest when a key is added.
const MAX_DEAD_START: u32 = 32;
/// Chains that are mostly of one entry or none keep the branches of a search predictable.
const BUCKETS_PER_ENTRY: usize = 2;
const BYTES_PER_ENTRY: usize = size_of::<Entry>() + BUCKETS_PER_ENTRY * size_of::<u32>();

#[repr(C)]
pub(super) struct Entry {
    pub slot: Slot,
    key_bits: u64,
}

/// Precedes the entries, which precede the buckets. Links are one more than an entry's index.
#[repr(C)]
struct Prefix {
    capacity: u32,
    used: u32,
    /// Every entry before this one is dead.
    first: u32,
    seed: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Dictionary(*mut Entry);

fn block_size(capacity: usize) -> Allocated<usize> {
    let fits = capacity <= i32::MAX as usize / BYTES_PER_ENTRY;
    fits.then(|| size_of::<Prefix>() + capacity * BYTES_PER_ENTRY).ok_or(OutOfMemory)
}

impl Entry {
    /// Its key, if that is a string with the same hash as this one, which has been hashed.
    #[inline]
    fn key_like(&self, string: Str) -> Option<Str> {
        let is_string = self.slot.key_tag == Tag::String as u8;
        is_string.then(|| self.key().as_string())?.filter(|key| key.hash == string.hash)
    }

    /// Only for an entry that is not dead, as one whose value is not nil never is.
    #[inline]
    pub fn key(&self) -> Value {
        // SAFETY: the key tag of such an entry is a tag.
        Value {
            bits: self.key_bits,
            tag: unsafe { std::mem::transmute::<u8, Tag>(self.slot.key_tag) },
        }
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        self.slot.tag != Tag::Nil
    }

    #[inline]
    fn has_key(&self, key: Value) -> bool {
        self.key_bits == key.bits && self.slot.key_tag == key.tag as u8
    }
}

impl Dictionary {
    #[inline]
    fn prefix<'a>(self) -> &'a mut Prefix {
        // SAFETY: `rebuild_dictionary` lays the block out so.
        unsafe { &mut *self.0.cast::<Prefix>().sub(1) }
    }

    #[inline]
    pub fn entries<'a>(self) -> &'a mut [Entry] {
        // SAFETY: this many are initialised.
        unsafe { std::slice::from_raw_parts_mut(self.0, self.prefix().used as usize) }
    }

    /// How many entries at the start a walk passes at no cost.
    pub fn dead_start(self) -> usize {
        self.prefix().first as usize
    }

    /// The address and size of the block.
    pub fn block(self) -> (usize, usize) {
        let capacity = self.prefix().capacity as usize;
        (self.0 as usize - size_of::<Prefix>(), size_of::<Prefix>() + capacity * BYTES_PER_ENTRY)
    }

    #[inline]
    fn bucket<'a>(self, hash: u32) -> &'a mut u32 {
        let capacity = self.prefix().capacity;
        let index = (u64::from(hash) * u64::from(capacity * BUCKETS_PER_ENTRY as u32)) >> 32;
        // SAFETY: the index is below the number of buckets.
        unsafe { &mut *self.0.add(capacity as usize).cast::<u32>().add(index as usize) }
    }

    #[inline]
    fn hash(self, key: Value) -> u32 {
        key.as_string().map_or_else(|| self.hash_bits(key), Str::key_hash)
    }

    #[inline(always)]
    fn hash_bits(self, key: Value) -> u32 {
        let seeded = key.bits ^ (key.bits >> 32) ^ u64::from(self.prefix().seed);
        (seeded.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
    }

    /// The newest matching entry of a chain.
    #[inline(always)]
    fn search<'a>(self, hash: u32, matches: impl Fn(&Entry) -> bool) -> Option<&'a mut Entry> {
        let mut link = *self.bucket(hash);
        while link != 0 {
            // SAFETY: links refer to entries in use.
            let entry = unsafe { &mut *self.0.add(link as usize - 1) };
            if matches(entry) {
                return Some(entry);
            }
            link = entry.slot.next;
        }
        None
    }

    #[inline(always)]
    pub fn find_name<'a>(self, name: Str) -> Option<&'a mut Slot> {
        self.search(name.hash, |entry| entry.has_key(name.into())).map(|entry| &mut entry.slot)
    }

    #[inline(always)]
    pub fn find<'a>(self, key: Value) -> Option<&'a mut Slot> {
        match key.as_string() {
            Some(string) => self.find_string(string),
            None => self.find_by_bits(key),
        }
    }

    #[inline(always)]
    pub fn find_by_bits<'a>(self, key: Value) -> Option<&'a mut Slot> {
        self.search(self.hash_bits(key), |entry| entry.has_key(key)).map(|entry| &mut entry.slot)
    }

    #[inline(never)]
    fn find_string<'a>(self, string: Str) -> Option<&'a mut Slot> {
        let is_equal = |entry: &Entry| entry.key_like(string).is_some_and(|it| string.equals(it));
        self.search(string.key_hash(), is_equal).map(|entry| &mut entry.slot)
    }

    /// The key that equals a huge string, or else that string.
    pub fn own_copy(self, string: Str) -> Allocated<Str> {
        let is_equal =
            |key: Str| key == string || string.compare_in_time(key).is_ok_and(|it| it.is_eq());
        let entry = self.search(string.key_hash(), |it| it.key_like(string).is_some_and(is_equal));
        deadline::spend(0)?;
        Ok(entry.and_then(|entry| entry.key_like(string)).unwrap_or(string))
    }

    pub fn index_of(self, key: Value) -> Option<usize> {
        let was_key = |entry: &Entry| {
            entry.key_bits == key.bits && entry.slot.key_tag == key.tag as u8 | DEAD
        };
        // A dead entry that `dissolve_array` has moved is chained by its bits alone.
        let dead = |like: Value| Some(&mut self.search(self.hash(like), was_key)?.slot);
        let slot = self
            .find(key)
            .or_else(|| [key, Value::light_userdata(key.bits)].into_iter().find_map(dead))?;
        Some((slot as *mut Slot as usize - self.0 as usize) / size_of::<Entry>())
    }

    /// There must be room.
    #[inline]
    fn push(self, key: Value, value: Value, watched: bool) {
        let prefix = self.prefix();
        prefix.used += 1;
        let next = std::mem::replace(self.bucket(self.hash(key)), prefix.used);
        let slot = Slot { bits: value.bits, tag: value.tag, watched, key_tag: key.tag as u8, next };
        // SAFETY: callers make room first.
        unsafe { self.0.add(prefix.used as usize - 1).write(Entry { slot, key_bits: key.bits }) };
    }
}

impl Table {
    /// Only for a table with no shape.
    #[inline]
    pub(super) fn dictionary(self) -> Dictionary {
        Dictionary(self.fields.cast())
    }

    /// Clears an entry for good, and lets go of its key.
    #[inline]
    pub(super) fn bury(mut self, entry: &mut Entry) {
        if entry.slot.key_tag == Tag::String as u8 {
            self.layout = NO_LAYOUT;
        }
        entry.slot.tag = Tag::Nil;
        entry.slot.key_tag |= DEAD;
    }

    /// The index of the first live entry from `start` on, or the one reached after `most` others.
    pub(super) fn skip_dead_entries(self, start: usize, most: usize) -> usize {
        let dictionary = self.dictionary();
        let (entries, first) = (dictionary.entries(), &mut dictionary.prefix().first);
        let rest = entries.get_mut(start.max(*first as usize)..).unwrap_or_default();
        let count = rest.iter().take(most).take_while(|it| !it.is_live()).count();
        let reached = start.max(*first as usize) + count;
        if start == 0 {
            // Emptying a table with `next(t)` must not walk the same cleared entries each time.
            rest[..count].iter_mut().for_each(|entry| self.bury(entry));
            *first = reached as u32;
        }
        reached
    }

    /// Adds a normalized key that the table lacks. The caller sees to the barrier for the value.
    pub(super) fn add_entry(mut self, heap: &mut Heap, key: Value, value: Value) -> Allocated<()> {
        // A key that keeps coming and going leaves a dead entry in its chain each time.
        let is_full = |prefix: &Prefix| {
            prefix.used == prefix.capacity || prefix.first > MAX_DEAD_START.max(prefix.used / 2)
        };
        if self.shape.is_some_and(|shape| shape.len == 0) && key.as_integer().is_none() {
            self.adopt(self.new_dictionary(heap, MIN_CAPACITY)?, heap);
        } else if self.shape.is_some() || is_full(self.dictionary().prefix()) {
            self.make_room(heap, key)?;
            if let Some(item) = key.as_integer().and_then(|index| self.item(index)) {
                *item = value;
                return Ok(());
            }
        }
        self.dictionary().push(key, value, false);
        self.header.second |= key.as_string().map_or(0, Str::event_bit);
        heap.barrier(self.object(), key);
        Ok(())
    }

    /// Shares the keys out between the two parts again, leaving a place for `key`.
    #[cold]
    fn make_room(self, heap: &mut Heap, key: Value) -> Allocated<()> {
        let (mut census, mut count) = (KeyCensus::default(), 0);
        census.add(key);
        self.for_each_field(|key, _| {
            census.add(key);
            count += 1;
        })?;
        let dead = if self.shape.is_none() { self.dictionary().entries().len() - count } else { 0 };
        let (old_len, array_len) =
            (self.array_len as usize, self.best_array_len(heap, &mut census)?);
        if array_len > old_len {
            self.resize_array(heap, array_len)?;
            count = 0;
            self.for_each_field(|_, _| count += 1)?;
        }
        let evicted = || {
            let items = self.items().iter().enumerate().skip(array_len);
            items.filter(|(_, item)| !item.is_nil())
        };
        count += evicted().count();
        let stays_shaped = self.shape.is_some() && array_len >= old_len;
        if stays_shaped && key.as_integer().is_some_and(|index| self.item(index).is_some()) {
            return Ok(());
        }
        // A small table whose keys come and go, such as a queue, would be rebuilt every few stores.
        let spare = dead.min(count + MIN_CAPACITY).min(MAX_SPARE);
        self.rebuild_dictionary(heap, (count + count / 2 + 1 + spare).next_power_of_two())?;
        if array_len < old_len {
            let dictionary = self.dictionary();
            evicted().for_each(|(index, &item)| dictionary.push((index + 1).into(), item, false));
            // Should this fail, the items are still in the array, and must not be in both parts.
            self.resize_array(heap, array_len).inspect_err(|_| self.bury_entries_in_array())?;
        }
        Ok(())
    }

    /// Visits the keys outside the array part whose values are not nil.
    #[inline(always)]
    fn for_each_field(self, mut visit: impl FnMut(Value, &Slot)) -> Allocated<()> {
        let Some(shape) = self.shape else {
            let entries = self.dictionary().entries();
            // Each may cost a miss in the cache.
            return deadline::in_pieces(entries.len(), 64, |piece| {
                let live = entries[piece].iter().filter(|entry| entry.is_live());
                live.for_each(|entry| visit(entry.key(), &entry.slot));
            });
        };
        let live = (0..shape.len.into()).filter(|&index| self.slot(index).tag != Tag::Nil);
        live.for_each(|index| visit(shape.keys[index].into(), self.slot(index)));
        Ok(())
    }

    /// Moves the fields to a new dictionary, which must have room for them.
    pub(super) fn rebuild_dictionary(self, heap: &mut Heap, capacity: usize) -> Allocated<()> {
        heap.before_reordering(self)?;
        if self.shape.is_none() {
            let (old, size) = (self.dictionary().prefix().capacity as usize, block_size(capacity)?);
            if old <= capacity && block_size(old)? > MAX_SMALL && deadline::allows_blocking(size) {
                return self.rebuild_in_place(heap, capacity, size);
            }
        }
        let dictionary = self.new_dictionary(heap, capacity)?;
        self.for_each_field(|key, slot| dictionary.push(key, slot.get(), slot.watched))?;
        self.adopt(dictionary, heap);
        Ok(())
    }

    fn rebuild_in_place(mut self, heap: &mut Heap, capacity: usize, size: usize) -> Allocated<()> {
        // SAFETY: the block is large, and this table's alone. An entry moves only towards the start.
        unsafe {
            let block = heap.grow_large(self.dictionary().block().0 as *mut u8, size)?;
            (self.layout, self.fields) = (NO_LAYOUT, block.add(size_of::<Prefix>()).cast());
            let dictionary = self.dictionary();
            let prefix = dictionary.prefix();
            let used = std::mem::take(&mut prefix.used) as usize;
            (prefix.capacity, prefix.first) = (capacity as u32, 0);
            dictionary.0.add(capacity).cast::<u32>().write_bytes(0, capacity * BUCKETS_PER_ENTRY);
            for entry in (0..used).map(|index| dictionary.0.add(index).read()) {
                if entry.is_live() {
                    dictionary.push(entry.key(), entry.slot.get(), entry.slot.watched);
                }
            }
        }
        Ok(())
    }

    fn new_dictionary(self, heap: &mut Heap, capacity: usize) -> Allocated<Dictionary> {
        let capacity = capacity.max(MIN_CAPACITY);
        let block = heap.allocate_part(self, block_size(capacity)?)?;
        let prefix = Prefix { capacity: capacity as u32, used: 0, first: 0, seed: heap.seed };
        // SAFETY: the block has room for the prefix, the entries and the buckets.
        unsafe {
            block.cast::<Prefix>().write(prefix);
            let dictionary = Dictionary(block.add(size_of::<Prefix>()).cast());
            let buckets = dictionary.0.add(capacity).cast::<u32>();
            // Filling memory calls the engine, which a constant size avoids.
            if capacity == MIN_CAPACITY {
                buckets.cast::<[u32; MIN_CAPACITY * BUCKETS_PER_ENTRY]>().write([0; _]);
                return Ok(dictionary);
            }
            deadline::in_pieces(capacity * BUCKETS_PER_ENTRY, size_of::<u32>(), |piece| {
                buckets.add(piece.start).write_bytes(0, piece.len());
            })?;
            Ok(dictionary)
        }
    }

    fn adopt(mut self, dictionary: Dictionary, heap: &mut Heap) {
        if self.shape.is_none() {
            let (address, size) = self.dictionary().block();
            // SAFETY: the block was this table's alone.
            unsafe { heap.abandon(address as *mut u8, size) };
        }
        (self.shape, self.layout, self.fields) = (None, NO_LAYOUT, dictionary.0.cast());
        self.header.first = 0;
    }

    /// Moves the array part into the dictionary, where `next` can skip an empty start. Every place,
    /// empty or not, keeps its position, so a walk or a collection that is under way goes on.
    pub(super) fn dissolve_array(mut self, heap: &mut Heap) -> Allocated<()> {
        let (items, len) = (self.items(), self.end_position());
        // With no room to spare, the next new key would bring the array part back.
        let dictionary = self.new_dictionary(heap, len + len / 2)?;
        deadline::in_pieces(len, 64, |piece| {
            for position in piece {
                let index = position.wrapping_sub(items.len());
                let (key, value, watched) = match self.shape {
                    _ if position < items.len() => ((position + 1).into(), items[position], false),
                    Some(shape) => {
                        (shape.keys[index].into(), self.slot(index).get(), self.slot(index).watched)
                    }
                    None => {
                        let entry = &self.dictionary().entries()[index];
                        if entry.slot.key_tag & DEAD != 0 {
                            // Its key may be gone, so it cannot be hashed: see `index_of`.
                            dictionary.push(
                                Value::light_userdata(entry.key_bits),
                                Value::NIL,
                                false,
                            );
                            // A key that has moved to the array part must be found there.
                            let has_moved = entry.slot.key_tag == Tag::Integer as u8 | DEAD
                                && self.item(entry.key_bits as i64).is_some();
                            dictionary.entries()[position].slot.key_tag =
                                if has_moved { DEAD } else { entry.slot.key_tag };
                            continue;
                        }
                        (entry.key(), entry.slot.get(), entry.slot.watched)
                    }
                };
                dictionary.push(key, value, watched);
            }
        })?;
        self.adopt(dictionary, heap);
        // SAFETY: the items were this table's alone.
        unsafe { heap.abandon(self.array.cast(), size_of_val(items)) };
        (self.array_len, self.border_hint) = (0, 0);
        Ok(())
    }

    /// Copies the values whose keys fit into what is to be the array part.
    pub(super) fn copy_entries_to(self, items: &mut [Value]) -> Allocated<()> {
        self.for_each_field(|key, slot| {
            let index = key.as_integer().and_then(|it| usize::try_from(it.wrapping_sub(1)).ok());
            if let Some(item) = index.and_then(|index| items.get_mut(index)) {
                *item = slot.get();
            }
        })
    }

    /// Keeps the rule that a key which fits the array part is nowhere else.
    pub(super) fn bury_entries_in_array(self) {
        for entry in self.dictionary().entries() {
            if entry.slot.key_tag == Tag::Integer as u8
                && self.item(entry.key_bits as i64).is_some()
            {
                self.bury(entry);
            }
        }
    }
}
