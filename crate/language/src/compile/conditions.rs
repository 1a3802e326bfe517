//! Comparisons, `and`, `or` and `not`, as jumps and as values.

use super::Generator;
use super::emit::Label;
use super::expressions::Value;
use crate::bytecode::Opcode;
use crate::syntax::Result;
use crate::syntax::ast::{Comparison, ExprId, ExprKind, Literal, UnaryOp};

/// A jump that is taken if a condition's truth is `when`.
#[derive(Clone, Copy)]
pub struct Branch {
    pub when: bool,
    pub to: Label,
    /// The line of the test, unless that is a comparison with its own.
    pub line: u32,
    /// The jump leaves the condition's value in this register.
    pub keeps: Option<u8>,
}

impl Branch {
    pub fn new(when: bool, to: Label, line: u32) -> Self {
        Self { when, to, line, keeps: None }
    }
}

impl Generator<'_> {
    pub(super) fn branch(&mut self, id: ExprId, branch: Branch) -> Result<()> {
        let free = self.free;
        let condition = self.expr(id);
        match (condition.kind, branch.keeps) {
            (ExprKind::Logical { stops_at, .. }, _) => self.logical_branch(id, stops_at, branch)?,
            (ExprKind::Literal(literal), _) if literal.is_truthy() != branch.when => {}
            // `if false` is left to be tested: jumps are aimed past a jump, which hides its line.
            (ExprKind::Literal(_), Some(register)) => {
                self.evaluate(id, register)?;
                self.locate(branch.line, condition.span);
                self.emit_jump(Opcode::Jump, 0, branch.to);
            }
            (ExprKind::Compare(..), Some(register)) => {
                let skip = self.new_label();
                self.branch(id, Branch::new(!branch.when, skip, branch.line))?;
                self.emit_literal(register, Literal::Boolean(branch.when));
                self.emit_jump(Opcode::Jump, 0, branch.to);
                self.bind(skip);
            }
            (ExprKind::Compare(comparison, left, right), None) => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.locate_at(id);
                self.compare(comparison, left, right, branch.when, branch.to)?;
            }
            (ExprKind::Unary(UnaryOp::Not, operand), None) => {
                self.branch(operand, Branch { when: !branch.when, ..branch })?;
            }
            (_, keeps) => {
                let value = match keeps {
                    Some(register) => {
                        self.evaluate(id, register)?;
                        Value { source: id, register: keeps }
                    }
                    None => self.value(id)?,
                };
                self.locate(branch.line, condition.span);
                let register = self.load(value)?;
                let opcode = if branch.when { Opcode::JumpIf } else { Opcode::JumpIfNot };
                self.emit_jump(opcode, register, branch.to);
            }
        }
        self.free = free;
        Ok(())
    }

    /// A run of `and`s or of `or`s.
    fn logical_branch(&mut self, id: ExprId, stops_at: bool, branch: Branch) -> Result<()> {
        let outer_links = self.chains.len();
        let mut operand = id;
        while let ExprKind::Logical { stops_at: same, left, .. } = self.expr(operand).kind
            && same == stops_at
        {
            self.chains.push(operand);
            operand = left;
        }
        // Stopping early either takes the branch or skips past it.
        let skip = (stops_at != branch.when).then(|| self.new_label());
        let stop = skip.map_or(branch, |skip| Branch::new(stops_at, skip, branch.line));
        while self.chains.len() > outer_links
            && let Some(link) = self.chains.pop()
            && let ExprKind::Logical { right, .. } = self.expr(link).kind
        {
            self.branch(operand, Branch { line: self.expr(link).line, ..stop })?;
            operand = right;
        }
        self.branch(operand, branch)?;
        if let Some(skip) = skip {
            self.bind(skip);
        }
        Ok(())
    }

    pub(super) fn logical(
        &mut self,
        stops_at: bool,
        [left, right]: [ExprId; 2],
        line: u32,
        to: u8,
    ) -> Result<()> {
        // A local can be written early only with its own value, as in `x = x or 1`.
        let register = if self.plain_local(left) == Some(to) { to } else { self.free };
        self.make_room(1)?;
        let end = self.new_label();
        self.branch(left, Branch { when: stops_at, to: end, line, keeps: Some(register) })?;
        self.evaluate(right, register)?;
        self.bind(end);
        self.emit_move(to, register);
        Ok(())
    }

    pub(super) fn comparison_value(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        to: u8,
    ) -> Result<()> {
        let (holds, end) = (self.new_label(), self.new_label());
        self.compare(comparison, left, right, true, holds)?;
        self.emit_literal(to, Literal::Boolean(false));
        self.emit_jump(Opcode::Jump, 0, end);
        self.bind(holds);
        self.emit_literal(to, Literal::Boolean(true));
        self.bind(end);
        Ok(())
    }

    fn compare(
        &mut self,
        comparison: Comparison,
        left: Value,
        right: Value,
        when: bool,
        to: Label,
    ) -> Result<()> {
        use Opcode::*;
        const LESS: [Opcode; 3] = [JumpLt, JumpLtInt, JumpGtInt];
        const LESS_EQUAL: [Opcode; 3] = [JumpLe, JumpLeInt, JumpGeInt];
        let ([general, integer_right, integer_left], left, right) = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                ([JumpEq, JumpEqInt, JumpEqInt], left, right)
            }
            Comparison::Less => (LESS, left, right),
            Comparison::LessEqual => (LESS_EQUAL, left, right),
            Comparison::Greater => (LESS, right, left),
            Comparison::GreaterEqual => (LESS_EQUAL, right, left),
        };
        let atom = |value: Value| {
            self.expr(value.source).literal().filter(|&literal| match literal {
                _ if general != JumpEq => false,
                Literal::String(string) => self.is_short(string),
                other => other.number().is_none(),
            })
        };
        let (opcode, a, b, k) = if let Some(integer) = self.small_integer(right.source) {
            (integer_right, self.load(left)?, 0, integer)
        } else if let Some(integer) = self.small_integer(left.source) {
            (integer_left, self.load(right)?, 0, integer)
        } else if let Some(atom) = atom(right) {
            (JumpEqAtom, self.load(left)?, 0, self.constant(atom))
        } else if let Some(atom) = atom(left) {
            (JumpEqAtom, self.load(right)?, 0, self.constant(atom))
        } else {
            (general, self.load(left)?, self.load(right)?, 0)
        };
        let flag = when != (comparison == Comparison::NotEqual);
        self.emit_comparison(opcode, [a, b, flag.into()], k, to);
        Ok(())
    }
}
