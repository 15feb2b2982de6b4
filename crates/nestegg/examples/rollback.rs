//! Rollback, as netplay does it: guess the far player's buttons, and when the truth arrives, go
//! back and play the frames again.
//!
//! `cargo run --release -p nestegg --example rollback -- game.nes`

use std::error::Error;

use nestegg::{Buttons, Console, Port};

/// How many frames late the far player's buttons arrive.
const LAG: usize = 4;

fn play(console: &mut Console, buttons: Buttons) {
    console.set_buttons(Port::One, buttons);
    console.run_frame();
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a ROM")?;
    let moves = [
        Buttons::empty(),
        Buttons::START,
        Buttons::RIGHT,
        Buttons::UP | Buttons::A,
    ];
    let truth: Vec<Buttons> = (0..600).map(|frame| moves[frame / 30 % 4]).collect();

    // `confirmed` has seen only true input. `shown` runs ahead of it on the guess "no change".
    let mut confirmed = Console::new(&std::fs::read(path)?)?;
    let mut shown = confirmed.clone();
    let (mut guess, mut rollbacks) = (None, 0);
    for &arrived in &truth {
        play(&mut confirmed, arrived);
        if guess.replace(arrived) == Some(arrived) {
            play(&mut shown, arrived);
        } else {
            shown.clone_from(&confirmed); // a few microseconds, and no allocation
            for _ in 0..LAG {
                play(&mut shown, arrived);
            }
            rollbacks += 1;
        }
    }

    for _ in 0..LAG {
        play(&mut confirmed, truth[truth.len() - 1]);
    }
    assert!(shown.save_state() == confirmed.save_state());
    println!(
        "{rollbacks} rollbacks, and both consoles agree at frame {}",
        shown.frame_count()
    );
    Ok(())
}
