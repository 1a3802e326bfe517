//! A Lua value: a tag and 64 bits.

use super::{Boxed, Cell, Closure, Gc, Native, Object, Str, Table, Userdata};
use crate::number::{self, Number};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Tag {
    Nil,
    False,
    True,
    Integer,
    Float,
    LightUserdata,
    String,
    Table,
    Closure,
    Native,
    Userdata,
    Thread,
    /// Only in a register, where it stands for a captured local.
    Cell,
    /// Never in a value.
    Function,
}

impl Tag {
    pub const COUNT: usize = Self::Function as usize + 1;
    pub const ALL: [Self; Self::COUNT] = {
        use Tag::*;
        [
            Nil,
            False,
            True,
            Integer,
            Float,
            LightUserdata,
            String,
            Table,
            Closure,
            Native,
            Userdata,
            Thread,
            Cell,
            Function,
        ]
    };

    /// One tag for all the tags of a Lua type.
    #[inline]
    pub fn family(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::Float => Self::Integer,
            Self::Native => Self::Closure,
            other => other,
        }
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self >= Self::String
    }

    pub const fn type_name(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::False | Self::True => "boolean",
            Self::Integer | Self::Float => "number",
            Self::String => "string",
            Self::Table => "table",
            Self::Closure | Self::Native => "function",
            Self::Thread => "thread",
            Self::LightUserdata | Self::Userdata | Self::Cell | Self::Function => "userdata",
        }
    }
}

/// `bits` means nothing for nil and booleans, and is the address of an object.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Value {
    pub(super) bits: u64,
    pub(super) tag: Tag,
}

/// A value taken apart, for `match`.
#[derive(Clone, Copy, Debug)]
pub enum ValueKind {
    Nil,
    Boolean(bool),
    Integer(i64),
    Float(f64),
    String(Str),
    Table(Table),
    /// A function, thread or userdata.
    Other,
}

macro_rules! object_values {
    ($($tag:ident, $getter:ident, $type:ty;)*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(object: $type) -> Self {
                Self { bits: object.address() as u64, tag: Tag::$tag }
            }
        }

        impl Value {
            #[inline]
            pub fn $getter(self) -> Option<$type> {
                // SAFETY: only `from` makes a value with this tag.
                (self.tag == Tag::$tag).then(|| unsafe { Gc::from_raw(self.bits as usize as _) })
            }
        }
    )*};
}

object_values! {
    String, as_string, Str;
    Table, as_table, Table;
    Closure, as_closure, Gc<Closure>;
    Native, as_native, Gc<Native>;
    Userdata, as_userdata, Gc<Boxed<Userdata>>;
    Cell, as_cell, Gc<Cell>;
}

impl Value {
    /// Where compiled code finds the tag. The bits come first.
    pub const TAG_OFFSET: usize = std::mem::offset_of!(Self, tag);
    pub const NIL: Self = Self { bits: 0, tag: Tag::Nil };

    /// # Safety
    /// If `tag` is an object's, `bits` is the address of a live object of that kind.
    #[inline]
    pub const unsafe fn from_parts(tag: Tag, bits: u64) -> Self {
        Self { bits, tag }
    }

    pub const fn light_userdata(bits: u64) -> Self {
        Self { bits, tag: Tag::LightUserdata }
    }

    #[inline]
    pub const fn tag(self) -> Tag {
        self.tag
    }

    #[inline]
    pub const fn bits(self) -> u64 {
        self.bits
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self.tag == Tag::Nil
    }

    /// A short string, which equals another only if it is the same object.
    #[inline(always)]
    pub fn as_name(self) -> Option<Str> {
        self.as_string().filter(|string| string.is_short())
    }

    #[inline]
    pub fn is_truthy(self) -> bool {
        self.tag > Tag::False
    }

    #[inline]
    pub fn is_function(self) -> bool {
        matches!(self.tag, Tag::Closure | Tag::Native)
    }

    /// Whether it is a string, or a number, which serves as one.
    #[inline]
    pub fn is_text(self) -> bool {
        matches!(self.tag, Tag::String | Tag::Integer | Tag::Float)
    }

    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        (self.tag == Tag::Integer).then_some(self.bits as i64)
    }

    #[inline]
    pub fn as_float(self) -> Option<f64> {
        (self.tag == Tag::Float).then_some(f64::from_bits(self.bits))
    }

    #[inline]
    pub fn as_number(self) -> Option<Number> {
        match self.tag {
            Tag::Integer => Some(Number::Integer(self.bits as i64)),
            Tag::Float => Some(Number::Float(f64::from_bits(self.bits))),
            _ => None,
        }
    }

    #[inline]
    pub fn as_object(self) -> Option<Object> {
        // SAFETY: every object begins with a header.
        self.tag.is_object().then(|| unsafe { Gc::from_raw(self.bits as usize as _) })
    }

    #[inline]
    pub fn kind(self) -> ValueKind {
        match self.tag {
            Tag::Nil => ValueKind::Nil,
            Tag::False | Tag::True => ValueKind::Boolean(self.is_truthy()),
            Tag::Integer => ValueKind::Integer(self.bits as i64),
            Tag::Float => ValueKind::Float(f64::from_bits(self.bits)),
            _ => (self.as_string().map(ValueKind::String))
                .or(self.as_table().map(ValueKind::Table))
                .unwrap_or(ValueKind::Other),
        }
    }

    pub const fn type_name(self) -> &'static str {
        self.tag.type_name()
    }

    #[inline]
    pub fn raw_equals(self, other: Self) -> bool {
        if self.tag != other.tag {
            return matches!((self.as_number(), other.as_number()),
                (Some(left), Some(right)) if number::equal(left, right));
        }
        match (self.as_string(), other.as_string()) {
            (Some(left), Some(right)) => left.equals(right),
            _ if self.tag == Tag::Float => self.as_float() == other.as_float(),
            _ => self.tag <= Tag::True || self.bits == other.bits,
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(boolean: bool) -> Self {
        Self { bits: 0, tag: if boolean { Tag::True } else { Tag::False } }
    }
}

impl From<i64> for Value {
    #[inline]
    fn from(integer: i64) -> Self {
        Self { bits: integer as u64, tag: Tag::Integer }
    }
}

impl From<usize> for Value {
    #[inline]
    fn from(count: usize) -> Self {
        (count as i64).into()
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(float: f64) -> Self {
        Self { bits: float.to_bits(), tag: Tag::Float }
    }
}

impl From<Number> for Value {
    #[inline]
    fn from(number: Number) -> Self {
        match number {
            Number::Integer(integer) => integer.into(),
            Number::Float(float) => float.into(),
        }
    }
}

impl From<Object> for Value {
    #[inline]
    fn from(object: Object) -> Self {
        Self { bits: object.address() as u64, tag: object.tag }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::NIL, Into::into)
    }
}
