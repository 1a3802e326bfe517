//! Between numbers and text, at a cost in fuel, since either way can take long.

use super::Vm;
use crate::heap::{Allocated, Value, deadline};
use crate::number::{self, Number, NumberText};

/// What writing the dearest float costs, as bytes of copying.
const FLOAT_WORK: usize = 4096;

impl Vm {
    /// The number that a value is, or that a string spells.
    #[inline(never)]
    pub fn to_number(&mut self, value: Value) -> Option<Number> {
        let Some(text) = value.as_string() else { return value.as_number() };
        self.heap.fuel.spend(text.len() / 4);
        number::parse(text.bytes())
    }

    /// As `tostring` writes it.
    #[inline(always)]
    pub fn numeral(&mut self, number: Number) -> NumberText {
        if let Number::Float(float) = number {
            self.spend_on_digits(float);
        }
        number::format(number, self.version())
    }

    /// The same for an instruction, since a long row of those has no safe point in it.
    #[inline(always)]
    pub(super) fn numeral_in_time(&mut self, number: Number) -> Allocated<NumberText> {
        if let Number::Float(_) = number {
            deadline::spend(FLOAT_WORK)?;
        }
        Ok(self.numeral(number))
    }

    /// The further a float's exponent is from zero, the more digits have to be worked out.
    #[inline(never)]
    pub fn spend_on_digits(&mut self, float: f64) {
        let exponent = (float.abs().to_bits() >> 52) as usize;
        self.heap.fuel.spend(if float == 0.0 { 0 } else { 8 + exponent.abs_diff(1023) / 2 });
    }
}
