//! Operators, beyond the cases that the interpreter does in line.

use super::feedback::operands;
use super::naming::Culprit;
use super::{After, Error, Next, Question, Result, Sight, Vm};
use crate::Version;
use crate::bytecode::{Opcode, Operand};
use crate::heap::{Allocated, Event, Tag, Value};
use crate::number::{self, ArithError, BinaryOp, Number};

pub(super) enum Comparison {
    Known(bool),
    /// `is_flipped`: Lua 5.4 answers `a <= b` with `not (b < a)` if it has to.
    Handler {
        handler: Value,
        is_flipped: bool,
    },
}

fn operand_feedback(left: Value, right: Value) -> u8 {
    match (left.tag(), right.tag()) {
        (Tag::Integer, Tag::Integer) => operands::INTEGERS,
        (Tag::Float, Tag::Float) => operands::FLOATS,
        (Tag::Integer, Tag::Float) => operands::INTEGER_FLOAT,
        (Tag::Float, Tag::Integer) => operands::FLOAT_INTEGER,
        (Tag::String, Tag::String) => operands::STRINGS,
        (Tag::Table, Tag::Table) => operands::TABLES,
        _ => operands::MIXED,
    }
}

impl Vm {
    /// The left operand's handler, or else the right one's, with the operand that has it.
    pub fn binary_handler(
        &mut self,
        left: Value,
        right: Value,
        event: Event,
    ) -> Option<(Value, Value)> {
        let handler = self.ask_about(Question::new(event, left, right, 0));
        if !handler.is_nil() {
            return Some((handler, left));
        }
        let handler = self.ask_about(Question::new(event, right, left, 1));
        (!handler.is_nil()).then_some((handler, right))
    }

