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
mod registers;
mod state;
mod tables;
mod translate;
mod variables;

use std::any::Any;
use std::rc::Rc;

use lunette_language::{Version, bytecode, number};
use lunette_runtime::{heap, helpers, vm};

use self::analysis::Analysis;
use self::budget::Budget;
use self::emitter::{Compiled, Request};
use self::helpers::Scratch;
pub use self::journal::{Fate, Journal, Report, Setback};
pub use self::module::Reach;
use self::outlook::Outlook;
use crate::heap::Validity;
use crate::vm::{CodeRef, CompiledFn, Intrinsic, Op, SideExit, Tier, Vm};

/// After this many calls, or turns of a loop, code is weighed.
const CALL_HEAT: i32 = 1500;
const LOOP_HEAT: i32 = 1500;
/// Code is compiled once this many of its instructions have been interpreted, and this many more
/// for each that it has. A call or a turn counts as this many besides.
const MODULE_WORK: usize = 60_000;
const INSTRUCTION_WORK: usize = 1500;
const CALL_WORK: usize = 8;
const RECOMPILE_SHARE: i32 = 8;
const PATIENCE_EACH: u32 = 0;
/// A program that spreads its time over many functions gains least from compiling each. So past
/// the first few modules, each one makes the next wait this much longer, up to a point.
const DELAY: i32 = 10;
const FREE_MODULES: i32 = 8;
const MAX_DELAYS: usize = 40;
/// An exit may be taken this often, doubled for each time that its unit has been compiled.
const PATIENCE: u32 = 200;
/// A hot loop in a function that has had this many calls is compiled with the function.
const USUAL_CALLS: i32 = 8;
/// Code of up to this many instructions that switches threads waits this much longer.
const MAX_SWITCHING: usize = 48;
const SWITCHING_HEAT: i32 = 200_000;
const MAX_COMPILES: u32 = 10;
/// Each module costs the engine memory that no Lua limit sees.
const MAX_UNITS: usize = 2000;
const MAX_INSTRUCTIONS: usize = 10_000;

/// Makes a module's one export callable. Its imports are the memory, then these function pointers.
pub trait Linker {
    fn reach(&self) -> Reach;
    fn link(&self, module: &[u8], imports: &[usize]) -> Option<CompiledFn>;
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
    budget: Budget,
    /// Kept only for someone who has asked to see it.
    pub journal: Option<Journal>,
}

struct Unit {
    entry: CompiledFn,
    record: Rc<Exits>,
    linker: Rc<dyn Linker>,
}

/// What compiled code refers to by address.
struct Exits {
    validity: Validity,
    #[expect(clippy::vec_box)]
    all: Vec<Box<SideExit>>,
}

/// A place where compiled code can start: the function's start, or the head of a loop.
struct Entrance {
    start: Option<usize>,
    unit: Option<Unit>,
    compiles: u32,
    was_put_off: bool,
}

/// What the tier keeps in a `Code`.
#[derive(Default)]
struct Record {
    analysis: Option<Rc<Analysis>>,
    entrances: Vec<Entrance>,
}

impl Drop for Unit {
    fn drop(&mut self) {
        self.record.validity.set(false);
        self.linker.release(self.entry);
    }
}

fn record_of(code: &mut CodeRef) -> &mut Record {
    let record = code.compiled.get_or_insert_with(|| Box::new(Record::default()));
    record.downcast_mut().expect("only this tier keeps records")
}

fn analysis_of(mut code: CodeRef) -> Rc<Analysis> {
    let prototype = code.prototype.clone();
    record_of(&mut code).analysis.get_or_insert_with(|| Rc::new(Analysis::of(&prototype))).clone()
}

fn entrance_of(code: &mut CodeRef, start: Option<usize>) -> &mut Entrance {
    let entrances = &mut record_of(code).entrances;
    let index = entrances.iter().position(|it| it.start == start).unwrap_or_else(|| {
        entrances.push(Entrance { start, unit: None, compiles: 0, was_put_off: false });
        entrances.len() - 1
    });
    &mut entrances[index]
}

fn range_of(code: CodeRef, start: Option<usize>) -> std::ops::Range<usize> {
    let end = start.and_then(|head| Some(analysis_of(code).loop_at(head)?.end));
    start.unwrap_or(0)..end.unwrap_or(code.ops().len())
}

/// The calls or turns after which interpreting has cost about as much as compiling will.
fn break_even(code: CodeRef, start: Option<usize>) -> i32 {
    let Outlook { size, path } = Outlook::of(code, range_of(code, start));
    ((MODULE_WORK + INSTRUCTION_WORK * size.min(MAX_INSTRUCTIONS)) / (CALL_WORK + path)) as i32
}

/// Whether a function or loop does little but yield or resume, which compiled code has to leave for.
fn mostly_switches(code: CodeRef, start: Option<usize>) -> bool {
    let ops = &code.ops()[range_of(code, start)];
    ops.len() <= MAX_SWITCHING
        && ops.iter().any(|op| op.usual_intrinsic() == Intrinsic::SwitchThread)
}

