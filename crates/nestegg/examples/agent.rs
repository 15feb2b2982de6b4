//! An agent that reads RAM: it tries each move on a copy, and makes the one that leads to a memory
//! it has seen least like before. Picture and sound are off, as it needs neither.
//!
//! `cargo run --release -p nestegg --example agent -- game.nes`

use std::collections::HashSet;
use std::error::Error;

use nestegg::{Buttons, Console, Port};

const MOVES: [Buttons; 6] = [
    Buttons::START,
    Buttons::A,
    Buttons::UP,
    Buttons::DOWN,
    Buttons::LEFT,
    Buttons::RIGHT,
];

fn after(console: &Console, buttons: Buttons) -> Console {
    let mut trial = console.clone();
    for frame in 0..12 {
        trial.set_buttons(
            Port::One,
            if frame < 10 {
                buttons
            } else {
                Buttons::empty()
            },
        );
        trial.run_frame();
    }
    trial
}

fn facts(console: &Console) -> impl Iterator<Item = (usize, u8)> {
    console.ram().iter().copied().enumerate()
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a ROM")?;
    let mut console = Console::new(&std::fs::read(path)?)?;
    console.set_video_enabled(false);
    console.set_audio_enabled(false);

    let mut seen = HashSet::new();
    for turn in 1..=300 {
        let trials = MOVES.into_iter().map(|buttons| after(&console, buttons));
        let novelty = |trial: &Console| facts(trial).filter(|fact| !seen.contains(fact)).count();
        console = trials.max_by_key(novelty).ok_or("there are no moves")?;
        seen.extend(facts(&console));
        if turn % 50 == 0 {
            println!(
                "frame {}: {} values seen in RAM",
                console.frame_count(),
                seen.len()
            );
        }
    }
    Ok(())
}
