//! What compiling a function or a loop would cost, and how much of it runs each time.

use std::ops::Range;

use super::translate::is_unreached;
use crate::bytecode::Opcode;
use crate::vm::CodeRef;

/// In instructions.
pub struct Outlook {
    /// Those that have run, and so would be compiled.
    pub size: usize,
    /// Those of one call or turn, if each branch that has gone both ways does so equally often.
    pub path: usize,
}

/// Paths are averaged in fractions of an instruction.
const UNIT: usize = 16;
/// The turns that an inner loop is taken to make.
const TURNS: usize = 2;

impl Outlook {
    pub fn of(code: CodeRef, range: Range<usize>) -> Self {
        let mut size = 0;
        // From each instruction to the end; 0 if every way leads to code that has never run.
        let mut paths = vec![0; range.len()];
        for pc in range.clone().rev() {
            let (instruction, op) = (code.prototype.code[pc], code.ops()[pc]);
            let from = |next: usize| match next {
                _ if next <= pc && next > range.start => TURNS * UNIT * usize::from(op.c),
                _ if next <= pc || next >= range.end => 1,
                _ => paths[next - range.start],
            };
            let ends =
                !instruction.opcode.falls_through() || instruction.opcode == Opcode::TailCall;
            let rest = match (instruction.jump_target().map(from), ends) {
                _ if is_unreached(op) => 0,
                (None, true) => 1,
                (None, false) => from(pc + 1),
                (Some(taken), true) => taken,
                (Some(taken), false) if taken == 0 || from(pc + 1) == 0 => taken + from(pc + 1),
                (Some(taken), false) => taken.midpoint(from(pc + 1)),
            };
            if rest > 0 {
                (paths[pc - range.start], size) = (rest + UNIT, size + 1);
            }
        }
        Self { size, path: paths.first().map_or(0, |path| path / UNIT) }
    }
}
