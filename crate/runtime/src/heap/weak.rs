//! Weak tables, which are left until the end of a collection.
//!
//! Each pass over them may be given up at the time limit, and made again by the next collection.

use super::{Allocated, Event, Heap, Table, Tag, Value, deadline, flag};

/// The clock is minded once for this many pairs.
const CHECKED: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct WeakTable {
    table: Table,
    weak_keys: bool,
    weak_values: bool,
}

/// Strings are values rather than objects, so a weak table keeps them.
fn is_gone(value: Value) -> bool {
    value.tag != Tag::String && value.as_object().is_some_and(Heap::is_dead)
}

impl WeakTable {
    /// Visits each pair, in either order, and removes it unless `keep` says otherwise.
    fn retain(
        self,
        backwards: bool,
        keep: &mut dyn FnMut(Value, Value) -> Allocated<bool>,
    ) -> Allocated<()> {
        let (table, end) = (self.table, self.table.end_position());
        for step in 0..end {
            if step % CHECKED == 0 {
                // Each may cost a miss in the cache.
                deadline::spend(64 * CHECKED.min(end))?;
            }
            let position = if backwards { end - 1 - step } else { step };
            let index = position.wrapping_sub(table.items().len());
            // The keys of the first two parts are never collected.
            let mut keeps_plain =
                |value: Value| if value.is_nil() { Ok(true) } else { keep(Value::NIL, value) };
            match (table.items().get_mut(position), table.shape) {
                (Some(item), _) if !keeps_plain(*item)? => item.tag = Tag::Nil,
                (None, Some(_)) if !keeps_plain(table.slot(index).get())? => {
                    table.slot(index).tag = Tag::Nil
                }
                (None, None) => {
                    let entry = &mut table.dictionary().entries()[index];
                    if !entry.is_live() || !keep(entry.key(), entry.slot.get())? {
                        table.bury(entry);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Heap {
    #[inline]
    pub(super) fn defer_if_weak(&mut self, mut table: Table, metatable: Table) -> bool {
        let Some(mode) = self.handler(metatable, Event::Mode).as_string() else { return false };
        let (weak_keys, weak_values) = (mode.bytes().contains(&b'k'), mode.bytes().contains(&b'v'));
        if self.collector.is_unseen || !mode.is_short() || !(weak_keys || weak_values) {
            return false;
        }
        table.header.flags &= !flag::TRAVERSED;
        self.collector.weak.push(WeakTable { table, weak_keys, weak_values });
        true
    }

    /// Marks all that is reachable, through the strong parts of weak tables too.
    pub(super) fn finish_marking(&mut self) -> Allocated<usize> {
        let mut work = self.propagate_all()?;
        let mut backwards = false;
        loop {
            let before = work;
            let mut index = 0;
            while let Some(&weak) = self.collector.weak.get(index) {
                work += self.mark_strong_parts(weak, backwards)?;
                index += 1;
            }
            if work == before {
                return Ok(work);
            }
            // A chain of ephemerons is followed in one pass if it runs the way of the pass.
            backwards = !backwards;
        }
    }

    fn mark_strong_parts(&mut self, weak: WeakTable, backwards: bool) -> Allocated<usize> {
        Self::mark_table_parts(weak.table);
        self.mark(weak.table.metatable.into());
        let mut work = self.propagate_all()?;
        weak.retain(backwards, &mut |key, value| {
            if !weak.weak_keys {
                self.mark(key);
            }
            if !weak.weak_values && !is_gone(key) {
                self.mark(value);
            }
            work += self.propagate_all()?;
            Ok(true)
        })?;
        Ok(work)
    }

    pub(super) fn clear_weak_values(&mut self) -> Allocated<()> {
        if let Some(labels) = &mut self.labels {
            let sized = |weak: &WeakTable| (weak.table, weak.table.pairs().count());
            labels.weak_tables = self.collector.weak.iter().map(sized).collect();
        }
        for index in 0..self.collector.weak.len() {
            let weak = self.collector.weak[index];
            if weak.weak_values {
                self.fire_watches_of_gone(weak.table);
                weak.retain(false, &mut |_, value| Ok(!is_gone(value)))?;
            }
        }
        Ok(())
    }

    /// Clearing a field changes it as much as a store does.
    fn fire_watches_of_gone(&mut self, table: Table) {
        if table.header.has(flag::WATCHED) {
            for (key, _) in table.pairs().filter(|&(_, value)| is_gone(value)) {
                key.as_string().inspect(|name| self.fire_watch(table.object(), name.address()));
            }
        }
    }

    pub(super) fn clear_weak_tables(&mut self) -> Allocated<()> {
        for index in 0..self.collector.weak.len() {
            let weak = self.collector.weak[index];
            self.fire_watches_of_gone(weak.table);
            weak.retain(false, &mut |key, value| {
                let stays = !is_gone(key) && !is_gone(value);
                if stays {
                    self.mark_all(&[key, value]);
                }
                Ok(stays)
            })?;
        }
        self.collector
            .weak
            .drain(..)
            .for_each(|mut weak| weak.table.header.flags |= flag::TRAVERSED);
        Ok(())
    }
}
