use lunette::Version;
use lunette::number::FloatStyle::{Exponent, Fixed, General, Hex};
use lunette::number::Number::{Float, Integer};
use lunette::number::*;
use proptest::prelude::*;

fn printf(value: f64, style: FloatStyle, precision: Option<u8>, alternate: bool) -> String {
    let mut out = Vec::new();
    write_float(&mut out, value, style, precision, alternate);
    String::from_utf8(out).unwrap()
}

fn text(number: Number, version: Version) -> String {
    String::from_utf8(format(number, version).as_bytes().to_vec()).unwrap()
}

#[test]
fn parses_what_tonumber_accepts() {
    for (numeral, number) in [
        (" \x0b+10\n", Integer(10)),
        ("-9223372036854775808", Integer(i64::MIN)),
        ("9223372036854775808", Float(2f64.powi(63))),
        ("0x1ffffffffffffffff", Integer(-1)),
        ("-0X10", Integer(-16)),
        ("1.", Float(1.0)),
        (".5e+1", Float(5.0)),
        ("0x.8p-1", Float(0.25)),
        ("0x1p-1074", Float(5e-324)),
        ("0x1p-1075", Float(0.0)),
        ("0x1.0000000000000000001p-1075", Float(5e-324)),
        ("0x1.00000000000008p0", Float(1.0)),
        ("0x1.000000000000080000001p0", Float(1.0 + f64::EPSILON)),
        ("0x1p99999999999999999999", Float(f64::INFINITY)),
    ] {
        assert_eq!(parse(numeral.as_bytes()), Some(number), "{numeral}");
    }
    for bad in
        ["", " ", "-", "- 1", "--1", ".", "1e", "0x", "0x.", "0x1p", "inf", "nan", "1 2", "1\0"]
    {
        assert_eq!(parse(bad.as_bytes()), None, "{bad}");
    }
}

#[test]
fn formats_as_each_version_does() {
    for (number, in_54, in_55) in [
        (Integer(i64::MIN), "-9223372036854775808", "-9223372036854775808"),
        (Integer(0), "0", "0"),
        (Float(-0.0), "-0.0", "-0.0"),
        (Float(0.1 + 0.2), "0.3", "0.30000000000000004"),
        (Float(1e14), "1e+14", "100000000000000.0"),
        (Float(1e-5), "1e-05", "1e-05"),
        (Float(1f64.next_down()), "1.0", "0.99999999999999989"),
        (Float(f64::MIN), "-1.7976931348623e+308", "-1.7976931348623157e+308"),
        (Float(f64::NEG_INFINITY), "-inf", "-inf"),
        (Float(-f64::NAN), "-nan", "-nan"),
    ] {
        assert_eq!([text(number, Version::Lua54), text(number, Version::Lua55)], [in_54, in_55]);
    }
}

#[test]
fn writes_floats_as_printf_does() {
    for (value, style, precision, alternate, expected) in [
        (2.5, Fixed, Some(0), false, "2"),
        (2.5, Fixed, Some(0), true, "2."),
        (-1234.5, Exponent, None, false, "-1.234500e+03"),
        (100.0, General, None, false, "100"),
        (100.0, General, None, true, "100.000"),
        (999999.5, General, None, false, "1e+06"),
        (0.0, General, Some(0), false, "0"),
        (0.0, Hex, None, false, "0x0p+0"),
        (0.75, Hex, None, false, "0x1.8p-1"),
        (1.5, Hex, Some(0), false, "0x2p+0"),
        (1.0, Hex, Some(15), false, "0x1.000000000000000p+0"),
        (5e-324, Hex, None, false, "0x0.0000000000001p-1022"),
    ] {
        assert_eq!(printf(value, style, precision, alternate), expected);
    }
}

#[test]
fn arithmetic_at_the_edges() {
    let min = Integer(i64::MIN);
    for (op, a, b, result) in [
        (BinaryOp::FloorDiv, min, Integer(-1), Ok(min)),
        (BinaryOp::FloorDiv, Integer(-7), Integer(2), Ok(Integer(-4))),
        (BinaryOp::FloorDiv, Integer(1), Integer(0), Err(ArithError::DivideByZero)),
        (BinaryOp::Mod, Integer(7), Integer(-2), Ok(Integer(-1))),
        (BinaryOp::Mod, Integer(1), Integer(0), Err(ArithError::ModuloByZero)),
        (BinaryOp::Mod, Float(-1.0), Float(f64::INFINITY), Ok(Float(f64::INFINITY))),
        (BinaryOp::ShiftLeft, Integer(-1), Integer(-63), Ok(Integer(1))),
        (BinaryOp::ShiftRight, Integer(-1), min, Ok(Integer(0))),
        (BinaryOp::BitOr, Float(2f64.powi(63)), min, Err(ArithError::NoIntegerRepresentation)),
    ] {
        assert_eq!(arith(op, a, b), result, "{op:?} {a:?} {b:?}");
    }
}

