//! Checking a native's arguments, with real Lua's messages. Arguments are numbered from 1.

use super::{Call, Error, Result, ThreadRef};
use crate::heap::{Str, Table, Tag, Value};
use crate::number::Number;

/// Names and options are copied into messages, where neither time nor memory is limited.
const MAX_C_STRING: usize = 1 << 20;

/// A string up to its first zero byte, or as much as any name can need.
pub fn c_string(bytes: &[u8]) -> &[u8] {
    bytes[..bytes.len().min(MAX_C_STRING)].split(|&byte| byte == 0).next().unwrap_or_default()
}

impl Call {
    /// "bad argument #number to 'name' (expected expected, got ...)"
    #[cold]
    pub fn type_error(self, number: usize, expected: &str) -> Error {
        let got = match self.arg(number) {
            _ if number > self.count() => b"no value",
            value => match self.declared_type_name(value) {
                Some(name) => name,
                None if value.tag() == Tag::LightUserdata => b"light userdata",
                None => value.type_name().as_bytes(),
            },
        };
        Error::argument(number, [expected.as_bytes(), b" expected, got ", got].concat())
    }

    #[inline]
    pub fn check(self, holds: bool, number: usize, message: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::argument(number, message)) }
    }

    /// Any value, even nil, as long as it was passed.
    #[inline]
    pub fn any(self, number: usize) -> Result<Value> {
        self.check(number <= self.count(), number, "value expected")?;
        Ok(self.arg(number))
    }

    /// `None` for nil or nothing, and otherwise what `read` makes of the argument.
    #[inline]
    pub fn optional<T>(
        self,
        number: usize,
        read: fn(Self, usize) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.arg(number).is_nil() { Ok(None) } else { read(self, number).map(Some) }
    }

    #[inline]
    pub fn integer(self, number: usize) -> Result<i64> {
        self.arg(number).as_integer().map_or_else(|| self.coerced_integer(number), Ok)
    }

    #[inline(never)]
    fn coerced_integer(self, number: usize) -> Result<i64> {
        let integer = self.number(number)?.to_integer();
        integer.ok_or_else(|| Error::argument(number, "number has no integer representation"))
    }

    #[inline]
    pub fn integer_or(self, number: usize, default: i64) -> Result<i64> {
        Ok(self.optional(number, Self::integer)?.unwrap_or(default))
    }

    #[inline]
    pub fn number(self, number: usize) -> Result<Number> {
        self.arg(number).as_number().map_or_else(|| self.coerced_number(number), Ok)
    }

    #[inline(never)]
    fn coerced_number(mut self, number: usize) -> Result<Number> {
        let value = self.arg(number);
        self.to_number(value).ok_or_else(|| self.type_error(number, "number"))
    }

    #[inline]
    pub fn float(self, number: usize) -> Result<f64> {
        self.number(number).map(Number::to_float)
    }

    /// A number becomes a string, in its slot too.
    #[inline]
    pub fn str(self, number: usize) -> Result<Str> {
        self.arg(number).as_string().map_or_else(|| self.coerced_string(number), Ok)
    }

    #[inline(never)]
    fn coerced_string(mut self, number: usize) -> Result<Str> {
        let value =
            self.arg(number).as_number().ok_or_else(|| self.type_error(number, "string"))?;
        let text = self.numeral(value);
        let string = self.string(text.as_bytes())?;
        self.set_slot(number, string);
        Ok(string)
    }

    /// The bytes last as long as the argument stays in its slot.
    #[inline]
    pub fn bytes(self, number: usize) -> Result<&'static [u8]> {
        self.str(number).map(Str::bytes)
    }

    /// As `bytes`, but only as much as C would see.
    pub fn c_bytes(mut self, number: usize) -> Result<&'static [u8]> {
        let bytes = self.bytes(number)?;
        self.heap.fuel.spend(bytes.len() / 4);
        Ok(c_string(bytes))
    }

    #[inline]
    pub fn table(self, number: usize) -> Result<Table> {
        self.arg(number).as_table().ok_or_else(|| self.type_error(number, "table"))
    }

    #[inline]
    pub fn function(self, number: usize) -> Result<Value> {
        let value = self.arg(number);
        if value.is_function() { Ok(value) } else { Err(self.type_error(number, "function")) }
    }

    pub fn coroutine(self, number: usize) -> Result<ThreadRef> {
        self.arg(number).as_thread().ok_or_else(|| self.type_error(number, "thread"))
    }

    /// The meaning of a string that must be one of `options`.
    pub fn option<T: Copy>(
        self,
        number: usize,
        default: Option<T>,
        options: &[(&str, T)],
    ) -> Result<T> {
        if let Some(default) = default.filter(|_| self.arg(number).is_nil()) {
            return Ok(default);
        }
        let name = self.c_bytes(number)?;
        let found = options.iter().find(|(option, _)| option.as_bytes() == name);
        let invalid = || Error::argument(number, [b"invalid option '", name, b"'"].concat());
        found.map(|&(_, meaning)| meaning).ok_or_else(invalid)
    }
}
