//! The time limit, for work that has no safe point in it: copying a huge string, growing a huge
//! table, collecting. Such work goes in pieces, and fails between two of them as if memory had run
//! out. The VM then stops instead of raising that error, and the host ends the run.

use std::alloc::{Layout, alloc, dealloc, realloc};
use std::cell::Cell;
use std::ops::Range;
use std::ptr::NonNull;

use super::{Allocated, OutOfMemory};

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
pub fn watch(clock: &Clock, work: impl FnOnce()) {
    // SAFETY: only the lifetime changes, and the pointer is taken back before that ends.
    let outer = CLOCK.replace(Some(unsafe { std::mem::transmute::<&Clock, NonNull<_>>(clock) }));
    work();
    CLOCK.set(outer);
    HAS_PASSED.set(false);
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

/// Covers `0..len` in order, for items of about `size` bytes.
#[inline(always)]
pub fn in_pieces(len: usize, size: usize, mut work: impl FnMut(Range<usize>)) -> Allocated<()> {
    let mut start = 0;
    loop {
        let end = len.min(start + PIECE / size);
        work(start..end);
        if end == len {
            return Ok(());
        }
        spend(PIECE)?;
        start = end;
    }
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

/// Whether a block of this size may be worked on in place, which saves memory but cannot stop.
pub(super) fn allows_blocking(size: usize) -> bool {
    size <= PIECE || time_left() * BYTES_PER_MS > size as f64
}

/// As `realloc`, to a larger size.
///
/// # Safety
/// As for that.
pub(super) unsafe fn grow(block: *mut u8, old: Layout, size: usize) -> *mut u8 {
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

/// Adds zeros, for which there must be room.
pub fn pad(bytes: &mut Vec<u8>, count: usize) -> Allocated<()> {
    in_pieces(count, 1, |piece| bytes.resize(bytes.len() + piece.len(), 0))
}
