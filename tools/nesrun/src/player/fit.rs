//! The picture's size and place in a window.

use nestegg::Region;
use nestegg_play::pixel_aspect;
use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::scene::Picture;
use super::scene::Rect;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scaling {
    /// Square pixels, enlarged by a whole number.
    #[default]
    Whole,
    /// An NTSC television's pixels, with the lines enlarged by a whole number.
    #[serde(rename = "whole 8:7")]
    WholeNtsc,
    /// Pixels as on a television of the game's region, as large as will fit.
    Fit,
    /// The same with an NTSC television's pixels, whatever the region.
    #[serde(rename = "8:7")]
    Ntsc,
}

impl Scaling {
    pub(super) const ALL: [Self; 4] = [Self::Whole, Self::WholeNtsc, Self::Fit, Self::Ntsc];

    pub(super) fn describe(self) -> &'static str {
        match self {
            Self::Whole => "Whole, square",
            Self::WholeNtsc => "Whole, 8:7",
            Self::Fit => "Fit, as a TV",
            Self::Ntsc => "Fit, 8:7",
        }
    }

    /// Puts a canvas in the middle of a window.
    pub(super) fn place(self, canvas: Canvas, region: Region, window: (u32, u32)) -> Picture {
        let pixel_aspect = match self {
            Self::Whole => 1.0,
            Self::Fit => pixel_aspect(region),
            Self::WholeNtsc | Self::Ntsc => pixel_aspect(Region::Ntsc),
        };
        let own_width = canvas.across() as f64 * pixel_aspect;
        let own_height = canvas.height() as f64;
        let mut scale = (f64::from(window.0) / own_width).min(f64::from(window.1) / own_height);
        if matches!(self, Self::Whole | Self::WholeNtsc) && scale >= 1.0 {
            scale = scale.floor();
        }
        let [width, height] =
            [own_width, own_height].map(|own| ((own * scale).round() as u32).max(1));
        let x = window.0.saturating_sub(width) / 2;
        let y = window.1.saturating_sub(height) / 2;
        let place = Rect::new(x as i32, y as i32, width, height);
        Picture { canvas, place }
    }
}

/// The part of each line that a scanline darkens, and the brightness that it takes away.
const GAP: f32 = 0.4;
const DARKNESS: f32 = 0.5;

impl Picture {
    /// Gives the canvas one row for each of the window's, and darkens each by how much of it lies
    /// in a gap. That keeps the lines even at a scale that is not a whole number.
    pub(super) fn add_scanlines(&mut self) {
        let lines = self.canvas.height();
        let rows = self.place.height as usize;
        if rows < 2 * lines {
            return;
        }
        let step = lines as f32 / rows as f32;
        let gaps_above = |row: usize| {
            let line = row as f32 * step;
            line.floor() * GAP + (line.fract() - (1.0 - GAP)).max(0.0)
        };
        let width = self.canvas.width;
        let mut pixels = Vec::with_capacity(width * rows);
        for row in 0..rows {
            let in_gap = (gaps_above(row + 1) - gaps_above(row)) / step;
            let brightness = (256.0 * (1.0 - DARKNESS * in_gap)).round() as u32;
            let line = (2 * row + 1) * lines / (2 * rows);
            let source = &self.canvas.pixels[line * width..][..width];
            pixels.extend(source.iter().map(|&pixel| {
                let dim = |mask: u32| ((pixel & mask) * brightness) >> 8 & mask;
                dim(0x00FF_00FF) | dim(0x0000_FF00)
            }));
        }
        self.canvas.pixels = pixels;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_fits_the_window() {
        for (scaling, window, expected) in [
            (Scaling::Whole, (1920, 1080), Rect::new(448, 60, 1024, 960)),
            (
                Scaling::WholeNtsc,
                (1920, 1080),
                Rect::new(375, 60, 1170, 960),
            ),
            (
                Scaling::WholeNtsc,
                (1100, 1080),
                Rect::new(111, 180, 878, 720),
            ),
            (Scaling::Ntsc, (1920, 1080), Rect::new(301, 0, 1317, 1080)),
            (Scaling::Fit, (1920, 1080), Rect::new(161, 0, 1597, 1080)),
            (Scaling::Whole, (128, 1000), Rect::new(0, 440, 128, 120)),
        ] {
            let picture = scaling.place(Canvas::default(), Region::Pal, window);
            assert_eq!(picture.place, expected, "{scaling:?}");
        }
    }

    #[test]
    fn scanlines_take_the_same_light_from_every_part_of_the_picture() {
        for height in [480, 720, 1000, 1080, 2160] {
            let white = Canvas::filled(1, 240, 0xFF_FFFF);
            let mut picture = Scaling::Ntsc.place(white, Region::Ntsc, (9999, height));
            picture.add_scanlines();
            let levels: Vec<_> = picture
                .canvas
                .pixels
                .iter()
                .map(|pixel| pixel & 0xFF)
                .collect();
            assert!(levels.contains(&0xFF) && levels.iter().any(|&level| level < 160));
            for part in levels.chunks(height as usize / 40) {
                let mean = part.iter().sum::<u32>() / part.len() as u32;
                assert!((202..=204).contains(&mean), "{mean} at {height}");
            }
        }
    }
}
