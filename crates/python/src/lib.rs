//! The Rust side of the Python package `nestegg`, which `docs/python.md` describes.
//!
//! A [`Task`] does all the work of an environment's steps, on a [`Nes`], and knows nothing of
//! Python. The feature `extension` adds the module `nestegg._native` around it.

#[cfg(feature = "extension")]
mod bindings;
mod episode;
pub mod fceumm;
mod goals;
mod nes;
mod number;
mod task;
mod view;

pub use episode::{Episode, NextStart, Recording};
pub use goals::{Ending, Goals, Measure, Test};
pub use nes::{Nes, Outputs};
pub use number::{Encoding, Number};
pub use task::{Order, Outcome, Rules, Task};
pub use view::{Crop, Kind, View};
