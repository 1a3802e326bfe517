//! Passing control between threads: coroutines, and the runs that a host starts.

use super::thread::Thread;
use super::{Call, Continuation, Error, Next, Outcome, Result, Resumed, Status, ThreadRef, Vm};
use crate::bytecode::OPEN;
use crate::heap::{Allocated, OutOfMemory, Value};

#[derive(Clone, Copy, Debug)]
pub(super) enum State {
    /// Holds its function, and any arguments.
    Fresh,
    Yielded,
    /// Running, or waiting for a coroutine that it resumed.
    Active,
    /// Its run has stopped in it, and goes on with this.
    Paused(Next),
    Finished,
    /// Its frames and to-be-closed variables are still there.
    Failed(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoroutineStatus {
    Suspended,
    Running,
    Normal,
    Dead,
}

impl CoroutineStatus {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Suspended => "suspended",
            Self::Running => "running",
            Self::Normal => "normal",
            Self::Dead => "dead",
        }
    }
}

impl Thread {
    /// Whether an error has ended it, and it has yet to be closed.
    pub fn has_failed(&self) -> bool {
        matches!(self.state, State::Failed(_))
    }
}

impl Vm {
    pub fn new_coroutine(&mut self, function: Value) -> Allocated<ThreadRef> {
        let mut thread = Thread::create(&mut self.heap, false)?;
        let first = thread.cursor.top;
        thread.set_value_at(first, function);
        thread.cursor.top = first.wrapping_add(1);
        thread.hook.inherited_mask = self.thread.hook.mask | self.thread.hook.inherited_mask;
        thread.hook.count = self.thread.hook.count;
        Ok(thread)
    }

    /// A run that will call `function`. The host keeps it reachable until it has ended.
    pub fn new_run(&mut self, function: Value, arguments: &[Value]) -> Result<ThreadRef> {
        let mut run = self.new_coroutine(function)?;
        run.is_main = true;
        self.in_thread(run, |vm| arguments.iter().try_for_each(|&argument| vm.push(argument)))?;
        Ok(run)
    }

    /// Uses an abandoned run again. The parts are its function and then the arguments.
    pub fn restart(&mut self, mut run: ThreadRef, parts: &[&[Value]]) -> Result<()> {
        (run.state, run.is_closing, run.cursor.nesting) = (State::Fresh, false, 0);
        self.in_thread(run, |vm| {
            vm.reserve(parts.iter().map(|part| part.len()).sum())?;
            parts.iter().for_each(|part| part.iter().for_each(|&value| vm.push_unchecked(value)));
            Ok(())
        })
    }

    /// Has a run that is out of fuel go on by raising an error. It must be the next to be resumed.
    pub fn interrupt_run(&mut self, run: ThreadRef, error: Error) {
        Self::innermost(run).state = State::Paused(self.fail(error));
    }

    /// Has a stopped run go on by closing its own to-be-closed variables, and then end.
    pub fn close_run(&mut self, mut run: ThreadRef) {
        if let Some(mut child) = run.child.take() {
            child.parent = None;
            self.abandon(child);
        }
        run.state = State::Paused(Next::Close);
    }

    fn in_thread<T>(&mut self, thread: ThreadRef, work: impl FnOnce(&mut Self) -> T) -> T {
        let previous = self.thread;
        self.switch_to(thread);
        let result = work(self);
        self.switch_to(previous);
        result
    }

    /// The thread that a run has stopped in.
    pub fn innermost(run: ThreadRef) -> ThreadRef {
        std::iter::successors(Some(run), |thread| thread.child).last().unwrap_or(run)
    }

    /// The top `count` values of a run that has stopped: its results, or what a waiting native
    /// has for the host. They are good until the run, or the collector, next runs.
    #[inline]
    pub fn results<'a>(&mut self, run: ThreadRef, count: usize) -> &'a [Value] {
        let own = std::mem::replace(&mut self.thread, Self::innermost(run));
        let top = std::mem::replace(&mut self.cursor.top, self.thread.cursor.top);
        let values = self.top_values(count);
        (self.thread, self.cursor.top) = (own, top);
        values
    }

