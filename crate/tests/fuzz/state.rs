//! Runs a script in a new state that can reach nothing outside it.

use std::cell::RefCell;
use std::rc::Rc;

use lunette::Version;
use lunette::stdlib::{self, Chunk, Library, MemoryFiles};
use lunette::vm::{FileSystem, Host, Status, Vm};

#[derive(Clone, Copy)]
pub struct Limits {
    /// The fuel between two pauses, and the number of pauses.
    pub slice: u32,
    pub slices: u64,
    pub collects_often: bool,
}

impl Limits {
    pub const NONE: Self = Self { slice: 100_000, slices: u64::MAX, collects_often: false };
}

struct Recorder {
    output: Rc<RefCell<Vec<u8>>>,
    files: MemoryFiles,
}

impl Host for Recorder {
    fn write_stdout(&mut self, bytes: &[u8]) {
        self.output.borrow_mut().extend(bytes);
    }

    fn write_stderr(&mut self, _: &[u8]) {}

    fn entropy(&mut self) -> u64 {
        0
    }

    fn time(&mut self) -> i64 {
        0
    }

    fn clock(&mut self) -> f64 {
        0.0
    }

    fn files(&mut self) -> &mut dyn FileSystem {
        &mut self.files
    }
}

/// What the script printed, and then why it stopped, unless it finished.
pub fn run(source: &str, version: Version, limits: Limits) -> String {
    use Library::{Base, Coroutine, Math, Table, Utf8};
    let output = Rc::default();
    let host = Recorder { output: Rc::clone(&output), files: MemoryFiles::default() };
    let mut vm = Vm::new(version, 1, Box::new(host)).unwrap();
    stdlib::open(&mut vm, &[Base, Coroutine, Math, Library::String, Table, Utf8]).unwrap();
    let (source, name) = (vm.string(source).unwrap(), vm.string("=fuzz").unwrap());
    let globals = vm.globals.into();
    let main = stdlib::load(&mut vm, Chunk { source, name, mode: b"t", is_file: false }, globals);
    let run = vm.new_run(main.unwrap().into(), &[]).unwrap();
    vm.heap.pin(run.object());
    vm.heap.set_memory_limit(64 << 20);
    vm.heap.pace.stress = limits.collects_often;
    vm.heap.schedule_collection();
    let ending = (0..limits.slices).find_map(|_| {
        vm.heap.fuel.refill(limits.slice);
        match vm.resume(run) {
            Status::OutOfFuel => None,
            Status::Finished(_) => Some(&[][..]),
            Status::Failed(error) => Some(error.as_string().map_or(&b"error"[..], |it| it.bytes())),
            _ => Some(b"waiting"),
        }
    });
    output.borrow_mut().extend(ending.unwrap_or(b"out of fuel\n"));
    String::from_utf8_lossy(&output.take()).into_owned()
}
