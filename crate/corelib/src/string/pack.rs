//! `pack`, `packsize` and `unpack`, with the sizes of a 64-bit little-endian machine.

use super::words::find_byte_in_time;
use super::{BYTES_PER_FUEL, max_size, start_offset};
use crate::Version;
use crate::heap::{OutOfMemory, Value};
use crate::paced::{Step, done, paced, reserve_results};
use crate::vm::{Buffer, Call, Error, Outcome, Result};

const MAX_INTEGER_SIZE: u64 = 16;
const NATIVE_ALIGNMENT: u64 = 8;
/// About what a field costs.
const FIELD_FUEL: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
    FixedString,
    /// Its size is that of the length in front of it.
    CountedString,
    TerminatedString,
    /// Padding, or an option that takes no room.
    Nothing,
    Alignment,
}

struct Field {
    kind: Kind,
    size: u64,
    /// The padding in front of it.
    gap: u64,
}

struct Layout {
    format: &'static [u8],
    is_little_endian: bool,
    max_alignment: u64,
    max_size: u64,
}

impl Layout {
    #[inline(always)]
    fn new(call: Call) -> Result<Self> {
        let (format, max_size) = (call.bytes(1)?, max_size(call.version()));
        Ok(Self { format, is_little_endian: true, max_alignment: 1, max_size })
    }

    fn number(&mut self) -> Option<u64> {
        let mut value = None;
        while let [digit @ b'0'..=b'9', rest @ ..] = self.format
            && value.is_none_or(|value| value <= (self.max_size - 9) / 10)
        {
            (value, self.format) = (Some(value.unwrap_or(0) * 10 + u64::from(digit - b'0')), rest);
        }
        value
    }

    #[inline(always)]
    fn integer_size(&mut self, default: u64) -> Result<u64> {
        if let [digit @ b'1'..=b'9', rest @ ..] = self.format
            && !rest.first().is_some_and(u8::is_ascii_digit)
        {
            self.format = rest;
            return Ok((digit - b'0').into());
        }
        self.any_integer_size(default)
    }

    fn any_integer_size(&mut self, default: u64) -> Result<u64> {
        match self.number().unwrap_or(default) {
            size @ 1..=MAX_INTEGER_SIZE => Ok(size),
            size => {
                Err(Error::message(format!("integral size ({}) out of limits [1,16]", size as i32)))
            }
        }
    }

    #[inline(always)]
    fn option(&mut self) -> Result<Option<(Kind, u64)>> {
        let [letter @ 1..=u8::MAX, ref rest @ ..] = *self.format else { return Ok(None) };
        self.format = rest;
        let integer = if letter.is_ascii_lowercase() { Kind::Signed } else { Kind::Unsigned };
        Ok(Some(match letter {
            b'b' | b'B' => (integer, 1),
            b'h' | b'H' => (integer, 2),
            b'i' | b'I' => (integer, self.integer_size(4)?),
            b'l' | b'L' | b'j' | b'J' | b'T' => (integer, 8),
            b'f' => (Kind::Float, 4),
            b'd' | b'n' => (Kind::Float, 8),
            b's' => (Kind::CountedString, self.any_integer_size(8)?),
            b'c' => {
                let missing = || Error::message("missing size for format option 'c'");
                (Kind::FixedString, self.number().ok_or_else(missing)?)
            }
            b'z' => (Kind::TerminatedString, 0),
            b'x' => (Kind::Nothing, 1),
            b'X' => (Kind::Alignment, 0),
            b' ' => (Kind::Nothing, 0),
            b'<' | b'=' | b'>' => {
                self.is_little_endian = letter != b'>';
                (Kind::Nothing, 0)
            }
            b'!' => {
                self.max_alignment = self.any_integer_size(NATIVE_ALIGNMENT)?;
                (Kind::Nothing, 0)
            }
            _ => {
                return Err(Error::message(
                    [b"invalid format option '", &[letter][..], b"'"].concat(),
                ));
            }
        }))
    }

