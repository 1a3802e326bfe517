//! The string library.

mod arithmetic;
mod format;
mod gsub;
mod pack;
mod pattern;
mod search;
pub(crate) mod words;

use super::paced::reserve_results;
use crate::Version;
use crate::bytecode;
use crate::heap::{Allocated, OutOfMemory, Table, deadline, slice_bytes, start_offset};
use crate::vm::{Builtin, Call, Error, Intrinsic, Outcome, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("byte", byte).intrinsic(Intrinsic::StringByte),
    Builtin::new("char", char).intrinsic(Intrinsic::StringChar),
    Builtin::new("dump", dump),
    Builtin::new("find", search::find),
    Builtin::new("format", format::format),
    Builtin::new("gmatch", search::gmatch),
    Builtin::new("gsub", gsub::gsub),
    Builtin::new("len", |call| call.ret(call.str(1)?.len())).intrinsic(Intrinsic::StringLen),
    Builtin::new("lower", |call| flip_case(call, b'A')),
    Builtin::new("match", search::first_match),
    Builtin::new("rep", rep),
    Builtin::new("reverse", reverse),
    Builtin::new("sub", sub).intrinsic(Intrinsic::StringSub),
    Builtin::new("upper", |call| flip_case(call, b'a')),
    Builtin::new("pack", pack::pack),
    Builtin::new("packsize", pack::packsize),
    Builtin::new("unpack", pack::unpack),
];

/// How many bytes are copied or compared, a word at a time, for a unit of fuel.
const BYTES_PER_FUEL: usize = 8;

pub fn library(vm: &mut Vm) -> Allocated<Table> {
    super::library_of(vm, FUNCTIONS)
}

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let library = library(vm)?;
    let metatable = vm.heap.table()?;
    vm.register(metatable, arithmetic::METAMETHODS, &[])?;
    vm.set_field(metatable, "__index", library)?;
    let any_string = vm.string("")?;
    vm.heap.set_metatable(any_string.into(), Some(metatable));
    Ok(library)
}

/// Real Lua's limit on the size of a result, which is more than our memory can hold.
fn max_size(version: Version) -> u64 {
    if version == Version::Lua54 { i32::MAX as u64 } else { i64::MAX as u64 }
}

fn byte(mut call: Call) -> Outcome {
    let (bytes, first) = (call.bytes(1)?, call.integer_or(2, 1)?);
    let bytes = slice_bytes(bytes, first, call.integer_or(3, first)?);
    if let [byte] = *bytes {
        return call.ret(i64::from(byte));
    }
    reserve_results(call, bytes.len(), "string slice too long")?;
    bytes.iter().try_for_each(|&byte| call.push(i64::from(byte)))?;
    call.ret_top(bytes.len())
}

fn char(mut call: Call) -> Outcome {
    let byte = move |number: usize| {
        u8::try_from(call.integer(number)?)
            .map_err(|_| Error::argument(number, "value out of range"))
    };
    if call.count() == 1 {
        let string = call.heap.character(byte(1)?)?;
        return call.ret(string);
    }
    let (count, mut checked) = (call.count(), Ok(()));
    call.spend(count);
    let string = call.heap.string_with(count, |bytes| {
        bytes.fill(0);
        checked = (1..).zip(bytes).try_for_each(|(number, out)| byte(number).map(|it| *out = it));
        Ok(())
    })?;
    checked?;
    call.ret(string)
}

fn dump(call: Call) -> Outcome {
    let Some(closure) = call.arg(1).as_closure() else {
        if call.version() >= Version::Lua55 {
            return Err(Error::argument(1, "Lua function expected"));
        }
        call.function(1)?;
        return Err(Error::message("unable to dump given function"));
    };
    let code = closure.code();
    let name = code.source.map_or(&b"=?"[..], |source| source.bytes());
    let chunk = bytecode::dump(&code.prototype, name, call.arg(2).is_truthy(), call.version())?;
    call.spend(chunk.len());
    call.ret_string(chunk)
}

#[inline]
fn ret_filled(
    mut call: Call,
    len: usize,
    fill: impl FnOnce(&mut [u8]) -> Allocated<()>,
) -> Outcome {
    call.spend(len / BYTES_PER_FUEL);
    let string = call.heap.string_with(len, fill)?;
    call.ret(string)
}

/// Changes the case of the 26 letters from `first` on.
fn flip_case(call: Call, first: u8) -> Outcome {
    let bytes = call.bytes(1)?;
    ret_filled(call, bytes.len(), |out| {
        deadline::in_pieces(out.len(), 1, |piece| {
            words::flip_case(&bytes[piece.clone()], &mut out[piece], first)
        })
    })
}

fn reverse(call: Call) -> Outcome {
    let bytes = call.bytes(1)?;
    ret_filled(call, bytes.len(), |out| {
        deadline::in_pieces(out.len(), 1, |piece| {
            words::reverse(&bytes[bytes.len() - piece.end..][..piece.len()], &mut out[piece])
        })
    })
}

fn rep(call: Call) -> Outcome {
    let (bytes, count) = (call.bytes(1)?, call.integer(2)?);
    let separator = call.optional(3, Call::bytes)?.unwrap_or(&[]);
    let period = bytes.len() + separator.len();
    if count <= 0 || period == 0 {
        return call.ret_string("");
    }
    let total = (period as u64).checked_mul(count as u64);
    let total = (total.filter(|&total| total <= max_size(call.version())))
        .ok_or_else(|| Error::message("resulting string too large"))?;
    let len = usize::try_from(total - separator.len() as u64).map_err(|_| OutOfMemory)?;
    ret_filled(call, len, |out| words::repeat(bytes, separator, out))
}

fn sub(call: Call) -> Outcome {
    let string = call.str(1)?;
    let part = slice_bytes(string.bytes(), call.integer(2)?, call.integer_or(3, -1)?);
    if part.len() == string.len() {
        return call.ret(string);
    }
    call.spend(part.len() / BYTES_PER_FUEL);
    call.ret_string(part)
}
