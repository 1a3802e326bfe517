//! Locals, upvalues and user values.

use super::{activation_at, thread_argument};
use crate::heap::{Cell, Gc, Value};
use crate::vm::{Activation, Call, Error, Outcome, Result, Sight};

/// The call that the arguments start with.
fn activation_argument(call: Call) -> Result<Activation> {
    let (thread, first) = thread_argument(call);
    let activation = activation_at(call, thread, call.integer(first)?);
    activation.ok_or_else(|| Error::argument(first, "level out of range"))
}

pub fn getlocal(mut call: Call) -> Outcome {
    let (_, first) = thread_argument(call);
    let number = call.integer(first + 1)?;
    if call.arg(first).is_function() {
        let code = call.arg(first).as_closure().map(|closure| closure.code());
        let parameters =
            code.iter().flat_map(|code| code.prototype.locals.iter().take(code.parameters.into()));
        let name = parameters.zip(1..).find(|&(_, position)| position == number);
        return call.ret(name.map(|(local, _)| call.string(&*local.name)).transpose()?);
    }
    match activation_argument(call)?.local(&mut call, number) {
        Some((name, value)) => call.ret_pair([name?.into(), value]),
        None => call.ret(Value::NIL),
    }
}

pub fn setlocal(mut call: Call) -> Outcome {
    let (_, first) = thread_argument(call);
    let (_, number) = (call.integer(first)?, call.integer(first + 1)?);
    let (activation, value) = (activation_argument(call)?, call.any(first + 2)?);
    let name = activation.set_local(&mut call, number, value);
    call.ret(name.transpose()?)
}

/// The function of an argument, and the index of the upvalue that the next one numbers, if it has it.
fn upvalue_argument(call: Call, first: usize) -> Result<(Value, Option<usize>)> {
    let (number, function) = (call.integer(first + 1)?, call.function(first)?);
    let of_native = function.as_native().map_or(0, |native| native.upvalues().len());
    let count = function.as_closure().map_or(of_native, |closure| closure.cells().len());
    Ok((function, (1..=count as i64).contains(&number).then(|| number as usize - 1)))
}

fn cell_of(function: Value, index: usize) -> Option<Gc<Cell>> {
    Some(function.as_closure()?.cells()[index])
}

fn upvalue_name(mut call: Call, function: Value, index: usize) -> Result<Value> {
    let code = function.as_closure().map(|closure| closure.code());
    let name = code.as_ref().map(|code| code.prototype.captures[index].name.as_deref());
    Ok(call.string(name.map_or("", |name| name.unwrap_or("(no name)")))?.into())
}

pub fn getupvalue(call: Call) -> Outcome {
    let (function, Some(index)) = upvalue_argument(call, 1)? else { return call.ret_none() };
    let of_native = function.as_native().map(|native| native.upvalues()[index]);
    let value = cell_of(function, index).map(|cell| cell.get()).or(of_native);
    call.ret_all(&[upvalue_name(call, function, index)?, value.into()])
}

pub fn setupvalue(mut call: Call) -> Outcome {
    let value = call.any(3).map(|_| call.arg(call.count()))?;
    let (function, Some(index)) = upvalue_argument(call, 1)? else { return call.ret_none() };
    if let Some(cell) = cell_of(function, index) {
        let old = cell.get();
        cell.set(&mut call.heap, value);
        call.observe(|| Sight::UpvalueReplaced(function, index, old));
    } else if let Some(native) = function.as_native() {
        native.set_upvalue(&mut call.heap, index, value);
    }
    call.ret(upvalue_name(call, function, index)?)
}

pub fn upvalueid(mut call: Call) -> Outcome {
    let (function, Some(index)) = upvalue_argument(call, 1)? else { return call.ret(Value::NIL) };
    let (holder, offset) =
        cell_of(function, index).map_or((function, index + 1), |it| (it.into(), 0));
    let address = call.heap.shown_address(holder)?.unwrap_or(0);
    call.ret(Value::light_userdata(address | (offset as u64) << 56))
}

pub fn upvaluejoin(mut call: Call) -> Outcome {
    let existing = |first: usize| {
        let (function, index) = upvalue_argument(call, first)?;
        Ok::<_, Error>((
            function,
            index.ok_or_else(|| Error::argument(first + 1, "invalid upvalue index"))?,
        ))
    };
    let ((target, target_index), (source, source_index)) = (existing(1)?, existing(3)?);
    let target = target.as_closure().ok_or_else(|| Error::argument(1, "Lua function expected"))?;
    let cell =
        cell_of(source, source_index).ok_or_else(|| Error::argument(3, "Lua function expected"))?;
    let old = target.cells()[target_index].get();
    target.replace_cell(&mut call.heap, target_index, cell);
    call.observe(|| Sight::UpvalueReplaced(target.into(), target_index, old));
    call.ret_none()
}

fn user_value_index(call: Call, number: usize) -> Result<usize> {
    Ok(usize::try_from(call.integer_or(number, 1)?.wrapping_sub(1)).unwrap_or(usize::MAX))
}

pub fn getuservalue(call: Call) -> Outcome {
    let index = user_value_index(call, 2)?;
    match call.arg(1).as_userdata().and_then(|it| it.user_values.get(index).copied()) {
        Some(value) => call.ret_all(&[value, true.into()]),
        None => call.ret(Value::NIL),
    }
}

pub fn setuservalue(mut call: Call) -> Outcome {
    let index = user_value_index(call, 3)?;
    let mut userdata = call.arg(1).as_userdata().ok_or_else(|| call.type_error(1, "userdata"))?;
    let value = call.any(2)?;
    let Some(slot) = userdata.user_values.get_mut(index) else { return call.ret(Value::NIL) };
    *slot = value;
    call.heap.barrier(userdata.object(), value);
    call.ret(userdata)
}
