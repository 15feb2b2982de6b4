//! Finding a loop that changes nothing, and skipping its laps.
//!
//! A lap runs from one backward jump to the next. If it changes no memory, has no whole cycle and
//! ends with the registers that it began with, then so will the next, until a deadline. If it
//! only reads, a deadline that is no more than a sample fetch just makes it longer.

use crate::cpu::{Bus, Cpu};
use crate::machine::Machine;
use crate::{Registers, Shortcuts};

/// The most cycles for which a sample fetch holds up a read.
const LONGEST_FETCH: u64 = 4;
/// After this many laps that change memory but not X or Y, the loop may be one that only counts.
const COUNTING_STREAK: u8 = 20;

/// What has happened since the last backward jump. The low byte is not 0 if anything but the
/// registers may have changed. `WRITE` is set by any write, even of the value that was there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Changes(u32);

impl Changes {
    pub(super) const SOME: Self = Self(1);
    const WRITE: u32 = 0x100;

    #[inline]
    pub(super) fn note_write(&mut self, flipped: u8) {
        self.0 |= u32::from(flipped) | Self::WRITE;
    }

    #[inline]
    fn any(self) -> bool {
        self.0 & !Self::WRITE != 0
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Laps {
    pub(super) changes: Changes,
    /// The registers and the cycle at that jump, if the lap before it changed nothing.
    start: Option<(Registers, u64)>,
    /// The cycles of the lap that has just ended, if it was idle.
    idle_cycles: Option<u32>,
    /// Whether all of them were reads.
    only_reads: bool,
    /// X plus Y at a batch's last backward jump.
    index_sum: u8,
    /// The laps since then that changed memory. It wraps, so that a loop is looked at now and then.
    streak: u8,
}

impl Laps {
    /// Something has happened that a next lap would not repeat.
    #[inline]
    pub(super) fn disturb(&mut self) {
        (self.changes, self.idle_cycles) = (Changes::SOME, None);
    }

    /// A batch's quick look at a backward jump: whether it is worth a call of `end`. If not, the
    /// next lap has begun.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a batch must make no calls")]
    pub(super) fn may_repeat(&mut self, changes: &mut Changes, x: u8, y: u8) -> bool {
        let sum = x.wrapping_add(y);
        if sum != self.index_sum {
            self.index_sum = sum;
            self.streak = 0;
        } else if changes.any() {
            self.streak = self.streak.wrapping_add(1);
            if self.may_be_counting() {
                return true;
            }
        } else {
            return true;
        }
        *changes = Changes::default();
        self.start = None;
        false
    }

    #[inline]
    pub(super) fn may_be_counting(&self) -> bool {
        self.streak == COUNTING_STREAK
    }

    /// Notes a backward jump, and says whether it ends an idle lap.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a batch must make no calls")]
    pub(super) fn end(&mut self, changes: Changes, registers: Registers, cycle: u64) -> bool {
        if changes.any() {
            self.start = None;
            return false;
        }
        match self.start.replace((registers, cycle)) {
            Some((before, start)) if before == registers => {
                self.idle_cycles = Some((cycle - start) as u32);
                self.only_reads = changes.0 == 0;
                true
            }
            _ => false,
        }
    }
}

impl Machine {
    /// If an idle lap has just ended: how many more fit, and the cycles of each.
    #[inline]
    pub(crate) fn idle_laps(&mut self) -> Option<(u32, u32)> {
        let lap_cycles = self.fast_path.laps.idle_cycles.take()?;
        let laps = self.repeatable_cycles() / lap_cycles;
        let is_allowed = self.shortcuts.contains(Shortcuts::IDLE_LOOPS);
        (is_allowed && laps > 0).then_some((laps, lap_cycles))
    }

    #[inline]
    pub(crate) fn skip_laps(&mut self, (laps, lap_cycles): (u32, u32)) {
        let cycles = u64::from(laps * lap_cycles);
        self.cycle += cycles;
        self.counters.skipped_cycles += cycles;
        self.fast_path.laps.start = None;
    }

    #[inline]
    pub(super) fn skip_idle_laps(&mut self) {
        if let Some((laps, lap_cycles)) = self.idle_laps() {
            self.skip_laps((laps, lap_cycles));
            // A fetch would end the forecast on which a poll of `$2002` rests.
            if self.fast_path.laps.only_reads && self.fast_path.status.is_none() {
                while self.skip_lap_with_fetch(lap_cycles) {
                    self.skip_laps((self.repeatable_cycles() / lap_cycles, lap_cycles));
                }
            }
        }
    }

    /// Looks into a loop at which a batch has stopped, unless a trap could be in it.
    #[inline]
    pub(super) fn skip_laps_if_counting(&mut self, cpu: &Cpu, has_traps: bool) {
        if self.fast_path.laps.may_be_counting() {
            let has_skipped = !has_traps && self.skip_counting_laps(cpu).is_some();
            // After a deadline, the same loop most often goes on.
            self.fast_path.laps.streak = if has_skipped {
                COUNTING_STREAK - 2
            } else {
                COUNTING_STREAK + 1
            };
        }
    }

    /// Skips a lap of plain reads, if it meets a sample fetch and nothing else. The fetch takes as
    /// long whichever of them it holds up, so a read of RAM stands in.
    #[inline(never)]
    fn skip_lap_with_fetch(&mut self, lap_cycles: u32) -> bool {
        let end = self.cycle + u64::from(lap_cycles);
        let latest = self.overclock.apu_cycle(end + LONGEST_FETCH);
        let Some(request) = self.apu.lone_request_by(latest) else {
            return false;
        };
        let request = self.overclock.cpu_cycle(request);
        let is_plain = (self.cartridge.read_memory(self.apu.sample_address())).is_some();
        if !is_plain || request > end || end + LONGEST_FETCH >= self.schedule.first_due_but_apu() {
            return false;
        }
        let data_bus = self.data_bus;
        self.cycle = request - 1;
        self.read(0);
        self.cycle += end - request;
        self.counters.skipped_cycles += u64::from(lap_cycles - 1);
        (self.data_bus, self.read_was_held) = (data_bus, false);
        self.plan_fast_path();
        true
    }
}
