//! Calls that the host makes. Each has a main thread of its own, and goes on in slices.

use super::{Engine, Foreign, ForeignId, request};
use crate::heap::{Allocated, Event, OutOfMemory, Table, Value};
use crate::stdlib;
use crate::vm::{Call, Error, Outcome, Protection, Result, Status, ThreadRef, Vm};

/// Ended runs keep their threads for the next, up to this many.
const MAX_IDLE: usize = 8;

pub type RunId = u32;

/// Why a slice of a run has ended. Values are fetched with `Engine::values`.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Finished {
        count: usize,
    },
    Failed(Value),
    OutOfFuel,
    Observed,
    /// The values are its arguments and one more, which is the engine's own.
    Calls {
        function: ForeignId,
        count: usize,
    },
    /// With one of the codes in `vm::request`.
    Asks {
        request: u32,
        count: usize,
    },
    /// Is about to fail, and its calls are still there. The value is the error's text, or nil.
    Raised,
}

pub(super) struct Runs {
    /// By `RunId`, counted from 1.
    threads: Table,
    count: u32,
    idle: Vec<RunId>,
    free: Vec<RunId>,
    /// The last to be resumed, or 0 if it has ended.
    latest: RunId,
    root: Value,
    handler: Value,
}

impl Runs {
    pub fn new(vm: &mut Vm) -> Allocated<Self> {
        let (root, handler) = (vm.native(root, &[])?, vm.native(report_error, &[])?);
        Ok(Self {
            threads: super::pinned_table(vm)?,
            count: 0,
            latest: 0,
            idle: Vec::new(),
            free: Vec::new(),
            root: super::pinned(vm, root),
            handler: super::pinned(vm, handler),
        })
    }

    #[inline]
    pub fn thread(&self, run: RunId) -> ThreadRef {
        self.threads.get_integer(run.into()).as_thread().expect("the run has not ended")
    }

    fn idle_run(&mut self, vm: &mut Vm) -> Result<RunId> {
        if let Some(run) = self.idle.pop() {
            return Ok(run);
        }
        let thread = vm.new_run(Value::NIL, &[])?;
        vm.abandon(thread);
        let run = self.free.last().copied().unwrap_or(self.count + 1);
        self.threads.set_integer(&mut vm.heap, run.into(), thread.into())?;
        self.free.pop();
        self.count = self.count.max(run);
        Ok(run)
    }
}

/// Takes the message handler, the function and its arguments. Catching the error here closes the
/// to-be-closed variables.
fn root(call: Call) -> Outcome {
    call.call_then(call.count().saturating_sub(2), Protection::WithHandler, |call, resumed| {
        call.ret_top(resumed.map_err(Error::value)?)
    })
}

fn report_error(mut call: Call) -> Outcome {
    call.spawn(async move {
        let error = call.arg(1);
        let to_string = call.heap.metamethod(error, Event::ToString);
        let mut text = Value::NIL;
        if error.is_text() {
            text = stdlib::tostring::raw_text(&mut call, error)?.into();
        } else if !to_string.is_nil() {
            call.push(to_string)?;
            call.push(error)?;
            if call.call_protected(1, Some(1), Protection::Plain).await.is_ok() {
                text = call.pop().as_string().into();
            }
        }
        call.push(text)?;
        call.ask_host(request::REPORT, 1).await?;
        call.ret(error)
    })
}

/// Functions to run for what the host cannot do without calling Lua.
pub mod chore {
    use crate::vm::{Call, Outcome};

    pub fn get(call: Call) -> Outcome {
        call.spawn(async move { call.ret(call.get(call.arg(1), call.arg(2)).await?) })
    }

    pub fn set(call: Call) -> Outcome {
        call.spawn(async move {
            call.set(call.arg(1), call.arg(2), call.arg(3)).await?;
            call.ret_none()
        })
    }

