//! The two ways to a list's items: in place when no metamethod can tell, or else one by one.

use crate::heap::{Allocated, Event, Table, Value, deadline};
use crate::vm::{Call, Error, Result};

/// A table, or any value that has all these metamethods.
pub fn check(call: Call, number: usize, events: &[Event]) -> Result<Value> {
    let value = call.arg(number);
    let has = |&event: &Event| !call.heap.metamethod(value, event).is_nil();
    let is_list = value.as_table().is_some() || events.iter().all(has);
    if is_list { Ok(value) } else { Err(call.type_error(number, "table")) }
}

#[inline(always)]
fn may_have(table: Table, events: u8) -> bool {
    table.metatable.is_some_and(|metatable| metatable.events() & events != 0)
}

/// A table whose length and stores are raw.
#[inline(always)]
pub fn plain(value: Value) -> Option<Table> {
    value.as_table().filter(|&table| !may_have(table, Event::Len.bit() | Event::NewIndex.bit()))
}

/// The items from `first` to `last`, if they lie in the array part and reading them is raw.
#[inline(always)]
pub fn stretch<'a>(table: Table, first: i64, last: i64) -> Option<&'a mut [Value]> {
    let start = usize::try_from(first).ok()?.checked_sub(1)?;
    let items = table.items().get_mut(start..usize::try_from(last).ok()?)?;
    let asks = may_have(table, Event::Index.bit()) && items.iter().any(|item| item.is_nil());
    (!asks).then_some(items)
}

pub async fn length(mut call: Call, list: Value) -> Result<i64> {
    let length = call.length(list).await?;
    let length = call.to_number(length).and_then(|number| number.to_integer());
    length.ok_or_else(|| Error::message("object length is not an integer"))
}

/// `list[index]`, after a safe point.
pub async fn get(call: Call, list: Value, index: i64) -> Result<Value> {
    call.spend(4);
    call.breathe().await;
    call.get(list, index.into()).await
}

/// As `get`, if that takes no call and no safe point. Polling a future costs more than the rest.
pub fn get_at_once(mut call: Call, list: Value, index: i64) -> Option<Value> {
    let (table, mut item) = (list.as_table()?, Value::NIL);
    let is_due = call.spend(4) || call.has_observer();
    (!is_due && call.get_keyed(table, index.into(), &mut item)).then_some(item)
}

/// Copies `count` items one by one, starting from the last if `is_backward`.
pub async fn copy(
    mut call: Call,
    (source, from): (Value, i64),
    (target, to): (Value, i64),
    count: i64,
    is_backward: bool,
) -> Result<()> {
    for step in 0..count {
        let offset = if is_backward { count - 1 - step } else { step };
        let (from, to) = (from.wrapping_add(offset), to.wrapping_add(offset).into());
        let value = match get_at_once(call, source, from) {
            Some(value) => value,
            None => get(call, source, from).await?,
        };
        let table = target.as_table().filter(|_| !call.has_observer());
        if !table.is_some_and(|table| call.put_index(table, to, value)) {
            call.set(target, to, value).await?;
        }
    }
    Ok(())
}

/// As `copy_within`.
pub fn move_items(items: &mut [Value], from: usize, to: usize, count: usize) -> Allocated<()> {
    deadline::in_pieces(count, size_of::<Value>(), |piece| {
        let start = if to > from { count - piece.end } else { piece.start };
        items.copy_within(from + start..from + start + piece.len(), to + start);
    })
}

/// Moves the items by one place. A few move faster without `memory.copy`.
#[inline]
pub fn shift(call: Call, items: &mut [Value], is_upward: bool) -> Allocated<()> {
    let len = items.len();
    call.spend(len / 2);
    match (len, is_upward) {
        (..=12, true) => (1..len).rev().for_each(|index| items[index] = items[index - 1]),
        (..=12, false) => (1..len).for_each(|index| items[index - 1] = items[index]),
        (_, true) => return move_items(items, 0, 1, len - 1),
        (_, false) => return move_items(items, 1, 0, len - 1),
    }
    Ok(())
}
