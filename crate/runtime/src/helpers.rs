//! What compiled code calls. Each function passes the work to the code that the interpreter uses.
//!
//! A value crosses as its tag and its bits. A function that gives up returns zero with nothing
//! changed, and the interpreter then runs the instruction.
//!
//! SAFETY (whole file): the compiler passes values, and slots of the running thread's stack.
#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::ptr::null_mut;
use std::slice;

use crate::bytecode::OPEN;
use crate::heap::{Closure, Event, Gc, Object, Shape, Slot, Str, Table, Tag, Value, slice_bytes};
use crate::number;
use crate::vm::{self, CodeRef, Frame, Lookup, Op, Template, UNWOUND, Vm};

/// What `look_up` and `store` give when no handler has to be called.
pub const DONE: i32 = 1;
const HAS_HANDLER: i32 = 2;
/// What `equals` and `order` give when a metamethod has to say.
const UNDECIDED: u32 = 2;

pub static NIL: Value = Value::NIL;

/// Memory at fixed addresses, for the helpers' results.
pub struct Scratch {
    pub value: Value,
    pub pair: [Value; 2],
    /// Counts the guards that have run, when exits are forced.
    pub guards: u32,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { value: Value::NIL, pair: [Value::NIL; 2], guards: 0 }
    }
}

#[inline(always)]
fn value(tag: u32, bits: u64) -> Value {
    unsafe { Value::from_parts(std::mem::transmute::<u8, Tag>(tag as u8), bits) }
}

#[inline(always)]
fn give(result: Option<Value>, place: &mut Value) -> *mut Value {
    result.map_or(null_mut(), |result| {
        *place = result;
        place
    })
}

macro_rules! pure {
    ($($name:ident($($parameter:ident: $type:ty),*) -> $result:ty = $function:path;)*) => {$(
        pub unsafe extern "C" fn $name($($parameter: $type),*) -> $result {
            $function($($parameter),*)
        }
    )*};
}

pure! {
    float_pow(a: f64, b: f64) -> f64 = number::float_pow;
    int_mod(a: i64, b: i64) -> i64 = number::int_mod;
    int_floor_div(a: i64, b: i64) -> i64 = number::int_floor_div;
    shift_left(a: i64, by: i64) -> i64 = number::shift_left;
    sin(x: f64) -> f64 = f64::sin;
    cos(x: f64) -> f64 = f64::cos;
    exp(x: f64) -> f64 = number::exp;
    log(x: f64) -> f64 = number::ln;
    border(table: Table) -> i64 = Table::border;
}

pub unsafe extern "C" fn float_mod(a: f64, b: f64, vm: &mut Vm) -> f64 {
    vm.heap.fuel.float_mod(a, b)
}

pub unsafe extern "C" fn last_integer(start: i64, limit: i64, step: i64) -> i64 {
    vm::last_integer(start, limit, step).unwrap_or(start)
}

/// Gives up with the least integer.
pub unsafe extern "C" fn loop_limit(tag: u32, bits: u64, step: i64) -> i64 {
    value(tag, bits)
        .as_number()
        .and_then(|limit| vm::integer_limit(limit, step))
        .unwrap_or(i64::MIN)
}

pub unsafe extern "C" fn allocate(vm: &mut Vm, size: usize) -> *mut u8 {
    vm.heap.allocate(size).unwrap_or(null_mut())
}

pub unsafe extern "C" fn record_store(vm: &mut Vm, container: Object, stored: Object) {
    vm.heap.record_store(container, stored);
}

pub unsafe extern "C" fn new_table(vm: &mut Vm, template: *mut Template) -> Option<Table> {
    unsafe { (*template).instantiate(&mut vm.heap).ok() }
}

pub unsafe extern "C" fn grow_slots(vm: &mut Vm, table: Table, next: *mut Shape) -> bool {
    table.grow_slots(&mut vm.heap, unsafe { &*next }).is_ok()
}

pub unsafe extern "C" fn set_list(
    vm: &mut Vm,
    table: Table,
    offset: usize,
    first: *mut Value,
    count: usize,
) -> bool {
    vm.set_list(table, offset, unsafe { slice::from_raw_parts(first, count) }).is_ok()
}

