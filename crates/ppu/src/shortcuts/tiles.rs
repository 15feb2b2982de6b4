//! Looking tiles up in the bus's pages, without fetching them.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64};

use crate::background::{EACH_BYTE, tile_pixels};
use crate::frame::{COLUMNS, DecodedTiles, Names};
use crate::scroll::Scroll;
use crate::sprites::Sprite;
use crate::{Control, Substitution, Tile, VideoBus, vector};

type Page = [u8; 1024];

/// The numbers of the tiles that [`WatchedReads::LatchTiles`](crate::WatchedReads) names.
pub(super) const LATCH_TILES: [u8; 2] = [0xFD, 0xFE];

/// The background, as its fetches would find it.
pub(super) struct Tiles<'a, B> {
    pub(super) patterns: [&'a Page; 4],
    nametables: [&'a Page; 4],
    /// The bus, if it has tiles of its own.
    substitutes: Option<&'a B>,
}

impl<'a, B: VideoBus> Tiles<'a, B> {
    #[inline(always)]
    pub(super) fn new(bus: &'a B, control: Control) -> Option<Self> {
        let pages = bus.pages()?;
        let tables = pages.as_chunks().0;
        Some(Self {
            patterns: tables[usize::from(control.background_table() != 0)],
            nametables: tables[2],
            substitutes: (bus.substitution() != Substitution::None).then_some(bus),
        })
    }

    #[inline(always)]
    fn nametable(&self, address: u16) -> &'a Page {
        self.nametables[usize::from(address) / 1024 % 4]
    }

    #[inline(always)]
    fn pattern(&self, number: u8) -> &'a [u8; 16] {
        &self.patterns[usize::from(number / 64)].as_chunks().0[usize::from(number % 64)]
    }

    #[inline(always)]
    fn number(&self, scroll: Scroll) -> u8 {
        self.nametable(scroll.v)[usize::from(scroll.v) % 1024]
    }

    /// The tile at `scroll`, when it is fetched for this `column` of this `line`.
    #[inline(always)]
    pub(super) fn at(&self, scroll: Scroll, line: u8, column: u8) -> Tile<'a> {
        if let Some(bus) = self.substitutes
            && let Some(tile) = bus.substitute_tile(scroll.tile_address(), line, column)
        {
            return tile;
        }
        let attribute = self.nametable(scroll.v)[usize::from(scroll.attribute_address()) % 1024];
        Tile {
            pattern: self.pattern(self.number(scroll)),
            palette: scroll.palette_from(attribute),
            row: None,
        }
    }

    /// The `N` bytes around `address` in its nametable, and the same of the one beside it.
    #[inline(always)]
    fn side_by_side<const N: usize>(&self, address: u16) -> [&'a [u8; N]; 2] {
        let chunk = usize::from(address) % 1024 / N;
        [
            &self.nametable(address).as_chunks().0[chunk],
            &self.nametable(address ^ 0x400).as_chunks().0[chunk],
        ]
    }

    /// How many tiles from `scroll` on are none of the [`LATCH_TILES`], up to 64.
    #[inline(always)]
    pub(super) fn before_latch_tile(&self, scroll: Scroll) -> usize {
        let numbers = self.side_by_side::<32>(scroll.v).map(|row| *row);
        let found = dispatch!(vector::level(), simd => {
            let numbers = u8x64::from_slice(simd, numbers.as_flattened());
            (numbers.simd_eq(LATCH_TILES[0]) | numbers.simd_eq(LATCH_TILES[1])).to_bitmask()
        });
        found
            .rotate_right(scroll.coarse_x().into())
            .trailing_zeros() as usize
    }

    /// One line of the tiles from `scroll` on, the first of which is for this line and column.
    #[inline(always)]
    pub(super) fn decode_line(
        &self,
        mut scroll: Scroll,
        (line, first): (u8, u8),
        out: &mut [[u8; 8]],
    ) {
        let row = usize::from(scroll.fine_y());
        let Some(names) = self.names(scroll) else {
            for (out, column) in out.iter_mut().zip(first..) {
                let tile = self.at(scroll, line, column);
                let [low, high] = tile.planes(row as u16);
                *out = tile_pixels(low, high, tile.palette).to_le_bytes();
                scroll.next_tile();
            }
            return;
        };
        let attributes = names.attributes.to_le_bytes();
        for (out, column) in out.iter_mut().zip(usize::from(names.coarse_x)..64) {
            let pattern = self.pattern(names.numbers[column / 32][column % 32]);
            let palette = attributes[column / 4] >> (column & 2);
            *out = tile_pixels(pattern[row], pattern[row + 8], palette).to_le_bytes();
        }
    }

    /// What decides the tiles of a line that starts at `scroll`, unless the bus has a say.
    #[inline(always)]
    pub(super) fn names(&self, scroll: Scroll) -> Option<Names<'a>> {
        let [left, right] = self.side_by_side(scroll.attribute_address());
        // An attribute byte covers four rows, two with each half.
        let shift = (scroll.coarse_y() & 2) * 2;
        let half =
            |bytes: &[u8; 8]| u128::from(u64::from_le_bytes(*bytes) >> shift & (EACH_BYTE * 0x0F));
        self.substitutes.is_none().then_some(Names {
            numbers: self.side_by_side(scroll.v),
            attributes: half(left) | half(right) << 64,
            coarse_x: scroll.coarse_x(),
        })
    }

    /// Puts the tiles of a `line` that starts at `scroll` in `decoded`, and returns whether that
    /// changed it.
    #[inline(always)]
    pub(super) fn decode<S: Simd>(
        &self,
        simd: S,
        mut scroll: Scroll,
        line: u8,
        decoded: &mut DecodedTiles,
    ) -> bool {
        let Some(names) = self.names(scroll) else {
            let (mut patterns, mut palettes) = ([&[0; 16]; COLUMNS], [0; 64]);
            for column in 0..COLUMNS {
                let tile = self.at(scroll, line, column as u8);
                (patterns[column], palettes[column]) = (tile.pattern, tile.palette & 3);
                scroll.next_tile();
            }
            return decoded.set(simd, |column| patterns[column], &palettes);
        };

        // Half an attribute byte covers four columns, two with each pair of bits.
        let attributes =
            u8x64::block_splat(u8x16::from_slice(simd, &names.attributes.to_le_bytes()));
        let columns = u8x64::from_fn(simd, |column| column.min(COLUMNS - 1) as u8) + names.coarse_x;
        let attributes = attributes.swizzle_dyn_within_blocks(columns >> 2);
        let palettes = (columns & 2).simd_eq(0).select(attributes, attributes >> 2) & 3;
        let numbers = [*names.numbers[0], *names.numbers[1]];
        let numbers = &numbers.as_flattened()[usize::from(names.coarse_x % 32)..];
        decoded.set(
            simd,
            |column| self.pattern(numbers[column]),
            &palettes.to_array(),
        )
    }
}

/// The sprites' patterns, as their fetches would find them.
#[derive(Clone, Copy)]
pub(super) struct SpritePatterns<'a> {
    pages: [&'a Page; 8],
    control: Control,
}

impl<'a> SpritePatterns<'a> {
    #[inline(always)]
    pub(super) fn new(bus: &'a impl VideoBus, control: Control) -> Option<Self> {
        let pages = bus.sprite_pages()?;
        Some(Self { pages, control })
    }

    /// The pattern that holds the row which is fetched on `line`, and that row.
    #[inline(always)]
    pub(super) fn at(&self, sprite: Sprite, line: u16) -> (&'a [u8; 16], usize) {
        let address = usize::from(sprite.pattern_address(line, self.control));
        let page = self.pages[address / 1024 % 8];
        (&page.as_chunks().0[address / 16 % 64], address % 8)
    }

    /// The low and high plane that are fetched on `line`.
    #[inline(always)]
    pub(super) fn planes(&self, sprite: Sprite, line: u16) -> [u8; 2] {
        let (pattern, row) = self.at(sprite, line);
        [pattern[row], pattern[row + 8]]
    }
}
