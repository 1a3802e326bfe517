//! `format`.

use std::cell::Cell;

use super::BYTES_PER_FUEL;
use super::words::find_byte_in_time;
use crate::heap::ValueKind;
use crate::number::{self, FloatStyle};
use crate::paced::{STRIDE, Step, done, paced};
use crate::tostring::{address_text, plain_text};
use crate::vm::{Buffer, Call, Error, Outcome, Result};

const MAX_MODIFIERS: usize = 20;
/// About what a conversion costs.
const CONVERSION_FUEL: usize = 10;

mod flag {
    pub const LEFT: u8 = 1;
    pub const PLUS: u8 = 2;
    pub const SPACE: u8 = 4;
    pub const ALTERNATE: u8 = 8;
    pub const ZERO: u8 = 16;
    /// Not a flag, but allowed or forbidden like one.
    pub const PRECISION: u8 = 32;
    pub const ALL: u8 = 63;
}

thread_local! {
    static FLOAT_TEXT: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// What comes between `%` and the letter.
#[derive(Clone, Copy, Default)]
struct Modifiers {
    flags: u8,
    width: usize,
    precision: Option<u8>,
}

impl Modifiers {
    /// `directive` ends with its letter.
    fn parse(directive: &[u8], allowed: u8) -> Result<Self> {
        let (mut modifiers, mut rest) = (Self::default(), directive);
        while let [byte, after @ ..] = rest {
            modifiers.flags |= match byte {
                b'-' => flag::LEFT,
                b'+' => flag::PLUS,
                b' ' => flag::SPACE,
                b'#' => flag::ALTERNATE,
                b'0' => flag::ZERO,
                _ => break,
            };
            rest = after;
        }
        modifiers.width = two_digits(&mut rest).into();
        if let [b'.', after @ ..] = rest {
            rest = after;
            modifiers.flags |= flag::PRECISION;
            modifiers.precision = Some(two_digits(&mut rest));
        }
        if rest.len() == 1 && modifiers.flags & !allowed == 0 {
            return Ok(modifiers);
        }
        Err(Error::message([b"invalid conversion specification: '%", directive, b"'"].concat()))
    }

    fn has(self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    fn sign(self, is_negative: bool) -> &'static [u8] {
        match is_negative {
            true => b"-",
            false if self.has(flag::PLUS) => b"+",
            false if self.has(flag::SPACE) => b" ",
            false => b"",
        }
    }

    /// How many zeros fill the width around `len` bytes.
    fn zero_fill(self, len: usize) -> usize {
        if self.has(flag::ZERO) && !self.has(flag::LEFT) {
            self.width.saturating_sub(len)
        } else {
            0
        }
    }
}

fn two_digits(text: &mut &[u8]) -> u8 {
    let mut value = 0;
    for _ in 0..2 {
        if let [digit @ b'0'..=b'9', rest @ ..] = *text {
            (value, *text) = (value * 10 + (digit - b'0'), rest);
        }
    }
    value
}

struct Formatter {
    call: Call,
    output: Buffer,
    rest: &'static [u8],
    /// The number of the next argument.
    argument: usize,
    /// Whether `__tostring` has already replaced that argument.
    is_converted: bool,
    /// What is left of the string that `%q` is writing.
    quoting: Option<&'static [u8]>,
}

pub fn format(call: Call) -> Outcome {
    let (rest, output) = (call.bytes(1)?, Buffer::new(call));
    let mut formatter =
        Formatter { call, output, rest, argument: 2, is_converted: false, quoting: None };
    paced(call, move |_| formatter.advance())
}

impl Formatter {
    fn advance(&mut self) -> Result<Step> {
        loop {
            let before = self.output.len();
            match (self.quoting, self.rest) {
                (Some(text), _) => self.quote(text)?,
                (_, []) => return done(self.call.ret_string(&*self.output)),
                (_, [b'%', b'%', rest @ ..]) => {
                    self.output.push(b'%')?;
                    self.rest = rest;
                }
                (_, [b'%', rest @ ..]) => match self.convert(rest)? {
                    Some(len) => (self.rest, self.argument) = (&rest[len..], self.argument + 1),
                    None => return Ok(Step::Text(self.argument)),
                },
                (_, rest) => {
                    let len = find_byte_in_time(rest, b'%')?.unwrap_or(rest.len());
                    self.output.extend_inline(&rest[..len])?;
                    self.rest = &rest[len..];
                }
            }
            if self.call.spend(CONVERSION_FUEL + (self.output.len() - before) / BYTES_PER_FUEL) {
                return Ok(Step::Breathe);
            }
        }
    }

    /// Follows the directive after a `%`, and gives its length: or `None` to ask for `tostring`.
    fn convert(&mut self, text: &[u8]) -> Result<Option<usize>> {
        use flag::{ALL, ALTERNATE, LEFT, PRECISION, ZERO};
        let (call, number) = (self.call, self.argument);
        call.check(number <= call.count(), number, "no value")?;
        let is_modifier =
            |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b' ' | b'#' | b'.');
        let len = text.iter().take(MAX_MODIFIERS + 1).take_while(is_modifier).count();
        if len > MAX_MODIFIERS {
            return Err(Error::message("invalid format (too long)"));
        }
        let letter = text.get(len).copied().unwrap_or(0);
        let directive = &text[..len + usize::from(letter != 0)];
        let modifiers = |allowed| {
            if len == 0 { Ok(Modifiers::default()) } else { Modifiers::parse(directive, allowed) }
        };
        match letter {
            b'd' | b'i' => {
                self.integer(call.integer(number)?, modifiers(ALL & !ALTERNATE)?, b'd')?
            }
            b'u' => {
                self.integer(call.integer(number)?, modifiers(LEFT | ZERO | PRECISION)?, letter)?
            }
            b'o' | b'x' | b'X' => {
                let allowed = LEFT | ZERO | PRECISION | ALTERNATE;
                self.integer(call.integer(number)?, modifiers(allowed)?, letter)?;
            }
            b'e' | b'E' | b'f' | b'g' | b'G' => {
                self.float(call.float(number)?, modifiers(ALL)?, letter)?
            }
            b'a' | b'A' => {
                let modifiers = modifiers(ALL)?;
                self.float(call.float(number)?, modifiers, letter)?;
            }
            b'c' => self.pad(modifiers(LEFT)?, b"", 0, &[call.integer(number)? as u8])?,
            b'p' => {
                let address = address_text(&mut self.call, call.arg(number))?;
                self.pad(modifiers(LEFT)?, b"", 0, address.as_bytes())?;
            }
            b'q' if len > 0 => return Err(Error::message("specifier '%q' cannot have modifiers")),
            b'q' => self.literal()?,
            b's' => {
                let Some(text) = self.text()? else { return Ok(None) };
                if len == 0 {
                    self.output.extend(text)?;
                } else {
                    call.spend(text.len() / BYTES_PER_FUEL);
                    call.check(
                        find_byte_in_time(text, 0)?.is_none(),
                        number,
                        "string contains zeros",
                    )?;
                    let modifiers = modifiers(LEFT | PRECISION)?;
                    let kept =
                        modifiers.precision.map_or(text.len(), |it| text.len().min(it.into()));
                    self.pad(modifiers, b"", 0, &text[..kept])?;
                }
            }
            _ => {
                let message = [b"invalid conversion '%", directive, b"' to 'format'"];
                return Err(Error::message(message.concat()));
            }
        }
        Ok(Some(directive.len()))
    }

    fn text(&mut self) -> Result<Option<&'static [u8]>> {
        let value = self.call.arg(self.argument);
        let text =
            if self.is_converted { value.as_string() } else { plain_text(&mut self.call, value)? };
        self.is_converted = text.is_none();
        Ok(text.map(|text| text.bytes()))
    }

    fn pad(
        &mut self,
        modifiers: Modifiers,
        prefix: &[u8],
        zeros: usize,
        body: &[u8],
    ) -> Result<()> {
        let spaces = modifiers.width.saturating_sub(prefix.len() + zeros + body.len());
        let (before, after) = if modifiers.has(flag::LEFT) { (0, spaces) } else { (spaces, 0) };
        self.output.repeat(b' ', before)?;
        prefix.iter().try_for_each(|&byte| self.output.push(byte))?;
        self.output.repeat(b'0', zeros)?;
        self.output.extend_inline(body)?;
        Ok(self.output.repeat(b' ', after)?)
    }

    fn integer(&mut self, value: i64, modifiers: Modifiers, letter: u8) -> Result<()> {
        let mut magnitude = if letter == b'd' { value.unsigned_abs() } else { value as u64 };
        let symbols = if letter == b'X' { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        let mut digits = [0; 22];
        let mut start = digits.len();
        while magnitude != 0 {
            let digit;
            (magnitude, digit) = match letter {
                b'o' => (magnitude / 8, magnitude % 8),
                b'x' | b'X' => (magnitude / 16, magnitude % 16),
                _ => (magnitude / 10, magnitude % 10),
            };
            start -= 1;
            digits[start] = symbols[digit as usize];
        }
        let (digits, is_alternate) = (&digits[start..], modifiers.has(flag::ALTERNATE));
        let prefix = match letter {
            b'd' => modifiers.sign(value < 0),
            b'x' | b'X' if is_alternate && value != 0 => &[b'0', letter],
            _ => b"",
        };
        let zeros = match modifiers.precision {
            Some(precision) => usize::from(precision).saturating_sub(digits.len()),
            None => modifiers.zero_fill(prefix.len() + digits.len()).max((value == 0).into()),
        };
        self.pad(modifiers, prefix, zeros.max((letter == b'o' && is_alternate).into()), digits)
    }

    fn float(&mut self, value: f64, modifiers: Modifiers, letter: u8) -> Result<()> {
        let style = match letter.to_ascii_lowercase() {
            b'a' => FloatStyle::Hex,
            b'e' => FloatStyle::Exponent,
            b'f' => FloatStyle::Fixed,
            _ => FloatStyle::General,
        };
        let (sign, mut text) = (modifiers.sign(value.is_sign_negative()), FLOAT_TEXT.take());
        sign.clone_into(&mut text);
        let is_alternate = modifiers.has(flag::ALTERNATE);
        number::write_float(&mut text, value.abs(), style, modifiers.precision, is_alternate);
        if letter.is_ascii_uppercase() {
            text.make_ascii_uppercase();
        }
        self.call.spend(text.len() * CONVERSION_FUEL);
        self.call.spend_on_digits(value);
        let zeros = if value.is_finite() { modifiers.zero_fill(text.len()) } else { 0 };
        let radix_len = if style == FloatStyle::Hex { "0x".len() } else { 0 };
        let (prefix, body) = text.split_at(sign.len() + radix_len);
        self.pad(modifiers, prefix, zeros, body)?;
        FLOAT_TEXT.set(text);
        Ok(())
    }

    /// `%q`
    fn literal(&mut self) -> Result<()> {
        let text = match self.call.arg(self.argument).kind() {
            ValueKind::String(string) => {
                self.quoting = Some(string.bytes());
                "\""
            }
            ValueKind::Nil => "nil",
            ValueKind::Boolean(true) => "true",
            ValueKind::Boolean(false) => "false",
            ValueKind::Integer(i64::MIN) => "0x8000000000000000",
            ValueKind::Integer(integer) => {
                return self.integer(integer, Modifiers::default(), b'd');
            }
            ValueKind::Float(f64::INFINITY) => "1e9999",
            ValueKind::Float(f64::NEG_INFINITY) => "-1e9999",
            ValueKind::Float(float) if float.is_nan() => "(0/0)",
            ValueKind::Float(float) => return self.float(float, Modifiers::default(), b'a'),
            _ => return Err(Error::argument(self.argument, "value has no literal form")),
        };
        Ok(self.output.extend(text.as_bytes())?)
    }

    fn quote(&mut self, text: &'static [u8]) -> Result<()> {
        let (part, rest) = text.split_at(text.len().min(STRIDE));
        let mut plain_from = 0;
        for (index, &byte) in part.iter().enumerate() {
            let is_named = matches!(byte, b'"' | b'\\' | b'\n');
            if !is_named && !byte.is_ascii_control() {
                continue;
            }
            self.output.extend(&part[plain_from..index])?;
            self.output.push(b'\\')?;
            plain_from = index + usize::from(!is_named);
            if !is_named {
                let precedes_digit = text.get(index + 1).is_some_and(u8::is_ascii_digit);
                let precision = precedes_digit.then_some(3);
                self.integer(byte.into(), Modifiers { precision, ..Modifiers::default() }, b'd')?;
            }
        }
        self.output.extend(&part[plain_from..])?;
        self.call.spend(part.len());
        self.quoting = (!rest.is_empty()).then_some(rest);
        Ok(if rest.is_empty() { self.output.push(b'"') } else { Ok(()) }?)
    }
}
