//! Writes replies. Strings stay where they are, so a reply must be read before the next call.

use rustc_hash::FxHashMap;

use super::protocol::{Refusal, Watch, conversion, reply, tag};
use crate::engine::{Engine, Foreign, Report};
use crate::heap::{Str, Table, Tag, Value, ValueKind, flag};

type Encoded = Result<(), Refusal>;

const HEADER_SIZE: usize = 6;
/// No value takes more.
const MAX_VALUE_SIZE: usize = 10;
/// A buffer that has grown past this is given back.
pub const MAX_KEPT: usize = 1 << 20;

#[derive(Default)]
pub struct Reply {
    bytes: Vec<u8>,
    /// Of the long strings and the names that JavaScript is to copy.
    string_bytes: usize,
}

impl Reply {
    #[inline]
    pub fn start(&mut self, kind: u8, number: u32) {
        if self.bytes.capacity() > MAX_KEPT {
            self.bytes = Vec::new();
        }
        self.bytes.clear();
        self.string_bytes = 0;
        let [a, b, c, d] = number.to_le_bytes();
        self.put::<HEADER_SIZE>([kind, 0, a, b, c, d]);
    }

    /// Sets the reply's number to the fuel spent, with what it costs to copy the reply itself.
    #[inline]
    pub fn set_fuel(&mut self, spent: u64) {
        let copying = self.bytes.len().saturating_sub(32) + self.string_bytes / 16;
        let fuel = (spent + copying as u64).min(i32::MAX as u64) as u32;
        self.bytes[2..HEADER_SIZE].copy_from_slice(&fuel.to_le_bytes());
    }

    /// Gives the reply's address.
    #[inline]
    pub fn finish(&mut self, engine: &Engine) -> usize {
        if engine.foreign.may_have_unused() {
            self.set_flag(reply::HAS_UNUSED);
        }
        self.bytes.as_ptr() as usize
    }

    pub fn kind(&self) -> u8 {
        self.bytes[0]
    }

    pub fn set_flag(&mut self, flag: u8) {
        self.bytes[1] |= flag;
    }

    #[inline]
    pub fn put<const N: usize>(&mut self, bytes: [u8; N]) {
        self.bytes.extend_from_slice(&bytes);
    }

    #[inline]
    pub fn u32(&mut self, number: u32) {
        self.put(number.to_le_bytes());
    }

    #[inline]
    fn tagged(&mut self, tag: u8, number: u32) {
        let [a, b, c, d] = number.to_le_bytes();
        self.put([tag, a, b, c, d]);
    }

    fn text(&mut self, text: &[u8]) {
        self.u32(text.len() as u32);
        self.bytes.extend_from_slice(text);
    }

    /// The traceback, the number of calls, and each one's file, line or 0, and name or "".
    pub fn report(&mut self, report: &Report) {
        self.text(&report.traceback);
        self.u32(report.sites.len() as u32);
        for site in &report.sites {
            self.text(&site.file);
            self.u32(site.line.unwrap_or(0));
            self.text(site.name.as_deref().unwrap_or_default());
        }
    }

    pub fn values(&mut self, engine: &mut Engine, values: &[Value], conversion: u8) -> Encoded {
        self.u32(values.len() as u32);
        let (indices, tables, watch) = Default::default();
        let mut encoder = Encoder { reply: self, engine, conversion, indices, tables, watch };
        encoder.make_room(values.len())?;
        for (index, &value) in values.iter().enumerate() {
            match value.as_table() {
                Some(table) if index == 0 && conversion & conversion::COPY_FIRST != 0 => {
                    encoder.table(table)?;
                }
                _ => encoder.value(value)?,
            }
        }
        let mut index = 0;
        while let Some(&(table, tag, size)) = encoder.tables.get(index) {
            encoder.contents(table, tag, size)?;
            index += 1;
        }
        Ok(())
    }
}

struct Encoder<'a> {
    reply: &'a mut Reply,
    engine: &'a mut Engine,
    conversion: u8,
    /// By address.
    indices: FxHashMap<usize, u32>,
    tables: Vec<(Table, u8, u32)>,
    watch: Watch,
}

fn is_text(string: Str) -> bool {
    string.bytes().is_ascii() || str::from_utf8(string.bytes()).is_ok()
}

/// JavaScript would await an object with this field, and so call the script outside its run's limits.
fn is_then(name: Str, value: Value) -> bool {
    matches!(value.tag(), Tag::Closure | Tag::Native) && name.bytes() == b"then"
}

