//! `find`, `match` and `gmatch`.

use super::pattern::{Pattern, Progress, split_anchor};
use super::words::{common_prefix, find_byte};
use super::{BYTES_PER_FUEL, start_offset};
use crate::heap::Value;
use crate::stdlib::paced::{STRIDE, Step, done, paced};
use crate::vm::{Call, Outcome, Result};

/// The upvalues of an iterator that `gmatch` makes.
mod upvalue {
    pub const SUBJECT: usize = 0;
    pub const PATTERN: usize = 1;
    /// The offset at which the last match ended. Before the first, the complement of the start.
    pub const POSITION: usize = 2;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Caller {
    Find,
    Match,
    Iterator,
}

/// The subject, the pattern and the offset to start at.
#[inline]
fn arguments(call: Call) -> Result<(&'static [u8], &'static [u8], usize)> {
    let (subject, text) = (call.bytes(1)?, call.bytes(2)?);
    Ok((subject, text, start_offset(call.integer_or(3, 1)?, subject.len())))
}

pub fn find(call: Call) -> Outcome {
    search_once(call, Caller::Find)
}

pub fn first_match(call: Call) -> Outcome {
    search_once(call, Caller::Match)
}

fn is_plain(call: Call, text: &[u8]) -> bool {
    let special = text.iter().position(|byte| {
        matches!(byte, b'^' | b'$' | b'*' | b'+' | b'?' | b'.' | b'(' | b'[' | b'%' | b'-')
    });
    call.spend(special.unwrap_or(text.len()));
    special.is_none()
}

fn search_once(call: Call, caller: Caller) -> Outcome {
    let (subject, text, start) = arguments(call)?;
    if start > subject.len() {
        return call.ret(Value::NIL);
    }
    if caller == Caller::Find && (call.arg(4).is_truthy() || is_plain(call, text)) {
        return find_plain(call, subject, text, start);
    }
    let (is_anchored, text) = split_anchor(text);
    let mut pattern = Pattern::new(call, text)?;
    pattern.begin(start, is_anchored, None);
    search(call, pattern, subject, caller)
}

fn search(call: Call, mut pattern: Pattern, subject: &'static [u8], caller: Caller) -> Outcome {
    paced(call, move |mut call| {
        match pattern.search(call, subject)? {
            Progress::Unfinished => return Ok(Step::Breathe),
            Progress::Failed if caller == Caller::Iterator => return done(call.ret_none()),
            Progress::Failed => return done(call.ret(Value::NIL)),
            Progress::Matched => {}
        }
        let (range, mut count) = (pattern.range(), 0);
        if caller == Caller::Find {
            call.push_all([(range.start + 1).into(), range.end.into()])?;
            count = 2;
        }
        if count == 0 || pattern.capture_count() > 0 {
            count += pattern.push_captures(call, subject)?;
        }
        if caller == Caller::Iterator {
            call.set_upvalue(upvalue::POSITION, range.end);
        }
        done(call.ret_top(count))
    })
}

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
                return done(call.ret_all(&[(at + 1).into(), (at + same).into()]));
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
    let (Some(subject), Some(text), Some(position)) = (
        call.upvalue(upvalue::SUBJECT).as_string(),
        call.upvalue(upvalue::PATTERN).as_string(),
        call.upvalue(upvalue::POSITION).as_integer(),
    ) else {
        return call.ret_none();
    };
    let start = position.max(!position);
    if start > subject.len() as i64 {
        return call.ret_none();
    }
    // A finalizer could replace the upvalues while the search is paused.
    call.push_all([subject.into(), text.into()])?;
    let mut pattern = Pattern::new(call, text.bytes())?;
    pattern.begin(start as usize, false, (position >= 0).then_some(start as usize));
    search(call, pattern, subject.bytes(), Caller::Iterator)
}
