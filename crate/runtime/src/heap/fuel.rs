//! The countdown to the VM's next safe point.

use super::Value;

#[derive(Debug, Default)]
pub struct Fuel {
    /// Loops and calls subtract from this, and stop at a safe point once it is negative.
    pub left: i32,
    /// What `interrupt` took away.
    banked: i32,
    granted: i32,
    spent_earlier: u64,
}

impl Fuel {
    /// Far from overflow, however much one operation spends.
    pub const MAX: i32 = 1 << 30;

    pub fn refill(&mut self, amount: u32) {
        self.spent_earlier = self.spent();
        self.granted = amount.min(Self::MAX as u32) as i32;
        self.left = self.granted;
        self.banked = 0;
    }

    /// All that this state has ever spent.
    pub fn spent(&self) -> u64 {
        self.spent_earlier + (i64::from(self.granted) - self.balance()) as u64
    }

    #[inline]
    pub fn spend(&mut self, amount: usize) {
        let amount = amount.min(Self::MAX as usize) as i32;
        self.left = self.left.saturating_sub(amount).max(-Self::MAX);
    }

    /// Pays for comparing a value with another, which takes time only for a long string.
    #[inline]
    pub fn spend_to_compare(&mut self, value: Value) {
        if let Some(string) = value.as_string().filter(|string| !string.is_short()) {
            self.spend(string.len() / 64);
        }
    }

    /// Brings the next safe point forward, at no cost to the run.
    pub fn interrupt(&mut self) {
        if self.left >= 0 {
            self.banked += self.left + 1;
            self.left = -1;
        }
    }

    /// Undoes `interrupt`.
    pub fn resume(&mut self) {
        self.left += std::mem::take(&mut self.banked);
    }

    pub fn is_exhausted(&self) -> bool {
        self.balance() < 0
    }

    fn balance(&self) -> i64 {
        i64::from(self.left) + i64::from(self.banked)
    }
}
