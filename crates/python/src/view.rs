//! What an agent sees of a console.

use std::cell::RefCell;
use std::sync::LazyLock;

use nestegg::{Frame, Palette};

use crate::Nes;

pub(crate) static PALETTE: LazyLock<Palette> = LazyLock::new(Palette::default);

/// What an observation is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The picture, three bytes a pixel.
    Rgb,
    /// Its brightness.
    Grey,
    /// The console's RAM.
    Ram,
    /// The console's RAM, and then 8 KiB of the cartridge's.
    AllRam,
}

/// The part of a picture that is kept.
#[derive(Clone, Copy, Debug)]
pub struct Crop {
    /// Its first column.
    pub left: usize,
    /// Its first row.
    pub top: usize,
}

/// One layer of an observation.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// What it shows.
    pub kind: Kind,
    /// A picture's pixels in a row.
    pub width: usize,
    /// A picture's rows.
    pub height: usize,
    /// If there is one, the picture is cut to its size from there, and not resized.
    pub crop: Option<Crop>,
}

impl View {
    /// Its dimensions as an array.
    pub fn shape(self) -> Vec<usize> {
        match self.kind {
            Kind::Rgb => vec![self.height, self.width, 3],
            Kind::Grey => vec![self.height, self.width],
            Kind::Ram => vec![2048],
            Kind::AllRam => vec![2048 + 8192],
        }
    }

    /// Whether it needs frames to be drawn.
    pub fn is_picture(self) -> bool {
        matches!(self.kind, Kind::Rgb | Kind::Grey)
    }

    /// Whether it has a frame's own size.
    pub fn is_whole(self) -> bool {
        (self.width, self.height) == (Frame::WIDTH, Frame::HEIGHT)
    }

    /// Writes it, as an array of its [shape](Self::shape).
    pub fn write(self, nes: &mut Nes, out: &mut [u8]) {
        let Self { width, height, .. } = self;
        if let Some(crop) = self.crop {
            return self.write_cropped(crop, nes, out);
        }
        match self.kind {
            Kind::Ram => out.copy_from_slice(nes.console.ram()),
            Kind::AllRam => {
                let (own, cartridge) = out.split_at_mut(2048);
                own.copy_from_slice(nes.console.ram());
                let work_ram = nes.console.cartridge().work_ram();
                let size = work_ram.len().min(cartridge.len());
                cartridge[..size].copy_from_slice(&work_ram[..size]);
                cartridge[size..].fill(0);
            }
            Kind::Rgb if self.is_whole() => nes.picture().write_rgb(&PALETTE, out),
            Kind::Grey if self.is_whole() => nes.picture().write_grey(&PALETTE, out),
            Kind::Rgb => (nes.picture()).write_rgb_resized(&PALETTE, width, height, out),
            Kind::Grey => (nes.picture()).write_grey_resized(&PALETTE, width, height, out),
        }
    }

    fn write_cropped(self, crop: Crop, nes: &mut Nes, out: &mut [u8]) {
        thread_local! {
            static WHOLE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
        }
        let depth = if self.kind == Kind::Rgb { 3 } else { 1 };
        let whole = Self {
            width: Frame::WIDTH,
            height: Frame::HEIGHT,
            crop: None,
            ..self
        };
        WHOLE.with_borrow_mut(|pixels| {
            pixels.resize(Frame::WIDTH * Frame::HEIGHT * depth, 0);
            whole.write(nes, pixels);
            let rows = pixels.chunks_exact(Frame::WIDTH * depth).skip(crop.top);
            for (out, row) in out.chunks_exact_mut(self.width * depth).zip(rows) {
                out.copy_from_slice(&row[crop.left * depth..][..out.len()]);
            }
        });
    }
}
