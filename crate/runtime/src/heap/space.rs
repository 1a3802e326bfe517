//! Allocation, and the count of bytes that limits it.
//!
//! A small block is cut from its size class's current run of free cells. A large one comes from
//! the system allocator, behind a prefix that holds its mark.

use std::alloc::{Layout, alloc, dealloc};
use std::ptr::NonNull;

use super::page::{GRANULE, PAGE_SIZE, Page};
use super::{Allocated, Gc, Header, Heap, OutOfMemory, Tag, deadline, flag};

pub const MAX_SMALL: usize = 2000;
/// Those just past a power of two are for dictionaries, and the last few fill a page evenly.
const CELL_SIZES: [u16; 26] = [
    16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 192, 224, 256, 272, 320, 384, 448, 512, 528, 640,
    768, 896, 1072, 1328, 1600, 2000,
];
const CLASS_BY_GRANULES: [u8; MAX_SMALL / GRANULE + 1] = {
    let mut classes = [0; MAX_SMALL / GRANULE + 1];
    let (mut granules, mut class) = (0, 0);
    while granules < classes.len() {
        if granules * GRANULE > CELL_SIZES[class] as usize {
            class += 1;
        }
        classes[granules] = class as u8;
        granules += 1;
    }
    classes
};
/// Allocating costs a unit of fuel for this many bytes, so that time limits see large copies.
const BYTES_PER_FUEL: usize = 16;

/// The class of a small block, and the size of its cells.
#[inline]
pub const fn size_class(size: usize) -> (usize, usize) {
    let class = CLASS_BY_GRANULES[size.div_ceil(GRANULE)] as usize;
    (class, CELL_SIZES[class] as usize)
}

/// Free cells, from `next` up to `end`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Run {
    pub next: usize,
    pub end: usize,
}

#[derive(Default)]
struct Class {
    page: Option<NonNull<Page>>,
    /// Free cells of `page` that were found but not yet counted.
    spare: Run,
    with_room: Vec<NonNull<Page>>,
}

#[repr(C, align(8))]
struct Large {
    size: usize,
    /// Its place in `Space::large`.
    index: u32,
    marked: bool,
}

pub struct Space {
    runs: [Run; CELL_SIZES.len()],
    classes: [Class; CELL_SIZES.len()],
    /// Pages that were allocated from since the last sweep.
    young_pages: Vec<NonNull<Page>>,
    full_pages: Vec<NonNull<Page>>,
    page_count: usize,
    /// Old blocks first. A block that was freed early leaves a gap.
    large: Vec<Option<NonNull<Large>>>,
    old_large: usize,
    /// In use, counting the whole of each run.
    pub bytes: usize,
    /// The part of `bytes` that the next sweep of the young pages recounts.
    young_cell_bytes: usize,
    pub limit: usize,
    /// Passing this asks for a collection.
    pub threshold: usize,
}

impl Large {
    fn layout(size: usize) -> Allocated<Layout> {
        let total = size.checked_add(size_of::<Self>()).ok_or(OutOfMemory)?;
        // Eight is what the system allocator gives at no cost, and all that values need.
        Layout::from_size_align(total, 8).map_err(|_| OutOfMemory)
    }

    fn of(address: usize) -> *mut Self {
        (address - size_of::<Self>()) as *mut Self
    }
}

impl Space {
    pub fn new() -> Self {
        Self {
            runs: Default::default(),
            classes: Default::default(),
            young_pages: Vec::new(),
            full_pages: Vec::new(),
            page_count: 0,
            large: Vec::new(),
            old_large: 0,
            bytes: 0,
            young_cell_bytes: 0,
            limit: usize::MAX,
            threshold: usize::MAX,
        }
    }

    /// Marks a block, and says whether it was unmarked.
    #[inline]
    pub fn mark(address: usize, is_large: bool) -> bool {
        // SAFETY: callers pass blocks of this space, with the size kind that they were given.
        unsafe {
            if is_large {
                return !std::mem::replace(&mut (*Large::of(address)).marked, true);
            }
            let (word, bit) = Page::mark_of(address);
            let was_unmarked = *word & bit == 0;
            *word |= bit;
            was_unmarked
        }
    }

    #[inline]
    pub fn is_marked(address: usize, is_large: bool) -> bool {
        // SAFETY: as for `mark`.
        unsafe {
            if is_large {
                return (*Large::of(address)).marked;
            }
            let (word, bit) = Page::mark_of(address);
            *word & bit != 0
        }
    }

    fn all_pages(&self) -> impl Iterator<Item = NonNull<Page>> {
        let with_room = self.classes.iter().flat_map(|class| &class.with_room);
        with_room.chain(&self.young_pages).chain(&self.full_pages).copied()
    }

