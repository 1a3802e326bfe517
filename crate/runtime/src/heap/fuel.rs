//! The countdown to the VM's next safe point.

use super::string::MIN_TIMED;
use super::{Allocated, Str, Table, Value, deadline};

#[derive(Default)]
pub struct Fuel {
    /// Loops and calls subtract from this, and stop at a safe point once it is negative.
    pub left: i32,
    /// What `interrupt` took away.
    banked: i32,
    granted: i32,
    spent_earlier: u64,
    /// How many empty items `next` has passed at the start of tables.
    pub(super) passed_over: usize,
    /// A table that the next safe point is to rid of its array part: see `Table::pay_for_gap`.
    pub(super) drained: Option<Table>,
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

    /// Pays for comparing a value with another, which takes time only for a long string. Says
    /// whether it is so long that `Str::compare_in_time` must do it.
    #[inline]
    pub fn spend_to_compare(&mut self, value: Value) -> bool {
        value.as_string().filter(|string| !string.is_short()).is_some_and(|string| {
            self.spend(string.len() / 64);
            string.len() >= MIN_TIMED
        })
    }

    /// Pays for looking a key up, and does whatever part of that could outlast the time limit.
    /// Gives an equal key, which is quick to look up in this table.
    #[inline]
    pub fn spend_on_key(&mut self, table: Table, key: Value) -> Allocated<Value> {
        match key.as_string().filter(|key| !key.is_short()) {
            Some(key) => self.spend_on_long(table, key).map(Value::from),
            None => Ok(key),
        }
    }

    #[inline(never)]
    fn spend_on_long(&mut self, table: Table, key: Str) -> Allocated<Str> {
        if !self.spend_to_compare(key.into()) {
            return Ok(key);
        }
        deadline::spend(key.len())?;
        key.hash_long(deadline::spend)?;
        if table.shape.is_some() { Ok(key) } else { table.dictionary().own_copy(key) }
    }

    /// `a % b`, which takes many divisions when the two are far apart in size.
    #[inline]
    pub fn float_mod(&mut self, a: f64, b: f64) -> f64 {
        if a.abs() > b.abs() * 1e30 {
            self.spend(16);
        }
        crate::number::float_mod(a, b)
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
