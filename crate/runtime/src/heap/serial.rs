//! The addresses that scripts see. Objects are numbered in the order that they are first shown,
//! so a program prints the same on every run and learns nothing about real memory.

use rustc_hash::FxHashMap;

use super::{Allocated, Heap, Object, Tag, Value};

const FIRST_ADDRESS: u64 = 0x10000;
/// One entry, with its share of the map's spare room.
const ENTRY_SIZE: usize = 48;

#[derive(Default)]
pub(super) struct Serials {
    by_address: FxHashMap<usize, (Object, u64)>,
    /// Those numbered since the last collection: only they can die in a minor one.
    recent: Vec<Object>,
    count: u64,
}

impl Heap {
    /// What `tostring` and `%p` show. `None` for a value that has no identity.
    pub fn shown_address(&mut self, value: Value) -> Allocated<Option<u64>> {
        let Some(object) = value.as_object() else {
            return Ok((value.tag() == Tag::LightUserdata).then_some(value.bits()));
        };
        if let Some(&(_, shown)) = self.serials.by_address.get(&object.address()) {
            return Ok(Some(shown));
        }
        self.charge(ENTRY_SIZE)?;
        let serials = &mut self.serials;
        serials.count += 1;
        let shown = FIRST_ADDRESS + 16 * serials.count;
        serials.by_address.insert(object.address(), (object, shown));
        serials.recent.push(object);
        Ok(Some(shown))
    }

    pub(super) fn forget_dead_serials(&mut self, everything: bool) {
        let Serials { by_address, recent, .. } = &mut self.serials;
        let before = by_address.len();
        for dead in recent.drain(..).filter(|&object| Self::is_dead(object)) {
            by_address.remove(&dead.address());
        }
        if everything {
            by_address.retain(|_, (object, _)| !Self::is_dead(*object));
        }
        let forgotten = before - by_address.len();
        self.refund(forgotten * ENTRY_SIZE);
    }
}
