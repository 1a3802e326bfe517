//! Any value as text, the way `tostring` gives it.

use crate::heap::{Event, Str, Tag, Value};
use crate::vm::{Call, Error, Outcome, Protection, Result, Vm};

/// `None` if the value's `__tostring` has to be called.
#[inline]
pub fn plain_text(vm: &mut Vm, value: Value) -> Result<Option<Str>> {
    if !vm.heap.metamethod(value, Event::ToString).is_nil() {
        return Ok(None);
    }
    if vm.has_observer() {
        vm.ask(value, Event::ToString);
    }
    value.as_string().map_or_else(|| raw_text(vm, value), Ok).map(Some)
}

/// The result is in no slot.
pub async fn to_text(mut call: Call, value: Value) -> Result<Str> {
    if let Some(text) = plain_text(&mut call, value)? {
        return Ok(text);
    }
    let handler = call.ask(value, Event::ToString);
    let result = call.call(handler, [value]).await?;
    handler_text(call, result)
}

/// `tostring`.
pub fn tostring(mut call: Call) -> Outcome {
    let value = call.any(1)?;
    if let Some(text) = plain_text(&mut call, value)? {
        return call.ret(text);
    }
    // A task is what stops the handler from yielding, so none is needed where nothing can.
    if call.is_yieldable(call.thread()) {
        return call.spawn(async move { call.ret(to_text(call, value).await?) });
    }
    let handler = call.ask(value, Event::ToString);
    call.push(handler)?;
    call.push(value)?;
    call.call_then(1, Protection::None, |call, resumed| {
        call.ret(handler_text(call, call.top_values(resumed.unwrap_or(0)).first().copied().into())?)
    })
}

fn handler_text(mut call: Call, result: Value) -> Result<Str> {
    if !result.is_text() {
        return Err(Error::message("'__tostring' must return a string"));
    }
    raw_text(&mut call, result)
}

/// Runs no metamethod, though it does show `__name`.
pub fn raw_text(vm: &mut Vm, value: Value) -> Result<Str> {
    if let Some(number) = value.as_number() {
        let text = vm.numeral(number);
        return Ok(vm.string(text.as_bytes())?);
    }
    Ok(match (value.as_string(), value.tag()) {
        (Some(text), _) => text,
        (_, Tag::Nil) => vm.string("nil")?,
        (_, Tag::False) => vm.string("false")?,
        (_, Tag::True) => vm.string("true")?,
        _ => {
            let name = vm.ask(value, Event::Name).as_string();
            let kind = name.map_or(value.type_name().as_bytes(), Str::bytes);
            let address = address_text(vm, value)?;
            vm.heap.join(&[kind, b": ", address.as_bytes()])?
        }
    })
}

/// What `%p` shows.
pub fn address_text(vm: &mut Vm, value: Value) -> Result<String> {
    let address = vm.heap.shown_address(value)?;
    Ok(address.map_or_else(|| "(null)".into(), |address| format!("0x{address:08x}")))
}
