//! Mapper 16: Bandai's FCG-1 and FCG-2, at `$6000`, and the later LZ93D50, at `$8000` and often with
//! an EEPROM. Also the LZ93D50 with battery RAM (153), in the Datach (157), and with a smaller
//! EEPROM (159). An EEPROM's cells are the cartridge's work RAM, on which no window opens.

use super::eeprom::Eeprom;
use crate::boards::banks::{map_chr_banks, map_prg_banks, set_byte};
use crate::boards::counter::{Countdown, End};
use crate::{AdvancedBoard, Board, Header, IrqForecast, Memory, Mirroring, RamAccess};

const WITH_RAM: u16 = 153;
const DATACH: u16 = 157;
const END: End = End::Wraps(0xFFFF);
// The bits of `control`.
const CLOCK: u8 = 0x20;
const DATA: u8 = 0x40;
const READ: u8 = 0x80;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Fcg {
    chr_banks: [u8; 8],
    prg_bank: u8,
    mirroring: u8,
    control: u8,
    /// The last of the first four CHR banks to be written. Boards with CHR RAM give those lines other
    /// jobs, so games keep the four alike.
    spare_lines: u8,
    latch: u16,
    counter: Countdown,
    /// The second is on a Datach cartridge.
    eeproms: [Eeprom; 2],
}

fn register(address: u16, header: &Header) -> Option<u16> {
    let answers = match address {
        0x6000..0x8000 => header.mapper == 16 && header.submapper != 5,
        0x8000.. => header.submapper != 4,
        _ => false,
    };
    answers.then_some(address & 0x0F)
}

impl Fcg {
    fn drive_eeproms(&mut self, memory: &mut Memory) {
        let size = memory.header().prg_nvram_size.min(memory.work_ram().len());
        let (first, second) = memory.work_ram_mut()[..size].split_at_mut(size.min(256));
        // Letting go of the line is no stop while the chip holds it low, as it does to acknowledge.
        let data = self
            .eeproms
            .map(|eeprom| self.control & DATA != 0 || self.control & READ != 0 && eeprom.output());
        self.eeproms[0].drive(self.control & CLOCK != 0, data[0], first);
        self.eeproms[1].drive(self.spare_lines & 0x08 != 0, data[1], second);
    }
}

impl Board for Fcg {
    fn map(&self, memory: &mut Memory) {
        let (mapper, bank) = (memory.header().mapper, self.prg_bank & 15);
        memory.unmap(0x6000, 8);
        if mapper == WITH_RAM {
            let half = self.chr_banks[..4]
                .iter()
                .fold(0, |half, bank| half | (bank & 1) << 4);
            map_prg_banks(memory, [half | bank, half | 15].map(usize::from));
            if self.control & CLOCK != 0 {
                memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite);
            }
        } else {
            map_prg_banks(memory, [bank.into(), Memory::LAST]);
        }
        if !matches!(mapper, WITH_RAM | DATACH) && memory.header().chr_rom_size > 0 {
            map_chr_banks(memory, self.chr_banks);
        }
        memory.set_mirroring(Mirroring::from_vrc_bits(self.mirroring));
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        // Only the LZ93D50 has a latch in front of its counter.
        let is_latched = address >= 0x8000;
        match register(address, memory.header()) {
            Some(index @ 0..8) => {
                self.chr_banks[usize::from(index)] = value;
                if index < 4 {
                    self.spare_lines = value;
                }
            }
            Some(8) => self.prg_bank = value,
            Some(9) => self.mirroring = value,
            Some(10) => {
                self.counter.switch(value & 1 != 0);
                if is_latched {
                    self.counter.count = self.latch;
                }
            }
            Some(byte @ (11 | 12)) if is_latched => set_byte(&mut self.latch, byte == 12, value),
            Some(byte @ (11 | 12)) => set_byte(&mut self.counter.count, byte == 12, value),
            Some(13) => self.control = value,
            _ => return,
        }
        if memory.header().mapper != WITH_RAM {
            self.drive_eeproms(memory);
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, memory: &Memory) -> bool {
        matches!(register(address, memory.header()), Some(0..=7 | 9))
    }

    /// Bit 4 is the EEPROMs' data line. Bit 3 is the Datach's barcode reader, which sees no card.
    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        let is_high = self.eeproms.iter().all(|eeprom| eeprom.output());
        self.read_is_live(address, memory)
            .then_some(u8::from(is_high) << 4)
    }

    #[inline]
    fn run_to(&mut self, cycle: u64) {
        self.counter.run_to(cycle, END);
    }

    fn irq(&self) -> bool {
        self.counter.irq
    }

    fn next_irq(&self) -> IrqForecast {
        self.counter.next_irq(END)
    }
}

impl AdvancedBoard for Fcg {
    fn read_is_live(&self, address: u16, memory: &Memory) -> bool {
        let header = memory.header();
        address & 0xE000 == 0x6000 && header.mapper != WITH_RAM && header.prg_nvram_size > 0
    }

    fn live_read(&mut self, address: u16, open_bus: u8, _: u64, memory: &mut Memory) -> u8 {
        let driven = if memory.header().mapper == DATACH {
            0x18
        } else {
            0x10
        };
        open_bus & !driven | self.read(address, memory).unwrap_or(0)
    }

    fn read_needs_ppu(&self, _: u16) -> bool {
        false
    }
}
