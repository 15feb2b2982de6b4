//! The 6502 library in `lib/`. Most routines are compared with a model in Rust.

mod actors;
mod boxes;
mod camera;
mod collision;
mod core_modules;
mod egg_stack;
mod from_c;
pub(crate) mod grid;
pub(crate) mod headers;
mod linking;
mod map_readers;
mod maps_from_c;
mod motion;
mod sound;
mod sparks;
mod text_and_frames;
mod unrom512;
pub(crate) mod worlds;
