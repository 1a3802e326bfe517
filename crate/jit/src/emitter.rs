//! The compiler's working state.
//!
//! It goes through the bytecode once, writing WebAssembly as it learns types. What holds at the
//! head of a loop is a guess; if the body shows it wrong, or gives a better one, that loop is redone.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use wasm_encoder::{BlockType, InstructionSink, MemArg, MemArgTarget, ValType};

use super::analysis::Analysis;
use super::control::Label;
use super::helpers::Scratch;
use super::merge::Hint;
use super::module::{Draft, Helper};
use super::records::Exits;
use super::state::{Local, Place, Register, State};
use super::{Stress, analysis_of};
use crate::bytecode::Instruction;
use crate::heap::{Object, Validity, Value};
use crate::vm::{CodeRef, Linkage, Op, SideExit, Vm};

/// Past this the engine takes longer to optimise a function than is likely to be won back.
const MAX_BODY: usize = 200_000;
/// How much code may be thrown away by redoing loops.
const MAX_DISCARDED: usize = 2 * MAX_BODY;
/// Exits and branches take memory for each register, which no Lua limit sees.
const MAX_RECORDED: usize = 100_000;

/// The parameters of a compiled function.
pub const BASE: Local = 0;
pub const FRAME: Local = 1;
pub const ROOM: Local = 2;
/// The address of slot 0.
pub const ORIGIN: Local = 3;
const FIXED_LOCALS: usize = 4;

pub const VOID: BlockType = BlockType::Empty;
pub const VALUE: usize = size_of::<Value>();

#[derive(Clone, Copy)]
pub struct Request {
    pub code: CodeRef,
    /// The head of a loop, or `None` for the whole function.
    pub start: Option<usize>,
    pub patience: u32,
    pub stress: Stress,
}

pub struct Compiled {
    pub request: Request,
    pub function: Draft,
    pub exits: Exits,
    pub embedded: Vec<Object>,
}

/// A function whose instructions are being compiled: the unit's own, or one that is inlined.
#[derive(Clone)]
pub struct Scope {
    pub code: CodeRef,
    pub analysis: Rc<Analysis>,
    /// The slots of register 0, and of the function as its caller passed it.
    pub base: usize,
    pub origin: usize,
    pub pc: usize,
    pub linkage: Option<Linkage>,
    /// How many varargs there are, if that is known.
    pub varargs: Option<usize>,
    /// The label that a return goes to, unless it leaves the unit.
    pub return_label: Option<usize>,
    /// The labels from this one on are for this scope's jumps.
    pub first_label: usize,
}

pub struct Emitter<'a> {
    pub vm: &'a mut Vm,
    pub scratch: &'a mut Scratch,
    pub request: Request,
    /// What back edges have brought, by the head of their loop, for each slot.
    pub hints: FxHashMap<usize, Vec<Option<Hint>>>,
    pub discarded: usize,
    pub validity: Validity,
    pub state: State,
    pub is_reachable: bool,
    /// The present instruction has a guard that always fails.
    pub is_doomed: bool,
    pub scopes: Vec<Scope>,
    pub labels: Vec<Label>,
    pub body: Vec<u8>,
    /// Bytes that belong at a position of `body`, but were not known when it was reached.
    pub insertions: Vec<(usize, Vec<u8>)>,
    /// The gaps that are calls of this very function.
    pub recursive_calls: Vec<usize>,
    #[expect(clippy::vec_box)]
    pub exits: Vec<Box<SideExit>>,
    /// The status and the stores of the guard exit for the state as it is.
    pub shared_exit: Option<(i32, Vec<u8>)>,
    pub embedded: Vec<Object>,
    pub choices: Vec<Vec<Value>>,
    /// How far the unit reaches in the Lua stack and in frames, and how much it has inlined.
    pub slots: usize,
    pub frames: usize,
    pub inlined: usize,
    /// The fuel for the calls inlined in the innermost loop, or outside any. Its check spends it.
    pub inlined_cost: i32,
    /// How many registers its exits and branches have noted.
    pub recorded: usize,
    /// The functions being inlined, those that tail calls have replaced included.
    pub nesting: Vec<CodeRef>,
    /// Where the results start, for a label that calls with open results lead to.
    pub list_start: usize,
    /// Those of the whole module.
    helpers: &'a mut Vec<Helper>,
    locals: Vec<ValType>,
    /// A local holds a register, or a temporary of the present instruction, if it has this `era`.
    taken_in: Vec<u32>,
    era: u32,
    next_id: u32,
}

