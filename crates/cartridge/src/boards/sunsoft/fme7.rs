//! Mapper 69: Sunsoft's FME-7, with a counter of CPU cycles. The 5B adds three sound channels.

use nestegg_apu::expansion::S5b;

use crate::{AdvancedBoard, Board, IrqForecast, Memory, Mirroring, RamAccess, Sound};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Fme7 {
    command: u8,
    chr_banks: [u8; 8],
    /// For `$6000`, `$8000`, `$A000` and `$C000`.
    prg_banks: [u8; 4],
    mirroring: u8,
    counting: bool,
    irq_enabled: bool,
    irq: bool,
    count: u16,
    /// The CPU cycle at which `count` is right.
    cycle: u64,
    /// No header tells a 5B, so every board becomes one at the first write to its sound.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    sound: Option<S5b>,
}

impl Fme7 {
    /// Opens the window that a command controls.
    fn map_for(&self, command: u8, memory: &mut Memory) {
        let index = usize::from(command & 7);
        match command {
            0x0..=0x7 => memory.map_chr(index as u16 * 0x400, 1, self.chr_banks[index].into()),
            0x8 => {
                let bank = usize::from(self.prg_banks[0] & 0x3F);
                memory.unmap(0x6000, 8);
                match self.prg_banks[0] >> 6 {
                    0b11 => memory.map_ram(0x6000, 8, bank, RamAccess::ReadWrite),
                    0b01 => {}
                    _ => memory.map_prg(0x6000, 8, bank),
                }
            }
            0x9..=0xB => {
                let bank = usize::from(self.prg_banks[index] & 0x3F);
                memory.map_prg(0x6000 + index as u16 * 0x2000, 8, bank);
            }
            // The MMC1's four modes, with the pairs in the other order.
            0xC => memory.set_mirroring(Mirroring::from_mmc1_bits(self.mirroring ^ 2)),
            _ => {}
        }
    }

    fn write_parameter(&mut self, value: u8) {
        let index = usize::from(self.command & 7);
        match self.command {
            0x0..=0x7 => self.chr_banks[index] = value,
            0x8..=0xB => self.prg_banks[index] = value,
            0xC => self.mirroring = value,
            0xD => {
                self.counting = value & 0x80 != 0;
                self.irq_enabled = value & 0x01 != 0;
                self.irq = false;
            }
            0xE => self.count = self.count & 0xFF00 | u16::from(value),
            _ => self.count = self.count & 0x00FF | u16::from(value) << 8,
        }
    }
}

impl Board for Fme7 {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0xE000, 8, Memory::LAST);
        for command in 0..16 {
            self.map_for(command, memory);
        }
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match address & 0xE000 {
            0x8000 => self.command = value & 15,
            0xA000 => {
                self.write_parameter(value);
                self.map_for(self.command, memory);
            }
            0xC000 => self.sound.get_or_insert_default().select(value),
            0xE000 => self.sound.get_or_insert_default().write(value),
            _ => {}
        }
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        address & 0xE000 == 0xA000 && matches!(self.command, 0x0..=0x7 | 0xC)
    }

    /// The count falls by one a cycle, and interrupts as it wraps around from 0. An earlier cycle
    /// means that the cartridge was moved to a new console, whose clock it takes up.
    #[inline]
    fn run_to(&mut self, cycle: u64) {
        let elapsed = cycle.saturating_sub(self.cycle);
        self.cycle = cycle;
        if self.counting {
            self.irq |= self.irq_enabled && elapsed > self.count.into();
            self.count = self.count.wrapping_sub(elapsed as u16);
        }
    }

    fn irq(&self) -> bool {
        self.irq
    }

    fn next_irq(&self) -> IrqForecast {
        if self.counting && self.irq_enabled && !self.irq {
            IrqForecast::AtCycle(self.cycle.saturating_add(u64::from(self.count) + 1))
        } else {
            IrqForecast::Never
        }
    }
}

impl AdvancedBoard for Fme7 {
    fn play(&mut self, sound: &mut Sound<'_>, _: &mut Memory) {
        if let Some(chip) = &mut self.sound {
            chip.play(sound);
        }
    }

    fn needs_sound(&self, address: u16) -> bool {
        address >= 0xC000
    }
}
