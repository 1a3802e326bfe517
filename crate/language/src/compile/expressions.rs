//! Expressions that give one value.

use super::Generator;
use crate::bytecode::{MAX_SHORT_STRING, Opcode};
use crate::number::BinaryOp;
use crate::syntax::ast::{ExprId, ExprKind, Literal, UnaryOp, VariableId, VariableKind};
use crate::syntax::{Result, Symbol};

/// An operand whose side effects are done. A literal or a variable may have no register yet: it is
/// loaded just before it is needed, unless the instruction can do without.
#[derive(Clone, Copy)]
pub struct Value {
    pub source: ExprId,
    pub register: Option<u8>,
}

/// How an instruction can hold a key.
#[derive(Clone, Copy)]
pub enum Key {
    Name(Symbol),
    Item(i32),
    Other,
}

/// The forms with two registers and with a constant on the right.
fn arithmetic_opcodes(op: BinaryOp) -> (Opcode, Opcode) {
    match op {
        BinaryOp::Add => (Opcode::Add, Opcode::AddConst),
        BinaryOp::Sub => (Opcode::Sub, Opcode::SubConst),
        BinaryOp::Mul => (Opcode::Mul, Opcode::MulConst),
        BinaryOp::Mod => (Opcode::Mod, Opcode::ModConst),
        BinaryOp::Pow => (Opcode::Pow, Opcode::PowConst),
        BinaryOp::Div => (Opcode::Div, Opcode::DivConst),
        BinaryOp::FloorDiv => (Opcode::FloorDiv, Opcode::FloorDivConst),
        BinaryOp::BitAnd => (Opcode::BitAnd, Opcode::BitAndConst),
        BinaryOp::BitOr => (Opcode::BitOr, Opcode::BitOrConst),
        BinaryOp::BitXor => (Opcode::BitXor, Opcode::BitXorConst),
        BinaryOp::ShiftLeft => (Opcode::ShiftLeft, Opcode::ShiftLeftConst),
        BinaryOp::ShiftRight => (Opcode::ShiftRight, Opcode::ShiftRightConst),
    }
}

