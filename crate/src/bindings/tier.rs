//! Connects the compiled tier to the WebAssembly engine.

use crate::vm::Vm;

/// The two flags are for testing: compile each function at its first call, and leave at each guard.
pub fn install(_vm: &mut Vm, _compile_everything: bool, _force_exits: bool) {}
