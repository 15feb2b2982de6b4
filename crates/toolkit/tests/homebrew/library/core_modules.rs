//! The library's core: the VRAM queue, pads, sprites, rooms, text and palettes.

use nestegg::{AccessKind, Buttons};
use nestegg_romtest::{Harness, Returned};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{self, call, power_on, seeded};

const QUEUE_SIZE: usize = 104;
/// Free RAM for arguments, placed so that reading them crosses a page.
const DATA: u16 = 0x05FF;
const TABLE: u16 = 0x04FF;

/// A console past start-up, with the screen off.
fn started() -> Harness {
    let source = ".forceimport pads_read, room_draw, text_draw, palette_show\n";
    let mut harness = power_on(&support::link("core", source));
    harness.run_frames(4);
    harness
}

fn with_screen_on() -> Harness {
    let mut harness = started();
    wait(&mut harness, "screen_on");
    harness
}

/// Calls a routine that waits for NMIs.
fn wait(harness: &mut Harness, routine: &str) {
    harness
        .call(routine, nestegg_romtest::Args::default())
        .unwrap();
}

fn put(harness: &mut Harness, address: u16, bytes: &[u8]) {
    harness.console_mut().ram_mut()[address.into()..][..bytes.len()].copy_from_slice(bytes);
}

/// Calls a routine with A/X pointing at `bytes`.
fn call_on(harness: &mut Harness, routine: &'static str, bytes: &[u8], y: u8) -> Returned {
    put(harness, DATA, bytes);
    let [a, x] = DATA.to_le_bytes();
    call(harness, routine, [a, x, y])
}

fn aim(harness: &mut Harness, address: u16) {
    harness.write_word("vram_addr", address).unwrap();
}

fn video(harness: &Harness, address: u16, length: usize) -> Vec<u8> {
    let addresses = (address..).take(length);
    addresses
        .map(|at| harness.console().peek_video(at))
        .collect()
}

