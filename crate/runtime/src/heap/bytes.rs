//! Hashing, comparing and copying bytes a word at a time, which WebAssembly's own routines do not.
//!
//! Most strings are tiny, and of a length that no branch predicts. So up to [`TINY`] bytes are
//! handled as two words, whatever their number.

use std::mem::MaybeUninit;
use std::ptr::copy_nonoverlapping;

use super::string::MIN_TIMED;
use super::{Allocated, OutOfMemory, deadline};

pub const TINY: usize = 16;

/// The first `TINY` bytes, or as many as there are and then any.
#[inline(always)]
fn first_words(bytes: &[u8]) -> [u64; 2] {
    if cfg!(target_arch = "wasm32") {
        // SAFETY: all of linear memory may be read, and the allocator keeps its last bytes to
        // itself. The reads are volatile since they may pass the end of the slice.
        #[repr(C, packed)]
        #[derive(Clone, Copy)]
        struct Word(u64);
        let word =
            |index| unsafe { bytes.as_ptr().cast::<Word>().wrapping_add(index).read_volatile().0 };
        return [word(0), word(1)];
    }
    let mut padded = [0; TINY];
    padded.iter_mut().zip(bytes).for_each(|(place, &byte)| *place = byte);
    let whole = u128::from_le_bytes(padded);
    [whole as u64, (whole >> 64) as u64]
}

/// Up to `TINY` bytes, padded with zeros.
#[inline(always)]
pub fn tiny_words(bytes: &[u8]) -> [u64; 2] {
    static MASKS: [[u64; 2]; 2 * TINY] = {
        let (mut masks, mut len) = ([[0; 2]; _], 1);
        while len <= TINY {
            let mask = u128::MAX >> (8 * (TINY - len));
            masks[len] = [mask as u64, (mask >> 64) as u64];
            len += 1;
        }
        masks
    };
    let (words, masks) = (first_words(bytes), MASKS[bytes.len() % MASKS.len()]);
    [words[0] & masks[0], words[1] & masks[1]]
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u64 {
    // SAFETY: callers keep `at + 8` within the slice.
    unsafe { bytes.as_ptr().add(at).cast::<u64>().read_unaligned() }
}

#[inline(always)]
fn mix(state: u64, word: u64) -> u64 {
    let product = (state ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 32)
}

#[inline(always)]
pub fn hash_words([first, second]: [u64; 2], len: usize, seed: u32) -> u32 {
    let state = mix(mix(mix(u64::from(seed), (len as u64) << 32), first), second);
    (state.wrapping_mul(0xd6e8_feb8_6659_fd93) >> 32) as u32
}

pub fn hash_bytes(bytes: &[u8], seed: u32) -> u32 {
    if bytes.len() <= TINY {
        return hash_words(tiny_words(bytes), bytes.len(), seed);
    }
    let last = bytes.len() - 8;
    let state = (0..last).step_by(8).fold(u64::from(seed), |state, at| mix(state, word(bytes, at)));
    hash_words([state, word(bytes, last)], bytes.len(), seed)
}

#[inline(always)]
pub fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    #[inline(never)]
    fn same_words(left: &[u8], right: &[u8]) -> bool {
        let last = left.len() - 8;
        (0..last).step_by(8).all(|at| word(left, at) == word(right, at))
            && word(left, last) == word(right, last)
    }

    if left.len() != right.len() {
        return false;
    }
    if left.len() > TINY {
        return same_words(left, right);
    }
    let (left, right) = (tiny_words(left), tiny_words(right));
    (left[0] ^ right[0]) | (left[1] ^ right[1]) == 0
}

/// As `copy_bytes`, and may write whatever it likes to the bytes that follow.
///
/// # Safety
/// `target` has room for `source`, and for `TINY` bytes.
#[inline(always)]
unsafe fn copy_loosely(source: &[u8], target: *mut u8) -> Allocated<()> {
    if source.len() > TINY {
        return unsafe { copy_bytes(source, target) };
    }
    for (index, word) in first_words(source).into_iter().enumerate() {
        unsafe { target.cast::<u64>().add(index).write_unaligned(word) };
    }
    Ok(())
}

/// Copies bytes that do not overlap. Short copies avoid `memory.copy`, which calls the engine.
/// Only a long one can fail: see [`deadline`].
///
/// # Safety
/// `target` has room for `source`.
#[inline(never)]
pub unsafe fn copy_bytes(source: &[u8], target: *mut u8) -> Allocated<()> {
    let (from, len) = (source.as_ptr(), source.len());
    unsafe {
        let ends = |width: usize| {
            copy_nonoverlapping(from, target, width);
            copy_nonoverlapping(from.add(len - width), target.add(len - width), width);
        };
        match len {
            0 => {}
            1 => *target = *from,
            2..4 => ends(2),
            4..8 => ends(4),
            8..16 => ends(8),
            16..32 => ends(16),
            32..64 => ends(32),
            64..MIN_TIMED => copy_nonoverlapping(from, target, len),
            _ => return deadline::copy(from, target, len),
        }
    }
    Ok(())
}

/// Fills `target` with one part after another.
pub fn copy_all<'a>(parts: impl Iterator<Item = &'a [u8]>, mut target: &mut [u8]) -> Allocated<()> {
    for part in parts {
        let place = target.split_off_mut(..part.len()).ok_or(OutOfMemory)?;
        // SAFETY: the place is as long as the part.
        unsafe { copy_bytes(part, place.as_mut_ptr()) }?;
    }
    Ok(())
}

/// Appends to a vector that has room for `source`, and for `TINY` bytes. `None` if it has not.
#[inline(always)]
pub fn extend_loosely(target: &mut Vec<u8>, source: &[u8]) -> Option<Allocated<()>> {
    let (len, room) =
        (target.len(), target.spare_capacity_mut().get_mut(..source.len().max(TINY))?);
    // SAFETY: there is room, and the length grows only by what was written.
    Some(unsafe {
        copy_loosely(source, room.as_mut_ptr().cast()).map(|()| target.set_len(len + source.len()))
    })
}

/// Bytes that are put together on the native stack.
pub struct ShortText<'a> {
    bytes: &'a mut MaybeUninit<[u8; MAX_SHORT_TEXT + TINY]>,
    len: usize,
}

const MAX_SHORT_TEXT: usize = 192;

impl<'a> ShortText<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a mut MaybeUninit<[u8; MAX_SHORT_TEXT + TINY]>) -> Self {
        Self { bytes, len: 0 }
    }

    /// Says whether there was room.
    #[inline(always)]
    pub fn push(&mut self, source: &[u8]) -> bool {
        let fits = source.len() <= MAX_SHORT_TEXT - self.len;
        if fits {
            // SAFETY: just checked. So short a copy cannot fail.
            _ = unsafe { copy_loosely(source, self.bytes.as_mut_ptr().cast::<u8>().add(self.len)) };
            self.len += source.len();
        }
        fits
    }

    #[inline(always)]
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: this much was written.
        unsafe { std::slice::from_raw_parts(self.bytes.as_ptr().cast(), self.len) }
    }
}
