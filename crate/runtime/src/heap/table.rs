//! Tables: an array part, and fields that are laid out by a shape or kept in a dictionary.

use super::page::Page;
use super::{Allocated, Gc, Header, Heap, OutOfMemory, Shape, Str, Tag, Value, flag};
use crate::Version;
use crate::number::float_to_integer;

/// The layout of a dictionary that no cache knows.
pub const NO_LAYOUT: u32 = u32::MAX - 1;
/// A new table keeps up to this many values in its own block.
const MAX_INLINE: usize = 14;

/// `header.first` is the number of slots; `header.second` is [`Table::events`].
#[repr(C, align(8))]
pub struct TableData {
    pub header: Header,
    /// Tables with the same layout have the same key at the same offset in `fields`.
    pub layout: u32,
    /// `None` for a dictionary.
    pub shape: Option<&'static Shape>,
    pub fields: *mut Slot,
    pub metatable: Option<Table>,
    pub array: *mut Value,
    /// Every item up to this is initialised, and may be nil.
    pub array_len: u32,
    /// The last answer of `#`. It is at most `array_len`.
    pub border_hint: u32,
}

pub type Table = Gc<TableData>;

/// Where a field's value is kept. It starts like a [`Value`].
#[repr(C)]
pub struct Slot {
    pub(super) bits: u64,
    pub(super) tag: Tag,
    /// Compiled code assumes this value, so only `Table::set` may change it.
    pub watched: bool,
    /// These two are used by dictionaries alone.
    pub(super) key_tag: u8,
    pub(super) next: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StoreError {
    NilKey,
    NanKey,
    OutOfMemory,
}

impl From<OutOfMemory> for StoreError {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

impl Slot {
    #[inline]
    pub fn get(&self) -> Value {
        Value { bits: self.bits, tag: self.tag }
    }

    #[inline]
    pub fn as_value(&self) -> &Value {
        // SAFETY: a slot starts like a value.
        unsafe { &*(self as *const Self).cast() }
    }

    /// The caller sees to the watch and the barrier.
    #[inline]
    pub fn put(&mut self, value: Value) {
        (self.bits, self.tag) = (value.bits, value.tag);
    }

    #[inline]
    fn init(&mut self, value: Value) {
        self.put(value);
        self.watched = false;
    }
}

/// The one spelling of a key: a whole float is an integer, and a boolean has no stray bits.
#[inline]
pub(super) fn normalize(key: Value) -> Value {
    match key.tag {
        Tag::Float => float_to_integer(f64::from_bits(key.bits)).map_or(key, Value::from),
        Tag::False | Tag::True => Value { bits: 0, tag: key.tag },
        _ => key,
    }
}

impl Table {
    /// Bits for the common events whose names the table may have as keys.
    #[inline]
    pub fn events(self) -> u8 {
        self.header.second
    }

    /// Whether the part at this address lies in the table's own block.
    #[inline]
    pub(super) fn holds_inline(self, part: usize) -> bool {
        part.wrapping_sub(self.address()) < Page::cell_size_at(self.address())
    }

    #[inline]
    pub(super) fn slot_capacity(self) -> usize {
        self.header.first.into()
    }

    #[inline]
    pub(super) fn slot<'a>(self, index: usize) -> &'a mut Slot {
        // SAFETY: callers take the index from the table's shape.
        unsafe { &mut *self.fields.add(index) }
    }

    /// The slot of a short string, whose value may be nil.
    #[inline(always)]
    pub fn find_name<'a>(self, name: Str) -> Option<&'a mut Slot> {
        match self.shape {
            Some(shape) => shape.find(name).map(|index| self.slot(index)),
            None => self.dictionary().find_name(name),
        }
    }

    /// The slot of a normalized key that is not in the array part.
    #[inline(always)]
    pub fn find<'a>(self, key: Value) -> Option<&'a mut Slot> {
        match key.as_string() {
            Some(name) if name.is_short() => self.find_name(name),
            _ if self.shape.is_some() => None,
            _ => self.dictionary().find(key),
        }
    }

    /// The same, for a key that is an object but no string.
    #[inline(always)]
    pub fn find_object<'a>(self, key: Value) -> Option<&'a mut Slot> {
        self.shape.is_none().then(|| self.dictionary().find_by_bits(key))?
    }

