//! To-be-closed variables.

use super::error::Fault;
use super::{After, Call, Error, Link, Next, Outcome, Protection, Question, Result, Vm};
use crate::Version;
use crate::heap::{Event, Value};

fn out_of_cell(variable: Value) -> Value {
    variable.as_cell().map_or(variable, |cell| cell.get())
}

impl Vm {
    #[inline(never)]
    pub(super) fn mark_to_close(&mut self, variable: *mut Value, name: &[u8]) -> Result<Next> {
        if self.try_marking(variable) {
            return Ok(Next::Lua);
        }
        Err(Error::runtime([b"variable '", name, b"' got a non-closable value"].concat()))
    }

    /// Says whether the value is one that may be closed.
    pub fn try_marking(&mut self, variable: *mut Value) -> bool {
        let value = self.thread.value_at(variable);
        if !value.is_truthy() {
            return true;
        }
        if self.heap.metamethod(value, Event::Close).is_nil() {
            return false;
        }
        // Only tampered code marks variables out of order, or one twice.
        if variable > self.cursor.closing {
            let index = self.thread.index_of(variable);
            self.thread.to_close.push(index as u32);
            self.cursor.closing = variable;
        }
        true
    }

    /// For compiled code: unmarks the innermost variable and gives its handler and its value, unless
    /// its handler is not a function.
    #[inline(always)]
    pub fn begin_closing(&mut self) -> Option<[Value; 2]> {
        let value = out_of_cell(self.thread.value_at(self.cursor.closing));
        let handler =
            Some(self.heap.metamethod(value, Event::Close)).filter(|it| it.is_function())?;
        Some([handler, self.take_to_close(0)?])
    }

    /// Unmarks the innermost variable if it is at or above a slot, and gives its value.
    #[inline(always)]
    fn take_to_close(&mut self, floor: usize) -> Option<Value> {
        let mut thread = self.thread;
        let index = thread.to_close.pop_if(|index| *index as usize >= floor)?;
        let slot = |index: u32| thread.slot(index as usize);
        self.cursor.closing = thread.to_close.last().copied().map_or(std::ptr::null_mut(), slot);
        Some(out_of_cell(thread.value_at(slot(index))))
    }

    /// Pushes a call of `__close`, and gives its number of arguments. There must be room for three.
    fn push_close_call(&mut self, value: Value, error: Option<Value>) -> usize {
        let handler = self.ask_about(Question::new(Event::Close, value, error.into(), 0));
        self.push_unchecked(handler);
        self.push_unchecked(value);
        let error = error.or((self.version() == Version::Lua54).then_some(Value::NIL));
        error.inspect(|&error| self.push_unchecked(error)).map_or(1, |_| 2)
    }

    /// Closes the innermost variable for the running instruction, which then runs again.
    /// `open_top` is the end of the results that it is about to return.
    #[inline(never)]
    pub(super) fn close_one(&mut self, open_top: Option<*mut Value>) -> Result<Next> {
        let base = self.frame().base as usize;
        let results = open_top.map(|top| top as usize - base);
        self.cursor.top = open_top.map_or(self.frame_end(), |top| top.max(self.frame_end()));
        self.reserve(3)?;
        let value = self.take_to_close(0).into();
        let count = self.push_close_call(value, None);
        Ok(self.call(count, results, Link::new(0, After::Repeat)))
    }

    /// Closes the variables from slot `floor` up, whose frames are gone, and then raises the last
    /// error. With none, the top frame continues.
    pub(super) fn close_abandoned(
        &mut self,
        floor: usize,
        handler: Value,
        error: Option<Value>,
    ) -> Next {
        self.cursor.top = self.cursor.closing.wrapping_add(1).max(self.thread.slot(floor));
        let arguments = [handler, error.into(), error.is_some().into(), floor.into()];
        self.interlude(close_all, &arguments, After::Continue).unwrap_or_else(|error| {
            while self.take_to_close(floor).is_some() {}
            self.fail(error)
        })
    }
}

fn close_all(mut call: Call) -> Outcome {
    let protection = if call.arg(1).is_nil() { Protection::Plain } else { Protection::WithHandler };
    let (mut has_error, floor) = (call.arg(3).is_truthy(), call.integer(4)? as usize);
    call.spawn(async move {
        if !call.thread.is_closing {
            call.allow_yield();
        }
        while let Some(value) = call.take_to_close(floor) {
            let error = has_error.then(|| call.slot(2));
            let count = call.push_close_call(value, error);
            if let Err(error) = call.call_protected(count, Some(0), protection).await {
                call.set_slot(2, error);
                has_error = true;
            }
        }
        if has_error { Err(Error::new(Fault::Handled(call.slot(2)))) } else { call.ret_none() }
    })
}
