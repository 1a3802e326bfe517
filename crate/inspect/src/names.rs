//! Names for tables and functions, which have none in Lua: each takes that of a variable that has
//! held it. The outermost variable wins, so an object is `rex` and not the constructor's `self`.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::heap::{Label, Labels, Object, Table, Tag, Value};
use crate::vm::{LOADED_KEY, Vm};

/// Added to a parameter's rank: it names only what has no other name.
pub const PARAMETER_RANK: u32 = 1 << 24;

/// The names of the library's functions, such as "string.rep", whatever variables now hold them.
#[derive(Default)]
pub struct LibraryNames(FxHashMap<usize, Rc<[u8]>>);

impl LibraryNames {
    /// `vm` has every library open, and has run nothing.
    pub fn of(vm: &Vm) -> Self {
        let mut names = Self::default();
        for (library, table) in libraries(vm) {
            let prefix = if library == b"_G" { Vec::new() } else { [library, b"."].concat() };
            names.add(&prefix, table.into());
            if library == b"package" {
                let searchers = raw_field(table.into(), b"searchers").as_table();
                for (_, searcher) in searchers.iter().flat_map(|it| it.pairs()) {
                    names.insert(searcher, b"package.searchers");
                }
            }
        }
        let file = raw_field(vm.registry.into(), b"FILE*");
        names.add(b"file:", raw_field(file, b"__index"));
        names
    }

    fn add(&mut self, prefix: &[u8], table: Value) {
        for (name, function) in named_fields(table) {
            self.insert(function, &[prefix, name].concat());
        }
    }

    fn insert(&mut self, function: Value, name: &[u8]) {
        if let Some(native) = function.as_native() {
            self.0.insert(native.entry as usize, name.into());
        }
    }

    /// Whether a table looks like the library of this name.
    pub fn is_table(&self, name: &[u8], table: Table) -> bool {
        let mut functions = table.pairs().take(8).filter_map(|(_, value)| self.get(value));
        functions.any(|it| it.strip_prefix(name).is_some_and(|rest| rest.starts_with(b".")))
    }

    pub fn get(&self, function: Value) -> Option<&[u8]> {
        self.0.get(&(function.as_native()?.entry as usize)).map(|name| &**name)
    }
}

fn named_fields<'a>(table: Value) -> impl Iterator<Item = (&'a [u8], Value)> {
    let pairs = table.as_table().into_iter().flat_map(Table::pairs);
    pairs.filter_map(|(key, value)| Some((key.as_string()?.bytes(), value)))
}

/// Finds a field without making a string of its name.
pub fn raw_field(table: Value, name: &[u8]) -> Value {
    named_fields(table).find(|field| field.0 == name).map(|(_, value)| value).into()
}

fn libraries<'a>(vm: &Vm) -> impl Iterator<Item = (&'a [u8], Table)> {
    let loaded = named_fields(raw_field(vm.registry.into(), LOADED_KEY));
    loaded.filter_map(|(name, value)| Some((name, value.as_table()?)))
}

/// Names `_G` and the modules that are loaded, the first time that it is called.
pub fn labels(vm: &mut Vm) -> &mut Labels {
    if vm.heap.labels.is_none() {
        vm.heap.labels = Some(Box::default());
        name(vm, vm.globals.into(), 0, || b"_G"[..].into());
        for (library, table) in libraries(vm).collect::<Vec<_>>() {
            name(vm, table.into(), 0, || library.into());
        }
    }
    vm.heap.labels.get_or_insert_default()
}

/// Strings are values, and need no label.
pub fn labelled(value: Value) -> Option<Object> {
    value.as_object().filter(|_| value.tag() != Tag::String)
}

pub fn label(vm: &mut Vm, value: Value) -> Option<&mut Label> {
    labelled(value).map(|object| labels(vm).of(object))
}

/// Gives the label if it has taken the name.
pub fn name(
    vm: &mut Vm,
    value: Value,
    rank: u32,
    name: impl FnOnce() -> Rc<[u8]>,
) -> Option<&mut Label> {
    let label =
        labelled(value).map(|object| labels(vm).used(object)).filter(|label| rank < label.rank)?;
    (label.name, label.owner, label.rank) = (Some(name()), None, rank);
    Some(label)
}

/// Names a value that is being stored in a field, by a function at this depth.
pub fn name_field(vm: &mut Vm, table: Value, key: &Rc<[u8]>, value: Value, depth: u32) {
    // "The table in __index" says less than its place in a diagram does.
    if value.tag() <= Tag::String || (key.starts_with(b"__") && !value.is_function()) {
        return;
    }
    let Some(owner) = label(vm, table) else { return };
    let rank = owner.rank.min(depth + 1);
    let owner = owner.name.clone().filter(|_| owner.owner.is_none());
    if let Some(label) = name(vm, value, rank, || key.clone()) {
        label.owner = owner;
    }
}
