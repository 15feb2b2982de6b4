//! The bindings of the grid, the map readers and the sound, as cc65 calls them.

use crate::support;

const PROGRAM: &str = r#"
#include "grid.h"
#include "packed.h"
#include "rle.h"
#include "sound.h"

static const unsigned char rle[] = {9, 0, 9, 2, 1, 2, 0, 9, 0};
static const unsigned char packed[] = {0x1B, 0x80, 0xE4, 0x40};
static const unsigned char rules[] = {NE_GRID_OPEN, NE_GRID_WALL, NE_GRID_ONLY_DOWN};
static const unsigned char long_rest[] = {0x60, 200, 0x83};
static const struct { unsigned char row_frames; const unsigned char *parts[4]; } tune = {9, {long_rest}};
ne_grid_place place = {1, 0};
unsigned char map[6], unpacked[10];

/* Whole ints, so that a high byte left in X shows. */
int results[18];

void main(void) {
    int *result = results;
    ne_rle_open(rle);
    *result++ = ne_rle_next();
    ne_rle_unpack(map + 1);
    *result++ = ne_rle_next();

    ne_packed_open(packed, 2, 5);
    *result++ = ne_packed_cell(4, 0);
    *result++ = ne_packed_cell(0, 1);
    ne_packed_unpack(unpacked, 2);

    *result++ = ne_grid_open(map, rules, 17, 2);
    *result++ = ne_grid_open(map, rules, 3, 2);
    *result++ = ne_grid_move(&place, NE_GRID_DOWN);
    *result++ = ne_grid_move(&place, NE_GRID_LEFT);
    *result++ = place.column * 100 + place.row * 10 + place.id;
    *result++ = ne_grid_cell(1, 1);
    *result++ = ne_grid_cell(3, 0);
    ne_grid_set(2, 1, 7);
    *result++ = ne_grid_next_change(&place);
    *result++ = place.column * 100 + place.row * 10 + place.id;
    ne_grid_touch(1, 0);
    *result++ = ne_grid_next_change(&place);
    *result++ = place.column * 100 + place.row * 10 + place.id;
    *result++ = ne_grid_next_change(&place);

    ne_sound_play_tune(&tune.row_frames);
    *result++ = ne_sound_tune_playing() != 0;
    ne_sound_stop();
    *result++ = ne_sound_tune_playing();
}
"#;

#[test]
fn arguments_and_results_cross_the_bindings() {
    let mut harness = support::power_on(&support::link_c("maps-from-c", PROGRAM));
    harness.run_frames(10);
    let bytes = harness.read_bytes("results", 36).unwrap();
    let results: Vec<_> = bytes
        .chunks(2)
        .map(|word| i16::from_le_bytes([word[0], word[1]]))
        .collect();
    assert_eq!(results[..4], [0, -1, 2, 3]);
    assert_eq!(
        results[4..16],
        [0, 1, 1, 0, 111, 2, 0xFF, 1, 217, 1, 100, 0]
    );
    assert_eq!(results[16..], [1, 0]);
    assert_eq!(harness.read_bytes("_map", 6).unwrap(), [0, 0, 0, 1, 2, 7]);
    assert_eq!(
        harness.read_bytes("unpacked", 10).unwrap(),
        [0, 1, 2, 3, 2, 3, 2, 1, 0, 1]
    );
}
