//! `exp`, `ln` and `pow` with some 15 spare bits, so that they nearly always round correctly.
//!
//! The C libraries under real Lua do too, but Rust's for WebAssembly is off in the last digit for one
//! argument in ten, `exp(1)` among them. Extreme arguments are left to it.

use std::f64::consts::LOG2_E;

use super::{float_to_integer, power_of_two};

/// A sum whose second term is too small to change the first.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

impl Wide {
    const fn sum(a: f64, b: f64) -> Self {
        let sum = a + b;
        let b_part = sum - a;
        Self(sum, (a - (sum - b_part)) + (b - b_part))
    }

    /// `a` is a multiple of the last digit of `b`, as it is if it is the larger.
    #[inline(always)]
    fn ordered_sum(a: f64, b: f64) -> Self {
        Self(a + b, b - (a + b - a))
    }

    #[inline(always)]
    const fn product(a: f64, b: f64) -> Self {
        let (a_high, b_high) = (leading_bits(a, 26), leading_bits(b, 26));
        let (a_low, b_low) = (a - a_high, b - b_high);
        Self(a * b, a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low)
    }

    const fn plus(self, other: Self) -> Self {
        let high = Self::sum(self.0, other.0);
        Self::sum(high.0, high.1 + self.1 + other.1)
    }

    const fn times(self, other: Self) -> Self {
        let high = Self::product(self.0, other.0);
        Self::sum(high.0, high.1 + self.0 * other.1 + self.1 * other.0)
    }

    const fn over(self, divisor: f64) -> Self {
        let quotient = self.0 / divisor;
        Self::sum(quotient, self.plus(Self::product(-quotient, divisor)).0 / divisor)
    }
}

#[inline(always)]
const fn leading_bits(float: f64, count: u32) -> f64 {
    let scaled = float * ((1_u64 << (53 - count)) + 1) as f64;
    scaled - (scaled - float)
}

/// `-ln(1 - x)` by its series, for the tables.
const fn slow_ln(x: f64) -> Wide {
    let (mut total, mut power, mut n) = (Wide(0.0, 0.0), Wide(x, 0.0), 1.0);
    while n < 110.0 {
        (total, power, n) = (total.plus(power.over(n)), power.times(Wide(x, 0.0)), n + 1.0);
    }
    total
}

/// The tables have this many entries for a factor of two.
const STEPS: usize = 64;
const FIRST_STEP: usize = STEPS * 3 / 4;

/// Its first term has so few bits that a multiple of it is exact.
const LN_2: Wide = {
    let exact = slow_ln(0.5);
    let high = leading_bits(exact.0, 36);
    Wide(high, exact.0 - high + exact.1)
};

/// For each step from 0.75 to 1.5: its inverse to 26 bits, and minus the logarithm of that.
static LOGARITHMS: [(f64, Wide); FIRST_STEP + 1] = {
    let (mut table, mut index) = ([(0.0, Wide(0.0, 0.0)); _], 0);
    while index <= FIRST_STEP {
        let inverse = leading_bits(STEPS as f64 / (FIRST_STEP + index) as f64, 26);
        table[index] = (inverse, slow_ln(1.0 - inverse));
        index += 1;
    }
    table
};

/// `2^(index / STEPS)`
static POWERS: [Wide; STEPS] = {
    let (mut table, mut index) = ([Wide(1.0, 0.0); _], 0);
    while index < STEPS {
        let x = slow_ln(0.5).times(Wide(index as f64 / STEPS as f64, 0.0));
        let mut n = 30.0;
        while n > 0.0 {
            (table[index], n) = (Wide(1.0, 0.0).plus(table[index].times(x).over(n)), n - 1.0);
        }
        index += 1;
    }
    table
};

/// The nearest integer in both forms, far quicker than by casts. It must fit.
#[inline(always)]
fn nearest(x: f64) -> (f64, i32) {
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (x + SHIFT - SHIFT, (x + SHIFT).to_bits() as i32)
}

