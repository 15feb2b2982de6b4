//! Mapper 18: Jaleco's SS 88006, which has four data lines and so takes a bank in two writes.

use crate::boards::banks::{map_chr_banks, map_prg_banks, set_nibble, three_and_last};
use crate::boards::counter::{Countdown, End};
use crate::{Board, IrqForecast, Memory, Mirroring, RamAccess};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Ss88006 {
    prg_banks: [u16; 3],
    chr_banks: [u16; 8],
    /// Until it is written the RAM works, as on the MMC3.
    ram_control: Option<u8>,
    mirroring: u8,
    latch: u16,
    irq_control: u8,
    counter: Countdown,
}

impl Ss88006 {
    /// The counter can be cut down to 4, 8 or 12 bits.
    fn end(&self) -> End {
        End::Wraps(match self.irq_control & 15 {
            8.. => 0x000F,
            4.. => 0x00FF,
            2.. => 0x0FFF,
            _ => 0xFFFF,
        })
    }
}

impl Board for Ss88006 {
    fn map(&self, memory: &mut Memory) {
        map_prg_banks(
            memory,
            three_and_last(self.prg_banks.map(|bank| bank as u8)),
        );
        map_chr_banks(memory, self.chr_banks);
        match self.ram_control.map(|bits| bits & 3) {
            None | Some(3) => memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite),
            Some(1) => memory.map_ram(0x6000, 8, 0, RamAccess::ReadOnly),
            Some(_) => memory.unmap(0x6000, 8),
        }
        memory.set_mirroring(match self.mirroring & 3 {
            bits @ (0 | 1) => Mirroring::horizontal_if(bits == 0),
            bits => Mirroring::from_vrc_bits(bits),
        });
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let pair = usize::from(address >> 11 & 0x0E | address >> 1 & 1);
        match address & 0xF003 {
            0x8000..=0x9001 => set_nibble(&mut self.prg_banks[pair], address & 1, value),
            0x9002 => self.ram_control = Some(value),
            0xA000..0xE000 => set_nibble(&mut self.chr_banks[pair - 4], address & 1, value),
            0xE000..0xF000 => return set_nibble(&mut self.latch, address & 3, value),
            0xF000 => (self.counter.count, self.counter.irq) = (self.latch, false),
            0xF001 => {
                self.irq_control = value;
                self.counter.switch(value & 1 != 0);
            }
            0xF002 => self.mirroring = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address & 0xF003, 0xA000..0xE000 | 0xF002)
    }

    #[inline]
    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle, self.end());
    }

    fn irq(&self) -> bool {
        self.counter.irq
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq(self.end())
    }
}
