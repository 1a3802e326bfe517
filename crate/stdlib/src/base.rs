//! The basic functions.

use super::paced::MAX_WRITE;
use super::tostring::{plain_text, to_text, tostring};
use super::{garbage, loading};
use crate::Version;
use crate::heap::{Allocated, Event, Table, Tag, Value};
use crate::number;
use crate::vm::{
    Buffer, Builtin, Call, Error, Intrinsic, Lookup, Outcome, Protection, Result, Resumed, Vm,
};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("assert", assert).intrinsic(Intrinsic::Assert),
    Builtin::new("collectgarbage", garbage::collectgarbage).needs_frames(),
    Builtin::new("dofile", loading::dofile),
    Builtin::new("error", error),
    Builtin::new("getmetatable", getmetatable).intrinsic(Intrinsic::GetMetatable),
    Builtin::new("ipairs", ipairs).intrinsic(Intrinsic::Ipairs),
    Builtin::new("loadfile", loading::loadfile).needs_frames(),
    Builtin::new("load", loading::load).needs_frames(),
    Builtin::new("pairs", pairs).intrinsic(Intrinsic::Pairs),
    Builtin::new("pcall", pcall),
    Builtin::new("print", print),
    Builtin::new("warn", warn),
    Builtin::new("rawequal", rawequal).intrinsic(Intrinsic::RawEqual),
    Builtin::new("rawlen", rawlen).intrinsic(Intrinsic::RawLen),
    Builtin::new("rawget", rawget).intrinsic(Intrinsic::RawGet),
    Builtin::new("rawset", rawset).intrinsic(Intrinsic::RawSet),
    Builtin::new("select", select).intrinsic(Intrinsic::Select),
    Builtin::new("setmetatable", setmetatable).intrinsic(Intrinsic::SetMetatable),
    Builtin::new("tonumber", tonumber).intrinsic(Intrinsic::ToNumber),
    Builtin::new("tostring", tostring).intrinsic(Intrinsic::ToString),
    Builtin::new("type", type_of).intrinsic(Intrinsic::Type),
    Builtin::new("xpcall", xpcall),
];

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    open_in(vm, vm.globals).map(|()| vm.globals)
}

pub fn open_in(vm: &mut Vm, environment: Table) -> Allocated<()> {
    if vm.known.next.is_nil() {
        make_known(vm)?;
    }
    vm.register(environment, FUNCTIONS, &[])?;
    vm.set_field(environment, "next", vm.known.next)?;
    let version = vm.heap.join(&[b"Lua ", vm.version().number().as_bytes()])?;
    vm.set_field(environment, "_VERSION", version)
}

fn make_known(vm: &mut Vm) -> Allocated<()> {
    let next = vm.builtin(Builtin::new("next", next).intrinsic(Intrinsic::Next), &[])?;
    let step = vm.builtin(Builtin::new("", ipairs_step).intrinsic(Intrinsic::IpairsStep), &[])?;
    let mut type_names = vm.known.type_names;
    for tag in Tag::ALL {
        type_names[tag as usize] = vm.string(tag.type_name())?.into();
    }
    (vm.known.next, vm.known.ipairs_step, vm.known.type_names) = (next, step, type_names);
    let known = [vm.known.next, vm.known.ipairs_step].into_iter().chain(vm.known.type_names);
    known.filter_map(Value::as_object).for_each(|object| vm.heap.pin(object));
    Ok(())
}

fn assert(call: Call) -> Outcome {
    if call.any(1)?.is_truthy() {
        return call.ret_top(call.count());
    }
    Err(if call.count() < 2 { Error::message("assertion failed!") } else { raised(call.arg(2), 1) })
}

fn error(call: Call) -> Outcome {
    Err(raised(call.arg(1), call.integer_or(2, 1)?))
}

fn raised(value: Value, level: i64) -> Error {
    match (value.as_string(), usize::try_from(level)) {
        (Some(message), Ok(level @ 1..)) => Error::at_level(level, message),
        _ => Error::value(value),
    }
}

pub(super) fn getmetatable(mut call: Call) -> Outcome {
    let value = call.any(1)?;
    let stand_in = call.ask(value, Event::Metatable);
    call.ret(if stand_in.is_nil() { call.heap.metatable_of(value).into() } else { stand_in })
}

pub(super) fn setmetatable(mut call: Call) -> Outcome {
    let (table, metatable) = (call.table(1)?, metatable_argument(call)?);
    if !call.ask(table.into(), Event::Metatable).is_nil() {
        return Err(Error::message("cannot change a protected metatable"));
    }
    call.heap.set_metatable(table.into(), metatable);
    call.ret(table)
}

#[inline]
pub(super) fn metatable_argument(call: Call) -> Result<Option<Table>> {
    match call.arg(2).as_table() {
        None if call.count() < 2 || !call.arg(2).is_nil() => {
            Err(call.type_error(2, "nil or table"))
        }
        metatable => Ok(metatable),
    }
}

