//! The table library.

mod concat;
mod list;
mod sort;

use crate::Version;
use crate::heap::{Allocated, Event, Table, Value, deadline};
use crate::vm::{Builtin, Call, Error, Intrinsic, Outcome, Result, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("concat", concat::concat),
    Builtin::new("insert", insert).intrinsic(Intrinsic::TableInsert),
    Builtin::new("pack", pack),
    Builtin::new("unpack", unpack),
    Builtin::new("remove", remove).intrinsic(Intrinsic::TableRemove),
    Builtin::new("move", move_items),
    Builtin::new("sort", sort::sort),
];

const READ_AND_WRITE: &[Event] = &[Event::Index, Event::NewIndex, Event::Len];
/// Real Lua's limit on the hash part of a table.
const MAX_FIELDS: usize = 1 << 30;

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let library = super::library_of(vm, FUNCTIONS)?;
    if vm.version() >= Version::Lua55 {
        vm.register(library, &[Builtin::new("create", create)], &[])?;
    }
    Ok(library)
}

fn create(mut call: Call) -> Outcome {
    let (items, fields) = (call.integer(1)?, call.integer_or(2, 0)?);
    let size = |number, size: i64| {
        call.check((0..=i32::MAX.into()).contains(&size), number, "out of range")
            .map(|()| size as usize)
    };
    let (items, fields) = (size(1, items)?, size(2, fields)?);
    if fields > MAX_FIELDS {
        return Err(Error::runtime("table overflow"));
    }
    let table = call.heap.table_with_capacity(items, fields)?;
    call.spend(items + fields);
    call.ret(table)
}

/// Where `insert` puts its value in a list whose first free index is `end`.
#[inline]
fn insertion_point(call: Call, end: i64) -> Result<i64> {
    match call.count() {
        2 => Ok(end),
        3 => {
            let position = call.integer(2)?;
            call.check(
                (position as u64).wrapping_sub(1) < end as u64,
                2,
                "position out of bounds",
            )?;
            Ok(position)
        }
        _ => Err(Error::message("wrong number of arguments to 'insert'")),
    }
}

fn insert(mut call: Call) -> Outcome {
    let value = call.arg(call.count());
    if let Some(table) = list::plain(call.arg(1)) {
        let end = table.border().wrapping_add(1);
        let position = insertion_point(call, end)?;
        if position == end {
            table.set_integer(&mut call.heap, end, value)?;
            return call.ret_none();
        }
        if let Some(&mut [.., last]) = list::stretch(table, position, end.wrapping_sub(1)) {
            // The one step that can fail comes first.
            table.set_integer(&mut call.heap, end, last)?;
            if let Some(items) = list::stretch(table, position, end - 1) {
                call.heap.before_reordering(table)?;
                list::shift(call, items, true)?;
                table.set_integer(&mut call.heap, position, value)?;
                return call.ret_none();
            }
            table.set_integer(&mut call.heap, end, Value::NIL)?;
        }
    }
    let list = list::check(call, 1, READ_AND_WRITE)?;
    call.spawn(async move {
        let end = list::length(call, list).await?.wrapping_add(1);
        let position = insertion_point(call, end)?;
        let (to, count) = (position.wrapping_add(1), end.saturating_sub(position));
        list::copy(call, (list, position), (list, to), count, true).await?;
        call.set(list, position.into(), value).await?;
        call.ret_none()
    })
}

#[inline]
fn removal_point(call: Call, len: i64) -> Result<i64> {
    let position = call.integer_or(2, len)?;
    let is_inside = position == len || (position as u64).wrapping_sub(1) <= len as u64;
    call.check(is_inside, 2, "position out of bounds").map(|()| position)
}

fn remove(mut call: Call) -> Outcome {
    if let Some(table) = list::plain(call.arg(1)) {
        let len = table.border();
        let position = removal_point(call, len)?;
        if let Some(items @ &mut [removed, ..]) = list::stretch(table, position, len) {
            if items.len() > 1 {
                call.heap.before_reordering(table)?;
            }
            list::shift(call, items, false)?;
            items[items.len() - 1] = Value::NIL;
            return call.ret(removed);
        }
        if table.metatable.is_none() && position >= len {
            let removed = table.get_integer(position);
            table.set_integer(&mut call.heap, position, Value::NIL)?;
            return call.ret(removed);
        }
    }
    let list = list::check(call, 1, READ_AND_WRITE)?;
    call.spawn(async move {
        let len = list::length(call, list).await?;
        let position = removal_point(call, len)?;
        let removed = list::get(call, list, position).await?;
        call.push(removed)?;
        let (from, count) = (position.wrapping_add(1), len.saturating_sub(position));
        list::copy(call, (list, from), (list, position), count, false).await?;
        call.set(list, position.max(len).into(), Value::NIL).await?;
        call.ret_top(1)
    })
}

