//! Operators, suffixes and table constructors.

use super::Parser;
use crate::number::BinaryOp;
use crate::syntax::ast::{Comparison, Expr, ExprId, ExprKind, Field, List, Literal, UnaryOp};
use crate::syntax::lexer::Kind;
use crate::syntax::{Result, Span, folding};

#[derive(Clone, Copy)]
enum Infix {
    Arithmetic(BinaryOp),
    Compare(Comparison),
    Concat,
    Logical { stops_at: bool },
}

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Any,
    Or,
    And,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Concat,
    Sum,
    Product,
    Unary,
    Power,
}

impl Precedence {
    /// The operators that a right operand stops at. `..` and `^` group to the right.
    fn of_right_operand(self) -> Self {
        match self {
            Self::Concat => Self::Shift,
            Self::Power => Self::Unary,
            same => same,
        }
    }
}

fn infix(kind: Kind) -> Option<(Infix, Precedence)> {
    let arithmetic = |op, precedence| (Infix::Arithmetic(op), precedence);
    let compare = |comparison| (Infix::Compare(comparison), Precedence::Comparison);
    Some(match kind {
        Kind::Or => (Infix::Logical { stops_at: true }, Precedence::Or),
        Kind::And => (Infix::Logical { stops_at: false }, Precedence::And),
        Kind::Equal => compare(Comparison::Equal),
        Kind::NotEqual => compare(Comparison::NotEqual),
        Kind::Less => compare(Comparison::Less),
        Kind::LessEqual => compare(Comparison::LessEqual),
        Kind::Greater => compare(Comparison::Greater),
        Kind::GreaterEqual => compare(Comparison::GreaterEqual),
        Kind::Bar => arithmetic(BinaryOp::BitOr, Precedence::BitOr),
        Kind::Tilde => arithmetic(BinaryOp::BitXor, Precedence::BitXor),
        Kind::Ampersand => arithmetic(BinaryOp::BitAnd, Precedence::BitAnd),
        Kind::ShiftLeft => arithmetic(BinaryOp::ShiftLeft, Precedence::Shift),
        Kind::ShiftRight => arithmetic(BinaryOp::ShiftRight, Precedence::Shift),
        Kind::Concat => (Infix::Concat, Precedence::Concat),
        Kind::Plus => arithmetic(BinaryOp::Add, Precedence::Sum),
        Kind::Minus => arithmetic(BinaryOp::Sub, Precedence::Sum),
        Kind::Star => arithmetic(BinaryOp::Mul, Precedence::Product),
        Kind::Slash => arithmetic(BinaryOp::Div, Precedence::Product),
        Kind::DoubleSlash => arithmetic(BinaryOp::FloorDiv, Precedence::Product),
        Kind::Percent => arithmetic(BinaryOp::Mod, Precedence::Product),
        Kind::Caret => arithmetic(BinaryOp::Pow, Precedence::Power),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn node(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.node_on_line(kind, span, self.last_line)
    }

    fn node_on_line(&mut self, kind: ExprKind, span: Span, line: u32) -> ExprId {
        self.tree.expressions.add(Expr { kind, span, line, parenthesized: false })
    }

    /// Real Lua loads a variable or a literal only once it has read the token that tells what the
    /// value is for. This gives the expression the line of that token.
    pub(super) fn settle(&mut self, id: ExprId) {
        let expression = &mut self.tree.expressions[id];
        let is_pending = match expression.kind {
            ExprKind::Literal(_) | ExprKind::Local(_) => true,
            ExprKind::Upvalue(..) | ExprKind::Index(..) => !expression.parenthesized,
            _ => false,
        };
        if is_pending {
            expression.line = self.last_line;
        }
    }

    fn literal_of(&self, id: ExprId) -> Option<Literal> {
        self.tree.expressions[id].literal()
    }

    pub(super) fn expression(&mut self) -> Result<ExprId> {
        self.operators_above(Precedence::Any)
    }

    pub(super) fn expression_list(&mut self) -> Result<List<ExprId>> {
        let start = self.open_expressions.len();
        loop {
            let item = self.expression()?;
            self.open_expressions.push(item);
            if !self.eat(Kind::Comma)? {
                return Ok(self.tree.expression_lists.take_list(&mut self.open_expressions, start));
            }
            self.settle(item);
        }
    }

    fn operators_above(&mut self, floor: Precedence) -> Result<ExprId> {
        self.descend()?;
        let start = self.token.span.0;
        let mut left = self.operand()?;
        while let Some((operator, precedence)) = infix(self.token.kind)
            && precedence > floor
        {
            let line = self.lexer.line;
            self.advance()?;
            self.settle(left);
            let right = self.operators_above(precedence.of_right_operand())?;
            left = self.combine(operator, left, right, self.span_from(start), line);
        }
        self.depth -= 1;
        Ok(left)
    }

    fn combine(&mut self, op: Infix, left: ExprId, right: ExprId, span: Span, line: u32) -> ExprId {
        let kind = match op {
            Infix::Arithmetic(op) => {
                let literals = self.literal_of(left).zip(self.literal_of(right));
                match literals.and_then(|(left, right)| folding::arithmetic(op, left, right)) {
                    Some(value) => return self.node(ExprKind::Literal(value), span),
                    None => ExprKind::Arithmetic(op, left, right),
                }
            }
            Infix::Compare(op) => return self.node(ExprKind::Compare(op, left, right), span),
            Infix::Concat => ExprKind::Concat(left, right),
            Infix::Logical { stops_at } => {
                if self.literal_of(left).is_some_and(|value| value.is_truthy() != stops_at) {
                    return self.parenthesize(right);
                }
                ExprKind::Logical { stops_at, left, right }
            }
        };
        self.node_on_line(kind, span, line)
    }

    fn parenthesize(&mut self, id: ExprId) -> ExprId {
        self.settle(id);
        self.tree.expressions[id].parenthesized = true;
        id
    }

    fn operand(&mut self) -> Result<ExprId> {
        let kind = match self.token.kind {
            Kind::Not => return self.unary(UnaryOp::Not),
            Kind::Minus => return self.unary(UnaryOp::Negate),
            Kind::Tilde => return self.unary(UnaryOp::BitNot),
            Kind::Hash => return self.unary(UnaryOp::Length),
            Kind::OpenBrace => return self.table_constructor(),
            Kind::Function => {
                let start = self.token.span.0;
                self.advance()?;
                return self.function_body(start, self.lexer.line, None);
            }
            Kind::Nil => ExprKind::Literal(Literal::Nil),
            Kind::True => ExprKind::Literal(Literal::Boolean(true)),
            Kind::False => ExprKind::Literal(Literal::Boolean(false)),
            Kind::Number | Kind::String => ExprKind::Literal(self.token.value),
            Kind::Ellipsis if self.scopes.function.is_vararg => ExprKind::Vararg,
            Kind::Ellipsis => return Err(self.error("cannot use '...' outside a vararg function")),
            _ => return self.suffixed_expression(),
        };
        let line_before = self.last_line;
        self.advance()?;
        let line = if matches!(kind, ExprKind::Vararg) { line_before } else { self.last_line };
        Ok(self.node_on_line(kind, self.last_span, line))
    }

    fn unary(&mut self, op: UnaryOp) -> Result<ExprId> {
        let (start, line) = (self.token.span.0, self.lexer.line);
        self.advance()?;
        let operand = self.operators_above(Precedence::Unary)?;
        let span = self.span_from(start);
        Ok(match self.literal_of(operand).and_then(|value| folding::unary(op, value)) {
            Some(value) => self.node(ExprKind::Literal(value), span),
            None if op == UnaryOp::Not => self.node(ExprKind::Unary(op, operand), span),
            None => self.node_on_line(ExprKind::Unary(op, operand), span, line),
        })
    }

    pub(super) fn suffixed_expression(&mut self) -> Result<ExprId> {
        let start = self.token.span.0;
        let mut prefix = self.primary_expression()?;
        loop {
            prefix = match self.token.kind {
                Kind::Dot => self.field_suffix(prefix, start)?,
                Kind::OpenBracket => {
                    let key = self.bracketed_key()?;
                    self.index(prefix, key, start)
                }
                Kind::Colon => {
                    self.advance()?;
                    let name = self.name()?.symbol;
                    self.settle(prefix);
                    let method = self.node(ExprKind::Method(prefix, name), self.span_from(start));
                    self.call(method, start)?
                }
                Kind::OpenParen | Kind::OpenBrace | Kind::String => self.call(prefix, start)?,
                _ => return Ok(prefix),
            };
        }
    }

    fn primary_expression(&mut self) -> Result<ExprId> {
        if self.at(Kind::Name) {
            let name = self.name()?;
            return self.resolve(name);
        }
        let line = self.lexer.line;
        if !self.eat(Kind::OpenParen)? {
            return Err(self.error("unexpected symbol"));
        }
        let inner = self.expression()?;
        self.expect_closing(Kind::CloseParen, Kind::OpenParen, line)?;
        Ok(self.parenthesize(inner))
    }

    /// `.name`, or the `:name` of a function statement.
    pub(super) fn field_suffix(&mut self, table: ExprId, start: u32) -> Result<ExprId> {
        self.advance()?;
        let key = self.name_as_key()?;
        Ok(self.index(table, key, start))
    }

    fn name_as_key(&mut self) -> Result<ExprId> {
        let name = self.name()?;
        Ok(self.node(ExprKind::Literal(Literal::String(name.symbol)), name.span))
    }

    fn bracketed_key(&mut self) -> Result<ExprId> {
        self.advance()?;
        let key = self.expression()?;
        self.expect(Kind::CloseBracket)?;
        Ok(key)
    }

    fn index(&mut self, table: ExprId, key: ExprId, start: u32) -> ExprId {
        if let Some(variable) = self.indexed_local(table) {
            variable.whole_uses -= 1;
        }
        self.node(ExprKind::Index(table, key), self.span_from(start))
    }

    fn call(&mut self, callee: ExprId, start: u32) -> Result<ExprId> {
        let line = self.lexer.line;
        let arguments = match self.token.kind {
            Kind::OpenParen => {
                self.advance()?;
                let is_empty = self.at(Kind::CloseParen);
                let arguments = if is_empty { List::EMPTY } else { self.expression_list()? };
                self.expect_closing(Kind::CloseParen, Kind::OpenParen, line)?;
                if let Some(&last) = self.tree.expression_lists[arguments].last() {
                    self.settle(last);
                }
                arguments
            }
            Kind::OpenBrace | Kind::String => {
                let argument = self.operand()?;
                self.tree.expression_lists.add_list(&[argument])
            }
            _ => return Err(self.error("function arguments expected")),
        };
        Ok(self.node_on_line(ExprKind::Call(callee, arguments), self.span_from(start), line))
    }

    fn table_constructor(&mut self) -> Result<ExprId> {
        let (start, line_before, line) = (self.token.span.0, self.last_line, self.lexer.line);
        let first_field = self.open_fields.len();
        self.advance()?;
        let mut last_item = None;
        while !self.at(Kind::CloseBrace) {
            if let Some(item) = last_item {
                self.settle(item);
            }
            let field = self.field()?;
            self.open_fields.push(field);
            last_item = field.key.is_none().then_some(field.value);
            if !self.eat(Kind::Comma)? && !self.eat(Kind::Semicolon)? {
                break;
            }
        }
        self.expect_closing(Kind::CloseBrace, Kind::OpenBrace, line)?;
        if let Some(item) = last_item {
            self.settle(item);
        }
        let fields = self.tree.fields.take_list(&mut self.open_fields, first_field);
        let kind = ExprKind::Table { fields, end_line: self.last_line };
        Ok(self.node_on_line(kind, self.span_from(start), line_before))
    }

    fn field(&mut self) -> Result<Field> {
        let key = if self.at(Kind::OpenBracket) {
            Some(self.bracketed_key()?)
        } else if self.at(Kind::Name) && self.peek()? == Kind::Assign {
            Some(self.name_as_key()?)
        } else {
            None
        };
        if key.is_some() {
            self.expect(Kind::Assign)?;
        }
        Ok(Field { key, value: self.expression()?, line: self.last_line })
    }
}
