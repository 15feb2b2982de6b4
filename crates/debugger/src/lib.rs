//! A source-level debugger for NES programs that runs backwards as well as forwards. It speaks the
//! Debug Adapter Protocol, and is all of `nesrun debug` but the files and the window.
//!
//! ```no_run
//! use std::io;
//! use nestegg_debugger::{Program, serve};
//! use nestegg_romtest::Harness;
//!
//! serve(io::stdin(), io::stdout(), |launch| {
//!     Ok(Program::new(Harness::open(&launch.program)?))
//! })?;
//! # Ok::<(), nestegg_debugger::Error>(())
//! ```
//!
//! The console is deterministic, so its past is a few snapshots a second and the input between
//! them. To go back is to play on from a snapshot, and to stop sooner.

mod adapter;
mod engine;
mod host;
mod sources;
mod wire;

pub use adapter::serve;
pub use host::{Launch, Program, Refusal, Tick, Window, Wish};
pub use wire::Error;
