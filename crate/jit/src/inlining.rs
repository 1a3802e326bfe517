//! Compiling small callees in place, and returning.

use wasm_encoder::ValType;

use super::analysis_of;
use super::calls::CallSite;
use super::emitter::{Emitter, ORIGIN, Scope};
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::{Open, Operand};
use crate::bytecode::{OPEN, Opcode};
use crate::vm::CodeRef;
use crate::vm::frame_flag::TAIL;

/// In instructions: a callee that is no larger than its call, the largest, and all of a unit's.
const TINY: usize = 12;
const MAX_CALLEE: usize = 70;
const BUDGET: usize = 200;
/// A unit of this many bytes takes the engine so long to optimise that it should not grow.
const MAX_BODY: usize = 5000;
const MAX_DEPTH: usize = 6;
const MAX_SLOTS: usize = 1000;

impl Emitter<'_> {
    pub fn is_worth_inlining(&self, code: CodeRef, site: &CallSite) -> bool {
        let len = code.ops().len();
        let budget = if len <= TINY { 2 * BUDGET } else { BUDGET };
        let is_recursive =
            self.nesting.contains(&code) || (code == self.request.code && len > TINY + 4);
        // An exit could not say where a frame is whose varargs were never counted.
        let moves_own_frame =
            site.is_tail && self.scope().linkage.is_none() && self.request.code.is_vararg;
        let is_simple = |analysis: &super::analysis::Analysis| {
            analysis.loops.is_empty() && !analysis.has_closing_variables
        };
        site.end.is_some_and(|end| end < MAX_SLOTS)
            && (1..=MAX_CALLEE).contains(&len)
            && self.inlined + len <= budget
            && self.nesting.len() < MAX_DEPTH
            && (len <= TINY || self.body.len() < MAX_BODY)
            && !is_recursive
            && !moves_own_frame
            && is_simple(&analysis_of(code))
    }

    /// Moves a tail call to the origin of the scope that it ends, and gives that scope.
    fn take_over_scope(&mut self, site: &mut CallSite) -> Scope {
        let scope = self.scopes.pop().expect("a call is in a scope");
        if let Some(end) = site.end {
            let values: Vec<Operand> = (site.origin..end).map(|slot| self.read(slot)).collect();
            self.state.registers.truncate(scope.origin);
            values
                .iter()
                .enumerate()
                .for_each(|(index, &value)| self.write(scope.origin + index, value));
            site.end = Some(scope.origin + values.len());
        } else {
            self.move_list(site.origin, scope.origin, OPEN);
        }
        site.origin = scope.origin;
        let indirections = site.linkage.link.indirections;
        site.linkage = scope.linkage.unwrap_or(site.linkage);
        site.linkage.link.flags |= TAIL;
        site.linkage.link.indirections = indirections;
        scope
    }

    /// Moves a list whose end is in `Cursor::top` down, as `wanted` values.
    fn move_list(&mut self, first: usize, target: usize, wanted: u8) {
        self.push_vm();
        self.push_list(first, None);
        self.push_address(target).i32_const(wanted.into());
        self.call(helper!(copy_values(_, _, _, _, _))).drop();
        self.state.registers.truncate(target);
        self.receive(target, wanted);
    }

    /// A tail call from an inlined function, whose own caller makes it.
    pub fn leave_scope_by_call(&mut self, mut site: CallSite) {
        let scope = self.take_over_scope(&mut site);
        self.call_out(site);
        self.list_start = scope.origin;
        scope.return_label.into_iter().for_each(|label| self.branch(label, false));
        self.scopes.push(scope);
    }

    pub fn inline(&mut self, code: CodeRef, mut site: CallSite) {
        let replaced = site.is_tail.then(|| self.take_over_scope(&mut site));
        let (origin, parameters) = (site.origin, usize::from(code.parameters));
        let count = site.end.map_or(0, |end| end - origin - 1);
        self.state.registers.truncate(origin + 1 + count);
        self.state.open = None;
        (count..parameters).for_each(|index| self.write_nil(origin + 1 + index));
        let shift = if code.is_vararg { count.max(parameters) + 1 } else { 0 };
        for index in (0..=parameters).filter(|_| code.is_vararg) {
            self.copy(origin + index, origin + shift + index);
            self.write_nil(origin + index);
        }
        let return_label =
            replaced.as_ref().map_or_else(|| Some(self.open_label(None)), |it| it.return_label);
        self.embed(code.object());
        self.inlined += code.ops().len();
        self.inlined_cost += code.cost;
        self.nesting.push(code);
        self.scopes.push(Scope {
            code,
            analysis: analysis_of(code),
            base: origin + shift + 1,
            origin,
            pc: 0,
            linkage: Some(site.linkage),
            varargs: Some(count.saturating_sub(parameters)),
            return_label,
            first_label: self.labels.len(),
        });
        self.reach(self.slot(code.prototype.registers));
        self.range(0, code.ops().len(), false);
        self.scopes.pop();
        self.nesting.pop();
        self.is_reachable = false;
        match replaced {
            Some(scope) => self.scopes.push(scope),
            None => {
                self.list_start = origin;
                self.close_label();
            }
        }
    }

    pub fn return_instruction(&mut self, first: usize) {
        let instruction = self.instruction();
        if instruction.opcode == Opcode::ReturnClosing {
            self.close_variables(self.scope().base);
        }
        let end = self.list_end(
            first,
            if instruction.opcode == Opcode::ReturnOne { 1 } else { instruction.b },
        );
        let Scope { origin, linkage, return_label, .. } = *self.scope();
        let (Some(label), Some(linkage)) = (return_label, linkage) else {
            return self.leave_unit(first, end);
        };
        match end {
            Some(end) => {
                let values: Vec<Operand> = (first..end).map(|slot| self.read(slot)).collect();
                self.deliver(origin, &values, linkage.link.wanted);
            }
            None => self.move_list(first, origin, linkage.link.wanted),
        }
        if linkage.link.wanted != OPEN {
            self.state.open = None;
        }
        self.branch(label, false);
    }

    /// Makes `values` the results of a call at `origin`.
    pub fn deliver(&mut self, origin: usize, values: &[Operand], wanted: u8) {
        let count = if wanted == OPEN { values.len() } else { wanted.into() };
        self.state.registers.truncate(origin);
        self.reach(origin + count);
        for index in 0..count {
            match values.get(index) {
                Some(&value) => self.write(origin + index, value),
                None => self.write_nil(origin + index),
            }
        }
        self.state.open = (wanted == OPEN).then_some(Open::Slot(origin + count));
    }

    fn leave_unit(&mut self, first: usize, end: Option<usize>) {
        match end {
            Some(end) => {
                let values: Vec<Operand> = (first..end).map(|slot| self.read(slot)).collect();
                let origin = if self.request.code.is_vararg {
                    self.push_origin();
                    self.keep(ValType::I32)
                } else {
                    ORIGIN
                };
                for (index, &value) in values.iter().enumerate() {
                    self.store(Address(origin, Address::of_slot(index).1), PLAIN, value);
                }
                self.push_word(values.len());
            }
            None => {
                self.push_list(first, None);
                self.push_origin();
                self.call(helper!(return_values(_, _, _)));
            }
        }
        self.out().return_();
        self.is_reachable = false;
    }
}
