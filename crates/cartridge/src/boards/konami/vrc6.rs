//! Mappers 24 and 26: Konami's VRC6, with three sound channels. The two swap address lines 0 and 1.

use nestegg_apu::expansion;

use super::irq::VrcIrq;
use crate::{AdvancedBoard, Board, IrqForecast, Memory, RamAccess, Sound, Video};

// The bits of `$B003`, above the four that choose a layout.
const ROM_NAMETABLES: u8 = 0x10;
/// The chip drives the lowest bit of a 2 KiB bank's pages itself, as every game has it do.
const PAIRS_PAGES: u8 = 0x20;
const RAM_ENABLED: u8 = 0x80;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Vrc6 {
    prg_banks: [u8; 2],
    chr_banks: [u8; 8],
    control: u8,
    irq: VrcIrq,
    sound: expansion::Vrc6,
}

impl Vrc6 {
    fn map_prg(&self, memory: &mut Memory) {
        memory.map_prg(0x8000, 16, usize::from(self.prg_banks[0] & 0x0F));
        memory.map_prg(0xC000, 8, usize::from(self.prg_banks[1] & 0x1F));
    }

    fn map_ram(&self, memory: &mut Memory) {
        if self.control & RAM_ENABLED == 0 {
            memory.unmap(0x6000, 8);
        } else {
            memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite);
        }
    }

    /// The page that a register gives, if the chip would make its lowest bit `low_bit`.
    fn page(&self, register: usize, low_bit: Option<usize>) -> usize {
        let page = usize::from(self.chr_banks[register]);
        match low_bit {
            Some(bit) if self.control & PAIRS_PAGES != 0 => page & !1 | bit,
            _ => page,
        }
    }

    /// Games use only the first of the layouts; `vrc6test` tries them all.
    fn map_video(&self, memory: &mut Memory) {
        for window in 0..8 {
            let page = match (self.control & 3, window) {
                (0, _) | (2 | 3, 0..4) => self.page(window, None),
                (1, _) => self.page(window / 2, Some(window % 2)),
                _ => self.page(window / 2 + 2, Some(window % 2)),
            };
            memory.map_chr(window as u16 * 0x400, 1, page);
        }
        let source = match self.control & ROM_NAMETABLES {
            0 => Video::Nametables,
            _ => Video::Chr,
        };
        for table in 0..4 {
            let register = match self.control & 7 {
                0 | 6 | 7 => 6 + table / 2,
                1 | 5 => 4 + table,
                _ => 6 + table % 2,
            };
            let low_bit = match self.control & 0x0F {
                0x0 | 0x7 => Some(table % 2),
                0x3 | 0x4 => Some(table / 2),
                0x8 | 0xF => Some(0),
                0xB | 0xC => Some(1),
                _ => None,
            };
            let address = 0x2000 + table as u16 * 0x400;
            memory.map_video(address, 1, source, self.page(register, low_bit));
        }
    }
}

impl Board for Vrc6 {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0xE000, 8, Memory::LAST);
        self.map_prg(memory);
        self.map_ram(memory);
        self.map_video(memory);
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let line = match memory.header().mapper {
            26 => [0, 2, 1, 3][usize::from(address & 3)],
            _ => address & 3,
        };
        match address & 0xF000 | line {
            0x8000..=0x8003 | 0xC000..=0xC003 => {
                self.prg_banks[usize::from(address >= 0xC000)] = value;
                self.map_prg(memory);
            }
            0xB003 => {
                self.control = value;
                self.map_ram(memory);
                self.map_video(memory);
            }
            0xD000..=0xE003 => {
                self.chr_banks[usize::from(address >= 0xE000) * 4 + usize::from(line)] = value;
                self.map_video(memory);
            }
            0xF000 => self.irq.latch = value,
            0xF001 => self.irq.write_control(value),
            0xF002 => self.irq.acknowledge(),
            register => self.sound.write(register, value),
        }
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(address & 0xF003, 0xB003 | 0xD000..=0xE003)
    }

    fn run_to(&mut self, cycle: u64) {
        self.irq.run_to(cycle);
    }

    fn irq(&self) -> bool {
        self.irq.irq()
    }

    fn next_irq(&self) -> IrqForecast {
        self.irq.next_irq()
    }
}

impl AdvancedBoard for Vrc6 {
    fn play(&mut self, sound: &mut Sound<'_>, _: &mut Memory) {
        self.sound.play(sound);
    }

    fn needs_sound(&self, address: u16) -> bool {
        matches!(address, 0x9000..0xC000)
    }
}
