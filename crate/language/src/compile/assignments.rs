//! Assignment to variables and fields.

use super::Generator;
use super::expressions::{Key, Value};
use crate::bytecode::Opcode;
use crate::syntax::Result;
use crate::syntax::ast::{ExprId, ExprKind, Literal, Statement};

/// The target of an assignment, with its table and key evaluated if it is a field.
#[derive(Clone, Copy)]
struct Place {
    target: ExprId,
    field: Option<[Value; 2]>,
}

impl Generator<'_> {
    pub(super) fn assign(
        &mut self,
        at: &Statement,
        targets: &[ExprId],
        values: &[ExprId],
    ) -> Result<()> {
        if let (&[target], &[value]) = (targets, values) {
            let place = self.place(target)?;
            return self.assign_expression(place, value, at.line);
        }
        let mut places = self.places(targets)?;
        // The stores run from right to left, so the last value need not wait in a temporary.
        let first = if targets.len() == values.len()
            && let Some((&last, others)) = values.split_last()
            && let Some(place) = places.pop()
        {
            let first = self.free;
            others.iter().try_for_each(|&value| self.push(value).map(drop))?;
            self.assign_expression(place, last, at.line)?;
            first
        } else {
            self.push_adjusted(values, targets.len(), at.line)?
        };
        for (index, &place) in places.iter().enumerate().rev() {
            self.store_register(place, first + index as u8, at.line)?;
        }
        Ok(())
    }

    /// A `global` statement with values.
    pub(super) fn define(
        &mut self,
        at: &Statement,
        targets: &[ExprId],
        values: &[ExprId],
        check_line: u32,
    ) -> Result<()> {
        let places = self.places(targets)?;
        let first = self.push_adjusted(values, targets.len(), at.line)?;
        for (index, &place) in places.iter().enumerate().rev() {
            if let Some([table, key]) = place.field
                && let Some(name) = self.expr(key.source).literal()
            {
                self.locate(check_line, self.expr(place.target).span);
                let old = self.reserve(1)?;
                self.get(table, key, old)?;
                let name = self.constant(name);
                self.emit_k(Opcode::CheckUndefined, old, 0, 0, name);
                self.free = old;
            }
            self.store_register(place, first + index as u8, at.line)?;
        }
        Ok(())
    }

    fn place(&mut self, target: ExprId) -> Result<Place> {
        let ExprKind::Index(table, key) = self.expr(target).kind else {
            return Ok(Place { target, field: None });
        };
        let (mut table, key) = (self.table_value(table)?, self.value(key)?);
        // Only with a name for its key is an upvalue read as late as a local is.
        if self.unloaded_upvalue(table).is_some() && !matches!(self.key(key.source), Key::Name(_)) {
            self.locate_at(target);
            table.register = Some(self.load(table)?);
        }
        Ok(Place { target, field: Some([table, key]) })
    }

    /// In `t[i], i = 1, 2` the store to `i` comes first, so `t[i]` keeps a copy of the old `i`.
    fn places(&mut self, targets: &[ExprId]) -> Result<Vec<Place>> {
        let mut places: Vec<Place> = Vec::with_capacity(targets.len());
        for &target in targets {
            if let Some(assigned) = self.expr(target).variable() {
                let unsaved = self.plain_local(target);
                let mut copy = None;
                for operand in places.iter_mut().flat_map(|place| &mut place.field).flatten() {
                    let is_same = self.expr(operand.source).variable() == Some(assigned);
                    if is_same && operand.register == unsaved {
                        copy = Some(copy.map_or_else(|| self.push(target), Ok)?);
                        operand.register = copy;
                    }
                }
            }
            places.push(self.place(target)?);
        }
        Ok(places)
    }

    fn assign_expression(&mut self, place: Place, value: ExprId, line: u32) -> Result<()> {
        match self.plain_local(place.target) {
            // A `function` statement stores on its first line, and makes the closure on its last.
            Some(local) if self.expr(value).line <= line => self.evaluate(value, local),
            _ => {
                let value = self.value(value)?;
                self.store(place, value, line)
            }
        }
    }

    fn store_register(&mut self, place: Place, register: u8, line: u32) -> Result<()> {
        self.store(place, Value { source: place.target, register: Some(register) }, line)
    }

    fn store(&mut self, place: Place, value: Value, line: u32) -> Result<()> {
        let (free, target) = (self.free, self.expr(place.target));
        self.locate(line, target.span);
        if let Some([table, key]) = place.field {
            self.set(table, key, value)?;
        } else {
            let value = self.load(value)?;
            match (target.kind, self.plain_local(place.target)) {
                (_, Some(local)) => self.emit_move(local, value),
                (ExprKind::Local(cell), _) => {
                    self.emit(Opcode::SetCell, self.register_of(cell), value, 0);
                }
                (ExprKind::Upvalue(index, _), _) => self.emit(Opcode::SetUpvalue, value, index, 0),
                _ => unreachable!("the parser lets only variables and fields be assigned"),
            }
        }
        self.free = free;
        Ok(())
    }

    pub(super) fn set(&mut self, table: Value, key: Value, value: Value) -> Result<()> {
        let literal: Option<Literal> = self.expr(value.source).literal();
        let (opcode, a, c, k) = match (self.key(key.source), literal) {
            (Key::Name(name), _) => {
                (Opcode::SetField, self.load(value)?, 0, self.name_constant(name))
            }
            (Key::Item(item), _) => (Opcode::SetItem, self.load(value)?, 0, item),
            (Key::Other, None) => (Opcode::SetIndex, self.load(value)?, self.load(key)?, 0),
            (Key::Other, Some(literal)) => {
                (Opcode::SetIndexConst, 0, self.load(key)?, self.constant(literal))
            }
        };
        let (opcode, b) = match self.unloaded_upvalue(table) {
            Some(index) if opcode == Opcode::SetField => (Opcode::SetUpField, index),
            _ => (opcode, self.load_named(table)?),
        };
        self.emit_k(opcode, a, b, c, k);
        Ok(())
    }
}
