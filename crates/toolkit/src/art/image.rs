//! A PNG in the console's colours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::slice;

use nestegg_ppu::Palette;

use super::colours::Colours;
use super::tiles::{self, Tile};
use super::{ArtError, CELL, ColourMap, Drawing, Pair, Result, Rgb, TILE, check_cut, corners};

/// Marks a transparent pixel.
const CLEAR: u8 = 0x80;
/// Marks a pixel that is transparent in a sprite, and has its colour in a background.
const KEYED: u8 = 0x40;

/// A picture of whole 8x8 tiles, with each pixel as a colour of the NES. [`ColourMap`] tells how
/// colours are chosen.
///
/// A pixel with less than half alpha is transparent. Sprites need transparent pixels, so in a sheet
/// with no alpha those are index 0, if a corner has it, or else the colour at the top left.
/// Magenta (`#FF00FF`) at the top left counts so in any sheet that has no transparent pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    file: PathBuf,
    /// Where it lies in that file.
    origin: Pair,
    pub(super) size: Pair,
    pixels: Vec<u8>,
}

/// How the PPU is to draw an image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plane {
    Background,
    Sprites,
}

impl Plane {
    /// The part that has one palette.
    pub(super) fn cell(self) -> Pair {
        match self {
            Self::Background => CELL,
            Self::Sprites => TILE,
        }
    }
}

impl Image {
    /// Reads and converts a PNG file.
    ///
    /// # Errors
    /// If the file cannot be read, or is damaged, too large, or not whole tiles.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        Self::alone(&Drawing::open(file)?, None)
    }

    /// Converts a PNG file's content. `file` names it in errors; it is not read.
    ///
    /// # Errors
    /// If the file is damaged, too large, or not whole tiles.
    pub fn parse(file: impl AsRef<Path>, content: &[u8]) -> Result<Self> {
        Self::alone(&Drawing::parse(file, content)?, None)
    }

    /// As [`Image::parse`], for art that was drawn in this palette.
    ///
    /// # Errors
    /// As for [`Image::parse`].
    pub fn parse_in(file: impl AsRef<Path>, content: &[u8], palette: &Palette) -> Result<Self> {
        Self::alone(&Drawing::parse(file, content)?, Some(palette))
    }

    fn alone(drawing: &Drawing, palette: Option<&Palette>) -> Result<Self> {
        Self::new(
            drawing,
            &ColourMap::new(&[slice::from_ref(drawing)], palette)?,
        )
    }

    /// Converts a drawing with colours that were chosen for several.
    ///
    /// # Errors
    /// If it is not whole tiles.
    pub fn new(drawing: &Drawing, colours: &ColourMap) -> Result<Self> {
        let mut known = HashMap::new();
        let mut last = (None, CLEAR);
        let pixel = |(at, rgb): (usize, Option<Rgb>)| {
            if rgb != last.0 {
                let number = |rgb| *known.entry(rgb).or_insert_with(|| colours.number(rgb));
                last = (rgb, rgb.map_or(CLEAR, number));
            }
            last.1 | if drawing.is_key(at) { KEYED } else { 0 }
        };
        let image = Self {
            file: drawing.file().to_owned(),
            origin: drawing.origin,
            size: drawing.size(),
            pixels: drawing.pixels().enumerate().map(pixel).collect(),
        };
        image.check_cut(TILE)?;
        Ok(image)
    }

    /// The width in pixels.
    pub fn width(&self) -> usize {
        self.size.0
    }

    /// The height in pixels.
    pub fn height(&self) -> usize {
        self.size.1
    }

    pub(super) fn blame(&self, fault: ArtError) -> ArtError {
        fault.moved_by(self.origin).in_file(&self.file)
    }

    pub(super) fn check_cut(&self, piece: Pair) -> Result<()> {
        check_cut(self.size, piece).map_err(|fault| self.blame(fault))
    }

    /// The colour of each pixel, or `None` where it is transparent.
    pub(super) fn pixels(&self, plane: Plane) -> impl Iterator<Item = Option<u8>> {
        corners(self.size, (1, 1)).map(move |at| self.colour(at, plane))
    }

    /// The colours of the cell whose top left corner is `at`.
    pub(super) fn colours(&self, at: Pair, plane: Plane) -> Colours {
        let pixels = corners(plane.cell(), (1, 1));
        pixels
            .filter_map(|(x, y)| self.colour((at.0 + x, at.1 + y), plane))
            .collect()
    }

    /// `values` has the value of each colour. A transparent pixel is 0.
    pub(super) fn tile(&self, at: Pair, plane: Plane, values: &[u8; 64]) -> Tile {
        tiles::encode(|x, y| {
            let colour = self.colour((at.0 + x, at.1 + y), plane);
            colour.map_or(0, |colour| values[usize::from(colour)])
        })
    }

    /// The edge of a background may cut its last cells in half. Past it, all is transparent.
    fn colour(&self, (x, y): Pair, plane: Plane) -> Option<u8> {
        let transparent = match plane {
            Plane::Background => CLEAR,
            Plane::Sprites => CLEAR | KEYED,
        };
        let pixel = (x < self.size.0 && y < self.size.1).then(|| self.pixels[y * self.size.0 + x]);
        pixel
            .filter(|pixel| pixel & transparent == 0)
            .map(|pixel| pixel & !KEYED)
    }
}
