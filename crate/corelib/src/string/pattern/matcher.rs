//! A backtracking matcher that can stop after any item, or in the middle of a long one.

use std::ops::Range;

use super::compile::{CaptureKind, Item, Kind, MAX_DEPTH, Mistake, NO_MARK, Program};
use crate::heap::Value;
use crate::paced::STRIDE;
use crate::string::BYTES_PER_FUEL;
use crate::string::words::common_prefix;
use crate::vm::{Call, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Matched,
    Failed,
    /// `resume` it.
    Unfinished,
    /// See `Matcher::error`.
    Mistaken,
}

/// An item that could have matched in another way.
#[derive(Clone, Copy, Default)]
struct Choice {
    item: usize,
    /// Where the item ends for now, and the least that this may be.
    end: usize,
    floor: usize,
}

pub enum Capture<'a> {
    Text(&'a [u8]),
    Position(usize),
}

/// Stands for the search for a start, in place of an item's index.
const SEEKING: usize = usize::MAX;
/// Where no match ends.
pub const NOWHERE: usize = usize::MAX;

pub struct Matcher {
    program: Program,
    /// The first `depth` are in use.
    choices: Vec<Choice>,
    depth: usize,
    marks: [usize; NO_MARK as usize + 1],
    item: usize,
    at: usize,
    /// How many bytes an item that was cut short has passed, and how many brackets are open there.
    passed: usize,
    nesting: usize,
    is_anchored: bool,
    previous_end: usize,
    mistake: Mistake,
}

/// At most a stride of the bytes from `start` on.
#[inline(always)]
fn window(bytes: &[u8], start: usize) -> &[u8] {
    let rest = bytes.get(start..).unwrap_or(&[]);
    &rest[..rest.len().min(STRIDE)]
}

impl Matcher {
    pub(super) fn new(program: Program) -> Self {
        Self {
            // Real Lua's first level makes no choice.
            choices: vec![Choice::default(); program.max_choices.min(MAX_DEPTH - 1)],
            program,
            depth: 0,
            marks: [0; _],
            item: SEEKING,
            at: 0,
            passed: 0,
            nesting: 0,
            is_anchored: false,
            previous_end: NOWHERE,
            mistake: Mistake::TOO_COMPLEX,
        }
    }

    /// Looks from `start` on, for a match that does not end at `previous_end`.
    #[inline(always)]
    pub fn search(
        &mut self,
        call: Call,
        subject: &[u8],
        start: usize,
        is_anchored: bool,
        previous_end: usize,
    ) -> Progress {
        if let Some(progress) =
            self.search_for_class(call, subject, start, is_anchored, previous_end)
        {
            return progress;
        }
        (self.item, self.at, self.depth, self.passed, self.nesting) = (SEEKING, start, 0, 0, 0);
        (self.is_anchored, self.previous_end) = (is_anchored, previous_end);
        self.resume(call, subject)
    }

    /// The commonest patterns are one class, repeated or not. They have no choice to make.
    #[inline(always)]
    fn search_for_class(
        &mut self,
        mut call: Call,
        subject: &[u8],
        start: usize,
        is_anchored: bool,
        previous_end: usize,
    ) -> Option<Progress> {
        let (class, bytes) = (self.program.only_class()?, window(subject, start));
        let gap = if is_anchored { 0 } else { self.program.lead.span(bytes) };
        let rest = bytes.get(gap..)?;
        let (len, at_least) = match class.kind {
            Kind::Longest { at_least } => (class.set.span(rest), at_least.into()),
            _ => (rest.first().is_some_and(|&byte| class.set.contains(byte)).into(), 1),
        };
        let end = start + gap + len;
        if gap + len == STRIDE || end == previous_end {
            return None;
        }
        call.heap.fuel.left -= 2 + (gap + len) as i32 / 2;
        (self.marks[0], self.marks[1]) = (start + gap, end);
        Some(if len >= at_least { Progress::Matched } else { Progress::Failed })
    }

