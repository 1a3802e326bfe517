//! Bytecode as text, for people and for tests.

use std::fmt::Write;

use super::{Capture, CaptureSource, Constant, OPEN, Operand, Prototype, TableTemplate};
use crate::Version;
use crate::number::{self, Number};

/// A verified function and all those inside it: one instruction a line, with its index and source
/// line.
pub fn listing(prototype: &Prototype) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = write_function(&mut text, prototype, "main");
    text
}

fn write_function(text: &mut String, prototype: &Prototype, name: &str) -> std::fmt::Result {
    let dots = if prototype.is_vararg { "+" } else { "" };
    let Prototype { parameters, registers, .. } = prototype;
    write!(text, "{name}: parameters {parameters}{dots}, registers {registers}")?;
    for capture in &prototype.captures {
        let varies = if capture.varies { " (varies)" } else { "" };
        match capture.source {
            CaptureSource::Register(index) => write!(text, ", {}=r{index}", capture_name(capture)),
            CaptureSource::Upvalue(index) => write!(text, ", {}=u{index}", capture_name(capture)),
        }?;
        text.push_str(varies);
    }
    text.push('\n');
    let mut names = prototype.operand_names.iter().peekable();
    for (pc, instruction) in prototype.code.iter().enumerate() {
        let line = prototype.lines.get(pc).copied().unwrap_or_default();
        let operands = operands_text(prototype, pc);
        write!(text, "{pc:>4} [{line}] {} {operands}", instruction.opcode.name())?;
        while let Some(operand) = names.next_if(|operand| operand.pc as usize == pc) {
            let (kind, name) = (operand.kind.word(), operand.name.escape_ascii());
            write!(text, "  ; r{} is {kind} '{name}'", operand.register)?;
        }
        text.push('\n');
    }
    for (index, inner) in prototype.functions.iter().enumerate() {
        write_function(text, inner, &format!("{name}.f{index}"))?;
    }
    Ok(())
}

/// The operands of one instruction of a verified function, such as `r1 r0 "name"`.
pub fn operands_text(prototype: &Prototype, pc: usize) -> String {
    let describe = |(operand, value): (Operand, i64)| {
        let index = value as usize;
        Some(match operand {
            Operand::Unused => return None,
            Operand::In | Operand::Out | Operand::InOut | Operand::Window => format!("r{value}"),
            Operand::Count if value == OPEN.into() => "open".into(),
            Operand::Count | Operand::Integer => value.to_string(),
            Operand::Flag => (value == 1).to_string(),
            Operand::Upvalue => format!("u{value}:{}", capture_name(&prototype.captures[index])),
            Operand::Const | Operand::Number | Operand::Name | Operand::Atom => {
                constant_text(&prototype.constants[index])
            }
            Operand::Template => template_text(prototype, &prototype.templates[index]),
            Operand::Function => format!("f{value}"),
            Operand::Forward | Operand::Backward => format!("-> {value}"),
        })
    };
    prototype.code[pc].fields().into_iter().filter_map(describe).collect::<Vec<_>>().join(" ")
}

fn capture_name(capture: &Capture) -> &str {
    capture.name.as_deref().unwrap_or("?")
}

fn constant_text(constant: &Constant) -> String {
    let number =
        |number| number::format(number, Version::Lua55).as_bytes().escape_ascii().to_string();
    match constant {
        Constant::Nil => "nil".into(),
        Constant::Boolean(boolean) => boolean.to_string(),
        Constant::Integer(integer) => number(Number::Integer(*integer)),
        Constant::Float(float) => number(Number::Float(*float)),
        Constant::String(text) => format!("\"{}\"", text.escape_ascii()),
    }
}

fn template_text(prototype: &Prototype, template: &TableTemplate) -> String {
    let names =
        template.names.iter().map(|&name| constant_text(&prototype.constants[name as usize]));
    let counts = [("items", template.items), ("keys", template.other_keys)];
    let counts =
        counts.iter().filter(|(_, count)| *count > 0).map(|(what, n)| format!("{what}={n}"));
    format!("{{{}}}", names.chain(counts).collect::<Vec<_>>().join(" "))
}
