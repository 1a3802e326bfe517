//! A backtracking matcher that can stop after any item, or in the middle of a long one.

use std::ops::Range;

use super::compile::{CaptureKind, Item, Kind, MAX_CAPTURES, MAX_DEPTH, Mistake, Program};
use super::set::ByteSet;
use crate::heap::Value;
use crate::stdlib::paced::STRIDE;
use crate::stdlib::string::BYTES_PER_FUEL;
use crate::stdlib::string::words::{common_prefix, find_byte};
use crate::vm::{Call, Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Matched,
    Failed,
    /// Run it again.
    Unfinished,
}

/// An item that could have matched in another way.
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

pub struct Matcher {
    pub(super) program: Program,
    choices: Vec<Choice>,
    marks: [usize; 2 * (MAX_CAPTURES + 1)],
    item: usize,
    at: usize,
    /// How many bytes an item that was cut short has passed, and how many brackets are open there.
    passed: usize,
    nesting: usize,
    previous_end: Option<usize>,
}

/// At most a stride of the bytes from `start` on.
#[inline(always)]
fn window(bytes: &[u8], start: usize) -> &[u8] {
    let rest = bytes.get(start..).unwrap_or(&[]);
    &rest[..rest.len().min(STRIDE)]
}

/// How many bytes a repetition passes over before it has to look at the next item.
#[inline(always)]
fn scan(item: &Item, set: &ByteSet, bytes: &[u8]) -> usize {
    match item.stop {
        Some(stop) => find_byte(bytes, stop).unwrap_or(bytes.len()),
        None => set.span(bytes),
    }
}

impl Matcher {
    pub(super) fn new() -> Self {
        Self {
            program: Program::default(),
            choices: Vec::new(),
            marks: [0; _],
            item: 0,
            at: 0,
            passed: 0,
            nesting: 0,
            previous_end: None,
        }
    }

    /// Gets ready to look from `start` on, for a match that does not end at `previous_end`.
    #[inline]
    pub fn begin(&mut self, start: usize, is_anchored: bool, previous_end: Option<usize>) {
        self.choices.clear();
        (self.item, self.at, self.previous_end) = (is_anchored.into(), start, previous_end);
        (self.passed, self.nesting) = (0, 0);
    }

