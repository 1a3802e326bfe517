//! Guards, and the records that let the interpreter take over where one fails.

use super::emitter::{Emitter, ORIGIN, ROOM, VALUE, VOID, at};
use super::registers::{Address, PLAIN};
use super::state::Open;
use crate::vm::{ExitFrame, ExitReason, Fill, NATIVE_ROOM, SideExit};

/// A register that this many exits have had to store is stored on the main path instead.
const MAX_SPILLS: u8 = 2;
/// Room also stands for the engine's own stack, on which this many locals count as another frame.
const LOCALS_PER_FRAME: usize = 64;
/// With exits forced, every guard fails once in this many checks.
const FORCED_PERIOD: i32 = 61;

impl Emitter<'_> {
    /// Records an exit from the present state, and emits the stores that it needs. Gives its status.
    pub fn describe_exit(&mut self, reason: ExitReason) -> i32 {
        let mut fills = Vec::new();
        for slot in 0..self.state.registers.len() {
            let Some(register) = self.state.get(slot).filter(|it| !it.is_stored) else { continue };
            let operand = register.operand;
            let holds_it = |other: &usize| {
                self.state.get(*other).is_some_and(|it| {
                    it.operand.id == operand.id && (it.is_stored || *other < slot)
                })
            };
            let fill = if let Some(value) = operand.constant() {
                Some(Fill::Constant(value))
            } else if let Some(other) = (0..self.state.registers.len()).find(holds_it) {
                Some(Fill::Copy(other as u16))
            } else {
                self.state.registers[slot]
                    .iter_mut()
                    .for_each(|it| it.spills = it.spills.saturating_add(1));
                match operand.types.single() {
                    Some(_) => self.store_bits(Address::of_slot(slot), operand),
                    None => self.store(Address::of_slot(slot), PLAIN, operand),
                }
                operand.types.single().map(Fill::Tag)
            };
            fills.extend(fill.map(|fill| (slot as u16, fill)));
        }
        self.recorded += fills.len();
        let is_calling = matches!(reason, ExitReason::Callee(_));
        let frames = self.scopes.iter().enumerate().map(|(depth, scope)| ExitFrame {
            code: scope.code,
            pc: scope.pc as u32 + u32::from(is_calling || depth + 1 < self.scopes.len()),
            base: scope.base as u16,
            linkage: scope.linkage,
            shift: (scope.base - scope.origin - 1) as u16,
        });
        let exit = Box::new(SideExit {
            reason,
            frames: frames.collect(),
            fills,
            top: if let Some(Open::Slot(end)) = self.state.open { Some(end as u16) } else { None },
            line: self.scope().code.prototype.lines.get(self.scope().pc).copied().unwrap_or(0),
            opcode: self.scope().code.ops().get(self.scope().pc).map(|op| op.opcode),
            times_taken: 0.into(),
            patience: self.request.patience,
            failures: self.failures(),
            validity: self.validity.clone(),
        });
        let status = exit.status();
        self.exits.push(exit);
        status
    }

    fn return_exit(&mut self, reason: ExitReason) {
        let status = self.describe_exit(reason);
        self.out().i32_const(status).return_();
    }

    /// Leaves this instruction to the interpreter.
    pub fn exit(&mut self, reason: ExitReason) {
        self.return_exit(reason);
        self.is_reachable = false;
    }

    /// The same, if the condition on the WebAssembly stack holds.
    pub fn exit_for(&mut self, reason: ExitReason) {
        self.out().if_(VOID);
        self.return_exit(reason);
        self.out().end();
    }

    /// A guard: leaves this instruction to the interpreter if the condition holds. The instruction
    /// must have changed nothing yet.
    pub fn exit_if(&mut self) {
        if self.request.stress.force_exits {
            let counter = &raw const self.scratch.guards;
            self.out().i32_const(0);
            self.push_word_at(counter).i32_const(1).i32_add().i32_store(at(counter as usize));
            self.push_word_at(counter).i32_const(FORCED_PERIOD).i32_rem_u().i32_eqz().i32_or();
        }
        self.exit_if_needed();
    }

    fn exit_if_needed(&mut self) {
        let (status, stores) = self.shared_exit.take().unwrap_or_else(|| {
            let is_generic = self.failures() > 1 || self.request.stress.force_exits;
            let reason = if is_generic { ExitReason::Planned } else { ExitReason::Guard };
            let mut status = 0;
            let stores = self.aside(|this| status = this.describe_exit(reason));
            (status, stores)
        });
        self.out().if_(VOID);
        self.body.extend(&stores);
        self.out().i32_const(status).return_().end();
        self.shared_exit = Some((status, stores));
    }

    /// The opposite guard. It is never forced, so it may follow a helper that has done its work.
    pub fn exit_unless(&mut self) {
        self.out().i32_eqz();
        self.exit_if_needed();
    }

    /// Keeps exits small, at the cost of a store.
    pub fn flush_often_spilled(&mut self) {
        for slot in 0..self.state.registers.len() {
            if self.state.get(slot).is_some_and(|register| register.spills >= MAX_SPILLS) {
                self.flush(slot);
            }
        }
    }

    /// Pushes the fuel that is left after spending `cost`.
    pub fn spend_fuel(&mut self, cost: i32) {
        let fuel = &raw const self.vm.heap.fuel.left;
        self.out().i32_const(0);
        self.push_word_at(fuel).i32_const(cost).i32_sub();
        let left = self.tee();
        self.out().i32_store(at(fuel as usize)).local_get(left);
    }

    /// The check that the unit starts with, once its needs are known.
    pub fn entry_check(&mut self) {
        let extra_frames = (self.local_count() / LOCALS_PER_FRAME) as i32;
        if extra_frames > 0 {
            self.out().local_get(ROOM).i32_const(extra_frames).i32_sub().local_set(ROOM);
        }
        let frames = self.frames as i32 + NATIVE_ROOM;
        self.out().local_get(ROOM).i32_const(frames).i32_sub();
        if self.request.start.is_none() {
            self.spend_fuel(self.request.code.cost + self.inlined_cost);
            self.out().i32_or();
        }
        let (validity, size) = (self.validity.as_ptr() as usize, (self.slots * VALUE) as i32);
        self.out().i32_const(0).i32_load8_u(at(validity)).i32_const(1).i32_sub().i32_or();
        self.push_word_at(&raw const self.vm.cursor.stack_end).local_get(ORIGIN).i32_sub();
        self.out().i32_const(size).i32_sub().i32_or().i32_const(0).i32_lt_s();
        self.exit_for(ExitReason::Entry { slots: self.slots as u16 });
    }
}
