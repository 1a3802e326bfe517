//! `debug.getinfo`.

use super::{activation_at, thread_argument};
use crate::Version;
use crate::heap::{Allocated, Table, Value};
use crate::vm::{Activation, Call, CodeRef, Error, Outcome, short_source};

struct Report {
    call: Call,
    table: Table,
    function: Value,
    code: Option<CodeRef>,
    activation: Option<Activation>,
}

pub fn getinfo(mut call: Call) -> Outcome {
    let (thread, first) = thread_argument(call);
    let options = call.optional(first + 1, Call::c_bytes)?.unwrap_or(b"flnSrtu");
    call.check(!options.starts_with(b">"), first + 1, "invalid option '>'")?;
    let (function, activation) = if call.arg(first).is_function() {
        (call.arg(first), None)
    } else if let Some(activation) = activation_at(call, thread, call.integer(first)?) {
        (activation.function(), Some(activation))
    } else {
        return call.ret(Value::NIL);
    };
    if !options.iter().all(|option| b"SlunrtLf".contains(option)) {
        return Err(Error::argument(first + 1, "invalid option"));
    }
    let (table, code) = (call.heap.table()?, function.as_closure().map(|closure| closure.code()));
    let mut report = Report { call, table, function, code, activation };
    for option in b"SlunrtLf".iter().filter(|option| options.contains(option)) {
        report.add(*option)?;
    }
    call.ret(table)
}

impl Report {
    fn set(&mut self, name: &str, value: impl Into<Value>) -> Allocated<()> {
        self.call.set_field(self.table, name, value)
    }

    fn set_text(&mut self, name: &str, text: impl AsRef<[u8]>) -> Allocated<()> {
        let text = self.call.string(text)?;
        self.set(name, text)
    }

    fn add(&mut self, option: u8) -> Allocated<()> {
        let (code, activation) = (self.code, self.activation);
        match option {
            b'S' => self.add_source(),
            b'l' => {
                self.set("currentline", activation.and_then(Activation::line).map_or(-1, i64::from))
            }
            b'u' => {
                let of_native = self.function.as_native().map_or(0, |it| it.upvalues().len());
                self.set("nups", code.map_or(of_native, |code| code.prototype.captures.len()))?;
                self.set("nparams", code.map_or(0, |code| i64::from(code.parameters)))?;
                self.set("isvararg", code.is_none_or(|code| code.is_vararg))
            }
            b'n' => match activation.and_then(Activation::name) {
                Some(name) => {
                    self.set_text("name", name.name).and(self.set_text("namewhat", name.kind))
                }
                None => self.set_text("namewhat", ""),
            },
            b'r' => {
                let (first, count) = activation.map_or((0, 0), Activation::transfer);
                self.set("ftransfer", first).and(self.set("ntransfer", count))
            }
            b't' => {
                let extra = activation.map_or(0, Activation::indirections);
                let has_extra = self.call.version() >= Version::Lua55;
                self.set("istailcall", activation.is_some_and(Activation::is_tail_call))?;
                self.set("extraargs", has_extra.then_some(extra))
            }
            b'L' => code.map_or(Ok(()), |code| self.add_active_lines(&code.prototype.lines)),
            _ => self.set("func", self.function),
        }
    }

    fn add_source(&mut self) -> Allocated<()> {
        let unnamed = self.call.string(if self.code.is_some() { "=?" } else { "=[C]" })?;
        let source = self.code.and_then(|code| code.source).unwrap_or(unnamed);
        let (first, last) = self.code.map_or((-1, -1), |code| {
            (i64::from(code.prototype.first_line), i64::from(code.prototype.last_line))
        });
        self.set("source", source)?;
        self.set_text("short_src", short_source(source.bytes()))?;
        self.set("linedefined", first)?;
        self.set("lastlinedefined", last)?;
        self.set_text("what", ["C", "main", "Lua"][first.min(1).wrapping_add(1) as usize])
    }

    fn add_active_lines(&mut self, lines: &[u32]) -> Allocated<()> {
        let heap = &mut self.call.heap;
        let table = heap.table()?;
        heap.fuel.spend(lines.len());
        for &line in lines.iter().filter(|&&line| line != 0) {
            table.set_integer(heap, line.into(), true.into())?;
        }
        self.set("activelines", table)
    }
}
