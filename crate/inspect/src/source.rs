//! What the compiler makes of a source, without running it.

use std::borrow::Cow;

use super::json::Json;
use crate::Version;
use crate::bytecode::{Prototype, operands_text};
use crate::compile::compile;
use crate::syntax::{Span, blank_preamble, occurrences, preamble_len};

/// Turns byte offsets into those of the same text as a JavaScript string.
#[derive(Default)]
pub struct Offsets {
    /// From each byte offset on, how many more bytes than UTF-16 units lie behind.
    surplus: Vec<(u32, u32)>,
}

impl Offsets {
    pub fn new(text: &[u8]) -> Self {
        let (mut surplus, mut bytes, mut units) = (Vec::new(), 0, 0);
        for chunk in text.utf8_chunks() {
            let sizes = chunk.valid().chars().map(|it| (it.len_utf8(), it.len_utf16()));
            let replaced = chunk.invalid().len();
            for (length, width) in sizes.chain([(replaced, replaced.min(1))]) {
                (bytes, units) = (bytes + length as u32, units + width as u32);
                if length != width {
                    surplus.push((bytes, bytes - units));
                }
            }
        }
        Self { surplus }
    }

    fn convert(&self, offset: u32) -> usize {
        let behind = &self.surplus[..self.surplus.partition_point(|&(from, _)| from <= offset)];
        (offset - behind.last().map_or(0, |&(_, surplus)| surplus)) as usize
    }

    #[inline(never)]
    pub fn write(&self, json: &mut Json, key: &str, span: Option<Span>) {
        if let Some((start, end)) = span {
            json.key(key).object().number("start", self.convert(start));
            json.number("end", self.convert(end)).end_object();
        }
    }
}

pub fn as_file(source: &[u8]) -> Cow<'_, [u8]> {
    blank_preamble(source, preamble_len(source)).unwrap_or_default()
}

/// The source's error, if it has one.
pub fn check(source: &[u8], version: Version) -> Vec<u8> {
    let mut json = Json::default();
    if let Err(error) = compile(&as_file(source), version) {
        json.object().text("message", &error.message).number("line", error.line as usize);
        Offsets::new(source).write(&mut json, "span", Some(error.span));
        json.flag("incomplete", error.incomplete).end_object();
    }
    json.take()
}

/// Ten numbers for each name, as far as the first error. An absent span is empty.
pub fn names(source: &[u8], version: Version) -> Vec<u32> {
    let offsets = Offsets::new(source);
    let ends = |span: Option<Span>| {
        let (start, end) = span.unwrap_or_default();
        [offsets.convert(start) as u32, offsets.convert(end) as u32]
    };
    let mut numbers = Vec::new();
    for name in occurrences(&as_file(source), version).0 {
        let environment = name.environment;
        numbers.extend(ends(Some(name.span)));
        numbers.extend([name.access as u32, name.resolution as u32]);
        numbers.extend(ends(name.declaration));
        numbers.extend(environment.map_or([0, 0], |it| [it.kind as u32 + 1, it.is_upvalue.into()]));
        numbers.extend(ends(environment.and_then(|it| it.declaration)));
    }
    numbers
}

/// Each function, outer before inner; none if the source does not compile.
pub fn bytecode(source: &[u8], version: Version) -> Vec<u8> {
    let mut json = Json::default();
    if let Ok(main) = compile(&as_file(source), version) {
        write_function(&mut json, &Offsets::new(source), &main);
    }
    json.take()
}

/// Recurses as deep as functions nest, which the parser bounds.
fn write_function(json: &mut Json, offsets: &Offsets, function: &Prototype) {
    json.object().number("line", function.first_line as usize);
    json.number("parameters", function.parameters.into()).flag("vararg", function.is_vararg);
    json.number("registers", function.registers.into()).key("upvalues").array();
    for capture in &function.captures {
        json.string(capture.name.as_deref().unwrap_or("?").as_bytes());
    }
    json.end_array().key("locals").array();
    for local in &function.locals {
        json.object().word("name", &local.name).number("register", local.register.into());
        json.number("from", local.start_pc as usize).number("to", local.end_pc as usize);
        json.end_object();
    }
    json.end_array().key("instructions").array();
    for (pc, instruction) in function.code.iter().enumerate() {
        let opcode = instruction.opcode;
        json.object().word("opcode", opcode.name()).word("help", opcode.help());
        json.word("operands", &operands_text(function, pc));
        offsets.write(json, "span", Some(function.spans[pc]));
        json.number("line", function.lines[pc] as usize).end_object();
    }
    json.end_array().end_object();
    function.functions.iter().for_each(|inner| write_function(json, offsets, inner));
}
