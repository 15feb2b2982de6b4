//! Mapper 31: the eight 4 KiB banks of an NSF player, on a cartridge, for albums of music.

use crate::boards::banks::map_prg_banks;
use crate::{Board, Memory};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct NsfBanks {
    banks: [u8; 8],
}

impl Default for NsfBanks {
    fn default() -> Self {
        Self {
            banks: [0, 0, 0, 0, 0, 0, 0, 0xFF],
        }
    }
}

impl Board for NsfBanks {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, self.banks.map(usize::from));
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if address >> 12 == 0x5 {
            self.banks[usize::from(address & 7)] = value;
            self.map(memory);
        }
    }

    fn write_needs_ppu(&self, _: u16, _: u8, _: &Memory) -> bool {
        false
    }
}
