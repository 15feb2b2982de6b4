//! Every way of running a program gives the same results.

use nestegg::cpu::Instruction;
use nestegg::{Buttons, Cheat, Console, Port, Registers, Shortcuts};
use nestegg_tests::program::{Program, any_board, program, program_on, seeded, variants};
use nestegg_tests::{assert_same, reference_twin};
use proptest::prelude::*;

/// Runs three frames of `console` as usual and of `other` by `advance`.
fn race(mut console: Console, mut other: Console, mut advance: impl FnMut(&mut Console)) {
    for buttons in [0xA5, 0x3C, 0x81].map(Buttons::from_bits_retain) {
        console.set_buttons(Port::One, buttons);
        other.set_buttons(Port::One, buttons);
        console.run_frame();
        advance(&mut other);
        assert_same(&console, &other);
    }
}

fn matches_reference_mode(program: &Program) {
    let console = program.start();
    race(
        console.clone(),
        reference_twin(&console),
        Console::run_frame,
    );
}

#[test]
fn on_every_board_shortcuts_match_reference_mode() {
    for (board, seed) in variants().into_iter().zip(1000..) {
        println!("mapper and submapper {board:?}");
        matches_reference_mode(&program_on(board, seed));
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn shortcuts_match_reference_mode(program in program(any_board())) {
        matches_reference_mode(&program);
    }
}

proptest! {
    #![proptest_config(seeded(100_000))]

    #[test]
    #[ignore = "takes half an hour"]
    fn shortcuts_match_reference_mode_at_length(program in program(any_board())) {
        matches_reference_mode(&program);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn any_choice_of_shortcuts_matches_all(program in program(any_board()), bits: u32) {
        let console = program.start();
        let mut other = console.clone();
        other.set_shortcuts(Shortcuts::from_bits_truncate(bits));
        race(console, other, Console::run_frame);
    }

    #[test]
    fn stepping_matches_whole_frames(program in program(any_board()), every in 1..500u32) {
        let console = program.start();
        race(console.clone(), console, |other| {
            let mut next_cycle = other.cycles() + 1;
            let mut count = |access: nestegg::Access| {
                assert_eq!(access.cycle, next_cycle, "every cycle is reported once");
                next_cycle += 1;
            };
            for steps in 1.. {
                let step = if steps % every == 0 { other.step_observed(&mut count) } else { other.step_late(&mut count) };
                if step.frame_ended {
                    break;
                }
            }
        });
    }

    /// It strays into RAM, registers and open bus, and runs every opcode but those that jam.
    #[test]
    fn noise_run_as_code_matches_reference_mode(program in program(any_board()), seed: u64) {
        let mut console = program.start();
        let mut noise = (0..).map(|index: u64| crc32fast::hash(&seed.wrapping_add(index).to_le_bytes()) as u8);
        for address in (0..0x800).chain(0x6000..0x8000) {
            let byte = noise.find(|&byte| Instruction::decode(0, |_| byte).mnemonic != "JAM" && byte != 0);
            console.poke(address, byte.unwrap());
        }
        for pc in [seed as u16 % 0x800, 0x7F00] {
            console.set_registers(Registers { pc, ..console.registers() });
            let mut reference = reference_twin(&console);
            console.run_frame();
            reference.run_frame();
            assert_same(&console, &reference);
        }
    }

    #[test]
    fn the_picture_can_come_and_go(program in program(any_board()), switches: [bool; 3]) {
        let mut console = program.start();
        let mut reference = reference_twin(&console);
        for is_on in switches.into_iter().chain([true]) {
            for console in [&mut console, &mut reference] {
                console.set_video_enabled(is_on);
                console.run_frame();
            }
            assert_same(&console, &reference);
        }
    }

    #[test]
    fn the_game_cannot_tell_that_picture_and_sound_are_off(program in program(any_board())) {
        let mut console = program.start();
        let mut blind = console.clone();
        blind.set_video_enabled(false);
        blind.set_audio_enabled(false);
        for _ in 0..3 {
            console.run_frame();
            blind.run_frame();
            prop_assert!(blind.samples().is_empty());
        }
        prop_assert!(console == blind);
        blind.step();
        prop_assert!(console != blind);
    }

    #[test]
    fn a_change_in_mid_frame_is_the_same_in_both_modes(program in program(any_board()), steps in 0..20_000, change in 0..13, address: u16, value: u8) {
        let mut console = program.start();
        let (state, snapshot, clone) = (console.save_state(), console.snapshot(), console.clone());
        let mut reference = reference_twin(&console);
        for console in [&mut console, &mut reference] {
            for _ in 0..steps {
                console.step_late(|_| ());
            }
            match change {
                0 => console.reset(),
                1 => console.set_video_enabled(false),
                2 => console.set_audio_enabled(false),
                3 => (0..4).for_each(|address| console.poke(address, value)),
                4 => (0..64).for_each(|offset| console.poke_video(address.wrapping_add(offset * 255), value)),
                5 => console.poke_oam(address as u8 % 4, value),
                6 => console.set_cheats(&[address % 4, 0x200 + address % 256, 0xE100 + address % 256].map(|address| Cheat { address, value, compare: None })),
                7 => console.load_state(&state).unwrap(),
                8 => console.restore(&snapshot).unwrap(),
                9 => {
                    let shortcuts = console.shortcuts();
                    console.clone_from(&clone);
                    console.set_shortcuts(shortcuts);
                }
                10 => console.set_overclock(u16::from(value % 4) * 90),
                11 => console.set_sprite_limit(value % 2 == 0),
                _ => console.set_sample_rate(f64::NAN),
            }
        }
        race(console, reference, Console::run_frame);
    }
}
