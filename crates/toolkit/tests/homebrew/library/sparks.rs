//! `sparks.s`: what a burst looks like in OAM.

use nestegg_romtest::Harness;

use crate::support::{self, call};

fn harness() -> Harness {
    support::power_on(&support::link("sparks", ".forceimport sparks_draw\n"))
}

/// The Y, tile, attributes and X of each sprite of the next frame.
fn next_frame(harness: &mut Harness) -> Vec<[u8; 4]> {
    for routine in ["sprites_begin", "sparks_draw", "sprites_end"] {
        call(harness, routine, [0; 3]);
    }
    let oam = harness.read_bytes("oam", 256).unwrap();
    oam.as_chunks()
        .0
        .iter()
        .filter(|sprite| sprite[0] < 0xFF)
        .copied()
        .collect()
}

#[test]
fn four_particles_fly_apart_shrink_and_go() {
    let mut harness = harness();
    call(&mut harness, "sparks_burst", [0x40, 100, 50]);
    let frames: Vec<_> = (0..17).map(|_| next_frame(&mut harness)).collect();
    let square = |tile, near: u8, far: u8| {
        [(far, far), (near, far), (far, near), (near, near)].map(|(y, x)| [y, tile, 0, x + 50])
    };
    assert_eq!(frames[0], square(0x40, 45, 47));
    assert_eq!(frames[15], square(0x43, 34, 58));
    assert!(frames[16].is_empty());
}

#[test]
fn a_fourth_burst_replaces_the_oldest_until_all_are_cleared() {
    let mut harness = harness();
    for tile in [0x10, 0x20, 0x30, 0x40] {
        call(&mut harness, "sparks_burst", [tile, 100, 50]);
    }
    let mut tiles: Vec<_> = next_frame(&mut harness)
        .iter()
        .map(|sprite| sprite[1])
        .collect();
    tiles.sort_unstable();
    assert_eq!(tiles, [[0x20; 4], [0x30; 4], [0x40; 4]].concat());
    call(&mut harness, "sparks_clear", [0; 3]);
    assert!(next_frame(&mut harness).is_empty());
}