    pub fn finalize(mut call: Call) -> Outcome {
        call.heap.finalize_everything();
        call.spawn(async move {
            call.run_finalizers().await?;
            call.ret_none()
        })
    }
}

impl Engine {
    /// The main thread of a run.
    pub fn thread(&self, run: RunId) -> ThreadRef {
        self.runs.thread(run)
    }

    /// The last to be resumed, or 0 if it has ended.
    pub fn latest_run(&self) -> RunId {
        self.runs.latest
    }

    /// `call` is the function, and then its arguments.
    pub fn begin(&mut self, call: &[Value]) -> Allocated<RunId> {
        let run = self.runs.idle_run(&mut self.vm).map_err(|_| OutOfMemory)?;
        let (thread, root) = (self.runs.thread(run), [self.runs.root, self.runs.handler]);
        if self.vm.restart(thread, &[&root, call]).is_err() {
            self.end(run, false);
            return Err(OutOfMemory);
        }
        Ok(run)
    }

    /// Goes on for about `fuel` instructions. Also gives how many it did take.
    #[inline]
    pub fn resume(&mut self, run: RunId, fuel: u32) -> (Progress, u64) {
        let (thread, heap) = (self.runs.thread(run), &mut self.vm.heap);
        // A sandbox's finalizers may take time only from the run that set them.
        if std::mem::replace(&mut self.runs.latest, run) != run {
            heap.drop_transient_finalizers();
        }
        heap.fuel.refill(fuel);
        if heap.wants_collection() || heap.has_objects_to_finalize() {
            heap.fuel.interrupt();
        }
        let before = heap.fuel.spent();
        let progress = match self.vm.resume(thread) {
            Status::Finished(count) => Progress::Finished { count },
            Status::Failed(error) => Progress::Failed(error),
            Status::OutOfFuel => Progress::OutOfFuel,
            Status::Observed => Progress::Observed,
            Status::Waiting { request: request::REPORT, .. } => Progress::Raised,
            Status::Waiting { request: request::CALL, count } => {
                // `debug.setupvalue` may have replaced the token; the host refuses this number.
                let unknown = ForeignId { number: u32::MAX, convention: 0 };
                let function = Foreign::identify(self.vm.results(thread, 1)[0]);
                Progress::Calls { function: function.unwrap_or(unknown), count }
            }
            Status::Waiting { request, count } => Progress::Asks { request, count },
        };
        (progress, self.vm.heap.fuel.spent() - before)
    }

    /// What a run has stopped with. The slice is good until the collector next runs.
    #[inline]
    pub fn values<'a>(&mut self, run: RunId, count: usize) -> &'a [Value] {
        self.vm.results(self.runs.thread(run), count)
    }

    /// Gives a run that calls or asks its results, or an error to raise.
    #[inline]
    pub fn answer(&mut self, run: RunId, answer: std::result::Result<&[Value], Value>) {
        self.vm.answer(self.runs.thread(run), answer);
    }

    /// Has a run that calls, or is out of fuel, raise a message. It must be resumed next.
    pub fn raise(&mut self, run: RunId, message: &[u8]) {
        self.vm.interrupt_run(self.runs.thread(run), Error::message(message));
    }

    /// Has a run drop what it is doing, and only close its to-be-closed variables.
    pub fn wind_up(&mut self, run: RunId) {
        self.vm.close_run(self.runs.thread(run));
    }

    /// Runs no more of its code. The thread of one that `was_cut_short` is not used again, since
    /// its hook may be what never ended.
    #[inline]
    pub fn end(&mut self, run: RunId, was_cut_short: bool) {
        self.vm.abandon(self.runs.thread(run));
        self.runs.latest = 0;
        if was_cut_short || self.runs.idle.len() == MAX_IDLE {
            // Clearing a field allocates nothing.
            _ = self.runs.threads.set_integer(&mut self.vm.heap, run.into(), Value::NIL);
            self.runs.free.push(run);
        } else {
            self.runs.idle.push(run);
        }
    }
}
