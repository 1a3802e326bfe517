//! Raising an error: its message, its handler, and the frames that it removes.

use super::error::Fault;
use super::frame_flag::{COUNTED, HANDLED, HIDDEN, NATIVE, PROTECTED};
use super::{After, Call, Error, Frame, MAX_STACK, Next, Outcome, Protection, Sight, Status, Vm};
use crate::Version;
use crate::heap::{Collection, Tag, Value, deadline};

impl Vm {
    pub(super) fn raise(&mut self) -> Next {
        let Some(error) = self.error.take() else { return Next::Lua };
        if matches!(*error.0, Fault::Memory { may_retry: true }) && !deadline::has_passed() {
            return self.retry_after_collection();
        }
        let is_handled = matches!(*error.0, Fault::Handled(_) | Fault::InHandler);
        let mut value = self.error_value(error);
        if deadline::has_passed() {
            // The script must not see why its work was given up.
            self.fail(Error::memory_without_retry());
            return self.pause(Status::OutOfFuel, Next::Raise);
        } else if !is_handled {
            self.observe(|| Sight::Raised(value));
        }
        self.save_cursor();
        let thread = self.thread;
        let catcher = thread.frames().iter().rposition(|frame| frame.has(PROTECTED));
        let handler = catcher.map_or(Value::NIL, |depth| self.handler_of(depth));
        if !handler.is_nil() && !is_handled && !self.is_memory_error(value) {
            let result = self.interlude(run_handler, &[handler, value], After::Continue);
            return self.or_fail(result);
        }
        if value.is_nil() && self.version() >= Version::Lua55 {
            value = self.message_value(&[b"<no error object>"]);
        }
        let Some(depth) = catcher else { return self.finish_thread(Err(value)) };
        self.cut_frames(depth);
        let floor = self.frame().base.wrapping_add(self.frame().count as usize);
        if self.cursor.closing >= floor {
            return self.close_abandoned(thread.index_of(floor), handler, Some(value));
        }
        self.cursor.top = floor;
        self.end_overflow();
        self.resumed = Err(value);
        Next::Continue
    }

    fn handler_of(&self, depth: usize) -> Value {
        let catchers = self.thread.frames()[..=depth].iter().rev().filter(|it| it.has(PROTECTED));
        let handler = |frame: &Frame| frame.has(HANDLED).then(|| self.thread.value_at(frame.base));
        catchers.map(|frame| handler(frame).into()).find(|it: &Value| it.tag() != Tag::True).into()
    }

    /// Removes the frames above `depth`. The saved cursor must be current.
    pub(super) fn cut_frames(&mut self, depth: usize) {
        let mut thread = self.thread;
        let removed = &thread.frames()[depth + 1..];
        self.cursor.nesting -= removed.iter().filter(|frame| frame.has(COUNTED)).count() as i32;
        self.heap.fuel.spend(removed.len());
        self.cursor.frame = thread.frame_at(depth);
        while thread.tasks.pop_if(|task| task.depth > depth).is_some() {}
        thread.hook.running_depth.take_if(|running| *running > depth);
        if thread.hook.finalizer_depth.take_if(|running| *running > depth).is_some() {
            self.is_finalizing = false;
        }
    }

    /// Takes back the extra room of an overflow, unless its handler is still running.
    fn end_overflow(&mut self) {
        self.save_cursor();
        if self.thread.is_overflowing && !self.is_handling_overflow() {
            self.thread.is_overflowing = false;
            self.thread.refresh_limits();
            self.cursor = self.thread.cursor;
        }
    }

    /// A `pcall` may be right at a limit too, but a handler is past it or has a hidden frame near it.
    fn is_handling_overflow(&self) -> bool {
        let is_near = |frame: &&Frame| self.thread.index_of(frame.base) + 256 > MAX_STACK;
        let mut near = self.thread.frames().iter().rev().take_while(is_near);
        self.nesting_left() < 0 || near.any(|frame| frame.has(HIDDEN))
    }

    /// Garbage may be all that stood in the way, so the operation gets one more try.
    fn retry_after_collection(&mut self) -> Next {
        let frame = self.frame();
        let depth = self.depth();
        let next = if frame.has(NATIVE) {
            let native = frame.function().as_native().filter(|_| frame.continuation().is_none());
            let Some(native) = native else { return self.fail(Error::memory_without_retry()) };
            self.cursor.top = frame.base.wrapping_add(frame.count as usize);
            self.collect(Collection::Full);
            self.run_native(native.function())
        } else if self.is_repeatable() {
            // An open list may reach past the registers, and its top must outlast the collection.
            let top = self.thread.index_of(self.cursor.top);
            self.cursor.top = self.cursor.top.max(self.frame_end());
            self.collect(Collection::Full);
            self.cursor.top = self.thread.slot(top);
            self.frame().pc = self.frame().pc.wrapping_sub(1);
            self.interpret::<true>()
        } else {
            return self.fail(Error::memory_without_retry());
        };
        if self.depth() == depth {
            self.error = self.error.take().map(Error::without_retry);
        }
        next
    }

    /// A `Concat` that has set out to call a handler has already used an operand up.
    fn is_repeatable(&self) -> bool {
        let op = self.running_op();
        op.opcode != crate::bytecode::Opcode::Concat
            || op.seen & super::feedback::operands::METAMETHOD == 0
    }

    /// The Lua value of an error, as raised from the top frame.
    pub fn error_value(&mut self, error: Error) -> Value {
        self.save_cursor();
        match *error.0 {
            Fault::Value(value) | Fault::Handled(value) => value,
            Fault::Memory { .. } => self.memory_message.into(),
            Fault::Type { value, action, culprit } => {
                let error = self.type_error_about(value, action, &self.describe(culprit));
                self.error_value(error)
            }
            Fault::NotCallable(callee) => {
                let error = self.call_error(callee);
                self.error_value(error)
            }
            Fault::InHandler => self.message_value(&[b"error in error handling"]),
            Fault::Message { level, text } => self.message_value(&[&self.position(level), &text]),
            Fault::Raised { level, text } => {
                self.message_value(&[&self.position(level), text.bytes()])
            }
            Fault::Argument { number, text } => {
                let message = self.argument_message(number, &text);
                self.message_value(&[&self.position(1), &message])
            }
        }
    }

    fn message_value(&mut self, parts: &[&[u8]]) -> Value {
        self.heap.join(parts).unwrap_or(self.memory_message).into()
    }
}

fn run_handler(call: Call) -> Outcome {
    call.spawn(async move {
        _ = call.call_protected(1, Some(1), Protection::None).await;
        Err(Error::new(Fault::Handled(call.pop())))
    })
}