impl Generator<'_> {
    pub(super) fn register_of(&self, variable: VariableId) -> u8 {
        self.registers[variable.index()]
    }

    /// The register of an expression that is a local, and not one in a cell.
    pub(super) fn plain_local(&self, id: ExprId) -> Option<u8> {
        let ExprKind::Local(variable) = self.expr(id).kind else { return None };
        (!self.tree.variables[variable].captured).then(|| self.register_of(variable))
    }

    /// Whether this is a named vararg for which no table is made.
    pub(super) fn is_bare_vararg(&self, id: ExprId) -> bool {
        let ExprKind::Local(variable) = self.expr(id).kind else { return false };
        let variable = &self.tree.variables[variable];
        variable.kind == VariableKind::VarargTable && variable.whole_uses == 0
    }

    pub(super) fn small_integer(&self, id: ExprId) -> Option<i32> {
        let Some(Literal::Integer(integer)) = self.expr(id).literal() else { return None };
        integer.try_into().ok()
    }

    pub(super) fn is_short(&self, string: Symbol) -> bool {
        self.symbols.bytes(string).len() <= MAX_SHORT_STRING
    }

    pub(super) fn key(&self, id: ExprId) -> Key {
        match self.expr(id).literal() {
            Some(Literal::String(name)) if self.is_short(name) => Key::Name(name),
            _ => self.small_integer(id).map_or(Key::Other, Key::Item),
        }
    }

    /// Evaluates into a new temporary.
    pub(super) fn push(&mut self, id: ExprId) -> Result<u8> {
        self.span = self.expr(id).span;
        self.make_room(1)?;
        self.evaluate(id, self.free)?;
        self.reserve(1)
    }

    pub(super) fn value(&mut self, id: ExprId) -> Result<Value> {
        let register = match self.expr(id).kind {
            ExprKind::Literal(_) | ExprKind::Local(_) => self.plain_local(id),
            _ => Some(self.push(id)?),
        };
        Ok(Value { source: id, register })
    }

    /// As `value`, for something to be indexed: that need not load an upvalue first.
    pub(super) fn table_value(&mut self, id: ExprId) -> Result<Value> {
        let table = self.expr(id);
        match table.kind {
            ExprKind::Upvalue(..) if !table.parenthesized => {
                Ok(Value { source: id, register: None })
            }
            _ => self.value(id),
        }
    }

    pub(super) fn unloaded_upvalue(&self, value: Value) -> Option<u8> {
        let ExprKind::Upvalue(index, _) = self.expr(value.source).kind else { return None };
        value.register.is_none().then_some(index)
    }

    /// Gives a value a register, on the line of the instruction that is about to read it.
    pub(super) fn load(&mut self, value: Value) -> Result<u8> {
        value.register.map_or_else(|| self.copy(value.source), Ok)
    }

    /// Puts a literal or a variable in a new temporary, on the current line.
    pub(super) fn copy(&mut self, id: ExprId) -> Result<u8> {
        let span = std::mem::replace(&mut self.span, self.tree.expressions[id].span);
        let register = self.reserve(1)?;
        self.read(id, register);
        self.span = span;
        Ok(register)
    }

    /// As `load`, for an operand that an error message may blame. All other operands of the
    /// instruction must be loaded already.
    pub(super) fn load_named(&mut self, value: Value) -> Result<u8> {
        let register = self.load(value)?;
        self.name_operand(register, value.source);
        Ok(register)
    }

    fn read(&mut self, id: ExprId, to: u8) {
        match (self.expr(id).kind, self.plain_local(id)) {
            (_, Some(local)) => self.emit_move(to, local),
            (ExprKind::Local(cell), _) => self.emit(Opcode::GetCell, to, self.register_of(cell), 0),
            (ExprKind::Upvalue(index, _), _) => self.emit(Opcode::GetUpvalue, to, index, 0),
            (ExprKind::Literal(literal), _) => self.emit_literal(to, literal),
            _ => unreachable!("only literals and variables wait to be loaded"),
        }
    }

    /// Puts the value of an expression in `to`. That is either the first free register, or a local,
    /// which the expression may read and so is written only at the very end.
    pub(super) fn evaluate(&mut self, id: ExprId, to: u8) -> Result<()> {
        let free = self.free;
        self.locate_at(id);
        match self.expr(id).kind {
            ExprKind::Literal(_) | ExprKind::Local(_) | ExprKind::Upvalue(..) => self.read(id, to),
            ExprKind::Vararg => self.vararg(to, 1)?,
            ExprKind::Function(function) => self.closure(function, to),
            ExprKind::Table { fields, end_line } => {
                let table = self.constructor(id, fields, end_line)?;
                self.emit_move(to, table);
            }
            ExprKind::Unary(op, operand) => self.unary(id, op, operand, to)?,
            ExprKind::Concat(..) => self.concat(id, to)?,
            ExprKind::Logical { stops_at, left, right } => {
                self.logical(stops_at, [left, right], self.line, to)?;
            }
            _ => self.chain(id, to)?,
        }
        self.free = free;
        Ok(())
    }

    /// The operand that a link of a chain evaluates first.
    pub(super) fn link_before(&self, id: ExprId) -> Option<ExprId> {
        match self.expr(id).kind {
            ExprKind::Call(callee, _) => match self.expr(callee).kind {
                ExprKind::Method(object, _) => Some(object),
                _ => Some(callee),
            },
            ExprKind::Index(left, _)
            | ExprKind::Arithmetic(_, left, _)
            | ExprKind::Compare(_, left, _) => Some(left),
            _ => None,
        }
    }

    /// Suffixes and left-associative operators, each working on the result of the one before.
    fn chain(&mut self, id: ExprId, to: u8) -> Result<()> {
        let (free, outer_links) = (self.free, self.chains.len());
        let (mut link, mut first) = (id, self.link_before(id).unwrap_or(id));
        while let Some(before) = self.link_before(first) {
            self.chains.push(link);
            (link, first) = (first, before);
        }
        let mut left = match self.expr(link).kind {
            ExprKind::Index(..) => self.table_value(first)?,
            _ => self.value(first)?,
        };
        while self.chains.len() > outer_links
            && let Some(next) = self.chains.pop()
        {
            self.link(link, left, free, free)?;
            self.free = free;
            left = Value { source: link, register: Some(self.reserve(1)?) };
            link = next;
        }
        self.link(link, left, free, to)
    }

    /// `base` is the first register that the chain may use.
    fn link(&mut self, id: ExprId, left: Value, base: u8, to: u8) -> Result<()> {
        match self.expr(id).kind {
            ExprKind::Index(_, key) => {
                let key = self.value(key)?;
                self.locate_at(id);
                self.get(left, key, to)
            }
            ExprKind::Arithmetic(op, _, right) => {
                let right = self.value(right)?;
                self.locate_at(id);
                self.arithmetic(op, left, right, to)
            }
            ExprKind::Compare(comparison, _, right) => {
                let right = self.value(right)?;
                self.locate_at(id);
                self.comparison_value(comparison, left, right, to)
            }
            _ => {
                self.finish_call(id, left, base, Opcode::Call, 1)?;
                self.emit_move(to, base);
                Ok(())
            }
        }
    }

    pub(super) fn get(&mut self, table: Value, key: Value, to: u8) -> Result<()> {
        if self.is_bare_vararg(table.source) {
            let key = self.load(key)?;
            self.emit(Opcode::VarargIndex, to, key, 0);
            return Ok(());
        }
        let (opcode, b, c, k) = match (self.key(key.source), self.unloaded_upvalue(table)) {
            (Key::Name(name), Some(index)) => {
                (Opcode::GetUpField, index, 0, self.name_constant(name))
            }
            (Key::Name(name), None) => {
                (Opcode::GetField, self.load_named(table)?, 0, self.name_constant(name))
            }
            (Key::Item(item), _) => (Opcode::GetItem, self.load_named(table)?, 0, item),
            (Key::Other, _) => {
                let key = self.load(key)?;
                (Opcode::GetIndex, self.load_named(table)?, key, 0)
            }
        };
        self.emit_k(opcode, to, b, c, k);
        Ok(())
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Value, right: Value, to: u8) -> Result<()> {
        let (general, with_constant) = arithmetic_opcodes(op);
        let constant = |value: Value| match self.expr(value.source).literal() {
            number @ Some(Literal::Integer(_)) => number,
            number @ Some(Literal::Float(_)) if !op.is_bitwise() => number,
            _ => None,
        };
        let (operand, number, flipped) = match (constant(left), constant(right)) {
            (_, Some(number)) => (left, number, false),
            (Some(number), _) if matches!(op, BinaryOp::Add | BinaryOp::Mul) => {
                (right, number, true)
            }
            _ => {
                let b = self.load(left)?;
                let c = self.load_named(right)?;
                self.name_operand(b, left.source);
                self.emit(general, to, b, c);
                return Ok(());
            }
        };
        let (b, k) = (self.load_named(operand)?, self.constant(number));
        self.emit_k(with_constant, to, b, flipped.into(), k);
        Ok(())
    }

    fn unary(&mut self, id: ExprId, op: UnaryOp, operand: ExprId, to: u8) -> Result<()> {
        let opcode = match op {
            UnaryOp::Negate => Opcode::Negate,
            UnaryOp::BitNot => Opcode::BitNot,
            UnaryOp::Not => Opcode::Not,
            UnaryOp::Length => Opcode::Length,
        };
        let operand = self.value(operand)?;
        self.locate_at(id);
        let b = if op == UnaryOp::Not { self.load(operand) } else { self.load_named(operand) }?;
        self.emit(opcode, to, b, 0);
        Ok(())
    }

    /// `a .. b .. c` is one instruction, on the line of its last operator.
    fn concat(&mut self, id: ExprId, to: u8) -> Result<()> {
        let first = self.free;
        let tree = self.tree;
        let split = |id: ExprId| match tree.expressions[id].kind {
            ExprKind::Concat(left, right) => (left, Some(right)),
            _ => (id, None),
        };
        let tails = || std::iter::successors(Some(id), move |&tail| split(tail).1);
        let mut line = self.line;
        for tail in tails() {
            let (piece, rest) = split(tail);
            self.push(piece)?;
            if rest.is_some() {
                line = self.expr(tail).line;
            }
        }
        for (register, tail) in (first..self.free).zip(tails()) {
            let piece = split(tail).0;
            // A string literal is never to blame.
            if self.expr(piece).literal().is_none() {
                self.name_operand(register, piece);
            }
        }
        self.locate(line, self.expr(id).span);
        self.emit(Opcode::Concat, to, first, self.free - first);
        Ok(())
    }
}
