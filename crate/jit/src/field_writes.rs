//! Writing a field with a constant name: in place, by adding it to a shape, or through the cache.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::emitter::{Emitter, VALUE, VOID, at};
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::{Operand, Types};
use super::tables::{FIELDS, LAYOUT};
use crate::heap::{Event, Header, Shape, Tag, Value, flag};
use crate::vm::feedback::{Receiver, access};

impl Emitter<'_> {
    pub fn set_field(&mut self, source: usize) {
        let (slot, name) = (self.indexed_slot(), self.op().name());
        if self.op().seen & access::METAMETHOD != 0 || !name.is_short() {
            let key = self.literal();
            let key = self.temporary(key);
            return self.store_by_handler(slot, key, source);
        }
        let value = self.read(source);
        let table = self.read_as(slot, Tag::Table);
        let mut layouts = Vec::new();
        for Receiver { layout, .. } in self.receivers(table) {
            if !layouts.contains(&layout) {
                layouts.push(layout);
            }
        }
        if let Some(layout) = table.facts.layout {
            layouts = vec![layout];
        }
        if name.bytes().starts_with(b"__") {
            self.state.forget_prototypes();
        }
        let shapes: Option<Vec<&Shape>> =
            layouts.iter().map(|&layout| self.vm.heap.shape(layout)).collect();
        let shapes = shapes.filter(|_| self.failures() <= 1).unwrap_or_default();
        let indexes: Option<Vec<usize>> = shapes.iter().map(|shape| shape.find(name)).collect();
        match (&shapes[..], indexes.as_deref()) {
            (&[shape], Some(&[index])) if self.may_guess() => {
                let table = self.expect_layout(slot, shape.id);
                let address = self.field_address(table, index);
                self.overwrite(table, address, value);
            }
            (&[_, _, ..], Some(indexes)) => {
                let offset = self.local(ValType::I32);
                self.out().block(VOID);
                for (shape, index) in shapes.iter().zip(indexes) {
                    self.push_word(index * VALUE).local_set(offset);
                    self.push_member(table, LAYOUT).i32_const(shape.id as i32).i32_eq().br_if(0);
                }
                self.out().i32_const(1);
                self.exit_if();
                self.out().end();
                self.push_member(table, FIELDS).local_get(offset).i32_add().local_set(offset);
                self.overwrite(table, Address(offset, 0), value);
            }
            (&[shape], None)
                if (!value.may_be(Types::NIL) || (self.may_guess() && !value.is(Types::NIL)))
                    && let Some(next) = self.vm.heap.next_shape(shape, name, false) =>
            {
                self.add_field(slot, next, value)
            }
            _ => self.store_through_cache(table, value),
        }
    }

    fn overwrite(&mut self, table: Operand, address: Address, value: Operand) {
        // The tag and the watch are read together: only an unwatched value needs no second look.
        let marks = at(address.1 + Value::TAG_OFFSET);
        if table.facts.metatable != Some(None) {
            self.out()
                .local_get(address.0)
                .i32_load16_u(marks)
                .i32_const(1)
                .i32_sub()
                .i32_const(255)
                .i32_ge_u();
            self.out().if_(VOID).local_get(address.0).i32_load16_u(marks);
            self.push_may_handle(table, Event::NewIndex);
            self.out().i32_or();
            self.exit_if();
            self.out().end();
        } else if !table.facts.is_fresh {
            self.out().local_get(address.0).i32_load16_u(marks).i32_const(255).i32_gt_u();
            self.exit_if();
        }
        self.store(address, PLAIN, value);
        self.barrier(table, value);
    }

    fn add_field(&mut self, slot: usize, next: &'static Shape, value: Operand) {
        let (table, index) = (self.expect_layout(slot, next.parent), usize::from(next.len) - 1);
        if value.may_be(Types::NIL) {
            self.push_tag(value);
            self.exit_unless();
        }
        let handler = table.facts.metatable.and_then(|it| self.assume_handler(it, Event::NewIndex));
        if !handler.is_some_and(Value::is_nil) {
            self.push_may_handle(table, Event::NewIndex);
            self.exit_if();
        }
        if !table.facts.is_fresh {
            self.push_flag(table, flag::WATCHED);
            self.exit_if();
        }
        self.push_pointer(table)
            .i32_load8_u(at(offset_of!(Header, first)))
            .i32_const(index as i32)
            .i32_eq()
            .if_(VOID);
        self.push_vm();
        self.push_pointer(table).i32_const(&raw const *next as i32);
        self.call(helper!(grow_slots(_, _, _)));
        self.exit_unless();
        self.out().end();

        let address = self.field_address(table, index);
        self.store_bits(address, value);
        // The wider store clears the watch.
        self.out().local_get(address.0);
        self.push_tag(value).i32_store(at(address.1 + Value::TAG_OFFSET));
        self.push_pointer(table)
            .i64_const((&raw const *next as i64) << 32 | i64::from(next.id))
            .i64_store(at(LAYOUT));
        if next.events != 0 {
            self.push_pointer(table)
                .i32_const(next.events.into())
                .i32_store8(at(offset_of!(Header, second)));
        }
        self.barrier(table, value);
        for operand in self.state.operands().filter(|it| it.facts.layout == Some(next.parent)) {
            operand.facts.layout = (operand.id == table.id).then_some(next.id);
        }
    }

    fn store_through_cache(&mut self, table: Operand, value: Operand) {
        let address = self.try_cache(table);
        self.out()
            .i32_load16_u(at(Value::TAG_OFFSET))
            .i32_const(1)
            .i32_sub()
            .i32_const(255)
            .i32_ge_u()
            .br_if(0);
        self.store(address, PLAIN, value);
        self.barrier(table, value);
        self.out().br(1).end();
        self.push_op();
        self.push_pointer(table);
        self.push_value(value);
        self.call(helper!(put_field(_, _, _, _, _, _)));
        self.exit_unless();
        self.out().end();
        self.state.forget_layouts();
    }
}