fn everyday_float() -> impl Strategy<Value = f64> {
    let decimal = (0..100_000u32, 0..9).prop_map(|(n, places)| f64::from(n) / 10f64.powi(places));
    let any_digits = (-6.0..17.0).prop_map(|exponent| 10f64.powf(exponent));
    (prop_oneof![decimal, any_digits], -1..=1i64)
        .prop_map(|(float, nudge)| f64::from_bits(float.to_bits().saturating_add_signed(nudge)))
}

proptest! {
    #![proptest_config(crate::seeded(20_000))]

    #[test]
    fn quick_formatting_agrees_with_printf(float in everyday_float()) {
        let general = |digits| {
            let text = printf(float, General, Some(digits), false);
            if text.contains(['.', 'e']) { text } else { text + ".0" }
        };
        let digits = if general(15).parse() == Ok(float) { 15 } else { 17 };
        prop_assert_eq!(text(Float(float), Version::Lua54), general(14));
        prop_assert_eq!(text(Float(float), Version::Lua55), general(digits));
    }

    #[test]
    fn digits_agree_with_rusts(float in prop_oneof![any::<f64>(), everyday_float(), (0..99_999).prop_map(|it| f64::from(it) / 64.0)], precision in prop_oneof![0..20u8, 0..100u8]) {
        let decimals = usize::from(precision);
        prop_assert_eq!(printf(float, Fixed, Some(precision), false), format!("{float:.decimals$}"));
        let text = printf(float, Exponent, Some(precision), false);
        let (digits, exponent) = text.split_once('e').unwrap();
        prop_assert_eq!(format!("{digits}e{}", exponent.parse::<i32>().unwrap()), format!("{float:.decimals$e}"));
    }

    #[test]
    fn decimal_floats_parse_as_rusts(numeral in prop::collection::vec(prop::sample::select(&b"00000123456789999.eE+-"[..]), 0..40), exponent in -400..400) {
        let numeral = String::from_utf8(numeral).unwrap();
        let digits: String = numeral.chars().filter(|it| it.is_ascii_digit() || *it == '.').collect();
        for numeral in [numeral, format!("{digits}e{exponent}")] {
            prop_assert_eq!(parse(numeral.as_bytes()).map(Number::to_float), numeral.parse().ok());
        }
    }

    #[test]
    fn hex_floats_read_back(float in any::<f64>()) {
        prop_assert_eq!(parse(printf(float, Hex, None, false).as_bytes()), Some(Float(float)));
    }

    #[test]
    fn modulo_agrees_with_fmod(a in prop_oneof![any::<f64>(), everyday_float()], b in prop_oneof![any::<f64>(), everyday_float()]) {
        let remainder = a % b;
        let expected = if remainder.signum() == -b.signum() && remainder != 0.0 { remainder + b } else { remainder };
        prop_assert_eq!(format!("{:?}", float_mod(a, b)), format!("{expected:?}"));
    }

    #[test]
    fn comparison_is_exact(integer in prop_oneof![any::<i64>(), Just(i64::MAX)], offset in -2000..2000i64) {
        let float = integer.saturating_add(offset) as f64;
        let (a, b, order) = (Integer(integer), Float(float), i128::from(integer).cmp(&(float as i128)));
        prop_assert_eq!(
            [less_than(a, b), less_equal(a, b), equal(a, b), less_than(b, a)],
            [order.is_lt(), order.is_le(), order.is_eq(), order.is_gt()]
        );
    }
}

#[test]
fn integers_of_every_length_are_formatted() {
    let edges = (0..12).flat_map(|power| [-1, 0, 1].map(|offset| 10_i64.pow(power) + offset));
    for integer in edges.chain(0..20_000).chain((0..100_000_000).step_by(9973)) {
        let text = lunette::number::format(Number::Integer(integer), Version::Lua55);
        assert_eq!(text.as_bytes(), integer.to_string().as_bytes());
    }
}
