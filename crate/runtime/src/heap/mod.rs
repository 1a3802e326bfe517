//! Lua's values, and the memory that they live in.
//!
//! Objects never move, and allocating never collects: it only asks for a collection, by emptying
//! [`Fuel`]. So a [`Value`] in a Rust variable is good until the VM next reaches a safe point, and
//! for as long after that as Lua can reach it.
#![allow(unsafe_code)]

mod array;
mod boxed;
mod bytes;
mod collector;
mod dictionary;
mod event;
mod fuel;
mod function;
mod interner;
mod labels;
mod lineage;
mod mark;
mod object;
mod page;
mod serial;
mod shape;
mod space;
mod string;
mod table;
#[cfg(test)]
mod tests;
mod value;
mod walk;
mod watch;
mod weak;

pub use boxed::{Boxed, Managed, Userdata};
pub use bytes::{ShortText, TINY, copy_all, extend_loosely, same_bytes};
pub use collector::{Collection, Pace};
pub use event::Event;
pub use fuel::Fuel;
pub use function::{Cell, Closure, Native};
pub use labels::{Label, Labels};
pub use lineage::{Lineage, ONLY_INDEX};
pub use lunette_language::deadline::{self, Allocated, OutOfMemory};
pub use object::{Gc, Header, Object, flag};
pub use shape::Shape;
pub use space::{MAX_SMALL, Run, size_class};
pub use string::{MAX_STRING, Str, StringData, slice_bytes, start_offset};
pub use table::{NO_LAYOUT, Slot, StoreError, Table, TableData};
pub use value::{Tag, Value, ValueKind};
pub use watch::Validity;

use crate::Version;

pub struct Heap {
    pub fuel: Fuel,
    pub version: Version,
    pub pace: Pace,
    /// The running thread. Its stack is written with no barrier, so every collection revisits it.
    pub active: Option<Object>,
    /// The strings of one byte, each made on first use.
    pub characters: [Option<Str>; 256],
    /// Only while a debugger is at work.
    pub labels: Option<Box<Labels>>,
    /// Some compiled code has become invalid since the VM last cleared this.
    pub has_invalidated: bool,
    space: space::Space,
    collector: collector::Collector,
    strings: interner::Interner,
    shapes: shape::Shapes,
    watches: watch::Watches,
    serials: serial::Serials,
    event_names: [Option<Str>; Event::COUNT],
    /// For the types whose values share one metatable, by [`Tag::family`].
    type_metatables: [Option<Table>; Tag::COUNT],
    /// Objects that live as long as the state.
    pinned: Vec<Object>,
    seed: u32,
    /// Compiled code and suspended library functions reach the heap by address.
    _aliased: std::marker::PhantomPinned,
}

impl Heap {
    /// `seed` only scatters hashes: the order of `next` does not depend on it.
    pub fn new(version: Version, seed: u32) -> Allocated<Self> {
        let mut heap = Self {
            fuel: Fuel::default(),
            version,
            pace: Pace::default(),
            active: None,
            characters: [None; 256],
            labels: None,
            has_invalidated: false,
            space: space::Space::new(),
            collector: collector::Collector::default(),
            strings: interner::Interner::new(),
            shapes: shape::Shapes::new(),
            watches: watch::Watches::default(),
            serials: serial::Serials::default(),
            event_names: [None; Event::COUNT],
            type_metatables: [None; Tag::COUNT],
            pinned: Vec::new(),
            seed,
            _aliased: std::marker::PhantomPinned,
        };
        heap.intern_event_names()?;
        let only_index = heap.next_shape(heap.empty_shape(), heap.event_name(Event::Index), false);
        only_index.filter(|shape| shape.id == ONLY_INDEX).ok_or(OutOfMemory)?;
        heap.schedule_collection();
        Ok(heap)
    }

    /// Keeps an object until the state is closed.
    pub fn pin(&mut self, object: Object) {
        self.pinned.push(object);
    }

    #[inline]
    pub fn metatable_of(&self, value: Value) -> Option<Table> {
        if let Some(table) = value.as_table() {
            table.metatable
        } else if let Some(userdata) = value.as_userdata() {
            userdata.metatable
        } else {
            self.metatable_of_type(value.tag())
        }
    }

    #[inline]
    pub fn metatable_of_type(&self, tag: Tag) -> Option<Table> {
        self.type_metatables[tag.family() as usize]
    }

    /// Sets the metatable of an object, or of the value's whole type.
    pub fn set_metatable(&mut self, value: Value, metatable: Option<Table>) {
        let object = if let Some(mut table) = value.as_table() {
            table.metatable = metatable;
            table.object()
        } else if let Some(mut userdata) = value.as_userdata() {
            userdata.metatable = metatable;
            userdata.object()
        } else {
            self.type_metatables[value.tag().family() as usize] = metatable;
            return self.invalidate_all();
        };
        self.fire_whole_watch(object);
        let Some(metatable) = metatable else { return };
        self.barrier(object, metatable.into());
        if !self.handler(metatable, Event::Gc).is_nil() {
            self.finalize_when_dead(object);
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.drop_all_boxed();
    }
}
