//! Mapper 547: Konami's Q-Ta adapter, whose VRC5 gives each background tile a bank of its own and
//! draws kanji from a ROM. A file holds the adapter's 128 KiB of program and then the game's.

use alloc::sync::Arc;

use super::vrc3::WideIrq;
use crate::boards::banks::{map_prg_banks, set_byte, three_and_last};
use crate::rom::{PAGE_SIZE, Page};
use crate::{
    AdvancedBoard, Board, Header, InnerRam, IrqForecast, Memory, Mirroring, RamAccess,
    Substitution, Tile, Video, Watch,
};

// The bits of a tile's bank.
const FROM_ROM: u8 = 0x40;
const HIGH_PLANE: u8 = 0x80;
/// The pages that the kanji take as tiles.
const KANJI_PAGES: usize = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Vrc5 {
    /// `$D000` to `$DF00`.
    registers: [u8; 16],
    counter: WideIrq,
}

/// The ROM holds glyphs of 16 by 16 dots in one plane. This is what the PPU sees of it: four tiles
/// a glyph with the high plane clear, and then all again with it set.
pub(crate) fn kanji_tiles(rom: &[Page]) -> Arc<[Page]> {
    let rom = rom.as_flattened();
    let byte = |at: usize| match at & 8 {
        0 => rom
            .get((at & 7) << 1 | at >> 4 & 1 | (at & 0x3_FFE0) >> 1)
            .map_or(0, |&byte| byte),
        _ if at < KANJI_PAGES * PAGE_SIZE => 0x00,
        _ => 0xFF,
    };
    let page = |page| core::array::from_fn(|i| byte(page * PAGE_SIZE + i));
    (0..2 * KANJI_PAGES).map(page).collect()
}

impl Vrc5 {
    fn nametables(&self) -> [u8; 4] {
        Mirroring::horizontal_if(self.registers[0xA] & 2 != 0).pages()
    }

    /// The tile and the bank that show a quarter of a JIS X 0208 character.
    fn translation(&self) -> [u8; 2] {
        let [quarter, column, row] = [0xB, 0xC, 0xD].map(|register| self.registers[register]);
        let (Some(column @ 0..96), Some(row @ 0..96)) =
            (column.checked_sub(32), row.checked_sub(32))
        else {
            return [0; 2];
        };
        // The code table is cut into blocks of 32 columns by 16 rows, and the ROM has only some of
        // their halves.
        let [column, row] = [column, row].map(u16::from);
        let code = column % 32 + row % 16 * 32 + column / 32 * 512 + row / 16 * 1536;
        let half = match code >> 8 {
            0 | 1 => 0,
            2 | 3 => 2,
            4 | 5 => 1,
            half @ 6..18 => half - 2,
            half @ 18..34 => half - 18,
            _ => 13,
        };
        let [tile, bank] = ((half << 8 | code & 0xFF) * 4).to_le_bytes();
        [
            tile | quarter & 3,
            bank | FROM_ROM | quarter << 5 & HIGH_PLANE,
        ]
    }
}

impl Board for Vrc5 {
    fn map(&self, memory: &mut Memory) {
        let [low_ram, high_ram, first, second, third, sprites, ..] = self.registers;
        for (address, bits) in [(0x6000, low_ram), (0x7000, high_ram)] {
            // The adapter's 8 KiB come before the game's, which have the battery.
            let bank = !bits >> 2 & 2 | bits & 1;
            memory.map_ram(address, 4, bank.into(), RamAccess::ReadWrite);
        }
        let bank = |bits: u8| {
            if bits & 0x40 == 0 {
                bits & 15
            } else {
                16 + (bits & 63)
            }
        };
        map_prg_banks(memory, three_and_last([first, second, third].map(bank)));
        memory.watch_reads(0xDC00, 1);
        memory.map_chr_ram(0x0000, 4, usize::from(sprites & 1));
        memory.map_chr_ram(0x1000, 4, 1);
        let written = if self.registers[0xA] & 1 == 0 {
            Video::Nametables
        } else {
            Video::InnerRam
        };
        for (address, page) in (0x2000..).step_by(0x400).zip(self.nametables()) {
            memory.map_video(address, 1, written, page.into());
        }
        memory.watch_ppu(Watch::Scanlines);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address >> 8 {
            0xD6 | 0xD7 => set_byte(&mut self.counter.latch, address >= 0xD700, value),
            0xD8 => self.counter.acknowledge(),
            0xD9 => self.counter.write_control(value & 3),
            page @ 0xD0..=0xDF => {
                self.registers[usize::from(page & 15)] = value;
                self.map(memory);
            }
            _ => {}
        }
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address >> 8, 0xD5 | 0xDA)
    }

    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.counter.irq
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq()
    }
}

impl AdvancedBoard for Vrc5 {
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        matches!(address >> 8, 0xDC | 0xDD)
    }

    fn live_read(&mut self, address: u16, _: u8, _: u64, _: &mut Memory) -> u8 {
        self.translation()[usize::from(address >> 8 & 1)]
    }

    /// A bank for each byte of the nametables.
    fn inner_ram(&self, _: &Header) -> InnerRam {
        InnerRam::Volatile(2 * PAGE_SIZE)
    }

    fn heeds_ppu_write(&self, _: u16, _: u8) -> bool {
        false
    }

    fn substitution(&self) -> Substitution {
        Substitution::ByAddress
    }

    fn substitute_tile<'a>(
        &self,
        address: u16,
        _: u8,
        _: u8,
        memory: &'a Memory,
    ) -> Option<Tile<'a>> {
        let [_, banks, chr_ram, nametables] = memory.rams();
        let start = usize::from(self.nametables()[usize::from(address >> 10 & 3)]) * PAGE_SIZE;
        let cell = usize::from(address) % PAGE_SIZE;
        let (tile, bank) = (
            usize::from(nametables[start + cell]),
            *banks.get(start + cell)?,
        );
        let patterns = if bank & FROM_ROM == 0 {
            chr_ram.get(usize::from(bank & 1) << 12 | tile << 4..)?
        } else {
            let bank = usize::from(bank & 0x3F | (bank & HIGH_PLANE) >> 1);
            &memory.chr_page(bank * 4 + tile / 64)[tile % 64 * 16..]
        };
        let attribute = nametables[start + (0x3C0 | cell >> 4 & 0x38 | cell >> 2 & 7)];
        Some(Tile {
            pattern: patterns.first_chunk()?,
            palette: attribute >> (cell >> 4 & 4 | cell & 2) & 3,
            row: None,
        })
    }
}
