//! What an instruction does to registers and to the flow of control.

use std::ops::Range;

use super::{CaptureSource, Instruction, OPEN, Opcode, Operand, Prototype};

/// A set of registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    bits: [u64; 4],
    /// One past the highest register. In unverified code it may lie beyond `bits`.
    end: usize,
}

impl Registers {
    fn add(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        self.end = self.end.max(range.end);
        for register in range.start..range.end.min(256) {
            self.bits[register / 64] |= 1 << (register % 64);
        }
    }

    /// One past the highest register, or 0 for an empty set.
    pub fn end(&self) -> usize {
        self.end
    }

    /// Register `r` is bit `r % 64` of word `r / 64`.
    pub fn bits(&self) -> [u64; 4] {
        self.bits
    }

    pub fn contains(&self, register: u8) -> bool {
        self.bits[usize::from(register / 64)] >> (register % 64) & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = u8> {
        (0..self.end.min(256)).map(|r| r as u8).filter(move |&register| self.contains(register))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub reads: Registers,
    /// `ForPrepare`, `ForLoop` and `IterTest` may skip their writes when they leave the loop.
    pub writes: Registers,
    /// Every register from this one upwards that is not in `writes` is left holding rubbish.
    pub clobbers_from: Option<u8>,
}

/// The registers that the instruction at `pc` reads and writes.
///
/// An open list counts as the one register where it starts. To-be-closed variables are not
/// listed for `Close` and `ReturnClosing`: they stay live from being marked until they are closed.
pub fn effects(prototype: &Prototype, pc: usize) -> Effects {
    use Opcode::*;
    let instruction = prototype.code[pc];
    let Instruction { opcode, a, b, c, k, .. } = instruction;
    let mut effects = Effects::default();
    let operands = opcode.operands();
    for (operand, register) in [(operands.a, a), (operands.b, b), (operands.c, c)] {
        let register = usize::from(register)..usize::from(register) + 1;
        if matches!(operand, Operand::In | Operand::InOut) {
            effects.reads.add(register.clone());
        }
        if matches!(operand, Operand::Out | Operand::InOut) {
            effects.writes.add(register);
        }
    }

    let from_a =
        |offsets: Range<usize>| usize::from(a) + offsets.start..usize::from(a) + offsets.end;
    let results = |count: u8| from_a(0..if count == OPEN { 1 } else { count.into() });
    let arguments = |extra: usize| match pc.checked_sub(1).map(|before| prototype.code[before]) {
        Some(producer) if b == OPEN => a.into()..usize::from(producer.a) + 1,
        _ => from_a(0..extra + usize::from(b)),
    };
    let (reads, writes) = match opcode {
        LoadNil => (0..0, from_a(0..b.into())),
        GetMethod => (0..0, from_a(0..2)),
        SetList => (arguments(1), 0..0),
        Concat => (b.into()..usize::from(b) + usize::from(c), 0..0),
        ForPrepare => (from_a(0..3), from_a(0..4)),
        ForLoop => {
            effects.writes.add(from_a(3..4));
            (from_a(0..3), from_a(0..1))
        }
        IterPrepare => (from_a(0..4), from_a(4..5)),
        IterCall => {
            effects.reads.add(from_a(4..5));
            (from_a(0..3), from_a(4..5 + usize::from(c)))
        }
        IterTest => (from_a(5..6), from_a(2..3)),
        Call => (arguments(1), results(c)),
        TailCall => (arguments(1), results(OPEN)),
        Return | ReturnClosing => (arguments(0), 0..0),
        Vararg | VarargUnpack => (0..0, results(b)),
        Closure => {
            let inner = prototype.functions.get(k as usize);
            for capture in inner.iter().flat_map(|inner| &inner.captures) {
                if let CaptureSource::Register(register) = capture.source {
                    effects.reads.add(register.into()..usize::from(register) + 1);
                }
            }
            (0..0, 0..0)
        }
        _ => (0..0, 0..0),
    };
    effects.reads.add(reads);
    effects.writes.add(writes);
    effects.clobbers_from = match opcode {
        Call | TailCall | Loop => Some(a),
        IterCall => Some(a.saturating_add(5)),
        Concat => Some(b),
        _ => instruction.leaves_open_list().then_some(a),
    };
    effects
}

impl Opcode {
    /// Whether the next instruction can run after this one.
    pub const fn falls_through(self) -> bool {
        !matches!(
            self,
            Self::Jump | Self::Loop | Self::Return | Self::ReturnOne | Self::ReturnClosing
        )
    }
}

impl Instruction {
    /// What each of `a`, `b`, `c`, `k` and `target` means, and its value.
    pub fn fields(self) -> [(Operand, i64); 5] {
        let operands = self.opcode.operands();
        [
            (operands.a, self.a.into()),
            (operands.b, self.b.into()),
            (operands.c, self.c.into()),
            (operands.k, self.k.into()),
            (operands.target, self.target.into()),
        ]
    }

    pub fn jump_target(self) -> Option<usize> {
        (self.opcode.operands().target != Operand::Unused).then_some(self.target as usize)
    }

    pub fn leaves_open_list(self) -> bool {
        match self.opcode {
            Opcode::Call => self.c == OPEN,
            Opcode::Vararg | Opcode::VarargUnpack => self.b == OPEN,
            opcode => opcode == Opcode::TailCall,
        }
    }

    pub fn takes_open_list(self) -> bool {
        use Opcode::*;
        matches!(self.opcode, Call | TailCall | SetList | Return | ReturnClosing) && self.b == OPEN
    }
}
