//! The constants of the function being compiled, each listed once.

use rustc_hash::FxHashMap;

use super::Generator;
use crate::bytecode::Constant;
use crate::syntax::ast::Literal;
use crate::syntax::{Symbol, Symbols};

pub struct ConstantSlots {
    /// By symbol.
    strings: Vec<Option<StringSlot>>,
    used_strings: Vec<Symbol>,
    /// By type and bits, which tell `1` from `1.0` and `0.0` from `-0.0`.
    others: FxHashMap<(u8, u64), i32>,
}

#[derive(Clone, Copy)]
pub struct StringSlot {
    pub index: i32,
    /// How many strings were constants of the function before this one.
    pub strings_before: u32,
    /// The last table template to list this string as a key.
    pub template: Option<u32>,
}

impl ConstantSlots {
    pub fn new(symbols: &Symbols) -> Self {
        let strings = vec![None; symbols.count()];
        Self { strings, used_strings: Vec::new(), others: FxHashMap::default() }
    }

    pub fn clear(&mut self) {
        for symbol in self.used_strings.drain(..) {
            self.strings[symbol.index()] = None;
        }
        // Clearing costs as much as the capacity, which one large function may have driven up.
        self.others.clear();
        self.others.shrink_to(64);
    }
}

impl Generator<'_> {
    pub(super) fn string_slot(&mut self, string: Symbol) -> &mut StringSlot {
        let ConstantSlots { strings, used_strings, .. } = &mut self.constants;
        strings[string.index()].get_or_insert_with(|| {
            let list = &mut self.prototype.constants;
            let (index, strings_before) = (list.len() as i32, used_strings.len() as u32);
            list.push(Constant::String(self.symbols.bytes(string).clone()));
            used_strings.push(string);
            StringSlot { index, strings_before, template: None }
        })
    }

    pub(super) fn name_constant(&mut self, name: Symbol) -> i32 {
        self.string_slot(name).index
    }

    pub(super) fn constant(&mut self, literal: Literal) -> i32 {
        let (key, constant) = match literal {
            Literal::String(string) => return self.name_constant(string),
            Literal::Nil => ((0, 0), Constant::Nil),
            Literal::Boolean(boolean) => ((1, boolean.into()), Constant::Boolean(boolean)),
            Literal::Integer(integer) => ((2, spread(integer as u64)), Constant::Integer(integer)),
            Literal::Float(float) => ((3, spread(float.to_bits())), Constant::Float(float)),
        };
        *self.constants.others.entry(key).or_insert_with(|| {
            self.prototype.constants.push(constant);
            self.prototype.constants.len() as i32 - 1
        })
    }
}

/// Round numbers differ only in their high bits, which a multiplying hash would lose.
fn spread(bits: u64) -> u64 {
    bits ^ bits >> 32
}
