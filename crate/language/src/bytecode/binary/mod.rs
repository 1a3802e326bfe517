//! Binary chunks, as `string.dump` makes them.
//!
//! The header is real Lua's, since programs look at it. The rest is our own: a revision, the
//! chunk's name and the main function. Numbers are LEB128. A string is written once, and after
//! that by its number.

mod read;
mod write;

pub use read::undump;
pub use write::dump;

use super::{NameKind, Opcode};
use crate::Version;

/// What every binary chunk starts with.
pub const SIGNATURE: &[u8] = b"\x1bLua";

/// Tells our chunks from real Lua's, and from those for another instruction set. Its last byte
/// must change whenever the layout or the meaning of an opcode does.
const REVISION: &[u8] = &[b'L', b'n', b't', Opcode::ALL.len() as u8, 1];

const NAME_KINDS: [NameKind; 6] = [
    NameKind::Local,
    NameKind::Upvalue,
    NameKind::Global,
    NameKind::Field,
    NameKind::Method,
    NameKind::Constant,
];

mod tag {
    pub const NIL: u8 = 0;
    pub const FALSE: u8 = 1;
    pub const TRUE: u8 = 2;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const STRING: u8 = 5;
}

/// The parts of the header, each with the complaint about a chunk that differs there.
fn header(version: Version) -> impl Iterator<Item = (&'static [u8], &'static str)> {
    type Parts = &'static [(&'static [u8], &'static str)];
    const LUA_54: Parts = &[
        (&[4], "Instruction size mismatch"),
        (&[8], "lua_Integer size mismatch"),
        (&[8], "lua_Number size mismatch"),
        (&0x5678_i64.to_le_bytes(), "integer format mismatch"),
        (&370.5_f64.to_le_bytes(), "float format mismatch"),
    ];
    const LUA_55: Parts = &[
        (&[4], "int size mismatch"),
        (&(-0x5678_i32).to_le_bytes(), "int format mismatch"),
        (&[4], "instruction size mismatch"),
        (&0x1234_5678_u32.to_le_bytes(), "instruction format mismatch"),
        (&[8], "Lua integer size mismatch"),
        (&(-0x5678_i64).to_le_bytes(), "Lua integer format mismatch"),
        (&[8], "Lua number size mismatch"),
        (&(-370.5_f64).to_le_bytes(), "Lua number format mismatch"),
    ];
    let (number, samples): (&[u8], _) = match version {
        Version::Lua54 => (&[0x54], LUA_54),
        Version::Lua55 => (&[0x55], LUA_55),
    };
    let start = [
        (SIGNATURE, "not a binary chunk"),
        (number, "version mismatch"),
        (&[0], "format mismatch"),
        (b"\x19\x93\r\n\x1a\n", "corrupted chunk"),
    ];
    let end = (REVISION, "not made by this version of Lunette");
    start.into_iter().chain(samples.iter().copied()).chain([end])
}
