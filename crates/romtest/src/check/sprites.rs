//! Which pixels a sprite covers.

use std::ops::Range;

use nestegg::Console;

use crate::Sprite;

/// `$2001` can hide the pixels to the left of this.
pub(super) const FIRST_UNCLIPPED_X: u8 = 8;
const FLIP_HORIZONTALLY: u8 = 0x40;
const FLIP_VERTICALLY: u8 = 0x80;

/// The scanlines that it is on, which may run past the bottom of the screen.
pub(super) fn lines(sprite: Sprite) -> Range<u16> {
    let top = u16::from(sprite.y) + 1;
    top..top + 8 * sprite.tiles().len() as u16
}

/// A bit for each of its opaque pixels on one of its scanlines. Bit 7 is the leftmost.
pub(super) fn opaque_pixels(console: &Console, sprite: Sprite, line: u16) -> u8 {
    let lines = lines(sprite);
    let row = if sprite.attributes & FLIP_VERTICALLY == 0 {
        line - lines.start
    } else {
        lines.end - 1 - line
    };
    let address = (sprite.tiles().start as u16 + row / 8) * 16 + row % 8;
    let cartridge = console.cartridge();
    let pixels = cartridge.ppu_read(address) | cartridge.ppu_read(address + 8);
    if sprite.attributes & FLIP_HORIZONTALLY == 0 {
        pixels
    } else {
        pixels.reverse_bits()
    }
}

pub(super) fn is_blank(console: &Console, sprite: Sprite) -> bool {
    lines(sprite).all(|line| opaque_pixels(console, sprite, line) == 0)
}
