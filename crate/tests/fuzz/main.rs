//! Seeded fuzzing. Each test runs for a second, or for `LUNETTE_FUZZ_SECONDS`, starting from the
//! seed `LUNETTE_FUZZ_SEED`.

mod limits;
mod state;

use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use lunette::Version;
use state::{Limits, run};

const LIBRARY_CASES: &str = include_str!("../../../tests/differential/library.lua");
const CHUNK_CASES: &str = include_str!("chunks.lua");

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |value| value.parse().expect(name))
}

fn fuzz(check: impl Fn(u64, Version) + std::panic::RefUnwindSafe) {
    let end = Instant::now() + Duration::from_secs(setting("LUNETTE_FUZZ_SECONDS"));
    let first = setting("LUNETTE_FUZZ_SEED");
    for seed in first.. {
        let version = if seed % 2 == 0 { Version::Lua54 } else { Version::Lua55 };
        assert!(catch_unwind(|| check(seed, version)).is_ok(), "LUNETTE_FUZZ_SEED={seed}");
        if seed > first && Instant::now() > end {
            return println!("seeds {first} to {seed}");
        }
    }
}

/// Pausing and collecting must not change what a library function does.
fn fuzz_library(subjects: &[(&str, usize)]) {
    fuzz(|seed, version| {
        for (subject, count) in subjects {
            let source =
                format!("SUBJECT, SEED, COUNT = '{subject}', {seed}, {count} {LIBRARY_CASES}");
            let calm = run(&source, version, Limits::NONE);
            assert_eq!(calm.lines().count(), *count, "{calm}");
            let slice = 1 + seed as u32 % 50;
            let limits = Limits { slice, collects_often: seed % 16 < 2, ..Limits::NONE };
            let harried = run(&source, version, limits);
            assert_eq!(calm.lines().zip(harried.lines()).find(|(left, right)| left != right), None);
            assert_eq!(calm.len(), harried.len());
        }
    });
}

#[test]
fn patterns() {
    fuzz_library(&[("pattern", 500), ("deep_pattern", 3), ("long_subject", 1)]);
}

#[test]
fn format() {
    fuzz_library(&[("format", 500)]);
}

#[test]
fn pack_and_unpack() {
    fuzz_library(&[("pack", 300)]);
}

#[test]
fn other_library_functions() {
    fuzz_library(&[("string", 100), ("utf8", 100), ("table", 100), ("sort", 10), ("math", 100)]);
}

/// Whatever loads must run to its end, to an error or out of fuel.
fn fuzz_chunks(mode: &str) {
    fuzz(|seed, version| {
        let source = format!("MODE, SEED = '{mode}', {seed} {CHUNK_CASES}");
        let limits = Limits { slices: 100, collects_often: seed % 16 < 2, ..Limits::NONE };
        let report = run(&source, version, limits);
        assert!(report.ends_with("done\n") || report.ends_with("out of fuel\n"), "{report}");
    });
}

#[test]
fn parser() {
    fuzz_chunks("t");
}

#[test]
fn chunk_loader() {
    fuzz_chunks("b");
}
