//! Calls of metamethods.

use super::calls::CallSite;
use super::emitter::Emitter;
use super::module::helper;
use super::registers::{Address, PLAIN};
use super::state::{Operand, Types};
use crate::heap::{Event, Tag, Value};
use crate::vm::{After, Link, Linkage};

impl Emitter<'_> {
    /// Calls a metamethod above the registers, and gives the slot of its result.
    fn call_handler(
        &mut self,
        handler: Operand,
        arguments: &[usize],
        after: After,
        target: Option<usize>,
    ) -> usize {
        let origin = self.free_slot();
        self.reach(origin + 1 + arguments.len());
        self.write(origin, handler);
        for (index, &argument) in arguments.iter().enumerate() {
            self.copy(argument, origin + 1 + index);
        }
        let link = Link::new(u8::from(target.is_some() || after != After::Handler), after);
        let linkage = Linkage { link, results: target.unwrap_or(origin) as u16 };
        let end = Some(origin + 1 + arguments.len());
        self.call_one(CallSite { origin, end, linkage, is_tail: false, is_own: false });
        if let Some(target) = target.filter(|_| self.is_reachable) {
            self.copy(origin, target);
        }
        origin
    }

    /// The handler that the operands' usual metatable has, after exits unless it is theirs.
    pub fn usual_handler(&mut self, event: Event, slots: [usize; 2]) -> Option<Operand> {
        let scope = self.scope();
        let receivers = scope.code.receivers(scope.pc).to_vec();
        let is_bare = |it: Operand| it.is(Types::NUMBER);
        let owner =
            if is_bare(self.peek(slots[0])) && self.vm.heap.metatable_of(0i64.into()).is_none() {
                slots[1]
            } else {
                slots[0]
            };
        let known = self.peek(owner);
        if let Some(table) = known.constant().and_then(Value::as_table)
            && let Some(metatable) = self.assume_metatable(table)
        {
            let handler = self.assume_handler(metatable, event).filter(|it| it.is_function())?;
            return Some(self.constant(handler));
        }
        let strings = self.string_metatable();
        if (Event::Add as u8..=Event::FloorDiv as u8).contains(&(event as u8))
            && receivers.iter().map(|it| it.metatable).eq([strings])
            && known.may_be(Types::STRING)
            && self.may_guess()
        {
            let handler = self.assume_handler(strings, event).filter(|it| it.is_function())?;
            self.expect(owner, Types::STRING);
            return Some(self.constant(handler));
        }
        let metatable = match (known.facts.metatable, &receivers[..]) {
            (Some(metatable), _) => metatable,
            (None, [receiver]) if self.may_guess() && known.may_be(Types::TABLE) => {
                receiver.metatable
            }
            _ => return None,
        };
        let handler = self.assume_handler(metatable, event).filter(|it| it.is_function())?;
        self.expect_metatable(owner, metatable);
        Some(self.constant(handler))
    }

    /// Has the runtime look for a handler, and exits if there is none.
    pub fn find_handler(&mut self, event: Event, slots: [usize; 2]) -> Operand {
        let operands = slots.map(|slot| self.read(slot));
        self.push_vm().i32_const(event as i32);
        operands.into_iter().for_each(|operand| self.push_value(operand));
        self.push_word(&raw const self.scratch.value as usize);
        self.call(helper!(find_handler(_, _, _, _, _, _, _)));
        let address = Address(self.tee(), 0);
        self.exit_unless();
        self.load(address, PLAIN, Types::ANY)
    }

    pub fn call_operator(&mut self, event: Event, slots: [usize; 2], target: usize) {
        let handler =
            self.usual_handler(event, slots).unwrap_or_else(|| self.find_handler(event, slots));
        self.call_handler(handler, &slots, After::Handler, Some(target));
    }

    /// Ends a comparison that has needed a metamethod before.
    pub fn compare_by_handler(&mut self, event: Event, slots: [usize; 2]) {
        let (done, plain) = (self.open_label(None), self.open_label(None));
        let [left, right] = slots.map(|slot| self.read(slot));
        // Only two different tables are sure to ask, and other values are left to the runtime.
        for operand in [left, right] {
            self.push_tag(operand).i32_const(Tag::Table as i32).i32_ne();
        }
        self.out().i32_or();
        if event == Event::Eq {
            self.push_pointer(left);
            self.push_pointer(right).i32_eq().i32_or();
        }
        self.branch(plain, true);
        let handler =
            self.usual_handler(event, slots).unwrap_or_else(|| self.find_handler(event, slots));
        let result = self.call_handler(handler, &slots, After::Branch, None);
        if self.is_reachable {
            self.not(result, result);
            self.not(result, result);
            self.branch(done, false);
        }
        self.close_label();
        let [left, right] = slots.map(|slot| self.read(slot));
        if event == Event::Eq {
            self.push_equality(left, right, true);
        } else {
            self.push_order(event, left, right);
        }
        let answer = self.take_boolean();
        self.write(result, answer);
        self.close_label();
        self.jump_on_types(result, Types::FALSY, self.instruction().c == 0);
    }

    /// A read that may end at an `__index` function.
    pub fn index_by_handler(&mut self, object: usize, key: usize, target: usize) {
        match self.handler_for_absent(Event::Index, object, key) {
            Some(handler) => {
                _ = self.call_handler(handler, &[object, key], After::Handler, Some(target))
            }
            None => self.access_by_handler(&[object, key], Some(target)),
        }
    }

    /// A write that may end at a `__newindex` function.
    pub fn store_by_handler(&mut self, object: usize, key: usize, value: usize) {
        match self.handler_for_absent(Event::NewIndex, object, key) {
            Some(handler) => {
                _ = self.call_handler(handler, &[object, key, value], After::Handler, None)
            }
            None => self.access_by_handler(&[object, key, value], None),
        }
    }

    /// The usual handler, if the instruction has met just tables that lack its name.
    fn handler_for_absent(&mut self, event: Event, object: usize, key: usize) -> Option<Operand> {
        let name = self.peek(key).constant()?.as_string().filter(|name| name.is_short())?;
        let metatable = self.metatable_of_those_lacking()?;
        let handler = self.assume_handler(metatable, event).filter(|it| it.is_function())?;
        let shape = match self.scope().code.receivers(self.scope().pc) {
            [only] => self.vm.heap.shape(only.layout).filter(|shape| shape.find(name).is_none()),
            _ => None,
        };
        match shape {
            Some(shape) => {
                self.expect_metatable(object, metatable);
                self.expect_layout(object, shape.id);
            }
            None => self.expect_lacking(object, name, metatable),
        }
        Some(self.constant(handler))
    }

    /// The runtime does the access, or puts a handler in front of the arguments for it.
    fn access_by_handler(&mut self, slots: &[usize], target: Option<usize>) {
        let (origin, end) = (self.free_slot(), self.free_slot() + 1 + slots.len());
        self.reach(end);
        for (index, &slot) in slots.iter().enumerate() {
            let operand = self.read(slot);
            self.store(Address::of_slot(origin + 1 + index), PLAIN, operand);
        }
        self.push_vm();
        self.push_address(origin);
        self.call(if target.is_some() { helper!(look_up(_, _)) } else { helper!(store(_, _)) });
        let outcome = self.tee();
        self.exit_unless();
        self.state.forget_layouts();
        (origin..end).for_each(|slot| self.write_stored(slot, Types::ANY));
        let done = self.open_label(None);
        self.out().local_get(outcome).i32_const(super::helpers::DONE).i32_eq();
        self.branch(done, true);
        let link = Link::new(target.is_some().into(), After::Handler);
        let linkage = Linkage { link, results: target.unwrap_or(origin) as u16 };
        self.call_out(CallSite { origin, end: Some(end), linkage, is_tail: false, is_own: false });
        self.close_label();
        if let Some(target) = target {
            self.copy(origin, target);
        }
    }
}
