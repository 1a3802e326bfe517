//! What is too deep or too much, and what may be any length.

use lunette::Version::{Lua54, Lua55};
use lunette::compile::{compile, compile_within};
use lunette::syntax::MAX_NAME;

use crate::{VERSIONS, try_compile};

fn with_stack(kilobytes: usize, test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(kilobytes << 10).spawn(test).unwrap().join().unwrap();
}

fn numbered(count: usize, pattern: &str) -> String {
    (0..count).map(|index| pattern.replace('#', &index.to_string())).collect()
}

#[test]
fn flat_code_of_any_length_needs_no_stack() {
    with_stack(128, || {
        for (start, repeated, end) in [
            ("return a", "+#", ""),
            ("return a", "==a", ""),
            ("return a", " and a", ""),
            ("if a", " or a and a<#", " then end"),
            ("a", ".b:c()()[#]", "()"),
            ("if a then", " elseif a then f()", " end"),
            ("", "::l#::", ""),
            ("", "goto l# ::l#:: f() ", ""),
            ("", "do goto done end ", "::done::"),
            ("return {", "k#=#.5,#,", "}"),
        ] {
            let source = [start, &numbered(200_000, repeated), end].concat();
            assert_eq!(try_compile(source, Lua55).err(), None, "{repeated}");
        }
    });
}

#[test]
fn nesting_is_refused_where_real_lua_refuses_it() {
    with_stack(512, || {
        for (start, open, middle, close, deepest) in [
            ("return ", "(", "a", ")", 195),
            ("return ", "(", "a", ").b + 1 < 2 and a or a", 195),
            ("return ", "f(", "a", ")", 195),
            ("return ", "{", "a", "}", 195),
            ("return ", "not ", "a", "", 195),
            ("return ", "a^", "a", "", 195),
            ("", "do ", "", "end ", 197),
            ("", "function f() ", "", "end ", 197),
        ] {
            let nest = |depth| [start, &open.repeat(depth), middle, &close.repeat(depth)].concat();
            assert_eq!(try_compile(nest(deepest), Lua55).err(), None, "{open}");
            assert_eq!(try_compile(nest(deepest + 1), Lua55).unwrap_err(), "C stack overflow");
        }
    });
}

#[test]
fn memory() {
    let within_a_megabyte = |source: String| compile_within(source.as_bytes(), Lua55, 1 << 20);
    assert!(within_a_megabyte("f() ".repeat(1000)).is_ok());
    assert!(within_a_megabyte("f() ".repeat(100_000)).unwrap_err().is_out_of_memory());
    assert!(
        within_a_megabyte(format!("f'{}'", "x".repeat(1 << 20))).unwrap_err().is_out_of_memory()
    );
}

#[test]
fn locals() {
    let refusal = "s:1: too many local variables (limit is 200) in main function near <eof>";
    let constants = numbered(201, "local k# <const> = # ");
    for version in VERSIONS {
        assert_eq!(try_compile(numbered(200, "local a# "), version).err(), None);
        assert_eq!(try_compile(numbered(201, "local a# "), version).unwrap_err(), refusal);
    }
    assert!(try_compile(&constants, Lua54).unwrap_err().contains("too many local variables"));
    assert_eq!(try_compile(&constants, Lua55).err(), None);
}

#[test]
fn upvalues() {
    let capture = |count: usize| {
        let (outer, inner) = (numbered(150, "local a# "), numbered(count - 150, "local b# "));
        let uses = numbered(150, "+a#") + &numbered(count - 150, "+b#");
        try_compile(
            format!("{outer} function f() {inner}\nreturn function() return 0{uses} end end"),
            Lua55,
        )
    };
    assert_eq!(capture(255).err(), None);
    let refusal = "s:2: too many upvalues (limit is 255) in function at line 2 near 'end'";
    assert_eq!(capture(256).unwrap_err(), refusal);
}

#[test]
fn registers() {
    let call = |count: usize| format!("f(x{})", ",x".repeat(count - 1));
    assert_eq!(try_compile(call(254), Lua55).err(), None);
    assert_eq!(
        try_compile(call(300), Lua55).unwrap_err(),
        "s:1: too many registers (limit is 255) in main function near 'x'"
    );
    assert_eq!(
        try_compile(call(254), Lua54).unwrap_err(),
        "s:1: function or expression needs too many registers near <eof>"
    );
    let returns = format!("return 1{}", ",1".repeat(254));
    assert!(try_compile(returns, Lua55).unwrap_err().contains("too many returns"));
}

#[test]
fn a_name_and_the_text_that_an_error_quotes_are_bounded() {
    let message = |source: String| compile(source.as_bytes(), Lua55).err().map(|it| it.message);
    let name = "n".repeat(MAX_NAME);
    assert_eq!(message(format!("{name} = 1")), None);
    assert_eq!(message(format!("{name}n = 1")).unwrap(), b"lexical element too long");
    for token in [format!("'{name}{name}\n"), "1".repeat(3 * MAX_NAME)] {
        assert!(message(format!("x = {token}")).unwrap().len() < MAX_NAME + 40);
    }
}
