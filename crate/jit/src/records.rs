//! What the tier keeps with each function.

use std::ops::Range;
use std::rc::Rc;

use super::Linker;
use super::analysis::Analysis;
use super::timing::Progress;
use crate::heap::Validity;
use crate::vm::{CodeRef, CompiledFn, SideExit};

pub struct Unit {
    pub entry: CompiledFn,
    pub record: Rc<Exits>,
    pub linker: Rc<dyn Linker>,
}

/// What compiled code refers to by address.
pub struct Exits {
    pub validity: Validity,
    #[expect(clippy::vec_box)]
    pub all: Vec<Box<SideExit>>,
}

/// A place where compiled code can start: the function's start, or the head of a loop.
#[derive(Default)]
pub struct Entrance {
    start: Option<usize>,
    pub unit: Option<Unit>,
    pub compiles: u32,
    pub progress: Progress,
}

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

pub fn analysis_of(mut code: CodeRef) -> Rc<Analysis> {
    let prototype = code.prototype.clone();
    record_of(&mut code).analysis.get_or_insert_with(|| Rc::new(Analysis::of(&prototype))).clone()
}

pub fn entrance_of(code: &mut CodeRef, start: Option<usize>) -> &mut Entrance {
    let entrances = &mut record_of(code).entrances;
    let index = entrances.iter().position(|it| it.start == start).unwrap_or_else(|| {
        entrances.push(Entrance { start, ..Entrance::default() });
        entrances.len() - 1
    });
    &mut entrances[index]
}

/// The instructions of a function, or of one of its loops.
pub fn range_of(code: CodeRef, start: Option<usize>) -> Range<usize> {
    let end = start.and_then(|head| Some(analysis_of(code).loop_at(head)?.end));
    start.unwrap_or(0)..end.unwrap_or(code.ops().len())
}
