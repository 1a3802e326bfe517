//! Calls that a native makes and, if it can, sees to the end without the driver.
#![allow(unsafe_code)]

use super::{After, Frame, Link, NATIVE_ROOM, Next, ThreadRef, UNWOUND, Vm};
use crate::bytecode::OPEN;

impl Vm {
    /// Makes a native's call, and gives the number of results if the callee has returned by now.
    /// Otherwise sets `Vm::next`.
    #[inline(always)]
    pub(super) fn call_at_once(&mut self, count: usize, wanted: u8) -> Option<usize> {
        let origin = self.cursor.top.wrapping_sub(count + 1);
        // SAFETY: the caller put the function there.
        let entry = self
            .plain_entry(unsafe { *origin }, origin, count)
            .filter(|_| !self.is_nested_deeply());
        let room =
            entry.and_then(|_| self.room_for_entry()).filter(|&room| room >= 2 * NATIVE_ROOM);
        let Some((entry, room)) = entry.zip(room) else {
            return self.call_the_long_way(count, wanted);
        };
        let (own, link) = (self.cursor.frame, Link::new(wanted, After::Continue));
        let (base, pc) = (origin.wrapping_add(1), std::ptr::null_mut());
        self.push_frame(Frame { link, count: 0, results: origin, base, pc });
        let status = self.enter(entry, room - NATIVE_ROOM);
        let count = if wanted == OPEN { status.max(0) } else { wanted.into() };
        if status < count {
            return self.finish_at_once(status, own);
        }
        (self.cursor.frame, self.cursor.top) = (own, origin.wrapping_add(count as usize));
        self.cursor.nesting -= 1;
        Some(count as usize)
    }

    /// For a callee that gave too few results, or unwound. `own` was its caller's frame.
    #[inline(never)]
    fn finish_at_once(&mut self, status: i32, own: *mut Frame) -> Option<usize> {
        let thread = self.tier.thread?;
        let depth = thread.depth_of(own.wrapping_byte_offset(self.tier.frames_moved));
        let next = match status {
            UNWOUND => self.tier.next,
            count => self.leave(self.frame().results, count as usize),
        };
        self.results_for_native(next, thread, depth)
    }

    #[inline(never)]
    fn call_the_long_way(&mut self, count: usize, wanted: u8) -> Option<usize> {
        let (thread, depth, room) = (self.thread, self.depth(), self.tier.room);
        if self.tier.is_running() {
            if room < 2 * NATIVE_ROOM {
                self.next = self.defer_call(count, wanted);
                return None;
            }
            self.tier.room -= NATIVE_ROOM;
        }
        let next = self.call_for_native(count, wanted);
        self.tier.room = room;
        self.results_for_native(next, thread, depth)
    }

    /// The number of results for the native at `depth`, if its callee ends with no help from the
    /// driver. Otherwise sets `Vm::next`.
    #[inline(never)]
    fn results_for_native(&mut self, next: Next, thread: ThreadRef, depth: usize) -> Option<usize> {
        self.next = self.interpret_nested(next, self.tier.room - NATIVE_ROOM);
        let has_returned = self.next == Next::Continue && self.is_at(thread, depth);
        self.resumed.ok().filter(|_| has_returned)
    }
}
