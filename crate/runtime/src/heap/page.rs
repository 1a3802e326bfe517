//! A page of equal cells. Liveness is kept in bitmaps, so dead objects are never touched.

use std::alloc::{Layout, alloc};
use std::cell::RefCell;
use std::ptr::NonNull;

pub const PAGE_SIZE: usize = 16 * 1024;
pub const GRANULE: usize = 16;
const WORDS: usize = PAGE_SIZE / GRANULE / 64;
const FIRST_CELL: usize = size_of::<Page>().next_multiple_of(2 * GRANULE);
const PAGES_PER_CHUNK: usize = 64;

thread_local! {
    /// Empty pages, shared by every state. The last is the likeliest to be in the cache.
    static POOL: RefCell<Vec<NonNull<Page>>> = const { RefCell::new(Vec::new()) };
}

/// Each bitmap has a bit for the first granule of each cell.
#[repr(C)]
pub struct Page {
    /// The cells that the collector has reached. They stay marked until a major collection starts.
    marked: [u64; WORDS],
    /// The cells that were live at the last collection.
    used: [u64; WORDS],
    pub cell_size: u32,
    pub live_bytes: u32,
    /// Where the search for free cells goes on.
    next: u32,
    end_of_cells: u32,
}

impl Page {
    pub fn take(cell_size: usize) -> Option<NonNull<Self>> {
        let page = POOL.with_borrow_mut(|pool| pool.pop().or_else(|| Self::grow(pool)))?;
        let empty = Self {
            marked: [0; WORDS],
            used: [0; WORDS],
            cell_size: cell_size as u32,
            live_bytes: 0,
            next: FIRST_CELL as u32,
            end_of_cells: (PAGE_SIZE - (PAGE_SIZE - FIRST_CELL) % cell_size) as u32,
        };
        // SAFETY: pages in the pool belong to nobody.
        unsafe { page.write(empty) };
        Some(page)
    }

    pub fn release(page: NonNull<Self>) {
        POOL.with_borrow_mut(|pool| pool.push(page));
    }

    fn grow(pool: &mut Vec<NonNull<Self>>) -> Option<NonNull<Self>> {
        let layout = Layout::from_size_align(PAGES_PER_CHUNK * PAGE_SIZE, PAGE_SIZE).ok()?;
        // SAFETY: the layout is not empty, and each page lies inside it.
        let chunk = NonNull::new(unsafe { alloc(layout) })?;
        let page = |index: usize| unsafe { chunk.add(index * PAGE_SIZE) }.cast();
        pool.extend((1..PAGES_PER_CHUNK).rev().map(page));
        Some(page(0))
    }

    /// The word that holds the mark of the cell at `address`, and the mark's bit.
    #[inline]
    pub fn mark_of(address: usize) -> (*mut u64, u64) {
        let granule = address % PAGE_SIZE / GRANULE;
        let words = (address & !(PAGE_SIZE - 1)) as *mut u64;
        (words.wrapping_add(granule / 64), 1 << (granule % 64))
    }

    #[inline]
    pub fn cell_size_at(address: usize) -> usize {
        // SAFETY: callers pass the address of a cell.
        unsafe { (*((address & !(PAGE_SIZE - 1)) as *const Self)).cell_size as usize }
    }

    /// The addresses of the next stretch of free cells.
    pub fn next_free_run(&mut self) -> Option<(usize, usize)> {
        let (size, end_of_cells) = (self.cell_size as usize, self.end_of_cells as usize);
        let (base, mut start) = (self as *mut Self as usize, self.next as usize);
        while start < end_of_cells && self.is_used(start) {
            start += size;
        }
        if start >= end_of_cells {
            return None;
        }
        let end = if self.live_bytes == 0 { None } else { self.next_used(start) };
        let end = end.unwrap_or(end_of_cells);
        self.next = (end + size) as u32;
        Some((base + start, base + end))
    }

    #[inline]
    fn is_used(&self, offset: usize) -> bool {
        self.used[offset / GRANULE / 64 % WORDS] >> (offset / GRANULE % 64) & 1 == 1
    }

    fn next_used(&self, offset: usize) -> Option<usize> {
        let granule = offset / GRANULE;
        let mut index = granule / 64;
        let mut word = self.used.get(index)? & (u64::MAX << (granule % 64));
        while word == 0 {
            index += 1;
            word = *self.used.get(index)?;
        }
        Some((index * 64 + word.trailing_zeros() as usize) * GRANULE)
    }

    pub fn clear_marks(&mut self) {
        self.marked = [0; WORDS];
    }

    /// Frees every cell that is not marked.
    pub fn sweep(&mut self) {
        self.used = self.marked;
        self.live_bytes =
            self.used.iter().map(|word| word.count_ones()).sum::<u32>() * self.cell_size;
        self.next = FIRST_CELL as u32;
    }

    /// Whether looking for this page's free cells is worth the time.
    pub fn has_room(&self) -> bool {
        (self.live_bytes as usize) < PAGE_SIZE * 13 / 16
    }
}
