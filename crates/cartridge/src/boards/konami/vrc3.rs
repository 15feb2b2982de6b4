//! Mapper 73: Konami's VRC3, which is UxROM with a counter of CPU cycles.

use crate::boards::banks::{map_prg_banks, set_nibble};
use crate::boards::counter::{count_up, elapsed};
use crate::{Board, IrqForecast, Memory};

// The bits of `control`.
const ENABLED_AFTER_ACKNOWLEDGE: u8 = 1;
const ENABLED: u8 = 2;
const EIGHT_BITS: u8 = 4;

/// The counter, which the VRC5 has too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(super) struct WideIrq {
    pub latch: u16,
    count: u16,
    control: u8,
    pub irq: bool,
    /// The CPU cycle at which `count` is right.
    cycle: u64,
}

impl WideIrq {
    pub(super) fn write_control(&mut self, value: u8) {
        (self.control, self.irq) = (value, false);
        if value & ENABLED != 0 {
            self.count = self.latch;
        }
    }

    pub(super) fn acknowledge(&mut self) {
        self.control = self.control & !ENABLED | (self.control & ENABLED_AFTER_ACKNOWLEDGE) << 1;
        self.irq = false;
    }

    /// The bits that count, if any do.
    fn mask(&self) -> Option<u16> {
        let mask = if self.control & EIGHT_BITS == 0 {
            0xFFFF
        } else {
            0xFF
        };
        (self.control & ENABLED != 0).then_some(mask)
    }

    pub(super) fn run_to(&mut self, cycle: u64) {
        let cycles = elapsed(&mut self.cycle, cycle);
        if let Some(mask) = self.mask() {
            let (count, overflowed) = count_up(self.count & mask, self.latch & mask, mask, cycles);
            self.count = self.count & !mask | count;
            self.irq |= overflowed;
        }
    }

    pub(super) fn next_irq(&self) -> IrqForecast {
        match self.mask() {
            Some(mask) if !self.irq => {
                IrqForecast::AtCycle(self.cycle.saturating_add(u64::from(!self.count & mask) + 1))
            }
            _ => IrqForecast::Never,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Vrc3 {
    prg_bank: u8,
    counter: WideIrq,
}

impl Board for Vrc3 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, [self.prg_bank.into(), Memory::LAST]);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address >> 12 {
            page @ 0x8..=0xB => set_nibble(&mut self.counter.latch, page - 8, value),
            0xC => self.counter.write_control(value),
            0xD => self.counter.acknowledge(),
            0xF => self.prg_bank = value & 7,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, _: u16, _: u8, _: &Memory) -> bool {
        false
    }

    #[inline]
    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.counter.irq
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq()
    }
}
