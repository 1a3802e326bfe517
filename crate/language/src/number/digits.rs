//! The exact decimal digits of a float. `core::fmt` has them too, in thirty times the code.

use super::decompose;

/// Each limb of a big number holds this many digits.
const LIMB_DIGITS: usize = 9;
const LIMB: u64 = 10_u64.pow(LIMB_DIGITS as u32);

/// The number `0.digits * 10^point`, whose first digit is not zero. Zero has no digits.
pub(super) struct Decimal {
    digits: Vec<u8>,
    pub point: i32,
}

fn multiply(limbs: &mut Vec<u32>, factor: u64, mut carry: u64) {
    for limb in limbs.iter_mut() {
        carry += u64::from(*limb) * factor;
        (*limb, carry) = ((carry % LIMB) as u32, carry / LIMB);
    }
    while carry != 0 {
        limbs.push((carry % LIMB) as u32);
        carry /= LIMB;
    }
}

impl Decimal {
    /// Of the magnitude of a finite float.
    pub fn of(float: f64) -> Self {
        if float == 0.0 {
            return Self { digits: Vec::new(), point: 1 };
        }
        let (mantissa, exponent) = decompose(float);
        let mut limbs = Vec::with_capacity(16);
        multiply(&mut limbs, 1, mantissa);
        // Dividing by two is multiplying by five, and moving the point.
        let (base, most) = if exponent < 0 { (5_u64, 13) } else { (2, 30) };
        let mut left = exponent.unsigned_abs();
        while left > 0 {
            multiply(&mut limbs, base.pow(left.min(most)), 0);
            left -= left.min(most);
        }
        let mut digits = vec![0; limbs.len() * LIMB_DIGITS];
        for (mut limb, place) in limbs.into_iter().zip(digits.chunks_mut(LIMB_DIGITS)) {
            for digit in place {
                (*digit, limb) = ((limb % 10) as u8, limb / 10);
            }
        }
        while digits.pop_if(|digit| *digit == 0).is_some() {}
        digits.reverse();
        Self { point: digits.len() as i32 + exponent.min(0), digits }
    }

    /// Keeps `count` digits, with ties to even.
    pub fn round(&mut self, count: i32) {
        let Ok(count) = usize::try_from(count) else { return self.digits.clear() };
        let Some((&first, rest)) = self.digits.get(count..).and_then(<[u8]>::split_first) else {
            return;
        };
        let is_odd = self.digit(count as i32 - 1) % 2 == 1;
        let goes_up = first > 5 || (first == 5 && (is_odd || rest.iter().any(|&it| it != 0)));
        self.digits.truncate(count);
        if goes_up {
            while self.digits.pop_if(|digit| *digit == 9).is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => (self.digits, self.point) = (vec![1], self.point + 1),
            }
        }
    }

    fn digit(&self, index: i32) -> u8 {
        self.digits.get(index as usize).copied().unwrap_or(0)
    }

    /// Writes the digits with a point after `point` of them, and `decimals` more after that.
    pub fn write(&self, out: &mut Vec<u8>, point: i32, decimals: i32) {
        for index in (point - 1).min(0)..point + decimals {
            if index == point {
                out.push(b'.');
            }
            out.push(b'0' + self.digit(index));
        }
    }
}
