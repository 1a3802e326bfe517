//! When to compile: once interpreting has cost about as much as compiling will.
//!
//! Both are counted in instructions. The interpreter counts calls and turns, and asks the tier when
//! the *heat* that it was last given has run out.

use std::rc::{Rc, Weak};

use super::Stress;
use super::outlook::Outlook;
use super::records::{entrance_of, range_of};
use crate::vm::{CodeRef, Intrinsic};

/// The calls, or turns of a loop, before code is first weighed.
const FIRST_HEAT: i32 = 1000;
/// What a module costs, and each of its instructions. That doubles at the size of `LARGE`.
const MODULE_WORK: i64 = 40_000;
const INSTRUCTION_WORK: i64 = 800;
const LARGE: i64 = 300;
/// What a call or a turn counts for besides its instructions.
const CALL_WORK: i64 = 8;
/// Code that was compiled before has proved to last, and waits only this share as long.
const AGAIN_SHARE: i64 = 8;
/// A program that spreads its time over many functions gains least from compiling each. So past
/// the first few units, each one makes the next wait this many percent longer, up to a point.
const CROWDING: i64 = 10;
const FREE_UNITS: i64 = 8;
const MAX_CROWD: usize = 40;
/// A function joins another's module once this many percent of its own wait are over.
const EARLY_PERCENT: i64 = 20;
const MAX_WAITING: usize = 64;
/// A loop is compiled with its function if that has had this many calls, unless the loop is a
/// small part of it and makes this many turns in each.
const USUAL_CALLS: i64 = 8;
const SMALL_PART: i64 = 4;
const MANY_TURNS: i64 = 16;
/// Code of up to this many instructions that switches threads waits this much longer.
const MAX_SWITCHING: usize = 48;
const SWITCHING_HEAT: i64 = 200_000;

/// How far a function or a loop has come towards being compiled.
#[derive(Default)]
pub struct Progress {
    /// The heat that it has been given after the first, and how much of it has become `work`.
    granted: i64,
    counted: i64,
    work: i64,
    /// For a function that is waiting: itself, and the heat below which it may join another.
    ticket: Option<Rc<(CodeRef, i32)>>,
}

pub struct Timing {
    stress: Stress,
    waiting: Vec<Weak<(CodeRef, i32)>>,
}

/// Whether a function or loop does little but yield or resume, which compiled code has to leave for.
fn mostly_switches(code: CodeRef, start: Option<usize>) -> bool {
    let ops = &code.ops()[range_of(code, start)];
    ops.len() <= MAX_SWITCHING
        && ops.iter().any(|op| op.usual_intrinsic() == Intrinsic::SwitchThread)
}

/// A function or a loop, as it stands.
struct Reckoning {
    size: i64,
    /// Its calls or turns so far, and what each counts for.
    runs: i64,
    each: i64,
    /// The work that it has yet to do, and the part of that which a function may skip.
    owed: i64,
    leeway: i64,
}

impl Progress {
    pub fn stop_waiting(&mut self) {
        self.ticket = None;
    }
}

impl Reckoning {
    fn heat(&self, work: i64) -> i32 {
        (work / self.each).clamp(0, i32::MAX as i64 - 1) as i32
    }
}

impl Timing {
    pub fn new(stress: Stress) -> Self {
        Self { stress, waiting: Vec::new() }
    }

    pub fn first_heat(&self) -> i32 {
        match self.stress {
            Stress { compile_everything: true, .. } => 0,
            Stress { compile_early: true, .. } => USUAL_CALLS as i32,
            _ => FIRST_HEAT,
        }
    }

