//! Mapper 75: Konami's VRC1.

use crate::boards::banks::{map_chr_banks, map_prg_banks, three_and_last};
use crate::{Board, Memory, Mirroring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Vrc1 {
    prg_banks: [u8; 3],
    chr_banks: [u8; 2],
    /// The mirroring, and the fifth bit of each CHR bank.
    control: u8,
}

impl Board for Vrc1 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, three_and_last(self.prg_banks));
        let [low, high] = self.chr_banks;
        map_chr_banks(
            memory,
            [
                self.control << 3 & 0x10 | low,
                self.control << 2 & 0x10 | high,
            ],
        );
        if memory.header().mirroring != Mirroring::FourScreen {
            memory.set_mirroring(Mirroring::horizontal_if(self.control & 1 != 0));
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match usize::from(address >> 12) {
            page @ (0x8 | 0xA | 0xC) => self.prg_banks[page / 2 - 4] = value & 15,
            0x9 => self.control = value,
            page @ (0xE | 0xF) => self.chr_banks[page - 0xE] = value & 15,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address >> 12, 0x9 | 0xE | 0xF)
    }
}
