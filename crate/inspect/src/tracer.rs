//! Turns what the VM does into steps.
//!
//! A *tick* is a moment at which the run can stop: before an instruction, and at each end of a
//! native. Every step names the tick whose state goes with it.

use std::ops::Range;
use std::rc::Rc;

use super::chunks::{Chunks, Function};
use super::dispatch::Dispatches;
use super::json::Json;
use super::names::{self, LibraryNames, PARAMETER_RANK};
use super::values::Writer;
use crate::bytecode::{Constant, Instruction, Opcode, Operand};
use crate::heap::{Event, Value};
use crate::syntax::EnvironmentKind;
use crate::vm::{
    Activation, CodeRef, Moment, Observer, Sight, ThreadRef, Vm, event_of, frame_flag,
};

/// In the order of the package's `stepKinds`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Line,
    Call,
    Return,
    Output,
    Error,
    Load,
    Env,
    Meta,
    Raw,
    Search,
    Require,
}

/// The bits that go with a step's kind.
pub(super) mod mark {
    /// Of no interest to most readers, such as looking up `print`.
    pub const QUIET: u32 = 1 << 8;
    /// Another round of a metamethod that triggers itself.
    pub const FOLDED: u32 = 1 << 9;
    /// Goes with the coming tick, and not the last one.
    pub const AFTER: u32 = 1 << 10;

    pub fn quiet_if(condition: bool) -> u32 {
        if condition { QUIET } else { 0 }
    }
}

#[derive(Clone, Default)]
pub struct Pace {
    /// The tick to stop at. With none, the run stops whenever there are steps to read.
    pub stop: Option<u32>,
    /// The steps to write in full.
    pub detailed: Range<u32>,
}

pub struct Tracer {
    pub pace: Pace,
    pub(super) chunks: Chunks,
    pub(super) out: Writer,
    pub(super) dispatches: Dispatches,
    pub(super) steps: u32,
    pub(super) unwritten: (bool, Vec<u8>),
    /// All that was written, each piece with its step.
    pub(super) output: Json,
    ticks: u32,
    /// The chunk and line of the last step, for one that no Lua code has caused.
    place: (u32, u32),
    has_failed: bool,
    /// Five numbers for each step: its kind and marks, chunk, line, depth and tick.
    outlines: Vec<u32>,
    /// The function that ran last, by the address of its prototype.
    running: Option<(usize, Rc<Function>)>,
    /// The running thread's address, and how many frames are under its own.
    thread: (usize, u32),
    /// The depth, the following instruction and the line, as of the last instruction.
    last: (u32, usize, u32),
}

/// The innermost Lua call, in this thread or in one that is waiting for it.
fn lua_caller(vm: &mut Vm) -> Option<Activation> {
    let mut threads = std::iter::successors(Some(vm.thread()), |thread| thread.resumer());
    threads.find_map(|thread| vm.activations(thread).find(|call| call.closure().is_some()))
}

fn frames_under(vm: &mut Vm, thread: ThreadRef) -> u32 {
    let threads = std::iter::successors(thread.resumer(), |thread| thread.resumer());
    threads.filter_map(|thread| Some(vm.activations(thread).next()?.depth() as u32)).sum()
}

impl Tracer {
    pub fn new(library: Rc<LibraryNames>) -> Self {
        Self {
            pace: Pace::default(),
            chunks: Chunks::default(),
            out: Writer::new(library, false),
            dispatches: Dispatches::default(),
            steps: 0,
            unwritten: (false, Vec::new()),
            output: Json::default(),
            ticks: 0,
            place: (0, 0),
            has_failed: false,
            outlines: Vec::new(),
            running: None,
            thread: (0, 0),
            last: (0, 0, 0),
        }
    }

    /// The outline of each new step, and then how many ticks and steps there have been.
    pub fn take_outlines(&mut self) -> Vec<u32> {
        self.outlines.extend([self.ticks, self.steps]);
        std::mem::take(&mut self.outlines)
    }

    /// Three arrays: the new chunks, the steps written in full, and the output.
    pub fn take_details(&mut self) -> Vec<u8> {
        let [chunks, steps, output] =
            [self.chunks.news.take(), self.out.take(), self.output.take()];
        [b"[", &chunks[..], b",", &steps, b",", &output, b"]"].concat()
    }

