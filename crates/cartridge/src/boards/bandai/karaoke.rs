//! Mapper 188: Bandai's Karaoke Studio. A file holds its own 128 KiB, then any song cartridge's.

use crate::{AdvancedBoard, Board, Memory, Mirroring};

const OWN_ROM: u8 = 0x10;
/// Neither of the microphone's buttons is down, and it hears nothing.
const MICROPHONE: u8 = 0b011;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Karaoke {
    latch: u8,
}

impl Default for Karaoke {
    fn default() -> Self {
        Self { latch: OWN_ROM }
    }
}

impl Board for Karaoke {
    fn map(&self, memory: &mut Memory) {
        let bank = usize::from(self.latch & 7);
        if self.latch & OWN_ROM != 0 {
            memory.map_prg(0x8000, 16, bank);
        } else if memory.header().prg_rom_size > 128 * 1024 {
            memory.map_prg(0x8000, 16, 8 + bank);
        } else {
            memory.unmap(0x8000, 16);
        }
        memory.map_prg(0xC000, 16, 7);
        memory.unmap(0x6000, 8);
        memory.set_mirroring(Mirroring::horizontal_if(self.latch & 0x20 != 0));
        memory.set_bus_conflicts(true);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if address >= 0x8000 {
            self.latch = value;
            self.map(memory);
        }
    }
}

impl AdvancedBoard for Karaoke {
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        address & 0xE000 == 0x6000
    }

    fn live_read(&mut self, _: u16, open_bus: u8, _: u64, _: &mut Memory) -> u8 {
        open_bus & !7 | MICROPHONE
    }
}
