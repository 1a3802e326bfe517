//! The compiled tier's journal, as nested arrays. `web/lib/compilations.ts` names their parts.

use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use super::javascript::{Array, Uint8Array};
use super::state::State;
use crate::jit::{Jit, Report, Setback};
use crate::vm::ExitReason;

fn list(items: impl IntoIterator<Item = JsValue>) -> JsValue {
    let array = Array::new();
    items.into_iter().for_each(|item| array.push(item));
    array.into()
}

fn describe_setback(setback: Setback) -> JsValue {
    let reason = match setback.reason {
        ExitReason::Entry { .. } => 0,
        ExitReason::Planned => 1,
        ExitReason::Unreached => 2,
        ExitReason::Guard => 3,
        ExitReason::Callee(_) => 4,
    };
    let instruction = setback.opcode.map_or("", |opcode| opcode.name());
    list([setback.line.into(), instruction.into(), reason.into(), setback.times.into()])
}

fn describe(report: &Report) -> JsValue {
    list([
        Uint8Array::new(&report.source).into(),
        report.first_line.into(),
        report.last_line.into(),
        report.is_loop.into(),
        (report.fate() as u8).into(),
        Uint8Array::new(&report.module).into(),
        list(report.setbacks().map(describe_setback)),
    ])
}

#[wasm_bindgen]
impl State {
    /// The first call starts the journal.
    pub fn compilations(&mut self) -> JsValue {
        let journal = Jit::of(&mut self.engine.vm).map(|jit| jit.journal.get_or_insert_default());
        list(journal.iter().flat_map(|journal| &journal.0).map(describe))
    }
}
