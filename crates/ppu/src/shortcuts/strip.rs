//! A line of background pixels that sprites are laid over, eight pixels at a time.

use core::ops::Range;

use crate::Mask;
use crate::background::EACH_BYTE;
use crate::sprites::{BEHIND_BACKGROUND, palette_base};

/// Marks a pixel that a sprite has taken. Even one behind the background hides later sprites.
const TAKEN: u64 = EACH_BYTE << 7;

/// 34 tiles of pixels, and room for a sprite to overhang. Screen X is at index X + fine X.
pub(super) type Tiles = [[u8; 8]; 36];

pub(super) struct Strip<'a> {
    /// From screen X = 0.
    pixels: &'a mut [u8; 264],
    mask: Mask,
}

/// `$FF` for each pixel with a pattern bit.
#[inline]
fn opaque(pixels: u64) -> u64 {
    ((pixels | pixels >> 1) & EACH_BYTE) * 0xFF
}

impl<'a> Strip<'a> {
    /// Takes the fetched tiles, and hides what `mask` hides of them.
    #[inline]
    pub(super) fn new(tiles: &'a mut Tiles, fine_x: u8, mask: Mask) -> Self {
        let shown = &mut tiles.as_flattened_mut()[usize::from(fine_x % 8)..];
        let pixels = shown.first_chunk_mut().expect("fine X leaves a whole line");
        if !mask.shows_background(8) {
            *pixels = [0; 264];
        } else if !mask.shows_background(0) {
            pixels[..8].fill(0);
        }
        Self { pixels, mask }
    }

    /// Lays a sprite's `pattern` pixels at `x`, behind all sprites laid before it. Returns the X of
    /// the first pixel that would be a sprite 0 hit, if this is the first sprite.
    #[inline]
    pub(super) fn lay_sprite(&mut self, x: u8, mut pattern: u64, attributes: u8) -> Option<usize> {
        let x = usize::from(x);
        if !self.mask.shows_sprites(x) {
            let hidden = if self.mask.shows_sprites(8) { 8 - x } else { 8 };
            pattern &= u64::MAX.unbounded_shl(hidden as u32 * 8);
        }
        let place = self.pixels[x..]
            .first_chunk_mut()
            .expect("a sprite overhangs by at most 7");
        let under = u64::from_le_bytes(*place);
        let taken = opaque(pattern) & !(((under & TAKEN) >> 7) * 0xFF);
        let overlap = taken & opaque(under);
        let shown = if attributes & BEHIND_BACKGROUND == 0 {
            taken
        } else {
            taken & !overlap
        };
        let colours = pattern | (u64::from(palette_base(attributes)) * EACH_BYTE);
        *place = (under & !shown | colours & shown | taken & TAKEN).to_le_bytes();

        let hit = x + overlap.trailing_zeros() as usize / 8;
        (overlap != 0 && hit < 255).then_some(hit)
    }

    /// Indices into palette RAM, in the low five bits.
    #[inline]
    pub(super) fn pixels(&self, xs: Range<usize>) -> &[u8] {
        &self.pixels[xs]
    }
}
