//! What a table instruction does when its cache misses, short of calling a handler or failing.
//!
//! These do not touch frames, so compiled code calls them too. Each gives up by returning `None` or
//! `false`, with nothing changed; `index` then does the whole operation.

use super::feedback::{Receiver, access};
use super::{CodeRef, Op, Vm};
use crate::heap::{
    Allocated, Event, Lineage, NO_LAYOUT, OutOfMemory, Slot, Str, Table, Tag, Value, flag,
};

/// A longer chain is left to `Vm::look_up`, which spends fuel on it.
const MAX_QUICK_CHAIN: usize = 16;

impl Vm {
    /// Follows `__index` tables from a metatable.
    #[inline(always)]
    pub fn inherited(
        &self,
        mut metatable: Option<Table>,
        get: impl Fn(Table) -> Value,
    ) -> Option<Value> {
        for _ in 0..MAX_QUICK_CHAIN {
            let handler = metatable.map_or(Value::NIL, |it| self.heap.handler(it, Event::Index));
            if handler.is_nil() {
                return Some(Value::NIL);
            }
            let table = handler.as_table()?;
            let value = get(table);
            if !value.is_nil() {
                return Some(value);
            }
            metatable = table.metatable;
        }
        None
    }

    #[inline]
    fn may_store_raw(&self, table: Table) -> bool {
        table
            .metatable
            .is_none_or(|metatable| self.heap.handler(metatable, Event::NewIndex).is_nil())
    }

    /// Points the op's cache at a slot. The latest shape is remembered by the cache alone.
    #[inline(always)]
    fn cache_slot(&mut self, code: CodeRef, op: &mut Op, table: Table, slot: &Slot) {
        let (was_direct, previous) = (op.seen & access::DIRECT != 0, op.small());
        op.seen |= access::DIRECT | if table.shape.is_none() { access::HASHED } else { 0 };
        if let Some((layout, offset)) = table.locate(&mut self.heap, slot) {
            op.set_small(layout);
            op.c = offset;
        }
        if was_direct && self.takes_notes(op) {
            self.note_own(code, op, previous);
        }
    }

    #[inline(never)]
    fn note_own(&mut self, code: CodeRef, op: &mut Op, layout: u32) {
        self.note_receiver(code, op, Receiver { layout, is_own: true, metatable: None });
    }

    #[inline(always)]
    fn note_absent(&mut self, code: CodeRef, op: &mut Op, table: Table) {
        op.seen |= access::ABSENT;
        if !self.takes_notes(op) {
            return;
        }
        let layout = if table.shape.is_some() { table.layout } else { NO_LAYOUT };
        self.note_receiver(
            code,
            op,
            Receiver { layout, is_own: false, metatable: table.metatable.map(Lineage::of) },
        );
    }

    /// Reads the field that `op`, an instruction of `code`, names.
    #[inline(never)]
    pub fn get_field(
        &mut self,
        code: CodeRef,
        op: &mut Op,
        object: Value,
        result: &mut Value,
    ) -> bool {
        let name = op.name();
        let Some(table) = object.as_table().filter(|_| name.is_short()) else {
            return self.get_string_method(op, object, result);
        };
        let Some(slot) = table.find_name(name).filter(|slot| !slot.get().is_nil()) else {
            let inherited = self.inherited_field(table.metatable, name).map(|it| *result = it);
            op.seen |= access::ABSENT;
            return match inherited {
                Some(()) if !self.takes_notes(op) => true,
                _ => self.note_absent_read(code, op, table, inherited.is_some()),
            };
        };
        *result = slot.get();
        self.cache_slot(code, op, table, slot);
        true
    }

    /// Gives `outcome` back, so that its caller has nothing to keep.
    #[inline(never)]
    fn note_absent_read(
        &mut self,
        code: CodeRef,
        op: &mut Op,
        table: Table,
        outcome: bool,
    ) -> bool {
        self.note_absent(code, op, table);
        outcome
    }

    #[inline(never)]
    fn get_string_method(&mut self, op: &mut Op, object: Value, result: &mut Value) -> bool {
        if object.as_string().is_none() || !op.name().is_short() {
            return false;
        }
        op.seen |= access::STRING;
        let method = self.heap.metamethod(object, Event::Index).as_table().and_then(|methods| {
            let own = Some(methods.get_name(op.name())).filter(|it| !it.is_nil());
            own.or_else(|| self.inherited_field(methods.metatable, op.name()))
        });
        method.map(|method| *result = method).is_some()
    }

    /// A field that a table does not have itself.
    #[inline(always)]
    pub fn inherited_field(&self, metatable: Option<Table>, name: Str) -> Option<Value> {
        self.inherited(metatable, |table| table.get_name(name))
    }

    /// Writes the field that `op`, an instruction of `code`, names.
    #[inline(never)]
    pub fn put_field(&mut self, code: CodeRef, op: &mut Op, table: Table, value: Value) -> bool {
        let present = |slot: &&mut Slot| !slot.get().is_nil() && !slot.watched;
        let name = Some(op.name()).filter(|name| name.is_short());
        let Some(slot) = name.and_then(|name| table.find_name(name)).filter(present) else {
            return self.put_absent_field(code, op, table, value);
        };
        slot.put(value);
        self.cache_slot(code, op, table, slot);
        self.heap.barrier(table.object(), value);
        true
    }

