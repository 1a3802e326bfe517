//! Source text to a tree whose names are resolved.
//!
//! Scopes are resolved and constants folded while parsing, because Lua reports whichever error
//! comes first in the text, and whether a `<const>` local is a constant decides what is captured.

pub mod ast;
mod error;
mod folding;
mod lexer;
mod occurrence;
mod parser;
mod preamble;
mod symbols;

pub use error::{SyntaxError, limit_message, register_limit_message};
pub use lexer::{error_after, push_utf8};
pub use occurrence::{Access, Environment, EnvironmentKind, Occurrence, Resolution};
pub use parser::{MAX_MEMORY, occurrences, parse};
pub use preamble::{blank_preamble, preamble_len};
pub use symbols::{Symbol, Symbols};

/// The start and end of some source text, in bytes.
pub type Span = (u32, u32);

/// The error is boxed so that results travel in registers.
pub type Result<T> = std::result::Result<T, Box<SyntaxError>>;

/// The most bytes in a name, and in the text that an error quotes.
pub const MAX_NAME: usize = 1 << 20;
