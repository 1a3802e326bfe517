//! Names and keywords. Most fit in a machine word, and are read as one.

pub const ONES: u64 = u64::MAX / 0xff;

/// The top bit of each byte that may be part of a name.
#[inline(always)]
const fn name_bytes(word: u64) -> u64 {
    const fn within(ascii: u64, low: u8, high: u8) -> u64 {
        (ascii + ONES * (0x80 - low as u64)) & !(ascii + ONES * (0x7f - high as u64))
    }
    let ascii = word & (ONES * 0x7f);
    let letters = within(ascii | (ONES * 0x20), b'a', b'z');
    (letters | within(ascii, b'0', b'9') | within(ascii, b'_', b'_')) & !word & (ONES * 0x80)
}

#[inline(always)]
pub fn is_name_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0);
        while byte < table.len() {
            table[byte] = name_bytes(byte as u64) != 0;
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The first eight bytes as a number, with zeros for those that are missing.
pub const fn padded(text: &[u8]) -> u64 {
    let (mut word, mut index) = (0, 0);
    while index < text.len() && index < 8 {
        word |= (text[index] as u64) << (8 * index);
        index += 1;
    }
    word
}

/// The run of name bytes that `text` starts with, as `padded` gives it, and its length. It must not
/// be empty. `None` if it is longer than eight.
#[inline(always)]
pub fn short_word(text: &[u8]) -> Option<(u64, usize)> {
    let word = text.first_chunk().map_or_else(|| padded(text), |&it| u64::from_le_bytes(it));
    let length = (!name_bytes(word) & (ONES * 0x80)).trailing_zeros() as usize / 8;
    let is_longer = length == 8 && text.get(8).is_some_and(|&byte| is_name_byte(byte));
    (!is_longer).then(|| (word & (u64::MAX >> (64 - 8 * length)), length))
}