/// The nametable and attributes that a room should give.
fn nametable(table: &[[u8; 5]], cells: &[u8]) -> Vec<u8> {
    let mut bytes = vec![0; 1024];
    for (index, &id) in cells.iter().enumerate() {
        let (x, y, metatile) = (index % 16, index / 16, table[usize::from(id)]);
        for (tile, offset) in metatile.into_iter().zip([0, 1, 32, 33]) {
            bytes[y * 64 + x * 2 + offset] = tile;
        }
        bytes[960 + y / 2 * 8 + x / 2] |= metatile[4] << (y % 2 * 4 + x % 2 * 2);
    }
    bytes
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn the_queue_takes_whole_runs_until_it_is_full(runs in vec(vec(any::<u8>(), 0..50), 1..12)) {
        let mut harness = with_screen_on();
        let (mut free, mut expected) = (QUEUE_SIZE, vec![0; 1024]);
        for (index, run) in runs.iter().enumerate() {
            aim(&mut harness, 0x2000 + index as u16 * 64);
            let fits = !run.is_empty() && run.len() + 3 <= free;
            prop_assert_eq!(call_on(&mut harness, "vram_copy", run, run.len() as u8).carry, !fits);
            if fits {
                free -= run.len() + 3;
                expected[index * 64..][..run.len()].copy_from_slice(run);
            }
            prop_assert_eq!(usize::from(call(&mut harness, "vram_free", [0; 3]).a), free);
        }
        wait(&mut harness, "frame_wait");
        prop_assert_eq!(video(&harness, 0x2000, 1024), expected);
    }

    #[test]
    fn rooms_and_changed_cells_get_their_tiles_and_palettes(
        table in vec((any::<[u8; 4]>(), 0..4u8), 51),
        first_id in 0..=205u8,
        cells in vec(0..51u8, 240),
        changes in vec((0..51u8, 0..240u8), 9),
    ) {
        // RAM has no room for 256 metatiles, so each case uses a window of the table.
        let window: Vec<_> = table.iter().map(|&([a, b, c, d], e)| [a, b, c, d, e]).collect();
        let table = [&vec![[0; 5]; first_id.into()][..], &window].concat();
        let mut cells: Vec<_> = cells.iter().map(|id| id + first_id).collect();
        let changes = changes.into_iter().map(|(id, cell)| (id + first_id, cell));
        let mut harness = started();
        put(&mut harness, TABLE, window.as_flattened());
        harness.write_word("metatiles", TABLE - 5 * u16::from(first_id)).unwrap();
        call_on(&mut harness, "room_draw", &cells, 0);
        prop_assert_eq!(video(&harness, 0x2000, 1024), nametable(&table, &cells));

        wait(&mut harness, "screen_on");
        for (count, (id, cell)) in changes.enumerate() {
            let refused = call(&mut harness, "room_set_cell", [id, cell, 0]).carry;
            prop_assert_eq!(refused, count >= QUEUE_SIZE / 14);
            if !refused {
                cells[usize::from(cell)] = id;
            }
        }
        prop_assert!(!call(&mut harness, "room_set_palette", [table[usize::from(cells[17])][4], 17, 0]).carry);
        wait(&mut harness, "frame_wait");
        prop_assert_eq!(video(&harness, 0x2000, 1024), nametable(&table, &cells));
    }

    #[test]
    fn metasprites_are_mirrored_clipped_and_stop_at_64_sprites(
        draws in vec((any::<[u8; 3]>(), any::<[(i8, i8, u8, u8); 4]>()), 0..30),
    ) {
        let mut harness = started();
        call(&mut harness, "sprites_begin", [0; 3]);
        let mut expected = Vec::new();
        for ([x, y, flags], sprites) in draws {
            let mut list = Vec::new();
            for (dx, dy, tile, attributes) in sprites {
                let dx = dx.max(-119);
                list.extend([dx as u8, dy as u8, tile, attributes]);
                let dx = if flags & 0x40 == 0 { dx } else { 8 - dx };
                if let (Some(x), Some(y)) = (x.checked_add_signed(dx), y.checked_add_signed(dy)) {
                    expected.push([y, tile, attributes ^ flags, x]);
                }
            }
            list.push(0x80);
            for (name, value) in [("sprite_x", x), ("sprite_y", y), ("sprite_flags", flags)] {
                harness.write(name, value).unwrap();
            }
            call_on(&mut harness, "metasprite_draw", &list, 0);
            call(&mut harness, "sprite_draw", [7, 0, 0]);
            expected.push([y, 7, flags, x]);
        }
        call(&mut harness, "sprites_end", [0; 3]);
        let oam = harness.read_bytes("oam", 256).unwrap();
        for (index, sprite) in oam.chunks(4).enumerate() {
            prop_assert!(sprite.starts_with(expected.get(index).map_or(&[0xFF], |used| used)));
        }
    }
}

/// The cost of a full queue is linear in its runs, so one long run or many short is the worst.
#[test]
fn a_full_queue_is_sent_within_vblank() {
    for length in [1, 2, 10, 49, 101] {
        let mut harness = with_screen_on();
        let fill = |harness: &mut Harness| {
            aim(harness, 0x2000);
            while !call_on(harness, "vram_copy", &[1; 101], length).carry {}
            assert!(call(harness, "vram_reserve", [length + 3, 0, 0]).carry);
            assert!(call(harness, "vram_begin", [length, 0, 0]).carry);
        };
        fill(&mut harness);
        call(&mut harness.clone(), "vram_flush", [0; 3]);

        harness.run_frames(1);
        harness.write("frame_ready", 1).unwrap();
        let console = harness.console_mut();
        let (vblank, mut last_write) = (console.cycles(), 0);
        while console.cycles() < vblank + 5000 {
            console.step_observed(|access| {
                if access.kind == AccessKind::Write && access.address & 0xE000 == 0x2000 {
                    last_write = access.cycle - vblank;
                }
            });
        }
        assert!((1500..=2200).contains(&last_write), "{last_write} cycles");
    }
}

#[test]
fn a_late_frame_is_counted_and_leaves_the_ppu_alone() {
    let mut harness = with_screen_on();
    aim(&mut harness, 0x2000);
    call(&mut harness, "vram_put", [9, 0, 0]);
    harness.write("lag_frames", 0).unwrap();
    harness.run_frames(4);
    assert_eq!(harness.read("lag_frames").unwrap(), 3);
    assert_eq!(video(&harness, 0x2000, 1), [0]);
}

