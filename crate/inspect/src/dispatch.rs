//! Steps for metamethods: one for each metatable that is asked.

use super::json::Json;
use super::tracer::{Kind, Tracer, mark};
use crate::heap::{Event, Tag, Value};
use crate::vm::{Question, Vm};

/// A handler that is running.
struct Running {
    /// Of the frame that it runs for.
    depth: u32,
    /// The first step of the operation.
    start: u32,
    event: Event,
    /// The handler, the object and the key. They may have been collected, so they are only compared.
    identity: [(Tag, u64); 3],
}

#[derive(Default)]
pub struct Dispatches {
    running: Vec<Running>,
    /// The first step of the operation in hand.
    start: u32,
    /// The objects that it has passed through; empty once they have come round.
    chain: Vec<(Tag, u64)>,
    /// While a handler triggers itself: the depth at which it first did.
    fold: Option<u32>,
}

fn identity(value: Value) -> (Tag, u64) {
    (value.tag(), if value.tag() <= Tag::True { 0 } else { value.bits() })
}

impl Dispatches {
    pub fn marks(&self) -> u32 {
        self.fold.map_or(0, |_| mark::QUIET | mark::FOLDED)
    }

    pub fn write_context(&self, json: &mut Json) {
        if let Some(running) = self.running.last() {
            json.number("within", running.start as usize);
        }
    }

    /// A frame at this depth is running, so the handlers that it called are done.
    #[inline]
    pub fn leave_down_to(&mut self, depth: u32) {
        while self.running.pop_if(|running| running.depth >= depth).is_some() {}
        self.fold.take_if(|fold| *fold >= depth);
    }

    /// A handler that returns was not endless after all.
    pub fn before_return(&mut self, depth: u32) {
        let mut folded = self.running.iter().filter(|it| Some(it.depth) == self.fold);
        let handler = folded.next().map(|it| it.identity[0]);
        if self
            .running
            .last()
            .is_some_and(|it| it.depth + 1 == depth && Some(it.identity[0]) == handler)
        {
            self.unfold();
        }
    }

    pub fn unfold(&mut self) {
        self.fold = None;
    }

    pub fn event_handled_by(&self, function: Value, depth: u32) -> Option<Event> {
        let running = self.running.last()?;
        (running.depth + 1 == depth && running.identity[0] == identity(function))
            .then_some(running.event)
    }
}

pub fn has_eq(vm: &Vm, value: Value) -> bool {
    !vm.heap.metamethod(value, Event::Eq).is_nil()
}

/// `None` for a question that is not worth a step, and otherwise its marks.
fn interest(vm: &Vm, question: Question, handler: Value) -> Option<u32> {
    let Question { event, object, other, hop, .. } = question;
    let has_metatable = |value: Value| vm.heap.metatable_of(value).is_some();
    let is_plain_table = object.tag() == Tag::Table && !has_metatable(object);
    let is_quiet = match event {
        _ if !handler.is_nil() => false,
        Event::Eq if !has_metatable(object) && !has_metatable(other) => return None,
        Event::Eq => !has_eq(vm, other),
        Event::Index | Event::NewIndex | Event::Len if is_plain_table && hop == 0 => return None,
        Event::NewIndex | Event::Len => hop == 0 && object.tag() == Tag::Table,
        Event::Gc | Event::Mode | Event::Name => return None,
        Event::Metatable | Event::Pairs | Event::ToString
            if object.tag() != Tag::Table || is_plain_table =>
        {
            return None;
        }
        Event::Metatable | Event::Pairs => true,
        _ => false,
    };
    Some(mark::quiet_if(is_quiet))
}

