//! Running one step at a time, for `debug.sethook` and for an observer.

use super::frame_flag::{FRESH, HIDDEN, HOOKED, NATIVE};
use super::{After, Call, Moment, Next, Outcome, Sight, ThreadRef, Vm};
use crate::bytecode::{OPEN, Opcode};
use crate::heap::Value;

/// The bits of [`Hook::mask`].
pub mod hook_mask {
    pub const CALL: u8 = 1;
    pub const RETURN: u8 = 2;
    pub const LINE: u8 = 4;
    pub const COUNT: u8 = 8;
}

#[derive(Clone, Copy)]
pub struct Hook {
    pub function: Value,
    pub mask: u8,
    /// A coroutine reports the mask of its creator, as in real Lua, but has no function to call.
    pub inherited_mask: u8,
    pub count: u32,
    countdown: u32,
    /// The events of the coming step that the hook has yet to get, as `hook_mask` bits.
    due: u8,
    /// The frame that last ran an instruction, the instruction after it, and its line.
    last: (usize, usize, Option<u32>),
    /// The call that is returning makes its caller run the same instruction again.
    repeats: bool,
    /// The first slot, from 1, and the number of the values being passed to or from a function.
    pub(super) transfer: (usize, usize),
    /// The depth of the frame that is running the hook, or a finalizer. Neither is hooked.
    pub(super) running_depth: Option<usize>,
    pub(super) finalizer_depth: Option<usize>,
    /// The observer has stopped the run before the coming step.
    pub(super) was_observed: bool,
}

impl Default for Hook {
    fn default() -> Self {
        Self {
            function: Value::NIL,
            mask: 0,
            inherited_mask: 0,
            count: 0,
            countdown: 0,
            due: 0,
            last: (0, 0, None),
            repeats: false,
            transfer: (0, 0),
            running_depth: None,
            finalizer_depth: None,
            was_observed: false,
        }
    }
}

impl Hook {
    fn wants(&self, events: u8) -> u8 {
        if self.running_depth.or(self.finalizer_depth).is_some() { 0 } else { self.mask & events }
    }

    /// Counts an instruction, if that is all that it means to the hook.
    fn lets_step_pass(&mut self) -> bool {
        let wanted = self.wants(!0);
        let counts = wanted == hook_mask::COUNT && self.countdown > 1;
        self.countdown -= u32::from(counts);
        counts || wanted == 0
    }
}

impl Vm {
    /// Only from a native marked `needs_frames`.
    pub fn set_hook(&mut self, mut thread: ThreadRef, function: Value, mask: u8, count: u32) {
        let hook = &mut thread.hook;
        (hook.function, hook.mask, hook.count, hook.countdown) = (function, mask, count, count);
        hook.inherited_mask = 0;
        self.heap.revisit(thread.object());
        self.refresh_observed();
    }

    fn call_hook(
        &mut self,
        event: &str,
        line: Option<u32>,
        transfer: (usize, usize),
        after: After,
    ) -> Next {
        self.thread.hook.transfer = transfer;
        let result = self.string(event).map_err(|_| super::Error::memory_without_retry()).and_then(
            |event| {
                let arguments =
                    [self.thread.hook.function, event.into(), line.map(i64::from).into()];
                self.interlude(run_hook, &arguments, after)
            },
        );
        self.or_fail(result)
    }

    /// Calls the call hook if the top frame has yet to have it.
    fn call_hook_for_entry(&mut self, count: usize, after: After) -> Option<Next> {
        let frame = self.frame();
        if !frame.has(FRESH) {
            return None;
        }
        frame.link.flags &= !FRESH;
        if !frame.has(NATIVE) {
            self.observe(|| Sight::Entered);
        }
        if self.thread.hook.wants(!0) != 0 {
            self.thread.hook.last = (self.depth(), usize::MAX, None);
        }
        let event = if frame.has(super::frame_flag::TAIL) { "tail call" } else { "call" };
        (self.thread.hook.wants(hook_mask::CALL) != 0)
            .then(|| self.call_hook(event, None, (1, count), after))
    }

    pub(super) fn observe_native_start(&mut self) -> Option<Next> {
        let count = self.frame().count as usize;
        self.call_hook_for_entry(count, After::Start).or_else(|| {
            self.stop_for_observer(Moment::NativeStart(self.top_values(count)), Next::Start)
        })
    }

    /// The number of results is in the frame's `count`.
    pub(super) fn finish_observed_native(&mut self) -> Next {
        let frame = self.frame();
        let count = frame.count as usize;
        let results = self.cursor.top.wrapping_sub(count);
        if !frame.has(HIDDEN | HOOKED) && self.thread.hook.wants(hook_mask::RETURN) != 0 {
            frame.link.flags |= HOOKED;
            let first = self.thread.index_of(results) - self.thread.index_of(frame.base) + 1;
            return self.call_hook("return", None, (first, count), After::Finish);
        }
        let moment = Moment::NativeReturn(self.top_values(count));
        if !frame.has(HIDDEN)
            && let Some(next) = self.stop_for_observer(moment, Next::Finish)
        {
            return next;
        }
        if !frame.has(HIDDEN) && self.thread.hook.wants(!0) != 0 {
            self.thread.hook.last.0 = usize::MAX;
            self.thread.hook.repeats = frame.link.after == After::Repeat;
        }
        self.leave(results, count)
    }

