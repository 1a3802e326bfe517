//! Source in, listing out. `INSTA_UPDATE=always` accepts changes.

use lunette::Version;
use lunette::bytecode::{Constant, Prototype, Registers, effects, listing};

use crate::{VERSIONS, compiled, try_compile};

macro_rules! listings {
    ($($name:ident: $source:literal)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(stringify!($name), listing(&compiled($source)), $source);
        }
    )*};
}

listings! {
    folding: "local k <const> = 2^4 // 3; return -k, not nil, true and k, 1 // 0, -0.0, (...)"
    operand_forms: "local a, t; a = 2 * a - 1; a = 1 - a; t[a] = true; t[1] = t.x; return 5 < a, a == 's'"
    conditions: "local a, b; if a and not b or a ~= 1 then a = a or b elseif b then b = a and b or 0 end"
    multiple_assignment: "local t, i; t[i], i = i, t; t, i = f(); t, i = 1"
    captured_local_is_read_late: "local a; local function f() a = 1 end return a + f(), a .. f()"
    closures: "local function f(n) for i = 1, n do g(function() return f, n, i end) end end"
    loops: "while a do if b then break end end repeat local c = a until c local d ::top:: local e goto top"
    closing: "for k in a do local c <close> = k; if k then goto out end return f() end ::out::"
    calls: "a.b:c(f(), ...)(1); return g(f())"
    constructors: "return {1, x = 2, [a] = 3, x = 4, nil, f()}"
    vararg_tables: "f(function(...t) return t.n, ... end, function(...t) t[1] = 0; return ... end)"
    globals: "global a, b = 1; local _ENV = a; global function f() return b end"
    names_for_errors: "local t; return t[1] + t[t], #_ENV[t], ('s')(), -(t or t)"
    lines: "local t = {\n  a,\n}\nt.x = a\n  +\n  b(\n  c\n)\nfunction t.f()\nend"
}

#[test]
fn strings_are_decoded() {
    let source = "return '\\a\\x41\\0651\\z\n \\\r\n\\u{e9}\\u{7fffffff}', [=[\r\na\n\rb]]\n]=]";
    let expected: [&[u8]; 2] = [b"\x07AA1\n\xc3\xa9\xfd\xbf\xbf\xbf\xbf\xbf", b"a\nb]]\n"];
    assert_eq!(compiled(source).constants, expected.map(|text| Constant::String(text.into())));
}

#[test]
fn hidden_locals_are_those_of_each_version() {
    let source = "return function(...) for i = 1, 2 do end for k in f do end end";
    let [in_54, in_55] = VERSIONS.map(|version: Version| {
        let main = try_compile(source, version).unwrap();
        let locals = main.functions[0].locals.iter();
        locals.map(|local| format!("{}{} ", local.name, local.register)).collect::<String>()
    });
    assert_eq!(in_54.replace("(for state)", "s"), "s0 s1 s2 i3 s0 s1 s2 s3 k5 ");
    assert_eq!(in_55.replace("(for state)", "s"), "(vararg table)0 s2 s3 i4 s1 s2 s4 k6 ");
}

#[test]
fn spans_cover_the_exact_expression() {
    let source = "x = (a + b.c) * f(1)";
    let spans = compiled(source).spans;
    let texts: Vec<_> =
        spans.iter().map(|&(start, end)| &source[start as usize..end as usize]).collect();
    assert_eq!(texts, ["a", "b", "b.c", "a + b.c", "f", "1", "f(1)", "(a + b.c) * f(1)", "x", ""]);
}

#[test]
fn effects_list_reads_and_writes() {
    let describe = |prototype: &Prototype, pc: usize| {
        let digits = |set: Registers| set.iter().map(|r| r.to_string()).collect::<String>();
        let effects = effects(prototype, pc);
        let name = prototype.code[pc].opcode.name();
        format!("{name} {}>{}", digits(effects.reads), digits(effects.writes))
    };
    let main = compiled("local a, b; a:m(function() return b end, ...)");
    let described: Vec<_> = (0..main.code.len()).map(|pc| describe(&main, pc)).collect();
    assert_eq!(
        described.join(", "),
        "LoadNil >01, NewCell 1>1, GetMethod 0>23, Closure 1>4, Vararg >5, Call 2345>, Return >"
    );
}
