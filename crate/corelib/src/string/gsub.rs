//! `gsub`.

use super::BYTES_PER_FUEL;
use super::pattern::{Capture, NOWHERE, Pattern, Progress, split_anchor};
use super::words::find_byte_in_time;
use crate::heap::Value;
use crate::number::Number;
use crate::paced::{Step, done, paced};
use crate::vm::{Buffer, Call, Error, Lookup, Outcome, Result};

#[derive(Clone, Copy)]
enum Replacement {
    Template(&'static [u8]),
    Table(Value),
    Function(Value),
}

#[derive(Clone, Copy)]
enum Stage {
    Begin,
    Search(Progress),
    /// This much of the template is left.
    Expand(&'static [u8]),
    /// The last slot has the value for the match.
    Receive,
}

struct Substitution {
    subject: &'static [u8],
    pattern: Pattern,
    replacement: Replacement,
    limit: i64,
    count: i64,
    stage: Stage,
    output: Buffer,
    /// The output covers the subject up to here. `None` while nothing has been replaced.
    copied: Option<usize>,
}

pub fn gsub(call: Call) -> Outcome {
    let (subject, string) = (call.str(1)?.bytes(), call.str(2)?);
    let (is_anchored, text) = split_anchor(string.bytes());
    let limit = if call.count() < 4 { i64::MAX } else { call.integer_or(4, i64::MAX)? };
    let replacement = match call.arg(3) {
        value if value.is_function() => Replacement::Function(value),
        value if value.as_table().is_some() => Replacement::Table(value),
        value if value.as_string().is_some() || value.as_number().is_some() => {
            Replacement::Template(call.bytes(3)?)
        }
        _ => return Err(call.type_error(3, "string/function/table")),
    };
    let mut pattern = Pattern::new(call, string, text)?;
    let progress = if limit > 0 {
        pattern.search(call, subject, 0, is_anchored, NOWHERE)
    } else {
        Progress::Failed
    };
    if progress == Progress::Failed {
        return call.ret_pair([call.arg(1), 0_i64.into()]);
    }
    let mut substitution = Substitution {
        subject,
        pattern,
        replacement,
        limit: if is_anchored { limit.min(1) } else { limit },
        count: 0,
        stage: Stage::Search(progress),
        output: Buffer::new(call),
        copied: None,
    };
    paced(call, move |call| substitution.advance(call))
}

impl Substitution {
    #[inline(never)]
    fn advance(&mut self, call: Call) -> Result<Step> {
        loop {
            if let Stage::Begin = self.stage {
                let end = self.pattern.range().end;
                self.stage = Stage::Search(match self.count < self.limit {
                    true => self.pattern.search(call, self.subject, end, false, end),
                    false => Progress::Failed,
                });
            }
            match self.stage {
                Stage::Begin | Stage::Search(Progress::Failed) => return done(self.finish(call)),
                Stage::Search(Progress::Mistaken) => return Err(self.pattern.error()),
                Stage::Search(Progress::Unfinished) => {
                    self.stage = Stage::Search(self.pattern.resume(call, self.subject));
                }
                Stage::Search(Progress::Matched) => {
                    self.count += 1;
                    if let Some(arguments) = self.replace(call)? {
                        self.stage = Stage::Receive;
                        return Ok(Step::Call(arguments));
                    }
                }
                Stage::Expand(template) => self.expand(call, template)?,
                Stage::Receive => self.put_value(call, call.pop())?,
            }
            if call.spend(1) {
                return Ok(Step::Breathe);
            }
        }
    }

    /// If Lua has to run, pushes the call and gives its number of arguments.
    #[inline(always)]
    fn replace(&mut self, mut call: Call) -> Result<Option<usize>> {
        match self.replacement {
            Replacement::Template(template) => {
                self.drop_match(call)?;
                self.expand(call, template)?;
            }
            Replacement::Function(function) => {
                call.push(function)?;
                return self.pattern.push_captures(call, self.subject).map(Some);
            }
            Replacement::Table(table) => {
                let key = self.pattern.capture_value(call, self.subject, 1)?;
                match call.look_up(table, key)? {
                    Lookup::Found(value) => self.put_value(call, value)?,
                    Lookup::Handler { handler, object } => {
                        call.push_all([handler, object, key])?;
                        return Ok(Some(2));
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn put(&mut self, call: Call, bytes: &[u8]) -> Result<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        call.spend(bytes.len() / BYTES_PER_FUEL);
        Ok(self.output.extend(bytes)?)
    }

    fn put_number(&mut self, mut call: Call, number: Number) -> Result<()> {
        self.put(call, call.numeral(number).as_bytes())
    }

    /// Copies the subject up to the match, and leaves the match out.
    #[inline(always)]
    fn drop_match(&mut self, call: Call) -> Result<()> {
        let range = self.pattern.range();
        let start = self.copied.replace(range.end).unwrap_or(0);
        self.put(call, &self.subject[start..range.start])
    }

    #[inline(always)]
    fn put_value(&mut self, call: Call, value: Value) -> Result<()> {
        self.stage = Stage::Begin;
        if !value.is_truthy() {
            return Ok(());
        }
        self.drop_match(call)?;
        match (value.as_string(), value.as_number()) {
            (Some(string), _) => self.put(call, string.bytes()),
            (_, Some(number)) => self.put_number(call, number),
            _ => {
                Err(Error::message(format!("invalid replacement value (a {})", value.type_name())))
            }
        }
    }

    /// Writes a template up to and including its first escape.
    fn expand(&mut self, call: Call, template: &'static [u8]) -> Result<()> {
        let (text, escape) =
            template.split_at(find_byte_in_time(template, b'%')?.unwrap_or(template.len()));
        self.put(call, text)?;
        self.stage = if escape.len() > 2 { Stage::Expand(&escape[2..]) } else { Stage::Begin };
        match *escape {
            [] => Ok(()),
            [_, b'%', ..] => self.put(call, b"%"),
            [_, b'0', ..] => self.put(call, &self.subject[self.pattern.range()]),
            [_, digit @ b'1'..=b'9', ..] => {
                match self.pattern.capture(self.subject, usize::from(digit - b'0'))? {
                    Capture::Text(text) => self.put(call, text),
                    Capture::Position(at) => self.put_number(call, Number::Integer(at as i64)),
                }
            }
            _ => Err(Error::message("invalid use of '%' in replacement string")),
        }
    }

    #[inline(always)]
    fn finish(&mut self, mut call: Call) -> Outcome {
        let result = match self.copied {
            None => call.arg(1),
            Some(copied) => {
                self.put(call, &self.subject[copied..])?;
                call.string(&*self.output)?.into()
            }
        };
        call.ret_pair([result, self.count.into()])
    }
}
