//! The few built-ins of JavaScript that the bindings use. `js-sys` has them too, but all its shims
//! for closures would stay in the wasm, because the function table is exported.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    pub type Array;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Array;
    #[wasm_bindgen(method)]
    pub fn push(this: &Array, item: JsValue);

    pub type Uint8Array;
    /// A copy.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Uint8Array;

    #[wasm_bindgen(js_name = Object)]
    pub type Imports;
    #[wasm_bindgen(constructor, js_class = "Object")]
    pub fn new() -> Imports;
    #[wasm_bindgen(method, setter = lua, js_class = "Object")]
    pub fn set_module(this: &Imports, values: Array);

    pub type Exports;
    #[wasm_bindgen(method, indexing_getter)]
    pub fn get(this: &Exports, number: u32) -> JsValue;
}

#[wasm_bindgen(js_namespace = WebAssembly)]
extern "C" {
    pub type Module;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(bytes: &[u8]) -> Result<Module, JsValue>;

    pub type Instance;
    #[wasm_bindgen(constructor, catch)]
    pub fn new(module: Module, imports: Imports) -> Result<Instance, JsValue>;
    #[wasm_bindgen(method, getter)]
    pub fn exports(this: &Instance) -> Exports;

    pub type Table;
    #[wasm_bindgen(method)]
    pub fn get(this: &Table, index: u32) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn set(this: &Table, index: u32, function: JsValue);
    #[wasm_bindgen(method, catch)]
    pub fn grow(this: &Table, count: u32) -> Result<u32, JsValue>;
}
