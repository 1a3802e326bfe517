//! The searchers of `require`. Each has the package table as its upvalue.

use super::{PRELOAD_KEY, paths};
use crate::heap::{Allocated, OutOfMemory, Str, Value};
use crate::tostring::raw_text;
use crate::vm::{
    Attempt, Call, Errno, Error, LOADED_KEY, NativeFn, OpenMode, Outcome, Result, Sight, Vm,
    request,
};
use crate::{Chunk, LoadError, load, load_file, registry_table};

pub const STANDARD: [NativeFn; 4] = [search_preload, search_lua, search_c, search_all_in_one];

/// Adds the searcher that asks the host: see `request::RESOLVE`.
pub fn add_resolver(vm: &mut Vm) -> Allocated<()> {
    let loaded = registry_table(vm, LOADED_KEY)?;
    let Some(package) = vm.field(loaded, "package")?.as_table() else { return Ok(()) };
    let Some(searchers) = vm.field(package, "searchers")?.as_table() else { return Ok(()) };
    let resolver = vm.native(search_host, &[package.into()])?;
    searchers.set_integer(&mut vm.heap, STANDARD.len() as i64 + 1, resolver)
}

fn module_name(call: Call) -> Result<&'static [u8]> {
    call.c_bytes(1)
}

fn attempt(searcher: &'static str, module: &'static [u8]) -> Attempt<'static> {
    Attempt { searcher, module, ..Attempt::default() }
}

fn ret_complaint(mut call: Call, parts: &[&[u8]]) -> Outcome {
    call.ret(call.heap.join(parts)?)
}

fn search_preload(mut call: Call) -> Outcome {
    let (name, registry) = (call.str(1)?, call.registry);
    call.spawn(async move {
        let loader = call.get(call.field(registry, PRELOAD_KEY)?, name.into()).await?;
        let is_found = !loader.is_nil();
        call.observe(|| Sight::Searched(Attempt { is_found, ..attempt("preload", name.bytes()) }));
        if !is_found {
            return ret_complaint(
                call,
                &[b"no field package.preload['", module_name(call)?, b"']"],
            );
        }
        call.ret_all(&[loader, call.string(":preload:")?.into()])
    })
}

/// Pushes the file that a path of the package table leads to, and gives it. Or else it pushes
/// the attempts.
async fn find_file(
    mut call: Call,
    purpose: Attempt<'_>,
    name: &[u8],
    field: &str,
) -> Result<Option<Str>> {
    let path = call.get_field(call.upvalue(0), field).await?;
    if !path.is_text() {
        return Err(Error::message(format!("'package.{field}' must be a string")));
    }
    let path = raw_text(&mut call, path)?;
    call.push(path)?;
    let found = paths::search(call, purpose, name, path.bytes(), (b".", b"/")).await?;
    call.push(found.unwrap_or_else(|attempts| attempts))?;
    Ok(found.ok())
}

fn load_failure(name: &[u8], file: Str, why: &[u8]) -> Error {
    let parts = [b"error loading module '", name, b"' from file '", file.bytes(), b"':\n\t", why];
    Error::message(parts.concat())
}

fn ret_chunk(call: Call, loaded: std::result::Result<Value, LoadError>, file: Str) -> Outcome {
    match loaded {
        Ok(loader) => call.ret_all(&[loader, file.into()]),
        Err(LoadError::Memory) => Err(OutOfMemory.into()),
        Err(LoadError::Refused { message, .. }) => {
            Err(load_failure(module_name(call)?, file, message.bytes()))
        }
    }
}

fn search_lua(call: Call) -> Outcome {
    let name = module_name(call)?;
    call.spawn(async move {
        let Some(file) = find_file(call, attempt("lua", name), name, "path").await? else {
            return call.ret_top(1);
        };
        let loaded = load_file(call, file.bytes(), b"bt", call.default_environment());
        ret_chunk(call, loaded.map(Value::from), file)
    })
}

