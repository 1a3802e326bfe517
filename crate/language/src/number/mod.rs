//! Lua's two kinds of number: arithmetic, comparison, parsing and formatting.

mod arithmetic;
mod comparison;
mod digits;
mod exponential;
mod parsing;
mod printf;
mod text;

pub use arithmetic::{
    ArithError, BinaryOp, arith, float_mod, float_pow, int_floor_div, int_mod, shift_left,
    shift_right,
};
pub use comparison::{equal, less_equal, less_than};
pub use exponential::{exp, ln};
pub use parsing::{MAX_NUMERAL, is_space, parse};
pub use printf::{FloatStyle, write_float};
pub use text::{NumberText, format};

/// The first float past the integers. Its negation is `i64::MIN`.
const TWO_TO_THE_63: f64 = -(i64::MIN as f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    #[inline]
    pub fn to_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    #[inline]
    pub fn to_integer(self) -> Option<i64> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Float(float) => float_to_integer(float),
        }
    }

    #[inline]
    pub fn negate(self) -> Self {
        match self {
            Self::Integer(integer) => Self::Integer(integer.wrapping_neg()),
            Self::Float(float) => Self::Float(-float),
        }
    }
}

/// The integer with exactly this value, if there is one.
#[inline]
pub fn float_to_integer(float: f64) -> Option<i64> {
    let integer = float as i64;
    (integer as f64 == float && float < TWO_TO_THE_63).then_some(integer)
}

/// The magnitude of a finite float, as `mantissa * 2^exponent`.
#[inline]
fn decompose(float: f64) -> (u64, i32) {
    let bits = float.abs().to_bits();
    let fraction = bits & ((1 << 52) - 1);
    match (bits >> 52) as i32 {
        0 => (fraction, -1074),
        biased => (fraction | 1 << 52, biased - 1075),
    }
}

/// `2^exponent`, for an exponent from -1074 to 1023.
#[inline]
fn power_of_two(exponent: i32) -> f64 {
    let normal = exponent >= -1022;
    f64::from_bits(if normal { ((exponent + 1023) as u64) << 52 } else { 1 << (exponent + 1074) })
}
