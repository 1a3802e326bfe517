//! Text to number, for numerals in source and for `tonumber`.

use super::{Number, power_of_two};

/// Longer text is not a number. Reading it could outlast a time limit.
pub const MAX_NUMERAL: usize = 1 << 20;

/// C's `isspace`, which unlike Rust's includes the vertical tab.
#[inline]
pub const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Accepts a numeral with an optional sign and surrounding spaces.
pub fn parse(text: &[u8]) -> Option<Number> {
    if let Some(integer) = short_integer(text) {
        return Some(Number::Integer(integer));
    } else if text.len() > MAX_NUMERAL {
        return None;
    }
    let start = text.iter().position(|&byte| !is_space(byte))?;
    let end = text.iter().rposition(|&byte| !is_space(byte))?;
    let (negative, numeral) = split_sign(&text[start..=end]);
    let magnitude = match numeral {
        [b'0', b'x' | b'X', digits @ ..] => hex_integer(digits).or_else(|| hex_float(digits)),
        [b'0'..=b'9' | b'.', ..] => {
            decimal_integer(numeral, negative).or_else(|| decimal_float(numeral))
        }
        _ => None,
    }?;
    Some(if negative { magnitude.negate() } else { magnitude })
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

fn digit(byte: u8, radix: u32) -> Option<u64> {
    char::from(byte).to_digit(radix).map(u64::from)
}

/// Plain digits, too few to overflow.
fn short_integer(digits: &[u8]) -> Option<i64> {
    if digits.is_empty() || digits.len() > 18 {
        return None;
    }
    let mut value = 0;
    for byte in digits {
        value = value * 10 + i64::from(byte.is_ascii_digit().then(|| byte - b'0')?);
    }
    Some(value)
}

/// Fails on overflow, which makes the numeral a float.
fn decimal_integer(digits: &[u8], negative: bool) -> Option<Number> {
    // A checked product would be a call of 128-bit arithmetic in WebAssembly.
    let value = digits.iter().try_fold(0u64, |value, &byte| {
        (value <= u64::MAX / 10).then(|| value * 10)?.checked_add(digit(byte, 10)?)
    })?;
    (value <= i64::MAX as u64 + u64::from(negative)).then_some(Number::Integer(value as i64))
}

/// Wraps around on overflow.
fn hex_integer(digits: &[u8]) -> Option<Number> {
    let value = digits.iter().try_fold(0, |value, &byte| Some(value << 4 | digit(byte, 16)?))?;
    (!digits.is_empty()).then_some(Number::Integer(value as i64))
}

fn decimal_float(text: &[u8]) -> Option<Number> {
    let (digits, exponent) = split_exponent(text, b'e')?;
    let (mut whole, rest) =
        digits.split_at(digits.iter().take_while(|it| it.is_ascii_digit()).count());
    let mut fraction = if rest.is_empty() { rest } else { rest.strip_prefix(b".")? };
    if whole.len() + fraction.len() == 0 || !fraction.iter().all(u8::is_ascii_digit) {
        return None;
    }
    while let [b'0', rest @ ..] = whole {
        whole = rest;
    }
    while let [rest @ .., b'0'] = fraction {
        fraction = rest;
    }
    let exponent = exponent.clamp(-(1 << 30), 1 << 30) as i32;
    // `core`'s parser brings tables that would be a twentieth of the wasm.
    Some(Number::Float(minimal_lexical::parse_float(whole.iter(), fraction.iter(), exponent)))
}

fn hex_float(text: &[u8]) -> Option<Number> {
    let (digits, mut exponent) = split_exponent(text, b'p')?;
    let mut mantissa = 0u64;
    let mut after_point = false;
    for &byte in digits {
        if byte == b'.' && !after_point {
            after_point = true;
            continue;
        }
        let value = digit(byte, 16)?;
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | value;
        } else {
            // Further digits matter only to break a tie in rounding.
            mantissa |= u64::from(value != 0);
            exponent += 4;
        }
        exponent -= 4 * i64::from(after_point);
    }
    (digits.len() > usize::from(after_point)).then(|| Number::Float(compose(mantissa, exponent)))
}

/// What comes before the letter `mark`, and the exponent after it.
fn split_exponent(text: &[u8], mark: u8) -> Option<(&[u8], i64)> {
    let Some(at) = text.iter().position(|byte| byte.to_ascii_lowercase() == mark) else {
        return Some((text, 0));
    };
    let (negative, digits) = split_sign(&text[at + 1..]);
    let value = digits
        .iter()
        .try_fold(0, |value, &byte| Some((value * 10 + digit(byte, 10)? as i64).min(1 << 40)))?;
    (!digits.is_empty()).then_some((&text[..at], if negative { -value } else { value }))
}

/// The float nearest to `mantissa * 2^exponent`, rounded once even when it is subnormal.
fn compose(mantissa: u64, exponent: i64) -> f64 {
    match exponent {
        _ if mantissa == 0 => 0.0,
        1024.. => f64::INFINITY,
        -1074.. => mantissa as f64 * power_of_two(exponent as i32),
        _ => {
            let excess = i64::from(mantissa.ilog2()) - 52;
            let dropped = excess.max(-1074 - exponent).min(100);
            let rounded = shift_rounding(mantissa.into(), dropped as u32);
            rounded as f64 * power_of_two((exponent + dropped).max(-1074) as i32)
        }
    }
}

/// `value / 2^bits` to the nearest integer, with ties to even. `bits` is from 1 to 127.
pub(super) fn shift_rounding(value: u128, bits: u32) -> u64 {
    let odd = value >> bits & 1;
    ((value + (1 << (bits - 1)) - 1 + odd) >> bits) as u64
}