    /// Gives a run that is `Status::Waiting` its answer: values, or an error to raise.
    pub fn answer(&mut self, run: ThreadRef, answer: std::result::Result<&[Value], Value>) {
        self.in_thread(Self::innermost(run), |vm| {
            let values = answer.as_ref().copied().unwrap_or_else(std::slice::from_ref);
            vm.thread.answer = match vm.reserve(values.len()) {
                Ok(()) => {
                    values.iter().for_each(|&value| vm.push_unchecked(value));
                    answer.map(<[Value]>::len)
                }
                Err(_) => Err(vm.error_value(OutOfMemory.into())),
            };
        });
    }

    /// Ends a stopped run for good, without running any more of its code.
    pub fn abandon(&mut self, run: ThreadRef) {
        let mut next = Some(Self::innermost(run));
        while let Some(mut thread) = next {
            next = thread.parent.take();
            thread.child = None;
            thread.to_close.clear();
            self.in_thread(thread, Self::empty_thread);
            thread.state = State::Finished;
        }
    }

    fn empty_thread(&mut self) {
        self.save_cursor();
        self.cut_frames(0);
        self.cursor.top = self.frame().base;
        self.thread.is_overflowing = false;
        self.save_cursor();
        self.thread.refresh_limits();
        self.cursor = self.thread.cursor;
    }

    pub(super) fn enter_run(&mut self, run: ThreadRef) -> Next {
        self.switch_to(Self::innermost(run));
        self.resumed = std::mem::replace(&mut self.thread.answer, Ok(0));
        match std::mem::replace(&mut self.thread.state, State::Active) {
            State::Fresh => self.start_thread(),
            State::Paused(next) => next,
            ended => {
                self.thread.state = ended;
                self.stop(Status::Finished(0))
            }
        }
    }

    pub(super) fn leave_run(&mut self) {
        self.switch_to(self.idle_thread);
    }

    fn start_thread(&mut self) -> Next {
        let values =
            self.thread.index_of(self.cursor.top) - self.thread.index_of(self.frame().base);
        // The bottom frame has no continuation, which is what ends the thread.
        self.cursor.nesting -= 1;
        self.defer_call(values.saturating_sub(1), OPEN)
    }

    pub fn coroutine_status(&self, thread: ThreadRef) -> CoroutineStatus {
        match thread.state {
            _ if thread == self.thread => CoroutineStatus::Running,
            _ if thread.is_main && !matches!(thread.state, State::Finished | State::Failed(_)) => {
                CoroutineStatus::Normal
            }
            State::Fresh | State::Yielded => CoroutineStatus::Suspended,
            State::Active | State::Paused(_) => CoroutineStatus::Normal,
            State::Finished | State::Failed(_) => CoroutineStatus::Dead,
        }
    }

    pub fn is_yieldable(&self, thread: ThreadRef) -> bool {
        !thread.is_main && thread.tasks.iter().all(|task| task.allows_yield)
    }

    /// Moves the top `count` values to another thread, which becomes the running one.
    fn hand_over(&mut self, target: ThreadRef, count: usize) -> Result<()> {
        let values = self.top_values(count);
        self.cursor.top = self.cursor.top.wrapping_sub(count);
        self.switch_to(target);
        self.reserve(count + 1)?;
        values.iter().for_each(|&value| self.push_unchecked(value));
        Ok(())
    }

    fn enter_child(&mut self, mut child: ThreadRef, count: usize) -> Result<State> {
        let (mut parent, nesting) = (self.thread, self.cursor.nesting);
        (parent.child, child.parent) = (Some(child), Some(parent));
        let state = std::mem::replace(&mut child.state, State::Active);
        child.cursor.nesting = nesting + 1;
        self.hand_over(child, count)?;
        Ok(state)
    }

