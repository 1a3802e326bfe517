//! Blocks, control structures and assignments.

use super::{Name, Parser};
use crate::syntax::Result;
use crate::syntax::ast::{
    Block, Clause, ExprId, ExprKind, ForLoop, List, Statement, StatementKind, Variable,
    VariableKind,
};
use crate::syntax::lexer::Kind;

impl Parser<'_> {
    pub(super) fn at_block_end(&self) -> bool {
        matches!(self.token.kind, Kind::End | Kind::Else | Kind::Elseif | Kind::Until | Kind::Eof)
    }

    /// The statements of a block, whose scope the caller looks after.
    pub(super) fn statements(&mut self) -> Result<Block> {
        let start = self.open_statements.len();
        let mut returned = false;
        while !returned && !self.at_block_end() {
            returned = self.at(Kind::Return);
            self.descend()?;
            self.statement()?;
            self.depth -= 1;
        }
        let statements = self.tree.statements.take_list(&mut self.open_statements, start);
        Ok(Block { statements, end_line: self.last_line })
    }

    fn block(&mut self) -> Result<Block> {
        let outer = self.scopes.enter_block();
        let block = self.statements()?;
        self.leave_block(outer)?;
        Ok(block)
    }

    pub(super) fn add_statement(&mut self, kind: StatementKind, start: u32, line: u32) {
        self.open_statements.push(Statement { kind, span: self.span_from(start), line });
    }

    fn statement(&mut self) -> Result<()> {
        let (first, start, line) = (self.token.kind, self.token.span.0, self.lexer.line);
        let kind = match first {
            Kind::Semicolon => return self.advance(),
            Kind::Function => return self.function_statement(start, line),
            Kind::Local => return self.local_statement(start),
            Kind::Return => return self.return_statement(start),
            Kind::If => self.if_statement(line)?,
            Kind::While => self.while_statement(line)?,
            Kind::Repeat => self.repeat_statement(line)?,
            Kind::For => self.for_statement(line)?,
            Kind::Break => self.break_statement()?,
            Kind::Goto => self.goto_statement()?,
            Kind::DoubleColon => self.label_statement()?,
            Kind::Do => {
                self.advance()?;
                let body = self.block()?;
                self.expect_closing(Kind::End, Kind::Do, line)?;
                StatementKind::Do(body)
            }
            _ if self.at_global_statement()? => return self.global_statement(start, line),
            _ => self.call_or_assignment()?,
        };
        self.add_statement(kind, start, self.last_line);
        Ok(())
    }

    fn call_or_assignment(&mut self) -> Result<StatementKind> {
        let mut target = self.suffixed_expression()?;
        if !self.at(Kind::Assign) && !self.at(Kind::Comma) {
            let expression = &self.tree.expressions[target];
            return match expression.kind {
                ExprKind::Call(..) if !expression.parenthesized => Ok(StatementKind::Call(target)),
                _ => Err(self.error("syntax error")),
            };
        }
        let (start, depth) = (self.open_expressions.len(), self.depth);
        loop {
            self.assign_to(target)?;
            self.open_expressions.push(target);
            if !self.eat(Kind::Comma)? {
                break;
            }
            target = self.suffixed_expression()?;
            // Real Lua spends a level of nesting on each further target.
            self.descend()?;
        }
        let targets = self.tree.expression_lists.take_list(&mut self.open_expressions, start);
        self.expect(Kind::Assign)?;
        let values = self.expression_list()?;
        self.depth = depth;
        Ok(StatementKind::Assign(targets, values))
    }

    fn return_statement(&mut self, start: u32) -> Result<()> {
        self.advance()?;
        let is_bare = self.at_block_end() || self.at(Kind::Semicolon);
        let values = if is_bare { List::EMPTY } else { self.expression_list()? };
        self.add_statement(StatementKind::Return(values), start, self.last_line);
        self.eat(Kind::Semicolon).map(drop)
    }

    fn if_statement(&mut self, line: u32) -> Result<StatementKind> {
        let start = self.open_clauses.len();
        loop {
            self.advance()?;
            let condition = self.expression()?;
            let mut test_line = self.last_line;
            self.expect(Kind::Then)?;
            // 5.4 tests the condition only after it has read `then`.
            if !self.is_55() {
                self.settle(condition);
                test_line = self.last_line;
            }
            let body = self.block()?;
            self.open_clauses.push(Clause { condition, test_line, body });
            if !self.at(Kind::Elseif) {
                break;
            }
        }
        let clauses = self.tree.clauses.take_list(&mut self.open_clauses, start);
        let otherwise = if self.eat(Kind::Else)? { Some(self.block()?) } else { None };
        self.expect_closing(Kind::End, Kind::If, line)?;
        Ok(StatementKind::If(clauses, otherwise))
    }

    fn while_statement(&mut self, line: u32) -> Result<StatementKind> {
        self.advance()?;
        let condition = self.expression()?;
        let test_line = self.last_line;
        self.expect(Kind::Do)?;
        self.scopes.function.loop_depth += 1;
        let body = self.block()?;
        self.scopes.function.loop_depth -= 1;
        self.expect_closing(Kind::End, Kind::While, line)?;
        Ok(StatementKind::While(Clause { condition, test_line, body }))
    }

    fn repeat_statement(&mut self, line: u32) -> Result<StatementKind> {
        let outer = self.scopes.enter_block();
        self.advance()?;
        self.scopes.function.loop_depth += 1;
        let body = self.statements()?;
        self.scopes.function.loop_depth -= 1;
        self.expect_closing(Kind::Until, Kind::Repeat, line)?;
        let condition = self.expression()?;
        self.leave_block(outer)?;
        Ok(StatementKind::Repeat(Clause { condition, test_line: self.last_line, body }))
    }

    fn for_statement(&mut self, line: u32) -> Result<StatementKind> {
        let outer = self.scopes.enter_block();
        self.advance()?;
        let first = self.name()?;
        let is_numeric = match self.token.kind {
            Kind::Assign => true,
            Kind::Comma | Kind::In => false,
            _ => return Err(self.error("'=' or 'in' expected")),
        };
        let hidden = if is_numeric { 2 } else { 3 } + u8::from(!self.is_55());
        let variables = self.loop_variables(first, hidden)?;
        self.expect(if is_numeric { Kind::Assign } else { Kind::In })?;
        let step_line = if is_numeric { line } else { self.lexer.line };
        let values = if is_numeric { self.loop_range()? } else { self.expression_list()? };

        let (state, named) = variables.split_at(hidden.into());
        self.activate(state)?;
        self.expect(Kind::Do)?;
        let do_line = self.last_line;
        self.scopes.function.loop_depth += 1;
        self.activate(named)?;
        let body = self.block()?;
        self.scopes.function.loop_depth -= 1;
        self.expect_closing(Kind::End, Kind::For, line)?;
        self.leave_block(outer)?;

        let parts = ForLoop { variables, hidden, values, body, do_line, step_line };
        Ok(if is_numeric {
            StatementKind::NumericFor(parts)
        } else {
            StatementKind::GenericFor(parts)
        })
    }

    fn loop_variables(&mut self, first: Name, hidden: u8) -> Result<List<Variable>> {
        let start = self.tree.variables.count();
        let state = self.implicit_name("(for state)", first.span);
        for _ in 0..hidden {
            self.declare(state, VariableKind::Local)?;
        }
        let control = self.declare(first, VariableKind::Local)?;
        self.tree.variables[control].read_only = self.is_55();
        while self.eat(Kind::Comma)? {
            let name = self.name()?;
            self.declare(name, VariableKind::Local)?;
        }
        Ok(self.tree.variables.since(start))
    }

    /// The start, the limit and perhaps the step.
    fn loop_range(&mut self) -> Result<List<ExprId>> {
        let start = self.expression()?;
        self.expect(Kind::Comma)?;
        let limit = self.expression()?;
        if !self.eat(Kind::Comma)? {
            return Ok(self.tree.expression_lists.add_list(&[start, limit]));
        }
        let step = self.expression()?;
        Ok(self.tree.expression_lists.add_list(&[start, limit, step]))
    }
}