    /// The same, for a field that has no value yet or is watched.
    #[inline(never)]
    fn put_absent_field(&mut self, code: CodeRef, op: &mut Op, table: Table, value: Value) -> bool {
        let name = op.name();
        let added = self.heap.shape(op.small()).filter(|shape| shape.parent == table.layout);
        if let Some(shape) = added.filter(|shape| shape.last_key() == Some(name))
            && !value.is_nil()
            && !table.header.has(flag::WATCHED)
            && self.may_store_raw(table)
        {
            self.note_absent(code, op, table);
            let is_added = table.add_slot(&mut self.heap, shape, value).is_ok();
            self.heap.barrier(table.object(), value);
            return is_added;
        }
        if !name.is_short() {
            op.seen |= access::MEGAMORPHIC;
            return false;
        }
        let slot = table.find_name(name);
        let has_slot = slot.is_some();
        if slot.is_none_or(|slot| slot.get().is_nil()) {
            if !has_slot || table.metatable.is_some() {
                self.note_absent(code, op, table);
            }
            if !self.may_store_raw(table) {
                return false;
            }
        }
        if table.set_name(&mut self.heap, name, value).is_err() {
            return false;
        }
        match table.find_name(name) {
            Some(slot) if has_slot => self.cache_slot(code, op, table, slot),
            Some(slot) if op.seen & access::DIRECT == 0 => {
                if let Some((layout, offset)) = table.locate(&mut self.heap, slot) {
                    op.set_small(layout);
                    op.c = offset;
                }
            }
            _ => {}
        }
        true
    }

    /// Runs a `SetList`.
    #[inline]
    pub fn set_list(&mut self, table: Table, offset: usize, values: &[Value]) -> Allocated<()> {
        let end = offset.checked_add(values.len()).ok_or(OutOfMemory)?;
        table.reserve_items(&mut self.heap, end)?;
        table.items()[offset..end].iter_mut().zip(values).for_each(|(item, value)| *item = *value);
        self.heap.revisit(table.object());
        Ok(())
    }

    /// `table[key]`, for a key that is not in the array part or is nil there.
    #[inline(never)]
    pub fn get_keyed(&mut self, table: Table, key: Value, result: &mut Value) -> bool {
        let own = match key.as_name() {
            Some(name) => table.get_name(name),
            None if key.tag() == Tag::String => return self.get_long(table, key, result),
            None => table.place_of(key).copied().unwrap_or(Value::NIL),
        };
        if !own.is_nil() || table.metatable.is_none() {
            *result = own;
            return true;
        }
        self.inherited(table.metatable, |table| table.get(key)).map(|it| *result = it).is_some()
    }

    /// The same for a long string, which only a table without a metatable is sure to lack.
    #[cold]
    fn get_long(&mut self, table: Table, key: Value, result: &mut Value) -> bool {
        let own = self.heap.fuel.spend_on_key(table, key).ok().map(|key| table.get(key));
        let found = own.filter(|own| !own.is_nil() || table.metatable.is_none());
        found.map(|value| *result = value).is_some()
    }

    /// `table[key] = value`. For compiled code it gives up on a store that could invalidate it.
    #[inline(always)]
    pub fn put_keyed(&mut self, table: Table, key: Value, value: Value, is_compiled: bool) -> bool {
        let slot = match key.as_name() {
            _ if !self.may_store_quickly(table) => {
                return self.put_any(table, key, value, is_compiled);
            }
            Some(name) => table.find_name(name),
            None if key.as_integer().is_some_and(|index| table.item(index).is_none()) => {
                table.find(key)
            }
            None if key.tag() > Tag::String => table.find(key),
            None => return self.put_any(table, key, value, is_compiled),
        };
        match slot {
            Some(slot) => slot.put(value),
            None => return value.is_nil() || table.add(&mut self.heap, key, value, true).is_ok(),
        }
        self.heap.barrier(table.object(), value);
        true
    }

    #[inline(always)]
    fn may_store_quickly(&self, table: Table) -> bool {
        let has_no_handler = |metatable: Table| metatable.events() & Event::NewIndex.bit() == 0;
        !table.header.has(flag::WATCHED) && table.metatable.is_none_or(has_no_handler)
    }

    #[inline(never)]
    fn put_any(&mut self, table: Table, key: Value, value: Value, is_compiled: bool) -> bool {
        let Ok(key) = self.heap.fuel.spend_on_key(table, key) else { return false };
        let is_assumed = |name| is_compiled && self.heap.is_assumed(table, name);
        !key.as_string().is_some_and(is_assumed)
            && (self.may_store_raw(table) || !table.get(key).is_nil())
            && table.set(&mut self.heap, key, value).is_ok()
    }

    /// As `put_keyed`, out of the interpreter's way.
    #[inline(never)]
    pub fn put_index(&mut self, table: Table, key: Value, value: Value) -> bool {
        self.put_keyed(table, key, value, false)
    }
}

/// The feedback for a computed key that missed the array part.
#[inline]
pub(super) fn keyed_feedback(key: Value) -> u8 {
    if key.as_integer().is_some() { access::HASHED } else { access::OTHER_KEY }
}
