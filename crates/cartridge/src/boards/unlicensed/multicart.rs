//! Collections of games on two latches, which the reset button clears to bring back the menu:
//! Caltron 6-in-1 (41), Rumble Station (46), Action 52 (228) and Maxi 15 (234).

use crate::boards::banks::map_prg_banks;
use crate::{AdvancedBoard, Board, Memory, Mirroring};

const CALTRON: u16 = 41;
const RUMBLE_STATION: u16 = 46;
const ACTION_52: u16 = 228;
const MAXI_15: u16 = 234;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Multicart {
    /// The game, and the bank within it. Caltron and Action 52 latch an address as the game.
    outer: u16,
    inner: u8,
}

impl Multicart {
    fn map_action_52(self, memory: &mut Memory) {
        let bank = usize::from(self.outer >> 6 & 0x7F);
        match self.outer & 0x20 {
            0 => map_prg_banks(memory, [bank / 2]),
            _ => map_prg_banks(memory, [bank, bank]),
        }
        // The third of its four sockets is empty, and a file leaves it out.
        if bank >> 5 == 2 && memory.header().prg_rom_size == 1536 * 1024 {
            memory.unmap(0x8000, 32);
        }
    }
}

impl Board for Multicart {
    fn map(&self, memory: &mut Memory) {
        let (mapper, outer, inner) = (memory.header().mapper, self.outer, u16::from(self.inner));
        let (prg, chr, mirroring_bit) = match mapper {
            CALTRON => (outer & 7, outer >> 1 & 0x0C | inner & 3, Some(5)),
            RUMBLE_STATION => (
                outer << 1 & 0x1E | inner & 1,
                outer >> 1 & 0x78 | inner >> 4 & 7,
                None,
            ),
            ACTION_52 => (0, outer << 2 & 0x3C | inner & 3, Some(13)),
            // Maxi 15 imitates CNROM, or else the NINA-03.
            _ if outer & 0x40 == 0 => (outer & 0x0F, outer << 2 & 0x3C | inner >> 4 & 3, Some(7)),
            _ => (
                outer & 0x0E | inner & 1,
                outer << 2 & 0x38 | inner >> 4 & 7,
                Some(7),
            ),
        };
        memory.unmap(0x6000, 8);
        memory.map_prg(0x8000, 32, prg.into());
        memory.map_chr(0x0000, 8, chr.into());
        if let Some(bit) = mirroring_bit {
            memory.set_mirroring(Mirroring::horizontal_if(outer >> bit & 1 != 0));
        }
        memory.set_bus_conflicts(matches!(mapper, CALTRON | MAXI_15));
        match mapper {
            ACTION_52 => self.map_action_52(memory),
            MAXI_15 => memory.watch_reads(0xFC00, 1),
            _ => {}
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match (memory.header().mapper, address) {
            (CALTRON, 0x6000..0x6800) => self.outer = address,
            (CALTRON, 0x8000..) if self.outer & 4 != 0 => self.inner = value,
            (RUMBLE_STATION, 0x6000..0x8000) => self.outer = value.into(),
            (ACTION_52, 0x8000..) => (self.outer, self.inner) = (address, value),
            // Choosing a game locks the choice.
            (MAXI_15, 0xFF80..0xFFA0) if self.outer & 0x3F == 0 => self.outer = value.into(),
            (RUMBLE_STATION, 0x8000..) | (MAXI_15, 0xFFE8..0xFFF8) => self.inner = value,
            _ => return,
        }
        self.map(memory);
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl AdvancedBoard for Multicart {
    /// Maxi 15's latches take whatever is on the bus, in a read as in a write.
    fn read_is_live(&self, address: u16, memory: &Memory) -> bool {
        memory.header().mapper == MAXI_15 && matches!(address, 0xFF80..0xFFA0 | 0xFFE8..0xFFF8)
    }

    fn live_read(&mut self, address: u16, open_bus: u8, cycle: u64, memory: &mut Memory) -> u8 {
        let value = memory.read(address).unwrap_or(open_bus);
        self.write(address, value, cycle, memory);
        value
    }
}
