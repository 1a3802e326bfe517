//! Compiles hot Lua to WebAssembly that runs on the runtime's own memory.
//!
//! A *unit* is a whole function, or one loop. It is specialised on the interpreter's feedback, and
//! wherever that turns out wrong it exits to the interpreter. An exit that is taken often has the
//! unit compiled again, with less assumed at that instruction.

mod allocation;
mod analysis;
mod arithmetic;
mod budget;
mod calls;
mod closing;
mod compare;
mod control;
mod emitter;
mod exits;
mod field_reads;
mod field_writes;
mod handlers;
mod inlining;
mod intrinsics;
mod items;
mod iteration;
mod journal;
mod merge;
mod module;
mod outlook;
mod records;
mod registers;
mod state;
mod tables;
mod timing;
mod translate;
mod variables;

use std::any::Any;
use std::rc::Rc;

use lunette_language::{Version, bytecode, number};
use lunette_runtime::{heap, helpers, vm};

use self::budget::Budget;
use self::emitter::{Compiled, Request};
use self::helpers::Scratch;
pub use self::journal::{Fate, Journal, Report, Setback};
use self::module::{Helper, assemble, padding};
use self::records::{Unit, analysis_of, entrance_of};
use self::timing::Timing;
use crate::vm::{CodeRef, CompiledFn, Op, Tier, Vm};

/// An exit may be taken this often, doubled for each time that its unit has been compiled.
const PATIENCE: u32 = 200;
const MAX_COMPILES: u32 = 10;
/// Each module costs the engine memory that no Lua limit sees.
const MAX_UNITS: usize = 2000;
const MAX_INSTRUCTIONS: usize = 10_000;
/// A module takes in more functions until it has this many, or this many bytes.
const MAX_BATCH: usize = 16;
const MAX_BATCH_BYTES: usize = 30_000;

/// Makes a module's functions callable.
pub trait Linker {
    /// Its imports are the memory, then these function pointers. Its exports are numbered.
    fn link(&self, module: &[u8], imports: &[usize], exports: usize) -> Option<Vec<CompiledFn>>;
    fn release(&self, entry: CompiledFn);
}

/// For testing the compiler on code that would not reach it, and its exits.
#[derive(Clone, Copy, Default)]
pub struct Stress {
    pub compile_everything: bool,
    /// Waits just long enough to have some feedback, and so to speculate.
    pub compile_early: bool,
    pub force_exits: bool,
}

impl Stress {
    pub fn is_eager(self) -> bool {
        self.compile_everything || self.compile_early
    }
}

pub struct Jit {
    linker: Rc<dyn Linker>,
    stress: Stress,
    scratch: Scratch,
    timing: Timing,
    budget: Budget,
    /// Kept only for someone who has asked to see it.
    pub journal: Option<Journal>,
}

impl Jit {
    pub fn install(vm: &mut Vm, linker: Rc<dyn Linker>, stress: Stress) {
        let (scratch, timing, budget) =
            (Scratch::default(), Timing::new(stress), Budget::default());
        let heat = timing.first_heat();
        vm.tier.install(
            Box::new(Self { linker, stress, scratch, timing, budget, journal: None }),
            heat,
        );
    }

