//! Tests on tiny programs, which are assembled with ca65 as the tests run.

mod check;
mod check_pictures;
mod check_programs;
mod check_sprites;
mod game_frames;
mod harness;
mod pictures;
mod profile;
mod program;
mod suite;
