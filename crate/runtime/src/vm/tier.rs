//! The door to compiled code.
//!
//! Compiled code writes its frames only when it leaves, so nothing may read them, collect or
//! compile while it is on the native stack. Whatever needs to sets a [`Next`] instead; then every
//! compiled function above the driver returns a [`SideExit`], from which its frames are completed.
#![allow(unsafe_code)]

use super::call::lay_out_arguments;
use super::{CodeRef, Frame, Link, Next, Op, SideExit, ThreadRef, Vm};
use crate::heap::Value;

/// Takes the frame's base, the frame, and how many more frames it may use. Returns the number of
/// results, which it has put from the frame's origin up; or [`UNWOUND`]; or a [`SideExit::status`].
pub type CompiledFn = unsafe extern "C" fn(*mut Value, *mut Frame, i32) -> i32;

/// The function has not ended. Its frame is complete, and `TierState::next` says who goes on.
pub const UNWOUND: i32 = -1;
/// The frames that a native needs for a call of its own, and its stack use counted as frames.
pub const NATIVE_ROOM: i32 = 4;
/// The engine's stack is small, so deep recursion unwinds into heap frames at this depth.
const MAX_ROOM: i32 = 200;
const MIN_ROOM: usize = 24;
/// What a call between the tiers costs over one that stays in a tier, as fuel.
pub(super) const CROSSING_COST: i32 = 16;

/// What completing a frame costs, as the fuel of the instructions that compiled code must run to
/// make up for it; how much of a record is kept; and the calls or turns of a rest.
const EXIT_COST: i32 = 48;
const MAX_CREDIT: i32 = 40_000;
const REST: i32 = 50_000;

pub trait Tier: std::any::Any {
    /// Compiled code to go on with from the top frame's next instruction, which has become hot.
    /// `back_edge` is the op that jumped there, if any. The tier sets its heat, or the function's.
    /// It frees code only here, and only that of the place that it is asked about.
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
    /// The calls, or turns of a loop, after which the tier is first asked.
    pub first_heat: i32,
    /// While compiled code or a native waits for a call, the frames that are left; otherwise -1.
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
            first_heat: i32::MAX,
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
    pub fn install(&mut self, tier: Box<dyn Tier>, first_heat: i32) {
        *self = Self { tier: Some(tier), is_enabled: true, first_heat, ..Self::default() };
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
        let code = self.running_code();
        if self.is_observed {
            return Next::Lua;
        }
        if self.tier.is_running() {
            return Next::Unwind;
        }
        let head = self.frame().pc;
        let known = code.loop_entries.iter().find(|it| it.0 == head && back_edge.is_some());
        let entry = known.map(|it| it.1).or_else(|| self.new_entry(code, back_edge.as_deref_mut()));
        entry.map_or(Next::Lua, |entry| self.run_on_trial(code, entry, back_edge))
    }

    #[inline(never)]
    fn new_entry(&mut self, mut code: CodeRef, back_edge: Option<&mut Op>) -> Option<CompiledFn> {
        let Some(mut tier) = self.tier.tier.take() else {
            code.heat = i32::MAX;
            return None;
        };
        let head = back_edge.as_ref().map(|_| self.frame().pc);
        let entry = tier.code_for(self, code, back_edge);
        self.tier.tier = Some(tier);
        code.loop_entries.extend(head.zip(entry));
        entry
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
    pub(super) fn room_for_entry(&mut self) -> Option<i32> {
        let most = if self.tier.is_running() {
            (!self.must_unwind()).then_some(self.tier.room)?
        } else {
            self.reserve_frames(MIN_ROOM).ok().filter(|()| !self.is_observed)?;
            self.begin_native_stack()
        };
        let free = self.cursor.frames_end as usize - self.cursor.frame as usize;
        Some(most.min((free / size_of::<Frame>()) as i32 - 1))
    }

    /// Notes where things stand as the first Lua code goes on the native stack, and gives its room.
    #[inline(always)]
    pub(super) fn begin_native_stack(&mut self) -> i32 {
        (self.tier.thread, self.tier.nesting) = (Some(self.thread), self.cursor.nesting);
        (self.tier.moved, self.tier.frames_moved, self.heap.has_invalidated) = (0, 0, false);
        // Any frame may be a metamethod's, which is counted only when it unwinds.
        self.nesting_left().min(MAX_ROOM)
    }

    /// Runs the top frame in compiled code. Gives a count or [`UNWOUND`].
    #[inline(always)]
    pub(super) fn enter(&mut self, entry: CompiledFn, room: i32) -> i32 {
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

    /// The compiled code of a callee whose frame is sure to fit.
    #[inline(always)]
    pub(super) fn ready_entry(
        &self,
        function: Value,
        top: *mut Value,
    ) -> Option<(CodeRef, CompiledFn)> {
        let code = function.as_closure()?.code();
        let extra = if code.is_vararg { usize::from(code.parameters) + 1 } else { 0 };
        let fits =
            top.wrapping_add(extra).wrapping_byte_add(code.frame_size) <= self.cursor.stack_end;
        Some((code, code.entry.filter(|_| fits)?))
    }

    /// The same, if `count` arguments after `origin` need no laying out. Engines make a function
    /// with no loop, and few values that outlast a call, much quicker.
    #[inline(always)]
    pub(super) fn plain_entry(
        &self,
        function: Value,
        origin: *mut Value,
        count: usize,
    ) -> Option<CompiledFn> {
        let code = function.as_closure()?.code();
        let fits = origin.wrapping_byte_add(code.frame_size) < self.cursor.stack_end;
        code.entry.filter(|_| fits && !code.is_vararg && count >= code.parameters.into())
    }
}
