//! From the text of a pattern to its items.
//!
//! A pattern has no alternatives, so the number of each capture is known here. A mistake becomes
//! the last item, since real Lua reports it only when a match gets that far.

use super::set::{ByteSet, Class};
use crate::heap::{Allocated, OutOfMemory};
use crate::vm::Error;

const MAX_CAPTURES: usize = 32;
/// Real Lua's limit on the recursion of its matcher.
pub const MAX_DEPTH: usize = 200;
/// A longer pattern is too complex. Up to 255 bytes of plain text are one item.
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
    /// These bytes of `Program::text`.
    Text {
        len: u8,
        start: u32,
    },
    /// Has only its mark.
    Mark,
    BackReference(u8),
    Balanced {
        open: u8,
        close: u8,
    },
    Frontier,
    SubjectEnd,
    Mistake,
    Accept,
}

/// Capture `n` starts at mark `2n` and ends at the next. Capture 0 is the match.
pub const NO_MARK: u8 = 2 * (MAX_CAPTURES as u8 + 1);

pub struct Item {
    pub kind: Kind,
    /// Notes the position at which the item starts.
    pub mark: u8,
    /// Whether the items after this one might match at a byte of `set`.
    pub may_give_back: bool,
    pub set: Class,
    /// The bytes of `set` at which the items after this one cannot match.
    pub skipped: Class,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CaptureKind {
    Text,
    Position,
    Unfinished,
}

pub struct Program {
    pub items: Vec<Item>,
    pub text: Vec<u8>,
    pub captures: Vec<CaptureKind>,
    /// The bytes at which no match starts.
    pub lead: Class,
    /// The bytes of a repetition that the pattern starts with. A match that has failed from the
    /// start of a run of them has tried every way in which one from inside it could go on.
    pub opening_run: Class,
    pub max_choices: usize,
    /// What is wrong, if the last item says that something is.
    pub mistake: Mistake,
    is_one_class: bool,
}

/// `find` takes a pattern of only these as plain text.
pub const PLAIN: ByteSet = ByteSet::ranges(b"^^$$**++??..(([[%%--").complement();

type Parsed<T> = Result<T, Mistake>;

fn max_items(pattern: &[u8]) -> usize {
    pattern.len().min(MAX_ITEMS) + 2
}

impl Item {
    fn new(kind: Kind, set: ByteSet) -> Self {
        let (set, skipped) = (set.into(), ByteSet::EMPTY.into());
        Self { kind, mark: NO_MARK, may_give_back: true, set, skipped }
    }

    fn mark(mark: usize) -> Self {
        Self { mark: mark as u8, ..Self::new(Kind::Mark, ByteSet::ALL) }
    }

    fn is_repeated(&self) -> bool {
        matches!(self.kind, Kind::Optional | Kind::Longest { .. } | Kind::Shortest)
    }

    /// The byte, if the item matches only that.
    fn literal(&self) -> Option<u8> {
        self.set.members.only_member().filter(|_| matches!(self.kind, Kind::One))
    }
}

impl Program {
    /// The memory that `new` may take.
    pub fn max_size(pattern: &[u8]) -> usize {
        max_items(pattern) * size_of::<Item>() + 2 * pattern.len().min(MAX_LEN)
    }

    pub fn new(pattern: &[u8]) -> Allocated<Self> {
        let mut program = Self {
            items: Vec::new(),
            text: Vec::new(),
            captures: Vec::new(),
            lead: ByteSet::EMPTY.into(),
            opening_run: ByteSet::EMPTY.into(),
            max_choices: 0,
            mistake: Mistake::TOO_COMPLEX,
            is_one_class: false,
        };
        program.items.try_reserve_exact(max_items(pattern)).map_err(|_| OutOfMemory)?;
        let parsed = program.parse(pattern).map_err(|mistake| program.mistake = mistake);
        program
            .items
            .push(Item::new(parsed.map_or(Kind::Mistake, |()| Kind::Accept), ByteSet::ALL));
        let nests = |item: &&Item| item.is_repeated() || matches!(item.kind, Kind::Mark);
        program.max_choices = program.items.iter().filter(nests).count();
        // A match that might be too deep must take every step that real Lua takes.
        if program.max_choices < MAX_DEPTH {
            program.look_ahead();
            program.find_opening_run();
            program.merge_marks();
            program.is_one_class = parsed.is_ok()
                && program.captures.is_empty()
                && matches!(
                    program.items[..],
                    [Item { kind: Kind::One | Kind::Longest { .. }, .. }, _]
                );
        }
        Ok(program)
    }

    #[inline(always)]
    pub fn only_class(&self) -> Option<&Item> {
        if self.is_one_class { self.items.first() } else { None }
    }

