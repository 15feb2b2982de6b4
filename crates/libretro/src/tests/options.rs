//! The core options: how they are declared, and what each does.

use std::ffi::CString;

use nestegg_play::NamedPalette;
use nestegg_tests::Scratch;

use super::host::Declared;
use super::*;

fn declared(version: Option<u32>) -> Vec<Declared> {
    HOST.with_borrow_mut(|host| host.version = version);
    crate::frontend().declare_options();
    HOST.with_borrow_mut(|host| std::mem::take(&mut host.declared))
}

fn console() -> Console {
    crate::with_game(|game| game.console.clone()).unwrap()
}

#[test]
fn every_version_of_the_interface_gets_the_same_options() {
    let _turn = start();
    let [oldest, first, second] = [None, Some(1), Some(2)].map(declared);
    let categories = HOST.take().categories;
    assert!(oldest.len() == second.len() && first.len() == second.len());
    for ((oldest, first), second) in oldest.iter().zip(&first).zip(&second) {
        assert!(categories.contains(&second.category) && second.info.ends_with('.'));
        assert_eq!(first.info, second.info);
        assert!(!second.info.contains("SEED") && !second.info.contains("any number"));
        for older in [oldest, first] {
            assert_eq!((&older.key, &older.title), (&second.key, &second.title));
            assert_eq!(older.values, second.values);
        }
        let row = format!("| `{}` | `{}` |", second.key, second.values.join("`, `"));
        let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/libretro.md");
        assert!(
            std::fs::read_to_string(manual).unwrap().contains(&row),
            "{row}"
        );
    }
}

#[test]
fn released_keys_keep_their_values_and_defaults() {
    let _turn = start();
    let options = declared(Some(2));
    for (key, values) in [
        ("nestegg_region", "auto|ntsc|pal|dendy"),
        ("nestegg_database", "enabled|disabled"),
        ("nestegg_ram_fill", "auto|zeros|ff|random"),
        (
            "nestegg_adapter",
            "auto|four-score|four-players|arkanoid|family-trainer|none",
        ),
        ("nestegg_warm_up", "disabled|enabled"),
        ("nestegg_skip_idle_loops", "enabled|disabled"),
        ("nestegg_opposite_directions", "disabled|enabled"),
    ] {
        let option = options.iter().find(|option| option.key == key).unwrap();
        assert_eq!(option.values.join("|"), values);
    }
}

#[test]
fn restart_applies_power_on_options_and_keeps_the_save_and_cheats() {
    for mapper in [1, 30] {
        let _turn = start();
        assert!(load("game.nes", &rom(mapper, BATTERY)));
        let places =
            || [MEMORY_SYSTEM_RAM, MEMORY_SAVE_RAM].map(|id| crate::retro_get_memory_data(id));
        let first_places = places();
        // SAFETY: both save RAMs are larger than this, and the code is a C string.
        unsafe {
            first_places[1].cast::<u8>().add(0x1FF0).write(0x5A);
            crate::retro_cheat_set(0, true, c"0300:01".as_ptr());
        }
        run(5);
        choose(c"nestegg_region", c"pal");
        run(1);
        assert_eq!(crate::retro_get_region(), abi::REGION_NTSC);
        choose(c"nestegg_ram_fill", c"ff");
        crate::retro_reset();
        run(5);
        assert_eq!(crate::retro_get_region(), abi::REGION_PAL);
        let ram = memory(MEMORY_SYSTEM_RAM);
        assert_eq!([ram[0x700], ram[0x300], ram[2]], [0xFF, 1, 0]);
        assert_eq!(
            (memory(MEMORY_SAVE_RAM)[0x1FF0], places()),
            (0x5A, first_places)
        );
        let announced = HOST.with_borrow(|host| host.announced.clone());
        assert!(matches!(announced[..], [(_, Some(50.0..50.1))]));

        // With nothing changed, it is the reset button again, which leaves RAM.
        crate::retro_reset();
        run(1);
        assert_eq!(memory(MEMORY_SYSTEM_RAM)[2], 1);
    }
}

