//! Rust's usual allocator, but keeping the end of its memory *in* that memory.
//!
//! A recording goes back in time by restoring a copy of the memory, which cannot shrink. The usual
//! allocator would then grow it again on each replay; this one takes the same pages again.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::cell::UnsafeCell;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dlmalloc::Dlmalloc;

const PAGE: usize = 1 << 16;

/// The pages in use; 0 until the first are taken.
static PAGES: AtomicUsize = AtomicUsize::new(0);

pub fn end_of_memory() -> usize {
    PAGES.load(Relaxed) * PAGE
}

struct Pages;

// SAFETY: each page is handed out once in any one history of the memory.
unsafe impl dlmalloc::Allocator for Pages {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        let first = Some(PAGES.load(Relaxed)).filter(|&pages| pages > 0).unwrap_or(memory_size(0));
        let end = first + size.div_ceil(PAGE);
        // The very last page would end at an address that wraps round.
        if end >= PAGE
            || (end > memory_size(0) && memory_grow(0, end - memory_size(0)) == usize::MAX)
        {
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

struct Global(UnsafeCell<Dlmalloc<Pages>>);

// SAFETY: this target has one thread.
unsafe impl Sync for Global {}

// SAFETY: the calls pass straight to dlmalloc, which never calls back.
unsafe impl GlobalAlloc for Global {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { (*self.0.get()).malloc(layout.size(), layout.align()) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { (*self.0.get()).free(pointer, layout.size(), layout.align()) }
    }

    #[inline(never)]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { (*self.0.get()).realloc(pointer, layout.size(), layout.align(), size) }
    }
}

#[global_allocator]
static GLOBAL: Global = Global(UnsafeCell::new(Dlmalloc::new_with_allocator(Pages)));
