//! Devices, cheats and the memory map.

use nestegg::{Buttons, Console, Device, Expansion, Mat};

use super::host::{HOST, choose, hold, load, memory, run, serialize, start};
use super::rom;
use crate::abi;

/// The console after one more frame, by way of a state.
fn next_frame(rom: &[u8]) -> Console {
    run(1);
    let state = serialize(crate::retro_serialize_size()).unwrap();
    let length = u32::from_le_bytes(state[12..16].try_into().unwrap());
    let mut console = Console::new(rom).unwrap();
    console.load_state(&state[..20 + length as usize]).unwrap();
    console
}

fn nes2(mapper: u8, change: impl FnOnce(&mut [u8])) -> Vec<u8> {
    let mut rom = rom(mapper, 0);
    (rom[7], rom[11]) = (rom[7] | 8, 7);
    change(&mut rom);
    rom
}

#[test]
fn the_header_plugs_in_a_light_gun_and_the_player_may_choose_a_paddle() {
    let _turn = start();
    let rom = nes2(0, |header| header[15] = 8);
    HOST.with_borrow_mut(|host| {
        host.others = vec![
            (1, abi::DEVICE_LIGHTGUN, abi::LIGHTGUN_SCREEN_X, -0x7FFF),
            (1, abi::DEVICE_LIGHTGUN, abi::LIGHTGUN_SCREEN_Y, 0x7FFF),
            (1, abi::DEVICE_LIGHTGUN, abi::LIGHTGUN_TRIGGER, 1),
            (1, abi::DEVICE_MOUSE, abi::MOUSE_X, 100),
        ];
    });
    assert!(load("game.nes", &rom));
    let hand = || next_frame(&rom).held().peripherals.pointers[1];
    assert_eq!((hand().aim, hand().fire), (Some((0, 239)), true));
    crate::retro_set_controller_port_device(1, abi::DEVICE_MOUSE);
    assert_eq!([hand().knob, hand().knob, hand().knob], [100, 200, 255]);
    assert_eq!(next_frame(&rom).devices().ports[1], Device::Arkanoid);
}

#[test]
fn options_give_more_pads_a_mat_and_the_ram_fill() {
    let _turn = start();
    let rom = rom(0, 0);
    HOST.with_borrow_mut(|host| {
        host.options = vec![
            (c"nestegg_adapter", c"four-score"),
            (c"nestegg_ram_fill", c"ff"),
        ];
        host.others = vec![(3, abi::DEVICE_JOYPAD, 3, 1)];
        host.pads = [1 << 14, 1 << 11];
    });
    assert!(load("game.nes", &rom));
    let held = next_frame(&rom).held().peripherals;
    assert_eq!((held.pads[1], held.microphone), (Buttons::START, true));
    assert_eq!(memory(abi::MEMORY_SYSTEM_RAM)[0x700], 0xFF);
    HOST.with_borrow_mut(|host| host.options = vec![(c"nestegg_adapter", c"family-trainer")]);
    let console = next_frame(&rom);
    assert_eq!(console.devices().expansion, Expansion::FamilyTrainer);
    assert_eq!(Some(console.held().peripherals.mat), Mat::switch(12));
}

#[test]
fn an_mmc6_has_its_ram_at_7000() {
    let _turn = start();
    assert!(load(
        "game.nes",
        &nes2(4, |header| (header[8], header[10]) = (0x10, 4))
    ));
    assert_eq!(HOST.take().memory_map, [(0, 0x800), (0x7000, 0x400)]);
}

#[test]
fn cheats_go_on_and_off_by_number_and_a_bad_one_is_named() {
    let _turn = start();
    assert!(load("game.nes", &rom(0, 0)));
    for (number, is_on, codes) in [
        (0, true, c"0300:01+0301:02"),
        (7, true, c"0302:03"),
        (7, false, c"0302:03"),
        (9, true, c"rubbish"),
    ] {
        // SAFETY: the codes are C strings.
        unsafe { crate::retro_cheat_set(number, is_on, codes.as_ptr()) };
    }
    run(1);
    assert_eq!(memory(abi::MEMORY_SYSTEM_RAM)[0x300..0x303], [1, 2, 0]);
    assert!(HOST.take().messages[0].contains("is not a cheat"));
}

fn label(port: u32, id: u32) -> Option<String> {
    let buttons = HOST.with_borrow(|host| host.buttons.clone());
    let found = buttons
        .into_iter()
        .find(|button| (button.0, button.1) == (port, id));
    found.map(|(.., name)| name)
}

#[test]
fn choosing_a_device_renames_the_buttons_before_any_frame() {
    let _turn = start();
    assert!(load("game.nes", &rom(0, 0)));
    assert_eq!((label(1, 0).unwrap(), label(0, 10)), ("B".into(), None));
    crate::retro_set_controller_port_device(1, abi::subclass(abi::DEVICE_JOYPAD, 1));
    assert_eq!(label(1, 0).unwrap(), "Mat 1");
}

#[test]
fn turbo_is_off_until_asked_for_and_repeats_after_a_state_is_loaded() {
    const X: u32 = 9;
    let _turn = start();
    let rom = rom(0, 0);
    assert!(load("game.nes", &rom));
    hold(1 << X);
    let presses = || -> Vec<bool> {
        let is_down = |_| next_frame(&rom).held().pads[0] == Buttons::A;
        (0..16).map(is_down).collect()
    };
    assert!(!presses().contains(&true) && label(0, X).is_none());
    for (rate, period) in [(c"fast", 2), (c"medium", 4), (c"slow", 8)] {
        choose(c"nestegg_turbo", rate);
        run(1);
        let state = serialize(crate::retro_serialize_size()).unwrap();
        let first = presses();
        assert!(first.iter().zip(&first[period / 2..]).all(|(a, b)| a != b));
        run(1);
        assert!(super::unserialize(&state));
        assert_eq!(presses(), first);
    }
    assert_eq!(label(0, X).unwrap(), "Turbo A");
}

#[test]
fn a_light_gun_aims_within_the_cropped_picture() {
    let _turn = start();
    let rom = nes2(0, |header| header[15] = 8);
    choose(c"nestegg_crop_vertical", c"8");
    choose(c"nestegg_crop_horizontal", c"4");
    assert!(load("game.nes", &rom));
    for (position, aim) in [
        (-0x7FFF, Some((4, 8))),
        (0x7FFF, Some((251, 231))),
        (-0x8000, None),
    ] {
        let axes = [abi::LIGHTGUN_SCREEN_X, abi::LIGHTGUN_SCREEN_Y];
        HOST.with_borrow_mut(|host| {
            host.others = axes
                .map(|axis| (1, abi::DEVICE_LIGHTGUN, axis, position))
                .into();
        });
        assert_eq!(next_frame(&rom).held().peripherals.pointers[1].aim, aim);
    }
}