    /// Goes back to the thread that resumed this one, or to the host.
    fn leave_thread(&mut self, state: State, result: Resumed) -> Next {
        self.thread.state = state;
        let Some(mut parent) = self.thread.parent.take() else {
            return self.stop(result.map_or_else(Status::Failed, Status::Finished));
        };
        parent.child = None;
        let count = result.unwrap_or(0);
        if !parent.can_hold(count + 1) {
            self.cursor.top = self.cursor.top.wrapping_sub(count);
            self.switch_to(parent);
            self.resumed = Err(self.error_value(Error::runtime("too many results to resume")));
            return Next::Continue;
        }
        self.resumed = result;
        let moved = self.hand_over(parent, count);
        self.or_fail(moved.map(|()| Next::Continue))
    }

    pub(super) fn finish_thread(&mut self, result: Resumed) -> Next {
        let was_closing = std::mem::take(&mut self.thread.is_closing);
        match result {
            Err(error) if !was_closing => {
                // Its frames stay for `debug.traceback`, but will never run again.
                if !self.frame().has(super::frame_flag::NATIVE) {
                    self.cursor.top = self.frame_end();
                }
                self.thread.tasks.clear();
                self.leave_thread(State::Failed(error), result)
            }
            Ok(_) if !was_closing => self.leave_thread(State::Finished, result),
            _ => {
                self.empty_thread();
                let error = result.err().filter(|_| self.thread.closes_itself);
                self.leave_thread(error.map_or(State::Finished, State::Failed), result.and(Ok(0)))
            }
        }
    }

    /// Closes the running thread's variables, and ends it with the error that it had or gets.
    pub(super) fn close_thread(&mut self) -> Next {
        let error = self.resumed.err();
        self.thread.is_closing = true;
        let nesting = self.cursor.nesting;
        self.empty_thread();
        self.cursor.nesting = nesting;
        if self.cursor.closing.is_null() {
            return self.finish_thread(self.resumed.and(Ok(0)));
        }
        self.close_abandoned(0, Value::NIL, error)
    }
}

impl Call {
    /// Resumes a coroutine with the last `count` slots. `continuation` gets what it yields or
    /// returns, pushed in their place, or its error.
    pub fn resume_then(
        mut self,
        thread: ThreadRef,
        count: usize,
        continuation: Continuation,
    ) -> Outcome {
        let refusal = match self.coroutine_status(thread) {
            CoroutineStatus::Dead => "cannot resume dead coroutine",
            CoroutineStatus::Running | CoroutineStatus::Normal => {
                "cannot resume non-suspended coroutine"
            }
            CoroutineStatus::Suspended if self.is_nested_deeply() => "C stack overflow",
            CoroutineStatus::Suspended if !thread.can_hold(count + 1) => {
                "too many arguments to resume"
            }
            CoroutineStatus::Suspended => {
                return self.suspend(continuation, |vm| match vm.enter_child(thread, count) {
                    Ok(State::Fresh) => vm.start_thread(),
                    Ok(_) => {
                        vm.resumed = Ok(count);
                        Next::Continue
                    }
                    Err(error) => vm.fail(error),
                });
            }
        };
        let message = self.string(refusal)?;
        continuation(self, Err(message.into()))
    }

    /// Yields the last `count` slots. What the thread is resumed with becomes the results.
    pub fn ret_from_yield(self, count: usize) -> Outcome {
        if self.thread.is_main {
            return Err(Error::runtime("attempt to yield from outside a coroutine"));
        }
        if !self.is_yieldable(self.thread) {
            return Err(Error::runtime("attempt to yield across a C-call boundary"));
        }
        self.suspend(
            |call, resumed| call.ret_top(resumed.unwrap_or(0)),
            |vm| vm.leave_thread(State::Yielded, Ok(count)),
        )
    }

    /// Closes a suspended or dead coroutine, or the running one, which then never comes back.
    /// `continuation` gets the error that it had, or that closing it raised.
    pub fn close_then(self, thread: ThreadRef, continuation: Continuation) -> Outcome {
        self.suspend(continuation, |vm| {
            let is_own = thread == vm.thread;
            let state = if is_own { Ok(State::Active) } else { vm.enter_child(thread, 0) };
            vm.thread.closes_itself = is_own;
            vm.resumed = if let Ok(State::Failed(error)) = state { Err(error) } else { Ok(0) };
            Next::Close
        })
    }
}
