//! The utf8 library.

use super::paced::{STRIDE, Step, done, paced, reserve_results};
use super::string::words::HIGH_BITS;
use crate::Version;
use crate::heap::{Allocated, Table, Value};
use crate::syntax::push_utf8;
use crate::vm::{Buffer, Builtin, Call, Error, Outcome, Result, Vm};

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("offset", offset),
    Builtin::new("codepoint", codepoint),
    Builtin::new("char", char),
    Builtin::new("len", len),
];

const INVALID: &str = "invalid UTF-8 code";

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let library = super::library_of(vm, FUNCTIONS)?;
    let strict = vm.native(|call| next_code(call, false), &[])?;
    let lax = vm.native(|call| next_code(call, true), &[])?;
    vm.register(library, &[Builtin::new("codes", codes)], &[strict, lax])?;
    let pattern = vm.string(b"[\0-\x7F\xC2-\xFD][\x80-\xBF]*")?;
    vm.set_field(library, "charpattern", pattern)?;
    Ok(library)
}

#[inline(always)]
fn continues(bytes: &[u8], at: usize) -> bool {
    at < bytes.len() && bytes[at] & 0xC0 == 0x80
}

/// The code at an offset, with the offset after it. `is_lax` allows any code below 2^31.
#[inline]
fn decode(bytes: &[u8], at: usize, is_lax: bool) -> Option<(u32, usize)> {
    const LEAST: [u32; 5] = [0x80, 0x800, 0x1_0000, 0x20_0000, 0x400_0000];
    let lead = *bytes.get(at)?;
    let len = lead.leading_ones() as usize;
    if len == 0 {
        return Some((lead.into(), at + 1));
    }
    let least = *LEAST.get(len.wrapping_sub(2))?;
    let code = (at + 1..at + len).try_fold(u32::from(lead & 0x7F >> len), |code, at| {
        continues(bytes, at).then(|| code << 6 | u32::from(bytes[at] & 0x3F))
    })?;
    (code >= least && (is_lax || char::from_u32(code).is_some())).then_some((code, at + len))
}

/// A position that counts from the start. One that lies before the start is 0.
fn position(call: Call, number: usize, default: i64, bytes: &[u8]) -> Result<i64> {
    let position = call.integer_or(number, default)?;
    Ok(if position < 0 { (bytes.len() as i64 + position + 1).max(0) } else { position })
}

fn char(call: Call) -> Outcome {
    let (mut output, mut encoded) = (Buffer::new(call), Vec::new());
    call.spend(4 * call.count());
    for number in 1..=call.count() {
        let code = call.integer(number)?;
        call.check((0..=i32::MAX.into()).contains(&code), number, "value out of range")?;
        match char::from_u32(code as u32) {
            Some(character) => output.extend(character.encode_utf8(&mut [0; 4]).as_bytes())?,
            None => {
                encoded.clear();
                push_utf8(&mut encoded, code as u32);
                output.extend(&encoded)?;
            }
        }
    }
    call.ret(output.finish()?)
}

fn len(call: Call) -> Outcome {
    let bytes = call.bytes(1)?;
    let (first, last) = (position(call, 2, 1, bytes)?, position(call, 3, -1, bytes)?);
    call.check((1..=bytes.len() as i64 + 1).contains(&first), 2, "initial position out of bounds")?;
    call.check(last <= bytes.len() as i64, 3, "final position out of bounds")?;
    let (mut at, end, is_lax) = (first as usize - 1, last as usize, call.arg(4).is_truthy());
    let mut count = 0_usize;
    paced(call, move |call| {
        let stop = end.min(at + STRIDE);
        call.spend(stop.saturating_sub(at));
        while at < stop {
            if bytes[at..stop]
                .first_chunk::<8>()
                .is_some_and(|&word| u64::from_le_bytes(word) & HIGH_BITS == 0)
            {
                (at, count) = (at + 8, count + 8);
                continue;
            }
            match decode(bytes, at, is_lax) {
                Some((_, next)) => (at, count) = (next, count + 1),
                None => return done(call.ret_all(&[Value::NIL, (at + 1).into()])),
            }
        }
        if at < end { Ok(Step::Breathe) } else { done(call.ret(count)) }
    })
}

