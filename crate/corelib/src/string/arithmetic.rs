//! The metamethods that let a string stand for the number that it spells.

use crate::heap::Event;
use crate::number::{self, BinaryOp, Number};
use crate::paced::{Step, done, paced};
use crate::vm::{Builtin, Call, Error, Outcome};

macro_rules! metamethods {
    ($($operation:ident)*) => {
        &[
            $(Builtin::new(Event::$operation.name(), |call| binary(call, BinaryOp::$operation)),)*
            Builtin::new(Event::Negate.name(), negate),
        ]
    };
}

pub const METAMETHODS: &[Builtin] = metamethods!(Add Sub Mul Mod Pow Div FloorDiv);

/// A lone argument stands for both operands.
fn operands(mut call: Call) -> Option<(Number, Number)> {
    let (left, right) = (call.arg(1), call.arg(call.count().min(2)));
    call.to_number(left).zip(call.to_number(right))
}

fn binary(call: Call, operation: BinaryOp) -> Outcome {
    match operands(call) {
        Some((left, right)) => call.ret(number::arith(operation, left, right)?),
        None => ask_right_operand(call, operation.into()),
    }
}

fn negate(call: Call) -> Outcome {
    match operands(call) {
        Some((_, operand)) => call.ret(operand.negate()),
        None => ask_right_operand(call, Event::Negate),
    }
}

fn ask_right_operand(mut call: Call, event: Event) -> Outcome {
    let (left, right) = (call.arg(1), call.arg(2));
    let handler = call.ask(right, event);
    if handler.is_nil() || right.as_string().is_some() {
        let (verb, left, right) =
            (event.name().get(2..).unwrap_or_default(), left.type_name(), right.type_name());
        return Err(Error::message(format!("attempt to {verb} a '{left}' with a '{right}'")));
    }
    call.push_all([handler, left, right])?;
    let mut request = Some(Step::Call(2));
    paced(call, move |call| request.take().map_or_else(|| done(call.ret_top(1)), Ok))
}