    /// Counts the frames of the threads that are waiting for this one, too.
    pub(super) fn depth(&self, vm: &Vm) -> u32 {
        self.thread.1 + vm.depth() as u32
    }

    fn function(&mut self, vm: &Vm, code: CodeRef) -> &Rc<Function> {
        let address = Rc::as_ptr(&code.prototype) as usize;
        self.running.take_if(|running| running.0 != address);
        let find = || (address, self.chunks.function(code, vm.version()));
        &self.running.get_or_insert_with(find).1
    }

    /// Starts a step at the instruction that is running, or that called the running native.
    #[inline(never)]
    pub(super) fn begin(&mut self, vm: &mut Vm, kind: Kind, marks: u32) -> &mut Writer {
        let site = lua_caller(vm).and_then(|call| Some((call.closure()?.code(), call.pc()?)));
        self.begin_at(vm, kind, marks, site, None)
    }

    /// A step with a `whole_line` is about that line, and has no span of its own.
    fn begin_at(
        &mut self,
        vm: &mut Vm,
        kind: Kind,
        marks: u32,
        site: Option<(CodeRef, usize)>,
        whole_line: Option<u32>,
    ) -> &mut Writer {
        self.flush_output(vm);
        let depth = self.depth(vm);
        let marks = marks | self.dispatches.marks();
        self.out.is_muted = !self.pace.detailed.contains(&self.steps);
        self.out.object();
        let (mut chunk, mut line) = self.place;
        if let Some((code, pc)) = site {
            let function = self.function(vm, code).clone();
            chunk = function.chunk;
            line = whole_line.or_else(|| code.prototype.line_at(pc)).unwrap_or(0);
            self.out.number("function", function.number).number("pc", pc);
            let span = code.prototype.spans.get(pc).filter(|_| whole_line.is_none());
            function.offsets.write(&mut self.out, "span", span.copied());
        }
        self.place = (chunk, line);
        let tick = self.ticks.wrapping_add((marks & mark::AFTER != 0).into());
        self.outlines.extend([kind as u32 | marks, chunk, line, depth, tick]);
        self.steps = self.steps.wrapping_add(1);
        self.dispatches.write_context(&mut self.out);
        let thread = vm.thread();
        if !thread.is_main {
            self.out.value(vm, "coroutine", thread.into());
        }
        &mut self.out
    }

    /// Control has passed to another thread if the running one is not the last that was seen.
    fn follow_thread(&mut self, vm: &mut Vm) {
        let thread = vm.thread();
        if thread.address() != self.thread.0 {
            self.thread = (thread.address(), frames_under(vm, thread));
            self.last.0 = u32::MAX;
        }
    }

