//! The input and output library.

mod handle;
mod read;
mod stream;

use std::io::SeekFrom;

pub use handle::flush_files;
use handle::{Handle, Opened, TYPE_NAME, handle_of, new_file, ret_failure, wrap};
pub(super) use handle::{ret_exit, ret_result};
pub(super) use read::Format;
use read::{Reader, read_then, ret_read};
use stream::{Buffering, Device, Stream};

use super::tostring::address_text;
use super::{c_string, library_of};
use crate::Version;
use crate::heap::{Allocated, OutOfMemory, Str, Table, Value};
use crate::number::NumberText;
use crate::paced::{MAX_WRITE, Step, done, paced};
use crate::vm::{Builtin, Call, Errno, Error, File, OpenMode, Outcome, Result, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("close", close),
    Builtin::new("flush", |call| flush(call, OUTPUT.open(call)?.1)),
    Builtin::new("input", |call| INPUT.choose(call)),
    Builtin::new("lines", lines),
    Builtin::new("open", open_file),
    Builtin::new("output", |call| OUTPUT.choose(call)),
    Builtin::new("popen", popen),
    Builtin::new("read", |call| read_then(call, INPUT.open(call)?.1, 1, ret_read)),
    Builtin::new("tmpfile", tmpfile),
    Builtin::new("type", type_of),
    Builtin::new("write", |call| write(call, OUTPUT.open(call)?, 1)),
];

const METHODS: &[Builtin] = &[
    Builtin::new("read", |call| read_then(call, open_self(call)?, 2, ret_read)),
    Builtin::new("write", |call| write(call, (call.arg(1), open_self(call)?), 2)),
    Builtin::new("lines", |call| call.ret(line_iterator(call, call.arg(1), false)?)),
    Builtin::new("flush", |call| flush(call, open_self(call)?)),
    Builtin::new("seek", seek),
    Builtin::new("close", |call| close_handle(call, open_self(call)?)),
    Builtin::new("setvbuf", setvbuf),
];

const METAMETHODS: &[Builtin] = &[
    Builtin::new("__gc", release),
    Builtin::new("__close", release),
    Builtin::new("__tostring", describe),
];

const MAX_LINE_FORMATS: usize = 250;
const MAX_JOINED: usize = 32;
const READ: OpenMode = OpenMode::from_letter(b'r');
const WRITE: OpenMode = OpenMode::from_letter(b'w');

/// Standard input, whatever a script does to `io.stdin`.
#[derive(Default)]
struct Stdin(Option<Handle>);

fn stdin(vm: &mut Vm) -> Handle {
    let Stdin(handle) = vm.library_data();
    handle.get_or_insert_with(|| Handle::new(Stream::new(Device::Stdin, READ).into())).clone()
}

pub(super) async fn read_stdin(mut call: Call, format: Format) -> Result<Option<Str>> {
    Ok(Reader::new(call, stdin(&mut call)).read(format).await?.as_string())
}

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let (library, methods) = (library_of(vm, FUNCTIONS)?, library_of(vm, METHODS)?);
    let (metatable, name) = (library_of(vm, METAMETHODS)?, vm.string(TYPE_NAME)?);
    vm.set_field(metatable, "__name", name)?;
    vm.set_field(metatable, "__index", methods)?;
    vm.set_field(vm.registry, TYPE_NAME, metatable)?;
    let output = |device| Handle::new(Stream::new(device, WRITE).into());
    for (name, handle, default) in [
        ("stdin", stdin(vm), Some(INPUT)),
        ("stdout", output(Device::Stdout), Some(OUTPUT)),
        ("stderr", output(Device::Stderr), None),
    ] {
        let file = wrap(vm, handle, Some(metatable))?;
        vm.set_field(library, name, file)?;
        default.map(|default| vm.set_field(vm.registry, default.key, file)).transpose()?;
    }
    Ok(library)
}

/// The default input or output file, which the registry holds.
#[derive(Clone, Copy)]
struct DefaultFile {
    key: &'static str,
    mode: OpenMode,
}

