//! Turns each panic into a bare trap. It ends the instance either way, and the code and text behind
//! the messages are 4% of the wasm. A native build says what a panic was.

use walrus::ir::Value;
use walrus::{ConstExpr, DataKind, FunctionKind, Module};

/// Parts of the names of the standard library's functions that always panic.
const PANICS: &[&str] = &[
    "::panicking::",
    "::slice_index_fail",
    "::slice_error_fail",
    "::len_mismatch_fail",
    "::unwrap_failed",
    "::expect_failed",
    "::assert_failed",
    "::panic_already_",
    "::panic_access_error",
    "::panic_on_ord_violation",
    "::capacity_overflow",
    "::handle_alloc_error",
    "::raw_vec::handle_error",
];

pub fn make_traps(module: &mut Module) {
    for function in module.funcs.iter_mut() {
        let name = function.name.as_deref().unwrap_or("");
        if let FunctionKind::Local(local) = &mut function.kind
            && PANICS.iter().any(|part| name.contains(part))
        {
            let mut body = local.builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
    }
    let segments: Vec<_> = module.data.iter().map(|data| data.id()).collect();
    for id in segments {
        let data = module.data.get_mut(id);
        if let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = data.kind {
            clear_locations(&mut data.value, start as usize);
        }
    }
}

/// Zeroes each `Location`, which is a file's name, its length, a line and a column, and the names.
fn clear_locations(bytes: &mut [u8], start: usize) {
    let word = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    let mut unused = Vec::new();
    for at in (0..bytes.len().saturating_sub(15)).step_by(4) {
        let Some(first) = word(at).checked_sub(start) else { continue };
        let name = first..first + word(at + 4) + 1;
        let is_path = |text: &[u8]| {
            text.strip_suffix(b".rs\0").is_some_and(|stem| stem.iter().all(u8::is_ascii_graphic))
        };
        if bytes.get(name.clone()).is_some_and(is_path) {
            unused.extend([at..at + 16, name]);
        }
    }
    unused.into_iter().for_each(|range| bytes[range].fill(0));
}
