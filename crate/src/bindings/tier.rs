//! Connects the compiled tier to the WebAssembly engine.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::{JsCast, JsValue};

use super::javascript::{Array, Imports, Instance, Module, Table};
use crate::jit::{Jit, Linker, Stress};
use crate::vm::{CompiledFn, Vm};

/// Growing the function table copies it, so it grows by this many slots at a time.
const SLOTS_PER_GROWTH: u32 = 256;

thread_local! {
    /// Slots of the function table that no state is using.
    static FREE_SLOTS: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// A function pointer is an index into the module's function table.
struct TableLinker {
    /// Under test, a module that the engine refuses is a fault and not a reason to interpret.
    is_strict: bool,
}

fn function_table() -> Table {
    wasm_bindgen::function_table().unchecked_into()
}

fn instantiate(module: &[u8], helpers: &[usize], count: usize) -> Result<Vec<CompiledFn>, JsValue> {
    let table = function_table();
    let (imports, values) = (Imports::new(), Array::new());
    values.push(wasm_bindgen::memory());
    helpers.iter().for_each(|&helper| values.push(table.get(helper as u32)));
    imports.set_module(values);
    let exports = Instance::new(Module::new(module)?, imports)?.exports();
    FREE_SLOTS.with_borrow_mut(|free| {
        while free.len() < count {
            let first = table.grow(SLOTS_PER_GROWTH)?;
            free.extend(first..first + SLOTS_PER_GROWTH);
        }
        let install = |(slot, number): (u32, u32)| {
            table.set(slot, exports.get(number));
            // SAFETY: the slot now holds one of the module's functions, which have this signature.
            unsafe { std::mem::transmute::<usize, CompiledFn>(slot as usize) }
        };
        Ok(free.drain(free.len() - count..).zip(0..).map(install).collect())
    })
}

impl Linker for TableLinker {
    fn link(&self, module: &[u8], imports: &[usize], exports: usize) -> Option<Vec<CompiledFn>> {
        match instantiate(module, imports, exports) {
            Ok(entries) => Some(entries),
            Err(error) if self.is_strict => wasm_bindgen::throw_val(error),
            Err(_) => None,
        }
    }

    fn release(&self, entry: CompiledFn) {
        let slot = entry as usize as u32;
        // An empty slot lets the engine collect the module.
        function_table().set(slot, JsValue::NULL);
        FREE_SLOTS.with_borrow_mut(|free| free.push(slot));
    }
}

pub fn install(vm: &mut Vm, stress: Stress) {
    Jit::install(vm, Rc::new(TableLinker { is_strict: stress.is_eager() }), stress);
}
