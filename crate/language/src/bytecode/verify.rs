//! The checks that let the VM run code without checking registers, constants or jumps.
//!
//! They say nothing about what a register holds. That is checked as the code runs, since the debug
//! library can change it.

use super::{
    CaptureSource, Constant, Instruction, MAX_SHORT_STRING, OPEN, Opcode, Operand, Prototype,
    TableTemplate, effects,
};

/// How deeply functions may nest. The parser stops sooner.
pub(super) const MAX_NESTING: usize = 200;

type Verdict = Result<(), &'static str>;

fn require(condition: bool, complaint: &'static str) -> Verdict {
    if condition { Ok(()) } else { Err(complaint) }
}

/// Checks a function and all those inside it. The sources of its own captures are ignored.
pub fn verify(prototype: &Prototype) -> Verdict {
    verify_nested(prototype, 0)
}

fn verify_nested(prototype: &Prototype, depth: usize) -> Verdict {
    require(depth <= MAX_NESTING, "functions nested too deeply")?;
    require(prototype.parameters <= prototype.registers, "too many parameters")?;
    require(prototype.captures.len() <= u8::MAX.into(), "too many upvalues")?;
    let last = prototype.code.last();
    require(last.is_some_and(|last| !last.opcode.falls_through()), "code runs off its end")?;
    let mut items = 0;
    for (pc, &instruction) in prototype.code.iter().enumerate() {
        check_operands(prototype, pc, instruction)?;
        check_neighbours(prototype, pc, instruction)?;
        if instruction.opcode == Opcode::SetList {
            require((0..=items).contains(&instruction.k.into()), "list starts out of range")?;
            // An open list may start with fixed items, though never as many as `OPEN`.
            items += i64::from(instruction.b);
        }
    }
    for template in &prototype.templates {
        check_template(prototype, template, items)?;
    }
    check_closing(prototype)?;
    check_debug_tables(prototype)?;
    for inner in &prototype.functions {
        let exists = |source| match source {
            CaptureSource::Register(register) => register < prototype.registers,
            CaptureSource::Upvalue(index) => usize::from(index) < prototype.captures.len(),
        };
        require(inner.captures.iter().all(|capture| exists(capture.source)), "bad capture")?;
        verify_nested(inner, depth + 1)?;
    }
    Ok(())
}

fn is_short_string(constant: &Constant) -> bool {
    matches!(constant, Constant::String(text) if text.len() <= MAX_SHORT_STRING)
}

fn check_operands(prototype: &Prototype, pc: usize, instruction: Instruction) -> Verdict {
    for (operand, value) in instruction.fields() {
        let index = usize::try_from(value).unwrap_or(usize::MAX);
        let constant = prototype.constants.get(index);
        let is_valid = match operand {
            Operand::Unused => value == 0,
            Operand::In | Operand::Out | Operand::InOut | Operand::Window => {
                index < prototype.registers.into()
            }
            Operand::Count | Operand::Integer => true,
            Operand::Flag => index <= 1,
            Operand::Upvalue => index < prototype.captures.len(),
            Operand::Const => constant.is_some(),
            Operand::Number => matches!(constant, Some(Constant::Integer(_) | Constant::Float(_))),
            Operand::Name => matches!(constant, Some(Constant::String(_))),
            Operand::Atom => constant.is_some_and(|constant| {
                matches!(constant, Constant::Nil | Constant::Boolean(_))
                    || is_short_string(constant)
            }),
            Operand::Template => index < prototype.templates.len(),
            Operand::Function => index < prototype.functions.len(),
            Operand::Forward => pc < index && index < prototype.code.len(),
            Operand::Backward => index <= pc,
        };
        require(is_valid, "operand out of range")?;
    }
    let effects = effects(prototype, pc);
    let mut end = effects.reads.end().max(effects.writes.end());
    match instruction.opcode {
        Opcode::IterCall => {
            require(instruction.c > 0, "loop without variables")?;
            end = end.max(usize::from(instruction.a) + 8);
        }
        Opcode::Loop => end = instruction.a.into(),
        Opcode::Concat => require(instruction.c >= 2, "too little to concatenate")?,
        Opcode::Vararg | Opcode::VarargPack | Opcode::VarargUnpack | Opcode::VarargIndex => {
            require(prototype.is_vararg, "'...' outside a vararg function")?;
        }
        _ => {}
    }
    require(end <= prototype.registers.into(), "registers out of range")
}

