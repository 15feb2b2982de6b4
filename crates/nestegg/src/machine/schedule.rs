//! When each device must next be woken, and how it catches up.
//!
//! The CPU sees the PPU, the APU and the board only through registers and interrupt lines, so they
//! may lag until one of those is touched or could change. A deadline is a lower bound: waking early
//! is harmless, and catching up leaves every deadline good.

use super::Machine;
use super::video::Video;
use crate::Shortcuts;
use crate::apu::Sound;
use crate::cartridge::{IrqForecast, Watch};
use crate::cpu::Interrupts;

/// The cycle on which each device is due. Derived from the hardware's state, and never saved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Schedule {
    ppu: u64,
    apu: u64,
    board: u64,
    /// The first cycle on which a read of `$2002` needs the PPU to catch up.
    pub(crate) status: u64,
    pub(crate) board_follows: Follows,
}

/// What a board, and so its deadline, now depends on among the PPU's doings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Follows {
    /// As for a board that counts by A12 while no IRQ is in sight.
    #[default]
    Nothing,
    /// Reads, by which it switches banks.
    Reads,
    /// When A12 changes.
    A12,
    /// Where lines start, and the CPU's writes to the registers.
    Lines,
    /// Every address.
    Anything,
}

impl Schedule {
    #[inline]
    pub(crate) fn first_due(&self) -> u64 {
        self.ppu.min(self.apu).min(self.board)
    }

    #[inline]
    pub(crate) fn first_due_but_apu(&self) -> u64 {
        self.ppu.min(self.board)
    }

    pub(crate) fn make_all_due(&mut self) {
        *self = Self::default();
    }
}

/// Catching up.
impl Machine {
    pub(crate) fn catch_up(&mut self) {
        self.catch_up_ppu();
        self.catch_up_apu();
        self.cartridge.run_to(self.cycle);
    }

    #[inline]
    pub(crate) fn catch_up_ppu(&mut self) {
        let (dots, frames) = (self.region.dots_by(self.cycle), self.ppu.frame_count());
        self.counters.ppu_catch_ups += 1;
        // The forecast rests on video memory, which only ever changes after a catch-up.
        self.schedule.status = 0;
        if self.ports.pads.has_zapper() {
            self.run_ppu_past_zappers(dots);
        }
        self.run_ppu_to(dots);
        self.frame_ended |= self.ppu.frame_count() != frames;
    }

    /// Runs one dot, and returns the colour that it draws.
    pub(super) fn step_ppu_seen(&mut self) -> Option<u8> {
        let mut video = Video::new(&mut self.cartridge, self.region);
        let frame = self.video_enabled.then_some(&mut self.frame);
        self.counters.stepped_dots += 1;
        self.ppu.step_seen(&mut video, frame)
    }

    #[inline(never)]
    pub(super) fn run_ppu_to(&mut self, dots: u64) {
        let mut video = Video::new(&mut self.cartridge, self.region);
        let frame = self.video_enabled.then_some(&mut self.frame);
        self.counters.stepped_dots += if self.shortcuts.contains(Shortcuts::SEGMENTS) {
            self.ppu.run_to(dots, &mut video, frame)
        } else {
            self.ppu.step_to(dots, &mut video, frame)
        };
    }

    /// A board's sound keeps the APU's time.
    #[inline]
    pub(crate) fn catch_up_apu(&mut self) {
        let cycle = self.overclock.apu_cycle(self.cycle);
        if self.cartridge.has_sound() {
            self.play_board((cycle - self.apu.cycle()) as u32);
        }
        self.apu
            .run_to(cycle, self.audio_enabled.then_some(&mut self.synth));
    }

    #[inline(never)]
    fn play_board(&mut self, cycles: u32) {
        if cycles > 0 {
            let synth = self.audio_enabled.then_some(&mut self.synth);
            self.cartridge.play(&mut Sound::new(cycles, synth));
        }
    }

    #[inline(never)]
    pub(super) fn wake_due_devices(&mut self) {
        if self.cycle >= self.schedule.apu {
            self.catch_up_apu();
            self.reschedule_apu();
        }
        let ppu_is_due = self.cycle >= self.schedule.ppu;
        if ppu_is_due {
            self.catch_up_ppu();
            if self.is_overclocked() {
                self.extend_frame();
            }
            // What the board has seen may have started a count of cycles.
            self.reschedule_board();
        }
        let board_is_due = self.cycle >= self.schedule.board;
        if board_is_due {
            self.cartridge.run_to(self.cycle);
            if self.cartridge.take_nmi() {
                self.lines.sampled.insert(Interrupts::NMI);
            }
            self.reschedule_board();
        }
        if ppu_is_due || board_is_due {
            self.reschedule_ppu();
        }
    }
}

/// Setting deadlines. Without [`Shortcuts::DEADLINES`] they stay in the past.
impl Machine {
    pub(crate) fn reschedule(&mut self) {
        self.schedule.make_all_due();
        self.reschedule_apu();
        self.reschedule_ppu();
        self.reschedule_board();
    }

    #[inline]
    fn runs_late(&self) -> bool {
        self.shortcuts.contains(Shortcuts::DEADLINES)
    }

    #[inline]
    pub(super) fn reschedule_apu(&mut self) {
        if self.runs_late() {
            self.schedule.apu = self.overclock.cpu_cycle(self.apu.next_event());
        }
    }

    /// A board that counts scanlines is woken with the PPU.
    #[inline]
    pub(super) fn reschedule_ppu(&mut self) {
        if self.runs_late() {
            let forecast = self.cartridge.next_irq();
            self.schedule.board_follows = match self.cartridge.watches() {
                Watch::Nothing => Follows::Nothing,
                Watch::LatchTiles | Watch::PatternReads => Follows::Reads,
                Watch::A12 | Watch::A12Edges if forecast == IrqForecast::Never => Follows::Nothing,
                Watch::A12 | Watch::A12Edges => Follows::A12,
                Watch::Scanlines => Follows::Lines,
                _ => Follows::Anything,
            };
            let board = match forecast {
                IrqForecast::AfterA12Rises(rises) => self.ppu.earliest_a12_rise(rises),
                IrqForecast::AfterA12Falls(falls) => self.ppu.earliest_a12_fall(falls),
                IrqForecast::AfterLines(lines) => self.ppu.earliest_line_event(lines),
                _ => u64::MAX,
            };
            let mut due = self.ppu.next_event().min(board);
            if self.is_overclocked() {
                due = due.min(self.next_overclock_turn());
            }
            self.schedule.ppu = self.region.cycle_of(due);
        }
    }

    #[inline]
    pub(super) fn reschedule_board(&mut self) {
        if self.runs_late() {
            self.schedule.board = match self.cartridge.next_irq() {
                IrqForecast::AtCycle(cycle) => cycle,
                _ => u64::MAX,
            };
        }
    }

    pub(super) fn forecast_status(&mut self) {
        if self
            .shortcuts
            .contains(Shortcuts::DEADLINES | Shortcuts::STATUS_FORECAST)
        {
            let video = Video::new(&mut self.cartridge, self.region);
            self.schedule.status = self.region.cycle_of(self.ppu.status_steady_on(&video));
        }
    }
}
