//! The libraries that programs spend their time in: one file, or one folder, for each.

pub mod basic;
pub mod coroutine;
pub mod math;
pub mod paced;
pub mod random;
pub mod string;
pub mod table;
pub mod tostring;
pub mod utf8;

use lunette_language::{Version, bytecode, number, syntax};
use lunette_runtime::{heap, vm};

use crate::heap::{Allocated, Table};
use crate::vm::{Builtin, Vm};

/// A table of these functions.
pub fn library_of(vm: &mut Vm, functions: &[Builtin]) -> Allocated<Table> {
    let table = vm.heap.table_with_capacity(0, functions.len())?;
    vm.register(table, functions, &[])?;
    Ok(table)
}
