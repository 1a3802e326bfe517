//! The codes in messages, which `web/lib/protocol.ts` repeats. Numbers are little-endian.
//!
//! A list of values is a u32 count, that many values, and then the contents of each table that they
//! lead to, in the order of first mention. So neither side recurses, however deep the tables are.

use crate::heap::{OutOfMemory, Value};
use crate::vm::Vm;

/// The first byte of a value.
pub mod tag {
    pub const NIL: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const NULL: u8 = 3;
    pub const INT32: u8 = 4;
    pub const INT64: u8 = 5;
    pub const FLOAT: u8 = 6;
    /// A length, and then the bytes on the way in, or their address on the way out.
    pub const TEXT: u8 = 7;
    pub const BYTES: u8 = 8;
    /// The string that follows gets the next index, as each table does.
    pub const REMEMBER: u8 = 9;
    /// The index of an earlier string or table.
    pub const KNOWN: u8 = 10;
    /// The number of items, or of pairs.
    pub const LIST: u8 = 11;
    pub const RECORD: u8 = 12;
    pub const MAP: u8 = 13;
    /// An anchor's number. On the way out, then a byte for table, function, thread or userdata.
    pub const HANDLE: u8 = 14;
    /// The host's number. For a function on the way in, then a byte of `conversion`.
    pub const HOST_OBJECT: u8 = 15;
    pub const HOST_FUNCTION: u8 = 16;
}

/// How values are to leave Lua.
pub mod conversion {
    pub const BYTES: u8 = 1;
    pub const EXACT: u8 = 2;
    pub const HANDLES: u8 = 4;
    /// The first value is copied even if it has a metatable.
    pub const COPY_FIRST: u8 = 8;
    /// An error may be raised again in another run, so a table needs a handle besides its copy.
    pub const KEEP_ERROR: u8 = 16;
}

/// The first byte of a reply. The second has flags, and a u32 follows: the fuel spent, or the
/// number of a new run.
pub mod reply {
    /// A list of values.
    pub const VALUES: u8 = 0;
    pub const OUT_OF_FUEL: u8 = 1;
    pub const OBSERVED: u8 = 2;
    /// The host function's number, and a list of values.
    pub const CALLS: u8 = 3;
    /// The code of the request, and a list of values.
    pub const ASKS: u8 = 4;
    /// A report, and a list of the error's text.
    pub const RAISED: u8 = 5;
    /// A list of the error, and another in which it is not copied, or is nil.
    pub const FAILED: u8 = 6;
    pub const BEGUN: u8 = 7;
    /// A byte of `Refusal`, a u32, and a list of its message if it has one.
    pub const REFUSED: u8 = 8;

    /// Lua may have dropped some host values.
    pub const HAS_UNUSED: u8 = 1;
    /// The run needs no `end`.
    pub const HAS_ENDED: u8 = 2;
}

/// What the input holds for a run that goes on.
pub mod answer {
    pub const NONE: u8 = 0;
    pub const VALUES: u8 = 1;
    pub const ERROR: u8 = 2;
    /// Nothing; the run is only to close its variables.
    pub const WIND_UP: u8 = 3;
    /// Nothing; a run that is out of fuel is to raise "interrupted!".
    pub const INTERRUPT: u8 = 4;
    /// A message, to be raised with the caller's position as a library function's is.
    pub const MESSAGE: u8 = 5;
}

/// Why something was not done.
#[derive(Clone, Copy)]
pub enum Refusal {
    Memory,
    Syntax {
        message: Value,
        line: u32,
        is_incomplete: bool,
    },
    /// The Map with this index has a key that is nil, NaN or the same in Lua as another.
    Key(u32),
    /// The copy would be larger than the state may be.
    TooLarge,
    /// Only a chunk can be given another environment.
    NotAChunk,
    /// It takes a run, because a metamethod or an error is involved.
    NeedsRun,
    /// The run's time ran out while values were being copied.
    Overdue,
}

impl From<OutOfMemory> for Refusal {
    fn from(_: OutOfMemory) -> Self {
        Self::Memory
    }
}

impl Refusal {
    pub fn is_memory(&self) -> bool {
        matches!(self, Self::Memory)
    }

    pub fn parts(self) -> (u8, u32, Value) {
        match self {
            Self::Memory => (0, 0, Value::NIL),
            Self::Syntax { message, line, is_incomplete: false } => (1, line, message),
            Self::Syntax { message, line, is_incomplete: true } => (6, line, message),
            Self::Key(index) => (2, index, Value::NIL),
            Self::TooLarge => (3, 0, Value::NIL),
            Self::NotAChunk => (4, 0, Value::NIL),
            Self::NeedsRun => (5, 0, Value::NIL),
            Self::Overdue => (7, 0, Value::NIL),
        }
    }
}

/// Looks at the clock now and then, since copying cannot pause.
#[derive(Default)]
pub struct Watch(u16);

impl Watch {
    /// Call it for each value.
    #[inline]
    pub fn tick(&mut self, vm: &Vm) -> Result<(), Refusal> {
        self.0 = self.0.wrapping_add(4);
        if self.0 == 0 && vm.host.time_left() <= 0.0 { Err(Refusal::Overdue) } else { Ok(()) }
    }
}
