//! Mapper 168: the board of an exercise bike, which keeps its records in half of its 64 KiB of CHR RAM.

use crate::boards::banks::{map_chr_banks, map_prg_banks};
use crate::boards::counter::elapsed;
use crate::{Board, IrqForecast, Memory};

/// The IRQ line follows this bit of a count of cycles, so it also lets go by itself.
const IRQ_BIT: u16 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct RacerMate {
    latch: u8,
    counter_held: bool,
    /// The battery's half is out of reach from power-on until the counter is first let go.
    ram_unlocked: bool,
    count: u16,
    /// The CPU cycle at which `count` is right.
    cycle: u64,
}

impl Board for RacerMate {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, [(self.latch >> 6).into(), Memory::LAST]);
        map_chr_banks(memory, [0, self.latch & 15]);
        if self.latch & 8 != 0 && !self.ram_unlocked {
            memory.unmap_video(0x1000, 4);
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address {
            0x8000..0xC000 => self.latch = value,
            0xC000.. if value & 4 != 0 => (self.counter_held, self.count) = (true, 0),
            0xC000.. => self.ram_unlocked |= core::mem::take(&mut self.counter_held),
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        address < 0xC000 || !self.ram_unlocked
    }

    fn run_to(&mut self, cycle: u64) {
        let cycles = elapsed(&mut self.cycle, cycle);
        if !self.counter_held {
            self.count = self.count.wrapping_add(cycles as u16);
        }
    }

    fn irq(&self) -> bool {
        self.count & IRQ_BIT != 0
    }

    fn next_irq(&self) -> IrqForecast {
        if self.counter_held {
            return IrqForecast::Never;
        }
        IrqForecast::AtCycle(
            self.cycle
                .saturating_add((IRQ_BIT - self.count % IRQ_BIT).into()),
        )
    }
}
