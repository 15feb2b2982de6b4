//! Builds the library and the games with cc65, and runs them on the console.

mod core_modules;
mod egg_stack;
mod eggs;
mod games;
mod grid;
mod linking;
mod map_readers;
mod maps_from_c;
mod maze;
mod sound;
mod support;
