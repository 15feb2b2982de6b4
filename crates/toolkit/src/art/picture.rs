//! Pictures of pixel values, with no colours.

use std::collections::BTreeSet;

use super::bitmap::{Bitmap, Pixels, Rgba};
use super::tiles::{self, Tile, Tiles};
use super::{ArtError, Pair, Result, TILE, check_cut, corners};

/// A picture of whole 8x8 tiles, whose pixels are 0 to 3.
///
/// In an indexed PNG a pixel's value is its index modulo 4, so a sheet can be painted with the
/// sixteen colours of its four palettes. Any other PNG may hold four colours, which are numbered
/// from dark to light, with transparent first.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    size: Pair,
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
    /// If the file is damaged, too large, not whole tiles, or has colours that four values
    /// cannot tell apart.
    pub fn from_png(file: &[u8]) -> Result<Self, ArtError> {
        let bitmap = Bitmap::decode(file)?;
        check_cut(bitmap.size, TILE)?;
        let pixels = match &bitmap.pixels {
            Pixels::Indexed { indices, palette } => {
                check_values(bitmap.size, indices, palette)?;
                indices.iter().map(|index| index % 4).collect()
            }
            Pixels::Direct(colours) => number_colours(colours, bitmap.size.0)?,
        };
        Ok(Self {
            size: bitmap.size,
            pixels,
        })
    }

    /// The tiles, row by row.
    pub fn chr(&self) -> Vec<u8> {
        corners(self.size, TILE)
            .flat_map(|at| self.tile(at))
            .collect()
    }

    /// The tiles block by block, and row by row within each: 16x16 suits metatiles and
    /// metasprites, 8x16 suits tall sprites.
    ///
    /// # Errors
    ///
    /// If a block is not whole tiles, or the picture not whole blocks.
    pub fn chr_in_blocks(&self, width: usize, height: usize) -> Result<Vec<u8>, ArtError> {
        let block = (width, height);
        check_cut(self.size, block)?;
        check_cut(block, TILE)?;
        Ok(corners(self.size, block)
            .flat_map(|(left, top)| corners(block, TILE).map(move |(x, y)| (left + x, top + y)))
            .flat_map(|at| self.tile(at))
            .collect())
    }

    /// The picture with no tile stored twice, as a logo or a title screen wants.
    ///
    /// # Errors
    ///
    /// If it has over 256 different tiles.
    pub fn tile_map(&self) -> Result<TileMap, ArtError> {
        let mut tiles = Tiles::default();
        let map = corners(self.size, TILE).map(|at| tiles.add(self.tile(at), at));
        let map = map.collect::<Result<_>>()?;
        let chr = tiles.chr().to_vec();
        Ok(TileMap { chr, map })
    }

    fn tile(&self, (left, top): Pair) -> Tile {
        tiles::encode(|x, y| self.pixels[(top + y) * self.size.0 + left + x])
    }
}

/// Refuses a tile in which two colours that look different have the same index modulo 4.
fn check_values(size: Pair, indices: &[u8], palette: &[Rgba]) -> Result<()> {
    for (left, top) in corners(size, TILE) {
        let mut first_of_value = [None; 4];
        for (x, y) in corners(TILE, (1, 1)).map(|(x, y)| (left + x, top + y)) {
            let index = indices[y * size.0 + x];
            let first = *first_of_value[usize::from(index % 4)].get_or_insert(index);
            if visible(palette[usize::from(first)]) != visible(palette[usize::from(index)]) {
                let indices = [first, index];
                return Err(ArtError::SameValue { x, y, indices });
            }
        }
    }
    Ok(())
}

fn visible([red, green, blue, alpha]: Rgba) -> Option<[u8; 3]> {
    (alpha != 0).then_some([red, green, blue])
}

fn number_colours(pixels: &[Rgba], width: usize) -> Result<Vec<u8>> {
    let colours = pixels.iter().map(|&pixel| {
        let colour = visible(pixel)?;
        let weighted = colour.iter().zip([299, 587, 114]);
        let brightness: u32 = weighted.map(|(&level, by)| u32::from(level) * by).sum();
        Some((brightness, colour))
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
    use png::{BitDepth, ColorType};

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
    fn two_colours_of_a_tile_may_not_share_a_value() {
        let read = |left: u8, right: u8, tile_width: usize| {
            let mut file = Vec::new();
            let mut encoder = png::Encoder::new(&mut file, 16, 8);
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette([0, 10, 20, 30, 0, 50, 60, 70, 80].map(|n| [n; 3]).concat());
            let row = [vec![left; tile_width], vec![right; 16 - tile_width]].concat();
            let mut writer = encoder.write_header().unwrap();
            writer.write_image_data(&row.repeat(8)).unwrap();
            writer.finish().unwrap();
            Picture::from_png(&file).map_err(|error| error.to_string())
        };
        let fault = read(1, 5, 11).unwrap_err();
        assert!(fault.contains("11,0 has index 5") && fault.contains("index 1;"));
        assert!(read(0, 8, 3).is_err());
        assert!(read(1, 5, 8).is_ok(), "they are in different tiles");
        assert!(read(0, 4, 3).is_ok(), "they look the same");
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
