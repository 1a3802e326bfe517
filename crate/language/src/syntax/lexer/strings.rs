//! Quoted strings with their escapes, and the long brackets of strings and comments.

use super::{Lexer, is_line_break};
use crate::deadline;
use crate::syntax::{Result, Symbol, SyntaxError};

const MAX_CODE_POINT: u32 = 0x7fff_ffff;

/// A complaint about an escape. The byte at the lexer's position is the one to blame.
type EscapeResult<T> = std::result::Result<T, &'static str>;

impl<'a> Lexer<'a> {
    pub(super) fn string(&mut self) -> Result<Symbol> {
        self.decoded.clear();
        let tail = if self.rest().starts_with(b"[") { self.long_string() } else { self.quoted() }?;
        // Most strings need no decoding, so they are taken straight from the source.
        if self.decoded.is_empty() {
            return Ok(self.symbols.intern(tail));
        }
        self.keep(tail)?;
        Ok(self.symbols.intern(&self.decoded))
    }

    fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        deadline::extend(&mut self.decoded, bytes)
            .map_err(|_| SyntaxError::out_of_memory(self.line, self.span()))
    }

    /// Decodes up to the last escape, and returns the plain text after it.
    fn quoted(&mut self) -> Result<&'a [u8]> {
        let quote = self.source[self.start];
        self.position += 1;
        loop {
            let plain = self.take_long(|b| b != quote && b != b'\\' && !is_line_break(b));
            if self.eat(|byte| byte == quote) {
                return Ok(plain);
            }
            self.keep(plain)?;
            let escape_start = self.position;
            let (message, blamed_end) = match self.rest() {
                [] => return Err(self.error("unfinished string").near_end()),
                [b'\\', ..] => match self.escape() {
                    Ok(()) => continue,
                    Err(message) => (message, self.source.len().min(self.position + 1)),
                },
                _ => ("unfinished string", self.position),
            };
            self.position = blamed_end;
            let shown = [&[quote], &self.decoded[..], &self.source[escape_start..blamed_end]];
            return Err(self.error(message).near(&shown));
        }
    }

    fn escape(&mut self) -> EscapeResult<()> {
        self.position += 1;
        let Some(&letter) = self.rest().first() else { return Ok(()) };
        let byte = if self.eat_line_break() {
            b'\n'
        } else if letter.is_ascii_digit() {
            self.decimal_escape()?
        } else if self.eat(|byte| b"abfnrtvxuz\\\"'".contains(&byte)) {
            match letter {
                b'a' => 0x07,
                b'b' => 0x08,
                b'f' => 0x0c,
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                b'v' => 0x0b,
                b'x' => (self.hex_digit()? << 4 | self.hex_digit()?) as u8,
                b'u' => return self.unicode_escape(),
                b'z' => {
                    self.skip_all_spaces();
                    return Ok(());
                }
                itself => itself,
            }
        } else {
            return Err("invalid escape sequence");
        };
        self.decoded.push(byte);
        Ok(())
    }

    fn peek_digit(&self, radix: u32) -> Option<u32> {
        char::from(*self.rest().first()?).to_digit(radix)
    }

    fn hex_digit(&mut self) -> EscapeResult<u32> {
        let digit = self.peek_digit(16).ok_or("hexadecimal digit expected")?;
        self.position += 1;
        Ok(digit)
    }

    fn decimal_escape(&mut self) -> EscapeResult<u8> {
        let mut value = 0;
        for _ in 0..3 {
            let Some(digit) = self.peek_digit(10) else { break };
            value = value * 10 + digit;
            self.position += 1;
        }
        u8::try_from(value).or(Err("decimal escape too large"))
    }

    fn unicode_escape(&mut self) -> EscapeResult<()> {
        if !self.eat(|byte| byte == b'{') {
            return Err("missing '{'");
        }
        let mut code = self.hex_digit()?;
        if code == 0 {
            self.take_long(|byte| byte == b'0');
        }
        while self.peek_digit(16).is_some() {
            if code > MAX_CODE_POINT >> 4 {
                return Err("UTF-8 value too large");
            }
            code = code << 4 | self.hex_digit()?;
        }
        if !self.eat(|byte| byte == b'}') {
            return Err("missing '}'");
        }
        push_utf8(&mut self.decoded, code);
        Ok(())
    }

    /// Reads as much of `[==[` as there is. If it is whole, gives the number of `=` signs.
    pub(super) fn long_bracket(&mut self) -> Option<usize> {
        self.eat(|byte| byte == b'[').then_some(())?;
        let level = self.take_while(|byte| byte == b'=').len();
        self.eat(|byte| byte == b'[').then_some(level)
    }

    fn long_string(&mut self) -> Result<&'a [u8]> {
        let Some(level) = self.long_bracket() else {
            return Err(self
                .error("invalid long string delimiter")
                .near(&[self.text(self.span())]));
        };
        self.long_text(level, "string")
    }

    /// Decodes up to the last line break that is not a plain LF, and returns the text after it.
    pub(super) fn long_text(&mut self, level: usize, what: &str) -> Result<&'a [u8]> {
        let first_line = self.line;
        self.decoded.clear();
        self.eat_line_break();
        let mut plain_start = self.position;
        loop {
            self.take_long(|byte| byte != b']' && !is_line_break(byte));
            let stop = self.position;
            if self.eat_line_break() {
                if self.source[stop..self.position] != *b"\n" {
                    self.keep(&self.source[plain_start..stop])?;
                    self.decoded.push(b'\n');
                    plain_start = self.position;
                }
            } else if !self.eat(|byte| byte == b']') {
                let message = format!("unfinished long {what} (starting at line {first_line})");
                return Err(self.error(&message).near_end());
            } else if self.take_while(|b| b == b'=').len() == level && self.eat(|b| b == b']') {
                return Ok(&self.source[plain_start..stop]);
            }
        }
    }
}

/// UTF-8 as first defined: up to six bytes, for any value below 2^31.
pub fn push_utf8(out: &mut Vec<u8>, code: u32) {
    if code < 0x80 {
        return out.push(code as u8);
    }
    let continuations = (code.ilog2() - 1) / 5;
    out.push(!(0x7f >> continuations) | (code >> (6 * continuations)) as u8);
    out.extend((0..continuations).rev().map(|index| 0x80 | (code >> (6 * index)) as u8 & 0x3f));
}