    #[cold]
    fn next_option_size(&mut self) -> Result<u64> {
        match self.option()? {
            Some((kind, size @ 1..)) if kind != Kind::FixedString => Ok(size),
            _ => Err(Error::argument(1, "invalid next option for option 'X'")),
        }
    }

    /// The next field, given that those before it end at `offset`.
    fn field(&mut self, call: Call, offset: u64) -> Result<Option<Field>> {
        let before = self.format.len();
        let Some((kind, size)) = self.option()? else { return Ok(None) };
        let alignment = match kind {
            Kind::FixedString => 1,
            Kind::Alignment => self.next_option_size()?,
            _ => size.max(1),
        }
        .min(self.max_alignment);
        call.check(alignment.is_power_of_two(), 1, "format asks for alignment not power of 2")?;
        call.spend(FIELD_FUEL + before - self.format.len());
        Ok(Some(Field { kind, size, gap: offset.wrapping_neg() & (alignment - 1) }))
    }

    fn write_integer(&self, output: &mut Buffer, value: i128, size: u64) -> Result<()> {
        let size = size as usize;
        let (little, big) = (value.to_le_bytes(), value.to_be_bytes());
        Ok(output.extend(if self.is_little_endian {
            &little[..size]
        } else {
            &big[16 - size..]
        })?)
    }

    fn read_integer(&self, bytes: &[u8], is_signed: bool) -> Result<i64> {
        let (len, kept) = (bytes.len(), bytes.len().min(8));
        let byte =
            |place: usize| bytes[if self.is_little_endian { place } else { len - 1 - place }];
        let value = (0..kept).fold(0, |value, place| value | i64::from(byte(place)) << (8 * place));
        let unused = 64 - 8 * kept;
        let value = if is_signed { value << unused >> unused } else { value };
        let filler = if is_signed && value < 0 { u8::MAX } else { 0 };
        (kept..len).all(|place| byte(place) == filler).then_some(value).ok_or_else(|| {
            Error::message(format!("{}-byte integer does not fit into Lua Integer", bytes.len()))
        })
    }
}

pub fn pack(call: Call) -> Outcome {
    let (mut layout, mut output, mut number) = (Layout::new(call)?, Buffer::new(call), 1);
    paced(call, move |call| {
        while let Some(field) = layout.field(call, output.len() as u64)? {
            let start = output.len();
            let fits = field.size + field.gap <= layout.max_size.saturating_sub(start as u64);
            call.check(fits || call.version() == Version::Lua54, number, "result too long")?;
            output.repeat(0, field.gap as usize)?;
            number += usize::from(!matches!(field.kind, Kind::Nothing | Kind::Alignment));
            pack_field(call, number, &layout, &field, &mut output)?;
            if call.spend((output.len() - start) / BYTES_PER_FUEL) {
                return Ok(Step::Breathe);
            }
        }
        done(call.ret_string(&*output))
    })
}

fn pack_field(
    call: Call,
    number: usize,
    layout: &Layout,
    field: &Field,
    output: &mut Buffer,
) -> Result<()> {
    let Field { kind, size, .. } = *field;
    if number > call.count() {
        let is_number = matches!(kind, Kind::Signed | Kind::Unsigned | Kind::Float);
        let text = if is_number { "number expected, got nil" } else { "string expected, got nil" };
        return Err(Error::argument(number, text));
    }
    let fits = |value: u64| size >= 8 || value >> (8 * size) == 0;
    match kind {
        Kind::Signed => {
            let value = call.integer(number)?;
            call.check(fits((value.max(!value) as u64) << 1), number, "integer overflow")?;
            layout.write_integer(output, value.into(), size)?;
        }
        Kind::Unsigned => {
            let value = call.integer(number)? as u64;
            call.check(fits(value), number, "unsigned overflow")?;
            layout.write_integer(output, value.into(), size)?;
        }
        Kind::Float => {
            let value = call.float(number)?;
            let bits = if size == 4 { (value as f32).to_bits().into() } else { value.to_bits() };
            layout.write_integer(output, bits.into(), size)?;
        }
        Kind::FixedString => {
            let text = call.bytes(number)?;
            call.check(text.len() as u64 <= size, number, "string longer than given size")?;
            output.extend(text)?;
            output.add_zeros(usize::try_from(size).map_err(|_| OutOfMemory)? - text.len())?;
        }
        Kind::CountedString => {
            let text = call.bytes(number)?;
            call.check(
                fits(text.len() as u64),
                number,
                "string length does not fit in given size",
            )?;
            layout.write_integer(output, text.len() as i128, size)?;
            output.extend(text)?;
        }
        Kind::TerminatedString => {
            let text = call.bytes(number)?;
            call.check(find_byte_in_time(text, 0)?.is_none(), number, "string contains zeros")?;
            output.extend(text)?;
            output.push(0)?;
        }
        Kind::Nothing | Kind::Alignment => output.repeat(0, size as usize)?,
    }
    Ok(())
}

