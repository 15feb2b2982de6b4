//! A project on UNROM 512: calls across banks, tiles in RAM and the flash save.

use std::sync::LazyLock;

use nestegg_romtest::{Args, Check, Harness};
use nestegg_toolkit::project::Built;
use proptest::prelude::*;

use super::worlds::{SKY, png};
use crate::support;

const SAVE: usize = 30 * 0x4000;

const GAME: &str = r#"
#include "assets.h"
#include "bank.h"
#include "core.h"

#pragma wrapped-call(push, ne_far_call, 3)
int outer(int a, int b);
#pragma wrapped-call(pop)
#pragma wrapped-call(push, ne_far_call, 7)
int inner(int a);
#pragma wrapped-call(pop)
int from_assembly(int a);
extern const unsigned char banked_tiles[];

int results[3];
unsigned boots;

void main(void) {
    results[0] = outer(1000, 200);
    results[1] = from_assembly(0x1234);
    results[2] = ne_save_read(&boots, sizeof boots);
    ++boots;
    ne_save_write(&boots, sizeof boots);
    ne_tiles_load(0x1010, banked_tiles, 9, 2);
    ne_sprites_begin();
    ne_sprites_end();
    ne_screen_draw(screen_one);
    ne_screen_fade_in();
    while (!ne_pad_held[0]) {
        ne_frame_wait();
        ne_pads_read();
    }
    ne_screen_off();
    ne_screen_draw(screen_two);
    ne_screen_fade_in();
}
"#;

const BANK_3: &str = r#"
#include "bank.h"
#pragma wrapped-call(push, ne_far_call, 7)
int inner(int a);
#pragma wrapped-call(pop)
#pragma code-name("BANK3")
#pragma rodata-name("BANK3_RODATA")
static const int table[] = {30, 40};
int outer(int a, int b) { return inner(a) + table[b / 200] + b; }
"#;

const BANK_7: &str = "#pragma code-name(\"BANK7\")\nint inner(int a) { return 2 * a; }\n";

const ASSEMBLY: &str = r#"
.include "bank.inc"
.export _from_assembly, _banked_tiles
.export buffer := $0500
.code
_from_assembly:
    far_call first
    rts
.segment "BANK0"
first:
    far_call second
    inx
    rts
.segment "BANK28"
second:
    eor #$FF
    rts
.segment "BANK9"
_banked_tiles: .res 32, $5A
"#;

/// Of 150 different tiles, so that two of them could not share a pattern table.
fn picture(number: i32, x: i32, y: i32) -> u8 {
    let tile = (y / 8 * 32 + x / 8) % 150 + 150 * number;
    let is_lit = tile >> (x % 8 + y % 2) & 1 == 1;
    [SKY, [0x16, 0x2A, 0x03][tile as usize % 3]][usize::from(is_lit)]
}

static BUILT: LazyLock<Built> = LazyLock::new(|| {
    let folder = support::fresh_folder("unrom512");
    for (file, text) in [
        ("nestegg.toml", "mapper = 30"),
        ("game.c", GAME),
        ("src/three.c", BANK_3),
        ("src/seven.c", BANK_7),
        ("far.s", ASSEMBLY),
    ] {
        support::write(&folder, file, text);
    }
    for (number, name) in [(0, "screens/one.png"), (1, "screens/two.png")] {
        support::write(
            &folder,
            name,
            png([256, 240], |x, y| Some(picture(number, x, y))),
        );
    }
    support::build(&folder).unwrap()
});

fn booted(flash: Option<&[u8]>) -> Harness {
    let mut harness = support::power_on(&BUILT);
    if let Some(flash) = flash {
        harness
            .console_mut()
            .cartridge_mut()
            .load_save_data(flash)
            .unwrap();
    }
    harness.run_frames(40);
    harness
}

fn flash(harness: &Harness) -> &[u8] {
    harness.console().cartridge().save_data().unwrap()
}

fn call_save(harness: &mut Harness, routine: &str, length: usize) -> bool {
    harness.write_word("save_length", length as u16).unwrap();
    let [a, x] = harness.address("buffer").unwrap().to_le_bytes();
    harness
        .call(
            routine,
            Args {
                a,
                x,
                ..Args::default()
            },
        )
        .unwrap()
        .carry
}

fn saved(harness: &mut Harness, length: usize) -> Option<Vec<u8>> {
    harness.write_bytes("buffer", &vec![0xEE; length]).unwrap();
    let is_refused = call_save(harness, "save_read", length);
    (!is_refused).then(|| harness.read_bytes("buffer", length).unwrap())
}