pub unsafe extern "C" fn pack(vm: &mut Vm, first: *mut Value, count: usize) -> Option<Table> {
    vm.pack(unsafe { slice::from_raw_parts(first, count) }).ok()
}

pub unsafe extern "C" fn capture(
    vm: &mut Vm,
    code: CodeRef,
    parent: Gc<Closure>,
    base: *mut Value,
) -> Option<Gc<Closure>> {
    unsafe { vm.capture(code, parent, base).ok() }
}

pub unsafe extern "C" fn join(vm: &mut Vm, first: *mut Value, count: usize) -> Option<Str> {
    vm.join(unsafe { slice::from_raw_parts_mut(first, count) })?.ok()
}

pub unsafe extern "C" fn character(vm: &mut Vm, byte: u32) -> Option<Str> {
    vm.heap.character(byte as u8).ok()
}

pub unsafe extern "C" fn substring(vm: &mut Vm, string: Str, from: i64, to: i64) -> Option<Str> {
    vm.heap.string(slice_bytes(string.bytes(), from, to)).ok()
}

pub unsafe extern "C" fn get_field(
    vm: &mut Vm,
    code: CodeRef,
    op: &mut Op,
    tag: u32,
    bits: u64,
    place: &mut Value,
) -> *mut Value {
    if vm.get_field(code, op, value(tag, bits), place) { place } else { null_mut() }
}

/// For a short name that a table's shape did not have at the first try.
pub unsafe extern "C" fn find_field(
    vm: &mut Vm,
    table: Table,
    name: Str,
    place: &mut Value,
) -> *mut Value {
    #[inline(never)]
    fn inherit(vm: &mut Vm, table: Table, name: Str, place: &mut Value) -> *mut Value {
        give(vm.inherited_field(table.metatable, name), place)
    }

    match table.find_name(name).filter(|slot| !slot.get().is_nil()) {
        Some(slot) => (&raw mut *slot).cast(),
        None => inherit(vm, table, name, place),
    }
}

/// Where a table itself keeps the value of a short name, or else where a nil is.
pub unsafe extern "C" fn raw_get_name(table: Table, name: Str) -> *const Value {
    place_or_nil(table.find_name(name))
}

pub unsafe extern "C" fn put_field(
    vm: &mut Vm,
    code: CodeRef,
    op: &mut Op,
    table: Table,
    tag: u32,
    bits: u64,
) -> bool {
    !vm.heap.is_assumed(table, op.name()) && vm.put_field(code, op, table, value(tag, bits))
}

pub unsafe extern "C" fn get_keyed(
    vm: &mut Vm,
    table: Table,
    tag: u32,
    bits: u64,
    place: &mut Value,
) -> *mut Value {
    if vm.get_keyed(table, value(tag, bits), place) { place } else { null_mut() }
}

fn place_or_nil(slot: Option<&mut Slot>) -> *const Value {
    slot.map_or(&NIL, |slot| slot.as_value())
}

/// Where a table itself keeps the value of a key, or else where a nil is.
pub unsafe extern "C" fn raw_get(vm: &mut Vm, table: Table, tag: u32, bits: u64) -> *const Value {
    #[inline(never)]
    fn by_any_key(vm: &mut Vm, table: Table, tag: u32, bits: u64) -> *const Value {
        vm.heap.fuel.spend_to_compare(value(tag, bits));
        table.place_of(value(tag, bits)).unwrap_or(&NIL)
    }

    match value(tag, bits).as_name() {
        Some(name) => place_or_nil(table.find_name(name)),
        None if tag > Tag::String as u32 => place_or_nil(table.find_object(value(tag, bits))),
        None => by_any_key(vm, table, tag, bits),
    }
}

/// The same, for a table with no shape and an integer outside its array part.
pub unsafe extern "C" fn raw_get_integer(table: Table, index: i64) -> *const Value {
    place_or_nil(table.find(index.into()))
}

pub unsafe extern "C" fn put_keyed(
    vm: &mut Vm,
    table: Table,
    key_tag: u32,
    key_bits: u64,
    tag: u32,
    bits: u64,
) -> bool {
    vm.put_keyed(table, value(key_tag, key_bits), value(tag, bits), true)
}

