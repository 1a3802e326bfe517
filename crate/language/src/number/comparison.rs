//! Comparison by mathematical value, which converting either side would get wrong past 2^53.

use std::cmp::Ordering;

use super::{Number, TWO_TO_THE_63};

#[inline]
pub fn less_than(a: Number, b: Number) -> bool {
    compare(a, b).is_some_and(Ordering::is_lt)
}

#[inline]
pub fn less_equal(a: Number, b: Number) -> bool {
    compare(a, b).is_some_and(Ordering::is_le)
}

#[inline]
pub fn equal(a: Number, b: Number) -> bool {
    compare(a, b).is_some_and(Ordering::is_eq)
}

#[inline]
fn compare(a: Number, b: Number) -> Option<Ordering> {
    match (a, b) {
        (Number::Integer(a), Number::Integer(b)) => Some(a.cmp(&b)),
        (Number::Float(a), Number::Float(b)) => a.partial_cmp(&b),
        (Number::Integer(a), Number::Float(b)) => compare_mixed(a, b),
        (Number::Float(a), Number::Integer(b)) => compare_mixed(b, a).map(Ordering::reverse),
    }
}

/// Rounding keeps order, so only a tie after rounding needs a closer look.
#[inline]
fn compare_mixed(integer: i64, float: f64) -> Option<Ordering> {
    Some(match (integer as f64).partial_cmp(&float)? {
        Ordering::Equal if float == TWO_TO_THE_63 => Ordering::Less,
        Ordering::Equal => integer.cmp(&(float as i64)),
        unequal => unequal,
    })
}
