//! From Lua source to bytecode. Each module imports only those listed above it.

pub mod version;

pub mod deadline;

pub mod number;

pub mod syntax;

pub mod bytecode;

pub mod compile;

pub use version::Version;
