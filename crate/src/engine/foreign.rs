//! The host's functions and objects inside Lua. The host numbers them, and learns which numbers
//! the collector has let go.

use std::cell::RefCell;
use std::rc::Rc;

use super::request;
use crate::heap::{Allocated, Table, Value};
use crate::vm::{Call, Outcome, Vm};

/// The host functions with the first numbers are these metamethods of every host object.
const METAMETHODS: [&str; 4] = ["__index", "__newindex", "__tostring", "__concat"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForeignId {
    pub number: u32,
    /// The host's own note of how a function takes its arguments.
    pub convention: u8,
}

/// One number can have two tokens, when a finalizer has brought the first back.
#[derive(Default)]
struct Ledger {
    tokens: Vec<u32>,
    maybe_unused: Vec<u32>,
}

/// The data of a host object, and of the upvalue of a host function.
struct Token {
    id: ForeignId,
    ledger: Rc<RefCell<Ledger>>,
    /// Stands for what the host keeps alive, so that the collector comes for it in time.
    _weight: [u8; 96],
}

impl Drop for Token {
    fn drop(&mut self) {
        let mut ledger = self.ledger.borrow_mut();
        ledger.tokens[self.id.number as usize] -= 1;
        ledger.maybe_unused.push(self.id.number);
    }
}

pub struct Foreign {
    /// Weak, by number: one host value is one Lua value.
    values: Table,
    metatable: Option<Table>,
    ledger: Rc<RefCell<Ledger>>,
}

fn call_host(mut call: Call) -> Outcome {
    let token = call.upvalue(0);
    call.push(token)?;
    call.ret_from_host(request::CALL, call.count() + 1)
}

impl Foreign {
    pub(super) fn new(vm: &mut Vm) -> Allocated<Self> {
        let (values, weakness) = (super::pinned_table(vm)?, vm.heap.table()?);
        let mode = vm.string("v")?;
        vm.set_field(weakness, "__mode", mode)?;
        vm.heap.set_metatable(values.into(), Some(weakness));
        Ok(Self { values, metatable: None, ledger: Rc::default() })
    }

    /// Which of the host's functions or objects a value is.
    #[inline]
    pub fn identify(value: Value) -> Option<ForeignId> {
        let token = match value.as_native() {
            Some(native) => *native.upvalues().first()?,
            None => value,
        };
        let id = token.as_userdata()?.data.downcast_ref::<Token>()?.id;
        // Any native may have a host object as an upvalue, but only an object has a metatable.
        let is_object = token.as_userdata()?.has_metatable();
        (!is_object || !value.is_function()).then_some(id)
    }

    pub fn function(&mut self, vm: &mut Vm, id: ForeignId) -> Allocated<Value> {
        self.find_or_make(vm, id, |vm, token| vm.native(call_host, &[token]))
    }

    pub fn object(&mut self, vm: &mut Vm, number: u32) -> Allocated<Value> {
        let metatable = self.metatable(vm)?;
        self.find_or_make(vm, ForeignId { number, convention: 0 }, |vm, token| {
            vm.heap.set_metatable(token, Some(metatable));
            Ok(token)
        })
    }

    fn find_or_make(
        &mut self,
        vm: &mut Vm,
        id: ForeignId,
        make: impl FnOnce(&mut Vm, Value) -> Allocated<Value>,
    ) -> Allocated<Value> {
        let index = i64::from(id.number) + 1;
        let known = self.values.get_integer(index);
        if !known.is_nil() {
            return Ok(known);
        }
        let token = vm.heap.userdata(self.token(id), 0)?;
        let value = make(vm, token.into())?;
        self.values.set_integer(&mut vm.heap, index, value)?;
        Ok(value)
    }

    fn token(&self, id: ForeignId) -> Token {
        let (tokens, index) = (&mut self.ledger.borrow_mut().tokens, id.number as usize);
        tokens.resize(tokens.len().max(index + 1), 0);
        tokens[index] += 1;
        Token { id, ledger: self.ledger.clone(), _weight: [0; _] }
    }

    fn metatable(&mut self, vm: &mut Vm) -> Allocated<Table> {
        if let Some(metatable) = self.metatable {
            return Ok(metatable);
        }
        let metatable = vm.heap.table()?;
        for (number, name) in (0..).zip(METAMETHODS) {
            let handler = self.function(vm, ForeignId { number, convention: 0 })?;
            vm.set_field(metatable, name, handler)?;
        }
        vm.set_field(metatable, "__metatable", false)?;
        vm.heap.pin(metatable.object());
        Ok(*self.metatable.insert(metatable))
    }

    /// For a number that the host gave out, but that may never have reached Lua.
    pub fn doubt(&mut self, number: u32) {
        self.ledger.borrow_mut().maybe_unused.push(number);
    }

    #[inline]
    pub fn may_have_unused(&self) -> bool {
        !self.ledger.borrow().maybe_unused.is_empty()
    }

    /// A number that Lua no longer has. The same one may come twice.
    pub fn take_unused(&mut self) -> Option<u32> {
        let Ledger { tokens, maybe_unused } = &mut *self.ledger.borrow_mut();
        std::iter::from_fn(|| maybe_unused.pop())
            .find(|&number| tokens.get(number as usize).is_none_or(|&count| count == 0))
    }
}
