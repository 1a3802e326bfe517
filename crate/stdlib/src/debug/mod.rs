//! The debug library.

mod info;
mod variables;

use super::basic::metatable_argument;
use super::io::{Format, read_stdin};
use super::tostring::to_text;
use super::{Chunk, LoadError, library_of, load, registry_table};
use crate::Version;
use crate::heap::{Allocated, OutOfMemory, Table, Value};
use crate::vm::{Activation, Builtin, Call, Outcome, Protection, ThreadRef, Vm, hook_mask};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("debug", debug),
    Builtin::new("getuservalue", variables::getuservalue),
    Builtin::new("gethook", gethook),
    Builtin::new("getinfo", info::getinfo).needs_frames(),
    Builtin::new("getlocal", variables::getlocal).needs_frames(),
    Builtin::new("getregistry", |call| call.ret(call.registry)),
    Builtin::new("getmetatable", |call| call.ret(call.heap.metatable_of(call.any(1)?))),
    Builtin::new("getupvalue", variables::getupvalue),
    Builtin::new("upvaluejoin", variables::upvaluejoin).needs_frames(),
    Builtin::new("upvalueid", variables::upvalueid),
    Builtin::new("setuservalue", variables::setuservalue),
    Builtin::new("sethook", sethook).needs_frames(),
    Builtin::new("setlocal", variables::setlocal).needs_frames(),
    Builtin::new("setmetatable", setmetatable).needs_frames(),
    Builtin::new("setupvalue", variables::setupvalue).needs_frames(),
    Builtin::new("traceback", traceback).needs_frames(),
];

/// Lua 5.4 keeps it for old programs. It changes nothing, and gives the fixed limit.
const SET_C_STACK_LIMIT: Builtin =
    Builtin::new("setcstacklimit", |call| call.integer(1).and_then(|_| call.ret(200i64)));

/// The registry's key for a weak table from threads to their hooks.
const HOOKS_KEY: &[u8] = b"_HOOKKEY";
const HOOK_LETTERS: [(u8, u8); 3] =
    [(b'c', hook_mask::CALL), (b'r', hook_mask::RETURN), (b'l', hook_mask::LINE)];

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let library = library_of(vm, FUNCTIONS)?;
    if vm.version() == Version::Lua54 {
        vm.register(library, &[SET_C_STACK_LIMIT], &[])?;
    }
    Ok(library)
}

/// The thread that the arguments may start with, and the number of the first argument after it.
fn thread_argument(call: Call) -> (ThreadRef, usize) {
    call.arg(1).as_thread().map_or((call.thread(), 1), |thread| (thread, 2))
}

fn activation_at(mut call: Call, thread: ThreadRef, level: i64) -> Option<Activation> {
    call.activation(thread, level.try_into().ok()?)
}

fn setmetatable(mut call: Call) -> Outcome {
    let (value, metatable) = (call.arg(1), metatable_argument(call)?);
    call.heap.set_metatable(value, metatable);
    call.ret(value)
}

fn sethook(mut call: Call) -> Outcome {
    let (thread, first) = thread_argument(call);
    let (mut mask, mut count) = (0, 0);
    let hook = call.arg(first);
    if !hook.is_nil() {
        let letters = call.c_bytes(first + 1)?;
        call.function(first)?;
        count = call.integer_or(first + 2, 0)?.clamp(0, i32::MAX.into()) as u32;
        mask = HOOK_LETTERS.iter().filter(|it| letters.contains(&it.0)).map(|it| it.1).sum();
        mask |= if count > 0 { hook_mask::COUNT } else { 0 };
    }
    call.set_hook(thread, hook, mask, count);
    let (hooks, weak_keys) = (registry_table(&mut call, HOOKS_KEY)?, call.string("k")?);
    call.set_field(hooks, "__mode", weak_keys)?;
    call.heap.set_metatable(hooks.into(), Some(hooks));
    hooks.set(&mut call.heap, thread.into(), hook)?;
    call.ret_none()
}

fn gethook(mut call: Call) -> Outcome {
    let hook = thread_argument(call).0.hook;
    let mask = hook.mask | hook.inherited_mask;
    if mask == 0 {
        return call.ret(Value::NIL);
    }
    let letters: Vec<u8> =
        HOOK_LETTERS.iter().filter(|it| mask & it.1 != 0).map(|it| it.0).collect();
    call.ret_all(&[hook.function, call.string(letters)?.into(), i64::from(hook.count).into()])
}

fn traceback(mut call: Call) -> Outcome {
    let (thread, first) = thread_argument(call);
    if !call.arg(first).is_text() && !call.arg(first).is_nil() {
        return call.ret(call.arg(first));
    }
    let message = call.optional(first, Call::c_bytes)?;
    let level = call.integer_or(first + 1, i64::from(thread == call.thread()))?;
    let calls = call.traceback(thread, usize::try_from(level).unwrap_or(usize::MAX));
    let line_break: &[u8] = if message.is_some() { b"\n" } else { b"" };
    call.ret(call.heap.join(&[message.unwrap_or_default(), line_break, &calls])?)
}

fn debug(mut call: Call) -> Outcome {
    call.spawn(async move {
        loop {
            call.resize(0)?;
            call.write_stderr(b"lua_debug> ");
            let line = read_stdin(call, Format::Line { keeps_end: true }).await?;
            let Some(source) = line.filter(|line| line.bytes() != b"cont\n") else {
                return call.ret_none();
            };
            let (name, environment) =
                (call.string("=(debug command)")?, call.default_environment());
            let error = match load(
                &mut call,
                Chunk { source, name, mode: b"bt", is_file: false },
                environment,
            ) {
                Ok(command) => {
                    call.push(command)?;
                    call.call_protected(0, Some(0), Protection::Plain).await.err()
                }
                Err(LoadError::Refused { message, .. }) => Some(message.into()),
                Err(LoadError::Memory) => return Err(OutOfMemory.into()),
            };
            if let Some(error) = error {
                let text = to_text(call, error).await?;
                call.write_stderr(text.bytes());
                call.write_stderr(b"\n");
            }
        }
    })
}
