//! When to collect, and the order of a collection.
//!
//! Marks stay set between collections, so an object is old once it has survived one. A minor
//! collection marks from the roots and from the old objects that were written to. A major one
//! clears the marks first, and then marks in steps while the program runs.

use std::collections::VecDeque;

use super::weak::WeakTable;
use super::{Allocated, Heap, Object, Table, flag};

const MIN_NURSERY: usize = 1 << 20;
const MAX_NURSERY: usize = 4 << 20;
/// A step of a major collection marks this much, after an eighth as much was allocated.
const STEP_WORK: usize = 2 << 20;
const MIN_ASKED_WORK: usize = 2048;
/// Old garbage must not wait for ever in a program that promotes nothing: it may have finalizers.
const MAX_TURNOVER: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    /// Whatever is due.
    Step,
    Minor,
    /// A step of a major collection, which marks about this many bytes.
    Major {
        work: usize,
    },
    Full,
}

pub struct Pace {
    /// Whether collections start by themselves.
    pub running: bool,
    /// How far the heap grows between major collections, in percent of what survived the last.
    pub pause: u32,
    /// Whether finalizers and weak tables wait for a major collection. Scripts that choose the
    /// incremental mode count on seeing only whole cycles.
    pub is_incremental: bool,
    /// Collect at the first safe point after each allocation.
    pub stress: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { running: true, pause: 160, is_incremental: false, stress: false }
    }
}

#[derive(Default)]
pub(super) struct Collector {
    /// Marked, but not yet traversed.
    pub gray: Vec<Object>,
    /// Large tables, each with how many of its first places are yet to be traversed.
    pub unfinished: Vec<(Table, usize)>,
    /// Traversed, then written to.
    pub touched: Vec<Object>,
    pub weak: Vec<WeakTable>,
    pub weak_holders: Vec<Object>,
    /// Oldest first, as are the next two lists.
    pub boxed: Vec<Object>,
    pub old_boxed: usize,
    finalizable: Vec<Object>,
    old_finalizable: usize,
    to_finalize: VecDeque<Object>,
    has_transient: bool,
    marked_pins: usize,
    is_marking: bool,
    /// The next collection is a full one: see `Heap::expect_allocation`.
    is_urgent: bool,
    /// This collection must not show: see `Pace::is_incremental`.
    pub is_unseen: bool,
    survivors: usize,
    major_survivors: usize,
    bytes_before_major: usize,
    allocated_since_major: usize,
    /// The size of the stacks that the last collection traversed.
    pub stack_work: usize,
    /// A major collection has marked, and is taking its dead strings out of the interner.
    pub is_sweeping_strings: bool,
    minors: usize,
}

impl Collector {
    pub fn is_in_major(&self) -> bool {
        self.is_marking || self.is_sweeping_strings
    }
}

impl Heap {
    pub fn wants_collection(&self) -> bool {
        self.space.bytes > self.space.threshold
    }

    /// For work that cannot be retried: if `size` more bytes would not fit, the next safe point
    /// frees all that it can.
    pub fn expect_allocation(&mut self, size: usize) {
        if !self.has_room(size) {
            (self.collector.is_urgent, self.space.threshold) = (true, 0);
            self.fuel.interrupt();
        }
    }

    /// Call after changing `pace`.
    pub fn schedule_collection(&mut self) {
        let collector = &self.collector;
        let interval = if self.pace.stress {
            0
        } else if collector.is_in_major() {
            STEP_WORK / 8
        } else {
            // Deep stacks are traversed each time, so they must be paid for by more allocation.
            (collector.survivors / 4).clamp(MIN_NURSERY, MAX_NURSERY).max(collector.stack_work)
        };
        let room = self.space.limit.saturating_sub(self.space.bytes);
        let interval = interval.min((room / 2).max(self.space.limit / 64));
        self.space.threshold =
            if self.pace.running { self.space.bytes.saturating_add(interval) } else { usize::MAX };
    }

