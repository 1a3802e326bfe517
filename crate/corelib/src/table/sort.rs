//! `sort`: a median-of-three quicksort, so that ties and bad comparators end as in real Lua.
//!
//! Stretches whose order nothing can observe go to the standard sort, and those that keep splitting
//! badly go to a heapsort.

use super::{READ_AND_WRITE, list};
use crate::heap::{Event, Tag, Value};
use crate::vm::{Call, Error, Outcome, Result};

/// The slots that hold items while Lua runs.
const PIVOT: usize = 3;
const LEFT: usize = 4;
const RIGHT: usize = 5;

/// The standard sort cannot pause, so it gets no more items than this, and no longer strings.
const MAX_UNOBSERVED: i64 = 1 << 13;
const MAX_UNOBSERVED_STRING: usize = 256;
/// A range up to this long is always split, as real Lua splits it.
const SMALL: i64 = 100;

pub fn sort(call: Call) -> Outcome {
    let (list, comparator) = (list::check(call, 1, READ_AND_WRITE)?, call.arg(2));
    let sorter = Sorter { call, list, comparator };
    if list::plain(list).is_some_and(|table| sorter.sort_unobserved(1, table.border())) {
        return call.ret_none();
    }
    call.spawn(async move {
        let len = list::length(call, list).await?;
        if len > 1 {
            call.check(len < i32::MAX.into(), 1, "array too big")?;
            call.optional(2, Call::function)?;
            call.resize(RIGHT)?;
            sorter.quicksort(len).await?;
        }
        call.ret_none()
    })
}

/// Polling a future costs more than all the rest of a raw load or store, so these try without one.
macro_rules! load {
    ($sorter:ident, $index:expr, $slot:expr) => {
        if !$sorter.load_raw($index, $slot) {
            $sorter.load($index, $slot).await?;
        }
    };
}

macro_rules! store {
    ($sorter:ident, $stores:expr) => {
        if !$sorter.store_both_raw($stores) {
            $sorter.store($stores).await?;
        }
    };
}

/// What the comparator says of two values. It too seldom needs a future.
macro_rules! ask {
    ($sorter:ident, $left:expr, $right:expr) => {
        match $sorter.call.begin_test($sorter.comparator, $left, $right) {
            Some(answer) => answer,
            None => $sorter.answer().await,
        }
    };
}

#[derive(Clone, Copy)]
struct Sorter {
    call: Call,
    list: Value,
    comparator: Value,
}

impl Sorter {
    /// Sorts a range at once if there is no comparator, and its ties are all identical values.
    fn sort_unobserved(mut self, first: i64, last: i64) -> bool {
        if !self.comparator.is_nil() || last - first >= MAX_UNOBSERVED {
            return false;
        }
        let items = self.list.as_table().and_then(|table| list::stretch(table, first, last));
        let Some(items @ &mut [sample, ..]) = items else { return false };
        let is_ordinary = |item: &Value| match (item.as_float(), item.as_string()) {
            _ if item.tag() != sample.tag() => false,
            (Some(float), _) => !float.is_nan() && float.to_bits() != (-0.0_f64).to_bits(),
            (_, Some(string)) => string.len() <= MAX_UNOBSERVED_STRING,
            _ => item.tag() == Tag::Integer,
        };
        if !items.iter().all(is_ordinary) {
            return false;
        }
        self.call.spend(items.len() * 2 * items.len().ilog2() as usize);
        let table = self.list.as_table().filter(|_| sample.tag() == Tag::String);
        if table.is_some_and(|table| self.call.heap.before_reordering(table).is_err()) {
            return false;
        }
        // Floats are in the order of their bits, once the negative ones are turned around.
        let magnitude = if sample.tag() == Tag::Float { i64::MAX } else { 0 };
        let key = |item: &Value| item.bits() as i64 ^ (item.bits() as i64 >> 63 & magnitude);
        items.sort_unstable_by(|left, right| match (table, left.as_string(), right.as_string()) {
            (Some(_), Some(left), Some(right)) => left.compare(right),
            _ => key(left).cmp(&key(right)),
        });
        true
    }

    #[inline(always)]
    fn raw_item<'a>(&self, index: i64) -> Option<&'a mut Value> {
        self.list.as_table()?.item(index).filter(|item| !item.is_nil())
    }

    #[inline(always)]
    fn load_raw(&self, index: i64, slot: usize) -> bool {
        self.raw_item(index).map(|item| self.call.set_slot(slot, *item)).is_some()
    }

    async fn load(&self, index: i64, slot: usize) -> Result<()> {
        if !self.load_raw(index, slot) {
            self.call.set_slot(slot, list::get(self.call, self.list, index).await?);
        }
        Ok(())
    }

    #[inline(always)]
    fn store_raw(&self, index: i64, slot: usize) -> bool {
        let (mut call, value) = (self.call, self.call.slot(slot));
        let (Some(item), Some(object)) = (self.raw_item(index), self.list.as_object()) else {
            return false;
        };
        *item = value;
        call.heap.barrier(object, value);
        true
    }

    fn store_both_raw(&self, [first, second]: [(i64, usize); 2]) -> bool {
        self.raw_item(second.0).is_some()
            && self.store_raw(first.0, first.1)
            && self.store_raw(second.0, second.1)
    }

