//! Lua objects that the host holds by number.

use rustc_hash::FxHashMap;

use crate::heap::{Allocated, Table, Value};
use crate::vm::Vm;

/// What an anchor takes outside the heap, here and in the host.
const OVERHEAD: usize = 64;

/// An object has one number for as long as it is anchored. Numbers start from 1.
pub struct Anchors {
    objects: Table,
    numbers: FxHashMap<(u8, usize), u32>,
    free: Vec<u32>,
}

fn identity(object: Value) -> (u8, usize) {
    (object.tag() as u8, object.bits() as usize)
}

impl Anchors {
    pub(super) fn new(vm: &mut Vm) -> Allocated<Self> {
        let objects = super::pinned_table(vm)?;
        Ok(Self { objects, numbers: FxHashMap::default(), free: Vec::new() })
    }

    pub fn hold(&mut self, vm: &mut Vm, object: Value) -> Allocated<u32> {
        let address = identity(object);
        if let Some(&number) = self.numbers.get(&address) {
            return Ok(number);
        }
        let number = self.free.last().copied().unwrap_or(self.numbers.len() as u32 + 1);
        vm.heap.charge(OVERHEAD)?;
        let stored = self.objects.set_integer(&mut vm.heap, number.into(), object);
        stored.inspect_err(|_| vm.heap.refund(OVERHEAD))?;
        self.free.pop();
        self.numbers.insert(address, number);
        Ok(number)
    }

    pub fn last_number(&self) -> usize {
        self.numbers.len() + self.free.len()
    }

    /// Nil if the number is not in use.
    #[inline]
    pub fn get(&self, number: u32) -> Value {
        self.objects.get_integer(number.into())
    }

    pub fn release(&mut self, vm: &mut Vm, number: u32) {
        let object = self.get(number);
        if !object.is_nil() && self.numbers.remove(&identity(object)).is_some() {
            // Clearing a field allocates nothing.
            _ = self.objects.set_integer(&mut vm.heap, number.into(), Value::NIL);
            vm.heap.refund(OVERHEAD);
            self.free.push(number);
        }
    }
}
