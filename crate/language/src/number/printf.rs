//! The float conversions of C's `printf`.

use std::io::Write;

use super::decompose;
use super::digits::Decimal;
use super::parsing::shift_rounding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatStyle {
    /// `%e`
    Exponent,
    /// `%f`
    Fixed,
    /// `%g`
    General,
    /// `%a`
    Hex,
}

/// Appends `value` in lower case, with a sign only if it is negative. `alternate` is the `#` flag.
/// Padding and the other flags are left to the caller.
pub fn write_float(
    out: &mut Vec<u8>,
    value: f64,
    style: FloatStyle,
    precision: Option<u8>,
    alternate: bool,
) {
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let value = value.abs();
    if !value.is_finite() {
        return out.extend(if value.is_nan() { b"nan" } else { b"inf" });
    }
    let start = out.len();
    let decimals = usize::from(precision.unwrap_or(6));
    let exponent = match style {
        FloatStyle::Exponent => write_significant(out, value, decimals + 1, false),
        FloatStyle::Fixed => write_fixed(out, value, decimals),
        FloatStyle::General => write_general(out, value, decimals.max(1)),
        FloatStyle::Hex => Some(write_hex_significand(out, value, precision)),
    };
    let trims = match style {
        FloatStyle::General => !alternate,
        FloatStyle::Hex => precision.is_none(),
        _ => false,
    };
    if !out[start..].contains(&b'.') {
        out.push(b'.');
    }
    while trims && out.pop_if(|last| *last == b'0').is_some() {}
    out.pop_if(|last| *last == b'.' && !alternate);
    // Writing to a vector cannot fail.
    let _ = match (exponent, style) {
        (Some(exponent), FloatStyle::Hex) => write!(out, "p{exponent:+}"),
        (Some(exponent), _) => write!(out, "e{exponent:+03}"),
        (None, _) => Ok(()),
    };
}

fn write_fixed(out: &mut Vec<u8>, value: f64, decimals: usize) -> Option<i32> {
    let (mantissa, exponent) = decompose(value);
    // Everyday sizes are scaled to an integer, which is much faster.
    if decimals > 8 || !(-127..-20).contains(&exponent) {
        let mut decimal = Decimal::of(value);
        decimal.round(decimal.point + decimals as i32);
        decimal.write(out, decimal.point, decimals as i32);
        return None;
    }
    let exact = u128::from(mantissa) * u128::from(10_u32.pow(decimals as u32));
    let (mut scaled, start) = (shift_rounding(exact, exponent.unsigned_abs()), out.len());
    while scaled != 0 || out.len() - start <= decimals + 1 {
        if out.len() - start == decimals {
            out.push(b'.');
        }
        out.push(b'0' + (scaled % 10) as u8);
        scaled /= 10;
    }
    out[start..].reverse();
    None
}

/// Writes this many digits as `d.ddd`, and returns the power of ten that goes with them. If
/// `may_be_plain`, a number of moderate size is written with none.
fn write_significant(
    out: &mut Vec<u8>,
    value: f64,
    digits: usize,
    may_be_plain: bool,
) -> Option<i32> {
    let (mut decimal, digits) = (Decimal::of(value), digits as i32);
    decimal.round(digits);
    let is_plain = may_be_plain && (-3..=digits).contains(&decimal.point);
    let point = if is_plain { decimal.point } else { 1 };
    decimal.write(out, point, digits - point);
    (!is_plain).then_some(decimal.point - 1)
}

fn write_general(out: &mut Vec<u8>, value: f64, digits: usize) -> Option<i32> {
    let start = out.len();
    if value.fract() == 0.0
        && (value as u64).checked_ilog10().is_some_and(|log| log < digits.min(15) as u32)
    {
        let _ = write!(out, "{}.", value as u64);
        out.resize(start + digits + 1, b'0');
        return None;
    }
    write_significant(out, value, digits, true)
}

/// Writes `0xh.hhh` and returns the power of two that goes with it.
fn write_hex_significand(out: &mut Vec<u8>, value: f64, precision: Option<u8>) -> i32 {
    const FRACTION_DIGITS: u32 = 13;
    let (mut mantissa, exponent) = decompose(value);
    let wanted = precision.map_or(FRACTION_DIGITS, u32::from);
    let kept = wanted.min(FRACTION_DIGITS);
    if kept < FRACTION_DIGITS {
        mantissa = shift_rounding(mantissa.into(), 4 * (FRACTION_DIGITS - kept));
    }
    let point = out.len() + "0x0".len();
    let _ = write!(out, "0x{mantissa:0width$x}", width = kept as usize + 1);
    out.insert(point, b'.');
    out.resize(out.len() + (wanted - kept) as usize, b'0');
    if value == 0.0 { 0 } else { exponent + 52 }
}