    /// The first register, from 1, and the number of the values that the coming instruction returns.
    fn coming_results(&self, pc: usize) -> Option<(usize, usize)> {
        let instruction = self.running_code().prototype.code[pc];
        let first = usize::from(instruction.a);
        let count = match (instruction.opcode, instruction.b) {
            (Opcode::ReturnClosing, _) if self.cursor.closing >= self.frame().base => return None,
            (Opcode::ReturnOne, _) => 1,
            (Opcode::Return | Opcode::ReturnClosing, OPEN) => {
                self.thread.index_of(self.cursor.top)
                    - self.thread.index_of(self.frame().base)
                    - first
            }
            (Opcode::Return | Opcode::ReturnClosing, count) => count.into(),
            _ => return None,
        };
        Some((first + 1, count))
    }

    /// What the coming instruction returns, if it does.
    pub fn values_returned_at<'a>(&self, pc: usize) -> Option<&'a [Value]> {
        let (first, count) = self.coming_results(pc)?;
        Some(self.thread.values_from(self.frame().base.wrapping_add(first - 1), count))
    }

    /// Which of the count, line and return events the coming instruction has.
    fn events_before(&mut self, pc: usize) -> u8 {
        let (code, depth, mut thread) = (self.running_code(), self.depth(), self.thread);
        let hook = &mut thread.hook;
        let mut events = if self.coming_results(pc).is_some() { hook_mask::RETURN } else { 0 };
        if hook.wants(hook_mask::COUNT) != 0 {
            hook.countdown = hook.countdown.saturating_sub(1);
            if hook.countdown == 0 {
                hook.countdown = hook.count;
                events |= hook_mask::COUNT;
            }
        }
        let (lines, is_repeated) = (&code.prototype.lines, hook.repeats && hook.last.0 != depth);
        if hook.last.0 != depth {
            // A call has returned.
            let caller = if hook.repeats { pc + 1 } else { pc };
            hook.last = (depth, pc, lines.iter().take(caller).rfind(|&&line| line != 0).copied());
        }
        hook.repeats = events & hook_mask::RETURN != 0 && self.frame().link.after == After::Repeat;
        // In real Lua a generic `for` jumps back after it calls its iterator, and not before.
        let opcode_at = |pc: usize| code.prototype.code.get(pc).map(|it| it.opcode);
        let line = lines.get(pc).copied();
        match (opcode_at(pc.wrapping_sub(1)), opcode_at(pc)) {
            (Some(Opcode::IterTest), _) if !is_repeated => hook.last.1 = usize::MAX,
            (_, Some(Opcode::IterCall)) if hook.last.1 == pc => hook.last.2 = line,
            (_, Some(Opcode::IterCall)) if hook.last.1 != usize::MAX => hook.last.1 = pc,
            _ => {}
        }
        if line != Some(0) {
            if pc < hook.last.1 || line != hook.last.2 {
                events |= hook_mask::LINE;
            }
            hook.last = (depth, pc + 1, line);
        }
        events
    }

    /// Lets the hook and the observer see the top frame's next instruction, then runs it.
    pub(super) fn step_observed(&mut self) -> Next {
        while !self.has_observer()
            && !self.frame().has(FRESH | HOOKED)
            && self.thread.hook.lets_step_pass()
        {
            let next = self.interpret::<true>();
            if next != Next::Lua || !self.is_observed {
                return next;
            }
        }
        let code = self.running_code();
        let pc = code.index_of(self.frame().pc);
        if !code.prototype.code[pc].takes_open_list() {
            self.cursor.top = self.frame_end();
        }
        if let Some(next) = self.call_hook_for_entry(code.parameters.into(), After::Repeat) {
            return next;
        }
        if self.thread.hook.wants(!0) != 0 {
            if !self.frame().has(HOOKED) {
                self.frame().link.flags |= HOOKED;
                self.thread.hook.due = self.events_before(pc);
            }
            let due = self.thread.hook.wants(self.thread.hook.due);
            if let Some(event) = [hook_mask::COUNT, hook_mask::LINE, hook_mask::RETURN]
                .into_iter()
                .find(|it| due & it != 0)
            {
                self.thread.hook.due &= !event;
                let (name, line, transfer) = match event {
                    hook_mask::COUNT => ("count", None, None),
                    hook_mask::LINE => ("line", code.prototype.lines.get(pc).copied(), None),
                    _ => ("return", None, self.coming_results(pc)),
                };
                return self.call_hook(name, line, transfer.unwrap_or((0, 0)), After::Repeat);
            }
        }
        if let Some(next) = self.stop_for_observer(Moment::Instruction(code, pc), Next::Lua) {
            return next;
        }
        debug_assert!(!self.frame().has(NATIVE));
        self.frame().link.flags &= !HOOKED;
        self.interpret::<true>()
    }
}

fn run_hook(mut call: Call) -> Outcome {
    call.thread.hook.running_depth = Some(call.depth());
    call.spawn(async move {
        call.call_slots(2, Some(0)).await;
        call.thread.hook.running_depth = None;
        call.ret_none()
    })
}
