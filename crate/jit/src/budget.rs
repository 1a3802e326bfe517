//! Keeps the time spent compiling a small part of the time spent running.
//!
//! Time is measured in fuel, so that a program compiles the same things on every run. Interpreting
//! earns a little, since compiling may turn out to be no use. Compiled code earns more, out of the
//! time that it saves.

use crate::vm::Vm;

const INTERPRETED_SHARE: i64 = 4;
const COMPILED_SHARE: i64 = 2;
/// What a module costs us and the engine, and each of its bytes.
const MODULE_COST: i64 = 80_000;
const BYTE_COST: i64 = 35;
/// What the first module waits for besides, so that a program that is about to end loses little.
const FIRST_COST: i64 = 120_000;
/// Savings are limited, so that a burst of compiling cannot overrun a time limit.
const MAX_BALANCE: i64 = 4_000_000;

#[derive(Default)]
pub struct Budget {
    balance: i64,
    has_paid: bool,
    /// The fuel that has been counted: all of it, and compiled code's.
    counted: (u64, i64),
}

impl Budget {
    pub fn allows_compiling(&mut self, vm: &Vm) -> bool {
        let now = (vm.heap.fuel.spent(), vm.tier.compiled_work);
        let (all, compiled) = (now.0.wrapping_sub(self.counted.0) as i64, now.1 - self.counted.1);
        let earned = (all - compiled).max(0) / INTERPRETED_SHARE + compiled.max(0) / COMPILED_SHARE;
        (self.balance, self.counted) = ((self.balance + earned).min(MAX_BALANCE), now);
        self.balance >= MODULE_COST + if self.has_paid { 0 } else { FIRST_COST }
    }

    pub fn pay_for(&mut self, bytes: usize) {
        self.has_paid = true;
        self.balance -= MODULE_COST + BYTE_COST * bytes as i64;
    }
}
