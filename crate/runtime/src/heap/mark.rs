//! Marking what is reachable, and the write barrier that keeps the marks true.

use std::ops::Range;

use super::space::{MAX_SMALL, Space};
use super::{
    Allocated, Cell, Closure, Gc, Heap, Native, Object, Slot, StringData, Table, Tag, Value,
    deadline, flag,
};

/// A table with more places than this is not traversed again for one store.
const MAX_REVISITED: usize = 128;

/// A larger one is traversed this many places at a time, which keeps pauses short.
const STRETCH: usize = 4096;

impl Heap {
    /// Call after storing `value` in `container`.
    #[inline]
    pub fn barrier(&mut self, container: Object, value: Value) {
        if let Some(object) = value.as_object()
            && container.has(flag::TRAVERSED)
        {
            self.record_store(container, object);
        }
    }

    #[inline(never)]
    pub fn record_store(&mut self, container: Object, stored: Object) {
        if !Self::is_dead(stored) {
            return;
        }
        let is_big =
            Value::from(container).as_table().is_some_and(|it| it.end_position() > MAX_REVISITED);
        if is_big && !Self::is_dead(container) {
            self.mark_object(stored);
        } else {
            self.revisit(container);
        }
    }

    /// A barrier for any number of stores: the whole object is traversed again.
    #[inline]
    pub fn revisit(&mut self, mut object: Object) {
        if object.has(flag::TRAVERSED) {
            object.flags &= !flag::TRAVERSED;
            // The flag outlasts the mark when a major collection starts.
            if !Self::is_dead(object) {
                self.collector.touched.push(object);
            }
        }
    }

    /// Whether an object is unmarked. That means dead only at the end of a collection.
    #[inline]
    pub fn is_dead(object: Object) -> bool {
        !Space::is_marked(object.address(), object.has(flag::LARGE))
    }

    #[inline]
    pub fn mark(&mut self, value: Value) {
        if let Some(object) = value.as_object() {
            self.mark_object(object);
        }
    }

    pub fn mark_all(&mut self, values: &[Value]) {
        values.iter().for_each(|&value| self.mark(value));
    }

    #[inline]
    pub fn mark_object(&mut self, object: Object) {
        if !Space::mark(object.address(), object.has(flag::LARGE)) {
            return;
        }
        if object.tag != Tag::String {
            return self.collector.gray.push(object);
        }
        // SAFETY: just checked.
        if let Some((address, size)) = unsafe { object.cast::<StringData>() }.shared_block() {
            Self::mark_block(address, size);
        }
    }

    #[inline]
    pub(super) fn mark_block(address: usize, size: usize) {
        Space::mark(address, size > MAX_SMALL);
    }

    /// Traverses marked objects until about `budget` bytes are done, and returns how many were.
    pub(super) fn propagate(&mut self, budget: usize) -> usize {
        let mut work = 0;
        while work < budget {
            work += match self.collector.gray.pop() {
                Some(object) => self.traverse(object),
                None if let Some(work) = self.mark_stretch() => work,
                None => break,
            };
        }
        work
    }

    /// As `propagate`, to the end or to the time limit.
    #[inline]
    pub(super) fn propagate_all(&mut self) -> Allocated<usize> {
        let mut work = 0;
        while self.has_marking_left() {
            let done = self.propagate(deadline::PIECE);
            deadline::spend(done)?;
            work += done;
        }
        Ok(work)
    }

    #[inline]
    fn traverse(&mut self, mut object: Object) -> usize {
        object.flags |= flag::TRAVERSED;
        // SAFETY: the header's tag says what the object is.
        unsafe {
            match object.tag {
                Tag::Table => return self.traverse_table(object.cast()),
                Tag::Cell => self.mark(object.cast::<Cell>().get()),
                Tag::Native => self.mark_all(object.cast::<Native>().upvalues()),
                Tag::Closure => {
                    let closure: Gc<Closure> = object.cast();
                    self.mark_object(closure.code);
                    closure.cells().iter().for_each(|cell| self.mark_object(cell.object()));
                }
                _ => {
                    let work = object.managed().trace(self);
                    self.collector.stack_work += if object.tag == Tag::Thread { work } else { 0 };
                    return work;
                }
            }
        }
        2 * size_of::<Value>()
    }

    #[inline]
    fn traverse_table(&mut self, table: Table) -> usize {
        let size = Self::mark_table_parts(table);
        if let Some(metatable) = table.metatable {
            self.mark_object(metatable.object());
            if self.defer_if_weak(table, metatable) {
                return size;
            }
        }
        let len = table.end_position();
        if len > STRETCH {
            self.collector.unfinished.push((table, len));
            return size_of_val(&*table);
        }
        self.mark_places(table, 0..len);
        size
    }

    /// Marks a stretch of a table's items and fields, numbered in that order.
    #[inline(always)]
    fn mark_places(&mut self, table: Table, range: Range<usize>) {
        let (items, len) = (table.items(), table.array_len as usize);
        items[range.start.min(len)..range.end.min(len)].iter().for_each(|&item| self.mark(item));
        let fields = range.start.saturating_sub(len)..range.end.saturating_sub(len);
        if table.shape.is_some() {
            return fields.for_each(|index| self.mark(table.slot(index).get()));
        }
        for entry in &mut table.dictionary().entries()[fields] {
            if entry.is_live() {
                self.mark(entry.key());
                self.mark(entry.slot.get());
            } else {
                table.bury(entry);
            }
        }
    }

    /// Goes on with a large table, from its end, and returns the work done.
    fn mark_stretch(&mut self) -> Option<usize> {
        let (table, end) = self.collector.unfinished.pop()?;
        let start = end.saturating_sub(STRETCH);
        self.mark_places(table, start..end);
        if start > 0 {
            self.collector.unfinished.push((table, start));
        }
        Some(STRETCH * size_of::<Value>())
    }

    /// Call before moving values within a table with no barrier: the collector may be half way
    /// through it.
    #[inline]
    pub fn before_reordering(&mut self, table: Table) -> Allocated<()> {
        if self.collector.unfinished.is_empty() { Ok(()) } else { self.finish_table(table) }
    }

    #[cold]
    fn finish_table(&mut self, table: Table) -> Allocated<()> {
        while let Some(index) = self.collector.unfinished.iter().rposition(|it| it.0 == table) {
            let last = self.collector.unfinished.len() - 1;
            self.collector.unfinished.swap(index, last);
            deadline::spend(self.mark_stretch().unwrap_or(0))?;
        }
        Ok(())
    }

    pub(super) fn has_marking_left(&self) -> bool {
        !self.collector.gray.is_empty() || !self.collector.unfinished.is_empty()
    }

    /// Marks the blocks that a table owns, and returns its size with them.
    #[inline]
    pub(super) fn mark_table_parts(table: Table) -> usize {
        let items = (table.array as usize, size_of_val(table.items()));
        let fields = match table.shape {
            Some(_) => (table.fields as usize, table.slot_capacity() * size_of::<Slot>()),
            None => table.dictionary().block(),
        };
        for (address, size) in [items, fields] {
            if size > 0 && !table.holds_inline(address) {
                Self::mark_block(address, size);
            }
        }
        size_of_val(&*table) + items.1 + fields.1
    }
}