#[test]
fn pads_read_right_beside_the_fastest_sample() {
    let mut harness = power_on(&support::link(
        "dmc",
        r#"
        .include "core.inc"
        .export play_sample
        .forceimport pads_read
        play_sample:
            lda #$4F        ; looping, at the highest rate
            sta APU_DMC
            lda #$1F
            sta APU_STATUS
            rts
        "#,
    ));
    harness.run_frames(4);
    call(&mut harness, "pads_read", [0; 3]);
    wait(&mut harness, "play_sample");

    let mut before = [0; 2];
    let mut cycles = std::collections::BTreeSet::new();
    for turn in 0..2000u32 {
        let pads = [(turn * 7 / 3) as u8, (turn * 11 / 5) as u8];
        let held = pads.map(Buttons::from_bits_retain);
        harness.hold(held);
        cycles.insert(call(&mut harness, "pads_read", [0; 3]).cycles);
        // The pad sends A first, which ends up in bit 7.
        let now = pads.map(u8::reverse_bits);
        assert_eq!(harness.read_bytes("pad_held", 2).unwrap(), now);
        let pressed = [now[0] & !before[0], now[1] & !before[1]];
        assert_eq!(harness.read_bytes("pad_pressed", 2).unwrap(), pressed);
        before = now;
    }
    let spread = cycles.last().unwrap() - cycles.first().unwrap();
    assert!(
        spread > 100,
        "no reading was ever spoilt, so nothing was shown"
    );
}

#[test]
fn numbers_have_leading_zeros_and_stop_at_nines() {
    let mut harness = started();
    for number in [0u16, 7, 10, 99, 100, 1234, 9999, 10000, 59999, 65535] {
        for digits in 1..=5u8 {
            aim(&mut harness, 0x2000);
            let [a, x] = number.to_le_bytes();
            call(&mut harness, "number_draw", [a, x, digits]);
            call(&mut harness, "vram_flush", [0; 3]);
            let shown = u32::from(number).min(10u32.pow(digits.into()) - 1);
            let width = usize::from(digits);
            let expected = format!("{shown:0width$}");
            assert_eq!(video(&harness, 0x2000, width), expected.as_bytes());
        }
    }
}

#[test]
fn text_and_pictures_land_where_they_are_aimed() {
    let mut harness = started();
    call(&mut harness, "vram_clear", [b'.', 0, 0]);
    aim(&mut harness, 0x2001);
    call_on(
        &mut harness,
        "text_draw",
        b"packmyboxwithfivedozenliquorjugs\0",
        0,
    );
    call(&mut harness, "vram_flush", [0; 3]);
    assert_eq!(
        video(&harness, 0x2000, 34),
        b".PACKMYBOXWITHFIVEDOZENLIQUORJUGS."
    );
    assert_eq!(video(&harness, 0x23BF, 2), [b'.', 0]);

    // Any 960 bytes make a whole screen; these are the program's.
    let tiles = harness.read_bytes("$80F0", 960).unwrap();
    for (name, value) in [
        ("picture_width", 32),
        ("picture_height", 30),
        ("picture_base", 3),
    ] {
        harness.write(name, value).unwrap();
    }
    aim(&mut harness, 0x2000);
    call(&mut harness, "picture_draw", [0xF0, 0x80, 0]);
    let expected: Vec<u8> = tiles.iter().map(|tile| tile.wrapping_add(3)).collect();
    assert_eq!(video(&harness, 0x2000, 960), expected);
}

#[test]
fn fades_pass_through_no_forbidden_colour() {
    let mut harness = with_screen_on();
    call_on(
        &mut harness,
        "palette_load",
        &[0x0F, 0x30, 0x2D, 0x16].repeat(8),
        0,
    );
    let steps = [
        [0x30, 0x2D, 0x16],
        [0x20, 0x1D, 0x06],
        [0x10, 0x0F, 0x0F],
        [0x00, 0x0F, 0x0F],
    ];
    for (darkness, expected) in (0..).zip(steps) {
        call(&mut harness, "palette_show", [darkness, 0, 0]);
        wait(&mut harness, "frame_wait");
        assert_eq!(harness.console().ppu().palette_ram()[29..], expected);
    }
    wait(&mut harness, "screen_fade_out");
    assert_eq!(harness.console().ppu().palette_ram(), [0x0F; 32]);
    wait(&mut harness, "screen_fade_in");
    assert_eq!(harness.console().ppu().palette_ram()[1..4], steps[0]);
}
