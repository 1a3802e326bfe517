//! What error messages and tracebacks call a value: "global 'x'", "field 'y'" and so on.

use std::rc::Rc;

use super::Generator;
use crate::Version;
use crate::bytecode::{NameKind, OperandName};
use crate::syntax::ast::{ExprId, ExprKind, Literal, VariableId};
use crate::syntax::{Symbol, Symbols};

/// The largest constant index or integer key that real Lua fits in an instruction. Past it, real
/// Lua uses a more general instruction, and its messages change with that.
const MAX_INLINE_OPERAND: u32 = 255;

/// Text that many entries of the debug tables share.
pub struct Names {
    /// By symbol.
    variables: Vec<Option<Rc<str>>>,
    /// What error messages call a key that is not a string.
    integer_key: Rc<[u8]>,
    unknown_key: Rc<[u8]>,
}

impl Names {
    pub fn new(symbols: &Symbols) -> Self {
        Self {
            variables: vec![None; symbols.count()],
            integer_key: b"integer index".as_slice().into(),
            unknown_key: b"?".as_slice().into(),
        }
    }
}

impl Generator<'_> {
    pub(super) fn variable_name(&mut self, variable: VariableId) -> Rc<str> {
        let symbol = self.tree.variables[variable].name;
        let name = &mut self.names.variables[symbol.index()];
        name.get_or_insert_with(|| self.symbols.name(symbol).into()).clone()
    }

    /// Says that the next instruction finds the value of `source` in `register`.
    pub(super) fn name_operand(&mut self, register: u8, source: ExprId) {
        if self.plain_local(source) != Some(register)
            && let Some((kind, name)) = self.describe(source)
        {
            self.prototype.operand_names.push(OperandName { pc: self.pc(), register, kind, name });
        }
    }

    fn describe(&mut self, id: ExprId) -> Option<(NameKind, Rc<[u8]>)> {
        let variables = &self.tree.variables;
        let (kind, name) = match self.expr(id).kind {
            ExprKind::Local(variable) => (NameKind::Local, variables[variable].name),
            ExprKind::Upvalue(_, variable) => (NameKind::Upvalue, variables[variable].name),
            ExprKind::Literal(Literal::String(string)) => (NameKind::Constant, string),
            ExprKind::Method(_, name) => (self.method_kind(name), name),
            ExprKind::Index(table, key) if !self.is_bare_vararg(table) => {
                let variable = self.expr(table).variable();
                let is_global = variable.is_some_and(|id| variables[id].name == Symbol::ENV);
                let kind = if is_global { NameKind::Global } else { NameKind::Field };
                match self.expr(key).literal() {
                    Some(Literal::String(name)) => (kind, name),
                    Some(Literal::Integer(item)) if item as u64 <= MAX_INLINE_OPERAND.into() => {
                        return Some((NameKind::Field, self.names.integer_key.clone()));
                    }
                    _ => return Some((kind, self.names.unknown_key.clone())),
                }
            }
            ExprKind::Logical { stops_at, left, right } if !self.may_be(left, stops_at) => {
                return self.describe(right);
            }
            _ => return None,
        };
        Some((kind, self.symbols.bytes(name).clone()))
    }

    /// Whether a condition can come out this way, judging by its literals.
    fn may_be(&self, mut id: ExprId, truth: bool) -> bool {
        loop {
            id = match self.expr(id).kind {
                ExprKind::Literal(literal) => return literal.is_truthy() == truth,
                ExprKind::Logical { stops_at, right, .. } if stops_at != truth => right,
                ExprKind::Logical { left, right, .. } if !self.may_be(right, truth) => left,
                _ => return true,
            };
        }
    }

    fn method_kind(&mut self, name: Symbol) -> NameKind {
        let is_inline = self.version == Version::Lua54
            || self.is_short(name) && self.string_slot(name).strings_before <= MAX_INLINE_OPERAND;
        if is_inline { NameKind::Method } else { NameKind::Field }
    }
}
