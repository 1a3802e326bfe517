//! Compiled Lua as plain data: what the compiler emits and every tier reads.

mod effects;
mod opcode;
mod prototype;

pub use effects::{Effects, Registers, effects};
pub use opcode::{Instruction, OPEN, Opcode, Operand, Operands};
pub use prototype::{
    Capture, CaptureSource, Constant, Local, MAX_SHORT_STRING, NameKind, OperandName, Prototype,
    TableTemplate,
};