    pub fn clear_marks(&mut self) {
        // SAFETY: the lists hold only this space's live pages and blocks.
        self.all_pages().for_each(|mut page| unsafe { page.as_mut().clear_marks() });
        self.large.iter().flatten().for_each(|large| unsafe { (*large.as_ptr()).marked = false });
    }

    /// Frees the unmarked blocks: all of them, or those made since the last sweep.
    pub fn sweep(&mut self, everything: bool) {
        self.bytes -= std::mem::take(&mut self.young_cell_bytes);
        self.runs = Default::default();
        let mut pages = std::mem::take(&mut self.young_pages);
        for class in &mut self.classes {
            (class.page, class.spare) = (None, Run::default());
            if everything {
                pages.append(&mut class.with_room);
            }
        }
        if everything {
            pages.append(&mut self.full_pages);
            self.old_large = 0;
        }
        pages.drain(..).rev().for_each(|page| self.sweep_page(page));
        self.young_pages = pages;
        self.sweep_large();
    }

    fn sweep_page(&mut self, mut pointer: NonNull<Page>) {
        // SAFETY: as for `clear_marks`.
        let page = unsafe { pointer.as_mut() };
        self.bytes -= page.live_bytes as usize;
        page.sweep();
        self.bytes += page.live_bytes as usize;
        if page.live_bytes == 0 {
            self.page_count -= 1;
            Page::release(pointer);
        } else if page.has_room() {
            self.classes[size_class(page.cell_size as usize).0].with_room.push(pointer);
        } else {
            self.full_pages.push(pointer);
        }
    }

    fn sweep_large(&mut self) {
        let mut kept = self.old_large;
        for index in self.old_large..self.large.len() {
            let Some(large) = self.large[index] else { continue };
            // SAFETY: as for `clear_marks`; nothing refers to an unmarked block.
            unsafe {
                if large.as_ref().marked {
                    (*large.as_ptr()).index = kept as u32;
                    self.large[kept] = Some(large);
                    kept += 1;
                } else {
                    self.free_large(large.as_ptr());
                }
            }
        }
        self.large.truncate(kept);
        self.old_large = kept;
    }

    unsafe fn free_large(&mut self, large: *mut Large) {
        unsafe {
            let Large { size, index, .. } = *large;
            self.large[index as usize] = None;
            self.bytes -= size;
            dealloc(large.cast(), Large::layout(size).unwrap_unchecked());
        }
    }

    fn unused_in_runs(&self) -> usize {
        self.runs.iter().map(|run| run.end - run.next).sum()
    }

    /// Stops counting the cells that runs have yet to hand out.
    fn retire_runs(&mut self) {
        let unused = self.unused_in_runs();
        self.bytes -= unused;
        self.young_cell_bytes -= unused;
        for (run, class) in self.runs.iter_mut().zip(&mut self.classes) {
            if run.end > run.next {
                class.spare.next = run.next;
                run.end = run.next;
            }
        }
    }

    fn find_free_cells(&mut self, class: usize) -> Allocated<()> {
        let state = &mut self.classes[class];
        while state.spare.next == state.spare.end {
            // SAFETY: as for `clear_marks`.
            let found = state.page.and_then(|mut page| unsafe { page.as_mut().next_free_run() });
            if let Some((next, end)) = found {
                state.spare = Run { next, end };
                break;
            }
            state.page = state.with_room.pop();
            if state.page.is_none() {
                // Pages that a few survivors hold on to must not get far around the limit.
                if self.page_count.saturating_sub(64) > self.limit / (PAGE_SIZE / 2) {
                    return Err(OutOfMemory);
                }
                state.page = Some(Page::take(CELL_SIZES[class].into()).ok_or(OutOfMemory)?);
                self.page_count += 1;
            }
            self.young_pages.extend(state.page);
        }
        Ok(())
    }
}

impl Drop for Space {
    fn drop(&mut self) {
        self.clear_marks();
        self.sweep(true);
    }
}

impl Heap {
    /// Every byte that the state is charged for, garbage included.
    pub fn bytes_used(&self) -> usize {
        self.space.bytes - self.space.unused_in_runs()
    }

    pub fn memory_limit(&self) -> usize {
        self.space.limit
    }

    pub fn set_memory_limit(&mut self, limit: usize) {
        self.space.limit = limit;
        self.schedule_collection();
    }

    /// Whether this much more would fit under the limit.
    pub fn has_room(&self, size: usize) -> bool {
        size <= self.space.limit.saturating_sub(self.space.bytes)
            || size <= self.space.limit.saturating_sub(self.bytes_used())
    }

