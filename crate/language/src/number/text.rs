//! Number to text, as `tostring` does it.

use super::parsing::shift_rounding;
use super::{FloatStyle, Number, decompose, parse, write_float};
use crate::Version;

const CAPACITY: usize = 31;

const POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// The text of one number, built from its last byte to its first.
#[derive(Clone, Copy)]
pub struct NumberText {
    bytes: [u8; CAPACITY],
    start: u8,
}

impl NumberText {
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[usize::from(self.start)..]
    }

    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[usize::from(self.start)] = byte;
    }

    /// Pads with zeros to at least `width` digits.
    fn prepend_digits(&mut self, mut value: u64, width: usize) {
        let padded_start = usize::from(self.start) - width;
        while value != 0 || usize::from(self.start) > padded_start {
            self.prepend(b'0' + (value % 10) as u8);
            value /= 10;
        }
    }

    /// Writes `scaled / 10^decimals`, with no more trailing zeros than the one in `.0`.
    fn prepend_decimal(&mut self, mut scaled: u64, mut decimals: usize) {
        for step in [8, 4, 2, 1] {
            while decimals >= step && scaled.is_multiple_of(POWERS_OF_TEN[step]) {
                scaled /= POWERS_OF_TEN[step];
                decimals -= step;
            }
        }
        let unit = POWERS_OF_TEN[decimals.min(19)];
        self.prepend_digits(scaled % unit, decimals.max(1));
        self.prepend(b'.');
        self.prepend_digits(scaled / unit, 1);
    }
}

/// The eight digits of a value below 10^8, one in each byte, the most significant lowest.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let halves = (value / 10_000) | ((value % 10_000) << 32);
    let hundreds = ((halves * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let quarters = hundreds | ((halves - hundreds * 100) << 16);
    let tens = ((quarters * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | ((quarters - tens * 10) << 8)
}

#[inline(always)]
pub fn format(number: Number, version: Version) -> NumberText {
    let Number::Integer(integer @ 1..100_000_000) = number else {
        return format_any(number, version);
    };
    // One store, which the processor can pass straight on to whatever copies the text.
    let (digits, mut bytes) = (eight_digits(integer as u64), [0; CAPACITY]);
    bytes[CAPACITY - 8..].copy_from_slice(&(digits | u64::from_le_bytes([b'0'; 8])).to_le_bytes());
    NumberText { bytes, start: (CAPACITY - 8) as u8 + (digits.trailing_zeros() / 8) as u8 }
}

fn format_any(number: Number, version: Version) -> NumberText {
    let mut text = NumberText { bytes: [0; CAPACITY], start: CAPACITY as u8 };
    let negative = match number {
        Number::Integer(integer) => {
            text.prepend_digits(integer.unsigned_abs(), 1);
            integer < 0
        }
        Number::Float(float) => {
            match plain_decimal(float.abs(), version) {
                Some((scaled, decimals)) => text.prepend_decimal(scaled, decimals),
                None => general(float.abs(), version).iter().rev().for_each(|&b| text.prepend(b)),
            }
            float.is_sign_negative()
        }
    };
    if negative {
        text.prepend(b'-');
    }
    text
}

/// 5.4 prints `%.14g`. 5.5 prints `%.15g`, or `%.17g` if that would read back differently.
fn general(float: f64, version: Version) -> Vec<u8> {
    let with_digits = |digits| {
        let mut out = Vec::new();
        write_float(&mut out, float, FloatStyle::General, Some(digits), false);
        if out.iter().all(u8::is_ascii_digit) {
            out.extend(b".0");
        }
        out
    };
    if version == Version::Lua54 {
        return with_digits(14);
    }
    let short = with_digits(15);
    if parse(&short) == Some(Number::Float(float)) { short } else { with_digits(17) }
}

/// The same digits as [`general`] for floats of everyday size, found with integer arithmetic:
/// a scaled value and the number of decimals in it.
fn plain_decimal(float: f64, version: Version) -> Option<(u64, usize)> {
    if !(0.0..1e13).contains(&float) {
        return None;
    }
    let whole = float as u64;
    if whole as f64 == float {
        return Some((whole, 0));
    }
    let whole_digits = match whole.checked_ilog10() {
        Some(log) => log as isize + 1,
        None => -([0.1, 0.01, 0.001].iter().position(|&bound| float >= bound)? as isize),
    };
    let (mantissa, exponent) = decompose(float);
    let with_digits = |digits: isize| {
        let decimals = (digits - whole_digits) as usize;
        let exact = u128::from(mantissa) * u128::from(POWERS_OF_TEN[decimals]);
        (shift_rounding(exact, exponent.unsigned_abs()), decimals)
    };
    if version == Version::Lua54 {
        return Some(with_digits(14));
    }
    let (scaled, decimals) = with_digits(15);
    let reads_back = scaled as f64 / POWERS_OF_TEN[decimals] as f64 == float;
    Some(if reads_back { (scaled, decimals) } else { with_digits(17) })
}
