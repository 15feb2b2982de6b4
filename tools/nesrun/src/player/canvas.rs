//! The picture for the window: its pixels, text on top of them, and its place on the screen.

use font8x8::legacy::BASIC_LEGACY;
use nestegg::{Frame, Palette};
use nestegg_romtest::Image;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Scaling {
    /// Square pixels, enlarged by a whole number.
    #[default]
    #[serde(rename = "whole")]
    Whole,
    /// Pixels as wide as an NTSC television's, as large as will fit.
    #[serde(rename = "8:7")]
    Television,
}

/// What becomes of the top and bottom 8 lines, which most televisions hid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Overscan {
    #[default]
    Show,
    Hide,
}

const OVERSCAN_LINES: usize = 8;
const GLYPH: usize = 8;
const LINE_HEIGHT: usize = GLYPH + 1;
const MARGIN: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Canvas {
    pub(crate) width: usize,
    /// `0x00RRGGBB`, row by row.
    pub(crate) pixels: Vec<u32>,
}

impl Canvas {
    pub(crate) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub(super) fn show_frame(&mut self, frame: &Frame, palette: &Palette) {
        self.width = Frame::WIDTH;
        self.pixels.resize(Frame::WIDTH * Frame::HEIGHT, 0);
        frame.write_xrgb(palette, &mut self.pixels);
    }

    pub(super) fn show_image(&mut self, image: &Image) {
        let pixels = image.rgb().as_chunks().0.iter();
        self.width = image.width();
        self.pixels.clear();
        self.pixels
            .extend(pixels.map(|&[r, g, b]| u32::from_be_bytes([0, r, g, b])));
    }

    pub(super) fn crop_overscan(&mut self) {
        let hidden = OVERSCAN_LINES * self.width;
        self.pixels.truncate(self.pixels.len() - hidden);
        self.pixels.drain(..hidden);
    }

    /// How many characters fit on a line.
    pub(super) fn columns(&self) -> usize {
        (self.width - 2 * MARGIN) / GLYPH
    }

    /// Writes lines on a darkened band along the bottom. Those that do not fit are left off.
    pub(super) fn write(&mut self, lines: &[String]) {
        let (width, columns) = (self.width, self.columns());
        let lines = &lines[..lines.len().min((self.height() - MARGIN) / LINE_HEIGHT)];
        if lines.is_empty() {
            return;
        }
        let top = self.height() - lines.len() * LINE_HEIGHT - MARGIN;
        let band = &mut self.pixels[top * width..];
        for pixel in band.iter_mut() {
            *pixel = *pixel >> 2 & 0x003F_3F3F;
        }
        let rows = band[MARGIN / 2 * width..].chunks_mut(LINE_HEIGHT * width);
        for (line, row) in lines.iter().zip(rows) {
            for (column, character) in line.chars().take(columns).enumerate() {
                draw_glyph(&mut row[MARGIN + column * GLYPH..], width, character);
            }
        }
    }

    /// The size at which to show the canvas in a window.
    pub(crate) fn fit(&self, (width, height): (u32, u32), scaling: Scaling) -> (u32, u32) {
        let pixel_width = match scaling {
            Scaling::Whole => 1.0,
            Scaling::Television => 8.0 / 7.0,
        };
        let (own_width, own_height) = (self.width as f64 * pixel_width, self.height() as f64);
        let mut scale = (f64::from(width) / own_width).min(f64::from(height) / own_height);
        if scaling == Scaling::Whole && scale >= 1.0 {
            scale = scale.floor();
        }
        let scaled = |length: f64| (length * scale).round() as u32;
        (scaled(own_width), scaled(own_height))
    }

    /// The same rows at another width. Only a pixel that straddles an edge is blended, so the
    /// picture stays sharp and its columns look even.
    pub(crate) fn widened(&self, width: usize) -> Self {
        let column = |x: usize| {
            let left = x * self.width / width;
            let overhang = ((x + 1) * self.width).saturating_sub((left + 1) * width);
            (left, (overhang * 256 / self.width) as u32)
        };
        let columns: Vec<(usize, u32)> = (0..width).map(column).collect();
        let mut pixels = Vec::with_capacity(width * self.height());
        for row in self.pixels.chunks(self.width) {
            pixels.extend(columns.iter().map(|&(left, share)| match share {
                0 => row[left],
                _ => blend(row[left], row[left + 1], share),
            }));
        }
        Self { width, pixels }
    }
}

/// Mixes in `share` 256ths of the second colour.
fn blend(first: u32, second: u32, share: u32) -> u32 {
    let mix = |mask: u32| ((first & mask) * (256 - share) + (second & mask) * share) >> 8 & mask;
    mix(0x00FF_00FF) | mix(0x0000_FF00)
}

fn draw_glyph(pixels: &mut [u32], pitch: usize, character: char) {
    let glyph = BASIC_LEGACY.get(character as usize);
    for (y, bits) in glyph
        .unwrap_or(&BASIC_LEGACY['?' as usize])
        .iter()
        .enumerate()
    {
        for x in (0..GLYPH).filter(|x| bits >> x & 1 == 1) {
            pixels[y * pitch + x] = 0x00FF_FFFF;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grey() -> Canvas {
        Canvas {
            width: 256,
            pixels: vec![0x0080_8080; 256 * 240],
        }
    }

    #[test]
    fn the_picture_fits_the_window() {
        let mut canvas = grey();
        assert_eq!(canvas.fit((1920, 1080), Scaling::Whole), (1024, 960));
        assert_eq!(canvas.fit((1920, 1080), Scaling::Television), (1317, 1080));
        assert_eq!(canvas.fit((128, 1000), Scaling::Whole), (128, 120));
        canvas.crop_overscan();
        assert_eq!(canvas.fit((1280, 1120), Scaling::Whole), (1280, 1120));
    }

    #[test]
    fn widening_blends_only_the_edges() {
        let canvas = Canvas {
            width: 2,
            pixels: vec![0x00FF_0000, 0x0000_FFFF],
        };
        let expected = [0xFF_0000, 0xFF_0000, 0x7F_7F7F, 0xFFFF, 0xFFFF];
        assert_eq!(canvas.widened(5).pixels, expected);
        assert_eq!(grey().widened(100).pixels, [0x0080_8080; 100].repeat(240));
    }

    #[test]
    fn text_covers_only_its_band_and_any_amount_is_safe() {
        let mut canvas = grey();
        canvas.write(&["Hi".to_owned()]);
        let (above, band) = canvas.pixels.split_at(256 * 227);
        assert!(above.iter().all(|&pixel| pixel == 0x0080_8080));
        assert!(band.contains(&0x00FF_FFFF) && band.contains(&0x0020_2020));
        canvas.write(&vec!["é_".repeat(99); 99]);
    }
}
