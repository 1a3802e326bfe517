//! A thread's stack and frames, and how they grow.
//!
//! Every slot of a stack holds nil or a live value, whether or not it is in use: the collector
//! marks the part in use and clears the rest. So registers need no initialising.
#![allow(unsafe_code)]

use super::coroutine::State;
use super::error::Fault;
use super::frame_flag::{HIDDEN, NATIVE};
use super::task::Task;
use super::{After, Error, Frame, Hook, Link, Result, Resumed, Vm};
use crate::bytecode::OPEN;
use crate::heap::{Allocated, Boxed, Gc, Heap, Managed, OutOfMemory, Tag, Value};

pub const MAX_STACK: usize = 1_000_000;
/// For the message handler of a stack overflow.
const OVERFLOW_ROOM: usize = 5000;
/// Slots past `Cursor::stack_end`, so that a handler's arguments or a few results need no check.
pub(super) const MARGIN: usize = 8;
const INITIAL_STACK: usize = 24;
const INITIAL_FRAMES: usize = 6;

pub type ThreadRef = Gc<Boxed<Thread>>;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Cursor {
    pub frame: *mut Frame,
    /// The end of a native's slots, or of an open list of values.
    pub top: *mut Value,
    pub stack_end: *mut Value,
    pub frames_end: *mut Frame,
    /// The innermost to-be-closed variable, or null.
    pub closing: *mut Value,
    /// How deep real Lua's C stack would be.
    pub nesting: i32,
}

pub struct Thread {
    pub(super) cursor: Cursor,
    stack: Vec<Value>,
    frames: Vec<Frame>,
    /// The slots of the to-be-closed variables, innermost last.
    pub(super) to_close: Vec<u32>,
    pub(super) tasks: Vec<Task>,
    pub(super) state: State,
    /// The thread that resumed this one, and the one that this has resumed.
    pub(super) parent: Option<ThreadRef>,
    pub(super) child: Option<ThreadRef>,
    pub hook: Hook,
    /// Is the root of a run, not a coroutine.
    pub is_main: bool,
    /// An overflow is being handled, so its limit is a little higher.
    pub(super) is_overflowing: bool,
    pub(super) is_closing: bool,
    /// If so, an error in closing is the one that it died of, and a later `close` reports it.
    pub(super) closes_itself: bool,
    /// What the host gave while the thread was waiting for it. An error is on the stack too.
    pub(super) answer: Resumed,
}

const EMPTY_FRAME: Frame = Frame {
    link: Link { wanted: OPEN, after: After::Plain, flags: NATIVE | HIDDEN, indirections: 0 },
    count: 0,
    results: std::ptr::null_mut(),
    base: std::ptr::null_mut(),
    pc: std::ptr::null_mut(),
};

fn resize<T: Copy>(heap: &mut Heap, items: &mut Vec<T>, len: usize, blank: T) -> Allocated<()> {
    let old_len = items.len();
    if len <= old_len {
        heap.refund((old_len - len) * size_of::<T>());
        items.truncate(len);
        items.shrink_to_fit();
        return Ok(());
    }
    let size = (len - old_len) * size_of::<T>();
    heap.charge(size)?;
    items
        .try_reserve_exact(len - old_len)
        .map_err(|_| OutOfMemory)
        .inspect_err(|_| heap.refund(size))?;
    items.resize(len, blank);
    // Not every caller can try again after a collection.
    heap.expect_allocation(2 * size);
    Ok(())
}

impl Value {
    #[inline]
    pub fn as_thread(self) -> Option<ThreadRef> {
        // SAFETY: only threads are boxed with this tag.
        self.as_object()
            .filter(|_| self.tag() == Tag::Thread)
            .map(|object| unsafe { object.cast() })
    }
}

impl From<ThreadRef> for Value {
    fn from(thread: ThreadRef) -> Self {
        thread.object().into()
    }
}

impl Thread {
    pub(super) fn create(heap: &mut Heap, is_main: bool) -> Allocated<ThreadRef> {
        let mut stack = Vec::from([Value::NIL; INITIAL_STACK + MARGIN]);
        let mut frames = Vec::from([EMPTY_FRAME; INITIAL_FRAMES]);
        let base = stack.as_mut_ptr().wrapping_add(1);
        (frames[0].base, frames[0].results) = (base, base);
        let cursor = Cursor {
            frame: frames.as_mut_ptr(),
            top: base,
            stack_end: stack.as_mut_ptr().wrapping_add(INITIAL_STACK),
            frames_end: frames.as_mut_ptr_range().end,
            closing: std::ptr::null_mut(),
            nesting: 0,
        };
        let thread = Self {
            cursor,
            stack,
            frames,
            to_close: Vec::new(),
            tasks: Vec::new(),
            state: State::Fresh,
            parent: None,
            child: None,
            hook: Hook::default(),
            is_main,
            is_overflowing: false,
            is_closing: false,
            closes_itself: false,
            answer: Ok(0),
        };
        heap.boxed(Tag::Thread, thread)
    }

