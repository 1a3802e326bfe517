//! Lua 5.5 and 5.4. Each module imports only those listed above it.

pub mod version;

pub mod number;

pub mod syntax;

pub mod bytecode;

pub mod compile;

pub mod heap;

pub mod vm;

pub mod stdlib;

pub mod engine;
pub mod inspect;
pub mod jit;

#[cfg(target_arch = "wasm32")]
mod bindings;

pub use version::Version;
