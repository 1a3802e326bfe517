//! What a file may have before its Lua: a byte order mark, and a line that starts with `#`.

use std::borrow::Cow;
use std::ops::Range;

use crate::deadline::{self, Allocated};

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub fn preamble_len(source: &[u8]) -> usize {
    let rest = source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source);
    let find_end = |piece: Range<usize>| piece.into_iter().find(|&index| rest[index] == b'\n');
    let line = match rest.starts_with(b"#") {
        true => deadline::search(0..rest.len(), 1, find_end).ok().flatten().map(|end| end + 1),
        false => Some(0),
    };
    source.len() - rest.len() + line.unwrap_or(rest.len())
}

/// Blanks in place of the preamble keep lines and spans true to the file.
pub fn blank_preamble(source: &[u8], len: usize) -> Allocated<Cow<'_, [u8]>> {
    if len == 0 {
        return Ok(source.into());
    }
    let (mut text, end) = (Vec::new(), len - usize::from(source[len - 1] == b'\n'));
    deadline::extend(&mut text, source)?;
    deadline::in_pieces(end, 1, |piece| text[piece].fill(b' '))?;
    Ok(text.into())
}
