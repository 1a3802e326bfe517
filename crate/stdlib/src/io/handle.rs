//! Streams as Lua values, and how their operations report.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use super::stream::{BLOCK, Device, Stream};
use crate::c_string;
use crate::heap::{Allocated, OutOfMemory, Table, Value};
use crate::vm::{Call, Errno, Error, Exit, File, OpenMode, Outcome, Result, Vm};

/// The registry's key for the metatable of files, and their `__name`.
pub const TYPE_NAME: &str = "FILE*";

/// It must not stay borrowed across an `await`, where a finalizer may use the file too.
pub type Handle = Rc<RefCell<Stream>>;

pub type Opened = std::result::Result<Box<dyn File>, Errno>;

#[derive(Default)]
struct OpenFiles(Vec<Weak<RefCell<Stream>>>);

pub fn handle_of(value: Value) -> Option<Handle> {
    value.as_userdata()?.data.downcast_ref().cloned()
}

pub fn wrap(vm: &mut Vm, handle: Handle, metatable: Option<Table>) -> Allocated<Value> {
    let value = vm.heap.userdata(handle, 0)?.into();
    vm.heap.set_metatable(value, metatable);
    Ok(value)
}

/// Takes its memory before it calls `open`, so that running out leaves no file behind.
pub fn new_file(
    mut call: Call,
    mode: OpenMode,
    open: &mut dyn FnMut(&mut Vm) -> Opened,
) -> Result<std::result::Result<Value, Errno>> {
    let registry = call.registry;
    let metatable = call.field(registry, TYPE_NAME)?.as_table();
    let handle = Handle::new(Stream::new(Device::Closed, mode).into());
    let value = wrap(&mut call, handle.clone(), metatable)?;
    if let Some(userdata) = value.as_userdata() {
        call.heap.charge_userdata(userdata, 2 * BLOCK)?;
    }
    let file = match open(&mut call) {
        Ok(file) => file,
        Err(Errno::ENOMEM) => return Err(OutOfMemory.into()),
        Err(errno) => return Ok(Err(errno)),
    };
    handle.replace(Stream::new(Device::File(file), mode));
    let OpenFiles(files) = call.library_data();
    if files.len() == files.capacity() {
        files.retain(|file| file.upgrade().is_some_and(|file| !file.borrow().is_closed()));
        files.reserve(files.len());
    }
    files.push(Rc::downgrade(&handle));
    charge_for_files(call)?;
    Ok(Ok(value))
}

/// Writes out what files that are still open hold back. A host calls it when a run ends.
pub fn flush_files(vm: &mut Vm) {
    let OpenFiles(files) = vm.library_data();
    for file in files.iter().filter_map(Weak::upgrade) {
        _ = file.borrow_mut().write_out(BLOCK);
    }
    _ = vm.charge_for_files();
}

pub fn charge_for_files(mut call: Call) -> Result<()> {
    call.charge_for_files().map_err(|_| Error::memory_without_retry())
}

/// Returns nil, a message and the error's number.
pub fn ret_failure(mut call: Call, errno: Errno, path: Option<&[u8]>) -> Outcome {
    let (path, colon) = path.map_or((&[][..], &[][..]), |path| (c_string(path), b": "));
    let message = call.heap.join(&[path, colon, errno.message().as_bytes()]).ok();
    let message = message.filter(|_| errno != Errno::ENOMEM);
    let message = message.ok_or_else(Error::memory_without_retry)?;
    call.ret_all(&[Value::NIL, message.into(), i64::from(errno.0).into()])
}

/// Returns the result of an operation on files.
pub fn ret_result(
    call: Call,
    result: std::result::Result<impl Into<Value>, Errno>,
    path: Option<&[u8]>,
) -> Outcome {
    charge_for_files(call)?;
    match result {
        Ok(value) => call.ret(value),
        Err(errno) => ret_failure(call, errno, path),
    }
}

/// Returns how a command ended.
pub fn ret_exit(mut call: Call, exit: Exit) -> Outcome {
    let (how, code) = match exit {
        Exit::Status(status) => ("exit", status),
        Exit::Signal(signal) => ("signal", signal),
    };
    let how = call.string(how).map_err(|_| Error::memory_without_retry())?;
    let success = (exit == Exit::Status(0)).then_some(true);
    call.ret_all(&[success.into(), how.into(), i64::from(code).into()])
}
