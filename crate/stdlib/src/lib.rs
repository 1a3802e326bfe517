//! The standard library: the parts that deal with the world outside, and the list of them all.

mod base;
mod chunk;
pub mod confined;
mod debug;
mod garbage;
mod io;
mod loading;
mod memory_files;
mod os;
mod package;

pub use chunk::{Chunk, LoadError, load, load_file};
pub use io::flush_files;
pub use lunette_corelib::tostring;
pub use memory_files::MemoryFiles;
pub use package::{PRELOAD_KEY, add_resolver};

use lunette_corelib::{basic, coroutine, library_of, math, paced, random, string, table, utf8};
use lunette_language::{Version, bytecode, compile, number, syntax};
use lunette_runtime::{heap, vm};

use crate::heap::{Allocated, Table};
use crate::vm::{LOADED_KEY, Vm, c_string};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Library {
    Base,
    Package,
    Coroutine,
    Debug,
    Io,
    Math,
    Os,
    String,
    Table,
    Utf8,
}

impl Library {
    pub const ALL: &[Self] = &[
        Self::Base,
        Self::Package,
        Self::Coroutine,
        Self::Debug,
        Self::Io,
        Self::Math,
        Self::Os,
        Self::String,
        Self::Table,
        Self::Utf8,
    ];

    /// Its key among the globals and in `package.loaded`.
    pub const fn name(self) -> &'static str {
        ["_G", "package", "coroutine", "debug", "io", "math", "os", "string", "table", "utf8"]
            [self as usize]
    }

    fn open(self, vm: &mut Vm) -> Allocated<Table> {
        match self {
            Self::Base => base::open(vm),
            Self::Coroutine => library_of(vm, coroutine::FUNCTIONS),
            Self::Package => package::open(vm),
            Self::Debug => debug::open(vm),
            Self::Io => io::open(vm),
            Self::Os => library_of(vm, os::FUNCTIONS),
            Self::Math => math::open(vm),
            Self::String => string::open(vm),
            Self::Table => table::open(vm),
            Self::Utf8 => utf8::open(vm),
        }
    }
}

/// Makes each library a global, and enters it in `package.loaded`.
pub fn open(vm: &mut Vm, libraries: &[Library]) -> Allocated<()> {
    let loaded = registry_table(vm, LOADED_KEY)?;
    libraries.iter().try_for_each(|library| {
        let table = library.open(vm)?;
        vm.set_field(loaded, library.name(), table)?;
        vm.set_field(vm.globals, library.name(), table)
    })
}

/// A table in the registry, which is made if it is not there.
pub fn registry_table(vm: &mut Vm, key: &[u8]) -> Allocated<Table> {
    if let Some(table) = vm.field(vm.registry, key)?.as_table() {
        return Ok(table);
    }
    let table = vm.heap.table()?;
    vm.set_field(vm.registry, key, table)?;
    Ok(table)
}
