//! The PPU alone, driven to the dot.

mod picture;
mod quirks;
mod rig;
mod shortcuts;
