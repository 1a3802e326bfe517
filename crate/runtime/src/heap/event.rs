//! The names that metatables are asked for.

use super::{Allocated, Heap, Str, Table, Value};
use crate::number::BinaryOp;

macro_rules! events {
    ($($event:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Event { $($event),* }

        impl Event {
            pub const ALL: &[Self] = &[$(Self::$event),*];

            pub const fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

// The first eight are asked for most, so each table keeps a bit for them.
events! {
    Index "__index" NewIndex "__newindex" Gc "__gc" Mode "__mode"
    Len "__len" Eq "__eq" Metatable "__metatable" Pairs "__pairs"
    Add "__add" Sub "__sub" Mul "__mul" Mod "__mod" Pow "__pow" Div "__div" FloorDiv "__idiv"
    BitAnd "__band" BitOr "__bor" BitXor "__bxor" ShiftLeft "__shl" ShiftRight "__shr"
    Negate "__unm" BitNot "__bnot" Lt "__lt" Le "__le" Concat "__concat"
    Call "__call" Close "__close" ToString "__tostring" Name "__name"
}

impl Event {
    pub const COUNT: usize = Self::ALL.len();

    /// The event's bit in [`Table::events`], or 0 if it has none.
    #[inline]
    pub const fn bit(self) -> u8 {
        (1u32 << self as u32) as u8
    }
}

impl From<BinaryOp> for Event {
    fn from(operation: BinaryOp) -> Self {
        Self::ALL[Self::Add as usize + operation as usize]
    }
}

impl Heap {
    pub(super) fn intern_event_names(&mut self) -> Allocated<()> {
        for &event in Event::ALL {
            let name = self.string(event.name().as_bytes())?;
            name.set_event_bit(event.bit());
            self.pin(name.object());
            self.event_names[event as usize] = Some(name);
        }
        Ok(())
    }

    #[inline]
    pub fn event_name(&self, event: Event) -> Str {
        // SAFETY: `Heap::new` fills in every name.
        unsafe { self.event_names[event as usize].unwrap_unchecked() }
    }

    /// The metatable's own field for an event.
    #[inline(always)]
    pub fn handler(&self, metatable: Table, event: Event) -> Value {
        if event.bit() != 0 && metatable.events() & event.bit() == 0 {
            return Value::NIL;
        }
        metatable.get_name(self.event_name(event))
    }

    #[inline]
    pub fn metamethod(&self, value: Value, event: Event) -> Value {
        self.metatable_of(value).map_or(Value::NIL, |metatable| self.handler(metatable, event))
    }
}
