//! Saved states.

use nestegg::{Console, Region, Shortcuts, StateError};
use nestegg_tests::program::{any_board, program, program_on, seeded, variants};
use nestegg_tests::{assemble, assert_same, power_on};
use proptest::prelude::*;

const BUSY: &str = include_str!("../roms/busy.s");
const HEADER_SIZE: usize = 20;

fn busy_console(frames: u32) -> Console {
    let mut console = Console::new(&assemble(BUSY)).unwrap();
    for _ in 0..frames {
        console.run_frame();
    }
    console
}

#[test]
fn on_every_board_a_new_console_carries_on_from_every_frame() {
    for (board, seed) in variants().into_iter().zip(0..) {
        println!("mapper and submapper {board:?}");
        let program = program_on(board, seed);
        let mut console = program.start();
        let mut state = console.save_state();
        for frame in 0..6 {
            let shortcuts = if frame == 3 {
                Shortcuts::empty()
            } else {
                Shortcuts::all()
            };
            let mut heir = program.power_on(shortcuts);
            heir.load_state(&state).unwrap();
            console.run_frame();
            heir.run_frame();
            assert_same(&console, &heir);
            state = heir.save_state();
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_state_from_any_instruction_carries_on(program in program(any_board()), steps in 0..20_000) {
        let mut console = program.start();
        for _ in 0..steps {
            console.step_late(|_| ());
        }
        let mut heir = program.power_on(Shortcuts::all());
        heir.load_state(&console.save_state()).unwrap();
        for _ in 0..2 {
            console.run_frame();
            heir.run_frame();
            prop_assert!(console.samples() == heir.samples());
        }
        assert_same(&console, &heir);
    }
}

#[test]
fn a_wrong_state_is_refused_and_changes_nothing() {
    let state = busy_console(5).save_state();
    let mut console = busy_console(7);
    let before = console.save_state();
    let mut refusal = |bytes: &[u8]| {
        let error = console.load_state(bytes).unwrap_err();
        assert!(console.save_state() == before);
        error
    };
    let changed = |index: usize| {
        let mut bytes = state.clone();
        bytes[index] ^= 2;
        bytes
    };
    let size = state.len();

    assert_eq!(refusal(b""), StateError::NotAState);
    let of_version = |version: u32| [&state[..8], &version.to_le_bytes(), &state[12..]].concat();
    assert_eq!(refusal(&of_version(99)), StateError::Version { found: 99 });
    assert!(matches!(refusal(&of_version(0)), StateError::Corrupt(_)));
    assert_eq!(
        refusal(&state[..10]),
        StateError::Size {
            size: 10,
            expected: HEADER_SIZE
        }
    );
    assert_eq!(
        refusal(&state[..size - 1]),
        StateError::Size {
            size: size - 1,
            expected: size
        }
    );
    assert!(matches!(
        refusal(&changed(size / 2)),
        StateError::Corrupt(_)
    ));
    let other_game = Console::new(&assemble("stop")).unwrap();
    assert!(matches!(
        refusal(&other_game.save_state()),
        StateError::OtherGame { .. }
    ));
    let other_region = power_on(&assemble(BUSY), Region::Pal, Shortcuts::all());
    assert_eq!(
        refusal(&other_region.save_state()),
        StateError::OtherRegion {
            state: Region::Pal,
            console: Region::Ntsc
        }
    );
}

#[test]
fn zeros_may_follow_a_state_but_nothing_else() {
    let saved = busy_console(3);
    let mut padded = [saved.save_state(), vec![0; 1000]].concat();
    let mut console = busy_console(1);
    console.load_state(&padded).unwrap();
    assert!(console == saved);
    padded.push(1);
    assert!(matches!(
        console.load_state(&padded),
        Err(StateError::Size { .. })
    ));
}

/// Any field can be forged, checksum and all.
#[test]
fn a_forged_state_is_refused_or_runs() {
    let mut console = busy_console(5);
    let state = console.save_state();
    let is_bulk = |index: usize| {
        state[index - 8..index]
            .iter()
            .all(|&byte| byte == state[index] || !byte.is_ascii_alphabetic())
    };
    let mut accepted = 0;
    for (index, value) in (HEADER_SIZE..state.len())
        .filter(|&index| !is_bulk(index))
        .flat_map(|index| [0, 0x17, 0xF5, 0xFF].map(|value| (index, value)))
    {
        let mut forged = state.clone();
        forged[index] = value;
        let checksum = crc32fast::hash(&forged[HEADER_SIZE..]);
        forged[HEADER_SIZE - 4..HEADER_SIZE].copy_from_slice(&checksum.to_le_bytes());
        if console.load_state(&forged).is_ok() {
            let frames = console.frame_count();
            console.run_frame();
            assert_eq!(console.frame_count(), frames + 1);
            accepted += 1;
        }
    }
    assert!(
        accepted > 100,
        "only {accepted} forgeries got as far as running"
    );
}
