//! The core, driven through its C interface.

mod devices;
mod disks;
mod host;
mod options;
mod saved_games;

use std::mem::MaybeUninit;

use host::{HOST, choose, hold, load, memory, run, serialize, start, unserialize};
use nestegg::{Buttons, Console, Palette, Port};

use crate::abi::{self, MEMORY_SAVE_RAM, MEMORY_SYSTEM_RAM};

const RETROPAD_A: i16 = 1 << 8;
const RETROPAD_B: i16 = 1 << 0;
const RETROPAD_UP: i16 = 1 << 4;
const RETROPAD_LEFT_AND_RIGHT: i16 = 3 << 6;

/// Counts resets at `$02` and sounds a tone. Then, each frame, it reads the pads into `$00` and
/// `$01`, counts at `$6000`, and makes the first pad the backdrop colour.
#[rustfmt::skip]
const PROGRAM: &[u8] = &[
    0xE6, 0x02,                                     // inc $02
    0xA9, 0xBF, 0x8D, 0x15, 0x40, 0x8D, 0x00, 0x40, // lda #$BF  sta $4015  sta $4000
    0x8D, 0x02, 0x40, 0xA9, 0x00, 0x8D, 0x03, 0x40, // sta $4002  lda #0  sta $4003
    0x2C, 0x02, 0x20, 0x10, 0xFB,                   // frame: bit $2002  bpl frame
    0xA2, 0x01, 0x8E, 0x16, 0x40,                   // ldx #1  stx $4016
    0xCA, 0x8E, 0x16, 0x40, 0xA2, 0x08,             // dex  stx $4016  ldx #8
    0xAD, 0x16, 0x40, 0x4A, 0x66, 0x00,             // button: lda $4016  lsr  ror $00
    0xAD, 0x17, 0x40, 0x4A, 0x66, 0x01,             // lda $4017  lsr  ror $01
    0xCA, 0xD0, 0xF1, 0xEE, 0x00, 0x60,             // dex  bne button  inc $6000
    0xA9, 0x3F, 0x8D, 0x06, 0x20, 0x8E, 0x06, 0x20, // lda #$3F  sta $2006  stx $2006
    0xA5, 0x00, 0x8D, 0x07, 0x20,                   // lda $00  sta $2007
    0x8E, 0x06, 0x20, 0x8E, 0x06, 0x20,             // stx $2006  stx $2006
    0x4C, 0x12, 0xC0,                               // jmp frame
];
const BATTERY: u8 = 2;

fn rom(mapper: u8, flags: u8) -> Vec<u8> {
    let mut rom = vec![0; 16 + 0x8000];
    rom[..8].copy_from_slice(&[
        b'N',
        b'E',
        b'S',
        0x1A,
        2,
        0,
        mapper << 4 | flags,
        mapper & 0xF0,
    ]);
    rom[16 + 0x4000..][..PROGRAM.len()].copy_from_slice(PROGRAM);
    rom[16 + 0x7FFD] = 0xC0;
    rom
}

#[test]
fn picture_sound_and_ram_are_the_librarys() {
    for has_bitmasks in [false, true] {
        let _turn = start();
        HOST.with_borrow_mut(|host| {
            host.has_bitmasks = has_bitmasks;
            host.pads = [RETROPAD_A | RETROPAD_UP, RETROPAD_B];
        });
        assert!(load("game.nes", &rom(0, 0)));
        run(10);

        let mut console = Console::new(&rom(0, 0)).unwrap();
        console.set_buttons(Port::One, Buttons::A | Buttons::UP);
        console.set_buttons(Port::Two, Buttons::B);
        let (mut samples, mut pixels) = (Vec::new(), vec![0; 256 * 240]);
        for _ in 0..10 {
            console.run_frame();
            samples.extend(console.samples().iter().map(|&sample| [sample; 2]));
        }
        console.frame().write_xrgb(&Palette::default(), &mut pixels);
        assert_eq!(
            (&console.ram()[..2], console.frame().indices()[0]),
            (&[0x11, 2][..], 0x11)
        );
        assert!(samples.iter().any(|sample| sample[0] > 1000));

        let host = HOST.take();
        assert!(host.pixels == pixels && host.samples == samples);
        assert_eq!(memory(MEMORY_SYSTEM_RAM), console.ram());
        assert_eq!(host.memory_map, [(0, 0x800), (0x6000, 0x2000)]);
        assert!(crate::retro_get_memory_data(MEMORY_SAVE_RAM).is_null());
    }
}

#[test]
fn opposite_directions_pass_only_if_asked_for_and_pads_unplugged() {
    let _turn = start();
    HOST.with_borrow_mut(|host| host.pads = [RETROPAD_LEFT_AND_RIGHT | RETROPAD_UP, RETROPAD_A]);
    assert!(load("game.nes", &rom(0, 0)));
    run(6);
    assert_eq!(memory(MEMORY_SYSTEM_RAM)[..2], [0x10, 1]);
    HOST.with_borrow_mut(|host| {
        host.options
            .push((c"nestegg_opposite_directions", c"enabled"));
    });
    crate::retro_set_controller_port_device(1, abi::DEVICE_NONE);
    run(3);
    assert_eq!(memory(MEMORY_SYSTEM_RAM)[..2], [0xD0, 0]);
}

