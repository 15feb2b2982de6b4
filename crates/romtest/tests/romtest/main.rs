//! Tests on tiny programs, which are assembled with ca65 as the tests run.

mod check;
mod harness;
mod pictures;
mod profile;
mod program;
mod suite;
mod symbols;