    /// Does about a stride of work, at most.
    #[inline(never)]
    pub fn resume(&mut self, call: Call, subject: &[u8]) -> Progress {
        let (items, choices) = (&self.program.items[..], &mut self.choices[..]);
        let (mut index, mut at, mut depth, mut work) = (self.item, self.at, self.depth, 0);
        let progress = 'run: loop {
            if work > STRIDE {
                (self.item, self.at, self.depth) = (index, at, depth);
                break Progress::Unfinished;
            }
            let Some(item) = items.get(index) else {
                let gap =
                    if self.is_anchored { 0 } else { self.program.lead.span(window(subject, at)) };
                (at, work) = (at + gap, work + gap);
                (self.marks[0], index) = (at, 0);
                continue;
            };
            work += 2;
            self.marks[usize::from(item.mark)] = at;
            let is_in_set = || subject.get(at).is_some_and(|&byte| item.set.contains(byte));
            macro_rules! offer {
                ($end:expr, $floor:expr) => {{
                    let Some(choice) = choices.get_mut(depth) else {
                        self.mistake = Mistake::TOO_COMPLEX;
                        break 'run Progress::Mistaken;
                    };
                    *choice = Choice { item: index, end: $end, floor: $floor };
                    depth += 1;
                }};
            }
            let end = match item.kind {
                Kind::One => is_in_set().then_some(at + 1),
                Kind::Optional | Kind::Shortest if !is_in_set() => Some(at),
                Kind::Optional => {
                    if item.may_give_back {
                        offer!(at, at);
                    }
                    Some(at + 1)
                }
                Kind::Shortest => {
                    let count = item.skipped.span(window(subject, at));
                    work += count;
                    offer!(at + count, at);
                    Some(at + count)
                }
                Kind::Longest { at_least } => {
                    let start = at + std::mem::take(&mut self.passed);
                    let count = item.set.span(window(subject, start));
                    let (end, floor) = (start + count, at + usize::from(at_least));
                    work += count;
                    if count == STRIDE {
                        self.passed = end - at;
                        continue;
                    }
                    if item.may_give_back && end > at {
                        offer!(end, floor);
                    }
                    (end >= floor).then_some(end)
                }
                Kind::Text { start, len } => {
                    let text = &self.program.text[start as usize..][..len.into()];
                    let is_same =
                        |bytes: &[u8]| bytes.iter().zip(text).all(|(left, right)| left == right);
                    work += text.len();
                    subject.get(at..at + text.len()).is_some_and(is_same).then_some(at + text.len())
                }
                Kind::BackReference(capture) => {
                    let (text, passed) =
                        (&subject[bounds(&self.marks, capture.into())], self.passed);
                    let count = common_prefix(window(text, passed), window(subject, at + passed));
                    work += count;
                    self.passed += count;
                    if count == STRIDE {
                        continue;
                    }
                    (std::mem::take(&mut self.passed) == text.len()).then_some(at + text.len())
                }
                Kind::Mark => {
                    if item.may_give_back {
                        offer!(at, at);
                    }
                    Some(at)
                }
                Kind::Balanced { .. } if !is_in_set() => None,
                Kind::Balanced { open, close } => {
                    let bytes = window(subject, at + 1 + self.passed);
                    let closing = find_closing(bytes, open, close, &mut self.nesting);
                    work += closing.unwrap_or(bytes.len());
                    if closing.is_none() && bytes.len() == STRIDE {
                        self.passed += STRIDE;
                        continue;
                    }
                    self.nesting = 0;
                    let start = at + 1 + std::mem::take(&mut self.passed);
                    closing.map(|offset| start + offset + 1)
                }
                Kind::Frontier => {
                    let has = |at: usize| item.set.contains(subject.get(at).copied().unwrap_or(0));
                    (has(at) && !has(at.wrapping_sub(1))).then_some(at)
                }
                Kind::SubjectEnd => (at == subject.len()).then_some(at),
                Kind::Mistake => {
                    self.mistake = self.program.mistake;
                    break Progress::Mistaken;
                }
                Kind::Accept if self.previous_end == at => {
                    depth = 0;
                    None
                }
                Kind::Accept => {
                    self.marks[1] = at;
                    break Progress::Matched;
                }
            };
            (index, at) = match end {
                Some(end) => (index + 1, end),
                None => match backtrack(items, choices, &mut depth, subject, &mut work) {
                    Some(resumption) => resumption,
                    None if self.is_anchored || self.marks[0] >= subject.len() => {
                        break Progress::Failed;
                    }
                    // An empty match there was given up with other ways untried.
                    None if self.marks[0] == self.previous_end => (SEEKING, self.marks[0] + 1),
                    None => {
                        let run = self.program.opening_run.span(window(subject, self.marks[0]));
                        work += run;
                        (SEEKING, self.marks[0] + run.max(1))
                    }
                },
            };
        };
        call.spend(work / 2);
        progress
    }

    #[cold]
    pub fn error(&self) -> Error {
        self.mistake.error()
    }

    /// Where the last match lies.
    #[inline(always)]
    pub fn range(&self) -> Range<usize> {
        bounds(&self.marks, 0)
    }

    #[inline(always)]
    pub fn capture_count(&self) -> usize {
        self.program.captures.len()
    }

    /// Counts from 1. The whole match is the first capture of a pattern that has none.
    #[inline(always)]
    pub fn capture<'a>(&self, subject: &'a [u8], number: usize) -> Result<Capture<'a>> {
        match self.program.captures.get(number - 1) {
            Some(CaptureKind::Text) => Ok(Capture::Text(&subject[bounds(&self.marks, number)])),
            Some(CaptureKind::Position) => Ok(Capture::Position(self.marks[2 * number] + 1)),
            Some(CaptureKind::Unfinished) => Err(Error::message("unfinished capture")),
            None if number == 1 => Ok(Capture::Text(&subject[self.range()])),
            None => Err(Mistake::CaptureIndex(number as u8).error()),
        }
    }

    #[inline(always)]
    pub fn capture_value(&self, mut call: Call, subject: &[u8], number: usize) -> Result<Value> {
        Ok(match self.capture(subject, number)? {
            Capture::Text(text) => {
                if let [byte] = *text {
                    return Ok(call.heap.character(byte)?.into());
                }
                call.spend(text.len() / BYTES_PER_FUEL);
                call.heap.string(text)?.into()
            }
            Capture::Position(position) => position.into(),
        })
    }

    /// Pushes the captures, or else the whole match, and gives their number.
    #[inline(always)]
    pub fn push_captures(&self, mut call: Call, subject: &[u8]) -> Result<usize> {
        let count = self.capture_count().max(1);
        for number in 1..count + 1 {
            let value = self.capture_value(call, subject, number)?;
            call.push(value)?;
        }
        Ok(count)
    }
}

