//! A PNG in the console's colours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use nestegg_ppu::Palette;

use super::bitmap::{Bitmap, Pixels};
use super::colours::{self, Colours};
use super::tiles::{self, Tile};
use super::{ArtError, CELL, MAX_FILE_SIZE, Pair, Result, TILE, check_cut, corners};

const MOST_COLOURS: usize = 1 << 16;
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// Marks a transparent pixel.
const CLEAR: u8 = 0x80;
/// Marks a pixel that is transparent in a sprite, and has its colour in a background.
const KEYED: u8 = 0x40;

/// A picture of whole 8x8 tiles, with each pixel as the nearest colour of the NES.
///
/// A pixel with less than half alpha is transparent. Sprites need transparent pixels, so in a sheet
/// with no alpha those are index 0, if a corner has it, or else the colour at the top left.
/// Magenta (`#FF00FF`) at the top left counts so in any sheet that has no transparent pixel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    file: PathBuf,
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
        let content = crate::reads::read(&file, MAX_FILE_SIZE)
            .map_err(|error| ArtError::Read(error.into_cause()).in_file(file.as_ref()))?;
        Self::parse(file, &content)
    }

    /// Converts a PNG file's content. `file` names it in errors; it is not read.
    ///
    /// # Errors
    /// If the file is damaged, too large, or not whole tiles.
    pub fn parse(file: impl AsRef<Path>, content: &[u8]) -> Result<Self> {
        Self::parse_in(file, content, &Palette::default())
    }

    /// As [`Image::parse`], for art that was drawn in another idea of the console's colours than
    /// nestegg's, such as an editor's own.
    ///
    /// # Errors
    /// As for [`Image::parse`].
    pub fn parse_in(file: impl AsRef<Path>, content: &[u8], palette: &Palette) -> Result<Self> {
        let file = file.as_ref();
        let convert = |bitmap: Bitmap| {
            let mut pixels = nearest_colours(&bitmap, palette)?;
            if !pixels.contains(&CLEAR) {
                mark_key(&bitmap, &mut pixels);
            }
            Ok(Self {
                file: file.to_owned(),
                size: bitmap.size,
                pixels,
            })
        };
        let image = Bitmap::decode(content).and_then(convert);
        image.map_err(|fault| fault.in_file(file))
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
        fault.in_file(&self.file)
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

fn nearest_colours(bitmap: &Bitmap, palette: &Palette) -> Result<Vec<u8>> {
    let mut known = HashMap::new();
    let mut last = ([0; 4], CLEAR);
    let pixel = |at| {
        let rgba @ [red, green, blue, alpha] = bitmap.rgba(at);
        if alpha < 128 {
            return Ok(CLEAR);
        }
        if rgba != last.0 {
            let rgb = [red, green, blue];
            let colour = known
                .entry(rgb)
                .or_insert_with(|| colours::nearest(rgb, palette));
            last = (rgba, *colour);
        }
        if known.len() > MOST_COLOURS {
            return Err(ArtError::NotPixelArt(MOST_COLOURS));
        }
        Ok(last.1)
    };
    (0..bitmap.size.0 * bitmap.size.1).map(pixel).collect()
}

/// Marks the pixels that stand for transparency in a sheet that has none.
fn mark_key(bitmap: &Bitmap, pixels: &mut [u8]) {
    let top_left = bitmap.rgba(0);
    if bitmap.has_alpha && top_left != MAGENTA {
        return;
    }
    let (width, area) = (bitmap.size.0, pixels.len());
    let is_key = |at: usize| match &bitmap.pixels {
        Pixels::Indexed { indices, .. } if top_left != MAGENTA => {
            let corners = [0, width - 1, area - width, area - 1].map(|corner| indices[corner]);
            indices[at] == if corners.contains(&0) { 0 } else { corners[0] }
        }
        _ => bitmap.rgba(at) == top_left,
    };
    for (at, pixel) in pixels.iter_mut().enumerate() {
        if is_key(at) {
            *pixel |= KEYED;
        }
    }
}
