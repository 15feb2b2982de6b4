//! Mapper 96: the board of Bandai's Oeka Kids. Each quarter of a nametable has its own 256 tiles,
//! so that the whole screen is a bitmap.

use crate::boards::banks::map_chr_banks;
use crate::{AdvancedBoard, Board, Memory, PpuEvent, Watch};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct OekaKids {
    latch: u8,
    quarter: u8,
    is_at_nametable: bool,
}

impl OekaKids {
    fn map_chr(self, memory: &mut Memory) {
        let half = self.latch & 4;
        map_chr_banks(memory, [half | self.quarter & 3, half | 3]);
    }
}

impl Board for OekaKids {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0x8000, 32, usize::from(self.latch & 3));
        self.map_chr(memory);
        memory.set_bus_conflicts(true);
        memory.watch_ppu(Watch::Addresses);
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        if address >= 0x8000 {
            self.latch = value;
            self.map(memory);
        }
    }
}

impl AdvancedBoard for OekaKids {
    /// Only arriving at the nametables counts, so the attribute fetch that follows does not.
    #[inline]
    fn ppu_event(&mut self, event: PpuEvent, memory: &mut Memory) {
        let PpuEvent::Address(address) = event else {
            return;
        };
        let (is_at_nametable, quarter) = (address & 0x3000 == 0x2000, (address >> 8 & 3) as u8);
        if is_at_nametable && !self.is_at_nametable && quarter != self.quarter {
            self.quarter = quarter;
            self.map_chr(memory);
        }
        self.is_at_nametable = is_at_nametable;
    }
}
