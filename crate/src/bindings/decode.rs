//! Makes Lua values from a message.

use super::protocol::{Refusal, Watch, tag};
use crate::engine::{Engine, ForeignId};
use crate::heap::{StoreError, Table, Value, flag};

type Decoded<T> = Result<T, Refusal>;

struct Decoder<'a> {
    engine: &'a mut Engine,
    input: &'a [u8],
    /// With its tag and size, if it is a table.
    known: Vec<(Value, u8, u32)>,
    watch: Watch,
}

/// Replaces `values`. Nothing keeps them alive.
pub fn decode(engine: &mut Engine, input: &[u8], values: &mut Vec<Value>) -> Decoded<()> {
    let mut decoder = Decoder { engine, input, known: Vec::new(), watch: Watch::default() };
    values.clear();
    for _ in 0..decoder.u32() {
        values.push(decoder.value()?);
    }
    let mut index = 0;
    while let Some(&(value, tag, size)) = decoder.known.get(index) {
        if let Some(table) = value.as_table() {
            decoder.fill(table, tag, size).map_err(|error| match error {
                Refusal::Key(_) => Refusal::Key(index as u32),
                other => other,
            })?;
        }
        index += 1;
    }
    Ok(())
}

impl<'a> Decoder<'a> {
    #[inline]
    fn take<const N: usize>(&mut self) -> [u8; N] {
        let (bytes, rest) = self.input.split_first_chunk().expect("the message is whole");
        self.input = rest;
        *bytes
    }

    #[inline]
    fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.take())
    }

    fn remember(&mut self, value: Value, tag: u8, size: u32) -> Decoded<Value> {
        self.known.try_reserve(1).map_err(|_| Refusal::Memory)?;
        self.known.push((value, tag, size));
        Ok(value)
    }

    fn string(&mut self) -> Decoded<Value> {
        let len = self.u32() as usize;
        let (bytes, rest) = self.input.split_at(len);
        self.input = rest;
        Ok(self.engine.vm.string(bytes)?.into())
    }

    fn value(&mut self) -> Decoded<Value> {
        let [tag] = self.take();
        Ok(match tag {
            tag::NIL => Value::NIL,
            tag::FALSE | tag::TRUE => (tag == tag::TRUE).into(),
            tag::NULL => Value::light_userdata(0),
            tag::INT32 => i64::from(self.u32() as i32).into(),
            tag::INT64 => i64::from_le_bytes(self.take()).into(),
            tag::FLOAT => f64::from_le_bytes(self.take()).into(),
            tag::TEXT | tag::BYTES => self.string()?,
            tag::REMEMBER => {
                let [tag] = self.take();
                let string = self.string()?;
                self.remember(string, tag, 0)?
            }
            _ => {
                let number = self.u32();
                self.numbered(tag, number)?
            }
        })
    }

    fn numbered(&mut self, tag: u8, number: u32) -> Decoded<Value> {
        let [convention] = if tag == tag::HOST_FUNCTION { self.take() } else { [0] };
        let Engine { vm, anchors, foreign, .. } = self.engine;
        let table = match tag {
            tag::KNOWN => return Ok(self.known[number as usize].0),
            tag::HANDLE => return Ok(anchors.get(number)),
            tag::HOST_OBJECT => return Ok(foreign.object(vm, number)?),
            tag::HOST_FUNCTION => {
                return Ok(foreign.function(vm, ForeignId { number, convention })?);
            }
            tag::LIST => {
                let mut list = vm.heap.table_with_capacity(number as usize, 0)?;
                list.header.flags |= flag::LIST;
                list
            }
            _ => vm.heap.table_with_capacity(0, number as usize)?,
        };
        self.remember(table.into(), tag, number)
    }

    fn fill(&mut self, table: Table, tag: u8, size: u32) -> Decoded<()> {
        for index in 1..=i64::from(size) {
            self.watch.tick(&self.engine.vm)?;
            let key = if tag == tag::LIST { index.into() } else { self.value()? };
            let value = self.value()?;
            if tag == tag::MAP && !table.get(key).is_nil() {
                return Err(Refusal::Key(0));
            }
            table.set(&mut self.engine.vm.heap, key, value).map_err(|error| match error {
                StoreError::OutOfMemory => Refusal::Memory,
                StoreError::NilKey | StoreError::NanKey => Refusal::Key(0),
            })?;
        }
        Ok(())
    }
}
