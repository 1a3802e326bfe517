//! What compiled code checks, or assumes, of a table's shape and metatable.

use std::mem::offset_of;

use wasm_encoder::{BlockType, ValType};

use super::emitter::{Emitter, at};
use super::registers::{Address, PLAIN};
use super::state::Operand;
use crate::heap::{Event, Header, Lineage, ONLY_INDEX, Str, Table, TableData, Tag, Value};

pub const LAYOUT: usize = offset_of!(TableData, layout);
pub const METATABLE: usize = offset_of!(TableData, metatable);
pub const FIELDS: usize = offset_of!(TableData, fields);
const MAX_CHAIN: usize = 12;

impl Emitter<'_> {
    pub fn expect_layout(&mut self, slot: usize, layout: u32) -> Operand {
        let table = self.read_as(slot, Tag::Table);
        if table.facts.layout != Some(layout) {
            self.push_member(table, LAYOUT).i32_const(layout as i32).i32_ne();
            self.exit_if();
            self.state.learn(table.id, |it| it.facts.layout = Some(layout));
        }
        self.peek(slot)
    }

    pub fn expect_metatable(&mut self, slot: usize, metatable: Option<Lineage>) {
        let table = self.read_as(slot, Tag::Table);
        if table.facts.metatable != Some(metatable) {
            self.push_other_metatable(table, metatable);
            self.exit_if();
            self.state.learn(table.id, |it| it.facts.metatable = Some(metatable));
        }
    }

    pub fn push_other_metatable(&mut self, table: Operand, metatable: Option<Lineage>) {
        self.push_member(table, METATABLE);
        let address = match metatable {
            None => 0,
            Some(Lineage::Metatable(metatable)) => self.embed(metatable.object()),
            Some(Lineage::Prototype(prototype)) => {
                let pointer = self.tee();
                self.out().i32_load(at(LAYOUT)).i32_const(ONLY_INDEX as i32).i32_xor();
                self.out().local_get(pointer).i32_eqz().i32_or();
                self.out().if_(BlockType::Result(ValType::I32)).i32_const(0).else_();
                self.out()
                    .local_get(pointer)
                    .i32_load(at(FIELDS))
                    .local_tee(pointer)
                    .i32_load(at(0));
                self.out().i32_const(0);
                self.push_tag_at(Address(pointer, 0), PLAIN).i32_const(Tag::Table as i32).i32_eq();
                self.out().select().end();
                self.embed(prototype.object())
            }
        };
        self.push_word(address).i32_ne();
    }

    /// Pushes nonzero if the table's metatable may have a handler for an event that has a bit.
    pub fn push_may_handle(&mut self, table: Operand, event: Event) {
        // With no metatable this reads from address 0, which is as harmless as it is meaningless.
        self.push_member(table, METATABLE);
        let metatable = self.tee();
        self.out()
            .i32_load8_u(at(offset_of!(Header, second)))
            .i32_const(event.bit().into())
            .i32_and();
        self.out().i32_const(0).local_get(metatable).select();
    }

    /// A metatable's handler, nil included, if that can be assumed.
    pub fn assume_handler(&mut self, metatable: Option<Lineage>, event: Event) -> Option<Value> {
        let metatable = match metatable {
            Some(Lineage::Metatable(metatable)) => metatable,
            Some(Lineage::Prototype(prototype)) if event == Event::Index => {
                return Some(prototype.into());
            }
            _ => return Some(Value::NIL),
        };
        let name = self.vm.heap.event_name(event);
        self.embed(metatable.object());
        self.vm.heap.assume_field(metatable, name, &self.validity)
    }

    pub fn assume_metatable(&mut self, table: Table) -> Option<Option<Lineage>> {
        Some(self.vm.heap.assume_metatable(table, &self.validity)?.map(Lineage::Metatable))
    }

    /// The metatable of all strings, which only the debug library changes.
    pub fn string_metatable(&self) -> Option<Lineage> {
        self.vm.heap.metatable_of_type(Tag::String).map(Lineage::Metatable)
    }

    /// What `__index` tables give for a name, if that can be assumed.
    pub fn assume_inherited(&mut self, mut metatable: Option<Lineage>, name: Str) -> Option<Value> {
        for _ in 0..MAX_CHAIN {
            let handler = self.assume_handler(metatable, Event::Index)?;
            if handler.is_nil() {
                return Some(handler);
            }
            let table = handler.as_table()?;
            let value = self.vm.heap.assume_field(table, name, &self.validity)?;
            if !value.is_nil() {
                return Some(value);
            }
            metatable = self.assume_metatable(table)?;
        }
        None
    }
}
