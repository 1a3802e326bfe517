//! Making tables, cells and closures, in line where their size is known.

use std::mem::offset_of;

use super::emitter::{Emitter, VALUE, VOID, at};
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::{Facts, Open, Operand, Place, Types};
use super::variables::IN_CELL;
use crate::bytecode::{CaptureSource, OPEN};
use crate::heap::{Cell, Closure, Gc, Heap, Run, TableData, Tag, Value, size_class};
use crate::vm::ExitReason;

impl Emitter<'_> {
    /// A new object whose header has these two spare bytes, and whose next word is `word`.
    fn allocate(&mut self, tag: Tag, size: usize, spare: [u8; 2], word: usize) -> Operand {
        let (class, cell_size) = size_class(size);
        let run = self.vm.heap.run_address(class);
        let (next, end) = (run + offset_of!(Run, next), run + offset_of!(Run, end));
        self.out().i32_const(0).i32_load(at(next));
        let object = self.tee();
        self.out().i32_const(0).i32_load(at(end)).i32_eq().if_(VOID);
        self.push_vm().i32_const(size as i32);
        self.call(helper!(allocate(_, _))).local_tee(object).i32_eqz();
        self.exit_for(ExitReason::Planned);
        self.out().else_().i32_const(0).local_get(object).i32_const(cell_size as i32).i32_add();
        self.out().i32_store(at(next)).end();
        let header = u32::from_le_bytes([tag as u8, 0, spare[0], spare[1]]);
        self.out()
            .local_get(object)
            .i64_const((word as i64) << 32 | i64::from(header))
            .i64_store(at(0));
        let operand = self.operand(Types::of(tag), Place::Pointer(object), None);
        Operand { facts: Facts { is_fresh: true, ..operand.facts }, ..operand }
    }

    pub fn new_cell(&mut self, slot: usize) {
        let value = self.read(slot);
        let cell = self.allocate(Tag::Cell, size_of::<Cell>(), [0; 2], 0);
        let address = Address(self.pointer(cell), 0);
        self.store(address, IN_CELL, value);
        self.write(slot, cell);
    }

    pub fn new_closure(&mut self, target: usize) {
        let code = self.scope().code.functions[self.instruction().k as usize];
        let sources = code.prototype.captures.iter().map(|capture| capture.source);
        let mut closure = if code.has_many_closures() {
            let mut cells = Vec::new();
            for source in sources {
                cells.push(match source {
                    CaptureSource::Register(register) => {
                        self.read_as(self.slot(register), Tag::Cell)
                    }
                    CaptureSource::Upvalue(index) => self.upvalue_cell(index, false),
                });
            }
            let offset = |index: usize| size_of::<Closure>() + index * size_of::<Gc<Cell>>();
            let closure = self.allocate(
                Tag::Closure,
                offset(cells.len()),
                [cells.len() as u8, 0],
                code.address(),
            );
            for (index, cell) in cells.into_iter().enumerate() {
                self.push_pointer(closure);
                self.push_pointer(cell).i32_store(at(offset(index)));
            }
            closure
        } else {
            for source in sources {
                if let CaptureSource::Register(register) = source {
                    self.flush(self.slot(register));
                }
            }
            let (base, parent) = (self.scope().base, self.read(self.scope().base - 1));
            self.push_vm().i32_const(code.address() as i32);
            self.push_pointer(parent);
            self.push_address(base);
            self.call(helper!(capture(_, _, _, _)));
            self.take_object(Tag::Closure)
        };
        closure.facts.code = Some(code);
        self.write(target, closure);
    }

    pub fn new_table(&mut self, target: usize) {
        let code = self.scope().code;
        let template = &code.templates[self.instruction().k as usize];
        let (slots, items) = (template.shape.map_or(0, |shape| shape.len.into()), template.items);
        let mut table = match template
            .shape
            .filter(|_| Heap::inline_parts(slots, items) == (slots, items))
        {
            Some(shape) => {
                let offset = |index: usize| size_of::<TableData>() + index * VALUE;
                let table = self.allocate(
                    Tag::Table,
                    offset(slots + items),
                    [shape.len, shape.events],
                    shape.id as usize,
                );
                let pointer = self.pointer(table);
                let hint = self.vm.heap.first_border_hint(items as u32);
                let mut out = self.out();
                out.local_get(pointer)
                    .i32_const(&raw const *shape as i32)
                    .i32_store(at(offset_of!(TableData, shape)));
                out.local_get(pointer).i32_const(0).i32_store(at(offset_of!(TableData, metatable)));
                out.local_get(pointer).i64_const(i64::from(hint) << 32 | items as i64);
                out.i64_store(at(offset_of!(TableData, array_len)));
                for (member, first) in
                    [(offset_of!(TableData, fields), 0), (offset_of!(TableData, array), slots)]
                {
                    out.local_get(pointer)
                        .local_get(pointer)
                        .i32_const(offset(first) as i32)
                        .i32_add();
                    out.i32_store(at(member));
                }
                for index in 0..slots + items {
                    out.local_get(pointer)
                        .i32_const(0)
                        .i32_store(at(offset(index) + Value::TAG_OFFSET));
                }
                table
            }
            None => {
                self.push_vm().i32_const(&raw const *template as i32);
                self.call(helper!(new_table(_, _)));
                self.take_object(Tag::Table)
            }
        };
        let layout = template.shape.map(|shape| shape.id);
        table.facts = Facts {
            layout,
            metatable: Some(None),
            items: items as u32,
            is_fresh: true,
            ..table.facts
        };
        self.write(target, table);
    }

    /// The end of the `count` values from `first` that the instruction takes, if it is known.
    pub fn list_end(&self, first: usize, count: u8) -> Option<usize> {
        match (count, self.state.open) {
            (OPEN, Some(Open::Slot(end))) => Some(end),
            (OPEN, _) => None,
            _ => Some(first + usize::from(count)),
        }
    }

    /// Puts a list in the stack, and pushes its address and length.
    pub fn push_list(&mut self, first: usize, end: Option<usize>) {
        (first..end.unwrap_or(self.state.registers.len())).for_each(|slot| self.flush(slot));
        self.push_address(first);
        if let Some(end) = end {
            self.push_word(end - first);
        } else {
            self.push_word_at(&raw const self.vm.cursor.top);
            self.push_address(first).i32_sub().i32_const(VALUE.trailing_zeros() as i32).i32_shr_u();
        }
    }

    pub fn set_list(&mut self, slot: usize) {
        let (table, offset) = (self.read_as(slot, Tag::Table), self.instruction().k as usize);
        let (first, end) = (slot + 1, self.list_end(slot + 1, self.instruction().b));
        // A constructor's table has room for its items, unless they end in an open list.
        let is_sure = |end: usize| offset + end - first <= table.facts.items as usize;
        let is_likely = self.instruction().b != OPEN && self.may_guess();
        match end.filter(|&end| table.facts.is_fresh && (is_likely || is_sure(end))) {
            Some(end) => {
                if !is_sure(end) {
                    self.push_member(table, offset_of!(TableData, array_len));
                    self.push_word(offset + end - first).i32_lt_u();
                    self.exit_if();
                }
                self.push_member(table, offset_of!(TableData, array));
                let items = self.keep(wasm_encoder::ValType::I32);
                for source in first..end {
                    let value = self.read(source);
                    self.store(Address(items, (offset + source - first) * VALUE), PLAIN, value);
                }
            }
            None => {
                self.push_vm();
                self.push_pointer(table).i32_const(offset as i32);
                self.push_list(first, end);
                self.call(helper!(set_list(_, _, _, _, _)));
                self.exit_unless();
            }
        }
    }
}