    async fn store(&self, stores: [(i64, usize); 2]) -> Result<()> {
        for (index, slot) in stores {
            if !self.store_raw(index, slot) {
                self.call.set(self.list, index.into(), self.call.slot(slot)).await?;
            }
        }
        Ok(())
    }

    /// Whether the item in one slot must come before that in another.
    async fn precedes(&self, left: usize, right: usize) -> Result<bool> {
        let call = self.call;
        if self.comparator.is_nil() {
            call.spend(4);
            call.breathe().await;
            return call.compare(Event::Lt, call.slot(left), call.slot(right)).await;
        }
        Ok(ask!(self, call.slot(left), call.slot(right)))
    }

    async fn answer(&self) -> bool {
        self.call.resumption().await;
        self.call.pop().is_truthy()
    }

    /// Swaps the item in `LEFT`, which is from `held`, with that at `other` if they are not in the
    /// wanted order. Says whether it did.
    async fn order(&self, held: i64, other: i64, held_goes_first: bool) -> Result<bool> {
        load!(self, other, RIGHT);
        let (early, late) = if held_goes_first { (LEFT, RIGHT) } else { (RIGHT, LEFT) };
        let is_swapped = match self.comparator.is_nil() {
            true => self.precedes(late, early).await?,
            false => ask!(self, self.call.slot(late), self.call.slot(early)),
        };
        if is_swapped {
            store!(self, [(held, RIGHT), (other, LEFT)]);
        }
        Ok(is_swapped)
    }

    async fn quicksort(&self, len: i64) -> Result<()> {
        let mut pending = Vec::new();
        // A range, and how many more lopsided splits it may have.
        let mut next = Some((1, len, len.ilog2()));
        while let Some((low, high, patience)) = next.take().or_else(|| pending.pop()) {
            let span = high - low;
            if span < 1 || (self.comparator.is_nil() && self.sort_unobserved(low, high)) {
                self.call.breathe().await;
                continue;
            }
            if patience == 0 && span > SMALL {
                self.heapsort(low, high).await?;
                continue;
            }
            load!(self, low, LEFT);
            self.order(low, high, true).await?;
            if span == 1 {
                continue;
            }
            let mut middle = (low + high) / 2;
            if span > SMALL && patience < len.ilog2() {
                middle += (high * 0x9e37_79b1 + low) % (span / 2) - span / 4;
            }
            load!(self, middle, LEFT);
            if !self.order(middle, low, false).await? {
                self.order(middle, high, true).await?;
            }
            if span == 2 {
                continue;
            }
            let split = self.partition(low, middle, high).await?;
            let (below, above) = (split - low, high - split);
            let is_lopsided = below.max(above) / 128 > below.min(above);
            let patience = patience.saturating_sub(is_lopsided.into());
            let (lower, upper) = ((low, split - 1, patience), (split + 1, high, patience));
            let (smaller, larger) = if below < above { (lower, upper) } else { (upper, lower) };
            pending.push(larger);
            next = Some(smaller);
        }
        Ok(())
    }

    /// Gives the place where the pivot ends up. The items at both ends are already on their sides.
    async fn partition(&self, low: i64, middle: i64, high: i64) -> Result<i64> {
        let mut call = self.call;
        load!(self, middle, PIVOT);
        load!(self, high - 1, LEFT);
        store!(self, [(middle, LEFT), (high - 1, PIVOT)]);
        let (mut left, mut right, mut is_rising) = (low, high - 1, true);
        loop {
            let (index, slot) = if is_rising { (left + 1, LEFT) } else { (right - 1, RIGHT) };
            *(if is_rising { &mut left } else { &mut right }) = index;
            load!(self, index, slot);
            let (first, second) = if is_rising { (LEFT, PIVOT) } else { (PIVOT, RIGHT) };
            let (a, b) = (call.slot(first), call.slot(second));
            let is_in_place = if !self.comparator.is_nil() {
                ask!(self, a, b)
            } else if let Some(is_less) = call.order_in_time(false, a, b)?
                && !call.spend(2)
            {
                is_less
            } else {
                self.precedes(first, second).await?
            };
            if is_in_place {
                if if is_rising { left == high - 1 } else { right < left } {
                    return Err(Error::message("invalid order function for sorting"));
                }
                continue;
            }
            is_rising = !is_rising;
            if is_rising && right < left {
                store!(self, [(high - 1, LEFT), (left, PIVOT)]);
                return Ok(left);
            } else if is_rising {
                store!(self, [(left, RIGHT), (right, LEFT)]);
            }
        }
    }

    async fn heapsort(&self, low: i64, high: i64) -> Result<()> {
        let mut len = high - low + 1;
        let mut unordered = len / 2;
        while len > 1 {
            if unordered > 0 {
                unordered -= 1;
            } else {
                len -= 1;
                self.load(low, LEFT).await?;
                self.load(low + len, RIGHT).await?;
                self.store([(low, RIGHT), (low + len, LEFT)]).await?;
            }
            let mut parent = unordered;
            while 2 * parent + 1 < len {
                let mut child = 2 * parent + 1;
                if child + 1 < len {
                    self.load(low + child, LEFT).await?;
                    self.load(low + child + 1, RIGHT).await?;
                    child += i64::from(self.precedes(LEFT, RIGHT).await?);
                }
                self.load(low + child, LEFT).await?;
                if !self.order(low + child, low + parent, true).await? {
                    break;
                }
                parent = child;
            }
        }
        Ok(())
    }
}
