//! A resolved tree to bytecode.
//!
//! Registers are a stack: locals at the bottom, temporaries above. The code evaluates things in
//! real Lua's order, down to reading a local only when the operator that needs it runs.

mod assignments;
mod calls;
mod conditions;
mod constants;
mod constructors;
mod emit;
mod expressions;
mod functions;
mod loops;
mod naming;
mod statements;

use crate::bytecode::Prototype;
pub use crate::syntax::SyntaxError as CompileError;
use crate::syntax::ast::{Chunk, Expr, ExprId, Function, Id, Tree};
use crate::syntax::{self, Result, Span, Symbols};
use crate::{Version, deadline};

/// The main function of a chunk. It is vararg, and its one capture is `_ENV`.
pub fn compile(source: &[u8], version: Version) -> std::result::Result<Prototype, CompileError> {
    compile_within(source, version, syntax::MAX_MEMORY)
}

/// As [`compile`], but refuses a source that would need more than about `memory` bytes. It
/// gives up with the same error at the [`deadline`].
pub fn compile_within(
    source: &[u8],
    version: Version,
    memory: usize,
) -> std::result::Result<Prototype, CompileError> {
    let generate = |chunk| Generator::new(source, version, &chunk).generate(chunk.main, None);
    let result = syntax::parse(source, version, memory).and_then(generate);
    // The lexer gives up by ending the source where it is.
    let late = || Err(CompileError::out_of_memory(0, (0, 0)));
    if deadline::has_passed() { late() } else { result }.map_err(|error| *error)
}

/// Generates one function after another, outer before inner, reusing its buffers.
struct Generator<'a> {
    source: &'a [u8],
    version: Version,
    tree: &'a Tree,
    symbols: &'a Symbols,
    /// The register of each variable, once its declaration is compiled.
    registers: Vec<u8>,
    names: naming::Names,

    function: &'a Function,
    prototype: Prototype,
    constants: constants::ConstantSlots,
    inner_functions: Vec<Id<Function>>,
    /// The line and span that the next instruction gets.
    line: u32,
    span: Span,
    /// The lowest register not in use.
    free: u8,
    /// Where each label is. Until the function is finished, jumps hold labels and not places.
    labels: Vec<emit::LabelSite>,
    /// The place of the label bound last.
    last_label: Option<u32>,
    /// How many labels of the source lie behind. They are the first entries of `labels`.
    labels_passed: u32,
    /// The entries of `prototype.locals` that are in scope.
    open_locals: Vec<usize>,
    /// The to-be-closed variables in scope, outermost first.
    closing: Vec<statements::Closing>,
    loops: Vec<loops::LoopExit>,
    /// The pending links of the left-leaning chains being compiled, such as `a + b + c`.
    /// They can be of any length, so they are walked with this stack and not by recursion.
    chains: Vec<ExprId>,
}

impl<'a> Generator<'a> {
    fn new(source: &'a [u8], version: Version, chunk: &'a Chunk) -> Self {
        let Chunk { tree, symbols, main } = chunk;
        Self {
            source,
            version,
            tree,
            symbols,
            registers: vec![0; tree.variables.count()],
            names: naming::Names::new(symbols),
            function: &tree.functions[*main],
            prototype: Prototype::default(),
            constants: constants::ConstantSlots::new(symbols),
            inner_functions: Vec::new(),
            line: 0,
            span: (0, 0),
            free: 0,
            labels: Vec::new(),
            last_label: None,
            labels_passed: 0,
            open_locals: Vec::new(),
            closing: Vec::new(),
            loops: Vec::new(),
            chains: Vec::new(),
        }
    }

    fn expr(&self, id: ExprId) -> &'a Expr {
        &self.tree.expressions[id]
    }

    #[cold]
    fn error<T>(&self, message: &str) -> Result<T> {
        Err(syntax::error_after(self.source, self.span.1, message))
    }
}
