//! A state as JavaScript calls it. A method that gives a `usize` gives the address of its reply.

use wasm_bindgen::prelude::wasm_bindgen;

use super::decode::decode;
use super::encode::{MAX_KEPT, Reply};
use super::operations::{Operation, apply};
use super::protocol::{Refusal, answer, conversion, reply};
use super::services::{JsHost, Services};
use crate::Version;
use crate::engine::{Engine, Options, Progress, RunId};
use crate::heap::{OutOfMemory, Value, deadline};
use crate::jit::Stress;
use crate::stdlib::{self, Library, MemoryFiles};
use crate::vm::Host;

/// The bits of a new state's settings.
#[wasm_bindgen]
pub enum Setting {
    Lua54 = 1,
    Jit = 2,
    Resolver = 4,
    HostFiles = 8,
    Shell = 16,
    Safe = 32,
    IgnoreEnvironment = 64,
    StressCollector = 128,
    CompileEverything = 256,
    ForceExits = 512,
    CompileEarly = 1024,
}

#[wasm_bindgen]
pub struct State {
    pub(super) engine: Engine,
    pub(super) tracers: super::inspect::Tracers,
    files: MemoryFiles,
    has_host_files: bool,
    input: Vec<u8>,
    values: Vec<Value>,
    reply: Reply,
}

#[wasm_bindgen]
impl State {
    /// `libraries` has a bit for each of `Library::ALL`. Gives nothing if memory is too short.
    pub fn create(
        services: Services,
        settings: u32,
        libraries: u32,
        memory_limit: usize,
    ) -> Option<State> {
        let has = |setting: Setting| settings & setting as u32 != 0;
        let files = MemoryFiles::default();
        let memory_files = (!has(Setting::HostFiles)).then(|| files.clone());
        let mut host =
            JsHost { services, memory_files, has_shell: has(Setting::Shell), variables: None };
        let chosen = Library::ALL.iter().filter(|&&library| libraries >> library as u32 & 1 != 0);
        let options = Options {
            version: if has(Setting::Lua54) { Version::Lua54 } else { Version::Lua55 },
            seed: host.entropy() as u32,
            memory_limit,
            libraries: &chosen.copied().collect::<Vec<_>>(),
            is_confined: has(Setting::Safe),
            has_resolver: has(Setting::Resolver),
            ignores_environment: has(Setting::IgnoreEnvironment),
            stresses_collector: has(Setting::StressCollector),
        };
        let mut engine = Engine::new(&options, Box::new(host)).ok()?;
        if has(Setting::Jit) {
            let stress = Stress {
                compile_everything: has(Setting::CompileEverything),
                compile_early: has(Setting::CompileEarly),
                force_exits: has(Setting::ForceExits),
            };
            super::tier::install(&mut engine.vm, stress);
        }
        Some(Self {
            engine,
            tracers: Vec::new(),
            files,
            has_host_files: has(Setting::HostFiles) || has(Setting::Shell),
            input: Vec::new(),
            values: Vec::new(),
            reply: Reply::default(),
        })
    }

    /// The address of a new input buffer, or 0 if there is no room for it.
    pub fn input(&mut self, size: usize) -> usize {
        self.input = Vec::new();
        let fill = || {
            deadline::reserve(&mut self.input, size)?;
            deadline::pad(&mut self.input, size)
        };
        if deadline::watch(&self.engine.vm.clock(), fill).is_err() {
            self.input = Vec::new();
            return 0;
        }
        self.input.as_ptr() as usize
    }

    /// Replies with what an operation makes of the input.
    pub fn operate(&mut self, operation: Operation, conversion: u8) -> usize {
        self.engine.tidy();
        self.respond(0, &mut |engine, input, values, reply| {
            decode(engine, input, values)?;
            apply(engine, operation, values)?;
            reply.start(reply::VALUES, 0);
            reply.values(engine, values, conversion)
        })
    }

    /// Makes a run of the function and the arguments that an operation leaves.
    pub fn begin(&mut self, operation: Operation) -> usize {
        self.engine.tidy();
        self.respond(0, &mut |engine, input, values, reply| {
            decode(engine, input, values)?;
            apply(engine, operation, values)?;
            reply.start(reply::BEGUN, engine.begin(values)?);
            Ok(())
        })
    }

