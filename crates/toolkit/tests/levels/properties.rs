//! Random grids through every writer and back, and random damage through every reader.

use std::fs;

use nestegg_toolkit::level::{Document, Encoding, Format, Level, Metatiles, Numbers, Size};
use nestegg_toolkit::pack::{Bits, unpack};
use nestegg_toolkit::rle;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::linked::link;
use crate::maps::saved_maps;
use crate::{csv, level, options, padded, plain, seeded};

#[derive(Clone, Debug)]
struct Case {
    cells: Vec<u8>,
    room: Size,
    across: usize,
    bits: Option<Bits>,
    rle: bool,
}

impl Case {
    fn convert(&self) -> Level {
        let options = options(|o| {
            o.numbers = Numbers::Ids;
            o.rooms = Some(self.room);
            o.encoding = self.bits.map_or(Encoding::Bytes, Encoding::Packed);
            o.rle = self.rle;
        });
        level(csv(&self.cells, self.room.width * self.across), &options)
    }

    fn decode(&self, bytes: &[u8]) -> Vec<u8> {
        let bytes = if self.rle {
            rle::decode(bytes).unwrap()
        } else {
            bytes.to_vec()
        };
        self.bits.map_or_else(
            || bytes.clone(),
            |bits| unpack(&bytes, self.room.width, bits),
        )
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let bits = select(&[None, Some(Bits::One), Some(Bits::Two), Some(Bits::Four)][..]);
    (
        1..20_usize,
        1..12_usize,
        1..4_usize,
        1..3_usize,
        bits,
        any::<bool>(),
    )
        .prop_flat_map(|(width, height, across, down, bits, rle)| {
            let cell = prop_oneof![Just(0), 0..=bits.map_or(255, Bits::max_value)];
            let room = Size::new(width, height);
            vec(cell, width * height * across * down).prop_map(move |cells| Case {
                cells,
                room,
                across,
                bits,
                rle,
            })
        })
}

/// The bytes of each array in generated source.
fn arrays(source: &str) -> Vec<Vec<u8>> {
    let mut arrays = vec![Vec::new()];
    for line in source.lines() {
        let numbers = line
            .trim()
            .trim_start_matches(".db ")
            .trim_start_matches(".byte ");
        let number = |text: &str| {
            text.strip_prefix('$')
                .map_or_else(|| text.parse(), |hex| u8::from_str_radix(hex, 16))
        };
        match numbers
            .split_terminator(',')
            .map(number)
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(bytes) => arrays.last_mut().unwrap().extend(bytes),
            Err(_) => arrays.push(Vec::new()),
        }
    }
    arrays.retain(|array| !array.is_empty());
    arrays
}

const PIECES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "-1",
    "300",
    "A",
    "B",
    "x",
    ",",
    ",",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\n",
    "\r",
    "\"",
    "# ",
    ".0",
    "\u{E9}",
    "<",
    ">",
    "/",
    "{",
    "]",
    "4294967295",
    "tl",
    "sep=",
];

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn every_writer_and_packing_comes_back(case in cases()) {
        let level = case.convert();
        let written = |format| Document::data([&level], format).unwrap().to_bytes();
        let Size { width, height } = case.room;
        for format in [Format::C, Format::Ca65, Format::Asm6, Format::Nesasm] {
            let rooms = arrays(&String::from_utf8(written(format)).unwrap());
            prop_assert_eq!(rooms.concat(), written(Format::Bin));
            let rooms: Vec<_> = rooms.iter().map(|room| case.decode(room)).collect();
            let mut cells = Vec::new();
            for band in rooms.chunks(case.across) {
                for y in 0..height {
                    cells.extend(band.iter().flat_map(|room| &room[y * width..][..width]).copied());
                }
            }
            prop_assert_eq!(&cells, &case.cells);
        }
    }

    #[test]
    fn long_runs_come_back(runs in vec((any::<u8>(), 1..600_usize), 0..8)) {
        let data: Vec<_> = runs.into_iter().flat_map(|(byte, count)| vec![byte; count]).collect();
        prop_assert_eq!(rle::decode(&rle::encode(&data).unwrap()).unwrap(), data);
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn random_levels_link_to_their_bytes(case in cases()) {
        let levels = [case.convert()];
        for format in [Format::C, Format::Ca65] {
            prop_assert!(link(&levels, format).starts_with(levels[0].bytes()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_panics(pieces in vec(select(PIECES), 0..40)) {
        let text = pieces.concat();
        let _ = Metatiles::parse("table", text.as_bytes());
        for options in [plain(), padded(4, 4), options(|o| o.rulers = true)] {
            if let Ok(level) = Level::parse("level", text.as_bytes(), &options) {
                prop_assert_eq!(level.bytes().len(), level.size().width * level.size().height);
            }
        }
    }

    #[test]
    fn no_damage_to_a_map_panics(file in select(saved_maps()), edits in vec((any::<Index>(), 0..3_usize, select(PIECES)), 1..4)) {
        let mut map = fs::read(file).unwrap();
        for (index, removed, piece) in edits {
            let start = index.index(map.len() - removed);
            map.splice(start..start + removed, piece.bytes());
        }
        if let Ok(level) = Level::parse("level", &map, &plain()) {
            prop_assert_eq!(level.bytes().len(), level.size().width * level.size().height);
        }
    }
}