/// Gives up with a negative number.
pub unsafe extern "C" fn length(vm: &mut Vm, tag: u32, bits: u64) -> i64 {
    let object = value(tag, bits);
    match object.as_table() {
        Some(table) if vm.heap.metamethod(object, Event::Len).is_nil() => table.border(),
        _ => object.as_string().map_or(-1, |string| string.len() as i64),
    }
}

pub unsafe extern "C" fn next(
    vm: &mut Vm,
    table: Table,
    position: usize,
    pair: &mut [Value; 2],
) -> usize {
    table.step(&mut vm.heap.fuel, position, pair)
}

pub unsafe extern "C" fn equals(
    vm: &mut Vm,
    left_tag: u32,
    left: u64,
    right_tag: u32,
    right: u64,
) -> u32 {
    let (left, right) = (value(left_tag, left), value(right_tag, right));
    vm.heap.fuel.spend_to_compare(left);
    if left.raw_equals(right) {
        return 1;
    }
    let asks = Vm::may_ask_equality(left, right);
    if asks && vm.binary_handler(left, right, Event::Eq).is_some() { UNDECIDED } else { 0 }
}

pub unsafe extern "C" fn order(
    vm: &mut Vm,
    or_equal: bool,
    left_tag: u32,
    left: u64,
    right_tag: u32,
    right: u64,
) -> u32 {
    let (left, right) = (value(left_tag, left), value(right_tag, right));
    if let (Some(left), Some(right)) = (left.as_name(), right.as_string()) {
        return Vm::is_in_order(or_equal, left.compare(right)).into();
    }
    let order = vm.order_in_time(or_equal, left, right);
    order.ok().flatten().map_or(UNDECIDED, u32::from)
}

pub unsafe extern "C" fn find_handler(
    vm: &mut Vm,
    event: usize,
    left_tag: u32,
    left: u64,
    right_tag: u32,
    right: u64,
    place: &mut Value,
) -> *mut Value {
    let (event, left, right) = (Event::ALL[event], value(left_tag, left), value(right_tag, right));
    // These never ask, whatever metatables they have been given.
    let is_plain = left.as_number().is_some() && right.as_number().is_some()
        || event == Event::Concat && left.is_text() && right.is_text()
        || event == Event::Len && left.as_string().is_some();
    give(
        vm.binary_handler(left, right, event).filter(|_| !is_plain).map(|(handler, _)| handler),
        place,
    )
}

fn prepare_handler(lookup: Option<Lookup>, call: &mut [Value]) -> i32 {
    match lookup {
        Some(Lookup::Found(value)) => {
            call[0] = value;
            DONE
        }
        Some(Lookup::Handler { handler, object }) => {
            (call[0], call[1]) = (handler, object);
            HAS_HANDLER
        }
        None => 0,
    }
}

/// `call` has a free slot, the object and the key. The first gets the value or a handler.
pub unsafe extern "C" fn look_up(vm: &mut Vm, call: &mut [Value; 3]) -> i32 {
    prepare_handler(vm.look_up(call[1], call[2]).ok(), call)
}

/// The same, with the value last. A store that could invalidate compiled code is not made here.
pub unsafe extern "C" fn store(vm: &mut Vm, call: &mut [Value; 4]) -> i32 {
    let [_, object, key, value] = *call;
    let handler = vm.heap.metamethod(object, Event::NewIndex);
    let is_assumed = |table: Value| {
        table
            .as_table()
            .zip(key.as_string())
            .is_some_and(|(table, name)| vm.heap.is_assumed(table, name))
    };
    let is_chained = !handler.is_function() && vm.heap.metatable_of(handler).is_some();
    if is_assumed(object) || is_assumed(handler) || is_chained {
        return 0;
    }
    prepare_handler(vm.store(object, key, value).ok(), call)
}

pub unsafe extern "C" fn mark_to_close(vm: &mut Vm, variable: *mut Value) -> bool {
    vm.try_marking(variable)
}

