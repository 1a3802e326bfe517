//! Lua 5.5 and 5.4, put together from the crates beside this one.

pub use lunette_inspect as inspect;
pub use lunette_jit as jit;
pub use lunette_language::{Version, bytecode, compile, number, syntax};
pub use lunette_runtime::{heap, vm};
pub use lunette_stdlib as stdlib;

pub mod engine;

#[cfg(target_arch = "wasm32")]
mod bindings;
