//! Overclocking: extra CPU time in each frame, between the picture and vblank.
//!
//! The PPU's clock keeps running, so that its registers work, but its beam is moved back again and
//! again along the last idle line before vblank. The APU and the cartridge's sound stand still, so
//! a frame has as much sound as ever, at the same pitch.

use serde::{Deserialize, Serialize};

use super::Machine;
use crate::Console;
use crate::cartridge::Format;

const DOTS_PER_LINE: u64 = 341;
/// Extra time comes in multiples of this many cycles. That is a whole number of dots in every region,
/// and of the APU's two-cycle clock, so the chips keep their alignment.
const GRAIN: u64 = 10;
/// The dot from which the beam is moved back.
const TURNING_DOT: u16 = 330;
/// The most cycles by which it is moved at once, so that it stays on its line.
const LONGEST_MOVE: u64 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overclock {
    lines: u16,
    /// The extra cycles since power-on, up to `ends`.
    extra_cycles: u64,
    /// The cycle on which the latest extra time ends.
    ends: u64,
}

impl Overclock {
    pub(crate) fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn is_valid(self, cycle: u64) -> bool {
        self.lines <= Console::MAX_OVERCLOCK
            && self.extra_cycles <= self.ends
            && self.ends <= cycle + u64::from(Console::MAX_OVERCLOCK) * DOTS_PER_LINE
    }

    /// The APU's clock on this cycle of the CPU's.
    #[inline]
    pub(crate) fn apu_cycle(self, cycle: u64) -> u64 {
        cycle.max(self.ends) - self.extra_cycles
    }

    /// The CPU's clock on a coming cycle of the APU's, unless more extra time comes first.
    #[inline]
    pub(crate) fn cpu_cycle(self, apu_cycle: u64) -> u64 {
        apu_cycle + self.extra_cycles
    }
}

impl Machine {
    #[inline]
    pub(super) fn is_overclocked(&self) -> bool {
        self.overclock.lines > 0 || self.overclock.ends > self.cycle
    }

    /// The earliest clock of the PPU's at which its beam may have to be moved back.
    #[cold]
    pub(super) fn next_overclock_turn(&self) -> u64 {
        self.ppu.earliest_idle_dot(TURNING_DOT)
    }

    /// Moves the beam back if it is time to. The PPU has caught up.
    #[cold]
    pub(super) fn extend_frame(&mut self) {
        if self.ppu.scanline() + 1 != self.region.vblank_line() || self.ppu.dot() < TURNING_DOT {
            return;
        }
        // The beam needs a few cycles to leave the line once this frame has had its time.
        if self.cycle > self.overclock.ends + GRAIN {
            self.catch_up_apu();
            let dots = u64::from(self.overclock.lines) * DOTS_PER_LINE;
            let cycles = self.region.cycle_of(dots).next_multiple_of(GRAIN);
            self.overclock.extra_cycles += cycles;
            self.overclock.ends = self.cycle + cycles;
            self.reschedule_apu();
        }
        let cycles = (self.overclock.ends.saturating_sub(self.cycle)).min(LONGEST_MOVE);
        self.ppu
            .repeat_idle_dots(self.region.dots_by(cycles) as u16);
    }
}

/// Overclocking.
impl Console {
    /// The most scanlines that [`set_overclock`](Self::set_overclock) adds.
    pub const MAX_OVERCLOCK: u16 = 1000;

    /// The scanlines of extra CPU time in each frame.
    pub fn overclock(&self) -> u16 {
        self.machine.overclock.lines
    }

    /// Gives the CPU so many scanlines of extra time before each vblank, which removes slowdown. The
    /// default is 0, and 262 doubles an NTSC console's speed. Save states and snapshots hold it.
    ///
    /// Pitch and frame rate stay the same. Sound that a game times by counting cycles, such as
    /// speech, does not, and a mapper's cycle counter counts the extra time too. A music file is
    /// paced by such a counter, so it is never overclocked.
    pub fn set_overclock(&mut self, lines: u16) {
        if self.cartridge().header().format != Format::Music {
            self.catch_up();
            self.machine.overclock.lines = lines.min(Self::MAX_OVERCLOCK);
            self.machine.reschedule();
        }
    }
}
