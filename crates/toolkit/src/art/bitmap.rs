//! A PNG's pixels, whatever its depth and kind.

use std::io::Cursor;

use png::{ColorType, Decoder, Info, Transformations};

use super::{ArtError, MAX_SIDE, Pair, Result};

pub(super) type Rgba = [u8; 4];

/// Row by row of pixels.
pub(super) struct Bitmap {
    pub size: Pair,
    pub pixels: Pixels,
    /// The file has a way to say that a pixel is transparent.
    pub has_alpha: bool,
    /// The file has more frames than this one.
    pub is_animated: bool,
}

pub(super) enum Pixels {
    /// The palette has all 256 entries.
    Indexed {
        indices: Vec<u8>,
        palette: Vec<Rgba>,
    },
    Direct(Vec<Rgba>),
}

impl Bitmap {
    pub(super) fn decode(file: &[u8]) -> Result<Self> {
        let damaged = |error: png::DecodingError| ArtError::Png(error.to_string());
        let mut decoder = Decoder::new(Cursor::new(file));
        let header = decoder.read_header_info().map_err(damaged)?;
        let (width, height) = (header.width as usize, header.height as usize);
        if width.max(height) > MAX_SIDE {
            return Err(ArtError::TooLarge { width, height });
        }
        if header.color_type != ColorType::Indexed {
            decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let mut data = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut data).map_err(damaged)?;
        if frame.buffer_size() != data.len() {
            return Err(ArtError::Png("its first frame is not full size".into()));
        }
        let info = reader.info();
        let pixels = match frame.color_type {
            ColorType::Indexed => Pixels::Indexed {
                indices: unpack(&data, width, frame.bit_depth as usize),
                palette: palette(info),
            },
            ColorType::Rgba => Pixels::Direct(data.as_chunks().0.to_vec()),
            _ => {
                let greys = data.as_chunks().0.iter();
                Pixels::Direct(greys.map(|&[y, alpha]| [y, y, y, alpha]).collect())
            }
        };
        Ok(Self {
            size: (width, height),
            pixels,
            is_animated: info
                .animation_control
                .is_some_and(|control| control.num_frames > 1),
            has_alpha: info.trns.is_some()
                || matches!(info.color_type, ColorType::Rgba | ColorType::GrayscaleAlpha),
        })
    }

    pub(super) fn rgba(&self, at: usize) -> Rgba {
        match &self.pixels {
            Pixels::Indexed { indices, palette } => palette[usize::from(indices[at])],
            Pixels::Direct(colours) => colours[at],
        }
    }
}

/// Each row of `data` is padded to whole bytes.
fn unpack(data: &[u8], width: usize, depth: usize) -> Vec<u8> {
    let mask = u8::MAX >> (8 - depth);
    let indices = |&byte: &u8| (0..8).step_by(depth).rev().map(move |at| byte >> at & mask);
    data.chunks((width * depth).div_ceil(8))
        .flat_map(|row| row.iter().flat_map(indices).take(width))
        .collect()
}

fn palette(info: &Info) -> Vec<Rgba> {
    let colours = info.palette.as_deref().unwrap_or_default().as_chunks().0;
    let alphas = info.trns.as_deref().unwrap_or_default();
    let entry = |index: usize| {
        let [red, green, blue] = colours.get(index).copied().unwrap_or_default();
        [red, green, blue, alphas.get(index).copied().unwrap_or(255)]
    };
    (0..256).map(entry).collect()
}
