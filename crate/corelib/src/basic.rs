//! The basic functions on values, metatables and errors.

use crate::Version;
use crate::heap::{Event, OutOfMemory, Table, Value};
use crate::number;
use crate::vm::{Call, Error, Lookup, Outcome, Protection, Result, Resumed};

pub fn assert(call: Call) -> Outcome {
    if call.any(1)?.is_truthy() {
        return call.ret_top(call.count());
    }
    Err(if call.count() < 2 { Error::message("assertion failed!") } else { raised(call.arg(2), 1) })
}

pub fn error(call: Call) -> Outcome {
    Err(raised(call.arg(1), call.integer_or(2, 1)?))
}

fn raised(value: Value, level: i64) -> Error {
    match (value.as_string(), usize::try_from(level)) {
        (Some(message), Ok(level @ 1..)) => Error::at_level(level, message),
        _ => Error::value(value),
    }
}

pub fn getmetatable(mut call: Call) -> Outcome {
    let value = call.any(1)?;
    let stand_in = call.ask(value, Event::Metatable);
    call.ret(if stand_in.is_nil() { call.heap.metatable_of(value).into() } else { stand_in })
}

pub fn setmetatable(mut call: Call) -> Outcome {
    let (table, metatable) = (call.table(1)?, metatable_argument(call)?);
    if !call.ask(table.into(), Event::Metatable).is_nil() {
        return Err(Error::message("cannot change a protected metatable"));
    }
    call.heap.set_metatable(table.into(), metatable);
    call.ret(table)
}

#[inline]
pub fn metatable_argument(call: Call) -> Result<Option<Table>> {
    match call.arg(2).as_table() {
        None if call.count() < 2 || !call.arg(2).is_nil() => {
            Err(call.type_error(2, "nil or table"))
        }
        metatable => Ok(metatable),
    }
}

pub fn ipairs(call: Call) -> Outcome {
    call.ret_all(&[call.known.ipairs_step, call.any(1)?, 0i64.into()])
}

pub fn ipairs_step(call: Call) -> Outcome {
    let index = call.integer(2)?.wrapping_add(1);
    match call.arg(1).as_table().and_then(|table| table.item(index)) {
        Some(item) if !item.is_nil() => call.ret_pair([index.into(), *item]),
        _ => step_to_any_item(call, index.into()),
    }
}

#[inline(never)]
fn step_to_any_item(mut call: Call, index: Value) -> Outcome {
    let list = call.arg(1);
    let finish = move |call: Call, item: Value| {
        if item.is_nil() { call.ret(item) } else { call.ret_all(&[index, item]) }
    };
    match call.look_up(list, index)? {
        Lookup::Found(item) => finish(call, item),
        Lookup::Handler { handler, object } => {
            call.spawn(async move { finish(call, call.call(handler, [object, index]).await?) })
        }
    }
}

pub fn next(mut call: Call) -> Outcome {
    let (table, key) = (call.table(1)?, call.arg(2));
    let key = call.heap.fuel.spend_on_key(table, key)?;
    let position = table.position_after(key);
    let position = position.ok_or_else(|| Error::runtime("invalid key to 'next'"))?;
    let mut pair = [Value::NIL; 2];
    match table.step(&mut call.heap.fuel, position, &mut pair) {
        0 => call.ret(Value::NIL),
        Table::GAVE_UP => Err(OutOfMemory.into()),
        _ => call.ret_pair(pair),
    }
}

pub fn pairs(mut call: Call) -> Outcome {
    let object = call.any(1)?;
    let handler = call.ask(object, Event::Pairs);
    if handler.is_nil() {
        return call
            .ret_all(&[call.known.next, object, Value::NIL, Value::NIL][..loop_values(call)]);
    }
    call.push(handler)?;
    call.push(object)?;
    call.call_then(1, Protection::None, |call, resumed| {
        call.resize(call.slots().len() - resumed.unwrap_or(0) + loop_values(call))?;
        call.ret_top(loop_values(call))
    })
}

