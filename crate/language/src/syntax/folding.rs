//! Operators applied to literals at compile time.
//!
//! This folds no more than real Lua does: a `<const>` local with a folded value is neither a local
//! nor an upvalue, which the debug library and error messages can tell.

use super::ast::{Literal, UnaryOp};
use crate::number::{BinaryOp, Number, arith};

pub fn unary(op: UnaryOp, operand: Literal) -> Option<Literal> {
    match op {
        UnaryOp::Not => Some(Literal::Boolean(!operand.is_truthy())),
        UnaryOp::Negate => keep(operand.number()?.negate()),
        UnaryOp::BitNot => Some(Literal::Integer(!operand.number()?.to_integer()?)),
        UnaryOp::Length => None,
    }
}

pub fn arithmetic(op: BinaryOp, left: Literal, right: Literal) -> Option<Literal> {
    let (left, right) = (left.number()?, right.number()?);
    let divides = matches!(op, BinaryOp::Div | BinaryOp::FloorDiv | BinaryOp::Mod);
    if divides && right.to_float() == 0.0 {
        return None;
    }
    keep(arith(op, left, right).ok()?)
}

fn keep(result: Number) -> Option<Literal> {
    match result {
        Number::Float(float) if float == 0.0 || float.is_nan() => None,
        _ => Some(result.into()),
    }
}
