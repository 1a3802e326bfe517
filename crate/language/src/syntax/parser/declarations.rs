//! Functions, and the `local` and `global` statements.

use super::scopes::BlockScope;
use super::{Name, Parser};
use crate::syntax::ast::{
    Block, ExprId, ExprKind, Function, Id, List, StatementKind, Variable, VariableId, VariableKind,
};
use crate::syntax::lexer::Kind;
use crate::syntax::{Result, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Attribute {
    Const,
    Close,
}

struct Signature {
    parameters: List<Variable>,
    vararg_table: Option<VariableId>,
}

impl Parser<'_> {
    pub(super) fn main_function(&mut self) -> Result<Id<Function>> {
        self.scopes.enter_function(0);
        self.scopes.function.is_vararg = true;
        self.capture(self.scopes.active[0], 1)?;
        let outer = self.scopes.enter_block();
        self.advance()?;
        let body = self.statements()?;
        if !self.at(Kind::Eof) {
            return Err(self.expected(Kind::Eof));
        }
        let signature = Signature { parameters: List::EMPTY, vararg_table: None };
        self.finish_function(outer, signature, body, 0, self.token.span)
    }

    /// From the parameters to `end`. A method has a `self`, declared by its name.
    pub(super) fn function_body(
        &mut self,
        start: u32,
        line: u32,
        method_name: Option<Span>,
    ) -> Result<ExprId> {
        self.scopes.enter_function(line);
        let outer = self.scopes.enter_block();
        let signature = self.signature(method_name)?;
        let body = self.statements()?;
        let last_line = self.lexer.line;
        self.expect_closing(Kind::End, Kind::Function, line)?;
        let function = self.finish_function(outer, signature, body, last_line, self.last_span)?;
        Ok(self.node(ExprKind::Function(function), self.span_from(start)))
    }

    fn finish_function(
        &mut self,
        outer: BlockScope,
        signature: Signature,
        body: Block,
        last_line: u32,
        end_span: Span,
    ) -> Result<Id<Function>> {
        self.leave_block(outer)?;
        if let Some(error) = self.stray_jump() {
            return Err(error);
        }
        let scope = self.scopes.leave_function();
        Ok(self.tree.functions.add(Function {
            parameters: signature.parameters,
            is_vararg: scope.is_vararg,
            vararg_table: signature.vararg_table,
            upvalues: scope.upvalues,
            labels: scope.labels.count,
            body,
            first_line: scope.first_line,
            last_line,
            end_span,
            end_line: self.last_line,
        }))
    }

    fn signature(&mut self, method_name: Option<Span>) -> Result<Signature> {
        self.expect(Kind::OpenParen)?;
        let start = self.tree.variables.count();
        if let Some(span) = method_name {
            let name = self.implicit_name("self", span);
            self.declare(name, VariableKind::Parameter)?;
        }
        let mut more = !self.at(Kind::CloseParen);
        while more && self.at(Kind::Name) {
            let name = self.name()?;
            self.declare(name, VariableKind::Parameter)?;
            more = self.eat(Kind::Comma)?;
        }
        let parameters = self.tree.variables.since(start);
        let vararg_table = if more { self.vararg_parameter()? } else { None };
        self.activate(self.tree.variables.since(start))?;
        self.expect(Kind::CloseParen)?;
        Ok(Signature { parameters, vararg_table })
    }

    fn vararg_parameter(&mut self) -> Result<Option<VariableId>> {
        if !self.eat(Kind::Ellipsis)? {
            return Err(self.error("<name> or '...' expected"));
        }
        self.scopes.function.is_vararg = true;
        if !self.is_55() {
            return Ok(None);
        }
        let name = match self.token.kind {
            Kind::Name => self.name()?,
            _ => self.implicit_name("(vararg table)", self.last_span),
        };
        let table = self.declare(name, VariableKind::VarargTable)?;
        self.tree.variables[table].read_only = true;
        Ok(Some(table))
    }

    pub(super) fn function_statement(&mut self, start: u32, line: u32) -> Result<()> {
        self.advance()?;
        let name = self.name()?;
        let mut target = self.resolve(name)?;
        while self.at(Kind::Dot) {
            target = self.field_suffix(target, name.span.0)?;
        }
        let mut method_name = None;
        if self.at(Kind::Colon) {
            target = self.field_suffix(target, name.span.0)?;
            method_name = Some(self.last_span);
        }
        // The versions differ in whether they read the body before they check the name.
        let refusal = match self.assign_to(target) {
            Err(error) if self.is_55() => return Err(error),
            other => other.err(),
        };
        let function = self.function_body(start, line, method_name)?;
        if let Some(mut error) = refusal {
            error.line = self.lexer.line;
            return Err(error);
        }
        let lists = &mut self.tree.expression_lists;
        let kind = StatementKind::Assign(lists.add_list(&[target]), lists.add_list(&[function]));
        self.add_statement(kind, start, line);
        Ok(())
    }

    /// `<const>` or `<close>`, or else the default.
    fn attribute(&mut self, default: Option<Attribute>) -> Result<Option<Attribute>> {
        if !self.eat(Kind::Less)? {
            return Ok(default);
        }
        let name = self.name()?;
        self.expect(Kind::Greater)?;
        match self.text_of(name.symbol) {
            "const" => Ok(Some(Attribute::Const)),
            "close" => Ok(Some(Attribute::Close)),
            _ => Err(self.name_error("unknown attribute '", name, "'")),
        }
    }

    /// `function name() end`, for a name that is in scope inside the function.
    fn declared_function_name(&mut self, kind: VariableKind) -> Result<(Name, VariableId)> {
        let name = self.name()?;
        let variable = self.declare(name, kind)?;
        self.activate_one(variable)?;
        Ok((name, variable))
    }

    pub(super) fn local_statement(&mut self, start: u32) -> Result<()> {
        self.advance()?;
        if self.eat(Kind::Function)? {
            let (_, variable) = self.declared_function_name(VariableKind::Local)?;
            let function = self.function_body(start, self.lexer.line, None)?;
            let kind = StatementKind::LocalFunction(variable, function);
            self.add_statement(kind, start, self.last_line);
            return Ok(());
        }
        let declared = self.local_names()?;
        let values = if self.eat(Kind::Assign)? { self.expression_list()? } else { List::EMPTY };
        let (variables, values) = self.without_constant(declared, values);
        self.check_room_for(variables.len())?;
        self.activate(declared)?;
        if !variables.is_empty() {
            self.add_statement(StatementKind::Local(variables, values), start, self.last_line);
        }
        Ok(())
    }

    fn local_names(&mut self) -> Result<List<Variable>> {
        let start = self.tree.variables.count();
        let default = if self.is_55() { self.attribute(None)? } else { None };
        let mut closes = false;
        loop {
            let name = self.name()?;
            let variable = self.declare(name, VariableKind::Local)?;
            let attribute = self.attribute(default)?;
            self.tree.variables[variable].read_only = attribute.is_some();
            if attribute == Some(Attribute::Close) {
                if std::mem::replace(&mut closes, true) {
                    let message = "multiple to-be-closed variables in local list";
                    return Err(self.semantic_error(message, name.span));
                }
                self.tree.variables[variable].kind = VariableKind::ToBeClosed;
            }
            if !self.eat(Kind::Comma)? {
                return Ok(self.tree.variables.since(start));
            }
        }
    }

    /// The last variable of a `local` statement is a constant if it is `<const>` and its own value
    /// is a literal. Then neither needs any code.
    fn without_constant(
        &mut self,
        variables: List<Variable>,
        values: List<ExprId>,
    ) -> (List<Variable>, List<ExprId>) {
        if variables.len() == values.len()
            && let Some(last) = variables.ids().next_back()
            && let Variable { read_only: true, kind: VariableKind::Local, .. } =
                self.tree.variables[last]
            && let Some(&value) = self.tree.expression_lists[values].last()
            && let Some(literal) = self.tree.expressions[value].literal()
        {
            self.make_constant(last, literal);
            let others = values.len() - 1;
            return (variables.split_at(others).0, values.split_at(others).0);
        }
        (variables, values)
    }

    /// `global` is not reserved: it starts a statement only where a name could not.
    pub(super) fn at_global_statement(&mut self) -> Result<bool> {
        Ok(self.is_55()
            && self.lexer.text(self.token.span) == b"global"
            && matches!(self.peek()?, Kind::Name | Kind::Function | Kind::Star | Kind::Less))
    }

    fn global_attribute(&mut self, default: Option<Attribute>) -> Result<Option<Attribute>> {
        let start = self.token.span.0;
        match self.attribute(default)? {
            Some(Attribute::Close) => {
                let message = "global variables cannot be to-be-closed";
                Err(self.semantic_error(message, self.span_from(start)))
            }
            attribute => Ok(attribute),
        }
    }

    pub(super) fn global_statement(&mut self, start: u32, line: u32) -> Result<()> {
        self.advance()?;
        if self.eat(Kind::Function)? {
            return self.global_function(start, line);
        }
        let default = self.global_attribute(None)?;
        if self.eat(Kind::Star)? {
            let star = self.implicit_name("*", self.last_span);
            let all = self.declare(star, VariableKind::AllGlobals)?;
            self.tree.variables[all].read_only = default.is_some();
            return self.activate_one(all);
        }
        let first = self.tree.variables.count();
        loop {
            let name = self.name()?;
            let variable = self.declare(name, VariableKind::Global)?;
            self.tree.variables[variable].read_only = self.global_attribute(default)?.is_some();
            if !self.eat(Kind::Comma)? {
                break;
            }
        }
        let variables = self.tree.variables.since(first);
        if self.eat(Kind::Assign)? {
            self.global_values(variables, start)?;
        }
        self.activate(variables)
    }

    fn global_values(&mut self, variables: List<Variable>, start: u32) -> Result<()> {
        let (check_line, depth) = (self.lexer.line, self.depth);
        let first_target = self.tree.expression_lists.count();
        for id in variables.ids() {
            let Variable { name: symbol, span, .. } = self.tree.variables[id];
            let target = self.global(Name { symbol, span })?;
            self.tree.expression_lists.add(target);
            self.descend()?;
        }
        let targets = self.tree.expression_lists.since(first_target);
        let values = self.expression_list()?;
        self.depth = depth;
        let kind = StatementKind::Define { targets, values, check_line };
        self.add_statement(kind, start, self.last_line);
        Ok(())
    }

    fn global_function(&mut self, start: u32, line: u32) -> Result<()> {
        let (name, _) = self.declared_function_name(VariableKind::Global)?;
        let target = self.global(name)?;
        let function = self.function_body(start, self.lexer.line, None)?;
        let lists = &mut self.tree.expression_lists;
        let (targets, values) = (lists.add_list(&[target]), lists.add_list(&[function]));
        self.add_statement(
            StatementKind::Define { targets, values, check_line: line },
            start,
            line,
        );
        Ok(())
    }
}
