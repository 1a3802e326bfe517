//! The operating system library, as far as the host offers one.

mod calendar;
mod strftime;

use calendar::{BASE_YEAR, Date};

use super::c_string;
use super::io::{create_temporary, ret_exit, ret_result};
use crate::heap::{OutOfMemory, Tag, Value};
use crate::number::Number;
use crate::vm::{Buffer, Builtin, Call, Errno, Error, Outcome, Result, TimeZone, request};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin::new("clock", |mut call| call.ret(call.host.clock())),
    Builtin::new("date", date),
    Builtin::new("difftime", difftime),
    Builtin::new("execute", execute),
    Builtin::new("exit", exit),
    Builtin::new("getenv", getenv),
    Builtin::new("remove", remove),
    Builtin::new("rename", rename),
    Builtin::new("setlocale", setlocale),
    Builtin::new("time", time),
    Builtin::new("tmpname", tmpname),
];

/// What it costs to ask the host about its time zone.
const ZONE_FUEL: usize = 200;

fn date(mut call: Call) -> Outcome {
    let format = call.optional(1, Call::bytes)?.unwrap_or(b"%c");
    let time = call.optional(2, Call::integer)?.unwrap_or_else(|| call.host.time());
    call.heap.fuel.spend(ZONE_FUEL);
    let (mut format, zone) = match format.strip_prefix(b"!") {
        Some(format) => (format, TimeZone { name: "GMT".into(), ..TimeZone::default() }),
        None => (format, call.host.time_zone(time)),
    };
    let date = Date::at(time, zone).ok_or_else(|| unrepresentable("date"))?;
    if c_string(format) == b"*t" {
        let table = call.heap.table()?;
        for (name, value) in fields_of(&date) {
            call.set_field(table, name, value)?;
        }
        return call.ret(table);
    }
    call.spawn(async move {
        let mut text = Buffer::new(call);
        while !format.is_empty() {
            format = strftime::write_next(&mut text, format, &date)?;
            if call.spend(4) {
                call.breathe().await;
            }
        }
        call.ret(text.finish()?)
    })
}

fn unrepresentable(what: &str) -> Error {
    Error::message(format!("{what} result cannot be represented in this installation"))
}

fn fields_of(date: &Date) -> [(&'static str, Value); 9] {
    [
        ("year", date.year.into()),
        ("month", date.month.into()),
        ("day", date.day.into()),
        ("hour", date.hour.into()),
        ("min", date.minute.into()),
        ("sec", date.second.into()),
        ("yday", date.year_day.into()),
        ("wday", (date.weekday + 1).into()),
        ("isdst", date.zone.is_daylight_saving.into()),
    ]
}

/// Each field of a date table, with its default and the value that C stores as 0.
const DATE_FIELDS: [(&str, Option<i64>, i64); 6] = [
    ("year", None, BASE_YEAR),
    ("month", None, 1),
    ("day", None, 0),
    ("hour", Some(12), 0),
    ("min", Some(0), 0),
    ("sec", Some(0), 0),
];

fn time(mut call: Call) -> Outcome {
    let Some(table) = call.optional(1, Call::table)? else { return call.ret(call.host.time()) };
    call.spawn(async move {
        let mut fields = [0; DATE_FIELDS.len()];
        for (field, (name, default, base)) in fields.iter_mut().zip(DATE_FIELDS) {
            let value = call.get_field(table.into(), name).await?;
            *field = date_field(call, value, name, default, base)?;
        }
        let flag = call.get_field(table.into(), "isdst").await?;
        let flag = (!flag.is_nil()).then_some(flag.is_truthy());
        call.heap.fuel.spend(2 * ZONE_FUEL);
        let (time, zone) = calendar::local_time(&mut *call.host, fields, flag);
        let date = Date::at(time, zone);
        for (name, value) in fields_of(&date.ok_or_else(|| unrepresentable("time"))?) {
            call.set(table.into(), call.string(name)?.into(), value).await?;
        }
        if time == -1 { Err(unrepresentable("time")) } else { call.ret(time) }
    })
}

fn date_field(
    mut call: Call,
    value: Value,
    name: &str,
    default: Option<i64>,
    base: i64,
) -> Result<i64> {
    let complaint = match call
        .to_number(value)
        .and_then(Number::to_integer)
        .or(default.filter(|_| value.is_nil()))
    {
        Some(number) if i32::try_from(number.saturating_sub(base)).is_ok() => return Ok(number),
        Some(_) => "is out-of-bound",
        None if value.is_nil() => "missing in date table",
        None => "is not an integer",
    };
    Err(Error::message(format!("field '{name}' {complaint}")))
}

fn difftime(call: Call) -> Outcome {
    call.ret((i128::from(call.integer(1)?) - i128::from(call.integer(2)?)) as f64)
}

fn execute(mut call: Call) -> Outcome {
    let Some(command) = call.optional(1, Call::bytes)? else {
        return call.ret(call.host.shell().is_some());
    };
    call.host.flush_stdout();
    match call.host.shell().map_or(Err(Errno::ENOSYS), |shell| shell.execute(c_string(command))) {
        Ok(exit) => ret_exit(call, exit),
        Err(errno) => ret_result(call, Err::<bool, _>(errno), None),
    }
}

fn exit(mut call: Call) -> Outcome {
    let status = match call.arg(1).tag() {
        Tag::False => 1,
        Tag::True => 0,
        _ => call.integer_or(1, 0)?,
    };
    let closes = call.arg(2).is_truthy();
    call.push(status)?;
    call.push(closes)?;
    call.ret_from_host(request::EXIT, 2)
}

fn getenv(mut call: Call) -> Outcome {
    let name = call.c_bytes(1)?;
    match call.host.environment_variable(name) {
        Some(value) => call.ret_string(value),
        None => call.ret(Value::NIL),
    }
}

fn remove(mut call: Call) -> Outcome {
    let path = call.c_bytes(1)?;
    ret_result(call, call.host.files().remove(path).map(|()| true), Some(path))
}

fn rename(mut call: Call) -> Outcome {
    let (from, to) = (call.c_bytes(1)?, call.c_bytes(2)?);
    ret_result(call, call.host.files().rename(from, to).map(|()| true), None)
}

/// There is only the C locale.
fn setlocale(call: Call) -> Outcome {
    let locale = call.optional(1, Call::c_bytes)?;
    let categories = ["all", "collate", "ctype", "monetary", "numeric", "time"];
    call.option(2, Some(()), &categories.map(|name| (name, ())))?;
    match locale {
        None | Some(b"" | b"C" | b"POSIX") => call.ret_string("C"),
        _ => call.ret(Value::NIL),
    }
}

fn tmpname(mut call: Call) -> Outcome {
    let (path, _) = create_temporary(&mut call).map_err(|errno| match errno {
        Errno::ENOMEM => OutOfMemory.into(),
        _ => Error::message("unable to generate a unique filename"),
    })?;
    call.charge_for_files()?;
    call.ret_string(path)
}
