//! What error messages call values, variables and functions.

use super::error::Fault;
use super::{Activation, Error, LOADED_KEY, Vm, c_string};
use crate::Version;
use crate::bytecode::{NameKind, Opcode, Operand, Prototype};
use crate::heap::{Event, Tag, Value};

/// Real Lua's buffer for a chunk's name, less its terminator.
const MAX_SHORT_SOURCE: usize = 59;
const MAX_PATH: usize = 4096;

/// Which operand of the running instruction an error is about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Culprit {
    Unnamed,
    /// The table of a table instruction, or the operand of `#`.
    Indexed,
    First,
    Second,
    Register(u8),
}

/// A chunk's name as messages show it.
pub fn short_source(source: &[u8]) -> Vec<u8> {
    // A name may be a whole program, of which only one end is shown.
    let searched = if source.starts_with(b"@") { MAX_PATH } else { MAX_SHORT_SOURCE + 1 };
    let start = &source[..source.len().min(searched)];
    match if start.contains(&0) { c_string(start) } else { source } {
        [b'=', name @ ..] => name[..name.len().min(MAX_SHORT_SOURCE)].to_vec(),
        [b'@', path @ ..] if path.len() <= MAX_SHORT_SOURCE => path.to_vec(),
        [b'@', path @ ..] => [b"...", &path[path.len() + 3 - MAX_SHORT_SOURCE..]].concat(),
        text => {
            let room = MAX_SHORT_SOURCE - br#"[string "..."]"#.len();
            let line_len = text.iter().take(room).take_while(|&&byte| byte != b'\n').count();
            let ellipsis: &[u8] =
                if line_len == text.len() && line_len < room { b"" } else { b"..." };
            [br#"[string ""#, &text[..line_len], ellipsis, br#""]"#].concat()
        }
    }
}

/// What is in a register when instruction `pc` runs.
pub(super) fn register_name(
    prototype: &Prototype,
    pc: usize,
    register: u8,
) -> Option<(NameKind, &[u8])> {
    let names = &prototype.operand_names;
    let from_here = &names[names.partition_point(|name| (name.pc as usize) < pc)..];
    let mut here = from_here.iter().take_while(|name| name.pc as usize == pc);
    here.find(|name| name.register == register).map(|name| (name.kind, &*name.name)).or_else(|| {
        let mut in_scope =
            prototype.locals.iter().filter(|it| (it.start_pc..it.end_pc).contains(&(pc as u32)));
        in_scope
            .rfind(|local| local.register == register)
            .map(|local| (NameKind::Local, local.name.as_bytes()))
    })
}

fn parenthesized(kind: &str, name: &[u8]) -> Vec<u8> {
    [b" (", kind.as_bytes(), b" '", c_string(name), b"')"].concat()
}

impl Vm {
    /// The `__name` of the value's metatable.
    pub fn declared_type_name<'a>(&self, value: Value) -> Option<&'a [u8]> {
        self.heap
            .metamethod(value, Event::Name)
            .as_string()
            .map(|name| super::c_string(name.bytes()))
    }

    /// A type as operators' errors give it.
    pub fn type_name<'a>(&self, value: Value) -> &'a [u8] {
        let declared = self.declared_type_name(value);
        declared
            .filter(|_| matches!(value.tag(), Tag::Table | Tag::Userdata))
            .unwrap_or(value.type_name().as_bytes())
    }

    /// Such as " (local 'x')", or nothing.
    pub(super) fn describe(&self, culprit: Culprit) -> Vec<u8> {
        let Some(closure) = self.frame().closure() else { return Vec::new() };
        let (code, instruction) = (closure.code(), self.running_instruction());
        let operands = instruction.opcode.operands();
        let register = match culprit {
            Culprit::Indexed if operands.b == Operand::Upvalue => {
                let name = code.prototype.captures[usize::from(instruction.b)].name.as_deref();
                return parenthesized("upvalue", name.unwrap_or("?").as_bytes());
            }
            Culprit::Indexed | Culprit::First => instruction.b,
            Culprit::Second if operands.c == Operand::In => instruction.c,
            Culprit::Register(register) => register,
            Culprit::Second | Culprit::Unnamed => return Vec::new(),
        };
        let name = register_name(&code.prototype, code.index_of(self.running_op()), register);
        name.map_or_else(Vec::new, |(kind, name)| parenthesized(kind.word(), name))
    }

    #[cold]
    pub(super) fn type_error(&self, value: Value, action: &'static str, culprit: Culprit) -> Error {
        Error::new(Fault::Type { value, action, culprit })
    }

    pub(super) fn type_error_about(&self, value: Value, action: &str, name: &[u8]) -> Error {
        Error::runtime(
            [b"attempt to ", action.as_bytes(), b" a ", self.type_name(value), b" value", name]
                .concat(),
        )
    }

    #[cold]
    pub(super) fn call_error(&self, callee: Value) -> Error {
        let name = Activation::at(self.thread, self.depth()).name_of_callee();
        let name = name.map_or_else(Vec::new, |name| parenthesized(name.kind, &name.name));
        self.type_error_about(callee, "call", &name)
    }

    /// Such as "main.lua:3: ", or nothing. The saved cursor must be current.
    pub(super) fn position(&self, level: usize) -> Vec<u8> {
        let Some(activation) = Activation::at_level(self.thread, level) else { return Vec::new() };
        match (activation.closure(), activation.line()) {
            (Some(_), Some(line)) => {
                [activation.short_source(), format!(":{line}: ").into()].concat()
            }
            (Some(_), None) if level == 0 && self.version() == Version::Lua54 => b"?:-1: ".to_vec(),
            (Some(_), None) if level == 0 => b"?:?: ".to_vec(),
            _ => Vec::new(),
        }
    }

    pub(super) fn argument_message(&mut self, mut number: usize, text: &[u8]) -> Vec<u8> {
        let activation = Activation::at(self.thread, self.depth());
        let name = activation.name();
        let extra = if self.version() >= Version::Lua55 { activation.indirections() } else { 0 };
        let word = if number <= extra { "extra argument" } else { "argument" };
        if number > extra {
            number -= extra;
            if let Some(name) = name.as_ref().filter(|name| name.kind == "method") {
                number -= 1;
                if number == 0 {
                    return [b"calling '", &name.name[..], b"' on bad self (", text, b")"].concat();
                }
            }
        }
        let name = name.map(|name| name.name).or_else(|| self.library_name(activation.function()));
        let start = format!("bad {word} #{number} to '");
        [start.as_bytes(), name.as_deref().unwrap_or(b"?"), b"' (", text, b")"].concat()
    }

    /// Where a loaded module has the function, such as "string.rep" or "print".
    pub fn library_name(&mut self, function: Value) -> Option<Vec<u8>> {
        let loaded = self.field(self.registry, LOADED_KEY).ok()?.as_table()?;
        let named = |(key, value): (Value, Value)| Some((key.as_string()?.bytes(), value));
        let mut work = 0;
        let found = loaded.pairs().filter_map(named).find_map(|(module, value)| {
            if value.raw_equals(function) {
                return Some(module.to_vec());
            }
            let library = value.as_table()?;
            work += library.end_position() / 4;
            let field = library.name_of(function.as_object()?)?.bytes();
            Some(if module == b"_G" { field.to_vec() } else { [module, b".", field].concat() })
        });
        self.heap.fuel.spend(work);
        found
    }
}

/// The event whose handler an instruction may call.
pub fn event_of(opcode: Opcode) -> Option<Event> {
    use Opcode::*;
    Some(match opcode {
        GetUpField | GetField | GetItem | GetIndex | GetMethod => Event::Index,
        SetUpField | SetField | SetItem | SetIndex | SetIndexConst => Event::NewIndex,
        Negate => Event::Negate,
        BitNot => Event::BitNot,
        Length => Event::Len,
        Concat => Event::Concat,
        JumpEq => Event::Eq,
        JumpLt | JumpLtInt | JumpGtInt => Event::Lt,
        JumpLe | JumpLeInt | JumpGeInt => Event::Le,
        Close | ReturnClosing => Event::Close,
        _ => super::op::binary_operation(opcode)?.into(),
    })
}
