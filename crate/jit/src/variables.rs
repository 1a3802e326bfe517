//! Upvalues, captured locals and varargs.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::emitter::{Emitter, FRAME, ORIGIN, VALUE, VOID, at};
use super::module::helper;
use super::registers::{Address, Form, PLAIN};
use super::state::{Open, Operand, Types};
use crate::bytecode::{CaptureSource, OPEN, Opcode};
use crate::heap::{Cell, Closure, Gc, Header, Tag, Value, flag};
use crate::vm::{Frame, Vm};

pub const IN_CELL: Form = Form(offset_of!(Cell, bits), offset_of!(Cell, tag));
pub const FLAGS: usize = offset_of!(Header, flags);

impl Emitter<'_> {
    /// Takes the unit's closure as a constant if there is no other, and likewise what a main chunk
    /// has set up before its hot loop.
    pub fn specialize_on_entry(&mut self) {
        let scope = self.scope().clone();
        self.state.learn(self.peek_id(0), |it| it.facts.code = Some(scope.code));
        if let Some(closure) = scope.code.only_closure {
            self.expect_constant(0, closure.into());
        }
        if scope.code.prototype.first_line != 0 || self.request.start.is_none() || !self.may_guess()
        {
            return;
        }
        let is_fixed =
            |register: usize| {
                !scope.analysis.loops.iter().any(|it| {
                    (it.head..it.end).contains(&scope.pc) && it.changed.contains(register)
                })
            };
        let is_read = |register: u8| {
            let hot_loop = scope.analysis.loop_at(scope.pc).map_or(0..0, |it| it.head..it.end);
            hot_loop.into_iter().any(|pc| {
                crate::bytecode::effects(&scope.code.prototype, pc).reads.contains(register)
            })
        };
        for register in 0..scope.code.prototype.registers {
            let (slot, value) = (self.slot(register), self.vm.register_value(register));
            let is_worthy = value.is_function() || value.tag() == Tag::Cell;
            if self.state.get(slot).is_some()
                && is_worthy
                && is_fixed(register.into())
                && is_read(register)
            {
                self.expect_constant(slot, value);
            }
        }
    }

    fn peek_id(&self, slot: usize) -> u32 {
        self.state.get(slot).map_or(0, |register| register.operand.id)
    }

    /// Exits unless a register holds this very object.
    pub fn expect_constant(&mut self, slot: usize, value: Value) {
        let operand = self.read_as(slot, value.tag());
        let constant = self.constant(value);
        if operand.place != constant.place {
            self.push_same_object(operand, constant);
            self.exit_unless();
            self.state.learn(operand.id, |it| *it = Operand { id: it.id, ..constant });
        }
    }

    /// The cell of an upvalue of the present scope's closure.
    pub fn upvalue_cell(&mut self, index: u8, wants_constant: bool) -> Operand {
        let (code, index) = (self.scope().code, usize::from(index));
        let closure = self.read(self.scope().base - 1);
        if let Some(closure) = closure.constant().and_then(Value::as_closure)
            && self.vm.heap.assume_cells(closure, &self.validity)
        {
            return self.constant(closure.cells()[index].into());
        }
        self.push_member(closure, size_of::<Closure>() + index * size_of::<Gc<Cell>>());
        let usual = code.usual_cells.get(index).copied().flatten();
        match usual
            .filter(|cell| wants_constant && cell.get().tag() > Tag::String && self.may_guess())
        {
            Some(cell) => {
                let constant = self.constant(cell.into());
                self.push_pointer(constant).i32_ne();
                self.exit_if();
                constant
            }
            None => self.take(Tag::Cell),
        }
    }

    /// The cell that the instruction reads or writes, and whether its value is likely to stay.
    fn variable_cell(&mut self, is_read: bool) -> (Operand, bool) {
        let (instruction, prototype) = (self.instruction(), self.scope().code.prototype.clone());
        if !matches!(instruction.opcode, Opcode::GetCell | Opcode::SetCell) {
            let is_steady = is_read && !prototype.captures[usize::from(instruction.b)].varies;
            return (self.upvalue_cell(instruction.b, is_steady), is_steady);
        }
        let register = if is_read { instruction.b } else { instruction.a };
        let mut captures = prototype.functions.iter().flat_map(|inner| &inner.captures);
        let varies = captures.any(|it| it.source == CaptureSource::Register(register) && it.varies);
        (self.read_as(self.slot(register), Tag::Cell), is_read && !varies)
    }

    /// The value of the variable that the instruction reads.
    pub fn read_variable(&mut self, expected: Option<Tag>) -> Operand {
        let (cell, is_steady) = self.variable_cell(true);
        let known =
            cell.constant().and_then(Value::as_cell).filter(|it| is_steady && !it.get().is_nil());
        if let Some(value) = known.and_then(|cell| self.vm.heap.assume_cell(cell, &self.validity)) {
            return self.constant(value);
        }
        let address = Address(self.pointer(cell), 0);
        match expected {
            Some(tag) => self.load_as(address, IN_CELL, tag),
            None => self.load(address, IN_CELL, Types::ANY),
        }
    }

    pub fn get_variable(&mut self, target: usize) {
        let value = self.read_variable(self.expected_tag(target));
        self.write(target, value);
    }

    pub fn set_variable(&mut self, source: usize) {
        let (value, (cell, _)) = (self.read(source), self.variable_cell(false));
        if !cell.facts.is_fresh {
            self.push_flag(cell, flag::WATCHED);
            self.exit_if();
        }
        let address = Address(self.pointer(cell), 0);
        self.store(address, IN_CELL, value);
        self.barrier(cell, value);
    }

    pub fn push_flag(&mut self, object: Operand, flags: u8) {
        self.push_pointer(object).i32_load8_u(at(FLAGS)).i32_const(flags.into()).i32_and();
    }

    /// Follows a store of `value` in `container`.
    pub fn barrier(&mut self, container: Operand, value: Operand) {
        if container.facts.is_fresh || !value.may_be(Types::OBJECT) {
            return;
        }
        if value.is(Types::OBJECT) {
            self.push_flag(container, flag::TRAVERSED);
        } else {
            // The flag is the lowest bit, so it can be combined with a comparison's result.
            self.push_pointer(container).i32_load8_u(at(FLAGS));
            self.push_tag(value).i32_const(Tag::String as i32).i32_ge_u().i32_and();
        }
        self.out().if_(VOID);
        self.push_vm();
        self.push_pointer(container);
        self.push_pointer(value);
        self.call(helper!(record_store(_, _, _))).end();
    }

    /// Pushes how far varargs have moved the unit's own frame, in bytes.
    pub fn push_shift(&mut self) {
        self.out()
            .local_get(FRAME)
            .i32_load(at(offset_of!(Frame, count)))
            .i32_const(VALUE as i32)
            .i32_mul();
    }

    /// Pushes the number of the unit's own varargs.
    pub fn push_vararg_count(&mut self) {
        let before = i32::from(self.scope().code.parameters) + 1;
        self.out()
            .local_get(FRAME)
            .i32_load(at(offset_of!(Frame, count)))
            .i32_const(before)
            .i32_sub();
    }

    /// Pushes the address and the number of the present scope's varargs, which are then in the stack.
    fn push_varargs(&mut self) {
        let function = self.scope().base - 1;
        if let Some(count) = self.scope().varargs {
            (function - count..function).for_each(|slot| self.flush(slot));
            self.push_address(function - count).i32_const(count as i32);
        } else {
            self.out().local_get(ORIGIN);
            self.push_vararg_count();
            let count = self.tee();
            self.out().i32_const(VALUE as i32).i32_mul().i32_sub().local_get(count);
        }
    }

    pub fn varargs(&mut self, target: usize) {
        let (wanted, function) = (self.instruction().b, self.scope().base - 1);
        if let Some(count) = self.scope().varargs {
            let len = if wanted == OPEN { count } else { wanted.into() };
            self.reach(target + len);
            self.state.registers.truncate(if wanted == OPEN { target } else { usize::MAX });
            for index in 0..len {
                match index < count {
                    true => self.copy(function - count + index, target + index),
                    false => self.write_nil(target + index),
                }
            }
            self.state.open = Some(Open::Slot(target + len));
        } else if !(wanted == OPEN && self.select_in_place(target)) {
            self.push_vm();
            self.push_varargs();
            self.push_address(target).i32_const(wanted.into());
            self.call(helper!(copy_values(_, _, _, _, _)));
            self.exit_unless();
            self.receive(target, wanted);
        }
    }

    /// The code has put `count` values in the stack from `first` on, or an open list.
    pub fn receive(&mut self, first: usize, count: u8) {
        self.shared_exit = None;
        if count == OPEN {
            self.state.registers.truncate(first);
            self.state.open = Some(Open::From(first));
        } else {
            (first..first + usize::from(count))
                .for_each(|slot| self.write_stored(slot, Types::ANY));
        }
    }

    /// For `select('#', ...)` and `(select(i, ...))`, passes just the one vararg that matters.
    fn select_in_place(&mut self, list: usize) -> bool {
        let scope = self.scope().clone();
        let call = scope.code.prototype.code[scope.pc + 1];
        let function = self.slot(call.a);
        let is_select = self
            .peek(function)
            .constant()
            .and_then(Value::as_native)
            .is_some_and(|it| it.is(crate::vm::Intrinsic::Select));
        if call.opcode != Opcode::Call || function + 2 != list || !is_select || !self.may_guess() {
            return false;
        }
        let is_count = self
            .peek(function + 1)
            .constant()
            .and_then(Value::as_string)
            .is_some_and(|it| it.bytes() == b"#");
        let result = if is_count {
            self.push_vararg_count();
            self.out().i64_extend_i32_u();
            self.take(Tag::Integer)
        } else if call.c == 1 {
            let index = self.read_as(function + 1, Tag::Integer);
            self.push_varargs();
            let count = self.keep(ValType::I32);
            self.push_pointer(index)
                .i32_const(1)
                .i32_sub()
                .i32_const(VALUE as i32)
                .i32_mul()
                .i32_add();
            let address = self.keep(ValType::I32);
            self.push_bits(index)
                .i64_const(1)
                .i64_sub()
                .local_get(count)
                .i64_extend_i32_u()
                .i64_ge_u();
            self.exit_if();
            self.load(Address(address, 0), PLAIN, Types::ANY)
        } else {
            return false;
        };
        // What is left to do is `select(1, result)`.
        let first = self.constant(1i64.into());
        self.write(function + 1, first);
        self.write(list, result);
        self.state.open = Some(Open::Slot(list + 1));
        true
    }

    pub fn index_varargs(&mut self, target: usize, key: usize) {
        let key = self.read(key);
        if let (Some(count), Some(key)) =
            (self.scope().varargs, key.constant().and_then(Value::as_string))
        {
            let length = Vm::index_varargs(&vec![Value::NIL; count], key.into());
            let length = self.constant(length);
            return self.write(target, length);
        }
        self.push_varargs();
        self.push_value(key);
        self.push_word(&raw const self.scratch.value as usize);
        self.call(helper!(index_varargs(_, _, _, _, _)));
        let address = Address(self.keep(ValType::I32), 0);
        let value = self.load(address, PLAIN, Types::ANY);
        self.write(target, value);
    }

    pub fn pack_varargs(&mut self, target: usize) {
        self.push_vm();
        self.push_varargs();
        self.call(helper!(pack(_, _, _)));
        let table = self.take_object(Tag::Table);
        self.write(target, table);
    }
}
