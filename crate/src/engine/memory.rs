//! The memory limit. A little of it is kept from scripts, so that a state that they have filled can
//! still report errors, and run the code that frees it.

use super::Engine;
use crate::heap::{Allocated, Collection, OutOfMemory, deadline};

const MAX_RESERVE: usize = 256 << 10;
/// The reserve is handed out in this many parts.
const RATIONS: usize = 8;

impl Engine {
    fn reserve(&self) -> usize {
        (self.memory_limit / 16).min(MAX_RESERVE)
    }

    pub(super) fn limit_memory(&mut self) -> Allocated<()> {
        self.adjust_limit();
        if self.vm.heap.bytes_used() > self.memory_limit { Err(OutOfMemory) } else { Ok(()) }
    }

    fn adjust_limit(&mut self) {
        let needed = self.vm.heap.bytes_used() + self.reserve() / RATIONS;
        self.vm
            .heap
            .set_memory_limit(needed.clamp(self.memory_limit - self.reserve(), self.memory_limit));
    }

    fn make_room(&mut self) {
        self.vm.collect(Collection::Full);
        self.adjust_limit();
    }

    /// Gives the collector its chance, before the host starts something new.
    #[inline]
    pub fn tidy(&mut self) {
        let is_full = !self.vm.heap.has_room(self.reserve() / RATIONS / 2);
        if is_full || self.vm.heap.wants_collection() {
            deadline::watch(&self.vm.clock(), || self.collect_between_runs(is_full));
        }
    }

    #[cold]
    fn collect_between_runs(&mut self, is_full: bool) {
        if is_full {
            return self.make_room();
        }
        self.vm.collect(Collection::Step);
        if self.vm.heap.memory_limit() > self.memory_limit - self.reserve() {
            self.adjust_limit();
        }
    }

    /// Tries once more, after a full collection, if `is_short` says that memory ran out.
    #[inline]
    pub fn retrying<T, E>(
        &mut self,
        is_short: fn(&E) -> bool,
        attempt: &mut dyn FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let result = attempt(self);
        if !result.as_ref().is_err_and(is_short) {
            return result;
        }
        self.make_room();
        attempt(self)
    }
}
