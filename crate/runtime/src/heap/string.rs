//! Byte strings. Short ones are interned; a long one that keeps growing shares a buffer with its
//! earlier selves, so that `s = s .. x` in a loop takes linear time.

use std::cmp::Ordering;

use super::bytes::{TINY, copy_all, copy_bytes, hash_bytes, same_bytes, tiny_words};
use super::{Allocated, Gc, Header, Heap, OutOfMemory, Tag, deadline};
use crate::bytecode::MAX_SHORT_STRING;

pub const MAX_STRING: usize = i32::MAX as usize - 1024;
/// Below this, copying is as quick as sharing.
const MIN_SHARED: usize = 256;
/// Below this, work on a string is too quick for the time limit to care.
pub(super) const MIN_TIMED: usize = 4096;

/// How a long string came about; kept in `header.second`.
mod origin {
    pub const JOINED: u8 = 1;
    pub const SHARED: u8 = 2;
}

#[repr(C)]
pub struct StringData {
    header: Header,
    pub len: u32,
    /// For a long string, its seed until `header.first` says that it was hashed.
    pub(super) hash: u32,
    pub data: *const u8,
}

pub type Str = Gc<StringData>;

/// Precedes the bytes that shared strings are prefixes of.
#[repr(C)]
struct SharedBuffer {
    capacity: u32,
    used: u32,
}

/// The offset at which a range starts. Anything past the end is `len + 1`.
#[inline]
pub fn start_offset(position: i64, len: usize) -> usize {
    let offset = if position < 0 { len as i64 + position } else { position - 1 };
    offset.clamp(0, len as i64 + 1) as usize
}

/// The bytes between two positions, counted as `string.sub` counts them.
#[inline]
pub fn slice_bytes(bytes: &[u8], first: i64, last: i64) -> &[u8] {
    let len = bytes.len() as i64;
    let end = if last < 0 { len + last + 1 } else { last }.clamp(0, len);
    bytes.get(start_offset(first, bytes.len())..end as usize).unwrap_or(&[])
}

#[inline(never)]
fn compare_bytes(left: &[u8], right: &[u8]) -> Ordering {
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let same = 8 * words.take_while(|(left, right)| left == right).count();
    left[same..].iter().cmp(&right[same..])
}

impl Str {
    /// The lifetime is the string's own: see the module's rule on safe points.
    #[inline]
    pub fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: a string's bytes never change or move.
        unsafe { std::slice::from_raw_parts(self.data, self.len as usize) }
    }

    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn is_short(self) -> bool {
        self.len() <= MAX_SHORT_STRING
    }

    #[inline]
    pub fn equals(self, other: Self) -> bool {
        self == other || (!self.is_short() && self.has_bytes_of(other))
    }

    #[inline(never)]
    fn has_bytes_of(self, other: Self) -> bool {
        same_bytes(self.bytes(), other.bytes())
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        match self.bytes().first().cmp(&other.bytes().first()) {
            Ordering::Equal => compare_bytes(self.bytes(), other.bytes()),
            order => order,
        }
    }

    /// As `compare`, for strings of any size.
    pub fn compare_in_time(self, other: Self) -> Allocated<Ordering> {
        for (left, right) in self.bytes().chunks(MIN_TIMED).zip(other.bytes().chunks(MIN_TIMED)) {
            let order = compare_bytes(left, right);
            if order.is_ne() {
                return Ok(order);
            }
            deadline::spend(left.len())?;
        }
        Ok(self.len.cmp(&other.len))
    }

    #[inline]
    pub fn key_hash(self) -> u32 {
        if !self.is_short() && self.header.first == 0 {
            _ = self.hash_long(|_| Ok(()));
        }
        self.hash
    }

    /// Hashes a long string, unless that is done or `spend` fails.
    #[inline(never)]
    pub(super) fn hash_long(mut self, spend: fn(usize) -> Allocated<()>) -> Allocated<()> {
        if self.header.first == 0 {
            let mut pieces = self.bytes().chunks(deadline::PIECE);
            self.hash = pieces.try_fold(self.hash, |hash, piece| {
                spend(piece.len()).map(|()| hash_bytes(piece, hash))
            })?;
            self.header.first = 1;
        }
        Ok(())
    }

    /// Nonzero if this names one of the events that tables keep a bit for.
    #[inline]
    pub fn event_bit(self) -> u8 {
        if self.is_short() { self.header.first } else { 0 }
    }

    pub(super) fn set_event_bit(mut self, bit: u8) {
        self.header.first = bit;
    }

    fn shared_buffer(self) -> Option<*mut SharedBuffer> {
        (self.header.second == origin::SHARED)
            .then(|| self.data.cast::<SharedBuffer>().cast_mut().wrapping_sub(1))
    }

    /// The address and size of the block that holds the bytes, if it is not the string itself.
    pub(super) fn shared_block(self) -> Option<(usize, usize)> {
        // SAFETY: a shared string keeps its buffer alive.
        let size = |buffer: *mut SharedBuffer| unsafe { (*buffer).capacity as usize };
        self.shared_buffer()
            .map(|buffer| (buffer as usize, size_of::<SharedBuffer>() + size(buffer)))
    }
}

impl Heap {
    #[inline(never)]
    pub fn string(&mut self, bytes: &[u8]) -> Allocated<Str> {
        match *bytes {
            [byte] => self.character(byte),
            _ if bytes.len() <= TINY => self.intern_tiny(bytes),
            _ => self.larger_string(bytes),
        }
    }

