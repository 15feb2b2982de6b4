//! The interrupt counter of the VRC4, VRC6 and VRC7. It never sees the PPU: it makes scanlines out
//! of CPU cycles.

use crate::IrqForecast;
use crate::boards::counter::{count_up, elapsed};

const DOTS_PER_LINE: u64 = 341;
const DOTS_PER_CYCLE: u64 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct VrcIrq {
    /// What the count starts from.
    pub latch: u8,
    count: u8,
    /// The prescaler: how far into a line it is.
    dots: u16,
    enabled: bool,
    enabled_after_acknowledge: bool,
    counts_cycles: bool,
    irq: bool,
    /// The CPU cycle at which `count` and `dots` are right.
    cycle: u64,
}

impl VrcIrq {
    pub(super) fn write_control(&mut self, value: u8) {
        self.enabled_after_acknowledge = value & 1 != 0;
        self.enabled = value & 2 != 0;
        self.counts_cycles = value & 4 != 0;
        (self.irq, self.dots) = (false, 0);
        if self.enabled {
            self.count = self.latch;
        }
    }

    pub(super) fn acknowledge(&mut self) {
        (self.irq, self.enabled) = (false, self.enabled_after_acknowledge);
    }

    #[inline]
    pub(super) fn run_to(&mut self, cycle: u64) {
        let mut clocks = elapsed(&mut self.cycle, cycle);
        if !self.enabled {
            return;
        }
        if !self.counts_cycles {
            let dots = u64::from(self.dots) + clocks * DOTS_PER_CYCLE;
            (clocks, self.dots) = (dots / DOTS_PER_LINE, (dots % DOTS_PER_LINE) as u16);
        }
        let (count, overflowed) = count_up(self.count.into(), self.latch.into(), 0xFF, clocks);
        self.count = count as u8;
        self.irq |= overflowed;
    }

    pub(super) fn irq(&self) -> bool {
        self.irq
    }

    pub(super) fn next_irq(&self) -> IrqForecast {
        if !self.enabled || self.irq {
            return IrqForecast::Never;
        }
        let clocks = 0x100 - u64::from(self.count);
        let cycles = if self.counts_cycles {
            clocks
        } else {
            let dots = (clocks * DOTS_PER_LINE).saturating_sub(self.dots.into());
            dots.div_ceil(DOTS_PER_CYCLE)
        };
        IrqForecast::AtCycle(self.cycle.saturating_add(cycles))
    }
}