pub unsafe extern "C" fn begin_closing(vm: &mut Vm, call: &mut [Value; 3]) -> bool {
    vm.begin_closing()
        .map(|[handler, value]| (call[0], call[1], call[2]) = (handler, value, Value::NIL))
        .is_some()
}

pub unsafe extern "C" fn index_varargs(
    first: *mut Value,
    count: usize,
    tag: u32,
    bits: u64,
    place: &mut Value,
) -> *mut Value {
    give(
        Some(Vm::index_varargs(unsafe { slice::from_raw_parts(first, count) }, value(tag, bits))),
        place,
    )
}

/// Copies upwards from the first, as `wanted` values or as an open list.
pub unsafe extern "C" fn copy_values(
    vm: &mut Vm,
    first: *mut Value,
    count: usize,
    target: *mut Value,
    wanted: u32,
) -> bool {
    let len = if wanted == OPEN.into() { count } else { wanted as usize };
    let fits = target < first || target.wrapping_add(len) <= vm.cursor.stack_end;
    if fits {
        vm.heap.fuel.left -= (len / 4) as i32;
        unsafe { vm::adjust(first, count, target, len) };
        vm.cursor.top = target.wrapping_add(len);
    }
    fits
}

pub unsafe extern "C" fn return_values(
    first: *mut Value,
    count: usize,
    origin: *mut Value,
) -> usize {
    unsafe { vm::adjust(first, count, origin, count) };
    count
}

/// Gives the caller as many results as it wants, and says whether it has to unwind instead.
#[inline(always)]
unsafe fn take_results(
    vm: &mut Vm,
    origin: *mut Value,
    status: i32,
    frame: *mut Frame,
    room: i32,
    wanted: u32,
) -> bool {
    if wanted == OPEN.into() && status >= 0 {
        vm.cursor.top = origin.wrapping_add(status as usize);
        return false;
    }
    status < wanted as i32 && unsafe { finish_call(vm, origin, status, frame, room, wanted) }
}

pub unsafe extern "C" fn call(
    vm: &mut Vm,
    origin: *mut Value,
    count: usize,
    frame: *mut Frame,
    room: i32,
    wanted: u32,
) -> bool {
    unsafe {
        let status = vm.call_from_compiled(origin, count, frame, room);
        take_results(vm, origin, status, frame, room, wanted)
    }
}

pub unsafe extern "C" fn call_native(
    vm: &mut Vm,
    origin: *mut Value,
    count: usize,
    frame: *mut Frame,
    room: i32,
    wanted: u32,
) -> bool {
    unsafe {
        let is_ready = origin.wrapping_add(1 + count) <= vm.cursor.stack_end;
        let native = (*origin).as_native().filter(|native| is_ready && !native.needs_frames());
        let status = match native {
            Some(native) => {
                vm.call_native_from_compiled(native.function(), origin, count, frame, room)
            }
            None => vm.call_laying_out(origin, count, frame, room),
        };
        take_results(vm, origin, status, frame, room, wanted)
    }
}

/// Follows a call that has not ended, has given too few results, or is to give an open list.
#[inline(never)]
pub unsafe extern "C" fn finish_call(
    vm: &mut Vm,
    origin: *mut Value,
    mut status: i32,
    frame: *mut Frame,
    room: i32,
    wanted: u32,
) -> bool {
    if status < 0 {
        status = unsafe { vm.finish_by_interpreting(status, origin, frame, room) };
    }
    if status == UNWOUND {
        return true;
    }
    if wanted == OPEN.into() {
        vm.cursor.top = origin.wrapping_add(status as usize);
    } else {
        (status as u32..wanted)
            .for_each(|index| unsafe { origin.add(index as usize).write(Value::NIL) });
    }
    false
}

/// Gives what the caller is to return: `exit`, if the interpreter has to make the call.
pub unsafe extern "C" fn tail_call(
    vm: &mut Vm,
    arguments: *mut Value,
    count: usize,
    origin: *mut Value,
    frame: *mut Frame,
    room: i32,
    indirections: u32,
    exit: i32,
) -> i32 {
    unsafe {
        vm.tail_call_from_compiled(arguments.sub(1), count, origin, frame, room, indirections as u8)
            .unwrap_or(exit)
    }
}
