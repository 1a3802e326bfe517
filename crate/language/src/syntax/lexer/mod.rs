//! Bytes to tokens, one at a time.

mod strings;
mod token;
mod words;

pub use strings::push_utf8;
pub use token::{Kind, Token};
use words::{ONES, is_name_byte, short_word};

use super::ast::Literal;
use super::{MAX_NAME, Result, Span, Symbols, SyntaxError};
use crate::{deadline, number};

pub struct Lexer<'a> {
    source: &'a [u8],
    position: usize,
    /// Where the token being read starts.
    start: usize,
    /// The line at `position`.
    pub line: u32,
    pub symbols: Symbols,
    /// The decoded part of the string being read.
    decoded: Vec<u8>,
    /// Where the clock is next asked.
    next_poll: usize,
}

/// Parsing this much of the densest code takes about a millisecond.
const POLL_BYTES: usize = 1 << 14;

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// CR and LF count as one break when they are side by side, in either order.
#[inline(always)]
fn line_break_length(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a [u8]) -> Self {
        // Enough for most programs, whose vocabulary grows more slowly than their text.
        let symbols = Symbols::with_capacity(2 * source.len().isqrt());
        Self {
            source,
            position: 0,
            start: 0,
            line: 1,
            symbols,
            decoded: Vec::new(),
            next_poll: POLL_BYTES,
        }
    }

    /// Reads the next token into `token`. The usual ones take no call.
    #[inline(never)]
    pub fn read(&mut self, token: &mut Token) -> Result<()> {
        let start = self.skip_spaces();
        let (kind, length) = match self.source.get(start..).unwrap_or_default() {
            _ if start >= self.next_poll => return self.read_after_comments(token),
            [b'-', b'-', ..] => return self.read_after_comments(token),
            rest @ [first, ..] if is_name_byte(*first) => {
                let Some((word, length)) = short_word(rest) else { return self.read_value(token) };
                match (Kind::keyword(word), self.symbols.recent(word)) {
                    (Some(keyword), _) => (keyword, length),
                    (None, Some(name)) => {
                        token.value = Literal::String(name);
                        (Kind::Name, length)
                    }
                    (None, None) => return self.read_value(token),
                }
            }
            [b'.', b'0'..=b'9', ..] | [b'"' | b'\'', ..] | [b'[', b'[' | b'=', ..] => {
                return self.read_value(token);
            }
            rest => mark(rest),
        };
        self.position = start + length;
        (token.kind, token.span) = (kind, (start as u32, (start + length) as u32));
        Ok(())
    }

    #[inline(never)]
    fn read_after_comments(&mut self, token: &mut Token) -> Result<()> {
        loop {
            self.skip_all_spaces();
            if !matches!(self.rest(), [b'-', b'-', ..]) {
                return self.read(token);
            }
            self.skip_comment()?;
        }
    }

    /// A name, a numeral or a string.
    #[inline(never)]
    fn read_value(&mut self, token: &mut Token) -> Result<()> {
        let (start, rest) = (self.position, self.rest());
        self.start = start;
        (token.kind, token.value) = match rest {
            [b'0'..=b'9' | b'.', ..] => (Kind::Number, self.numeral()?),
            [b'"' | b'\'' | b'[', ..] => (Kind::String, Literal::String(self.string()?)),
            _ => {
                let text = self.take_while(is_name_byte);
                if text.len() > MAX_NAME {
                    return Err(self.error("lexical element too long"));
                }
                let name = self.symbols.intern(text);
                if let Some((word, _)) = short_word(rest) {
                    self.symbols.remember(word, name);
                }
                (Kind::Name, Literal::String(name))
            }
        };
        token.span = (start as u32, self.position as u32);
        Ok(())
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        self.source.get(self.position..).unwrap_or_default()
    }

    fn span(&self) -> Span {
        (self.start as u32, self.position as u32)
    }

    fn eat(&mut self, accepts: impl Fn(u8) -> bool) -> bool {
        let found = self.source.get(self.position).is_some_and(|&byte| accepts(byte));
        self.position += usize::from(found);
        found
    }

    /// Takes one byte more than the longest name at most.
    #[inline(always)]
    fn take_while(&mut self, accepts: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.rest()[..self.rest().len().min(MAX_NAME + 1)];
        let mut length = 0;
        while length < rest.len() && accepts(rest[length]) {
            length += 1;
        }
        self.position += length;
        &rest[..length]
    }

    /// As `take_while`, in a string or a comment, which may have any length.
    #[inline(always)]
    fn take_long(&mut self, accepts: impl Fn(u8) -> bool) -> &'a [u8] {
        let start = self.position;
        loop {
            let end = self.next_poll.min(self.source.len());
            let window = self.source.get(self.position..end).unwrap_or(&[]);
            self.position += window.iter().take_while(|&&byte| accepts(byte)).count();
            if self.position < self.next_poll {
                return &self.source[start..self.position];
            }
            self.poll();
        }
    }

    /// Past the deadline, the source ends here.
    #[cold]
    fn poll(&mut self) {
        self.next_poll = self.position + POLL_BYTES;
        if deadline::spend(deadline::PIECE / 2).is_err() {
            self.source = &self.source[..self.position];
        }
    }

    fn eat_line_break(&mut self) -> bool {
        let length = line_break_length(self.rest());
        self.position += length;
        self.line += u32::from(length > 0);
        length > 0
    }

    fn skip_all_spaces(&mut self) {
        while self.skip_spaces() >= self.next_poll {
            self.poll();
        }
    }

    /// Gives the new position. It stops early if a poll is due.
    #[inline(always)]
    fn skip_spaces(&mut self) -> usize {
        let (source, mut position) = (self.source, self.position);
        while position < self.next_poll {
            if let Some(&bytes) = source.get(position..).and_then(<[u8]>::first_chunk) {
                let others = u64::from_le_bytes(bytes) ^ u64::from_le_bytes([b' '; 8]);
                position += others.trailing_zeros() as usize / 8;
            }
            match source.get(position..).unwrap_or_default() {
                [b'!'..=u8::MAX, ..] => break,
                [b' ' | b'\t' | b'\x0b' | b'\x0c', ..] => position += 1,
                rest @ [b'\r' | b'\n', ..] => {
                    position += line_break_length(rest);
                    self.line += 1;
                }
                _ => break,
            }
        }
        self.position = position;
        position
    }

    fn skip_comment(&mut self) -> Result<()> {
        self.start = self.position;
        self.position += 2;
        match self.long_bracket() {
            Some(level) => _ = self.long_text(level, "comment")?,
            None => self.skip_line(),
        }
        Ok(())
    }

    fn skip_line(&mut self) {
        // A word at a time, while none of its bytes is as low as a line break.
        while let Some(word) = self.rest().first_chunk().copied().map(u64::from_le_bytes)
            && self.position < self.next_poll
            && word.wrapping_sub(ONES * (u64::from(b'\r') + 1)) & !word & ONES << 7 == 0
        {
            self.position += 8;
        }
        self.take_long(|byte| !is_line_break(byte));
    }

    /// Takes whatever looks like part of a numeral, and only then asks whether it is one.
    #[inline(never)]
    fn numeral(&mut self) -> Result<Literal> {
        let digits = self.rest().strip_prefix(b".").unwrap_or(self.rest());
        let is_hex = matches!(digits, [b'0', b'x' | b'X', ..]);
        self.position = self.source.len() - digits.len();
        match is_hex {
            true => self.position += 2,
            false => _ = self.take_while(|byte| byte.is_ascii_digit()),
        }
        let exponent = if is_hex { b'p' } else { b'e' };
        while let Some(&byte) = self.rest().first().filter(|&&it| is_name_byte(it) || it == b'.')
            && self.position - self.start <= number::MAX_NUMERAL
        {
            self.position += 1;
            if byte.to_ascii_lowercase() == exponent {
                self.eat(|byte| matches!(byte, b'+' | b'-'));
            } else if !byte.is_ascii_hexdigit() && byte != b'.' {
                break;
            }
        }
        let text = &self.source[self.start..self.position];
        let number =
            number::parse(text).ok_or_else(|| self.error("malformed number").near(&[text]))?;
        Ok(number.into())
    }

    fn error(&self, message: &str) -> Box<SyntaxError> {
        SyntaxError::new(message, self.line, self.span())
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.source[span.0 as usize..span.1 as usize]
    }

    #[cold]
    pub fn error_near(&self, message: &str, token: &Token) -> Box<SyntaxError> {
        let error = SyntaxError::new(message, self.line, token.span);
        let text = self.text(token.span);
        match (token.kind, token.value, text) {
            (Kind::Eof, ..) => error.near_end(),
            (Kind::String, Literal::String(value), _) => {
                let level = text[1..].iter().take(MAX_NAME).take_while(|&&it| it == b'=').count();
                let width = if text[0] == b'[' { level + 2 } else { 1 };
                let (open, close) = (&text[..width], &text[text.len() - width..]);
                error.near(&[open, self.symbols.bytes(value), close])
            }
            (Kind::Stray, _, [0]) => error,
            (Kind::Stray, _, [byte]) if !byte.is_ascii_graphic() => {
                error.near(&[format!("<\\{byte}>").as_bytes()])
            }
            _ => error.near(&[text]),
        }
    }
}

