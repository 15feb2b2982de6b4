//! Builds the library and the games with cc65, and runs them on the console.

mod core_modules;
mod egg_stack;
mod eggs;
mod games;
mod linking;
mod support;
