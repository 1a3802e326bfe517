//! What is known of a function from its bytecode alone: its loops, and which registers matter where.

use crate::bytecode::{Effects, Opcode, Prototype, effects};

/// Liveness takes a round for each back edge in a chain, and `goto` can make thousands.
const MAX_ROUNDS: usize = 20;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RegisterSet([u64; 4]);

impl RegisterSet {
    pub fn contains(self, register: usize) -> bool {
        register < 256 && self.0[register / 64] >> (register % 64) & 1 == 1
    }

    fn insert(&mut self, register: u8) {
        self.0[usize::from(register / 64)] |= 1 << (register % 64);
    }

    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn without(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    fn from(first: u8) -> Self {
        let skipped = |word: usize| usize::from(first).saturating_sub(word * 64) as u32;
        Self(std::array::from_fn(|word| u64::MAX.checked_shl(skipped(word)).unwrap_or(0)))
    }

    fn changed_by(effects: &Effects) -> Self {
        Self(effects.writes.bits()).union(effects.clobbers_from.map_or(Self::default(), Self::from))
    }
}

pub struct Loop {
    pub head: usize,
    /// Past its last back edge, and past every loop that starts inside it.
    pub end: usize,
    pub changed: RegisterSet,
}

pub struct Analysis {
    /// Before each instruction, the registers that the code or the debug library may yet read.
    pub live: Vec<RegisterSet>,
    /// In order of their heads. They nest properly.
    pub loops: Vec<Loop>,
    pub has_closing_variables: bool,
}

impl Analysis {
    pub fn of(prototype: &Prototype) -> Self {
        let effects: Vec<Effects> =
            (0..prototype.code.len()).map(|pc| effects(prototype, pc)).collect();
        Self {
            live: liveness(prototype, &effects)
                .unwrap_or_else(|| vec![RegisterSet::from(0); effects.len() + 1]),
            loops: loops(prototype, &effects),
            has_closing_variables: prototype.code.iter().any(|it| it.opcode == Opcode::MarkClose),
        }
    }

    pub fn loop_at(&self, head: usize) -> Option<&Loop> {
        self.loops.binary_search_by_key(&head, |it| it.head).ok().map(|index| &self.loops[index])
    }
}

/// `None` if every register has to count as live.
fn liveness(prototype: &Prototype, effects: &[Effects]) -> Option<Vec<RegisterSet>> {
    let len = prototype.code.len();
    // Without names, any register could be a local.
    if prototype.lines.is_empty() {
        return None;
    }
    let mut live = vec![RegisterSet::default(); len + 1];
    for local in &prototype.locals {
        let scope = live.iter_mut().take(local.end_pc as usize).skip(local.start_pc as usize);
        scope.for_each(|set| set.insert(local.register));
    }
    for _ in 0..MAX_ROUNDS {
        let mut has_changed = false;
        for (pc, instruction) in prototype.code.iter().enumerate().rev() {
            let mut after = instruction.jump_target().map_or(RegisterSet::default(), |it| live[it]);
            if instruction.opcode.falls_through() {
                after = after.union(live[pc + 1]);
            }
            let effects = &effects[pc];
            let before = after.without(RegisterSet::changed_by(effects));
            let before = before.union(RegisterSet(effects.reads.bits())).union(live[pc]);
            has_changed |= before != std::mem::replace(&mut live[pc], before);
        }
        if !has_changed {
            return Some(live);
        }
    }
    None
}

fn loops(prototype: &Prototype, effects: &[Effects]) -> Vec<Loop> {
    let mut ends = vec![0; prototype.code.len()];
    for (pc, instruction) in prototype.code.iter().enumerate() {
        if let Some(head) = instruction.jump_target().filter(|&target| target <= pc) {
            ends[head] = pc + 1;
        }
    }
    let mut loops: Vec<Loop> = Vec::new();
    for (head, &end) in ends.iter().enumerate().rev().filter(|&(_, &end)| end > 0) {
        let inner = loops.iter().rev().take_while(|inner| inner.head < end);
        let end = inner.map(|inner| inner.end).fold(end, usize::max);
        let changes = effects[head..end].iter().map(RegisterSet::changed_by);
        loops.push(Loop {
            head,
            end,
            changed: changes.fold(RegisterSet::default(), RegisterSet::union),
        });
    }
    loops.reverse();
    loops
}
