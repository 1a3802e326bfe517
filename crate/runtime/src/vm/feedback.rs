//! What the interpreter notes about each instruction, for the compiled tier to specialise on.
//!
//! Feedback keeps nothing alive, and is only ever a hint.
#![allow(unsafe_code)]

use super::{Code, CodeRef, Intrinsic, Op, Vm};
use crate::bytecode::{Opcode, Operand};
use crate::heap::{Gc, Heap, Lineage, Native, Value};

/// The bits of [`Op::seen`] for arithmetic and comparisons. Unary operations and numeric loops use
/// the first two.
pub mod operands {
    pub const INTEGERS: u8 = 1;
    pub const FLOATS: u8 = 2;
    pub const INTEGER_FLOAT: u8 = 4;
    pub const FLOAT_INTEGER: u8 = 8;
    pub const STRINGS: u8 = 16;
    pub const TABLES: u8 = 32;
    pub const METAMETHOD: u8 = 64;
    /// An equality test of any other pair.
    pub const MIXED: u8 = 128;
}

/// For reads and writes of tables.
pub mod access {
    /// The table's own field, or an item of its array part.
    pub const DIRECT: u8 = 1;
    /// A read found no value in the table itself, or a write added a key.
    pub const ABSENT: u8 = 2;
    /// A table without a shape, or a computed key outside the array part.
    pub const HASHED: u8 = 4;
    pub const STRING: u8 = 8;
    /// A handler was called, or a userdata was indexed.
    pub const METAMETHOD: u8 = 16;
    /// More kinds of table than a site keeps.
    pub const MEGAMORPHIC: u8 = 32;
    /// A computed key that was not an integer.
    pub const OTHER_KEY: u8 = 64;
}

/// For calls, and for the iterators of loops.
pub mod callee {
    pub const LUA: u8 = 1;
    pub const NATIVE: u8 = 2;
    /// Not always the same code.
    pub const MANY: u8 = 4;
    /// `next` or `ipairs`, run without a call.
    pub const NEXT: u8 = 8;
    pub const IPAIRS: u8 = 16;
    /// Something with a `__call` handler.
    pub const OBJECT: u8 = 32;
}

const MANY_LUA: u8 = callee::MANY | callee::LUA;
const MANY_NATIVE: u8 = callee::MANY | callee::NATIVE;
const MAX_RECEIVERS: usize = 6;

/// A kind of table that an instruction has met.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Receiver {
    pub layout: u32,
    /// Whether the table had a value of its own. If so, its metatable is not recorded.
    pub is_own: bool,
    pub metatable: Option<Lineage>,
}

#[derive(Default)]
pub struct Sites {
    receivers: Vec<Vec<Receiver>>,
    /// For each instruction, one more than the place of its receivers. Empty until one has any.
    places: Box<[u16]>,
    has_callees: bool,
    /// How often compiled code was thrown away for being wrong about each instruction.
    failures: Vec<usize>,
}

impl Sites {
    pub fn failures(&self, pc: usize) -> usize {
        self.failures.iter().filter(|&&failed| failed == pc).count()
    }

    pub(super) fn forget_dead(&mut self, ops: &mut [Op]) {
        for receivers in &mut self.receivers {
            receivers.retain(|it| !it.metatable.is_some_and(Lineage::is_dead));
        }
        for op in ops.iter_mut().filter(|_| self.has_callees) {
            if op.usual_callee().is_some_and(|code| Heap::is_dead(code.object())) {
                op.set_word(0);
                op.seen |= callee::MANY;
            }
        }
    }
}

impl Code {
    pub(super) fn note_failures(&mut self, pc: usize, count: usize) {
        if self.sites.failures(pc) < count {
            self.sites.failures.push(pc);
        }
        // Code that is compiled for any table need not go on noting which ones it meets.
        let op = &mut self.ops_mut()[pc];
        if count > 1 && op.opcode.operands().k == Operand::Name {
            op.seen |= access::MEGAMORPHIC;
        }
    }