    fn before_instruction(&mut self, vm: &mut Vm, code: CodeRef, pc: usize) {
        let site = self.function(vm, code).sites[pc];
        let (depth, lines) = (self.depth(vm), &code.prototype.lines);
        let instruction = code.prototype.code[pc];
        if site.follows_binding {
            name_locals(vm, code, pc, depth);
        }
        if self.last.0 != depth {
            // A call has returned, to the middle of a line.
            let line = code.prototype.line_at(pc.saturating_sub(1));
            self.last = (depth, pc, line.unwrap_or(0));
        }
        if let Some(&line) = lines.get(pc).filter(|&&line| line != 0) {
            if pc < self.last.1 || line != self.last.2 {
                let out = self.begin_at(vm, Kind::Line, 0, Some((code, pc)), Some(line));
                if instruction.opcode == Opcode::Closure {
                    let function = &code.prototype.functions[instruction.k as usize];
                    out.number("defines", function.first_line as usize);
                }
                out.end_object();
            }
            self.last = (depth, pc + 1, line);
        }
        if let Some(binding) = site.environment {
            self.access_global(vm, code, pc, binding);
        }
        match instruction.opcode {
            Opcode::SetField | Opcode::SetUpField => {
                if let Constant::String(key) = &code.prototype.constants[instruction.k as usize] {
                    let value = vm.top_activation().register(instruction.a);
                    let table = indexed(vm, instruction);
                    names::name_field(vm, table, key, value, depth);
                }
            }
            // The compiler knows that these need no handler.
            Opcode::JumpEqInt | Opcode::JumpEqAtom => {
                let constant = match instruction.opcode {
                    Opcode::JumpEqInt => i64::from(instruction.k).into(),
                    _ => code.constants[instruction.k as usize],
                };
                let value = vm.top_activation().register(instruction.a);
                if super::dispatch::has_eq(vm, value) {
                    self.begin_at(
                        vm,
                        Kind::Meta,
                        mark::quiet_if(constant.is_nil()),
                        Some((code, pc)),
                        None,
                    );
                    self.write_comparison(vm, value, constant);
                }
            }
            Opcode::Return | Opcode::ReturnOne | Opcode::ReturnClosing => {
                if let Some(values) = vm.values_returned_at(pc) {
                    let is_routine = code.prototype.first_line == 0 && values.is_empty();
                    self.dispatches.before_return(depth);
                    self.begin_at(
                        vm,
                        Kind::Return,
                        mark::quiet_if(is_routine),
                        Some((code, pc)),
                        None,
                    );
                    self.write_call(vm, "values", values).end_object();
                }
            }
            _ => {}
        }
    }

    fn access_global(&mut self, vm: &mut Vm, code: CodeRef, pc: usize, binding: EnvironmentKind) {
        let (instruction, call) = (code.prototype.code[pc], vm.top_activation());
        let environment = indexed(vm, instruction);
        let name = match instruction.opcode.operands().c {
            Operand::In => call.register(instruction.c),
            _ => code.constants[instruction.k as usize],
        };
        let own = environment.as_table().map_or(Value::NIL, |table| table.get(name));
        let event = event_of(instruction.opcode).unwrap_or(Event::Index);
        let is_deferred = own.is_nil() && !vm.heap.metamethod(environment, event).is_nil();
        let (value, marks) = match (event, instruction.opcode) {
            (Event::Index, _) => {
                let is_check = code.prototype.code[pc + 1].opcode == Opcode::CheckUndefined;
                let is_usual =
                    environment.as_table() == Some(vm.globals) && self.is_library(vm, name, own);
                (own, mark::quiet_if(is_usual || (is_check && own.is_nil())))
            }
            (_, Opcode::SetIndexConst) => (code.constants[instruction.k as usize], 0),
            _ => (call.register(instruction.a), if is_deferred { 0 } else { mark::AFTER }),
        };
        let out = self.begin_at(vm, Kind::Env, marks, Some((code, pc)), None);
        out.text("name", name.as_string().map_or(b"?", |name| name.bytes()));
        out.word("access", if event == Event::Index { "read" } else { "write" });
        out.word("binding", ["upvalue", "local", "parameter"][binding as usize]);
        out.flag("found", !own.is_nil()).flag("deferred", is_deferred);
        out.preview(vm, "environment", environment).value(vm, "value", value).end_object();
    }

    /// Whether a global holds the part of the standard library that its name suggests.
    fn is_library(&self, vm: &mut Vm, name: Value, value: Value) -> bool {
        let Some(name) = name.as_string() else { return false };
        match value.as_table() {
            Some(table) => self.out.library.is_table(name.bytes(), table) || table == vm.globals,
            None => self.out.library.get(value) == Some(name.bytes()),
        }
    }

    fn enter(&mut self, vm: &mut Vm) {
        let Some(closure) = vm.frame().closure() else { return };
        let (code, call, depth) = (closure.code(), vm.top_activation(), self.depth(vm));
        let prototype = &code.prototype;
        self.last = (depth, 0, 0);
        let parameters = (0..prototype.parameters).map(|index| call.register(index));
        let arguments: Vec<_> = parameters.chain(call.frame().varargs().iter().copied()).collect();
        let line = Some(prototype.first_line).filter(|&line| line != 0).or(prototype.line_at(0));
        let marks = mark::AFTER | mark::quiet_if(self.steps == 0);
        self.begin_at(vm, Kind::Call, marks, Some((code, 0)), Some(line.unwrap_or(0)));
        self.write_call(vm, "arguments", &arguments).flag("tail", call.is_tail_call()).end_object();
    }