    fn parse(&mut self, pattern: &[u8]) -> Parsed<()> {
        let mut rest = pattern;
        while !rest.is_empty() {
            if self.items.len() > MAX_ITEMS || pattern.len() > MAX_LEN {
                return Err(Mistake::TOO_COMPLEX);
            }
            if let [byte, next, ..] = *rest
                && PLAIN.contains(byte)
                && PLAIN.contains(next)
                && byte != b')'
                && self.extend_text(byte).is_some()
            {
                rest = &rest[1..];
                continue;
            }
            let (item, len) = self.item(rest)?;
            rest = &rest[len..];
            if item.literal().and_then(|byte| self.extend_text(byte)).is_none() {
                self.items.push(item);
            }
        }
        Ok(())
    }

    /// Adds a byte to the last item, if that is plain text.
    fn extend_text(&mut self, byte: u8) -> Option<()> {
        let last = self.items.last_mut()?;
        if let Kind::Text { len: len @ 0..=254, .. } = &mut last.kind {
            *len += 1;
        } else {
            self.text.push(last.literal()?);
            last.kind = Kind::Text { len: 2, start: self.text.len() as u32 - 1 };
        }
        self.text.push(byte);
        Some(())
    }

    /// The item at the start of `text`, with its length.
    fn item(&mut self, text: &[u8]) -> Parsed<(Item, usize)> {
        let (kind, set, len) = match *text {
            [b'(', b')', ..] => return Ok((self.open(CaptureKind::Position)?, 2)),
            [b'(', ..] => return Ok((self.open(CaptureKind::Unfinished)?, 1)),
            [b')', ..] => return Ok((self.close()?, 1)),
            [b'$'] => (Kind::SubjectEnd, ByteSet::EMPTY, 1),
            [b'%', b'b', open, close, ..] => {
                (Kind::Balanced { open, close }, ByteSet::single(open), 4)
            }
            [b'%', b'b', ..] => {
                return Err(Mistake::Described("malformed pattern (missing arguments to '%b')"));
            }
            [b'%', b'f', b'[', ..] => {
                bracket(&text[2..]).map(|(set, len)| (Kind::Frontier, set, len + 2))?
            }
            [b'%', b'f', ..] => {
                return Err(Mistake::Described("missing '[' after '%f' in pattern"));
            }
            [b'%', digit @ b'0'..=b'9', ..] => {
                let index = digit - b'0';
                match self.captures.get(usize::from(index).wrapping_sub(1)) {
                    Some(CaptureKind::Text) => (Kind::BackReference(index), ByteSet::ALL, 2),
                    // No text equals a position.
                    Some(CaptureKind::Position) => (Kind::One, ByteSet::EMPTY, 2),
                    _ => return Err(Mistake::CaptureIndex(index)),
                }
            }
            _ => repeatable(text)?,
        };
        Ok((Item::new(kind, set), len))
    }

    fn open(&mut self, kind: CaptureKind) -> Parsed<Item> {
        if self.captures.len() == MAX_CAPTURES {
            return Err(Mistake::Described("too many captures"));
        }
        self.captures.push(kind);
        Ok(Item::mark(2 * self.captures.len()))
    }

    fn close(&mut self) -> Parsed<Item> {
        let index = self.captures.iter().rposition(|&kind| kind == CaptureKind::Unfinished);
        let index = index.ok_or(Mistake::Described("invalid pattern capture"))?;
        self.captures[index] = CaptureKind::Text;
        Ok(Item::mark(2 * index + 3))
    }

    /// Tells each repetition where it is not worth stopping.
    fn look_ahead(&mut self) {
        // The bytes at which the items seen so far might match.
        let mut viable = ByteSet::ALL;
        for item in self.items.iter_mut().rev() {
            let set = item.set.members;
            item.skipped = set.without(viable).into();
            item.may_give_back = item.is_repeated() && item.skipped.members != set;
            viable = match item.kind {
                Kind::Mark => viable,
                Kind::Optional | Kind::Shortest | Kind::Longest { at_least: 0 } => {
                    viable.union(set)
                }
                _ => set,
            };
        }
        self.lead = viable.complement().into();
    }

    fn find_opening_run(&mut self) {
        let first = self.items.iter().find(|item| !matches!(item.kind, Kind::Mark));
        if let Some(Item { kind: Kind::Longest { .. } | Kind::Shortest, set, .. }) = first
            && !self.items.iter().any(|item| matches!(item.kind, Kind::BackReference(_)))
        {
            self.opening_run = *set;
        }
    }

    /// Leaves each mark to the item that follows it, where that has none of its own.
    fn merge_marks(&mut self) {
        self.items.dedup_by(|next, last| {
            let merges = matches!(last.kind, Kind::Mark) && next.mark == NO_MARK;
            if merges {
                next.mark = last.mark;
                std::mem::swap(next, last);
            }
            merges
        });
    }
}

/// A class, and the suffix that may follow it.
fn repeatable(text: &[u8]) -> Parsed<(Kind, ByteSet, usize)> {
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
