//! Mapper 65: Irem's H3001.

use crate::boards::banks::{map_chr_banks, map_prg_banks, set_byte, two_and_last_two};
use crate::boards::counter::{Countdown, End};
use crate::{Board, IrqForecast, Memory, Mirroring};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct H3001 {
    prg_banks: [u8; 2],
    prg_swapped: bool,
    chr_banks: [u8; 8],
    /// The header's mirroring holds until the game sets it.
    mirroring: Option<u8>,
    latch: u16,
    counter: Countdown,
}

impl Default for H3001 {
    /// Its games count on these PRG banks.
    fn default() -> Self {
        Self {
            prg_banks: [0, 1],
            prg_swapped: false,
            chr_banks: [0; 8],
            mirroring: None,
            latch: 0,
            counter: Countdown::default(),
        }
    }
}

impl Board for H3001 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(memory, two_and_last_two(self.prg_banks, self.prg_swapped));
        map_chr_banks(memory, self.chr_banks);
        match self.mirroring {
            Some(bits) if bits & 0x40 != 0 => memory.set_mirroring(Mirroring::SingleLow),
            Some(bits) => memory.set_mirroring(Mirroring::horizontal_if(bits & 0x80 != 0)),
            None => {}
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match (address >> 12, address & 7) {
            (0x8, _) => self.prg_banks[0] = value,
            (0x9, 0) => self.prg_swapped = value & 0x80 != 0,
            (0x9, 1) => self.mirroring = Some(value),
            (0x9, 3) => self.counter.switch(value & 0x80 != 0),
            (0x9, 4) => (self.counter.count, self.counter.irq) = (self.latch, false),
            (0x9, byte @ (5 | 6)) => set_byte(&mut self.latch, byte == 5, value),
            (0xA, _) => self.prg_banks[1] = value,
            (0xB, page) => self.chr_banks[usize::from(page)] = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address & 0xF007, 0x9001 | 0xB000..0xC000)
    }

    #[inline]
    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle, End::Stays);
    }

    fn irq(&self) -> bool {
        self.counter.irq
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq(End::Stays)
    }
}
