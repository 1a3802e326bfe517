//! The arithmetic and bitwise operators, shared by constant folding and every tier.

use super::{Number, decompose, power_of_two};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Mod,
    Pow,
    Div,
    FloorDiv,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl BinaryOp {
    #[inline]
    pub const fn is_bitwise(self) -> bool {
        self as u8 >= Self::BitAnd as u8
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithError {
    DivideByZero,
    ModuloByZero,
    NoIntegerRepresentation,
}

#[inline]
pub fn arith(op: BinaryOp, a: Number, b: Number) -> Result<Number, ArithError> {
    use BinaryOp::*;
    use Number::{Float, Integer};
    let whole = |number: Number| number.to_integer().ok_or(ArithError::NoIntegerRepresentation);
    let (x, y) = (a.to_float(), b.to_float());
    Ok(match (op, a, b) {
        (Add, Integer(a), Integer(b)) => Integer(a.wrapping_add(b)),
        (Sub, Integer(a), Integer(b)) => Integer(a.wrapping_sub(b)),
        (Mul, Integer(a), Integer(b)) => Integer(a.wrapping_mul(b)),
        (Mod, Integer(_), Integer(0)) => return Err(ArithError::ModuloByZero),
        (Mod, Integer(a), Integer(b)) => Integer(int_mod(a, b)),
        (FloorDiv, Integer(_), Integer(0)) => return Err(ArithError::DivideByZero),
        (FloorDiv, Integer(a), Integer(b)) => Integer(int_floor_div(a, b)),
        (Add, ..) => Float(x + y),
        (Sub, ..) => Float(x - y),
        (Mul, ..) => Float(x * y),
        (Mod, ..) => Float(float_mod(x, y)),
        (Pow, ..) => Float(float_pow(x, y)),
        (Div, ..) => Float(x / y),
        (FloorDiv, ..) => Float((x / y).floor()),
        (BitAnd, ..) => Integer(whole(a)? & whole(b)?),
        (BitOr, ..) => Integer(whole(a)? | whole(b)?),
        (BitXor, ..) => Integer(whole(a)? ^ whole(b)?),
        (ShiftLeft, ..) => Integer(shift_left(whole(a)?, whole(b)?)),
        (ShiftRight, ..) => Integer(shift_right(whole(a)?, whole(b)?)),
    })
}

/// The divisor must not be 0.
#[inline]
pub fn int_floor_div(a: i64, b: i64) -> i64 {
    let quotient = a.wrapping_div(b);
    quotient - i64::from((a ^ b) < 0 && quotient.wrapping_mul(b) != a)
}

/// The divisor must not be 0.
#[inline]
pub fn int_mod(a: i64, b: i64) -> i64 {
    let remainder = a.wrapping_rem(b);
    if remainder != 0 && (remainder ^ b) < 0 { remainder + b } else { remainder }
}

#[inline]
pub fn float_mod(a: f64, b: f64) -> f64 {
    let remainder = match (a / b).trunc() {
        _ if a.abs() < b.abs() => a,
        // Dividing by a power of two is exact. Code for Lua 5.1 does its bit operations so.
        times if b.to_bits() << 12 == 0 && times.is_finite() && b.is_finite() => {
            (a - times * b).copysign(a)
        }
        _ => float_remainder(a, b),
    };
    if remainder != 0.0 && (remainder < 0.0) != (b < 0.0) { remainder + b } else { remainder }
}

/// C's `fmod` where `|a| >= |b|`, by long division of the mantissas, eleven bits at a time.
fn float_remainder(a: f64, b: f64) -> f64 {
    if !a.is_finite() || !b.is_normal() {
        return a % b;
    }
    let (mut remainder, high) = decompose(a);
    let (divisor, low) = decompose(b);
    let mut gap = high - low;
    loop {
        let step = gap.min(11);
        remainder = (remainder << step) % divisor;
        gap -= step;
        if gap == 0 {
            return (remainder as i64 as f64 * power_of_two(low)).copysign(a);
        }
    }
}

#[inline]
pub fn float_pow(a: f64, b: f64) -> f64 {
    if b == 2.0 { a * a } else { super::exponential::pow(a, b) }
}

#[inline]
pub fn shift_left(a: i64, by: i64) -> i64 {
    match by {
        0..64 => a << by,
        -63..0 => (a as u64 >> -by) as i64,
        _ => 0,
    }
}

#[inline]
pub fn shift_right(a: i64, by: i64) -> i64 {
    shift_left(a, by.wrapping_neg())
}
