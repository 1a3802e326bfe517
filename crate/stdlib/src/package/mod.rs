//! `require`, and the package library.

mod paths;
mod searchers;

pub use searchers::add_resolver;

use super::tostring::raw_text;
use super::{c_string, library_of, registry_table};
use crate::heap::{Allocated, Table, Value};
use crate::vm::{
    Buffer, Builtin, Call, Error, LOADED_KEY, Outcome, RequirePhase, Result, Sight, Vm,
};

/// The registry's key for `package.preload`.
pub const PRELOAD_KEY: &[u8] = b"_PRELOAD";

const FUNCTIONS: &[Builtin] =
    &[Builtin::new("loadlib", searchers::loadlib), Builtin::new("searchpath", paths::searchpath)];

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let package = library_of(vm, FUNCTIONS)?;
    let searchers = searchers::STANDARD.iter().map(|&it| vm.native(it, &[package.into()]));
    let searchers = searchers.collect::<Allocated<Vec<_>>>()?;
    let fields: [(&str, Value); 6] = [
        ("searchers", vm.heap.list(&searchers)?.into()),
        ("path", paths::initial(vm, "LUA_PATH", paths::DEFAULT_PATH)?.into()),
        ("cpath", paths::initial(vm, "LUA_CPATH", paths::DEFAULT_CPATH)?.into()),
        ("config", vm.string("/\n;\n?\n!\n-\n")?.into()),
        ("loaded", registry_table(vm, LOADED_KEY)?.into()),
        ("preload", registry_table(vm, PRELOAD_KEY)?.into()),
    ];
    fields.into_iter().try_for_each(|(name, value)| vm.set_field(package, name, value))?;
    vm.register(vm.globals, &[Builtin::new("require", require)], &[package.into()])?;
    Ok(package)
}

/// The slots of `require`.
const NAME: usize = 1;
const LOADED: usize = 2;
const SEARCHERS: usize = 3;
const LOADER: usize = 4;
const LOADER_DATA: usize = 5;

fn require(mut call: Call) -> Outcome {
    let (name, registry) = (call.str(NAME)?, call.registry);
    let loaded = call.field(registry, LOADED_KEY)?;
    if let Some(module) =
        loaded.as_table().map(|it| it.get(name.into())).filter(|it| it.is_truthy())
    {
        report(call, RequirePhase::Cache, module);
        return call.ret(module);
    }
    call.spawn(async move {
        call.resize(NAME)?;
        call.push(loaded)?;
        let module = call.get(loaded, name.into()).await?;
        report(call, RequirePhase::Cache, module);
        if module.is_truthy() {
            return call.ret(module);
        }
        find_loader(call).await?;
        report(call, RequirePhase::Loader, call.slot(LOADER_DATA));
        let module = call.call(call.slot(LOADER), [name.into(), call.slot(LOADER_DATA)]).await?;
        if !module.is_nil() {
            call.set(call.slot(LOADED), name.into(), module).await?;
        }
        let mut module = call.get(call.slot(LOADED), name.into()).await?;
        if module.is_nil() {
            module = true.into();
            call.set(call.slot(LOADED), name.into(), module).await?;
        }
        report(call, RequirePhase::Done, module);
        call.ret_all(&[module, call.slot(LOADER_DATA)])
    })
}

fn report(mut call: Call, phase: RequirePhase, value: Value) {
    let name = call.slot(NAME);
    call.observe(|| Sight::Requiring(phase, name, value));
}

/// Asks each searcher in turn, and fills the slots up to `LOADER_DATA`.
async fn find_loader(mut call: Call) -> Result<()> {
    let searchers = call.get_field(call.upvalue(0), "searchers").await?.as_table();
    let searchers =
        searchers.ok_or_else(|| Error::message("'package.searchers' must be a table"))?;
    call.push(searchers)?;
    let (name, mut attempts) = (call.str(NAME)?, Buffer::new(call));
    for searcher in (1..).map(|index| searchers.get_integer(index)).take_while(|it| !it.is_nil()) {
        call.resize(SEARCHERS)?;
        call.push(searcher)?;
        call.push(name)?;
        call.call_slots(1, Some(2)).await;
        report(call, RequirePhase::Searched(searcher), call.slot(LOADER));
        match call.slot(LOADER) {
            loader if loader.is_function() => return Ok(()),
            complaint if complaint.is_text() => {
                attempts.extend(b"\n\t")?;
                attempts.extend(raw_text(&mut call, complaint)?.bytes())?;
            }
            _ => {}
        }
    }
    let parts = [b"module '", c_string(name.bytes()), b"' not found:", c_string(&attempts)];
    Err(Error::message(parts.concat()))
}
