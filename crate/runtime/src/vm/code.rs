//! A prototype as one state runs it. It is linked when it is first called.
#![allow(unsafe_code)]

use std::any::Any;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::feedback::Sites;
use super::op::EMPTY_CACHE;
use super::{CompiledFn, Op, Sight, Vm};
use crate::bytecode::{
    CaptureSource, Constant, Instruction, MAX_SHORT_STRING, Opcode, Operand, Prototype,
    TableTemplate,
};
use crate::heap::{
    Allocated, Boxed, Cell, Closure, Gc, Heap, Managed, Shape, Str, Table, Tag, Validity, Value,
    flag,
};

const SAMPLED_CLOSURES: u8 = 8;

pub type CodeRef = Gc<Boxed<Code>>;

/// Long strings are not interned, so the functions of a chunk share them by this.
type LongStrings = FxHashMap<*const u8, Str>;

pub struct Code {
    /// Calls left before one has to take the slow way: to link, to compile, or to run `entry`.
    pub heat: i32,
    pub start: *mut Op,
    /// The size of the registers, in bytes.
    pub frame_size: usize,
    /// The fuel that a call spends.
    pub cost: i32,
    pub parameters: u8,
    pub is_vararg: bool,
    pub entry: Option<CompiledFn>,
    /// The compiled code that the tier has given for loops, by their heads, until one is invalid.
    pub(super) loop_entries: Vec<(*mut Op, CompiledFn)>,
    /// How well entering its compiled code has paid of late, in fuel.
    pub(super) credit: i32,
    pub prototype: Rc<Prototype>,
    /// The chunk's name, such as `@main.lua`; `None` when stripped.
    pub source: Option<Str>,
    /// The text that the prototype's spans refer to.
    pub text: Option<Str>,
    pub constants: Box<[Value]>,
    pub functions: Box<[CodeRef]>,
    pub templates: Box<[Template]>,
    pub sites: Sites,
    /// Set while just one closure has been made. It is not kept alive.
    pub only_closure: Option<Gc<Closure>>,
    /// How many closures have been made, up to `SAMPLED_CLOSURES`.
    closures: u8,
    /// For each upvalue, the cell that the first closures all had. They are not kept alive.
    pub usual_cells: Box<[Option<Gc<Cell>>]>,
    /// Compiled code that is valid only while these objects live.
    pub embedded: Vec<(Validity, Vec<crate::heap::Object>)>,
    /// The compiled tier's own record.
    pub compiled: Option<Box<dyn Any>>,
    ops: Box<[Op]>,
    size: usize,
}

/// A table constructor, with its shape looked up.
pub struct Template {
    /// `None` if its tables start as dictionaries.
    pub shape: Option<&'static Shape>,
    pub items: usize,
    fields: usize,
}

impl Template {
    #[inline]
    pub fn instantiate(&self, heap: &mut Heap) -> Allocated<Table> {
        match self.shape {
            Some(shape) => heap.shaped_table(shape, shape.len.into(), self.items),
            None => heap.table_with_capacity(self.items, self.fields),
        }
    }
}

impl Managed for Code {
    fn trace(&mut self, heap: &mut Heap) -> usize {
        heap.mark_all(&[self.source.into(), self.text.into()]);
        heap.mark_all(&self.constants);
        self.functions.iter().for_each(|function| heap.mark_object(function.object()));
        size_of::<Self>() + size_of_val(&*self.constants)
    }

    fn forget_dead(&mut self) {
        self.only_closure.take_if(|closure| Heap::is_dead(closure.object()));
        for usual in &mut self.usual_cells {
            usual.take_if(|cell| Heap::is_dead(cell.object()));
        }
        self.sites.forget_dead(&mut self.ops);
        self.embedded.retain(|(validity, objects)| {
            if objects.iter().any(|&object| Heap::is_dead(object)) {
                validity.set(false);
            }
            validity.get()
        });
    }

    fn charged(&self) -> usize {
        self.size
    }
}

impl Gc<Closure> {
    #[inline(always)]
    pub fn code(self) -> CodeRef {
        // SAFETY: the VM makes closures of nothing else.
        unsafe { self.code.cast() }
    }
}

/// What a prototype takes once it is linked, without its inner functions.
fn linked_size(prototype: &Prototype) -> usize {
    let string_size = |constant: &Constant| match constant {
        Constant::String(bytes) => bytes.len(),
        _ => 0,
    };
    let per_instruction = size_of::<Instruction>() + size_of::<Op>() + 3 * size_of::<u32>();
    size_of::<Prototype>()
        + prototype.code.len() * per_instruction
        + prototype.constants.len() * 3 * size_of::<Value>()
        + prototype.constants.iter().map(string_size).sum::<usize>()
        + 2 * size_of_val(&*prototype.locals)
        + size_of_val(&*prototype.operand_names)
}

