//! A layer's data, in any encoding, laid out at the map's stated size.

use std::borrow::Cow;
use std::io::{self, BufReader, Read};

use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use base64::read::DecoderReader;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::level::grid::ID_MASK;
use crate::level::{Cause, Error, MAX_CELLS, Place, Result, Size};

pub(super) struct Canvas {
    size: Size,
    gids: Vec<u32>,
    /// The cells in all blocks so far, which an infinite map's size does not bound.
    decoded: usize,
}

impl Canvas {
    pub(super) fn new(size: Size) -> Self {
        Self {
            size,
            gids: vec![0; size.area()],
            decoded: 0,
        }
    }

    /// The one block of a finite map's layer, which may state a size of its own.
    pub(super) fn whole(
        &mut self,
        width: Option<usize>,
        height: Option<usize>,
    ) -> Result<Block<'_>> {
        let map = self.size;
        let layer =
            Size::new(width.unwrap_or(map.width), height.unwrap_or(map.height)).checked()?;
        if layer != map {
            return Err(
                Cause::damaged(format_args!("the layer is {layer} in a map of {map}")).into(),
            );
        }
        self.chunk(0, 0, map)
    }

    /// One block of an infinite map's layer.
    pub(super) fn chunk(&mut self, left: i32, top: i32, size: Size) -> Result<Block<'_>> {
        self.decoded += size.checked()?.area();
        if self.decoded > MAX_CELLS {
            return Err(Cause::TooManyCells.into());
        }
        let (left, top) = (i64::from(left), i64::from(top));
        Ok(Block {
            canvas: self,
            size,
            left,
            x: left,
            y: top,
            count: 0,
        })
    }

    /// Every cell's global id with its flip bits, or 0 where it is empty.
    pub(super) fn into_gids(self) -> Vec<u32> {
        self.gids
    }
}

/// A rectangle that is filled row by row.
pub(super) struct Block<'a> {
    canvas: &'a mut Canvas,
    size: Size,
    left: i64,
    x: i64,
    y: i64,
    count: usize,
}

impl Block<'_> {
    #[inline]
    pub(super) fn push(&mut self, gid: u32) -> Result<()> {
        self.count += 1;
        if self.count > MAX_CELLS {
            return Err(Cause::TooManyCells.into());
        }
        // Surplus cells are only counted, for `finish` to report.
        if gid & ID_MASK != 0 && self.count <= self.size.area() {
            self.paint(gid)?;
        }
        self.x += 1;
        if self.x - self.left == self.size.width as i64 {
            (self.x, self.y) = (self.left, self.y + 1);
        }
        Ok(())
    }

    fn paint(&mut self, gid: u32) -> Result<()> {
        let (map, place) = (self.canvas.size, Place::Tile(self.x, self.y));
        if !(0..map.width as i64).contains(&self.x) || !(0..map.height as i64).contains(&self.y) {
            return Err(Cause::OutsideMap(map).at(place));
        }
        let cell = &mut self.canvas.gids[self.y as usize * map.width + self.x as usize];
        if std::mem::replace(cell, gid) != 0 {
            return Err(Cause::damaged("two chunks overlap").at(place));
        }
        Ok(())
    }

    pub(super) fn push_csv(&mut self, text: &str) -> Result<()> {
        for gid in text.trim().split_terminator([',']) {
            let Ok(gid) = gid.trim_ascii().parse() else {
                let why = format!("\"{}\" is not a tile's number", gid.trim());
                return Err(Cause::damaged(why).at(Place::Tile(self.x, self.y)));
            };
            self.push(gid)?;
        }
        Ok(())
    }

    pub(super) fn push_base64(&mut self, text: &str, compression: &str) -> Result<()> {
        let mut text = Cow::from(text.trim().as_bytes());
        if text.iter().any(u8::is_ascii_whitespace) {
            text.to_mut().retain(|byte| !byte.is_ascii_whitespace());
        }
        let bytes = DecoderReader::new(&*text, &STANDARD_PAD_INDIFFERENT);
        match compression {
            "" => self.push_bytes(bytes),
            "zlib" => self.push_bytes(ZlibDecoder::new(bytes)),
            "gzip" => self.push_bytes(MultiGzDecoder::new(bytes)),
            "zstd" => {
                let mut stream = StreamingDecoder::new(bytes).map_err(undecodable)?;
                self.push_bytes(&mut stream)?;
                let frame = stream.into_frame_decoder();
                match frame.get_checksum_from_data() {
                    Some(sum) if Some(sum) != frame.get_calculated_checksum() => {
                        Err(undecodable("wrong checksum"))
                    }
                    _ => Ok(()),
                }
            }
            other => {
                Err(Cause::damaged(format_args!("the compression \"{other}\" is unknown")).into())
            }
        }
    }

    fn push_bytes(&mut self, bytes: impl Read) -> Result<()> {
        let mut bytes = BufReader::new(bytes);
        while !io::BufRead::fill_buf(&mut bytes)
            .map_err(undecodable)?
            .is_empty()
        {
            let mut gid = [0; 4];
            bytes.read_exact(&mut gid).map_err(undecodable)?;
            self.push(u32::from_le_bytes(gid))?;
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        if self.count != self.size.area() {
            return Err(Cause::CellCount {
                found: self.count,
                size: self.size,
            }
            .into());
        }
        Ok(())
    }
}

fn undecodable(why: impl std::fmt::Display) -> Error {
    Cause::damaged(format_args!(
        "the layer's base64 or compressed data cannot be decoded ({why})"
    ))
    .into()
}
