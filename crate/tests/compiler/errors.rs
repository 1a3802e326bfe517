//! Each message here is what real Lua gives for the same source.

use lunette::Version::{self, Lua54, Lua55};
use lunette::compile::compile;
use proptest::prelude::*;

use crate::{VERSIONS, try_compile};

#[track_caller]
fn check(versions: &[Version], source: &str, expected: &str) {
    for &version in versions {
        let outcome = try_compile(source, version).err();
        assert_eq!(outcome.as_deref().unwrap_or("ok"), expected, "{source:?} in {version:?}");
    }
}

#[test]
fn malformed_tokens() {
    for (source, expected) in [
        ("x = 1..2", "s:1: malformed number near '1..2'"),
        ("x = 3px", "s:1: malformed number near '3p'"),
        ("x = 'a\\tb\n'", "s:1: unfinished string near ''a\tb'"),
        ("x = 'a\\", "s:1: unfinished string near <eof>"),
        ("x = '\\65\\q'", "s:1: invalid escape sequence near ''A\\q'"),
        ("x = '\\x4g'", "s:1: hexadecimal digit expected near ''\\x4g'"),
        ("x = '\\256'", "s:1: decimal escape too large near ''\\256''"),
        ("x = '\\u{80000000}'", "s:1: UTF-8 value too large near ''\\u{80000000'"),
        ("x = '\\u{1'", "s:1: missing '}' near ''\\u{1''"),
        ("x = [=x", "s:1: invalid long string delimiter near '[='"),
        ("\r\n--[=[ ]]\n\r\n", "s:4: unfinished long comment (starting at line 2) near <eof>"),
        ("x = é", "s:1: unexpected symbol near '<\\195>'"),
        ("x = \0", "s:1: unexpected symbol"),
        ("[=[\na\r\nb]=]", "s:3: unexpected symbol near '[=[a\nb]=]'"),
    ] {
        check(&VERSIONS, source, expected);
    }
}

#[test]
fn malformed_statements() {
    for (source, expected) in [
        ("if x then\n", "s:2: 'end' expected (to close 'if' at line 1) near <eof>"),
        ("f(1", "s:1: ')' expected near <eof>"),
        ("for i do end", "s:1: '=' or 'in' expected near 'do'"),
        ("(x) = 1", "s:1: syntax error near '='"),
        ("f() = 1", "s:1: syntax error near '='"),
        ("x:y + 1", "s:1: function arguments expected near '+'"),
        ("return 1 x", "s:1: <eof> expected near 'x'"),
        ("function f(a,) end", "s:1: <name> or '...' expected near ')'"),
        ("function f() g(...) end", "s:1: cannot use '...' outside a vararg function near '...'"),
        ("local x <y>", "s:1: unknown attribute 'y'"),
        ("local a <close>, b <close>", "s:1: multiple to-be-closed variables in local list"),
        ("local k <const> = 1; k = = 2", "s:1: attempt to assign to const variable 'k'"),
        ("do ::a:: end goto a", "s:1: no visible label 'a' for <goto> at line 1"),
        ("::a:: f() do ::a:: end", "s:1: label 'a' already defined on line 1"),
        ("do goto a; local x; ::a:: ; ::b:: end", "ok"),
    ] {
        check(&VERSIONS, source, expected);
    }
}

#[test]
fn where_the_versions_differ() {
    for (source, in_54, in_55) in [
        ("break\n", "s:2: break outside loop at line 1", "s:1: break outside loop near 'break'"),
        (
            "repeat goto a; local x; ::a::\nuntil x\n",
            "s:2: <goto a> at line 1 jumps into the scope of local 'x'",
            "s:2: <goto a> at line 1 jumps into the scope of 'x'",
        ),
        ("for i = 1, 2 do i = 1 end", "ok", "s:1: attempt to assign to const variable 'i'"),
        ("local <const> a", "s:1: <name> expected near '<'", "ok"),
        ("function f(...t) end", "s:1: ')' expected near 't'", "ok"),
        ("global x", "s:1: syntax error near 'x'", "ok"),
        ("global = global.global", "ok", "ok"),
    ] {
        check(&[Lua54], source, in_54);
        check(&[Lua55], source, in_55);
    }
}

#[test]
fn global_declarations() {
    for (source, expected) in [
        ("global a; function a() return b end", "s:1: variable 'b' not declared"),
        ("do global a end b = 1", "ok"),
        ("global *; global a; b = 1", "ok"),
        ("global <const> *; b.c = 1; b = 1", "s:1: attempt to assign to const variable 'b'"),
        ("global <close> a", "s:1: global variables cannot be to-be-closed"),
        ("global _ENV, a; a = 1", "s:1: _ENV is global when accessing variable 'a'"),
        ("goto a; global *; ::a:: f()", "s:1: <goto a> at line 1 jumps into the scope of '*'"),
    ] {
        check(&[Lua55], source, expected);
    }
}

#[test]
fn errors_carry_a_span_and_say_when_more_input_would_help() {
    let error = |source: &str| compile(source.as_bytes(), Lua55).unwrap_err();
    assert_eq!(error("x = 1 + then").span, (8, 12));
    assert_eq!(error("global a; a = nope").span, (14, 18));
    assert!(["x =", "x = [[", "do"].iter().all(|source| error(source).incomplete));
    assert!(["x = )", "x = 'a\n", "goto a"].iter().all(|source| !error(source).incomplete));
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn damaged_source_compiles_soundly_or_is_refused(
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 1..4),
    ) {
        let mut source = crate::binary::SAMPLE.as_bytes().to_vec();
        for (at, from, byte) in edits {
            let at = at.index(source.len());
            source[at] = if byte % 4 == 1 { byte } else { *from.get(&source) };
        }
        for version in VERSIONS {
            if let Err(message) = try_compile(&source, version) {
                prop_assert!(message.starts_with("s:"));
            }
        }
    }
}
