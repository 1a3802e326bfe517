//! Going through a table: its array part, then the other keys in the order that they were added.

use super::table::normalize;
use super::{Fuel, Heap, Object, Slot, Str, Table, Tag, Value};

/// This many empty items at the start of a list are quick enough for `next` to pass each time.
const MAX_EMPTY_START: usize = 256;

impl Table {
    /// The first pair at or after `position`, and the position that follows it. Start from 0.
    #[inline]
    pub fn next_from(self, position: usize) -> Option<(usize, Value, Value)> {
        let items = self.items();
        for (index, &item) in items.iter().enumerate().skip(position) {
            if !item.is_nil() {
                return Some((index + 1, (index + 1).into(), item));
            }
        }
        let start = position.saturating_sub(items.len());
        let (index, key, value) = match self.shape {
            Some(shape) => (start..shape.len.into())
                .find(|&index| self.slot(index).tag != Tag::Nil)
                .map(|index| (index, shape.keys[index].into(), self.slot(index).get()))?,
            None => self.next_entry(start)?,
        };
        Some((items.len() + index + 1, key, value))
    }

    /// As `next_from`, and pays for the cleared places that it passes. Gives 0 after the last pair.
    #[inline(always)]
    pub fn step(self, fuel: &mut Fuel, position: usize, pair: &mut [Value; 2]) -> usize {
        let (items, index) = (self.items(), position.wrapping_sub(self.array_len as usize));
        let (key, value) = match (items.get(position), self.shape) {
            (Some(&item), _) => ((position + 1).into(), item),
            (_, Some(shape)) => match shape.keys.get(index) {
                Some(&Some(key)) => (key.into(), self.slot(index).get()),
                _ => return 0,
            },
            (_, None) => match self.dictionary().entries().get(index) {
                Some(entry) if entry.is_live() => (entry.key(), entry.slot.get()),
                Some(_) => return self.step_over_gap(fuel, position, pair),
                None => return 0,
            },
        };
        if value.is_nil() {
            return self.step_over_gap(fuel, position, pair);
        }
        *pair = [key, value];
        position + 1
    }

    #[inline(never)]
    fn step_over_gap(self, fuel: &mut Fuel, position: usize, pair: &mut [Value; 2]) -> usize {
        let found = self.next_from(position);
        let reached = found.map_or_else(|| self.end_position(), |(reached, ..)| reached);
        if reached.saturating_sub(position) > 16 {
            self.pay_for_gap(fuel, position, reached);
        }
        found.map_or(0, |(_, key, value)| {
            *pair = [key, value];
            reached
        })
    }

    /// Emptying a list by `next(t)` passes its empty start each time. Stores to an array part go
    /// unnoticed, so that cannot be remembered; once it has cost enough, the items are moved.
    #[cold]
    fn pay_for_gap(self, fuel: &mut Fuel, start: usize, end: usize) {
        let len = self.array_len as usize;
        let free = if self.shape.is_none() && start <= len && end > len {
            self.dictionary().dead_start()
        } else {
            0
        };
        fuel.spend((end - start).saturating_sub(free) / 4);
        if start == 0 && end.min(len) > MAX_EMPTY_START {
            fuel.passed_over += end.min(len);
            if fuel.passed_over / 16 > self.end_position() {
                (fuel.passed_over, fuel.drained) = (0, Some(self));
                fuel.interrupt();
            }
        }
    }

    #[inline]
    pub fn end_position(self) -> usize {
        let fields =
            self.shape.map_or_else(|| self.dictionary().entries().len(), |it| it.len.into());
        self.array_len as usize + fields
    }

    /// Where `next_from` goes on after `key`, even if its field was cleared since.
    pub fn position_after(self, key: Value) -> Option<usize> {
        let key = normalize(key);
        if key.is_nil() {
            return Some(0);
        }
        if let Some(index) = key.as_integer().filter(|&index| self.item(index).is_some()) {
            return Some(index as usize);
        }
        let index = match self.shape {
            Some(shape) => shape.find(key.as_string()?)?,
            None => self.dictionary().index_of(key)?,
        };
        Some(self.array_len as usize + index + 1)
    }

    /// The first string key under which the table has this very object.
    pub fn name_of(self, object: Object) -> Option<Str> {
        let object = Value::from(object);
        let holds = |slot: &Slot| slot.bits == object.bits && slot.tag == object.tag;
        match self.shape {
            Some(shape) => {
                shape.keys[(0..shape.len.into()).find(|&index| holds(self.slot(index)))?]
            }
            None => {
                let mut entries = self.dictionary().entries().iter().filter(|it| holds(&it.slot));
                entries.find_map(|entry| entry.key().as_string())
            }
        }
    }

    /// Every key and value, in the order of `next`.
    pub fn pairs(self) -> impl Iterator<Item = (Value, Value)> {
        let mut position = 0;
        std::iter::from_fn(move || {
            let (next, key, value) = self.next_from(position)?;
            position = next;
            Some((key, value))
        })
    }
}

impl Heap {
    /// Only at a safe point: see `Table::pay_for_gap`.
    pub fn tend_drained_table(&mut self) {
        if let Some(table) = self.fuel.drained.take() {
            // It only saves time.
            _ = table.dissolve_array(self);
        }
    }
}
