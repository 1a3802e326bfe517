use lunette::Version::{Lua54, Lua55};
use lunette::bytecode::{dump, listing, undump};

use crate::{VERSIONS, compiled, try_compile};

pub const SAMPLE: &str = r#"
local count, name <const> = -1.5, "a\tb"
local function each(t, ...)
  for i = 1, #t do if t[i] == nil or i > 9 then goto skip end count = count + i ::skip:: end
  for k, v in pairs(t) do t[k] = name .. v:upper() end
  return each({x = true, 1 << 40, [count] = false, ...}, [[long]]) -- a comment
end
repeat local file <close> = each(count) until not file and count ~= 0x10
"#;

#[test]
fn a_dump_loads_as_the_same_function() {
    for version in VERSIONS {
        let original = try_compile(SAMPLE, version).unwrap();
        let (loaded, name) =
            undump(&dump(&original, b"@name", false, version).unwrap(), version).unwrap();
        assert_eq!(listing(&loaded), listing(&original));
        assert_eq!(loaded.functions[0].locals, original.functions[0].locals);
        assert_eq!(*name.unwrap(), *b"@name");
    }
}

#[test]
fn stripping_forgets_names_and_lines() {
    let bytes = dump(&compiled(SAMPLE), b"@name", true, Lua55).unwrap();
    let (loaded, name) = undump(&bytes, Lua55).unwrap();
    assert!(name.is_none() && loaded.lines.is_empty() && loaded.locals.is_empty());
    assert!(!bytes.windows(5).any(|word| word == b"count"));
}

#[test]
fn a_cut_chunk_says_so() {
    let bytes = dump(&compiled(SAMPLE), b"@name", false, Lua55).unwrap();
    for length in 0..bytes.len() {
        assert_eq!(undump(&bytes[..length], Lua55).unwrap_err(), "truncated chunk");
    }
    assert_eq!(undump(&bytes, Lua54).unwrap_err(), "version mismatch");
}

#[test]
fn a_changed_chunk_is_refused_or_stays_in_bounds() {
    let bytes = dump(&compiled(SAMPLE), b"@name", false, Lua55).unwrap();
    let mut refused = 0;
    for index in 0..bytes.len() {
        for flipped in [0x01, 0x08, 0x80, 0xff] {
            let mut changed = bytes.clone();
            changed[index] ^= flipped;
            match undump(&changed, Lua55) {
                // Listing a function follows every index in it.
                Ok((loaded, _)) => assert!(index >= 40 && !listing(&loaded).is_empty()),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > bytes.len());
}
