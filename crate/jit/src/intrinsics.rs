//! The library functions that are compiled in place. Each covers its usual arguments, and exits to
//! the real function for the rest.

use std::mem::offset_of;

use wasm_encoder::ValType;

use super::calls::CallSite;
use super::emitter::{Emitter, VOID, at};
use super::module::{Helper, helper};
use super::registers::PLAIN;
use super::state::{Operand, Place, Types};
use super::tables::METATABLE;
use crate::bytecode::OPEN;
use crate::heap::{Event, Header, Lineage, StringData, Tag, Value, flag};
use crate::vm::Intrinsic;

const LEN: usize = offset_of!(StringData, len);
const DATA: usize = offset_of!(StringData, data);

impl Emitter<'_> {
    /// Says whether it has compiled the call. If not, it has emitted nothing but loads.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, site: &CallSite) -> bool {
        let Some(end) = site.end else { return false };
        let arguments: Vec<usize> = (site.origin + 1..end).collect();
        let results = match (intrinsic, &arguments[..]) {
            (Intrinsic::Assert, [condition, ..]) => self.assert(*condition, &arguments),
            (Intrinsic::Select, [selector, rest @ ..]) => self.select(*selector, rest),
            (Intrinsic::Pairs | Intrinsic::Ipairs, &[table]) => {
                self.start_iteration(intrinsic, table)
            }
            (Intrinsic::TableInsert, &[table, value]) => self.append(table, value),
            (Intrinsic::StringByte, &[string, position])
                if site.wanted() != OPEN && self.failures() == 1 =>
            {
                Some(vec![self.byte_or_nil(string, position)])
            }
            (_, arguments) => self.with_one_result(intrinsic, arguments).map(|result| vec![result]),
        };
        results.map(|results| self.deliver(site.origin, &results, site.wanted())).is_some()
    }

    fn with_one_result(&mut self, intrinsic: Intrinsic, arguments: &[usize]) -> Option<Operand> {
        use Intrinsic::*;
        let is_number =
            |this: &mut Self, slot: usize| this.peek(slot).is(Types::NUMBER) || this.may_guess();
        let is_math = (MathAbs as u8..=MathLog as u8).contains(&(intrinsic as u8));
        let guesses =
            !is_math && !matches!(intrinsic, Type | RawEqual | RawGet | ToNumber | ToString);
        if (is_math && !arguments.iter().all(|&slot| is_number(self, slot)))
            || (guesses && !self.may_guess())
        {
            return Option::None;
        }
        Some(match (intrinsic, arguments) {
            (Type, &[value]) => self.type_name(value),
            (RawEqual, &[left, right]) => {
                let (left, right) = (self.read(left), self.read(right));
                self.push_equality(left, right, false);
                self.take_boolean()
            }
            (RawGet, &[table, key]) => {
                let (table, key) = (self.read_as(table, Tag::Table), self.read(key));
                let address = self.find_item(table, key, true);
                self.load(address, PLAIN, Types::ANY)
            }
            (TableRemove, &[table]) => self.pop(table),
            (ToString, &[value]) if self.peek(value).is(Types::STRING) => {
                self.assume_handler(self.string_metatable(), Event::ToString)
                    .filter(|it| it.is_nil())?;
                self.read(value)
            }
            (GetMetatable, &[table]) => self.get_metatable(table),
            (SetMetatable, &[table, metatable]) => self.set_metatable(table, metatable),
            (ToNumber, &[value]) if self.peek(value).is(Types::NUMBER) => self.read(value),
            (MathAbs, &[x]) => self.abs(x),
            (MathFloor | MathCeil, &[x]) if self.may_guess() => {
                self.round(x, intrinsic == MathFloor)
            }
            (MathMin | MathMax, &[first, ref rest @ ..]) if self.may_guess() => {
                self.extreme(first, rest, intrinsic == MathMax)
            }
            (MathSqrt, &[x]) => {
                let x = self.read_number(x, Option::None);
                self.push_float(x).f64_sqrt();
                self.take(Tag::Float)
            }
            (MathSin, &[x]) => self.float_function(x, helper!(sin(_))),
            (MathCos, &[x]) => self.float_function(x, helper!(cos(_))),
            (MathExp, &[x]) => self.float_function(x, helper!(exp(_))),
            (MathLog, &[x]) => self.float_function(x, helper!(log(_))),
            (StringLen, &[string]) => {
                let string = self.read_as(string, Tag::String);
                self.push_pointer(string).i64_load32_u(at(LEN));
                self.take(Tag::Integer)
            }
            (StringByte, &[string, ref index @ ..]) if index.len() <= 1 => {
                self.byte(string, index.first().copied())
            }
            (StringByte, &[string, from, to]) if self.peek(from).id == self.peek(to).id => {
                self.byte(string, Some(from))
            }
            (StringChar, &[code]) => {
                let code = self.read_as(code, Tag::Integer);
                self.push_bits(code).i64_const(u8::MAX.into()).i64_gt_u();
                self.exit_if();
                self.push_pointer(code);
                self.character()
            }
            (StringSub, &[string, from, ref to @ ..]) if to.len() <= 1 => {
                self.substring(string, from, to.first().copied())
            }
            _ => return Option::None,
        })
    }

    fn assert(&mut self, condition: usize, arguments: &[usize]) -> Option<Vec<Operand>> {
        let id = self.peek(condition).id;
        match self.test_types(condition, Types::FALSY) {
            Some(true) => return None,
            Some(false) => {}
            None => self.exit_if(),
        }
        self.state.learn(id, |it| it.narrow(Types::ANY.without(Types::FALSY)));
        Some(arguments.iter().map(|&slot| self.read(slot)).collect())
    }

    fn select(&mut self, selector: usize, rest: &[usize]) -> Option<Vec<Operand>> {
        let selector = self.peek(selector).constant()?;
        if selector.as_string().is_some_and(|it| it.bytes() == b"#") {
            return Some(vec![self.constant(rest.len().into())]);
        }
        let skipped = usize::try_from(selector.as_integer()?).ok()?.checked_sub(1)?;
        Some(rest.iter().skip(skipped).map(|&slot| self.read(slot)).collect())
    }

    fn start_iteration(&mut self, intrinsic: Intrinsic, table: usize) -> Option<Vec<Operand>> {
        if !self.may_guess() {
            return None;
        }
        let known = &self.vm.known;
        let iterator = if intrinsic == Intrinsic::Ipairs { known.ipairs_step } else { known.next };
        let (iterator, table) = (self.constant(iterator), self.read_as(table, Tag::Table));
        if intrinsic == Intrinsic::Ipairs {
            return Some(vec![iterator, table, self.constant(0i64.into())]);
        }
        self.expect_no_handler(table, Event::Pairs);
        let nils = if self.vm.version() == crate::Version::Lua54 { 1 } else { 2 };
        Some([vec![iterator, table], vec![self.constant(Value::NIL); nils]].concat())
    }

    fn append(&mut self, table: usize, value: usize) -> Option<Vec<Operand>> {
        if !self.may_guess() {
            return None;
        }
        let (table, value) = (self.read_as(table, Tag::Table), self.read(value));
        self.expect_no_handler(table, Event::Len);
        self.push_border(table);
        self.out().i64_const(1).i64_add();
        let index = self.take(Tag::Integer);
        self.put_item(table, index, value);
        Some(Vec::new())
    }

    fn pop(&mut self, table: usize) -> Operand {
        let table = self.read_as(table, Tag::Table);
        if table.facts.metatable != Some(None) {
            self.push_member(table, METATABLE);
            self.exit_if();
        }
        self.push_border(table);
        let index = self.take(Tag::Integer);
        self.push_is_outside(table, index);
        self.exit_if();
        let (address, nil) = (self.item_address(table, index), self.constant(Value::NIL));
        let value = self.load(address, PLAIN, Types::ANY);
        self.store(address, PLAIN, nil);
        value
    }

    /// For a scanner that reads past the end of its text.
    fn byte_or_nil(&mut self, string: usize, position: usize) -> Operand {
        let (string, position) =
            (self.read_as(string, Tag::String), self.read_as(position, Tag::Integer));
        self.push_bits(position).i64_const(0).i64_le_s();
        self.exit_if();
        let result = self.variable(Types::INTEGER.or(Types::NIL));
        self.push_is_past(string, position);
        self.out().if_(VOID).i64_const(0);
        self.assign(result, Tag::Nil);
        self.out().else_();
        self.push_byte(string, position);
        self.out().i64_extend_i32_u();
        self.assign(result, Tag::Integer);
        self.out().end();
        result
    }

    fn type_name(&mut self, slot: usize) -> Operand {
        let types = self.peek(slot).types;
        let mut names = Tag::ALL
            .iter()
            .filter(|&&tag| types.meets(Types::of(tag)))
            .map(|&tag| self.vm.known.type_names[tag as usize].as_string());
        if let Some(name) = names.next().filter(|&name| names.all(|other| other == name)) {
            return self.constant(name.into());
        }
        let names = &raw const self.vm.known.type_names as usize;
        self.push_tag_of(slot).i32_const(size_of::<Value>() as i32).i32_mul().i32_load(at(names));
        self.take(Tag::String)
    }

    fn get_metatable(&mut self, slot: usize) -> Operand {
        let table = self.read_as(slot, Tag::Table);
        self.expect_no_handler(table, Event::Metatable);
        match table.facts.metatable {
            Some(None) => return self.constant(Value::NIL),
            Some(Some(Lineage::Metatable(metatable))) => return self.constant(metatable.into()),
            _ => {}
        }
        let result = self.variable(Types::TABLE.or(Types::NIL));
        self.push_member(table, METATABLE);
        let metatable = self.tee();
        self.out()
            .i64_extend_i32_u()
            .i32_const(Tag::Table as i32)
            .i32_const(0)
            .local_get(metatable)
            .select();
        self.set_locals(result);
        result
    }

    fn set_metatable(&mut self, slot: usize, metatable: usize) -> Operand {
        self.expect_metatable(slot, None);
        let (metatable, table) = (self.read_as(metatable, Tag::Table), self.read(slot));
        let known = metatable.constant().and_then(Value::as_table).map(Lineage::Metatable);
        if !known.and_then(|it| self.assume_handler(Some(it), Event::Gc)).is_some_and(Value::is_nil)
        {
            self.push_pointer(metatable).i32_load8_u(at(offset_of!(Header, second)));
            self.out().i32_const(Event::Gc.bit().into()).i32_and();
            self.exit_if();
        }
        if !table.facts.is_fresh {
            self.push_flag(table, flag::WATCHED);
            self.exit_if();
        }
        self.push_pointer(table);
        self.push_pointer(metatable).i32_store(at(METATABLE));
        self.barrier(table, metatable);
        for operand in self.state.operands().filter(|it| it.facts.metatable == Some(None)) {
            operand.facts.metatable = known.filter(|_| operand.id == table.id).map(Some);
        }
        self.peek(slot)
    }

    fn abs(&mut self, slot: usize) -> Operand {
        let number = self.read_number(slot, None);
        self.by_kind(
            number,
            |this, integer| {
                this.out().i64_const(0);
                this.push_bits(integer).i64_sub();
                this.push_bits(integer);
                this.push_bits(integer).i64_const(0).i64_lt_s().select();
            },
            |this, float| _ = this.push_float(float).f64_abs(),
        )
    }

    fn round(&mut self, slot: usize, is_floor: bool) -> Operand {
        let number = self.read_number(slot, None);
        if number.is(Types::INTEGER) {
            return number;
        }
        let rounded = self.by_kind(
            number,
            |this, integer| _ = this.push_bits(integer),
            match is_floor {
                true => |this, float| _ = this.push_float(float).f64_floor(),
                false => |this, float| _ = this.push_float(float).f64_ceil(),
            },
        );
        self.whole(rounded)
    }

    fn extreme(&mut self, first: usize, rest: &[usize], is_max: bool) -> Operand {
        let mut best = self.read_number(first, None);
        for &slot in rest {
            let other = self.read_number(slot, None);
            let types = best.types.or(other.types);
            let (low, high) = if is_max { (best, other) } else { (other, best) };
            self.push_comparison(Event::Lt, low, high);
            let is_better = self.keep(ValType::I32);
            let push = if types == Types::FLOAT { Self::push_float } else { Self::push_bits };
            push(self, other);
            push(self, best).local_get(is_better).select();
            best = match types.single() {
                Some(tag) => self.take(tag),
                None => {
                    let result = self.variable(types);
                    self.push_tag(other);
                    self.push_tag(best).local_get(is_better).select();
                    self.set_locals(result);
                    result
                }
            };
        }
        best
    }

    fn float_function(&mut self, slot: usize, function: Helper) -> Operand {
        let x = self.read_number(slot, None);
        self.push_float(x);
        self.call(function);
        let result = self.take(Tag::Float);
        // The library knows which NaN real Lua gives.
        self.push_float(result);
        self.push_float(result).f64_ne();
        self.exit_if();
        result
    }

    /// Pushes whether a position is outside a string, counting from its start.
    fn push_is_past(&mut self, string: Operand, position: Operand) {
        self.push_bits(position).i64_const(1).i64_sub();
        self.push_pointer(string).i64_load32_u(at(LEN)).i64_ge_u();
    }

    fn push_byte(&mut self, string: Operand, position: Operand) {
        self.push_member(string, DATA);
        self.push_pointer(position).i32_add().i32_const(1).i32_sub().i32_load8_u(at(0));
    }

    fn byte(&mut self, string: usize, position: Option<usize>) -> Operand {
        let string = self.read_as(string, Tag::String);
        let position = match position {
            Some(slot) => self.read_as(slot, Tag::Integer),
            None => self.constant(1i64.into()),
        };
        self.push_is_past(string, position);
        self.exit_if();
        self.push_byte(string, position);
        self.out().i64_extend_i32_u();
        self.take(Tag::Integer)
    }

    /// The string of the byte on the WebAssembly stack.
    fn character(&mut self) -> Operand {
        let (byte, characters) = (self.tee(), &raw const self.vm.heap.characters as usize);
        self.out().i32_const(size_of::<usize>() as i32).i32_mul().i32_load(at(characters));
        let string = self.tee();
        self.out().i32_eqz().if_(VOID);
        self.push_vm().local_get(byte);
        self.call(helper!(character(_, _))).local_tee(string);
        self.exit_unless();
        self.out().end();
        self.operand(Types::STRING, Place::Pointer(string), None)
    }

    fn substring(&mut self, string: usize, from: usize, to: Option<usize>) -> Operand {
        let (string, from) = (self.read_as(string, Tag::String), self.read_as(from, Tag::Integer));
        let to = match to {
            Some(slot) => self.read_as(slot, Tag::Integer),
            None => self.constant((-1i64).into()),
        };
        let result = self.local(ValType::I32);
        self.out().block(VOID);
        if from.id == to.id {
            self.push_is_past(string, from);
            self.out().i32_eqz().if_(VOID);
            self.push_byte(string, from);
            let character = self.character();
            self.push_pointer(character).local_set(result).br(1).end();
        }
        self.push_vm();
        self.push_pointer(string);
        self.push_bits(from);
        self.push_bits(to);
        self.call(helper!(substring(_, _, _, _))).local_tee(result);
        self.exit_unless();
        self.out().end();
        self.operand(Types::STRING, Place::Pointer(result), None)
    }
}
