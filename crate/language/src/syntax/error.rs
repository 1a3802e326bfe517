//! Why a source does not compile.

use super::{MAX_NAME, Span};
use crate::Version;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: u32,
    /// All that follows `chunk:line: `.
    pub message: Vec<u8>,
    pub span: Span,
    /// The source ended too early, so more input could mend it.
    pub incomplete: bool,
}

impl SyntaxError {
    pub(super) const TOO_DEEP: &str = "C stack overflow";
    const NO_MEMORY: &str = "not enough memory";

    pub(super) fn new(message: &str, line: u32, span: Span) -> Box<Self> {
        Box::new(Self { line, message: message.into(), span, incomplete: false })
    }

    /// Quotes the offending text, which like a C string ends at a zero byte.
    pub(super) fn near(mut self: Box<Self>, parts: &[&[u8]]) -> Box<Self> {
        self.message.extend(b" near '");
        for &byte in parts.iter().copied().flatten().take(MAX_NAME).take_while(|&&it| it != 0) {
            self.message.push(byte);
        }
        self.message.push(b'\'');
        self
    }

    pub(super) fn near_end(mut self: Box<Self>) -> Box<Self> {
        self.message.extend(b" near <eof>");
        self.incomplete = true;
        self
    }

    pub fn out_of_memory(line: u32, span: Span) -> Box<Self> {
        Self::new(Self::NO_MEMORY, line, span)
    }

    pub fn is_out_of_memory(&self) -> bool {
        self.message == Self::NO_MEMORY.as_bytes()
    }

    /// The whole message as `load` returns it, given the chunk's name as messages show it.
    pub fn describe(&self, chunk: &[u8]) -> Vec<u8> {
        if self.is_out_of_memory() || self.message == Self::TOO_DEEP.as_bytes() {
            return self.message.clone();
        }
        [chunk, format!(":{}: ", self.line).as_bytes(), &self.message].concat()
    }
}

/// `function_line` is 0 for a main chunk.
pub fn limit_message(what: &str, limit: usize, function_line: u32) -> String {
    match function_line {
        0 => format!("too many {what} (limit is {limit}) in main function"),
        line => format!("too many {what} (limit is {limit}) in function at line {line}"),
    }
}

pub fn register_limit_message(version: Version, function_line: u32) -> String {
    match version {
        Version::Lua54 => "function or expression needs too many registers".into(),
        Version::Lua55 => limit_message("registers", u8::MAX.into(), function_line),
    }
}
