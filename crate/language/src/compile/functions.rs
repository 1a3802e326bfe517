//! Whole functions: their parameters, their captures, and closures of them.

use std::rc::Rc;

use super::Generator;
use super::emit::{GLUE, LabelSite};
use crate::bytecode::{Capture, CaptureSource, Opcode, Prototype};
use crate::syntax::Result;
use crate::syntax::ast::{ExprId, ExprKind, Function, Id, VariableId};

/// Empties a buffer into a vector with hardly any spare room.
fn detach<T>(buffer: &mut Vec<T>) -> Vec<T> {
    const WORTH_KEEPING: usize = 4096;
    const SMALLEST: usize = 4;
    if buffer.len() > WORTH_KEEPING {
        buffer.shrink_to_fit();
    } else if buffer.capacity() > SMALLEST || buffer.is_empty() {
        return buffer.split_off(0);
    }
    std::mem::take(buffer)
}

impl Generator<'_> {
    pub(super) fn generate(
        &mut self,
        id: Id<Function>,
        outer: Option<&Function>,
    ) -> Result<Prototype> {
        let function = &self.tree.functions[id];
        self.function = function;
        self.constants.clear();
        self.labels.clear();
        self.labels.resize(function.labels as usize, LabelSite::default());
        (self.last_label, self.labels_passed) = (None, 0);

        let scope = self.enter_scope();
        self.receive_parameters()?;
        self.statements(function.body)?;
        self.locate(function.end_line, function.end_span);
        self.emit_return(self.free, 0)?;
        self.forget_scope(scope);
        self.resolve_jumps();

        let draft = &mut self.prototype;
        Ok(Prototype {
            code: detach(&mut draft.code),
            constants: detach(&mut draft.constants),
            templates: detach(&mut draft.templates),
            lines: detach(&mut draft.lines),
            spans: detach(&mut draft.spans),
            locals: detach(&mut draft.locals),
            operand_names: detach(&mut draft.operand_names),
            registers: std::mem::take(&mut draft.registers),
            parameters: function.parameters.len() as u8,
            is_vararg: function.is_vararg,
            first_line: function.first_line,
            last_line: function.last_line,
            captures: function.upvalues.iter().map(|&id| self.capture(id, outer)).collect(),
            // Last, because it reuses the buffers.
            functions: self.generate_inner(function)?,
        })
    }

    fn generate_inner(&mut self, outer: &Function) -> Result<Vec<Rc<Prototype>>> {
        let mut prototypes = Vec::with_capacity(self.inner_functions.len());
        for id in detach(&mut self.inner_functions) {
            prototypes.push(Rc::new(self.generate(id, Some(outer))?));
        }
        Ok(prototypes)
    }

    fn receive_parameters(&mut self) -> Result<()> {
        let Function { parameters, vararg_table, .. } = *self.function;
        let first = self.reserve(parameters.len())?;
        self.declare_all(parameters, first);
        self.move_into_cells(parameters);
        if let Some(id) = vararg_table {
            let (variable, register) = (&self.tree.variables[id], self.reserve(1)?);
            self.locate(GLUE, variable.span);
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

    fn capture(&mut self, id: VariableId, enclosing: Option<&Function>) -> Capture {
        let variable = &self.tree.variables[id];
        let index = enclosing.map_or(Some(0), |outer| outer.upvalues.iter().position(|&u| u == id));
        let source = match index {
            Some(index) => CaptureSource::Upvalue(index as u8),
            None => CaptureSource::Register(self.register_of(id)),
        };
        let name = Some(self.variable_name(id));
        Capture { source, name, varies: variable.varies }
    }

    pub(super) fn closure(&mut self, function: Id<Function>, to: u8) {
        self.emit_k(Opcode::Closure, to, 0, 0, self.inner_functions.len() as i32);
        self.inner_functions.push(function);
    }

    pub(super) fn local_function(&mut self, variable: VariableId, value: ExprId) -> Result<()> {
        let is_recursive = matches!(self.expr(value).kind, ExprKind::Function(function)
            if self.tree.functions[function].upvalues.contains(&variable));
        if !is_recursive {
            let register = self.push(value)?;
            self.declare(variable, register);
            self.move_into_cell(variable);
            return Ok(());
        }
        // The closure captures its own cell, so that has to exist first.
        self.locate_at(value);
        let cell = self.reserve(1)?;
        self.registers[variable.index()] = cell;
        self.emit(Opcode::LoadNil, cell, 1, 0);
        self.move_into_cell(variable);
        let closure = self.push(value)?;
        self.emit(Opcode::SetCell, cell, closure, 0);
        self.free = closure;
        self.declare(variable, cell);
        Ok(())
    }
}
