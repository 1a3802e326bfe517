//! Leaving compiled code: the frames and registers that it had not written yet.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::frame_flag::{COUNTED, TAIL};
use super::{CodeRef, Frame, Link, Next, Vm};
use crate::bytecode::Opcode;
use crate::heap::{Tag, Validity, Value};

/// One way out of a piece of compiled code. Slots count from the one below that code's base.
pub struct SideExit {
    pub reason: ExitReason,
    /// The compiled function's frame, then those of the calls that were inlined into it.
    pub frames: Vec<ExitFrame>,
    pub fills: Vec<(u16, Fill)>,
    /// The end of an open list whose length the code knew.
    pub top: Option<u16>,
    /// Where the innermost frame is, for a report that outlives the code.
    pub line: u32,
    pub opcode: Option<Opcode>,
    pub times_taken: Cell<u32>,
    /// How many times it may be taken before the code is thought wrong, and thrown away.
    pub patience: u32,
    /// How often guards at its instruction had failed when it was compiled.
    pub failures: usize,
    pub validity: Validity,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ExitReason {
    /// The code is invalid, or lacks fuel, frames or this many slots.
    Entry { slots: u16 },
    /// The interpreter has to do this: it is no sign that the code is wrong.
    Planned,
    /// The instruction had never run.
    Unreached,
    /// The code expected something else here.
    Guard,
    /// A call is unwinding.
    Callee(Linkage),
}

/// How a frame was called.
#[derive(Clone, Copy, PartialEq)]
pub struct Linkage {
    pub link: Link,
    pub results: u16,
}

#[derive(Clone, Copy, PartialEq)]
pub struct ExitFrame {
    pub code: CodeRef,
    /// The instruction to go on with.
    pub pc: u32,
    pub base: u16,
    /// `None` for the compiled function itself, unless an inlined tail call has taken its place.
    pub linkage: Option<Linkage>,
    pub shift: u16,
}

#[derive(Clone, Copy)]
pub enum Fill {
    Constant(Value),
    /// The code has just written the slot's bits.
    Tag(Tag),
    /// The same as this other slot.
    Copy(u16),
}

impl SideExit {
    /// What compiled code returns to take this exit. It must not move afterwards.
    pub fn status(&self) -> i32 {
        !((self as *const Self as usize / align_of::<Self>()) as i32)
    }

    /// # Safety
    /// `status` is that of an exit of code that has just run.
    pub(super) unsafe fn of<'a>(status: i32) -> &'a Self {
        unsafe { &*((!status as usize * align_of::<Self>()) as *const Self) }
    }
}

impl Vm {
    /// # Safety
    /// The code that `exit` belongs to was called with `base` and `frame`, and has just taken it.
    #[inline(never)]
    pub(super) unsafe fn complete(&mut self, exit: &SideExit, base: *mut Value, frame: *mut Frame) {
        let origin = base.wrapping_byte_offset(self.tier.moved).wrapping_sub(1);
        let frame = frame.wrapping_byte_offset(self.tier.frames_moved);
        self.tier.exits = self.tier.exits.wrapping_add(1);
        exit.times_taken.update(|times| times.saturating_add(1));
        let slot = |index: u16| origin.wrapping_add(index.into());
        unsafe {
            for &(index, fill) in &exit.fills {
                slot(index).write(match fill {
                    Fill::Constant(value) => value,
                    Fill::Tag(tag) => Value::from_parts(tag, slot(index).cast::<u64>().read()),
                    Fill::Copy(source) => slot(source).read(),
                });
            }
            for (depth, described) in exit.frames.iter().enumerate() {
                let frame = &mut *frame.add(depth);
                frame.base = slot(described.base);
                frame.pc = described.code.start.add(described.pc as usize);
                let Some(linkage) = described.linkage else { continue };
                frame.count = described.shift.into();
                if depth == 0 {
                    frame.link.flags |= TAIL;
                    frame.link.indirections = linkage.link.indirections;
                } else {
                    (frame.link.flags, frame.link.indirections) = (0, 0);
                    self.link_frame(frame, linkage.link, slot(linkage.results));
                }
            }
            let above = frame.add(exit.frames.len());
            if let ExitReason::Callee(Linkage { link, results }) = exit.reason {
                // A call that failed at once has no frame.
                if self.compiled_cursor().frame >= above {
                    self.link_frame(&mut *above, link, slot(results));
                }
                return;
            }
            self.cursor.frame = above.sub(1);
        }
        if let Some(top) = exit.top {
            self.cursor.top = slot(top);
        }
        self.tier.next = Next::Lua;
        match exit.reason {
            ExitReason::Entry { slots } => self.make_way(exit, slot(slots)),
            ExitReason::Unreached | ExitReason::Guard => self.count_failure(exit),
            ExitReason::Planned | ExitReason::Callee(_) => {}
        }
    }

    /// The cursor of the thread that compiled code is in, which may have resumed another.
    fn compiled_cursor(&mut self) -> &mut super::Cursor {
        match &mut self.tier.thread {
            Some(thread) if *thread != self.thread => &mut thread.cursor,
            _ => &mut self.cursor,
        }
    }

    fn link_frame(&mut self, frame: &mut Frame, link: Link, results: *mut Value) {
        self.compiled_cursor().nesting += i32::from(link.flags & COUNTED != 0);
        let Link { flags, indirections, .. } = frame.link;
        let indirections =
            if flags & TAIL == 0 { indirections.max(link.indirections) } else { indirections };
        frame.link = Link { flags: flags | link.flags, indirections, ..link };
        frame.results = results;
    }

    /// Sees to whatever kept the code from starting, so that the next call gets further.
    fn make_way(&mut self, exit: &SideExit, end: *mut Value) {
        let mut code = self.running_code();
        if exit.validity.get() {
            self.tier.next = Next::Unwind;
        } else {
            code.loop_entries.clear();
            code.entry.take_if(|_| exit.frames[0].pc == 0);
        }
        if end > self.cursor.stack_end {
            self.cursor.top = self.frame().base;
            let count = (end as usize - self.cursor.top as usize) / size_of::<Value>();
            // The interpreter needs less, and reports the overflow if there is to be one.
            _ = self.can_hold(count) && self.reserve(count).is_ok();
        }
        if self.heap.fuel.left < 0 && exit.frames[0].pc == 0 {
            self.cursor.top = self.frame().base.wrapping_add(code.parameters.into());
            self.tier.next = Next::SafePoint;
        }
    }

    /// A guard is blamed well before it has the code thrown away, so that one new compilation
    /// mends all that fail about as often.
    fn count_failure(&mut self, exit: &SideExit) {
        if let Some(&ExitFrame { mut code, pc, .. }) = exit.frames.last()
            && exit.reason == ExitReason::Guard
            && exit.times_taken.get() == exit.patience.div_ceil(8)
            && exit.validity.get()
        {
            code.note_failures(pc as usize, exit.failures + 1);
        }
        if exit.times_taken.get() >= exit.patience {
            exit.validity.set(false);
        }
    }
}
