//! The methods of a state that `web/lib/inspect` calls. Bytes that they give are JSON.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::wasm_bindgen;

use super::state::State;
use crate::engine::{Progress, RunId};
use crate::inspect::{self, Inspector, LibraryNames, Pace, Tracer};
use crate::vm::Vm;

thread_local! {
    static LIBRARY: RefCell<Rc<LibraryNames>> = RefCell::default();
}

/// A tracer is the VM's observer only while its own run goes on.
pub type Tracers = Vec<(RunId, Box<Tracer>)>;

impl State {
    #[inline]
    pub(super) fn resume_observing(&mut self, run: RunId, fuel: u32) -> (Progress, u64) {
        let place = self.tracers.iter().position(|(traced, _)| *traced == run);
        if let Some(place) = place {
            self.engine.vm.replace_observer(Some(self.tracers.swap_remove(place).1));
        }
        let outcome = self.engine.resume(run, fuel);
        if place.is_some()
            && let Some(observer) = self.engine.vm.replace_observer(None)
            && let Ok(tracer) = (observer as Box<dyn Any>).downcast()
        {
            self.tracers.push((run, tracer));
        }
        outcome
    }

    fn inspector(&mut self) -> Inspector<'_> {
        Inspector::new(&mut self.engine.vm, LIBRARY.with_borrow(Rc::clone))
    }
}

fn tracer_of(tracers: &mut Tracers, run: RunId) -> &mut Tracer {
    let place = tracers.iter().position(|(traced, _)| *traced == run).unwrap_or_else(|| {
        tracers.push((run, Box::new(Tracer::new(LIBRARY.with_borrow(Rc::clone)))));
        tracers.len() - 1
    });
    &mut tracers[place].1
}

#[wasm_bindgen]
impl State {
    pub fn check(&self, source: &[u8]) -> Vec<u8> {
        inspect::check(source, self.engine.vm.version())
    }

    pub fn names(&self, source: &[u8]) -> Vec<u32> {
        inspect::names(source, self.engine.vm.version())
    }

    pub fn bytecode(&self, source: &[u8]) -> Vec<u8> {
        inspect::bytecode(source, self.engine.vm.version())
    }

    /// Takes the names of the library's functions, for all states, from this new one.
    #[wasm_bindgen(js_name = learnLibrary)]
    pub fn learn_library(&self) {
        LIBRARY.set(Rc::new(LibraryNames::of(&self.engine.vm)));
    }

    /// Traces a run from now on. See `Pace`; a `stop` of 0 is none.
    pub fn pace(&mut self, run: RunId, stop: u32, from: u32, to: u32) {
        tracer_of(&mut self.tracers, run).pace =
            Pace { stop: (stop != 0).then_some(stop), detailed: from..to };
    }

    #[wasm_bindgen(js_name = takeOutlines)]
    pub fn take_outlines(&mut self, run: RunId) -> Vec<u32> {
        tracer_of(&mut self.tracers, run).take_outlines()
    }

    #[wasm_bindgen(js_name = takeDetails)]
    pub fn take_details(&mut self, run: RunId) -> Vec<u8> {
        tracer_of(&mut self.tracers, run).take_details()
    }

    /// Drops the tracer of a run, if one is named, and the labels if no other needs them.
    #[wasm_bindgen(js_name = stopInspecting)]
    pub fn stop_inspecting(&mut self, run: RunId) {
        self.tracers.retain(|(traced, _)| *traced != run);
        if self.tracers.is_empty() {
            self.engine.vm.heap.labels = None;
        }
    }

    /// About the object that has this anchor, or else this `id` in steps.
    pub fn roots(&mut self, anchor: u32, id: u32) -> Vec<u8> {
        let anchored = self.engine.anchors.get(anchor);
        let mut inspector = self.inspector();
        let value = if id == 0 { anchored } else { inspector.numbered(id) };
        inspector.roots(value)
    }

    pub fn contents(&mut self, reference: usize, position: usize, count: usize) -> Vec<u8> {
        let mut inspector = self.inspector();
        let value = inspector.resolve(reference);
        inspector.contents(value, position, count)
    }

    /// Of the coroutine that `reference` stands for, or else of where the run has stopped.
    pub fn frames(&mut self, run: RunId, reference: usize, skip: usize, count: usize) -> Vec<u8> {
        let coroutine = self.inspector().resolve(reference).as_thread();
        let thread = coroutine.unwrap_or_else(|| Vm::innermost(self.engine.thread(run)));
        let inspector = Inspector::new(&mut self.engine.vm, LIBRARY.with_borrow(Rc::clone));
        inspector.frames(tracer_of(&mut self.tracers, run), thread, skip, count)
    }

    /// The start and end of all the memory that outlasts a call. The stack comes before it.
    #[wasm_bindgen(js_name = lastingMemory)]
    pub fn lasting_memory(&self) -> Vec<u32> {
        let on_the_stack = 0u32;
        let start = std::hint::black_box(&raw const on_the_stack) as u32;
        vec![start & !0xffff, super::allocator::end_of_memory() as u32]
    }

    /// 53 bits that tell whether a stretch of the lasting memory has changed. It changes none itself.
    pub fn fingerprint(start: usize, size: usize) -> f64 {
        (super::allocator::fingerprint(start, size) >> 11) as f64
    }
}
