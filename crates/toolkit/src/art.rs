//! Pixel art, from PNG to the PPU's tile format (CHR).
//!
//! In an indexed PNG a pixel's value is its index modulo 4, so a sheet can be painted with the
//! sixteen colours of its four palettes. Any other PNG may hold four colours, which are numbered
//! from dark to light, with transparent first.
//!
//! ```no_run
//! use nestegg_toolkit::art::Picture;
//!
//! let picture = Picture::from_png(&std::fs::read("hero.png")?)?;
//! std::fs::write("hero.chr", picture.chr_in_blocks(16, 16)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::BTreeSet;
use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

/// The longest side of a picture, in pixels.
pub const MAX_SIDE: usize = 4096;

const TILE_SIDE: usize = 8;
const TILES_IN_A_TABLE: usize = 256;

type Tile = [u8; 16];

/// Why a picture cannot become tiles.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArtError {
    /// The file is not a whole, valid PNG.
    #[error("not a readable PNG ({0}); export it again as PNG")]
    Png(String),
    /// A side is longer than [`MAX_SIDE`].
    #[error("the picture is {width}x{height}; no side may be over {MAX_SIDE} pixels")]
    TooLarge {
        /// In pixels.
        width: usize,
        /// In pixels.
        height: usize,
    },
    /// The picture cannot be cut into whole blocks, or a block into whole tiles.
    #[error(
        "{width}x{height} pixels cannot be cut into pieces of {piece_width}x{piece_height}; \
         resize it to a multiple of that"
    )]
    Uneven {
        /// Of what was to be cut.
        width: usize,
        /// Of what was to be cut.
        height: usize,
        /// Of one piece.
        piece_width: usize,
        /// Of one piece.
        piece_height: usize,
    },
    /// A picture with no palette has over four colours.
    #[error("the pixel at {x},{y} is a fifth colour; use four, or save the picture as indexed")]
    FifthColour {
        /// From the left, counted from 0.
        x: usize,
        /// From the top, counted from 0.
        y: usize,
    },
    /// A tile map needs more tiles than a byte can number.
    #[error("the tile at {x},{y} is the 257th different one; a pattern table holds 256")]
    TooManyTiles {
        /// From the left, in pixels.
        x: usize,
        /// From the top, in pixels.
        y: usize,
    },
}

/// A picture of whole 8x8 tiles, whose pixels are 0 to 3.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
}

/// A picture as its different tiles and where they go.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct TileMap {
    /// Each different tile once, in order of first use.
    pub chr: Vec<u8>,
    /// The tile number of each 8x8 cell, row by row.
    pub map: Vec<u8>,
}

impl Picture {
    /// Reads a PNG file's bytes.
    ///
    /// # Errors
    ///
    /// If the file is damaged, too large, not whole tiles, or has too many colours.
    pub fn from_png(file: &[u8]) -> Result<Self, ArtError> {
        let damaged = |error: png::DecodingError| ArtError::Png(error.to_string());
        let mut decoder = Decoder::new(Cursor::new(file));
        let header = decoder.read_header_info().map_err(damaged)?;
        let (width, height) = (header.width as usize, header.height as usize);
        if width.max(height) > MAX_SIDE {
            return Err(ArtError::TooLarge { width, height });
        }
        check_cut((width, height), (TILE_SIDE, TILE_SIDE))?;
        if header.color_type != ColorType::Indexed {
            decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut data = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut data).map_err(damaged)?;
        if frame.buffer_size() != data.len() {
            return Err(ArtError::Png("its first frame is not full size".into()));
        }
        let pixels = match frame.color_type {
            ColorType::Indexed => unpack_indices(&data, frame.bit_depth as usize),
            other => number_colours(&data, other.samples(), width)?,
        };
        Ok(Self {
            width,
            height,
            pixels,
        })
    }

    /// The tiles, row by row.
    pub fn chr(&self) -> Vec<u8> {
        self.tile_corners().flat_map(|at| self.tile(at)).collect()
    }

