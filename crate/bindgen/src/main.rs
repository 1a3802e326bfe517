//! Writes the JavaScript glue for a wasm file. As a workspace member this always matches the
//! crate's wasm-bindgen, and it builds in a fraction of the time that the official CLI takes.

mod panics;

use std::{env, error::Error};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [wasm, folder] = arguments.as_slice() else {
        return Err("usage: lunette-bindgen <file.wasm> <output folder>".into());
    };
    let mut output = Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .generate_output()?;
    panics::make_traps(output.wasm_mut());
    output.emit(folder)?;
    Ok(())
}