/// Some instructions come in pairs, which nothing may part.
fn check_neighbours(prototype: &Prototype, pc: usize, this: Instruction) -> Verdict {
    let is_second =
        |second: Instruction| second.takes_open_list() || second.opcode == Opcode::IterTest;
    require(pc > 0 || !is_second(this), "half of a pair")?;
    if let Some(target) = this.jump_target() {
        require(!is_second(prototype.code[target]), "jump into a pair")?;
    }
    let Some(&next) = prototype.code.get(pc + 1) else { return Ok(()) };
    let fits = match (this.opcode, next.opcode) {
        (Opcode::IterCall, Opcode::IterTest) => this.a == next.a,
        (Opcode::IterCall, _) => false,
        (Opcode::TailCall, _) => {
            next.opcode == Opcode::Return && next.b == OPEN && next.a == this.a
        }
        _ if !this.leaves_open_list() => !is_second(next),
        (_, Opcode::Return | Opcode::ReturnClosing) => next.takes_open_list() && next.a <= this.a,
        // The function or the table lies below the list.
        _ => next.takes_open_list() && next.a < this.a,
    };
    require(fits, "half of a pair")
}

/// A to-be-closed variable must not outlive its frame, since the stack may shrink below it.
fn check_closing(prototype: &Prototype) -> Verdict {
    const NONE: u16 = 256;
    // For each instruction reached so far, the lowest register that may be marked there.
    let mut seen = vec![u16::MAX; prototype.code.len()];
    let mut pending = vec![(0, NONE)];
    while let Some((pc, mut lowest)) = pending.pop() {
        if seen[pc] <= lowest {
            continue;
        }
        seen[pc] = lowest;
        let instruction = prototype.code[pc];
        let register = u16::from(instruction.a);
        match instruction.opcode {
            Opcode::MarkClose => lowest = lowest.min(register),
            Opcode::IterPrepare => lowest = lowest.min(register + 3),
            Opcode::Close if register <= lowest => lowest = NONE,
            Opcode::Return | Opcode::ReturnOne | Opcode::TailCall => {
                require(lowest == NONE, "variable left unclosed")?;
            }
            _ => {}
        }
        let next = instruction.opcode.falls_through().then_some(pc + 1);
        pending.extend(instruction.jump_target().into_iter().chain(next).map(|pc| (pc, lowest)));
    }
    Ok(())
}

/// A template may not ask for more room than the code could fill.
fn check_template(prototype: &Prototype, template: &TableTemplate, items: i64) -> Verdict {
    let keys = template.names.len() as u64 + u64::from(template.other_keys);
    let is_modest = i64::from(template.items) <= items && keys <= prototype.code.len() as u64;
    require(is_modest, "table template too large")?;
    let mut names = rustc_hash::FxHashSet::default();
    let is_new_name = |&index: &u32| match prototype.constants.get(index as usize) {
        Some(name @ Constant::String(text)) => is_short_string(name) && names.insert(text),
        _ => false,
    };
    require(template.names.iter().all(is_new_name), "bad name in table template")
}

fn check_debug_tables(prototype: &Prototype) -> Verdict {
    let length = prototype.code.len();
    let covers_code = |entries| entries == 0 || entries == length;
    require(covers_code(prototype.lines.len()) && covers_code(prototype.spans.len()), "bad lines")?;
    let locals_fit = prototype.locals.iter().all(|local| {
        local.register < prototype.registers
            && local.start_pc <= local.end_pc
            && local.end_pc as usize <= length
    });
    require(locals_fit, "bad local")?;
    let names = &prototype.operand_names;
    let names_fit =
        names.iter().all(|name| (name.pc as usize) < length && name.register < prototype.registers);
    require(names_fit && names.is_sorted_by_key(|name| name.pc), "bad operand name")
}