const INPUT: DefaultFile = DefaultFile { key: "_IO_input", mode: READ };
const OUTPUT: DefaultFile = DefaultFile { key: "_IO_output", mode: WRITE };

impl DefaultFile {
    fn get(self, mut call: Call) -> Allocated<Value> {
        let registry = call.registry;
        call.field(registry, self.key)
    }

    fn open(self, call: Call) -> Result<(Value, Handle)> {
        let file = self.get(call)?;
        let handle = handle_of(file).filter(|handle| !handle.borrow().is_closed());
        let closed = || {
            format!("default {} file is closed", self.key.strip_prefix("_IO_").unwrap_or(self.key))
        };
        Ok((file, handle.ok_or_else(|| Error::message(closed()))?))
    }

    fn choose(self, mut call: Call) -> Outcome {
        let file = match call.arg(1) {
            nothing if nothing.is_nil() => return call.ret(self.get(call)?),
            path if path.is_text() => open_or_raise(call, self.mode)?,
            file => open_self(call).map(|_| file)?,
        };
        let registry = call.registry;
        call.set_field(registry, self.key, file)?;
        call.ret(file)
    }
}

fn any_self(call: Call) -> Result<Handle> {
    handle_of(call.arg(1)).ok_or_else(|| call.type_error(1, TYPE_NAME))
}

fn open_self(call: Call) -> Result<Handle> {
    any_self(call).and_then(still_open)
}

fn still_open(handle: Handle) -> Result<Handle> {
    let is_closed = handle.borrow().is_closed();
    if is_closed { Err(Error::message("attempt to use a closed file")) } else { Ok(handle) }
}

fn open_path(vm: &mut Vm, path: &[u8], mode: OpenMode) -> Opened {
    let room = vm.memory_left();
    vm.host.files().open(c_string(path), mode, room)
}

/// Opens the path that is the first argument.
fn open_or_raise(call: Call, mode: OpenMode) -> Result<Value> {
    let path = call.c_bytes(1)?;
    new_file(call, mode, &mut |vm| open_path(vm, path, mode))?.map_err(|errno| {
        Error::message(
            [b"cannot open file '", path, b"' (", errno.message().as_bytes(), b")"].concat(),
        )
    })
}

fn open_file(call: Call) -> Outcome {
    let (path, letters) = (call.bytes(1)?, call.optional(2, Call::c_bytes)?.unwrap_or(b"r"));
    let mode = match letters {
        [letter @ (b'r' | b'w' | b'a'), b'+', rest @ ..] if rest.iter().all(|&it| it == b'b') => {
            OpenMode { read: true, write: true, ..OpenMode::from_letter(*letter) }
        }
        [letter @ (b'r' | b'w' | b'a'), rest @ ..] if rest.iter().all(|&it| it == b'b') => {
            OpenMode::from_letter(*letter)
        }
        _ => return Err(Error::argument(2, "invalid mode")),
    };
    let file = new_file(call, mode, &mut |vm| {
        let mut file = open_path(vm, path, mode)?;
        if mode.append && !mode.read {
            _ = file.seek(SeekFrom::End(0));
        }
        Ok(file)
    })?;
    ret_result(call, file, Some(path))
}

fn popen(mut call: Call) -> Outcome {
    let command = call.c_bytes(1)?;
    let mode = match call.optional(2, Call::c_bytes)? {
        None | Some(b"r") => READ,
        Some(b"w") => WRITE,
        _ => return Err(Error::argument(2, "invalid mode")),
    };
    if call.host.shell().is_none() {
        return Err(Error::message("'popen' not supported"));
    }
    flush_files(&mut call);
    call.host.flush_stdout();
    let file = new_file(call, mode, &mut |vm| {
        vm.host.shell().ok_or(Errno::ENOSYS)?.open(command, mode.write)
    })?;
    ret_result(call, file, Some(command))
}

#[derive(Default)]
struct TemporaryCount(u64);

const NEW: OpenMode = OpenMode { read: true, exclusive: true, ..WRITE };

