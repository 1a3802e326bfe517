//! What a file may have before its Lua: a byte order mark, and a line that starts with `#`.

use std::borrow::Cow;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub fn preamble_len(source: &[u8]) -> usize {
    let rest = source.strip_prefix(BYTE_ORDER_MARK).unwrap_or(source);
    let first_line = rest.split_inclusive(|&byte| byte == b'\n').next();
    source.len() - rest.len() + first_line.filter(|it| it.starts_with(b"#")).map_or(0, <[u8]>::len)
}

/// Blanks in place of the preamble keep lines and spans true to the file.
pub fn blank_preamble(source: &[u8], len: usize) -> Cow<'_, [u8]> {
    let mut text = Cow::Borrowed(source);
    for index in (0..len).filter(|&index| source[index] != b'\n') {
        text.to_mut()[index] = b' ';
    }
    text
}
