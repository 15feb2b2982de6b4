//! Tools for NES homebrew.
//!
//! [`collision`], [`pack`] and [`rle`] are the Rust side of the byte formats that a game's 6502 code
//! reads. `level`, behind the default feature `levels`, converts Tiled maps and spreadsheets to
//! them; it is all that `csv2col` does, and a `build.rs` can call it. `art`, behind the default
//! feature `art`, turns PNG files into tiles. `project`, behind the feature of that name, starts and
//! builds whole games, with the 6502 library that this crate carries; [`cc65`] runs the compiler for
//! it. [`demos`] holds the project's four games, and [`eggs`] the model and solver of the first.
//!
//! ```
//! use nestegg_toolkit::collision::{self, ROOM_CELLS};
//!
//! let mut room = [0; ROOM_CELLS];
//! room[16 * 14 + 2] = 1;
//! assert_eq!(collision::cell_at(&room, 40, 230), Some(1));
//! ```

#[cfg(feature = "art")]
pub mod art;
pub mod cc65;
pub mod collision;
pub mod demos;
pub mod eggs;
#[cfg(feature = "levels")]
pub mod level;
#[cfg(any(feature = "art", feature = "levels"))]
mod nametable;
pub mod pack;
#[cfg(feature = "project")]
pub mod project;
#[cfg(any(feature = "art", feature = "levels"))]
mod reads;
pub mod rle;
