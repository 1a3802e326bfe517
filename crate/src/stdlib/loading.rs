//! `load`, `loadfile` and `dofile`.

use super::tostring::raw_text;
use super::{Chunk, LoadError, c_string, chunk, io};
use crate::Version;
use crate::heap::{Closure, Gc, OutOfMemory, Str, Value};
use crate::vm::{Buffer, Call, Error, Outcome, Protection, Result};

type Loaded = std::result::Result<Gc<Closure>, LoadError>;

fn mode_argument(call: Call, number: usize) -> Result<&'static [u8]> {
    let mode = call.optional(number, Call::bytes)?.map_or(&b"bt"[..], c_string);
    call.check(call.version() == Version::Lua54 || !mode.contains(&b'B'), number, "invalid mode")?;
    Ok(mode)
}

/// An environment of nil is not the same as none.
fn environment_argument(call: Call, number: usize) -> Value {
    if call.count() >= number { call.arg(number) } else { call.default_environment() }
}

/// Running out of memory is raised, and not returned, so that it gets a collection and another try.
fn report(call: Call, loaded: Loaded) -> Outcome {
    match loaded {
        Ok(function) => call.ret(function),
        Err(LoadError::Refused { message, .. }) => call.ret_all(&[Value::NIL, message.into()]),
        Err(LoadError::Memory) => Err(OutOfMemory.into()),
    }
}

pub fn load(mut call: Call) -> Outcome {
    let (mode, environment) = (mode_argument(call, 3)?, environment_argument(call, 4));
    let name = call.optional(2, Call::str)?;
    let finish = move |mut call: Call, source: Str, default_name: Str| {
        let chunk = Chunk { source, name: name.unwrap_or(default_name), mode, is_file: false };
        report(call, chunk::load(&mut call, chunk, environment))
    };
    if call.arg(1).is_text() {
        let source = call.str(1)?;
        return finish(call, source, source);
    }
    let reader = call.function(1)?;
    call.spawn(async move {
        let mut source = Buffer::new(call);
        loop {
            call.push(reader)?;
            if let Err(error) = call.call_protected(0, Some(1), Protection::Plain).await {
                return call.ret_all(&[Value::NIL, error]);
            }
            let piece = call.pop();
            if piece.is_text() {
                match raw_text(&mut call, piece)?.bytes() {
                    [] => break,
                    bytes => source.extend(bytes)?,
                }
            } else if piece.is_nil() {
                break;
            } else {
                let error =
                    call.error_value(Error::message("reader function must return a string"));
                return call.ret_all(&[Value::NIL, error]);
            }
            call.breathe().await;
        }
        finish(call, source.finish()?, call.string("=(load)")?)
    })
}

async fn load_stdin(mut call: Call, mode: &[u8], environment: Value) -> Result<Loaded> {
    let (source, name) = (io::read_stdin(call, io::Format::All).await?, call.string("=stdin")?);
    let source = source.map_or_else(|| call.string(""), Ok)?;
    Ok(chunk::load(&mut call, Chunk { source, name, mode, is_file: true }, environment))
}

pub fn loadfile(call: Call) -> Outcome {
    let path = call.optional(1, Call::bytes)?;
    let (mode, environment) = (mode_argument(call, 2)?, environment_argument(call, 3));
    match path {
        Some(path) => report(call, chunk::load_file(call, c_string(path), mode, environment)),
        None => call.spawn(async move { report(call, load_stdin(call, mode, environment).await?) }),
    }
}

pub fn dofile(mut call: Call) -> Outcome {
    let globals = call.default_environment();
    let function_of = |loaded: Loaded| match loaded {
        Ok(function) => Ok(function),
        Err(LoadError::Refused { message, .. }) => Err(Error::value(message.into())),
        Err(LoadError::Memory) => Err(OutOfMemory.into()),
    };
    let Some(path) = call.optional(1, Call::bytes)? else {
        return call.spawn(async move {
            let function = function_of(load_stdin(call, b"bt", globals).await?)?;
            call.push(function)?;
            call.allow_yield();
            call.ret_top(call.call_slots(0, None).await)
        });
    };
    let function = function_of(chunk::load_file(call, c_string(path), b"bt", globals))?;
    call.push(function)?;
    call.call_then(0, Protection::None, |call, resumed| call.ret_top(resumed.unwrap_or(0)))
}
