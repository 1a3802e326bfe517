//! The calls that compiled code makes.
#![allow(unsafe_code)]

use super::call::{lay_out_arguments, move_down, pad_arguments};
use super::frame_flag::{HIDDEN, NATIVE, TAIL};
use super::native::SUSPENDED;
use super::{After, Call, Error, Frame, Link, NativeFn, Next, Outcome, UNWOUND, Vm};
use crate::bytecode::OPEN;
use crate::heap::Value;

/// Calling interpreted code from compiled code is slow, so such a call counts for this many more.
const CROSSING_HEAT: i32 = 4;
/// Compiled code checks fuel in loops and on entry, so a stretch of costly natives must not.
const MAX_FUEL_DEBT: i32 = 50_000;

impl Vm {
    /// A call from compiled code, whose results start at `origin`. Gives what a `CompiledFn` does.
    ///
    /// # Safety
    /// The function and `count` arguments are at `origin`; `frame` and `room` more are free.
    #[inline(always)]
    pub unsafe fn call_from_compiled(
        &mut self,
        origin: *mut Value,
        count: usize,
        frame: *mut Frame,
        room: i32,
    ) -> i32 {
        unsafe {
            let Some(entry) = self.plain_entry(*origin, origin, count) else {
                return self.call_laying_out(origin, count, frame, room);
            };
            ((*frame).link, (*frame).count) = (Link::new(OPEN, After::Plain), 0);
            entry(origin.add(1), frame, room)
        }
    }

    /// As `call_from_compiled`, for arguments that are not simply the parameters.
    ///
    /// # Safety
    /// As for `call_from_compiled`.
    #[inline(never)]
    pub unsafe fn call_laying_out(
        &mut self,
        origin: *mut Value,
        count: usize,
        frame: *mut Frame,
        room: i32,
    ) -> i32 {
        unsafe {
            let Some((code, entry)) = self.ready_entry(*origin, origin.add(1 + count)) else {
                return self.call_cold_function(origin, count, frame, room);
            };
            let (base, shift) = lay_out_arguments(code, origin, count);
            ((*frame).link, (*frame).count) = (Link::new(OPEN, After::Plain), shift);
            self.completing(entry(base, frame, room), base, frame)
        }
    }

    /// As `call_from_compiled`, for a native that does not need frames, whose arguments fit.
    ///
    /// # Safety
    /// As for `call_from_compiled`.
    #[inline(always)]
    pub unsafe fn call_native_from_compiled(
        &mut self,
        function: NativeFn,
        origin: *mut Value,
        count: usize,
        frame: *mut Frame,
        room: i32,
    ) -> i32 {
        let link = Link { flags: NATIVE, ..Link::new(OPEN, After::Plain) };
        let (base, pc) = (origin.wrapping_add(1), std::ptr::null_mut());
        let outer_room = std::mem::replace(&mut self.tier.room, room);
        (self.cursor.frame, self.cursor.top) = (frame, base.wrapping_add(count));
        *self.frame() = Frame { link, count: count as u32, results: origin, base, pc };
        let outcome = function(Call::new(self, count));
        self.tier.room = outer_room;
        match outcome {
            Ok(_) if self.flow != SUSPENDED && self.may_go_on() => {
                let count = self.flow;
                // SAFETY: the native has left this many values on top.
                unsafe { move_down(self.cursor.top.sub(count), origin, count) };
                count as i32
            }
            _ => self.unwind_from_native(outcome),
        }
    }

    #[cold]
    #[inline(never)]
    fn unwind_from_native(&mut self, outcome: Outcome) -> i32 {
        self.tier.next = match outcome {
            Ok(_) if self.flow != SUSPENDED => {
                self.frame().count = self.flow as u32;
                Next::Finish
            }
            _ => self.conclude(outcome),
        };
        UNWOUND
    }

    /// Whether compiled code may go on after a call.
    #[inline(always)]
    fn may_go_on(&self) -> bool {
        !self.must_unwind() && self.heap.fuel.left >= -MAX_FUEL_DEBT
    }

