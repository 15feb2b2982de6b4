//! Mapper 32: Irem's G-101.

use crate::boards::banks::{map_chr_banks, map_prg_banks, two_and_last_two};
use crate::{Board, Memory, Mirroring};

/// Its board has one screen, and no register at `$9000`.
const MAJOR_LEAGUE: u8 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct G101 {
    prg_banks: [u8; 2],
    chr_banks: [u8; 8],
    mode: u8,
}

impl Board for G101 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, two_and_last_two(self.prg_banks, self.mode & 2 != 0));
        map_chr_banks(memory, self.chr_banks);
        memory.set_mirroring(match memory.header().submapper {
            MAJOR_LEAGUE => Mirroring::SingleHigh,
            _ => Mirroring::horizontal_if(self.mode & 1 != 0),
        });
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address >> 12 {
            0x8 => self.prg_banks[0] = value & 31,
            0x9 if memory.header().submapper != MAJOR_LEAGUE => self.mode = value,
            0xA => self.prg_banks[1] = value & 31,
            0xB => self.chr_banks[usize::from(address & 7)] = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address >> 12, 0x9 | 0xB)
    }
}
