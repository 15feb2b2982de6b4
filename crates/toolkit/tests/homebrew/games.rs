//! What every built-in game must do.

mod egg_rooms;
mod maze_floors;

use std::fs;

use nestegg_romtest::{Check, Harness, InputScript, Kind, Suite, Symbols};
use nestegg_toolkit::demos;

use crate::support::{self, power_on};

/// The first byte above the egg stack.
const STACK_FLOOR: u16 = 0x0130;
const RANDOM_FRAMES: u64 = 2000;

macro_rules! games {
    ($($game:ident),*) => {
        $(mod $game {
            const NAME: &str = stringify!($game);

            #[test]
            fn committed_rom_equals_its_sources() {
                super::committed_rom_equals_its_sources(NAME);
            }

            #[test]
            fn win_script_reaches_a_still_ending() {
                super::win_script_reaches_a_still_ending(NAME);
            }

            #[test]
            fn checks_clean_under_its_win_script() {
                super::checks_clean_under_its_win_script(NAME);
            }

            #[test]
            fn checks_clean_under_random_input() {
                super::checks_clean_under_random_input(NAME);
            }

            #[test]
            fn scenarios_pass() {
                super::scenarios_pass(NAME);
            }

            #[test]
            fn python_has_its_variables_addresses() {
                super::python_has_its_variables_addresses(NAME);
            }
        })*

        #[test]
        fn every_built_in_game_is_tested() {
            assert_eq!(demos::NAMES, [$(stringify!($game)),*]);
        }
    };
}

games!(eggs, maze, rooms, jump);

fn fresh(game: &str) -> Harness {
    let mut harness = power_on(&support::game(game));
    harness.console_mut().set_audio_enabled(false);
    harness
}

/// The script, and the frames that it takes.
fn win_script(game: &str) -> (InputScript, u64) {
    let file = fs::read(support::sources().join(game).join("win.in")).unwrap();
    let script = InputScript::parse(&file).unwrap();
    let frames = script.last_frame().unwrap() + 1;
    (script, frames)
}

fn committed_rom_equals_its_sources(game: &str) {
    assert!(
        demos::rom(game).unwrap() == fs::read(support::game(game).rom).unwrap(),
        "{game}.nes differs from its sources; see \"Building the four games\" in docs/homebrew.md"
    );
}

/// The Python package finds its rewards by these labels.
fn python_has_its_variables_addresses(game: &str) {
    let built = Symbols::beside(support::game(game).rom).unwrap();
    let path = format!("crates/python/python/nestegg/labels/{game}.lbl");
    let labels = fs::read_to_string(support::root().join(path)).unwrap();
    for line in labels.lines() {
        let (_, name) = line.split_once(" .").unwrap();
        let address = built.value(name).unwrap();
        assert_eq!(line, format!("al {address:06X} .{name}"));
    }
}

fn win_script_reaches_a_still_ending(game: &str) {
    let (script, frames) = win_script(game);
    let mut harness = fresh(game);
    let mut won = Vec::new();
    for frame in 0..frames {
        harness.hold(script.at(frame));
        harness.run_frames(1);
        won.push(harness.console().peek(0x07FF));
    }
    won.dedup();
    assert_eq!(won, [0, 1], "the values that $07FF took");

    let ending = harness.screen();
    for later in 1..=260 {
        harness.run_frames(1);
        assert!(harness.screen() == ending, "it moved {later} frames later");
    }
    assert_eq!(harness.read("lag_frames").unwrap(), 0);
}

fn checks_clean_under_its_win_script(game: &str) {
    let (script, frames) = win_script(game);
    let mut check = Check::new(frames);
    check.input = script;
    check.allow = vec![Kind::PowerOnRam]; // three more runs; the shorter random test has them
    let mut harness = fresh(game);
    harness.console_mut().set_video_enabled(false);
    assert_clean(&harness, check);
}

fn checks_clean_under_random_input(game: &str) {
    let mut check = Check::new(RANDOM_FRAMES);
    check.input.play_randomly(1, 0..RANDOM_FRAMES);
    assert_clean(&fresh(game), check);
}

fn assert_clean(harness: &Harness, mut check: Check) {
    check.stack_floor = Some(STACK_FLOOR);
    let report = check.run(harness);
    let findings: Vec<_> = report.findings.iter().map(ToString::to_string).collect();
    assert!(findings.is_empty(), "{}", findings.join("\n"));
    assert_eq!(report.lag_frames, [0u64; 0], "dropped frames");
}

fn scenarios_pass(game: &str) {
    let file = support::sources().join(game).join("play.toml");
    Suite::open_on(file, fresh(game)).unwrap().assert_passes();
}
