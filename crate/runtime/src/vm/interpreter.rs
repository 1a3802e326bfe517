//! The dispatch loop. Only the common case of each instruction is here.
//!
//! SAFETY (whole file): the verifier has checked every register, constant and jump of the code, and
//! a frame's registers are reserved before it runs. Nothing is assumed of what a register holds.
//!
//! An `Option` of a number or a value that is kept across a branch costs every instruction time:
//! the missing payload becomes a variable that engines carry round the whole loop.
#![allow(unsafe_code)]

use super::call::{adjust, move_down, pad_arguments};
use super::feedback::{access, operands};
use super::fields::keyed_feedback;
use super::frame_flag::TAIL;
use super::loops::{iterate_in_line, last_integer};
use super::{After, Error, Frame, Link, Next, Op, Template, Vm};
use crate::bytecode::{OPEN, Opcode};
use crate::heap::{Closure, Event, Gc, Slot, Tag, Value};
use crate::number::{self, BinaryOp};

impl Vm {
    /// Runs the top frame, and those that it calls or returns to, until one is not Lua's or
    /// something needs the driver. With `STEP` it runs one instruction, and skips no metatable.
    #[inline(never)]
    pub(super) fn interpret<const STEP: bool>(&mut self) -> Next {
        let mut pc = self.frame().pc;
        let mut base = self.frame().base;
        loop {
            let op: &mut Op = unsafe { &mut *pc };
            pc = pc.wrapping_add(1);

            macro_rules! at {
                ($offset:expr) => {
                    base.wrapping_byte_add(usize::from($offset))
                };
                ($offset:expr, $index:expr) => {
                    at!($offset).wrapping_add($index)
                };
            }
            macro_rules! get {
                ($($place:expr),+) => { unsafe { at!($($place),+).read() } };
            }
            macro_rules! set {
                ($($place:expr),+ => $value:expr) => {{
                    let value: Value = $value.into();
                    unsafe { at!($($place),+).write(value) }
                }};
            }
            macro_rules! closure {
                () => {
                    unsafe { Gc::<Closure>::from_raw((*base.sub(1)).bits() as usize as _) }
                };
            }
            macro_rules! upvalue {
                ($index:expr) => {{
                    let cells = closure!().cells();
                    unsafe { *cells.get_unchecked(usize::from($index)) }
                }};
            }
            macro_rules! next {
                () => {{
                    if STEP {
                        self.frame().pc = pc;
                        return Next::Lua;
                    }
                    continue;
                }};
            }
            // Lets `$work` change the frames, then goes on with whichever is on top.
            macro_rules! slowly {
                ($work:expr) => {{
                    self.frame().pc = pc;
                    let next: Next = $work;
                    if STEP || next != Next::Lua || self.is_observed {
                        return next;
                    }
                    (pc, base) = (self.frame().pc, self.frame().base);
                    continue;
                }};
            }
            macro_rules! trying {
                ($work:expr) => {
                    slowly!({
                        let result = $work;
                        self.or_fail(result)
                    })
                };
            }
            macro_rules! allocated {
                ($result:expr) => {
                    match $result {
                        Ok(object) => object,
                        Err(error) => slowly!(self.fail(Error::from(error))),
                    }
                };
            }
            macro_rules! jump_if {
                ($condition:expr) => {{
                    if $condition {
                        pc = pc.wrapping_byte_offset(op.small() as i32 as isize);
                    }
                    next!()
                }};
            }
            // `$live` is the end of the registers in use at the head of the loop.
            macro_rules! go_round {
                ($live:expr) => {{
                    pc = pc.wrapping_byte_offset(op.small() as i32 as isize);
                    self.heap.fuel.left -= i32::from(op.c);
                    let heat = op.word() as i32 - 1;
                    op.set_word(heat as usize);
                    if (self.heap.fuel.left | heat) < 0 {
                        slowly!(self.attend_to_loop(op, $live))
                    }
                    next!()
                }};
            }
            // How many values there are from a register, for a count that may be open.
            macro_rules! count_from {
                ($first:expr, $count:expr) => {
                    match $count as u8 {
                        OPEN => (self.cursor.top as usize - $first as usize) / size_of::<Value>(),
                        count => usize::from(count),
                    }
                };
            }
            macro_rules! on_numbers {
                ($left:expr, $right:expr, |$x:ident, $y:ident| $integers:expr, $floats:expr) => {{
                    let (left, right): (Value, Value) = ($left, $right);
                    if STEP {
                    } else if let (Some($x), Some($y)) = (left.as_integer(), right.as_integer()) {
                        op.seen |= operands::INTEGERS;
                        $integers
                    } else if let Some($x) = left.as_float() {
                        if let Some($y) = right.as_float() {
                            op.seen |= operands::FLOATS;
                            $floats
                        } else if let Some($y) = right.as_integer().map(|it| it as f64) {
                            op.seen |= operands::FLOAT_INTEGER;
                            $floats
                        }
                    } else if let (Some($x), Some($y)) =
                        (left.as_integer().map(|it| it as f64), right.as_float())
                    {
                        op.seen |= operands::INTEGER_FLOAT;
                        $floats
                    }
                }};
            }
            macro_rules! arithmetic {
                ($operation:ident, $right:expr, |$x:ident, $y:ident| $integer:expr, $float:expr) => {{
                    on_numbers!(get!(op.b), $right, |$x, $y| {
                        if let Some(result) = $integer {
                            set!(op.a => result);
                            next!()
                        }
                    }, {
                        set!(op.a => $float);
                        next!()
                    });
                    slowly!(self.arithmetic_slowly(BinaryOp::$operation, get!(op.b), $right))
                }};
            }
            macro_rules! bitwise {
                ($operation:ident, $right:expr, $integer:expr) => {{
                    if !STEP && let (Some(x), Some(y)) = (get!(op.b).as_integer(), $right.as_integer()) {
                        op.seen |= operands::INTEGERS;
                        set!(op.a => $integer(x, y));
                        next!()
                    }
                    slowly!(self.arithmetic_slowly(BinaryOp::$operation, get!(op.b), $right))
                }};
            }
            macro_rules! binary {
                (Add, $right:expr) => {
                    arithmetic!(Add, $right, |x, y| Some(x.wrapping_add(y)), x + y)
                };
                (Sub, $right:expr) => {
                    arithmetic!(Sub, $right, |x, y| Some(x.wrapping_sub(y)), x - y)
                };
                (Mul, $right:expr) => {
                    arithmetic!(Mul, $right, |x, y| Some(x.wrapping_mul(y)), x * y)
                };
                (Div, $right:expr) => {
                    arithmetic!(Div, $right, |x, y| Some(x as f64 / y as f64), x / y)
                };
                (Pow, $right:expr) => {
                    arithmetic!(
                        Pow,
                        $right,
                        |x, y| Some(number::float_pow(x as f64, y as f64)),
                        number::float_pow(x, y)
                    )
                };
                (Mod, $right:expr) => {
                    arithmetic!(
                        Mod,
                        $right,
                        |x, y| (y != 0).then(|| number::int_mod(x, y)),
                        self.heap.fuel.float_mod(x, y)
                    )
                };
                (FloorDiv, $right:expr) => {
                    arithmetic!(
                        FloorDiv,
                        $right,
                        |x, y| (y != 0).then(|| number::int_floor_div(x, y)),
                        (x / y).floor()
                    )
                };
                (BitAnd, $right:expr) => {
                    bitwise!(BitAnd, $right, std::ops::BitAnd::bitand)
                };
                (BitOr, $right:expr) => {
                    bitwise!(BitOr, $right, std::ops::BitOr::bitor)
                };
                (BitXor, $right:expr) => {
                    bitwise!(BitXor, $right, std::ops::BitXor::bitxor)
                };
                (ShiftLeft, $right:expr) => {
                    bitwise!(ShiftLeft, $right, number::shift_left)
                };
                (ShiftRight, $right:expr) => {
                    bitwise!(ShiftRight, $right, number::shift_right)
                };
            }
            macro_rules! order {
                ($event:ident, $operator:tt) => {{
                    let (left, right) = (get!(op.a), get!(op.b));
                    if let (Some(x), Some(y)) = (left.as_integer(), right.as_integer()) {
                        op.seen |= operands::INTEGERS;
                        jump_if!((x $operator y) == (op.c != 0))
                    } else if let (Some(x), Some(y)) = (left.as_float(), right.as_float()) {
                        op.seen |= operands::FLOATS;
                        jump_if!((x $operator y) == (op.c != 0))
                    }
                    slowly!(self.compare_slowly(Event::$event, left, right))
                }};
            }
            // The integer has 32 bits, so it is exact as a float.
            macro_rules! against_integer {
                ($operator:tt, |$value:ident, $integer:ident| $otherwise:expr) => {{
                    let ($value, $integer) = (get!(op.a), op.integer());
                    if let Some(x) = $value.as_integer() {
                        op.seen |= operands::INTEGERS;
                        jump_if!((x $operator $integer) == (op.c != 0))
                    } else if let Some(x) = $value.as_float() {
                        op.seen |= operands::FLOAT_INTEGER;
                        jump_if!((x $operator $integer as f64) == (op.c != 0))
                    }
                    $otherwise
                }};
            }
            macro_rules! get_field {
                ($object:expr) => {{
                    let object: Value = $object;
                    if let Some(value) = cached_slot(op, object).map(|slot| slot.get()).filter(|it| !it.is_nil()) {
                        set!(op.a => value);
                        next!()
                    }
                    if !STEP && self.get_field(closure!().code(), op, object, unsafe { &mut *at!(op.a) }) {
                        next!()
                    }
                    slowly!(self.get_slowly(object, op.name().into()))
                }};
            }
            macro_rules! set_field {
                ($object:expr) => {{
                    let (object, value): (Value, Value) = ($object, get!(op.a));
                    if let Some(table) = object.as_table() {
                        if let Some(slot) = cached_slot(op, object)
                            && !slot.watched
                            && (!slot.get().is_nil() || table.metatable.is_none())
                        {
                            slot.put(value);
                            self.heap.barrier(table.object(), value);
                            next!()
                        }
                        if (!STEP || table.metatable.is_none())
                            && self.put_field(closure!().code(), op, table, value)
                        {
                            next!()
                        }
                    }
                    slowly!(self.set_slowly(object, op.name().into(), value))
                }};
            }
            macro_rules! get_index {
                ($key:expr) => {{
                    let (object, key): (Value, Value) = (get!(op.b), $key);
                    if let Some(table) = object.as_table() {
                        if let Some(&mut item) = key.as_integer().and_then(|index| table.item(index))
                            && !item.is_nil()
                        {
                            op.seen |= access::DIRECT;
                            set!(op.a => item);
                            next!()
                        }
                        op.seen |= keyed_feedback(key);
                        if !STEP && self.get_keyed(table, key, unsafe { &mut *at!(op.a) }) {
                            next!()
                        }
                    }
                    slowly!(self.get_slowly(object, key))
                }};
            }
            macro_rules! set_index {
                ($key:expr, $value:expr) => {{
                    let (object, key, value): (Value, Value, Value) = (get!(op.b), $key, $value);
                    if let Some(table) = object.as_table() {
                        if let Some(item) = key.as_integer().and_then(|index| table.item(index))
                            && (!item.is_nil() || table.metatable.is_none())
                        {
                            op.seen |= access::DIRECT;
                            *item = value;
                            self.heap.barrier(table.object(), value);
                            next!()
                        }
                        op.seen |= keyed_feedback(key);
                        if !STEP && self.put_index(table, key, value) {
                            next!()
                        }
                    }
                    slowly!(self.set_slowly(object, key, value))
                }};
            }
            macro_rules! return_values {
                ($first:expr, $count:expr) => {{
                    let (values, count): (*mut Value, usize) = ($first, $count);
                    let Frame { link, results, .. } = *self.frame();
                    if link.after != After::Plain {
                        slowly!(self.leave(values, count))
                    }
                    if link.wanted == 1 && count > 0 {
                        unsafe { results.write(values.read()) };
                    } else if link.wanted == OPEN {
                        unsafe { move_down(values, results, count) };
                        self.cursor.top = results.wrapping_add(count);
                    } else {
                        unsafe { adjust(values, count, results, link.wanted.into()) };
                    }
                    self.cursor.frame = self.cursor.frame.wrapping_sub(1);
                    (pc, base) = (self.frame().pc, self.frame().base);
                    next!()
                }};
            }

            match op.opcode {
                Opcode::Move => set!(op.a => get!(op.b)),
                Opcode::LoadConst => set!(op.a => op.constant(op.c)),
                Opcode::LoadNil => {
                    (0..op.b.into()).for_each(|index| set!(op.a, index => Value::NIL))
                }

                Opcode::NewCell => set!(op.a => allocated!(self.heap.cell(get!(op.a)))),
                Opcode::GetCell => {
                    set!(op.a => get!(op.b).as_cell().map_or(Value::NIL, |cell| cell.get()))
                }
                Opcode::SetCell => {
                    if let Some(cell) = get!(op.a).as_cell() {
                        cell.set(&mut self.heap, get!(op.b));
                    }
                }
                Opcode::GetUpvalue => set!(op.a => upvalue!(op.b).get()),
                Opcode::SetUpvalue => upvalue!(op.b).set(&mut self.heap, get!(op.a)),

                Opcode::GetUpField => get_field!(upvalue!(op.b).get()),
                Opcode::SetUpField => set_field!(upvalue!(op.b).get()),
                Opcode::GetField => get_field!(get!(op.b)),
                Opcode::SetField => set_field!(get!(op.b)),
                Opcode::GetItem => get_index!(op.integer().into()),
                Opcode::SetItem => set_index!(op.integer().into(), get!(op.a)),
                Opcode::GetIndex => get_index!(get!(op.c)),
                Opcode::SetIndex => set_index!(get!(op.c), get!(op.a)),
                Opcode::SetIndexConst => set_index!(get!(op.c), op.constant(op.a)),
                Opcode::GetMethod => {
                    let object = get!(op.b);
                    set!(op.a, 1 => object);
                    get_field!(object)
                }
                Opcode::CheckUndefined => {
                    if !get!(op.a).is_nil() {
                        slowly!(self.fail(already_defined(op)))
                    }
                }

                Opcode::NewTable => {
                    op.seen = 1;
                    let template = unsafe { &*(op.word() as *const Template) };
                    set!(op.a => allocated!(template.instantiate(&mut self.heap)));
                }
                Opcode::SetList => {
                    let items = unsafe {
                        std::slice::from_raw_parts(at!(op.a, 1), count_from!(at!(op.a, 1), op.b))
                    };
                    if let Some(table) = get!(op.a).as_table() {
                        allocated!(self.set_list(table, op.word(), items));
                    }
                }

                Opcode::Add => binary!(Add, get!(op.c)),
                Opcode::Sub => binary!(Sub, get!(op.c)),
                Opcode::Mul => binary!(Mul, get!(op.c)),
                Opcode::Mod => binary!(Mod, get!(op.c)),
                Opcode::Pow => binary!(Pow, get!(op.c)),
                Opcode::Div => binary!(Div, get!(op.c)),
                Opcode::FloorDiv => binary!(FloorDiv, get!(op.c)),
                Opcode::BitAnd => binary!(BitAnd, get!(op.c)),
                Opcode::BitOr => binary!(BitOr, get!(op.c)),
                Opcode::BitXor => binary!(BitXor, get!(op.c)),
                Opcode::ShiftLeft => binary!(ShiftLeft, get!(op.c)),
                Opcode::ShiftRight => binary!(ShiftRight, get!(op.c)),
                Opcode::AddConst => binary!(Add, op.constant(op.c)),
                Opcode::SubConst => binary!(Sub, op.constant(op.c)),
                Opcode::MulConst => binary!(Mul, op.constant(op.c)),
                Opcode::ModConst => binary!(Mod, op.constant(op.c)),
                Opcode::PowConst => binary!(Pow, op.constant(op.c)),
                Opcode::DivConst => binary!(Div, op.constant(op.c)),
                Opcode::FloorDivConst => binary!(FloorDiv, op.constant(op.c)),
                Opcode::BitAndConst => binary!(BitAnd, op.constant(op.c)),
                Opcode::BitOrConst => binary!(BitOr, op.constant(op.c)),
                Opcode::BitXorConst => binary!(BitXor, op.constant(op.c)),
                Opcode::ShiftLeftConst => binary!(ShiftLeft, op.constant(op.c)),
                Opcode::ShiftRightConst => binary!(ShiftRight, op.constant(op.c)),

                Opcode::Negate => {
                    let operand = get!(op.b);
                    if let Some(integer) = operand.as_integer() {
                        op.seen |= operands::INTEGERS;
                        set!(op.a => integer.wrapping_neg());
                    } else if let Some(float) = operand.as_float() {
                        op.seen |= operands::FLOATS;
                        set!(op.a => -float);
                    } else {
                        slowly!(self.unary_slowly(Event::Negate, operand))
                    }
                }
                Opcode::BitNot => {
                    let Some(integer) = get!(op.b).as_integer() else {
                        slowly!(self.unary_slowly(Event::BitNot, get!(op.b)))
                    };
                    op.seen |= operands::INTEGERS;
                    set!(op.a => !integer);
                }
                Opcode::Not => set!(op.a => !get!(op.b).is_truthy()),
                Opcode::Length => {
                    let object = get!(op.b);
                    if let Some(table) = object.as_table().filter(|table| table.metatable.is_none())
                    {
                        op.seen |= operands::TABLES;
                        set!(op.a => table.border());
                    } else if let Some(string) = object.as_string() {
                        op.seen |= operands::STRINGS;
                        set!(op.a => string.len());
                    } else {
                        slowly!(self.length_slowly(object))
                    }
                }
                Opcode::Concat => {
                    op.seen |= operands::STRINGS;
                    let parts = unsafe { std::slice::from_raw_parts_mut(at!(op.b), op.c.into()) };
                    let Some(joined) = self.join(parts) else { trying!(self.concat_slowly(parts)) };
                    set!(op.a => allocated!(joined));
                }

                Opcode::Jump => jump_if!(true),
                Opcode::Loop => go_round!(base.wrapping_add(op.a.into())),
                Opcode::JumpIf => jump_if!(get!(op.a).is_truthy()),
                Opcode::JumpIfNot => jump_if!(!get!(op.a).is_truthy()),
                Opcode::JumpEq => {
                    let (left, right) = (get!(op.a), get!(op.b));
                    if let (Some(x), Some(y)) = (left.as_integer(), right.as_integer()) {
                        op.seen |= operands::INTEGERS;
                        jump_if!((x == y) == (op.c != 0))
                    } else if let (Some(x), Some(y)) = (left.as_string(), right.as_string())
                        && x.is_short()
                    {
                        op.seen |= operands::STRINGS;
                        jump_if!((x == y) == (op.c != 0))
                    } else if !STEP
                        && let (Some(x), Some(y)) = (left.as_table(), right.as_table())
                        && (x == y || x.metatable.or(y.metatable).is_none())
                    {
                        op.seen |= operands::TABLES;
                        jump_if!((x == y) == (op.c != 0))
                    }
                    slowly!(self.compare_slowly(Event::Eq, left, right))
                }
                Opcode::JumpLt => order!(Lt, <),
                Opcode::JumpLe => order!(Le, <=),
                Opcode::JumpEqAtom => {
                    let value = get!(op.a);
                    let is_equal = value.tag() as u16 == op.b
                        && (value.tag() != Tag::String || value.bits() as usize == op.word());
                    jump_if!(is_equal == (op.c != 0))
                }
                Opcode::JumpEqInt => against_integer!(==, |_value, _integer| {
                    op.seen |= operands::MIXED;
                    jump_if!(op.c == 0)
                }),
                Opcode::JumpLtInt => {
                    against_integer!(<, |x, k| slowly!(self.compare_slowly(Event::Lt, x, k.into())))
                }
                Opcode::JumpLeInt => {
                    against_integer!(<=, |x, k| slowly!(self.compare_slowly(Event::Le, x, k.into())))
                }
                Opcode::JumpGtInt => {
                    against_integer!(>, |x, k| slowly!(self.compare_slowly(Event::Lt, k.into(), x)))
                }
                Opcode::JumpGeInt => {
                    against_integer!(>=, |x, k| slowly!(self.compare_slowly(Event::Le, k.into(), x)))
                }

                Opcode::ForPrepare => {
                    let values = [get!(op.a), get!(op.a, 1), get!(op.a, 2)];
                    let [start, limit, step] = values.map(|value| value.bits() as i64);
                    if values.map(Value::tag) != [Tag::Integer; 3] || step.unsigned_abs() != 1 {
                        trying!(self.prepare_loop(unsafe { &mut *at!(op.a).cast() }))
                    }
                    op.seen |= operands::INTEGERS;
                    set!(op.a, 3 => start);
                    jump_if!(last_integer(start, limit, step).is_none())
                }
                Opcode::ForLoop => {
                    let (current, limit, step) =
                        (get!(op.a), get!(op.a, 1).bits(), get!(op.a, 2).bits());
                    if let Some(current) = current.as_integer() {
                        if current != limit as i64 {
                            let following = current.wrapping_add(step as i64);
                            set!(op.a => following);
                            set!(op.a, 3 => following);
                            go_round!(at!(op.a, 4))
                        }
                    } else {
                        let (limit, step) = (f64::from_bits(limit), f64::from_bits(step));
                        let following = f64::from_bits(current.bits()) + step;
                        if if step > 0.0 { following <= limit } else { limit <= following } {
                            set!(op.a => following);
                            set!(op.a, 3 => following);
                            go_round!(at!(op.a, 4))
                        }
                    }
                }
                Opcode::IterPrepare => {
                    set!(op.a, 4 => get!(op.a, 2).is_nil().then_some(0i64));
                    if get!(op.a, 3).is_truthy() {
                        trying!(self.mark_to_close(at!(op.a, 3), b"(for state)"))
                    }
                }
                Opcode::IterCall => {
                    let (state, pair) =
                        unsafe { (&mut *at!(op.a).cast(), &mut *at!(op.a, 5).cast()) };
                    if !STEP
                        && let Some(has_pair) =
                            iterate_in_line(op, state, pair, &mut self.heap.fuel)
                    {
                        let test = unsafe { &*pc };
                        pc = pc.wrapping_add(1);
                        if !has_pair {
                            pc = pc.wrapping_byte_offset(test.small() as i32 as isize);
                            next!()
                        }
                        set!(op.a, 2 => get!(op.a, 5));
                        (2..op.c.into()).for_each(|index| set!(op.a, 5 + index => Value::NIL));
                        next!()
                    }
                    set!(op.a, 4 => Value::NIL);
                    (0..3).for_each(|index| set!(op.a, 5 + index => get!(op.a, index)));
                    slowly!(self.call_from_lua(
                        at!(op.a, 5),
                        2,
                        Link::new(op.c as u8, After::Plain)
                    ))
                }
                Opcode::IterTest => {
                    let control = get!(op.a, 5);
                    set!(op.a, 2 => control);
                    jump_if!(control.is_nil())
                }

                Opcode::Call => {
                    let (function, arguments) = (at!(op.a), at!(op.a, 1));
                    let count = count_from!(arguments, op.b);
                    let link = Link::new(op.c as u8, After::Plain);
                    let frame = self.cursor.frame.wrapping_add(1);
                    if !STEP
                        && frame < self.cursor.frames_end
                        && let Some(code) = self.admit_callee(op, get!(op.a), arguments)
                    {
                        unsafe { pad_arguments(code, function, count) };
                        self.frame().pc = pc;
                        (pc, base) = (code.start, arguments);
                        unsafe {
                            frame.write(Frame { link, count: 0, results: function, base, pc })
                        };
                        self.cursor.frame = frame;
                        next!()
                    }
                    slowly!(self.call_from_lua(function, count, link))
                }
                Opcode::TailCall => {
                    let count = count_from!(at!(op.a, 1), op.b);
                    let frame = self.frame();
                    if !STEP
                        && frame.count == 0
                        && let Some(code) = self.admit_callee(op, get!(op.a), base)
                    {
                        unsafe { move_down(at!(op.a), base.sub(1), count + 1) };
                        unsafe { pad_arguments(code, base.sub(1), count) };
                        (frame.link.flags, frame.link.indirections) = (frame.link.flags | TAIL, 0);
                        pc = code.start;
                        next!()
                    }
                    self.cursor.top = at!(op.a, 1 + count);
                    trying!({
                        self.note_callee(get!(op.a));
                        self.tail_call(count)
                    })
                }
                Opcode::ReturnOne => return_values!(at!(op.a), 1),
                Opcode::Return | Opcode::ReturnClosing => {
                    if op.opcode == Opcode::ReturnClosing && self.cursor.closing >= base {
                        trying!(self.close_one((op.b == OPEN.into()).then_some(self.cursor.top)))
                    }
                    return_values!(at!(op.a), count_from!(at!(op.a), op.b))
                }
                Opcode::Closure => {
                    op.seen = 1;
                    let code = unsafe { Gc::from_raw(op.word() as _) };
                    let parent = closure!();
                    let closure = unsafe { self.capture(code, parent, base) };
                    set!(op.a => allocated!(closure));
                }

                Opcode::Vararg => {
                    if !self.spread_few_varargs(at!(op.a), op.b as u8) {
                        trying!(self.spread_varargs().map(|()| Next::Lua))
                    }
                }
                Opcode::VarargUnpack => {
                    trying!(self.spread_vararg_table(get!(op.c)).map(|()| Next::Lua))
                }
                Opcode::VarargPack => set!(op.a => allocated!(self.pack(self.frame().varargs()))),
                Opcode::VarargIndex => {
                    set!(op.a => Self::index_varargs(self.frame().varargs(), get!(op.b)))
                }

                Opcode::MarkClose => trying!(self.mark_to_close(at!(op.a), op.name().bytes())),
                Opcode::Close => {
                    if self.cursor.closing >= at!(op.a) {
                        trying!(self.close_one(None))
                    }
                }
            }
            next!()
        }
    }
}

#[inline(always)]
fn cached_slot<'a>(op: &Op, object: Value) -> Option<&'a mut Slot> {
    let table = object.as_table().filter(|table| table.layout == op.small())?;
    // SAFETY: `Table::locate` gave this offset for this layout.
    Some(unsafe { &mut *table.fields.byte_add(op.c.into()) })
}

#[cold]
fn already_defined(op: &Op) -> Error {
    Error::runtime([b"global '", op.name().bytes(), b"' already defined"].concat())
}
