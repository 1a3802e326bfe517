//! The coroutine library.

use crate::Version;
use crate::heap::Value;
use crate::vm::{
    Builtin, Call, CoroutineStatus, Error, Intrinsic, Outcome, Result, Resumed, ThreadRef,
};

pub const FUNCTIONS: &[Builtin] = &[
    Builtin::new("create", create),
    Builtin::new("resume", resume).intrinsic(Intrinsic::SwitchThread),
    Builtin::new("running", running),
    Builtin::new("status", status),
    Builtin::new("wrap", wrap),
    Builtin::new("yield", |call| call.ret_from_yield(call.count()))
        .intrinsic(Intrinsic::SwitchThread),
    Builtin::new("isyieldable", isyieldable),
    Builtin::new("close", close),
];

fn create(mut call: Call) -> Outcome {
    let function = call.function(1)?;
    let thread = call.new_coroutine(function)?;
    call.ret(thread)
}

fn resume(call: Call) -> Outcome {
    call.resume_then(call.coroutine(1)?, call.count() - 1, report)
}

/// The results follow the slot of the coroutine, which is free for the status by now.
fn report(call: Call, resumed: Resumed) -> Outcome {
    match resumed {
        Ok(count) => {
            call.set_slot(1, true);
            call.ret_top(count + 1)
        }
        Err(error) => call.ret_all(&[false.into(), error]),
    }
}

fn running(call: Call) -> Outcome {
    call.ret_all(&[call.thread().into(), call.thread().is_main.into()])
}

fn status(call: Call) -> Outcome {
    call.ret_string(call.coroutine_status(call.coroutine(1)?).name())
}

fn wrap(mut call: Call) -> Outcome {
    let function = call.function(1)?;
    let thread = call.new_coroutine(function)?;
    let wrapper = Builtin::new("", resume_wrapped).intrinsic(Intrinsic::SwitchThread);
    let wrapper = call.builtin(wrapper, &[thread.into()])?;
    call.ret(wrapper)
}

fn wrapped(call: Call) -> Result<ThreadRef> {
    call.upvalue(0).as_thread().ok_or_else(|| Error::message("cannot resume dead coroutine"))
}

fn resume_wrapped(call: Call) -> Outcome {
    call.resume_then(wrapped(call)?, call.count(), |call, resumed| match resumed {
        Ok(count) => call.ret_top(count),
        Err(_) if wrapped(call)?.has_failed() => call
            .close_then(wrapped(call)?, |call, closed| Err(propagate(call, closed.err().into()))),
        Err(error) => Err(propagate(call, error)),
    })
}

fn propagate(call: Call, error: Value) -> Error {
    match error.as_string() {
        Some(message) if !call.is_memory_error(error) => Error::message(message.bytes()),
        _ => Error::value(error),
    }
}

fn thread_or_running(call: Call) -> Result<ThreadRef> {
    if call.count() == 0 { Ok(call.thread()) } else { call.coroutine(1) }
}

fn isyieldable(call: Call) -> Outcome {
    call.ret(call.is_yieldable(thread_or_running(call)?))
}

fn close(call: Call) -> Outcome {
    let may_close_itself = call.version() >= Version::Lua55;
    let thread = if may_close_itself { thread_or_running(call)? } else { call.coroutine(1)? };
    match call.coroutine_status(thread) {
        CoroutineStatus::Suspended | CoroutineStatus::Dead => {}
        CoroutineStatus::Running if may_close_itself && !thread.is_main => {}
        CoroutineStatus::Running if may_close_itself => {
            return Err(Error::message("cannot close main thread"));
        }
        status => {
            return Err(Error::message(format!("cannot close a {} coroutine", status.name())));
        }
    }
    call.close_then(thread, |call, closed| match closed {
        Ok(_) => call.ret(true),
        Err(error) => call.ret_all(&[false.into(), error]),
    })
}
