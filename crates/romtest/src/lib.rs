//! Tests, checks and profiles NES ROMs.

mod script;
mod text;

pub use script::{Input, InputError, InputScript, ScriptError};
