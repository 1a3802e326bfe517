//! A Lua state as a host uses it: the objects that each side holds of the other's, and runs.
//!
//! Everything here happens between slices of a run, so the VM is never re-entered.

mod anchors;
mod foreign;
mod memory;
mod modules;
mod report;
mod runs;

pub use anchors::Anchors;
pub use foreign::{Foreign, ForeignId};
pub use report::{CallSite, Report};
pub use runs::{Progress, RunId, chore};

use crate::Version;
use crate::heap::{Allocated, Table, Value};
use crate::stdlib::{self, Library};
use crate::vm::{Host, Vm};

/// The codes of `Status::Waiting` that the engine adds to the library's.
mod request {
    use crate::vm::request::FIRST_FREE;

    /// The arguments of a host function, and then its token.
    pub const CALL: u32 = FIRST_FREE;
    /// An error has reached the root of its run: what its `__tostring` gave, or nil.
    pub const REPORT: u32 = FIRST_FREE + 1;
}

pub struct Options<'a> {
    pub version: Version,
    pub seed: u32,
    pub memory_limit: usize,
    pub libraries: &'a [Library],
    /// Whether the globals are those of a sandbox.
    pub is_confined: bool,
    /// Whether `require` asks the host for the modules that it cannot find.
    pub has_resolver: bool,
    /// As `lua -E`.
    pub ignores_environment: bool,
    /// Collect at every chance, to find faults.
    pub stresses_collector: bool,
}

pub struct Engine {
    pub vm: Box<Vm>,
    pub anchors: Anchors,
    pub foreign: Foreign,
    runs: runs::Runs,
    memory_limit: usize,
    has_resolver: bool,
}

impl Engine {
    pub fn new(options: &Options, host: Box<dyn Host>) -> Allocated<Self> {
        let mut vm = Vm::new(options.version, options.seed, host)?;
        vm.heap.pace.stress = options.stresses_collector;
        if options.ignores_environment {
            vm.set_field(vm.registry, "LUA_NOENV", true)?;
        }
        stdlib::open(&mut vm, options.libraries)?;
        if options.is_confined {
            let globals = vm.globals;
            stdlib::confined::open(&mut vm, globals, false)?;
        }
        if options.has_resolver {
            stdlib::add_resolver(&mut vm)?;
        }
        let mut engine = Self {
            anchors: Anchors::new(&mut vm)?,
            foreign: Foreign::new(&mut vm)?,
            runs: runs::Runs::new(&mut vm)?,
            memory_limit: options.memory_limit,
            has_resolver: options.has_resolver,
            vm,
        };
        engine.limit_memory()?;
        Ok(engine)
    }

    pub fn sandbox(&mut self, grants: Table) -> Allocated<Table> {
        let environment = self.vm.heap.table_with_capacity(0, 32)?;
        stdlib::confined::open(&mut self.vm, environment, true)?;
        assign(&mut self.vm, environment, grants)?;
        Ok(environment)
    }

    /// A chunk over again, with `environment` in place of its `_ENV`.
    pub fn in_environment(
        &mut self,
        function: Value,
        environment: Value,
    ) -> Allocated<Option<Value>> {
        let chunk = function.as_closure().map(|closure| closure.code());
        let chunk = chunk.filter(|code| code.prototype.first_line == 0);
        chunk.map(|code| Ok(self.vm.instantiate(code, environment)?.into())).transpose()
    }
}

/// Sets each of `source`'s fields in `target`.
pub fn assign(vm: &mut Vm, target: Table, source: Table) -> Allocated<()> {
    source.pairs().try_for_each(|(key, value)| store(vm, target, key, value))
}

/// For a key that is known to be neither nil nor NaN.
fn store(vm: &mut Vm, table: Table, key: Value, value: Value) -> Allocated<()> {
    match key.as_string() {
        Some(name) => table.set_name(&mut vm.heap, name, value),
        None => table.set(&mut vm.heap, key, value).map_err(|_| crate::heap::OutOfMemory),
    }
}

fn pinned_table(vm: &mut Vm) -> Allocated<Table> {
    let table = vm.heap.table()?;
    vm.heap.pin(table.object());
    Ok(table)
}

fn pinned(vm: &mut Vm, value: Value) -> Value {
    value.as_object().inspect(|&object| vm.heap.pin(object));
    value
}
