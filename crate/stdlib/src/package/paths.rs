//! Search paths: their defaults, and trying their templates.

use crate::c_string;
use crate::heap::{Allocated, Str, Value};
use crate::vm::{Attempt, Buffer, Call, OpenMode, Outcome, Result, Sight, Vm};

/// `#` stands for the version.
pub const DEFAULT_PATH: &str = "/usr/local/share/lua/#/?.lua;/usr/local/share/lua/#/?/init.lua;\
    /usr/local/lib/lua/#/?.lua;/usr/local/lib/lua/#/?/init.lua;./?.lua;./?/init.lua";
pub const DEFAULT_CPATH: &str = "/usr/local/lib/lua/#/?.so;/usr/local/lib/lua/#/loadall.so;./?.so";

/// The fuel for asking the host about one file.
const ATTEMPT_COST: usize = 500;

/// A path as the environment sets it, where the first `;;` stands for the default.
pub fn initial(vm: &mut Vm, variable: &str, default: &str) -> Allocated<Str> {
    let version = vm.version().number();
    let default = default.replace('#', version);
    let versioned = format!("{variable}_{}", version.replace('.', "_"));
    let ignores_environment = vm.field(vm.registry, "LUA_NOENV")?.is_truthy();
    let mut names = [&versioned, variable].into_iter().filter(|_| !ignores_environment);
    let Some(path) = names.find_map(|name| vm.host.environment_variable(name.as_bytes())) else {
        return vm.string(default);
    };
    let Some(at) = path.windows(2).position(|pair| pair == b";;") else { return vm.string(path) };
    let before = if at == 0 { &[] } else { &path[..=at] };
    let after = if at + 2 == path.len() { &[] } else { &path[at + 1..] };
    vm.heap.join(&[before, default.as_bytes(), after])
}

/// `text` with each `pattern` replaced.
async fn replace(
    call: Call,
    mut text: &[u8],
    pattern: &[u8],
    replacement: &[u8],
) -> Result<Buffer> {
    let mut result = Buffer::new(call);
    while let Some((first, rest)) = text.split_first() {
        let after_match = text.strip_prefix(pattern).filter(|_| !pattern.is_empty());
        result.extend(if after_match.is_some() {
            replacement
        } else {
            std::slice::from_ref(first)
        })?;
        text = after_match.unwrap_or(rest);
        if call.spend(1 + pattern.len() / 8) {
            call.breathe().await;
        }
    }
    Ok(result)
}

/// The first file that exists, or the list of those that do not. Neither is in a slot.
pub async fn search(
    mut call: Call,
    purpose: Attempt<'_>,
    name: &[u8],
    path: &[u8],
    (separator, folder_separator): (&[u8], &[u8]),
) -> Result<std::result::Result<Str, Str>> {
    let name = replace(call, c_string(name), separator, folder_separator).await?;
    let candidates = replace(call, c_string(path), b"?", &name).await?;
    let mut attempts = Buffer::new(call);
    let (mut templates, mut end) = (c_string(path).split(|&byte| byte == b';'), 0);
    for candidate in candidates.split(|&byte| byte == b';') {
        let is_found = call.host.files().open(candidate, OpenMode::from_letter(b'r'), 0).is_ok();
        end += candidate.len() + 1;
        call.observe(|| {
            let template = templates.next().unwrap_or_default();
            let untried = candidates.get(end..).filter(|_| is_found).unwrap_or_default();
            Sight::Searched(Attempt { template, path: candidate, is_found, untried, ..purpose })
        });
        if is_found {
            return Ok(Ok(call.string(candidate)?));
        }
        let start: &[u8] = if attempts.is_empty() { b"no file '" } else { b"\n\tno file '" };
        [start, candidate, b"'"].into_iter().try_for_each(|part| attempts.extend(part))?;
        if call.spend(ATTEMPT_COST) {
            call.breathe().await;
        }
    }
    Ok(Err(attempts.finish()?))
}

pub fn searchpath(call: Call) -> Outcome {
    let (path, name) = (call.c_bytes(2)?, call.c_bytes(1)?);
    let separator = call.optional(3, Call::c_bytes)?.unwrap_or(b".");
    let folder_separator = call.optional(4, Call::c_bytes)?.unwrap_or(b"/");
    call.spawn(async move {
        let purpose = Attempt { searcher: "searchpath", module: name, ..Attempt::default() };
        match search(call, purpose, name, path, (separator, folder_separator)).await? {
            Ok(file) => call.ret(file),
            Err(attempts) => call.ret_all(&[Value::NIL, attempts.into()]),
        }
    })
}
