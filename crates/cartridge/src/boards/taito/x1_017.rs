//! Mappers 82 and 552: Taito's X1-017, with 5 KiB of RAM inside. Its PRG lines run backwards; 552
//! is the ROM as it is, and 82 the order in which it was first dumped.

use crate::boards::banks::{chr_pages, map_chr_banks, map_prg_banks, swap_tables, three_and_last};
use crate::boards::counter::{Countdown, End};
use crate::{Board, IrqForecast, Memory, Mirroring, RamAccess};

/// Each part of the RAM: its address, its KiB, and the value that unlocks it.
const RAM_PARTS: [(u16, usize, u8); 3] = [(0x6000, 2, 0xCA), (0x6800, 2, 0x69), (0x7000, 1, 0x84)];

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct X1017 {
    prg_banks: [u8; 3],
    chr_banks: [u8; 6],
    mode: u8,
    ram_keys: [u8; 3],
    latch: u8,
    irq_enabled: bool,
    counter: Countdown,
}

impl Default for X1017 {
    /// The keys at power-on are unknown. As on the MMC3, RAM works until a program locks it.
    fn default() -> Self {
        Self {
            prg_banks: [0; 3],
            chr_banks: [0; 6],
            mode: 0,
            ram_keys: RAM_PARTS.map(|(_, _, key)| key),
            latch: 0,
            irq_enabled: false,
            counter: Countdown::default(),
        }
    }
}

impl X1017 {
    fn reload(&mut self, extra_steps: u16) {
        let steps = u16::from(self.latch) + extra_steps;
        self.counter.count = steps * 16 + if self.latch == 0 { 1 } else { 16 };
    }
}

impl Board for X1017 {
    fn map(&self, memory: &mut Memory) {
        let banks = match memory.header().mapper {
            82 => self.prg_banks.map(|bank| bank >> 2),
            _ => self.prg_banks.map(|bank| bank.reverse_bits() >> 2),
        };
        map_prg_banks(memory, three_and_last(banks));
        map_chr_banks(
            memory,
            swap_tables(chr_pages(self.chr_banks), self.mode & 2 != 0),
        );
        memory.set_mirroring(Mirroring::horizontal_if(self.mode & 1 == 0));
        memory.unmap(0x6000, 8);
        for ((address, kib, key), given) in RAM_PARTS.into_iter().zip(self.ram_keys) {
            if given == key {
                let bank = usize::from(address - 0x6000) / (kib * 1024);
                memory.map_ram(address, kib, bank, RamAccess::ReadWrite);
            }
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match usize::from(address.wrapping_sub(0x7EF0)) {
            index @ 0..6 => self.chr_banks[index] = value,
            6 => self.mode = value,
            index @ 7..10 => self.ram_keys[index - 7] = value,
            index @ 10..13 => self.prg_banks[index - 10] = value,
            13 => self.latch = value,
            14 => {
                (self.counter.running, self.irq_enabled) = (value & 5 == 1, value & 2 != 0);
                if value & 1 == 0 {
                    self.reload(1);
                }
            }
            15 => {
                self.counter.irq = false;
                self.reload(0);
            }
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        (0x7EF0..=0x7EF6).contains(&address)
    }

    /// The chip pulls the data bus low.
    fn read(&self, address: u16, _: &Memory) -> Option<u8> {
        (address >= 0x4020).then_some(0)
    }

    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle, End::Stays);
    }

    fn irq(&self) -> bool {
        self.counter.irq && self.irq_enabled
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq(End::Stays)
    }
}
