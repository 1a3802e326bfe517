//! The frames and objects of a run that has stopped.

use std::rc::Rc;

use super::Tracer;
use super::names::{LibraryNames, labels, raw_field};
use super::values::Writer;
use crate::heap::{Tag, Value};
use crate::vm::{Activation, LOADED_KEY, ThreadRef, Vm};

const MAX_VARARGS: usize = 200;

pub struct Inspector<'a> {
    vm: &'a mut Vm,
    out: Writer,
}

impl<'a> Inspector<'a> {
    pub fn new(vm: &'a mut Vm, library: Rc<LibraryNames>) -> Self {
        Self { vm, out: Writer::new(library, true) }
    }

    /// The object that a `ref` stands for, or nil. Only live objects have labels.
    pub fn resolve(&mut self, reference: usize) -> Value {
        labels(self.vm).get(reference).map(|label| label.object).into()
    }

    /// The object that steps give this `id`, or nil.
    pub fn numbered(&mut self, id: u32) -> Value {
        labels(self.vm).numbered(id).map(|label| label.object).into()
    }

    /// `value`, and what every script of the state shares.
    pub fn roots(mut self, value: Value) -> Vec<u8> {
        let (vm, out) = (self.vm, &mut self.out);
        out.object();
        out.value(vm, "value", value).value(vm, "globals", vm.globals.into());
        out.value(vm, "loaded", raw_field(vm.registry.into(), LOADED_KEY));
        out.optional(vm, "strings", vm.heap.metatable_of_type(Tag::String).into()).end_object();
        out.take()
    }

    /// Some of a table's entries, from a position that an earlier page gave; or a function's upvalues.
    pub fn contents(mut self, value: Value, mut position: usize, count: usize) -> Vec<u8> {
        self.out.object().key("entries").array();
        let mut is_cut = false;
        if let Some(table) = value.as_table() {
            for _ in 0..count {
                let Some((next, key, value)) = table.next_from(position) else { break };
                self.out.pair(self.vm, key, value);
                position = next;
            }
            is_cut = table.next_from(position).is_some();
        }
        self.out.end_array();
        if is_cut {
            self.out.number("next", position);
        }
        let metatable = self.vm.heap.metatable_of(value);
        self.out.optional(self.vm, "metatable", metatable.into());
        if let Some(thread) = value.as_thread() {
            self.out.word("status", self.vm.coroutine_status(thread).name());
        }
        self.write_upvalues(value);
        self.out.end_object();
        self.out.take()
    }

    fn write_variable(&mut self, name: &str, value: Value) {
        self.out.object().word("name", name);
        self.out.value(self.vm, "value", value).end_object();
    }

    fn write_upvalues(&mut self, function: Value) {
        self.out.key("upvalues").array();
        if let Some(closure) = function.as_closure() {
            for (capture, cell) in closure.code().prototype.captures.iter().zip(closure.cells()) {
                self.write_variable(capture.name.as_deref().unwrap_or("?"), cell.get());
            }
        }
        for &value in function.as_native().map_or(&[][..], |native| native.upvalues()) {
            self.write_variable("?", value);
        }
        self.out.end_array();
    }

    /// Some of the calls of a thread and of those that wait for it, innermost first.
    pub fn frames(
        mut self,
        tracer: &mut Tracer,
        thread: ThreadRef,
        skip: usize,
        count: usize,
    ) -> Vec<u8> {
        let mut index = 0;
        for thread in std::iter::successors(Some(thread), |thread| thread.resumer()) {
            for call in self.vm.activations(thread).take((skip + count).saturating_sub(index)) {
                if index >= skip {
                    let is_between = index == 0 && !thread.has_failed();
                    self.write_frame(
                        tracer,
                        call,
                        if is_between { call.next_pc() } else { call.pc() },
                    );
                    if !thread.is_main {
                        self.out.value(self.vm, "coroutine", thread.into());
                    }
                    self.out.end_object();
                }
                index += 1;
            }
        }
        self.out.take()
    }

    fn write_frame(&mut self, tracer: &mut Tracer, call: Activation, pc: Option<usize>) {
        self.out.object();
        self.out.value(self.vm, "callee", call.function()).key("locals").array();
        let (Some(closure), Some(pc)) = (call.closure(), pc) else {
            self.out.end_array().key("upvalues").array().end_array();
            return;
        };
        let code = closure.code();
        for local in code.prototype.locals_at(pc).filter(|local| !local.name.starts_with('(')) {
            self.write_variable(&local.name, call.register(local.register));
        }
        for (index, &value) in call.frame().varargs().iter().enumerate().take(MAX_VARARGS) {
            self.write_variable(&format!("...[{}]", index + 1), value);
        }
        self.out.end_array();
        self.write_upvalues(closure.into());
        let function = tracer.chunks.function(code, self.vm.version());
        self.out.number("chunk", function.chunk as usize);
        self.out.number("line", code.prototype.line_at(pc).unwrap_or(0) as usize);
    }
}
