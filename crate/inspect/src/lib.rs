//! Shows the compiler and the VM at work, as JSON that the package turns into sentences.
//!
//! Nothing here runs Lua code or allocates in the Lua heap, so looking changes no result.

mod chunks;
mod dispatch;
mod json;
mod library;
mod names;
mod source;
mod state;
mod tracer;
mod values;

use lunette_language::{Version, bytecode, compile, number, syntax};
use lunette_runtime::{heap, vm};

pub use names::LibraryNames;
pub use source::{bytecode, check, names};
pub use state::Inspector;
pub use tracer::{Pace, Tracer};
