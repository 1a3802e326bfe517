//! The standard library: one file, or one folder, for each library.

mod base;
mod coroutine;

use crate::heap::Allocated;
use crate::vm::Vm;

pub fn open_all(vm: &mut Vm) -> Allocated<()> {
    vm.register(vm.globals, base::FUNCTIONS, &[])?;
    let library = vm.heap.table()?;
    vm.register(library, coroutine::FUNCTIONS, &[])?;
    vm.set_field(vm.globals, "coroutine", library)
}
