//! Mapper 34, submapper 1: AVE's NINA-001, whose registers share the last bytes of RAM.

use crate::{Board, Memory, RamAccess};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Nina001 {
    prg_bank: u8,
    chr_banks: [u8; 2],
}

impl Board for Nina001 {
    fn map(&self, memory: &mut Memory) {
        memory.map_ram(0x7C00, 1, 7, RamAccess::Watched);
        memory.map_prg(0x8000, 32, self.prg_bank.into());
        memory.map_chr(0x0000, 4, self.chr_banks[0].into());
        memory.map_chr(0x1000, 4, self.chr_banks[1].into());
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address {
            0x7FFD => self.prg_bank = value,
            0x7FFE => self.chr_banks[0] = value,
            0x7FFF => self.chr_banks[1] = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address, 0x7FFE | 0x7FFF)
    }
}
