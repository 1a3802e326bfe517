use lunette::Version;
use lunette::syntax::{Span, occurrences};

/// One line for each name, with places as byte offsets.
fn report(source: &str) -> String {
    let (names, error) = occurrences(source.as_bytes(), Version::Lua55);
    let text = |(start, end): Span| format!("{}@{start}", &source[start as usize..end as usize]);
    let from =
        |span: Option<Span>| span.map(|span| format!(" from {}", text(span))).unwrap_or_default();
    let lines = names.iter().map(|name| {
        let environment = name.environment.map(|env| {
            let captured = if env.is_upvalue { "captured " } else { "" };
            format!(", in {captured}{:?} _ENV{}", env.kind, from(env.declaration))
        });
        let (access, resolution) = (name.access, name.resolution);
        let (declaration, environment) = (from(name.declaration), environment.unwrap_or_default());
        format!("{}: {access:?} {resolution:?}{declaration}{environment}\n", text(name.span))
    });
    lines.chain(error.map(|error| format!("error at {}", text(error.span)))).collect()
}

#[test]
fn locals_upvalues_and_constants() {
    insta::assert_snapshot!(report(
        "local a, k <const> = a, 1; function a:m() a = k, self end for i in a do end"
    ));
}

#[test]
fn each_global_knows_its_environment() {
    insta::assert_snapshot!(report(
        "x = 1; local _ENV = y; x.z = 2; local function f(_ENV) return x end"
    ));
}

#[test]
fn declared_globals_up_to_an_error() {
    insta::assert_snapshot!(report("global a = b; global *; a, c = 1; )"));
}