    /// Finishes the running instruction. Its operands are in the order of its fields.
    #[inline(never)]
    pub(super) fn arithmetic_slowly(
        &mut self,
        operation: BinaryOp,
        first: Value,
        second: Value,
    ) -> Next {
        let op = self.running_op();
        let is_swapped =
            op.opcode.operands().c == Operand::Flag && self.running_instruction().c != 0;
        let (left, right) = if is_swapped { (second, first) } else { (first, second) };
        let fault = match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => match number::arith(operation, left, right) {
                Ok(result) => {
                    op.seen |= operand_feedback(first, second);
                    *self.operand(op.a) = result.into();
                    return Next::Lua;
                }
                Err(ArithError::NoIntegerRepresentation) => left.to_integer().is_none(),
                Err(error) => return self.fail(error.into()),
            },
            (left, _) => left.is_none(),
        };
        let culprit = if fault != is_swapped { Culprit::First } else { Culprit::Second };
        self.call_operator(
            operation.into(),
            [left, right],
            if fault { left } else { right },
            culprit,
        )
    }

    #[inline(never)]
    pub(super) fn unary_slowly(&mut self, event: Event, operand: Value) -> Next {
        if event == Event::BitNot
            && let Some(integer) = operand.as_number().and_then(Number::to_integer)
        {
            self.running_op().seen |= operands::FLOATS;
            *self.operand(self.running_op().a) = (!integer).into();
            return Next::Lua;
        }
        self.call_operator(event, [operand, operand], operand, Culprit::First)
    }

    /// Calls the handler of an operator, or blames `faulty`.
    fn call_operator(
        &mut self,
        event: Event,
        operands: [Value; 2],
        faulty: Value,
        culprit: Culprit,
    ) -> Next {
        let op = self.running_op();
        if let Some((handler, owner)) = self.binary_handler(operands[0], operands[1], event) {
            self.note_handler_of(op, owner);
            return self.call_handler(handler, &operands, Some(op.a), After::Handler);
        }
        use Event::{BitAnd, BitNot, BitOr, BitXor, ShiftLeft, ShiftRight};
        let error = if faulty.as_number().is_some() {
            let name = self.describe(culprit);
            Error::runtime([b"number", &name[..], b" has no integer representation"].concat())
        } else if matches!(event, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight | BitNot) {
            self.type_error(faulty, "perform bitwise operation on", culprit)
        } else {
            self.type_error(faulty, "perform arithmetic on", culprit)
        };
        self.fail(error)
    }

    /// `event` is `Eq`, `Lt` or `Le`.
    #[inline(always)]
    pub(super) fn comparison(
        &mut self,
        event: Event,
        left: Value,
        right: Value,
    ) -> Result<Comparison> {
        let found =
            |(handler, _): (Value, Value)| Comparison::Handler { handler, is_flipped: false };
        if event == Event::Eq {
            let is_equal = self.raw_equals(left, right)?;
            let asks = !is_equal && Self::may_ask_equality(left, right);
            if !asks {
                self.observe(|| Sight::Compared(left, right));
            }
            let handler = if asks { self.binary_handler(left, right, event) } else { None };
            return Ok(handler.map_or(Comparison::Known(is_equal), found));
        }
        if let Some(result) = self.order_in_time(event == Event::Le, left, right)? {
            return Ok(Comparison::Known(result));
        }
        if let Some(handler) = self.binary_handler(left, right, event) {
            return Ok(found(handler));
        }
        if event == Event::Le
            && self.version() == Version::Lua54
            && let Some((handler, _)) = self.binary_handler(right, left, Event::Lt)
        {
            return Ok(Comparison::Handler { handler, is_flipped: true });
        }
        let (left, right) = (self.type_name(left), self.type_name(right));
        Err(Error::runtime(match left == right {
            true => [b"attempt to compare two ", left, b" values"].concat(),
            false => [b"attempt to compare ", left, b" with ", right].concat(),
        }))
    }

    #[inline(never)]
    pub(super) fn comparison_for_task(
        &mut self,
        event: Event,
        left: Value,
        right: Value,
    ) -> Result<Comparison> {
        self.comparison(event, left, right)
    }

    /// Whether `==` asks `__eq` about two values that are not the same.
    #[inline]
    pub fn may_ask_equality(left: Value, right: Value) -> bool {
        left.tag() == right.tag() && matches!(left.tag(), Tag::Table | Tag::Userdata)
    }

    /// As `Value::raw_equals`, paid for and within the time limit.
    #[inline]
    pub fn raw_equals(&mut self, left: Value, right: Value) -> Allocated<bool> {
        match left.as_string().zip(right.as_string()) {
            Some((x, y))
                if x != y && x.len() == y.len() && self.heap.fuel.spend_to_compare(left) =>
            {
                Ok(x.compare_in_time(y)?.is_eq())
            }
            _ => Ok(left.raw_equals(right)),
        }
    }

    /// As `raw_order`, paid for and within the time limit.
    #[inline]
    pub fn order_in_time(
        &mut self,
        or_equal: bool,
        left: Value,
        right: Value,
    ) -> Allocated<Option<bool>> {
        if let Some((x, y)) = left.as_string().zip(right.as_string())
            && self.heap.fuel.spend_to_compare(if x.len() < y.len() { left } else { right })
        {
            return Ok(Some(Self::is_in_order(or_equal, x.compare_in_time(y)?)));
        }
        Ok(Self::raw_order(or_equal, left, right))
    }

    /// `left < right`, or `<=`, for two numbers or two strings.
    #[inline]
    pub fn raw_order(or_equal: bool, left: Value, right: Value) -> Option<bool> {
        if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
            return Some(if or_equal {
                number::less_equal(left, right)
            } else {
                number::less_than(left, right)
            });
        }
        Some(Self::is_in_order(or_equal, left.as_string()?.compare(right.as_string()?)))
    }

    #[inline(always)]
    pub fn is_in_order(or_equal: bool, order: std::cmp::Ordering) -> bool {
        order.is_lt() || or_equal && order.is_eq()
    }

    /// Finishes the running instruction, which is a conditional jump.
    #[inline(never)]
    pub(super) fn compare_slowly(&mut self, event: Event, left: Value, right: Value) -> Next {
        let op = self.running_op();
        // For these two the register is on the right.
        let is_reversed = matches!(op.opcode, Opcode::JumpGtInt | Opcode::JumpGeInt);
        op.seen |=
            if is_reversed { operand_feedback(right, left) } else { operand_feedback(left, right) };
        match self.comparison(event, left, right) {
            Ok(Comparison::Known(result)) => {
                self.branch_on(result);
                Next::Lua
            }
            Ok(Comparison::Handler { handler, is_flipped }) => {
                let has_own = !self.heap.metamethod(left, event).is_nil();
                self.note_handler_of(op, if has_own { left } else { right });
                match is_flipped {
                    false => self.call_handler(handler, &[left, right], None, After::Branch),
                    true => self.call_handler(handler, &[right, left], None, After::BranchNot),
                }
            }
            Err(error) => self.fail(error),
        }
    }

    #[inline]
    pub(super) fn branch_on(&mut self, result: bool) {
        if result == (self.running_op().c != 0) {
            self.jump();
        }
    }
}