    #[inline]
    pub(super) fn slot(&self, index: usize) -> *mut Value {
        self.stack.as_ptr().cast_mut().wrapping_add(index)
    }

    #[inline]
    pub(super) fn index_of(&self, slot: *const Value) -> usize {
        (slot as usize - self.stack.as_ptr() as usize) / size_of::<Value>()
    }

    #[inline]
    pub(super) fn value_at(&self, slot: *const Value) -> Value {
        self.stack[self.index_of(slot)]
    }

    /// Good until the stack next grows.
    pub(super) fn values_from<'a>(&self, slot: *const Value, count: usize) -> &'a [Value] {
        let values = &self.stack[self.index_of(slot)..][..count];
        // SAFETY: only the lifetime changes.
        unsafe { std::slice::from_raw_parts(values.as_ptr(), count) }
    }

    /// The thread that is waiting for this one to yield or end.
    pub fn resumer(&self) -> Option<ThreadRef> {
        self.parent
    }

    pub(super) fn set_value_at(&mut self, slot: *const Value, value: Value) {
        let index = self.index_of(slot);
        self.stack[index] = value;
    }

    /// As `Vm::can_hold`, for a thread that is not running.
    pub(super) fn can_hold(&self, count: usize) -> bool {
        count <= self.stack_limit().saturating_sub(self.index_of(self.cursor.top))
    }

    #[inline]
    pub(super) fn depth_of(&self, frame: *const Frame) -> usize {
        (frame as usize - self.frames.as_ptr() as usize) / size_of::<Frame>()
    }

    /// The frames in use, bottom first, as of the saved cursor.
    pub(super) fn frames(&self) -> &[Frame] {
        &self.frames[..=self.depth_of(self.cursor.frame)]
    }

    pub(super) fn frame_at(&mut self, depth: usize) -> *mut Frame {
        &raw mut self.frames[depth]
    }

    fn stack_limit(&self) -> usize {
        MAX_STACK + if self.is_overflowing { OVERFLOW_ROOM } else { 0 }
    }

    pub(super) fn refresh_limits(&mut self) {
        self.cursor.stack_end = self.slot((self.stack.len() - MARGIN).min(self.stack_limit()));
        self.cursor.closing =
            self.to_close.last().map_or(std::ptr::null_mut(), |&index| self.slot(index as usize));
    }

    /// Returns how many bytes the stack moved by.
    fn resize_stack(&mut self, heap: &mut Heap, len: usize) -> Allocated<isize> {
        let old = self.stack.as_ptr() as isize;
        resize(heap, &mut self.stack, len + MARGIN, Value::NIL)?;
        let moved = (self.stack.as_ptr() as isize).wrapping_sub(old);
        let depth = self.depth_of(self.cursor.frame);
        for frame in &mut self.frames[..=depth] {
            frame.base = frame.base.wrapping_byte_offset(moved);
            frame.results = frame.results.wrapping_byte_offset(moved);
        }
        self.cursor.top = self.cursor.top.wrapping_byte_offset(moved);
        self.refresh_limits();
        Ok(moved)
    }

    fn resize_frames(&mut self, heap: &mut Heap, len: usize) -> Allocated<()> {
        let depth = self.depth_of(self.cursor.frame);
        resize(heap, &mut self.frames, len, EMPTY_FRAME)?;
        self.cursor.frame = self.frame_at(depth);
        self.cursor.frames_end = self.frames.as_mut_ptr_range().end;
        Ok(())
    }

    /// Gives back what deep recursion took.
    fn shrink(&mut self, heap: &mut Heap, in_use: usize) {
        // No frame reaches further than this past the slots in use.
        let needed = in_use + usize::from(u8::MAX) + 1;
        let frames_needed = self.frames().len() + 128;
        // Shrinking cannot fail.
        if self.stack.len() > 4 * needed {
            _ = self.resize_stack(heap, 2 * needed);
        }
        if self.frames.len() > 4 * frames_needed {
            _ = self.resize_frames(heap, 2 * frames_needed);
        }
    }
}

impl Managed for Thread {
    /// `cursor.top` must be past every slot in use.
    fn trace(&mut self, heap: &mut Heap) -> usize {
        let in_use = self.index_of(self.cursor.top);
        self.shrink(heap, in_use);
        heap.mark_all(&self.stack[..in_use]);
        self.stack[in_use..].fill(Value::NIL);
        heap.mark_all(&[self.parent.into(), self.child.into(), self.hook.function]);
        if let State::Failed(error) = self.state {
            heap.mark(error);
        }
        size_of_val(&*self.stack)
    }

