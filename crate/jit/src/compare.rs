//! Tests and comparisons.

use std::mem::offset_of;

use wasm_encoder::{BlockType, ValType};

use super::arithmetic::NUMBERS;
use super::emitter::Emitter;
use super::module::helper;
use super::state::{Operand, State, Types};
use super::translate::operand_tags;
use crate::bytecode::{MAX_SHORT_STRING, Opcode};
use crate::heap::{Event, StringData, Tag, Value};
use crate::number::Number;
use crate::vm::feedback::operands;

const CONDITION: BlockType = BlockType::Result(ValType::I32);
/// Integers up to this size are exact as floats.
const EXACT: i64 = 1 << 53;

impl Emitter<'_> {
    /// Pushes whether a register is falsy, or has the one tag of `types`. Gives the answer instead
    /// if it is known.
    pub fn test_types(&mut self, slot: usize, types: Types) -> Option<bool> {
        let operand = self.peek(slot);
        if operand.is(types) || !operand.may_be(types) {
            return Some(operand.is(types));
        }
        self.push_tag_of(slot);
        match types.single() {
            Some(tag) => self.out().i32_const(tag as i32).i32_eq(),
            None => self.out().i32_const(Tag::False as i32).i32_le_u(),
        };
        None
    }

    /// Jumps if having one of `types` is `expected`.
    pub fn jump_on_types(&mut self, slot: usize, types: Types, expected: bool) {
        let id = self.peek(slot).id;
        let narrow = move |state: &mut State, has: bool| {
            state.learn(id, |it| it.narrow(if has { types } else { Types::ANY.without(types) }));
        };
        match self.test_types(slot, types) {
            Some(has) if has == expected => self.jump(),
            Some(_) => {}
            None => {
                if !expected {
                    self.out().i32_eqz();
                }
                self.jump_knowing(true, |state| narrow(state, expected));
                narrow(&mut self.state, !expected);
            }
        }
    }

    pub fn not(&mut self, target: usize, source: usize) {
        let result = match self.test_types(source, Types::FALSY) {
            Some(is_falsy) => self.constant(is_falsy.into()),
            None => self.take_boolean(),
        };
        self.write(target, result);
    }

    /// Ends a comparison whose result is `known`, or else on the WebAssembly stack.
    pub fn decide(&mut self, known: Option<bool>) {
        let expected = self.instruction().c != 0;
        match known {
            Some(result) if result == expected => self.jump(),
            Some(_) => {}
            None if expected => self.jump_if(),
            None => {
                self.out().i32_eqz();
                self.jump_if();
            }
        }
    }

    pub fn jump_on_atom(&mut self, slot: usize) {
        let atom = self.literal();
        if atom.is(Types::TAG_ONLY) {
            return self.jump_on_types(slot, atom.types, self.instruction().c != 0);
        }
        let value = self.read(slot);
        let known = self.known_equality(value, atom);
        if known.is_none() {
            self.push_same_object(value, atom);
        }
        self.decide(known);
    }

    /// The right one's tag is known.
    pub fn push_same_object(&mut self, left: Operand, right: Operand) {
        self.push_pointer(left);
        self.push_pointer(right).i32_eq();
        if left.types != right.types {
            self.push_tag(left);
            self.push_tag(right).i32_eq().i32_and();
        }
    }

    fn known_equality(&self, left: Operand, right: Operand) -> Option<bool> {
        let widen = |it: Operand| {
            if it.may_be(Types::NUMBER) { it.types.or(Types::NUMBER) } else { it.types }
        };
        let constants = left
            .constant()
            .zip(right.constant())
            .filter(|_| !left.is(Types::TABLE.or(Types::of(Tag::Userdata))));
        constants
            .map(|(left, right)| left.raw_equals(right))
            .or((!widen(left).meets(right.types)).then_some(false))
    }

    pub fn jump_on_equality(&mut self, left: usize, right: usize) {
        let seen = self.seen();
        let is_immediate = self.instruction().opcode == Opcode::JumpEqInt;
        if self.op().seen & operands::METAMETHOD != 0 && !is_immediate {
            return self.compare_by_handler(Event::Eq, [left, right]);
        }
        let (x, y) = (self.peek(left), self.peek(right));
        if let Some(result) = self.known_equality(x, y) {
            return self.decide(Some(result));
        }
        let may_both_be = |types: Types| x.may_be(types) && y.may_be(types);
        if (seen & !NUMBERS == 0 && may_both_be(Types::NUMBER))
            || (x.is(Types::NUMBER) && y.is(Types::NUMBER))
        {
            self.compare_numbers(Event::Eq, left, right);
        } else {
            if seen == operands::STRINGS && may_both_be(Types::STRING) {
                self.expect(left, Types::STRING);
                self.expect(right, Types::STRING);
            }
            let (left, right) = (self.read(left), self.read(right));
            self.push_equality(left, right, true);
        }
        self.decide(None);
    }

    /// Pushes whether two values are equal. `asks`: exit if a metamethod has to say.
    pub fn push_equality(&mut self, left: Operand, right: Operand, asks: bool) {
        let is_unique =
            |it: Operand| it.constant().and_then(Value::as_string).is_some_and(|it| it.is_short());
        if is_unique(right) || is_unique(left) {
            let (value, atom) = if is_unique(right) { (left, right) } else { (right, left) };
            return self.push_same_object(value, atom);
        }
        if let Some((value, other)) =
            [(left, right), (right, left)].into_iter().find(|(_, it)| it.is(Types::BOOLEAN))
        {
            self.push_tag(value);
            self.push_tag(other).i32_eq();
            return;
        }
        if !(left.is(Types::STRING) && right.is(Types::STRING)) {
            return self.push_any_equality(left, right, asks);
        }
        self.push_member(left, offset_of!(StringData, len));
        self.push_word(MAX_SHORT_STRING).i32_le_u().if_(CONDITION);
        self.push_same_object(left, right);
        self.out().else_();
        self.ask_equality(left, right, false);
        self.out().end();
    }

    /// Settles the pairs that need no call: different types, integers, and tables with no `__eq`.
    fn push_any_equality(&mut self, left: Operand, right: Operand, asks: bool) {
        let may_both_be = |types: Types| left.may_be(types) && right.may_be(types);
        self.out().block(CONDITION).i32_const(0);
        self.push_tag(left);
        self.push_tag(right).i32_ne();
        if may_both_be(Types::NUMBER) {
            for operand in [left, right] {
                self.push_tag(operand).i32_const(Tag::Integer as i32).i32_sub();
            }
            self.out().i32_or().i32_const(1).i32_gt_u().i32_and();
        }
        self.out().br_if(0).drop();
        if may_both_be(Types::TAG_ONLY) && self.seen() & operands::MIXED != 0 {
            self.out().i32_const(1);
            self.push_tag(left).i32_const(Tag::True as i32).i32_le_u().br_if(0).drop();
        }
        let likely = if self.seen() & operands::TABLES != 0 && may_both_be(Types::TABLE) {
            Tag::Table
        } else {
            Tag::Integer
        };
        if may_both_be(Types::of(likely)) {
            self.push_bits(left);
            self.push_bits(right).i64_eq();
            self.push_has_tag(left, likely);
            self.push_has_tag(right, likely).i32_and();
            if likely == Tag::Table && asks {
                self.out().if_(CONDITION);
                self.push_may_handle(left, Event::Eq);
                self.push_may_handle(right, Event::Eq);
                self.out().i32_or().i32_eqz().else_().i32_const(0).end();
            }
            self.out().br_if(0).drop();
        }
        self.ask_equality(left, right, asks);
        self.out().end();
    }

    fn ask_equality(&mut self, left: Operand, right: Operand, asks: bool) {
        self.push_vm();
        self.push_value(left);
        self.push_value(right);
        self.call(helper!(equals(_, _, _, _, _)));
        if asks {
            self.expect_answer();
        } else {
            self.out().i32_const(1).i32_eq();
        }
    }

    pub fn jump_on_order(&mut self, event: Event, left: usize, right: usize) {
        let seen = self.seen();
        let (x, y) = (self.peek(left), self.peek(right));
        let is_numeric = (x.is(Types::NUMBER) && y.is(Types::NUMBER))
            || (seen & !NUMBERS == 0 && x.may_be(Types::NUMBER) && y.may_be(Types::NUMBER));
        if let Some(result) = x
            .constant()
            .zip(y.constant())
            .and_then(|(x, y)| crate::vm::Vm::raw_order(event == Event::Le, x, y))
        {
            return self.decide(Some(result));
        }
        if is_numeric {
            self.compare_numbers(event, left, right);
        } else if self.op().seen & operands::METAMETHOD != 0 {
            return self.compare_by_handler(event, [left, right]);
        } else {
            let (left, right) = (self.read(left), self.read(right));
            self.push_order(event, left, right);
        }
        self.decide(None);
    }

    /// Has the runtime compare two numbers or two strings, and exits for anything else.
    pub fn push_order(&mut self, event: Event, left: Operand, right: Operand) {
        self.push_vm().i32_const((event == Event::Le).into());
        self.push_value(left);
        self.push_value(right);
        self.call(helper!(order(_, _, _, _, _, _)));
        self.expect_answer();
    }

    fn expect_answer(&mut self) {
        let answer = self.tee();
        self.out().i32_const(1).i32_gt_u();
        self.exit_if();
        self.out().local_get(answer);
    }

    fn compare_numbers(&mut self, event: Event, left: usize, right: usize) {
        let mut likely = operand_tags(self.seen() & NUMBERS);
        // Feedback has the register first.
        if matches!(self.instruction().opcode, Opcode::JumpGtInt | Opcode::JumpGeInt) {
            likely.reverse();
        }
        self.read_number(left, likely[0]);
        let right = self.read_number(right, likely[1]);
        let left = self.read(left);
        self.push_comparison(event, left, right);
    }

    /// Both are numbers.
    pub fn push_comparison(&mut self, event: Event, left: Operand, right: Operand) {
        let may_be_integers = left.may_be(Types::INTEGER) && right.may_be(Types::INTEGER);
        let may_be_floats = left.may_be(Types::FLOAT) || right.may_be(Types::FLOAT);
        if may_be_integers && may_be_floats {
            self.push_both_integers(left, right);
            self.out().if_(CONDITION);
        }
        if may_be_integers {
            self.push_bits(left);
            let mut out = self.push_bits(right);
            match event {
                Event::Lt => out.i64_lt_s(),
                Event::Le => out.i64_le_s(),
                _ => out.i64_eq(),
            };
        }
        if may_be_integers && may_be_floats {
            self.out().else_();
        }
        if may_be_floats {
            self.compare_floats(event, left, right);
        }
        if may_be_integers && may_be_floats {
            self.out().end();
        }
    }

    fn compare_floats(&mut self, event: Event, left: Operand, right: Operand) {
        let constant = |it: Operand| it.constant().and_then(Value::as_number).map(Number::to_float);
        let is_small = |it: Operand| constant(it).is_some_and(|it| it.abs() < EXACT as f64);
        for (operand, other) in [(left, right), (right, left)] {
            // Rounding cannot carry an integer across a small number, or across an infinity.
            let is_harmless = is_small(operand)
                || is_small(other)
                || constant(other).is_some_and(f64::is_infinite);
            if operand.may_be(Types::INTEGER) && !is_harmless {
                self.push_bits(operand).i64_const(EXACT).i64_add().i64_const(2 * EXACT).i64_gt_u();
                if operand.may_be(Types::FLOAT) {
                    self.push_has_tag(operand, Tag::Integer).i32_and();
                }
                self.exit_if();
            }
        }
        self.push_float(left);
        let mut out = self.push_float(right);
        match event {
            Event::Lt => out.f64_lt(),
            Event::Le => out.f64_le(),
            _ => out.f64_eq(),
        };
    }
}
