//! `exp`, `ln` and `pow` with some 15 spare bits, so that they nearly always round correctly.
//!
//! The C libraries under real Lua do too, but Rust's for WebAssembly is off in the last digit for one
//! argument in ten, `exp(1)` among them. Extreme arguments are left to it.

use std::f64::consts::LOG2_E;

use super::float_to_integer;

/// A sum whose second term is far smaller than the first.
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

    const fn product(a: f64, b: f64) -> Self {
        let (a_high, b_high) = (leading_bits(a, 26), leading_bits(b, 26));
        let (a_low, b_low) = (a - a_high, b - b_high);
        Self(a * b, a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low)
    }

    #[inline(always)]
    const fn rounded(self) -> f64 {
        self.0 + self.1
    }

    /// With only this many bits in the first term, so that products of it are exact.
    #[inline(always)]
    const fn shortened(self, bits: u32) -> Self {
        let high = leading_bits(self.rounded(), bits);
        Self(high, self.0 - high + self.1)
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
/// A step is this much in the bits of a float.
const STEP_BITS: u64 = (1 << 52) / STEPS as u64;
const FIRST_STEP: u64 = 0.75_f64.to_bits();

/// Its first term has so few bits that a multiple of it is exact.
const LN_2: Wide = slow_ln(0.5).shortened(36);

/// For each step from 0.75 to 1.5: its inverse to 26 bits, and minus the logarithm of that.
static LOGARITHMS: [(f64, Wide); STEPS + 1] = {
    let (mut table, mut index) = ([(0.0, Wide(0.0, 0.0)); _], 0);
    while index <= STEPS {
        let inverse = leading_bits(1.0 / f64::from_bits(FIRST_STEP + index as u64 * STEP_BITS), 26);
        table[index] = (inverse, slow_ln(1.0 - inverse));
        index += 1;
    }
    table
};

/// `2^(index / STEPS)`, with a first term of 26 bits.
static POWERS: [Wide; STEPS] = {
    let (mut table, mut index) = ([Wide(1.0, 0.0); _], 0);
    while index < STEPS {
        let x = slow_ln(0.5).times(Wide(index as f64 / STEPS as f64, 0.0));
        let mut n = 30.0;
        while n > 0.0 {
            (table[index], n) = (Wide(1.0, 0.0).plus(table[index].times(x).over(n)), n - 1.0);
        }
        table[index] = table[index].shortened(26);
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
    let offset = x.to_bits().wrapping_sub(FIRST_STEP);
    let exponent = offset as i64 >> 52;
    let mantissa = f64::from_bits((x.to_bits() as i64 - (exponent << 52)) as u64);
    let (inverse, coarse) = LOGARITHMS[((offset % (1 << 52) + STEP_BITS / 2) / STEP_BITS) as usize];
    let leading = f64::from_bits(mantissa.to_bits() >> 27 << 27);
    let exact = Wide(leading * inverse - 1.0, (mantissa - leading) * inverse);
    let (r, Wide(r_high, r_low)) = (exact.rounded(), exact.shortened(26));
    let square = Wide(-0.5 * r_high * r_high, -0.5 * r_low * (r + r_high));
    // The terms are paired, so that short chains of products run side by side.
    let r2 = r * r;
    let early = 1.0 / 3.0 - r * 0.25 + r2 * (0.2 - r * (1.0 / 6.0));
    let late = 1.0 / 7.0 - r * 0.125 + r2 * (1.0 / 9.0 - r * 0.1);
    let tail = r2 * r * (early + r2 * r2 * late);
    let whole = Wide::ordered_sum(exponent as f64 * LN_2.0, coarse.0);
    let fine = Wide::ordered_sum(r_high, square.0);
    let high = Wide::ordered_sum(whole.0, fine.0);
    let low = exponent as f64 * LN_2.1 + coarse.1 + whole.1 + (r_low + square.1);
    Wide(high.0, low + (fine.1 + high.1) + tail)
}

/// `None` unless the result is well inside the range of normal floats.
#[inline(always)]
fn wide_exp(x: Wide) -> Option<f64> {
    if x.1.is_nan() || !(-708.0..709.0).contains(&x.0) {
        return None;
    }
    let (steps, count) = nearest(x.0 * (LOG2_E * STEPS as f64));
    let rest = Wide(x.0 - steps * (LN_2.0 / STEPS as f64), x.1 - steps * (LN_2.1 / STEPS as f64));
    let r = rest.rounded();
    let Wide(r_high, r_low) = rest.shortened(26);
    let r2 = r * r;
    let late = 1.0 / 24.0 + r * (1.0 / 120.0) + r2 * (1.0 / 720.0 + r * (1.0 / 5040.0));
    let tail = r2 * (0.5 + r * (1.0 / 6.0) + r2 * late);
    let power = POWERS[count as usize % STEPS];
    let high = Wide::ordered_sum(power.0, power.0 * r_high);
    let low = (power.0 + power.1) * tail + (power.0 * r_low + power.1 * (1.0 + r) + high.1);
    let doubled = ((high.0 + low).to_bits() as i64) + (i64::from(count >> STEPS.ilog2()) << 52);
    Some(f64::from_bits(doubled as u64))
}

pub fn exp(x: f64) -> f64 {
    wide_exp(Wide(x, 0.0)).unwrap_or_else(|| x.exp())
}

pub fn ln(x: f64) -> f64 {
    if x.is_normal() && x > 0.0 { wide_ln(x).rounded() } else { x.ln() }
}

/// A power of whole numbers, if it is so small that no product on the way is rounded.
#[inline(always)]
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
        let ln = wide_ln(base.is_normal().then_some(base.abs())?).shortened(26);
        let high = leading_bits(exponent, 26);
        let magnitude = wide_exp(Wide(ln.0 * high, ln.0 * (exponent - high) + ln.1 * exponent))?;
        Some(if is_negative { -magnitude } else { magnitude })
    };
    ordinary().unwrap_or_else(|| base.powf(exponent))
}