/// Running `length` instructions once is unlikely to run every one of them.
pub fn fuel_cost(length: usize) -> usize {
    length.min(32) + length / 16
}

impl Code {
    /// Whether making a closure has no more to note.
    #[inline]
    pub fn has_many_closures(&self) -> bool {
        self.closures == SAMPLED_CLOSURES
    }

    #[cold]
    fn sample(&mut self, closure: Gc<Closure>) {
        self.only_closure = (self.closures == 0).then_some(closure);
        if self.closures == 0 {
            self.usual_cells = closure.cells().iter().copied().map(Some).collect();
        }
        for (usual, cell) in self.usual_cells.iter_mut().zip(closure.cells()) {
            usual.take_if(|usual| usual != cell);
        }
        self.closures += 1;
    }

    pub fn ops(&self) -> &[Op] {
        &self.ops
    }

    pub(super) fn ops_mut(&mut self) -> &mut [Op] {
        &mut self.ops
    }

    #[inline]
    pub fn index_of(&self, op: *const Op) -> usize {
        (op as usize - self.start as usize) / size_of::<Op>()
    }

    fn link_instruction(&self, index: usize, loop_heat: i32) -> Op {
        let instruction = self.prototype.code[index];
        let operands = instruction.opcode.operands();
        let field = |operand: Operand, value: u8| {
            use Operand::{In, InOut, Out, Window};
            let is_register = matches!(operand, In | Out | InOut | Window);
            u16::from(value) * if is_register { size_of::<Value>() as u16 } else { 1 }
        };
        let (a, b) = (field(operands.a, instruction.a), field(operands.b, instruction.b));
        let mut op = Op::new(instruction.opcode, a, b, field(operands.c, instruction.c));
        let k = instruction.k as usize;
        match operands.k {
            Operand::Const | Operand::Number => {
                let is_store = instruction.opcode == Opcode::SetIndexConst;
                *(if is_store { &mut op.a } else { &mut op.c }) = self.constants[k].tag() as u16;
                op.set_wide(self.constants[k].bits());
            }
            Operand::Name => {
                op.set_small(EMPTY_CACHE);
                op.set_word(self.constants[k].bits() as usize);
            }
            Operand::Atom => {
                op.b = self.constants[k].tag() as u16;
                op.set_word(self.constants[k].bits() as usize);
            }
            Operand::Integer => op.set_word(k),
            Operand::Template => op.set_word(&raw const self.templates[k] as usize),
            Operand::Function => op.set_word(self.functions[k].address()),
            _ => {}
        }
        if operands.target != Operand::Unused {
            let distance = instruction.target as isize - index as isize - 1;
            op.set_small((distance * size_of::<Op>() as isize) as u32);
            if operands.target == Operand::Backward {
                op.c = fuel_cost(distance.unsigned_abs()).min(u16::MAX.into()) as u16;
                op.set_word(loop_heat as usize);
            }
        }
        op
    }
}

impl Vm {
    /// A closure of a verified main function. Its first upvalue is `environment`; others are nil.
    pub fn load(
        &mut self,
        prototype: Rc<Prototype>,
        source: Option<Str>,
        text: Option<Str>,
        environment: Value,
    ) -> Allocated<Gc<Closure>> {
        let code = self.adopt(prototype, source, text, &mut LongStrings::default())?;
        let closure = self.instantiate(code, environment)?;
        self.observe(|| Sight::Loaded(closure));
        Ok(closure)
    }

    /// Another closure of a loaded chunk, with upvalues of its own.
    pub fn instantiate(&mut self, code: CodeRef, environment: Value) -> Allocated<Gc<Closure>> {
        self.close_over(code, |heap, index| {
            heap.cell(if index == 0 { environment } else { Value::NIL })
        })
    }

    /// Runs a `Closure`.
    ///
    /// # Safety
    /// `code` is an inner function of `parent`, whose registers start at `base`.
    #[inline(never)]
    pub unsafe fn capture(
        &mut self,
        code: CodeRef,
        parent: Gc<Closure>,
        base: *const Value,
    ) -> Allocated<Gc<Closure>> {
        self.close_over(code, |heap, index| match code.prototype.captures[index].source {
            CaptureSource::Upvalue(index) => Ok(parent.cells()[usize::from(index)]),
            CaptureSource::Register(register) => {
                let value = unsafe { *base.add(register.into()) };
                value.as_cell().map_or_else(|| heap.cell(value), Ok)
            }
        })
    }

