//! What a state needs from the world outside it.

use super::{Errno, File, FileSystem, Sight, Vm};
use crate::heap::Allocated;

/// The codes of `Status::Waiting` that the standard library uses. A host's own start at `FIRST_FREE`.
pub mod request {
    /// No values. The answer is more input, as a string that may be empty, or nil at its end.
    pub const STDIN: u32 = 0;
    /// The status, and whether to close the state. There is no answer: the host abandons the run.
    pub const EXIT: u32 = 1;
    /// A number from `FileSystem::native_library`, and a symbol. The answer is a function or nil.
    pub const NATIVE_SYMBOL: u32 = 2;
    /// A module's name. The answer is its source or nil.
    pub const RESOLVE: u32 = 3;
    pub const FIRST_FREE: u32 = 16;
}

/// None of these may use the VM.
pub trait Host: std::any::Any {
    fn write_stdout(&mut self, bytes: &[u8]);
    fn write_stderr(&mut self, bytes: &[u8]);

    /// For a host that holds output back.
    fn flush_stdout(&mut self) {}

    /// In milliseconds. Asked during work that cannot pause, which is given up if there is none. A
    /// host that says so must end the run.
    fn time_left(&self) -> f64 {
        f64::INFINITY
    }

    /// Seeds `math.random`.
    fn entropy(&mut self) -> u64;

    /// Seconds since 1970, for `os.time`.
    fn time(&mut self) -> i64;

    /// Seconds of work so far, for `os.clock`.
    fn clock(&mut self) -> f64;

    /// The local zone as it was at some time, which may be any number.
    fn time_zone(&mut self, _time: i64) -> TimeZone {
        TimeZone::default()
    }

    fn environment_variable(&mut self, _name: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn files(&mut self) -> &mut dyn FileSystem;

    /// Without one, `os.execute` and `io.popen` say that there is none.
    fn shell(&mut self) -> Option<&mut dyn Shell> {
        None
    }
}

#[derive(Clone, Debug, Default)]
pub struct TimeZone {
    /// Seconds east of Greenwich.
    pub offset: i32,
    pub is_daylight_saving: bool,
    /// Such as "CET". If it is empty, `os.date` spells the offset.
    pub name: String,
}

pub trait Shell {
    fn execute(&mut self, command: &[u8]) -> Result<Exit, Errno>;

    /// The command's output, or its input. `File::close` waits for it.
    fn open(&mut self, command: &[u8], for_writing: bool) -> Result<Box<dyn File>, Errno>;
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

#[derive(Default)]
pub(super) struct HostState {
    are_warnings_on: bool,
    /// What the heap has been charged for `FileSystem::bytes_held`.
    file_bytes: usize,
}

impl Vm {
    pub fn write_stdout(&mut self, bytes: &[u8]) {
        self.observe(|| Sight::Wrote { is_stderr: false, bytes });
        self.host.write_stdout(bytes);
    }

    pub fn write_stderr(&mut self, bytes: &[u8]) {
        self.observe(|| Sight::Wrote { is_stderr: true, bytes });
        self.host.write_stderr(bytes);
    }

    pub fn set_warnings(&mut self, are_on: bool) {
        self.host_state.are_warnings_on = are_on;
    }

    pub fn warn(&mut self, message: &[u8]) {
        if self.host_state.are_warnings_on {
            self.heap.fuel.spend(message.len());
            for part in [b"Lua warning: ", message, b"\n"] {
                self.write_stderr(part);
            }
        }
    }

    /// How much more memory the state may take.
    pub fn memory_left(&self) -> usize {
        self.heap.memory_limit().saturating_sub(self.heap.bytes_used())
    }

    /// Counts what the files hold now against the memory limit. Call it after changing them.
    pub fn charge_for_files(&mut self) -> Allocated<()> {
        let (held, charged) = (self.host.files().bytes_held(), self.host_state.file_bytes);
        if held <= charged {
            self.heap.refund(charged - held);
        } else {
            self.heap.charge(held - charged)?;
        }
        self.host_state.file_bytes = held;
        Ok(())
    }
}