#[test]
fn a_second_instance_follows_a_restart_in_another_region() {
    let _turn = start();
    choose(c"nestegg_region", c"pal");
    assert!(load("game.nes", &rom(0, 0)));
    let state = serialize(crate::retro_serialize_size()).unwrap();
    choose(c"nestegg_region", c"auto");
    assert!(load("game.nes", &rom(0, 0)));
    choose(c"nestegg_region", c"pal");
    run(1);
    assert!(!unserialize(&state));
    HOST.with_borrow_mut(|host| {
        host.state_context = Some(abi::SAVESTATE_CONTEXT_RUNAHEAD_SAME_BINARY);
    });
    assert!(unserialize(&state));
}

#[test]
fn overclocking_and_the_sprite_limit_change_at_once() {
    let _turn = start();
    assert!(load("game.nes", &rom(0, 0)));
    let plain = serialize(crate::retro_serialize_size()).unwrap();
    choose(c"nestegg_overclock", c"131");
    choose(c"nestegg_no_sprite_limit", c"enabled");
    run(1);
    assert!(console().overclock() == 131 && !console().frame().has_sprite_limit());
    assert!(unserialize(&plain) && console().overclock() == 131);
    HOST.with_borrow_mut(|host| host.options = vec![(c"nestegg_overclock", c"auto")]);
    run(1);
    assert!(console().overclock() == 0 && console().frame().has_sprite_limit());
}

#[test]
fn cropping_and_aspect_change_the_geometry() {
    let _turn = start();
    // This program keeps writing to the palette, which paints a different pattern on each line.
    let mut rom = rom(0, 0);
    #[rustfmt::skip]
    let program = [
        0xA9, 0x3F, 0x8D, 0x06, 0x20, 0x8E, 0x06, 0x20, // lda #$3F  sta $2006  stx $2006
        0x8E, 0x07, 0x20, 0xE8, 0x4C, 0x00, 0xC0,       // stx $2007  inx  jmp $C000
    ];
    rom[16 + 0x4000..][..program.len()].copy_from_slice(&program);
    assert!(load("game.nes", &rom));
    choose(c"nestegg_crop_vertical", c"8");
    choose(c"nestegg_crop_horizontal", c"4");
    run(3);
    let mut whole = vec![0; 256 * 240];
    console()
        .frame()
        .write_xrgb(&Palette::default(), &mut whole);
    let lines: Vec<_> = whole.chunks(256).map(|line| &line[4..252]).collect();
    assert_ne!(lines[8], lines[9]);
    assert!(HOST.with_borrow(|host| host.width == 248 && host.pixels == lines[8..232].concat()));

    for aspect in [c"square", c"4:3", c"pal"] {
        choose(c"nestegg_aspect", aspect);
        run(2);
    }
    let announced = HOST.take().announced;
    let shape = 248.0 / 224.0;
    let expected = [shape * 8.0 / 7.0, shape, 4.0 / 3.0, shape * 1.386];
    assert_eq!(announced.len(), expected.len());
    for ((ratio, frame_rate), expected) in announced.into_iter().zip(expected) {
        assert!((ratio - expected).abs() < 0.001 && frame_rate.is_none());
    }
}

#[test]
fn palettes_change_during_play_and_a_bad_file_is_named() {
    let _turn = start();
    let folder = Scratch::with_game();
    HOST.with_borrow_mut(|host| {
        host.system_folder = CString::new(folder.path("").to_str().unwrap()).ok();
    });
    hold(RETROPAD_A | RETROPAD_UP);
    assert!(load("game.nes", &rom(0, 0)));
    run(5);
    let backdrop = |palette| {
        choose(c"nestegg_palette", palette);
        run(1);
        let [_, rgb @ ..] = HOST.with_borrow(|host| host.pixels[0]).to_be_bytes();
        rgb
    };
    let vivid = NamedPalette::named("vivid").unwrap().palette();
    assert_eq!(backdrop(c"vivid"), vivid.rgb(0x11));
    folder.write("nestegg.pal", [7; 192]);
    assert_eq!(backdrop(c"custom"), [7; 3]);
    folder.write("nestegg.pal", [7; 100]);
    assert_eq!(backdrop(c"custom"), Palette::default().rgb(0x11));
    assert!(HOST.take().messages[0].contains("nestegg.pal: a palette has 192 bytes"));
}
