//! From source text to verified bytecode, and the numbers beneath both.

mod binary;
mod codegen;
mod errors;
mod limits;
mod numbers;
mod occurrences;
mod verifier;

use lunette::Version;
use lunette::bytecode::{Prototype, verify};
use lunette::compile::compile;
use proptest::test_runner::{Config, RngSeed};

const VERSIONS: [Version; 2] = [Version::Lua54, Version::Lua55];

/// Every function that compiles must pass the verifier.
fn try_compile(source: impl AsRef<[u8]>, version: Version) -> Result<Prototype, String> {
    let prototype = compile(source.as_ref(), version)
        .map_err(|error| String::from_utf8_lossy(&error.describe(b"s")).into_owned())?;
    assert_eq!(verify(&prototype), Ok(()), "{}", source.as_ref().escape_ascii());
    Ok(prototype)
}

fn compiled(source: &str) -> Prototype {
    try_compile(source, Version::Lua55).unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(55), failure_persistence: None, ..Config::default() }
}