fn search_host(mut call: Call) -> Outcome {
    let name = call.str(1)?;
    call.spawn(async move {
        call.push(name)?;
        call.ask_host(request::RESOLVE, 1).await?;
        let Some(source) = call.pop().as_string() else {
            return ret_complaint(call, &[b"no module '", module_name(call)?, b"' from the host"]);
        };
        let chunk_name = call.heap.join(&[b"@", name.bytes()])?;
        let chunk = Chunk { source, name: chunk_name, mode: b"bt", is_file: true };
        let environment = call.default_environment();
        ret_chunk(call, load(&mut call, chunk, environment).map(Value::from), name)
    })
}

enum Link {
    Found(Value),
    NoLibrary(Vec<u8>),
    NoSymbol(Vec<u8>),
}

/// Looks a function up in a native library. The symbol `*` asks only whether there is the library.
async fn link(mut call: Call, path: &[u8], symbol: &[u8]) -> Result<Link> {
    let files = call.host.files();
    let Some(library) = files.native_library(path) else {
        let why = match files.open(path, OpenMode::from_letter(b'r'), 0).err().map(Errno::message) {
            Some(why) => format!(": cannot open shared object file: {why}"),
            None => ": not a native library".into(),
        };
        return Ok(Link::NoLibrary([path, why.as_bytes()].concat()));
    };
    if symbol.starts_with(b"*") {
        return Ok(Link::Found(true.into()));
    }
    let name = call.string(symbol)?;
    call.push(i64::from(library))?;
    call.push(name)?;
    call.ask_host(request::NATIVE_SYMBOL, 2).await?;
    Ok(match call.pop() {
        function if function.is_function() => Link::Found(function),
        _ => Link::NoSymbol([path, b": undefined symbol: ", symbol].concat()),
    })
}

/// Looks for `luaopen_` with the name up to its hyphen, and then with the rest of it.
async fn link_opener(mut call: Call, file: Str, purpose: Attempt<'_>) -> Result<Link> {
    let mut result = Link::NoSymbol(Vec::new());
    for part in purpose.module.splitn(2, |&byte| byte == b'-') {
        let mut symbol = b"luaopen_".to_vec();
        symbol.extend(part.iter().map(|&byte| if byte == b'.' { b'_' } else { byte }));
        result = link(call, file.bytes(), &symbol).await?;
        let (path, is_found) = (file.bytes(), matches!(result, Link::Found(_)));
        call.observe(|| Sight::Searched(Attempt { path, symbol: &symbol, is_found, ..purpose }));
        if !matches!(result, Link::NoSymbol(_)) {
            break;
        }
    }
    Ok(result)
}

fn search_c(call: Call) -> Outcome {
    search_library(call, None)
}

fn search_all_in_one(call: Call) -> Outcome {
    let name = module_name(call)?;
    match name.iter().position(|&byte| byte == b'.') {
        Some(dot) => search_library(call, Some(&name[..dot])),
        None => call.ret_none(),
    }
}

/// Searches the module's own library, or that of its `root`, which need not have it.
fn search_library(call: Call, root: Option<&'static [u8]>) -> Outcome {
    let name = module_name(call)?;
    call.spawn(async move {
        let purpose = attempt(if root.is_some() { "all-in-one" } else { "c" }, name);
        let found = find_file(call, purpose, root.unwrap_or(name), "cpath").await?;
        let Some(file) = found else { return call.ret_top(1) };
        match link_opener(call, file, purpose).await? {
            Link::Found(loader) => call.ret_all(&[loader, file.into()]),
            Link::NoSymbol(_) if root.is_some() => {
                ret_complaint(call, &[b"no module '", name, b"' in file '", file.bytes(), b"'"])
            }
            Link::NoLibrary(why) | Link::NoSymbol(why) => Err(load_failure(name, file, &why)),
        }
    })
}

pub fn loadlib(mut call: Call) -> Outcome {
    let (path, symbol) = (call.c_bytes(1)?, call.c_bytes(2)?);
    call.spawn(async move {
        let (why, stage) = match link(call, path, symbol).await? {
            Link::Found(function) => return call.ret(function),
            Link::NoLibrary(why) => (why, "open"),
            Link::NoSymbol(why) => (why, "init"),
        };
        call.ret_all(&[Value::NIL, call.string(why)?.into(), call.string(stage)?.into()])
    })
}
