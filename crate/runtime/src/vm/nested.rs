//! Interpreting a callee while its callers, compiled or native, wait on the native stack.
//!
//! The callee's frames are complete and theirs are not, so whatever needs the driver still makes
//! them all unwind. But a call of a cold function, or a guard that fails in a callee, does not.
#![allow(unsafe_code)]

use super::tier::CROSSING_COST;
use super::{After, Frame, NATIVE_ROOM, Next, ThreadRef, UNWOUND, Vm};
use crate::heap::Value;

/// What the interpreter takes of the room: for its own use of the native stack, and for the
/// nesting that it may add, since that of the compiled frames is not counted yet.
const INTERPRETER_ROOM: i32 = 10;

impl Vm {
    /// Goes on with `next` if it is for the interpreter, and gives what comes after that:
    /// `Next::Continue` once the callee has returned, or work for the driver.
    pub(super) fn interpret_nested(&mut self, next: Next, room: i32) -> Next {
        if next != Next::Lua || !self.tier.is_running() {
            return next;
        }
        let spent = self.heap.fuel.spent();
        let next = self.interpret_within(room);
        self.tier.compiled_work -=
            (self.heap.fuel.spent() - spent) as i64 + i64::from(2 * CROSSING_COST);
        next
    }

    /// The same for a native's callee, whether or not compiled code is waiting too.
    #[inline(always)]
    pub(super) fn interpret_callback(&mut self, next: Next) -> Next {
        if next != Next::Lua || self.tier.is_running() || self.is_observed {
            return self.interpret_nested(next, self.tier.room - NATIVE_ROOM);
        }
        let room = self.begin_native_stack();
        self.interpret_within(room - NATIVE_ROOM)
    }

    #[inline(always)]
    fn interpret_within(&mut self, room: i32) -> Next {
        if room < 3 * INTERPRETER_ROOM || self.must_unwind() {
            return Next::Unwind;
        }
        let outer_room = std::mem::replace(&mut self.tier.room, room - INTERPRETER_ROOM);
        let next = self.interpret::<false>();
        self.tier.room = outer_room;
        next
    }

    /// Whether the top frame is this one, as it is again once its callee has ended.
    #[inline(always)]
    pub(super) fn is_at(&self, thread: ThreadRef, depth: usize) -> bool {
        self.thread == thread && self.depth() == depth
    }

    /// Frames may be what compiled code ran out of, so it gets more.
    pub(super) fn after_unwinding(&mut self) -> Next {
        _ = self.reserve_frames(6 * INTERPRETER_ROOM as usize);
        Next::Lua
    }

    /// Whether the interpreter has used up the nesting that it may add under compiled code.
    #[inline(always)]
    pub(super) fn is_nested_too_far(&self) -> bool {
        self.tier.is_running() && self.cursor.nesting - self.tier.nesting >= INTERPRETER_ROOM
    }

    /// Follows a call from compiled code whose status is an exit or [`UNWOUND`]. Gives a count if
    /// the interpreter could finish it.
    ///
    /// # Safety
    /// The call was made with this origin, frame and room.
    #[inline(never)]
    pub unsafe fn finish_by_interpreting(
        &mut self,
        status: i32,
        origin: *mut Value,
        frame: *mut Frame,
        room: i32,
    ) -> i32 {
        unsafe { self.completing(status, origin.wrapping_add(1), frame) };
        if self.tier.next != Next::Lua || self.must_unwind() {
            return UNWOUND;
        }
        let (thread, depth) = (self.thread, self.thread.depth_of(frame) - 1);
        // The caller's exit puts these right, should it be taken.
        unsafe { ((*frame).link.after, (*frame).results) = (After::Continue, origin) };
        let next = self.interpret_nested(Next::Lua, room);
        let has_returned = next == Next::Continue && self.is_at(thread, depth);
        self.results_for_compiled(next, origin, has_returned)
    }
}
