//! Sets of bytes, and the classes of the C locale.

use crate::string::words::find_byte;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ByteSet([u32; 8]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 8]);
    pub const ALL: Self = Self([u32::MAX; 8]);

    /// `bounds` are pairs: the first and the last byte of each range.
    pub const fn ranges(mut bounds: &[u8]) -> Self {
        let mut set = Self::EMPTY;
        while let [first, last, rest @ ..] = bounds {
            let mut byte = *first as u32;
            while byte <= *last as u32 {
                let end = if (*last as u32) < byte | 31 { *last as u32 } else { byte | 31 };
                set.0[byte as usize / 32] |= u32::MAX >> (31 - (end - byte)) << (byte % 32);
                byte = end + 1;
            }
            bounds = rest;
        }
        set
    }

    pub fn single(byte: u8) -> Self {
        Self::ranges(&[byte, byte])
    }

    /// What `%letter` stands for, if it is a class.
    pub fn class(letter: u8) -> Option<Self> {
        let set = match letter.to_ascii_lowercase() {
            b'a' => const { Self::ranges(b"AZaz") },
            b'c' => const { Self::ranges(b"\0\x1f\x7f\x7f") },
            b'd' => const { Self::ranges(b"09") },
            b'g' => const { Self::ranges(b"!~") },
            b'l' => const { Self::ranges(b"az") },
            b'p' => const { Self::ranges(b"!/:@[`{~") },
            b's' => const { Self::ranges(b"\t\r  ") },
            b'u' => const { Self::ranges(b"AZ") },
            b'w' => const { Self::ranges(b"09AZaz") },
            b'x' => const { Self::ranges(b"09AFaf") },
            b'z' => const { Self::ranges(b"\0\0") },
            _ => return None,
        };
        Some(if letter.is_ascii_uppercase() { set.complement() } else { set })
    }

    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 32)] >> (byte % 32) & 1 != 0
    }

    /// How many bytes at the start of `bytes` are in the set. `position` would not be inlined.
    #[inline(always)]
    pub fn span(&self, bytes: &[u8]) -> usize {
        let mut count = 0;
        while count < bytes.len() && self.contains(bytes[count]) {
            count += 1;
        }
        count
    }

    /// The set's byte, if it has just one.
    pub fn only_member(self) -> Option<u8> {
        if self.0.iter().map(|word| word.count_ones()).sum::<u32>() != 1 {
            return None;
        }
        let index = self.0.iter().position(|&word| word != 0)?;
        Some((index as u32 * 32 + self.0[index].trailing_zeros()) as u8)
    }

    pub const fn complement(mut self) -> Self {
        let mut index = 0;
        while index < self.0.len() {
            self.0[index] = !self.0[index];
            index += 1;
        }
        self
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }

    pub fn without(self, other: Self) -> Self {
        self.complement().union(other).complement()
    }
}

/// A set, with the quickest way to pass over its members.
#[derive(Clone, Copy)]
pub struct Class {
    pub members: ByteSet,
    scan: Scan,
}

#[derive(Clone, Copy)]
enum Scan {
    EachByte,
    Until(u8),
    Everything,
}

impl From<ByteSet> for Class {
    fn from(members: ByteSet) -> Self {
        let scan = match members.complement().only_member() {
            Some(stop) => Scan::Until(stop),
            None if members == ByteSet::ALL => Scan::Everything,
            None => Scan::EachByte,
        };
        Self { members, scan }
    }
}

impl Class {
    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        self.members.contains(byte)
    }

    /// How many bytes at the start of `bytes` are members.
    #[inline(always)]
    pub fn span(&self, bytes: &[u8]) -> usize {
        match self.scan {
            Scan::EachByte => self.members.span(bytes),
            Scan::Until(stop) => find_byte(bytes, stop).unwrap_or(bytes.len()),
            Scan::Everything => bytes.len(),
        }
    }
}