/// Makes a file with a new name.
pub(super) fn create_temporary(
    vm: &mut Vm,
) -> std::result::Result<(Vec<u8>, Box<dyn File>), Errno> {
    const ATTEMPTS: u64 = 100;
    let folder = vm.host.files().temporary_folder();
    for _ in 0..ATTEMPTS {
        // A host that replays runs may give the same entropy each time.
        let TemporaryCount(count) = vm.library_data();
        *count += 1;
        let number = { *count }.wrapping_add(vm.host.entropy()) & 0xFFFF_FFFF_FFFF;
        let path = [&folder, format!("/lua_{number:012x}").as_bytes()].concat();
        match open_path(vm, &path, NEW) {
            Err(Errno::EEXIST) => {}
            opened => return Ok((path, opened?)),
        }
    }
    Err(Errno::EEXIST)
}

fn tmpfile(call: Call) -> Outcome {
    let file = new_file(call, NEW, &mut |vm| {
        let (path, file) = create_temporary(vm)?;
        _ = vm.host.files().remove(&path);
        Ok(file)
    })?;
    ret_result(call, file, None)
}

fn type_of(call: Call) -> Outcome {
    match handle_of(call.any(1)?).map(|handle| handle.borrow().is_closed()) {
        Some(is_closed) => call.ret_string(if is_closed { "closed file" } else { "file" }),
        None => call.ret(Value::NIL),
    }
}

fn describe(mut call: Call) -> Outcome {
    let (file, is_closed) = (call.arg(1), any_self(call)?.borrow().is_closed());
    let detail = if is_closed { "closed".into() } else { address_text(&mut call, file)? };
    call.ret_string(format!("file ({detail})"))
}

fn close(call: Call) -> Outcome {
    let handle = if call.count() == 0 { handle_of(OUTPUT.get(call)?) } else { None };
    close_handle(call, handle.map_or_else(|| open_self(call), still_open)?)
}

fn close_handle(mut call: Call, handle: Handle) -> Outcome {
    if !matches!(handle.borrow().device, Device::File(_)) {
        let message = call.string("cannot close standard file")?;
        return call.ret_all(&[Value::NIL, message.into()]);
    }
    let closed = handle.borrow_mut().close(call.memory_left());
    match closed {
        Ok(Some(exit)) => ret_exit(call, exit),
        closed => ret_result(call, closed.map(|_| true), None),
    }
}

fn release(mut call: Call) -> Outcome {
    _ = any_self(call)?.borrow_mut().close(call.memory_left());
    _ = call.charge_for_files();
    call.ret_none()
}

fn flush(mut call: Call, handle: Handle) -> Outcome {
    if matches!(handle.borrow().device, Device::Stdout) {
        call.host.flush_stdout();
    }
    let flushed = handle.borrow_mut().write_out(call.memory_left());
    ret_result(call, flushed.map(|()| true), None)
}

/// Writes the arguments from `number` on.
fn write(mut call: Call, (file, handle): (Value, Handle), mut number: usize) -> Outcome {
    let (mut written, mut offset) = (0, 0);
    let is_file = matches!(handle.borrow().device, Device::File(_));
    // Each write to the host costs far more than joining a few short pieces.
    let is_short = |piece: &Value| piece.as_name().is_some() || piece.as_integer().is_some();
    if let Some(pieces) = call.slots().get_mut(number - 1..call.count())
        && !is_file
        && (2..=MAX_JOINED).contains(&pieces.len())
        && pieces.iter().all(is_short)
        && let Some(joined) = call.join(pieces)
    {
        number = call.count();
        call.set_slot(number, joined?);
    }
    paced(call, move |mut call| {
        while number <= call.count() {
            let numeral = call.arg(number).as_number().map(|it| call.numeral(it));
            let bytes = match numeral.as_ref().map(NumberText::as_bytes) {
                // Lua 5.4 writes a whole float as C does.
                Some([whole @ .., b'.', b'0']) if call.version() == Version::Lua54 => whole,
                Some(numeral) => numeral,
                None => &call.bytes(number)?[offset..],
            };
            let piece = if is_file { bytes } else { &bytes[..bytes.len().min(MAX_WRITE)] };
            call.heap.fuel.spend(piece.len() / 4);
            let result = handle.borrow_mut().write(&mut call, piece);
            handle::charge_for_files(call)?;
            match result {
                Ok(()) => written += piece.len(),
                Err(Errno::ENOMEM) if written == 0 => return Err(OutOfMemory.into()),
                Err(errno) if call.version() == Version::Lua54 => {
                    return done(ret_failure(call, errno, None));
                }
                Err(errno) => {
                    ret_failure(call, errno, None)?;
                    call.push(written)?;
                    return done(call.ret_top(4));
                }
            }
            if piece.len() < bytes.len() {
                offset += piece.len();
                // The default output may be replaced during the pause.
                return call.push(file).map(|()| Step::Breathe);
            }
            (number, offset) = (number + 1, 0);
        }
        done(call.ret(file))
    })
}

