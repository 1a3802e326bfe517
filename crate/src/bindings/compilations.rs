//! The compiled tier's journal, as nested arrays. `web/lib/compilations.ts` names their parts.

use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;

use super::state::State;
use crate::jit::{Jit, Report, Setback};
use crate::vm::ExitReason;

fn list(items: &[JsValue]) -> JsValue {
    items.iter().collect::<Array>().into()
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
    list(&[setback.line.into(), instruction.into(), reason.into(), setback.times.into()])
}

fn describe(report: &Report) -> JsValue {
    list(&[
        Uint8Array::from(&report.source[..]).into(),
        report.first_line.into(),
        report.last_line.into(),
        report.is_loop.into(),
        (report.fate() as u8).into(),
        Uint8Array::from(&report.module[..]).into(),
        report.setbacks().map(describe_setback).collect::<Array>().into(),
    ])
}

#[wasm_bindgen]
impl State {
    /// The first call starts the journal.
    pub fn compilations(&mut self) -> Array {
        let journal = Jit::of(&mut self.engine.vm).map(|jit| jit.journal.get_or_insert_default());
        journal.iter().flat_map(|journal| &journal.0).map(describe).collect()
    }
}
