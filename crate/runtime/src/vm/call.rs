//! Entering and leaving frames.
#![allow(unsafe_code)]

use super::error::Fault;
use super::frame_flag::{COUNTED, FRESH, HIDDEN, NATIVE, TAIL};
use super::native::SUSPENDED;
use super::{
    After, Call, CodeRef, Error, Frame, Link, NativeFn, Next, Op, Outcome, Question, Result, Vm,
    feedback,
};
use crate::Version;
use crate::bytecode::OPEN;
use crate::heap::{Closure, Event, Gc, Native, Value};

/// Real Lua's limit on nested C calls, and how far past it a message handler may go.
const MAX_NESTING: i32 = 200;
const MAX_NESTING_IN_HANDLER: i32 = 220;
const MAX_INDIRECTIONS: u8 = 15;
/// Lua 5.4 has no limit but its stack's, which a cycle would take minutes to reach.
const MAX_INDIRECTIONS_54: usize = 20_000;
const NATIVE_COST: i32 = 4;

/// Copies upwards from the first, so the target may overlap the source from below.
#[inline(always)]
pub(super) unsafe fn move_down(source: *const Value, target: *mut Value, count: usize) {
    (0..count).for_each(|index| unsafe { target.add(index).write(source.add(index).read()) });
}

/// Copies `count` values, as many as are `wanted`, with nil for those that are missing.
///
/// # Safety
/// Both are slots of a stack, and the target is not inside the source unless below it.
#[inline(always)]
pub unsafe fn adjust(source: *const Value, count: usize, target: *mut Value, wanted: usize) {
    for index in 0..wanted {
        unsafe {
            target.add(index).write(if index < count { *source.add(index) } else { Value::NIL })
        };
    }
}

/// Gives nil to the parameters that the `count` arguments after `origin` leave out.
#[inline(always)]
pub(super) unsafe fn pad_arguments(code: CodeRef, origin: *mut Value, count: usize) {
    (count..code.parameters.into())
        .for_each(|index| unsafe { origin.add(1 + index).write(Value::NIL) });
}

/// Makes parameters of the arguments that follow `origin`. Gives the frame's base and `count`.
#[inline(always)]
pub(super) unsafe fn lay_out_arguments(
    code: CodeRef,
    origin: *mut Value,
    count: usize,
) -> (*mut Value, u32) {
    let parameters = usize::from(code.parameters);
    unsafe {
        pad_arguments(code, origin, count);
        if !code.is_vararg {
            return (origin.add(1), 0);
        }
        // The function and its parameters move above the varargs, which stay where they are.
        let shift = count.max(parameters) + 1;
        for index in 0..=parameters {
            origin.add(shift + index).write(origin.add(index).replace(Value::NIL));
        }
        (origin.add(shift + 1), shift as u32)
    }
}

impl Vm {
    /// Calls the value below the top `count`. Its results go to its own slot, or to `results`,
    /// which is a byte offset from the caller's base.
    #[inline(never)]
    pub fn call(&mut self, count: usize, results: Option<usize>, link: Link) -> Next {
        let origin = self.cursor.top.wrapping_sub(count + 1);
        // SAFETY: the caller put the function there.
        let code = unsafe { *origin }.as_closure().map(|closure| closure.code());
        let Some(mut code) = code.filter(|&code| self.is_ready_to_interpret(code)) else {
            return self.call_anything(count, results, link);
        };
        self.heap.fuel.left -= code.cost;
        code.heat -= 1;
        // SAFETY: its registers fit.
        let (base, shift) = unsafe { lay_out_arguments(code, origin, count) };
        let results = results.map_or(origin, |offset| self.frame().base.wrapping_byte_add(offset));
        self.push_frame(Frame { link, count: shift, results, base, pc: code.start });
        if self.is_nested_too_far() { Next::Unwind } else { Next::Lua }
    }

    /// Whether a call of this code, with its arguments on top, needs nothing but a frame.
    #[inline(always)]
    fn is_ready_to_interpret(&self, code: CodeRef) -> bool {
        let end = self.cursor.top.wrapping_add(usize::from(code.parameters) + 1);
        code.heat > 0
            && self.heap.fuel.left >= code.cost
            && end.wrapping_byte_add(code.frame_size) <= self.cursor.stack_end
            && self.cursor.frame.wrapping_add(1) < self.cursor.frames_end
            && !self.is_nested_deeply()
            && !self.is_observed
    }

    #[inline(never)]
    fn call_anything(&mut self, count: usize, results: Option<usize>, link: Link) -> Next {
        self.try_call(count, results, link).unwrap_or_else(|error| self.fail(error))
    }