    /// Counts memory against the limit. Call it before taking the memory.
    pub fn charge(&mut self, size: usize) -> Allocated<()> {
        if size > self.space.limit.saturating_sub(self.space.bytes) {
            self.space.retire_runs();
            if !self.has_room(size) {
                return Err(OutOfMemory);
            }
        }
        self.space.bytes += size;
        self.fuel.spend(size / BYTES_PER_FUEL);
        if self.space.bytes > self.space.threshold {
            self.fuel.interrupt();
        }
        Ok(())
    }

    pub fn refund(&mut self, size: usize) {
        self.space.bytes -= size;
    }

    /// Where compiled code finds the free cells of a class.
    pub fn run_address(&self, class: usize) -> usize {
        &raw const self.space.runs[class] as usize
    }

    /// Uninitialised memory that lives while something marks it.
    #[inline]
    pub fn allocate(&mut self, size: usize) -> Allocated<*mut u8> {
        if size > MAX_SMALL {
            return self.allocate_large(size);
        }
        let (class, cell_size) = size_class(size);
        // SAFETY: `size_class` gives an index into `CELL_SIZES`.
        let run = unsafe { self.space.runs.get_unchecked_mut(class) };
        if run.next == run.end {
            return self.allocate_from_new_run(class).map(NonNull::as_ptr);
        }
        run.next += cell_size;
        Ok((run.next - cell_size) as *mut u8)
    }

    /// An object of `size` bytes that begins with what `make` builds around its header.
    #[inline]
    pub(super) fn allocate_object<T>(
        &mut self,
        tag: Tag,
        size: usize,
        make: impl FnOnce(Header, *mut u8) -> T,
    ) -> Allocated<Gc<T>> {
        let block = self.allocate(size)?;
        let header = Header::new(tag, if size > MAX_SMALL { flag::LARGE } else { 0 });
        // SAFETY: the block is new, and at least as large as a `T`.
        unsafe {
            block.cast::<T>().write(make(header, block.add(size_of::<T>())));
            Ok(Gc::from_raw(block.cast()))
        }
    }

    #[inline(never)]
    fn allocate_from_new_run(&mut self, class: usize) -> Allocated<NonNull<u8>> {
        let cell_size = usize::from(CELL_SIZES[class]);
        self.space.find_free_cells(class)?;
        let Run { next, end } = self.space.classes[class].spare;
        let is_tight = end - next > self.space.limit.saturating_sub(self.space.bytes);
        let size = if is_tight || self.pace.stress { cell_size } else { end - next };
        self.charge(size)?;
        self.space.young_cell_bytes += size;
        self.space.classes[class].spare.next = next + size;
        self.space.runs[class] = Run { next: next + cell_size, end: next + size };
        NonNull::new(next as *mut u8).ok_or(OutOfMemory)
    }

    #[inline(never)]
    fn allocate_large(&mut self, size: usize) -> Allocated<*mut u8> {
        let layout = Large::layout(size)?;
        self.charge(size)?;
        // SAFETY: the layout has room for the prefix.
        unsafe {
            let Some(large) = NonNull::new(alloc(layout).cast::<Large>()) else {
                self.refund(size);
                return Err(OutOfMemory);
            };
            large.write(Large { size, index: self.space.large.len() as u32, marked: false });
            self.space.large.push(Some(large));
            Ok(large.as_ptr().add(1).cast())
        }
    }

    /// Gives up a block of which one object was the only owner.
    ///
    /// # Safety
    /// `block` came from `allocate(size)`, and is not used again.
    pub(super) unsafe fn abandon(&mut self, block: *mut u8, size: usize) {
        if size > MAX_SMALL {
            unsafe { self.space.free_large(Large::of(block as usize)) };
        }
    }

    /// Makes a large block larger, in place if the system allocator can.
    ///
    /// # Safety
    /// `block` is large, and is not used again unless this fails.
    pub(super) unsafe fn grow_large(&mut self, block: *mut u8, size: usize) -> Allocated<*mut u8> {
        unsafe {
            let old = Large::of(block as usize);
            let (old_size, total) = ((*old).size, Large::layout(size)?.size());
            if size <= old_size {
                return Ok(block);
            }
            self.charge(size - old_size)?;
            let grown = deadline::grow(old.cast(), Large::layout(old_size)?, total).cast::<Large>();
            if grown.is_null() {
                self.refund(size - old_size);
                return Err(OutOfMemory);
            }
            (*grown).size = size;
            self.space.large[(*grown).index as usize] = NonNull::new(grown);
            Ok(grown.add(1).cast())
        }
    }
}
