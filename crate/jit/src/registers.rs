//! Moving values between WebAssembly's stack, its locals, and Lua's memory.

use wasm_encoder::{BlockType, InstructionSink, ValType};

use super::emitter::{Emitter, ORIGIN, VALUE, at};
use super::state::{Facts, Local, Operand, Place, Types};
use crate::heap::{Tag, Value};

/// A value in memory: a local that holds an address, and an offset from it.
#[derive(Clone, Copy)]
pub struct Address(pub Local, pub usize);

impl Address {
    pub fn of_slot(slot: usize) -> Self {
        Self(ORIGIN, slot * VALUE)
    }
}

/// The offsets of a value's bits and tag from an address.
#[derive(Clone, Copy)]
pub struct Form(pub usize, pub usize);

pub const PLAIN: Form = Form(0, Value::TAG_OFFSET);

impl Emitter<'_> {
    pub fn operand(&mut self, types: Types, place: Place, tag: Option<Local>) -> Operand {
        Operand { id: self.new_id(), types, place, tag, facts: Facts::default() }
    }

    pub fn constant(&mut self, value: Value) -> Operand {
        let types = Types::of(value.tag());
        let place = if types.within(Types::TAG_ONLY) {
            Place::Nowhere
        } else {
            Place::Constant(value.bits())
        };
        let mut operand = self.operand(types, place, None);
        if let Some(object) = value.as_object() {
            self.embed(object);
            operand.facts.code = value.as_closure().map(|closure| closure.code());
        }
        operand
    }

    /// The instruction's constant, which its code keeps alive.
    pub fn literal(&mut self) -> Operand {
        let value = self.scope().code.constants[self.instruction().k as usize];
        match value.as_string() {
            Some(_) => self.operand(Types::STRING, Place::Constant(value.bits()), None),
            None => self.constant(value),
        }
    }

    /// Takes the bits of a value with this tag off the WebAssembly stack.
    pub fn take(&mut self, tag: Tag) -> Operand {
        let place = match tag {
            Tag::Float => Place::Float(self.keep(ValType::F64)),
            _ if tag.is_object() => Place::Pointer(self.keep(ValType::I32)),
            _ => Place::Bits(self.keep(ValType::I64)),
        };
        self.operand(Types::of(tag), place, None)
    }

    /// Takes 0 or 1 off the WebAssembly stack.
    pub fn take_boolean(&mut self) -> Operand {
        self.out().i32_const(Tag::False as i32).i32_add();
        let tag = self.keep(ValType::I32);
        self.operand(Types::BOOLEAN, Place::Nowhere, Some(tag))
    }

    /// An operand whose two locals have yet to be set: see `assign`.
    pub fn variable(&mut self, types: Types) -> Operand {
        let (bits, tag) = (self.local(ValType::I64), self.local(ValType::I32));
        self.operand(types, Place::Bits(bits), Some(tag))
    }

    /// Sets a `variable` to the bits on top of the WebAssembly stack.
    pub fn assign(&mut self, variable: Operand, tag: Tag) {
        match tag {
            Tag::Float => _ = self.out().i64_reinterpret_f64(),
            _ if tag.is_object() => _ = self.out().i64_extend_i32_u(),
            _ => {}
        }
        self.out().i32_const(tag as i32);
        self.set_locals(variable);
    }

    /// Pops an operand's tag, if it has a local for it, and then its bits.
    pub fn set_locals(&mut self, operand: Operand) {
        operand
            .tag
            .into_iter()
            .chain(operand.data_local())
            .for_each(|local| _ = self.out().local_set(local));
    }

    /// Reads a value that is known to have one of `types`.
    pub fn load(&mut self, Address(local, offset): Address, form: Form, types: Types) -> Operand {
        let bits = at(offset + form.0);
        match types.single() {
            Some(_) if types.within(Types::TAG_ONLY) => {
                return self.operand(types, Place::Nowhere, None);
            }
            Some(Tag::Float) => _ = self.out().local_get(local).f64_load(bits),
            Some(tag) if tag.is_object() => _ = self.out().local_get(local).i32_load(bits),
            _ => _ = self.out().local_get(local).i64_load(bits),
        }
        if let Some(tag) = types.single() {
            return self.take(tag);
        }
        let variable = self.variable(types);
        self.push_tag_at(Address(local, offset), form);
        self.set_locals(variable);
        variable
    }

    pub fn push_tag_at(
        &mut self,
        Address(local, offset): Address,
        form: Form,
    ) -> InstructionSink<'_> {
        self.out().local_get(local).i32_load8_u(at(offset + form.1));
        self.out()
    }

    /// Reads a value, and exits unless it has this tag.
    pub fn load_as(&mut self, address: Address, form: Form, tag: Tag) -> Operand {
        self.push_tag_at(address, form).i32_const(tag as i32).i32_ne();
        self.exit_if();
        self.load(address, form, Types::of(tag))
    }

    pub fn store_bits(&mut self, Address(local, offset): Address, operand: Operand) {
        if operand.is(Types::TAG_ONLY) {
            return;
        }
        self.out().local_get(local);
        match operand.place {
            Place::Float(float) => self.out().local_get(float).f64_store(at(offset)),
            _ => self.push_bits(operand).i64_store(at(offset)),
        };
    }

    pub fn store(&mut self, Address(local, offset): Address, form: Form, operand: Operand) {
        self.store_bits(Address(local, offset + form.0), operand);
        self.out().local_get(local);
        self.push_tag(operand).i32_store8(at(offset + form.1));
    }

    /// What is known of a register, which may be only in the stack.
    pub fn peek(&mut self, slot: usize) -> Operand {
        if self.state.get(slot).is_none() {
            self.write_stored(slot, Types::ANY);
        }
        self.state.get(slot).expect("just written").operand
    }

    /// A register, out of the stack.
    pub fn read(&mut self, slot: usize) -> Operand {
        let known = self.peek(slot);
        if known.place != Place::Stack {
            return known;
        }
        let loaded = self.load(Address::of_slot(slot), PLAIN, known.types);
        let operand = Operand { id: known.id, facts: known.facts, ..loaded };
        self.state.put(slot, operand, true);
        operand
    }

    /// A register, after an exit unless it has this tag.
    pub fn read_as(&mut self, slot: usize, tag: Tag) -> Operand {
        self.expect(slot, Types::of(tag));
        let operand = self.read(slot);
        if let (Tag::Float, Place::Bits(bits)) = (tag, operand.place) {
            self.out().local_get(bits).f64_reinterpret_i64();
            let place = Place::Float(self.keep(ValType::F64));
            self.state.learn(operand.id, |it| *it = Operand { place, ..operand });
            self.shared_exit = None;
        }
        self.peek(slot)
    }

    /// Exits unless a register has one of `types`, which is one tag or the numbers.
    pub fn expect(&mut self, slot: usize, types: Types) {
        let operand = self.peek(slot);
        if operand.is(types) {
            return;
        }
        if !operand.may_be(types) {
            // What follows never runs, but has to be valid.
            self.out().i32_const(1);
            self.exit_if();
            self.is_doomed = true;
            return self.write_stored(slot, types);
        }
        self.push_tag_of(slot);
        match operand.types.and(types).single() {
            Some(tag) => self.out().i32_const(tag as i32).i32_ne(),
            None => self.out().i32_const(Tag::Integer as i32).i32_sub().i32_const(1).i32_gt_u(),
        };
        self.exit_if();
        self.state.learn(operand.id, |it| it.narrow(types));
    }

    pub fn write(&mut self, slot: usize, operand: Operand) {
        self.shared_exit = None;
        self.state.put(slot, operand, false);
    }

    /// The code has put a value in a slot of the stack.
    pub fn write_stored(&mut self, slot: usize, types: Types) {
        self.shared_exit = None;
        let operand = self.operand(types, Place::Stack, None);
        self.state.put(slot, operand, true);
    }

    pub fn copy(&mut self, from: usize, to: usize) {
        if from != to {
            let operand = self.read(from);
            self.write(to, operand);
        }
    }

    /// Makes a register's slot hold it.
    pub fn flush(&mut self, slot: usize) {
        if let Some(register) = self.state.get(slot).filter(|register| !register.is_stored) {
            self.store(Address::of_slot(slot), PLAIN, register.operand);
            self.state.put(slot, register.operand, true);
            self.shared_exit = None;
        }
    }

    /// Leaves a register in the stack alone, so that the engine need not save it around a call.
    pub fn evict(&mut self, slot: usize) {
        if let Some(register) =
            self.state.get(slot).filter(|it| it.operand.locals().next().is_some())
        {
            self.flush(slot);
            self.state.put(
                slot,
                Operand { place: Place::Stack, tag: None, ..register.operand },
                true,
            );
        }
    }

    pub fn push_tag_of(&mut self, slot: usize) -> InstructionSink<'_> {
        match self.peek(slot) {
            operand if operand.place == Place::Stack => {
                self.push_tag_at(Address::of_slot(slot), PLAIN)
            }
            operand => self.push_tag(operand),
        }
    }

    pub fn push_tag(&mut self, operand: Operand) -> InstructionSink<'_> {
        match (operand.tag, operand.types.single()) {
            (Some(local), _) => self.out().local_get(local),
            (None, tag) => self.out().i32_const(tag.unwrap_or(Tag::Nil) as i32),
        };
        self.out()
    }

    /// Pushes an `i64`: an integer, or any value's bits.
    pub fn push_bits(&mut self, operand: Operand) -> InstructionSink<'_> {
        match operand.place {
            Place::Constant(bits) => self.out().i64_const(bits as i64),
            Place::Bits(local) => self.out().local_get(local),
            Place::Float(local) => self.out().local_get(local).i64_reinterpret_f64(),
            Place::Pointer(local) => self.out().local_get(local).i64_extend_i32_u(),
            Place::Nowhere | Place::Stack => self.out().i64_const(0),
        };
        self.out()
    }

    /// Pushes a value as the two arguments that helpers take.
    pub fn push_value(&mut self, operand: Operand) {
        self.push_tag(operand);
        self.push_bits(operand);
    }

    pub fn push_pointer(&mut self, operand: Operand) -> InstructionSink<'_> {
        match operand.place {
            Place::Constant(bits) => self.out().i32_const(bits as i32),
            Place::Pointer(local) => self.out().local_get(local),
            _ => self.push_bits(operand).i32_wrap_i64(),
        };
        self.out()
    }

    /// A local that holds an object's address.
    pub fn pointer(&mut self, operand: Operand) -> Local {
        if let Place::Pointer(local) = operand.place {
            return local;
        }
        self.push_pointer(operand);
        self.keep(ValType::I32)
    }

    /// Pushes a word of an object.
    pub fn push_member(&mut self, object: Operand, offset: usize) -> InstructionSink<'_> {
        self.push_pointer(object).i32_load(at(offset));
        self.out()
    }

    /// Pushes a number of either kind as an `f64`.
    pub fn push_float(&mut self, operand: Operand) -> InstructionSink<'_> {
        match (operand.constant().and_then(Value::as_number), operand.place) {
            (Some(number), _) => _ = self.out().f64_const(number.to_float().into()),
            (_, Place::Float(local)) => _ = self.out().local_get(local),
            _ if operand.is(Types::FLOAT) => _ = self.push_bits(operand).f64_reinterpret_i64(),
            _ if operand.is(Types::INTEGER) => _ = self.push_bits(operand).f64_convert_i64_s(),
            _ => {
                self.push_has_tag(operand, Tag::Float).if_(BlockType::Result(ValType::F64));
                self.push_bits(operand).f64_reinterpret_i64().else_();
                self.push_bits(operand).f64_convert_i64_s().end();
            }
        }
        self.out()
    }

    pub fn push_has_tag(&mut self, operand: Operand, tag: Tag) -> InstructionSink<'_> {
        self.push_tag(operand).i32_const(tag as i32).i32_eq();
        self.out()
    }
}
