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

pub use names::LibraryNames;
pub use source::{bytecode, check, names};
pub use state::Inspector;
pub use tracer::{Pace, Tracer};