fn ipairs(call: Call) -> Outcome {
    call.ret_all(&[call.known.ipairs_step, call.any(1)?, 0i64.into()])
}

fn ipairs_step(mut call: Call) -> Outcome {
    let (list, index) = (call.arg(1), Value::from(call.integer(2)?.wrapping_add(1)));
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

fn next(mut call: Call) -> Outcome {
    let (table, key) = (call.table(1)?, call.arg(2));
    call.heap.fuel.spend_on_key(key)?;
    let position = table.position_after(key);
    let position = position.ok_or_else(|| Error::runtime("invalid key to 'next'"))?;
    match table.next_spending(&mut call.heap.fuel, position) {
        Some((_, key, value)) => call.ret_all(&[key, value]),
        None => call.ret(Value::NIL),
    }
}

fn pairs(mut call: Call) -> Outcome {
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

fn pcall(mut call: Call) -> Outcome {
    call.any(1)?;
    call.push(Value::NIL)?;
    call.slots().rotate_right(1);
    call.call_then(call.count() - 1, Protection::Plain, finish_protected)
}

fn xpcall(call: Call) -> Outcome {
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

fn print(mut call: Call) -> Outcome {
    const MAX_COPIED: usize = 4096;
    let mut line = Buffer::new(call);
    for number in 1..=call.count() {
        let value = call.arg(number);
        let Some(text) = plain_text(&mut call, value)?.filter(|it| it.len() <= MAX_COPIED) else {
            return call.spawn(print_in_parts(call));
        };
        line.extend(if number > 1 { b"\t" } else { b"" })?;
        line.extend(text.bytes())?;
    }
    line.push(b'\n')?;
    call.write_stdout(&line);
    call.heap.fuel.spend(line.len());
    call.ret_none()
}

/// A handler may print too, or fail, so each value goes out as soon as it is known.
async fn print_in_parts(mut call: Call) -> Outcome {
    for number in 1..=call.count() {
        let text = to_text(call, call.arg(number)).await?;
        if number > 1 {
            call.write_stdout(b"\t");
        }
        call.set_slot(number, text);
        for piece in text.bytes().chunks(MAX_WRITE) {
            call.write_stdout(piece);
            call.heap.fuel.spend(piece.len());
            call.breathe().await;
        }
    }
    call.write_stdout(b"\n");
    call.ret_none()
}

fn warn(mut call: Call) -> Outcome {
    let mut message = Buffer::new(call);
    for number in 1..=call.count().max(1) {
        message.extend(call.c_bytes(number)?)?;
    }
    match &*message {
        b"@on" | b"@off" if call.count() == 1 => call.set_warnings(&*message == b"@on"),
        [b'@', ..] if call.count() == 1 => {}
        message => call.warn(message),
    }
    call.ret_none()
}

fn rawequal(mut call: Call) -> Outcome {
    let (left, right) = (call.any(1)?, call.any(2)?);
    let is_equal = call.raw_equals(left, right)?;
    call.ret(is_equal)
}

fn rawlen(call: Call) -> Outcome {
    match (call.arg(1).as_table(), call.arg(1).as_string()) {
        (Some(table), _) => call.ret(table.border()),
        (_, Some(string)) => call.ret(string.len()),
        _ => Err(call.type_error(1, "table or string")),
    }
}

fn rawget(mut call: Call) -> Outcome {
    let (table, key) = (call.table(1)?, call.any(2)?);
    call.heap.fuel.spend_on_key(key)?;
    call.ret(table.get(key))
}

fn rawset(mut call: Call) -> Outcome {
    let (table, key, value) = (call.table(1)?, call.any(2)?, call.any(3)?);
    call.heap.fuel.spend_on_key(key)?;
    table.set(&mut call.heap, key, value)?;
    call.ret(table)
}

fn select(call: Call) -> Outcome {
    let count = call.count() as i64 - 1;
    if call.arg(1).as_string().is_some_and(|text| text.bytes().starts_with(b"#")) {
        return call.ret(count);
    }
    let index = call.integer(1)?;
    call.check(index != 0 && index >= -count, 1, "index out of range")?;
    call.ret_top(if index < 0 { -index } else { (count + 1 - index).max(0) } as usize)
}

fn tonumber(mut call: Call) -> Outcome {
    let text = call.arg(1).as_string();
    call.heap.fuel.spend(text.map_or(0, |text| text.len() / 4));
    let Some(base) = call.optional(2, Call::integer)? else {
        return call.ret(call.any(1)?.to_number());
    };
    let text = text.ok_or_else(|| call.type_error(1, "string"))?;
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

fn type_of(call: Call) -> Outcome {
    call.ret(call.known.type_names[call.any(1)?.tag() as usize])
}