impl Encoder<'_> {
    #[inline]
    fn wants(&self, conversion: u8) -> bool {
        self.conversion & conversion != 0
    }

    #[inline]
    fn make_room(&mut self, values: usize) -> Encoded {
        let size = values.saturating_mul(MAX_VALUE_SIZE);
        self.reply.bytes.try_reserve(size).map_err(|_| Refusal::TooLarge)
    }

    /// Refers to an object that came earlier, or else gives it the next index.
    fn is_repeat(&mut self, address: usize) -> Result<bool, Refusal> {
        self.indices.try_reserve(1).map_err(|_| Refusal::TooLarge)?;
        let next = self.indices.len() as u32;
        let index = *self.indices.entry(address).or_insert(next);
        if index != next {
            self.reply.tagged(tag::KNOWN, index);
        }
        Ok(index != next)
    }

    fn value(&mut self, value: Value) -> Encoded {
        self.watch.tick(&self.engine.vm)?;
        match value.kind() {
            ValueKind::Nil => self.reply.put([tag::NIL]),
            ValueKind::Boolean(is_true) => self.reply.put([tag::FALSE + u8::from(is_true)]),
            ValueKind::Integer(integer) => self.integer(integer),
            ValueKind::Float(float) => self.wide(tag::FLOAT, float.to_bits()),
            ValueKind::String(string) => return self.string(string, false),
            ValueKind::Table(table)
                if table.metatable.is_none() && !self.wants(conversion::HANDLES) =>
            {
                return self.table(table);
            }
            _ => return self.reference(value),
        }
        Ok(())
    }

    #[inline]
    fn wide(&mut self, tag: u8, bits: u64) {
        self.reply.put([tag]);
        self.reply.put(bits.to_le_bytes());
    }

    #[inline]
    fn integer(&mut self, integer: i64) {
        match i32::try_from(integer) {
            _ if self.wants(conversion::EXACT) => self.wide(tag::INT64, integer as u64),
            Ok(small) => self.reply.tagged(tag::INT32, small as u32),
            Err(_) if integer.unsigned_abs() < 1 << 53 => {
                self.wide(tag::FLOAT, (integer as f64).to_bits());
            }
            Err(_) => self.wide(tag::INT64, integer as u64),
        }
    }

    fn string(&mut self, string: Str, is_name: bool) -> Encoded {
        if is_name || !string.is_short() {
            // As a name it may have another form than as a value. Addresses are even.
            if self.is_repeat(string.address() + usize::from(is_name))? {
                return Ok(());
            }
            // Long strings may share their bytes in Lua, but their copies do not.
            let total = self.reply.string_bytes.checked_add(string.len());
            let total = total.filter(|&total| total <= self.engine.vm.heap.memory_limit());
            self.reply.string_bytes = total.ok_or(Refusal::TooLarge)?;
            self.reply.put([tag::REMEMBER]);
        }
        // JavaScript is quicker to check a long string, which it has to decode anyway.
        let may_be_text = || !string.is_short() || is_text(string);
        let is_text = is_name || (!self.wants(conversion::BYTES) && may_be_text());
        self.reply.tagged(if is_text { tag::TEXT } else { tag::BYTES }, string.len);
        self.reply.u32(string.data as u32);
        Ok(())
    }

    /// The tag for a table, and its number of pairs.
    fn classify(&mut self, table: Table) -> Result<(u8, u32), Refusal> {
        let (mut count, mut names, mut indices, mut highest) = (0, 0, 0, 0);
        for (key, value) in table.pairs() {
            self.watch.tick(&self.engine.vm)?;
            count += 1;
            match key.kind() {
                ValueKind::Integer(index @ 1..) => {
                    (indices, highest) = (indices + 1, index.max(highest))
                }
                ValueKind::String(name) if is_text(name) && !is_then(name, value) => names += 1,
                _ => {}
            }
        }
        let is_list = indices == count && highest == i64::from(count);
        if is_list && (count > 0 || table.header.has(flag::LIST)) {
            Ok((tag::LIST, count))
        } else {
            Ok((if names == count { tag::RECORD } else { tag::MAP }, count))
        }
    }

    fn table(&mut self, table: Table) -> Encoded {
        if !self.is_repeat(table.address())? {
            let (tag, size) = self.classify(table)?;
            self.tables.try_reserve(1).map_err(|_| Refusal::TooLarge)?;
            self.tables.push((table, tag, size));
            self.reply.tagged(tag, size);
        }
        Ok(())
    }

    fn reference(&mut self, value: Value) -> Encoded {
        if value.tag() == Tag::LightUserdata && value.bits() == 0 {
            self.reply.put([tag::NULL]);
        } else if let Some(id) = Foreign::identify(value) {
            self.reply.tagged(tag::HOST_OBJECT, id.number);
        } else {
            let number = self.engine.anchors.hold(&mut self.engine.vm, value)?;
            self.reply.tagged(tag::HANDLE, number);
            self.reply.put([match value.tag() {
                Tag::Table => 0,
                Tag::Closure | Tag::Native => 1,
                Tag::Thread => 2,
                _ => 3,
            }]);
        }
        Ok(())
    }

    fn contents(&mut self, table: Table, tag: u8, size: u32) -> Encoded {
        self.make_room(size as usize * if tag == tag::LIST { 1 } else { 2 })?;
        if tag == tag::LIST {
            return (1..=size).try_for_each(|index| self.value(table.get_integer(index.into())));
        }
        table.pairs().try_for_each(|(key, value)| {
            match key.as_string() {
                Some(name) if tag == tag::RECORD => self.string(name, true)?,
                _ => self.value(key)?,
            }
            self.value(value)
        })
    }
}
