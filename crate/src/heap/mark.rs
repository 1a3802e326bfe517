//! Marking what is reachable, and the write barrier that keeps the marks true.

use super::space::{MAX_SMALL, Space};
use super::{Cell, Closure, Gc, Heap, Native, Object, Slot, StringData, Table, Tag, Value, flag};

/// A table with more places than this is not traversed again for one store.
const MAX_REVISITED: usize = 128;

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
        let is_big = Value::from(container).as_table().is_some_and(|table| {
            let entries =
                if table.shape.is_none() { table.dictionary().entries().len() } else { 0 };
            table.array_len as usize + entries > MAX_REVISITED
        });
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
        while work < budget
            && let Some(object) = self.collector.gray.pop()
        {
            work += self.traverse(object);
        }
        work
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
                _ => return object.managed().trace(self),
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
        table.items().iter().for_each(|&item| self.mark(item));
        match table.shape {
            Some(shape) => {
                (0..shape.len.into()).for_each(|index| self.mark(table.slot(index).get()))
            }
            None => {
                for entry in table.dictionary().entries() {
                    if entry.is_live() {
                        self.mark(entry.key());
                        self.mark(entry.slot.get());
                    } else {
                        table.bury(entry);
                    }
                }
            }
        }
        size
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
