//! Mapper 67: the Sunsoft-3.

use crate::boards::banks::{map_chr_banks, map_prg_banks, set_byte};
use crate::boards::counter::{Countdown, End};
use crate::{Board, IrqForecast, Memory, Mirroring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Sunsoft3 {
    prg_bank: u8,
    chr_banks: [u8; 4],
    mirroring: u8,
    /// The count is written high byte first.
    awaits_low_byte: bool,
    counter: Countdown,
}

impl Board for Sunsoft3 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, [self.prg_bank.into(), Memory::LAST]);
        map_chr_banks(memory, self.chr_banks);
        memory.set_mirroring(Mirroring::from_vrc_bits(self.mirroring));
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address >> 12 {
            ..0x8 => return,
            _ if address & 0x0800 == 0 => self.counter.irq = false,
            page @ 0x8..=0xB => self.chr_banks[usize::from(page - 8)] = value,
            0xC => {
                self.awaits_low_byte = !self.awaits_low_byte;
                set_byte(&mut self.counter.count, self.awaits_low_byte, value);
            }
            0xD => {
                self.awaits_low_byte = false;
                self.counter.switch(value & 0x10 != 0);
            }
            0xE => self.mirroring = value,
            _ => self.prg_bank = value & 15,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address >> 12, 0x8..=0xB | 0xE)
    }

    #[inline]
    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle, End::SwitchesOff);
    }

    fn irq(&self) -> bool {
        self.counter.irq
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq(End::SwitchesOff)
    }
}
