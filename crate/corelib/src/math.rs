//! The math library.

use std::f64::consts::PI;

use super::random;
use crate::Version;
use crate::heap::{Allocated, Event, Table, Value};
use crate::number::{self, Number, float_to_integer};
use crate::vm::{Builtin, Call, Intrinsic, Outcome, Vm};

/// The signs that real Lua prints for an argument outside a function's domain, on x86-64 Linux.
const NAN: f64 = f64::from_bits(0x7ff8 << 48);
const MINUS_NAN: f64 = -NAN;

const FUNCTIONS: &[Builtin] = &[
    Builtin::new("abs", abs).intrinsic(Intrinsic::MathAbs),
    Builtin::new("acos", |call| apply(call, f64::acos, NAN)),
    Builtin::new("asin", |call| apply(call, f64::asin, NAN)),
    Builtin::new("atan", atan),
    Builtin::new("ceil", |call| round(call, f64::ceil)).intrinsic(Intrinsic::MathCeil),
    Builtin::new("cos", |call| apply(call, f64::cos, MINUS_NAN)).intrinsic(Intrinsic::MathCos),
    Builtin::new("deg", |call| call.ret(call.float(1)? * (180.0 / PI))),
    Builtin::new("exp", |call| call.ret(number::exp(call.float(1)?))).intrinsic(Intrinsic::MathExp),
    Builtin::new("tointeger", tointeger),
    Builtin::new("floor", |call| round(call, f64::floor)).intrinsic(Intrinsic::MathFloor),
    Builtin::new("fmod", fmod),
    Builtin::new("frexp", frexp),
    Builtin::new("ult", |call| call.ret((call.integer(1)? as u64) < call.integer(2)? as u64)),
    Builtin::new("ldexp", ldexp),
    Builtin::new("log", log).intrinsic(Intrinsic::MathLog),
    Builtin::new("max", |call| extreme(call, true)).intrinsic(Intrinsic::MathMax),
    Builtin::new("min", |call| extreme(call, false)).intrinsic(Intrinsic::MathMin),
    Builtin::new("modf", modf),
    Builtin::new("rad", |call| call.ret(call.float(1)? * (PI / 180.0))),
    Builtin::new("sin", |call| apply(call, f64::sin, MINUS_NAN)).intrinsic(Intrinsic::MathSin),
    Builtin::new("sqrt", |call| apply(call, f64::sqrt, MINUS_NAN)).intrinsic(Intrinsic::MathSqrt),
    Builtin::new("tan", |call| apply(call, f64::tan, MINUS_NAN)),
    Builtin::new("type", number_type),
];

/// Lua 5.4 is built to keep these from 5.3.
const DEPRECATED: &[Builtin] = &[
    Builtin::new("atan2", atan),
    Builtin::new("cosh", |call| call.ret(call.float(1)?.cosh())),
    Builtin::new("sinh", |call| call.ret(call.float(1)?.sinh())),
    Builtin::new("tanh", |call| call.ret(call.float(1)?.tanh())),
    Builtin::new("pow", |call| call.ret(number::float_pow(call.float(1)?, call.float(2)?))),
    Builtin::new("log10", |call| apply(call, f64::log10, NAN)),
];

pub fn open(vm: &mut Vm) -> Allocated<Table> {
    let library = super::library_of(vm, FUNCTIONS)?;
    if vm.version() == Version::Lua54 {
        vm.register(library, DEPRECATED, &[])?;
    }
    random::register(vm, library)?;
    let constants: [(_, Value); _] = [
        ("pi", PI.into()),
        ("huge", f64::INFINITY.into()),
        ("maxinteger", i64::MAX.into()),
        ("mininteger", i64::MIN.into()),
    ];
    constants.into_iter().try_for_each(|(name, value)| vm.set_field(library, name, value))?;
    Ok(library)
}

#[inline(always)]
fn within_domain(function: impl Fn(f64) -> f64, argument: f64, outside: f64) -> f64 {
    let result = function(argument);
    match result.is_nan() {
        false => result,
        true if argument.is_nan() => argument,
        true => outside,
    }
}

#[inline(always)]
fn apply(call: Call, function: impl Fn(f64) -> f64, outside: f64) -> Outcome {
    call.ret(within_domain(function, call.float(1)?, outside))
}

fn abs(call: Call) -> Outcome {
    match call.arg(1).as_integer() {
        Some(integer) => call.ret(integer.wrapping_abs()),
        None => call.ret(call.float(1)?.abs()),
    }
}

