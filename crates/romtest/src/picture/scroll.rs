//! Which part of the nametables each line of a frame showed.

use nestegg::ppu::Control;
use nestegg::{Console, Frame};

use crate::observe::rendering_is_on;

/// The dots in which the PPU's address stands at the start of the next line: after it has taken
/// the horizontal scroll, and before it fetches that line's first tiles.
const BETWEEN_LINES: std::ops::RangeInclusive<u16> = 258..=327;
const MID_LINE: u16 = 128;

/// A pixel of the four nametables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    /// From 0 to 3, in reading order.
    pub(super) nametable: usize,
    pub(super) x: usize,
    /// Up to 255. Past 239 the PPU shows attribute bytes as if they were tiles.
    pub(super) y: usize,
}

impl Spot {
    /// From the PPU's 15-bit address, `yyy NN YYYYY XXXXX`.
    fn of_address(address: u16) -> Self {
        let address = usize::from(address);
        Self {
            nametable: address >> 10 & 3,
            x: (address & 31) * 8,
            y: (address >> 5 & 31) * 8 + (address >> 12 & 7),
        }
    }

    fn right(self, pixels: usize) -> Self {
        let x = self.x + pixels;
        Self {
            nametable: self.nametable ^ (x / Frame::WIDTH % 2),
            x: x % Frame::WIDTH,
            y: self.y,
        }
    }

    fn below(self) -> Self {
        let (nametable, y) = match self.y {
            239 => (self.nametable ^ 2, 0),
            y => (self.nametable, (y + 1) % 256),
        };
        Self {
            nametable,
            y,
            ..self
        }
    }
}

/// The scroll of each line of one frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scroll {
    /// What each line's first pixel showed; nothing while the picture was off.
    lines: Vec<Option<Spot>>,
}

impl Scroll {
    /// Runs a frame as [`Console::run_frame`] does, only slower, and notes the scroll of each line.
    /// It follows a split screen, however the split is made.
    pub fn run_frame(console: &mut Console) -> Self {
        let pre_render = console.region().scanlines() - 1;
        let mut starts = [None; Frame::HEIGHT];
        let mut fine_x = [None; Frame::HEIGHT];
        while !console.step().frame_ended {
            let ppu = console.ppu();
            let (line, dot) = (ppu.scanline(), ppu.dot());
            let next_line = if line == pre_render {
                0
            } else {
                usize::from(line) + 1
            };
            if let Some(start) = starts
                .get_mut(next_line)
                .filter(|_| BETWEEN_LINES.contains(&dot))
            {
                *start = Some(Spot::of_address(ppu.vram_address()));
            }
            if let Some(fine_x) = fine_x.get_mut(usize::from(line)).filter(|_| dot < MID_LINE) {
                *fine_x = Some(rendering_is_on(console).then_some(usize::from(ppu.scroll().0 % 8)));
            }
        }
        // Lines that passed during one long step, a DMA, go on from the line above.
        let mut above = (None, None);
        let line = |(start, fine_x): (Option<Spot>, Option<Option<usize>>)| {
            above = (
                start.or(above.0.map(Spot::below)),
                fine_x.unwrap_or(above.1),
            );
            Some(above.0?.right(above.1?))
        };
        Self {
            lines: starts.into_iter().zip(fine_x).map(line).collect(),
        }
    }

    /// The scroll that the PPU's registers hold now, for the whole screen.
    pub fn of_registers(console: &Console) -> Self {
        let (x, y) = console.ppu().scroll();
        let lower = console.ppu().control().contains(Control::NAMETABLE_Y);
        let top = Spot {
            nametable: if lower { 2 } else { 0 },
            x: 0,
            y: usize::from(y).saturating_sub(if lower { Frame::HEIGHT } else { 0 }),
        };
        let lines = std::iter::successors(Some(top.right(x.into())), |above| Some(above.below()));
        Self {
            lines: lines.map(Some).take(Frame::HEIGHT).collect(),
        }
    }

    /// What a pixel of the screen showed, if it was a part of a nametable's picture.
    pub(super) fn shown_at(&self, x: usize, y: usize) -> Option<Spot> {
        let start = (*self.lines.get(y)?)?;
        Some(start.right(x)).filter(|spot| spot.y < Frame::HEIGHT)
    }

    /// Whether a line starts or ends a band of lines that scroll together.
    pub(super) fn is_edge(&self, y: usize) -> bool {
        let joins_next = |y: usize| self.shown_at(0, y).map(Spot::below) == self.shown_at(0, y + 1);
        y == 0 || !joins_next(y - 1) || !joins_next(y)
    }
}