fn move_items(call: Call) -> Outcome {
    let (first, last, to) = (call.integer(2)?, call.integer(3)?, call.integer(4)?);
    let target_number = if call.arg(5).is_nil() { 1 } else { 5 };
    let source = list::check(call, 1, &[Event::Index])?;
    let target = list::check(call, target_number, &[Event::NewIndex])?;
    if last < first {
        return call.ret(target);
    }
    let count = last.checked_sub(first).and_then(|gap| gap.checked_add(1));
    let count = count.ok_or_else(|| Error::argument(3, "too many elements to move"))?;
    call.check(to.checked_add(count - 1).is_some(), 4, "destination wrap around")?;
    if move_in_place(call, (source, first), (target, to), count)? {
        return call.ret(target);
    }
    call.spawn(async move {
        let is_backward = (first < to && to <= last)
            && (target_number == 1 || call.compare(Event::Eq, source, target).await?);
        // Of a list that starts at 0, only the first item is outside the array part.
        let head = i64::from(first.min(to) == 0);
        for is_head in [!is_backward, is_backward] {
            let (offset, count) = if is_head { (0, head) } else { (head, count - head) };
            let (from, into) =
                ((source, first.wrapping_add(offset)), (target, to.wrapping_add(offset)));
            if count > 0 && !move_in_place(call, from, into, count)? {
                list::copy(call, from, into, count, is_backward).await?;
            }
        }
        call.ret(target)
    })
}

/// Says whether both ranges could be had in array parts.
fn move_in_place(
    mut call: Call,
    (source, first): (Value, i64),
    (target, to): (Value, i64),
    count: i64,
) -> Result<bool> {
    let Some((source, target)) = list::plain(source).zip(list::plain(target)) else {
        return Ok(false);
    };
    let room = target.items().len();
    if !(1..=room as i64 + 1).contains(&to)
        || list::stretch(source, first, first + (count - 1)).is_none()
    {
        return Ok(false);
    }
    let (from, to, count) = (first as usize - 1, to as usize - 1, count as usize);
    if to + count > room {
        target.reserve_items(&mut call.heap, (to + count).max(room * 2))?;
    }
    call.spend(count);
    if source == target {
        call.heap.before_reordering(target)?;
        list::move_items(target.items(), from, to, count)?;
        return Ok(true);
    }
    deadline::in_pieces(count, size_of::<Value>(), |piece| {
        for (item, &value) in
            target.items()[to + piece.start..].iter_mut().zip(&source.items()[from..][piece])
        {
            *item = value;
            call.heap.barrier(target.object(), value);
        }
    })?;
    Ok(true)
}

fn pack(mut call: Call) -> Outcome {
    let values = call.args_from(1);
    call.spend(values.len());
    let table = call.heap.table_with_capacity(values.len(), 1)?;
    table.items().iter_mut().zip(values).for_each(|(item, value)| *item = *value);
    call.set_field(table, "n", values.len())?;
    call.ret(table)
}

#[inline]
fn unpacked_count(call: Call, first: i64, last: i64) -> Result<usize> {
    let count = if last < first { 0 } else { last.abs_diff(first).saturating_add(1) };
    let count = usize::try_from(count).ok().filter(|&count| call.can_hold(count));
    count.ok_or_else(|| Error::message("too many results to unpack"))
}

fn unpack(mut call: Call) -> Outcome {
    let (list, first) = (call.arg(1), call.integer_or(2, 1)?);
    let last = call.optional(3, Call::integer)?;
    if let Some(table) = list::plain(list) {
        let last = last.unwrap_or_else(|| table.border());
        let count = unpacked_count(call, first, last)?;
        call.spend(count);
        call.reserve(count).map_err(Error::with_retry)?;
        if let Some(items) = list::stretch(table, first, last) {
            return call.ret_all(items);
        }
        if table.metatable.is_none() {
            (first..=last).try_for_each(|index| call.push(table.get_integer(index)))?;
            return call.ret_top(count);
        }
    }
    call.spawn(async move {
        let last = match last {
            Some(last) => last,
            None => list::length(call, list).await?,
        };
        let count = unpacked_count(call, first, last)?;
        for index in first..=last {
            let value = match list::get_at_once(call, list, index) {
                Some(value) => value,
                None => list::get(call, list, index).await?,
            };
            call.push(value)?;
        }
        call.ret_top(count)
    })
}