    /// Does about a stride of work, at most.
    pub fn run(&mut self, call: Call, pattern: &[u8], subject: &[u8]) -> Result<Progress> {
        let Self { program, choices, marks, passed, nesting, .. } = self;
        let (items, is_deep) = (&program.items[..], program.is_deep);
        let (mut index, mut at, mut work) = (self.item, self.at, 0);
        let progress = loop {
            if work > STRIDE {
                (self.item, self.at) = (index, at);
                break Progress::Unfinished;
            }
            work += 2;
            let item = &items[index];
            let is_in_set = || subject.get(at).is_some_and(|&byte| item.set.contains(byte));
            let mut offer = |end, floor| {
                choices.push(Choice { item: index, end, floor });
                // The search for a start is not one of real Lua's levels.
                let is_too_deep =
                    is_deep && choices.len() - usize::from(choices[0].item == 0) > MAX_DEPTH;
                if is_too_deep { Err(Mistake::TOO_COMPLEX.error()) } else { Ok(()) }
            };
            let end = match item.kind {
                Kind::One => is_in_set().then_some(at + 1),
                Kind::Optional | Kind::Shortest if !is_in_set() => Some(at),
                Kind::Optional => {
                    if item.may_give_back {
                        offer(at, at)?;
                    }
                    Some(at + 1)
                }
                Kind::Shortest => {
                    let count = scan(item, &item.skipped, window(subject, at));
                    work += count;
                    offer(at + count, at)?;
                    Some(at + count)
                }
                Kind::Longest { at_least } => {
                    let count = scan(item, &item.set, window(subject, at + *passed));
                    work += count;
                    *passed += count;
                    if count == STRIDE {
                        continue;
                    }
                    let (end, floor) = (at + std::mem::take(passed), at + usize::from(at_least));
                    if end > at && item.may_give_back {
                        offer(end, floor)?;
                    }
                    (end >= floor).then_some(end)
                }
                Kind::Text { .. } | Kind::BackReference(_) => {
                    let text = match item.kind {
                        Kind::Text { start, end } => &pattern[start as usize..end as usize],
                        Kind::BackReference(capture) => &subject[bounds(marks, capture.into())],
                        _ => &[],
                    };
                    let count = common_prefix(window(text, *passed), window(subject, at + *passed));
                    work += count;
                    *passed += count;
                    if count == STRIDE {
                        continue;
                    }
                    (std::mem::take(passed) == text.len()).then_some(at + text.len())
                }
                Kind::Mark(mark) => {
                    marks[usize::from(mark)] = at;
                    if is_deep {
                        offer(at, at)?;
                    }
                    Some(at)
                }
                Kind::Balanced { .. } if !is_in_set() => None,
                Kind::Balanced { open, close } => {
                    let bytes = window(subject, at + 1 + *passed);
                    let closing = find_closing(bytes, open, close, nesting);
                    work += closing.unwrap_or(bytes.len());
                    if closing.is_none() && bytes.len() == STRIDE {
                        *passed += STRIDE;
                        continue;
                    }
                    *nesting = 0;
                    let start = at + 1 + std::mem::take(passed);
                    closing.map(|offset| start + offset + 1)
                }
                Kind::Frontier => {
                    let has = |at: usize| item.set.contains(subject.get(at).copied().unwrap_or(0));
                    (has(at) && !has(at.wrapping_sub(1))).then_some(at)
                }
                Kind::SubjectEnd => (at == subject.len()).then_some(at),
                Kind::Mistake(mistake) => return Err(mistake.error()),
                Kind::Accept if self.previous_end == Some(at) => {
                    choices.truncate(choices.first().is_some_and(|first| first.item == 0).into());
                    None
                }
                Kind::Accept => {
                    marks[1] = at;
                    break Progress::Matched;
                }
            };
            (index, at) = match end {
                Some(end) => (index + 1, end),
                None => match backtrack(items, choices, subject, &mut work) {
                    Some(resumption) => resumption,
                    None => break Progress::Failed,
                },
            };
        };
        call.spend(work / 2);
        Ok(progress)
    }

    /// Where the last match lies.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        bounds(&self.marks, 0)
    }

    #[inline]
    pub fn capture_count(&self) -> usize {
        self.program.captures.len()
    }

    /// Counts from 1. The whole match is the first capture of a pattern that has none.
    #[inline]
    pub fn capture<'a>(&self, subject: &'a [u8], number: usize) -> Result<Capture<'a>> {
        match self.program.captures.get(number - 1) {
            Some(CaptureKind::Text) => Ok(Capture::Text(&subject[bounds(&self.marks, number)])),
            Some(CaptureKind::Position) => Ok(Capture::Position(self.marks[2 * number] + 1)),
            Some(CaptureKind::Unfinished) => Err(Error::message("unfinished capture")),
            None if number == 1 => Ok(Capture::Text(&subject[self.range()])),
            None => Err(Mistake::CaptureIndex(number as u8).error()),
        }
    }

    pub fn capture_value(&self, mut call: Call, subject: &[u8], number: usize) -> Result<Value> {
        Ok(match self.capture(subject, number)? {
            Capture::Text(text) => {
                call.spend(text.len() / BYTES_PER_FUEL);
                call.string(text)?.into()
            }
            Capture::Position(position) => position.into(),
        })
    }

    /// Pushes the captures, or else the whole match, and gives their number.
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
    choices: &mut Vec<Choice>,
    subject: &[u8],
    work: &mut usize,
) -> Option<(usize, usize)> {
    loop {
        let choice = choices.last_mut()?;
        let (item, next, end) = (&items[choice.item], choice.item + 1, choice.end);
        match item.kind {
            Kind::Shortest if subject.get(end).is_some_and(|&byte| item.set.contains(byte)) => {
                choice.end += 1 + scan(item, &item.skipped, window(subject, end + 1));
            }
            Kind::Longest { .. } if end > choice.floor => {
                let floor = choice.floor.max(end.saturating_sub(STRIDE));
                let viable =
                    subject[floor..end].iter().rposition(|&byte| !item.skipped.contains(byte));
                choice.end = floor + viable.unwrap_or(0);
            }
            kind => {
                choices.pop();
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
