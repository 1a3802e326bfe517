//! Lets compiled code assume that a field, a metatable or a cell stays as it is.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Cell, Closure, Gc, Heap, Object, Str, Table, Value, flag};

/// Stands for the key in a watch on a metatable, a cell or a closure.
const WHOLE: usize = 0;

/// True until something that a piece of compiled code assumed has changed.
pub type Validity = Rc<std::cell::Cell<bool>>;

struct Watch {
    object: Object,
    dependents: Vec<Validity>,
    /// What has changed once is not assumed again.
    has_fired: bool,
}

#[derive(Default)]
pub(super) struct Watches {
    by_place: FxHashMap<(usize, usize), Watch>,
    everything: Vec<Validity>,
    /// Whether a watched object may be young.
    has_grown: bool,
}

fn add_dependent(dependents: &mut Vec<Validity>, validity: &Validity) {
    if dependents.len() == dependents.capacity() {
        dependents.retain(|dependent| dependent.get());
    }
    if !dependents.last().is_some_and(|last| Rc::ptr_eq(last, validity)) {
        dependents.push(validity.clone());
    }
}

impl Heap {
    fn watch(&mut self, mut object: Object, key: usize, validity: &Validity) -> bool {
        self.watches.has_grown = true;
        let new = || Watch { object, dependents: Vec::new(), has_fired: false };
        let watch = self.watches.by_place.entry((object.address(), key)).or_insert_with(new);
        if !watch.has_fired {
            add_dependent(&mut watch.dependents, validity);
            object.flags |= flag::WATCHED;
        }
        !watch.has_fired
    }

    /// The value of a field, nil included, unless it has proved to change.
    pub fn assume_field(&mut self, table: Table, name: Str, validity: &Validity) -> Option<Value> {
        (name.is_short() && self.watch(table.object(), name.address(), validity)).then(|| {
            table.find_name(name).map_or(Value::NIL, |slot| {
                slot.watched = true;
                slot.get()
            })
        })
    }

    pub fn assume_metatable(&mut self, table: Table, validity: &Validity) -> Option<Option<Table>> {
        self.watch(table.object(), WHOLE, validity).then_some(table.metatable)
    }

    pub fn assume_cell(&mut self, cell: Gc<Cell>, validity: &Validity) -> Option<Value> {
        self.watch(cell.object(), WHOLE, validity).then(|| cell.get())
    }

    /// Says whether a closure may be taken to keep its cells.
    pub fn assume_cells(&mut self, closure: Gc<Closure>, validity: &Validity) -> bool {
        self.watch(closure.object(), WHOLE, validity)
    }

    /// Assumes what only the debug library changes: types' metatables.
    pub fn assume_no_debugging(&mut self, validity: &Validity) {
        add_dependent(&mut self.watches.everything, validity);
    }

    /// Whether changing this field would invalidate compiled code.
    #[inline]
    pub fn is_assumed(&self, table: Table, name: Str) -> bool {
        let watch = || self.watches.by_place.get(&(table.address(), name.address()));
        table.header.has(flag::WATCHED) && watch().is_some_and(|watch| !watch.has_fired)
    }

    pub fn invalidate_all(&mut self) {
        self.has_invalidated = true;
        self.watches.everything.drain(..).for_each(|dependent| dependent.set(false));
    }

    #[cold]
    pub(super) fn fire_watch(&mut self, object: Object, key: usize) {
        if let Some(watch) = self.watches.by_place.get_mut(&(object.address(), key)) {
            self.has_invalidated |= !watch.has_fired;
            watch.has_fired = true;
            watch.dependents.drain(..).for_each(|dependent| dependent.set(false));
        }
    }

    /// For a table's new metatable, or a closure's new cell.
    #[inline]
    pub(super) fn fire_whole_watch(&mut self, object: Object) {
        if object.has(flag::WATCHED) {
            self.fire_watch(object, WHOLE);
        }
    }

    #[cold]
    pub(super) fn fire_cell_watch(&mut self, mut cell: Gc<Cell>, value: Value) {
        if cell.tag != value.tag || cell.bits != value.bits {
            cell.header.flags &= !flag::WATCHED;
            self.fire_watch(cell.object(), WHOLE);
        }
    }

    pub(super) fn forget_dead_watches(&mut self, everything: bool) {
        if std::mem::take(&mut self.watches.has_grown) || everything {
            self.watches.by_place.retain(|_, watch| !Self::is_dead(watch.object));
        }
    }
}
