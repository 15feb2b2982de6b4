//! Mapper 80: Taito's X1-005, with 128 bytes of RAM inside. Mapper 207 gives the top bit of its two
//! large CHR banks the job of picking nametables.

use crate::boards::banks::{chr_pages, map_chr_banks, map_prg_banks, three_and_last};
use crate::{Board, Memory, Mirroring};

const RAM_KEY: u8 = 0xA3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct X1005 {
    prg_banks: [u8; 3],
    chr_banks: [u8; 6],
    vertical: bool,
    ram_unlocked: bool,
}

impl X1005 {
    fn ram_index(&self, address: u16) -> Option<usize> {
        (self.ram_unlocked && address >> 8 == 0x7F).then_some(usize::from(address & 0x7F))
    }
}

impl Board for X1005 {
    fn map(&self, memory: &mut Memory) {
        memory.unmap(0x6000, 8);
        map_prg_banks(memory, three_and_last(self.prg_banks));
        map_chr_banks(memory, chr_pages(self.chr_banks));
        match memory.header().mapper {
            207 => memory.map_nametables([0, 0, 1, 1].map(|bank| self.chr_banks[bank] >> 7)),
            _ => memory.set_mirroring(Mirroring::horizontal_if(!self.vertical)),
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if let Some(cell) = self
            .ram_index(address)
            .and_then(|i| memory.work_ram_mut().get_mut(i))
        {
            *cell = value;
        }
        // The chip does not see A7.
        match usize::from((address | 0x80).wrapping_sub(0x7EF0)) {
            index @ 0..6 => self.chr_banks[index] = value,
            6 | 7 => self.vertical = value & 1 != 0,
            8 | 9 => self.ram_unlocked = value == RAM_KEY,
            index @ 10..16 => self.prg_banks[index / 2 - 5] = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        (0x7EF0..=0x7EF7).contains(&(address | 0x80))
    }

    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        memory.work_ram().get(self.ram_index(address)?).copied()
    }
}
