//! An instruction in the form that the interpreter runs: operands decoded, and caches in place.
#![allow(unsafe_code)]

use crate::bytecode::Opcode;
use crate::heap::{Gc, Str, Tag, Value};
use crate::number::BinaryOp;

/// A field cache that matches no table.
pub const EMPTY_CACHE: u32 = u32::MAX;

/// Registers are byte offsets from the frame's base. Beyond that:
///
/// | Instructions | Fields |
/// |---|---|
/// | with a constant | its bits in `wide`; its tag in the last of `a`, `b`, `c` that is free |
/// | with a name | the string in `word`; the cached layout in `small` and offset in `c` |
/// | jumps | the byte distance from the next op in `small`; an integer or string in `word` |
/// | loops | the cost in `c`; the turns left before the loop is hot in `word` |
/// | calls | the usual callee in `word`, and its intrinsic in `small` |
/// | `NewTable`, `Closure` | the template or code in `word` |
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Op {
    pub opcode: Opcode,
    /// The bits of `feedback` that this instruction has met.
    pub seen: u8,
    pub a: u16,
    pub b: u16,
    pub c: u16,
    rest: Rest,
}

#[derive(Clone, Copy)]
#[repr(C)]
union Rest {
    wide: u64,
    pair: Pair,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Pair {
    small: u32,
    word: usize,
}

// SAFETY (all): `new` initialises the pair, which covers `wide`; any bits are valid for either.
impl Op {
    /// Where compiled code finds `small`.
    pub const SMALL_OFFSET: usize = std::mem::offset_of!(Self, rest);

    pub fn new(opcode: Opcode, a: u16, b: u16, c: u16) -> Self {
        Self { opcode, seen: 0, a, b, c, rest: Rest { pair: Pair { small: 0, word: 0 } } }
    }

    #[inline(always)]
    pub fn small(&self) -> u32 {
        unsafe { self.rest.pair.small }
    }

    #[inline(always)]
    pub fn word(&self) -> usize {
        unsafe { self.rest.pair.word }
    }

    #[inline(always)]
    pub fn set_small(&mut self, small: u32) {
        self.rest.pair.small = small;
    }

    #[inline(always)]
    pub fn set_word(&mut self, word: usize) {
        self.rest.pair.word = word;
    }

    pub fn set_wide(&mut self, wide: u64) {
        self.rest.wide = wide;
    }

    #[inline(always)]
    pub fn integer(&self) -> i64 {
        i64::from(self.word() as i32)
    }

    /// `tag` is the field in which linking put the tag of this op's constant.
    #[inline(always)]
    pub(super) fn constant(&self, tag: u16) -> Value {
        unsafe { Value::from_parts(std::mem::transmute::<u8, Tag>(tag as u8), self.rest.wide) }
    }

    /// Only for an op with a name, which its code keeps alive.
    #[inline(always)]
    pub fn name(&self) -> Str {
        unsafe { Gc::from_raw(self.word() as _) }
    }
}

/// The operation of an arithmetic or bitwise instruction, in either of its forms.
pub fn binary_operation(opcode: Opcode) -> Option<BinaryOp> {
    use Opcode::*;
    Some(match opcode {
        Add | AddConst => BinaryOp::Add,
        Sub | SubConst => BinaryOp::Sub,
        Mul | MulConst => BinaryOp::Mul,
        Mod | ModConst => BinaryOp::Mod,
        Pow | PowConst => BinaryOp::Pow,
        Div | DivConst => BinaryOp::Div,
        FloorDiv | FloorDivConst => BinaryOp::FloorDiv,
        BitAnd | BitAndConst => BinaryOp::BitAnd,
        BitOr | BitOrConst => BinaryOp::BitOr,
        BitXor | BitXorConst => BinaryOp::BitXor,
        ShiftLeft | ShiftLeftConst => BinaryOp::ShiftLeft,
        ShiftRight | ShiftRightConst => BinaryOp::ShiftRight,
        _ => return None,
    })
}
