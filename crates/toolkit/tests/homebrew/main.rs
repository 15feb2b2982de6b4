//! Builds the 6502 library, the games and other projects with cc65, and runs them on the console.

mod assets;
mod games;
mod library;
mod projects;
mod support;
