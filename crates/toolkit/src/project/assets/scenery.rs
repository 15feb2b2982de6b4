//! The colours and tiles of backgrounds, and `screens/`.
//!
//! On mapper 0 all backgrounds share one pattern table. With tiles in RAM each has its own.

use std::cmp::Reverse;
use std::path::Path;

use nestegg_ppu::Palette;

use super::listing::{Listing, Place};
use crate::art::{Image, Palettes, Screen, Tiles};
use crate::nametable;
use crate::project::folder::has_extension;
use crate::project::mapper::Mapper;
use crate::project::options::Options;
use crate::project::{Error, MAX_FILE_SIZE, Result};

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
    sprite_palettes: Palettes,
    /// The table that the game starts with.
    first: Patterns,
    most_tiles: usize,
}

impl<'a> Sceneries<'a> {
    pub(super) fn new(options: &'a Options, sprite_palettes: Palettes) -> Self {
        let mut first = Patterns(vec![Tile::default()]);
        first.0.extend(options.status_bar.then_some(RULE));
        Self {
            options,
            sprite_palettes,
            first,
            most_tiles: 0,
        }
    }

    pub(super) fn fit(&self, image: &Image) -> Result<Palettes> {
        Ok(Palettes::for_backgrounds(&[image], self.options.backdrop)?)
    }

    /// Lists a background's colours and tiles, and changes `numbers` from places among `tiles` to
    /// places in the pattern table. Returns the lines of its `Scenery`.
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
        let count = FONT.end + high.len() / size_of::<Tile>();
        let place = listing.place(file, count * size_of::<Tile>())?;
        listing.go_to(place);
        listing.blob(&format!("tiles_of_{label}"), low);
        list_font(listing);
        listing.blob(&format!("high_tiles_of_{label}"), high);
        let (bank, count) = (place.bank(), count % TABLE);
        Ok(format!(
            "    .addr colours_of_{label}, tiles_of_{label}\n    .byte {bank}, {count}"
        ))
    }

    pub(super) fn list_screen(&mut self, file: &Path, listing: &mut Listing) -> Result<()> {
        listing.depends_on([file]);
        let (screen, palettes, tiles) = if has_extension(file, "nam") {
            open_nexxt(file, listing)?
        } else {
            let (image, mut tiles) = (Image::open(file)?, Tiles::default());
            let palettes = self.fit(&image)?;
            (image.screen(&palettes, &mut tiles)?, palettes, tiles)
        };
        let label = format!("screen_{}", super::name_of(file));
        let mut bytes = *screen.bytes();
        let numbers = bytes[..nametable::ATTRIBUTES].iter_mut();
        let scenery = self.list((file, &label), (&palettes, &tiles), numbers, listing)?;

        let place = listing.place(file, bytes.len())?;
        listing.go_to(place);
        listing.blob(&format!("nametable_of_{label}"), bytes);
        listing.go_to(Place::Fixed);
        listing.export(&label, "const unsigned char");
        let bank = place.bank();
        listing.line(format_args!(
            "{scenery}\n    .addr nametable_of_{label}\n    .byte {bank}"
        ));
        Ok(())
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

/// A `.nam`, with the `.pal` and `.chr` of the same name.
fn open_nexxt(file: &Path, listing: &mut Listing) -> Result<(Screen, Palettes, Tiles)> {
    let [pal, chr] = ["pal", "chr"].map(|extension| file.with_extension(extension));
    listing.depends_on([&pal, &chr]);
    // One of 8 KiB has the sprites in its second half.
    let first_table = |chr: &[u8]| Tiles::from_chr(chr.get(..0x1000).unwrap_or(chr));
    Ok((
        crate::reads::parse(file, MAX_FILE_SIZE, Screen::from_nam)?,
        crate::reads::parse(pal, MAX_FILE_SIZE, Palettes::from_pal)?,
        crate::reads::parse(chr, MAX_FILE_SIZE, first_table)?,
    ))
}

/// A palette's number as an attribute byte with it in every quarter.
pub(super) fn attributes(palette: u8) -> u8 {
    palette * PALETTE_OF_FOUR
}

/// The palette in which the font's letters stand out most from their shadow and the backdrop.
pub(super) fn text_palette(palettes: &Palettes) -> u8 {
    let (colours, rgb) = (palettes.bytes(), Palette::default());
    let light = |entry: u8| {
        let [red, green, blue] = rgb.rgb(colours[usize::from(entry)]).map(u32::from);
        3 * red + 6 * green + blue
    };
    let clarity = |&palette: &u8| {
        let against = |entry| light(4 * palette + 3).abs_diff(light(4 * palette + entry));
        Reverse(against(0) + against(1))
    };
    (0..4).min_by_key(clarity).unwrap_or_default()
}
