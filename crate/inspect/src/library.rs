//! Steps for what the library does: calls, raw access, output, loading and `require`.

use super::tracer::{Kind, Tracer, mark};
use crate::heap::{Closure, Event, Gc, Value};
use crate::vm::{Attempt, Intrinsic, OpenMode, RequirePhase, Vm};

/// A step holds the start of what one call wrote, up to this size.
const MAX_OUTPUT: usize = 1 << 16;

impl Tracer {
    /// Calls of the library are routine, unless control passes to another coroutine.
    fn native_marks(&self, vm: &Vm) -> u32 {
        let name = self.out.library.get(vm.frame().function());
        mark::quiet_if(!matches!(name, Some(b"coroutine.resume" | b"coroutine.yield")))
    }

    pub(super) fn start_native(&mut self, vm: &mut Vm, arguments: &[Value]) {
        self.begin(vm, Kind::Call, self.native_marks(vm));
        self.write_call(vm, "arguments", arguments).end_object();
    }

    pub(super) fn finish_native(&mut self, vm: &mut Vm, values: &[Value]) {
        let call = vm.top_activation();
        let intrinsic = call.function().as_native().map_or(Intrinsic::None, |it| it.intrinsic());
        let (operation, event, count) = match intrinsic {
            Intrinsic::RawGet => ("rawget", Event::Index, 2),
            Intrinsic::RawSet => ("rawset", Event::NewIndex, 3),
            Intrinsic::RawEqual => ("rawequal", Event::Eq, 2),
            Intrinsic::RawLen => ("rawlen", Event::Len, 1),
            Intrinsic::Next => ("next", Event::Pairs, 1),
            _ => {
                if intrinsic == Intrinsic::SetMetatable {
                    self.set_metatable(vm, call.register(0));
                }
                self.begin(vm, Kind::Return, self.native_marks(vm));
                self.write_call(vm, "values", values).end_object();
                return;
            }
        };
        let arguments: Vec<_> = (0..count).map(|index| call.register(index)).collect();
        let metatable = vm.heap.metatable_of(arguments[0]);
        let handler = vm.heap.metamethod(arguments[0], event);
        let is_routine = event == Event::Pairs && metatable.is_none();
        let out = self.begin(vm, Kind::Raw, mark::quiet_if(is_routine));
        out.word("operation", operation).word("event", event.name());
        out.preview(vm, "object", arguments[0]).optional(vm, "bypassed", handler);
        if let Some(metatable) = metatable {
            out.preview(vm, "metatable", metatable.into());
        }
        out.list(vm, "arguments", &arguments).list(vm, "values", values).end_object();
    }

    pub(super) fn write(&mut self, vm: &mut Vm, is_stderr: bool, bytes: &[u8]) {
        if is_stderr != self.unwritten.0 {
            self.flush_output(vm);
        }
        let room = MAX_OUTPUT.saturating_sub(self.unwritten.1.len());
        self.unwritten.0 = is_stderr;
        self.unwritten.1.extend(&bytes[..bytes.len().min(room)]);
    }

    /// The writes of one call make one step.
    #[inline]
    pub(super) fn flush_output(&mut self, vm: &mut Vm) {
        if !self.unwritten.1.is_empty() {
            self.write_output(vm);
        }
    }

    fn write_output(&mut self, vm: &mut Vm) {
        let (is_stderr, bytes) = std::mem::take(&mut self.unwritten);
        let stream = if is_stderr { "stderr" } else { "stdout" };
        self.output.object().number("step", self.steps as usize).word("stream", stream);
        self.output.text("text", &bytes).end_object();
        self.begin(vm, Kind::Output, mark::AFTER)
            .word("stream", stream)
            .text("output", &bytes)
            .end_object();
    }

    pub(super) fn load(
        &mut self,
        vm: &mut Vm,
        closure: Gc<Closure>,
        replaced: Option<(usize, Value)>,
    ) {
        let chunk = self.chunks.function(closure.code(), vm.version()).chunk;
        let cell = closure.cells().get(replaced.map_or(0, |(index, _)| index));
        let out = self.begin(vm, Kind::Load, mark::AFTER);
        out.number("loaded", chunk as usize);
        out.value(vm, "callee", closure.into());
        out.preview(vm, "environment", cell.map(|cell| cell.get()).into());
        if let Some((_, old)) = replaced {
            out.preview(vm, "previous", old);
        }
        out.end_object();
    }

    pub(super) fn replace_upvalue(
        &mut self,
        vm: &mut Vm,
        function: Value,
        index: usize,
        old: Value,
    ) {
        let Some(closure) = function.as_closure() else { return };
        let code = closure.code();
        if code.prototype.captures.get(index).is_some_and(|it| it.name.as_deref() == Some("_ENV")) {
            self.load(vm, closure, Some((index, old)));
        }
    }

    pub(super) fn require(
        &mut self,
        vm: &mut Vm,
        phase: RequirePhase,
        module: Value,
        value: Value,
    ) {
        let name = module.as_string().map_or(&[][..], |name| name.bytes());
        let (kind, key, word) = match phase {
            RequirePhase::Cache => (Kind::Require, "phase", "cache"),
            RequirePhase::Loader => (Kind::Require, "phase", "loader"),
            RequirePhase::Done => (Kind::Require, "phase", "done"),
            // The library's own have told of each attempt.
            RequirePhase::Searched(searcher) if self.out.library.get(searcher).is_some() => return,
            RequirePhase::Searched(_) => (Kind::Search, "searcher", "custom"),
        };
        let marks = if word == "done" { mark::AFTER } else { 0 };
        let out = self.begin(vm, kind, marks);
        out.word(key, word).text("module", name);
        out.flag(
            "found",
            if kind == Kind::Search { value.is_function() } else { value.is_truthy() },
        );
        out.value(vm, "value", value).end_object();
    }

    pub(super) fn search(&mut self, vm: &mut Vm, attempt: Attempt) {
        let out = self.begin(vm, Kind::Search, 0);
        out.word("searcher", attempt.searcher)
            .text("module", attempt.module)
            .flag("found", attempt.is_found);
        let Attempt { template, path, symbol, untried, .. } = attempt;
        for (key, text) in [("template", template), ("path", path), ("symbol", symbol)] {
            if !text.is_empty() {
                out.text(key, text);
            }
        }
        if !untried.is_empty() && !out.is_muted {
            out.key("shadows").array();
            for other in untried.split(|&byte| byte == b';').filter(|&other| other != path) {
                if vm.host.files().open(other, OpenMode::from_letter(b'r'), 0).is_ok() {
                    out.string(other);
                }
            }
            out.end_array();
        }
        out.end_object();
    }
}
