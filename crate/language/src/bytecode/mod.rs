//! Compiled Lua as plain data: what the compiler emits and every tier reads.

mod binary;
mod effects;
mod listing;
mod opcode;
mod prototype;
mod verify;

pub use binary::{SIGNATURE, dump, undump};
pub use effects::{Effects, Registers, effects};
pub use listing::{listing, operands_text};
pub use opcode::{Instruction, OPEN, Opcode, Operand, Operands};
pub use prototype::{
    Capture, CaptureSource, Constant, Local, MAX_SHORT_STRING, NameKind, OperandName, Prototype,
    TableTemplate,
};
pub use verify::verify;
