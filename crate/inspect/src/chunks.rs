//! What a tracer works out once for each chunk, and for each of its functions.

use std::hash::BuildHasher;
use std::rc::{Rc, Weak};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::json::Json;
use super::source::{Offsets, as_file};
use crate::Version;
use crate::bytecode::{Opcode, Operand, Prototype};
use crate::heap::{Event, Str};
use crate::syntax::{EnvironmentKind, Occurrence, occurrences};
use crate::vm::{CodeRef, event_of, short_source};

pub struct Function {
    /// Keeps the address that it is filed under from being reused.
    prototype: Weak<Prototype>,
    pub chunk: u32,
    /// Its place in the chunk, outer before inner.
    pub number: usize,
    pub offsets: Rc<Offsets>,
    pub sites: Vec<Site>,
}

/// What the compiler knows of one instruction.
#[derive(Clone, Copy, Default)]
pub struct Site {
    /// It reads or writes a global, in an `_ENV` that was declared like this.
    pub environment: Option<EnvironmentKind>,
    /// A local may just have got a new value.
    pub follows_binding: bool,
}

#[derive(Default)]
pub struct Chunks {
    functions: FxHashMap<usize, Rc<Function>>,
    /// When there are this many functions, those that were collected are dropped.
    limit: usize,
    /// By a hash of the name and the text, so that a chunk loaded twice has one number.
    numbers: FxHashMap<usize, u32>,
    /// The name and text of each chunk that the reader has yet to get.
    pub news: Json,
}

impl Chunks {
    pub fn function(&mut self, code: CodeRef, version: Version) -> Rc<Function> {
        loop {
            match self.functions.get(&(Rc::as_ptr(&code.prototype) as usize)) {
                Some(function) => return function.clone(),
                None => self.add_chunk(code, version),
            }
        }
    }

    fn add_chunk(&mut self, code: CodeRef, version: Version) {
        if self.functions.len() > self.limit {
            self.functions.retain(|_, function| function.prototype.strong_count() > 0);
            self.limit = 2 * self.functions.len();
        }
        let name = code.source.map_or(&b"=?"[..], Str::bytes);
        let text = code.text.map_or(&[][..], Str::bytes);
        let count = self.numbers.len() as u32;
        let hash = FxBuildHasher.hash_one((name, text)) as usize;
        let chunk = *self.numbers.entry(hash).or_insert(count);
        if chunk == count {
            self.news.object().number("id", chunk as usize).text("file", &short_source(name));
            self.news.text("name", name).text("source", text).end_object();
        }
        let mut names = occurrences(&as_file(text), version).0;
        names.retain(|name| name.environment.is_some());
        let offsets = Rc::new(Offsets::new(text));
        let (mut pending, mut number) = (vec![&code.prototype], 0);
        while let Some(prototype) = pending.pop() {
            let function = Function {
                prototype: Rc::downgrade(prototype),
                chunk,
                number,
                offsets: offsets.clone(),
                sites: sites(prototype, &names),
            };
            self.functions.insert(Rc::as_ptr(prototype) as usize, Rc::new(function));
            pending.extend(prototype.functions.iter().rev());
            number += 1;
        }
    }
}

fn sites(prototype: &Prototype, globals: &[Occurrence]) -> Vec<Site> {
    let mut sites = vec![Site::default(); prototype.code.len() + 1];
    // Where the scope of the latest local in each register ends.
    let (mut ends, mut locals) = ([0; 256], prototype.locals.iter().peekable());
    for (pc, instruction) in prototype.code.iter().enumerate() {
        use Opcode::{Closure, Move, NewTable, SetCell};
        while let Some(local) = locals.next_if(|local| local.start_pc as usize <= pc) {
            ends[usize::from(local.register)] = local.end_pc as usize;
        }
        sites[pc + 1].follows_binding =
            matches!(instruction.opcode, SetCell | Move | Closure | NewTable)
                && pc < ends[usize::from(instruction.a)];
        if matches!(event_of(instruction.opcode), Some(Event::Index | Event::NewIndex)) {
            sites[pc].environment = environment_at(prototype, pc, globals);
        }
    }
    for local in &prototype.locals {
        if let Some(site) = sites.get_mut(local.start_pc as usize) {
            site.follows_binding = true;
        }
    }
    sites
}

/// The access to a global is the one table instruction whose source is just the name.
fn environment_at(
    prototype: &Prototype,
    pc: usize,
    globals: &[Occurrence],
) -> Option<EnvironmentKind> {
    let Some(&span) = prototype.spans.get(pc) else {
        // A binary chunk has no source, so the upvalue's name has to do.
        let instruction = prototype.code[pc];
        let capture = prototype.captures.get(usize::from(instruction.b))?;
        let is_global = instruction.opcode.operands().b == Operand::Upvalue
            && capture.name.as_deref() == Some("_ENV");
        return is_global.then_some(EnvironmentKind::Chunk);
    };
    let name = globals.get(globals.partition_point(|name| name.span < span))?;
    Some(name.environment.filter(|_| name.span == span)?.kind)
}
