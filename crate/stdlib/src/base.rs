//! The base library: its list, and the functions that write.

use super::paced::MAX_WRITE;
use super::tostring::{plain_text, to_text, tostring};
use super::{basic, garbage, loading};
use crate::heap::{Allocated, Table, Tag, Value};
use crate::vm::{Buffer, Builtin, Call, Intrinsic, Outcome, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("assert", basic::assert).intrinsic(Intrinsic::Assert),
    Builtin::new("collectgarbage", garbage::collectgarbage).needs_frames(),
    Builtin::new("dofile", loading::dofile),
    Builtin::new("error", basic::error),
    Builtin::new("getmetatable", basic::getmetatable).intrinsic(Intrinsic::GetMetatable),
    Builtin::new("ipairs", basic::ipairs).intrinsic(Intrinsic::Ipairs),
    Builtin::new("loadfile", loading::loadfile).needs_frames(),
    Builtin::new("load", loading::load).needs_frames(),
    Builtin::new("pairs", basic::pairs).intrinsic(Intrinsic::Pairs),
    Builtin::new("pcall", basic::pcall),
    Builtin::new("print", print),
    Builtin::new("warn", warn),
    Builtin::new("rawequal", basic::rawequal).intrinsic(Intrinsic::RawEqual),
    Builtin::new("rawlen", basic::rawlen).intrinsic(Intrinsic::RawLen),
    Builtin::new("rawget", basic::rawget).intrinsic(Intrinsic::RawGet),
    Builtin::new("rawset", basic::rawset).intrinsic(Intrinsic::RawSet),
    Builtin::new("select", basic::select).intrinsic(Intrinsic::Select),
    Builtin::new("setmetatable", basic::setmetatable).intrinsic(Intrinsic::SetMetatable),
    Builtin::new("tonumber", basic::tonumber).intrinsic(Intrinsic::ToNumber),
    Builtin::new("tostring", tostring).intrinsic(Intrinsic::ToString),
    Builtin::new("type", basic::type_of).intrinsic(Intrinsic::Type),
    Builtin::new("xpcall", basic::xpcall),
];

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    open_in(vm, vm.globals).map(|()| vm.globals)
}

pub fn open_in(vm: &mut Vm, environment: Table) -> Allocated<()> {
    if vm.known.next.is_nil() {
        make_known(vm)?;
    }
    vm.register(environment, FUNCTIONS, &[])?;
    vm.set_field(environment, "next", vm.known.next)?;
    let version = vm.heap.join(&[b"Lua ", vm.version().number().as_bytes()])?;
    vm.set_field(environment, "_VERSION", version)
}

fn make_known(vm: &mut Vm) -> Allocated<()> {
    let next = vm.builtin(Builtin::new("next", basic::next).intrinsic(Intrinsic::Next), &[])?;
    let step =
        vm.builtin(Builtin::new("", basic::ipairs_step).intrinsic(Intrinsic::IpairsStep), &[])?;
    let mut type_names = vm.known.type_names;
    for tag in Tag::ALL {
        type_names[tag as usize] = vm.string(tag.type_name())?.into();
    }
    (vm.known.next, vm.known.ipairs_step, vm.known.type_names) = (next, step, type_names);
    let known = [vm.known.next, vm.known.ipairs_step].into_iter().chain(vm.known.type_names);
    known.filter_map(Value::as_object).for_each(|object| vm.heap.pin(object));
    Ok(())
}

fn print(mut call: Call) -> Outcome {
    const MAX_COPIED: usize = 4096;
    let mut line = Buffer::new(call);
    for number in 1..=call.count() {
        let value = call.arg(number);
        let Some(text) = plain_text(&mut call, value)?.filter(|it| it.len() <= MAX_COPIED) else {
            return call.spawn(print_in_parts(call));
        };
        line.extend(if number > 1 { b"\t" } else { b"" })?;
        line.extend(text.bytes())?;
    }
    line.push(b'\n')?;
    call.write_stdout(&line);
    call.heap.fuel.spend(line.len());
    call.ret_none()
}

/// A handler may print too, or fail, so each value goes out as soon as it is known.
async fn print_in_parts(mut call: Call) -> Outcome {
    for number in 1..=call.count() {
        let text = to_text(call, call.arg(number)).await?;
        if number > 1 {
            call.write_stdout(b"\t");
        }
        call.set_slot(number, text);
        for piece in text.bytes().chunks(MAX_WRITE) {
            call.write_stdout(piece);
            call.heap.fuel.spend(piece.len());
            call.breathe().await;
        }
    }
    call.write_stdout(b"\n");
    call.ret_none()
}

fn warn(mut call: Call) -> Outcome {
    let mut message = Buffer::new(call);
    for number in 1..=call.count().max(1) {
        message.extend(call.c_bytes(number)?)?;
    }
    match &*message {
        b"@on" | b"@off" if call.count() == 1 => call.set_warnings(&*message == b"@on"),
        [b'@', ..] if call.count() == 1 => {}
        message => call.warn(message),
    }
    call.ret_none()
}
