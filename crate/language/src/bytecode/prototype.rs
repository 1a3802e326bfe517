//! One compiled function, with what is needed to debug it.

use std::rc::Rc;

use super::Instruction;

/// Strings up to this length are interned, so they compare by address.
pub const MAX_SHORT_STRING: usize = 40;

#[derive(Debug, Default)]
pub struct Prototype {
    /// Ends with an instruction that does not fall through.
    pub code: Vec<Instruction>,
    pub constants: Vec<Constant>,
    pub templates: Vec<TableTemplate>,
    pub functions: Vec<Rc<Prototype>>,
    pub captures: Vec<Capture>,
    /// Arguments arrive as plain values in the first registers.
    pub parameters: u8,
    pub is_vararg: bool,
    pub registers: u8,

    /// Both are 0 for a main chunk.
    pub first_line: u32,
    pub last_line: u32,
    /// The line of each instruction; empty when stripped. Line 0 marks glue that a line hook skips.
    pub lines: Vec<u32>,
    /// The source bytes of each instruction, as start and end; empty in a binary chunk.
    pub spans: Vec<(u32, u32)>,
    /// In order of declaration, which is how `debug.getlocal` numbers them; empty when stripped.
    pub locals: Vec<Local>,
    /// Sorted by `pc`.
    pub operand_names: Vec<OperandName>,
}

impl Prototype {
    /// Glue has no line of its own, and takes that of the code around it.
    pub fn line_at(&self, pc: usize) -> Option<u32> {
        let (before, after) = self.lines.split_at_checked(pc)?;
        after.iter().chain(before.iter().rev()).copied().find(|&line| line != 0)
    }

    /// The locals in scope, outermost first.
    pub fn locals_at(&self, pc: usize) -> impl DoubleEndedIterator<Item = &Local> + Clone {
        self.locals
            .iter()
            .filter(move |local| (local.start_pc..local.end_pc).contains(&(pc as u32)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Nil,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    String(Rc<[u8]>),
}

/// What a table constructor is about to store.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TableTemplate {
    /// Positional items, not counting an open list at the end.
    pub items: u32,
    /// The distinct short string constants used as keys, in order.
    pub names: Vec<u32>,
    pub other_keys: u32,
}

/// Where a new closure gets one upvalue.
#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    pub source: CaptureSource,
    /// `None` when stripped.
    pub name: Option<Rc<str>>,
    /// Assigned by an inner function or in a loop, so not worth compiling in as a constant.
    pub varies: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureSource {
    /// The cell in this register of the enclosing function.
    Register(u8),
    Upvalue(u8),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Local {
    pub name: Rc<str>,
    /// Holds the value, or its cell if the local is captured.
    pub register: u8,
    /// The local is in scope for `start_pc <= pc < end_pc`.
    pub start_pc: u32,
    pub end_pc: u32,
}

/// What an error message calls a temporary that instruction `pc` reads. Registers that are locals
/// need no entry.
#[derive(Clone, Debug, PartialEq)]
pub struct OperandName {
    pub pc: u32,
    pub register: u8,
    pub kind: NameKind,
    pub name: Rc<[u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Local,
    Upvalue,
    Global,
    Field,
    Method,
    Constant,
}

impl NameKind {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Upvalue => "upvalue",
            Self::Global => "global",
            Self::Field => "field",
            Self::Method => "method",
            Self::Constant => "constant",
        }
    }
}