impl Tracer {
    pub(super) fn hop(&mut self, vm: &mut Vm, question: Question, handler: Value) {
        let Question { event, object, other, value, hop } = question;
        let (depth, dispatches) = (self.depth(vm), &mut self.dispatches);
        dispatches.leave_down_to(depth);
        if hop == 0 {
            dispatches.chain.clear();
        } else if dispatches.chain.is_empty() {
            return;
        }
        dispatches.chain.push(identity(object));
        let Some(mut marks) = interest(vm, question, handler) else { return };

        let is_access = matches!(event, Event::Index | Event::NewIndex);
        let is_followed = (is_access || event == Event::Call) && !handler.is_function();
        let comes_round =
            is_followed && !handler.is_nil() && dispatches.chain.contains(&identity(handler));
        if comes_round {
            dispatches.chain.clear();
        }
        let identity = [handler, object, other].map(identity);
        let repeats = !matches!(event, Event::Call | Event::Close | Event::Gc)
            && dispatches.running.iter().any(|it| it.event == event && it.identity == identity);
        let next = handler.as_table().filter(|_| is_access);
        let found = next.map_or(Value::NIL, |table| table.get(other));
        if event == Event::NewIndex
            && (!found.is_nil() || (handler.is_nil() && object.tag() == Tag::Table))
        {
            marks |= mark::AFTER;
        }

        self.begin(vm, Kind::Meta, marks);
        if hop == 0 {
            self.dispatches.start = self.steps - 1;
        }
        let start = self.dispatches.start;
        self.write_hop(vm, event, object, handler);
        self.out.number("hop", hop).number("start", start as usize);
        self.out.value(vm, "other", other).optional(vm, "found", found);
        if event == Event::NewIndex {
            self.out.value(vm, "value", value);
        }
        if comes_round || repeats {
            self.out.word("cycle", if repeats { "function" } else { "tables" });
        }
        self.out.end_object();
        if repeats {
            self.dispatches.fold.get_or_insert(depth);
        }
        if handler.is_function() {
            self.dispatches.running.push(Running { depth, start, event, identity });
        }
    }

    fn write_hop(&mut self, vm: &mut Vm, event: Event, object: Value, handler: Value) {
        self.out.word("event", event.name());
        self.out.preview(vm, "object", object);
        if let Some(metatable) = vm.heap.metatable_of(object) {
            self.out.preview(vm, "metatable", metatable.into());
        }
        self.out.preview(vm, "target", handler);
    }

    pub(super) fn compare(&mut self, vm: &mut Vm, left: Value, right: Value) {
        if has_eq(vm, left) || has_eq(vm, right) {
            self.begin(vm, Kind::Meta, 0);
            self.write_comparison(vm, left, right);
        }
    }

    /// Ends a step that says why `__eq` was not asked.
    pub(super) fn write_comparison(&mut self, vm: &mut Vm, left: Value, right: Value) {
        let (object, other) = if has_eq(vm, left) { (left, right) } else { (right, left) };
        self.write_hop(vm, Event::Eq, object, Value::NIL);
        self.out.word("skipped", if left.raw_equals(right) { "same" } else { "types" });
        self.out.value(vm, "other", other).end_object();
    }

    pub(super) fn clear_weak_tables(&mut self, vm: &mut Vm) {
        for (table, before) in std::mem::take(&mut super::names::labels(vm).weak_tables) {
            let removed = before.saturating_sub(table.pairs().count());
            // The state has weak tables of its own, which the script has never held.
            let label = super::names::label(vm, table.into());
            if removed > 0 && label.is_some_and(|label| label.id != 0) {
                self.begin(vm, Kind::Meta, mark::AFTER);
                self.write_hop(
                    vm,
                    Event::Mode,
                    table.into(),
                    vm.heap.metamethod(table.into(), Event::Mode),
                );
                self.out.number("removed", removed).end_object();
            }
        }
    }

    /// The fields that take effect as a metatable is set, and are not asked for until much later.
    pub(super) fn set_metatable(&mut self, vm: &mut Vm, object: Value) {
        for event in [Event::Gc, Event::Mode] {
            let handler = vm.heap.metamethod(object, event);
            if !handler.is_nil() {
                self.begin(vm, Kind::Meta, 0);
                self.write_hop(vm, event, object, handler);
                self.out.flag("deferred", true).end_object();
            }
        }
    }
}