/// The operator or punctuation at the start of `text`, and its length.
#[inline(always)]
fn mark(text: &[u8]) -> (Kind, usize) {
    match text {
        [b'.', b'.', b'.', ..] => (Kind::Ellipsis, 3),
        [b'.', b'.', ..] => (Kind::Concat, 2),
        [b'.', ..] => (Kind::Dot, 1),
        [b'/', b'/', ..] => (Kind::DoubleSlash, 2),
        [b'/', ..] => (Kind::Slash, 1),
        [b'<', b'<', ..] => (Kind::ShiftLeft, 2),
        [b'<', b'=', ..] => (Kind::LessEqual, 2),
        [b'<', ..] => (Kind::Less, 1),
        [b'>', b'>', ..] => (Kind::ShiftRight, 2),
        [b'>', b'=', ..] => (Kind::GreaterEqual, 2),
        [b'>', ..] => (Kind::Greater, 1),
        [b'=', b'=', ..] => (Kind::Equal, 2),
        [b'=', ..] => (Kind::Assign, 1),
        [b'~', b'=', ..] => (Kind::NotEqual, 2),
        [b'~', ..] => (Kind::Tilde, 1),
        [b':', b':', ..] => (Kind::DoubleColon, 2),
        [b':', ..] => (Kind::Colon, 1),
        [b'+', ..] => (Kind::Plus, 1),
        [b'-', ..] => (Kind::Minus, 1),
        [b'*', ..] => (Kind::Star, 1),
        [b'%', ..] => (Kind::Percent, 1),
        [b'^', ..] => (Kind::Caret, 1),
        [b'#', ..] => (Kind::Hash, 1),
        [b'&', ..] => (Kind::Ampersand, 1),
        [b'|', ..] => (Kind::Bar, 1),
        [b'(', ..] => (Kind::OpenParen, 1),
        [b')', ..] => (Kind::CloseParen, 1),
        [b'{', ..] => (Kind::OpenBrace, 1),
        [b'}', ..] => (Kind::CloseBrace, 1),
        [b'[', ..] => (Kind::OpenBracket, 1),
        [b']', ..] => (Kind::CloseBracket, 1),
        [b';', ..] => (Kind::Semicolon, 1),
        [b',', ..] => (Kind::Comma, 1),
        [] => (Kind::Eof, 0),
        _ => (Kind::Stray, 1),
    }
}

/// An error about the list item that ends at byte `end`, for limits that are only met after
/// parsing. As in real Lua, it is near the token after the item and its separator.
#[cold]
pub fn error_after(source: &[u8], end: u32, message: &str) -> Box<SyntaxError> {
    let mut lexer = Lexer::new(source);
    let mut token = Token::NONE;
    let mut separated = false;
    while lexer.read(&mut token).is_ok() && token.kind != Kind::Eof {
        if token.span.0 >= end {
            if separated || !matches!(token.kind, Kind::Comma | Kind::CloseParen) {
                break;
            }
            separated = true;
        }
    }
    let mut error = lexer.error_near(message, &token);
    error.incomplete = false;
    error
}