fn codepoint(mut call: Call) -> Outcome {
    let bytes = call.bytes(1)?;
    let first = position(call, 2, 1, bytes)?;
    let last = position(call, 3, first, bytes)?;
    call.check(first >= 1, 2, "out of bounds")?;
    call.check(last <= bytes.len() as i64, 3, "out of bounds")?;
    if first > last {
        return call.ret_none();
    }
    let (mut at, end, is_lax) = (first as usize - 1, last as usize, call.arg(4).is_truthy());
    reserve_results(call, end - at, "string slice too long")?;
    while at < end {
        let (code, next) = decode(bytes, at, is_lax).ok_or_else(|| Error::message(INVALID))?;
        call.push(i64::from(code))?;
        at = next;
    }
    call.ret_top(call.slots().len() - call.count())
}

/// Moves `at` over a stride of continuation bytes at most, and says whether it passed them all.
fn skip_continuation(call: Call, bytes: &[u8], at: &mut usize) -> bool {
    let count = (*at..*at + STRIDE).take_while(|&at| continues(bytes, at)).count();
    *at += count;
    call.spend(count);
    count < STRIDE
}

fn offset(call: Call) -> Outcome {
    let (bytes, count) = (call.bytes(1)?, call.integer(2)?);
    let past_end = bytes.len() as i64 + 1;
    let start = position(call, 3, if count >= 0 { 1 } else { past_end }, bytes)?;
    call.check((1..=past_end).contains(&start), 3, "position out of bounds")?;
    let misplaced = || Err(Error::message("initial position is a continuation byte"));
    let mut at = start as usize - 1;
    let mut remaining = match count {
        0 => u64::from(at > 0 && continues(bytes, at)),
        _ if continues(bytes, at) => return misplaced(),
        1.. => count as u64 - 1,
        _ => count.unsigned_abs(),
    };
    let (direction, limit) = if count > 0 { (1, bytes.len()) } else { (-1, 0) };
    let mut character_end = None;
    paced(call, move |call| {
        let from = at;
        // A word holds no more characters than bytes, so it cannot take the count to 0.
        while count > 0
            && remaining > 8
            && at - from < STRIDE
            && let Some(&word) = bytes.get(at + 1..).and_then(<[u8]>::first_chunk)
        {
            let word = u64::from_le_bytes(word);
            remaining -= u64::from(((!word | word << 1) & HIGH_BITS).count_ones());
            at += 8;
        }
        while remaining > 0 && at != limit && at.abs_diff(from) < STRIDE {
            at = at.wrapping_add_signed(direction);
            remaining -= u64::from(at == 0 || !continues(bytes, at));
        }
        call.spend(at.abs_diff(from));
        if remaining > 0 {
            return if at == limit { done(call.ret(Value::NIL)) } else { Ok(Step::Breathe) };
        } else if call.version() == Version::Lua54 {
            return done(call.ret(at + 1));
        } else if continues(bytes, at) {
            return done(misplaced());
        }
        let end = character_end.get_or_insert(at + 1);
        if bytes.get(at).is_some_and(|byte| !byte.is_ascii())
            && !skip_continuation(call, bytes, end)
        {
            return Ok(Step::Breathe);
        }
        done(call.ret_all(&[(at + 1).into(), (*end).into()]))
    })
}

fn codes(call: Call) -> Outcome {
    call.check(!continues(call.bytes(1)?, 0), 1, INVALID)?;
    call.ret_all(&[call.upvalue(call.arg(2).is_truthy().into()), call.arg(1), 0_i64.into()])
}

fn next_code(mut call: Call, is_lax: bool) -> Outcome {
    let bytes = call.bytes(1)?;
    let previous = call.arg(2);
    let previous =
        previous.as_integer().or_else(|| call.to_number(previous)?.to_integer()).unwrap_or(0);
    let mut at = (previous as u64).min(bytes.len() as u64) as usize;
    if at < bytes.len() && bytes[at].is_ascii() && !continues(bytes, at + 1) {
        return call.ret_pair([(at + 1).into(), i64::from(bytes[at]).into()]);
    }
    paced(call, move |call| {
        if !skip_continuation(call, bytes, &mut at) {
            return Ok(Step::Breathe);
        } else if at == bytes.len() {
            return done(call.ret_none());
        }
        let decoded = decode(bytes, at, is_lax).filter(|&(_, next)| !continues(bytes, next));
        let (code, _) = decoded.ok_or_else(|| Error::message(INVALID))?;
        done(call.ret_pair([(at + 1).into(), i64::from(code).into()]))
    })
}
