//! One call in progress.
#![allow(unsafe_code)]

use super::{CodeRef, Continuation, Op, Vm};
use crate::bytecode::Instruction;
use crate::heap::{Closure, Gc, Value};

/// What the caller does once a call has returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum After {
    /// Goes on to its next instruction.
    Plain,
    /// The same, after a metamethod or an iterator: see `frame_flag::COUNTED`.
    Handler,
    /// Jumps or not, by the result of a comparison's metamethod.
    Branch,
    BranchNot,
    /// Runs the same instruction again.
    Repeat,
    /// Is a native, and goes on with its continuation.
    Continue,
    /// Is a native whose call hook, or whose return hook, has run.
    Start,
    Finish,
}

/// The bits of [`Link::flags`].
pub mod frame_flag {
    pub const NATIVE: u8 = 1;
    /// Took the place of its caller.
    pub const TAIL: u8 = 2;
    /// Would nest on real Lua's C stack, so it counts towards "C stack overflow".
    pub const COUNTED: u8 = 4;
    /// The VM's own, which scripts do not see.
    pub const HIDDEN: u8 = 8;
    /// A native that catches errors in the call that it waits for.
    pub const PROTECTED: u8 = 16;
    /// And whose first slot is a message handler.
    pub const HANDLED: u8 = 32;
    /// The call hook has yet to see it.
    pub const FRESH: u8 = 64;
    /// The hooks have seen the instruction, or the native's return, that comes next.
    pub const HOOKED: u8 = 128;
}

/// How a frame was called. One word, so that a call writes it with one store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Link {
    /// The number of results that the caller takes, or `OPEN`.
    pub wanted: u8,
    pub after: After,
    pub flags: u8,
    /// How many `__call` handlers led here, each adding an argument.
    pub indirections: u8,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Frame {
    pub link: Link,
    /// In a Lua frame, how far varargs have moved `base` up. In a native one, the number of
    /// arguments, and later the slot of the function that it is calling.
    pub count: u32,
    /// Where the results go.
    pub results: *mut Value,
    /// The first register or argument. The function is just below it.
    pub base: *mut Value,
    /// The next op of a Lua frame, or a native's continuation.
    pub pc: *mut Op,
}

impl Link {
    #[inline(always)]
    pub const fn new(wanted: u8, after: After) -> Self {
        let is_counted = !matches!(after, After::Plain);
        Self {
            wanted,
            after,
            flags: if is_counted { frame_flag::COUNTED } else { 0 },
            indirections: 0,
        }
    }
}

impl Frame {
    #[inline(always)]
    pub fn has(&self, flags: u8) -> bool {
        self.link.flags & flags != 0
    }

    #[inline(always)]
    pub fn function(&self) -> Value {
        // SAFETY: the slot below the base is the frame's own.
        unsafe { *self.base.sub(1) }
    }

    /// `None` for a native frame.
    #[inline]
    pub fn closure(&self) -> Option<Gc<Closure>> {
        self.function().as_closure().filter(|_| !self.has(frame_flag::NATIVE))
    }

    /// Where the caller put the function.
    #[inline]
    pub fn origin(&self) -> *mut Value {
        let shift = if self.has(frame_flag::NATIVE) { 0 } else { self.count as usize };
        self.base.wrapping_sub(1 + shift)
    }

    /// The extra arguments of a Lua frame. The slice is good until the stack next grows.
    #[inline]
    pub fn varargs<'a>(&self) -> &'a mut [Value] {
        let parameters =
            self.closure().map_or(usize::MAX, |closure| closure.code().parameters.into());
        let count = (self.count as usize).saturating_sub(parameters).saturating_sub(1);
        // SAFETY: they lie just below the function's slot.
        unsafe { std::slice::from_raw_parts_mut(self.base.sub(1 + count), count) }
    }

    pub(super) fn set_continuation(&mut self, continuation: Continuation) {
        self.pc = continuation as *mut Op;
    }

    pub(super) fn continuation(&self) -> Option<Continuation> {
        // SAFETY: in a native frame the field is null, or was set by `set_continuation`.
        unsafe { std::mem::transmute::<*mut Op, Option<Continuation>>(self.pc) }
    }
}

/// These are about the top frame. Those that name registers or instructions need it to be Lua's.
impl Vm {
    #[inline(always)]
    pub fn frame<'a>(&self) -> &'a mut Frame {
        // SAFETY: a thread always has its bottom frame.
        unsafe { &mut *self.cursor.frame }
    }

    #[inline(always)]
    pub(super) fn running_closure(&self) -> Gc<Closure> {
        // SAFETY: nothing can write the slot below a Lua frame's base while the frame lives.
        unsafe { self.frame().function().as_closure().unwrap_unchecked() }
    }

    #[inline(always)]
    pub(super) fn running_code(&self) -> CodeRef {
        self.running_closure().code()
    }

    /// The op that has begun to run.
    #[inline(always)]
    pub(super) fn running_op<'a>(&self) -> &'a mut Op {
        // SAFETY: the interpreter steps past an op before it runs it.
        unsafe { &mut *self.frame().pc.sub(1) }
    }

    pub(super) fn running_instruction(&self) -> Instruction {
        let code = self.running_code();
        code.prototype.code[code.index_of(self.running_op())]
    }

    /// The register at a byte offset from an op.
    #[inline(always)]
    pub(super) fn operand<'a>(&self, offset: u16) -> &'a mut Value {
        // SAFETY: the verifier keeps operands inside the frame.
        unsafe { &mut *self.frame().base.byte_add(offset.into()) }
    }

    pub fn register_value(&self, register: u8) -> Value {
        self.thread.value_at(self.frame().base.wrapping_add(register.into()))
    }

    /// The first slot past the registers.
    #[inline]
    pub(super) fn frame_end(&self) -> *mut Value {
        self.frame().base.wrapping_byte_add(self.running_code().frame_size)
    }

    /// Takes the jump of the op that has begun to run.
    #[inline]
    pub(super) fn jump(&mut self) {
        let distance = self.running_op().small() as i32;
        self.frame().pc = self.frame().pc.wrapping_byte_offset(distance as isize);
    }
}
