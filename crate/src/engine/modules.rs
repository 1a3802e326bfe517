//! The modules that the host gives, and `require` for a state that has no package library.

use super::{Engine, store};
use crate::heap::{Allocated, OutOfMemory, Table, Value};
use crate::stdlib::{self, Chunk, LoadError};
use crate::vm::{Builtin, Call, Error, Outcome, request};

impl Engine {
    /// Has `require` return each of these values under its name.
    pub fn preload(&mut self, modules: Table) -> Allocated<()> {
        let vm = &mut *self.vm;
        if vm.field(vm.globals, "require")?.is_nil() {
            let require = Builtin::new("require", require);
            return vm.register(
                vm.globals,
                &[require],
                &[modules.into(), self.has_resolver.into()],
            );
        }
        let preload = stdlib::registry_table(vm, stdlib::PRELOAD_KEY)?;
        modules.pairs().try_for_each(|(name, module)| {
            let loader = self.vm.native(|call| call.ret(call.upvalue(0)), &[module])?;
            store(&mut self.vm, preload, name, loader)
        })
    }
}

/// It knows the host's modules and asks its resolver, but takes no binary chunk and reads no file.
fn require(mut call: Call) -> Outcome {
    let (name, modules) = (call.str(1)?, call.upvalue(0).as_table());
    let module = modules.map_or(Value::NIL, |modules| modules.get(name.into()));
    if !module.is_nil() {
        return call.ret(module);
    }
    call.spawn(async move {
        let shown = &name.bytes()[..name.len().min(200)];
        let mut source = None;
        if call.upvalue(1).is_truthy() {
            call.push(name)?;
            call.ask_host(request::RESOLVE, 1).await?;
            source = call.pop().as_string();
        }
        let Some((source, modules)) = source.zip(modules) else {
            return Err(Error::message([b"module '", shown, b"' not found"].concat()));
        };
        let (chunk_name, globals) = (call.string([b"@", shown].concat())?, call.globals);
        let chunk = Chunk { source, name: chunk_name, mode: b"t", is_file: true };
        let loader =
            stdlib::load(&mut call, chunk, globals.into()).map_err(|error| match error {
                LoadError::Memory => OutOfMemory.into(),
                LoadError::Refused { message, .. } => Error::message(
                    [b"error loading module '", shown, b"':\n\t", message.bytes()].concat(),
                ),
            })?;
        let module = call.call(loader.into(), [name.into(), name.into()]).await?;
        let module = if module.is_nil() { true.into() } else { module };
        call.push(module)?;
        call.set(modules.into(), name.into(), module).await?;
        call.ret(module)
    })
}
