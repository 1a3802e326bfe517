//! Values as JSON: enough to show and to recognise each, with long strings cut.

use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use super::json::Json;
use super::names::{LibraryNames, label, labelled, labels};
use crate::heap::{Tag, Value};
use crate::number;
use crate::vm::Vm;

const MAX_STRING: usize = 400;
const MAX_LIST: usize = 16;
const PREVIEW_FIELDS: usize = 8;

pub struct Writer {
    json: Json,
    pub library: Rc<LibraryNames>,
    /// Objects get a `ref`, by which they can be opened until the run goes on.
    gives_refs: bool,
}

impl Deref for Writer {
    type Target = Json;

    fn deref(&self) -> &Json {
        &self.json
    }
}

impl DerefMut for Writer {
    fn deref_mut(&mut self) -> &mut Json {
        &mut self.json
    }
}

impl Writer {
    pub fn new(library: Rc<LibraryNames>, gives_refs: bool) -> Self {
        Self { json: Json::default(), library, gives_refs }
    }

    /// A value that a step is about. It is numbered even while muted, so that replays agree.
    #[inline(never)]
    pub fn value(&mut self, vm: &mut Vm, key: &str, value: Value) -> &mut Self {
        self.key(key);
        self.element(vm, value)
    }

    pub fn optional(&mut self, vm: &mut Vm, key: &str, value: Value) -> &mut Self {
        if value.is_nil() { self } else { self.value(vm, key, value) }
    }

    fn element(&mut self, vm: &mut Vm, value: Value) -> &mut Self {
        if let Some(object) = labelled(value).filter(|_| !self.gives_refs) {
            if value.is_function() {
                labels(vm).used(object);
            } else {
                labels(vm).give_number(object);
            }
        }
        self.glimpse(vm, value)
    }

    /// The first of some arguments or results, and how many there are.
    #[inline(never)]
    pub fn list(&mut self, vm: &mut Vm, key: &str, values: &[Value]) -> &mut Self {
        self.number("count", values.len()).key(key).array();
        values.iter().take(MAX_LIST).for_each(|&value| _ = self.element(vm, value));
        self.end_array();
        self
    }

    /// A value, with its first fields if it is a table.
    #[inline(never)]
    pub fn preview(&mut self, vm: &mut Vm, key: &str, value: Value) -> &mut Self {
        self.value(vm, key, value);
        if let Some(table) = value.as_table().filter(|_| !self.is_muted) {
            self.reopen().key("fields").array();
            let mut pairs = table.pairs();
            for (key, value) in pairs.by_ref().take(PREVIEW_FIELDS) {
                self.pair(vm, key, value);
            }
            self.end_array().flag("more", pairs.next().is_some()).end_object();
        }
        self
    }

    pub fn pair(&mut self, vm: &mut Vm, key: Value, value: Value) {
        self.object().key("key");
        self.glimpse(vm, key).key("value");
        self.glimpse(vm, value).end_object();
    }

    /// Leaves the value unnumbered.
    #[inline(never)]
    pub fn glimpse(&mut self, vm: &mut Vm, value: Value) -> &mut Self {
        if self.is_muted {
            return self;
        }
        let json = self.json.object().word("type", value.type_name());
        if let Some(number) = value.as_number() {
            json.text("text", number::format(number, vm.version()).as_bytes());
        } else if let Some(string) = value.as_string() {
            json.text("text", &string.bytes()[..string.len().min(MAX_STRING)]);
            if string.len() > MAX_STRING {
                json.number("length", string.len());
            }
        } else if value.tag().family() == Tag::False {
            json.word("text", if value.is_truthy() { "true" } else { "false" });
        } else if let Some(label) = label(vm, value) {
            if self.gives_refs {
                json.number("ref", label.object.address());
            }
            if label.id != 0 {
                json.number("id", label.id as usize);
            }
            if let Some(name) = self.library.get(value) {
                json.text("name", name).flag("builtin", true);
            } else if let Some(name) = &label.name {
                let owner = label.owner.as_deref().filter(|owner| *owner != b"_G");
                json.text("name", &owner.map_or(name.to_vec(), |it| [it, b".", name].concat()));
            }
            if let Some(closure) = value.as_closure() {
                json.number("line", closure.code().prototype.first_line as usize);
            }
            if value.as_table() == Some(vm.globals) {
                json.flag("isGlobals", true);
            }
        }
        json.end_object();
        self
    }
}