    /// `name` must be short; `get` takes any string.
    #[inline]
    pub fn get_name(self, name: Str) -> Value {
        self.find_name(name).map_or(Value::NIL, |slot| slot.get())
    }

    #[inline]
    pub fn get_integer(self, index: i64) -> Value {
        match self.item(index) {
            Some(item) => *item,
            None => self.find(index.into()).map_or(Value::NIL, |slot| slot.get()),
        }
    }

    /// Where the value of a key is kept, if it has a place.
    #[inline(always)]
    pub fn place_of<'a>(self, key: Value) -> Option<&'a Value> {
        let slot = match key.as_string() {
            Some(name) if name.is_short() => self.find_name(name),
            _ => {
                let key = normalize(key);
                if let Some(item) = key.as_integer().and_then(|index| self.item(index)) {
                    return Some(item);
                }
                self.shape.is_none().then(|| self.dictionary().find(key))?
            }
        };
        slot.map(|slot| slot.as_value())
    }

    pub fn get(self, key: Value) -> Value {
        self.place_of(key).copied().unwrap_or(Value::NIL)
    }

    #[inline]
    pub fn set_integer(self, heap: &mut Heap, index: i64, value: Value) -> Allocated<()> {
        let Some(item) = self.item(index) else {
            return self.set_field(heap, index.into(), value, true);
        };
        *item = value;
        heap.barrier(self.object(), value);
        Ok(())
    }

    /// Sets a field whose name is written in a program, not computed from data.
    pub fn set_name(self, heap: &mut Heap, name: Str, value: Value) -> Allocated<()> {
        self.set_field(heap, name.into(), value, false)
    }

    #[inline]
    pub fn set(self, heap: &mut Heap, key: Value, value: Value) -> Result<(), StoreError> {
        let key = normalize(key);
        match key.tag {
            Tag::Nil => Err(StoreError::NilKey),
            Tag::Float if f64::from_bits(key.bits).is_nan() => Err(StoreError::NanKey),
            Tag::Integer => Ok(self.set_integer(heap, key.bits as i64, value)?),
            _ => Ok(self.set_field(heap, key, value, true)?),
        }
    }

    fn set_field(
        self,
        heap: &mut Heap,
        key: Value,
        value: Value,
        is_computed: bool,
    ) -> Allocated<()> {
        if let Some(slot) = self.find(key) {
            let is_same = slot.tag == value.tag && slot.bits == value.bits;
            if slot.watched && !is_same {
                slot.watched = false;
                heap.fire_watch(self.object(), key.bits as usize);
            }
            slot.put(value);
        } else if !value.is_nil() {
            return self.add(heap, key, value, is_computed);
        }
        heap.barrier(self.object(), value);
        Ok(())
    }

    /// Gives a value that is not nil to a normalized key that has no place.
    #[inline(never)]
    pub fn add(
        self,
        heap: &mut Heap,
        key: Value,
        value: Value,
        is_computed: bool,
    ) -> Allocated<()> {
        if let Some(name) = key.as_name()
            && self.header.has(flag::WATCHED)
        {
            heap.fire_watch(self.object(), name.address());
        }
        let end = self.array_len as usize;
        if key.as_integer() == Some(end as i64 + 1) && self.try_append(heap)? {
            self.items()[end] = value;
        } else if let (Some(name), Some(shape)) = (key.as_name(), self.shape)
            && let Some(next) = heap.next_shape(shape, name, is_computed)
        {
            self.add_slot(heap, next, value)?;
        } else {
            self.add_entry(heap, key, value)?;
        }
        heap.barrier(self.object(), value);
        Ok(())
    }

    /// Moves to `next`, a child of this table's shape. The caller sees to watches and the barrier.
    #[inline]
    pub fn add_slot(
        mut self,
        heap: &mut Heap,
        next: &'static Shape,
        value: Value,
    ) -> Allocated<()> {
        let index = usize::from(next.len) - 1;
        if index == self.slot_capacity() {
            self.grow_slots(heap, next)?;
        }
        self.slot(index).init(value);
        (self.shape, self.layout) = (Some(next), next.id);
        self.header.second |= next.events;
        Ok(())
    }

