//! Whole programs, compared between ways of running them.

use std::fs;

use libtest_mimic::Trial;
use nestegg::{Buttons, Console, Port};
use nestegg_tests::{assert_same, reference_twin};

use crate::{folder, long, trial};

pub(crate) fn trials() -> Vec<Trial> {
    let games = fs::read_dir(folder().join("nes-games"))
        .into_iter()
        .flatten()
        .flatten();
    let mut names: Vec<_> = games
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    names.retain(|name| name.to_lowercase().ends_with(".nes"));
    names.sort();
    if names.is_empty() {
        // One ignored test, so that the lack shows.
        names.push("*.nes".into());
    }
    let game = |name: &String| {
        long(trial(
            &format!("both_modes::{name}"),
            format!("nes-games/{name}"),
            plays_alike,
        ))
    };
    let coin = trial(
        "states::AccuracyCoin",
        "AccuracyCoin/AccuracyCoin.nes",
        passes_through_states,
    );
    names.iter().map(game).chain([long(coin)]).collect()
}

/// Presses Start to get past the titles, and then wanders.
fn buttons(frame: u64) -> Buttons {
    match frame {
        ..660 => {
            if frame % 150 < 6 && frame > 100 {
                Buttons::START
            } else {
                Buttons::empty()
            }
        }
        _ => {
            Buttons::from_bits_retain(((frame / 20).wrapping_mul(0x9E37_79B9) >> 16) as u8)
                - Buttons::START
                - Buttons::SELECT
        }
    }
}

fn plays_alike(rom: &[u8]) {
    let mut console = Console::new(rom).unwrap();
    let mut reference = reference_twin(&console);
    for frame in 0..3000 {
        for console in [&mut console, &mut reference] {
            console.set_buttons(Port::One, buttons(frame));
            console.run_frame();
        }
        assert_same(&console, &reference);
    }
}

/// Moves to a new console at every frame.
fn passes_through_states(rom: &[u8]) {
    let fresh = Console::new(rom).unwrap();
    let mut console = fresh.clone();
    for frame in 0..7000 {
        let state = console.save_state();
        console.clone_from(&fresh);
        console.load_state(&state).unwrap();
        console.set_buttons(
            Port::One,
            if (120..130).contains(&frame) {
                Buttons::START
            } else {
                Buttons::empty()
            },
        );
        console.run_frame();
    }
    assert_eq!(console.ram()[0x37..=0x38], [141, 141]);
}
