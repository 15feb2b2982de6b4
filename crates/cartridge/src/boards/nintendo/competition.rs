//! The cartridges of Nintendo's contests, whose timer ends a player's turn: NES-EVENT (105) for the
//! World Championships of 1990, and the Campus Challenge of 1991 (555).

use super::{Mmc1, Mmc3};
use crate::boards::banks::map_prg_banks;
use crate::boards::counter::Alarm;
use crate::{AdvancedBoard, Board, Header, InnerRam, IrqForecast, Memory, PpuEvent, RamAccess};

/// Four switches set the time. This is the contests' setting: six and a quarter minutes.
const TURN_CYCLES: u64 = 0x2800_0000;

fn run_timer(timer: &mut Alarm, running: bool, cycle: u64) {
    if running {
        timer.set(cycle + TURN_CYCLES);
    } else {
        timer.clear();
    }
}

// What NES-EVENT does with the MMC1's CHR lines.
const SECOND_ROM: u8 = 0x08;
const HOLD_TIMER: u8 = 0x10;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct NesEvent {
    mmc1: Mmc1,
    /// The first 32 KiB stay in place until the timer has been let go and then held.
    was_let_go: bool,
    unlocked: bool,
    timer: Alarm,
}

impl Board for NesEvent {
    fn map(&self, memory: &mut Memory) {
        self.mmc1.map(memory);
        memory.map_chr(0x0000, 8, 0);
        let lines = self.mmc1.chr_lines();
        if !self.unlocked {
            map_prg_banks(memory, [0]);
        } else if lines & SECOND_ROM == 0 {
            map_prg_banks(memory, [usize::from(lines >> 1 & 3)]);
        } else {
            map_prg_banks(
                memory,
                self.mmc1.prg_banks().map(|bank| usize::from(bank & 7 | 8)),
            );
        }
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        let Some(register) = self.mmc1.shift_in(address, value, cycle) else {
            return;
        };
        if register == 0xA000 {
            let is_held = self.mmc1.chr_lines() & HOLD_TIMER != 0;
            self.unlocked |= self.was_let_go && is_held;
            self.was_let_go |= !is_held;
            run_timer(&mut self.timer, !is_held, cycle);
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        self.mmc1.write_needs_ppu(address, value, memory)
    }

    fn reset(&mut self) {
        (self.was_let_go, self.unlocked) = (false, false);
        self.timer.clear();
    }

    fn run_to(&mut self, cycle: u64) {
        self.timer.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.timer.is_ringing()
    }

    fn next_irq(&self) -> IrqForecast {
        self.timer.next_irq(IrqForecast::Never)
    }
}

/// An MMC3 with an outer bank, 2 KiB more RAM at `$5000`, and a timer that is polled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct CampusChallenge {
    mmc3: Mmc3,
    timer: Alarm,
}

impl Board for CampusChallenge {
    fn map(&self, memory: &mut Memory) {
        self.mmc3.map(memory);
        memory.map_inner_ram(0x5000, 2, 0, RamAccess::ReadWrite);
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        if address & 0xFC00 == 0x5800 {
            self.mmc3.set_outer_bank(value, memory);
            run_timer(&mut self.timer, value & 8 != 0, cycle);
        } else {
            self.mmc3.write(address, value, cycle, memory);
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        address < 0x6000 || self.mmc3.write_needs_ppu(address, value, memory)
    }

    fn reset(&mut self) {
        self.mmc3.reset();
        self.timer.clear();
    }

    fn run_to(&mut self, cycle: u64) {
        self.timer.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.mmc3.irq()
    }

    fn next_irq(&self) -> IrqForecast {
        self.mmc3.next_irq()
    }
}

impl AdvancedBoard for CampusChallenge {
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        address & 0xF800 == 0x5800
    }

    fn live_read(&mut self, _: u16, _: u8, _: u64, _: &mut Memory) -> u8 {
        u8::from(self.timer.is_ringing()) << 7
    }

    fn inner_ram(&self, _: &Header) -> InnerRam {
        InnerRam::Volatile(2048)
    }

    #[inline]
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {
        self.mmc3.ppu_event(event, memory);
    }
}
