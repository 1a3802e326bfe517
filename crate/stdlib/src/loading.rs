//! `load`, `loadfile` and `dofile`.

use super::tostring::raw_text;
use super::{Chunk, LoadError, c_string, chunk, io};
use crate::Version;
use crate::heap::{Closure, Collection, Gc, OutOfMemory, Str, Value, deadline};
use crate::vm::{Buffer, Call, Error, Outcome, Protection, Result};

type Loaded = std::result::Result<Gc<Closure>, LoadError>;

fn mode_argument(call: Call, number: usize) -> Result<&'static [u8]> {
    let mode = call.optional(number, Call::c_bytes)?.unwrap_or(b"bt");
    call.check(call.version() == Version::Lua54 || !mode.contains(&b'B'), number, "invalid mode")?;
    Ok(mode)
}

/// An environment of nil is not the same as none.
fn environment_argument(call: Call, number: usize) -> Value {
    if call.count() >= number { call.arg(number) } else { call.default_environment() }
}

/// Returns what `attempt` loads. Its inputs must be in slots, since it may be run again after a
/// collection.
fn ret_loaded(mut call: Call, attempt: &dyn Fn(Call) -> Loaded) -> Outcome {
    let mut loaded = attempt(call);
    if matches!(loaded, Err(LoadError::Memory)) {
        call.collect(Collection::Full);
        deadline::spend(0)?;
        loaded = attempt(call);
    }
    match loaded {
        Ok(function) => call.ret(function),
        Err(LoadError::Refused { message, .. }) => call.ret_all(&[Value::NIL, message.into()]),
        Err(LoadError::Memory) => call.ret_all(&[Value::NIL, call.memory_error()]),
    }
}

pub fn load(call: Call) -> Outcome {
    load_with(call, mode_argument(call, 3)?, environment_argument(call, 4))
}

pub fn load_with(mut call: Call, mode: &'static [u8], environment: Value) -> Outcome {
    let name = call.optional(2, Call::str)?;
    let finish = move |call: Call, source: Str, default_name: Str| {
        let chunk = Chunk { source, name: name.unwrap_or(default_name), mode, is_file: false };
        ret_loaded(call, &|mut call| chunk::load(&mut call, chunk, environment))
    };
    if call.arg(1).is_text() {
        let source = call.str(1)?;
        return finish(call, source, source);
    }
    let reader = call.function(1)?;
    call.spawn(async move {
        let default_name = call.string("=(load)")?;
        [reader, environment, default_name.into()].into_iter().try_for_each(|it| call.push(it))?;
        call.set_slot(1, true);
        match read_pieces(call, reader).await? {
            Ok(source) => call.push(source).and_then(|()| finish(call, source, default_name)),
            Err(error) => call.ret_all(&[Value::NIL, error]),
        }
    })
}

/// The whole source, or the reader's error.
async fn read_pieces(mut call: Call, reader: Value) -> Result<std::result::Result<Str, Value>> {
    let mut source = Buffer::new(call);
    loop {
        call.push(reader)?;
        if let Err(error) = call.call_protected(0, Some(1), Protection::WithHandler).await {
            return Ok(Err(error));
        }
        let piece = call.pop();
        if !piece.is_text() && !piece.is_nil() {
            return Ok(Err(
                call.error_value(Error::message("reader function must return a string"))
            ));
        }
        match piece.is_text().then(|| raw_text(&mut call, piece)).transpose()?.map(Str::bytes) {
            None | Some([]) => return Ok(Ok(source.finish()?)),
            Some(bytes) => source.extend(bytes)?,
        }
        call.breathe().await;
    }
}

/// Its source and its name are pushed.
async fn stdin_chunk(mut call: Call, mode: &[u8]) -> Result<Chunk<'_>> {
    let source = io::read_stdin(call, io::Format::All).await?;
    let (source, name) = (source.map_or_else(|| call.string(""), Ok)?, call.string("=stdin")?);
    call.push(source)?;
    call.push(name)?;
    Ok(Chunk { source, name, mode, is_file: true })
}

pub fn loadfile(mut call: Call) -> Outcome {
    let path = call.optional(1, Call::c_bytes)?;
    let (mode, environment) = (mode_argument(call, 2)?, environment_argument(call, 3));
    call.push(environment)?;
    if let Some(path) = path {
        return ret_loaded(call, &|call| chunk::load_file(call, path, mode, environment));
    }
    call.spawn(async move {
        let chunk = stdin_chunk(call, mode).await?;
        ret_loaded(call, &|mut call| chunk::load(&mut call, chunk, environment))
    })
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
            let (chunk, globals) = (stdin_chunk(call, b"bt").await?, call.default_environment());
            let function = function_of(chunk::load(&mut call, chunk, globals))?;
            call.push(function)?;
            call.allow_yield();
            call.ret_top(call.call_slots(0, None).await)
        });
    };
    let function = function_of(chunk::load_file(call, c_string(path), b"bt", globals))?;
    call.push(function)?;
    call.call_then(0, Protection::None, |call, resumed| call.ret_top(resumed.unwrap_or(0)))
}