#[test]
fn calls_cross_banks_and_come_back() {
    let harness = booted(None);
    let results = ["results", "results+2"].map(|name| harness.read_word(name).unwrap());
    assert_eq!(results, [2240, 0x13CB]);
    assert_eq!(harness.read("bank_now").unwrap(), 0);
}

#[test]
fn each_screen_loads_its_own_tiles_and_equals_its_picture() {
    let mut harness = booted(None);
    let sprite_tiles = [0x100F, 0x1010, 0x102F, 0x1030].map(|at| harness.console().peek_video(at));
    assert_eq!(sprite_tiles, [0, 0x5A, 0x5A, 0]);
    for number in 0..2 {
        let expected: Vec<_> = (0..256 * 240)
            .map(|at| picture(number, at % 256, at / 256))
            .collect();
        assert!(
            harness.console().frame().indices()[..] == expected,
            "screen {number}"
        );
        harness.hold(nestegg::Buttons::A);
        harness.run_frames(30);
    }
}

#[test]
fn routines_keep_to_their_headers() {
    let mut harness = booted(None);
    harness.call("screen_off", Args::default()).unwrap();
    for (routine, label) in [
        ("screen_draw", "screen_one"),
        ("scenery_load", "screen_two"),
    ] {
        let [a, x] = harness.address(label).unwrap().to_le_bytes();
        support::call(&mut harness, routine, [a, x, 0]);
    }
    harness.write("tiles_count", 0).unwrap();
    for (routine, registers) in [
        ("tiles_load", [0xF1, 0x80, 3]),
        ("bank_switch", [5, 1, 2]),
        ("bank_visit", [6, 1, 2]),
        ("bank_return", [7, 1, 2]),
    ] {
        support::call(&mut harness, routine, registers);
    }
    assert_eq!(harness.read("bank_now").unwrap(), 5);
}

#[test]
fn it_checks_clean() {
    let mut check = Check::new(90);
    check.input.play_randomly(1, 0..90);
    let report = check.run(&support::power_on(&BUILT));
    assert!(report.findings.is_empty(), "{:?}", report.findings);
}

#[test]
fn a_save_outlives_the_power() {
    let mut harness = booted(None);
    for boots in 1..=5 {
        let found = ["boots", "results+4"].map(|name| harness.read_word(name).unwrap());
        assert_eq!(found, [boots, (boots > 1).into()]);
        harness = booted(Some(flash(&harness)));
    }
    let rom = harness.console().cartridge().prg_rom().to_vec();
    let built = &std::fs::read(&BUILT.rom).unwrap()[16..];
    assert!(
        flash(&harness)[..SAVE] == built[..SAVE] && rom[SAVE + 0x2000..] == built[SAVE + 0x2000..]
    );
}

proptest! {
    #![proptest_config(support::seeded(6))]

    #[test]
    fn a_save_that_is_cut_short_leaves_the_one_before(
        saves in prop::collection::vec(prop::collection::vec(any::<u8>(), 300), 2..5),
        cut in 0.0..1.0,
    ) {
        let mut harness = booted(None);
        prop_assert_eq!(saved(&mut harness, 300), None, "the game's own save has another length");
        let mut before = flash(&harness).to_vec();
        for save in &saves {
            before = flash(&harness).to_vec();
            harness.write_bytes("buffer", save).unwrap();
            call_save(&mut harness, "save_write", save.len());
            prop_assert_eq!(&saved(&mut harness, 300).unwrap(), save);
        }

        let sector = [SAVE, SAVE + 0x1000].into_iter().find(|&at| before[at] != flash(&harness)[at]).unwrap();
        let stray_bits = (cut * 256.0) as u8;
        // Half erased; then with some of the data; then with half a stamp.
        let mut torn = [before, flash(&harness).to_vec(), flash(&harness).to_vec()];
        for byte in &mut torn[0][sector..][..303] {
            *byte |= stray_bits;
        }
        torn[1][sector] = 0xFF;
        torn[1][sector + (cut * 303.0) as usize..sector + 303].fill(0xFF);
        torn[2][sector] |= stray_bits | 7;
        for flash in torn {
            harness.console_mut().cartridge_mut().load_save_data(&flash).unwrap();
            prop_assert_eq!(&saved(&mut harness, 300).unwrap(), &saves[saves.len() - 2]);
        }
    }
}
