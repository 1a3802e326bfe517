//! A table's array part: its size, and the border that `#` finds.

use super::space::MAX_SMALL;
use super::{Allocated, Heap, OutOfMemory, Table, Tag, Value, deadline};

const MAX_ITEMS: usize = (i32::MAX as usize) / size_of::<Value>();
const MIN_ITEMS: usize = 4;
/// How far from its last answer `#` walks before it bisects.
const NEARBY: usize = 4;

/// How many integer keys lie in each range `(2^(n-1), 2^n]`.
#[derive(Default)]
pub(super) struct KeyCensus {
    counts: [u32; 28],
    /// The counts from this one on are zero.
    len: usize,
}

impl KeyCensus {
    pub fn add(&mut self, key: Value) {
        if let Some(index @ 1..) = key.as_integer()
            && let power = (64 - (index - 1).leading_zeros()) as usize
            && let Some(count) = self.counts.get_mut(power)
        {
            *count += 1;
            self.len = self.len.max(power + 1);
        }
    }

    /// The largest power of two that is more than half full, given `below` more keys under all.
    fn best_len(&self, below: usize) -> usize {
        let mut total = below;
        let mut best = 0;
        for (power, &count) in self.counts.iter().take(self.len).enumerate() {
            total += count as usize;
            if count > 0 && total > (1 << power) / 2 {
                best = 1 << power;
            }
        }
        best
    }
}

impl Table {
    /// Storing an object here needs `Heap::barrier`. The slice is good until the table is resized.
    #[inline]
    pub fn items<'a>(self) -> &'a mut [Value] {
        // SAFETY: the table owns this many initialised items.
        unsafe { std::slice::from_raw_parts_mut(self.array, self.array_len as usize) }
    }

    #[inline]
    pub fn item<'a>(self, index: i64) -> Option<&'a mut Value> {
        let offset = (index as u64).wrapping_sub(1);
        // SAFETY: just checked.
        (offset < u64::from(self.array_len))
            .then(|| unsafe { &mut *self.array.add(offset as usize) })
    }

    /// The raw length.
    #[inline]
    pub fn border(mut self) -> i64 {
        let hint = self.border_hint as usize;
        let is_set = |index: usize| self.items().get(index).map(|item| !item.is_nil());
        let is_past_end = is_set(hint).map_or(self.shape.is_some(), |is_set| !is_set);
        if is_past_end && is_set(hint.wrapping_sub(1)) != Some(false) && hint > 0 {
            return hint as i64;
        }
        // One item has usually come or gone since.
        if is_set(hint.wrapping_sub(1)) != Some(false)
            && is_set(hint) == Some(true)
            && is_set(hint + 1) == Some(false)
        {
            self.border_hint += 1;
        } else if is_set(hint.wrapping_sub(1)) == Some(false)
            && is_set(hint.wrapping_sub(2)) == Some(true)
        {
            self.border_hint -= 1;
        } else {
            return self.find_border();
        }
        self.border_hint.into()
    }

    #[inline(never)]
    fn find_border(mut self) -> i64 {
        let items = self.items();
        let has = |index: usize| index == 0 || !items[index - 1].is_nil();
        let bisect = |mut present: usize, mut absent: usize| {
            while absent - present > 1 {
                let middle = (present + absent) / 2;
                *(if has(middle) { &mut present } else { &mut absent }) = middle;
            }
            present
        };
        let hint = (self.border_hint as usize).max(1).min(items.len());
        let border = if has(hint) {
            let mut after = hint..items.len().min(hint + NEARBY);
            let end = after.end;
            after.find(|&index| !has(index + 1)).unwrap_or_else(|| {
                if has(items.len()) { items.len() } else { bisect(end, items.len()) }
            })
        } else {
            let start = hint.saturating_sub(NEARBY);
            (start..hint).rfind(|&index| has(index)).unwrap_or_else(|| bisect(0, start))
        };
        self.border_hint = border as u32;
        if border < items.len() || self.shape.is_some() {
            return border as i64;
        }
        self.border_in_dictionary(border as i64)
    }

