//! Mapper 111: Membler Industries' GTROM, with two sets each of patterns and of four nametables,
//! and a program in flash that it can rewrite.

use super::flash::{self, Flash};
use crate::{AdvancedBoard, Board, Memory};

const PRG_BANK: u8 = 0x0F;
const VIDEO_BANKS: u8 = 0x30;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Gtrom {
    latch: u8,
    flash: Flash,
}

fn is_latch(address: u16) -> bool {
    address & 0xD000 == 0x5000
}

impl Board for Gtrom {
    fn map(&self, memory: &mut Memory) {
        if self.flash.is_identifying() {
            memory.unmap(0x8000, 32);
        } else {
            memory.map_prg(0x8000, 32, usize::from(self.latch & PRG_BANK));
        }
        memory.unmap(0x6000, 8);
        memory.map_chr(0x0000, 8, usize::from(self.latch >> 4 & 1));
        memory.map_chr_ram(0x2000, 8, usize::from(self.latch >> 5 & 1 | 2));
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if is_latch(address) {
            self.latch = value;
        } else if address >= 0x8000 {
            let offset = usize::from(self.latch & PRG_BANK) << 15 | usize::from(address & 0x7FFF);
            self.flash.write(offset, value, memory);
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, value: u8, _: &Memory) -> bool {
        is_latch(address) && (self.latch ^ value) & VIDEO_BANKS != 0
    }

    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        (address >= 0x8000).then(|| flash::identity(address, memory.header().prg_rom_size))
    }
}

impl AdvancedBoard for Gtrom {
    /// The latch cannot tell a read from a write, and takes what is left on the bus.
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        is_latch(address)
    }

    fn live_read(&mut self, address: u16, open_bus: u8, cycle: u64, memory: &mut Memory) -> u8 {
        self.write(address, open_bus, cycle, memory);
        open_bus
    }
}