    /// The tiles block by block, and row by row within each: 16x16 suits metatiles and
    /// metasprites, 8x16 suits tall sprites.
    ///
    /// # Errors
    ///
    /// If a block is not whole tiles, or the picture not whole blocks.
    pub fn chr_in_blocks(&self, width: usize, height: usize) -> Result<Vec<u8>, ArtError> {
        let (block, tile) = ((width, height), (TILE_SIDE, TILE_SIDE));
        check_cut((self.width, self.height), block)?;
        check_cut(block, tile)?;
        Ok(corners((self.width, self.height), block)
            .flat_map(|(left, top)| corners(block, tile).map(move |(x, y)| (left + x, top + y)))
            .flat_map(|at| self.tile(at))
            .collect())
    }

    /// The picture with no tile stored twice, as a logo or a title screen wants.
    ///
    /// # Errors
    ///
    /// If it has over 256 different tiles.
    pub fn tile_map(&self) -> Result<TileMap, ArtError> {
        let mut tiles: Vec<Tile> = Vec::new();
        let mut map = Vec::new();
        for (x, y) in self.tile_corners() {
            let tile = self.tile((x, y));
            let number = tiles.iter().position(|known| *known == tile);
            let number = number.unwrap_or_else(|| {
                tiles.push(tile);
                tiles.len() - 1
            });
            if number == TILES_IN_A_TABLE {
                return Err(ArtError::TooManyTiles { x, y });
            }
            map.push(number as u8);
        }
        let chr = tiles.into_flattened();
        Ok(TileMap { chr, map })
    }

    fn tile_corners(&self) -> impl Iterator<Item = (usize, usize)> {
        corners((self.width, self.height), (TILE_SIDE, TILE_SIDE))
    }

    /// Eight rows of low bits, then eight of high bits.
    fn tile(&self, (left, top): (usize, usize)) -> Tile {
        std::array::from_fn(|byte| {
            let (plane, row) = (byte / TILE_SIDE, byte % TILE_SIDE);
            self.pixels[(top + row) * self.width + left..][..TILE_SIDE]
                .iter()
                .fold(0, |bits, pixel| bits << 1 | pixel >> plane & 1)
        })
    }
}

fn check_cut(whole: (usize, usize), piece: (usize, usize)) -> Result<(), ArtError> {
    let ((width, height), (piece_width, piece_height)) = (whole, piece);
    if width.is_multiple_of(piece_width) && height.is_multiple_of(piece_height) {
        return Ok(());
    }
    Err(ArtError::Uneven {
        width,
        height,
        piece_width,
        piece_height,
    })
}

