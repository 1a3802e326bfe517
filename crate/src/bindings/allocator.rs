//! Rust's usual allocator, but keeping the end of its memory *in* that memory.
//!
//! A recording goes back in time by restoring a copy of the memory, which cannot shrink. The usual
//! allocator would then grow it again on each replay; this one takes the same pages again.
//! Small blocks that are freed wait in lists by size, which is far quicker than merging them.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::UnsafeCell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use dlmalloc::Dlmalloc;

const PAGE: usize = 1 << 16;

/// The pages in use; 0 until the first are taken.
static PAGES: AtomicUsize = AtomicUsize::new(0);

/// Cleared for a try at finding room in those pages.
static MAY_GROW: AtomicBool = AtomicBool::new(true);

pub fn end_of_memory() -> usize {
    PAGES.load(Relaxed) * PAGE
}

/// A hash of `size` bytes, a multiple of 32, at an address that is a multiple of 8.
pub fn fingerprint(start: usize, size: usize) -> u64 {
    let mix = |state: u64, word: u64| {
        let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 32)
    };
    // Four lanes keep the multiplier busy. The sum sees a change that the next word undoes.
    let ([mut a, mut b, mut c, mut d], mut sum) = ([1, 2, 3, 4], 0u64);
    for address in (start..start + size).step_by(32) {
        // SAFETY: every byte of a WebAssembly memory has a value, and reading past it traps.
        let word = |index| unsafe { (address as *const u64).add(index).read_volatile() };
        (a, b, c, d) = (mix(a, word(0)), mix(b, word(1)), mix(c, word(2)), mix(d, word(3)));
        sum = sum.wrapping_add(a ^ b).wrapping_add(c ^ d);
    }
    [a, b, c, d, sum].into_iter().fold(0, mix)
}

/// Says whether the memory has this many pages now. Engines collect their own garbage when a large
/// memory grows, so it grows by a share of its size if it can.
fn grow_to(pages: usize) -> bool {
    let (missing, ahead) = (pages.saturating_sub(memory_size(0)), pages / 16);
    let grow = |count: usize| memory_grow(0, count) != usize::MAX;
    missing == 0 || grow(missing.max(ahead)) || grow(missing)
}

struct Pages;

// SAFETY: each page is handed out once in any one history of the memory.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let first = Some(PAGES.load(Relaxed)).filter(|&pages| pages > 0).unwrap_or(memory_size(0));
        let end = first + size.div_ceil(PAGE);
        // The very last page would end at an address that wraps round.
        if end >= PAGE || !MAY_GROW.load(Relaxed) || !grow_to(end) {
            return (null_mut(), 0, 0);
        }
        PAGES.store(end, Relaxed);
        ((first * PAGE) as *mut u8, (end - first) * PAGE, 0)
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        false
    }

    fn page_size(&self) -> usize {
        PAGE
    }
}

/// dlmalloc's blocks are multiples of this, counting a header.
const GRAIN: usize = 8;
const HEADER: usize = 4;
const CLASSES: usize = 128;
const MAX_SPARE_GRAINS: usize = 1 << 18;
/// Spare blocks may split the room that a block this large needs, so they are merged before
/// the memory grows for it.
const LARGE: usize = 1 << 17;

/// A block that ends this close to the end of memory is likely to be the last.
const NEAR_END: usize = 1 << 20;

/// The size of a small block, in grains.
#[inline(always)]
fn class_of(size: usize, align: usize) -> Option<usize> {
    let class = (size + HEADER).div_ceil(GRAIN);
    (class < CLASSES && align <= GRAIN).then_some(class)
}

struct Blocks {
    dlmalloc: Dlmalloc<Pages>,
    /// By class. Each spare block starts with the address of the next.
    spare: [*mut u8; CLASSES],
    spare_grains: usize,
}

