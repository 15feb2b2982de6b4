//! Tests, checks and profiles NES programs on the [`nestegg`] console, with no window.
//!
//! | To | Use |
//! | --- | --- |
//! | read and set variables by name, call a routine, run frames | [`Harness`], [`Symbols`] |
//! | evaluate `coins[1].taken`, with C's types | [`Expression`], [`Scope`], [`Value`] |
//! | write a debugger | [`run_observed`], [`CallStack`], [`Watchers`] |
//! | give a game its input, or record it | [`InputScript`] |
//! | run a TOML file of test cases | [`Suite`] |
//! | find what would break on a console | [`Check`] |
//! | see where the cycles go | [`Profiler`], [`Tracer`] |
//! | see a collision map, or the PPU's memory | [`Overlay`], [`views`] |
//!
//! ```
//! use nestegg_romtest::{Args, Harness, Symbols};
//!
//! // A ROM that starts with the routine `CLC; ADC score; STA score; RTS`.
//! let mut rom = b"NES\x1A\x01\0\0\0\0\0\0\0\0\0\0\0\x18\x65\x10\x85\x10\x60".to_vec();
//! rom.resize(16 + 0x4000, 0);
//! let symbols = Symbols::parse(b"al C000 .add_points\nal 0010 .score")?;
//!
//! let mut game = Harness::new(&rom, symbols)?;
//! game.write("score", 250)?;
//! let returned = game.call("add_points", Args { a: 10, ..Args::default() })?;
//! assert_eq!(game.read("score")?, 4);
//! assert!(returned.carry);
//! assert_eq!(returned.cycles, 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod error;
mod harness;
mod observe;
mod picture;
mod profile;
mod suite;
mod trace;
mod waiting;

pub use check::{Check, Finding, Kind, Report, UnknownKind, Watchers};
pub use error::Error;
pub use harness::{Args, Harness, Returned};
pub use nestegg::{self, Buttons};
pub use nestegg_play::{Input, InputScript};
pub use nestegg_symbols::{
    CallStack, Executed, Expression, NameError, Place, Scope, Symbols, SymbolsError, Value,
    run_observed,
};
pub use picture::{Image, Overlay, Scroll, SolidIds, SolidIdsError, Sprite, views};
pub use profile::{Cycles, Profile, Profiler, Routine};
pub use suite::{Failure, Outcome, RunOptions, Suite, write_junit};
pub use trace::Tracer;
