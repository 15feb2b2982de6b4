//! Which part of the picture the front end shows, and in what shape.
#![forbid(unsafe_code)]

use std::ffi::c_uint;

use nestegg::{Frame, Region};
use nestegg_play::pixel_aspect;

use crate::abi;

/// How many pixels are hidden at each side, and at the top and at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Crop {
    sides: usize,
    ends: usize,
}

impl Crop {
    const MAX: usize = 16;

    pub(crate) fn new(sides: usize, ends: usize) -> Self {
        Self {
            sides: sides.min(Self::MAX),
            ends: ends.min(Self::MAX),
        }
    }

    pub(crate) fn width(self) -> usize {
        Frame::WIDTH - 2 * self.sides
    }

    pub(crate) fn height(self) -> usize {
        Frame::HEIGHT - 2 * self.ends
    }

    /// The index of the first pixel that is shown.
    pub(crate) fn start(self) -> usize {
        self.ends * Frame::WIDTH + self.sides
    }

    /// The console's pixel at a light gun's position. What is shown spans -0x7FFF to 0x7FFF, and
    /// -0x8000 is off the screen.
    pub(crate) fn pixel_at(self, [x, y]: [i16; 2]) -> Option<(u8, u8)> {
        let pixel = |position: i16, margin: usize, size: usize| {
            let from_edge = usize::try_from(i32::from(position) + 0x7FFF).ok()?;
            Some((margin + ((from_edge * size) >> 16)) as u8)
        };
        pixel(x, self.sides, self.width()).zip(pixel(y, self.ends, self.height()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    /// As on a television of this region, or else of the console's.
    Television(Option<Region>),
    FourByThree,
    SquarePixels,
}

impl Aspect {
    pub(crate) fn named(name: &str) -> Self {
        match name {
            "4:3" => Self::FourByThree,
            "square" => Self::SquarePixels,
            region => Self::Television(region.parse().ok()),
        }
    }
}

/// All that decides the geometry and timing that the front end is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub region: Region,
    pub crop: Crop,
    pub aspect: Aspect,
}

impl View {
    pub(crate) fn av_info(self) -> abi::SystemAvInfo {
        let shape = self.crop.width() as f64 / self.crop.height() as f64;
        let aspect_ratio = match self.aspect {
            Aspect::Television(region) => shape * pixel_aspect(region.unwrap_or(self.region)),
            Aspect::FourByThree => 4.0 / 3.0,
            Aspect::SquarePixels => shape,
        };
        abi::SystemAvInfo {
            geometry: abi::GameGeometry {
                base_width: self.crop.width() as c_uint,
                base_height: self.crop.height() as c_uint,
                max_width: Frame::WIDTH as c_uint,
                max_height: Frame::HEIGHT as c_uint,
                aspect_ratio: aspect_ratio as f32,
            },
            timing: abi::SystemTiming {
                fps: self.region.frame_rate(),
                sample_rate: nestegg_play::SAMPLE_RATE.into(),
            },
        }
    }
}
