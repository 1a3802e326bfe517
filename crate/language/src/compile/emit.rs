//! Instructions, registers, labels and constants.

use super::Generator;
use crate::Version;
use crate::bytecode::{Instruction, Opcode, Operand};
use crate::syntax::ast::{ExprId, Literal};
use crate::syntax::{Result, Span, register_limit_message};

/// The line of an instruction that real Lua does not have, and that line hooks therefore skip.
pub const GLUE: u32 = 0;

#[derive(Clone, Copy)]
pub struct Label(pub u32);

#[derive(Clone, Copy, Default)]
pub struct LabelSite {
    pc: u32,
    registers_in_use: u8,
}

impl Generator<'_> {
    pub(super) fn pc(&self) -> u32 {
        self.prototype.code.len() as u32
    }

    pub(super) fn locate(&mut self, line: u32, span: Span) {
        (self.line, self.span) = (line, span);
    }

    pub(super) fn locate_at(&mut self, id: ExprId) {
        let expression = self.expr(id);
        self.locate(expression.line, expression.span);
    }

    fn append(&mut self, instruction: Instruction) {
        self.prototype.code.push(instruction);
        self.prototype.lines.push(self.line);
        self.prototype.spans.push(self.span);
    }

    pub(super) fn emit(&mut self, opcode: Opcode, a: u8, b: u8, c: u8) {
        self.emit_k(opcode, a, b, c, 0);
    }

    pub(super) fn emit_k(&mut self, opcode: Opcode, a: u8, b: u8, c: u8, k: i32) {
        self.append(Instruction { opcode, a, b, c, k, target: 0 });
    }

    pub(super) fn emit_jump(&mut self, opcode: Opcode, a: u8, to: Label) {
        self.emit_comparison(opcode, [a, 0, 0], 0, to);
    }

    pub(super) fn emit_loop(&mut self, head: Label) {
        self.emit_jump(Opcode::Loop, self.labels[head.0 as usize].registers_in_use, head);
    }

    pub(super) fn emit_comparison(
        &mut self,
        opcode: Opcode,
        [a, b, c]: [u8; 3],
        k: i32,
        to: Label,
    ) {
        self.append(Instruction { opcode, a, b, c, k, target: to.0 });
    }

    pub(super) fn emit_move(&mut self, to: u8, from: u8) {
        if to != from {
            self.emit(Opcode::Move, to, from, 0);
        }
    }

    pub(super) fn emit_nils(&mut self, first: u8, count: u8) {
        let follows_label = self.last_label == Some(self.pc());
        match (self.prototype.code.last_mut(), self.prototype.lines.last()) {
            (Some(last @ Instruction { opcode: Opcode::LoadNil, .. }), Some(&line))
                if !follows_label && line != GLUE && last.a + last.b == first =>
            {
                last.b += count;
            }
            _ => self.emit(Opcode::LoadNil, first, count, 0),
        }
    }

    pub(super) fn emit_literal(&mut self, to: u8, literal: Literal) {
        if literal == Literal::Nil {
            return self.emit_nils(to, 1);
        }
        let k = self.constant(literal);
        self.emit_k(Opcode::LoadConst, to, 0, 0, k);
    }

    /// Makes the frame reach `count` registers past those in use.
    pub(super) fn make_room(&mut self, count: usize) -> Result<()> {
        let needed = usize::from(self.free) + count;
        if needed > self.prototype.registers.into() {
            let limit = if self.version == Version::Lua54 { 254 } else { 255 };
            if needed > limit {
                let line = self.function.first_line;
                return self.error(&register_limit_message(self.version, line));
            }
            self.prototype.registers = needed as u8;
        }
        Ok(())
    }

    /// Takes `count` registers, and returns the first.
    pub(super) fn reserve(&mut self, count: usize) -> Result<u8> {
        self.make_room(count)?;
        let first = self.free;
        self.free += count as u8;
        Ok(first)
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels.push(LabelSite::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub(super) fn bind(&mut self, label: Label) {
        self.labels[label.0 as usize] = LabelSite { pc: self.pc(), registers_in_use: self.free };
        self.last_label = Some(self.pc());
    }

    pub(super) fn label_here(&mut self) -> Label {
        let label = self.new_label();
        self.bind(label);
        label
    }

    /// Whether anything may run into the next instruction.
    pub(super) fn is_reachable(&self) -> bool {
        self.last_label == Some(self.pc())
            || self.prototype.code.last().is_none_or(|last| last.opcode.falls_through())
    }

    /// Turns labels into places. A jump to a jump goes straight to where that one leads; working
    /// from the end makes one step enough.
    pub(super) fn resolve_jumps(&mut self) {
        let code = &mut self.prototype.code;
        for pc in (0..code.len()).rev() {
            let Instruction { opcode, target: label, .. } = code[pc];
            let direction = opcode.operands().target;
            if direction == Operand::Unused {
                continue;
            }
            let place = self.labels[label as usize].pc;
            let next = code[place as usize];
            // The exits of `for` loops stay put, so that each loop keeps its shape.
            let threads = direction == Operand::Forward
                && next.opcode == Opcode::Jump
                && !matches!(opcode, Opcode::ForPrepare | Opcode::IterTest);
            code[pc].target = if threads { next.target } else { place };
        }
    }
}
