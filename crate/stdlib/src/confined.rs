//! The libraries for code that is not trusted. Every table here is new, and nothing in them leads
//! to an object that other code uses.

use super::{Library, base, basic, loading, os, random};
use crate::heap::{Allocated, Event, Table, Value};
use crate::vm::{Builtin, Call, Intrinsic, Outcome, Vm};

const WITHHELD: &[&str] = &["collectgarbage", "dofile", "loadfile", "warn"];
const OS_FUNCTIONS: &[&str] = &["clock", "date", "difftime", "time"];
const WHOLE_LIBRARIES: &[Library] =
    &[Library::Coroutine, Library::Math, Library::Table, Library::Utf8];

/// What every environment is a copy of. Functions with no state of their own are shared.
#[derive(Default)]
struct Model(Option<Table>);

/// Fills an environment. If it `has_neighbours`, its finalizers must not take their time.
pub fn open(vm: &mut Vm, environment: Table, has_neighbours: bool) -> Allocated<()> {
    for (name, mut value) in model(vm)?.pairs() {
        if let Some(library) = value.as_table() {
            let copy = vm.heap.table_with_capacity(0, library.pairs().count())?;
            library.pairs().try_for_each(|(name, value)| set(vm, copy, name, value))?;
            value = copy.into();
        }
        set(vm, environment, name, value)?;
    }
    if let Some(math) = vm.field(environment, "math")?.as_table() {
        random::register(vm, math)?;
    }
    vm.register(environment, &[Builtin::new("load", load).needs_frames()], &[environment.into()])?;
    if has_neighbours {
        let setmetatable = Builtin::new("setmetatable", setmetatable);
        vm.register(environment, &[setmetatable.intrinsic(Intrinsic::SetMetatable)], &[])?;
    }
    vm.set_field(environment, "_G", environment)
}

fn set(vm: &mut Vm, table: Table, name: Value, value: Value) -> Allocated<()> {
    name.as_string().map_or(Ok(()), |name| table.set_name(&mut vm.heap, name, value))
}

fn model(vm: &mut Vm) -> Allocated<Table> {
    if let Model(Some(model)) = vm.library_data() {
        return Ok(*model);
    }
    let model = vm.heap.table()?;
    base::open_in(vm, model)?;
    WITHHELD.iter().try_for_each(|name| vm.set_field(model, name, Value::NIL))?;
    let getmetatable = Builtin::new("getmetatable", getmetatable);
    vm.register(model, &[getmetatable.intrinsic(Intrinsic::GetMetatable)], &[])?;
    for library in WHOLE_LIBRARIES {
        let table = library.open(vm)?;
        vm.set_field(model, library.name(), table)?;
    }
    let (os, string) = (vm.heap.table()?, super::string::library(vm)?);
    for function in os::FUNCTIONS.iter().filter(|function| OS_FUNCTIONS.contains(&function.name)) {
        vm.register(os, &[*function], &[])?;
    }
    vm.set_field(string, "dump", Value::NIL)?;
    vm.set_field(model, "os", os)?;
    vm.set_field(model, "string", string)?;
    let any_string = vm.string("")?.into();
    if vm.heap.metatable_of(any_string).is_none() {
        Library::String.open(vm)?;
    }
    separate_methods(vm, any_string)?;
    vm.heap.pin(model.object());
    *vm.library_data() = Model(Some(model));
    Ok(model)
}

/// All code shares the methods of strings, and `dump` would show what is inside any function. So
/// they move to a table without it, which still finds what the host adds to `string` later.
fn separate_methods(vm: &mut Vm, any_string: Value) -> Allocated<()> {
    let library = vm.heap.metamethod(any_string, Event::Index).as_table();
    let Some((metatable, library)) = vm.heap.metatable_of(any_string).zip(library) else {
        return Ok(());
    };
    let (methods, fallback) = (vm.heap.table()?, vm.heap.table()?);
    for (name, method) in library.pairs().filter(|&(name, _)| !is_dump(name)) {
        set(vm, methods, name, method)?;
    }
    vm.register(fallback, &[Builtin::new("__index", added_method)], &[library.into()])?;
    vm.heap.set_metatable(methods.into(), Some(fallback));
    vm.set_field(metatable, "__index", methods)
}

fn is_dump(name: Value) -> bool {
    name.as_string().is_some_and(|name| name.bytes() == b"dump")
}

fn added_method(call: Call) -> Outcome {
    let library = call.upvalue(0).as_table().filter(|_| !is_dump(call.arg(2)));
    call.ret(library.map(|library| library.get(call.arg(2))))
}

/// Only a table's metatable is its own: the others are shared by a whole type.
fn getmetatable(call: Call) -> Outcome {
    if call.any(1)?.as_table().is_some() {
        return basic::getmetatable(call);
    }
    call.ret(Value::NIL)
}

fn setmetatable(mut call: Call) -> Outcome {
    let table = call.table(1)?.object();
    let had_finalizer = table.has(crate::heap::flag::FINALIZABLE);
    let results = basic::setmetatable(call)?;
    if !had_finalizer {
        call.heap.make_finalizer_transient(table);
    }
    Ok(results)
}

fn load(call: Call) -> Outcome {
    let environment = if call.count() >= 4 { call.arg(4) } else { call.upvalue(0) };
    let allows_text = call.optional(3, Call::c_bytes)?.is_none_or(|mode| mode.contains(&b't'));
    loading::load_with(call, if allows_text { b"t" } else { b"" }, environment)
}
