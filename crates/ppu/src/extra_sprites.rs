//! The sprites beyond a line's first eight, which the hardware drops.
//!
//! A [`Frame`](crate::Frame) with no sprite limit shows them. They come straight from memory as each
//! pixel is drawn, so the chip, the mapper and a light gun see nothing of them.

use crate::sprites::{BEHIND_BACKGROUND, Sprite, in_range, sprite_pixels};
use crate::{Ppu, VideoBus, indices};

/// The sprites that the hardware draws on a line.
pub(crate) const LIMIT: usize = 8;

/// Whether to show more than the first eight of these sprites, which are all on one line.
///
/// Eight sprites at the same X are there to use up the line, so that a character disappears into a
/// doorway or under water. The limit then stays.
#[inline]
pub(crate) fn has_extra_sprites(sprites: u64, oam: &[u8; 256]) -> bool {
    let x_of = |index| Sprite::at(oam, index).x;
    let first = sprites.trailing_zeros() as usize;
    sprites.count_ones() as usize > LIMIT
        && (indices(sprites).take(LIMIT)).any(|index| x_of(index) != x_of(first))
}

impl Ppu {
    /// The extra sprites of the pixel that is drawn next: a bit for each.
    #[cold]
    pub(crate) fn extra_sprites(&self) -> u64 {
        if !self.is_rendering() || !self.beam.is_visible() || self.beam.dot > 256 {
            return 0;
        }
        let Some(evaluated) = self.beam.line.checked_sub(1) else {
            return 0;
        };
        let oam = &self.oam.primary;
        let sprites = (0..64).fold(0, |sprites, index| {
            sprites | u64::from(in_range(oam[index * 4], evaluated, self.control)) << index
        });
        match indices(sprites).nth(LIMIT) {
            Some(ninth) if has_extra_sprites(sprites, oam) => sprites >> ninth << ninth,
            _ => 0,
        }
    }

    /// The colour of the next dot's pixel, if an extra sprite shows there.
    #[cold]
    pub(crate) fn extra_sprite_colour(&self, bus: &impl VideoBus) -> Option<u8> {
        let x = usize::from(self.beam.dot.checked_sub(1)?);
        let line = self.beam.line.checked_sub(1)?;
        let (sprite, pixel) = indices(self.extra_sprites()).find_map(|index| {
            let sprite = Sprite::at(&self.oam.primary, index);
            let column = (x.checked_sub(sprite.x.into())).filter(|&column| column < 8)?;
            let address = usize::from(sprite.pattern_address(line, self.control));
            let page = bus.sprite_pages()?[address / 1024];
            let [low, high] = [0, 8]
                .map(|plane| sprite.shifter_bits(page[address % 1024 + plane], line, self.control));
            let pixel = sprite_pixels(low, high, sprite.attributes).to_le_bytes()[column];
            (pixel != 0).then_some((sprite, pixel))
        })?;

        let mut units = self.sprites.clone();
        let arrived = units.count();
        let is_behind_sprite = units.shift(arrived).is_some();
        let is_behind_background = sprite.attributes & BEHIND_BACKGROUND != 0
            && self.background.pixel(self.scroll.fine_x) & 3 != 0
            && self.active_mask.shows_background(x);
        (self.active_mask.shows_sprites(x) && !is_behind_sprite && !is_behind_background)
            .then(|| self.palette_ram.read(pixel.into()))
    }
}
