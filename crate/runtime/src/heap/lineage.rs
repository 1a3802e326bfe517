//! What a table's metatable is known by, for guards on inherited fields.

use super::{Heap, Table};

/// The layout of a table whose one key is `__index`. It is the first shape that a state makes.
pub const ONLY_INDEX: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lineage {
    Metatable(Table),
    /// Any metatable that is just `{ __index = this }`. Many programs make one for each object.
    Prototype(Table),
}

impl Lineage {
    #[inline]
    pub fn of(metatable: Table) -> Self {
        let prototype =
            (metatable.layout == ONLY_INDEX).then(|| metatable.slot(0).get().as_table());
        prototype.flatten().map_or(Self::Metatable(metatable), Self::Prototype)
    }

    pub fn is_dead(self) -> bool {
        let (Self::Metatable(table) | Self::Prototype(table)) = self;
        Heap::is_dead(table.object())
    }
}