    /// Counts the heat that is used up, with `left` to go.
    fn reckon(
        &self,
        mut code: CodeRef,
        start: Option<usize>,
        left: i32,
        units: usize,
    ) -> Reckoning {
        let Outlook { size, path } = Outlook::of(code, range_of(code, start));
        let (size, each) = (size as i64, CALL_WORK + path as i64);
        let crowding = (units.min(MAX_CROWD) as i64 - FREE_UNITS).max(0) * CROWDING;
        let scaled = |work: i64| work * (100 + crowding) / 100;
        let usual = scaled(INSTRUCTION_WORK * size * (LARGE + size) / LARGE) + scaled(MODULE_WORK);
        let (price, least) = match self.stress {
            Stress { compile_everything: true, .. } => (0, 0),
            Stress { compile_early: true, .. } => ((USUAL_CALLS + 4) * each, 0),
            _ if mostly_switches(code, start) => (SWITCHING_HEAT * each, SWITCHING_HEAT * each),
            _ => (usual, usual * EARLY_PERCENT / 100),
        };
        let entrance = entrance_of(&mut code, start);
        let share = if entrance.compiles > 0 { AGAIN_SHARE } else { 1 };
        let progress = &mut entrance.progress;
        let runs = i64::from(self.first_heat()) + progress.granted - i64::from(left);
        progress.work += (runs - std::mem::replace(&mut progress.counted, runs)).max(0) * each;
        Reckoning {
            size,
            runs,
            each,
            owed: price / share - progress.work,
            leeway: (price - least) / share,
        }
    }

    /// The heat to go on with in the interpreter, or 0 to compile now. `units` have code.
    pub fn wait(
        &mut self,
        mut code: CodeRef,
        start: Option<usize>,
        units: usize,
        may_compile: bool,
    ) -> i32 {
        let own = self.reckon(code, start, 0, units);
        let heat = match start {
            Some(_) => self.wait_for_function(code, &own, units).unwrap_or(own.heat(own.owed)),
            None => own.heat(own.owed),
        };
        let heat = if may_compile { heat } else { heat.max(FIRST_HEAT) };
        entrance_of(&mut code, start).progress.granted += i64::from(heat);
        if start.is_none() && heat > 0 {
            self.enlist(code, own.heat(own.leeway));
        }
        heat
    }

    /// The heat for a loop that is to be compiled with its function, to which its work goes.
    fn wait_for_function(
        &mut self,
        mut code: CodeRef,
        own: &Reckoning,
        units: usize,
    ) -> Option<i32> {
        if code.entry.is_some() || !(1..i32::MAX).contains(&code.heat) {
            return None;
        }
        let function = self.reckon(code, None, code.heat, units);
        let stands_alone =
            own.size * SMALL_PART < function.size && own.runs > MANY_TURNS * function.runs;
        if function.runs < USUAL_CALLS || stands_alone {
            return None;
        }
        let heat = own.heat(function.owed - own.runs * own.each);
        if heat == 0 {
            let left = std::mem::take(&mut code.heat);
            let progress = &mut entrance_of(&mut code, None).progress;
            progress.granted -= i64::from(left);
            progress.work += own.runs * own.each;
        }
        // The next call compiles the function. Should there be none, the loop is hot again.
        Some(heat.max(self.first_heat()))
    }

    /// The heat for code that has become invalid: a while to learn what its unit did not know.
    pub fn start_again(&self, mut code: CodeRef, start: Option<usize>) -> i32 {
        let (heat, progress) = (self.first_heat() / 4, &mut entrance_of(&mut code, start).progress);
        (progress.work, progress.granted) = (0, progress.granted + i64::from(heat));
        heat
    }

    fn enlist(&mut self, mut code: CodeRef, joins_below: i32) {
        let ticket = Rc::new((code, joins_below));
        self.waiting.retain(|it| it.strong_count() > 0);
        if self.waiting.len() == MAX_WAITING {
            self.waiting.remove(0);
        }
        self.waiting.push(Rc::downgrade(&ticket));
        entrance_of(&mut code, None).progress.ticket = Some(ticket);
    }

    /// A function that will soon be hot, and is cheaper to compile now, with other code.
    pub fn companion(&self) -> Option<CodeRef> {
        let mut tickets = self.waiting.iter().filter_map(Weak::upgrade);
        tickets.find(|ticket| ticket.0.heat <= ticket.1).map(|ticket| ticket.0)
    }
}
