//! A recursive-descent parser. This file holds its state and its view of the tokens.

mod declarations;
mod expressions;
mod labels;
mod scopes;
mod statements;

use super::ast::{Chunk, Clause, ExprId, Field, Literal, Statement, Tree};
use super::lexer::{Kind, Lexer, Token};
use super::{Occurrence, Result, Span, Symbol, SyntaxError};
use crate::Version;
use scopes::Scopes;

/// How deeply statements and expressions may nest: what real Lua allows a script's `load`.
const MAX_DEPTH: u32 = 197;

/// The most memory that compiling one chunk may take. It also keeps spans and ids within 32 bits.
pub const MAX_MEMORY: usize = 1 << 30;

/// What tree and code together cost at their peak, in bytes. Ordinary programs take half as much,
/// and the densest nearly twice.
mod cost {
    pub const SOURCE_BYTE: usize = 2;
    pub const TOKEN: usize = 128;
    pub const CAPTURE: usize = 32;
}

/// Fails if compiling the source would take more than about `memory` bytes.
pub fn parse(source: &[u8], version: Version, memory: usize) -> Result<Chunk> {
    let mut parser = Parser::new(source, version, memory, None);
    let main = parser.main_function()?;
    Ok(Chunk { tree: parser.tree, symbols: parser.lexer.symbols, main })
}

/// Every variable name in the source, in order, as far as the first error.
pub fn occurrences(source: &[u8], version: Version) -> (Vec<Occurrence>, Option<SyntaxError>) {
    let mut parser = Parser::new(source, version, MAX_MEMORY, Some(Vec::new()));
    let error = parser.main_function().err().map(|error| *error);
    (parser.occurrences.unwrap_or_default(), error)
}

#[derive(Clone, Copy)]
struct Name {
    symbol: Symbol,
    span: Span,
}

struct Parser<'a> {
    version: Version,
    lexer: Lexer<'a>,
    memory_left: usize,
    token: Token,
    lookahead: Option<Token>,
    /// The span of the token before the current one, and the line that it ended on.
    last_span: Span,
    last_line: u32,
    depth: u32,
    tree: Tree,
    scopes: Scopes,
    occurrences: Option<Vec<Occurrence>>,

    // The items so far of the lists being read, innermost last.
    open_expressions: Vec<ExprId>,
    open_fields: Vec<Field>,
    open_statements: Vec<Statement>,
    open_clauses: Vec<Clause>,
}

impl<'a> Parser<'a> {
    fn new(
        source: &'a [u8],
        version: Version,
        memory: usize,
        occurrences: Option<Vec<Occurrence>>,
    ) -> Self {
        let mut tree = Tree::for_source(source.len());
        Self {
            version,
            lexer: Lexer::new(source),
            memory_left: memory
                .min(MAX_MEMORY)
                .saturating_sub(source.len().saturating_mul(cost::SOURCE_BYTE)),
            token: Token::NONE,
            lookahead: None,
            last_span: (0, 0),
            last_line: 1,
            depth: 0,
            scopes: Scopes::new(&mut tree),
            tree,
            occurrences,
            open_expressions: Vec::new(),
            open_fields: Vec::new(),
            open_statements: Vec::new(),
            open_clauses: Vec::new(),
        }
    }

    fn is_55(&self) -> bool {
        self.version >= Version::Lua55
    }

    #[inline(always)]
    fn spend(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.memory_left {
            return Err(SyntaxError::out_of_memory(self.lexer.line, self.token.span));
        }
        self.memory_left -= bytes;
        Ok(())
    }

    #[inline(never)]
    fn advance(&mut self) -> Result<()> {
        self.spend(cost::TOKEN)?;
        self.last_span = self.token.span;
        self.last_line = self.lexer.line;
        match self.lookahead.take() {
            Some(token) => self.token = token,
            None => self.lexer.read(&mut self.token)?,
        }
        Ok(())
    }

    /// The kind of the token after the current one.
    fn peek(&mut self) -> Result<Kind> {
        let mut token = Token::NONE;
        self.lexer.read(&mut token)?;
        self.lookahead = Some(token);
        Ok(token.kind)
    }

    fn at(&self, kind: Kind) -> bool {
        self.token.kind == kind
    }

    fn eat(&mut self, kind: Kind) -> Result<bool> {
        if self.at(kind) { self.advance().map(|()| true) } else { Ok(false) }
    }

    fn expect(&mut self, kind: Kind) -> Result<()> {
        if self.at(kind) { self.advance() } else { Err(self.expected(kind)) }
    }

    fn expect_closing(&mut self, closer: Kind, opener: Kind, opened_on: u32) -> Result<()> {
        if self.at(closer) || opened_on == self.lexer.line {
            return self.expect(closer);
        }
        let (closer, opener) = (closer.describe(), opener.describe());
        Err(self.error(&format!("{closer} expected (to close {opener} at line {opened_on})")))
    }

    fn name(&mut self) -> Result<Name> {
        let Token { kind: Kind::Name, span, value: Literal::String(symbol) } = self.token else {
            return Err(self.expected(Kind::Name));
        };
        self.advance()?;
        Ok(Name { symbol, span })
    }

    /// A name that the source implies without spelling it.
    fn implicit_name(&mut self, text: &str, span: Span) -> Name {
        Name { symbol: self.lexer.symbols.intern(text.as_bytes()), span }
    }

    fn text_of(&self, symbol: Symbol) -> &str {
        self.lexer.symbols.name(symbol)
    }

    /// From `start` to the end of the last token read.
    fn span_from(&self, start: u32) -> Span {
        (start, self.last_span.1)
    }

    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(SyntaxError::new(SyntaxError::TOO_DEEP, self.lexer.line, self.token.span));
        }
        Ok(())
    }

    #[cold]
    fn expected(&self, kind: Kind) -> Box<SyntaxError> {
        self.error(&format!("{} expected", kind.describe()))
    }

    #[cold]
    fn error(&self, message: &str) -> Box<SyntaxError> {
        self.lexer.error_near(message, &self.token)
    }

    /// An error in what the source means, which quotes no token.
    #[cold]
    fn semantic_error(&self, message: &str, span: Span) -> Box<SyntaxError> {
        let line = if self.is_55() { self.last_line } else { self.lexer.line };
        SyntaxError::new(message, line, span)
    }
}
