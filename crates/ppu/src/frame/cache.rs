//! What the picture was drawn from, so that lines whose inputs are the same can stay as they are.
//!
//! The inputs are copied, and compared byte for byte in each frame. So nothing has to tell the cache
//! of a write, a bank switch or a loaded state, and it is no part of the hardware's state.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::Lines;
use crate::sprites::Sprite;
use crate::{Mask, vector};

/// The tiles that can show on one line.
pub(crate) const COLUMNS: usize = 33;
/// The rows of tiles that can show in one picture.
const BANDS: usize = 31;

/// What the nametables hold for a row of tiles across the screen.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    /// The row in the nametable that it starts in, then in the one beside it.
    pub(crate) numbers: [&'a [u8; 32]; 2],
    /// The same for their attribute bytes, less the bits of other rows.
    pub(crate) attributes: u128,
    pub(crate) coarse_x: u8,
}

/// A copy of [`Names`], with the edition of the pattern table.
#[derive(Clone)]
struct Source {
    numbers: [[u8; 32]; 2],
    attributes: u128,
    coarse_x: u8,
    edition: u64,
}

impl Source {
    #[inline(always)]
    fn new(names: Names<'_>, edition: u64) -> Self {
        Self {
            numbers: [*names.numbers[0], *names.numbers[1]],
            attributes: names.attributes,
            coarse_x: names.coarse_x,
            edition,
        }
    }

    /// It compares in place, as loading a vector from a copy that has just been made stalls.
    #[inline(always)]
    fn is(&self, names: Names<'_>, edition: u64) -> bool {
        (self.attributes, self.coarse_x, self.edition)
            == (names.attributes, names.coarse_x, edition)
            && self.numbers[0] == *names.numbers[0]
            && self.numbers[1] == *names.numbers[1]
    }
}

/// What decides the look of a line, besides its tiles and sprites.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Style {
    pub(crate) fine_x: u8,
    pub(crate) mask: Mask,
    pub(crate) palette: [u8; 32],
}

/// Eight lines of the picture that show one row of tiles.
#[derive(Clone)]
struct Band {
    /// Its last line, which may lie below the picture.
    bottom: u16,
    style: Style,
    /// What `tiles` was last checked against.
    source: Option<Source>,
    tiles: DecodedTiles,
}

/// These stay good while the picture scrolls by less than a tile, and when banks change under
/// other tiles.
#[derive(Clone)]
pub(crate) struct DecodedTiles {
    patterns: [[u8; 16]; COLUMNS],
    palettes: [u8; 64],
    pixels: [[u8; COLUMNS * 8]; 8],
}

/// The patterns and sprites that were last drawn.
#[repr(C, align(64))]
struct Copies {
    table: [[u8; 1024]; 4],
    oam: [u8; 256],
    heights: [u8; 64],
    sprite_patterns: [[[u8; 16]; 2]; 64],
    /// Those patterns, decoded.
    sprite_pixels: [[[u8; 64]; 2]; 64],
}

pub(crate) struct Cache {
    /// Filled on first use, so that a frame that is only a copy costs little.
    bands: Vec<Band>,
    copies: Box<Copies>,
    /// Counts the changes of the background's pattern table.
    edition: u64,
}

impl Cache {
    pub(super) fn new() -> Self {
        Self {
            bands: Vec::with_capacity(BANDS),
            copies: Box::new(Copies {
                table: [[0; _]; _],
                oam: [0xFF; _],
                heights: [0; _],
                sprite_patterns: [[[0; _]; _]; _],
                sprite_pixels: [[[0; _]; _]; _],
            }),
            edition: 0,
        }
    }

    /// The sprites that the shown lines have on them.
    #[inline]
    pub(crate) fn oam(&self) -> &[u8; 256] {
        &self.copies.oam
    }

    /// Takes a sprite as it is now. If it has changed, its old and new lines are no longer shown.
    #[inline(always)]
    pub(crate) fn set_sprite<S: Simd>(
        &mut self,
        simd: S,
        index: usize,
        sprite: Sprite,
        height: u16,
        halves: [&[u8; 16]; 2],
        lines: &mut Lines,
    ) {
        let copies = &mut *self.copies;
        let (old, old_height) = (
            Sprite::at(&copies.oam, index),
            u16::from(copies.heights[index]),
        );
        let [upper, lower] = &mut copies.sprite_patterns[index];
        let looks_the_same = upper == halves[0]
            && lower == halves[1]
            && (old.attributes, old_height) == (sprite.attributes, height);
        if looks_the_same && (old.x, old.y) == (sprite.x, sprite.y) {
            return;
        }
        lines.forget(u16::from(old.y) + 1, old_height);
        lines.forget(u16::from(sprite.y) + 1, height);
        copies.oam.as_chunks_mut().0[index] = [sprite.y, sprite.tile, sprite.attributes, sprite.x];
        if !looks_the_same {
            (*upper, *lower, copies.heights[index]) = (*halves[0], *halves[1], height as u8);
            for (pixels, half) in copies.sprite_pixels[index]
                .iter_mut()
                .zip(halves)
                .take(usize::from(height / 8))
            {
                *pixels = vector::decode_sprite(simd, half, sprite);
            }
        }
    }

