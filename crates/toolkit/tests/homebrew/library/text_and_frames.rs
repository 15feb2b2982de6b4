//! Text, numbers and frames as they look in a project whose art the build has converted.

use nestegg_romtest::Harness;

use super::worlds::png;
use crate::support::{self, write};

const BLACK: u8 = 0x0F;
const WHITE: u8 = 0x30;
const RED: u8 = 0x16;

/// Runs a source file in a project that has these pictures, until its screen has faded in.
fn shown(name: &str, source: (&str, &str), pictures: &[(&str, Vec<u8>)]) -> Harness {
    let folder = support::fresh_folder(name);
    write(&folder, source.0, source.1);
    for (file, picture) in pictures {
        write(&folder, file, picture);
    }
    let mut harness = support::power_on(&support::build(&folder).unwrap());
    harness.run_frames(60);
    harness
}

fn c_main(body: &str) -> String {
    format!("#include \"assets.h\"\n#include \"core.h\"\nvoid main(void) {{ {body} }}")
}

/// The tiles at the start of a row of the first nametable, up to the first blank one.
fn row(harness: &Harness, row: u16) -> Vec<u8> {
    let tile = |column| harness.console().peek_video(0x2000 + row * 32 + column);
    (0..32).map(tile).take_while(|&tile| tile != 0).collect()
}

fn pixel(harness: &Harness, x: usize, y: usize) -> u8 {
    harness.console().frame().indices()[y * 256 + x]
}

#[test]
fn c_shows_lower_case_as_capitals_and_pads_wide_numbers() {
    let source = c_main(
        r#"ne_text(NE_AT(0, 1), "Lazy_{a}~\x01\x7F\x80");
           ne_text_copy(NE_AT(0, 2), "Lazy");
           ne_number(NE_AT(0, 3), 1234, 6);
           ne_number(NE_AT(0, 4), 65535, 9);
           ne_number(NE_AT(0, 5), 1234, 5);
           ne_number(NE_AT(0, 6), 1234, 2);
           ne_number(NE_AT(0, 7), 1234, 0);
           ne_screen_on();"#,
    );
    let harness = shown("c-text", ("main.c", &source), &[]);
    let rows: Vec<_> = (1..=7).map(|number| row(&harness, number)).collect();
    let expected: [&[u8]; 7] = [
        b"LAZY_[A]^\x01\x7F\x80",
        b"Lazy",
        b"001234",
        b"000065535",
        b"01234",
        b"99",
        b"",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn print_shows_lower_case_as_capitals_and_keeps_tile_numbers_and_the_charmap() {
    const SOURCE: &str = r#"
.include "core.inc"
.charmap 'x', $90
.charmap 'B', $91
.code
main:
    print 0, 1, "Lazy {a}"
    print 0, 2, {$61, "abx"}
    vram_at 0, 3
    ldax #raw
    jsr text_copy
    jsr screen_on
:   jsr frame_wait
    jmp :-
every_nmi:
    rts
raw: .byte "abx", 0
"#;
    let harness = shown("print", ("main.s", SOURCE), &[]);
    assert_eq!(row(&harness, 1), b"LAZY [A]");
    assert_eq!(row(&harness, 2), b"aA\x91\x90");
    assert_eq!(row(&harness, 3), b"ab\x90");
}

#[test]
fn a_flipped_metasprite_covers_the_same_pixels_mirrored() {
    // `own` is drawn from its left edge, and shows the first tile of the sheets.
    let source = c_main(
        "static const unsigned char own[] = { 0, 0, 0, 0, NE_METASPRITE_END };
         unsigned char flip;
         ne_screen_draw(screen_a);
         ne_sprites_begin();
         for (flip = 0; flip < 2; ++flip) {
             ne_metasprite(40, 50 + 100 * flip, flip ? NE_FLIP_H : 0, frames_hero[0]);
             ne_metasprite(120, 50 + 100 * flip, flip ? NE_FLIP_H : 0, frames_wide[1]);
             ne_metasprite(192, 40 + 100 * flip, flip ? NE_FLIP_H : 0, own);
         }
         ne_sprites_end();
         ne_screen_fade_in();",
    );
    let pictures = [
        ("screens/a.png", png([256, 240], |_, _| Some(BLACK))),
        (
            "sprites/hero.png",
            png([16, 16], |x, y| (x <= y).then_some(RED)),
        ),
        // Its second frame is blank but for the right column of tiles.
        (
            "sprites/wide.24x8.png",
            png([48, 8], |x, y| (x > 40 + y).then_some(RED)),
        ),
    ];
    let harness = shown("flips", ("main.c", &source), &pictures);
    for middle in [40, 120, 200] {
        let mut red = 0;
        for (x, y) in (middle - 32..middle + 32).flat_map(|x| (20..60).map(move |y| (x, y))) {
            let mirrored = pixel(&harness, 2 * middle - 1 - x, y + 100);
            assert_eq!(pixel(&harness, x, y), mirrored, "at {x},{y}");
            red += usize::from(mirrored == RED);
        }
        assert!(red > 0, "nothing is drawn around {middle}");
    }
}

#[test]
fn text_stands_out_on_a_screen_of_few_colours() {
    let source =
        c_main(r#"ne_screen_draw(screen_a); ne_text(NE_AT(4, 20), "H"); ne_screen_fade_in();"#);
    for (backdrop, ink, letters) in [
        (BLACK, WHITE, WHITE),
        (WHITE, BLACK, BLACK),
        (BLACK, BLACK, WHITE),
    ] {
        let screen = png([256, 240], |x, y| {
            Some(if x + y < 20 { ink } else { backdrop })
        });
        let harness = shown(
            "plain-text",
            ("main.c", &source),
            &[("screens/a.png", screen)],
        );
        let count = |colour| {
            let tile = (0..64).map(|at| pixel(&harness, 32 + at % 8, 160 + at / 8));
            tile.filter(|&found| found == colour).count()
        };
        // $20 and $30 are the same white. The font's H has 31 pixels.
        let found = count(letters) + if letters == WHITE { count(0x20) } else { 0 };
        assert_eq!(
            (found, count(backdrop)),
            (31, 64 - 31),
            "{ink:02X} on {backdrop:02X}"
        );
    }
}
