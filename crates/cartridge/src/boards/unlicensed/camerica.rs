//! Mapper 71: Camerica's boards for the Codemasters games.

use crate::{Board, Memory, Mirroring};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Camerica {
    prg_bank: u8,
    /// The header's mirroring holds until the game picks a screen, as only Fire Hawk does.
    high_screen: Option<bool>,
}

fn picks_screen(address: u16, memory: &Memory) -> bool {
    // Other games write to $8000 at start-up, so unless the header names Fire Hawk's board, only
    // $9000 up counts.
    let first = if memory.header().submapper == 1 {
        0x8000
    } else {
        0x9000
    };
    (first..0xA000).contains(&address)
}

impl Board for Camerica {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0x8000, 16, self.prg_bank.into());
        memory.map_prg(0xC000, 16, Memory::LAST);
        match self.high_screen {
            Some(false) => memory.set_mirroring(Mirroring::SingleLow),
            Some(true) => memory.set_mirroring(Mirroring::SingleHigh),
            None => {}
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if address >= 0xC000 {
            self.prg_bank = value;
        } else if picks_screen(address, memory) {
            self.high_screen = Some(value & 0x10 != 0);
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, memory: &Memory) -> bool {
        picks_screen(address, memory)
    }
}
