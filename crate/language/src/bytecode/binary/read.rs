//! Bytes that anyone may have made, to a verified function. Memory grows only as bytes are read.

use std::rc::Rc;

use super::{NAME_KINDS, header, tag};
use crate::bytecode::verify::MAX_NESTING;
use crate::bytecode::{
    Capture, CaptureSource, Constant, Instruction, Local, Opcode, Operand, OperandName, Prototype,
    TableTemplate, verify,
};
use crate::syntax::MAX_NAME;
use crate::{Version, deadline};

const TRUNCATED: &str = "truncated chunk";
const CORRUPTED: &str = "corrupted chunk";
/// No script sees this: see [`deadline`].
const LATE: &str = "out of time";

type Text = Rc<[u8]>;
type Read<T> = Result<T, &'static str>;

/// The function, and the chunk's name unless it was stripped. An error is the `why` of real Lua's
/// `name: bad binary format (why)`.
pub fn undump(bytes: &[u8], version: Version) -> Result<(Prototype, Option<Text>), String> {
    let mut reader = Reader { rest: bytes, strings: Vec::new() };
    for (part, complaint) in header(version) {
        if reader.take(part.len())? != part {
            return Err(complaint.into());
        }
    }
    let name = if reader.flag()? { Some(reader.string()?) } else { None };
    let prototype = reader.function(0)?;
    verify(&prototype)?;
    Ok((prototype, name))
}

struct Reader<'a> {
    rest: &'a [u8],
    strings: Vec<SeenString>,
}

struct SeenString {
    bytes: Text,
    /// Made when the string is first used as the name of a variable.
    name: Option<Rc<str>>,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Read<&'a [u8]> {
        self.rest.split_off(..length).ok_or(TRUNCATED)
    }

    fn word(&mut self) -> Read<[u8; 8]> {
        self.take(8)?.try_into().or(Err(TRUNCATED))
    }

    fn byte(&mut self) -> Read<u8> {
        self.rest.split_off_first().copied().ok_or(TRUNCATED)
    }

    fn flag(&mut self) -> Read<bool> {
        Ok(self.byte()? != 0)
    }

    fn number(&mut self) -> Read<u32> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.byte()?;
            number |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(CORRUPTED)
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Read<T>) -> Read<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number()? {
            deadline::spend(size_of::<T>()).or(Err(LATE))?;
            items.push(read(self)?);
        }
        Ok(items)
    }

    fn seen_string(&mut self) -> Read<&mut SeenString> {
        let number = self.number()? as usize;
        if number == self.strings.len() {
            let length = self.number()? as usize;
            let bytes = deadline::share(self.take(length)?).or(Err(LATE))?;
            self.strings.push(SeenString { bytes, name: None });
        }
        self.strings.get_mut(number).ok_or(CORRUPTED)
    }

    fn string(&mut self) -> Read<Text> {
        Ok(self.seen_string()?.bytes.clone())
    }

    fn name(&mut self) -> Read<Rc<str>> {
        let seen = self.seen_string()?;
        if seen.name.is_none() && seen.bytes.len() <= MAX_NAME {
            seen.name = str::from_utf8(&seen.bytes).ok().map(Rc::from);
        }
        seen.name.clone().ok_or(CORRUPTED)
    }

    fn field<T: TryFrom<u32>>(&mut self, operand: Operand) -> Read<T> {
        let value = if operand == Operand::Unused { 0 } else { self.number()? };
        value.try_into().or(Err(CORRUPTED))
    }

    fn instruction(&mut self) -> Read<Instruction> {
        let opcode = *Opcode::ALL.get(usize::from(self.byte()?)).ok_or(CORRUPTED)?;
        let operands = opcode.operands();
        Ok(Instruction {
            opcode,
            a: self.field(operands.a)?,
            b: self.field(operands.b)?,
            c: self.field(operands.c)?,
            k: self.field::<u32>(operands.k)? as i32,
            target: self.field(operands.target)?,
        })
    }

    fn constant(&mut self) -> Read<Constant> {
        Ok(match self.byte()? {
            tag::NIL => Constant::Nil,
            tag::FALSE => Constant::Boolean(false),
            tag::TRUE => Constant::Boolean(true),
            tag::INTEGER => Constant::Integer(i64::from_le_bytes(self.word()?)),
            tag::FLOAT => Constant::Float(f64::from_le_bytes(self.word()?)),
            tag::STRING => Constant::String(self.string()?),
            _ => return Err(CORRUPTED),
        })
    }

    fn template(&mut self) -> Read<TableTemplate> {
        Ok(TableTemplate {
            items: self.number()?,
            names: self.list(Self::number)?,
            other_keys: self.number()?,
        })
    }

    fn capture(&mut self) -> Read<Capture> {
        let source = if self.flag()? { CaptureSource::Register } else { CaptureSource::Upvalue };
        Ok(Capture {
            source: source(self.byte()?),
            name: if self.flag()? { Some(self.name()?) } else { None },
            varies: self.flag()?,
        })
    }

    fn local(&mut self) -> Read<Local> {
        Ok(Local {
            name: self.name()?,
            register: self.byte()?,
            start_pc: self.number()?,
            end_pc: self.number()?,
        })
    }

    fn operand_name(&mut self) -> Read<OperandName> {
        Ok(OperandName {
            pc: self.number()?,
            register: self.byte()?,
            kind: *NAME_KINDS.get(usize::from(self.byte()?)).ok_or(CORRUPTED)?,
            name: self.string()?,
        })
    }

    fn function(&mut self, depth: usize) -> Read<Prototype> {
        if depth > MAX_NESTING {
            return Err(CORRUPTED);
        }
        Ok(Prototype {
            parameters: self.byte()?,
            is_vararg: self.flag()?,
            registers: self.byte()?,
            first_line: self.number()?,
            last_line: self.number()?,
            code: self.list(Self::instruction)?,
            constants: self.list(Self::constant)?,
            templates: self.list(Self::template)?,
            functions: self.list(|reader| reader.function(depth + 1).map(Rc::new))?,
            captures: self.list(Self::capture)?,
            lines: self.list(Self::number)?,
            locals: self.list(Self::local)?,
            operand_names: self.list(Self::operand_name)?,
            spans: Vec::new(),
        })
    }
}
