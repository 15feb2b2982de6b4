//! Mapper 30: UNROM 512, the homebrew board with banked CHR RAM that can save to its own flash.

use super::flash::{self, Flash};
use crate::{Board, Header, Memory, Mirroring};

const PRG_BANK: u8 = 0x1F;
const SWITCHED_MIRRORING: u8 = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Unrom512 {
    latch: u8,
    flash: Flash,
}

/// Boards without bus conflicts keep `$8000-$BFFF` for the flash, and have the latch above it.
fn is_flashable_layout(header: &Header) -> bool {
    match header.submapper {
        0 => header.battery,
        submapper => submapper != 2,
    }
}

fn is_latch(address: u16, header: &Header) -> bool {
    address
        >= if is_flashable_layout(header) {
            0xC000
        } else {
            0x8000
        }
}

impl Unrom512 {
    fn map_prg(self, memory: &mut Memory) {
        if self.flash.is_identifying() {
            memory.unmap(0x8000, 32);
        } else {
            memory.map_prg(0x8000, 16, usize::from(self.latch & PRG_BANK));
            memory.map_prg(0xC000, 16, Memory::LAST);
        }
    }

    fn map_video(self, memory: &mut Memory) {
        memory.map_chr(0x0000, 8, usize::from(self.latch >> 5 & 3));
        let header = memory.header();
        let top_bit = self.latch >> 7;
        match header.mirroring {
            _ if header.submapper == SWITCHED_MIRRORING => {
                memory.set_mirroring(Mirroring::horizontal_if(top_bit == 0));
            }
            Mirroring::SingleLow => memory.map_nametables([top_bit; 4]),
            // The last bank of CHR RAM answers for all of $2000-$3FFF.
            Mirroring::FourScreen if header.chr_ram_size > 0x2000 => {
                memory.map_chr_ram(0x2000, 8, Memory::LAST);
            }
            _ => {}
        }
    }
}

impl Board for Unrom512 {
    fn map(&self, memory: &mut Memory) {
        memory.set_bus_conflicts(!is_flashable_layout(memory.header()));
        self.map_prg(memory);
        self.map_video(memory);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if is_latch(address, memory.header()) {
            let changed = self.latch ^ value;
            self.latch = value;
            if changed & !PRG_BANK != 0 {
                self.map_video(memory);
            }
        } else if address >= 0x8000 && memory.header().has_flash() {
            let offset = usize::from(self.latch & PRG_BANK) << 14 | usize::from(address & 0x3FFF);
            self.flash.write(offset, value, memory);
        }
        self.map_prg(memory);
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        is_latch(address, memory.header()) && (self.latch ^ value) & !PRG_BANK != 0
    }

    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        (address >= 0x8000).then(|| flash::identity(address, memory.header().prg_rom_size))
    }
}
