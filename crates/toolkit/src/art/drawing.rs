//! A picture in the colours that its editor shows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::bitmap::{Bitmap, Pixels, Rgba};
use super::{ArtError, MAX_FILE_SIZE, Pair, Result, Rgb, corners};
use crate::reads;

const MOST_COLOURS: usize = 1 << 16;
const MAGENTA: Rgba = [255, 0, 255, 255];
/// The least alpha of a pixel that is drawn.
const HALF: u8 = 128;

/// A picture of any size in RGB. A pixel with less than half alpha is transparent.
#[derive(Clone, Debug)]
pub struct Drawing {
    file: PathBuf,
    /// Where it lies in that file.
    pub(super) origin: Pair,
    size: Pair,
    pixels: Vec<Rgba>,
    /// Which pixels stand for transparency in a sprite sheet. It is empty if none do.
    key: Vec<bool>,
    is_animated: bool,
}

impl Drawing {
    /// Reads a PNG file.
    ///
    /// # Errors
    /// If the file cannot be read, or is damaged or too large.
    pub fn open(file: impl AsRef<Path>) -> Result<Self> {
        let file = file.as_ref();
        let content = reads::read(file, MAX_FILE_SIZE)
            .map_err(|error| ArtError::Read(error.into_cause()).in_file(file))?;
        Self::parse(file, &content)
    }

    /// Reads a PNG file's content. `file` names it in errors; it is not read.
    ///
    /// # Errors
    /// If the content is damaged or too large.
    pub fn parse(file: impl AsRef<Path>, content: &[u8]) -> Result<Self> {
        let file = file.as_ref();
        let bitmap = Bitmap::decode(content).map_err(|fault| fault.in_file(file))?;
        let area = bitmap.size.0 * bitmap.size.1;
        let pixels: Vec<_> = (0..area).map(|at| bitmap.rgba(at)).collect();
        let is_opaque = pixels.iter().all(|pixel| pixel[3] >= HALF);
        Ok(Self {
            file: file.to_owned(),
            origin: (0, 0),
            size: bitmap.size,
            is_animated: bitmap.is_animated,
            key: if is_opaque {
                find_key(&bitmap)
            } else {
                Vec::new()
            },
            pixels,
        })
    }

    /// A picture with the pixels that `colour` gives for each X and Y. Errors will say that it lies
    /// at `origin` in `file`.
    pub fn from_fn(
        file: &Path,
        origin: (usize, usize),
        size: (usize, usize),
        colour: impl Fn(usize, usize) -> Option<[u8; 3]>,
    ) -> Self {
        let pixel = |(x, y)| match colour(x, y) {
            Some([red, green, blue]) => [red, green, blue, u8::MAX],
            None => [0; 4],
        };
        Self {
            file: file.to_owned(),
            origin,
            size,
            pixels: corners(size, (1, 1)).map(pixel).collect(),
            key: Vec::new(),
            is_animated: false,
        }
    }

    /// Makes the pixels transparent that stand for that in a sprite sheet, as
    /// [`Image`](super::Image) describes.
    #[must_use]
    pub fn into_sprite_sheet(mut self) -> Self {
        for (pixel, is_key) in self.pixels.iter_mut().zip(self.key.drain(..)) {
            if is_key {
                *pixel = [0; 4];
            }
        }
        self
    }

    /// The file that it is from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Whether its file is an animated PNG, of which this is the first frame.
    pub fn is_animated(&self) -> bool {
        self.is_animated
    }

    /// Its width and height.
    pub fn size(&self) -> (usize, usize) {
        self.size
    }

    /// The colour at `x`, `y`, unless that pixel is transparent or outside the picture.
    pub fn pixel(&self, x: usize, y: usize) -> Option<[u8; 3]> {
        if x >= self.size.0 {
            return None;
        }
        opaque(*self.pixels.get(y * self.size.0 + x)?)
    }

    /// The colour of each pixel row by row, or `None` where it is transparent.
    pub fn pixels(&self) -> impl Iterator<Item = Option<[u8; 3]>> {
        self.pixels.iter().copied().map(opaque)
    }

    /// The first pixel that is neither opaque nor wholly transparent, which the console cannot show.
    pub fn first_translucent(&self) -> Option<(usize, usize)> {
        let is_translucent = |pixel: &Rgba| (1..u8::MAX).contains(&pixel[3]);
        let at = self.pixels.iter().position(is_translucent)?;
        Some(self.position(at))
    }

    /// The X and Y in its file of the pixel with this index.
    pub(super) fn position(&self, at: usize) -> Pair {
        (
            self.origin.0 + at % self.size.0,
            self.origin.1 + at / self.size.0,
        )
    }

    pub(super) fn is_key(&self, at: usize) -> bool {
        self.key.get(at) == Some(&true)
    }

    /// Adds its pixels to the count of each colour.
    pub(super) fn count_colours(&self, counts: &mut BTreeMap<Rgb, usize>) -> Result<()> {
        for run in self.pixels.chunk_by(|one, next| one == next) {
            if let Some(rgb) = opaque(run[0]) {
                *counts.entry(rgb).or_default() += run.len();
            }
            if counts.len() > MOST_COLOURS {
                return Err(ArtError::NotPixelArt(MOST_COLOURS).in_file(&self.file));
            }
        }
        Ok(())
    }
}

fn opaque([red, green, blue, alpha]: Rgba) -> Option<Rgb> {
    (alpha >= HALF).then_some([red, green, blue])
}

/// The pixels that stand for transparency in a sheet that has none.
fn find_key(bitmap: &Bitmap) -> Vec<bool> {
    let top_left = bitmap.rgba(0);
    if bitmap.has_alpha && top_left != MAGENTA {
        return Vec::new();
    }
    let width = bitmap.size.0;
    let area = width * bitmap.size.1;
    match &bitmap.pixels {
        Pixels::Indexed { indices, .. } if top_left != MAGENTA => {
            let corners = [0, width - 1, area - width, area - 1].map(|corner| indices[corner]);
            let key = if corners.contains(&0) { 0 } else { corners[0] };
            indices.iter().map(|&index| index == key).collect()
        }
        _ => (0..area).map(|at| bitmap.rgba(at) == top_left).collect(),
    }
}
