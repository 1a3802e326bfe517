//! Natives that call Lua or wait: `async` blocks that the driver polls.
//!
//! An error in a call that is not protected never comes back to the task, which is dropped.

use std::future::{Future, poll_fn};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use super::arithmetic::Comparison;
use super::native::SUSPENDED;
use super::{Call, Error, Lookup, Next, Outcome, Result, Resumed, Status, Vm};
use crate::bytecode::OPEN;
use crate::heap::{Event, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protection {
    None,
    /// The caller catches errors.
    Plain,
    /// And its first slot is the message handler, or `true` for the one in force around it.
    WithHandler,
}

pub(super) struct Task {
    /// Taken out while it is being polled.
    future: Option<Pin<Box<dyn Future<Output = Outcome>>>>,
    pub depth: usize,
    pub allows_yield: bool,
}

fn poll_task(mut call: Call, _: Resumed) -> Outcome {
    let mut thread = call.thread;
    let index = thread.tasks.len().wrapping_sub(1);
    let Some(mut future) = thread.tasks.get_mut(index).and_then(|task| task.future.take()) else {
        return Err(Error::runtime("cannot resume a finished library call"));
    };
    match future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(outcome) => {
            call.thread.tasks.truncate(index);
            outcome.map_err(Error::without_retry)
        }
        Poll::Pending => {
            thread.tasks[index].future = Some(future);
            call.end_with(SUSPENDED)
        }
    }
}

impl Vm {
    /// Has the driver make a native's call, since compiled code has left it no room.
    #[cold]
    pub(super) fn defer_call(&mut self, count: usize, wanted: u8) -> Next {
        self.deferred_call = (count, wanted);
        Next::Call
    }
}

impl Call {
    /// Goes on as a task, which starts at once. The block ends with one of the `ret` functions.
    #[inline]
    pub fn spawn(self, future: impl Future<Output = Outcome> + 'static) -> Outcome {
        self.spawn_boxed(Box::pin(future))
    }

    fn spawn_boxed(mut self, future: Pin<Box<dyn Future<Output = Outcome>>>) -> Outcome {
        let task = Task { future: Some(future), depth: self.depth(), allows_yield: false };
        self.thread.tasks.push(task);
        self.frame().set_continuation(poll_task);
        poll_task(self, Ok(0))
    }

    /// Lets the functions that this task calls yield, as those of `pcall` and `dofile` may.
    pub fn allow_yield(mut self) {
        if let Some(task) = self.thread.tasks.last_mut() {
            task.allows_yield = true;
        }
    }

    /// Ready at once if `begin` gives a count, and otherwise when the driver comes back.
    #[inline]
    fn wait(
        mut self,
        begin: impl FnOnce(&mut Self) -> Option<usize>,
    ) -> impl Future<Output = Resumed> {
        let mut begin = Some(begin);
        poll_fn(move |_| match begin.take() {
            Some(begin) => begin(&mut self).map_or(Poll::Pending, |count| Poll::Ready(Ok(count))),
            None => Poll::Ready(self.resumed),
        })
    }

    /// Calls the slot below the last `count`, with those as arguments. Its results replace them:
    /// as many as are `wanted`, or all. On an error they are just removed, and the error value must
    /// be put in a slot before the next `await`.
    #[inline]
    pub fn call_protected(
        self,
        count: usize,
        wanted: Option<u8>,
        protection: Protection,
    ) -> impl Future<Output = Resumed> {
        self.wait(move |call| call.begin_call(count, wanted.unwrap_or(OPEN), protection))
    }

    /// Waits for the call that `begin_test` has begun.
    pub async fn resumption(self) {
        _ = self.wait(|_| None).await;
    }

    /// As `call_protected`, but an error ends the task. Gives the number of results.
    pub async fn call_slots(self, count: usize, wanted: Option<u8>) -> usize {
        self.call_protected(count, wanted, Protection::None).await.unwrap_or(0)
    }

    /// Calls a function for its first result, which is in no slot afterwards.
    pub async fn call<const N: usize>(
        mut self,
        function: Value,
        arguments: [Value; N],
    ) -> Result<Value> {
        self.reserve(N + 1)?;
        self.push_unchecked(function);
        arguments.into_iter().for_each(|argument| self.push_unchecked(argument));
        self.call_slots(N, Some(1)).await;
        Ok(self.pop())
    }

    /// Spends fuel, and says whether it is time to `breathe`.
    #[inline]
    pub fn spend(mut self, fuel: usize) -> bool {
        self.heap.fuel.spend(fuel);
        self.heap.fuel.left < 0
    }

    /// A safe point, if one is due: the collector may run, and the host may pause or end the run.
    pub async fn breathe(self) {
        if self.heap.fuel.left < 0 {
            let begin = |call: &mut Self| {
                call.next = Next::SafePoint;
                None
            };
            _ = self.wait(begin).await;
        }
    }

    /// Stops the run with `Status::Waiting`. The last `count` slots are for the host, and its answer
    /// (see `Vm::answer`) is pushed after them. Gives the number of values in the answer.
    pub async fn ask_host(self, request: u32, count: usize) -> Result<usize> {
        let begin = move |call: &mut Self| {
            call.next = call.pause(Status::Waiting { request, count }, Next::Continue);
            None
        };
        self.wait(begin).await.map_err(Error::value)
    }

    /// `object[key]`, with metamethods.
    pub async fn get(mut self, object: Value, key: Value) -> Result<Value> {
        match self.look_up(object, key)? {
            Lookup::Found(value) => Ok(value),
            Lookup::Handler { handler, object } => self.call(handler, [object, key]).await,
        }
    }

    /// `object[name]`, with metamethods.
    pub async fn get_field(mut self, object: Value, name: &str) -> Result<Value> {
        self.get(object, self.string(name)?.into()).await
    }

    /// `object[key] = value`, with metamethods.
    pub async fn set(mut self, object: Value, key: Value, value: Value) -> Result<()> {
        if let Lookup::Handler { handler, object } = self.store(object, key, value)? {
            self.call(handler, [object, key, value]).await?;
        }
        Ok(())
    }

    /// `#object`, with metamethods.
    pub async fn length(mut self, object: Value) -> Result<Value> {
        match self.measure(object)? {
            Lookup::Found(length) => Ok(length),
            Lookup::Handler { handler, object } => self.call(handler, [object, object]).await,
        }
    }

    /// `left < right`, `left <= right` or `left == right`, by `event`, with metamethods.
    pub async fn compare(mut self, event: Event, left: Value, right: Value) -> Result<bool> {
        match self.comparison_for_task(event, left, right)? {
            Comparison::Known(result) => Ok(result),
            Comparison::Handler { handler, is_flipped: false } => {
                Ok(self.call(handler, [left, right]).await?.is_truthy())
            }
            Comparison::Handler { handler, is_flipped: true } => {
                Ok(!self.call(handler, [right, left]).await?.is_truthy())
            }
        }
    }
}
