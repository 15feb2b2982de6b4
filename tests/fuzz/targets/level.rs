//! Any file, as a level, a tileset, a metatile table or an RLE stream, is refused with a message
//! or converts.
//!
//! An input is three bytes of options, and then the file.
#![no_main]

use std::hint::black_box;
use std::{fs, str};

use libfuzzer_sys::fuzz_target;
use nestegg_fuzz::{accepted, fixtures, seed};
use nestegg_toolkit::level::{
    Classes, Document, Encoding, Format, IdMap, Level, Metatiles, Numbers, Options, Size,
};
use nestegg_toolkit::pack::Bits;
use nestegg_toolkit::rle;
use tempfile::NamedTempFile;

/// Larger levels are read, but writing them would take most of the time.
const MOST_CELLS_WRITTEN: usize = 1 << 12;
const FORMATS: [Format; 5] = [
    Format::C,
    Format::Ca65,
    Format::Asm6,
    Format::Nesasm,
    Format::Bin,
];

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let tiled = fixtures("crates/toolkit/tests", &["csv", "tmx", "tmj", "tsx", "tsj"]);
    let files = tiled.into_iter().chain(fixtures("homebrew", &["csv"]));
    files.map(|file| [vec![0; 3], file].concat())
}

fn choose<T, const N: usize>(choices: [T; N], number: u8) -> T {
    choices.into_iter().nth(usize::from(number) % N).unwrap()
}

fn options([reading, shape, storing]: [u8; 3], metatiles: Metatiles) -> Options {
    let size = Size::new(usize::from(shape & 7) + 1, usize::from(shape >> 3 & 3) + 1);
    let map = Classes::Map("0-3=1,7=2".parse().unwrap());
    let mut options = Options::default();
    options.numbers = choose(
        [Numbers::Unstated, Numbers::Ids, Numbers::Gids],
        reading & 3,
    );
    options.classes = choose([Classes::Ids, Classes::PlusOne, map], reading >> 2 & 3);
    options.layer = choose([None, Some("1"), Some("a/b")], reading >> 4 & 3).map(String::from);
    options.rulers = reading & 0x40 != 0;
    options.empty = (reading & 0x80 != 0).then_some(0);
    options.size = choose([None, Some(Size::ROOM), Some(size)], shape >> 5 & 3);
    options.pad = shape & 0x80 != 0;
    options.rooms = choose([None, Some(Size::ROOM), Some(size)], storing & 3);
    options.rle = storing & 4 != 0;
    options.encoding = match storing >> 3 & 7 {
        bits @ 1..=3 => Encoding::Packed(choose([Bits::One, Bits::Two, Bits::Four], bits)),
        4 => Encoding::Nametable(metatiles),
        _ => Encoding::Bytes,
    };
    options
}

fn convert(file: &[u8], options: &Options) -> Option<()> {
    let level = accepted(Level::parse("level.csv", file, options))?;
    assert_eq!(
        level.cells().len(),
        level.size().width * level.size().height
    );
    if level.cells().len() <= MOST_CELLS_WRITTEN {
        let notes: String = level.notes().iter().map(ToString::to_string).collect();
        black_box((notes, level.sketch()));
        let format = choose(FORMATS, file.len() as u8);
        accepted(Document::data([&level], format))?.to_bytes();
        accepted(Document::header([&level], format))?.to_bytes();
    }
    Some(())
}

/// The tileset is always named here, so that a map cannot name a file for the fuzzer to open.
fn convert_with_tileset(tileset: &[u8], mut options: Options) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, tileset).unwrap();
    options.classes = Classes::Property("solid".to_owned());
    options.tileset = Some(file.path().to_owned());
    convert(b"0,1\n2,3\n", &options);
}

fn read(input: &[u8]) -> Option<()> {
    let (&settings, file) = input.split_first_chunk()?;
    let metatiles = accepted(Metatiles::parse("metatiles.csv", file))
        .unwrap_or_else(|| Metatiles::parse("plain.csv", b"0,0,0,0,0\n1,2,3,4,3\n").unwrap());
    let options = options(settings, metatiles);
    convert(file, &options);
    if settings[2] >= 0xC0 {
        convert_with_tileset(file, options);
    }

    accepted(rle::decode(file.get(..64).unwrap_or(file)));
    if let Some(stream) = accepted(rle::encode(file)) {
        assert_eq!(rle::decode(&stream).as_deref(), Ok(file));
    }
    let text = str::from_utf8(file).ok()?.lines().next()?;
    accepted(text.parse::<Size>());
    accepted(text.parse::<IdMap>());
    accepted(IdMap::solid(text)).map(drop)
}

fuzz_target!(init: seed("level", seeds()), |input: &[u8]| {
    read(input);
});
