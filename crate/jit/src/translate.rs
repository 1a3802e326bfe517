//! Picks the code for each instruction, and guesses what a loaded value will be from its next use.

use super::emitter::Emitter;
use super::state::Types;
use crate::bytecode::{Opcode, Operand as Field, effects};
use crate::heap::{Event, Tag, Value};
use crate::vm::feedback::{access, operands};
use crate::vm::{ExitReason, Op, binary_operation, event_of};

/// How many instructions ahead the use of a loaded value is looked for.
const LOOKAHEAD: usize = 12;

/// Whether the instruction has never run. Only those for which the interpreter leaves feedback can tell.
pub fn is_unreached(op: Op) -> bool {
    use Opcode::*;
    let has_event = event_of(op.opcode).is_some() && !matches!(op.opcode, Close | ReturnClosing);
    op.seen == 0
        && (has_event
            || matches!(op.opcode, Call | TailCall | IterCall | ForPrepare | NewTable | Closure))
}

/// The one tag that each operand of an arithmetic or comparison has had, if there is just one.
pub fn operand_tags(seen: u8) -> [Option<Tag>; 2] {
    let only = |bits: u8, tag: Tag| (seen != 0 && seen & !bits == 0).then_some(tag);
    use operands::{FLOAT_INTEGER, FLOATS, INTEGER_FLOAT, INTEGERS, STRINGS};
    let side = |integer: u8, float: u8| {
        only(INTEGERS | integer, Tag::Integer)
            .or(only(FLOATS | float, Tag::Float))
            .or(only(STRINGS, Tag::String))
    };
    [side(INTEGER_FLOAT, FLOAT_INTEGER), side(FLOAT_INTEGER, INTEGER_FLOAT)]
}