    #[inline]
    pub fn receivers(&self, index: usize) -> &[Receiver] {
        let place = self.sites.places.get(index).map_or(0, |&place| usize::from(place));
        self.sites.receivers.get(place.wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }
}

impl Op {
    fn is_call(&self) -> bool {
        matches!(self.opcode, Opcode::Call | Opcode::TailCall | Opcode::IterCall)
    }

    /// Of the one native that a call has gone to.
    pub fn usual_intrinsic(&self) -> Intrinsic {
        let is_known = self.is_call() && self.seen == callee::NATIVE;
        if is_known { Intrinsic::ALL[self.small() as usize] } else { Intrinsic::None }
    }

    /// The one Lua function that a call has gone to.
    pub fn usual_callee(&self) -> Option<CodeRef> {
        // SAFETY: `Sites::forget_dead` changes `seen` before the code is freed.
        (self.is_call() && self.seen == callee::LUA)
            .then(|| unsafe { Gc::from_raw(self.word() as _) })
    }
}

impl Vm {
    #[inline(always)]
    pub(super) fn takes_notes(&self, op: &Op) -> bool {
        self.tier.is_enabled() && op.seen & access::MEGAMORPHIC == 0
    }

    /// `op` belongs to `code`, and `takes_notes`.
    #[inline(always)]
    #[expect(clippy::manual_contains, reason = "`contains` would be a call")]
    pub(super) fn note_receiver(&mut self, code: CodeRef, op: &mut Op, receiver: Receiver) {
        if !code.receivers(code.index_of(op)).iter().any(|it| *it == receiver)
            && !self.add_receiver(code, op, receiver)
        {
            op.seen |= access::MEGAMORPHIC;
        }
    }

    /// Says whether there was room.
    #[cold]
    fn add_receiver(&mut self, mut code: CodeRef, op: &Op, receiver: Receiver) -> bool {
        let (index, len) = (code.index_of(op), code.ops().len());
        if code.receivers(index).len() == MAX_RECEIVERS || len > u16::MAX.into() {
            return false;
        }
        self.heap.note_weak_references(code.object());
        let sites = &mut code.sites;
        if sites.places.is_empty() {
            sites.places = vec![0; len].into();
        }
        if sites.places[index] == 0 {
            sites.receivers.push(Vec::new());
            sites.places[index] = sites.receivers.len() as u16;
        }
        sites.receivers[usize::from(sites.places[index]) - 1].push(receiver);
        true
    }

    /// Notes the metatable whose handler an operator is about to call.
    #[inline(never)]
    pub(super) fn note_handler_of(&mut self, op: &mut Op, owner: Value) {
        op.seen |= operands::METAMETHOD;
        let receiver = Receiver {
            layout: 0,
            is_own: false,
            metatable: self.heap.metatable_of(owner).map(Lineage::Metatable),
        };
        let code = self.running_code();
        if self.tier.is_enabled() && !code.receivers(code.index_of(op)).contains(&receiver) {
            self.add_receiver(code, op, receiver);
        }
    }

    #[inline(always)]
    pub(super) fn note_lua_callee(&mut self, op: &mut Op, code: CodeRef) {
        if op.word() != code.address() && op.seen & MANY_LUA != MANY_LUA {
            self.note_new_callee(op, callee::LUA, code.address());
        }
    }

    #[inline(always)]
    pub(super) fn note_native_callee(&mut self, op: &mut Op, native: Gc<Native>) {
        if op.word() != native.entry as usize && op.seen & MANY_NATIVE != MANY_NATIVE {
            op.set_small(native.intrinsic() as u32);
            self.note_new_callee(op, callee::NATIVE, native.entry as usize);
        }
    }

    #[cold]
    fn note_new_callee(&mut self, op: &mut Op, kind: u8, address: usize) {
        op.seen |= if op.word() == 0 { kind } else { kind | callee::MANY };
        op.set_word(address);
        if kind == callee::LUA {
            let mut code = self.running_code();
            code.sites.has_callees = true;
            self.heap.note_weak_references(code.object());
        }
    }
}
