//! What a debugger calls objects. A label does not keep its object alive, and goes when it does.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Heap, Object, Table};

#[derive(Default)]
pub struct Labels {
    by_address: FxHashMap<usize, Label>,
    pub last_id: u32,
    /// The weak tables of the last collection, each with the entries that it had before.
    pub weak_tables: Vec<(Table, usize)>,
}

pub struct Label {
    pub object: Object,
    /// 0 until it is given one.
    pub id: u32,
    pub name: Option<Rc<[u8]>>,
    /// The name of the table that `name` is a field of.
    pub owner: Option<Rc<[u8]>>,
    /// A name of a lower rank replaces this one.
    pub rank: u32,
}

impl Labels {
    pub fn get(&self, address: usize) -> Option<&Label> {
        self.by_address.get(&address)
    }

    pub fn numbered(&self, id: u32) -> Option<&Label> {
        self.by_address.values().find(|label| label.id == id)
    }

    pub fn of(&mut self, object: Object) -> &mut Label {
        let blank = Label { object, id: 0, name: None, owner: None, rank: u32::MAX };
        self.by_address.entry(object.address()).or_insert(blank)
    }

    pub(super) fn forget_dead(&mut self) {
        self.by_address.retain(|_, label| !Heap::is_dead(label.object));
    }
}
