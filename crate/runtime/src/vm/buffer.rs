//! Bytes on their way to becoming a string. They count against the memory limit meanwhile.

use std::cell::Cell;

use super::Call;
use crate::heap::{Allocated, MAX_STRING, OutOfMemory, Str, TINY, deadline, extend_loosely};

/// A buffer this small is not charged for, and is handed on from one use to the next.
const FREE_CAPACITY: usize = 1024;

/// Room for a buffer this large is worth a full collection.
const LARGE_CAPACITY: usize = 1 << 16;

thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

pub struct Buffer {
    bytes: Vec<u8>,
    charged: usize,
    call: Call,
}

impl Buffer {
    #[inline]
    pub fn new(call: Call) -> Self {
        Self { bytes: SPARE.take(), charged: 0, call }
    }

    #[inline]
    pub fn reserve(&mut self, extra: usize) -> Allocated<()> {
        if extra <= self.bytes.capacity() - self.bytes.len() { Ok(()) } else { self.grow(extra) }
    }

    #[cold]
    fn grow(&mut self, extra: usize) -> Allocated<()> {
        let len = self.bytes.len();
        let needed = len.checked_add(extra).filter(|&it| it <= MAX_STRING).ok_or(OutOfMemory)?;
        let capacity = needed.max(len + len / 2).max(FREE_CAPACITY);
        let charge = capacity - FREE_CAPACITY - self.charged;
        self.call.heap.charge(charge)?;
        self.charged += charge;
        if capacity >= LARGE_CAPACITY {
            // It may grow once more, and then become a string.
            self.call.heap.expect_allocation(capacity.saturating_mul(2));
        }
        deadline::reserve(&mut self.bytes, capacity)
    }

    #[inline]
    pub fn push(&mut self, byte: u8) -> Allocated<()> {
        self.extend_inline(&[byte])
    }

    #[inline]
    pub fn extend(&mut self, bytes: &[u8]) -> Allocated<()> {
        self.extend_inline(bytes)
    }

    /// For the innermost loops.
    #[inline(always)]
    pub fn extend_inline(&mut self, bytes: &[u8]) -> Allocated<()> {
        extend_loosely(&mut self.bytes, bytes).unwrap_or_else(|| self.grow_and_extend(bytes))
    }

    #[cold]
    fn grow_and_extend(&mut self, bytes: &[u8]) -> Allocated<()> {
        self.grow(bytes.len().max(TINY))?;
        extend_loosely(&mut self.bytes, bytes).ok_or(OutOfMemory)?
    }

    /// For short runs, most of which are empty.
    #[inline(always)]
    pub fn repeat(&mut self, byte: u8, count: usize) -> Allocated<()> {
        if count > 0 { self.add_run(byte, count) } else { Ok(()) }
    }

    fn add_run(&mut self, byte: u8, count: usize) -> Allocated<()> {
        let run = [byte; TINY];
        (0..count).step_by(TINY).try_for_each(|done| self.extend(&run[..TINY.min(count - done)]))
    }

    pub fn add_zeros(&mut self, count: usize) -> Allocated<()> {
        self.reserve(count)?;
        deadline::pad(&mut self.bytes, count)
    }

    pub fn truncate(&mut self, len: usize) {
        self.bytes.truncate(len);
    }

    #[inline]
    pub fn finish(mut self) -> Allocated<Str> {
        self.call.heap.string(&self.bytes)
    }
}

impl std::ops::Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Buffer {
    #[inline]
    fn drop(&mut self) {
        if self.charged > 0 {
            self.call.heap.refund(self.charged);
        } else {
            self.bytes.clear();
            SPARE.set(std::mem::take(&mut self.bytes));
        }
    }
}