impl Blocks {
    #[inline(always)]
    fn take_spare(&mut self, class: usize) -> Option<*mut u8> {
        let block = Some(self.spare[class]).filter(|block| !block.is_null())?;
        // SAFETY: `dealloc` wrote the link, and nothing else has the block.
        self.spare[class] = unsafe { block.cast::<*mut u8>().read() };
        self.spare_grains -= class;
        Some(block)
    }

    #[inline(never)]
    fn new_block(&mut self, size: usize, align: usize) -> *mut u8 {
        if size >= LARGE {
            MAY_GROW.store(false, Relaxed);
            // SAFETY: any size will do.
            let block = unsafe { self.dlmalloc.malloc(size, align) };
            MAY_GROW.store(true, Relaxed);
            if !block.is_null() {
                return block;
            }
            self.merge_spare();
        }
        // SAFETY: as above.
        unsafe { self.dlmalloc.malloc(size, align) }
    }

    #[inline(never)]
    fn merge_spare(&mut self) {
        for class in 1..CLASSES {
            while let Some(block) = self.take_spare(class) {
                // SAFETY: it came from dlmalloc, as a block of this class.
                unsafe { self.dlmalloc.free(block, class * GRAIN - HEADER, GRAIN) };
            }
        }
    }

    /// dlmalloc moves the last block rather than take more memory for it, unless that is already there.
    fn make_room_after(&mut self, end: usize, extra: usize) {
        if extra >= LARGE && end_of_memory() - end < extra.min(NEAR_END) {
            // SAFETY: the block is freed as it was made.
            unsafe {
                let block = self.dlmalloc.malloc(extra, GRAIN);
                if !block.is_null() {
                    self.dlmalloc.free(block, extra, GRAIN);
                }
            }
        }
    }
}

struct Global(UnsafeCell<Blocks>);

// SAFETY: this target has one thread.
unsafe impl Sync for Global {}

// These two take what Rust's own entry points do, which then need no code of their own.
#[inline(never)]
fn allocate(size: usize, align: usize) -> *mut u8 {
    // SAFETY: see `GlobalAlloc` below.
    let blocks = unsafe { &mut *GLOBAL.0.get() };
    let Some(class) = class_of(size, align) else { return blocks.new_block(size, align) };
    blocks.take_spare(class).unwrap_or_else(|| blocks.new_block(class * GRAIN - HEADER, align))
}

#[inline(never)]
unsafe fn free(pointer: *mut u8, size: usize, align: usize) {
    let blocks = unsafe { &mut *GLOBAL.0.get() };
    match class_of(size, align) {
        Some(class) if blocks.spare_grains < MAX_SPARE_GRAINS => {
            unsafe { pointer.cast::<*mut u8>().write(blocks.spare[class]) };
            blocks.spare[class] = pointer;
            blocks.spare_grains += class;
        }
        _ => unsafe { blocks.dlmalloc.free(pointer, size, align) },
    }
}

// SAFETY: every block comes from dlmalloc, which never calls back, and which rounds all the sizes
// of a class up to the same one. So any block of a class serves for any of them.
unsafe impl GlobalAlloc for Global {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate(layout.size(), layout.align())
    }

    #[inline(always)]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { free(pointer, layout.size(), layout.align()) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if class_of(size, layout.align()).is_none() {
                let blocks = &mut *self.0.get();
                if size >= LARGE && size > layout.size() {
                    blocks.merge_spare();
                }
                blocks.make_room_after(
                    pointer as usize + layout.size(),
                    size.saturating_sub(layout.size()),
                );
                return blocks.dlmalloc.realloc(pointer, layout.size(), layout.align(), size);
            }
            let moved = allocate(size, layout.align());
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(pointer, size.min(layout.size()));
                self.dealloc(pointer, layout);
            }
            moved
        }
    }
}

#[global_allocator]
static GLOBAL: Global = Global(UnsafeCell::new(Blocks {
    dlmalloc: Dlmalloc::new_with_allocator(Pages),
    spare: [null_mut(); CLASSES],
    spare_grains: 0,
}));
