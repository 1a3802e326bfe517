//! Each module of a crate imports only those before it.

use std::fs;
use std::path::{Path, PathBuf};

/// The crates that have several layers. Cargo keeps the crates themselves in order.
const LAYERS: &[(&str, &[&str])] = &[
    ("language/src", &["version", "deadline", "number", "syntax", "bytecode", "compile"]),
    ("runtime/src", &["heap", "vm", "helpers"]),
    ("src", &["engine", "bindings"]),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// The words that follow `crate::`, alone or in braces.
fn imported(source: &str) -> impl Iterator<Item = &str> {
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
    source.split("crate::").skip(1).flat_map(move |rest| {
        let names = match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        names.into_iter().filter_map(move |name| name.trim().split(is_separator).next())
    })
}

#[test]
fn imports_go_one_way() {
    let mut faults = Vec::new();
    for (folder, layers) in LAYERS {
        let layer_of = |name: &str| layers.iter().position(|layer| *layer == name);
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let module = path.file_stem().unwrap().to_str().unwrap();
            if module == "lib" {
                continue;
            }
            let layer = layer_of(module).unwrap_or_else(|| panic!("{module} has no layer"));
            for file in sources(&path) {
                let source = fs::read_to_string(&file).unwrap();
                let wrong = imported(&source).filter(|name| layer_of(name) > Some(layer));
                faults.extend(wrong.map(|name| format!("{file:?}: {name}")));
            }
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}
