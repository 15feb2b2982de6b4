//! The MMC3's scanline counter, clocked when the PPU turns from one pattern table to the other.

use crate::IrqForecast;

/// A12 also drops between sprites, but for less than this (`mmc3_test_2/3-A12_clocking`).
const MIN_LOW_CYCLES: u64 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct ScanlineCounter {
    period: u8,
    count: u8,
    reload: bool,
    enabled: bool,
    irq: bool,
    a12_fall_cycle: u64,
}

impl ScanlineCounter {
    pub(super) fn set_period(&mut self, period: u8) {
        self.period = period;
    }

    pub(super) fn request_reload(&mut self) {
        self.reload = true;
    }

    /// Disabling also acknowledges. The count goes on either way.
    pub(super) fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.irq &= enabled;
    }

    pub(super) fn acknowledge(&mut self) {
        self.irq = false;
    }

    /// Takes a change of A12, and says whether it is a rise after a long enough low.
    #[inline]
    pub(super) fn is_clocked_by(&mut self, high: bool, cycle: u64) -> bool {
        if !high {
            self.a12_fall_cycle = cycle;
        }
        cycle.saturating_sub(self.a12_fall_cycle) >= MIN_LOW_CYCLES
    }

    /// With a period of 0, later chips interrupt on every line (`mmc3_test_2/5-MMC3`), and the
    /// MMC3A and MMC6 only after a requested reload (`6-MMC3_alt`).
    #[inline]
    pub(super) fn clock(&mut self, is_early_chip: bool) {
        let reloads_itself = self.count == 0 && !self.reload;
        self.count = self.next_count();
        self.reload = false;
        self.irq |= self.enabled && self.count == 0 && !(is_early_chip && reloads_itself);
    }

    fn next_count(&self) -> u8 {
        if self.reload || self.count == 0 {
            self.period
        } else {
            self.count - 1
        }
    }

    pub(super) fn irq(&self) -> bool {
        self.irq
    }

    pub(super) fn next_irq(&self) -> IrqForecast {
        if self.enabled && !self.irq {
            IrqForecast::AfterA12Rises(u16::from(self.next_count()) + 1)
        } else {
            IrqForecast::Never
        }
    }
}