    #[inline]
    fn try_call(
        &mut self,
        mut count: usize,
        results: Option<usize>,
        mut link: Link,
    ) -> Result<Next> {
        if link.flags & COUNTED != 0 {
            self.check_nesting()?;
        }
        self.reserve_frames(1)?;
        let function = self.resolve_callee(&mut count, &mut link)?;
        let origin = self.cursor.top as usize - self.frame().base as usize;
        let results = results.unwrap_or(origin - (count + 1) * size_of::<Value>());
        match function.as_closure() {
            Some(closure) => {
                self.make_room_for(closure.code(), link)?;
                let frame = self.prepare_lua_frame(closure.code(), count, results, link);
                self.push_frame(frame);
                Ok(self.start_lua(closure))
            }
            // SAFETY: `resolve_callee` gives only functions.
            None => self.call_native(
                unsafe { function.as_native().unwrap_unchecked() },
                count,
                results,
                link,
            ),
        }
    }

    #[inline]
    pub(super) fn check_nesting(&mut self) -> Result<()> {
        let limit = if self.thread.is_overflowing { MAX_NESTING_IN_HANDLER } else { MAX_NESTING };
        if self.cursor.nesting + 1 < limit {
            Ok(())
        } else {
            Err(self.overflow("C stack overflow"))
        }
    }

    pub(super) fn is_nested_deeply(&self) -> bool {
        self.nesting_left() <= 0
    }

    #[inline(always)]
    pub(super) fn nesting_left(&self) -> i32 {
        MAX_NESTING - 1 - self.cursor.nesting
    }

    #[inline(always)]
    pub(super) fn push_frame(&mut self, frame: Frame) {
        self.cursor.nesting += i32::from(frame.has(COUNTED));
        self.cursor.frame = self.cursor.frame.wrapping_add(1);
        *self.frame() = frame;
    }

    #[inline(always)]
    fn resolve_callee(&mut self, count: &mut usize, link: &mut Link) -> Result<Value> {
        // SAFETY: the caller put the function there.
        let function = unsafe { *self.cursor.top.sub(*count + 1) };
        if function.is_function() { Ok(function) } else { self.insert_call_handlers(count, link) }
    }

    /// Puts `__call` handlers in front of the arguments until the callee is a function.
    #[inline(never)]
    fn insert_call_handlers(&mut self, count: &mut usize, link: &mut Link) -> Result<Value> {
        for hop in 0..MAX_INDIRECTIONS_54 {
            let callee = self.top_values(*count + 1)[0];
            if callee.is_function() {
                return Ok(callee);
            }
            let handler = self.ask_about(Question::new(Event::Call, callee, Value::NIL, hop));
            if handler.is_nil() {
                return Err(Error::new(Fault::NotCallable(callee)));
            }
            if link.indirections == MAX_INDIRECTIONS && self.version() >= Version::Lua55 {
                return Err(Error::runtime("'__call' chain too long"));
            }
            self.push(handler)?;
            *count += 1;
            self.top_values(*count + 1).rotate_right(1);
            self.heap.fuel.spend(*count);
            link.indirections = link.indirections.saturating_add(1);
        }
        Err(Error::runtime("stack overflow"))
    }

    /// Links a callee's code and reserves its slots: all of a call that can fail.
    #[inline(always)]
    fn make_room_for(&mut self, code: CodeRef, link: Link) -> Result<()> {
        if code.start.is_null() {
            self.link(code).map_err(|error| match link.indirections {
                0 => Error::from(error),
                _ => Error::memory_without_retry(),
            })?;
        }
        self.reserve(usize::from(code.parameters) + 1 + code.frame_size / size_of::<Value>())
    }

    /// Lays the top `count` values out as the code's parameters.
    #[inline(always)]
    fn prepare_lua_frame(
        &mut self,
        code: CodeRef,
        count: usize,
        results: usize,
        link: Link,
    ) -> Frame {
        // SAFETY: `make_room_for` has reserved the slots.
        let (base, shift) =
            unsafe { lay_out_arguments(code, self.cursor.top.sub(count + 1), count) };
        let results = self.frame().base.wrapping_byte_add(results);
        Frame { link, count: shift, results, base, pc: code.start }
    }

