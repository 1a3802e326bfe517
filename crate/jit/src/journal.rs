//! What was compiled and what became of it, for a person to read.

use std::collections::VecDeque;
use std::rc::Rc;

use super::records::{Exits, range_of};
use crate::bytecode::Opcode;
use crate::vm::{CodeRef, ExitReason, short_source};

const MAX_REPORTS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Running,
    /// One of its exits was taken too often.
    Outgrown,
    /// Something that it took as constant changed, or was collected.
    Invalidated,
    /// The rest were never compiled.
    Unsteady,
    TooLarge,
    TooMany,
    Refused,
}

/// One attempt at compiling a function or a loop.
pub struct Report {
    pub source: Vec<u8>,
    pub first_line: u32,
    pub last_line: u32,
    pub is_loop: bool,
    pub module: Vec<u8>,
    exits: Result<Rc<Exits>, Fate>,
}

/// A place where compiled code has gone back to the interpreter.
pub struct Setback {
    pub line: u32,
    pub opcode: Option<Opcode>,
    pub reason: ExitReason,
    pub times: u32,
}

/// The latest reports, oldest first.
#[derive(Default)]
pub struct Journal(pub VecDeque<Report>);

impl Journal {
    pub(super) fn note(
        &mut self,
        code: CodeRef,
        start: Option<usize>,
        module: Vec<u8>,
        exits: Result<Rc<Exits>, Fate>,
    ) {
        let prototype = &code.prototype;
        let lines = prototype.lines.get(range_of(code, start)).unwrap_or(&[]);
        let lines = lines
            .iter()
            .copied()
            .chain(start.is_none().then_some(prototype.first_line))
            .filter(|&line| line != 0);
        if self.0.len() == MAX_REPORTS {
            self.0.pop_front();
        }
        self.0.push_back(Report {
            source: short_source(code.source.map_or(b"=?", |source| source.bytes())),
            first_line: lines.clone().min().unwrap_or(0),
            last_line: lines.max().unwrap_or(0),
            is_loop: start.is_some(),
            module,
            exits,
        });
    }
}

impl Report {
    pub fn fate(&self) -> Fate {
        let wore_out = |exit: &crate::vm::SideExit| {
            matches!(exit.reason, ExitReason::Guard | ExitReason::Unreached)
                && exit.times_taken.get() >= exit.patience
        };
        match &self.exits {
            Ok(exits) if exits.validity.get() => Fate::Running,
            Ok(exits) if exits.all.iter().any(|exit| wore_out(exit)) => Fate::Outgrown,
            Ok(_) => Fate::Invalidated,
            Err(fate) => *fate,
        }
    }

    pub fn setbacks(&self) -> impl Iterator<Item = Setback> {
        let taken = self
            .exits
            .iter()
            .flat_map(|exits| &exits.all)
            .filter(|exit| exit.times_taken.get() > 0);
        taken.map(|exit| Setback {
            line: exit.line,
            opcode: exit.opcode,
            reason: exit.reason,
            times: exit.times_taken.get(),
        })
    }
}
