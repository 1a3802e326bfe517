//! `concat`.

use super::list;
use crate::heap::{Event, Table, Value};
use crate::paced::STRIDE;
use crate::vm::{Buffer, Call, Error, Outcome, Result};

struct Joiner {
    call: Call,
    output: Buffer,
    separator: &'static [u8],
    /// The index of the next item, if there is one.
    next: Option<i64>,
    last: i64,
}

pub fn concat(call: Call) -> Outcome {
    let list = list::check(call, 1, &[Event::Index, Event::Len])?;
    let mut joiner = None;
    if let Some(table) = list::plain(list) {
        let joiner = joiner.insert(Joiner::new(call, table.border())?);
        if joiner.add_raw_items(list)?.is_none() {
            return call.ret_string(&*joiner.output);
        }
    }
    call.spawn(async move {
        let mut joiner = match joiner {
            Some(joiner) => joiner,
            None => Joiner::new(call, list::length(call, list).await?)?,
        };
        while let Some(index) = joiner.add_raw_items(list)? {
            joiner.add(index, list::get(call, list, index).await?)?;
        }
        call.ret_string(&*joiner.output)
    })
}

impl Joiner {
    fn new(call: Call, len: i64) -> Result<Self> {
        let separator = call.optional(2, Call::bytes)?.unwrap_or(&[]);
        let (first, last) = (call.integer_or(3, 1)?, call.integer_or(4, len)?);
        let next = (first <= last).then_some(first);
        Ok(Self { call, output: Buffer::new(call), separator, next, last })
    }

    /// Goes on while there is fuel and the list has the items itself. Gives the next index.
    fn add_raw_items(&mut self, list: Value) -> Result<Option<i64>> {
        while let (Some(table), Some(first)) = (list.as_table(), self.next) {
            let index = self.add_strings(table, first)?;
            let value = table.get_integer(index);
            if value.is_nil() || self.call.heap.fuel.left < 0 {
                break;
            }
            self.add(index, value)?;
        }
        Ok(self.next)
    }

    /// Adds a run of strings from the array part, short of the last item. Gives the next index.
    #[inline(always)]
    fn add_strings(&mut self, table: Table, first: i64) -> Result<i64> {
        let (before, mut index) = (self.output.len(), first);
        let end = self.last.min(first.saturating_add(STRIDE as i64));
        while index < end
            && self.output.len() - before < STRIDE
            && let Some(string) = table.item(index).and_then(|item| item.as_string())
        {
            self.output.extend_inline(string.bytes())?;
            if !self.separator.is_empty() {
                self.output.extend_inline(self.separator)?;
            }
            index += 1;
        }
        self.next = Some(index);
        self.call.spend((index - first) as usize + (self.output.len() - before) / 8);
        Ok(index)
    }

    fn add(&mut self, index: i64, value: Value) -> Result<()> {
        let before = self.output.len();
        match value.as_string() {
            Some(string) => self.output.extend(string.bytes())?,
            None => self.add_number(index, value)?,
        }
        self.next = (index < self.last).then(|| index + 1);
        if self.next.is_some() && !self.separator.is_empty() {
            self.output.extend(self.separator)?;
        }
        self.call.spend(2 + (self.output.len() - before) / 8);
        Ok(())
    }

    #[inline(never)]
    fn add_number(&mut self, index: i64, value: Value) -> Result<()> {
        let number = value.as_number().ok_or_else(|| {
            let name = value.type_name();
            Error::message(format!("invalid value ({name}) at index {index} in table for 'concat'"))
        })?;
        self.call.spend(10);
        Ok(self.output.extend(self.call.numeral(number).as_bytes())?)
    }
}
