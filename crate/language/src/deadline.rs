//! The time limit, for work that has no safe point in it: copying a huge string, growing a huge
//! table, compiling, collecting. Such work goes in pieces, and fails between two of them as if memory
//! had run out. The VM then stops instead of raising that error, and the host ends the run.
#![allow(unsafe_code)]

use std::alloc::{Layout, alloc, dealloc, realloc};
use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;
use std::rc::Rc;

/// The state's memory limit, or the machine's, was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

pub type Allocated<T> = Result<T, OutOfMemory>;

/// The clock is read after about this many bytes of work.
pub const PIECE: usize = 1 << 19;
/// Far slower than any machine copies into fresh memory.
const BYTES_PER_MS: f64 = 1e5;

/// Gives the milliseconds that are left.
type Clock<'a> = dyn Fn() -> f64 + 'a;

thread_local! {
    static CLOCK: Cell<Option<NonNull<Clock<'static>>>> = const { Cell::new(None) };
    static WORK: Cell<usize> = const { Cell::new(0) };
    static HAS_PASSED: Cell<bool> = const { Cell::new(false) };
}

/// Holds `work` to a clock. Other work has no limit.
#[inline(always)]
pub fn watch<T>(clock: &Clock, work: impl FnOnce() -> T) -> T {
    // SAFETY: only the lifetime changes, and the pointer is taken back before that ends.
    let outer = CLOCK.replace(Some(unsafe { std::mem::transmute::<&Clock, NonNull<_>>(clock) }));
    let result = work();
    CLOCK.set(outer);
    HAS_PASSED.set(false);
    result
}

fn time_left() -> f64 {
    // SAFETY: see `watch`.
    CLOCK.get().map_or(f64::INFINITY, |clock| unsafe { clock.as_ref() }())
}

/// Whether some work has been given up.
#[inline]
pub fn has_passed() -> bool {
    HAS_PASSED.get()
}

/// Call for this many bytes of work. Fails if the time is known to be up.
#[inline(never)]
pub fn spend(bytes: usize) -> Allocated<()> {
    WORK.set(WORK.get().saturating_add(bytes));
    if WORK.get() >= PIECE {
        WORK.set(0);
        HAS_PASSED.set(has_passed() || time_left() <= 0.0);
    }
    if has_passed() { Err(OutOfMemory) } else { Ok(()) }
}

/// Goes through `range` in order, for items of about `size` bytes, until a piece gives a result.
#[inline(always)]
pub fn search<T>(
    mut range: Range<usize>,
    size: usize,
    mut look: impl FnMut(Range<usize>) -> Option<T>,
) -> Allocated<Option<T>> {
    loop {
        let end = range.end.min(range.start + PIECE / size);
        let found = look(range.start..end);
        if found.is_some() || end == range.end {
            return Ok(found);
        }
        spend(PIECE)?;
        range.start = end;
    }
}

/// Covers all of `0..len` in the same way.
#[inline(always)]
pub fn in_pieces(len: usize, size: usize, mut work: impl FnMut(Range<usize>)) -> Allocated<()> {
    let look = |piece| {
        work(piece);
        None::<()>
    };
    search(0..len, size, look).map(drop)
}

/// As `std::ptr::copy`.
///
/// # Safety
/// As for that.
#[inline(never)]
pub unsafe fn copy(source: *const u8, target: *mut u8, len: usize) -> Allocated<()> {
    spend(len % PIECE)?;
    in_pieces(len, 1, |piece| {
        let start = if target.cast_const() > source { len - piece.end } else { piece.start };
        // SAFETY: a piece is written only after whatever it overlaps was read.
        unsafe { std::ptr::copy(source.add(start), target.add(start), piece.len()) };
    })
}

/// As `copy_from_slice`.
pub fn copy_slice(source: &[u8], target: &mut [u8]) -> Allocated<()> {
    // SAFETY: the lengths are the same.
    unsafe { copy(source.as_ptr(), target[..source.len()].as_mut_ptr(), source.len()) }
}

/// As `Rc::from`.
pub fn share(bytes: &[u8]) -> Allocated<Rc<[u8]>> {
    if bytes.len() <= PIECE {
        return Ok(bytes.into());
    }
    let mut shared = Rc::new_uninit_slice(bytes.len());
    let target = Rc::get_mut(&mut shared).ok_or(OutOfMemory)?.as_mut_ptr();
    // SAFETY: the lengths are the same, and a copy that succeeds has written every byte.
    unsafe { copy(bytes.as_ptr(), target.cast(), bytes.len()).map(|()| shared.assume_init()) }
}

/// Whether a block of this size may be worked on in place, which saves memory but cannot stop.
pub fn allows_blocking(size: usize) -> bool {
    size <= PIECE || time_left() * BYTES_PER_MS > size as f64
}

/// As `realloc`, to a larger size.
///
/// # Safety
/// As for that.
pub unsafe fn grow(block: *mut u8, old: Layout, size: usize) -> *mut u8 {
    unsafe {
        if allows_blocking(old.size()) {
            return realloc(block, old, size);
        }
        let new = Layout::from_size_align_unchecked(size, old.align());
        let moved = alloc(new);
        if moved.is_null() {
            return moved;
        } else if copy(block, moved, old.size()).is_err() {
            dealloc(moved, new);
            return std::ptr::null_mut();
        }
        dealloc(block, old);
        moved
    }
}

/// As `try_reserve_exact`, for a whole capacity.
pub fn reserve(bytes: &mut Vec<u8>, capacity: usize) -> Allocated<()> {
    if !allows_blocking(bytes.capacity()) {
        let mut moved = Vec::new();
        reserve(&mut moved, capacity)?;
        in_pieces(bytes.len(), 1, |piece| moved.extend_from_slice(&bytes[piece]))?;
        *bytes = moved;
    }
    bytes.try_reserve_exact(capacity - bytes.len()).map_err(|_| OutOfMemory)
}

/// As `extend_from_slice`. It leaves room to push a few bytes without moving them all.
#[inline(never)]
pub fn extend(bytes: &mut Vec<u8>, more: &[u8]) -> Allocated<()> {
    const SPARE: usize = 16;
    let needed = bytes.len() + more.len() + SPARE;
    if needed > bytes.capacity() {
        reserve(bytes, needed.max(2 * bytes.len()))?;
    }
    in_pieces(more.len(), 1, |piece| bytes.extend_from_slice(&more[piece]))
}

/// Adds zeros, for which there must be room.
pub fn pad(bytes: &mut Vec<u8>, count: usize) -> Allocated<()> {
    in_pieces(count, 1, |piece| bytes.resize(bytes.len() + piece.len(), 0))
}
