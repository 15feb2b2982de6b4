//! Which rows of the nametables a frame shows, worked out from the writes that scroll and split it.
//!
//! Where that is in doubt, as on the line of a split, it leaves the lines out.

use std::ops::Range;

use nestegg::ppu::{Control, Mask};
use nestegg::{AccessKind, BusCycle, Console};

use crate::check::Seen;
use crate::observe::register::{PPU_ADDR, PPU_CTRL, PPU_DATA, PPU_MASK, PPU_SCROLL, PPU_STATUS};
use crate::observe::{VISIBLE_LINES, cycles_per_frame, rendering_is_on, unmirrored};

/// The lines that every television shows.
pub(super) const SAFE_LINES: Range<u16> = 8..232;
/// In the PPU's address, `yyy NN YYYYY XXXXX`, the bits that each line starts over with.
const HORIZONTAL: u16 = 0x041F;

/// Lines that are drawn with the same registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    top: u16,
    /// The PPU's address on the top line, if that is known.
    address: Option<u16>,
    pub(super) fine_x: u8,
    pub(super) control: Control,
    pub(super) mask: Mask,
}

#[derive(Clone, Debug)]
pub(super) struct Bands {
    /// The PPU's `t` register, fine X and write toggle.
    latch: u16,
    fine_x: u8,
    is_second_write: bool,
    /// From the top down. There is always one.
    so_far: Vec<Band>,
    /// The address in the host's memory of each page of video memory, which shows a bank switch.
    pages: [usize; 12],
    /// A cycle at which this frame's picture is being drawn.
    midway: u64,
}

fn pages(console: &Console) -> [usize; 12] {
    std::array::from_fn(|page| console.cartridge().video_page(page).as_ptr().addr())
}

/// The PPU's address a line further down.
fn line_below(address: u16) -> u16 {
    match (address >> 12 & 7, address >> 5 & 31) {
        (..7, _) => address + 0x1000,
        (_, 29) => address & 0x0C1F ^ 0x0800,
        (_, 31) => address & 0x0C1F,
        _ => (address & 0x0FFF) + 32,
    }
}

impl Bands {
    pub(super) fn new(console: &Console) -> Self {
        let mut bands = Self {
            latch: 0,
            fine_x: 0,
            is_second_write: false,
            so_far: Vec::new(),
            pages: [0; 12],
            midway: 0,
        };
        bands.start_frame(console);
        bands
    }

    pub(super) fn start_frame(&mut self, console: &Console) {
        self.pages = pages(console);
        self.midway = console.cycles() + cycles_per_frame(console.region()) as u64 / 2;
        self.start_over(console);
    }

    fn start_over(&mut self, console: &Console) {
        let is_on = rendering_is_on(console);
        self.so_far.clear();
        self.add(console, 0, is_on.then_some(self.latch));
    }

    fn add(&mut self, console: &Console, top: u16, address: Option<u16>) {
        let (control, mask, fine_x) = (console.ppu().control(), console.ppu().mask(), self.fine_x);
        self.so_far.push(Band {
            top,
            address,
            fine_x,
            control,
            mask,
        });
    }

    /// Follows the registers always, and the bands only in a frame that will be looked at.
    pub(super) fn observe(&mut self, seen: &Seen, is_sampled: bool) {
        let BusCycle {
            kind,
            address,
            value,
            ..
        } = seen.step.last();
        let (register, value) = (unmirrored(address), u16::from(value));
        let (kept, new) = match (kind, register, self.is_second_write) {
            (AccessKind::Read, PPU_STATUS, _) => return self.is_second_write = false,
            (AccessKind::Write, PPU_CTRL, _) => (0x73FF, (value & 3) << 10),
            (AccessKind::Write, PPU_SCROLL, false) => {
                self.fine_x = value as u8 & 7;
                (0x7FE0, value >> 3)
            }
            (AccessKind::Write, PPU_SCROLL, true) => {
                (0x0C1F, (value & 7) << 12 | (value >> 3) << 5)
            }
            (AccessKind::Write, PPU_ADDR, false) => (0x00FF, (value & 0x3F) << 8),
            (AccessKind::Write, PPU_ADDR, true) => (0x7F00, value),
            (AccessKind::Write, PPU_MASK | 0x4020.., _) | (_, PPU_DATA, _) => (0x7FFF, 0),
            _ => return,
        };
        self.latch = self.latch & kept | new;
        let sets_address = register == PPU_ADDR && self.is_second_write;
        self.is_second_write ^= matches!(register, PPU_SCROLL | PPU_ADDR);
        if is_sampled {
            self.split(seen.console, register, sets_address);
        }
    }

    fn split(&mut self, console: &Console, register: u16, sets_address: bool) {
        let (line, _) = console.beam();
        let switches_banks = register >= 0x4020;
        if switches_banks && std::mem::replace(&mut self.pages, pages(console)) == self.pages {
            return;
        }
        if line >= VISIBLE_LINES {
            // What is written between the picture and vblank is for the next frame.
            let is_after_picture = console.cycles() > self.midway;
            if !is_after_picture {
                self.start_over(console);
            } else if switches_banks {
                self.so_far.clear();
                self.add(console, line, None);
            }
            return;
        }
        let last = self.so_far[self.so_far.len() - 1];
        let was_on = last.mask.intersects(Mask::BACKGROUND | Mask::SPRITES);
        let lines_drawn = if was_on {
            line.saturating_sub(last.top)
        } else {
            0
        };
        let address = match last.address {
            _ if sets_address => Some(self.latch),
            _ if register == PPU_DATA => None,
            address => address.map(|top| {
                let here = (0..lines_drawn).fold(top, |address, _| line_below(address));
                here & !HORIZONTAL | self.latch & HORIZONTAL
            }),
        };
        // Only the banks at the end of the frame can be looked at.
        if switches_banks {
            self.so_far.clear();
        }
        self.add(console, line, address);
    }

    fn with_bottoms(&self) -> impl Iterator<Item = (&Band, u16)> {
        let bottoms = self.so_far.iter().skip(1).map(|next| next.top);
        self.so_far.iter().zip(bottoms.chain([VISIBLE_LINES]))
    }

    /// The band that a line is in.
    pub(super) fn at(&self, line: u16) -> Option<&Band> {
        self.so_far.iter().rfind(|band| band.top <= line)
    }

    pub(super) fn shows_sprites(&self) -> bool {
        let mut bands = self.with_bottoms();
        bands.any(|(band, bottom)| band.mask.contains(Mask::SPRITES) && bottom > band.top + 8)
    }

    /// The address of the first tile of each row that is shown.
    pub(super) fn tile_rows(&self) -> impl Iterator<Item = (&Band, u16)> {
        let shown = self
            .with_bottoms()
            .filter(|(band, _)| band.mask.contains(Mask::BACKGROUND));
        shown.flat_map(|(band, bottom)| {
            // A split takes effect within a line or two of its write.
            let lines =
                (band.top + 2).max(SAFE_LINES.start)..bottom.saturating_sub(1).min(SAFE_LINES.end);
            let addresses =
                std::iter::successors(band.address, |&address| Some(line_below(address)));
            let (first, end) = (lines.start, lines.end);
            (band.top..end)
                .zip(addresses)
                .filter(move |&(line, address)| line == first || line > first && address >> 12 == 0)
                .map(move |(_, address)| (band, address))
        })
    }
}
