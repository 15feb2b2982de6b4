//! Mappers 9 and 10: Nintendo's MMC2 and MMC4, which switch CHR banks when the PPU draws tile
//! `$FD` or `$FE`.

use crate::{AdvancedBoard, Board, Memory, Mirroring, PpuEvent, Watch};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Mmc2 {
    prg_bank: u8,
    /// For each pattern table, the bank after tile `$FD` and the bank after tile `$FE`.
    chr_banks: [[u8; 2]; 2],
    saw_fe: [bool; 2],
    horizontal: bool,
}

fn is_mmc4(memory: &Memory) -> bool {
    memory.header().mapper == 10
}

impl Mmc2 {
    fn map_prg(self, memory: &mut Memory) {
        if is_mmc4(memory) {
            memory.map_prg(0x8000, 16, self.prg_bank.into());
        } else {
            memory.map_prg(0x8000, 8, self.prg_bank.into());
        }
    }

    fn map_pattern_table(self, table: usize, memory: &mut Memory) {
        let bank = self.chr_banks[table][usize::from(self.saw_fe[table])];
        memory.map_chr(table as u16 * 0x1000, 4, bank.into());
    }

    fn map_video(self, memory: &mut Memory) {
        self.map_pattern_table(0, memory);
        self.map_pattern_table(1, memory);
        memory.set_mirroring(Mirroring::horizontal_if(self.horizontal));
    }
}

impl Board for Mmc2 {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0x8000, 32, Memory::LAST);
        self.map_prg(memory);
        self.map_video(memory);
        memory.watch_ppu(Watch::LatchTiles);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address >> 12 {
            0xA => {
                self.prg_bank = value;
                return self.map_prg(memory);
            }
            0xB => self.chr_banks[0][0] = value,
            0xC => self.chr_banks[0][1] = value,
            0xD => self.chr_banks[1][0] = value,
            0xE => self.chr_banks[1][1] = value,
            0xF => self.horizontal = value & 1 != 0,
            _ => return,
        }
        self.map_video(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        address >= 0xB000
    }
}

impl AdvancedBoard for Mmc2 {
    #[inline]
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {
        let PpuEvent::PatternRead(address) = event else {
            return;
        };
        let saw_fe = match address & 0x0FF8 {
            0x0FD8 => false,
            0x0FE8 => true,
            _ => return,
        };
        let table = usize::from(address >> 12 & 1);
        // In the first table, the MMC2 sees only the tile's top row.
        if table == 1 || address & 7 == 0 || is_mmc4(memory) {
            self.saw_fe[table] = saw_fe;
            self.map_pattern_table(table, memory);
        }
    }
}
