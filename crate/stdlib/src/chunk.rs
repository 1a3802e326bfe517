//! Turning source text, or a binary chunk, into a function.

use super::c_string;
use crate::Version;
use crate::bytecode::{SIGNATURE, undump};
use crate::compile::{CompileError, compile_within};
use crate::heap::{Closure, Gc, OutOfMemory, Str, Value, deadline};
use crate::syntax::{blank_preamble, preamble_len};
use crate::vm::{Buffer, Call, Errno, OpenMode, Vm, short_source};

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub source: Str,
    /// Such as `@main.lua` or `=stdin`.
    pub name: Str,
    /// Has `t` if it may be text, and `b` if it may be binary.
    pub mode: &'a [u8],
    /// A file may start with a byte order mark, and with a `#` line.
    pub is_file: bool,
}

#[derive(Debug)]
pub enum LoadError {
    Memory,
    /// The message is what `load` returns. It is in no slot.
    Refused {
        message: Str,
        syntax: Option<CompileError>,
    },
}

impl From<OutOfMemory> for LoadError {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

impl LoadError {
    pub(super) fn refused(vm: &mut Vm, parts: &[&[u8]]) -> Self {
        vm.heap.join(parts).map_or(Self::Memory, |message| Self::Refused { message, syntax: None })
    }
}

/// The function's first upvalue is `environment`. Its `Code::text` is the whole source.
pub fn load(vm: &mut Vm, chunk: Chunk, environment: Value) -> Result<Gc<Closure>, LoadError> {
    let source = chunk.source.bytes();
    vm.heap.fuel.spend(source.len());
    let preamble = if chunk.is_file { preamble_len(source) } else { 0 };
    let is_binary = source.get(preamble) == SIGNATURE.first();
    let kind: &[u8] = if is_binary { b"binary" } else { b"text" };
    if !chunk.mode.contains(&kind[0]) {
        let parts = [b"attempt to load a ", kind, b" chunk (mode is '", chunk.mode, b"')"];
        return Err(LoadError::refused(vm, &parts));
    }
    if is_binary {
        return load_binary(vm, &source[preamble..], chunk.name.bytes(), environment);
    }
    let text = blank_preamble(source, preamble)?;
    match compile_within(&text, vm.version(), vm.memory_left()) {
        Ok(main) => Ok(vm.load(main.into(), Some(chunk.name), Some(chunk.source), environment)?),
        Err(error) if error.is_out_of_memory() => Err(LoadError::Memory),
        Err(error) => {
            let is_utf16 = chunk.is_file && matches!(source, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
            let hint: &[u8] =
                if is_utf16 { b" (the file is UTF-16: save it as UTF-8)" } else { b"" };
            let message =
                vm.heap.join(&[&error.describe(&short_source(chunk.name.bytes())), hint])?;
            Err(LoadError::Refused { message, syntax: Some(error) })
        }
    }
}

fn load_binary(
    vm: &mut Vm,
    bytes: &[u8],
    name: &[u8],
    environment: Value,
) -> Result<Gc<Closure>, LoadError> {
    let undumped = undump(bytes, vm.version());
    deadline::spend(0)?;
    let (main, source) = undumped.map_err(|why| {
        let name = match c_string(name) {
            [b'@' | b'=', name @ ..] => name,
            [first, ..] if Some(first) == SIGNATURE.first() => b"binary string",
            name => name,
        };
        LoadError::refused(vm, &[name, b": bad binary format (", why.as_bytes(), b")"])
    })?;
    let source = source.map(|source| vm.string(source)).transpose()?;
    Ok(vm.load(main.into(), source, None, environment)?)
}

/// Loads a file of the host's, as `loadfile` does.
pub fn load_file(
    call: Call,
    path: &[u8],
    mode: &[u8],
    environment: Value,
) -> Result<Gc<Closure>, LoadError> {
    let mut vm = call;
    let source = read_file(call, path)?;
    let name = vm.heap.join(&[b"@", path])?;
    load(&mut vm, Chunk { source, name, mode, is_file: true }, environment)
}

fn read_file(mut call: Call, path: &[u8]) -> Result<Str, LoadError> {
    let failure = move |action: &'static [u8]| {
        move |errno: Errno| {
            let parts = [b"cannot ", action, b" ", path, b": ", errno.message().as_bytes()];
            let has_reason = errno != Errno::EISDIR || call.version() == Version::Lua54;
            LoadError::refused(&mut call, &parts[..if has_reason { 6 } else { 4 }])
        }
    };
    let mode = OpenMode::from_letter(b'r');
    let mut file = call.host.files().open(path, mode, 0).map_err(failure(b"open"))?;
    let (mut source, mut block) = (Buffer::new(call), [0; 16384]);
    loop {
        match file.read(&mut block).map_err(failure(b"read"))? {
            0 => return Ok(source.finish()?),
            count => source.extend(&block[..count])?,
        }
    }
}