/// The top left corner of each piece, row by row.
fn corners(whole: (usize, usize), piece: (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    (0..whole.1)
        .step_by(piece.1)
        .flat_map(move |y| (0..whole.0).step_by(piece.0).map(move |x| (x, y)))
}

/// Rows of whole tiles are whole bytes at any depth, so there is no padding to skip.
fn unpack_indices(data: &[u8], depth: usize) -> Vec<u8> {
    let mask = if depth == 1 { 1 } else { 3 };
    data.iter()
        .flat_map(|byte| (0..8).step_by(depth).rev().map(move |at| byte >> at & mask))
        .collect()
}

/// Numbers the colours of pixels that end in an alpha byte.
fn number_colours(data: &[u8], samples: usize, width: usize) -> Result<Vec<u8>, ArtError> {
    let colours = data.chunks_exact(samples).map(|pixel| {
        let (colour, alpha) = pixel.split_at(samples - 1);
        let weighted = colour.iter().zip([299, 587, 114]);
        let brightness: u32 = weighted.map(|(&level, by)| u32::from(level) * by).sum();
        (alpha != [0]).then_some((brightness, colour))
    });
    let mut dark_to_light = BTreeSet::new();
    for (at, colour) in colours.clone().enumerate() {
        if dark_to_light.insert(colour) && dark_to_light.len() > 4 {
            let (x, y) = (at % width, at / width);
            return Err(ArtError::FifthColour { x, y });
        }
    }
    Ok(colours
        .map(|colour| dark_to_light.range(..colour).count() as u8)
        .collect())
}

#[cfg(test)]
mod tests {
    use png::BitDepth;

    use super::*;

    fn png(size: (u32, u32), colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(vec![0; 3 << depth as usize]);
        }
        let mut writer = encoder.write_header().unwrap();
        writer.write_image_data(data).unwrap();
        writer.finish().unwrap();
        file
    }

    fn indexed(width: u32, height: u32, pixel: impl Fn(u32, u32) -> u32) -> Picture {
        let data: Vec<u8> = (0..width * height)
            .map(|at| pixel(at % width, at / width) as u8)
            .collect();
        let file = png((width, height), ColorType::Indexed, BitDepth::Eight, &data);
        Picture::from_png(&file).unwrap()
    }

    #[test]
    fn every_kind_of_png_gives_the_same_tile() {
        let rgba = [[9, 9, 9, 0], [0, 0, 200, 255], [0, 99, 0, 255], [255; 4]];
        let half_rows: [(ColorType, BitDepth, &[u8]); 7] = [
            (ColorType::Indexed, BitDepth::Eight, &[4, 1, 10, 15]),
            (ColorType::Indexed, BitDepth::Four, &[0x41, 0xAF]),
            (ColorType::Indexed, BitDepth::Two, &[0b00_01_10_11]),
            (ColorType::Grayscale, BitDepth::Two, &[0b00_01_10_11]),
            (ColorType::Grayscale, BitDepth::Eight, &[0, 80, 160, 240]),
            (
                ColorType::Grayscale,
                BitDepth::Sixteen,
                &[0, 0, 1, 0, 2, 0, 3, 0],
            ),
            (ColorType::Rgba, BitDepth::Eight, rgba.as_flattened()),
        ];
        for (colour, depth, half_row) in half_rows {
            let file = png((8, 8), colour, depth, &half_row.repeat(16));
            let chr = Picture::from_png(&file).unwrap().chr();
            assert_eq!(chr, [[0x55; 8], [0x33; 8]].concat(), "{colour:?} {depth:?}");
        }
    }

    #[test]
    fn blocks_keep_their_tiles_together() {
        let picture = indexed(32, 16, |x, y| u32::from(x % 8 == x / 8 + y / 8 * 4));
        let order = |chr: Vec<u8>| -> Vec<u32> {
            chr.iter().step_by(16).map(|b| b.leading_zeros()).collect()
        };
        assert_eq!(order(picture.chr()), [0, 1, 2, 3, 4, 5, 6, 7]);
        let blocks = picture.chr_in_blocks(16, 16).unwrap();
        assert_eq!(order(blocks), [0, 1, 4, 5, 2, 3, 6, 7]);
        for (width, height) in [(24, 16), (4, 4), (0, 0)] {
            assert!(picture.chr_in_blocks(width, height).is_err());
        }
    }

    #[test]
    fn a_tile_map_stores_each_tile_once() {
        let tiles = indexed(32, 8, |x, _| x / 8 % 3).tile_map().unwrap();
        assert_eq!((tiles.chr.len(), tiles.map), (48, vec![0, 1, 2, 0]));

        let all_different = indexed(8, 257 * 8, |x, y| (y / 8) >> (x * 2));
        let error = all_different.tile_map().unwrap_err();
        assert!(matches!(error, ArtError::TooManyTiles { x: 0, y: 2048 }));
    }

    #[test]
    fn faults_are_named() {
        let grey = |size, data: &[u8]| png(size, ColorType::Grayscale, BitDepth::Eight, data);
        let fault = |file: &[u8]| Picture::from_png(file).unwrap_err().to_string();
        let ramp: Vec<u8> = (0..64).map(|at| at / 3).collect();
        assert!(fault(&grey((8, 8), &ramp)).contains("4,1 is a fifth colour"));
        assert!(fault(&grey((9, 8), &[0; 72])).contains("9x8 pixels"));
        assert!(fault(&grey((4104, 1), &[0; 4104])).contains("4104x1"));
        assert!(fault(&grey((8, 8), &[0; 64])[..45]).contains("not a readable PNG"));
    }
}
