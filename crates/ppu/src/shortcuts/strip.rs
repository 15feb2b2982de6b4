//! A line of background pixels that sprites are laid over, eight pixels at a time.

use core::ops::Range;

use fearless_simd::Simd;

use crate::background::EACH_BYTE;
use crate::frame::Lines;
use crate::sprites::{BEHIND_BACKGROUND, OPAQUE};
use crate::{Frame, Mask, vector};

/// Marks a pixel that a sprite has taken. Even one behind the background hides later sprites.
const TAKEN: u64 = EACH_BYTE * OPAQUE as u64;

/// The alignment lets a vector load take its bytes straight from the store before it.
#[repr(C, align(64))]
pub(super) struct Strip {
    /// Indices into palette RAM in the low five bits, with room for a sprite to overhang. What is
    /// left there is never shown, and makes no hit.
    pixels: [u8; Frame::WIDTH + 8],
    /// The first X at which sprites show, or one that none reaches.
    sprites_from: usize,
}

impl Strip {
    pub(super) const EMPTY: Self = Self {
        pixels: [0; _],
        sprites_from: 0,
    };

    /// Takes a line of at least 33 tiles, and hides what `mask` hides of them.
    #[inline(always)]
    pub(super) fn fill(&mut self, tiles: &[u8], fine_x: u8, mask: Mask) {
        self.sprites_from = [0, 8]
            .into_iter()
            .find(|&x| mask.shows_sprites(x))
            .unwrap_or(Frame::WIDTH + 8);
        let shown = &tiles[usize::from(fine_x % 8)..][..Frame::WIDTH];
        self.pixels[..Frame::WIDTH].copy_from_slice(shown);
        if !mask.shows_background(8) {
            self.pixels = [0; _];
        } else if !mask.shows_background(0) {
            self.pixels[..8].fill(0);
        }
    }

    /// Lays a row of [`sprite_pixels`](crate::sprites::sprite_pixels) at `x`, behind all sprites
    /// laid before it. Returns the X of the first pixel that would be a sprite 0 hit, if this is the
    /// first sprite.
    #[inline(always)]
    pub(super) fn lay_sprite(&mut self, x: u8, mut pixels: u64, attributes: u8) -> Option<usize> {
        let x = usize::from(x);
        if x < self.sprites_from {
            pixels &= u64::MAX.unbounded_shl((self.sprites_from - x) as u32 * 8);
        }
        let place = self.pixels[x..]
            .first_chunk_mut()
            .expect("a sprite overhangs by at most 7");
        let under = u64::from_le_bytes(*place);
        let taken = pixels & !under & TAKEN;
        let overlap = taken & (under << 7 | under << 6);
        let shown = if attributes & BEHIND_BACKGROUND == 0 {
            taken
        } else {
            taken & !overlap
        };
        let shown = (shown >> 7) * 0xFF;
        *place = (under & !shown | pixels & shown | taken).to_le_bytes();

        let hit = x + overlap.trailing_zeros() as usize / 8;
        (overlap != 0 && hit < 255).then_some(hit)
    }

    /// Puts the colours of the pixels `xs` on a line of the picture.
    #[inline(always)]
    pub(super) fn show<S: Simd>(
        &self,
        simd: S,
        xs: Range<usize>,
        palette: &[u8; 32],
        picture: &mut Lines,
        line: u16,
    ) {
        picture.edit(
            line,
            #[inline(always)]
            |out| vector::colour(simd, &self.pixels[xs.clone()], palette, &mut out[xs]),
        );
    }
}
