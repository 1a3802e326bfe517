//! The syntax tree. Nodes live in flat arrays and refer to each other by index, so a tree of any
//! depth is dropped without recursion.
//!
//! A node's `line` is the one that real Lua gives its instruction: for most, the line of the last
//! token read when a one-pass compiler would emit it. Errors and line hooks show these lines.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use super::{Span, Symbol, Symbols};
use crate::number::{BinaryOp, Number};

#[derive(Debug)]
pub struct Chunk {
    pub tree: Tree,
    pub symbols: Symbols,
    pub main: Id<Function>,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub expressions: Arena<Expr>,
    pub expression_lists: Arena<ExprId>,
    pub fields: Arena<Field>,
    pub statements: Arena<Statement>,
    pub clauses: Arena<Clause>,
    pub functions: Arena<Function>,
    pub variables: Arena<Variable>,
    /// Where each `goto` leads.
    pub gotos: Arena<Option<Label>>,
}

impl Tree {
    /// With room for an ordinary program of this many bytes.
    pub(super) fn for_source(length: usize) -> Self {
        // A longer source may well be mostly one string.
        let length = length.clamp(128, 1 << 17);
        Self {
            expressions: Arena(Vec::with_capacity(length / 8)),
            expression_lists: Arena(Vec::with_capacity(length / 32)),
            statements: Arena(Vec::with_capacity(length / 64)),
            variables: Arena(Vec::with_capacity(length / 128)),
            ..Self::default()
        }
    }
}

pub type ExprId = Id<Expr>;
/// Ordered as the variables are declared.
pub type VariableId = Id<Variable>;

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub line: u32,
    /// Cut down to one value, and not assignable.
    pub parenthesized: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Vararg,
    Local(VariableId),
    Upvalue(u8, VariableId),
    /// A table and a key. A global is an index into `_ENV`.
    Index(ExprId, ExprId),
    /// `object:name`, found only as the callee of a call.
    Method(ExprId, Symbol),
    Call(ExprId, List<ExprId>),
    Function(Id<Function>),
    Table {
        fields: List<Field>,
        end_line: u32,
    },
    Unary(UnaryOp, ExprId),
    Arithmetic(BinaryOp, ExprId, ExprId),
    Compare(Comparison, ExprId, ExprId),
    Concat(ExprId, ExprId),
    /// `or` stops at a true left side, `and` at a false one.
    Logical {
        stops_at: bool,
        left: ExprId,
        right: ExprId,
    },
}

impl Expr {
    /// Whether it gives all its values when it ends a list.
    pub fn is_multiple(&self) -> bool {
        !self.parenthesized && matches!(self.kind, ExprKind::Call(..) | ExprKind::Vararg)
    }

    pub fn literal(&self) -> Option<Literal> {
        if let ExprKind::Literal(literal) = self.kind { Some(literal) } else { None }
    }

