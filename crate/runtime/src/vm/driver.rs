//! The outer loop of a run, and its safe points.

use super::frame_flag::{HANDLED, NATIVE, PROTECTED};
use super::{After, Call, Error, Outcome, Protection, Result, Sight, ThreadRef, Vm};
use crate::heap::{Allocated, Collection, Event, Value, deadline};

/// What to do with the top frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Interpret it.
    Lua,
    /// The same, once there is no compiled code on the native stack.
    Unwind,
    /// It is at the start of a function that has become hot.
    Hot,
    /// Fuel ran out. `Cursor::top` is past the slots in use.
    SafePoint,
    /// Run its native from the start.
    Start,
    /// Return from its native, whose hook may want to know.
    Finish,
    /// Run its continuation with `Vm::resumed`.
    Continue,
    /// Make the call that its native could not: see `Vm::deferred_call`.
    Call,
    /// Raise `Vm::error`.
    Raise,
    /// Close the whole thread.
    Close,
    /// Give the host `Vm::status`.
    Stop,
}

/// Why a run came back to the host.
#[derive(Clone, Copy, Debug)]
pub enum Status {
    /// With this many results: see `Vm::results`.
    Finished(usize),
    /// With an error that nothing caught. The frames are still there.
    Failed(Value),
    OutOfFuel,
    /// A native called `Call::wait_for_host`, with this code and this many values on top.
    Waiting {
        request: u32,
        count: usize,
    },
    /// The observer asked for it.
    Observed,
}

impl Vm {
    #[cold]
    pub fn fail(&mut self, error: Error) -> Next {
        self.error = Some(error);
        Next::Raise
    }

    #[inline]
    pub fn or_fail(&mut self, result: Result<Next>) -> Next {
        result.unwrap_or_else(|error| self.fail(error))
    }

    pub(super) fn stop(&mut self, status: Status) -> Next {
        self.status = status;
        Next::Stop
    }

    /// Goes on with a run until it has to stop. It spends `heap.fuel`.
    ///
    /// The VM is not re-entrant: a host that is to call back waits for `Status::Waiting`.
    pub fn resume(&mut self, run: ThreadRef) -> Status {
        let next = self.enter_run(run);
        deadline::watch(&self.clock(), || self.drive(next));
        self.leave_run();
        self.status
    }

    /// The host's `time_left`, for [`deadline::watch`] around work on this VM.
    #[inline(always)]
    pub fn clock(&self) -> impl Fn() -> f64 + use<> {
        let host = &raw const *self.host;
        // SAFETY: the host lasts as long as the VM, and is not in use while it is asked.
        #[allow(unsafe_code)]
        move || unsafe { (*host).time_left() }
    }

    #[inline(always)]
    fn drive(&mut self, mut next: Next) {
        loop {
            next = match next {
                Next::Lua if self.is_observed => self.step_observed(),
                Next::Lua => self.interpret::<false>(),
                Next::Unwind => self.after_unwinding(),
                Next::Hot => self.ask_tier(None),
                Next::SafePoint => self.safe_point(),
                Next::Start => self.start_native(),
                Next::Finish => self.finish_observed_native(),
                Next::Continue => self.continue_native(),
                Next::Call => {
                    let (count, wanted) = self.deferred_call;
                    self.call_for_native(count, wanted)
                }
                Next::Raise => self.raise(),
                Next::Close => self.close_thread(),
                Next::Stop => break,
            };
        }
    }

    /// Stops, to go on with `next` when the host resumes the run.
    pub(super) fn pause(&mut self, status: Status, next: Next) -> Next {
        self.thread.state = super::coroutine::State::Paused(next);
        self.stop(status)
    }

    fn start_native(&mut self) -> Next {
        if self.heap.fuel.left < 0
            && let Some(next) = self.attend(Next::Start, After::Start)
        {
            return next;
        }
        if self.is_observed
            && let Some(next) = self.observe_native_start()
        {
            return next;
        }
        match self.frame().function().as_native() {
            Some(native) => self.run_native(native.function()),
            None => self.fail(Error::runtime("attempt to call a value that was replaced")),
        }
    }

    fn continue_native(&mut self) -> Next {
        self.frame().link.flags &= !(PROTECTED | HANDLED);
        let resumed = self.resumed;
        let Some(continuation) = self.frame().continuation() else {
            return self.finish_thread(resumed);
        };
        let outcome = continuation(Call::new(self, 0), resumed);
        self.conclude(outcome.map_err(Error::without_retry))
    }

    fn safe_point(&mut self) -> Next {
        let (next, after) = match self.frame().has(NATIVE) {
            true => (Next::Continue, After::Continue),
            false => (Next::Lua, After::Repeat),
        };
        self.resumed = Ok(0);
        self.attend(next, after).unwrap_or(next)
    }

    /// Collects, finalizes or stops, if any of them is due.
    fn attend(&mut self, next: Next, after: After) -> Option<Next> {
        self.heap.tend_drained_table();
        if self.heap.wants_collection() {
            self.collect(Collection::Step);
        }
        self.heap.fuel.resume();
        if self.heap.fuel.is_exhausted() || deadline::has_passed() {
            return Some(self.pause(
                Status::OutOfFuel,
                if next == Next::Start { next } else { Next::SafePoint },
            ));
        }
        if !self.heap.has_objects_to_finalize() || self.is_finalizing || !self.can_hold(1000) {
            return None;
        }
        let result = self.interlude(finalize_pending, &[], after);
        Some(self.or_fail(result))
    }

    /// Runs the collector, but no finalizers. Says whether a collection ended.
    ///
    /// Only between runs, or in a native marked `needs_frames`. The stack may move.
    pub fn collect(&mut self, collection: Collection) -> bool {
        debug_assert!(!self.tier.is_running());
        self.save_cursor();
        self.heap.active = Some(self.thread.object());
        let has_ended = self.heap.collect(collection);
        self.cursor = self.thread.cursor;
        if has_ended {
            self.observe(|| Sight::Collected);
        }
        has_ended
    }

    /// For a host between runs: tries again after a full collection if memory ran out.
    pub fn retrying<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Allocated<T>,
    ) -> Allocated<T> {
        attempt(self).or_else(|_| {
            self.collect(Collection::Full);
            attempt(self)
        })
    }

    pub fn is_finalizing(&self) -> bool {
        self.is_finalizing
    }
}

fn finalize_pending(call: Call) -> Outcome {
    call.spawn(async move {
        call.run_finalizers().await?;
        call.ret_none()
    })
}

impl Call {
    /// Calls `__gc` for each object that the collector has found dead.
    pub async fn run_finalizers(mut self) -> Result<()> {
        self.reserve(4)?;
        while !self.is_finalizing
            && let Some(object) = self.heap.next_to_finalize()
        {
            let handler = self.ask(object.into(), Event::Gc);
            if handler.is_nil() {
                continue;
            }
            self.push_unchecked(handler);
            self.push_unchecked(object.into());
            self.set_finalizing(true);
            let result = self.call_protected(1, Some(0), Protection::Plain).await;
            self.set_finalizing(false);
            if let Err(error) = result {
                let text =
                    error.as_string().map_or(&b"error object is not a string"[..], |it| it.bytes());
                self.warn(&[b"error in __gc (", text, b")"].concat());
            }
        }
        Ok(())
    }

    fn set_finalizing(&mut self, is_finalizing: bool) {
        self.is_finalizing = is_finalizing;
        self.thread.hook.finalizer_depth = is_finalizing.then(|| self.depth());
    }
}