    /// Takes the background's pattern table as it is now.
    #[inline(always)]
    pub(crate) fn set_table<S: Simd>(&mut self, simd: S, pages: [&[u8; 1024]; 4]) {
        if self.bands.is_empty() {
            self.fill();
        }
        for (old, new) in self.copies.table.iter_mut().zip(pages) {
            if vector::differ(simd, old, new) {
                *old = *new;
                self.edition += 1;
            }
        }
    }

    /// Takes the band that ends on line `bottom` as it is now. If it has changed, its lines are no longer shown.
    ///
    /// Unless it has the same `names` in the same pattern table, `update` must check its tiles, and
    /// return whether they have changed.
    #[inline(always)]
    pub(crate) fn set_band(
        &mut self,
        bottom: u16,
        names: Option<Names<'_>>,
        style: &Style,
        lines: &mut Lines,
        update: impl FnOnce(&mut DecodedTiles) -> bool,
    ) {
        let band = &mut self.bands[usize::from(bottom / 8)];
        let mut has_changed = false;
        if !matches!((&band.source, names), (Some(source), Some(names)) if source.is(names, self.edition))
        {
            band.source = names.map(|names| Source::new(names, self.edition));
            has_changed = update(&mut band.tiles);
        }
        if has_changed || band.bottom != bottom || band.style != *style {
            lines.forget(band.bottom.saturating_sub(7), 8);
            (band.bottom, band.style) = (bottom, *style);
        }
    }

    /// The background of a `line` in the band that ends on `bottom`.
    #[inline(always)]
    pub(crate) fn background(&self, line: u16, bottom: u16) -> &[u8; COLUMNS * 8] {
        &self.bands[usize::from(bottom / 8)].tiles.pixels[usize::from(line + 7 - bottom) % 8]
    }

    /// A sprite that is on `line`, and its pixels there.
    #[inline(always)]
    pub(crate) fn sprite(&self, index: usize, line: u16) -> (Sprite, u64) {
        let sprite = Sprite::at(&self.copies.oam, index);
        let row = (line - 1 - u16::from(sprite.y)) ^ (u16::from(sprite.is_upside_down()) * 7);
        let rows = self.copies.sprite_pixels[index]
            .as_flattened()
            .as_chunks()
            .0;
        (sprite, u64::from_le_bytes(rows[usize::from(row % 16)]))
    }

    #[cold]
    fn fill(&mut self) {
        let blank = Band {
            bottom: 0,
            style: Style::default(),
            source: None,
            tiles: DecodedTiles {
                patterns: [[0; _]; _],
                palettes: [0; _],
                pixels: [[0; _]; _],
            },
        };
        self.bands.resize(BANDS, blank);
    }

    /// A bit for each line of a `row` that does not show the band which ends on `bottom`, with the
    /// sprites.
    #[inline(always)]
    pub(crate) fn stale_lines<S: Simd>(
        simd: S,
        lines: &Lines,
        row: &Range<u16>,
        bottom: u16,
    ) -> u64 {
        let bands = u8x16::from_slice(simd, &lines.bands[usize::from(row.start)..][..16]);
        !bands.simd_eq((bottom / 8 + 1) as u8).to_bitmask() & ((1 << row.len()) - 1)
    }

    #[inline]
    pub(crate) fn mark_shown(lines: &mut Lines, line: u16, bottom: u16) {
        lines.bands[usize::from(line)] = (bottom / 8 + 1) as u8;
    }
}

impl DecodedTiles {
    /// Takes each column's `pattern`, and a vector's worth of `palettes` of which the first
    /// `COLUMNS` count. Returns whether they have changed.
    #[inline(always)]
    pub(crate) fn set<'a, S: Simd>(
        &mut self,
        simd: S,
        pattern: impl Fn(usize) -> &'a [u8; 16],
        palettes: &[u8; 64],
    ) -> bool {
        let mut changes = u8x16::splat(simd, 0);
        for (column, old) in self.patterns.iter().enumerate() {
            changes |= u8x16::from_slice(simd, old) ^ u8x16::from_slice(simd, pattern(column));
        }
        if changes.simd_eq(0).all_true() && !vector::differ(simd, &self.palettes, palettes) {
            return false;
        }
        self.palettes = *palettes;
        for (column, old) in self.patterns.iter_mut().enumerate() {
            *old = *pattern(column);
            let pixels = vector::decode_tile(simd, old, palettes[column]);
            for (row, pixels) in self.pixels.iter_mut().zip(pixels.as_chunks::<8>().0) {
                row.as_chunks_mut().0[column] = *pixels;
            }
        }
        true
    }
}
