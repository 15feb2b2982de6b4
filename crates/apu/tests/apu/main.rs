//! The APU alone, driven to the cycle.

mod pieces;
mod timing;