    /// Every object in use must be reachable from `active` or pinned. Says whether a collection
    /// ended, which even a full one may not if the time limit passes. The next call goes on with it.
    pub fn collect(&mut self, collection: Collection) -> bool {
        self.fuel.drained = None;
        let is_urgent = std::mem::take(&mut self.collector.is_urgent);
        let collection = if is_urgent { Collection::Full } else { collection };
        let is_tight = self.space.bytes > self.space.limit / 4 * 3;
        let is_full = collection == Collection::Full;
        let starts_major = collection == Collection::Step
            && !self.collector.is_in_major()
            && (self.is_major_due()
                || (is_tight && self.collector.survivors > self.space.limit / 2));
        let asked = if let Collection::Major { work } = collection { Some(work) } else { None };
        if is_full || starts_major || (asked.is_some() && !self.collector.is_marking) {
            self.start_major();
        }
        let budget = if self.pace.stress { 4096 } else { STEP_WORK };
        let budget = asked.map_or(budget, |work| work.saturating_add(MIN_ASKED_WORK));
        let is_stepping = asked.is_some()
            || (self.collector.is_marking && collection == Collection::Step && !is_tight);
        let only_starts = starts_major && self.pace.is_incremental;
        let may_wait = collection == Collection::Step && !is_tight;
        let ends = if self.collector.is_sweeping_strings {
            self.forget_dead_strings(if may_wait { budget / 64 } else { usize::MAX })
        } else {
            !is_stepping || (!only_starts && self.mark_some(budget))
        };
        let ends = ends && self.finish_collection(may_wait);
        self.schedule_collection();
        ends
    }

    fn is_major_due(&self) -> bool {
        let collector = &self.collector;
        let base = collector.major_survivors.max(MIN_NURSERY);
        let growth = (base / 100).saturating_mul(self.pace.pause.clamp(110, 1000) as usize);
        // A small heap may grow further, which costs little memory and saves time.
        collector.survivors > growth.saturating_add(base.min(2 * MAX_NURSERY) / 2)
            || collector.allocated_since_major / MAX_TURNOVER > base
            || (self.pace.stress && collector.minors >= 16)
    }

    fn start_major(&mut self) {
        self.space.clear_marks();
        let collector = &mut self.collector;
        collector.gray.clear();
        collector.unfinished.clear();
        collector.is_sweeping_strings = false;
        collector.touched.clear();
        collector.weak.clear();
        collector.marked_pins = 0;
        collector.bytes_before_major = self.space.bytes;
        collector.is_marking = true;
        self.mark_roots();
    }

    fn mark_roots(&mut self) {
        if let Some(active) = self.active {
            self.revisit(active);
            self.mark_object(active);
        }
        self.collector.gray.append(&mut self.collector.touched);
        while let Some(&object) = self.pinned.get(self.collector.marked_pins) {
            self.mark_object(object);
            self.collector.marked_pins += 1;
        }
        self.type_metatables.into_iter().for_each(|metatable| self.mark(metatable.into()));
        self.mark_objects_to_finalize();
    }

    fn mark_objects_to_finalize(&mut self) {
        for index in 0..self.collector.to_finalize.len() {
            self.mark_object(self.collector.to_finalize[index]);
        }
    }

    /// Says whether so little is left that the collection can end in this pause.
    fn mark_some(&mut self, budget: usize) -> bool {
        let work = self.propagate(budget);
        self.fuel.spend(work / 16);
        if self.has_marking_left() {
            return false;
        }
        self.mark_roots();
        // The roots are traversed in full, however deep the stack; what they lead to may wait.
        let roots = std::mem::take(&mut self.collector.gray);
        for root in roots {
            self.collector.gray.push(root);
            self.propagate(1);
        }
        self.propagate(budget);
        !self.has_marking_left()
    }

