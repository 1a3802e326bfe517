//! `find`, `match` and `gmatch`.

use super::pattern::{Matcher, NOWHERE, PLAIN, Pattern, Progress, split_anchor};
use super::words::{common_prefix, find_byte};
use super::{BYTES_PER_FUEL, start_offset};
use crate::heap::{Str, Value, deadline};
use crate::paced::{STRIDE, Step, done, paced};
use crate::vm::{Call, Outcome, Result};

/// An iterator's upvalue after its subject and pattern: the offset at which the last match ended.
/// Before the first, it is the complement of the start.
const POSITION: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Caller {
    Find,
    Match,
    Iterator,
}

/// The subject, the pattern and the offset to start at.
#[inline(always)]
fn arguments(call: Call) -> Result<(&'static [u8], Str, usize)> {
    let (subject, text, position) = (call.str(1)?.bytes(), call.str(2)?, call.arg(3));
    let position = match position.as_integer() {
        Some(position) => position,
        None if position.is_nil() => 1,
        None => call.integer(3)?,
    };
    Ok((subject, text, start_offset(position, subject.len())))
}

pub fn find(call: Call) -> Outcome {
    search_once(call, Caller::Find)
}

pub fn first_match(call: Call) -> Outcome {
    search_once(call, Caller::Match)
}

#[inline(always)]
fn is_plain(call: Call, text: &[u8]) -> bool {
    let (first, rest) = text.split_at(text.len().min(STRIDE));
    let len = PLAIN.span(first);
    if len > 0 {
        call.spend(len);
    }
    len == first.len() && (rest.is_empty() || is_plain_throughout(call, rest))
}

/// Says no at the time limit, which the error that a huge pattern then raises reports.
#[cold]
fn is_plain_throughout(call: Call, text: &[u8]) -> bool {
    call.spend(text.len());
    text.chunks(STRIDE)
        .all(|part| PLAIN.span(part) == part.len() && deadline::spend(STRIDE).is_ok())
}

// Calls are dear in WebAssembly, so a search that ends at once makes as few as it can.
#[inline(always)]
fn search_once(call: Call, caller: Caller) -> Outcome {
    let (subject, string, start) = arguments(call)?;
    let text = string.bytes();
    if start > subject.len() {
        return call.ret(Value::NIL);
    }
    if caller == Caller::Find && (call.arg(4).is_truthy() || is_plain(call, text)) {
        return find_plain(call, subject, text, start);
    }
    let (is_anchored, text) = split_anchor(text);
    let mut pattern = Pattern::new(call, string, text)?;
    match pattern.search(call, subject, start, is_anchored, NOWHERE) {
        Progress::Unfinished => search_on(call, pattern, subject, caller),
        ending => report(call, &pattern, subject, caller, ending),
    }
}

#[cold]
fn search_on(call: Call, mut pattern: Pattern, subject: &'static [u8], caller: Caller) -> Outcome {
    paced(call, move |call| match pattern.resume(call, subject) {
        Progress::Unfinished => Ok(Step::Breathe),
        ending => done(report(call, &pattern, subject, caller, ending)),
    })
}

#[inline(always)]
fn report(
    mut call: Call,
    matcher: &Matcher,
    subject: &[u8],
    caller: Caller,
    ending: Progress,
) -> Outcome {
    match ending {
        Progress::Matched => {}
        Progress::Failed if caller == Caller::Iterator => return call.ret_none(),
        Progress::Failed => return call.ret(Value::NIL),
        _ => return Err(matcher.error()),
    }
    let range = matcher.range();
    if caller == Caller::Find {
        let bounds = [(range.start + 1).into(), range.end.into()];
        if matcher.capture_count() == 0 {
            return call.ret_pair(bounds);
        }
        call.push_all(bounds)?;
    }
    let count = matcher.push_captures(call, subject)?;
    if caller == Caller::Iterator {
        call.set_upvalue(POSITION, range.end);
    }
    call.ret_top(count + if caller == Caller::Find { 2 } else { 0 })
}

#[inline(never)]
fn find_plain(call: Call, subject: &'static [u8], text: &'static [u8], mut at: usize) -> Outcome {
    let Some(&first) = text.first() else { return call.ret_all(&[(at + 1).into(), at.into()]) };
    let starts = &subject[..(subject.len() + 1).saturating_sub(text.len())];
    paced(call, move |call| {
        let mut work = 0;
        while at < starts.len() && work < STRIDE {
            let window = &starts[at..starts.len().min(at + STRIDE)];
            let Some(offset) = find_byte(window, first) else {
                (at, work) = (at + window.len(), work + window.len());
                continue;
            };
            at += offset;
            let same = common_prefix(&subject[at..], text);
            work += offset + same + 2 * BYTES_PER_FUEL;
            if same == text.len() {
                call.spend(work / BYTES_PER_FUEL);
                return done(call.ret_pair([(at + 1).into(), (at + same).into()]));
            }
            at += 1;
        }
        call.spend(work / BYTES_PER_FUEL);
        if at < starts.len() { Ok(Step::Breathe) } else { done(call.ret(Value::NIL)) }
    })
}

pub fn gmatch(mut call: Call) -> Outcome {
    let (.., start) = arguments(call)?;
    let upvalues = [call.arg(1), call.arg(2), (!(start as i64)).into()];
    let iterator = call.native(next_match, &upvalues)?;
    call.ret(iterator)
}

fn next_match(mut call: Call) -> Outcome {
    let &[subject, text, position] = call.upvalues() else { return call.ret_none() };
    let (Some(subject), Some(text), Some(position)) =
        (subject.as_string(), text.as_string(), position.as_integer())
    else {
        return call.ret_none();
    };
    let start = position.max(!position);
    if start > subject.len() as i64 {
        return call.ret_none();
    }
    let (start, previous_end) = (start as usize, usize::try_from(position).unwrap_or(NOWHERE));
    let mut pattern = Pattern::new(call, text, text.bytes())?;
    match pattern.search(call, subject.bytes(), start, false, previous_end) {
        Progress::Unfinished => {
            // A finalizer could replace the upvalue while the search is paused.
            call.push(subject)?;
            search_on(call, pattern, subject.bytes(), Caller::Iterator)
        }
        ending => report(call, &pattern, subject.bytes(), Caller::Iterator, ending),
    }
}