    /// The function of the top frame, with its arguments or results.
    pub(super) fn write_call(&mut self, vm: &mut Vm, key: &str, values: &[Value]) -> &mut Writer {
        let function = vm.frame().function();
        if let Some(event) = self.dispatches.event_handled_by(function, self.depth(vm)) {
            self.out.word("event", event.name());
        }
        self.out.value(vm, "callee", function).list(vm, key, values)
    }

    /// Whether the running native is one that the host uses to start the run or to report its end.
    fn is_hosts_own(&self, vm: &mut Vm) -> bool {
        (self.has_failed || (vm.thread().is_main && vm.depth() == 1))
            && self.out.library.get(vm.frame().function()).is_none()
    }

    fn raise(&mut self, vm: &mut Vm, error: Value) {
        self.dispatches.unfold();
        let thread = vm.thread();
        // The outermost call is the host's, which only reports the error.
        let catches =
            |call: Activation| call.frame().has(frame_flag::PROTECTED) && call.depth() > 1;
        let is_caught =
            !thread.is_main || vm.is_finalizing() || vm.activations(thread).any(catches);
        self.has_failed |= !is_caught;
        self.begin(vm, Kind::Error, 0)
            .value(vm, "value", error)
            .flag("caught", is_caught)
            .end_object();
    }
}

/// The table that an instruction is about to read or write.
fn indexed(vm: &mut Vm, instruction: Instruction) -> Value {
    let call = vm.top_activation();
    match (instruction.opcode.operands().b, call.closure()) {
        (Operand::Upvalue, Some(closure)) => closure.cells()[usize::from(instruction.b)].get(),
        _ => call.register(instruction.b),
    }
}

fn name_locals(vm: &mut Vm, code: CodeRef, pc: usize, depth: u32) {
    let (call, prototype) = (vm.top_activation(), &code.prototype);
    let assigned = prototype.code[pc.saturating_sub(1)].a;
    for local in prototype.locals_at(pc) {
        let is_new = local.start_pc as usize == pc || local.register == assigned;
        if is_new && !local.name.starts_with('(') && &*local.name != "_ENV" {
            let rank =
                depth + if local.register < prototype.parameters { PARAMETER_RANK } else { 0 };
            names::name(vm, call.register(local.register), rank, || local.name.clone().into());
        }
    }
}

impl Observer for Tracer {
    fn before_step(&mut self, vm: &mut Vm, moment: Moment) -> bool {
        self.follow_thread(vm);
        self.flush_output(vm);
        self.ticks = self.ticks.wrapping_add(1);
        self.dispatches.leave_down_to(self.depth(vm));
        match moment {
            Moment::Instruction(code, pc) => self.before_instruction(vm, code, pc),
            _ if self.is_hosts_own(vm) => {}
            Moment::NativeStart(arguments) => self.start_native(vm, arguments),
            Moment::NativeReturn(values) => self.finish_native(vm, values),
        }
        self.pace.stop.map_or(!self.outlines.is_empty(), |stop| stop == self.ticks)
    }

    fn see(&mut self, vm: &mut Vm, sight: Sight) {
        self.follow_thread(vm);
        match sight {
            Sight::Entered => self.enter(vm),
            Sight::Raised(_) if lua_caller(vm).is_none() => {}
            Sight::Raised(error) => self.raise(vm, error),
            Sight::Asked(question, handler) => self.hop(vm, question, handler),
            Sight::Compared(left, right) => self.compare(vm, left, right),
            Sight::Collected => self.clear_weak_tables(vm),
            Sight::Loaded(closure) => self.load(vm, closure, None),
            Sight::UpvalueReplaced(function, index, old) => {
                self.replace_upvalue(vm, function, index, old)
            }
            Sight::Wrote { is_stderr, bytes } => self.write(vm, is_stderr, bytes),
            Sight::Requiring(phase, module, value) => self.require(vm, phase, module, value),
            Sight::Searched(attempt) => self.search(vm, attempt),
        }
    }
}
