//! Arithmetic, bitwise operators and concatenation.

use wasm_encoder::{BlockType, ValType};

use super::emitter::{Emitter, VOID};
use super::module::helper;
use super::state::{Operand, Types};
use super::translate::operand_tags;
use crate::bytecode::Operand as Field;
use crate::heap::{Event, Tag, Value};
use crate::number::{self, BinaryOp};
use crate::vm::ExitReason;
use crate::vm::feedback::operands;

pub const NUMBERS: u8 =
    operands::INTEGERS | operands::FLOATS | operands::INTEGER_FLOAT | operands::FLOAT_INTEGER;

impl Emitter<'_> {
    /// A number, of the kind that feedback suggests unless it is known not to be.
    pub fn read_number(&mut self, slot: usize, likely: Option<Tag>) -> Operand {
        let known = self.peek(slot);
        let likely = likely.filter(|&tag| known.may_be(Types::of(tag).and(Types::NUMBER)));
        match known.types.and(Types::NUMBER).single().or(likely) {
            Some(tag) => self.read_as(slot, tag),
            None => {
                self.expect(slot, Types::NUMBER);
                self.read(slot)
            }
        }
    }

    /// Whether the operands are more likely to need a metamethod than to be numbers.
    pub fn needs_handler(&mut self, slots: [usize; 2], plain: Types) -> bool {
        let known = slots.map(|slot| self.peek(slot));
        let seen = self.op().seen;
        !known.iter().all(|it| it.is(plain))
            && (known.iter().any(|it| !it.may_be(plain))
                || (seen & operands::METAMETHOD != 0 && seen & NUMBERS == 0))
    }

    pub fn arithmetic(&mut self, operation: BinaryOp, target: usize, left: usize, right: usize) {
        let is_swapped =
            self.instruction().opcode.operands().c == Field::Flag && self.instruction().c != 0;
        let in_order = if is_swapped { [right, left] } else { [left, right] };
        if self.needs_handler([left, right], Types::NUMBER) {
            return self.call_operator(operation.into(), in_order, target);
        }
        // Feedback is shared by every caller, so one that inlines the function may know better.
        if self.op().seen & operands::METAMETHOD != 0
            && ![left, right].iter().all(|&it| self.peek(it).is(Types::NUMBER))
        {
            let (done, otherwise) = (self.open_label(None), self.open_label(None));
            for slot in [left, right] {
                self.branch_unless_number(slot, otherwise);
            }
            self.on_numbers(operation, target, left, right);
            self.branch(done, false);
            self.close_label();
            self.call_operator(operation.into(), in_order, target);
            return self.close_label();
        }
        self.on_numbers(operation, target, left, right);
    }

    pub fn branch_unless_number(&mut self, slot: usize, label: usize) {
        let operand = self.peek(slot);
        if !operand.is(Types::NUMBER) {
            self.push_tag_of(slot).i32_const(Tag::Integer as i32).i32_sub().i32_const(1).i32_gt_u();
            self.branch(label, true);
            self.state.learn(operand.id, |it| it.narrow(Types::NUMBER));
        }
    }

    fn on_numbers(&mut self, operation: BinaryOp, target: usize, left: usize, right: usize) {
        let likely = operand_tags(self.seen() & NUMBERS);
        self.read_number(left, likely[0]);
        let right = self.read_number(right, likely[1]);
        let left = self.read(left);
        let [x, y] = [left, right].map(|it| it.constant().and_then(Value::as_number));
        let result = if let Some(Ok(folded)) = x.zip(y).map(|(x, y)| number::arith(operation, x, y))
        {
            self.constant(folded.into())
        } else if operation.is_bitwise() {
            let (left, right) = (self.whole(left), self.whole(right));
            self.on_integers(operation, left, right);
            self.take(Tag::Integer)
        } else if matches!(operation, BinaryOp::Div | BinaryOp::Pow)
            || left.is(Types::FLOAT)
            || right.is(Types::FLOAT)
        {
            self.on_floats(operation, left, right);
            self.take(Tag::Float)
        } else if left.is(Types::INTEGER) && right.is(Types::INTEGER) {
            self.on_integers(operation, left, right);
            self.take(Tag::Integer)
        } else if self.seen() & operands::INTEGERS == 0 {
            self.push_both_integers(left, right);
            self.exit_if();
            self.on_floats(operation, left, right);
            self.take(Tag::Float)
        } else {
            let result = self.variable(Types::NUMBER);
            self.push_both_integers(left, right);
            self.out().if_(VOID);
            self.on_integers(operation, left, right);
            self.assign(result, Tag::Integer);
            self.out().else_();
            self.on_floats(operation, left, right);
            self.assign(result, Tag::Float);
            self.out().end();
            result
        };
        self.write(target, result);
    }

    /// Both are numbers.
    pub fn push_both_integers(&mut self, left: Operand, right: Operand) {
        self.push_tag(left);
        self.push_tag(right).i32_add().i32_const(2 * Tag::Integer as i32).i32_eq();
    }

    /// A number as an integer, after an exit unless it is whole.
    pub fn whole(&mut self, number: Operand) -> Operand {
        if number.is(Types::INTEGER) {
            return number;
        }
        self.push_has_tag(number, Tag::Integer).if_(BlockType::Result(ValType::I64));
        self.push_bits(number).else_();
        self.push_float(Operand { types: Types::FLOAT, ..number });
        self.float_to_integer();
        self.out().end();
        self.take(Tag::Integer)
    }

    /// Converts the float on the WebAssembly stack, after an exit unless an integer equals it.
    pub fn float_to_integer(&mut self) {
        let float = self.keep(ValType::F64);
        self.out().local_get(float).f64_trunc().local_get(float).f64_eq();
        self.out()
            .local_get(float)
            .f64_abs()
            .f64_const((i64::MAX as f64).into())
            .f64_lt()
            .i32_and();
        self.exit_unless();
        self.out().local_get(float).i64_trunc_f64_s();
    }

    fn on_floats(&mut self, operation: BinaryOp, left: Operand, right: Operand) {
        let is_square = operation == BinaryOp::Pow
            && right.constant().and_then(Value::as_number).is_some_and(|it| it.to_float() == 2.0);
        self.push_float(left);
        self.push_float(if is_square { left } else { right });
        if operation == BinaryOp::Mod {
            self.push_vm();
        }
        match operation {
            BinaryOp::Add => self.out().f64_add(),
            BinaryOp::Sub => self.out().f64_sub(),
            BinaryOp::Div => self.out().f64_div(),
            BinaryOp::FloorDiv => self.out().f64_div().f64_floor(),
            BinaryOp::Mod => &mut self.call(helper!(float_mod(_, _, _))),
            BinaryOp::Pow if !is_square => &mut self.call(helper!(float_pow(_, _))),
            _ => self.out().f64_mul(),
        };
    }

    fn on_integers(&mut self, operation: BinaryOp, left: Operand, right: Operand) {
        use BinaryOp::*;
        let constant = right.constant().and_then(Value::as_integer);
        match operation {
            Mod | FloorDiv => self.divide(operation == Mod, left, right, constant),
            ShiftLeft | ShiftRight if !constant.is_some_and(|by| (0..64).contains(&by)) => {
                // Any other distance gives zero or turns round, which is rare enough for a call.
                self.push_bits(right).i64_const(64).i64_lt_u().if_(BlockType::Result(ValType::I64));
                self.on_integers_in_range(operation, left, right);
                self.out().else_();
                self.push_bits(left);
                self.push_bits(right)
                    .i64_const(if operation == ShiftLeft { 1 } else { -1 })
                    .i64_mul();
                self.call(helper!(shift_left(_, _))).end();
            }
            _ => self.on_integers_in_range(operation, left, right),
        }
    }

    fn on_integers_in_range(&mut self, operation: BinaryOp, left: Operand, right: Operand) {
        self.push_bits(left);
        let mut out = self.push_bits(right);
        match operation {
            BinaryOp::Add => out.i64_add(),
            BinaryOp::Sub => out.i64_sub(),
            BinaryOp::BitAnd => out.i64_and(),
            BinaryOp::BitOr => out.i64_or(),
            BinaryOp::BitXor => out.i64_xor(),
            BinaryOp::ShiftLeft => out.i64_shl(),
            BinaryOp::ShiftRight => out.i64_shr_u(),
            _ => out.i64_mul(),
        };
    }

    fn divide(&mut self, is_mod: bool, left: Operand, right: Operand, constant: Option<i64>) {
        if let Some(divisor) = constant.filter(|&it| it > 0 && it.count_ones() == 1) {
            let mut out = self.push_bits(left);
            match is_mod {
                true => out.i64_const(divisor - 1).i64_and(),
                false => out.i64_const(divisor.trailing_zeros().into()).i64_shr_s(),
            };
            return;
        }
        // With no sign to mind, flooring is truncating.
        self.push_bits(left);
        if constant.is_none_or(|divisor| divisor <= 0) {
            self.push_bits(right).i64_eqz();
            self.exit_if();
            self.push_bits(right).i64_or();
        }
        self.out().i64_const(0).i64_ge_s().if_(BlockType::Result(ValType::I64));
        self.push_bits(left);
        match is_mod {
            true => self.push_bits(right).i64_rem_u().else_(),
            false => self.push_bits(right).i64_div_u().else_(),
        };
        self.push_bits(left);
        self.push_bits(right);
        self.call(if is_mod { helper!(int_mod(_, _)) } else { helper!(int_floor_div(_, _)) }).end();
    }

    pub fn negate(&mut self, target: usize, source: usize) {
        if self.needs_handler([source; 2], Types::NUMBER) {
            return self.call_operator(Event::Negate, [source; 2], target);
        }
        let number = self.read_number(source, operand_tags(self.seen() & NUMBERS)[0]);
        let result = self.by_kind(
            number,
            |this, integer| {
                this.out().i64_const(0);
                this.push_bits(integer).i64_sub();
            },
            |this, float| _ = this.push_float(float).f64_neg(),
        );
        self.write(target, result);
    }

    /// A result of the same kind as a number, from whichever of two pieces of code suits it.
    pub fn by_kind(
        &mut self,
        number: Operand,
        on_integer: fn(&mut Self, Operand),
        on_float: fn(&mut Self, Operand),
    ) -> Operand {
        if let Some(tag) = number.types.single() {
            (if tag == Tag::Integer { on_integer } else { on_float })(self, number);
            return self.take(tag);
        }
        let result = self.variable(Types::NUMBER);
        self.push_has_tag(number, Tag::Integer).if_(VOID);
        on_integer(self, Operand { types: Types::INTEGER, ..number });
        self.assign(result, Tag::Integer);
        self.out().else_();
        on_float(self, Operand { types: Types::FLOAT, ..number });
        self.assign(result, Tag::Float);
        self.out().end();
        result
    }

    pub fn bit_not(&mut self, target: usize, source: usize) {
        if self.needs_handler([source; 2], Types::NUMBER) {
            return self.call_operator(Event::BitNot, [source; 2], target);
        }
        let number = self.read_number(source, operand_tags(self.seen() & NUMBERS)[0]);
        let integer = self.whole(number);
        self.push_bits(integer).i64_const(-1).i64_xor();
        let result = self.take(Tag::Integer);
        self.write(target, result);
    }

    pub fn concat(&mut self, target: usize, first: usize, count: usize) {
        if self.op().seen & operands::METAMETHOD != 0 {
            return match count {
                2 => self.call_operator(Event::Concat, [first, first + 1], target),
                _ => self.exit(ExitReason::Planned),
            };
        }
        (first..first + count).for_each(|slot| self.flush(slot));
        // The helper may turn numbers into strings where they are.
        (first..first + count).for_each(|slot| self.write_stored(slot, Types::ANY));
        self.push_vm();
        self.push_address(first).i32_const(count as i32);
        self.call(helper!(join(_, _, _)));
        let joined = self.take_object(Tag::String);
        self.write(target, joined);
    }

    /// Takes what a helper has made off the WebAssembly stack, after an exit if it gave up.
    pub fn take_object(&mut self, tag: Tag) -> Operand {
        let object = self.take(tag);
        self.push_pointer(object);
        self.exit_unless();
        object
    }
}
