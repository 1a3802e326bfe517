//! The basic functions.

use crate::heap::{Collection, Value};
use crate::vm::{Builtin, Call, Error, Intrinsic, Outcome, Protection, Resumed};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin::new("collectgarbage", collectgarbage).needs_frames(),
    Builtin::new("error", error),
    Builtin::new("pcall", pcall),
    Builtin::new("print", print),
    Builtin::new("setmetatable", setmetatable).intrinsic(Intrinsic::SetMetatable),
    Builtin::new("xpcall", xpcall),
];

fn collectgarbage(mut call: Call) -> Outcome {
    call.collect(Collection::Full);
    call.spawn(async move {
        call.run_finalizers().await?;
        call.ret(0i64)
    })
}

fn error(call: Call) -> Outcome {
    let level = usize::try_from(call.integer_or(2, 1)?).unwrap_or(0);
    Err(match call.arg(1).as_string() {
        Some(message) if level > 0 => Error::at_level(level, message.bytes()),
        _ => Error::value(call.arg(1)),
    })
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
    for number in 1..=call.count() {
        let value = call.arg(number);
        let text = call.bytes(number).unwrap_or(value.type_name().as_bytes());
        call.host.write_stdout(&[text, b"\t"].concat());
    }
    call.host.write_stdout(b"\n");
    call.ret_none()
}

fn setmetatable(mut call: Call) -> Outcome {
    let (table, metatable) = (call.table(1)?, call.arg(2).as_table());
    call.heap.set_metatable(table.into(), metatable);
    call.ret(table)
}