    /// As `call_from_compiled`. The usual callee with no compiled code gets its frame here, and
    /// is left for the interpreter.
    #[inline(always)]
    unsafe fn call_cold_function(
        &mut self,
        origin: *mut Value,
        count: usize,
        frame: *mut Frame,
        room: i32,
    ) -> i32 {
        let base = origin.wrapping_add(1);
        let Some(mut code) = self.admit(unsafe { *origin }, base) else {
            return self.call_through_vm(origin, count, frame, room);
        };
        code.heat -= CROSSING_HEAT;
        let link = Link::new(OPEN, After::Plain);
        unsafe {
            pad_arguments(code, origin, count);
            frame.write(Frame { link, count: 0, results: origin, base, pc: code.start });
        }
        (self.cursor.frame, self.tier.next) = (frame, Next::Lua);
        UNWOUND
    }

    /// As `call_from_compiled`, for any callee.
    #[inline(never)]
    fn call_through_vm(
        &mut self,
        origin: *mut Value,
        count: usize,
        frame: *mut Frame,
        room: i32,
    ) -> i32 {
        let outer_room = std::mem::replace(&mut self.tier.room, room);
        (self.cursor.frame, self.cursor.top) =
            (frame.wrapping_sub(1), origin.wrapping_add(1 + count));
        let (thread, depth) = (self.thread, self.depth());
        // `call` places the results by the caller's base, which is written again if it is needed.
        self.frame().base = origin;
        if let Some(closure) = self.top_values(count + 1)[0].as_closure() {
            closure.code().heat -= CROSSING_HEAT;
        }
        let next = self.call(count, None, Link::new(OPEN, After::Plain));
        self.tier.room = outer_room;
        let has_no_frame = self.is_at(thread, depth);
        if next == Next::Raise && has_no_frame {
            // An inlined tail call has overwritten what its caller's instruction would need again.
            self.error = self.error.take().map(Error::without_retry);
        }
        self.results_for_compiled(next, origin, next == Next::Lua && has_no_frame)
    }

    /// The number of results from `origin` on, if compiled code may go on with them. If it may not,
    /// they get a frame again, so that the driver can deliver them as their caller's exit says.
    #[inline]
    pub(super) fn results_for_compiled(
        &mut self,
        next: Next,
        origin: *mut Value,
        has_returned: bool,
    ) -> i32 {
        self.tier.next = next;
        if !has_returned {
            return UNWOUND;
        }
        let results = origin.wrapping_byte_offset(self.tier.moved);
        let count = ((self.cursor.top as usize - results as usize) / size_of::<Value>()) as u32;
        if self.may_go_on() {
            return count as i32;
        }
        let link = Link { flags: NATIVE | HIDDEN, ..Link::new(OPEN, After::Plain) };
        self.cursor.frame = self.cursor.frame.wrapping_add(1);
        *self.frame() = Frame { link, count, results, base: results, pc: std::ptr::null_mut() };
        self.tier.next = Next::Finish;
        UNWOUND
    }

    /// A tail call from compiled code, or `None` if the interpreter has to make it.
    ///
    /// # Safety
    /// The function and `count` arguments are at `source`, in `frame`, whose origin is `origin`.
    #[inline(always)]
    pub unsafe fn tail_call_from_compiled(
        &mut self,
        source: *mut Value,
        count: usize,
        origin: *mut Value,
        frame: *mut Frame,
        room: i32,
        indirections: u8,
    ) -> Option<i32> {
        unsafe {
            let Some((code, entry)) = self.ready_entry(*source, origin.add(1 + count)) else {
                (*source).as_closure()?.code().heat -= CROSSING_HEAT;
                return None;
            };
            move_down(source, origin, count + 1);
            let (base, shift) = lay_out_arguments(code, origin, count);
            (*frame).link.flags |= TAIL;
            ((*frame).link.indirections, (*frame).count) = (indirections, shift);
            Some(self.completing(entry(base, frame, room - 1), base, frame))
        }
    }
}