    /// Says whether it has ended. If it `may_wait`, many strings are first swept in steps; their
    /// memory is kept until then, and what is allocated meanwhile is marked as by a minor collection.
    fn finish_collection(&mut self, may_wait: bool) -> bool {
        let is_major = self.collector.is_marking;
        self.collector.stack_work = 0;
        self.mark_roots();
        self.collector.is_unseen = self.pace.is_incremental && !is_major;
        if self.collector.is_unseen {
            for index in self.collector.old_finalizable..self.collector.finalizable.len() {
                self.mark_object(self.collector.finalizable[index]);
            }
        }
        let work = self.settle_reachability(is_major);
        self.collector.is_unseen = false;
        let Ok(work) = work else { return false };
        self.collector.is_marking = false;
        let has_swept_strings = std::mem::take(&mut self.collector.is_sweeping_strings);
        if let Some(labels) = &mut self.labels {
            labels.forget_dead();
        }
        self.sweep_boxed(is_major);
        self.forget_dead_watches(is_major);
        self.forget_dead_serials(is_major);
        if is_major {
            self.start_forgetting_strings();
            let at_once = if self.pace.stress { 256 } else { STEP_WORK / 64 };
            if !self.forget_dead_strings(if may_wait { at_once } else { usize::MAX }) {
                self.collector.is_sweeping_strings = true;
                return false;
            }
        } else {
            self.forget_dead_young_strings();
        }
        let is_major = is_major || has_swept_strings;
        let allocated = self.space.bytes.saturating_sub(self.collector.survivors);
        let meanwhile = self.space.bytes.saturating_sub(self.collector.bytes_before_major);
        self.space.sweep(is_major);
        self.fuel.spend(work / 16);

        let collector = &mut self.collector;
        collector.survivors = self.space.bytes;
        if is_major {
            // Much of what was made during the collection has survived it, dead or not.
            collector.major_survivors =
                collector.survivors - meanwhile.min(collector.survivors / 3);
            (collector.allocated_since_major, collector.minors) = (0, 0);
        } else {
            collector.allocated_since_major =
                collector.allocated_since_major.saturating_add(allocated);
            collector.minors += 1;
        }
        true
    }

    /// Marks all that lives on, and clears the rest from weak tables. Gives the work done.
    fn settle_reachability(&mut self, is_major: bool) -> Allocated<usize> {
        let mut work = self.finish_marking()?;
        // Weak values go before a finalizer can bring them back; weak keys go only afterwards.
        self.clear_weak_values()?;
        if self.separate_dead_finalizable(is_major) {
            self.mark_objects_to_finalize();
            work += self.finish_marking()?;
        }
        self.clear_weak_tables()?;
        Ok(work)
    }

    fn separate_dead_finalizable(&mut self, everything: bool) -> bool {
        let collector = &mut self.collector;
        let start = if everything { 0 } else { collector.old_finalizable };
        let dead: Vec<Object> =
            collector.finalizable.extract_if(start.., |object| Self::is_dead(*object)).collect();
        collector.old_finalizable = collector.finalizable.len();
        collector.to_finalize.extend(dead.iter().rev());
        !dead.is_empty()
    }

    pub(super) fn finalize_when_dead(&mut self, mut object: Object) {
        if !object.has(flag::FINALIZABLE) {
            object.flags |= flag::FINALIZABLE;
            self.collector.finalizable.push(object);
        }
    }

    pub fn has_objects_to_finalize(&self) -> bool {
        !self.collector.to_finalize.is_empty()
    }

    pub fn next_to_finalize(&mut self) -> Option<Object> {
        let mut object = self.collector.to_finalize.pop_front()?;
        object.flags &= !(flag::FINALIZABLE | flag::TRANSIENT);
        Some(object)
    }

    #[inline]
    pub fn make_finalizer_transient(&mut self, mut object: Object) {
        if object.has(flag::FINALIZABLE) {
            object.flags |= flag::TRANSIENT;
            self.collector.has_transient = true;
        }
    }

    /// Those finalizers will never run.
    pub fn drop_transient_finalizers(&mut self) {
        let collector = &mut self.collector;
        if !std::mem::take(&mut collector.has_transient) {
            return;
        }
        let is_kept = |object: &mut Object| {
            let is_transient = object.has(flag::TRANSIENT);
            if is_transient {
                object.flags &= !(flag::FINALIZABLE | flag::TRANSIENT);
            }
            !is_transient
        };
        let old = &collector.finalizable[..collector.old_finalizable];
        collector.old_finalizable = old.iter().filter(|it| !it.has(flag::TRANSIENT)).count();
        collector.finalizable.retain_mut(is_kept);
        collector.to_finalize.retain_mut(is_kept);
    }

    pub fn has_finalizers(&self) -> bool {
        self.has_objects_to_finalize() || !self.collector.finalizable.is_empty()
    }

    /// Queues every finalizer, as closing the state does.
    pub fn finalize_everything(&mut self) {
        let collector = &mut self.collector;
        collector.to_finalize.extend(collector.finalizable.drain(..).rev());
        collector.old_finalizable = 0;
    }
}
