//! A timer that counts CPU cycles down, and starts again from its reload value as it passes 0.

use crate::IrqForecast;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Timer {
    pub reload: u32,
    pub has_fired: bool,
    count: u32,
    is_running: bool,
    repeats: bool,
}

impl Timer {
    /// Writes the low or the high byte of a 16-bit reload value.
    pub(super) fn write_reload(&mut self, byte: u16, value: u8) {
        let mut bytes = self.reload.to_le_bytes();
        bytes[usize::from(byte)] = value;
        self.reload = u32::from_le_bytes(bytes);
    }

    pub(super) fn start(&mut self, repeats: bool) {
        (self.count, self.is_running, self.repeats) = (self.reload, true, repeats);
    }

    pub(super) fn stop(&mut self) {
        self.is_running = false;
    }

    pub(super) fn is_running(self) -> bool {
        self.is_running
    }

    pub(super) fn pass(&mut self, cycles: u64) {
        if !self.is_running {
            return;
        }
        let Some(rest) = cycles.checked_sub(u64::from(self.count) + 1) else {
            self.count -= cycles as u32;
            return;
        };
        let rest = if self.repeats {
            rest % (u64::from(self.reload) + 1)
        } else {
            0
        };
        self.count = self.reload - rest as u32;
        (self.has_fired, self.is_running) = (true, self.repeats);
    }

    /// The cycles until `has_fired` turns true.
    pub(super) fn cycles_to_fire(self) -> Option<u64> {
        (self.is_running && !self.has_fired).then(|| u64::from(self.count) + 1)
    }
}

/// The earlier of two waits that begin at `cycle`.
pub(super) fn forecast(cycle: u64, waits: [Option<u64>; 2]) -> IrqForecast {
    let wait = waits.into_iter().flatten().min();
    wait.map_or(IrqForecast::Never, |wait| {
        IrqForecast::AtCycle(cycle.saturating_add(wait))
    })
}
