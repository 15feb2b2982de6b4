//! The whole console, on programs of our own.

mod bus;
mod dma;
mod equivalence;
mod power;
mod program;
mod shortcuts;
mod sound;
mod states;
