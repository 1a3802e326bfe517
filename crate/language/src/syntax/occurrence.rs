//! What each name in a source turned out to mean, for editors and for showing `_ENV` at work.

use super::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub span: Span,
    pub access: Access,
    pub resolution: Resolution,
    /// The declaring name, or the `*` of `global *`. `None` for a free name and for the chunk's
    /// own `_ENV`. An implicit `self` is declared by the name of its method.
    pub declaration: Option<Span>,
    /// The `_ENV` that a global is a field of, wherever it is read or written.
    pub environment: Option<Environment>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// A local, a parameter, or a name in a `global` statement.
    Declare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Local,
    Upvalue,
    /// A `<const>` local whose value the compiler knows.
    Constant,
    /// Covered by a `global` declaration.
    Global,
    Free,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    pub kind: EnvironmentKind,
    /// `None` for the chunk's upvalue.
    pub declaration: Option<Span>,
    /// It belongs to an enclosing function, or to the chunk.
    pub is_upvalue: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvironmentKind {
    Chunk,
    Local,
    Parameter,
}
