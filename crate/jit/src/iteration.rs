//! Numeric and generic `for`.

use wasm_encoder::ValType;

use super::calls::CallSite;
use super::emitter::{Emitter, VOID, at};
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::Types;
use crate::heap::{Event, Header, Table, Tag, Value};
use crate::vm::feedback::{callee, operands};
use crate::vm::{ExitReason, Intrinsic};

impl Emitter<'_> {
    pub fn for_prepare(&mut self, first: usize) {
        let [start, limit, step, variable] = [0, 1, 2, 3].map(|offset| first + offset);
        let may_be_integers =
            [start, step].iter().all(|&slot| self.peek(slot).may_be(Types::INTEGER));
        if self.seen() == operands::FLOATS || !may_be_integers {
            return self.prepare_float_loop(first);
        }
        self.expect(start, Types::INTEGER);
        self.expect(step, Types::INTEGER);
        let mut last =
            self.read_number(limit, (self.seen() == operands::INTEGERS).then_some(Tag::Integer));
        let (from, by) = (self.read(start), self.read(step));
        let constant_step = by.constant().and_then(Value::as_integer).filter(|&by| by != 0);
        if constant_step.is_none() {
            self.push_bits(by).i64_eqz();
            self.exit_if();
        }
        if !last.is(Types::INTEGER) {
            self.push_value(last);
            self.push_bits(by);
            self.call(helper!(loop_limit(_, _, _)));
            last = self.take(Tag::Integer);
            self.push_bits(last).i64_const(i64::MIN).i64_eq();
            self.exit_if();
        }
        for is_upwards in
            [true, false].into_iter().filter(|&up| constant_step.is_none_or(|by| (by > 0) == up))
        {
            self.push_bits(if is_upwards { from } else { last });
            self.push_bits(if is_upwards { last } else { from }).i64_gt_s();
        }
        if constant_step.is_none() {
            self.push_bits(by).i64_const(0).i64_gt_s().select();
        }
        self.jump_if();
        if constant_step.is_none_or(|by| by.abs_diff(0) != 1) {
            [from, last, by].into_iter().for_each(|operand| _ = self.push_bits(operand));
            self.call(helper!(last_integer(_, _, _)));
            last = self.take(Tag::Integer);
        }
        self.write(limit, last);
        self.write(variable, from);
    }

    fn prepare_float_loop(&mut self, first: usize) {
        let numbers = [0, 1, 2].map(|offset| self.read_number(first + offset, None));
        self.push_both_integers(numbers[0], numbers[2]);
        self.exit_if();
        let [start, limit, step] = numbers.map(|number| {
            self.push_float(number);
            self.take(Tag::Float)
        });
        self.push_float(step).f64_const(0.0.into()).f64_eq();
        self.exit_if();
        for (left, right) in [(limit, start), (start, limit)] {
            self.push_float(left);
            self.push_float(right).f64_lt();
        }
        self.push_float(step).f64_const(0.0.into()).f64_gt().select();
        self.jump_if();
        for (offset, operand) in [start, limit, step, start].into_iter().enumerate() {
            self.write(first + offset, operand);
        }
    }

    pub fn for_loop(&mut self, first: usize) {
        let (known, instruction) = (self.peek(first), self.instruction());
        let head_seen =
            (instruction.target as usize).checked_sub(1).map(|pc| self.scope().code.ops()[pc].seen);
        let is_float = known.is(Types::FLOAT)
            || (!known.is(Types::INTEGER) && head_seen == Some(operands::FLOATS));
        let tag = if is_float { Tag::Float } else { Tag::Integer };
        let [current, limit, step] = [0, 1, 2].map(|offset| self.read_as(first + offset, tag));
        self.spend_loop_fuel();
        let following = if is_float {
            self.push_float(current);
            self.push_float(step).f64_add();
            let following = self.take(tag);
            for (left, right) in [(following, limit), (limit, following)] {
                self.push_float(left);
                self.push_float(right).f64_le();
            }
            self.push_float(step).f64_const(0.0.into()).f64_gt().select();
            following
        } else {
            self.push_bits(current);
            self.push_bits(step).i64_add();
            let following = self.take(tag);
            self.push_bits(current);
            self.push_bits(limit).i64_ne();
            following
        };
        self.jump_knowing(true, |state| {
            [first, first + 3].into_iter().for_each(|slot| state.put(slot, following, false))
        });
    }

    pub fn iter_prepare(&mut self, first: usize) {
        match self.test_types(first + 3, Types::FALSY) {
            Some(true) => {}
            Some(false) => return self.exit(ExitReason::Planned),
            None => {
                self.out().i32_eqz();
                self.exit_for(ExitReason::Planned);
            }
        }
        let cursor = match self.test_types(first + 2, Types::NIL) {
            Some(is_at_start) => self.constant(is_at_start.then_some(0i64).into()),
            None => {
                let cursor = self.variable(Types::NIL.or(Types::INTEGER));
                self.out()
                    .i32_const(Tag::Integer as i32)
                    .i32_mul()
                    .local_set(cursor.tag.unwrap_or_default());
                self.out().i64_const(0).local_set(cursor.data_local().unwrap_or_default());
                cursor
            }
        };
        self.write(first + 4, cursor);
    }

    /// Whether the loop's iterator is this one, as it then must be.
    fn expect_iterator(&mut self, slot: usize, intrinsic: Intrinsic, feedback: u8) -> bool {
        if let Some(iterator) = self.peek(slot).constant() {
            return iterator.as_native().is_some_and(|it| it.is(intrinsic)) && self.failures() <= 1;
        }
        if self.seen() != feedback {
            return false;
        }
        let iterator = self.read_as(slot, Tag::Native);
        self.push_pointer(iterator).i32_load8_u(at(std::mem::offset_of!(Header, second)));
        self.out().i32_const(intrinsic as i32).i32_ne();
        self.exit_if();
        true
    }

    pub fn iter_call(&mut self, first: usize) {
        let (results, wanted) = (first + 5, self.instruction().c);
        if self.expect_iterator(first, Intrinsic::IpairsStep, callee::IPAIRS) {
            self.step_ipairs(first);
        } else if self.expect_iterator(first, Intrinsic::Next, callee::NEXT) {
            self.step_next(first);
        } else {
            self.write_nil(first + 4);
            (0..3).for_each(|offset| self.copy(first + offset, results + offset));
            return self.call_value(CallSite::plain(results, Some(results + 3), wanted));
        }
        (results + 2..results + usize::from(wanted)).for_each(|slot| self.write_nil(slot));
    }

    /// Takes the jump of the `IterTest` that follows, if the condition holds.
    fn end_loop_if(&mut self) {
        let pc = self.scope().pc;
        self.set_pc(pc + 1);
        self.jump_if();
        self.set_pc(pc);
    }

    /// The tag that the loop's body will insist on for a variable.
    fn expected_in_body(&mut self, slot: usize) -> Option<Tag> {
        let (pc, may_guess) = (self.scope().pc, self.may_guess());
        self.set_pc(pc + 1);
        let expected = self.expected_tag(slot).filter(|_| may_guess);
        self.set_pc(pc);
        expected
    }

    fn step_ipairs(&mut self, first: usize) {
        self.expect(first + 1, Types::TABLE);
        let (control, table) = (self.read_as(first + 2, Tag::Integer), self.read(first + 1));
        self.push_bits(control).i64_const(1).i64_add();
        let index = self.take(Tag::Integer);
        self.out().block(VOID).block(VOID);
        self.push_is_outside(table, index);
        self.out().br_if(0);
        let address = self.item_address(table, index);
        self.push_tag_at(address, PLAIN).br_if(1).end();
        self.expect_no_handler(table, Event::Index);
        self.find_outside_array(table, index, address.0);
        self.out().end();
        self.push_tag_at(address, PLAIN).i32_eqz();
        self.end_loop_if();
        let expected = self.expected_in_body(first + 6);
        let value = self.load_expected(address, expected, Types::ANY.without(Types::NIL));
        self.write(first + 5, index);
        self.write(first + 6, value);
    }

    fn step_next(&mut self, first: usize) {
        self.expect(first + 1, Types::TABLE);
        let (cursor, table) = (self.read_as(first + 4, Tag::Integer), self.read(first + 1));
        let pair = Address(self.local(ValType::I32), 0);
        self.push_vm();
        self.push_pointer(table);
        self.push_pointer(cursor);
        self.push_word(&raw const self.scratch.pair as usize).local_tee(pair.0);
        self.call(helper!(next(_, _, _, _))).i64_extend_i32_u();
        let position = self.take(Tag::Integer);
        self.push_bits(position).i32_wrap_i64().i32_const(Table::GAVE_UP as i32).i32_ne();
        self.exit_unless();
        self.push_bits(position).i64_eqz();
        self.end_loop_if();
        let pair = [0, 1].map(|offset| {
            let expected = self.expected_in_body(first + 5 + offset);
            self.load_expected(
                Address(pair.0, offset * size_of::<Value>()),
                expected,
                Types::ANY.without(Types::NIL),
            )
        });
        for (offset, operand) in [position, pair[0], pair[1]].into_iter().enumerate() {
            self.write(first + 4 + offset, operand);
        }
    }

    pub fn iter_test(&mut self, first: usize) {
        self.jump_on_types(first + 5, Types::NIL, true);
        if self.is_reachable {
            self.copy(first + 5, first + 2);
        }
    }
}
