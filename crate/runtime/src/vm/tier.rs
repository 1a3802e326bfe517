//! The door to compiled code, and the calls that compiled code makes.
//!
//! Compiled code writes its frames only when it leaves, so nothing may read them, collect or
//! compile while it is on the native stack. Whatever needs to sets a [`Next`] instead; then every
//! compiled function above the driver returns an [`SideExit`], from which its frames are completed.
#![allow(unsafe_code)]

use super::call::{lay_out_arguments, move_down, pad_arguments};
use super::frame_flag::{HIDDEN, NATIVE, TAIL};
use super::native::SUSPENDED;
use super::{
    After, Call, CodeRef, Error, Frame, Link, NativeFn, Next, Op, Outcome, SideExit, ThreadRef, Vm,
};
use crate::bytecode::OPEN;
use crate::heap::Value;

/// Takes the frame's base, the frame, and how many more frames it may use. Returns the number of
/// results, which it has put from the frame's origin up; or [`UNWOUND`]; or an [`SideExit::status`].
pub type CompiledFn = unsafe extern "C" fn(*mut Value, *mut Frame, i32) -> i32;

/// The function has left for the driver, and its frame is complete.
pub const UNWOUND: i32 = -1;
/// The frames that a native needs for a call of its own, and its stack use counted as frames.
pub const NATIVE_ROOM: i32 = 4;
/// The engine's stack is small, so deep recursion unwinds into heap frames at this depth.
const MAX_ROOM: i32 = 200;
const MIN_ROOM: usize = 24;
/// Calling interpreted code from compiled code is slow, so such a call counts for this many more.
const CROSSING_HEAT: i32 = 4;
/// What such a call costs over one that stays in a tier, in either direction, as fuel.
pub(super) const CROSSING_COST: i32 = 16;

/// What completing a frame costs, as the fuel of the instructions that compiled code must run to
/// make up for it; how much of a record is kept; and the calls or turns of a rest.
const EXIT_COST: i32 = 48;
const MAX_CREDIT: i32 = 40_000;
const REST: i32 = 50_000;

pub trait Tier: std::any::Any {
    /// Compiled code to go on with from the top frame's next instruction, which has become hot.
    /// `back_edge` is the op that jumped there, if any. The tier sets its heat, or the function's.
    fn code_for(
        &mut self,
        vm: &mut Vm,
        code: CodeRef,
        back_edge: Option<&mut Op>,
    ) -> Option<CompiledFn>;
}

pub struct TierState {
    pub tier: Option<Box<dyn Tier>>,
    is_enabled: bool,
    /// The calls, and the turns of a loop, after which the tier is first asked.
    pub call_heat: i32,
    pub loop_heat: i32,
    /// While compiled code is calling the runtime, the frames that are left for it; otherwise -1.
    pub(super) room: i32,
    /// The thread in which compiled code was entered, its nesting then, and how far its stack and
    /// its frames have moved since.
    pub(super) thread: Option<ThreadRef>,
    pub(super) nesting: i32,
    pub(super) moved: isize,
    pub(super) frames_moved: isize,
    /// What the driver does once compiled code has unwound.
    pub(super) next: Next,
    /// The fuel that compiled code has spent, less what its exits and crossings have cost.
    pub compiled_work: i64,
    /// Counts the exits taken, wrapping round.
    pub(super) exits: u32,
}

impl Default for TierState {
    fn default() -> Self {
        Self {
            tier: None,
            is_enabled: false,
            call_heat: i32::MAX,
            loop_heat: i32::MAX,
            room: -1,
            thread: None,
            nesting: 0,
            moved: 0,
            frames_moved: 0,
            next: Next::Lua,
            compiled_work: 0,
            exits: 0,
        }
    }
}

impl TierState {
    pub fn install(&mut self, tier: Box<dyn Tier>, call_heat: i32, loop_heat: i32) {
        *self =
            Self { tier: Some(tier), is_enabled: true, call_heat, loop_heat, ..Self::default() };
    }

    #[inline(always)]
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    #[inline(always)]
    pub fn is_running(&self) -> bool {
        self.room >= 0
    }
}

impl Vm {
    /// The running thread's stack and frames have moved by these distances.
    pub(super) fn note_move(&mut self, stack: isize, frames: isize) {
        if self.tier.is_running() && self.tier.thread == Some(self.thread) {
            self.tier.moved = self.tier.moved.wrapping_add(stack);
            self.tier.frames_moved = self.tier.frames_moved.wrapping_add(frames);
            self.heap.has_invalidated = true;
        }
    }

    /// Whether the compiled code on the native stack may no longer be right about something.
    #[inline(always)]
    pub(super) fn must_unwind(&self) -> bool {
        self.heap.has_invalidated
    }

    /// The top frame is about to start a function whose heat has run out.
    #[inline]
    pub(super) fn enter_hot_function(&mut self, mut code: CodeRef) -> Next {
        code.heat = 0;
        match code.entry {
            _ if self.is_observed => Next::Lua,
            Some(entry) => self.run_on_trial(code, entry, None),
            None => Next::Hot,
        }
    }

    /// Makes the interpreter's plain call of a function that has compiled code, if nothing is in
    /// the way.
    #[inline(always)]
    pub(super) fn call_compiled(
        &mut self,
        origin: *mut Value,
        count: usize,
        link: Link,
    ) -> Option<Next> {
        // SAFETY: it is a register.
        let (code, entry) = self.ready_entry(unsafe { *origin }, self.cursor.top)?;
        if code.heat > 0
            || self.is_observed
            || self.cursor.frame.wrapping_add(1) >= self.cursor.frames_end
        {
            return None;
        }
        // SAFETY: the callee's registers fit.
        let (base, shift) = unsafe { lay_out_arguments(code, origin, count) };
        self.push_frame(Frame { link, count: shift, results: origin, base, pc: code.start });
        Some(self.run_on_trial(code, entry, None))
    }