    #[inline(always)]
    fn start_lua(&mut self, closure: Gc<Closure>) -> Next {
        let mut code = closure.code();
        self.heap.fuel.left -= code.cost;
        if self.is_observed {
            self.frame().link.flags |= FRESH;
        }
        if self.heap.fuel.left < 0 {
            self.cursor.top = self.frame().base.wrapping_add(code.parameters.into());
            return Next::SafePoint;
        }
        if self.is_nested_too_far() {
            return Next::Unwind;
        }
        code.heat -= 1;
        if code.heat < 0 { self.enter_hot_function(code) } else { Next::Lua }
    }

    /// Runs a `TailCall`, whose function and arguments are at the top.
    pub fn tail_call(&mut self, mut count: usize) -> Result<Next> {
        let mut link = Link::new(OPEN, After::Plain);
        let function = self.resolve_callee(&mut count, &mut link)?;
        let Some(closure) = function.as_closure() else { return self.try_call(count, None, link) };
        // Once the arguments have moved there is no frame left to report an error in.
        self.make_room_for(closure.code(), link)
            .map_err(|error| error.retrying(link.indirections == 0))?;
        let old = *self.frame();
        // SAFETY: the function is in this frame's registers, above its origin.
        unsafe { move_down(self.cursor.top.sub(count + 1), old.origin(), count + 1) };
        self.cursor.top = old.origin().wrapping_add(count + 1);
        let flags = old.link.flags & COUNTED | TAIL;
        let frame = self.prepare_lua_frame(
            closure.code(),
            count,
            0,
            Link { flags, indirections: link.indirections, ..old.link },
        );
        *self.frame() = Frame { results: old.results, ..frame };
        Ok(self.start_lua(closure))
    }

    /// Charges for the usual kind of call: of linked, cold code with no varargs, whose registers fit
    /// from `base`. For any other it gives `None`, and does nothing.
    #[inline(always)]
    pub(super) fn admit(&mut self, function: Value, base: *mut Value) -> Option<CodeRef> {
        let mut code = function.as_closure()?.code();
        let fuel = self.heap.fuel.left - code.cost;
        let fits = base.wrapping_byte_add(code.frame_size) <= self.cursor.stack_end;
        if code.heat <= 0 || fuel < 0 || code.is_vararg || !fits {
            return None;
        }
        code.heat -= 1;
        self.heap.fuel.left = fuel;
        Some(code)
    }

    /// As `admit`, for an instruction.
    #[inline(always)]
    pub(super) fn admit_callee(
        &mut self,
        op: &mut Op,
        function: Value,
        base: *mut Value,
    ) -> Option<CodeRef> {
        let code = self.admit(function, base)?;
        self.note_lua_callee(op, code);
        Some(code)
    }

    /// Runs a `Call` or an `IterCall` that the interpreter's own path did not take.
    #[inline(never)]
    pub(super) fn call_from_lua(&mut self, function: *mut Value, count: usize, link: Link) -> Next {
        self.cursor.top = function.wrapping_add(count + 1);
        // SAFETY: it is a register.
        let callee = unsafe { *function };
        self.note_callee(callee);
        match callee.as_native() {
            Some(native) if self.cursor.frame.wrapping_add(1) < self.cursor.frames_end => {
                let results = function as usize - self.frame().base as usize;
                let result = self.call_native(native, count, results, link);
                self.or_fail(result)
            }
            None if let Some(next) = self.call_compiled(function, count, link) => next,
            _ => {
                let next = self.call(count, None, link);
                if next == Next::Raise && callee.as_closure().is_some() {
                    self.error = self.error.take().map(Error::with_retry);
                }
                next
            }
        }
    }

    #[inline(always)]
    pub(super) fn note_callee(&mut self, function: Value) {
        let op = self.running_op();
        if let Some(closure) = function.as_closure() {
            self.note_lua_callee(op, closure.code());
        } else if let Some(native) = function.as_native() {
            self.note_native_callee(op, native);
        } else {
            op.seen |= feedback::callee::OBJECT;
            self.note_handler_of(op, function);
        }
    }

    /// Makes a call for the native of the top frame, which goes on with its continuation.
    #[inline(always)]
    pub(super) fn call_for_native(&mut self, count: usize, wanted: u8) -> Next {
        self.call(count, None, Link::new(wanted, After::Continue))
    }

    /// Calls a metamethod for the running instruction, above the registers.
    #[inline(always)]
    pub(super) fn call_handler(
        &mut self,
        handler: Value,
        arguments: &[Value],
        result: Option<u16>,
        after: After,
    ) -> Next {
        self.cursor.top = self.frame_end();
        self.push_unchecked(handler);
        arguments.iter().for_each(|&argument| self.push_unchecked(argument));
        let wanted =
            u8::from(result.is_some() || matches!(after, After::Branch | After::BranchNot));
        self.call(arguments.len(), result.map(usize::from), Link::new(wanted, after))
    }

