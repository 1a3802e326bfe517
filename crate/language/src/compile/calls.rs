//! Calls, `...`, returns, and the lists of values that they make and take.

use super::Generator;
use super::expressions::Value;
use crate::bytecode::{OPEN, Opcode};
use crate::syntax::ast::{ExprId, ExprKind, List, Statement};
use crate::syntax::{Result, limit_message};

impl Generator<'_> {
    /// Leaves `count` values of a call or of `...`, from the first free register, not reserved.
    pub(super) fn spread(&mut self, id: ExprId, count: u8) -> Result<()> {
        if let ExprKind::Call(..) = self.expr(id).kind {
            return self.call(id, Opcode::Call, count);
        }
        self.locate_at(id);
        self.make_room(1)?;
        self.vararg(self.free, count)
    }

    fn call(&mut self, id: ExprId, opcode: Opcode, results: u8) -> Result<()> {
        let base = self.free;
        let first = self.value(self.link_before(id).unwrap_or(id))?;
        self.finish_call(id, first, base, opcode, results)
    }

    /// `first` is the function, or the object of a method. If it is a temporary, it is in `base`.
    pub(super) fn finish_call(
        &mut self,
        id: ExprId,
        first: Value,
        base: u8,
        opcode: Opcode,
        results: u8,
    ) -> Result<()> {
        let ExprKind::Call(callee, arguments) = self.expr(id).kind else {
            unreachable!("the last kind of link is a call")
        };
        if let ExprKind::Method(_, name) = self.expr(callee).kind {
            self.locate_at(callee);
            let (object, k) = (self.load_named(first)?, self.name_constant(name));
            self.free = base;
            self.reserve(2)?;
            self.emit_k(Opcode::GetMethod, base, object, 0, k);
        } else if self.free == base {
            self.push(callee)?;
        }
        let count = self.push_all(arguments, base + 1)?;
        self.locate_at(id);
        self.name_operand(base, callee);
        self.emit(opcode, base, count, results);
        self.free = base;
        Ok(())
    }

    /// Pushes every value of a list. Returns how many there are from `first` on, or [`OPEN`].
    fn push_all(&mut self, list: List<ExprId>, first: u8) -> Result<u8> {
        let items = &self.tree.expression_lists[list];
        for (index, &item) in items.iter().enumerate() {
            if index + 1 == items.len() && self.expr(item).is_multiple() {
                self.spread(item, OPEN)?;
                return Ok(OPEN);
            }
            self.push(item)?;
        }
        match self.free - first {
            OPEN => self.error(&limit_message("returns", OPEN.into(), self.function.first_line)),
            count => Ok(count),
        }
    }

    /// Pushes exactly `wanted` values, which are at most 200. Missing ones are nil, set on `line`.
    pub(super) fn push_adjusted(
        &mut self,
        items: &[ExprId],
        wanted: usize,
        line: u32,
    ) -> Result<u8> {
        let first = self.free;
        let mut missing = wanted;
        for (index, &item) in items.iter().enumerate() {
            if index + 1 == items.len() && self.expr(item).is_multiple() {
                self.spread(item, missing as u8)?;
                missing = 0;
            } else {
                self.push(item)?;
                missing = missing.saturating_sub(1);
            }
        }
        self.free = first;
        self.reserve(wanted)?;
        if missing > 0 {
            self.line = line;
            self.emit_nils(self.free - missing as u8, missing as u8);
        }
        Ok(first)
    }

    pub(super) fn vararg(&mut self, to: u8, count: u8) -> Result<()> {
        let variables = &self.tree.variables;
        // Once there is a vararg table, `...` shows whatever was stored in it.
        let Some(id) = self.function.vararg_table.filter(|&id| variables[id].whole_uses > 0) else {
            self.emit(Opcode::Vararg, to, count, 0);
            return Ok(());
        };
        let mut table = self.register_of(id);
        if variables[id].captured {
            self.make_room(1)?;
            self.emit(Opcode::GetCell, self.free, table, 0);
            table = self.free;
        }
        self.emit(Opcode::VarargUnpack, to, count, table);
        Ok(())
    }

    pub(super) fn return_statement(&mut self, at: &Statement, values: List<ExprId>) -> Result<()> {
        let first = self.free;
        let closes = !self.closing.is_empty();
        let count = match self.tree.expression_lists[values] {
            [only] if !closes && !self.expr(only).is_multiple() => {
                let value = self.value(only)?;
                self.locate(at.line, at.span);
                let register = self.load(value)?;
                self.emit(Opcode::ReturnOne, register, 0, 0);
                return Ok(());
            }
            [only] if !closes && matches!(self.expr(only).kind, ExprKind::Call(..)) => {
                self.call(only, Opcode::TailCall, 0)?;
                // Only a call of a native comes back, and a hook sees that as part of the call.
                self.locate(self.prototype.lines.last().copied().unwrap_or(at.line), at.span);
                return self.emit_return(first, OPEN);
            }
            _ => self.push_all(values, first)?,
        };
        self.locate(at.line, at.span);
        self.emit_return(first, count)
    }

    pub(super) fn emit_return(&mut self, first: u8, count: u8) -> Result<()> {
        self.free = first;
        self.make_room(1)?;
        let opcode = if self.closing.is_empty() { Opcode::Return } else { Opcode::ReturnClosing };
        self.emit(opcode, first, count, 0);
        Ok(())
    }
}
