//! A resolved tree to bytecode.
//!
//! Registers are a stack: locals at the bottom, temporaries above. The code evaluates things in
//! real Lua's order, down to reading a local only when the operator that needs it runs.

mod assignments;
mod calls;
mod conditions;
mod constructors;
mod emit;
mod expressions;
mod functions;
mod loops;
mod naming;
mod statements;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::Version;
use crate::bytecode::Prototype;
pub use crate::syntax::SyntaxError as CompileError;
use crate::syntax::ast::{Expr, ExprId, Function, Tree};
use crate::syntax::{self, Result, Span, Symbols};

/// The main function of a chunk. It is vararg, and its one capture is `_ENV`.
pub fn compile(source: &[u8], version: Version) -> std::result::Result<Prototype, CompileError> {
    let chunk = syntax::parse(source, version).map_err(|error| *error)?;
    let unit = Unit { source, version, tree: &chunk.tree, symbols: &chunk.symbols };
    let mut shared = Shared {
        registers: vec![0; chunk.tree.variables.count()],
        chains: Vec::new(),
        integer_key: b"integer index".as_slice().into(),
        unknown_key: b"?".as_slice().into(),
    };
    let main = &chunk.tree.functions[chunk.main];
    Generator::new(unit, &mut shared, main).generate(None).map_err(|error| *error)
}

/// What is being compiled.
#[derive(Clone, Copy)]
struct Unit<'a> {
    source: &'a [u8],
    version: Version,
    tree: &'a Tree,
    symbols: &'a Symbols,
}

/// Working state that all functions of a chunk share.
struct Shared {
    /// The register of each variable, once its declaration is compiled.
    registers: Vec<u8>,
    /// The pending links of the left-leaning chains being compiled, such as `a + b + c`.
    /// They can be of any length, so they are walked with this stack and not by recursion.
    chains: Vec<ExprId>,
    /// What error messages call a key that is not a string.
    integer_key: Rc<[u8]>,
    unknown_key: Rc<[u8]>,
}

/// Generates the code of one function.
struct Generator<'a> {
    unit: Unit<'a>,
    shared: &'a mut Shared,
    function: &'a Function,
    prototype: Prototype,
    constants: FxHashMap<emit::ConstantKey, emit::ConstantSlot>,
    string_constants: u32,
    /// The line and span that the next instruction gets.
    line: u32,
    span: Span,
    /// The lowest register not in use.
    free: u8,
    /// Where each label is. Until the function is finished, jumps hold labels and not places.
    labels: Vec<u32>,
    /// The place of the label bound last.
    last_label: Option<u32>,
    /// How many labels of the source lie behind. They are the first entries of `labels`.
    labels_passed: u32,
    /// The entries of `prototype.locals` that are in scope.
    open_locals: Vec<usize>,
    /// The to-be-closed variables in scope, outermost first.
    closing: Vec<statements::Closing>,
    loops: Vec<loops::LoopExit>,
}

impl<'a> Generator<'a> {
    fn new(unit: Unit<'a>, shared: &'a mut Shared, function: &'a Function) -> Self {
        Self {
            unit,
            shared,
            function,
            prototype: Prototype::default(),
            constants: FxHashMap::default(),
            string_constants: 0,
            line: 0,
            span: (0, 0),
            free: 0,
            labels: vec![0; function.labels as usize],
            last_label: None,
            labels_passed: 0,
            open_locals: Vec::new(),
            closing: Vec::new(),
            loops: Vec::new(),
        }
    }

    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.unit.tree.expressions[id]
    }

    #[cold]
    fn error<T>(&self, message: &str) -> Result<T> {
        Err(syntax::error_after(self.unit.source, self.span.1, message))
    }
}