/// `x` is positive and normal.
#[inline(always)]
fn wide_ln(x: f64) -> Wide {
    let exponent = (x.to_bits() as i64 - 0.75_f64.to_bits() as i64) >> 52;
    let mantissa = f64::from_bits((x.to_bits() as i64 - (exponent << 52)) as u64);
    let (inverse, coarse) = LOGARITHMS[nearest(mantissa * STEPS as f64).1 as usize - FIRST_STEP];
    let leading = leading_bits(mantissa, 26);
    let Wide(r, r_low) = Wide::ordered_sum(leading * inverse - 1.0, (mantissa - leading) * inverse);
    let square = Wide::product(r, -0.5 * r);
    // The terms are paired, so that short chains of products run side by side.
    let r2 = r * r;
    let early = 1.0 / 3.0 - r * 0.25 + r2 * (0.2 - r * (1.0 / 6.0));
    let late = 1.0 / 7.0 - r * 0.125 + r2 * (1.0 / 9.0 - r * 0.1);
    let tail = r2 * r * (early + r2 * r2 * late) + r_low * (1.0 - r) + square.1;
    let whole = Wide::ordered_sum(exponent as f64 * LN_2.0, coarse.0);
    let fine = Wide::ordered_sum(r, square.0);
    let high = Wide::ordered_sum(whole.0, fine.0);
    Wide::ordered_sum(
        high.0,
        exponent as f64 * LN_2.1 + coarse.1 + whole.1 + fine.1 + high.1 + tail,
    )
}

/// `None` unless the result is well inside the range of normal floats.
#[inline(always)]
fn wide_exp(x: Wide) -> Option<f64> {
    if x.1.is_nan() || !(-708.0..709.0).contains(&x.0) {
        return None;
    }
    let (steps, count) = nearest(x.0 * (LOG2_E * STEPS as f64));
    let doublings = steps / STEPS as f64;
    let Wide(r, r_low) = Wide::ordered_sum(x.0 - doublings * LN_2.0, x.1 - doublings * LN_2.1);
    let r2 = r * r;
    let late = 1.0 / 24.0 + r * (1.0 / 120.0) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let tail = r2 * (0.5 + r * (1.0 / 6.0) + r2 * late) + r_low;
    let power = POWERS[count as usize % STEPS];
    let linear = Wide::product(power.0, r);
    let high = Wide::ordered_sum(power.0, linear.0);
    let low = power.0 * tail + power.1 * (1.0 + r) + linear.1 + high.1;
    Some((high.0 + low) * power_of_two(count >> STEPS.ilog2()))
}

pub fn exp(x: f64) -> f64 {
    wide_exp(Wide(x, 0.0)).unwrap_or_else(|| x.exp())
}

pub fn ln(x: f64) -> f64 {
    if x.is_normal() && x > 0.0 { wide_ln(x).0 } else { x.ln() }
}

/// A power of whole numbers, if it is so small that no product on the way is rounded.
fn exact_pow(base: f64, exponent: f64) -> Option<f64> {
    if exponent.floor() != exponent || base.floor() != base || !(0.0..64.0).contains(&exponent) {
        return None;
    }
    let (mut power, mut square, mut bits) = (1.0, base, exponent as u8);
    while bits > 0 {
        power *= if bits & 1 == 1 { square } else { 1.0 };
        (square, bits) = (square * square, bits >> 1);
    }
    (power.abs() < (1_u64 << 53) as f64).then_some(power)
}

pub(super) fn pow(base: f64, exponent: f64) -> f64 {
    if exponent == 0.5 && base > 0.0 {
        return base.sqrt();
    } else if let Some(power) = exact_pow(base, exponent) {
        return power;
    }
    let ordinary = || {
        let is_negative = base < 0.0 && float_to_integer(exponent)? % 2 != 0;
        let ln = wide_ln(base.is_normal().then_some(base.abs())?);
        let product = Wide::product(ln.0, exponent);
        let magnitude = wide_exp(Wide(product.0, product.1 + ln.1 * exponent))?;
        Some(if is_negative { -magnitude } else { magnitude })
    };
    ordinary().unwrap_or_else(|| base.powf(exponent))
}
