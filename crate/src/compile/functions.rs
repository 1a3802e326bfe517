//! Whole functions: their parameters, their captures, and closures of them.

use std::rc::Rc;

use super::Generator;
use super::emit::GLUE;
use crate::bytecode::{Capture, CaptureSource, Opcode, Prototype};
use crate::syntax::Result;
use crate::syntax::ast::{ExprId, ExprKind, Function, Id, VariableId};

impl Generator<'_> {
    pub(super) fn generate(mut self, enclosing: Option<&Function>) -> Result<Prototype> {
        let function = self.function;
        let scope = self.enter_scope();
        self.receive_parameters()?;
        self.statements(function.body)?;
        self.locate(function.end_line, function.end_span);
        self.emit_return(self.free, 0)?;
        self.forget_scope(scope);
        self.resolve_jumps();
        Ok(Prototype {
            captures: function.upvalues.iter().map(|&id| self.capture(id, enclosing)).collect(),
            parameters: function.parameters.len() as u8,
            is_vararg: function.is_vararg,
            first_line: function.first_line,
            last_line: function.last_line,
            ..self.prototype
        })
    }

    fn receive_parameters(&mut self) -> Result<()> {
        let Function { parameters, vararg_table, .. } = *self.function;
        let first = self.reserve(parameters.len())?;
        self.declare_all(parameters, first);
        self.line = GLUE;
        self.move_into_cells(parameters);
        if let Some(id) = vararg_table {
            let (variable, register) = (&self.unit.tree.variables[id], self.reserve(1)?);
            self.span = variable.span;
            if variable.whole_uses > 0 {
                self.emit(Opcode::VarargPack, register, 0, 0);
            } else {
                self.emit_nils(register, 1);
            }
            self.declare(id, register);
            self.move_into_cell(id);
        }
        Ok(())
    }

    fn capture(&self, id: VariableId, enclosing: Option<&Function>) -> Capture {
        let variable = &self.unit.tree.variables[id];
        let index = enclosing.map_or(Some(0), |outer| outer.upvalues.iter().position(|&u| u == id));
        let source = match index {
            Some(index) => CaptureSource::Upvalue(index as u8),
            None => CaptureSource::Register(self.register_of(id)),
        };
        let name = Some(self.unit.symbols.name(variable.name).into());
        Capture { source, name, varies: variable.varies }
    }

    pub(super) fn closure(&mut self, function: Id<Function>, to: u8) -> Result<()> {
        let inner = Generator::new(self.unit, self.shared, &self.unit.tree.functions[function]);
        let prototype = Rc::new(inner.generate(Some(self.function))?);
        self.emit_k(Opcode::Closure, to, 0, 0, self.prototype.functions.len() as i32);
        self.prototype.functions.push(prototype);
        Ok(())
    }

    pub(super) fn local_function(&mut self, variable: VariableId, value: ExprId) -> Result<()> {
        let is_recursive = matches!(self.expr(value).kind, ExprKind::Function(function)
            if self.unit.tree.functions[function].upvalues.contains(&variable));
        if !is_recursive {
            let register = self.push(value)?;
            self.declare(variable, register);
            self.move_into_cell(variable);
            return Ok(());
        }
        // The closure captures its own cell, so that has to exist first.
        self.locate_at(value);
        let cell = self.reserve(1)?;
        self.shared.registers[variable.index()] = cell;
        self.emit(Opcode::LoadNil, cell, 1, 0);
        self.move_into_cell(variable);
        let closure = self.push(value)?;
        self.emit(Opcode::SetCell, cell, closure, 0);
        self.free = closure;
        self.declare(variable, cell);
        Ok(())
    }
}
