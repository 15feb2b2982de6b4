//! Tests of the cartridge through its public interface.

mod asics;
mod custom;
mod files;
mod flash;
mod latches;
mod mmc1;
mod mmc3;
mod properties;
mod rig;
#[cfg(feature = "serde")]
mod states;
