//! From the text of a pattern to its items.
//!
//! A pattern has no alternatives, so the number of each capture is known here. A mistake becomes
//! the last item, since real Lua reports it only when a match gets that far.

use super::set::ByteSet;
use crate::vm::Error;

pub const MAX_CAPTURES: usize = 32;
/// Real Lua's limit on the recursion of its matcher.
pub const MAX_DEPTH: usize = 200;
/// A longer pattern is too complex. A run of plain text is one item.
const MAX_ITEMS: usize = 1 << 17;
/// Compiling cannot pause, so there is a limit on the bytes too.
const MAX_LEN: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Mistake {
    Described(&'static str),
    CaptureIndex(u8),
}

impl Mistake {
    pub const TOO_COMPLEX: Self = Self::Described("pattern too complex");

    #[cold]
    pub fn error(self) -> Error {
        match self {
            Self::Described(text) => Error::message(text),
            Self::CaptureIndex(index) => Error::message(format!("invalid capture index %{index}")),
        }
    }
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Kind {
    One,
    Optional,
    /// `*` or `+`
    Longest {
        at_least: u8,
    },
    /// `-`
    Shortest,
    /// These bytes of the pattern.
    Text {
        start: u32,
        end: u32,
    },
    /// Notes the position. Capture `n` has the marks `2n` and `2n + 1`; capture 0 is the match.
    Mark(u8),
    BackReference(u8),
    Balanced {
        open: u8,
        close: u8,
    },
    Frontier,
    SubjectEnd,
    Mistake(Mistake),
    Accept,
}

pub struct Item {
    pub kind: Kind,
    pub set: ByteSet,
    /// The bytes of `set` at which the items after this one cannot match.
    pub skipped: ByteSet,
    /// Whether the items after this one might match at a byte of `set`.
    pub may_give_back: bool,
    /// The byte that ends a scan, if only one does.
    pub stop: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaptureKind {
    Text,
    Position,
    Unfinished,
}

#[derive(Default)]
pub struct Program {
    /// The first looks for a place to start. An anchored match begins with the second.
    pub items: Vec<Item>,
    pub captures: Vec<CaptureKind>,
    /// A match might exceed `MAX_DEPTH`, so it must take every step that real Lua takes.
    pub is_deep: bool,
}

type Parsed<T> = Result<T, Mistake>;

/// The number of items that `compile` needs room for.
pub fn max_items(pattern: &[u8]) -> usize {
    pattern.len().min(MAX_ITEMS) + 4
}

impl Program {
    pub fn compile(&mut self, pattern: &[u8]) {
        self.items.clear();
        self.captures.clear();
        self.push(Kind::Shortest, ByteSet::ALL);
        self.push(Kind::Mark(0), ByteSet::EMPTY);
        let last = self.parse(pattern).map_or_else(Kind::Mistake, |()| Kind::Accept);
        self.push(last, ByteSet::EMPTY);
        let nests = |item: &&Item| {
            matches!(
                item.kind,
                Kind::Optional | Kind::Longest { .. } | Kind::Shortest | Kind::Mark(_)
            )
        };
        self.is_deep = self.items.iter().filter(nests).count() >= MAX_DEPTH;
        if !self.is_deep {
            self.look_ahead();
        }
    }

    fn push(&mut self, kind: Kind, set: ByteSet) {
        let skipped = ByteSet::EMPTY;
        self.items.push(Item { kind, set, skipped, may_give_back: true, stop: None });
    }

    fn parse(&mut self, pattern: &[u8]) -> Parsed<()> {
        let mut rest = pattern;
        while !rest.is_empty() {
            if self.items.len() > MAX_ITEMS || pattern.len() > MAX_LEN {
                return Err(Mistake::TOO_COMPLEX);
            }
            let offset = (pattern.len() - rest.len()) as u32;
            let (kind, set, len) = self.item(rest, offset)?;
            rest = &rest[len..];
            match (self.items.last_mut().map(|item| &mut item.kind), kind) {
                (Some(Kind::Text { end, .. }), Kind::Text { start, .. }) if *end == start => {
                    *end += 1
                }
                _ => self.push(kind, set),
            }
        }
        Ok(())
    }

    /// The item at the start of `text`, with its length.
    fn item(&mut self, text: &[u8], offset: u32) -> Parsed<(Kind, ByteSet, usize)> {
        let bare = |kind, len| Ok((kind, ByteSet::ALL, len));
        match *text {
            [b'(', b')', ..] => bare(self.open(CaptureKind::Position)?, 2),
            [b'(', ..] => bare(self.open(CaptureKind::Unfinished)?, 1),
            [b')', ..] => bare(self.close()?, 1),
            [b'$'] => Ok((Kind::SubjectEnd, ByteSet::EMPTY, 1)),
            [b'%', b'b', open, close, ..] => {
                Ok((Kind::Balanced { open, close }, ByteSet::single(open), 4))
            }
            [b'%', b'b', ..] => {
                Err(Mistake::Described("malformed pattern (missing arguments to '%b')"))
            }
            [b'%', b'f', b'[', ..] => {
                bracket(&text[2..]).map(|(set, len)| (Kind::Frontier, set, len + 2))
            }
            [b'%', b'f', ..] => Err(Mistake::Described("missing '[' after '%f' in pattern")),
            [b'%', digit @ b'0'..=b'9', ..] => {
                let index = digit - b'0';
                match self.captures.get(usize::from(index).wrapping_sub(1)) {
                    Some(CaptureKind::Text) => bare(Kind::BackReference(index), 2),
                    // No text equals a position.
                    Some(CaptureKind::Position) => Ok((Kind::One, ByteSet::EMPTY, 2)),
                    _ => Err(Mistake::CaptureIndex(index)),
                }
            }
            _ => repeatable(text, offset),
        }
    }

    fn open(&mut self, kind: CaptureKind) -> Parsed<Kind> {
        if self.captures.len() == MAX_CAPTURES {
            return Err(Mistake::Described("too many captures"));
        }
        self.captures.push(kind);
        Ok(Kind::Mark(2 * self.captures.len() as u8))
    }

    fn close(&mut self) -> Parsed<Kind> {
        let index = self.captures.iter().rposition(|&kind| kind == CaptureKind::Unfinished);
        let index = index.ok_or(Mistake::Described("invalid pattern capture"))?;
        self.captures[index] = CaptureKind::Text;
        Ok(Kind::Mark(2 * index as u8 + 3))
    }

    /// Tells each repetition where it is not worth stopping.
    fn look_ahead(&mut self) {
        // The bytes at which the items seen so far might match.
        let mut viable = ByteSet::ALL;
        for item in self.items.iter_mut().rev() {
            if matches!(item.kind, Kind::Optional | Kind::Longest { .. } | Kind::Shortest) {
                item.skipped = item.set.without(viable);
                item.may_give_back = item.skipped != item.set;
                let scanned =
                    if matches!(item.kind, Kind::Shortest) { item.skipped } else { item.set };
                item.stop = scanned.only_missing();
            }
            viable = match item.kind {
                Kind::Mark(_) => viable,
                Kind::Optional | Kind::Shortest | Kind::Longest { at_least: 0 } => {
                    viable.union(item.set)
                }
                Kind::Mistake(_) | Kind::Accept => ByteSet::ALL,
                _ => item.set,
            };
        }
    }
}

/// A class, and the suffix that may follow it.
fn repeatable(text: &[u8], offset: u32) -> Parsed<(Kind, ByteSet, usize)> {
    let (set, len) = match *text {
        [b'.', ..] => (ByteSet::ALL, 1),
        [b'[', ..] => bracket(text)?,
        [b'%'] => return Err(Mistake::Described("malformed pattern (ends with '%')")),
        [b'%', escaped, ..] => (escape(escaped), 2),
        _ => (ByteSet::single(text[0]), 1),
    };
    let kind = match text.get(len) {
        Some(b'?') => Kind::Optional,
        Some(b'*') => Kind::Longest { at_least: 0 },
        Some(b'+') => Kind::Longest { at_least: 1 },
        Some(b'-') => Kind::Shortest,
        _ if len == 1 && text[0] != b'.' => {
            return Ok((Kind::Text { start: offset, end: offset + 1 }, set, 1));
        }
        _ => return Ok((Kind::One, set, len)),
    };
    Ok((kind, set, len + 1))
}

fn escape(byte: u8) -> ByteSet {
    ByteSet::class(byte).unwrap_or_else(|| ByteSet::single(byte))
}

/// The set in brackets at the start of `text`, with its length.
fn bracket(text: &[u8]) -> Parsed<(ByteSet, usize)> {
    let is_negated = text.get(1) == Some(&b'^');
    let start = 1 + usize::from(is_negated);
    let mut end = start;
    while end == start || text.get(end) != Some(&b']') {
        let byte = text.get(end).ok_or(Mistake::Described("malformed pattern (missing ']')"))?;
        end += if *byte == b'%' { 2 } else { 1 };
    }
    let mut set = ByteSet::EMPTY;
    // With the closing bracket, which a range that ends in `%` can leave for an escape to take.
    let mut members = &text[start..=end];
    loop {
        let (member, len) = match *members {
            [] | [_] => return Ok((if is_negated { set.complement() } else { set }, end + 1)),
            [b'%', escaped, ..] => (escape(escaped), 2),
            [first, b'-', last, _, ..] => (ByteSet::ranges(&[first, last]), 3),
            [byte, ..] => (ByteSet::single(byte), 1),
        };
        (set, members) = (set.union(member), &members[len..]);
    }
}
