//! What runs Lua. Each module imports only those listed above it.

use lunette_language::{Version, bytecode, number};

pub mod heap;

pub mod vm;

pub mod helpers;
