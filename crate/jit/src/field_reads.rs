//! Reading a field with a constant name: by shape, through `__index` chains, or by the interpreter's cache.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::emitter::{Emitter, VALUE, VOID, at};
use super::helpers::NIL;
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::{Local, Operand, Types};
use super::tables::{FIELDS, LAYOUT, METATABLE};
use crate::bytecode::Opcode;
use crate::heap::{Event, Lineage, NO_LAYOUT, Shape, Str, Table, TableData, Tag, Value};
use crate::vm::Op;
use crate::vm::feedback::{Receiver, access};

/// Past this many shapes, asking the shape takes less code than telling them apart.
const MAX_OWN_CASES: usize = 2;

/// How one kind of table answers a read.
#[derive(Clone, Copy)]
struct Case {
    layout: u32,
    /// The slot that the shape has for the name.
    index: Option<usize>,
    /// With no value of its own and this metatable, the table gives this.
    inherited: Option<(Option<Lineage>, Value)>,
}

impl Emitter<'_> {
    /// A field of a known table, if it is the kind of thing that programs set once.
    fn assume_own(&mut self, table: Table, name: Str) -> Option<Value> {
        let value = table.get_name(name);
        if value.is_nil() {
            // Only a method is worth assuming: data that is absent now is likely to come.
            self.vm.inherited_field(table.metatable, name).filter(|it| it.is_function())?;
            self.vm.heap.assume_field(table, name, &self.validity)?;
            let metatable = self.assume_metatable(table)?;
            return self.assume_inherited(metatable, name);
        }
        let is_global = self.instruction().opcode == Opcode::GetUpField;
        let is_class = |it: Table| it.events() & Event::Index.bit() != 0;
        let is_library = |it: Table| {
            it.get_name(name)
                .as_float()
                .is_some_and(|it| it.is_infinite() || it == std::f64::consts::PI)
        };
        let is_steady = value.is_function()
            || value.as_table().is_some_and(|it| is_global || is_class(it))
            || is_library(table);
        if is_steady { self.vm.heap.assume_field(table, name, &self.validity) } else { None }
    }

    /// The slot of the table that the instruction indexes.
    pub fn indexed_slot(&mut self) -> usize {
        if !matches!(self.instruction().opcode, Opcode::GetUpField | Opcode::SetUpField) {
            return self.slot(self.instruction().b);
        }
        let table = self.read_variable(
            (self.seen() & (access::STRING | access::METAMETHOD) == 0).then_some(Tag::Table),
        );
        self.temporary(table)
    }

    /// The kinds of table that feedback says to expect, or none if it is not to be trusted.
    pub fn receivers(&mut self, table: Operand) -> Vec<Receiver> {
        let (op, scope) = (self.op(), self.scope());
        let mut receivers = scope.code.receivers(scope.pc).to_vec();
        let cached = Receiver { layout: op.small(), is_own: true, metatable: None };
        if op.seen & access::DIRECT != 0 && !receivers.contains(&cached) {
            receivers.push(cached);
        }
        if let Some(layout) = table.facts.layout {
            receivers.retain(|it| it.layout == layout);
        } else if self.seen() & (access::HASHED | access::MEGAMORPHIC) != 0 {
            receivers.clear();
        }
        if receivers
            .iter()
            .any(|it| self.vm.heap.shape(it.layout).is_none() && it.layout != NO_LAYOUT)
        {
            receivers.clear();
        }
        receivers
    }

    fn cases(&mut self, table: Operand, name: Str) -> Option<Vec<Case>> {
        let mut receivers = self.receivers(table);
        if let (Some(layout), true) = (table.facts.layout, self.failures() <= 1) {
            let has_slot = self.vm.heap.shape(layout)?.find(name).is_some();
            match table.facts.metatable {
                Some(metatable) if metatable.is_none() || !has_slot => {
                    receivers = vec![Receiver { layout, is_own: false, metatable }];
                }
                _ if receivers.is_empty() && has_slot => {
                    receivers.push(Receiver { layout, is_own: true, metatable: None })
                }
                _ => {}
            }
        }
        if let Some(metatable) = table.facts.metatable {
            // Feedback knows a metatable by its prototype, if it can.
            let noted = metatable.map(|it| match it {
                Lineage::Metatable(table) => Lineage::of(table),
                prototype => prototype,
            });
            receivers.retain(|it| it.is_own || it.metatable == metatable || it.metatable == noted);
            receivers.iter_mut().for_each(|it| it.metatable = metatable);
        }
        let mut cases: Vec<Case> = Vec::new();
        let owning = |is_own: bool| receivers.iter().filter(move |it| it.is_own == is_own);
        for &Receiver { layout, is_own, metatable } in owning(false).chain(owning(true)) {
            let index = self.vm.heap.shape(layout)?.find(name);
            let inherited = if is_own {
                None
            } else {
                Some((metatable, self.assume_inherited(metatable, name)?))
            };
            let is_covered =
                is_own && self.may_guess() && cases.iter().any(|it| it.layout == layout);
            if !is_covered && (index.is_some() || !is_own) {
                cases.push(Case { layout, index, inherited });
            }
        }
        Some(cases).filter(|cases| !cases.is_empty() && self.failures() <= 1)
    }

    pub fn get_field(&mut self, target: usize) {
        let (slot, name) = (self.indexed_slot(), self.op().name());
        let value = if name.is_short() { self.find_field(slot, name, target) } else { None };
        if self.instruction().opcode == Opcode::GetMethod {
            self.copy(slot, target + 1);
        }
        match value {
            Some(value) => self.write(target, value),
            None => {
                let key = self.literal();
                let key = self.temporary(key);
                self.index_by_handler(slot, key, target);
            }
        }
    }

    /// `None` if a handler may have to be called.
    fn find_field(&mut self, slot: usize, name: Str, target: usize) -> Option<Operand> {
        let (object, seen) = (self.peek(slot), self.seen());
        if let Some(table) =
            object.constant().and_then(Value::as_table).filter(|_| self.failures() <= 1)
            && let Some(value) = self.assume_own(table, name)
        {
            return Some(self.constant(value));
        }
        if object.is(Types::STRING) || (seen == access::STRING && object.may_be(Types::STRING)) {
            let metatable = self.string_metatable();
            let value = self.assume_inherited(metatable, name).filter(|it| !it.is_nil())?;
            self.expect(slot, Types::STRING);
            return Some(self.constant(value));
        }
        if self.op().seen & access::METAMETHOD != 0 || !object.may_be(Types::TABLE) {
            return None;
        }
        let expected = self.expected_tag(target);
        let has_met_only_tables = seen & access::STRING == 0
            || self.op().seen & (access::STRING | access::MEGAMORPHIC) == access::MEGAMORPHIC;
        if has_met_only_tables || object.is(Types::TABLE) {
            let table = self.read_as(slot, Tag::Table);
            if let Some(cases) = self.cases(table, name) {
                let inherits =
                    |case: &Case| case.inherited.is_some_and(|(metatable, _)| metatable.is_some());
                if cases.len() <= MAX_OWN_CASES || cases.iter().any(inherits) {
                    return Some(self.read_by_shape(slot, &cases, expected));
                }
                let address = self.find_in_any_shape(slot, name);
                return Some(self.load_expected(address, expected, Types::ANY));
            }
            if let Some(method) = self.method_by_metatable(slot, name) {
                return Some(method);
            }
        }
        let is_varied =
            self.op().seen & (access::MEGAMORPHIC | access::STRING) == access::MEGAMORPHIC;
        let is_table = self.peek(slot).is(Types::TABLE);
        let address = if is_varied && is_table {
            self.find_in_any_shape(slot, name)
        } else {
            self.find_through_cache(slot)
        };
        Some(self.load_expected(address, expected, Types::ANY))
    }

    fn method_by_metatable(&mut self, slot: usize, name: Str) -> Option<Operand> {
        let metatable = self.metatable_of_those_lacking()?;
        let method = self.assume_inherited(metatable, name).filter(|it| it.is_function())?;
        self.expect_lacking(slot, name, metatable);
        Some(self.constant(method))
    }

    /// The one metatable of the tables that the instruction has met, if none had its field.
    pub fn metatable_of_those_lacking(&self) -> Option<Option<Lineage>> {
        let code = self.scope().code;
        let receivers = code.receivers(self.scope().pc);
        let metatable = receivers.first()?.metatable;
        let is_alike = receivers.iter().all(|it| it.metatable == metatable);
        let is_lacking = self.op().seen & (access::DIRECT | access::STRING) == 0;
        (is_alike && is_lacking && self.may_guess()).then_some(metatable)
    }

    /// Exits unless a table, of any shape or none, has this metatable and not the field.
    pub fn expect_lacking(&mut self, slot: usize, name: Str, metatable: Option<Lineage>) {
        self.expect_metatable(slot, metatable);
        let table = self.read(slot);
        let name = self.embed(name.object());
        self.push_pointer(table).i32_const(name as i32);
        self.call(helper!(raw_get_name(_, _))).i32_load8_u(at(Value::TAG_OFFSET));
        self.exit_if();
    }

    pub fn load_expected(
        &mut self,
        address: Address,
        expected: Option<Tag>,
        types: Types,
    ) -> Operand {
        match expected {
            Some(tag) => self.load_as(address, PLAIN, tag),
            None => self.load(address, PLAIN, types),
        }
    }

    /// Reads a value, after an exit if it is nil.
    pub fn load_present(&mut self, address: Address, expected: Option<Tag>) -> Operand {
        let value = self.load_expected(address, expected, Types::ANY.without(Types::NIL));
        if expected.is_none() {
            self.push_tag(value);
            self.exit_unless();
        }
        value
    }

    pub fn field_address(&mut self, table: Operand, index: usize) -> Address {
        self.push_member(table, FIELDS);
        Address(self.keep(ValType::I32), index * VALUE)
    }

    fn read_by_shape(&mut self, slot: usize, cases: &[Case], expected: Option<Tag>) -> Operand {
        if let [Case { layout, index, inherited }] = *cases
            && (index.is_none() || inherited.is_none_or(|(_, value)| value.is_nil()))
        {
            let table = self.expect_layout(slot, layout);
            if let Some((metatable, _)) =
                inherited.filter(|_| index.is_none() || expected.is_none())
            {
                self.expect_metatable(slot, metatable);
            }
            let Some(index) = index else {
                return self.constant(inherited.map(|(_, value)| value).into());
            };
            let address = self.field_address(table, index);
            return match inherited {
                Some(_) => self.load_expected(address, expected, Types::ANY),
                None => self.load_present(address, expected),
            };
        }
        let table = self.read(slot);
        let constants: Vec<Value> = cases
            .iter()
            .filter_map(|it| it.inherited.filter(|_| it.index.is_none()))
            .map(|it| it.1)
            .collect();
        let is_constant = constants.len() == cases.len();
        let is_one_tag = is_constant
            && constants.iter().all(|it| it.tag() == constants[0].tag() && it.tag().is_object());
        let result = if is_one_tag { None } else { Some(self.variable(Types::ANY)) };
        let pointer = self.local(ValType::I32);
        self.push_member(table, LAYOUT);
        let layout = self.keep(ValType::I32);
        self.out().block(VOID);
        for case in cases {
            self.out()
                .block(VOID)
                .local_get(layout)
                .i32_const(case.layout as i32)
                .i32_ne()
                .br_if(0);
            if let (Some(index), Some(result)) = (case.index, result) {
                self.push_member(table, FIELDS).local_tee(pointer).i64_load(at(index * VALUE));
                self.push_tag_at(Address(pointer, index * VALUE), PLAIN);
                self.set_locals(result);
                self.push_tag(result).br_if(1);
            }
            if let Some((metatable, value)) = case.inherited {
                self.push_other_metatable(table, metatable);
                self.out().br_if(0);
                let value = self.constant(value);
                if let Some(result) = result {
                    self.push_bits(value);
                    self.push_tag(value);
                    self.set_locals(result);
                } else {
                    self.push_pointer(value).local_set(pointer);
                }
                self.out().br(1);
            }
            self.out().end();
        }
        self.out().i32_const(1);
        self.exit_if();
        self.out().end();
        let mut distinct: Vec<Value> = Vec::new();
        for value in constants {
            if !distinct.iter().any(|it| it.tag() == value.tag() && it.bits() == value.bits()) {
                distinct.push(value);
            }
        }
        match (result, &distinct[..]) {
            (_, &[only]) if is_constant => self.constant(only),
            (Some(result), _) => result,
            (None, _) => {
                let mut result = self.operand(
                    Types::of(distinct[0].tag()),
                    super::state::Place::Pointer(pointer),
                    None,
                );
                result.facts.choices = Some(self.choices.len() as u16);
                self.choices.push(distinct);
                result
            }
        }
    }

    /// Opens a block, and leaves it with the slot's address in the local if the op's cache has it.
    pub fn try_cache(&mut self, table: Operand) -> Address {
        let op = &raw const self.scope().code.ops()[self.scope().pc] as usize;
        self.out().block(VOID).block(VOID);
        if !table.is(Types::TABLE) {
            self.push_tag(table).i32_const(Tag::Table as i32).i32_ne().br_if(0);
        }
        self.push_member(table, LAYOUT)
            .i32_const(0)
            .i32_load(at(op + Op::SMALL_OFFSET))
            .i32_ne()
            .br_if(0);
        self.push_member(table, FIELDS)
            .i32_const(0)
            .i32_load16_u(at(op + offset_of!(Op, c)))
            .i32_add();
        Address(self.tee(), 0)
    }

    pub fn push_op(&mut self) {
        let code = self.scope().code;
        self.push_vm().i32_const(code.address() as i32);
        self.push_word(&raw const code.ops()[self.scope().pc] as usize);
    }

    fn find_through_cache(&mut self, slot: usize) -> Address {
        let object = self.read(slot);
        let address = self.try_cache(object);
        self.out().i32_load8_u(at(Value::TAG_OFFSET)).br_if(1).end();
        self.push_op();
        self.push_value(object);
        self.push_word(&raw const self.scratch.value as usize);
        self.call(helper!(get_field(_, _, _, _, _, _))).local_tee(address.0);
        self.exit_unless();
        self.out().end();
        address
    }

    fn find_in_any_shape(&mut self, slot: usize, name: Str) -> Address {
        let (table, key) = (self.read(slot), self.literal());
        let found = self.local(ValType::I32);
        self.out().block(VOID).block(VOID);
        if self.op().seen & access::HASHED == 0 {
            self.try_first_bucket(table, key, name, found);
        }
        self.out().end();
        self.push_vm();
        self.push_pointer(table);
        self.push_pointer(key);
        self.push_word(&raw const self.scratch.value as usize);
        self.call(helper!(find_field(_, _, _, _))).local_tee(found);
        self.exit_unless();
        self.out().end();
        Address(found, 0)
    }

    /// Looks in the first bucket that the name can have in a shape. It leaves the second enclosing
    /// block if that settles where the value is.
    fn try_first_bucket(&mut self, table: Operand, key: Operand, name: Str, found: Local) {
        let (bucket, keys) = Shape::offsets_for(name);
        self.out().block(VOID);
        self.push_word(&raw const NIL as usize).local_set(found);
        self.push_member(table, offset_of!(TableData, shape));
        let shape = self.tee();
        self.out().i32_eqz().br_if(1).local_get(shape).i32_load8_u(at(bucket));
        // The bucket counts from 1.
        let place = self.tee();
        self.out().i32_eqz().br_if(0).local_get(place).i32_const(size_of::<Str>() as i32).i32_mul();
        self.out()
            .local_get(shape)
            .i32_add()
            .i32_const(size_of::<Str>() as i32)
            .i32_sub()
            .i32_load(at(keys));
        self.push_pointer(key).i32_ne().br_if(1);
        self.push_member(table, FIELDS).local_get(place).i32_const(1).i32_sub();
        self.out().i32_const(VALUE as i32).i32_mul().i32_add();
        self.out().local_tee(found).i32_load8_u(at(Value::TAG_OFFSET)).br_if(2).end();
        self.push_member(table, METATABLE).i32_eqz().br_if(1);
    }
}