    /// Makes a run of a function and its arguments, and runs its first slice: most calls need no more.
    pub fn call(&mut self, fuel: u32, conversion: u8) -> usize {
        let Self { engine, input, values, .. } = self;
        engine.tidy();
        let begun = attempt(engine, &mut |engine| {
            decode(engine, input, values)?;
            Ok(engine.begin(values)?)
        });
        match begun {
            Ok(run) => self.resume(run, answer::NONE, fuel, conversion),
            Err(refusal) => self.refuse(refusal),
        }
    }

    /// The run that `call` has made, unless it has ended.
    #[wasm_bindgen(js_name = latestRun)]
    pub fn latest_run(&self) -> RunId {
        self.engine.latest_run()
    }

    /// Runs one slice. A refusal with a fuel of `u32::MAX` is of the answer, which is still due.
    pub fn resume(&mut self, run: RunId, answer: u8, fuel: u32, conversion: u8) -> usize {
        if let Err(refusal) = self.give_answer(run, answer) {
            return self.refuse(refusal);
        }
        let (progress, spent) = self.resume_observing(run, fuel);
        let address = self.respond(0, &mut |engine, _, _, reply| {
            describe(engine, run, progress, conversion, reply)
        });
        self.reply.set_fuel(spent);
        // The host's files are flushed only after it has delivered the output.
        if self.reply.kind() == reply::VALUES && !self.has_host_files {
            self.engine.end(run, false);
            self.reply.set_flag(reply::HAS_ENDED);
        }
        address
    }

    /// Replies with a bare report.
    pub fn report(&mut self, run: RunId) -> usize {
        self.reply.start(reply::RAISED, 0);
        self.reply.report(&self.engine.report(run, 0));
        self.reply.finish(&self.engine)
    }

    pub fn end(&mut self, run: RunId, was_cut_short: bool) {
        self.engine.end(run, was_cut_short);
        // Files in memory hold nothing back.
        if self.has_host_files {
            stdlib::flush_files(&mut self.engine.vm);
        }
    }

    pub fn release(&mut self, anchor: u32) {
        self.engine.anchors.release(&mut self.engine.vm, anchor);
    }

    /// No anchor has a higher number.
    #[wasm_bindgen(js_name = lastAnchor)]
    pub fn last_anchor(&self) -> usize {
        self.engine.anchors.last_number()
    }

    pub fn doubt(&mut self, host_value: u32) {
        self.engine.foreign.doubt(host_value);
    }

    #[wasm_bindgen(js_name = takeUnused)]
    pub fn take_unused(&mut self) -> Option<u32> {
        self.engine.foreign.take_unused()
    }

    #[wasm_bindgen(js_name = memoryUsed)]
    pub fn memory_used(&self) -> u32 {
        self.engine.vm.heap.bytes_used() as u32
    }

    #[wasm_bindgen(js_name = hasFinalizers)]
    pub fn has_finalizers(&self) -> bool {
        self.engine.vm.heap.has_finalizers()
    }

    #[wasm_bindgen(js_name = enableWarnings)]
    pub fn enable_warnings(&mut self) {
        self.engine.vm.set_warnings(true);
    }

    #[wasm_bindgen(js_name = setWorkingDirectory)]
    pub fn set_working_directory(&mut self, path: &[u8]) {
        self.files.set_working_directory(path);
    }

    #[wasm_bindgen(js_name = readFile)]
    pub fn read_file(&self, path: &[u8]) -> Option<Vec<u8>> {
        self.files.read(path)
    }

    /// With `library`, the file stands for that native library. Says whether there was room.
    #[wasm_bindgen(js_name = writeFile)]
    pub fn write_file(&mut self, path: &[u8], bytes: Vec<u8>, library: Option<u32>) -> bool {
        const OVERHEAD: usize = 256;
        let growth = (bytes.len() + path.len() + OVERHEAD).saturating_sub(self.files.size(path));
        let has_room = self.engine.retrying(|_| true, &mut |engine| {
            if engine.vm.heap.has_room(growth) { Ok(()) } else { Err(OutOfMemory) }
        });
        match library {
            _ if has_room.is_err() => return false,
            Some(number) => self.files.write_library(path, number),
            None => self.files.write(path, bytes),
        }
        self.engine.vm.charge_for_files().is_ok()
    }

    #[wasm_bindgen(js_name = deleteFile)]
    pub fn delete_file(&mut self, path: &[u8]) -> bool {
        self.files.delete(path) && self.engine.vm.charge_for_files().is_ok()
    }

