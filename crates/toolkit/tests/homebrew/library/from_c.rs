//! The C example, and the bindings of the core, collision, overlap and motion as cc65 calls them.

use nestegg_romtest::{Check, Suite};

use crate::support;

const BINDINGS: &str = r#"
#include "collision.h"
#include "core.h"
#include "motion.h"
#include "overlap.h"

static const unsigned char room[240] = {0, 0, 7};
static const unsigned char metatiles[] = {0, 0, 0, 0, 0,  1, 2, 3, 4, 2};
static const unsigned char picture[] = {1, 2, 9, 1, NE_METASPRITE_END};
static const ne_physics physics = {0x100, 0, 0x300, 0x300, 0x80, 0xA00, 0xA00, 0xA00};
ne_box hero = {20, 0, 8, 8, 9, 0}, foe = {36, 4, 8, 8, -50, 0};
ne_body body = {{0, 224, 16, 16, 0, 0, NE_HIT_DOWN}};

/* Whole ints, so that a high byte left in X shows. */
int results[16];

void main(void) {
    int *result = results;
    ne_collision_load(room);
    *result++ = ne_collision_at(40, 8);
    *result++ = ne_collision_at(8, 240);
    *result++ = ne_collision_move(&hero);
    *result++ = hero.x;
    *result++ = ne_collision_test(&foe);
    *result++ = ne_overlap(&hero, &foe);
    *result++ = ne_overlap(&hero, &hero);
    *result++ = ne_motion_clamp(&foe);

    body.physics = &physics;
    body.input = NE_BUTTON_RIGHT | NE_MOTION_JUMP;
    ne_motion_step(&body);
    *result++ = body.across.velocity;
    *result++ = body.down.velocity;
    *result++ = body.box.dy;

    ne_metatiles = metatiles;
    *result++ = ne_room_set_cell(0x11, 1);
    *result++ = ne_room_set_palette(0x10, 3);
    *result++ = ne_number(NE_AT(0, 9), 1234, 5);
    ne_sprites_begin();
    ne_sprite(10, 20, NE_FLIP_V, 30);
    ne_metasprite(40, 50, NE_BEHIND, picture);
    ne_screen_on();
    *result++ = ne_vram_copy(NE_AT(0, 10), room, 90);
    *result++ = ne_text(NE_AT(0, 20), "NO ROOM IN THE QUEUE");
}
"#;

#[test]
fn arguments_and_results_cross_the_bindings() {
    let mut harness = support::power_on(&support::link_c("bindings", BINDINGS));
    harness.run_frames(10);
    let results: Vec<i16> = (0..16)
        .map(|n| harness.read_word(&format!("results+{}", 2 * n)).unwrap() as i16)
        .collect();
    assert_eq!(results[..8], [7, 0xFF, 1, 24, 15, 0, 1, 2]);
    assert_eq!(results[8..], [0x100, -0xA00, -10, 1, 1, 1, 1, 0]);

    let console = harness.console();
    let video = [0x2042, 0x2063, 0x23C0, 0x2142].map(|address| console.peek_video(address));
    assert_eq!(video, [1, 4, 0b1011_0000, 7]);
    let digits: Vec<u8> = (0x2120..0x2125)
        .map(|address| console.peek_video(address))
        .collect();
    assert_eq!(digits, b"01234");
    assert_eq!(
        console.ppu().oam()[..8],
        [20, 30, 0x80, 10, 52, 9, 0x21, 41]
    );
}

#[test]
fn the_example_can_be_won() {
    let harness = support::power_on(&support::game("example-c"));
    let scenarios = support::sources().join("example-c/play.toml");
    Suite::open_on(scenarios, harness).unwrap().assert_passes();
}

#[test]
fn the_example_checks_clean_under_random_play() {
    let mut check = Check::new(600);
    check.input.play_randomly(1, 0..600);
    let report = check.run(&support::power_on(&support::game("example-c")));
    assert!(report.findings.is_empty(), "{:?}", report.findings);
    assert_eq!(report.lag_frames, [0_u64; 0]);
}