    pub fn variable(&self) -> Option<VariableId> {
        match self.kind {
            ExprKind::Local(variable) | ExprKind::Upvalue(_, variable) => Some(variable),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Nil,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    String(Symbol),
}

impl Literal {
    pub fn is_truthy(self) -> bool {
        !matches!(self, Self::Nil | Self::Boolean(false))
    }

    pub fn number(self) -> Option<Number> {
        match self {
            Self::Integer(integer) => Some(Number::Integer(integer)),
            Self::Float(float) => Some(Number::Float(float)),
            _ => None,
        }
    }
}

impl From<Number> for Literal {
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(integer) => Self::Integer(integer),
            Number::Float(float) => Self::Float(float),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    BitNot,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

/// One entry of a table constructor.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: Option<ExprId>,
    pub value: ExprId,
    pub line: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    pub line: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind {
    Call(ExprId),
    Local(List<Variable>, List<ExprId>),
    LocalFunction(VariableId, ExprId),
    /// Targets and values. A `function` statement is an assignment too.
    Assign(List<ExprId>, List<ExprId>),
    /// A `global` statement with values: each target must still be nil.
    Define {
        targets: List<ExprId>,
        values: List<ExprId>,
        check_line: u32,
    },
    Do(Block),
    If(List<Clause>, Option<Block>),
    While(Clause),
    Repeat(Clause),
    NumericFor(ForLoop),
    GenericFor(ForLoop),
    Return(List<ExprId>),
    Break,
    Goto(Id<Option<Label>>),
    Label(Label),
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub statements: List<Statement>,
    pub end_line: u32,
}

/// A condition and the block that it governs.
#[derive(Clone, Copy, Debug)]
pub struct Clause {
    pub condition: ExprId,
    pub test_line: u32,
    pub body: Block,
}

#[derive(Clone, Copy, Debug)]
pub struct ForLoop {
    /// The hidden `(for state)` variables, then the named ones.
    pub variables: List<Variable>,
    pub hidden: u8,
    pub values: List<ExprId>,
    pub body: Block,
    pub do_line: u32,
    /// The line of each step to the next iteration.
    pub step_line: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Label {
    /// Counts from 0 in each function.
    pub number: u32,
    /// The innermost variable in scope. A jump here leaves the scope of all later ones.
    pub innermost: VariableId,
}

#[derive(Debug)]
pub struct Function {
    pub parameters: List<Variable>,
    pub is_vararg: bool,
    /// In 5.5, the variable that `...` declares, named or not.
    pub vararg_table: Option<VariableId>,
    pub upvalues: Vec<VariableId>,
    pub labels: u32,
    pub body: Block,
    /// Both are 0 for a main chunk.
    pub first_line: u32,
    pub last_line: u32,
    pub end_span: Span,
    pub end_line: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Symbol,
    pub span: Span,
    pub kind: VariableKind,
    pub read_only: bool,
    pub captured: bool,
    /// Assigned by an inner function, or in a loop that its declaration is outside of.
    pub varies: bool,
    /// Uses other than reading a field. A named vararg with none needs no table.
    pub whole_uses: u32,
    /// How many functions, and how many loops, enclose the declaration.
    pub(super) function_depth: u8,
    pub(super) loop_depth: u8,
    /// What the name meant before.
    pub(super) shadows: Option<VariableId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VariableKind {
    /// The `_ENV` that a main chunk captures.
    ChunkEnvironment,
    Local,
    Parameter,
    VarargTable,
    ToBeClosed,
    Constant(Literal),
    Global,
    /// `global *`
    AllGlobals,
}

#[derive(Debug)]
pub struct Id<T>(u32, PhantomData<T>);

impl<T> Id<T> {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Consecutive nodes of one arena.
#[derive(Debug)]
pub struct List<T>(u32, u32, PhantomData<T>);

impl<T> List<T> {
    pub const EMPTY: Self = Self(0, 0, PhantomData);

    pub fn len(self) -> usize {
        (self.1 - self.0) as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }

    pub fn ids(self) -> impl DoubleEndedIterator<Item = Id<T>> {
        (self.0..self.1).map(|index| Id(index, PhantomData))
    }

    pub fn split_at(self, count: usize) -> (Self, Self) {
        let middle = self.0 + count as u32;
        (Self(self.0, middle, PhantomData), Self(middle, self.1, PhantomData))
    }
}

// Deriving these would demand the same of `T`.
impl<T> Copy for Id<T> {}
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}
impl<T> Copy for List<T> {}
impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

#[derive(Debug)]
pub struct Arena<T>(Vec<T>);

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Arena<T> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn add(&mut self, node: T) -> Id<T> {
        self.0.push(node);
        Id(self.0.len() as u32 - 1, PhantomData)
    }

    /// The nodes added since there were `start` of them.
    pub(super) fn since(&self, start: usize) -> List<T> {
        List(start as u32, self.0.len() as u32, PhantomData)
    }
}

impl<T: Copy> Arena<T> {
    pub(super) fn add_list(&mut self, nodes: &[T]) -> List<T> {
        self.0.extend_from_slice(nodes);
        self.since(self.0.len() - nodes.len())
    }

    /// Moves the top of a stack here. Lists nest, so they are gathered on a stack first.
    pub(super) fn take_list(&mut self, stack: &mut Vec<T>, start: usize) -> List<T> {
        let list = self.add_list(&stack[start..]);
        stack.truncate(start);
        list
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.0 as usize..list.1 as usize]
    }
}