pub fn packsize(call: Call) -> Outcome {
    let (mut layout, mut total) = (Layout::new(call)?, 0);
    paced(call, move |call| {
        while let Some(Field { kind, size, gap }) = layout.field(call, total)? {
            let is_fixed = !matches!(kind, Kind::CountedString | Kind::TerminatedString);
            call.check(is_fixed, 1, "variable-length format")?;
            total += gap + size;
            call.check(total <= layout.max_size, 1, "format result too large")?;
            if call.spend(0) {
                return Ok(Step::Breathe);
            }
        }
        done(call.ret(total as i64))
    })
}

pub fn unpack(call: Call) -> Outcome {
    let (mut layout, data) = (Layout::new(call)?, call.bytes(2)?);
    let rest = data.get(start_offset(call.integer_or(3, 1)?, data.len())..);
    let mut rest = rest.ok_or_else(|| Error::argument(3, "initial position out of string"))?;
    paced(call, move |mut call| {
        while let Some(field) = layout.field(call, (data.len() - rest.len()) as u64)? {
            let before = rest.len();
            let bytes = &take(&mut rest, field.gap + field.size)?[field.gap as usize..];
            reserve_results(call, 2, "too many results")?;
            if let Some(value) = unpack_field(call, &layout, field.kind, bytes, &mut rest)? {
                call.push(value)?;
            }
            if call.spend((before - rest.len()) / BYTES_PER_FUEL) {
                return Ok(Step::Breathe);
            }
        }
        call.push(data.len() - rest.len() + 1)?;
        done(call.ret_top(call.slots().len() - call.count()))
    })
}

fn take<'a>(data: &mut &'a [u8], count: u64) -> Result<&'a [u8]> {
    let taken = usize::try_from(count).ok().and_then(|count| data.split_off(..count));
    taken.ok_or_else(|| Error::argument(2, "data string too short"))
}

/// `bytes` are the field's own. A string of variable length goes on into the `rest`.
fn unpack_field(
    mut call: Call,
    layout: &Layout,
    kind: Kind,
    bytes: &[u8],
    rest: &mut &[u8],
) -> Result<Option<Value>> {
    let integer = || layout.read_integer(bytes, kind == Kind::Signed);
    let text = match kind {
        Kind::Nothing | Kind::Alignment => return Ok(None),
        Kind::Signed | Kind::Unsigned => return Ok(Some(integer()?.into())),
        Kind::Float if bytes.len() == 4 => {
            return Ok(Some(f64::from(f32::from_bits(integer()? as u32)).into()));
        }
        Kind::Float => return Ok(Some(f64::from_bits(integer()? as u64).into())),
        Kind::FixedString => bytes,
        Kind::CountedString => take(rest, integer()? as u64)?,
        Kind::TerminatedString => {
            let Some(len) = find_byte_in_time(rest, 0)? else {
                call.spend(rest.len() / BYTES_PER_FUEL);
                return Err(Error::argument(2, "unfinished string for format 'z'"));
            };
            &take(rest, len as u64 + 1)?[..len]
        }
    };
    Ok(Some(call.string(text)?.into()))
}
