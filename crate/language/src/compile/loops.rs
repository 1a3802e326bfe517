//! The four loops. Each has one backward jump, at its very end.

use super::Generator;
use super::conditions::Branch;
use super::emit::{GLUE, Label};
use super::statements::Closing;
use crate::Version;
use crate::bytecode::Opcode;
use crate::syntax::ast::{
    Block, Clause, ForLoop, List, Literal, Statement, StatementKind, Variable,
};
use crate::syntax::{Result, Span};

/// Where `break` goes, and how many to-be-closed variables are in scope there.
pub struct LoopExit {
    pub label: Label,
    pub closing: usize,
}

impl Generator<'_> {
    fn enter_loop(&mut self) -> Label {
        let label = self.new_label();
        self.loops.push(LoopExit { label, closing: self.closing.len() });
        label
    }

    fn leave_loop(&mut self) {
        if let Some(exit) = self.loops.pop() {
            self.bind(exit.label);
        }
    }

    pub(super) fn while_loop(&mut self, clause: &Clause) -> Result<()> {
        let (head, exit) = (self.label_here(), self.enter_loop());
        self.branch(clause.condition, Branch::new(false, exit, clause.test_line))?;
        self.block(clause.body)?;
        // Where the body ends in jumps, real Lua aims them at the head: no hook sees their `end`.
        let last = self.tree.statements[clause.body.statements].last().map(|last| last.kind);
        let ends_in_jumps = matches!(
            last,
            Some(StatementKind::If(..) | StatementKind::While(_) | StatementKind::Label(_))
        );
        let line = if ends_in_jumps { GLUE } else { clause.body.end_line };
        self.locate(line, self.expr(clause.condition).span);
        self.emit_loop(head);
        self.leave_loop();
        Ok(())
    }

    pub(super) fn repeat_loop(&mut self, clause: &Clause) -> Result<()> {
        let (head, scope) = (self.label_here(), self.enter_scope());
        self.enter_loop();
        self.statements(clause.body)?;
        let condition = self.expr(clause.condition);
        let runs_once = condition.literal().is_some_and(Literal::is_truthy);
        if !runs_once {
            let done = self.new_label();
            self.branch(clause.condition, Branch::new(true, done, clause.test_line))?;
            self.locate(clause.test_line, condition.span);
            self.close_all_but(scope.closing);
            self.emit_loop(head);
            self.bind(done);
        }
        self.locate(clause.test_line, condition.span);
        self.close_all_but(scope.closing);
        self.forget_scope(scope);
        self.leave_loop();
        Ok(())
    }

    /// From `for` to the end of the last expression.
    fn header_span(&self, at: &Statement, parts: &ForLoop) -> Span {
        let last = self.tree.expression_lists[parts.values].last();
        (at.span.0, last.map_or(at.span.1, |&last| self.expr(last).span.1))
    }

    /// Shows some of a loop's own registers to the debug library, as many as real Lua has.
    fn declare_state(&mut self, state: List<Variable>, base: u8, offsets: &[u8]) {
        for (variable, offset) in state.ids().zip(offsets) {
            self.declare(variable, base + offset);
        }
    }

    /// The named variables take the next registers, and get new cells in each iteration.
    fn loop_body(&mut self, named: List<Variable>, body: Block) -> Result<()> {
        let scope = self.enter_scope();
        let first = self.reserve(named.len())?;
        self.declare_all(named, first);
        self.move_into_cells(named);
        self.block(body)?;
        self.forget_scope(scope);
        Ok(())
    }

    pub(super) fn numeric_for(&mut self, at: &Statement, parts: &ForLoop) -> Result<()> {
        let (scope, base, span) = (self.enter_scope(), self.free, self.header_span(at, parts));
        for &value in &self.tree.expression_lists[parts.values] {
            self.push(value)?;
        }
        self.locate(parts.do_line, span);
        if parts.values.len() < 3 {
            let step = self.reserve(1)?;
            self.emit_literal(step, Literal::Integer(1));
        }
        let (state, named) = parts.variables.split_at(parts.hidden.into());
        self.declare_state(state, base, &[0, 1, 2][3 - state.len()..]);
        let exit = self.enter_loop();
        self.emit_jump(Opcode::ForPrepare, base, exit);
        let body = self.label_here();
        self.loop_body(named, parts.body)?;
        self.locate(parts.step_line, span);
        self.emit_jump(Opcode::ForLoop, base, body);
        self.forget_scope(scope);
        self.leave_loop();
        Ok(())
    }

    pub(super) fn generic_for(&mut self, at: &Statement, parts: &ForLoop) -> Result<()> {
        let (scope, span) = (self.enter_scope(), self.header_span(at, parts));
        let values = &self.tree.expression_lists[parts.values];
        let last_line = values.last().map_or(parts.do_line, |&last| self.expr(last).line);
        let base = self.push_adjusted(values, 4, last_line)?;
        self.locate(parts.do_line, span);
        // The cursor, and then room to call the iterator.
        self.reserve(1)?;
        self.make_room(3)?;
        let (state, named) = parts.variables.split_at(parts.hidden.into());
        self.declare_state(state, base, if state.len() == 4 { &[0, 1, 2, 3] } else { &[0, 1, 3] });
        self.closing
            .extend(state.ids().next().map(|variable| Closing { variable, register: base }));
        self.emit(Opcode::IterPrepare, base, 0, 0);

        // In 5.5 a `break` closes the loop's value itself, so no line hook sees the `end`.
        let (head, exit) = (self.label_here(), self.new_label());
        let on_break = match self.version {
            Version::Lua54 => LoopExit { label: exit, closing: self.closing.len() },
            Version::Lua55 => LoopExit { label: self.new_label(), closing: scope.closing },
        };
        self.loops.push(on_break);
        self.line = parts.step_line;
        self.emit(Opcode::IterCall, base, 0, named.len() as u8);
        self.emit_jump(Opcode::IterTest, base, exit);
        self.loop_body(named, parts.body)?;
        self.locate(GLUE, span);
        self.emit_loop(head);
        self.line = at.line;
        if self.version == Version::Lua54 {
            self.leave_loop();
            self.end_locals(scope.open_locals);
            self.close_all_but(scope.closing);
        } else {
            self.bind(exit);
            self.close_all_but(scope.closing);
            self.leave_loop();
        }
        self.forget_scope(scope);
        Ok(())
    }
}