impl Jit {
    pub fn install(vm: &mut Vm, linker: Rc<dyn Linker>, stress: Stress) {
        let (call_heat, loop_heat) = Self::heats(stress);
        vm.tier.install(
            Box::new(Self {
                linker,
                stress,
                scratch: Scratch::default(),
                budget: Budget::default(),
                journal: None,
            }),
            call_heat,
            loop_heat,
        );
    }

    fn heats(stress: Stress) -> (i32, i32) {
        match stress {
            Stress { compile_everything: true, .. } => (0, 0),
            Stress { compile_early: true, .. } => (USUAL_CALLS + 2, USUAL_CALLS),
            _ => (CALL_HEAT, LOOP_HEAT),
        }
    }

    /// The tier of a state that has one, while no run is in progress.
    pub fn of(vm: &mut Vm) -> Option<&mut Self> {
        (vm.tier.tier.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// How many units have their code now.
    fn modules(&self) -> usize {
        Rc::strong_count(&self.linker) - 1
    }

    /// How much longer code that has become hot for the first time has to wait.
    fn delay(&self, code: CodeRef, start: Option<usize>) -> i32 {
        match mostly_switches(code, start) {
            _ if self.stress.is_eager() => 0,
            true => SWITCHING_HEAT,
            false => {
                let crowding =
                    (self.modules().min(MAX_DELAYS) as i32 - FREE_MODULES).max(0) * DELAY;
                break_even(code, start) / 100 * (100 + crowding)
                    - if start.is_some() { LOOP_HEAT } else { CALL_HEAT }
            }
        }
    }

    fn compile(&mut self, vm: &mut Vm, code: CodeRef, start: Option<usize>) -> Option<Unit> {
        let result = self.try_compile(vm, code, start);
        self.budget.pay_for(result.as_ref().map_or(0, |(_, module)| module.len()));
        if let Some(journal) = &mut self.journal {
            journal.note(
                code,
                start,
                result
                    .as_ref()
                    .map(|(unit, module)| (&unit.record, &module[..]))
                    .map_err(|fate| *fate),
            );
        }
        result.ok().map(|(unit, _)| unit)
    }

    fn try_compile(
        &mut self,
        vm: &mut Vm,
        mut code: CodeRef,
        start: Option<usize>,
    ) -> Result<(Unit, Vec<u8>), Fate> {
        let entrance = entrance_of(&mut code, start);
        entrance.compiles += 1;
        let patience = match entrance.compiles {
            compiles if compiles > MAX_COMPILES => return Err(Fate::Unsteady),
            MAX_COMPILES => u32::MAX,
            compiles if self.stress.compile_everything => 1 << (2 * compiles),
            compiles if self.stress.compile_early => 2 * compiles,
            compiles => {
                (PATIENCE + PATIENCE_EACH * Outlook::of(code, range_of(code, start)).size as u32)
                    << compiles
            }
        };
        let modules_so_far = self.modules();
        if modules_so_far >= MAX_UNITS {
            return Err(Fate::TooMany);
        }
        let (reach, stress) = (self.linker.reach(), self.stress);
        let request = Request { code, start, patience, modules_so_far, reach, stress };
        let fits = code.ops().len() <= MAX_INSTRUCTIONS;
        let compiled = if fits { emitter::compile(vm, &mut self.scratch, request) } else { None };
        let Compiled { module, imports, validity, exits, embedded } =
            compiled.ok_or(Fate::TooLarge)?;
        let entry = self.linker.link(&module, &imports).ok_or(Fate::Refused)?;
        code.embedded.push((validity.clone(), embedded));
        vm.heap.note_weak_references(code.object());
        let record = Rc::new(Exits { validity, all: exits });
        Ok((Unit { entry, record, linker: self.linker.clone() }, module))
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
        if let (Some(unit), Some(_)) = (&entrance.unit, start)
            && unit.record.validity.get()
        {
            return Some(unit.entry);
        }
        let was_put_off = std::mem::replace(&mut entrance.was_put_off, true);
        let (call_heat, loop_heat) = Self::heats(self.stress);
        let is_called_often =
            (1..=call_heat - USUAL_CALLS).contains(&code.heat) && code.entry.is_none();
        let delay = if was_put_off { 0 } else { self.delay(code, start) };
        let entrance = entrance_of(&mut code, start);
        let (entry, heat) = match &entrance.unit {
            None if delay > 0 => (None, delay),
            None if start.is_some() && is_called_often => {
                code.heat = 0;
                (None, loop_heat)
            }
            Some(unit) if unit.record.validity.get() => (Some(unit.entry), 0),
            // The interpreter has a while to learn what the unit did not know.
            Some(_) => {
                entrance.unit = None;
                (
                    None,
                    if self.stress.is_eager() {
                        call_heat / 8
                    } else {
                        break_even(code, start) / RECOMPILE_SHARE
                    },
                )
            }
            None if !self.stress.is_eager() && !self.budget.allows_compiling(vm) => {
                (None, if start.is_some() { loop_heat } else { call_heat } / 2)
            }
            None => {
                let unit = self.compile(vm, code, start);
                let entry = unit.as_ref().map(|unit| unit.entry);
                entrance_of(&mut code, start).unit = unit;
                (entry, if entry.is_some() { 0 } else { i32::MAX })
            }
        };
        match back_edge {
            Some(op) => op.set_word(heat as usize),
            None => (code.entry, code.heat) = (entry, heat),
        }
        entry
    }
}