fn seek(call: Call) -> Outcome {
    type Target = fn(i64) -> Option<SeekFrom>;
    const CURRENT: Target = |offset| Some(SeekFrom::Current(offset));
    const ORIGINS: &[(&str, Target)] = &[
        ("set", |offset| offset.try_into().ok().map(SeekFrom::Start)),
        ("cur", CURRENT),
        ("end", |offset| Some(SeekFrom::End(offset))),
    ];
    let handle = open_self(call)?;
    let target = call.option(2, Some(CURRENT), ORIGINS)?(call.integer_or(3, 0)?);
    let position = target
        .map_or(Err(Errno::EINVAL), |target| handle.borrow_mut().seek(target, call.memory_left()));
    ret_result(call, position.map(|position| position as i64), None)
}

fn setvbuf(call: Call) -> Outcome {
    let modes = [("no", Buffering::No), ("full", Buffering::Full), ("line", Buffering::Line)];
    let (handle, buffering) = (open_self(call)?, call.option(2, None, &modes)?);
    call.integer_or(3, 0)?;
    handle.borrow_mut().buffering = buffering;
    flush(call, handle)
}

fn lines(call: Call) -> Outcome {
    if call.arg(1).is_nil() {
        return call.ret(line_iterator(call, INPUT.get(call)?, false)?);
    }
    let file = open_or_raise(call, READ)?;
    call.ret_all(&[line_iterator(call, file, true)?, Value::NIL, Value::NIL, file])
}

/// Its upvalues are the file, the number of formats, whether to close the file, and the formats.
fn line_iterator(mut call: Call, file: Value, closes: bool) -> Result<Value> {
    still_open(handle_of(file).ok_or_else(|| call.type_error(1, TYPE_NAME))?)?;
    let formats = call.args_from(2);
    call.check(formats.len() <= MAX_LINE_FORMATS, MAX_LINE_FORMATS + 2, "too many arguments")?;
    Ok(call.native(next_line, &[&[file, formats.len().into(), closes.into()], formats].concat())?)
}

fn next_line(mut call: Call) -> Outcome {
    let handle = handle_of(call.upvalue(0)).filter(|handle| !handle.borrow().is_closed());
    let handle = handle.ok_or_else(|| Error::message("file is already closed"))?;
    let count = call.upvalue(1).as_integer().unwrap_or(0).clamp(0, MAX_LINE_FORMATS as i64);
    call.resize(1)?;
    for index in 0..count as usize {
        let format = call.upvalue(3 + index);
        call.push(format)?;
    }
    read_then(call, handle, 2, |call, count| {
        let count = count.map_err(|errno| Error::message(errno.message()))?;
        if !call.top_values(count)[0].is_nil() {
            return call.ret_top(count);
        }
        if let Some(handle) = handle_of(call.upvalue(0)).filter(|_| call.upvalue(2).is_truthy()) {
            _ = handle.borrow_mut().close(0);
        }
        call.ret_none()
    })
}