    #[inline(always)]
    fn push_native_frame(&mut self, count: usize, results: usize, mut link: Link) {
        link.flags |= NATIVE;
        let (base, results) =
            (self.cursor.top.wrapping_sub(count), self.frame().base.wrapping_byte_add(results));
        self.push_frame(Frame {
            link,
            count: count as u32,
            results,
            base,
            pc: std::ptr::null_mut(),
        });
    }

    #[inline(always)]
    fn call_native(
        &mut self,
        native: Gc<Native>,
        count: usize,
        results: usize,
        link: Link,
    ) -> Result<Next> {
        self.reserve(0)?;
        self.push_native_frame(count, results, link);
        self.heap.fuel.left -= NATIVE_COST;
        if self.is_observed {
            self.frame().link.flags |= FRESH;
        } else if self.heap.fuel.left >= 0 && !(native.needs_frames() && self.tier.is_running()) {
            return Ok(self.run_native(native.function()));
        }
        Ok(Next::Start)
    }

    /// Runs the native of the top frame from its start.
    #[inline(always)]
    pub(super) fn run_native(&mut self, function: NativeFn) -> Next {
        let count = self.frame().count as usize;
        let outcome = function(Call::new(self, count));
        self.conclude(outcome)
    }

    #[inline(always)]
    pub(super) fn conclude(&mut self, outcome: Outcome) -> Next {
        match outcome {
            Ok(_) if self.flow != SUSPENDED => self.finish_native(self.flow),
            // It may have switched threads, or have a continuation that only the driver runs.
            Ok(_) if self.next == Next::Lua && self.tier.is_running() => Next::Unwind,
            Ok(_) => self.next,
            Err(error) => self.fail(error),
        }
    }

    /// Returns the top `count` values from the top frame, which is a native's.
    #[inline(always)]
    pub(super) fn finish_native(&mut self, count: usize) -> Next {
        if self.is_observed {
            self.frame().count = count as u32;
            return Next::Finish;
        }
        self.leave(self.cursor.top.wrapping_sub(count), count)
    }

    /// Pops the top frame, and gives its caller these results.
    #[inline(always)]
    pub(super) fn leave(&mut self, values: *const Value, count: usize) -> Next {
        let Frame { link, results, .. } = *self.frame();
        let wanted = if link.wanted == OPEN { count } else { link.wanted.into() };
        // SAFETY: results go below the values, to slots that the caller has.
        unsafe { adjust(values, count, results, wanted) };
        self.cursor.top = results.wrapping_add(wanted);
        self.cursor.frame = self.cursor.frame.wrapping_sub(1);
        if link.after == After::Plain {
            return Next::Lua;
        }
        self.resume_caller(link, wanted)
    }

    /// `count` results have been delivered.
    #[inline(never)]
    fn resume_caller(&mut self, link: Link, count: usize) -> Next {
        self.cursor.nesting -= i32::from(link.flags & COUNTED != 0);
        match link.after {
            After::Plain | After::Handler => {}
            After::Branch => self.branch_on(self.top_values(1)[0].is_truthy()),
            After::BranchNot => self.branch_on(!self.top_values(1)[0].is_truthy()),
            After::Repeat => self.frame().pc = self.frame().pc.wrapping_sub(1),
            After::Start => return Next::Start,
            After::Finish => return Next::Finish,
            After::Continue => {
                self.resumed = Ok(count);
                return Next::Continue;
            }
        }
        Next::Lua
    }

    /// Runs one of the VM's own natives on top of whatever is there, leaving the top as it is.
    /// Lua frames show their next instruction meanwhile, since it has not begun.
    pub(super) fn interlude(
        &mut self,
        function: NativeFn,
        arguments: &[Value],
        after: After,
    ) -> Result<Next> {
        self.reserve_frames(1)?;
        let results = (self.cursor.top as usize).wrapping_sub(self.frame().base as usize);
        if !self.frame().has(NATIVE) {
            self.cursor.top = self.cursor.top.max(self.frame_end());
        }
        self.reserve(arguments.len() + 1)?;
        if after == After::Repeat {
            self.frame().pc = self.frame().pc.wrapping_add(1);
        }
        self.push_unchecked(Value::NIL);
        arguments.iter().for_each(|&argument| self.push_unchecked(argument));
        let link = Link { wanted: OPEN, after, flags: HIDDEN, indirections: 0 };
        self.push_native_frame(arguments.len(), results, link);
        Ok(self.run_native(function))
    }
}
