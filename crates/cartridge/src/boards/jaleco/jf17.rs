//! Mappers 72 and 92: Jaleco's JF-17 and JF-19. As bit 7 or 6 rises, it loads a bank from the low bits.

use crate::boards::banks::map_prg_banks;
use crate::{Board, Memory};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Jf17 {
    last_value: u8,
    prg_bank: u8,
    chr_bank: u8,
}

impl Board for Jf17 {
    fn map(&self, memory: &mut Memory) {
        match memory.header().mapper {
            72 => map_prg_banks(memory, [self.prg_bank.into(), Memory::LAST]),
            _ => map_prg_banks(memory, [0, self.prg_bank.into()]),
        }
        memory.map_chr(0x0000, 8, self.chr_bank.into());
        memory.set_bus_conflicts(true);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if address >= 0x8000 {
            let risen = value & !core::mem::replace(&mut self.last_value, value);
            if risen & 0x80 != 0 {
                self.prg_bank = value & 15;
            }
            if risen & 0x40 != 0 {
                self.chr_bank = value & 15;
            }
            self.map(memory);
        }
    }

    fn write_needs_ppu(&self, _: u16, value: u8, _: &Memory) -> bool {
        value & 0x40 != 0
    }
}
