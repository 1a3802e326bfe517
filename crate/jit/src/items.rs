//! Computed keys, and `#`.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::emitter::{Emitter, VALUE, VOID, at};
use super::helpers::NIL;
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::{Local, Operand, Types};
use super::tables::METATABLE;
use crate::bytecode::Opcode;
use crate::heap::{Event, StringData, TableData, Tag, Value};
use crate::vm::feedback::{access, operands};

pub const ARRAY: usize = offset_of!(TableData, array);
pub const ARRAY_LEN: usize = offset_of!(TableData, array_len);

impl Emitter<'_> {
    /// Pushes whether an integer is outside the array part.
    pub fn push_is_outside(&mut self, table: Operand, index: Operand) {
        self.push_bits(index).i64_const(1).i64_sub();
        self.push_pointer(table).i64_load32_u(at(ARRAY_LEN)).i64_ge_u();
    }

    /// The place of an item that is inside the array part.
    pub fn item_address(&mut self, table: Operand, index: Operand) -> Address {
        self.push_member(table, ARRAY);
        if let Some(index @ 1..0x10000) = index.constant().and_then(Value::as_integer) {
            return Address(self.keep(ValType::I32), (index as usize - 1) * VALUE);
        }
        self.push_pointer(index).i32_const(VALUE.trailing_zeros() as i32).i32_shl().i32_add();
        self.out().i32_const(VALUE as i32).i32_sub();
        Address(self.keep(ValType::I32), 0)
    }

    fn key_slot(&mut self) -> usize {
        match self.instruction().opcode {
            Opcode::GetItem | Opcode::SetItem => self.immediate(),
            _ => self.slot(self.instruction().c),
        }
    }

    /// The key, as an integer if that is all it has been.
    fn read_key(&mut self, slot: usize) -> Operand {
        let is_integer =
            self.seen() & access::OTHER_KEY == 0 && self.peek(slot).may_be(Types::INTEGER);
        if is_integer { self.read_as(slot, Tag::Integer) } else { self.read(slot) }
    }

    /// Opens two blocks, and leaves the inner one unless the key is in the array part.
    fn try_array(&mut self, table: Operand, key: Operand) -> Option<Address> {
        self.out().block(VOID).block(VOID);
        if !key.may_be(Types::INTEGER)
            || (!key.is(Types::INTEGER) && self.seen() == access::OTHER_KEY)
        {
            return None;
        }
        if !key.is(Types::INTEGER) {
            self.push_tag(key).i32_const(Tag::Integer as i32).i32_ne().br_if(0);
        }
        self.push_is_outside(table, key);
        self.out().br_if(0);
        Some(self.item_address(table, key))
    }

    pub fn get_item(&mut self, target: usize, slot: usize) {
        let key = self.key_slot();
        if self.op().seen & (access::METAMETHOD | access::STRING) != 0 {
            return self.index_by_handler(slot, key, target);
        }
        let expected = self.expected_tag(target);
        self.expect(slot, Types::TABLE);
        let (key, table) = (self.read_key(key), self.read(slot));
        let value = if self.seen() == access::DIRECT && key.is(Types::INTEGER) {
            self.push_is_outside(table, key);
            self.exit_if();
            let address = self.item_address(table, key);
            self.load_present(address, expected)
        } else {
            let address = self.find_item(table, key, false);
            self.load_expected(address, expected, Types::ANY)
        };
        self.write(target, value);
    }

    /// Where `table[key]` can be read. `is_raw`: whatever its metatable says.
    pub fn find_item(&mut self, table: Operand, key: Operand, is_raw: bool) -> Address {
        let found = self.local(ValType::I32);
        self.out().block(VOID);
        if let Some(address) = self.try_array(table, key) {
            self.out().local_get(address.0).i32_const(address.1 as i32).i32_add().local_set(found);
            self.out().br(1);
        }
        self.out().end();
        self.find_outside_array(table, key, found);
        self.out().end();
        if !is_raw && table.facts.metatable != Some(None) {
            self.push_tag_at(Address(found, 0), PLAIN).br_if(0);
            self.push_member(table, METATABLE).i32_eqz().br_if(0);
            self.inherit(table, key, found);
        }
        self.out().end();
        Address(found, 0)
    }

    /// Sets `found` to where the table itself has the key. It may leave the enclosing block.
    pub fn find_outside_array(&mut self, table: Operand, key: Operand, found: Local) {
        if key.is(Types::INTEGER) {
            // A table with a shape has no integer keys outside its array part.
            self.push_word(&raw const NIL as usize).local_set(found);
            self.push_member(table, offset_of!(TableData, shape)).br_if(0);
            self.push_pointer(table);
            self.push_bits(key);
            self.call(helper!(raw_get_integer(_, _))).local_set(found);
            return;
        }
        self.push_vm();
        self.push_pointer(table);
        self.push_value(key);
        self.call(helper!(raw_get(_, _, _, _))).local_set(found);
    }

    /// Sets `found` to where `table[key]` can be read, or exits if that takes a call.
    pub fn inherit(&mut self, table: Operand, key: Operand, found: Local) {
        self.push_vm();
        self.push_pointer(table);
        self.push_value(key);
        self.push_word(&raw const self.scratch.value as usize);
        self.call(helper!(get_keyed(_, _, _, _, _))).local_tee(found);
        self.exit_unless();
    }

    pub fn set_item(&mut self, slot: usize) {
        let key = self.key_slot();
        let source = match self.instruction().opcode {
            Opcode::SetIndexConst => {
                let constant = self.literal();
                self.temporary(constant)
            }
            _ => self.slot(self.instruction().a),
        };
        if self.op().seen & access::METAMETHOD != 0 {
            return self.store_by_handler(slot, key, source);
        }
        self.expect(slot, Types::TABLE);
        let (key, table, value) = (self.read_key(key), self.read(slot), self.read(source));
        if self.seen() == access::DIRECT && key.is(Types::INTEGER) && self.may_guess() {
            self.push_is_outside(table, key);
            self.exit_if();
            let address = self.item_address(table, key);
            if table.facts.metatable != Some(None) {
                self.push_member(table, METATABLE).if_(VOID);
                self.push_tag_at(address, PLAIN);
                self.exit_unless();
                self.out().end();
            }
            self.store(address, PLAIN, value);
            return self.barrier(table, value);
        }
        self.put_item(table, key, value);
    }

    pub fn put_item(&mut self, table: Operand, key: Operand, value: Operand) {
        if let Some(address) = self.try_array(table, key) {
            self.push_member(table, METATABLE).if_(VOID);
            self.push_may_handle(table, Event::NewIndex);
            self.out().br_if(1).end();
            self.store(address, PLAIN, value);
            self.barrier(table, value);
            self.out().br(1);
        }
        self.out().end();
        self.push_vm();
        self.push_pointer(table);
        self.push_value(key);
        self.push_value(value);
        self.call(helper!(put_keyed(_, _, _, _, _, _)));
        self.exit_unless();
        self.out().end();
        self.state.forget_layouts();
    }

    pub fn length(&mut self, target: usize, source: usize) {
        let (known, seen) = (self.peek(source), self.seen());
        let is = |types: Types, bit: u8| known.is(types) || (seen == bit && known.may_be(types));
        if is(Types::STRING, operands::STRINGS) {
            let string = self.read_as(source, Tag::String);
            self.push_pointer(string).i64_load32_u(at(offset_of!(StringData, len)));
        } else if self.op().seen & operands::METAMETHOD != 0 {
            return self.call_operator(Event::Len, [source; 2], target);
        } else if is(Types::TABLE, operands::TABLES) {
            let table = self.read_as(source, Tag::Table);
            self.expect_no_handler(table, Event::Len);
            self.push_border(table);
        } else {
            let value = self.read(source);
            self.push_vm();
            self.push_value(value);
            self.call(helper!(length(_, _, _)));
            let length = self.take(Tag::Integer);
            self.push_bits(length).i64_const(0).i64_lt_s();
            self.exit_if();
            self.push_bits(length);
        }
        let length = self.take(Tag::Integer);
        self.write(target, length);
    }

    /// Exits if the table's metatable may have a handler for an event that has a bit.
    pub fn expect_no_handler(&mut self, table: Operand, event: Event) {
        if table.facts.metatable != Some(None) {
            self.push_may_handle(table, event);
            self.exit_if();
        }
    }

    pub fn push_border(&mut self, table: Operand) {
        self.push_pointer(table);
        self.call(helper!(border(_)));
    }
}
