//! The only code that knows JavaScript. Its other half is `web/lib`.
//!
//! Values cross as messages: JavaScript writes one to a state's input buffer, makes one call, and
//! reads the reply. `protocol` has the format.

mod allocator;
mod compilations;
mod decode;
mod encode;
mod files;
mod inspect;
mod javascript;
mod operations;
mod protocol;
mod services;
mod state;
mod tier;