#[test]
fn neither_idle_skipping_nor_discarded_frames_change_anything() {
    let outcomes = [
        (c"enabled", false),
        (c"disabled", false),
        (c"enabled", true),
    ]
    .map(|(skipping, discards)| {
        let _turn = start();
        HOST.with_borrow_mut(|host| {
            host.options.push((c"nestegg_skip_idle_loops", skipping));
            (host.pads[0], host.discards_video) = (RETROPAD_A, discards);
        });
        assert!(load("game.nes", &rom(0, 0)));
        run(9);
        HOST.with_borrow_mut(|host| host.discards_video = false);
        run(1);
        let host = HOST.take();
        (
            host.pixels,
            host.samples,
            serialize(crate::retro_serialize_size()).unwrap(),
        )
    });
    assert!(outcomes[0] == outcomes[1] && outcomes[0] == outcomes[2]);
}

#[test]
fn the_region_comes_from_the_option_or_else_the_file_name() {
    for (path, option, region, fps) in [
        ("PAL (Europe)/game.nes", c"auto", abi::REGION_NTSC, 60.1),
        ("roms/Game (Europe).nes", c"auto", abi::REGION_PAL, 50.0),
        ("roms/Game (Europe).nes", c"ntsc", abi::REGION_NTSC, 60.1),
        ("game.nes", c"dendy", abi::REGION_PAL, 50.0),
    ] {
        let _turn = start();
        HOST.with_borrow_mut(|host| host.options.push((c"nestegg_region", option)));
        assert!(load(path, &rom(0, 0)));
        let mut info = MaybeUninit::uninit();
        crate::retro_get_system_av_info(&mut info);
        // SAFETY: the core has filled it in.
        let timing = unsafe { info.assume_init() }.timing;
        assert_eq!(crate::retro_get_region(), region, "{path}");
        assert!((timing.fps - fps).abs() < 0.02, "{path}: {timing:?}");
    }
}

#[test]
fn states_keep_their_size_and_memory_keeps_its_place() {
    for mapper in [1, 30] {
        let _turn = start();
        assert!(load("game.nes", &rom(mapper, BATTERY)));
        let places =
            || [MEMORY_SYSTEM_RAM, MEMORY_SAVE_RAM].map(|id| crate::retro_get_memory_data(id));
        let (size, first_places) = (crate::retro_serialize_size(), places());
        // A front end loads the saved game by writing it in place. This one changes most flash.
        let save = first_places[1].cast::<u8>();
        for offset in
            (0x0FF0..crate::retro_get_memory_size(MEMORY_SAVE_RAM).min(0x4000)).step_by(0x1000)
        {
            // SAFETY: the offset is within the size that the core gave.
            unsafe { save.add(offset).write(0x5A) };
        }
        run(8);
        let (state, saved_game) = (serialize(size).unwrap(), memory(MEMORY_SAVE_RAM));
        assert_eq!(saved_game[0x1FF0], 0x5A);
        assert_eq!(serialize(size - 1), None);

        crate::retro_reset();
        run(8);
        assert_eq!(memory(MEMORY_SYSTEM_RAM)[2], 2);
        assert!(unserialize(&state));
        assert_eq!(memory(MEMORY_SYSTEM_RAM)[2], 1);
        assert!(memory(MEMORY_SAVE_RAM) == saved_game && serialize(size).unwrap() == state);
        assert_eq!(
            (crate::retro_serialize_size(), places()),
            (size, first_places)
        );
    }
}

#[test]
fn a_bad_state_is_refused_with_a_message() {
    let _turn = start();
    assert!(load("other.nes", &rom(1, 0)));
    let foreign = serialize(crate::retro_serialize_size()).unwrap();
    assert!(load("game.nes", &rom(0, 0)));
    run(3);
    let state = serialize(crate::retro_serialize_size()).unwrap();
    for bad in [&foreign[..], &state[..100], &[], &[0; 100], &[0xFF; 100]] {
        assert!(!unserialize(bad));
    }
    assert_eq!(HOST.take().messages.len(), 5);
    assert!(serialize(state.len()) == Some(state));
}

#[test]
fn a_bad_rom_is_refused_with_a_message_and_leaves_the_core_harmless() {
    let _turn = start();
    assert!(!load("roms/game.nes", &rom(255, 0)));
    // SAFETY: there is no pointer.
    assert!(!unsafe { crate::retro_load_game(None) });
    run(1);
    crate::retro_reset();
    assert_eq!((crate::retro_serialize_size(), serialize(100)), (0, None));
    assert!(crate::retro_get_memory_data(MEMORY_SYSTEM_RAM).is_null());
    let host = HOST.take();
    assert!(host.messages[0].starts_with("nestegg: game.nes: mapper 255 is not supported"));
    assert!(host.pixels.is_empty());
}

#[test]
fn the_info_file_has_the_crates_version() {
    let line = format!("display_version = \"{}\"", env!("CARGO_PKG_VERSION"));
    assert!(include_str!("../nestegg_libretro.info").contains(&line));
}

#[test]
fn a_panic_stops_at_the_boundary() {
    let _turn = start();
    assert!(load("game.nes", &rom(0, 0)));
    assert_eq!(crate::with_game::<()>(|_| panic!("on purpose")), None);
    assert!(HOST.take().messages[0].contains("internal error"));
    assert_eq!(memory(MEMORY_SYSTEM_RAM).len(), 2048);
}

#[test]
fn a_state_from_the_library_loads_unpadded() {
    let _turn = start();
    let mut console = Console::new(&rom(0, 0)).unwrap();
    console.poke(0x0700, 42);
    assert!(load("game.nes", &rom(0, 0)) && unserialize(&console.save_state()));
    assert_eq!(memory(MEMORY_SYSTEM_RAM)[0x700], 42);
}
