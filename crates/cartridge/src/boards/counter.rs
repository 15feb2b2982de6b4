//! What the counters of CPU cycles share. They move by arithmetic, any number of cycles at once.

use crate::IrqForecast;

/// The cycles from `last` to `now`, which becomes `last`. An earlier cycle means that the cartridge
/// was moved to a new console, whose clock it takes up.
#[inline]
pub(super) fn elapsed(last: &mut u64, now: u64) -> u64 {
    now.saturating_sub(core::mem::replace(last, now))
}

/// Clocks a counter that goes from `top` back to `reload`. Returns the count, and whether it did.
#[inline]
pub(super) fn count_up(count: u16, reload: u16, top: u16, clocks: u64) -> (u16, bool) {
    match clocks.checked_sub(u64::from(top - count) + 1) {
        None => (count + clocks as u16, false),
        Some(rest) => (reload + (rest % (u64::from(top - reload) + 1)) as u16, true),
    }
}

/// What a [`Countdown`] does as it runs out.
#[derive(Clone, Copy)]
pub(super) enum End {
    /// These of its bits count. It interrupts as they wrap around from 0, and goes on.
    Wraps(u16),
    /// It interrupts as it wraps around from 0, and switches itself off.
    SwitchesOff,
    /// It interrupts on reaching 0, and stays there.
    Stays,
}

/// A count that falls by one a cycle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Countdown {
    pub count: u16,
    pub running: bool,
    pub irq: bool,
    /// The CPU cycle at which `count` is right.
    cycle: u64,
}

impl Countdown {
    /// Starts or stops it, which also acknowledges.
    pub(super) fn switch(&mut self, running: bool) {
        (self.running, self.irq) = (running, false);
    }

    #[inline]
    fn cycles_left(&self, end: End) -> Option<u64> {
        let cycles = match end {
            End::Wraps(mask) => u64::from(self.count & mask) + 1,
            End::SwitchesOff => u64::from(self.count) + 1,
            End::Stays => self.count.into(),
        };
        (self.running && cycles > 0).then_some(cycles)
    }

    #[inline]
    pub(super) fn run_to(&mut self, cycle: u64, end: End) {
        let cycles = elapsed(&mut self.cycle, cycle);
        let Some(left) = self.cycles_left(end) else {
            return;
        };
        self.irq |= cycles >= left;
        if let End::Wraps(mask) = end {
            self.count = self.count & !mask | self.count.wrapping_sub(cycles as u16) & mask;
        } else {
            self.count = self.count.wrapping_sub(cycles.min(left) as u16);
            self.running = cycles < left || matches!(end, End::Stays);
        }
    }

    pub(super) fn next_irq(&self, end: End) -> IrqForecast {
        match self.cycles_left(end) {
            Some(left) if !self.irq => IrqForecast::AtCycle(self.cycle.saturating_add(left)),
            _ => IrqForecast::Never,
        }
    }
}

/// An interrupt that is set for a cycle to come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct Alarm {
    due_cycle: Option<u64>,
    ringing: bool,
}

impl Alarm {
    /// Does nothing if it is set or ringing already.
    pub(super) fn set(&mut self, cycle: u64) {
        if !self.ringing {
            self.due_cycle.get_or_insert(cycle);
        }
    }

    pub(super) fn clear(&mut self) {
        *self = Self::default();
    }

    #[inline]
    pub(super) fn run_to(&mut self, cycle: u64) {
        self.ringing |= self.due_cycle.take_if(|due| cycle >= *due).is_some();
    }

    pub(super) fn is_ringing(&self) -> bool {
        self.ringing
    }

    /// When it will ring, or `otherwise` if it is not set.
    pub(super) fn next_irq(&self, otherwise: IrqForecast) -> IrqForecast {
        match self.due_cycle {
            _ if self.ringing => IrqForecast::Never,
            Some(cycle) => IrqForecast::AtCycle(cycle),
            None => otherwise,
        }
    }
}