pub fn at(offset: usize) -> MemArg {
    MemArg { offset: offset as u64, align: 0, target: MemArgTarget::Memory(0), ordering: None }
}

pub fn compile(
    vm: &mut Vm,
    scratch: &mut Scratch,
    helpers: &mut Vec<Helper>,
    request: Request,
) -> Option<Compiled> {
    let mut emitter = Emitter::new(vm, scratch, helpers, request);
    emitter.unit();
    if emitter.is_too_large() {
        emitter.validity.set(false);
        return None;
    }
    Some(emitter.finish())
}

impl<'a> Emitter<'a> {
    fn new(
        vm: &'a mut Vm,
        scratch: &'a mut Scratch,
        helpers: &'a mut Vec<Helper>,
        request: Request,
    ) -> Self {
        let root = Scope {
            code: request.code,
            analysis: analysis_of(request.code),
            base: 1,
            origin: 0,
            pc: request.start.unwrap_or(0),
            linkage: None,
            varargs: None,
            return_label: None,
            first_label: 0,
        };
        let validity = Validity::new(true.into());
        vm.heap.assume_no_debugging(&validity);
        Self {
            vm,
            scratch,
            request,
            hints: FxHashMap::default(),
            discarded: 0,
            validity,
            state: State::default(),
            is_reachable: true,
            is_doomed: false,
            scopes: vec![root],
            labels: Vec::new(),
            body: Vec::with_capacity(1024),
            insertions: Vec::new(),
            recursive_calls: Vec::new(),
            exits: Vec::new(),
            shared_exit: None,
            embedded: Vec::new(),
            choices: Vec::new(),
            slots: 1 + usize::from(request.code.prototype.registers),
            frames: 0,
            inlined: 0,
            recorded: 0,
            inlined_cost: 0,
            nesting: Vec::new(),
            list_start: 0,
            helpers,
            locals: vec![ValType::I32; FIXED_LOCALS],
            taken_in: vec![0; FIXED_LOCALS],
            era: 1,
            next_id: 0,
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.body.len() > MAX_BODY || self.recorded > MAX_RECORDED || self.discarded > MAX_DISCARDED
    }

    fn finish(self) -> Compiled {
        let (mut body, mut own_calls) = (Vec::with_capacity(self.body.len() * 3 / 2), Vec::new());
        let mut done = 0;
        for (index, (position, bytes)) in self.insertions.iter().enumerate() {
            body.extend(&self.body[done..*position]);
            body.extend(bytes);
            own_calls.extend(
                self.recursive_calls
                    .get(own_calls.len())
                    .filter(|&&it| it == index)
                    .map(|_| body.len()),
            );
            done = *position;
        }
        body.extend(&self.body[done..]);
        let function = Draft { locals: self.locals[ORIGIN as usize..].into(), body, own_calls };
        let exits = Exits { validity: self.validity, all: self.exits };
        Compiled { request: self.request, function, exits, embedded: self.embedded }
    }

    #[inline(always)]
    pub fn out(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.body)
    }

    /// Leaves a gap in the code, and gives its index in `insertions`.
    pub fn gap(&mut self) -> usize {
        self.insertions.push((self.body.len(), Vec::new()));
        self.insertions.len() - 1
    }

