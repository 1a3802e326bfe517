//! Calls, and tail calls.

use std::mem::offset_of;

use super::emitter::{Emitter, FRAME, ORIGIN, ROOM, VALUE, VOID, at};
use super::module::helper;
use super::state::{Open, Types};
use crate::bytecode::{OPEN, Opcode};
use crate::heap::{Closure, Event, Native, Tag, Value};
use crate::vm::feedback::{callee, operands};
use crate::vm::{After, CodeRef, ExitReason, Frame, Intrinsic, Link, Linkage};

/// How many of a method's usual functions each get a call of their own.
const MAX_CHOICES: usize = 3;

/// A call whose function and arguments are in their slots. Its results take their place.
#[derive(Clone, Copy)]
pub struct CallSite {
    pub origin: usize,
    /// The end of the arguments, unless only `Cursor::top` knows it.
    pub end: Option<usize>,
    /// How the interpreter would have made the call, and where it would have wanted the results.
    pub linkage: Linkage,
    pub is_tail: bool,
    /// Whether the instruction's feedback is about this call, and a guard may still undo it.
    pub is_own: bool,
}

impl CallSite {
    pub fn plain(origin: usize, end: Option<usize>, wanted: u8) -> Self {
        let linkage = Linkage { link: Link::new(wanted, After::Plain), results: origin as u16 };
        Self { origin, end, linkage, is_tail: false, is_own: true }
    }

    pub fn wanted(&self) -> u8 {
        self.linkage.link.wanted
    }
}

