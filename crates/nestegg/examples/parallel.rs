//! Many consoles on many threads, timed against one thread.
//!
//! `cargo run --release -p nestegg --example parallel -- game.nes`

use std::error::Error;
use std::time::Instant;

use nestegg::{Buttons, Console, Port};
use rayon::prelude::*;

const FRAMES: u32 = 600;

/// Plays with buttons of its own, and returns the RAM that it ends with.
fn play(mut console: Console, seed: u32) -> [u8; 2048] {
    for frame in 0..FRAMES {
        let noise = (frame / 10 + seed * FRAMES).wrapping_mul(0x9E37_79B9) >> 24;
        console.set_buttons(Port::One, Buttons::from_bits_retain(noise as u8));
        console.run_frame();
    }
    *console.ram()
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a ROM")?;
    let console = Console::new(&std::fs::read(path)?)?;

    let start = Instant::now();
    let one_by_one: Vec<_> = (0..64).map(|seed| play(console.clone(), seed)).collect();
    let (serial, start) = (start.elapsed(), Instant::now());
    let together: Vec<_> = (0..64)
        .into_par_iter()
        .map(|seed| play(console.clone(), seed))
        .collect();
    let speed_up = serial.div_duration_f64(start.elapsed());

    assert!(one_by_one == together);
    println!(
        "64 consoles on {} threads: {speed_up:.2}x one thread",
        rayon::current_num_threads()
    );
    Ok(())
}
