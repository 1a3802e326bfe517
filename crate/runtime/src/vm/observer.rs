//! What the VM and the library tell an observer as they work.

use super::{CodeRef, Next, Status, Vm};
use crate::heap::{Closure, Event, Gc, Value};

/// Sees a run one step at a time. While there is one, no compiled code runs.
pub trait Observer: std::any::Any {
    /// Returns whether to stop the run first.
    fn before_step(&mut self, vm: &mut Vm, moment: Moment) -> bool;

    /// Comes in the middle of a step, so it must change nothing that Lua can see.
    fn see(&mut self, vm: &mut Vm, sight: Sight);
}

/// What the top frame is about to do.
#[derive(Clone, Copy)]
pub enum Moment<'a> {
    Instruction(CodeRef, usize),
    NativeStart(&'a [Value]),
    NativeReturn(&'a [Value]),
}

#[derive(Clone, Copy)]
pub enum Sight<'a> {
    /// The top frame is a new call of a Lua function.
    Entered,
    /// A metatable was asked for a handler, and gave this.
    Asked(Question, Value),
    /// `==` had its answer without looking for `__eq`.
    Compared(Value, Value),
    Raised(Value),
    Loaded(Gc<Closure>),
    /// By the debug library. The value is the one that the upvalue had.
    UpvalueReplaced(Value, usize, Value),
    Collected,
    Wrote {
        is_stderr: bool,
        bytes: &'a [u8],
    },
    /// `require` has got this far with a module, and holds this value.
    Requiring(RequirePhase, Value, Value),
    Searched(Attempt<'a>),
}

#[derive(Clone, Copy)]
pub struct Question {
    pub event: Event,
    pub object: Value,
    /// The key, or the other operand.
    pub other: Value,
    /// What is being assigned.
    pub value: Value,
    /// How many metatables the same operation has asked already.
    pub hop: usize,
}

#[derive(Clone, Copy)]
pub enum RequirePhase {
    /// Has read `package.loaded`.
    Cache,
    /// Has had this searcher's answer: a loader, or not.
    Searched(Value),
    /// Is about to call the loader, with this second argument.
    Loader,
    Done,
}

/// One place where a searcher of the library looked for a module.
#[derive(Clone, Copy, Default)]
pub struct Attempt<'a> {
    /// "preload", "lua", "c", "all-in-one" or "searchpath".
    pub searcher: &'static str,
    pub module: &'a [u8],
    pub template: &'a [u8],
    pub path: &'a [u8],
    /// The `luaopen_` function that was looked for in the file.
    pub symbol: &'a [u8],
    pub is_found: bool,
    /// The paths that come after one that was found, with `;` between them.
    pub untried: &'a [u8],
}

impl Question {
    #[inline]
    pub fn new(event: Event, object: Value, other: Value, hop: usize) -> Self {
        Self { event, object, other, value: Value::NIL, hop }
    }
}

impl Vm {
    pub fn replace_observer(
        &mut self,
        observer: Option<Box<dyn Observer>>,
    ) -> Option<Box<dyn Observer>> {
        let old = std::mem::replace(&mut self.observer, observer);
        self.refresh_observed();
        old
    }

    #[inline]
    pub fn has_observer(&self) -> bool {
        self.observer.is_some()
    }

    #[inline]
    pub(super) fn refresh_observed(&mut self) {
        self.is_observed = self.has_observer() || self.thread.hook.mask != 0;
    }

    #[inline]
    pub fn observe<'a>(&mut self, sight: impl FnOnce() -> Sight<'a>) {
        if self.has_observer() {
            self.show(sight());
        }
    }

    #[cold]
    fn show(&mut self, sight: Sight) {
        if let Some(mut observer) = self.observer.take() {
            observer.see(self, sight);
            self.observer = Some(observer);
        }
    }

    /// The handler that an operation goes on with, as `Heap::metamethod` finds it.
    #[inline(never)]
    pub fn ask(&mut self, object: Value, event: Event) -> Value {
        self.ask_about(Question::new(event, object, Value::NIL, 0))
    }

    #[inline(always)]
    pub(super) fn ask_about(&mut self, question: Question) -> Value {
        let handler = self.heap.metamethod(question.object, question.event);
        self.observe(|| Sight::Asked(question, handler));
        handler
    }

    /// Lets the observer see the coming step, once. If it stops the run, that goes on with `next`.
    pub(super) fn stop_for_observer(&mut self, moment: Moment, next: Next) -> Option<Next> {
        if std::mem::take(&mut self.thread.hook.was_observed) {
            return None;
        }
        let mut observer = self.observer.take()?;
        self.thread.hook.was_observed = observer.before_step(self, moment);
        self.observer = Some(observer);
        self.thread.hook.was_observed.then(|| self.pause(Status::Observed, next))
    }
}