    #[inline(never)]
    fn larger_string(&mut self, bytes: &[u8]) -> Allocated<Str> {
        if bytes.len() <= MAX_SHORT_STRING {
            self.intern(bytes)
        } else {
            self.copy_string(bytes, self.seed)
        }
    }

    #[inline]
    pub fn character(&mut self, byte: u8) -> Allocated<Str> {
        match self.characters[usize::from(byte)] {
            Some(string) => Ok(string),
            None => self.first_use_of_character(byte),
        }
    }

    #[cold]
    fn first_use_of_character(&mut self, byte: u8) -> Allocated<Str> {
        let string = self.intern_tiny(&[byte])?;
        self.pin(string.object());
        self.characters[usize::from(byte)] = Some(string);
        Ok(string)
    }

    /// A tiny string's bytes are padded with zeros, so that it can be compared as two words.
    #[inline]
    pub(super) fn copy_string(&mut self, bytes: &[u8], hash: u32) -> Allocated<Str> {
        if bytes.len() <= TINY {
            let mut string = self.blank_string(TINY, hash)?;
            string.len = bytes.len() as u32;
            // SAFETY: the string is new, and has room for the words.
            unsafe { string.trailing::<[u64; 2]>().write(tiny_words(bytes)) };
            return Ok(string);
        }
        let string = self.blank_string(bytes.len(), hash)?;
        // SAFETY: the string is new, and this long.
        unsafe { copy_bytes(bytes, string.trailing()) }?;
        Ok(string)
    }

    #[inline(always)]
    fn blank_string(&mut self, len: usize, hash: u32) -> Allocated<Str> {
        if len > MAX_STRING {
            return Err(OutOfMemory);
        }
        self.allocate_object(Tag::String, size_of::<StringData>() + len, |header, data| {
            StringData { header, len: len as u32, hash, data }
        })
    }

    /// A string of `len` bytes, every one of which `fill` must write. This saves a copy.
    #[inline]
    pub fn string_with(
        &mut self,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Allocated<()>,
    ) -> Allocated<Str> {
        if len <= MAX_SHORT_STRING {
            let mut bytes = [0; MAX_SHORT_STRING];
            fill(&mut bytes[..len])?;
            return self.string(&bytes[..len]);
        }
        let string = self.blank_string(len, self.seed)?;
        // SAFETY: the string is new, and this long.
        fill(unsafe { std::slice::from_raw_parts_mut(string.trailing(), len) })?;
        Ok(string)
    }

    /// One string of all the parts, which may be of any size.
    pub fn join(&mut self, parts: &[&[u8]]) -> Allocated<Str> {
        let len = parts.iter().try_fold(0, |len: usize, part| len.checked_add(part.len()));
        self.string_with(len.ok_or(OutOfMemory)?, |bytes| copy_all(parts.iter().copied(), bytes))
    }

    /// `head` followed by `extra` bytes, every one of which `fill` must write.
    #[inline]
    pub fn append(
        &mut self,
        head: Str,
        extra: usize,
        fill: impl FnOnce(&mut [u8]) -> Allocated<()>,
    ) -> Allocated<Str> {
        let len = head.len().checked_add(extra).ok_or(OutOfMemory)?;
        if head.header.second != 0
            && let Some(string) = self.extend_shared(head, len)
        {
            // SAFETY: the bytes past `head` were just reserved, and no string covers them yet.
            fill(unsafe {
                std::slice::from_raw_parts_mut(string.data.add(head.len()) as _, extra)
            })?;
            return Ok(string);
        }
        let mut string = self.string_with(len, |bytes| {
            // SAFETY: `len` includes the head.
            unsafe { copy_bytes(head.bytes(), bytes.as_mut_ptr()) }?;
            fill(&mut bytes[head.len()..])
        })?;
        if len >= MIN_SHARED && head.len() > extra {
            string.header.second = origin::JOINED;
        }
        Ok(string)
    }

    /// A string of `len` bytes that starts with `head`, in a buffer with room to grow.
    fn extend_shared(&mut self, head: Str, len: usize) -> Option<Str> {
        // SAFETY: a shared string keeps its buffer alive, and a new buffer has room for `len`.
        unsafe {
            let buffer = match head.shared_buffer() {
                // Another string has grown from this head, so this is a prefix in common use.
                Some(buffer) if (*buffer).used != head.len => return None,
                Some(buffer) if (*buffer).capacity as usize >= len => buffer,
                _ => {
                    let capacity = len.checked_add(len / 2).filter(|&size| size <= MAX_STRING)?;
                    let block = self.allocate(size_of::<SharedBuffer>() + capacity).ok()?;
                    let buffer = block.cast::<SharedBuffer>();
                    buffer.write(SharedBuffer { capacity: capacity as u32, used: head.len });
                    copy_bytes(head.bytes(), buffer.add(1).cast()).ok()?;
                    if head.header.second == origin::JOINED {
                        (*head.as_ptr()).header.second = 0;
                    }
                    buffer
                }
            };
            let mut string = self.blank_string(0, self.seed).ok()?;
            string.header.second = origin::SHARED;
            (string.len, string.data) = (len as u32, buffer.add(1).cast());
            (*buffer).used = len as u32;
            Some(string)
        }
    }
}