    fn charged(&self) -> usize {
        size_of_val(&*self.stack) + size_of_val(&*self.frames)
    }
}

impl Vm {
    /// Makes the running thread's own cursor current.
    #[inline]
    pub(super) fn save_cursor(&mut self) {
        self.thread.cursor = self.cursor;
    }

    #[inline]
    pub(super) fn switch_to(&mut self, thread: ThreadRef) {
        self.save_cursor();
        self.heap.revisit(self.thread.object());
        self.heap.revisit(thread.object());
        (self.thread, self.cursor) = (thread, thread.cursor);
        self.refresh_observed();
    }

    /// The number of frames below the top one.
    #[inline]
    pub fn depth(&self) -> usize {
        self.thread.depth_of(self.cursor.frame)
    }

    /// Whether the stack may grow to hold `count` more values.
    pub fn can_hold(&self, count: usize) -> bool {
        count <= self.thread.stack_limit().saturating_sub(self.thread.index_of(self.cursor.top))
    }

    /// Makes room for `count` values above the top. The stack may move.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> Result<()> {
        let room = (self.cursor.stack_end as isize).wrapping_sub(self.cursor.top as isize);
        let fits = usize::try_from(room).is_ok_and(|room| count <= room / size_of::<Value>());
        if fits { Ok(()) } else { self.grow_stack(count) }
    }

    #[cold]
    fn grow_stack(&mut self, count: usize) -> Result<()> {
        let mut thread = self.thread;
        let needed = thread.index_of(self.cursor.top).saturating_add(count);
        if needed > thread.stack_limit() {
            return Err(self.overflow("stack overflow"));
        }
        self.save_cursor();
        let old_len = thread.stack.len() - MARGIN;
        let len = (old_len * 2).clamp(needed, thread.stack_limit()).max(old_len);
        let moved = thread.resize_stack(&mut self.heap, len);
        self.note_move(moved.map_err(|_| Error::memory_without_retry())?, 0);
        self.cursor = thread.cursor;
        Ok(())
    }

    /// The first overflow is an ordinary error. One in its message handler is not.
    pub(super) fn overflow(&mut self, message: &str) -> Error {
        if std::mem::replace(&mut self.thread.is_overflowing, true) {
            return Error::new(Fault::InHandler);
        }
        Error::runtime(message)
    }

    /// Makes room for `count` more frames. They may move.
    #[inline]
    pub fn reserve_frames(&mut self, count: usize) -> Result<()> {
        if self.cursor.frame.wrapping_add(count) < self.cursor.frames_end {
            return Ok(());
        }
        self.grow_frames(count)
    }

    #[cold]
    fn grow_frames(&mut self, count: usize) -> Result<()> {
        self.save_cursor();
        let mut thread = self.thread;
        let len = (thread.frames.len() * 2).max(self.depth() + count + 1);
        thread.resize_frames(&mut self.heap, len).map_err(|_| Error::memory_without_retry())?;
        self.note_move(0, (thread.cursor.frame as isize).wrapping_sub(self.cursor.frame as isize));
        self.cursor = thread.cursor;
        Ok(())
    }

    /// There must be room: see `reserve` and `MARGIN`.
    #[inline(always)]
    pub(super) fn push_unchecked(&mut self, value: Value) {
        debug_assert!(self.cursor.top < self.cursor.stack_end.wrapping_add(MARGIN));
        // SAFETY: callers made room.
        unsafe {
            self.cursor.top.write(value);
            self.cursor.top = self.cursor.top.add(1);
        }
    }

    /// Pushes onto the slots of the top frame, which must be a native's.
    #[inline]
    pub fn push(&mut self, value: impl Into<Value>) -> Result<()> {
        self.reserve(1)?;
        self.push_unchecked(value.into());
        Ok(())
    }

    #[inline(always)]
    pub fn push_all<const N: usize>(&mut self, values: [Value; N]) -> Result<()> {
        self.reserve(N)?;
        values.into_iter().for_each(|value| self.push_unchecked(value));
        Ok(())
    }

    /// The top `count` values, which the top frame must have. Good until the stack next grows.
    #[inline]
    pub fn top_values<'a>(&self, count: usize) -> &'a mut [Value] {
        assert!(count <= self.thread.index_of(self.cursor.top));
        // SAFETY: just checked.
        unsafe { std::slice::from_raw_parts_mut(self.cursor.top.sub(count), count) }
    }
}
