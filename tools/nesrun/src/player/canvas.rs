//! A picture in memory, and labels on it in letters of 8 by 8 pixels.

use font8x8::legacy::BASIC_LEGACY;
use nestegg::{Frame, Palette};
use nestegg_romtest::Image;

pub(super) const GLYPH: usize = 8;

pub(super) const WHITE: u32 = 0xFF_FFFF;
pub(super) const YELLOW: u32 = 0xF8_D878;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Canvas {
    pub(crate) width: usize,
    /// `0x00RRGGBB`, row by row. In a stencil, the top byte is alpha.
    pub(crate) pixels: Vec<u32>,
    /// How many pixels across are as wide as one of the console's.
    pub(super) stretch: usize,
}

impl Default for Canvas {
    fn default() -> Self {
        Self::filled(Frame::WIDTH, Frame::HEIGHT, 0)
    }
}

impl Canvas {
    pub(super) fn filled(width: usize, height: usize, colour: u32) -> Self {
        Self {
            width,
            pixels: vec![colour; width * height],
            stretch: 1,
        }
    }

    pub(super) fn of_frame(frame: &Frame, palette: &Palette) -> Self {
        let mut canvas = Self::default();
        frame.write_xrgb(palette, &mut canvas.pixels);
        canvas
    }

    pub(super) fn of_image(image: &Image) -> Self {
        let pixels = image.rgb().as_chunks().0.iter();
        Self {
            width: image.width(),
            pixels: pixels
                .map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b]))
                .collect(),
            stretch: 1,
        }
    }

    pub(crate) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// The width in the console's pixels.
    pub(super) fn across(&self) -> usize {
        self.width / self.stretch
    }

    /// Takes this many lines off the top, and off the bottom.
    pub(super) fn crop(&mut self, lines: usize) {
        let hidden = lines * self.width;
        self.pixels.truncate(self.pixels.len() - hidden);
        self.pixels.drain(..hidden);
    }

    /// Fills a rectangle, as far as it is on the canvas.
    pub(super) fn fill(
        &mut self,
        (x, y): (usize, usize),
        (width, height): (usize, usize),
        colour: u32,
    ) {
        for row in self.pixels.chunks_mut(self.width).skip(y).take(height) {
            for pixel in row.iter_mut().skip(x).take(width) {
                *pixel = colour;
            }
        }
    }

    pub(super) fn paste(&mut self, (left, top): (usize, usize), picture: &Self) {
        for (y, row) in picture.pixels.chunks(picture.width).enumerate() {
            for (x, &colour) in row.iter().enumerate() {
                self.fill((left + x, top + y), (1, 1), colour);
            }
        }
    }

    /// `text` is ASCII.
    pub(super) fn text(&mut self, (left, top): (usize, usize), text: &str, colour: u32) {
        for (column, code) in text.bytes().enumerate() {
            for (y, bits) in BASIC_LEGACY[usize::from(code & 0x7F)].iter().enumerate() {
                for x in (0..GLYPH).filter(|x| bits >> x & 1 == 1) {
                    self.fill((left + column * GLYPH + x, top + y), (1, 1), colour);
                }
            }
        }
    }

    /// Text on a dark patch of its own size.
    pub(super) fn label(&mut self, (left, top): (usize, usize), text: &str, colour: u32) {
        self.fill(
            (left, top),
            (text.chars().count() * GLYPH + 4, GLYPH + 3),
            0x08_0818,
        );
        self.text((left + 2, top + 2), text, colour);
    }
}
