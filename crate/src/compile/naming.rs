//! What error messages and tracebacks call a value: "global 'x'", "field 'y'" and so on.

use std::rc::Rc;

use super::Generator;
use crate::Version;
use crate::bytecode::{NameKind, OperandName};
use crate::syntax::Symbol;
use crate::syntax::ast::{ExprId, ExprKind, Literal};

/// The largest constant index or integer key that real Lua fits in an instruction. Past it, real
/// Lua uses a more general instruction, and its messages change with that.
const MAX_INLINE_OPERAND: u32 = 255;

impl Generator<'_> {
    /// Says that the next instruction finds the value of `source` in `register`.
    pub(super) fn name_operand(&mut self, register: u8, source: ExprId) {
        if self.plain_local(source) != Some(register)
            && let Some((kind, name)) = self.describe(source)
        {
            self.prototype.operand_names.push(OperandName { pc: self.pc(), register, kind, name });
        }
    }

    fn describe(&mut self, id: ExprId) -> Option<(NameKind, Rc<[u8]>)> {
        let variables = &self.unit.tree.variables;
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
                        return Some((NameKind::Field, self.shared.integer_key.clone()));
                    }
                    _ => return Some((kind, self.shared.unknown_key.clone())),
                }
            }
            _ => return None,
        };
        Some((kind, self.unit.symbols.bytes(name).clone()))
    }

    fn method_kind(&mut self, name: Symbol) -> NameKind {
        let is_inline = self.unit.version == Version::Lua54
            || self.is_short(name)
                && self.constant_slot(Literal::String(name)).strings_before <= MAX_INLINE_OPERAND;
        if is_inline { NameKind::Method } else { NameKind::Field }
    }
}
