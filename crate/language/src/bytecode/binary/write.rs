//! A function to bytes.

use rustc_hash::FxHashMap;

use super::{header, tag};
use crate::Version;
use crate::bytecode::{CaptureSource, Constant, NameKind, Operand, Prototype};
use crate::deadline::{self, Allocated};
use crate::syntax::MAX_NAME;

/// `strip` leaves out the chunk's name, the lines, and the names of variables.
pub fn dump(
    prototype: &Prototype,
    chunk_name: &[u8],
    strip: bool,
    version: Version,
) -> Allocated<Vec<u8>> {
    let mut writer =
        Writer { bytes: Vec::new(), strings: FxHashMap::default(), strip, outcome: Ok(()) };
    header(version).for_each(|(part, _)| writer.bytes.extend(part));
    writer.debug_name(Some(chunk_name));
    writer.function(prototype);
    writer.outcome.map(|()| writer.bytes)
}

struct Writer<'a> {
    bytes: Vec<u8>,
    /// By text, or by address for one that is too long to hash.
    strings: FxHashMap<(&'a [u8], usize), u32>,
    strip: bool,
    outcome: Allocated<()>,
}

impl<'a> Writer<'a> {
    fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn list<T>(&mut self, items: &'a [T], mut write: impl FnMut(&mut Self, &'a T)) {
        self.number(items.len() as u32);
        for item in items {
            self.outcome = self.outcome.and_then(|()| deadline::spend(size_of::<T>()));
            if self.outcome.is_ok() {
                write(self, item);
            }
        }
    }

    fn debug_list<T>(&mut self, items: &'a [T], write: impl FnMut(&mut Self, &'a T)) {
        self.list(if self.strip { &[] } else { items }, write);
    }

    /// The string's number, followed by its text if this is its first use.
    fn string(&mut self, text: &'a [u8]) {
        let next = self.strings.len() as u32;
        let key = if text.len() > MAX_NAME { (&[][..], text.as_ptr().addr()) } else { (text, 0) };
        let number = *self.strings.entry(key).or_insert(next);
        self.number(number);
        if number == next {
            self.number(text.len() as u32);
            self.outcome = self.outcome.and_then(|()| deadline::extend(&mut self.bytes, text));
        }
    }

    fn debug_name(&mut self, name: Option<&'a [u8]>) {
        let name = name.filter(|_| !self.strip);
        self.bytes.push(name.is_some().into());
        if let Some(name) = name {
            self.string(name);
        }
    }

    fn constant(&mut self, constant: &'a Constant) {
        match constant {
            Constant::Nil => self.bytes.push(tag::NIL),
            Constant::Boolean(false) => self.bytes.push(tag::FALSE),
            Constant::Boolean(true) => self.bytes.push(tag::TRUE),
            Constant::Integer(integer) => {
                self.bytes.push(tag::INTEGER);
                self.bytes.extend(integer.to_le_bytes());
            }
            Constant::Float(float) => {
                self.bytes.push(tag::FLOAT);
                self.bytes.extend(float.to_le_bytes());
            }
            Constant::String(text) => {
                self.bytes.push(tag::STRING);
                self.string(text);
            }
        }
    }

    fn function(&mut self, function: &'a Prototype) {
        self.bytes.extend([function.parameters, function.is_vararg.into(), function.registers]);
        self.number(function.first_line);
        self.number(function.last_line);
        self.list(&function.code, |out, instruction| {
            out.bytes.push(instruction.opcode as u8);
            for (operand, value) in instruction.fields() {
                if operand != Operand::Unused {
                    out.number(value as u32);
                }
            }
        });
        self.list(&function.constants, Self::constant);
        self.list(&function.templates, |out, template| {
            out.number(template.items);
            out.list(&template.names, |out, &name| out.number(name));
            out.number(template.other_keys);
        });
        self.list(&function.functions, |out, inner| out.function(inner));
        self.list(&function.captures, |out, capture| {
            out.bytes.extend(match capture.source {
                CaptureSource::Register(register) => [true.into(), register],
                CaptureSource::Upvalue(index) => [false.into(), index],
            });
            out.debug_name(capture.name.as_deref().map(str::as_bytes));
            out.bytes.push(capture.varies.into());
        });
        self.debug_list(&function.lines, |out, &line| out.number(line));
        self.debug_list(&function.locals, |out, local| {
            out.string(local.name.as_bytes());
            out.bytes.push(local.register);
            out.number(local.start_pc);
            out.number(local.end_pc);
        });
        self.operand_names(function);
    }

    /// Stripped code still names fields and methods, but no longer knows `_ENV` or its variables.
    fn operand_names(&mut self, function: &'a Prototype) {
        let strip = self.strip;
        let kept = || function.operand_names.iter().filter(|o| !strip || o.kind != NameKind::Local);
        self.number(kept().count() as u32);
        for operand in kept() {
            let (kind, name) = match operand.kind {
                NameKind::Global if strip => (NameKind::Field, &*operand.name),
                NameKind::Upvalue if strip => (NameKind::Upvalue, &b"?"[..]),
                kind => (kind, &*operand.name),
            };
            self.number(operand.pc);
            self.bytes.extend([operand.register, kind as u8]);
            self.string(name);
        }
    }
}