    /// The top frame is at the head of a hot loop, or at the start of a hot function.
    pub(super) fn ask_tier(&mut self, mut back_edge: Option<&mut Op>) -> Next {
        let mut code = self.running_code();
        if self.is_observed {
            return Next::Lua;
        }
        if self.tier.is_running() {
            return Next::Unwind;
        }
        let Some(mut tier) = self.tier.tier.take() else {
            code.heat = i32::MAX;
            return Next::Lua;
        };
        let entry = tier.code_for(self, code, back_edge.as_deref_mut());
        self.tier.tier = Some(tier);
        entry.map_or(Next::Lua, |entry| self.run_on_trial(code, entry, back_edge))
    }

    /// Enters compiled code, and gives it a rest if it keeps leaving before it has paid its way.
    #[inline]
    fn run_on_trial(
        &mut self,
        mut code: CodeRef,
        entry: CompiledFn,
        back_edge: Option<&mut Op>,
    ) -> Next {
        let (fuel, exits, before) =
            (self.heap.fuel.spent(), self.tier.exits, self.tier.compiled_work);
        let next = self.run_compiled(entry);
        let costs = self.tier.exits.wrapping_sub(exits) as i32 * EXIT_COST + CROSSING_COST;
        self.tier.compiled_work += (self.heap.fuel.spent() - fuel) as i64 - i64::from(costs);
        let gain = self.tier.compiled_work - before + i64::from(CROSSING_COST);
        code.credit =
            (i64::from(code.credit) + gain).clamp(i32::MIN.into(), MAX_CREDIT.into()) as i32;
        if code.credit < -MAX_CREDIT {
            code.credit = 0;
            match back_edge {
                Some(op) => op.set_word(REST as usize),
                None => code.heat = REST,
            }
        }
        next
    }

    /// The frames above the top one that compiled code may use, if it may be entered now.
    #[inline(always)]
    fn room_for_entry(&mut self) -> Option<i32> {
        let most = if self.tier.is_running() {
            Some(self.tier.room).filter(|_| !self.must_unwind())?
        } else {
            self.reserve_frames(MIN_ROOM).ok().filter(|()| !self.is_observed)?;
            (self.tier.thread, self.tier.nesting) = (Some(self.thread), self.cursor.nesting);
            (self.tier.moved, self.tier.frames_moved, self.heap.has_invalidated) = (0, 0, false);
            // Any frame may be a metamethod's, which is counted only when it unwinds.
            self.nesting_left().min(MAX_ROOM)
        };
        let free = self.cursor.frames_end as usize - self.cursor.frame as usize;
        Some(most.min((free / size_of::<Frame>()) as i32 - 1))
    }

    /// Runs the top frame in compiled code. Gives a count or [`UNWOUND`].
    #[inline(always)]
    fn enter(&mut self, entry: CompiledFn, room: i32) -> i32 {
        let (frame, base) = (self.cursor.frame, self.frame().base);
        let outer_room = std::mem::replace(&mut self.tier.room, room.max(0));
        // SAFETY: the tier compiled `entry` for this frame's function and position.
        let status = unsafe { self.completing(entry(base, frame, room), base, frame) };
        self.tier.room = outer_room;
        if status != UNWOUND {
            self.cursor.frame = frame;
        }
        status
    }

    #[inline]
    fn run_compiled(&mut self, entry: CompiledFn) -> Next {
        let Some(room) = self.room_for_entry() else { return Next::Unwind };
        let origin = self.frame().origin();
        match self.enter(entry, room - 1) {
            UNWOUND => self.tier.next,
            count => self.leave(origin, count as usize),
        }
    }

    /// Turns what a compiled function returned into a count or [`UNWOUND`].
    ///
    /// # Safety
    /// The function was called with `base` and `frame`.
    #[inline(always)]
    pub unsafe fn completing(&mut self, status: i32, base: *mut Value, frame: *mut Frame) -> i32 {
        if status < UNWOUND {
            unsafe { self.complete(SideExit::of(status), base, frame) };
            return UNWOUND;
        }
        status
    }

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
        let has_returned =
            self.next == Next::Continue && self.thread == thread && self.depth() == depth;
        self.resumed.ok().filter(|_| has_returned)
    }

    /// The compiled code of a callee whose frame is sure to fit.
    #[inline(always)]
    fn ready_entry(&self, function: Value, top: *mut Value) -> Option<(CodeRef, CompiledFn)> {
        let code = function.as_closure()?.code();
        let extra = if code.is_vararg { usize::from(code.parameters) + 1 } else { 0 };
        let fits =
            top.wrapping_add(extra).wrapping_byte_add(code.frame_size) <= self.cursor.stack_end;
        Some((code, code.entry.filter(|_| fits)?))
    }

    /// The same, if `count` arguments after `origin` need no laying out. Engines make a function
    /// with no loop, and few values that outlast a call, much quicker.
    #[inline(always)]
    fn plain_entry(&self, function: Value, origin: *mut Value, count: usize) -> Option<CompiledFn> {
        let code = function.as_closure()?.code();
        let fits = origin.wrapping_byte_add(code.frame_size) < self.cursor.stack_end;
        code.entry.filter(|_| fits && !code.is_vararg && count >= code.parameters.into())
    }

    /// A call from compiled code, whose results start at `origin`. Gives what a [`CompiledFn`] does.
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
        let has_no_frame = self.thread == thread && self.depth() == depth;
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

/// Compiled code checks fuel in loops and on entry, so a stretch of costly natives must not.
const MAX_FUEL_DEBT: i32 = 50_000;
