//! The colours and tiles of backgrounds.
//!
//! On mapper 0 all backgrounds share one pattern table. With tiles in RAM each has its own.

use std::path::Path;

use super::listing::{Listing, Place};
use crate::art::{ColourMap, Palettes, Tiles};
use crate::project::mapper::Mapper;
use crate::project::options::Options;
use crate::project::{Error, Result};

type Tile = [u8; 16];

/// Tile 1 of a game with a status bar, for `stream.s`: a line in the font's colour, and its shadow.
const RULE: Tile = [0, 0, 0, 0, 0, 0, 0xFF, 0xFF, 0, 0, 0, 0, 0, 0, 0xFF, 0];
const FONT: std::ops::Range<usize> = 0x20..0x60;
const TABLE: usize = 256;
const PALETTE_OF_FOUR: u8 = 0b0101_0101;

/// The tiles of a pattern table, but for the font's. Tile 0 is blank.
#[derive(Clone, Debug)]
struct Patterns(Vec<Tile>);

impl Patterns {
    fn number(&mut self, tile: Tile) -> Option<u8> {
        let found = self.0.iter().position(|known| *known == tile);
        let index = found.unwrap_or_else(|| {
            self.0.push(tile);
            self.0.len() - 1
        });
        let skipped = if index < FONT.start { 0 } else { FONT.len() };
        (index + skipped).try_into().ok()
    }

    /// The bytes below the font, and above it.
    fn halves(&self) -> (&[u8], &[u8]) {
        let (low, high) = self.0.split_at(self.0.len().min(FONT.start));
        (low.as_flattened(), high.as_flattened())
    }
}

pub(super) struct Sceneries<'a> {
    options: &'a Options,
    pub(super) colours: &'a ColourMap,
    sprite_palettes: Palettes,
    /// The table that the game starts with.
    first: Patterns,
    most_tiles: usize,
}

impl<'a> Sceneries<'a> {
    pub(super) fn new(
        options: &'a Options,
        colours: &'a ColourMap,
        sprite_palettes: Palettes,
    ) -> Self {
        let mut first = Patterns(vec![Tile::default()]);
        first.0.extend(options.status_bar.then_some(RULE));
        Self {
            options,
            colours,
            sprite_palettes,
            first,
            most_tiles: 0,
        }
    }

    /// The one that `nestegg.toml` asks for.
    pub(super) fn backdrop(&self) -> Option<u8> {
        self.options.backdrop
    }

    /// Lists a background's colours and tiles, and changes `numbers` from places among `tiles` to
    /// places in the pattern table. Returns the lines of its `Scenery`. If it fails, nothing is listed.
    pub(super) fn list<'n>(
        &mut self,
        (file, label): (&Path, &str),
        (palettes, tiles): (&Palettes, &Tiles),
        numbers: impl Iterator<Item = &'n mut u8>,
        listing: &mut Listing,
    ) -> Result<String> {
        let mut patterns = self.first.clone();
        let is_shared = self.options.mapper == Mapper::Nrom;
        for number in numbers {
            let tile = tiles.chr().as_chunks().0.get(usize::from(*number));
            let missing = || {
                Error::unsuited(
                    file,
                    format!("it uses tile {number}, past the end of its .chr"),
                )
            };
            let placed = patterns.number(*tile.ok_or_else(missing)?);
            *number = placed.ok_or_else(|| too_many_tiles(file, is_shared))?;
        }
        let count = FONT.end + patterns.0.len().saturating_sub(FONT.start);
        let place = listing.place(file, count * size_of::<Tile>())?;
        self.most_tiles = self.most_tiles.max(patterns.0.len() + FONT.len());

        listing.go_to(Place::Fixed);
        listing.blob(
            &format!("colours_of_{label}"),
            palettes.with_sprites(&self.sprite_palettes),
        );
        if is_shared {
            self.first = patterns;
            return Ok(format!(
                "    .addr colours_of_{label}, 0\n    .byte BANK_NONE, 0"
            ));
        }
        let (low, high) = patterns.halves();
        let mut low = low.to_vec();
        low.resize(FONT.start * size_of::<Tile>(), 0);
        listing.go_to(place);
        listing.blob(&format!("tiles_of_{label}"), low);
        list_font(listing);
        listing.blob(&format!("high_tiles_of_{label}"), high);
        let (bank, count) = (place.bank(), count % TABLE);
        Ok(format!(
            "    .addr colours_of_{label}, tiles_of_{label}\n    .byte {bank}, {count}"
        ))
    }

    /// Lists the table that the game starts with. Returns how many tiles the fullest table has.
    pub(super) fn finish(self, listing: &mut Listing) -> usize {
        let (low, high) = self.first.halves();
        listing.segment("BG_LOW");
        listing.blob("low_tiles", low);
        listing.segment("FONT");
        list_font(listing);
        listing.segment("BG");
        listing.blob("high_tiles", high);
        self.most_tiles
    }
}

/// The project's own `art/font.png` is found before the library's.
fn list_font(listing: &mut Listing) {
    let size = FONT.len() * size_of::<Tile>();
    listing.line(":   .incbin \"font.chr\"");
    listing.line(format_args!(
        "    .assert * - :- = {size}, error, \"art/font.png must have 64 tiles, from space to underscore\""
    ));
}

fn too_many_tiles(file: &Path, is_shared: bool) -> Error {
    let room = TABLE - FONT.len();
    let problem = if is_shared {
        format!(
            "with this, the tilesets and screens need over {room} different 8x8 tiles, which is \
             all that mapper 0 has beside the font; with `mapper = 30` each has that many"
        )
    } else {
        format!("it needs over {room} different 8x8 tiles, which is all that fit beside the font")
    };
    Error::unsuited(file, problem)
}

/// A palette's number as an attribute byte with it in every quarter.
pub(super) fn attributes(palette: u8) -> u8 {
    palette * PALETTE_OF_FOUR
}
