//! Calls that a native makes and, if it can, sees to the end without the driver.
#![allow(unsafe_code)]

use super::call::lay_out_arguments;
use super::{After, CompiledFn, Frame, Link, NATIVE_ROOM, Next, ThreadRef, UNWOUND, Vm};
use crate::bytecode::OPEN;
use crate::heap::Value;

impl Vm {
    /// Makes a native's call, and gives the number of results if the callee has returned by now.
    /// Otherwise sets `Vm::next`.
    #[inline(always)]
    pub(super) fn call_at_once(&mut self, count: usize, wanted: u8) -> Option<usize> {
        let origin = self.cursor.top.wrapping_sub(count + 1);
        // SAFETY: the caller put the function there.
        let entry = self.plain_entry(unsafe { *origin }, origin, count);
        match entry.and_then(|entry| Some((entry, self.room_for_callback()?))) {
            Some((entry, room)) => {
                self.enter_callback(entry, room, origin, (origin.wrapping_add(1), 0), wanted)
            }
            None => self.call_laid_out(count, wanted),
        }
    }

    /// The same, for arguments that are not simply the parameters.
    #[inline(never)]
    fn call_laid_out(&mut self, count: usize, wanted: u8) -> Option<usize> {
        let origin = self.cursor.top.wrapping_sub(count + 1);
        // SAFETY: the caller put the function there.
        let ready = self.ready_entry(unsafe { *origin }, self.cursor.top);
        let Some(((code, entry), room)) =
            ready.and_then(|it| Some((it, self.room_for_callback()?)))
        else {
            return self.call_the_long_way(count, wanted);
        };
        // SAFETY: the callee's registers fit.
        let layout = unsafe { lay_out_arguments(code, origin, count) };
        self.enter_callback(entry, room, origin, layout, wanted)
    }

    #[inline(always)]
    fn room_for_callback(&mut self) -> Option<i32> {
        if self.is_nested_deeply() {
            return None;
        }
        self.room_for_entry().filter(|&room| room >= 2 * NATIVE_ROOM)
    }

    #[inline(always)]
    fn enter_callback(
        &mut self,
        entry: CompiledFn,
        room: i32,
        origin: *mut Value,
        (base, shift): (*mut Value, u32),
        wanted: u8,
    ) -> Option<usize> {
        let (own, link) = (self.cursor.frame, Link::new(wanted, After::Continue));
        self.push_frame(Frame {
            link,
            count: shift,
            results: origin,
            base,
            pc: std::ptr::null_mut(),
        });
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
        self.next = self.interpret_callback(next);
        let has_returned = self.next == Next::Continue && self.is_at(thread, depth);
        self.resumed.ok().filter(|_| has_returned)
    }
}