    fn border_in_dictionary(self, mut present: i64) -> i64 {
        let has = |index: i64| !self.get_integer(index).is_nil();
        let mut absent = present + 1;
        while has(absent) {
            if absent == i64::MAX {
                return absent;
            }
            (present, absent) = (absent, absent.saturating_mul(2));
        }
        while absent - present > 1 {
            let middle = present + (absent - present) / 2;
            *(if has(middle) { &mut present } else { &mut absent }) = middle;
        }
        present
    }

    /// Doubles the array part for the key just past it, unless too much of it is empty.
    #[inline]
    pub(super) fn try_append(mut self, heap: &mut Heap) -> Allocated<bool> {
        if self.array_len > 0 || self.shape.is_none() {
            return self.try_doubling(heap);
        }
        self.array = heap.allocate_part(self, MIN_ITEMS * size_of::<Value>())?.cast();
        (self.array_len, self.border_hint) = (MIN_ITEMS as u32, 1);
        // SAFETY: the block has room for this many.
        (0..MIN_ITEMS).for_each(|index| unsafe { (*self.array.add(index)).tag = Tag::Nil });
        Ok(true)
    }

    #[inline(never)]
    fn try_doubling(mut self, heap: &mut Heap) -> Allocated<bool> {
        let len = self.array_len as usize;
        let mut empty = 0;
        heap.fuel.spend(len / 32);
        deadline::in_pieces(len, size_of::<Value>(), |piece| {
            empty += self.items()[piece].iter().filter(|item| item.is_nil()).count();
        })?;
        let is_dense = empty <= len / 4;
        if is_dense {
            self.resize_array(heap, (len * 2).max(MIN_ITEMS))?;
            self.border_hint = len as u32 + 1;
        }
        Ok(is_dense)
    }

    /// The size that the array part should have, given the dictionary's integer keys.
    pub(super) fn best_array_len(
        self,
        heap: &mut Heap,
        census: &mut KeyCensus,
    ) -> Allocated<usize> {
        let len = self.array_len as usize;
        // Counting a large array for each small rehash would be quadratic.
        if census.best_len(len) <= len {
            return Ok(len);
        }
        heap.fuel.spend(len / 32);
        deadline::in_pieces(len, size_of::<Value>(), |piece| {
            let present = piece.filter(|&index| !self.items()[index].is_nil());
            present.for_each(|index| census.add((index + 1).into()));
        })?;
        Ok(census.best_len(0))
    }

    /// Makes the array part hold at least `len` items.
    #[inline]
    pub fn reserve_items(self, heap: &mut Heap, len: usize) -> Allocated<()> {
        if len > self.array_len as usize { self.resize_array(heap, len) } else { Ok(()) }
    }

    /// Items past a smaller `len` are lost; a larger one takes its keys from the dictionary.
    pub(super) fn resize_array(mut self, heap: &mut Heap, len: usize) -> Allocated<()> {
        if len > MAX_ITEMS {
            return Err(OutOfMemory);
        }
        if self.shape.is_none_or(|shape| shape.len > 0) || len < self.array_len as usize {
            heap.before_reordering(self)?;
        }
        let old = self.items();
        let (old_size, size) = (size_of_val(old), len * size_of::<Value>());
        let kept = old.len().min(len);
        let takes_entries = self.shape.is_none() && len > kept;
        let grows = old_size > MAX_SMALL && size > old_size;
        // SAFETY: a large array is a block of its own, and only `kept` items are copied.
        unsafe {
            if grows {
                self.array = heap.grow_large(self.array.cast(), size)?.cast();
            }
            let array = if grows { self.array } else { heap.allocate_part(self, size)?.cast() };
            deadline::in_pieces(len, size_of::<Value>(), |piece| {
                let split = kept.clamp(piece.start, piece.end);
                if !grows {
                    (piece.start..split).for_each(|index| array.add(index).write(old[index]));
                }
                (split..piece.end).for_each(|index| (*array.add(index)).tag = Tag::Nil);
            })?;
            if takes_entries {
                self.copy_entries_to(std::slice::from_raw_parts_mut(array, len))?;
            }
            if !grows {
                heap.abandon(self.array.cast(), old_size);
            }
            self.array = array;
        }
        self.array_len = len as u32;
        self.border_hint = heap.first_border_hint(len as u32);
        if takes_entries {
            self.bury_entries_in_array();
        }
        Ok(())
    }
}