    /// The code that `write` emits, kept out of the body. It must leave no gaps.
    pub fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let start = self.body.len();
        write(self);
        self.body.split_off(start)
    }

    pub fn scope(&self) -> &Scope {
        self.scopes.last().expect("there is always the unit's own scope")
    }

    pub fn set_pc(&mut self, pc: usize) {
        self.shared_exit = None;
        if let Some(scope) = self.scopes.last_mut() {
            scope.pc = pc;
        }
    }

    pub fn instruction(&self) -> Instruction {
        self.scope().code.prototype.code[self.scope().pc]
    }

    pub fn op(&self) -> Op {
        self.scope().code.ops()[self.scope().pc]
    }

    pub fn slot(&self, register: u8) -> usize {
        self.scope().base + usize::from(register)
    }

    /// How often guards at this instruction have failed. After one failure it is compiled on
    /// feedback alone, with no guesses; after two, for anything.
    pub fn failures(&self) -> usize {
        self.scope().code.sites.failures(self.scope().pc)
    }

    pub fn may_guess(&self) -> bool {
        self.failures() == 0
    }

    /// The instruction's feedback, or every bit if that is not to be trusted.
    pub fn seen(&self) -> u8 {
        let seen = self.op().seen;
        if seen == 0 || self.failures() > 1 { !0 } else { seen }
    }

    pub fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    /// Frees every local that no register is in.
    pub fn release_temporaries(&mut self) {
        self.era += 1;
        for register in &self.state.registers {
            let Some(Register { operand, .. }) = register else { continue };
            if let Place::Bits(local) | Place::Float(local) | Place::Pointer(local) = operand.place
            {
                self.taken_in[local as usize] = self.era;
            }
            if let Some(local) = operand.tag {
                self.taken_in[local as usize] = self.era;
            }
        }
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    /// Takes a local if it is free.
    pub fn claim(&mut self, local: Local) -> bool {
        std::mem::replace(&mut self.taken_in[local as usize], self.era) != self.era
    }

    pub fn local(&mut self, kind: ValType) -> Local {
        let mut index = FIXED_LOCALS;
        while index < self.locals.len()
            && (self.taken_in[index] == self.era || self.locals[index] != kind)
        {
            index += 1;
        }
        if index == self.locals.len() {
            self.locals.push(kind);
            self.taken_in.push(0);
        }
        self.taken_in[index] = self.era;
        index as Local
    }

    /// Moves the value on top of the WebAssembly stack to a new local.
    pub fn keep(&mut self, kind: ValType) -> Local {
        let local = self.local(kind);
        self.out().local_set(local);
        local
    }

    /// As `keep` for an `i32`, leaving it on the stack too.
    pub fn tee(&mut self) -> Local {
        let local = self.local(ValType::I32);
        self.out().local_tee(local);
        local
    }

    pub fn push_word(&mut self, word: usize) -> InstructionSink<'_> {
        self.out().i32_const(word as i32);
        self.out()
    }

    pub fn push_vm(&mut self) -> InstructionSink<'_> {
        self.push_word(&raw const *self.vm as usize)
    }

    /// Pushes the word at a fixed address.
    pub fn push_word_at<T>(&mut self, address: *const T) -> InstructionSink<'_> {
        self.out().i32_const(0).i32_load(at(address as usize));
        self.out()
    }

    pub fn push_address(&mut self, slot: usize) -> InstructionSink<'_> {
        self.out().local_get(ORIGIN).i32_const((slot * VALUE) as i32).i32_add();
        self.out()
    }

    pub fn call(&mut self, helper: Helper) -> InstructionSink<'_> {
        let known = self.helpers.iter().position(|known| known.address == helper.address);
        let index = known.unwrap_or_else(|| {
            self.helpers.push(helper);
            self.helpers.len() - 1
        });
        self.out().call(index as u32);
        self.out()
    }

    /// The code is valid only while this object lives.
    pub fn embed(&mut self, object: Object) -> usize {
        if !self.embedded.contains(&object) {
            self.embedded.push(object);
        }
        object.address()
    }

    pub fn reach(&mut self, slots: usize) {
        self.slots = self.slots.max(slots);
        self.frames = self.frames.max(self.scopes.len());
    }
}