    #[inline]
    fn close_over(
        &mut self,
        mut code: CodeRef,
        cell_at: impl FnMut(&mut Heap, usize) -> Allocated<Gc<Cell>>,
    ) -> Allocated<Gc<Closure>> {
        let count = code.prototype.captures.len() as u8;
        let closure = self.heap.closure(code.object(), count, cell_at)?;
        if !code.has_many_closures() {
            code.sample(closure);
            self.heap.note_weak_references(code.object());
        }
        Ok(closure)
    }

    /// Recurses as deep as functions nest, which the parser and the chunk loader bound.
    fn adopt(
        &mut self,
        prototype: Rc<Prototype>,
        source: Option<Str>,
        text: Option<Str>,
        long_strings: &mut LongStrings,
    ) -> Allocated<CodeRef> {
        let constants = self.long_constants(&prototype, long_strings)?;
        let inner = prototype
            .functions
            .iter()
            .map(|inner| self.adopt(inner.clone(), source, text, long_strings));
        let code = Code {
            functions: inner.collect::<Allocated<_>>()?,
            heat: 0,
            start: std::ptr::null_mut(),
            frame_size: usize::from(prototype.registers) * size_of::<Value>(),
            cost: fuel_cost(prototype.code.len()) as i32,
            parameters: prototype.parameters,
            is_vararg: prototype.is_vararg,
            entry: None,
            loop_entries: Vec::new(),
            credit: 0,
            source,
            text,
            constants,
            templates: Box::default(),
            sites: Sites::default(),
            only_closure: None,
            closures: 0,
            usual_cells: Box::default(),
            embedded: Vec::new(),
            compiled: None,
            ops: Box::default(),
            size: linked_size(&prototype),
            prototype,
        };
        self.heap.boxed(Tag::Function, code)
    }

    /// The constants up to the last long string, with nil for all the others.
    fn long_constants(
        &mut self,
        prototype: &Prototype,
        made: &mut LongStrings,
    ) -> Allocated<Box<[Value]>> {
        let mut constants = Vec::new();
        for (index, constant) in prototype.constants.iter().enumerate() {
            if let Constant::String(bytes) = constant
                && bytes.len() > MAX_SHORT_STRING
            {
                let string = match made.entry(bytes.as_ptr()) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(place) => *place.insert(self.heap.string(bytes)?),
                };
                constants.resize(index, Value::NIL);
                constants.push(string.into());
            }
        }
        Ok(constants.into())
    }

    #[cold]
    pub(super) fn link(&mut self, mut code: CodeRef) -> Allocated<()> {
        let prototype = code.prototype.clone();
        let constants =
            prototype.constants.iter().enumerate().map(|(index, constant)| match constant {
                Constant::Nil => Ok(Value::NIL),
                Constant::Boolean(boolean) => Ok((*boolean).into()),
                Constant::Integer(integer) => Ok((*integer).into()),
                Constant::Float(float) => Ok((*float).into()),
                Constant::String(bytes) if bytes.len() > MAX_SHORT_STRING => {
                    Ok(code.constants[index])
                }
                Constant::String(bytes) => self.heap.string(bytes).map(Value::from),
            });
        code.constants = constants.collect::<Allocated<_>>()?;
        self.heap.revisit(code.object());
        code.templates =
            prototype.templates.iter().map(|it| self.link_template(it, &code.constants)).collect();
        let loop_heat = self.tier.first_heat;
        code.ops =
            (0..prototype.code.len()).map(|at| code.link_instruction(at, loop_heat)).collect();
        for op in code.ops.iter().filter(|op| op.opcode.operands().k == Operand::Name) {
            op.name().object().flags |= flag::NAME;
        }
        code.start = code.ops.as_mut_ptr();
        code.heat = self.tier.first_heat;
        Ok(())
    }

    fn link_template(&mut self, template: &TableTemplate, constants: &[Value]) -> Template {
        let shape = template.names.iter().try_fold(self.heap.empty_shape(), |shape, &name| {
            let name = constants.get(name as usize)?.as_string().filter(|name| name.is_short())?;
            if shape.find(name).is_some() {
                return Some(shape);
            }
            self.heap.next_shape(shape, name, false)
        });
        let fields = template.names.len().saturating_add(template.other_keys as usize);
        let shape = shape.filter(|_| template.other_keys <= 8);
        Template { shape, items: template.items as usize, fields }
    }
}
