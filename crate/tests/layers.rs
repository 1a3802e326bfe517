//! Each module of the crate imports only those before it.

use std::fs;
use std::path::{Path, PathBuf};

/// Modules in one group may not import each other.
const LAYERS: &[&[&str]] = &[
    &["version"],
    &["number"],
    &["syntax"],
    &["bytecode"],
    &["compile"],
    &["heap"],
    &["vm"],
    &["stdlib", "inspect", "jit"],
    &["engine"],
    &["bindings"],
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
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let layer_of = |name: &str| LAYERS.iter().position(|group| group.contains(&name));
    let mut faults = Vec::new();
    for entry in fs::read_dir(&root).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let layer = layer_of(module).unwrap_or_else(|| panic!("{module} has no layer"));
        for file in sources(&path) {
            let source = fs::read_to_string(&file).unwrap();
            let is_wrong =
                |name: &&str| *name != module && layer_of(name).is_some_and(|it| it >= layer);
            faults
                .extend(imported(&source).filter(is_wrong).map(|name| format!("{file:?}: {name}")));
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}
