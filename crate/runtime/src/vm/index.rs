//! Reading, writing and measuring any value, through its metatables.

use super::feedback::{access, operands};
use super::naming::Culprit;
use super::{After, Error, Next, Question, Result, Sight, Vm};
use crate::heap::{Event, Value};

/// Real Lua's limit on a chain of `__index` or `__newindex` tables.
const MAX_CHAIN: usize = 2000;

#[derive(Clone, Copy, Debug)]
pub enum Lookup {
    Found(Value),
    /// A function has to be called for `object`, which may be further down the chain.
    Handler {
        handler: Value,
        object: Value,
    },
}

fn chain_too_long(event: Event) -> Error {
    Error::runtime(format!("'{}' chain too long; possible loop", event.name()))
}

impl Vm {
    /// Follows `__index` as far as it can without a call.
    pub fn look_up(&mut self, mut object: Value, key: Value) -> Result<Lookup> {
        for hop in 0..MAX_CHAIN {
            let table = object.as_table();
            let own = match table {
                Some(table) => table.get(self.heap.fuel.spend_on_key(table, key)?),
                None => Value::NIL,
            };
            if !own.is_nil() {
                return Ok(Lookup::Found(own));
            }
            let handler = self.ask_about(Question::new(Event::Index, object, key, hop));
            if handler.is_function() {
                return Ok(Lookup::Handler { handler, object });
            }
            if handler.is_nil() {
                return table
                    .map(|_| Lookup::Found(own))
                    .ok_or_else(|| self.index_error(object, hop));
            }
            object = handler;
            self.heap.fuel.left -= 1;
        }
        Err(chain_too_long(Event::Index))
    }

    /// Follows `__newindex` as far as it can without a call. `Found` means that the value is stored.
    pub fn store(&mut self, mut object: Value, key: Value, value: Value) -> Result<Lookup> {
        for hop in 0..MAX_CHAIN {
            let key =
                object.as_table().map_or(Ok(key), |it| self.heap.fuel.spend_on_key(it, key))?;
            let handler = self.heap.metamethod(object, Event::NewIndex);
            if self.has_observer() && object.as_table().is_none_or(|it| it.get(key).is_nil()) {
                let question = Question::new(Event::NewIndex, object, key, hop);
                self.observe(|| Sight::Asked(Question { value, ..question }, handler));
            }
            match object.as_table() {
                Some(table) if handler.is_nil() || !table.get(key).is_nil() => {
                    table.set(&mut self.heap, key, value)?;
                    return Ok(Lookup::Found(value));
                }
                None if handler.is_nil() => return Err(self.index_error(object, hop)),
                _ if handler.is_function() => return Ok(Lookup::Handler { handler, object }),
                _ => object = handler,
            }
            self.heap.fuel.left -= 1;
        }
        Err(chain_too_long(Event::NewIndex))
    }

    fn index_error(&self, object: Value, hop: usize) -> Error {
        self.type_error(object, "index", if hop == 0 { Culprit::Indexed } else { Culprit::Unnamed })
    }

    /// `#object`, or the handler that knows it.
    pub fn measure(&mut self, object: Value) -> Result<Lookup> {
        if let Some(string) = object.as_string() {
            return Ok(Lookup::Found(string.len().into()));
        }
        let handler = self.ask(object, Event::Len);
        match object.as_table() {
            _ if !handler.is_nil() => Ok(Lookup::Handler { handler, object }),
            Some(table) => Ok(Lookup::Found(table.border().into())),
            None => Err(self.type_error(object, "get length of", Culprit::Indexed)),
        }
    }

    /// Finishes a read for the running instruction, whose result goes to its register `a`.
    #[inline(never)]
    pub(super) fn get_slowly(&mut self, object: Value, key: Value) -> Next {
        let op = self.running_op();
        op.seen |= match object.as_table() {
            None if object.as_string().is_some() => access::STRING,
            None => access::METAMETHOD,
            Some(_) => 0,
        };
        match self.look_up(object, key) {
            Ok(Lookup::Found(value)) => {
                *self.operand(op.a) = value;
                Next::Lua
            }
            Ok(Lookup::Handler { handler, object }) => {
                op.seen |= access::METAMETHOD;
                self.call_handler(handler, &[object, key], Some(op.a), After::Handler)
            }
            Err(error) => self.fail(error),
        }
    }

    /// Finishes a write for the running instruction.
    #[inline(never)]
    pub(super) fn set_slowly(&mut self, object: Value, key: Value, value: Value) -> Next {
        if object.as_table().is_none() {
            self.running_op().seen |= access::METAMETHOD;
        }
        match self.store(object, key, value) {
            Ok(Lookup::Found(_)) => Next::Lua,
            Ok(Lookup::Handler { handler, object }) => {
                self.running_op().seen |= access::METAMETHOD;
                self.call_handler(handler, &[object, key, value], None, After::Handler)
            }
            Err(error) => self.fail(error),
        }
    }

    #[inline(never)]
    pub(super) fn length_slowly(&mut self, object: Value) -> Next {
        let op = self.running_op();
        match self.measure(object) {
            Ok(Lookup::Found(length)) => {
                op.seen |=
                    if object.as_table().is_some() { operands::TABLES } else { operands::STRINGS };
                *self.operand(op.a) = length;
                Next::Lua
            }
            Ok(Lookup::Handler { handler, object }) => {
                self.note_handler_of(op, object);
                self.call_handler(handler, &[object, object], Some(op.a), After::Handler)
            }
            Err(error) => self.fail(error),
        }
    }
}
