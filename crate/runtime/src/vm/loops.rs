//! Loops: starting a numeric one, stepping a generic one, and going round.

use super::feedback::{callee, operands};
use super::{Error, Intrinsic, Next, Op, Result, Vm};
use crate::heap::{Fuel, Table, Value, deadline};
use crate::number::Number;

/// The last value that an integer loop takes, if it takes any.
#[inline]
pub fn last_integer(start: i64, limit: i64, step: i64) -> Option<i64> {
    if if step > 0 { start > limit } else { start < limit } {
        return None;
    }
    let stride = step.unsigned_abs();
    let distance = limit.abs_diff(start);
    let turns = if stride == 1 { distance } else { distance / stride };
    Some(start.wrapping_add((turns as i64).wrapping_mul(step)))
}

/// The limit of an integer loop as an integer, unless no integer is within it.
pub fn integer_limit(limit: Number, step: i64) -> Option<i64> {
    let limit = match limit {
        Number::Integer(limit) => return Some(limit),
        Number::Float(limit) if step > 0 => limit.floor(),
        Number::Float(limit) => limit.ceil(),
    };
    let clipped = if limit > 0.0 { i64::MAX } else { i64::MIN };
    Number::Float(limit).to_integer().or(((limit > 0.0) == (step > 0)).then_some(clipped))
}

/// Steps a loop over `next` or `ipairs`, if that takes no call. Says whether there was a pair.
#[inline(always)]
pub(super) fn iterate_in_line(
    op: &mut Op,
    state: &mut [Value; 5],
    pair: &mut [Value; 2],
    fuel: &mut Fuel,
) -> Option<bool> {
    let [iterator, table, control, _, cursor] = state;
    let (iterator, table) = (iterator.as_native()?, table.as_table()?);
    if iterator.is(Intrinsic::IpairsStep) {
        let index = control.as_integer()?.wrapping_add(1);
        let value = table.get_integer(index);
        op.seen |= callee::IPAIRS;
        *pair = [index.into(), value];
        return (!value.is_nil() || table.metatable.is_none()).then_some(!value.is_nil());
    }
    let position = cursor.as_integer().filter(|_| iterator.is(Intrinsic::Next))?;
    op.seen |= callee::NEXT;
    let position = table.step(fuel, position as usize, pair);
    if position == Table::GAVE_UP {
        return None;
    }
    *cursor = position.into();
    Some(position != 0)
}

impl Vm {
    /// A loop has gone round, and fuel or its heat has run out.
    #[inline(never)]
    pub(super) fn attend_to_loop(&mut self, op: &mut Op, live: *mut Value) -> Next {
        if (op.word() as i32) < 0 {
            op.set_word(if self.tier.is_enabled() { 0 } else { i32::MAX as usize });
        }
        if self.heap.fuel.left < 0 {
            self.cursor.top = live;
            return Next::SafePoint;
        }
        self.ask_tier(Some(op))
    }

    /// Runs a `ForPrepare` on its four registers. An integer loop's limit becomes its last value.
    #[inline(never)]
    pub(super) fn prepare_loop(&mut self, registers: &mut [Value; 4]) -> Result<Next> {
        let [start, limit, step, _] = *registers;
        let mut number = |value: Value, role: &str| {
            value.as_string().map_or(Ok(()), |text| deadline::spend(text.len()))?;
            self.to_number(value).ok_or_else(|| {
                let got = self.type_name(value);
                Error::runtime(
                    [b"bad 'for' ", role.as_bytes(), b" (number expected, got ", got, b")"]
                        .concat(),
                )
            })
        };
        let zero_step = || Error::runtime("'for' step is zero");
        let (prepared, seen) = if let (Some(start), Some(step)) =
            (start.as_integer(), step.as_integer())
        {
            if step == 0 {
                return Err(zero_step());
            }
            let seen = if limit.as_integer().is_some() {
                operands::INTEGERS
            } else {
                operands::INTEGER_FLOAT
            };
            let limit = integer_limit(number(limit, "limit")?, step);
            let last = limit.and_then(|limit| last_integer(start, limit, step));
            (last.map(|last| [start, last, step, start].map(Value::from)), seen)
        } else {
            let limit = number(limit, "limit")?.to_float();
            let step = number(step, "step")?.to_float();
            let start = number(start, "initial value")?.to_float();
            if step == 0.0 {
                return Err(zero_step());
            }
            let is_empty = if step > 0.0 { limit < start } else { start < limit };
            ((!is_empty).then(|| [start, limit, step, start].map(Value::from)), operands::FLOATS)
        };
        self.running_op().seen |= seen;
        match prepared {
            Some(prepared) => *registers = prepared,
            None => self.jump(),
        }
        Ok(Next::Lua)
    }
}
