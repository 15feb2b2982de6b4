//! Mapper 68: the Sunsoft-4, which can take its nametables from CHR ROM.

use crate::boards::banks::{map_chr_banks, map_prg_banks};
use crate::{AdvancedBoard, Board, Memory, Mirroring, RamAccess, Video};

const RAM_ENABLE: u8 = 0x10;
const ROM_NAMETABLES: u8 = 0x10;
/// Nantettatte!! Baseball's board takes a second cartridge, which follows its own 128 KiB in a file.
const DUAL_CARTRIDGE: u8 = 1;
/// That cartridge answers for this many cycles after a write to the RAM while it is switched off.
const LICENCE_CYCLES: u64 = 107_520;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Sunsoft4 {
    prg_bank: u8,
    chr_banks: [u8; 4],
    nametable_banks: [u8; 2],
    control: u8,
    licence_end_cycle: u64,
}

impl Sunsoft4 {
    fn shows_second_cartridge(&self, memory: &Memory) -> bool {
        memory.header().submapper == DUAL_CARTRIDGE && self.prg_bank & 8 == 0
    }

    fn map_prg(&self, memory: &mut Memory) {
        let bank = usize::from(self.prg_bank & 15);
        match memory.header().submapper {
            DUAL_CARTRIDGE => map_prg_banks(memory, [bank ^ 8, 7]),
            _ => map_prg_banks(memory, [bank, Memory::LAST]),
        }
        if self.shows_second_cartridge(memory) {
            if memory.header().prg_rom_size > 128 * 1024 {
                memory.watch_reads(0x8000, 16);
            } else {
                memory.unmap(0x8000, 16);
            }
        }
        match self.prg_bank & RAM_ENABLE {
            0 => memory.unmap(0x6000, 8),
            _ => memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite),
        }
    }
}

impl Board for Sunsoft4 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        map_chr_banks(memory, self.chr_banks);
        let pages = Mirroring::from_vrc_bits(self.control).pages();
        if self.control & ROM_NAMETABLES == 0 {
            return memory.map_nametables(pages);
        }
        for (address, page) in (0x2000..).step_by(0x400).zip(pages) {
            let bank = self.nametable_banks[usize::from(page)] | 0x80;
            memory.map_video(address, 1, Video::Chr, bank.into());
        }
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        match usize::from(address >> 12) {
            0x6 | 0x7 if self.prg_bank & RAM_ENABLE == 0 => {
                self.licence_end_cycle = cycle + LICENCE_CYCLES;
            }
            page @ 0x8..=0xB => self.chr_banks[page - 0x8] = value,
            page @ 0xC..=0xD => self.nametable_banks[page - 0xC] = value,
            0xE => self.control = value,
            0xF => self.prg_bank = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        (0x8000..0xF000).contains(&address)
    }
}

impl AdvancedBoard for Sunsoft4 {
    fn read_is_live(&self, address: u16, memory: &Memory) -> bool {
        address & 0xC000 == 0x8000 && self.shows_second_cartridge(memory)
    }

    fn live_read(&mut self, address: u16, open_bus: u8, cycle: u64, memory: &mut Memory) -> u8 {
        let value = memory
            .read(address)
            .filter(|_| cycle < self.licence_end_cycle);
        value.unwrap_or(open_bus)
    }

    fn read_needs_ppu(&self, _: u16) -> bool {
        false
    }
}
