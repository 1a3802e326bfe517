//! Where paths meet: deciding where each value is kept, and moving it there on the way.

use wasm_encoder::ValType;

use super::control::Edge;
use super::emitter::{Emitter, VOID, at};
use super::state::{Facts, Local, Open, Operand, Place, Register, State, Types};
use crate::heap::Tag;

/// What a loop's back edges have been found to bring in one register.
#[derive(Clone, Copy, PartialEq)]
pub struct Hint {
    types: Types,
    facts: Facts,
    is_in_locals: bool,
}

impl Hint {
    fn of(operand: Operand) -> Self {
        Self {
            types: operand.types,
            facts: operand.facts,
            is_in_locals: operand.place != Place::Stack,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            types: self.types.or(other.types),
            facts: self.facts.shared_with(other.facts),
            ..self
        }
    }

    /// Whether `other` keeps every promise that this makes.
    fn admits(self, other: Self) -> bool {
        self.or(other) == self
    }
}

impl Emitter<'_> {
    /// An operand in locals of its own, the same as `like`'s where those are free.
    fn settle(&mut self, id: u32, hint: Hint, like: Operand) -> Operand {
        let mut take = |preferred: Option<Local>, kind: ValType| {
            preferred.filter(|&local| self.claim(local)).unwrap_or_else(|| self.local(kind))
        };
        let held = |is_alike: bool| like.data_local().filter(|_| is_alike);
        let place = match hint.types.single() {
            _ if hint.types.within(Types::TAG_ONLY) => Place::Nowhere,
            Some(Tag::Float) => {
                Place::Float(take(held(matches!(like.place, Place::Float(_))), ValType::F64))
            }
            Some(tag) if tag.is_object() => {
                Place::Pointer(take(held(matches!(like.place, Place::Pointer(_))), ValType::I32))
            }
            _ => Place::Bits(take(held(matches!(like.place, Place::Bits(_))), ValType::I64)),
        };
        let tag = hint.types.single().is_none().then(|| take(like.tag, ValType::I32));
        Operand { id, types: hint.types, place, tag, facts: hint.facts }
    }

    /// Makes the state what holds on all of `edges`, and writes their code.
    pub fn join(&mut self, mut edges: Vec<Edge>) {
        if let [edge] = &mut edges[..] {
            self.insertions[edge.gap].1 = self.aside(|this| this.leave_by(edge, &[]));
            self.state = std::mem::take(&mut edge.state);
            return self.release_temporaries();
        }
        let open =
            edges.iter().map(|edge| edge.state.open).reduce(|left, right| match left == right {
                true => left,
                false => Some(Open::From(self.list_start)),
            });
        self.state = State { registers: Vec::new(), open: open.flatten() };
        self.release_temporaries();
        let mut len = edges.iter().map(|edge| edge.state.registers.len()).min().unwrap_or(0);
        if let Some(Open::From(first)) = self.state.open {
            len = len.min(first);
        }
        let mut unsettled = Vec::new();
        for slot in 0..len {
            let all = || edges.iter().filter_map(|edge| edge.state.get(slot));
            let Some(first) = all().next().filter(|_| all().count() == edges.len()) else {
                continue;
            };
            let first = first.operand;
            let hint = all().map(|it| Hint::of(it.operand)).fold(Hint::of(first), Hint::or);
            let is_one_value = all().all(|it| it.operand.id == first.id);
            let id = if is_one_value { first.id } else { self.new_id() };
            let joined = Operand { id, types: hint.types, facts: hint.facts, ..first };
            let is_stored = all().all(|it| it.is_stored);
            let is_in_place = |it: Operand| (it.place, it.tag) == (first.place, first.tag);
            let is_alike = if first.locals().next().is_some() {
                is_one_value
            } else {
                first.types == hint.types
            };
            let has_tag = first.tag.is_some() || hint.types.single().is_some();
            if all().any(|it| it.operand.place == Place::Stack) {
                self.state.put(slot, Operand { place: Place::Stack, tag: None, ..joined }, true);
            } else if is_alike && has_tag && all().all(|it| is_in_place(it.operand)) {
                first.locals().for_each(|local| _ = self.claim(local));
                self.state.put(slot, joined, is_stored);
            } else {
                unsettled.push((slot, id, hint, first, is_stored));
            }
        }
        for (slot, id, hint, first, is_stored) in unsettled {
            let operand = self.settle(id, hint, first);
            self.state.put(slot, operand, is_stored);
        }
        let target = self.state.clone();
        for edge in edges {
            self.write_edge(edge, &target);
        }
        self.release_temporaries();
    }

    pub fn write_edge(&mut self, mut edge: Edge, target: &State) {
        let outer = std::mem::replace(&mut self.state, std::mem::take(&mut edge.state));
        let moves = self.aside(|this| this.conform(target));
        self.state = outer;
        self.insertions[edge.gap].1 = self.aside(|this| this.leave_by(&edge, &moves));
    }

    fn leave_by(&mut self, edge: &Edge, moves: &[u8]) {
        let needs_block = edge.is_conditional && !moves.is_empty();
        if needs_block {
            self.out().if_(VOID);
        }
        self.body.extend(moves);
        match edge.depth {
            Some(depth) if needs_block => _ = self.out().br(depth + 1).end(),
            Some(depth) if edge.is_conditional => _ = self.out().br_if(depth),
            Some(depth) => _ = self.out().br(depth),
            None => {}
        }
    }

    /// Puts every value where `target` has it. The moves happen at once, on the WebAssembly stack.
    fn conform(&mut self, target: &State) {
        if let (Some(Open::From(first)), Some(Open::Slot(end))) = (target.open, self.state.open) {
            self.spill_list(first, end);
        }
        let mut moved = Vec::new();
        for (slot, wanted) in target.registers.iter().enumerate() {
            let Some(Register { operand: wanted, is_stored, .. }) = *wanted else { continue };
            if is_stored {
                self.flush(slot);
            }
            let held = self.peek(slot);
            let address = super::registers::Address::of_slot(slot);
            let is_in_stack = held.place == Place::Stack;
            if let Some(local) = wanted.data_local().filter(|_| held.place != wanted.place) {
                match wanted.place {
                    Place::Float(_) if is_in_stack => {
                        _ = self.out().local_get(address.0).f64_load(at(address.1))
                    }
                    Place::Pointer(_) if is_in_stack => {
                        _ = self.out().local_get(address.0).i32_load(at(address.1))
                    }
                    _ if is_in_stack => _ = self.out().local_get(address.0).i64_load(at(address.1)),
                    Place::Float(_) => _ = self.push_float(held),
                    Place::Pointer(_) => _ = self.push_pointer(held),
                    _ if held.is(Types::TAG_ONLY) => _ = self.out().local_get(local),
                    _ => _ = self.push_bits(held),
                }
                moved.push(local);
            }
            if let Some(local) = wanted.tag.filter(|_| held.tag != wanted.tag) {
                self.push_tag_of(slot);
                moved.push(local);
            }
        }
        moved.into_iter().rev().for_each(|local| _ = self.out().local_set(local));
    }

    /// Puts a list of known length in the stack, and its end in `Cursor::top`.
    pub fn spill_list(&mut self, first: usize, end: usize) {
        (first..end).for_each(|slot| self.flush(slot));
        let top = &raw const self.vm.cursor.top as usize;
        self.out().i32_const(0);
        self.push_address(end).i32_store(at(top));
    }

    /// Makes the state what holds at the head of the loop that starts here, as far as is known.
    pub fn enter_loop(&mut self) {
        let scope = self.scope().clone();
        let changed = scope.analysis.loop_at(scope.pc).map(|it| it.changed).unwrap_or_default();
        let is_changed =
            |slot: usize| slot.checked_sub(scope.base).is_some_and(|it| changed.contains(it));
        let hints = self.hints.get(&scope.pc).cloned().unwrap_or_default();
        let live: Vec<usize> = (0..self.state.registers.len())
            .filter(|&slot| self.state.get(slot).is_some())
            .collect();
        let hint_of = |slot: usize| hints.get(slot).copied().flatten();
        self.release_temporaries();
        for &slot in live.iter().filter(|&&slot| !is_changed(slot)) {
            if self.peek(slot).constant().is_none() {
                self.flush(slot);
            }
        }
        for &slot in &live {
            if let Some(hint) = hint_of(slot).filter(|_| self.may_guess()) {
                self.hoist_guards(slot, hint);
            }
        }

        let entry = std::mem::take(&mut self.state);
        self.release_temporaries();
        let mut unsettled = Vec::new();
        for &slot in &live {
            let Some(Register { operand, is_stored, .. }) = entry.get(slot) else { continue };
            let own = Hint::of(operand);
            let mut hint = hint_of(slot).map_or(own, |hint| hint.or(own));
            if is_changed(slot) {
                (hint.facts.is_fresh, hint.facts.choices) = (false, None);
            }
            let stays = !is_changed(slot) && hint.types == own.types;
            let id = if is_changed(slot) { self.new_id() } else { operand.id };
            let kept = Operand { id, types: hint.types, facts: hint.facts, ..operand };
            if stays && operand.constant().is_some() {
                self.state.put(slot, kept, is_stored);
            } else if !hint.is_in_locals {
                self.state.put(slot, Operand { place: Place::Stack, tag: None, ..kept }, true);
            } else if stays && own.is_in_locals {
                operand.locals().for_each(|local| _ = self.claim(local));
                self.state.put(slot, kept, true);
            } else {
                unsettled.push((slot, id, hint, operand));
            }
        }
        for (slot, id, hint, like) in unsettled {
            let operand = self.settle(id, hint, like);
            self.state.put(slot, operand, !is_changed(slot));
        }
        let head = std::mem::replace(&mut self.state, entry);
        self.conform(&head);
        (self.state, self.shared_exit) = (head, None);
    }

    /// Checks before the loop what it would otherwise check on each turn.
    fn hoist_guards(&mut self, slot: usize, hint: Hint) {
        let known = self.peek(slot);
        let is_checkable = hint.types.single().is_some() || hint.types == Types::NUMBER;
        if !is_checkable || !hint.types.within(known.types) {
            return;
        }
        self.expect(slot, hint.types);
        if let Some(layout) = hint.facts.layout.filter(|_| known.facts.layout.is_none()) {
            self.expect_layout(slot, layout);
        }
        if let Some(metatable) = hint.facts.metatable.filter(|_| known.facts.metatable.is_none()) {
            self.expect_metatable(slot, metatable);
        }
        if let Some(code) = hint.facts.code.filter(|_| known.facts.code.is_none()) {
            self.expect_code(slot, code);
        }
    }

    /// Learns from a back edge what the head of the loop should assume, and says whether it did not.
    pub fn learn_from(&mut self, edge: &Edge, head: &State) -> bool {
        let mut is_stale = false;
        let hints = self.hints.entry(self.scopes.last().map_or(0, |scope| scope.pc)).or_default();
        hints.resize(hints.len().max(head.registers.len()), None);
        for (slot, assumed) in head.registers.iter().enumerate() {
            let Some(assumed) = assumed.map(|it| Hint::of(it.operand)) else { continue };
            let unknown = Hint { types: Types::ANY, facts: Facts::default(), is_in_locals: false };
            let brought = edge.state.get(slot).map_or(unknown, |it| Hint::of(it.operand));
            let is_news = hints[slot].is_none() && brought != assumed;
            is_stale |= is_news || !assumed.admits(brought);
            hints[slot] = Some(hints[slot].map_or(brought, |hint| hint.or(brought)));
        }
        is_stale
    }
}
