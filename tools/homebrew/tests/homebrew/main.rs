//! Builds the library and the games with cc65, and runs them on the console.

mod roms;
pub mod support;