    /// The tier of a state that has one, while no run is in progress.
    pub fn of(vm: &mut Vm) -> Option<&mut Self> {
        (vm.tier.tier.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// How many units have their code now.
    fn units(&self) -> usize {
        Rc::strong_count(&self.linker) - 1
    }

    /// Compiles a function or a loop, and with it the functions that would soon be hot.
    fn compile(&mut self, vm: &mut Vm, code: CodeRef, start: Option<usize>) {
        let (mut helpers, mut batch, mut bytes) = (Vec::new(), Vec::new(), 0);
        let mut next = Some((code, start));
        while let Some((code, start)) = next {
            match self.emit(vm, code, start, &mut helpers) {
                Ok(compiled) => {
                    bytes += compiled.function.body.len();
                    batch.push(compiled);
                }
                Err(fate) => self.settle(code, start, Err(fate)),
            }
            let has_room = (1..MAX_BATCH).contains(&batch.len()) && bytes < MAX_BATCH_BYTES;
            next = self.timing.companion().filter(|_| has_room).map(|code| (code, None));
        }
        self.budget.pay_for(bytes);
        if !batch.is_empty() {
            self.link(vm, &helpers, batch, padding(self.units(), bytes));
        }
    }

    fn emit(
        &mut self,
        vm: &mut Vm,
        mut code: CodeRef,
        start: Option<usize>,
        helpers: &mut Vec<Helper>,
    ) -> Result<Compiled, Fate> {
        let entrance = entrance_of(&mut code, start);
        entrance.progress.stop_waiting();
        entrance.compiles += 1;
        let patience = match entrance.compiles {
            compiles if compiles > MAX_COMPILES => return Err(Fate::Unsteady),
            MAX_COMPILES => u32::MAX,
            compiles if self.stress.compile_everything => 1 << (2 * compiles),
            compiles if self.stress.compile_early => 2 * compiles,
            compiles => PATIENCE << compiles,
        };
        if self.units() >= MAX_UNITS {
            return Err(Fate::TooMany);
        }
        let request = Request { code, start, patience, stress: self.stress };
        let fits = code.ops().len() <= MAX_INSTRUCTIONS;
        let compiled = fits.then(|| emitter::compile(vm, &mut self.scratch, helpers, request));
        compiled.flatten().ok_or(Fate::TooLarge)
    }

    fn link(&mut self, vm: &mut Vm, helpers: &[Helper], batch: Vec<Compiled>, padding: u32) {
        let functions: Vec<_> = batch.iter().map(|it| &it.function).collect();
        let imports: Vec<_> = helpers.iter().map(|helper| helper.address).collect();
        let module = assemble(helpers, padding, &functions);
        let entries = self.linker.link(&module, &imports, batch.len());
        for (index, compiled) in batch.into_iter().enumerate() {
            let Compiled { request: Request { mut code, start, .. }, function, exits, embedded } =
                compiled;
            let Some(entry) = entries.as_ref().map(|entries| entries[index]) else {
                self.settle(code, start, Err(Fate::Refused));
                continue;
            };
            code.embedded.push((exits.validity.clone(), embedded));
            vm.heap.note_weak_references(code.object());
            let unit = Unit { entry, record: Rc::new(exits), linker: self.linker.clone() };
            let alone = self.journal.as_ref().map(|_| assemble(helpers, 0, &[&function]));
            self.settle(code, start, Ok((unit, alone.unwrap_or_default())));
        }
    }

    /// Gives an entrance its unit, or none for good. The module with it is for the journal.
    fn settle(
        &mut self,
        mut code: CodeRef,
        start: Option<usize>,
        result: Result<(Unit, Vec<u8>), Fate>,
    ) {
        let (unit, module) = match result {
            Ok((unit, module)) => (Ok(unit), module),
            Err(fate) => (Err(fate), Vec::new()),
        };
        if let Some(journal) = &mut self.journal {
            journal.note(
                code,
                start,
                module,
                unit.as_ref().map(|it| it.record.clone()).map_err(|fate| *fate),
            );
        }
        if start.is_none() {
            code.entry = unit.as_ref().ok().map(|unit| unit.entry);
            code.heat = if unit.is_ok() { 0 } else { i32::MAX };
        }
        entrance_of(&mut code, start).unit = unit.ok();
    }
}

impl Tier for Jit {
    fn code_for(
        &mut self,
        vm: &mut Vm,
        mut code: CodeRef,
        back_edge: Option<&mut Op>,
    ) -> Option<CompiledFn> {
        let start = back_edge.is_some().then(|| code.index_of(vm.frame().pc));
        let entrance = entrance_of(&mut code, start);
        let (entry, heat) = match &entrance.unit {
            Some(unit) if unit.record.validity.get() => (Some(unit.entry), 0),
            Some(_) => {
                entrance.unit = None;
                (None, self.timing.start_again(code, start))
            }
            None => {
                let may_compile = self.stress.is_eager() || self.budget.allows_compiling(vm);
                match self.timing.wait(code, start, self.units(), may_compile) {
                    0 => {
                        self.compile(vm, code, start);
                        let entry = entrance_of(&mut code, start).unit.as_ref().map(|it| it.entry);
                        (entry, if entry.is_some() { 0 } else { i32::MAX })
                    }
                    heat => (None, heat),
                }
            }
        };
        match back_edge {
            Some(op) => op.set_word(heat as usize),
            None => (code.entry, code.heat) = (entry, heat),
        }
        entry
    }
}
