//! Loops over bytes that take eight at a time, which WebAssembly's C routines do not.

use crate::heap::{Allocated, deadline};

const ONES: u64 = u64::from_le_bytes([1; 8]);
pub const HIGH_BITS: u64 = ONES << 7;

#[inline(always)]
pub fn find_byte(bytes: &[u8], wanted: u8) -> Option<usize> {
    let (words, rest) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let difference = u64::from_le_bytes(word) ^ (ONES * u64::from(wanted));
        let zeros = difference.wrapping_sub(ONES) & !difference & HIGH_BITS;
        if zeros != 0 {
            return Some(index * 8 + zeros.trailing_zeros() as usize / 8);
        }
    }
    rest.iter().position(|&byte| byte == wanted).map(|index| words.len() * 8 + index)
}

/// As `find_byte`, in a text of any length.
#[inline(never)]
pub fn find_byte_in_time(bytes: &[u8], wanted: u8) -> Allocated<Option<usize>> {
    deadline::search(0..bytes.len(), 1, |piece| {
        find_byte(&bytes[piece.clone()], wanted).map(|index| piece.start + index)
    })
}

/// How many bytes the two have in common at their start.
#[inline]
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let same = 8 * words.take_while(|(left, right)| left == right).count();
    same + left[same..].iter().zip(&right[same..]).take_while(|(left, right)| left == right).count()
}

/// Changes the case of the 26 letters from `first` on.
pub fn flip_case(source: &[u8], target: &mut [u8], first: u8) {
    let flip = |word: u64| {
        let at_least = |bound: u8| (word & !HIGH_BITS) + ONES * u64::from(0x80 - bound);
        word ^ (at_least(first) & !at_least(first + 26) & !word & HIGH_BITS) >> 2
    };
    let ((words, rest), (out_words, out_rest)) = (source.as_chunks(), target.as_chunks_mut());
    for (out, &word) in out_words.iter_mut().zip(words) {
        *out = flip(u64::from_le_bytes(word)).to_le_bytes();
    }
    out_rest.iter_mut().zip(rest).for_each(|(out, &byte)| *out = flip(byte.into()) as u8);
}

pub fn reverse(source: &[u8], target: &mut [u8]) {
    let ((rest, words), (out_words, out_rest)) = (source.as_rchunks(), target.as_chunks_mut());
    for (out, &word) in out_words.iter_mut().zip(words.iter().rev()) {
        *out = u64::from_le_bytes(word).to_be_bytes();
    }
    out_rest.iter_mut().zip(rest.iter().rev()).for_each(|(out, &byte)| *out = byte);
}

/// Fills `target`, which has room for `part` at least, with copies that `separator` divides.
pub fn repeat(part: &[u8], separator: &[u8], target: &mut [u8]) -> Allocated<()> {
    if let ([byte], []) = (part, separator) {
        return deadline::in_pieces(target.len(), 1, |piece| target[piece].fill(*byte));
    }
    deadline::copy_slice(part, target)?;
    let mut filled = part.len() + separator.len();
    if let Some(gap) = target.get_mut(part.len()..filled) {
        deadline::copy_slice(separator, gap)?;
    }
    while filled < target.len() {
        let (done, rest) = target.split_at_mut(filled);
        deadline::copy_slice(&done[..filled.min(rest.len())], rest)?;
        filled *= 2;
    }
    Ok(())
}
