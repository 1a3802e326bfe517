//! What a debugger calls objects. A label does not keep its object alive, and goes when it does.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Heap, Object, Table};

/// Of very many objects, only about this many of the first and of the latest keep their labels.
const KEPT: u32 = 1 << 12;

#[derive(Default)]
pub struct Labels {
    by_address: FxHashMap<usize, Label>,
    last_id: u32,
    last_use: u32,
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
    /// When a step last used it, unless it is one of the first; 0 if it never was.
    used: u32,
}

impl Labels {
    pub fn get(&self, address: usize) -> Option<&Label> {
        self.by_address.get(&address)
    }

    pub fn numbered(&self, id: u32) -> Option<&Label> {
        self.by_address.values().find(|label| label.id == id)
    }

    pub fn of(&mut self, object: Object) -> &mut Label {
        let blank = Label { object, id: 0, name: None, owner: None, rank: u32::MAX, used: 0 };
        self.by_address.entry(object.address()).or_insert(blank)
    }

    /// As `of`, for a step of the program. Merely looking must not change which labels are kept.
    pub fn used(&mut self, object: Object) -> &mut Label {
        self.last_use = self.last_use.wrapping_add(1);
        let now = self.last_use;
        if now.is_multiple_of(4 * KEPT) {
            self.by_address.retain(|_, label| {
                (1..=KEPT).contains(&label.used) || now.wrapping_sub(label.used) < 4 * KEPT
            });
        }
        let label = self.of(object);
        if !(1..=KEPT).contains(&label.used) {
            label.used = now;
        }
        label
    }

    pub fn give_number(&mut self, object: Object) {
        let next = self.last_id.wrapping_add(1);
        let label = self.used(object);
        if label.id == 0 {
            label.id = next;
            self.last_id = next;
        }
    }

    pub(super) fn forget_dead(&mut self) {
        self.by_address.retain(|_, label| !Heap::is_dead(label.object));
    }
}