impl Emitter<'_> {
    pub fn translate(&mut self) {
        use Opcode::*;
        let instruction = self.instruction();
        let [a, b, c] = [instruction.a, instruction.b, instruction.c].map(|it| self.slot(it));
        if is_unreached(self.op()) && !self.request.stress.compile_everything {
            return self.exit(ExitReason::Unreached);
        }
        match instruction.opcode {
            Move => self.copy(b, a),
            LoadConst => {
                let constant = self.literal();
                self.write(a, constant);
            }
            LoadNil => (a..a + usize::from(instruction.b)).for_each(|slot| self.write_nil(slot)),

            NewCell => self.new_cell(a),
            GetCell | GetUpvalue => self.get_variable(a),
            SetCell => self.set_variable(b),
            SetUpvalue => self.set_variable(a),

            GetUpField | GetField | GetMethod => self.get_field(a),
            SetUpField | SetField => self.set_field(a),
            GetItem | GetIndex => self.get_item(a, b),
            SetItem | SetIndex | SetIndexConst => self.set_item(b),
            NewTable => self.new_table(a),
            SetList => self.set_list(a),

            Negate => self.negate(a, b),
            BitNot => self.bit_not(a, b),
            Not => self.not(a, b),
            Length => self.length(a, b),
            Concat => self.concat(a, b, instruction.c.into()),

            Jump => self.jump(),
            Loop => {
                self.spend_loop_fuel();
                self.jump();
            }
            JumpIf => self.jump_on_types(a, Types::FALSY, false),
            JumpIfNot => self.jump_on_types(a, Types::FALSY, true),
            JumpEqAtom => self.jump_on_atom(a),
            JumpEq => self.jump_on_equality(a, b),
            JumpEqInt => {
                let integer = self.immediate();
                self.jump_on_equality(a, integer);
            }
            JumpLt => self.jump_on_order(Event::Lt, a, b),
            JumpLe => self.jump_on_order(Event::Le, a, b),
            JumpLtInt | JumpLeInt | JumpGtInt | JumpGeInt => {
                let event = if matches!(instruction.opcode, JumpLtInt | JumpGtInt) {
                    Event::Lt
                } else {
                    Event::Le
                };
                match (instruction.opcode, self.immediate()) {
                    (JumpLtInt | JumpLeInt, integer) => self.jump_on_order(event, a, integer),
                    (_, integer) => self.jump_on_order(event, integer, a),
                }
            }

            ForPrepare => self.for_prepare(a),
            ForLoop => self.for_loop(a),
            IterPrepare => self.iter_prepare(a),
            IterCall => self.iter_call(a),
            IterTest => self.iter_test(a),

            Call | TailCall => self.call_instruction(a),
            Return | ReturnOne | ReturnClosing => self.return_instruction(a),
            Closure => self.new_closure(a),
            Vararg => self.varargs(a),
            VarargIndex => self.index_varargs(a, b),
            VarargPack => self.pack_varargs(a),
            MarkClose => self.mark_to_close(a),
            Close => self.close_variables(a),
            opcode => match binary_operation(opcode) {
                Some(operation) if opcode.operands().k == Field::Number => {
                    let constant = self.literal();
                    let right = self.temporary(constant);
                    self.arithmetic(operation, a, b, right);
                }
                Some(operation) => self.arithmetic(operation, a, b, c),
                None => self.exit(ExitReason::Planned),
            },
        }
    }

    pub fn write_nil(&mut self, slot: usize) {
        let nil = self.constant(Value::NIL);
        self.write(slot, nil);
    }

    /// The first slot above the registers and the temporaries.
    pub fn free_slot(&self) -> usize {
        self.slot(self.scope().code.prototype.registers).max(self.state.registers.len())
    }

    /// Gives an operand a slot for this instruction, so that it can be treated as a register.
    pub fn temporary(&mut self, operand: super::state::Operand) -> usize {
        let slot = self.free_slot();
        self.reach(slot + 1);
        // Nothing will look in the slot, so no exit has to fill it.
        self.state.put(slot, operand, true);
        slot
    }

    /// The instruction's own integer, as a temporary.
    pub fn immediate(&mut self) -> usize {
        let integer = self.constant(i64::from(self.instruction().k).into());
        self.temporary(integer)
    }

    /// The tag that the instructions ahead will insist on for what this one puts in `slot`.
    pub fn expected_tag(&self, slot: usize) -> Option<Tag> {
        let (scope, may_guess) = (self.scope(), self.may_guess());
        let register = u8::try_from(slot.checked_sub(scope.base)?).ok().filter(|_| may_guess)?;
        let ahead = scope.code.prototype.code.iter().enumerate().skip(scope.pc + 1).take(LOOKAHEAD);
        for (pc, instruction) in ahead {
            use Opcode::*;
            let (seen, opcode) = (scope.code.ops()[pc].seen, instruction.opcode);
            let effects = effects(&scope.code.prototype, pc);
            let [is_a, is_b, is_c] =
                [instruction.a, instruction.b, instruction.c].map(|it| it == register);
            let is_table = seen != 0 && seen & (access::STRING | access::METAMETHOD) == 0;
            let tag = match opcode {
                _ if !effects.reads.contains(register) || scope.code.sites.failures(pc) > 1 => None,
                GetField | GetMethod | SetField | GetItem | SetItem | GetIndex | SetIndex
                | SetIndexConst
                    if is_b && is_table =>
                {
                    Some(Tag::Table)
                }
                GetIndex | SetIndex | SetIndexConst
                    if is_c && is_table && seen & access::OTHER_KEY == 0 =>
                {
                    Some(Tag::Integer)
                }
                Length if seen == operands::TABLES => Some(Tag::Table),
                Length if seen == operands::STRINGS => Some(Tag::String),
                JumpEq | JumpLt | JumpLe | JumpEqInt | JumpLtInt | JumpLeInt | JumpGtInt
                | JumpGeInt => operand_tags(seen)[usize::from(!is_a)],
                _ => binary_operation(opcode).and_then(|_| operand_tags(seen)[usize::from(!is_b)]),
            };
            let is_lost = effects.writes.contains(register)
                || effects.clobbers_from.is_some_and(|it| it <= register);
            if tag.is_some()
                || is_lost
                || instruction.jump_target().is_some()
                || !opcode.falls_through()
            {
                return tag;
            }
        }
        None
    }
}
