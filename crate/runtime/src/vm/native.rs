//! Functions written in Rust: how they are declared, and how they give results.
//!
//! A native that fails for lack of memory is run again after a collection, unless it has spawned a
//! task. So it allocates before it has side effects, or uses `Error::memory_without_retry`.
#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};

use super::frame_flag::{HANDLED, PROTECTED};
use super::{Error, Next, Protection, Result, Status, Vm};
use crate::bytecode::OPEN;
use crate::heap::{Allocated, Gc, Native, Table, Value};

pub type NativeFn = fn(Call) -> Outcome;
pub type Outcome = Result<Flow>;
/// How many values a call has left on top, or the error that a protected one caught.
pub type Resumed = std::result::Result<usize, Value>;
/// The rest of a native that does not need to be a task. It has its slots, but no arguments.
pub type Continuation = fn(Call, Resumed) -> Outcome;

/// Proof that a native has put its results on top, or has arranged to go on later. Which of those
/// is in `Vm::flow`, so that an outcome is one word, which WebAssembly returns in a register.
#[derive(Clone, Copy, Debug)]
pub struct Flow(());

/// `Vm::flow`, in place of a number of results.
pub(super) const SUSPENDED: usize = usize::MAX;

macro_rules! intrinsics {
    ($($name:ident)*) => {
        /// The library functions that the tiers may run without a call, or that they or the tracer know.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Intrinsic { $($name),* }

        impl Intrinsic {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

intrinsics! {
    None Assert Type Select Next Pairs Ipairs IpairsStep
    RawGet RawSet RawLen RawEqual GetMetatable SetMetatable ToNumber ToString
    MathAbs MathCeil MathFloor MathMax MathMin MathSqrt MathSin MathCos MathExp MathLog

    StringByte StringChar StringLen StringSub TableInsert TableRemove SwitchThread
}

const NEEDS_FRAMES: u8 = 0x80;

/// One row of a library's table of functions.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    function: NativeFn,
    traits: u8,
}

impl Builtin {
    pub const fn new(name: &'static str, function: NativeFn) -> Self {
        Self { name, function, traits: 0 }
    }

    pub const fn intrinsic(self, intrinsic: Intrinsic) -> Self {
        Self { traits: self.traits | intrinsic as u8, ..self }
    }

    /// For a function that looks at the call stack, sets a hook, runs the collector or changes what
    /// compiled code assumes. It is never run under compiled code, whose frames are incomplete.
    pub const fn needs_frames(self) -> Self {
        Self { traits: self.traits | NEEDS_FRAMES, ..self }
    }
}

impl Gc<Native> {
    #[inline(always)]
    pub fn function(self) -> NativeFn {
        // SAFETY: `Vm::builtin` makes every native.
        unsafe { std::mem::transmute::<*const (), NativeFn>(self.entry) }
    }

    #[inline(always)]
    pub fn is(self, intrinsic: Intrinsic) -> bool {
        self.header.second == intrinsic as u8
    }

    pub fn intrinsic(self) -> Intrinsic {
        Intrinsic::ALL[usize::from(self.header.second & !NEEDS_FRAMES)]
    }

    #[inline(always)]
    pub fn needs_frames(self) -> bool {
        self.header.second & NEEDS_FRAMES != 0
    }
}

impl Vm {
    pub fn builtin(&mut self, builtin: Builtin, upvalues: &[Value]) -> Allocated<Value> {
        let mut native = self.heap.native(builtin.function as *const (), upvalues)?;
        native.header.second = builtin.traits;
        Ok(native.into())
    }

    pub fn native(&mut self, function: NativeFn, upvalues: &[Value]) -> Allocated<Value> {
        self.builtin(Builtin::new("", function), upvalues)
    }

    /// Sets a field of `table` for each function. They all get the same upvalues.
    pub fn register(
        &mut self,
        table: Table,
        builtins: &[Builtin],
        upvalues: &[Value],
    ) -> Allocated<()> {
        builtins.iter().try_for_each(|&builtin| {
            let function = self.builtin(builtin, upvalues)?;
            self.set_field(table, builtin.name, function)
        })
    }
}

/// A native's view of its own call, and through it of the VM. It must not outlive the call.
///
/// The native has *slots*, numbered from 1: its arguments, then whatever it pushes. A value that is
/// needed after an `await` must be in a slot, or reachable from one that Lua code cannot change.
#[derive(Clone, Copy)]
pub struct Call {
    vm: *mut Vm,
    count: usize,
}

impl Deref for Call {
    type Target = Vm;

    #[inline(always)]
    fn deref(&self) -> &Vm {
        // SAFETY: natives run only while the VM waits for them, and it never moves.
        unsafe { &*self.vm }
    }
}

impl DerefMut for Call {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vm {
        // SAFETY: as for `deref`.
        unsafe { &mut *self.vm }
    }
}

impl Call {
    #[inline(always)]
    pub(super) fn new(vm: &mut Vm, count: usize) -> Self {
        Self { vm, count }
    }

    /// The number of arguments.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.count
    }

    /// A view in which all that has been pushed counts as arguments too.
    #[inline]
    pub fn with_slots_as_arguments(self) -> Self {
        Self { count: self.slots().len(), ..self }
    }

    /// Every slot. The slice is good until the next push or `await`.
    #[inline(always)]
    pub fn slots<'a>(self) -> &'a mut [Value] {
        let base = self.frame().base;
        // SAFETY: the top is at or above a running native's base.
        unsafe { std::slice::from_raw_parts_mut(base, self.cursor.top.offset_from_unsigned(base)) }
    }

    /// An argument, or nil if there are not that many.
    #[inline(always)]
    pub fn arg(self, number: usize) -> Value {
        // SAFETY: arguments are slots. Any that were truncated away are still valid values.
        if number.wrapping_sub(1) < self.count {
            unsafe { *self.frame().base.add(number - 1) }
        } else {
            Value::NIL
        }
    }

    /// The arguments from the `first` on.
    #[inline]
    pub fn args_from<'a>(self, first: usize) -> &'a [Value] {
        self.slots().get(first - 1..self.count).unwrap_or(&[])
    }

    /// A slot, or nil if there are not that many.
    #[inline]
    pub fn slot(self, number: usize) -> Value {
        self.slots().get(number.wrapping_sub(1)).copied().unwrap_or(Value::NIL)
    }

    /// The slot must exist.
    #[inline]
    pub fn set_slot(self, number: usize, value: impl Into<Value>) {
        self.slots()[number - 1] = value.into();
    }

    /// Drops slots, or adds nil ones, until there are `count`.
    #[inline]
    pub fn resize(mut self, count: usize) -> Result<()> {
        let len = self.slots().len();
        self.reserve(count.saturating_sub(len))?;
        (len..count).for_each(|_| self.push_unchecked(Value::NIL));
        self.cursor.top = self.frame().base.wrapping_add(count);
        Ok(())
    }

    /// Removes the last slot, and gives its value.
    #[inline]
    pub fn pop(mut self) -> Value {
        let Some(&value) = self.slots().last() else { return Value::NIL };
        self.cursor.top = self.cursor.top.wrapping_sub(1);
        value
    }

    /// `debug.setupvalue` can change them to anything.
    #[inline(always)]
    pub fn upvalues<'a>(self) -> &'a [Value] {
        self.frame().function().as_native().map_or(&[], |native| native.upvalues())
    }

    /// Counts from 0.
    #[inline]
    pub fn upvalue(self, index: usize) -> Value {
        self.upvalues().get(index).copied().unwrap_or(Value::NIL)
    }

    #[inline]
    pub fn set_upvalue(mut self, index: usize, value: impl Into<Value>) {
        if let Some(native) = self.frame().function().as_native() {
            native.set_upvalue(&mut self.heap, index, value.into());
        }
    }

    #[inline(always)]
    pub(super) fn end_with(mut self, flow: usize) -> Outcome {
        self.flow = flow;
        Ok(Flow(()))
    }

    #[inline(always)]
    pub fn ret_none(self) -> Outcome {
        self.end_with(0)
    }

    #[inline(always)]
    pub fn ret(mut self, value: impl Into<Value>) -> Outcome {
        self.push_unchecked(value.into());
        self.end_with(1)
    }

    #[inline(always)]
    pub fn ret_pair(mut self, values: [Value; 2]) -> Outcome {
        self.push_all(values)?;
        self.end_with(2)
    }

    #[inline]
    pub fn ret_string(mut self, bytes: impl AsRef<[u8]>) -> Outcome {
        let string = self.string(bytes)?;
        self.ret(string)
    }

    /// `values` must not be slots: use `ret_top` for those.
    #[inline]
    pub fn ret_all(mut self, values: &[Value]) -> Outcome {
        self.reserve(values.len())?;
        values.iter().for_each(|&value| self.push_unchecked(value));
        self.end_with(values.len())
    }

    /// Returns the last `count` slots.
    #[inline]
    pub fn ret_top(self, count: usize) -> Outcome {
        self.end_with(count.min(self.slots().len()))
    }

    /// Lets the driver do `next`, and have `continuation` go on afterwards.
    #[inline]
    pub(super) fn suspend(
        mut self,
        continuation: Continuation,
        next: impl FnOnce(&mut Vm) -> Next,
    ) -> Outcome {
        self.frame().set_continuation(continuation);
        self.next = next(&mut self);
        self.end_with(SUSPENDED)
    }

    /// Calls the slot below the last `count`, with those as arguments; the callee may yield. All
    /// its results replace them.
    #[inline]
    pub fn call_then(
        self,
        count: usize,
        protection: Protection,
        continuation: Continuation,
    ) -> Outcome {
        self.frame().set_continuation(continuation);
        match self.begin_call(count, OPEN, protection) {
            Some(count) => continuation(self, Ok(count)).map_err(Error::without_retry),
            None => self.end_with(SUSPENDED),
        }
    }

    /// Gives the number of results if the callee has already returned. Otherwise sets `Vm::next`.
    #[inline(never)]
    pub(super) fn begin_call(
        mut self,
        count: usize,
        wanted: u8,
        protection: Protection,
    ) -> Option<usize> {
        self.begin_call_in_line(count, wanted, protection)
    }

    /// Begins `function(left, right)`, and gives its truth if it has already returned. Otherwise
    /// the task must await `resumption`, and then pop the result.
    #[inline(never)]
    pub fn begin_test(mut self, function: Value, left: Value, right: Value) -> Option<bool> {
        // These fit in the stack's margin.
        [function, left, right].into_iter().for_each(|value| self.push_unchecked(value));
        self.begin_call_in_line(2, 1, Protection::None).map(|_| self.pop().is_truthy())
    }

    #[inline(always)]
    fn begin_call_in_line(
        &mut self,
        count: usize,
        wanted: u8,
        protection: Protection,
    ) -> Option<usize> {
        let Some(callee_slot) = self.slots().len().checked_sub(count + 1) else {
            self.next = self.fail(Error::runtime("attempt to call a missing value"));
            return None;
        };
        let frame = self.frame();
        frame.count = callee_slot as u32;
        frame.link.flags |= match protection {
            Protection::None => 0,
            Protection::Plain => PROTECTED,
            Protection::WithHandler => PROTECTED | HANDLED,
        };
        let returned = self.call_at_once(count, wanted);
        if returned.is_some() {
            self.frame().link.flags &= !(PROTECTED | HANDLED);
        }
        returned
    }

    /// Stops the run with `Status::Waiting`. The last `count` slots are for the host, whose answer
    /// (see `Vm::answer`) becomes this native's results.
    pub fn ret_from_host(self, request: u32, count: usize) -> Outcome {
        self.suspend(
            |call, answer| call.ret_top(answer.map_err(Error::value)?),
            |vm| vm.pause(Status::Waiting { request, count }, Next::Continue),
        )
    }
}
