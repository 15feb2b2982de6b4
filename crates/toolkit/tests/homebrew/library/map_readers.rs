//! `packed.s` and `rle.s` read back what the toolkit packs.

use std::iter;
use std::sync::LazyLock;

use nestegg_romtest::{Args, Harness};
use nestegg_toolkit::pack::{Bits, pack};
use nestegg_toolkit::rle;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{self, call, power_on, seeded};

// In the cartridge's RAM, since the console's is too small. Neither starts on a page.
const DATA: u16 = 0x60F3;
const TARGET: u16 = 0x70FA;
const UNTOUCHED: u8 = 0xA5;

static FRESH: LazyLock<Harness> = LazyLock::new(|| {
    let source = ".forceimport packed_open, rle_open\n";
    let mut harness = power_on(&support::link("map-readers", source));
    harness.run_frames(5); // past the PPU's warm-up
    harness
});

fn pointer(address: u16, y: u8) -> [u8; 3] {
    let [low, high] = address.to_le_bytes();
    [low, high, y]
}

fn holding(data: &[u8]) -> Harness {
    let mut harness = FRESH.clone();
    harness.write_bytes(&format!("${DATA:X}"), data).unwrap();
    harness
}

fn opened_rle(data: &[u8]) -> Harness {
    let mut harness = holding(&rle::encode(data).unwrap());
    call(&mut harness, "rle_open", pointer(DATA, 0));
    harness
}

fn opened_packed(cells: &[u8], width: u8, bits: Bits) -> Harness {
    let mut harness = holding(&pack(cells, width.into(), bits).unwrap());
    harness.write("packed_width", width).unwrap();
    call(&mut harness, "packed_open", pointer(DATA, bits as u8));
    harness
}

/// Checks that the routine writes `expected` and no more, and returns its cycles.
fn unpack(harness: &mut Harness, routine: &str, y: u8, expected: &[u8]) -> usize {
    let target = format!("${TARGET:X}");
    let length = expected.len() + 1;
    harness
        .write_bytes(&target, &vec![UNTOUCHED; length])
        .unwrap();
    let [a, x, y] = pointer(TARGET, y);
    let returned = harness.call(
        routine,
        Args {
            a,
            x,
            y,
            ..Args::default()
        },
    );
    let written = harness.read_bytes(&target, length).unwrap();
    assert_eq!(written, [expected, &[UNTOUCHED]].concat());
    returned.unwrap().cycles as usize
}

/// Lone bytes, short runs, and runs too long for one count.
fn runs() -> impl Strategy<Value = Vec<u8>> {
    let length = prop_oneof![8 => 1..4usize, 1 => 250..520usize];
    vec((prop_oneof![0..4u8, any::<u8>()], length), 0..40).prop_map(|runs| {
        let bytes = runs
            .into_iter()
            .flat_map(|(byte, n)| iter::repeat_n(byte, n));
        bytes.take(1500).collect()
    })
}

fn maps() -> impl Strategy<Value = (Bits, u8, Vec<u8>)> {
    let bits = prop_oneof![Just(Bits::One), Just(Bits::Two), Just(Bits::Four)];
    let sizes = prop_oneof![
        Just((16, 15)),
        (1..=20u8, 1..=20usize),
        (128..=255u8, 1..=15usize),
        (1..=9u8, 200..=255usize),
    ];
    (bits, sizes).prop_flat_map(|(bits, (width, height))| {
        let cells = vec(0..=bits.max_value(), usize::from(width) * height);
        (Just(bits), Just(width), cells)
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rle_is_read_a_byte_at_a_time(data in runs()) {
        let mut harness = opened_rle(&data);
        for expected in data.into_iter().map(Some).chain([None; 3]) {
            let next = call(&mut harness, "rle_next", [0, 0, 77]);
            prop_assert_eq!((!next.carry).then_some(next.a), expected);
            prop_assert_eq!(next.y, 77);
        }
    }

    #[test]
    fn rle_unpacks_into_ram(data in runs()) {
        let cycles = unpack(&mut opened_rle(&data), "rle_unpack", 0, &data);
        prop_assert!(cycles <= 120 + 70 * data.len(), "{} cycles", cycles);
    }

    #[test]
    fn packed_cells_are_read_in_place((bits, width, cells) in maps(), picks in vec(any::<usize>(), 40)) {
        let mut harness = opened_packed(&cells, width, bits);
        for index in picks.into_iter().map(|pick| pick % cells.len()).chain([cells.len() - 1]) {
            let (column, row) = (index % usize::from(width), index / usize::from(width));
            let cell = call(&mut harness, "packed_cell", [0, column as u8, row as u8]);
            prop_assert_eq!((cell.a, cell.zero), (cells[index], cells[index] == 0));
        }
    }

    #[test]
    fn packed_maps_unpack_into_ram((bits, width, cells) in maps()) {
        let height = cells.len() / usize::from(width);
        let mut harness = opened_packed(&cells, width, bits);
        let cycles = unpack(&mut harness, "packed_unpack", height as u8, &cells);
        prop_assert!(cycles <= 50 + 30 * height + 95 * cells.len(), "{} cycles", cycles);
    }
}

/// Runs of three are the slowest data: each has a count to read, and few bytes to show for it.
fn slowest_rle(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index / 3 % 7) as u8).collect()
}

#[test]
fn a_room_unpacks_within_the_stated_cycles() {
    let mut harness = opened_rle(&slowest_rle(240));
    call(&mut harness, "rle_unpack", pointer(TARGET, 0));
    let mut harness = opened_packed(&[15; 240], 16, Bits::Four);
    call(&mut harness, "packed_unpack", pointer(TARGET, 15));
}

#[test]
fn rle_unpacks_into_a_nametable() {
    let nametable = slowest_rle(1024);
    let mut harness = opened_rle(&nametable);
    call(&mut harness, "vram_clear", [0; 3]); // leaves the PPU's address at $2400
    call(&mut harness, "rle_to_vram", [0; 3]);
    let shown = (0x2400..0x2800).map(|address| harness.console().peek_video(address));
    assert_eq!(shown.collect::<Vec<_>>(), nametable);
}