#[inline(always)]
fn bounds(marks: &[usize], capture: usize) -> Range<usize> {
    marks[2 * capture]..marks[2 * capture + 1]
}

/// `nesting` is the number of inner brackets that are open.
fn find_closing(bytes: &[u8], open: u8, close: u8, nesting: &mut usize) -> Option<usize> {
    for (offset, &byte) in bytes.iter().enumerate() {
        if byte != close {
            *nesting += usize::from(byte == open);
        } else if *nesting == 0 {
            return Some(offset);
        } else {
            *nesting -= 1;
        }
    }
    None
}

/// Revises the latest choice that has another way left. Gives the item and position to go on with.
#[inline(always)]
fn backtrack(
    items: &[Item],
    choices: &mut [Choice],
    depth: &mut usize,
    subject: &[u8],
    work: &mut usize,
) -> Option<(usize, usize)> {
    loop {
        let choice = choices.get_mut(depth.wrapping_sub(1))?;
        let (item, next, end) = (&items[choice.item], choice.item + 1, choice.end);
        match item.kind {
            Kind::Shortest if subject.get(end).is_some_and(|&byte| item.set.contains(byte)) => {
                choice.end += 1 + item.skipped.span(window(subject, end + 1));
            }
            Kind::Longest { .. } if end > choice.floor => {
                let floor = choice.floor.max(end.saturating_sub(STRIDE));
                let viable =
                    subject[floor..end].iter().rposition(|&byte| !item.skipped.contains(byte));
                choice.end = floor + viable.unwrap_or(0);
            }
            kind => {
                *depth -= 1;
                if matches!(kind, Kind::Optional) {
                    return Some((next, end));
                }
                continue;
            }
        }
        *work += choice.end.abs_diff(end);
        return Some((next, choice.end));
    }
}
