//! The `..` operator.

use super::feedback::operands;
use super::naming::Culprit;
use super::{After, Next, Result, Vm};
use crate::heap::{Allocated, Event, OutOfMemory, ShortText, Str, Tag, Value, copy_all};

/// Marks an operand that is already part of the one before it. No address is this.
const USED_UP: Value = Value::light_userdata(u64::MAX);

fn is_joinable(value: Value) -> bool {
    matches!(value.tag(), Tag::String | Tag::Integer | Tag::Float)
}

impl Vm {
    /// Joins strings and numbers; `None` if there is anything else. Numbers may become strings.
    pub fn join(&mut self, parts: &mut [Value]) -> Option<Allocated<Str>> {
        let mut room = std::mem::MaybeUninit::uninit();
        let mut joined = ShortText::new(&mut room);
        for part in parts.iter() {
            let text;
            let bytes = match part.as_string() {
                Some(string) => string.bytes(),
                None => {
                    text = match self.numeral_in_time(part.as_number()?) {
                        Ok(text) => text,
                        Err(error) => return Some(Err(error)),
                    };
                    text.as_bytes()
                }
            };
            if !joined.push(bytes) {
                return parts.iter().all(|&part| is_joinable(part)).then(|| self.join_long(parts));
            }
        }
        Some(self.heap.string(joined.as_bytes()))
    }

    fn join_long(&mut self, parts: &mut [Value]) -> Allocated<Str> {
        for part in parts.iter_mut() {
            if let Some(number) = part.as_number() {
                let text = self.numeral_in_time(number)?;
                *part = self.string(text.as_bytes())?.into();
            }
        }
        let mut strings =
            parts.iter().filter_map(|part| part.as_string()).filter(|it| !it.is_empty());
        let head = strings.next().ok_or(OutOfMemory)?;
        let extra = strings
            .clone()
            .try_fold(0usize, |sum, it| sum.checked_add(it.len()))
            .ok_or(OutOfMemory)?;
        if extra == 0 {
            return Ok(head);
        }
        self.heap.append(head, extra, |target| copy_all(strings.map(Str::bytes), target))
    }

    /// Runs a `Concat` that needs handlers, from the right. It runs again after each handler, so its
    /// progress is kept in its registers.
    #[inline(never)]
    pub(super) fn concat_slowly(&mut self, parts: &mut [Value]) -> Result<Next> {
        let op = self.running_op();
        let used_up = |part: &&Value| part.tag() == USED_UP.tag() && part.bits() == USED_UP.bits();
        let mut len = parts.len() - parts.iter().rev().take_while(used_up).count();
        let joinable = parts[..len].iter().rev().take_while(|&&part| is_joinable(part)).count();
        if joinable > 1
            && let Some(joined) = self.join(&mut parts[len - joinable..len])
        {
            parts[len - joinable] = joined?.into();
            len -= joinable - 1;
            parts[len..].fill(USED_UP);
        }
        let [.., left, right] = parts[..len] else {
            *self.operand(op.a) = parts.first().copied().into();
            return Ok(Next::Lua);
        };
        op.seen |= operands::METAMETHOD;
        let Some((handler, owner)) = self.binary_handler(left, right, Event::Concat) else {
            let faulty = if is_joinable(left) { len - 1 } else { len - 2 };
            let culprit = Culprit::Register(self.running_instruction().b + faulty as u8);
            return Err(self.type_error(parts[faulty], "concatenate", culprit));
        };
        if len == 2 {
            self.note_handler_of(op, owner);
            return Ok(self.call_handler(handler, &[left, right], Some(op.a), After::Handler));
        }
        parts[len - 1] = USED_UP;
        let result = op.b + ((len - 2) * size_of::<Value>()) as u16;
        Ok(self.call_handler(handler, &[left, right], Some(result), After::Repeat))
    }
}