/// In 5.5 `pairs` passes on a value to close, too.
fn loop_values(call: Call) -> usize {
    if call.version() >= Version::Lua55 { 4 } else { 3 }
}

pub fn pcall(mut call: Call) -> Outcome {
    call.any(1)?;
    call.push(Value::NIL)?;
    let slots = call.slots();
    (1..slots.len()).rev().for_each(|index| slots[index] = slots[index - 1]);
    call.set_slot(1, Value::NIL);
    call.call_then(call.count() - 1, Protection::Plain, finish_protected)
}

pub fn xpcall(call: Call) -> Outcome {
    call.function(2)?;
    call.slots().swap(0, 1);
    call.call_then(call.count() - 2, Protection::WithHandler, finish_protected)
}

/// The results follow the first slot, which is free for the status.
fn finish_protected(call: Call, resumed: Resumed) -> Outcome {
    call.set_slot(1, resumed.is_ok());
    match resumed {
        Ok(count) => call.ret_top(count + 1),
        Err(error) => call.ret_all(&[false.into(), error]),
    }
}

pub fn rawequal(mut call: Call) -> Outcome {
    let (left, right) = (call.any(1)?, call.any(2)?);
    let is_equal = call.raw_equals(left, right)?;
    call.ret(is_equal)
}

pub fn rawlen(call: Call) -> Outcome {
    match (call.arg(1).as_table(), call.arg(1).as_string()) {
        (Some(table), _) => call.ret(table.border()),
        (_, Some(string)) => call.ret(string.len()),
        _ => Err(call.type_error(1, "table or string")),
    }
}

pub fn rawget(mut call: Call) -> Outcome {
    let (table, key) = (call.table(1)?, call.any(2)?);
    let key = call.heap.fuel.spend_on_key(table, key)?;
    call.ret(table.get(key))
}

pub fn rawset(mut call: Call) -> Outcome {
    let (table, key, value) = (call.table(1)?, call.any(2)?, call.any(3)?);
    let key = call.heap.fuel.spend_on_key(table, key)?;
    table.set(&mut call.heap, key, value)?;
    call.ret(table)
}

pub fn select(call: Call) -> Outcome {
    let count = call.count() as i64 - 1;
    if call.arg(1).as_string().is_some_and(|text| text.bytes().starts_with(b"#")) {
        return call.ret(count);
    }
    let index = call.integer(1)?;
    call.check(index != 0 && index >= -count, 1, "index out of range")?;
    call.ret_top(if index < 0 { -index } else { (count + 1 - index).max(0) } as usize)
}

pub fn tonumber(mut call: Call) -> Outcome {
    let Some(base) = call.optional(2, Call::integer)? else {
        let value = call.any(1)?;
        return call.ret(call.to_number(value));
    };
    let text = call.arg(1).as_string().ok_or_else(|| call.type_error(1, "string"))?;
    call.heap.fuel.spend(text.len() / 4);
    call.check((2..=36).contains(&base), 2, "base out of range")?;
    let text = Some(text.bytes()).filter(|text| text.len() <= number::MAX_NUMERAL);
    call.ret(text.and_then(|text| parse_in_base(text, base as u32)))
}

fn parse_in_base(text: &[u8], base: u32) -> Option<i64> {
    let is_filled = |byte: &u8| !number::is_space(*byte);
    let (sign, digits) =
        match &text[text.iter().position(is_filled)?..=text.iter().rposition(is_filled)?] {
            [b'-', digits @ ..] => (-1, digits),
            [b'+', digits @ ..] | digits => (1, digits),
        };
    let magnitude = digits.iter().try_fold(0i64, |sum, &digit| {
        Some(sum.wrapping_mul(base.into()).wrapping_add(char::from(digit).to_digit(base)?.into()))
    })?;
    (!digits.is_empty()).then(|| magnitude.wrapping_mul(sign))
}

pub fn type_of(call: Call) -> Outcome {
    call.ret(call.known.type_names[call.any(1)?.tag() as usize])
}
