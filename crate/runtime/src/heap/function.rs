//! Closures, the cells that they share, and functions written in Rust.

use super::{Allocated, Gc, Header, Heap, Object, Tag, Value, flag};

/// One variable that closures have captured.
#[repr(C)]
pub struct Cell {
    pub header: Header,
    pub tag: Tag,
    pub bits: u64,
}

/// `header.first` cells follow it.
#[repr(C)]
pub struct Closure {
    header: Header,
    /// The VM's record of the compiled function.
    pub code: Object,
}

/// `header.first` values follow it. `header.second` is for the VM.
#[repr(C, align(8))]
pub struct Native {
    pub header: Header,
    /// The VM's function pointer.
    pub entry: *const (),
}

impl Gc<Cell> {
    #[inline]
    pub fn get(self) -> Value {
        Value { bits: self.bits, tag: self.tag }
    }

    #[inline]
    pub fn set(mut self, heap: &mut Heap, value: Value) {
        if self.header.has(flag::WATCHED) {
            heap.fire_cell_watch(self, value);
        }
        (self.tag, self.bits) = (value.tag, value.bits);
        heap.barrier(self.object(), value);
    }
}

impl Gc<Closure> {
    #[inline]
    pub fn cells<'a>(self) -> &'a [Gc<Cell>] {
        // SAFETY: `Heap::closure` wrote this many.
        unsafe { std::slice::from_raw_parts(self.trailing(), self.header.first.into()) }
    }

    pub fn replace_cell(self, heap: &mut Heap, index: usize, cell: Gc<Cell>) {
        if index < self.cells().len() {
            // SAFETY: just checked.
            unsafe { self.trailing::<Gc<Cell>>().add(index).write(cell) };
            heap.barrier(self.object(), cell.into());
            heap.fire_whole_watch(self.object());
        }
    }
}

impl Gc<Native> {
    #[inline]
    pub fn upvalues<'a>(self) -> &'a [Value] {
        // SAFETY: `Heap::native` wrote this many.
        unsafe { std::slice::from_raw_parts(self.trailing(), self.header.first.into()) }
    }

    #[inline]
    pub fn set_upvalue(self, heap: &mut Heap, index: usize, value: Value) {
        if index < self.upvalues().len() {
            // SAFETY: just checked.
            unsafe { self.trailing::<Value>().add(index).write(value) };
            heap.barrier(self.object(), value);
        }
    }
}

impl Heap {
    #[inline]
    pub fn cell(&mut self, value: Value) -> Allocated<Gc<Cell>> {
        self.allocate_object(Tag::Cell, size_of::<Cell>(), |header, _| Cell {
            header,
            tag: value.tag,
            bits: value.bits,
        })
    }

    #[inline]
    pub fn closure(
        &mut self,
        code: Object,
        count: u8,
        mut cell_at: impl FnMut(&mut Self, usize) -> Allocated<Gc<Cell>>,
    ) -> Allocated<Gc<Closure>> {
        let size = size_of::<Closure>() + usize::from(count) * size_of::<Gc<Cell>>();
        let closure = self.allocate_object(Tag::Closure, size, |mut header, _| {
            header.first = count;
            Closure { header, code }
        })?;
        for index in 0..count.into() {
            // SAFETY: there is room for `count`; a closure left unfinished is never reached.
            unsafe { closure.trailing::<Gc<Cell>>().add(index).write(cell_at(self, index)?) };
        }
        Ok(closure)
    }

    /// Takes at most 255 upvalues.
    pub fn native(&mut self, entry: *const (), upvalues: &[Value]) -> Allocated<Gc<Native>> {
        let count = upvalues.len() as u8;
        let size = size_of::<Native>() + size_of_val(upvalues);
        let native = self.allocate_object(Tag::Native, size, |mut header, _| {
            header.first = count;
            Native { header, entry }
        })?;
        for (index, &value) in upvalues.iter().enumerate() {
            // SAFETY: there is room for them all.
            unsafe { native.trailing::<Value>().add(index).write(value) };
        }
        Ok(native)
    }
}