fn atan(call: Call) -> Outcome {
    call.ret(call.float(1)?.atan2(call.optional(2, Call::float)?.unwrap_or(1.0)))
}

fn integer_if_it_fits(whole: f64) -> Value {
    float_to_integer(whole).map_or(whole.into(), Value::from)
}

#[inline(always)]
fn round(call: Call, function: impl Fn(f64) -> f64) -> Outcome {
    match call.arg(1).as_integer() {
        Some(integer) => call.ret(integer),
        None => call.ret(integer_if_it_fits(function(call.float(1)?))),
    }
}

fn tointeger(mut call: Call) -> Outcome {
    let value = call.any(1)?;
    call.ret(call.to_number(value).and_then(Number::to_integer))
}

fn fmod(call: Call) -> Outcome {
    if let (Some(dividend), Some(divisor)) = (call.arg(1).as_integer(), call.arg(2).as_integer()) {
        call.check(divisor != 0, 2, "zero")?;
        return call.ret(dividend.wrapping_rem(divisor));
    }
    let divisor = call.float(2)?;
    apply(call, |dividend| dividend % divisor, if divisor.is_nan() { divisor } else { MINUS_NAN })
}

fn modf(call: Call) -> Outcome {
    if call.arg(1).as_integer().is_some() {
        return call.ret_all(&[call.arg(1), 0.0.into()]);
    }
    let float = call.float(1)?;
    let fraction = if float == float.trunc() { 0.0 } else { float - float.trunc() };
    call.ret_all(&[integer_if_it_fits(float.trunc()), fraction.into()])
}

/// The mantissa, whose magnitude is in [0.5, 1), and the exponent of a finite float other than 0.
fn split(float: f64) -> (f64, i64) {
    const EXPONENT_BITS: u64 = 0x7ff << 52;
    let (normal, scale) = if float.is_normal() { (float, 0) } else { (float * two_to(64), 64) };
    let exponent = ((normal.to_bits() & EXPONENT_BITS) >> 52) as i64 - 1022;
    (f64::from_bits(normal.to_bits() & !EXPONENT_BITS | 1022 << 52), exponent - scale)
}

fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

fn frexp(call: Call) -> Outcome {
    let float = call.float(1)?;
    let (mantissa, exponent) =
        if float.is_finite() && float != 0.0 { split(float) } else { (float, 0) };
    call.ret_all(&[mantissa.into(), exponent.into()])
}

fn ldexp(call: Call) -> Outcome {
    // Real Lua passes the exponent as a C `int`.
    let (float, shift) = (call.float(1)?, call.integer(2)? as i32);
    if !float.is_finite() || float == 0.0 {
        return call.ret(float);
    }
    let (mantissa, exponent) = split(float);
    let exponent = (exponent + i64::from(shift)).clamp(-1100, 1100);
    // The first product is exact, so the result is rounded once.
    call.ret(mantissa * two_to(exponent / 2) * two_to(exponent - exponent / 2))
}

fn log(call: Call) -> Outcome {
    let (float, ln) = (call.float(1)?, |float| within_domain(number::ln, float, NAN));
    call.ret(match call.optional(2, Call::float)? {
        None => ln(float),
        Some(2.0) => within_domain(f64::log2, float, NAN),
        Some(10.0) => within_domain(f64::log10, float, NAN),
        Some(base) => ln(float) / ln(base),
    })
}

/// `max` or `min`, which take anything that `<` takes.
fn extreme(call: Call, is_max: bool) -> Outcome {
    let operands = move |best, rival| if is_max { (best, rival) } else { (rival, best) };
    let mut best = call.any(1)?;
    call.spend(call.count());
    for (number, &rival) in (2..).zip(call.args_from(2)) {
        let (left, right) = operands(best, rival);
        match left.as_number().and_then(|_| Vm::raw_order(false, left, right)) {
            Some(true) => best = rival,
            Some(false) => {}
            None => {
                return call.spawn(async move {
                    for rival in (number..=call.count()).map(|number| call.arg(number)) {
                        let (left, right) = operands(best, rival);
                        if call.compare(Event::Lt, left, right).await? {
                            best = rival;
                        }
                        call.breathe().await;
                    }
                    call.ret(best)
                });
            }
        }
    }
    call.ret(best)
}

fn number_type(call: Call) -> Outcome {
    match call.any(1)?.as_number() {
        Some(Number::Integer(_)) => call.ret_string("integer"),
        Some(Number::Float(_)) => call.ret_string("float"),
        None => call.ret(Value::NIL),
    }
}
