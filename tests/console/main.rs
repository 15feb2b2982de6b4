//! The whole console, on programs of our own.

mod breakpoints;
mod bus;
mod cheats;
mod custom_board;
mod devices;
mod disk;
mod dma;
mod enhancements;
mod equivalence;
mod known_games;
mod mmc5;
mod music;
mod power;
mod ram_banks;
mod released_states;
mod shortcuts;
mod snapshots;
mod sound;
mod states;
