//! Blocks and their locals, `if`, and jumps out of scopes.

use super::Generator;
use super::conditions::Branch;
use super::emit::{GLUE, Label};
use crate::Version;
use crate::bytecode::{Local, Opcode};
use crate::syntax::Result;
use crate::syntax::ast::{
    Block, Clause, ExprId, List, Statement, StatementKind, Variable, VariableId, VariableKind,
};

/// A to-be-closed variable in scope.
#[derive(Clone, Copy)]
pub struct Closing {
    pub variable: VariableId,
    pub register: u8,
}

/// What was in use when a scope began.
#[derive(Clone, Copy)]
pub struct Scope {
    free: u8,
    pub open_locals: usize,
    pub closing: usize,
}

/// Where a `break` or a `goto` leads.
struct Destination {
    label: Label,
    is_backward: bool,
    /// How many of the to-be-closed variables are still in scope there.
    closing: usize,
}

/// Compiling a statement takes about as long as copying this many bytes.
const STATEMENT_WORK: usize = 64;

impl Generator<'_> {
    pub(super) fn enter_scope(&self) -> Scope {
        Scope { free: self.free, open_locals: self.open_locals.len(), closing: self.closing.len() }
    }

    /// Ends a scope without closing anything.
    pub(super) fn forget_scope(&mut self, scope: Scope) {
        self.end_locals(scope.open_locals);
        self.closing.truncate(scope.closing);
        self.free = scope.free;
    }

    /// Hides all but the first `kept` locals from the debug library.
    pub(super) fn end_locals(&mut self, kept: usize) {
        let end_pc = self.pc();
        for index in self.open_locals.drain(kept..) {
            self.prototype.locals[index].end_pc = end_pc;
        }
    }

    /// Closes all but the outermost `kept` of the to-be-closed variables.
    pub(super) fn close_all_but(&mut self, kept: usize) {
        if let Some(first) = self.closing.get(kept) {
            self.emit(Opcode::Close, first.register, 0, 0);
        }
    }

    pub(super) fn declare(&mut self, variable: VariableId, register: u8) {
        self.registers[variable.index()] = register;
        let name = self.variable_name(variable);
        self.open_locals.push(self.prototype.locals.len());
        self.prototype.locals.push(Local { name, register, start_pc: self.pc(), end_pc: 0 });
    }

    pub(super) fn declare_all(&mut self, variables: List<Variable>, first: u8) {
        for (offset, variable) in variables.ids().enumerate() {
            self.declare(variable, first + offset as u8);
        }
    }

    pub(super) fn move_into_cell(&mut self, id: VariableId) {
        let variable = &self.tree.variables[id];
        if variable.captured {
            self.locate(GLUE, variable.span);
            self.emit(Opcode::NewCell, self.register_of(id), 0, 0);
        }
    }

    pub(super) fn move_into_cells(&mut self, variables: List<Variable>) {
        variables.ids().for_each(|variable| self.move_into_cell(variable));
    }

    pub(super) fn block(&mut self, block: Block) -> Result<()> {
        let scope = self.enter_scope();
        self.statements(block)?;
        self.line = block.end_line;
        if let Some(first) = self.closing.get(scope.closing)
            && self.is_reachable()
        {
            self.span = self.tree.variables[first.variable].span;
            self.close_all_but(scope.closing);
        }
        self.forget_scope(scope);
        Ok(())
    }

    pub(super) fn statements(&mut self, block: Block) -> Result<()> {
        self.tree.statements[block.statements].iter().try_for_each(|at| self.statement(at))
    }

    fn statement(&mut self, at: &Statement) -> Result<()> {
        let (free, lists) = (self.free, &self.tree.expression_lists);
        self.locate(at.line, at.span);
        if crate::deadline::spend(STATEMENT_WORK).is_err() {
            return Err(super::CompileError::out_of_memory(at.line, at.span));
        }
        match at.kind {
            StatementKind::Local(variables, values) => {
                return self.local(at, variables, &lists[values]);
            }
            StatementKind::LocalFunction(variable, value) => {
                return self.local_function(variable, value);
            }
            StatementKind::Call(call) => self.spread(call, 0)?,
            StatementKind::Assign(targets, values) => {
                self.assign(at, &lists[targets], &lists[values])?;
            }
            StatementKind::Define { targets, values, check_line } => {
                self.define(at, &lists[targets], &lists[values], check_line)?;
            }
            StatementKind::Do(block) => self.block(block)?,
            StatementKind::If(clauses, otherwise) => {
                self.if_statement(&self.tree.clauses[clauses], otherwise)?;
            }
            StatementKind::While(clause) => self.while_loop(&clause)?,
            StatementKind::Repeat(clause) => self.repeat_loop(&clause)?,
            StatementKind::NumericFor(parts) => self.numeric_for(at, &parts)?,
            StatementKind::GenericFor(parts) => self.generic_for(at, &parts)?,
            StatementKind::Return(values) => self.return_statement(at, values)?,
            StatementKind::Label(label) => {
                self.bind(Label(label.number));
                self.labels_passed = label.number + 1;
            }
            StatementKind::Break | StatementKind::Goto(_) => {
                if let Some(to) = self.destination(at) {
                    self.close_all_but(to.closing);
                    if to.is_backward {
                        self.emit_loop(to.label)
                    } else {
                        self.emit_jump(Opcode::Jump, 0, to.label)
                    }
                }
            }
        }
        self.free = free;
        Ok(())
    }

    fn local(
        &mut self,
        at: &Statement,
        variables: List<Variable>,
        values: &[ExprId],
    ) -> Result<()> {
        let first = self.push_adjusted(values, variables.len(), at.line)?;
        self.declare_all(variables, first);
        for id in variables.ids() {
            let (variable, register) = (&self.tree.variables[id], self.register_of(id));
            if variable.kind == VariableKind::ToBeClosed {
                let name = self.name_constant(variable.name);
                self.locate(at.line, variable.span);
                self.emit_k(Opcode::MarkClose, register, 0, 0, name);
                self.closing.push(Closing { variable: id, register });
            }
        }
        self.move_into_cells(variables);
        Ok(())
    }

    /// `None` for a statement that is not a jump.
    fn destination(&self, at: &Statement) -> Option<Destination> {
        match at.kind {
            StatementKind::Break => {
                let exit = self.loops.last()?;
                Some(Destination { label: exit.label, is_backward: false, closing: exit.closing })
            }
            StatementKind::Goto(goto) => {
                let label = self.tree.gotos[goto]?;
                let stays = |open: &Closing| open.variable.index() <= label.innermost.index();
                Some(Destination {
                    label: Label(label.number),
                    is_backward: label.number < self.labels_passed,
                    closing: self.closing.partition_point(stays),
                })
            }
            _ => None,
        }
    }

    /// For `if x then break end` and its like: where the test itself can jump, if no line hook
    /// would miss the statement.
    fn shortcut(&self, clause: &Clause) -> Option<Label> {
        let [only] = &self.tree.statements[clause.body.statements] else { return None };
        let to = self.destination(only)?;
        let is_unseen = only.line == clause.test_line
            || self.version == Version::Lua54 && matches!(only.kind, StatementKind::Break);
        (is_unseen && !to.is_backward && to.closing == self.closing.len()).then_some(to.label)
    }

    fn if_statement(&mut self, clauses: &[Clause], otherwise: Option<Block>) -> Result<()> {
        let end = self.new_label();
        for (index, clause) in clauses.iter().enumerate() {
            if let Some(label) = self.shortcut(clause) {
                self.branch(clause.condition, Branch::new(true, label, clause.test_line))?;
                continue;
            }
            let next = self.new_label();
            self.branch(clause.condition, Branch::new(false, next, clause.test_line))?;
            self.block(clause.body)?;
            let is_last = index + 1 == clauses.len() && otherwise.is_none();
            if !is_last && self.is_reachable() {
                self.emit_jump(Opcode::Jump, 0, end);
            }
            self.bind(next);
        }
        if let Some(block) = otherwise {
            self.block(block)?;
        }
        self.bind(end);
        Ok(())
    }
}