impl Emitter<'_> {
    pub fn call_instruction(&mut self, origin: usize) {
        let instruction = self.instruction();
        let is_tail = instruction.opcode == Opcode::TailCall;
        let end = self.expect_one_result().or(self.list_end(origin + 1, instruction.b));
        let site = CallSite::plain(origin, end, if is_tail { OPEN } else { instruction.c });
        self.call_value(CallSite { is_tail, ..site });
    }

    /// The last argument of a call is usually a call with one result. Gives the list's end if so.
    fn expect_one_result(&mut self) -> Option<usize> {
        let Some(Open::From(first)) = self.state.open else { return None };
        let producer = self.scope().code.prototype.code[self.scope().pc - 1];
        if producer.opcode != Opcode::Call || !self.may_guess() {
            return None;
        }
        self.push_word_at(&raw const self.vm.cursor.top);
        self.push_address(first + 1).i32_ne();
        self.exit_if();
        self.write_stored(first, Types::ANY);
        self.state.open = Some(Open::Slot(first + 1));
        Some(first + 1)
    }

    /// Exits unless a register holds a closure of this code.
    pub fn expect_code(&mut self, slot: usize, code: CodeRef) {
        if let Some(closure) = code.only_closure.filter(|_| self.may_guess()) {
            return self.expect_constant(slot, closure.into());
        }
        let (closure, address) = (self.read_as(slot, Tag::Closure), self.embed(code.object()));
        self.push_member(closure, offset_of!(Closure, code)).i32_const(address as i32).i32_ne();
        self.exit_if();
        self.state.learn(closure.id, |it| it.facts.code = Some(code));
    }

    pub fn call_value(&mut self, site: CallSite) {
        let function = self.peek(site.origin);
        let choices = function.facts.choices.map(|index| self.choices[usize::from(index)].clone());
        let is_small =
            |it: &Value| it.as_closure().is_some_and(|it| self.is_worth_inlining(it.code(), &site));
        match choices.filter(|it| {
            it.len() <= MAX_CHOICES && it.iter().any(is_small) && function.constant().is_none()
        }) {
            Some(choices) => self.call_one_of(&choices, site),
            None => self.call_one(site),
        }
    }

    fn call_one_of(&mut self, choices: &[Value], site: CallSite) {
        let done = self.open_label(None);
        for (index, &choice) in choices.iter().enumerate() {
            let (otherwise, function, constant) =
                (self.open_label(None), self.read(site.origin), self.constant(choice));
            if index + 1 < choices.len() {
                self.push_pointer(function);
                self.push_pointer(constant).i32_ne();
                self.branch(otherwise, true);
            }
            self.write(site.origin, constant);
            self.call_one(site);
            if self.is_reachable {
                self.branch(done, false);
            }
            self.close_label();
        }
        self.list_start = site.origin;
        self.close_label();
    }

    pub fn call_one(&mut self, mut site: CallSite) {
        let (mut function, op) = (self.peek(site.origin), self.op());
        let seen = if site.is_own { self.seen() } else { !0 };
        if function.constant().is_none() && function.facts.code.is_none() {
            if let Some(code) = op
                .usual_callee()
                .filter(|_| seen == callee::LUA && function.may_be(Types::of(Tag::Closure)))
            {
                self.expect_code(site.origin, code);
            } else if seen == callee::NATIVE && function.may_be(Types::of(Tag::Native)) {
                let native = self.read_as(site.origin, Tag::Native);
                self.push_member(native, offset_of!(Native, entry))
                    .i32_const(op.word() as i32)
                    .i32_ne();
                self.exit_if();
            }
            function = self.peek(site.origin);
        }
        let native = function.constant().and_then(Value::as_native);
        let intrinsic = match native {
            Some(native) => native.intrinsic(),
            None if seen == callee::NATIVE && function.is(Types::of(Tag::Native)) => {
                op.usual_intrinsic()
            }
            None => Intrinsic::None,
        };
        if site.is_own
            && intrinsic != Intrinsic::None
            && self.failures() <= 1
            && self.intrinsic(intrinsic, &site)
        {
            return;
        }
        if self.insert_call_handler(&mut site) {
            function = self.peek(site.origin);
        }
        if let Some(code) = function.facts.code.filter(|&code| self.is_worth_inlining(code, &site))
        {
            return self.inline(code, site);
        }
        if site.is_tail && !function.is(Types::of(Tag::Native)) {
            return self.tail_call(site);
        }
        self.call_out(site);
    }

    /// Makes a call of a table a call of its usual `__call` function.
    fn insert_call_handler(&mut self, site: &mut CallSite) -> bool {
        let is_object = self.peek(site.origin).is(Types::TABLE)
            || (site.is_own && self.seen() & !operands::METAMETHOD == callee::OBJECT);
        let Some(end) = site.end.filter(|_| is_object && site.is_own && !site.is_tail) else {
            return false;
        };
        let Some(handler) = self.usual_handler(Event::Call, [site.origin; 2]) else { return false };
        let shifted = CallSite { end: Some(end + 1), is_own: false, ..*site };
        self.reach(end + 1);
        (site.origin..end).rev().for_each(|slot| self.copy(slot, slot + 1));
        self.write(site.origin, handler);
        *site = shifted;
        site.linkage.link.indirections = 1;
        true
    }

    /// Pushes the callee's frame, and the room that is left for it.
    fn push_frame_and_room(&mut self) {
        let depth = self.scopes.len() as i32;
        self.out().local_get(FRAME).i32_const(depth * size_of::<Frame>() as i32).i32_add();
        self.out().local_get(ROOM).i32_const(depth).i32_sub();
    }

    /// A real call, through the runtime or of this very function.
    pub fn call_out(&mut self, site: CallSite) {
        let CallSite { origin, end, .. } = site;
        let (function, root) = (self.peek(origin), self.request.code);
        self.reach(end.unwrap_or(origin) + 1);
        let is_recursive =
            function.facts.code == Some(root) && self.request.start.is_none() && !root.is_vararg;
        let direct_end = end.filter(|_| is_recursive);
        if let Some(end) = direct_end {
            self.reach(origin + 1 + usize::from(root.prototype.registers));
            (end..=origin + usize::from(root.parameters)).for_each(|slot| self.write_nil(slot));
        }
        self.state.registers.truncate(end.map_or(usize::MAX, |end| {
            end.max(direct_end.map_or(0, |_| origin + 1 + usize::from(root.parameters)))
        }));
        (origin..self.state.registers.len()).for_each(|slot| self.flush(slot));
        (0..origin).for_each(|slot| self.evict(slot));
        self.state.registers.truncate(origin);
        self.state.open = None;

        if direct_end.is_some() {
            return self.call_self(site);
        }
        self.push_vm();
        self.push_address(origin);
        if let Some(end) = end {
            self.push_word(end - origin - 1);
        } else {
            self.push_word_at(&raw const self.vm.cursor.top);
            self.push_address(origin + 1)
                .i32_sub()
                .i32_const(VALUE.trailing_zeros() as i32)
                .i32_shr_u();
        }
        self.push_frame_and_room();
        self.push_word(site.wanted().into());
        let has_met_natives = site.is_own && self.op().seen & callee::NATIVE != 0;
        let is_native = function.is(Types::of(Tag::Native))
            || (has_met_natives && function.facts.code.is_none());
        self.call(if is_native {
            helper!(call_native(_, _, _, _, _, _))
        } else {
            helper!(call(_, _, _, _, _, _))
        });
        self.exit_for(ExitReason::Callee(site.linkage));
        self.after_call(site);
    }

    fn call_self(&mut self, site: CallSite) {
        let link = Link::new(OPEN, After::Plain);
        let frame = self.scopes.len() * size_of::<Frame>();
        self.out().local_get(FRAME).i64_const(link.wanted.into()).i64_store(at(frame));
        self.push_address(site.origin + 1);
        self.push_frame_and_room();
        let gap = self.gap();
        self.recursive_calls.push(gap);
        let status = self.tee();
        // With enough results there is nothing more to do.
        let enough = if site.wanted() == OPEN { i32::MAX } else { site.wanted().into() };
        self.out().i32_const(enough).i32_lt_s().if_(VOID);
        self.push_vm();
        self.push_address(site.origin).local_get(status);
        self.push_frame_and_room();
        self.push_word(site.wanted().into());
        self.call(helper!(finish_call(_, _, _, _, _, _)));
        self.exit_for(ExitReason::Callee(site.linkage));
        self.out().end();
        self.after_call(site);
    }

    fn after_call(&mut self, site: CallSite) {
        self.state.forget_layouts();
        self.state.forget_metatables();
        self.receive(site.origin, site.wanted());
    }

    /// A tail call that is not inlined. A native takes no frame's place, so it is called as usual.
    fn tail_call(&mut self, site: CallSite) {
        let known = self.peek(site.origin);
        let may_be = |bit: u8, tag: Tag| self.seen() & bit != 0 && known.may_be(Types::of(tag));
        let (may_be_native, may_be_table) =
            (may_be(callee::NATIVE, Tag::Native), may_be(callee::OBJECT, Tag::Table));
        let native = may_be_native.then(|| self.open_case(site.origin, Tag::Native));
        let table = site
            .end
            .filter(|_| may_be_table)
            .map(|end| (end, self.open_case(site.origin, Tag::Table)));
        self.expect(site.origin, Types::of(Tag::Closure));
        self.replace_frame(site);
        if let Some((end, ())) = table {
            self.close_label();
            self.tail_call_handler(site, end);
        }
        if native.is_some() {
            self.close_label();
            self.expect(site.origin, Types::of(Tag::Native));
            self.call_out(site);
        }
    }

    /// Opens a label, and branches to it if a register has this tag.
    fn open_case(&mut self, slot: usize, tag: Tag) {
        let label = self.open_label(None);
        self.push_tag_of(slot).i32_const(tag as i32).i32_eq();
        self.branch(label, true);
    }

    /// Makes the call anew above the registers, with a table's `__call` function in front.
    fn tail_call_handler(&mut self, site: CallSite, end: usize) {
        let (handler, origin) =
            (self.find_handler(Event::Call, [site.origin; 2]), self.free_slot());
        self.write(origin, handler);
        (site.origin..end).for_each(|slot| self.copy(slot, origin + 1 + slot - site.origin));
        let mut site = CallSite { origin, end: Some(origin + 1 + end - site.origin), ..site };
        site.linkage.link.indirections = 1;
        self.reach(self.state.registers.len());
        self.expect(origin, Types::of(Tag::Closure));
        self.replace_frame(site);
    }

    fn replace_frame(&mut self, site: CallSite) {
        if self.scope().return_label.is_some() {
            return self.leave_scope_by_call(site);
        }
        (0..self.state.registers.len()).for_each(|slot| match slot < site.origin {
            true => self.evict(slot),
            false => self.flush(slot),
        });
        self.push_vm();
        self.push_list(site.origin + 1, site.end);
        self.push_origin();
        self.out()
            .local_get(FRAME)
            .local_get(ROOM)
            .i32_const(site.linkage.link.indirections.into());
        let status = self.describe_exit(ExitReason::Planned);
        self.out().i32_const(status);
        self.call(helper!(tail_call(_, _, _, _, _, _, _, _))).return_();
        self.is_reachable = false;
    }

    /// Pushes where the unit's results go.
    pub fn push_origin(&mut self) {
        self.out().local_get(ORIGIN);
        if self.request.code.is_vararg {
            self.push_shift();
            self.out().i32_sub();
        }
    }
}
