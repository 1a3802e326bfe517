//! Errors on their way to being raised.
//!
//! An error only describes its message. Positions and function names are added when the driver
//! raises it, because frames are not complete while compiled code is running.

use super::naming::Culprit;
use crate::heap::{OutOfMemory, StoreError, Str, Value};
use crate::number::ArithError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub struct Error(pub(super) Box<Fault>);

#[derive(Debug)]
pub(super) enum Fault {
    Value(Value),
    /// Takes the position of the function that is `level` calls up.
    Message {
        level: usize,
        text: Vec<u8>,
    },
    /// The same, for a script's own message, which may be too large to copy.
    Raised {
        level: usize,
        text: Str,
    },
    Argument {
        number: usize,
        text: Vec<u8>,
    },
    /// "attempt to `action` a ... value"
    Type {
        value: Value,
        action: &'static str,
        culprit: Culprit,
    },
    NotCallable(Value),
    /// `may_retry`: nothing has changed yet, so the operation can run again after a collection.
    Memory {
        may_retry: bool,
    },
    /// Has been through the message handler.
    Handled(Value),
    /// The message handler itself overflowed.
    InHandler,
}

impl Error {
    #[cold]
    pub(super) fn new(fault: Fault) -> Self {
        Self(Box::new(fault))
    }

    /// Raises the value as it is.
    #[cold]
    #[inline(never)]
    pub fn value(value: Value) -> Self {
        Self::new(Fault::Value(value))
    }

    /// A library function's error, which bears its caller's position.
    #[cold]
    #[inline(never)]
    pub fn message(text: impl Into<Vec<u8>>) -> Self {
        Self::new(Fault::Message { level: 1, text: text.into() })
    }

    /// An operation's error, which bears a position only when Lua code is running.
    #[cold]
    #[inline(never)]
    pub fn runtime(text: impl Into<Vec<u8>>) -> Self {
        Self::new(Fault::Message { level: 0, text: text.into() })
    }

    #[cold]
    #[inline(never)]
    pub fn at_level(level: usize, text: Str) -> Self {
        Self::new(Fault::Raised { level, text })
    }

    /// "bad argument #number to 'name' (text)"
    #[cold]
    #[inline(never)]
    pub fn argument(number: usize, text: impl Into<Vec<u8>>) -> Self {
        Self::new(Fault::Argument { number, text: text.into() })
    }

    /// Out of memory, after side effects that must not happen twice.
    #[cold]
    #[inline(never)]
    pub fn memory_without_retry() -> Self {
        Self::new(Fault::Memory { may_retry: false })
    }

    pub fn is_memory(&self) -> bool {
        matches!(*self.0, Fault::Memory { .. })
    }

    pub(super) fn without_retry(self) -> Self {
        self.retrying(false)
    }

    /// For a stack that could not grow, where nothing has changed yet.
    pub fn with_retry(self) -> Self {
        self.retrying(true)
    }

    pub(super) fn retrying(mut self, is_allowed: bool) -> Self {
        if let Fault::Memory { may_retry } = &mut *self.0 {
            *may_retry = is_allowed;
        }
        self
    }
}

impl From<OutOfMemory> for Error {
    #[cold]
    #[inline(never)]
    fn from(_: OutOfMemory) -> Self {
        Self::new(Fault::Memory { may_retry: true })
    }
}

impl From<ArithError> for Error {
    #[cold]
    fn from(error: ArithError) -> Self {
        Self::runtime(match error {
            ArithError::DivideByZero => "attempt to divide by zero",
            ArithError::ModuloByZero => "attempt to perform 'n%0'",
            ArithError::NoIntegerRepresentation => "number has no integer representation",
        })
    }
}

impl From<StoreError> for Error {
    #[cold]
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::NilKey => Self::runtime("table index is nil"),
            StoreError::NanKey => Self::runtime("table index is NaN"),
            StoreError::OutOfMemory => OutOfMemory.into(),
        }
    }
}
