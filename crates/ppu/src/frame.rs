//! The picture.

use alloc::{boxed::Box, vec, vec::Vec};
use core::{fmt, ops::Range};

use crate::{Mask, Model, Palette, vector};

const PIXELS: usize = Frame::WIDTH * Frame::HEIGHT;
/// More changes of tint than a 6502 can write in one picture, so that drawing never allocates.
const MOST_TINTS: usize = 8192;

/// The greyscale and emphasis bits of `$2001`, with red and green as NTSC has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tint(Mask);

impl Tint {
    #[inline]
    pub(crate) fn new(mask: Mask, model: Model) -> Self {
        let mut bits = mask.bits() & 0xE1;
        if model != Model::Ntsc {
            bits = bits & 0x81 | bits << 1 & 0x40 | bits >> 1 & 0x20;
        }
        Self(Mask::from_bits_retain(bits))
    }

    fn emphasis(self) -> u8 {
        self.0.bits() >> 5
    }
}

/// A picture of 256x240 colour indices, with the emphasis that each was drawn under.
///
/// It is whole from the start of vblank until the next picture begins.
#[derive(PartialEq, Eq)]
pub struct Frame {
    pixels: Box<[u8; PIXELS]>,
    /// Each tint with the first pixel that it applies to, in order. Nearly always there is one.
    tints: Vec<(u16, Tint)>,
    finished: bool,
}

impl Frame {
    /// Pixels in a row.
    pub const WIDTH: usize = 256;
    /// Rows.
    pub const HEIGHT: usize = 240;

    /// A black picture.
    #[expect(
        clippy::missing_panics_doc,
        reason = "the lengths are the same constant"
    )]
    pub fn new() -> Self {
        let mut tints = Vec::with_capacity(MOST_TINTS);
        tints.push((0, Tint(Mask::empty())));
        let pixels = vec![0x0F; PIXELS].try_into().expect("a whole picture");
        Self {
            pixels,
            tints,
            finished: true,
        }
    }

    /// The colour indices (0-63), row by row, after greyscale and without emphasis.
    pub fn indices(&self) -> &[u8; PIXELS] {
        &self.pixels
    }

    /// The emphasis of a pixel: bit 0 is red, bit 1 green and bit 2 blue.
    pub fn emphasis(&self, x: usize, y: usize) -> u8 {
        let after = self
            .tints
            .partition_point(|&(start, _)| usize::from(start) <= y * Self::WIDTH + x);
        self.tints[after - 1].1.emphasis()
    }

    /// Writes the picture as `0x00RRGGBB`, row by row.
    ///
    /// # Panics
    ///
    /// If `out` has fewer than 61,440 elements.
    pub fn write_xrgb(&self, palette: &Palette, out: &mut [u32]) {
        for (span, tint) in spans(&self.tints) {
            vector::to_xrgb(
                &self.pixels[span.clone()],
                palette.channels(tint.emphasis()),
                &mut out[span],
            );
        }
    }

    /// Writes the picture as red, green, blue and 255, row by row, as a canvas or a GPU wants it.
    ///
    /// # Panics
    ///
    /// If `out` has fewer than 245,760 bytes.
    pub fn write_rgba(&self, palette: &Palette, out: &mut [u8]) {
        let mut xrgb = [0; Self::WIDTH];
        for (span, tint) in spans(&self.tints) {
            let out = out.as_chunks_mut().0[span.clone()].chunks_mut(Self::WIDTH);
            for (indices, out) in self.pixels[span].chunks(Self::WIDTH).zip(out) {
                vector::to_xrgb(indices, palette.channels(tint.emphasis()), &mut xrgb);
                for (pixel, out) in xrgb.iter().zip(out) {
                    *out = (pixel << 8 | 0xFF).to_be_bytes();
                }
            }
        }
    }

    /// The picture as three bytes a pixel, row by row, as image files want it.
    pub fn to_rgb(&self, palette: &Palette) -> Vec<u8> {
        let mut rgb = Vec::with_capacity(PIXELS * 3);
        for (span, tint) in spans(&self.tints) {
            let colours = self.pixels[span].iter();
            rgb.extend(colours.flat_map(|&index| palette.emphasised(index, tint.emphasis())));
        }
        rgb
    }

    #[inline]
    pub(crate) fn line_mut(&mut self, line: u16) -> &mut [u8; Self::WIDTH] {
        &mut self.pixels.as_chunks_mut().0[usize::from(line)]
    }

    /// Applies `tint` from this pixel on. The first call after `finish` starts a new picture.
    #[inline]
    pub(crate) fn tint_from(&mut self, x: u16, line: u16, tint: Tint) {
        let start = line * Self::WIDTH as u16 + x.min(Self::WIDTH as u16);
        // The beam goes backwards only if a picture is abandoned, as by a reset.
        let holds = |&(since, last): &(u16, Tint)| last == tint && since <= start;
        if self.finished || !self.tints.last().is_some_and(holds) {
            self.change_tint(start, tint);
        }
    }

    fn change_tint(&mut self, start: u16, tint: Tint) {
        let start = if core::mem::take(&mut self.finished) {
            0
        } else {
            start
        };
        while self.tints.pop_if(|(later, _)| *later >= start).is_some() {}
        if self.tints.last().is_none_or(|&(_, last)| last != tint) {
            self.tints.push((start, tint));
        }
    }

    pub(crate) fn finish(&mut self) {
        self.finished = true;
        for (span, Tint(mask)) in spans(&self.tints) {
            if mask.contains(Mask::GREYSCALE) {
                for colour in &mut self.pixels[span] {
                    *colour &= mask.colour_bits();
                }
            }
        }
    }
}

fn spans(tints: &[(u16, Tint)]) -> impl Iterator<Item = (Range<usize>, Tint)> {
    let ends = tints
        .iter()
        .skip(1)
        .map(|&(start, _)| usize::from(start))
        .chain([PIXELS]);
    tints
        .iter()
        .zip(ends)
        .map(|(&(start, tint), end)| (usize::from(start)..end, tint))
}

impl Default for Frame {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Frame {
    fn clone(&self) -> Self {
        let mut tints = Vec::with_capacity(MOST_TINTS);
        tints.extend(&self.tints);
        Self {
            pixels: self.pixels.clone(),
            tints,
            finished: self.finished,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.pixels.copy_from_slice(&*source.pixels);
        self.tints.clone_from(&source.tints);
        self.finished = source.finished;
    }
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("finished", &self.finished)
            .finish_non_exhaustive()
    }
}
