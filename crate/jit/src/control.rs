//! Turns jumps into WebAssembly's blocks and loops.

use super::emitter::{BASE, Emitter, ORIGIN, VALUE, VOID};
use super::state::{State, Types};
use crate::vm::ExitReason;

/// The compiler recurses into loops, and `goto` nests them at will. A deeper one is a unit of its own.
const MAX_LOOP_DEPTH: usize = 16;
/// What redoing a loop counts as at least, in bytes of code.
const LEAST_DISCARD: usize = 200;

/// An open `block` or `loop`.
pub struct Label {
    /// The instruction that it stands for, in the scope that opened it.
    target: Option<usize>,
    /// What holds at the head of a loop.
    head: Option<State>,
    /// A back edge has shown that `head` should be something else.
    is_stale: bool,
    edges: Vec<Edge>,
}

/// A branch, whose code waits until it is known where its target keeps each value.
pub struct Edge {
    pub state: State,
    pub gap: usize,
    /// `None` for falling through.
    pub depth: Option<u32>,
    pub is_conditional: bool,
    is_doomed: bool,
}

impl Emitter<'_> {
    pub fn unit(&mut self) {
        let root = self.scope().clone();
        self.out().local_get(BASE).i32_const(VALUE as i32).i32_sub().local_set(ORIGIN);
        let check = self.gap();
        self.write_stored(0, Types::of(crate::heap::Tag::Closure));
        for register in (0..root.code.prototype.registers)
            .filter(|&it| root.analysis.live[root.pc].contains(it.into()))
        {
            self.write_stored(self.slot(register), Types::ANY);
        }
        self.specialize_on_entry();
        let hot_loop = self.request.start.and_then(|head| root.analysis.loop_at(head));
        let end = hot_loop.map_or(root.code.ops().len(), |it| it.end);
        self.range(root.pc, end, false);
        if self.is_reachable {
            self.set_pc(end);
            self.drop_dead_registers();
            self.exit(ExitReason::Planned);
        }
        self.out().unreachable().end();

        (self.scopes, self.state) = (vec![root], State::default());
        self.release_temporaries();
        self.insertions[check].1 = self.aside(Self::entry_check);
    }

    /// Compiles the instructions from `start` up to `end`. `is_body`: of the loop at `start`.
    pub fn range(&mut self, start: usize, end: usize, is_body: bool) {
        let (code, analysis) = (self.scope().code, self.scope().analysis.clone());
        let inner_loop = |pc: usize| analysis.loop_at(pc).filter(|_| pc != start || !is_body);
        let after = |pc: usize| inner_loop(pc).map_or(pc + 1, |inner| inner.end);
        let own =
            || std::iter::successors(Some(start), |&pc| Some(after(pc)).filter(|&next| next < end));

        let mut is_target = vec![false; end - start];
        for (pc, instruction) in code.prototype.code.iter().enumerate().take(end).skip(start) {
            if let Some(target) =
                instruction.jump_target().filter(|target| (pc + 1..end).contains(target))
            {
                is_target[target - start] = true;
            }
        }
        let targets: Vec<usize> = own().filter(|pc| is_target[pc - start]).collect();
        for &target in targets.iter().rev() {
            self.open_label(Some(target));
        }
        for pc in own() {
            self.set_pc(pc);
            if is_target[pc - start] {
                self.close_label();
            }
            match inner_loop(pc) {
                _ if !self.is_reachable => {}
                _ if self.is_too_large() => self.is_reachable = false,
                Some(inner) => self.whole_loop(pc, inner.end),
                None => self.step(),
            }
        }
    }

    fn step(&mut self) {
        self.drop_dead_registers();
        self.flush_often_spilled();
        self.release_temporaries();
        self.translate();
        if std::mem::take(&mut self.is_doomed) && self.is_reachable {
            self.out().unreachable();
            self.is_reachable = false;
        }
    }

    fn whole_loop(&mut self, head: usize, end: usize) {
        self.drop_dead_registers();
        if self.labels.iter().filter(|label| label.head.is_some()).count() == MAX_LOOP_DEPTH {
            return self.exit(ExitReason::Planned);
        }
        while !self.try_loop(head, end) {}
    }

    /// Says whether the loop is done with. If not, it has left nothing but better hints.
    fn try_loop(&mut self, head: usize, end: usize) -> bool {
        let (state, inlined, recorded) = (self.state.clone(), self.inlined, self.recorded);
        let (bytes, gaps, exits) = (self.body.len(), self.insertions.len(), self.exits.len());
        self.enter_loop();
        self.out().loop_(VOID);
        self.labels.push(Label {
            target: Some(head),
            head: Some(self.state.clone()),
            is_stale: false,
            edges: Vec::new(),
        });
        let outer_cost = std::mem::take(&mut self.inlined_cost);
        self.range(head, end, true);
        self.inlined_cost = outer_cost;
        self.out().end();
        if !self.labels.pop().is_some_and(|label| label.is_stale) || self.is_too_large() {
            return true;
        }
        self.discarded += LEAST_DISCARD + self.body.len() - bytes + self.recorded - recorded;
        self.body.truncate(bytes);
        self.insertions.truncate(gaps);
        self.exits.truncate(exits);
        while self.recursive_calls.pop_if(|gap| *gap >= gaps).is_some() {}
        for label in &mut self.labels {
            while label.edges.pop_if(|edge| edge.gap >= gaps).is_some() {}
        }
        (self.state, self.inlined, self.recorded) = (state, inlined, recorded);
        (self.is_reachable, self.is_doomed) = (true, false);
        self.set_pc(head);
        false
    }

    /// Forgets the registers that nothing reads from the present instruction on.
    pub fn drop_dead_registers(&mut self) {
        let scope = self.scope();
        let (live, base) = (scope.analysis.live[scope.pc], scope.base);
        let count = usize::from(scope.code.prototype.registers);
        let takes_list =
            scope.code.prototype.code.get(scope.pc).is_some_and(|it| it.takes_open_list());
        if !takes_list {
            self.state.open = None;
        }
        let keep_from = if takes_list { usize::from(self.instruction().a) } else { usize::MAX };
        for (register, known) in self.state.registers.iter_mut().skip(base).enumerate() {
            if !(register < count && live.contains(register)) && register < keep_from {
                *known = None;
            }
        }
        while self.state.registers.pop_if(|known| known.is_none()).is_some() {}
    }

    /// Gives the label's index.
    pub fn open_label(&mut self, target: Option<usize>) -> usize {
        self.out().block(VOID);
        self.labels.push(Label { target, head: None, is_stale: false, edges: Vec::new() });
        self.labels.len() - 1
    }

    /// Ends the innermost block, and joins the ways that lead there.
    pub fn close_label(&mut self) {
        let Some(Label { mut edges, target, .. }) = self.labels.pop() else { return };
        if self.is_reachable {
            if target.is_some() {
                self.drop_dead_registers();
            }
            let (state, gap) = (std::mem::take(&mut self.state), self.gap());
            edges.push(Edge {
                state,
                gap,
                depth: None,
                is_conditional: false,
                is_doomed: self.is_doomed,
            });
        }
        self.out().end();
        self.is_reachable = !edges.is_empty();
        self.is_doomed &= edges.iter().all(|edge| edge.is_doomed);
        self.shared_exit = None;
        if self.is_reachable {
            self.join(edges);
        }
    }

    /// Branches to a label, if `is_conditional` then by the condition on the WebAssembly stack.
    pub fn branch(&mut self, label: usize, is_conditional: bool) {
        let depth = Some((self.labels.len() - 1 - label) as u32);
        self.recorded += self.state.registers.len();
        let edge = Edge {
            state: self.state.clone(),
            gap: self.gap(),
            depth,
            is_conditional,
            is_doomed: self.is_doomed,
        };
        match self.labels[label].head.take() {
            Some(head) => {
                self.labels[label].is_stale |= self.learn_from(&edge, &head);
                if !self.labels[label].is_stale {
                    self.write_edge(edge, &head);
                }
                self.labels[label].head = Some(head);
            }
            None => self.labels[label].edges.push(edge),
        }
        self.is_reachable = is_conditional;
    }

    /// Takes the instruction's jump. `learn` says what is known only if it is taken.
    pub fn jump_knowing(&mut self, is_conditional: bool, learn: impl FnOnce(&mut State)) {
        let (pc, target) = (self.scope().pc, self.instruction().target as usize);
        let untaken = self.state.clone();
        learn(&mut self.state);
        self.set_pc(target);
        self.drop_dead_registers();
        let leads_there =
            |label: &Label| label.target == Some(target) && label.head.is_some() == (target <= pc);
        let label =
            self.labels.iter().rposition(leads_there).filter(|&it| it >= self.scope().first_label);
        match label {
            Some(label) => self.branch(label, is_conditional),
            // Out of the unit, or into the middle of a loop.
            None if is_conditional => self.exit_for(ExitReason::Planned),
            None => self.exit(ExitReason::Planned),
        }
        self.set_pc(pc);
        self.state = untaken;
    }

    pub fn jump(&mut self) {
        self.jump_knowing(false, |_| {});
    }

    pub fn jump_if(&mut self) {
        self.jump_knowing(true, |_| {});
    }

    /// Lets the interpreter run a back edge, and so reach a safe point, once fuel runs out.
    pub fn spend_loop_fuel(&mut self) {
        self.spend_fuel(i32::from(self.op().c) + self.inlined_cost);
        self.out().i32_const(0).i32_lt_s();
        self.exit_for(ExitReason::Planned);
    }
}
