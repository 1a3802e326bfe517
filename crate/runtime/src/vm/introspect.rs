//! Looking at calls in progress: for the debug library, error reports and the tracer.

use super::frame_flag::{HIDDEN, TAIL};
use super::naming::{event_of, register_name, short_source};
use super::{Frame, ThreadRef, Vm};
use crate::bytecode::Opcode;
use crate::heap::{Allocated, Closure, Gc, Str, Value};

/// One call of a thread. It is good until that thread runs again.
#[derive(Clone, Copy)]
pub struct Activation {
    thread: ThreadRef,
    depth: usize,
}

/// What the caller called a function, as `debug.getinfo` gives it in `namewhat` and `name`.
pub struct FunctionName {
    pub kind: &'static str,
    pub name: Vec<u8>,
}

impl Vm {
    /// The calls of a thread, innermost first. Only between runs, from an observer, or from a
    /// native marked `needs_frames`, which is itself the first.
    pub fn activations(
        &mut self,
        thread: ThreadRef,
    ) -> impl DoubleEndedIterator<Item = Activation> + Clone + use<> {
        self.save_cursor();
        Activation::all(thread)
    }

    /// One of those, paid for by the frames that are passed.
    pub fn activation(&mut self, thread: ThreadRef, level: usize) -> Option<Activation> {
        self.save_cursor();
        self.heap.fuel.spend(level.min(thread.frames().len()));
        Activation::at_level(thread, level)
    }

    /// The top frame's, even if that is one of the VM's own.
    pub fn top_activation(&mut self) -> Activation {
        self.save_cursor();
        Activation::at(self.thread, self.depth())
    }
}

impl Activation {
    pub(super) fn at(thread: ThreadRef, depth: usize) -> Self {
        Self { thread, depth }
    }

    fn all(thread: ThreadRef) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let every = (0..thread.frames().len()).rev().map(move |depth| Self { thread, depth });
        every.filter(|activation| !activation.frame().has(HIDDEN))
    }

    pub(super) fn at_level(thread: ThreadRef, level: usize) -> Option<Self> {
        Self::all(thread).nth(level)
    }

    #[inline]
    pub fn frame(self) -> Frame {
        self.thread.frames()[self.depth]
    }

    /// Counts the VM's own frames too, so it is good only for comparing.
    pub fn depth(self) -> usize {
        self.depth
    }

    pub fn function(self) -> Value {
        self.frame().function()
    }

    /// `None` for a native.
    pub fn closure(self) -> Option<Gc<Closure>> {
        self.frame().closure()
    }

    /// The instruction that is running. In a top frame that has stopped between two, the earlier.
    pub fn pc(self) -> Option<usize> {
        Some(self.closure()?.code().index_of(self.frame().pc).saturating_sub(1))
    }

    /// The instruction that a top frame, stopped between two, runs next.
    pub fn next_pc(self) -> Option<usize> {
        Some(self.closure()?.code().index_of(self.frame().pc))
    }

    /// A register, or a native's slot counted from 0. A captured local gives its value.
    pub fn register(self, index: u8) -> Value {
        let value = self.thread.value_at(self.frame().base.wrapping_add(index.into()));
        value.as_cell().map_or(value, |cell| cell.get())
    }

    pub fn line(self) -> Option<u32> {
        self.closure()?.code().prototype.line_at(self.pc()?)
    }

    pub fn short_source(self) -> Vec<u8> {
        let source = self.closure().map(|closure| closure.code().source);
        short_source(source.map_or(b"=[C]", |source| source.map_or(b"=?", |it| it.bytes())))
    }

    pub fn is_tail_call(self) -> bool {
        self.frame().has(TAIL)
    }

    /// How many arguments `__call` handlers have added.
    pub fn indirections(self) -> usize {
        self.frame().link.indirections.into()
    }

    /// While a call or return hook runs for this call: the first local and the number of values.
    pub fn transfer(self) -> (usize, usize) {
        let hook = &self.thread.hook;
        if hook.running_depth == Some(self.depth + 1) { hook.transfer } else { (0, 0) }
    }

    pub fn name(self) -> Option<FunctionName> {
        let caller = Self { depth: self.depth.checked_sub(1)?, ..self };
        caller.name_of_callee().filter(|_| !self.is_tail_call())
    }

    pub(super) fn name_of_callee(self) -> Option<FunctionName> {
        let named =
            |kind: &'static str, name: &[u8]| Some(FunctionName { kind, name: name.to_vec() });
        if self.thread.hook.running_depth == Some(self.depth) {
            return named("hook", b"?");
        }
        if self.thread.hook.finalizer_depth == Some(self.depth) {
            return named("metamethod", b"__gc");
        }
        let (code, pc) = (self.closure()?.code(), self.pc()?);
        let instruction = code.prototype.code[pc];
        match instruction.opcode {
            Opcode::Call | Opcode::TailCall => register_name(&code.prototype, pc, instruction.a)
                .and_then(|(kind, name)| named(kind.word(), name)),
            Opcode::IterCall => named("for iterator", b"for iterator"),
            opcode => named("metamethod", &event_of(opcode)?.name().as_bytes()[2..]),
        }
    }

    /// The name and the slot of a local as `debug.getlocal` numbers them: negative for varargs.
    fn find_local(self, vm: &mut Vm, number: i64) -> Option<(Allocated<Str>, *mut Value)> {
        let frame = self.frame();
        if number < 0 {
            let slot = frame.varargs().get_mut(usize::try_from(-(number + 1)).ok()?)?;
            return Some((vm.string("(vararg)"), slot));
        }
        let index = usize::try_from(number - 1).ok()?;
        let (name, register) = match frame.closure() {
            None => (vm.string("(C temporary)"), index),
            Some(closure) => {
                let code = closure.code();
                let pc = code.index_of(frame.pc).saturating_sub(1) as u32;
                let (mut passed, mut first_free) = (0, 0);
                let found = code.prototype.locals.iter().find(|local| {
                    if (local.start_pc..local.end_pc).contains(&pc) {
                        passed += 1;
                        first_free = first_free.max(usize::from(local.register) + 1);
                    }
                    passed > index
                });
                match found {
                    Some(local) => (vm.string(local.name.as_bytes()), local.register.into()),
                    None => (vm.string("(temporary)"), first_free.checked_add(index - passed)?),
                }
            }
        };
        let above = self.thread.frames().get(self.depth + 1);
        let end = above.map_or(self.thread.cursor.top, Frame::origin);
        let len = self.thread.index_of(end).checked_sub(self.thread.index_of(frame.base))?;
        (register < len).then(|| (name, frame.base.wrapping_add(register)))
    }

    pub fn local(self, vm: &mut Vm, number: i64) -> Option<(Allocated<Str>, Value)> {
        let (name, slot) = self.find_local(vm, number)?;
        let value = self.thread.value_at(slot);
        Some((name, value.as_cell().map_or(value, |cell| cell.get())))
    }

    /// Gives the local's name. A native's slots keep its data alive, so they are left as they are.
    pub fn set_local(mut self, vm: &mut Vm, number: i64, value: Value) -> Option<Allocated<Str>> {
        let (name, slot) = self.find_local(vm, number)?;
        if let Some(cell) = self.thread.value_at(slot).as_cell() {
            cell.set(&mut vm.heap, value);
        } else if self.closure().is_some() {
            self.thread.set_value_at(slot, value);
            vm.heap.revisit(self.thread.object());
        }
        Some(name)
    }
}
