//! The formats of `read` and `lines`.

use super::handle::{Handle, ret_failure};
use super::stream::Device;
use crate::Version;
use crate::heap::{Str, Value};
use crate::number;
use crate::vm::{Buffer, Call, Errno, Error, Outcome, Result, request};

const MAX_NUMERAL: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Number,
    Line { keeps_end: bool },
    All,
    Count(usize),
}

const LINE: Format = Format::Line { keeps_end: false };

impl Format {
    fn in_slot(call: Call, number: usize) -> Result<Self> {
        let call = call.with_slots_as_arguments();
        if call.arg(number).as_number().is_some() {
            return match call.integer(number)? {
                ..0 if call.version() == Version::Lua54 => Err(Error::memory_without_retry()),
                ..0 => Err(Error::message("resulting string too large")),
                count => Ok(Self::Count(usize::try_from(count).unwrap_or(usize::MAX))),
            };
        }
        let text = call.str(number)?;
        match text.bytes().strip_prefix(b"*").unwrap_or(text.bytes()).first() {
            Some(b'n') => Ok(Self::Number),
            Some(b'l') => Ok(LINE),
            Some(b'L') => Ok(Self::Line { keeps_end: true }),
            Some(b'a') => Ok(Self::All),
            _ => Err(Error::argument(number, "invalid format")),
        }
    }
}

/// A failure to read looks like the end of the file, and is kept for later.
pub struct Reader {
    call: Call,
    handle: Handle,
    failure: Option<Errno>,
}

impl Reader {
    pub fn new(call: Call, handle: Handle) -> Self {
        Self { call, handle, failure: None }
    }

    /// The next byte, which stays available along with any that follow it.
    async fn peek(&mut self) -> Result<Option<u8>> {
        let mut call = self.call;
        if self.handle.borrow().available().is_empty() {
            call.breathe().await;
            if matches!(self.handle.borrow().device, Device::Stdin) {
                // Only nil is the end: an empty piece is just that.
                let mut input = Some(&[][..]);
                while input.is_some_and(<[u8]>::is_empty) {
                    let count = call.ask_host(request::STDIN, 0).await?;
                    let answer = (count > 0).then(|| call.pop());
                    input = answer.and_then(Value::as_string).map(|piece| piece.bytes());
                }
                input.inspect(|input| self.handle.borrow_mut().supply(input));
            } else {
                let filled = self.handle.borrow_mut().fill(call.memory_left());
                self.failure = self.failure.or(filled.err());
            }
            call.heap.fuel.spend(self.handle.borrow().available().len() / 4);
        }
        Ok(self.handle.borrow().available().first().copied())
    }

    /// The result is in no slot.
    pub async fn read(&mut self, format: Format) -> Result<Value> {
        if format == Format::Number {
            return self.read_number().await;
        }
        let mut text = Buffer::new(self.call);
        let mut has_any = format == Format::All;
        while self.peek().await?.is_some() {
            has_any = true;
            let mut stream = self.handle.borrow_mut();
            let (part, consumed, is_done) = split(format, stream.available(), text.len());
            text.extend(part)?;
            stream.consume(consumed);
            if is_done {
                break;
            }
        }
        Ok(has_any.then(|| text.finish()).transpose()?.into())
    }

    /// Takes the longest start of a numeral, as C would with one byte of lookahead.
    async fn read_number(&mut self) -> Result<Value> {
        while self.peek().await?.is_some_and(number::is_space) {
            self.handle.borrow_mut().consume(1);
        }
        let mut numeral = Vec::new();
        while let Some(byte) = self.peek().await?.filter(|&byte| continues(&numeral, byte)) {
            if numeral.len() == MAX_NUMERAL {
                return Ok(Value::NIL);
            }
            numeral.push(byte);
            self.handle.borrow_mut().consume(1);
        }
        Ok(number::parse(&numeral).into())
    }
}

/// What a format takes of the bytes that are available when it has `taken` some already, how many
/// it consumes, and whether that is all.
#[inline]
fn split(format: Format, available: &[u8], taken: usize) -> (&[u8], usize, bool) {
    match format {
        Format::Line { keeps_end } => match available.iter().position(|&byte| byte == b'\n') {
            Some(end) => (&available[..end + usize::from(keeps_end)], end + 1, true),
            None => (available, available.len(), false),
        },
        Format::Count(count) if count - taken <= available.len() => {
            (&available[..count - taken], count - taken, true)
        }
        _ => (available, available.len(), false),
    }
}

/// Whether a byte can follow this start of a numeral.
fn continues(start: &[u8], byte: u8) -> bool {
    let body = if let [b'+' | b'-', body @ ..] = start { body } else { start };
    let (digits, is_hex) = match body {
        [b'0', b'x' | b'X', digits @ ..] => (digits, true),
        digits => (digits, false),
    };
    let is_marker = |byte: &u8| byte.to_ascii_lowercase() == if is_hex { b'p' } else { b'e' };
    match byte {
        b'0'..=b'9' => true,
        b'+' | b'-' => start.is_empty() || digits.last().is_some_and(is_marker),
        _ if digits.iter().any(is_marker) => false,
        b'x' | b'X' => body == b"0",
        b'.' => !digits.contains(&b'.'),
        _ if is_marker(&byte) => digits.iter().any(|&digit| digit != b'.'),
        _ => is_hex && byte.is_ascii_hexdigit(),
    }
}

/// One result that has already been read ahead in full.
#[inline]
fn read_at_once(mut call: Call, handle: &Handle, first: usize) -> Result<Option<Str>> {
    let format = match call.slots().len().checked_sub(first) {
        None => LINE,
        Some(0) => Format::in_slot(call, first)?,
        _ => return Ok(None),
    };
    let mut stream = handle.borrow_mut();
    let (text, consumed @ 1.., true) = split(format, stream.available(), 0) else {
        return Ok(None);
    };
    let text = call.string(text)?;
    stream.consume(consumed);
    Ok(Some(text))
}

/// What follows a read that has left this many results on top, or has failed.
pub type Finish = fn(Call, std::result::Result<usize, Errno>) -> Outcome;

/// Reads by the formats in the slots from `first` on.
pub fn read_then(mut call: Call, handle: Handle, first: usize, finish: Finish) -> Outcome {
    let last = call.slots().len();
    if let Some(text) = read_at_once(call, &handle, first)? {
        return call.ret(text);
    }
    call.spawn(async move {
        let mut reader = Reader::new(call, handle);
        for number in first..=last.max(first) {
            let format = if number > last { LINE } else { Format::in_slot(call, number)? };
            let value = reader.read(format).await?;
            call.push(value)?;
            if value.is_nil() {
                break;
            }
        }
        finish(call, reader.failure.map_or(Ok(call.slots().len() - last), Err))
    })
}

pub fn ret_read(call: Call, count: std::result::Result<usize, Errno>) -> Outcome {
    count.map_or_else(|errno| ret_failure(call, errno, None), |count| call.ret_top(count))
}
