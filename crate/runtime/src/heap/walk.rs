//! Going through a table: its array part, then the other keys in the order that they were added.

use super::table::normalize;
use super::{Fuel, Heap, Object, Slot, Str, Table, Tag, Value, deadline};

/// This many empty items at the start of a list are quick enough for `next` to pass each time.
const MAX_EMPTY_START: usize = 256;

/// The clock is asked after this many cleared places.
const GAP_PIECE: usize = deadline::PIECE / size_of::<Value>();

impl Table {
    /// What `step` gives when it has run into the time limit.
    pub const GAVE_UP: usize = usize::MAX;

    /// The pair at a position, whose value is nil if it is cleared. `None` past the last.
    #[inline(always)]
    fn pair_at(self, position: usize) -> Option<[Value; 2]> {
        let index = position.wrapping_sub(self.array_len as usize);
        Some(match (self.items().get(position), self.shape) {
            (Some(&item), _) => [(position + 1).into(), item],
            (_, Some(shape)) => [(*shape.keys.get(index)?)?.into(), self.slot(index).get()],
            (_, None) => match self.dictionary().entries().get(index)? {
                entry if entry.is_live() => [entry.key(), entry.slot.get()],
                _ => [Value::NIL; 2],
            },
        })
    }

    /// Moves `position` past cleared places, some thousands at most, and gives the pair there.
    #[inline(never)]
    fn skip_cleared(self, position: &mut usize) -> Option<[Value; 2]> {
        let len = self.array_len as usize;
        let items = self.items().iter().skip(*position).take(GAP_PIECE);
        *position += items.take_while(|item| item.is_nil()).count();
        if let Some(start) = position.checked_sub(len) {
            *position = len
                + match self.shape {
                    Some(shape) => {
                        let is_cleared = |&index: &usize| self.slot(index).tag == Tag::Nil;
                        start + (start..shape.len.into()).take_while(is_cleared).count()
                    }
                    None => self.skip_dead_entries(start, GAP_PIECE),
                };
        }
        self.pair_at(*position)
    }

    /// The first pair at or after `position`, and the position that follows it. Start from 0.
    #[inline]
    pub fn next_from(self, mut position: usize) -> Option<(usize, Value, Value)> {
        loop {
            let [key, value] = self.skip_cleared(&mut position)?;
            if !value.is_nil() {
                return Some((position + 1, key, value));
            }
        }
    }

    /// As `next_from`, and pays for the cleared places that it passes. Gives 0 after the last pair.
    #[inline(always)]
    pub fn step(self, fuel: &mut Fuel, position: usize, pair: &mut [Value; 2]) -> usize {
        let Some(found) = self.pair_at(position) else { return 0 };
        if found[1].is_nil() {
            return self.step_over_gap(fuel, position, pair);
        }
        *pair = found;
        position + 1
    }

    #[inline(never)]
    fn step_over_gap(self, fuel: &mut Fuel, start: usize, pair: &mut [Value; 2]) -> usize {
        let mut position = start;
        let next = loop {
            match self.skip_cleared(&mut position) {
                None => break 0,
                Some(found) if !found[1].is_nil() => {
                    *pair = found;
                    break position + 1;
                }
                Some(_) if deadline::spend(deadline::PIECE).is_err() => break Self::GAVE_UP,
                Some(_) => {}
            }
        };
        if position - start > 16 {
            self.pay_for_gap(fuel, start, position);
        }
        next
    }

    /// Emptying a list by `next(t)` passes its empty start each time. Stores to an array part go
    /// unnoticed, so that cannot be remembered; once it has cost enough, the items are moved.
    #[cold]
    fn pay_for_gap(self, fuel: &mut Fuel, start: usize, end: usize) {
        let len = self.array_len as usize;
        let free = if self.shape.is_none() && start <= len && end >= len {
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
