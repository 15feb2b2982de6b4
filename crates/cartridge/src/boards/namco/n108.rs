//! Mapper 206: Namco's 108 and Tengen's MIMIC-1, the bank registers that the MMC3 grew from. Also
//! the boards that wire its CHR lines otherwise: 76, 88, 95 and 154.

use crate::boards::banks::{chr_pages, map_chr_banks, map_prg_banks, two_and_last_two};
use crate::{Board, Memory};

const HAS_SCREEN_LATCH: u16 = 154;

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Namco108 {
    select: u8,
    banks: [u8; 8],
    high_screen: bool,
}

/// The registers are unknown at power-on. These show the start of each ROM in order, which small
/// programs that never set them count on.
pub(crate) const BANKS_IN_ORDER: [u8; 8] = [0, 2, 4, 5, 6, 7, 0, 1];

impl Default for Namco108 {
    fn default() -> Self {
        Self {
            select: 0,
            banks: BANKS_IN_ORDER,
            high_screen: false,
        }
    }
}

impl Namco108 {
    fn selects_chr(&self) -> bool {
        self.select & 7 < 6
    }

    fn map_prg(&self, memory: &mut Memory) {
        // Submapper 1 wires 32 KiB straight to the CPU.
        if memory.header().submapper != 1 {
            let banks = [self.banks[6] & 0x0F, self.banks[7] & 0x0F];
            map_prg_banks(memory, two_and_last_two(banks, false));
        }
    }

    fn map_video(&self, memory: &mut Memory) {
        let mut pages = chr_pages(self.banks).map(|bank| bank & 0x3F);
        let [first, _, second, _, small @ ..] = pages;
        match memory.header().mapper {
            76 => return map_chr_banks(memory, small),
            // Each pattern table has its own 64 KiB.
            88 | HAS_SCREEN_LATCH => pages[4..].copy_from_slice(&small.map(|bank| bank | 0x40)),
            95 => memory.map_nametables([first, first, second, second].map(|bank| bank >> 5)),
            _ => {}
        }
        map_chr_banks(memory, pages);
        if memory.header().mapper == HAS_SCREEN_LATCH {
            memory.map_nametables([self.high_screen.into(); 4]);
        }
    }

    fn switches_screen(&self, address: u16, value: u8, memory: &Memory) -> bool {
        memory.header().mapper == HAS_SCREEN_LATCH
            && address >= 0x8000
            && self.high_screen != (value & 0x40 != 0)
    }
}

impl Board for Namco108 {
    fn map(&self, memory: &mut Memory) {
        self.map_prg(memory);
        self.map_video(memory);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if self.switches_screen(address, value, memory) {
            self.high_screen = !self.high_screen;
            self.map_video(memory);
        }
        match address & 0xE001 {
            0x8000 => self.select = value,
            0x8001 => {
                self.banks[usize::from(self.select & 7)] = value;
                if self.selects_chr() {
                    self.map_video(memory);
                } else {
                    self.map_prg(memory);
                }
            }
            _ => {}
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, memory: &Memory) -> bool {
        address & 0xE001 == 0x8001 && self.selects_chr()
            || self.switches_screen(address, value, memory)
    }
}