    /// With a zero byte between paths.
    #[wasm_bindgen(js_name = listFiles)]
    pub fn list_files(&self) -> Vec<u8> {
        self.files.list().join(&0)
    }
}

type Responder<'a> =
    dyn FnMut(&mut Engine, &[u8], &mut Vec<Value>, &mut Reply) -> Result<(), Refusal> + 'a;

/// Does work for the host within the time limit, and again if a collection may make room for it.
#[inline(always)]
fn attempt<T>(
    engine: &mut Engine,
    work: &mut dyn FnMut(&mut Engine) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    deadline::watch(&engine.vm.clock(), || {
        let result = engine.retrying(Refusal::is_memory, work);
        result.map_err(|refusal| if deadline::has_passed() { Refusal::Overdue } else { refusal })
    })
}

impl State {
    fn respond(&mut self, number: u32, responder: &mut Responder) -> usize {
        let Self { engine, input, values, reply, .. } = self;
        let outcome = attempt(engine, &mut |engine| responder(engine, input, values, reply));
        if let Err(refusal) = outcome {
            let (code, detail, message) = refusal.parts();
            reply.start(reply::REFUSED, number);
            reply.put([code]);
            reply.u32(detail);
            // One string, or nil, always fits.
            _ = reply.values(engine, &[message], 0);
        }
        // JavaScript knows that a buffer this large is used once.
        if input.len() > MAX_KEPT {
            (*input, *values) = (Vec::new(), Vec::new());
        }
        reply.finish(engine)
    }

    /// Refuses the input, with nothing having run.
    fn refuse(&mut self, refusal: Refusal) -> usize {
        self.respond(u32::MAX, &mut |_, _, _, _| Err(refusal))
    }

    fn give_answer(&mut self, run: RunId, kind: u8) -> Result<(), Refusal> {
        let Self { engine, input, values, .. } = self;
        match kind {
            answer::WIND_UP => engine.wind_up(run),
            answer::INTERRUPT => engine.raise(run, b"interrupted!"),
            _ => {}
        }
        if !matches!(kind, answer::VALUES | answer::ERROR | answer::MESSAGE) {
            return Ok(());
        }
        match attempt(engine, &mut |engine| decode(engine, input, values)) {
            Ok(()) if kind == answer::ERROR => engine.answer(run, Err(values[0])),
            Ok(()) if kind == answer::MESSAGE => {
                engine.raise(run, values[0].as_string().map_or(b"", |text| text.bytes()));
            }
            Ok(()) => engine.answer(run, Ok(values)),
            Err(Refusal::Memory) => {
                let error = engine.vm.error_value(OutOfMemory.into());
                engine.answer(run, Err(error));
            }
            Err(refusal) => return Err(refusal),
        }
        Ok(())
    }
}

fn describe(
    engine: &mut Engine,
    run: RunId,
    progress: Progress,
    wanted: u8,
    reply: &mut Reply,
) -> Result<(), Refusal> {
    let (values, conversion) = match progress {
        Progress::OutOfFuel | Progress::Observed => {
            let is_observed = matches!(progress, Progress::Observed);
            reply.start(if is_observed { reply::OBSERVED } else { reply::OUT_OF_FUEL }, 0);
            return Ok(());
        }
        Progress::Finished { count } => {
            reply.start(reply::VALUES, 0);
            (engine.values(run, count), wanted)
        }
        Progress::Calls { function, count } => {
            reply.start(reply::CALLS, 0);
            reply.u32(function.number);
            (&engine.values(run, count)[..count - 1], function.convention)
        }
        Progress::Asks { request, count } => {
            reply.start(reply::ASKS, 0);
            reply.u32(request);
            (engine.values(run, count), 0)
        }
        Progress::Raised => {
            reply.start(reply::RAISED, 0);
            reply.report(&engine.report(run, 1));
            (engine.values(run, 1), 0)
        }
        Progress::Failed(error) => {
            reply.start(reply::FAILED, 0);
            reply.values(engine, &[error], wanted)?;
            let is_kept = wanted & conversion::KEEP_ERROR != 0 || error.as_table().is_none();
            return reply.values(engine, &[is_kept.then_some(error).into()], conversion::HANDLES);
        }
    };
    reply.values(engine, values, conversion)
}
