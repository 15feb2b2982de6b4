//! Mapper 232: Camerica's Quattro collections, which are four UxROM games of 64 KiB.

use crate::boards::banks::map_prg_banks;
use crate::{Board, Memory};

/// The Aladdin Deck Enhancer's cartridges have the two lines that pick a game crossed.
const ALADDIN: u8 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Quattro {
    game: u8,
    bank: u8,
}

impl Board for Quattro {
    fn map(&self, memory: &mut Memory) {
        let first = usize::from(self.game & 3) * 4;
        map_prg_banks(memory, [first + usize::from(self.bank & 3), first + 3]);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address {
            0x8000..0xC000 if memory.header().submapper == ALADDIN => {
                self.game = value.reverse_bits() >> 3;
            }
            0x8000..0xC000 => self.game = value >> 3,
            0xC000.. => self.bank = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, _: u16, _: u8, _: &Memory) -> bool {
        false
    }
}
