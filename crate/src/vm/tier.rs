//! The door to compiled code.
//!
//! Compiled code writes its frames only when it leaves, so nothing may read frames, collect or
//! interpret while it is on the native stack. Whatever needs to returns a [`Next`] instead, and
//! every compiled function above the driver then completes its frame and returns [`UNWOUND`].
#![allow(unsafe_code)]

use super::{CodeRef, Frame, Next, Op, Vm};
use crate::heap::Value;

/// Takes the frame's base, the frame, and how many more frames it may use. Returns the number of
/// results, which it has put from the slot below the base up, or [`UNWOUND`].
pub type CompiledFn = unsafe extern "C" fn(*mut Value, *mut Frame, i32) -> i32;

pub const UNWOUND: i32 = -1;
/// The engine's stack is small, so deep recursion unwinds into heap frames at this depth.
const MAX_ROOM: usize = 192;
const MIN_ROOM: usize = 24;
/// The frames that a native needs for a call of its own, and its stack use counted as frames.
const NATIVE_ROOM: i32 = 4;

pub trait Tier {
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
    tier: Option<Box<dyn Tier>>,
    is_enabled: bool,
    /// The calls, and the turns of a loop, after which the tier is first asked.
    pub call_heat: i32,
    pub loop_heat: i32,
    /// While compiled code is calling a native, the frames that are left for it; otherwise -1.
    pub room: i32,
    /// How far the stack has moved since compiled code was entered, in bytes.
    pub moved: isize,
    /// What the driver does once compiled code has unwound.
    pub next: Next,
}

impl Default for TierState {
    fn default() -> Self {
        let (call_heat, loop_heat) = (i32::MAX, i32::MAX);
        Self {
            tier: None,
            is_enabled: false,
            call_heat,
            loop_heat,
            room: -1,
            moved: 0,
            next: Next::Lua,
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

    /// Whether a native under compiled code has the frames to make a call.
    #[inline]
    pub(super) fn allows_call(&self) -> bool {
        !self.is_running() || (self.room >= 2 * NATIVE_ROOM && self.moved == 0)
    }

    pub(super) fn stack_moved(&mut self, distance: isize) {
        if self.is_running() {
            self.moved = self.moved.wrapping_add(distance);
        }
    }
}

impl Vm {
    /// The top frame is about to start a function whose heat has run out.
    #[inline]
    pub(super) fn enter_hot_function(&mut self, mut code: CodeRef) -> Next {
        code.heat = 0;
        match code.entry {
            Some(entry) if !self.is_observed => self.run_compiled(entry),
            _ => self.ask_tier(code, None),
        }
    }

    /// The top frame is at the head of a hot loop, or at the start of a hot function.
    pub(super) fn ask_tier(&mut self, mut code: CodeRef, back_edge: Option<&mut Op>) -> Next {
        if self.is_observed || self.tier.is_running() {
            return Next::Lua;
        }
        let Some(mut tier) = self.tier.tier.take() else {
            code.heat = i32::MAX;
            return Next::Lua;
        };
        let entry = tier.code_for(self, code, back_edge);
        self.tier.tier = Some(tier);
        entry.map_or(Next::Lua, |entry| self.run_compiled(entry))
    }

    fn run_compiled(&mut self, entry: CompiledFn) -> Next {
        let outer_room = self.tier.room;
        let room = if self.tier.is_running() {
            if self.tier.moved != 0 {
                return Next::Lua;
            }
            outer_room - NATIVE_ROOM
        } else {
            if self.reserve_frames(MIN_ROOM).is_err() {
                return Next::Lua;
            }
            let free = self.cursor.frames_end as usize - self.cursor.frame as usize;
            self.tier.moved = 0;
            (free / size_of::<Frame>() - 1).min(MAX_ROOM) as i32
        };
        let (frame, base) = (self.cursor.frame, self.frame().base);
        self.tier.room = room.max(0);
        // SAFETY: the tier compiled `entry` for this frame's function and position.
        let count = unsafe { entry(base, frame, room) };
        self.tier.room = outer_room;
        if count == UNWOUND {
            return self.tier.next;
        }
        self.cursor.frame = frame;
        self.leave(base.wrapping_sub(1), count as usize)
    }

    /// Runs `call`, which is a native's, with the frames that it uses taken off `room`.
    #[inline]
    pub(super) fn spending_room(&mut self, call: impl FnOnce(&mut Self) -> Next) -> Next {
        let room = self.tier.room;
        if self.tier.is_running() {
            self.tier.room -= NATIVE_ROOM;
        }
        let next = call(self);
        self.tier.room = room;
        next
    }
}
