//! What the compiler knows of each register at one point, and where the register's value is.

use crate::heap::{Lineage, Tag, Value};
use crate::vm::CodeRef;

/// The index of a WebAssembly local.
pub type Local = u32;

/// The tags that a value may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Types(u16);

impl Types {
    pub const ANY: Self = Self((1 << Tag::Function as u16) - 1);
    pub const NIL: Self = Self::of(Tag::Nil);
    pub const FALSY: Self = Self::NIL.or(Self::of(Tag::False));
    pub const BOOLEAN: Self = Self::of(Tag::False).or(Self::of(Tag::True));
    pub const TAG_ONLY: Self = Self::NIL.or(Self::BOOLEAN);
    pub const INTEGER: Self = Self::of(Tag::Integer);
    pub const FLOAT: Self = Self::of(Tag::Float);
    pub const NUMBER: Self = Self::INTEGER.or(Self::FLOAT);
    pub const STRING: Self = Self::of(Tag::String);
    pub const TABLE: Self = Self::of(Tag::Table);
    pub const OBJECT: Self = Self::ANY.without(Self((1 << Tag::String as u16) - 1));
    pub const NONE: Self = Self(0);

    pub const fn of(tag: Tag) -> Self {
        Self(1 << tag as u16)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn within(self, other: Self) -> bool {
        self.without(other) == Self::NONE
    }

    pub fn meets(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }

    pub fn single(self) -> Option<Tag> {
        self.0.is_power_of_two().then(|| Tag::ALL[self.0.trailing_zeros() as usize])
    }
}

/// Where a value's bits are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Nil and booleans have none.
    Nowhere,
    Constant(u64),
    /// In a local of type `i64`, `f64` or `i32`.
    Bits(Local),
    Float(Local),
    Pointer(Local),
    /// Only in its register's slot of the Lua stack, as is its tag.
    Stack,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Facts {
    pub layout: Option<u32>,
    pub metatable: Option<Option<Lineage>>,
    /// A table has at least this many places in its array part.
    pub items: u32,
    /// Made by this run of the unit, so neither traversed nor watched.
    pub is_fresh: bool,
    /// The code of a closure.
    pub code: Option<CodeRef>,
    /// An index into `Emitter::choices`: the few constants that the value is likely to be.
    pub choices: Option<u16>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Operand {
    /// Equal for operands that are known to be the same value.
    pub id: u32,
    pub types: Types,
    pub place: Place,
    /// Holds the tag, unless there is just one that it can be or the place is the stack.
    pub tag: Option<Local>,
    pub facts: Facts,
}

#[derive(Clone, Copy)]
pub struct Register {
    pub operand: Operand,
    /// Whether its slot of the Lua stack holds it.
    pub is_stored: bool,
    /// How many exits have had to store it.
    pub spills: u8,
}

/// The end of the open list that the next instruction takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Open {
    Slot(usize),
    /// At `Cursor::top`. The list is in the Lua stack from this slot on.
    From(usize),
}

/// Registers are numbered by slot: 0 is the unit's function, and inlined frames lie where they would.
#[derive(Clone, Default)]
pub struct State {
    /// `None` for a register that nothing will read.
    pub registers: Vec<Option<Register>>,
    pub open: Option<Open>,
}

impl Facts {
    /// What holds whichever of two values it is.
    pub fn shared_with(self, other: Self) -> Self {
        fn same<T: PartialEq>(left: Option<T>, right: Option<T>) -> Option<T> {
            if left == right { left } else { None }
        }
        Self {
            layout: same(self.layout, other.layout),
            metatable: same(self.metatable, other.metatable),
            items: self.items.min(other.items),
            is_fresh: self.is_fresh && other.is_fresh,
            code: same(self.code, other.code),
            choices: same(self.choices, other.choices),
        }
    }
}

impl Operand {
    #[allow(unsafe_code)]
    pub fn constant(self) -> Option<Value> {
        let bits = match self.place {
            Place::Constant(bits) => bits,
            _ if self.types.within(Types::TAG_ONLY) => 0,
            _ => return None,
        };
        // SAFETY: `Emitter::constant` took a value apart, and no collection runs while compiling.
        self.types.single().map(|tag| unsafe { Value::from_parts(tag, bits) })
    }

    pub fn is(self, types: Types) -> bool {
        self.types.within(types)
    }

    pub fn may_be(self, types: Types) -> bool {
        self.types.meets(types)
    }

    pub fn data_local(self) -> Option<Local> {
        match self.place {
            Place::Bits(local) | Place::Float(local) | Place::Pointer(local) => Some(local),
            _ => None,
        }
    }

    pub fn locals(self) -> impl Iterator<Item = Local> {
        self.data_local().into_iter().chain(self.tag)
    }

    pub fn narrow(&mut self, types: Types) {
        self.types = self.types.and(types);
        if self.types.single().is_some() {
            self.tag = None;
        }
        if self.is(Types::TAG_ONLY) && (self.place != Place::Stack || self.types.single().is_some())
        {
            self.place = Place::Nowhere;
        }
    }
}

impl State {
    pub fn get(&self, slot: usize) -> Option<Register> {
        *self.registers.get(slot)?
    }

    pub fn put(&mut self, slot: usize, operand: Operand, is_stored: bool) {
        if self.registers.len() <= slot {
            self.registers.resize(slot + 1, None);
        }
        self.registers[slot] = Some(Register { operand, is_stored, spills: 0 });
    }

    pub fn operands(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.registers.iter_mut().flatten().map(|register| &mut register.operand)
    }

    /// Changes what is known of a value, in every register that holds it.
    pub fn learn(&mut self, id: u32, change: impl Fn(&mut Operand)) {
        self.operands().filter(|operand| operand.id == id).for_each(change);
    }

    /// After something that may have added keys to any table.
    pub fn forget_layouts(&mut self) {
        self.operands().for_each(|operand| (operand.facts.layout, operand.facts.items) = (None, 0));
        self.forget_prototypes();
    }

    /// After something that may have changed a metatable's fields. Those of a prototype's
    /// metatables are not watched.
    pub fn forget_prototypes(&mut self) {
        for operand in self.operands() {
            operand.facts.metatable.take_if(|it| matches!(it, Some(Lineage::Prototype(_))));
        }
    }

    pub fn forget_metatables(&mut self) {
        self.operands().for_each(|operand| operand.facts.metatable = None);
    }
}