    /// Makes room for the last key of `next`, and for those that are likely to follow.
    pub fn grow_slots(mut self, heap: &mut Heap, next: &Shape) -> Allocated<()> {
        let used = usize::from(next.len) - 1;
        let likely = usize::from(next.likely_len).min(used * 2 + 8);
        // Keys that are computed seldom come alone.
        let least = if next.is_computed { 4 } else { 1 };
        let capacity = if likely > used + 1 { likely } else { (used + 1 + used / 2).max(least) };
        let fields = heap.allocate_part(self, capacity * size_of::<Slot>())?.cast::<Slot>();
        for index in 0..used {
            // SAFETY: the new block is larger than the slots in use.
            unsafe { fields.add(index).write(self.fields.add(index).read()) };
        }
        (self.fields, self.header.first) = (fields, capacity as u8);
        Ok(())
    }

    /// What a cache needs to find `slot` again: this table's layout, and the slot's offset.
    pub fn locate(mut self, heap: &mut Heap, slot: &Slot) -> Option<(u32, u16)> {
        let offset = u16::try_from(slot as *const Slot as usize - self.fields as usize).ok()?;
        if self.layout == NO_LAYOUT {
            self.layout = heap.shapes.new_dictionary_layout()?;
        }
        Some((self.layout, offset))
    }
}

impl Heap {
    #[inline]
    pub fn table(&mut self) -> Allocated<Table> {
        self.shaped_table(self.empty_shape(), 0, 0)
    }

    /// A table with room for `items` array items and `fields` other keys.
    pub fn table_with_capacity(&mut self, items: usize, fields: usize) -> Allocated<Table> {
        let is_record = fields <= 8;
        let table =
            self.shaped_table(self.empty_shape(), if is_record { fields } else { 0 }, items)?;
        if !is_record {
            table.rebuild_dictionary(self, fields)?;
        }
        Ok(table)
    }

    /// A table whose array part is exactly `values`.
    pub fn list(&mut self, values: &[Value]) -> Allocated<Table> {
        let table = self.shaped_table(self.empty_shape(), 0, values.len())?;
        table.items().iter_mut().zip(values).for_each(|(item, value)| *item = *value);
        Ok(table)
    }

    /// How many values a new table keeps in its own block: its slots, then its items.
    #[inline]
    pub fn inline_parts(slots: usize, items: usize) -> (usize, usize) {
        let slots = if slots <= MAX_INLINE { slots } else { 0 };
        (slots, if items <= MAX_INLINE - slots { items } else { 0 })
    }

    /// Where `#` starts to look, which decides the border of a list with holes, as in real Lua.
    #[inline]
    pub fn first_border_hint(&self, items: u32) -> u32 {
        if self.version == Version::Lua54 { items } else { items / 2 }
    }

    /// A table whose shape's keys are all nil so far. `slots` is at least the shape's length.
    #[inline]
    pub fn shaped_table(
        &mut self,
        shape: &'static Shape,
        slots: usize,
        items: usize,
    ) -> Allocated<Table> {
        let (inline_slots, inline_items) = Self::inline_parts(slots, items);
        let size = size_of::<TableData>() + (inline_slots + inline_items) * size_of::<Value>();
        let border_hint = self.first_border_hint(inline_items as u32);
        let mut table = self.allocate_object(Tag::Table, size, |mut header, rest| {
            (header.first, header.second) = (slots as u8, shape.events);
            TableData {
                header,
                layout: shape.id,
                shape: Some(shape),
                fields: rest.cast(),
                metatable: None,
                array: rest.cast::<Value>().wrapping_add(inline_slots),
                array_len: inline_items as u32,
                border_hint,
            }
        })?;
        if inline_slots < slots {
            table.fields = self.allocate(slots * size_of::<Slot>())?.cast();
        }
        (0..shape.len.into()).for_each(|index| table.slot(index).init(Value::NIL));
        table.items().iter_mut().for_each(|item| item.tag = Tag::Nil);
        if inline_items < items {
            table.resize_array(self, items)?;
        }
        Ok(table)
    }

    /// A block for a table's items or fields.
    #[inline(always)]
    pub(super) fn allocate_part(&mut self, owner: Table, size: usize) -> Allocated<*mut u8> {
        let block = self.allocate(size)?;
        if owner.header.has(flag::TRAVERSED) {
            Self::mark_block(block as usize, size);
        }
        Ok(block)
    }
}
