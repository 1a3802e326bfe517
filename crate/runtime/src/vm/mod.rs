//! Runs bytecode.
//!
//! The VM is stackless: calls, metamethods, `pcall` and coroutines are frames in a [`Thread`], so a
//! run can stop at any safe point and go on later. Each piece of work leaves the frames consistent
//! and returns a [`Next`], and `driver` does what that says.

mod arguments;
mod arithmetic;
mod buffer;
mod call;
mod callbacks;
mod close;
mod code;
mod compiled_calls;
mod concat;
mod coroutine;
mod driver;
mod error;
mod exit;
pub mod feedback;
mod fields;
mod files;
mod frame;
mod hook;
mod host;
mod index;
mod interpreter;
mod introspect;
mod loops;
mod naming;
mod native;
mod nested;
mod numerals;
mod observer;
mod op;
mod task;
mod thread;
mod tier;
mod traceback;
mod unwind;
mod varargs;

pub use arguments::c_string;
pub use buffer::Buffer;
pub use call::adjust;
pub use code::{Code, CodeRef, Template};
pub use coroutine::CoroutineStatus;
pub use driver::{Next, Status};
pub use error::{Error, Result};
pub use exit::{ExitFrame, ExitReason, Fill, Linkage, SideExit};
pub use files::{Errno, File, FileSystem, OpenMode};
pub use frame::{After, Frame, Link, frame_flag};
pub use hook::{Hook, hook_mask};
pub use host::{Exit, Host, Shell, TimeZone, request};
pub use index::Lookup;
pub use introspect::{Activation, FunctionName};
pub use loops::{integer_limit, last_integer};
pub use naming::{event_of, short_source};
pub use native::{Builtin, Call, Continuation, Flow, Intrinsic, NativeFn, Outcome, Resumed};
pub use observer::{Attempt, Moment, Observer, Question, RequirePhase, Sight};
pub use op::{Op, binary_operation};
pub use task::Protection;
pub use thread::{Cursor, MAX_STACK, Thread, ThreadRef};
pub use tier::{CompiledFn, NATIVE_ROOM, Tier, TierState, UNWOUND};

use std::any::Any;

use crate::Version;
use crate::heap::{Allocated, Heap, Str, Table, Tag, Value};

/// The registry's key for `package.loaded`.
pub const LOADED_KEY: &[u8] = b"_LOADED";

const GLOBALS_INDEX: i64 = 2;

pub struct Vm {
    /// The running thread's place. That thread's own copy is stale until `save_cursor`.
    pub cursor: Cursor,
    pub heap: Heap,
    pub host: Box<dyn Host>,
    pub globals: Table,
    pub registry: Table,
    pub tier: TierState,
    pub known: Known,
    thread: ThreadRef,
    /// Is current between runs.
    idle_thread: ThreadRef,
    observer: Option<Box<dyn Observer>>,
    /// Whether a hook or an observer has to see each instruction.
    is_observed: bool,
    /// How many results the last native has left on top, or `SUSPENDED`.
    flow: usize,
    /// What a suspended native is waiting for.
    next: Next,
    /// These four go with `Next::Raise`, `Next::Continue`, `Next::Stop` and `Next::Call`.
    error: Option<Error>,
    resumed: Resumed,
    status: Status,
    deferred_call: (usize, u8),
    is_finalizing: bool,
    host_state: host::HostState,
    memory_message: Str,
    library_data: Vec<Box<dyn Any>>,
}

/// What hot basic functions return. They are pinned, or nil if that library is not open.
pub struct Known {
    pub next: Value,
    pub ipairs_step: Value,
    /// By [`Tag`].
    pub type_names: [Value; Tag::COUNT],
}

impl Vm {
    /// Boxed, because compiled code and suspended natives hold its address.
    pub fn new(version: Version, seed: u32, host: Box<dyn Host>) -> Allocated<Box<Self>> {
        let mut heap = Heap::new(version, seed)?;
        let globals = heap.table_with_capacity(0, 64)?;
        let registry = heap.table_with_capacity(3, 16)?;
        let thread = Thread::create(&mut heap, true)?;
        let memory_message = heap.string(b"not enough memory")?;
        registry.set_integer(&mut heap, GLOBALS_INDEX, globals.into())?;
        let main_thread_index = if version == Version::Lua54 { 1 } else { 3 };
        registry.set_integer(&mut heap, main_thread_index, thread.into())?;
        if version >= Version::Lua55 {
            registry.set_integer(&mut heap, 1, false.into())?;
        }
        for object in
            [globals.object(), registry.object(), thread.object(), memory_message.object()]
        {
            heap.pin(object);
        }
        Ok(Box::new(Self {
            cursor: thread.cursor,
            heap,
            host,
            globals,
            registry,
            tier: TierState::default(),
            thread,
            idle_thread: thread,
            observer: None,
            is_observed: false,
            flow: 0,
            next: Next::Lua,
            error: None,
            resumed: Ok(0),
            status: Status::OutOfFuel,
            deferred_call: (0, 0),
            is_finalizing: false,
            host_state: host::HostState::default(),
            memory_message,
            known: Known {
                next: Value::NIL,
                ipairs_step: Value::NIL,
                type_names: [Value::NIL; Tag::COUNT],
            },
            library_data: Vec::new(),
        }))
    }

    #[inline]
    pub fn version(&self) -> Version {
        self.heap.version
    }

    /// The running thread.
    #[inline]
    pub fn thread(&self) -> ThreadRef {
        self.thread
    }

    #[inline]
    pub fn string(&mut self, bytes: impl AsRef<[u8]>) -> Allocated<Str> {
        self.heap.string(bytes.as_ref())
    }

    /// What a chunk gets as `_ENV` unless it is given another. A script can change it in the registry.
    pub fn default_environment(&self) -> Value {
        self.registry.get_integer(GLOBALS_INDEX)
    }

    /// A raw read of a field by name.
    pub fn field(&mut self, table: Table, name: impl AsRef<[u8]>) -> Allocated<Value> {
        Ok(table.get(self.string(name)?.into()))
    }

    /// A raw write of a field by name.
    pub fn set_field(
        &mut self,
        table: Table,
        name: impl AsRef<[u8]>,
        value: impl Into<Value>,
    ) -> Allocated<()> {
        let name = self.string(name)?;
        table.set_name(&mut self.heap, name, value.into())
    }

    /// A library's own record in this state, made on first use. It must hold no Lua objects.
    pub fn library_data<T: Any + Default>(&mut self) -> &mut T {
        if !self.library_data.iter().any(|data| data.is::<T>()) {
            self.library_data.push(Box::new(T::default()));
        }
        self.library_data.iter_mut().find_map(|data| data.downcast_mut()).expect("just added")
    }

    /// The error value for running out of memory.
    pub fn memory_error(&self) -> Value {
        self.memory_message.into()
    }

    /// Whether an error value is the one that running out of memory raises.
    pub fn is_memory_error(&self, value: Value) -> bool {
        value.as_string() == Some(self.memory_message)
    }
}
