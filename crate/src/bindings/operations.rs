//! What JavaScript can do to a state: each operation takes a list of values, and leaves another.

use wasm_bindgen::prelude::wasm_bindgen;

use super::protocol::Refusal;
use crate::engine::{self, Engine, chore};
use crate::heap::{StoreError, Table, Value};
use crate::stdlib::{self, Chunk, LoadError, tostring};
use crate::vm::Lookup;

/// Each is listed with what it takes. An environment of nil stands for the globals.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Operation {
    /// Anything, which it leaves as it is.
    Pass,
    Globals,
    /// A table and a key.
    Get,
    RawGet,
    /// A table, a key and a value.
    Set,
    RawSet,
    /// A table.
    Length,
    Metatable,
    /// A table and its metatable.
    SetMetatable,
    /// A table and a position. Leaves the next position or nil, and some keys and values.
    Entries,
    /// A value.
    Describe,
    /// Two tables: the new globals, and the modules to preload.
    Furnish,
    /// The table of grants.
    Sandbox,
    /// The source, its name, its mode and its environment. Leaves the function, and whatever followed.
    Load,
    /// A chunk and an environment. Leaves a function likewise.
    InEnvironment,
    /// These put a function before the values, for a run to call.
    RunGet,
    RunSet,
    RunFinalizers,
}

const ENTRIES_AT_ONCE: usize = 64;

pub fn apply(
    engine: &mut Engine,
    operation: Operation,
    values: &mut Vec<Value>,
) -> Result<(), Refusal> {
    let [first, second, third, fourth] =
        std::array::from_fn(|index| values.get(index).copied().unwrap_or(Value::NIL));
    let table = first.as_table().unwrap_or(engine.vm.globals);
    let vm = &mut *engine.vm;
    let (taken, result) = match operation {
        Operation::Pass => return Ok(()),
        Operation::Globals => (0, vm.globals.into()),
        Operation::Get => (2, found(vm.look_up(first, second))?),
        Operation::RawGet => (2, table.get(second)),
        Operation::Set => (3, found(vm.store(first, second, third)).map(|_| Value::NIL)?),
        Operation::RawSet => match table.set(&mut vm.heap, second, third) {
            Ok(()) => (3, Value::NIL),
            Err(StoreError::OutOfMemory) => return Err(Refusal::Memory),
            Err(_) => return Err(Refusal::Key(u32::MAX)),
        },
        Operation::Length => (1, table.border().into()),
        Operation::Metatable => (1, table.metatable.into()),
        Operation::SetMetatable => {
            vm.heap.set_metatable(first, second.as_table());
            (2, Value::NIL)
        }
        Operation::Entries => (2, entries(table, second, values)),
        Operation::Describe => {
            (1, tostring::raw_text(vm, first).map_err(|_| Refusal::Memory)?.into())
        }
        Operation::Furnish => {
            engine::assign(vm, vm.globals, table)?;
            second.as_table().map_or(Ok(()), |modules| engine.preload(modules))?;
            (2, Value::NIL)
        }
        Operation::Sandbox => (1, engine.sandbox(table)?.into()),
        Operation::Load => (4, load(engine, [first, second, third], fourth)?),
        Operation::InEnvironment => {
            (2, engine.in_environment(first, second)?.ok_or(Refusal::NotAChunk)?)
        }
        Operation::RunGet => (0, vm.native(chore::get, &[])?),
        Operation::RunSet => (0, vm.native(chore::set, &[])?),
        Operation::RunFinalizers => (0, vm.native(chore::finalize, &[])?),
    };
    values.drain(..taken);
    values.insert(0, result);
    Ok(())
}

fn found(lookup: crate::vm::Result<Lookup>) -> Result<Value, Refusal> {
    match lookup {
        Ok(Lookup::Found(value)) => Ok(value),
        _ => Err(Refusal::NeedsRun),
    }
}

fn entries(table: Table, start: Value, values: &mut Vec<Value>) -> Value {
    let mut position = start.as_integer().unwrap_or(0) as usize;
    for _ in 0..ENTRIES_AT_ONCE {
        let Some((next, key, value)) = table.next_from(position) else { return Value::NIL };
        values.extend([key, value]);
        position = next;
    }
    position.into()
}

fn load(engine: &mut Engine, strings: [Value; 3], environment: Value) -> Result<Value, Refusal> {
    let [source, name, mode] = strings.map(|it| it.as_string().expect("JavaScript has checked"));
    let environment = if environment.is_nil() { engine.vm.globals.into() } else { environment };
    let chunk = Chunk { source, name, mode: mode.bytes(), is_file: true };
    stdlib::load(&mut engine.vm, chunk, environment).map(Value::from).map_err(|error| match error {
        LoadError::Memory => Refusal::Memory,
        LoadError::Refused { message, syntax } => Refusal::Syntax {
            message: message.into(),
            line: syntax.as_ref().map_or(0, |error| error.line),
            is_incomplete: syntax.is_some_and(|error| error.incomplete),
        },
    })
}
