//! The picture.

mod cache;
mod convert;
mod lines;
mod resize;
mod screen;

use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::{fmt, ops::Range};

pub(crate) use self::cache::{COLUMNS, Cache, DecodedTiles, Names, Style};
pub(crate) use self::lines::Lines;
pub use self::screen::Screen;
use crate::{Mask, Model};

const PIXELS: usize = Frame::WIDTH * Frame::HEIGHT;
/// More changes of tint than a 6502 can write in one picture, so that drawing never allocates.
const MOST_TINTS: usize = 8192;

/// The greyscale and emphasis bits of `$2001`, with red and green as NTSC has them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Tint(Mask);

impl Tint {
    #[inline]
    pub(crate) fn new(mask: Mask, model: Model) -> Self {
        let mut bits = (mask & Mask::TINT).bits();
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
pub struct Frame {
    pub(crate) lines: Box<Lines>,
    /// Each tint with the first pixel that it applies to, in order. Nearly always there is one.
    tints: Vec<(u16, Tint)>,
    finished: bool,
    has_sprite_limit: bool,
    pub(crate) cache: Cache,
    /// Tells a [`Screen`] whose edits it has counted. No other frame shares it.
    identity: Arc<()>,
}

impl Frame {
    /// Pixels in a row.
    pub const WIDTH: usize = 256;
    /// Rows.
    pub const HEIGHT: usize = 240;

    /// A black picture.
    pub fn new() -> Self {
        Self::from_parts(Box::new(Lines::BLACK), &[(0, Tint(Mask::empty()))], true)
    }

    fn from_parts(mut lines: Box<Lines>, tints: &[(u16, Tint)], finished: bool) -> Self {
        lines.bands.fill(0);
        let mut frame = Self {
            lines,
            tints: Vec::with_capacity(MOST_TINTS),
            finished,
            has_sprite_limit: true,
            cache: Cache::new(),
            identity: Arc::new(()),
        };
        frame.tints.extend(tints);
        frame
    }

    /// Whether only eight sprites are drawn on a line, as on hardware. That is the default.
    #[inline]
    pub fn has_sprite_limit(&self) -> bool {
        self.has_sprite_limit
    }

    /// Chooses whether the limit applies to what is drawn from now on. Without it, the bus must
    /// serve [`sprite_pages`](crate::VideoBus::sprite_pages).
    pub fn set_sprite_limit(&mut self, on: bool) {
        if on != self.has_sprite_limit {
            self.has_sprite_limit = on;
            self.lines.bands.fill(0);
        }
    }

    /// The colour indices (0-63), row by row, after greyscale and without emphasis.
    pub fn indices(&self) -> &[u8; PIXELS] {
        self.lines.pixels()
    }

    /// The emphasis of a pixel: bit 0 is red, bit 1 green and bit 2 blue.
    pub fn emphasis(&self, x: usize, y: usize) -> u8 {
        let after = self
            .tints
            .partition_point(|&(start, _)| usize::from(start) <= y * Self::WIDTH + x);
        self.tints[after - 1].1.emphasis()
    }

    /// The stretches of `pixels` that have one emphasis, each with it.
    #[inline]
    fn spans(&self, pixels: Range<usize>) -> impl Iterator<Item = (Range<usize>, u8)> {
        let before = |&(start, _): &(u16, Tint)| usize::from(start) <= pixels.start;
        spans(&self.tints[self.tints.partition_point(before) - 1..])
            .take_while(move |(span, _)| span.start < pixels.end)
            .map(move |(span, tint)| {
                let within = span.start.max(pixels.start)..span.end.min(pixels.end);
                (within, tint.emphasis())
            })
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
                for colour in self.lines.span_mut(span) {
                    *colour &= mask.colour_bits();
                }
            }
        }
    }
}

#[inline]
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
        Self {
            has_sprite_limit: self.has_sprite_limit,
            ..Self::from_parts(self.lines.clone(), &self.tints, self.finished)
        }
    }

    fn clone_from(&mut self, source: &Self) {
        for (line, pixels) in (0..).zip(source.lines.rows()) {
            self.lines.set(line, pixels);
        }
        self.tints.clone_from(&source.tints);
        self.finished = source.finished;
        self.set_sprite_limit(source.has_sprite_limit);
    }
}

impl PartialEq for Frame {
    fn eq(&self, other: &Self) -> bool {
        (self.indices(), &self.tints, self.finished)
            == (other.indices(), &other.tints, other.finished)
    }
}

impl Eq for Frame {}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame")
            .field("finished", &self.finished)
            .finish_non_exhaustive()
    }
}
