//! Mapper 85: Konami's VRC7, with six channels of FM sound.

use nestegg_apu::expansion;

use super::irq::VrcIrq;
use crate::{AdvancedBoard, Board, IrqForecast, Memory, Mirroring, RamAccess, Sound};

/// Tiny Toon Adventures 2's board tells registers apart by A3, and has no resonator for the sound.
const VRC7B: u8 = 1;
/// Lagrange Point's uses A4.
const VRC7A: u8 = 2;

const SOUND_RESET: u8 = 0x40;
const RAM_ENABLED: u8 = 0x80;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Vrc7 {
    prg_banks: [u8; 3],
    chr_banks: [u8; 8],
    /// `$E000`.
    control: u8,
    irq: VrcIrq,
    sound: expansion::Vrc7,
}

/// Which of the 16 registers from `$8000` on an address is for.
fn register(address: u16, memory: &Memory) -> Option<usize> {
    let lines = match memory.header().submapper {
        VRC7B => 0x08,
        VRC7A => 0x10,
        _ => 0x18,
    };
    let pair = usize::from(address >> 12).checked_sub(8)?;
    Some(pair * 2 + usize::from(address & lines != 0))
}

impl Vrc7 {
    fn map_for(&self, register: usize, memory: &mut Memory) {
        match register {
            0..=2 => {
                let bank = usize::from(self.prg_banks[register] & 0x3F);
                memory.map_prg(0x8000 + register as u16 * 0x2000, 8, bank);
            }
            4..=11 => {
                let window = register - 4;
                memory.map_chr(window as u16 * 0x400, 1, self.chr_banks[window].into());
            }
            12 => {
                memory.set_mirroring(Mirroring::from_mmc1_bits(self.control ^ 2));
                match self.control & RAM_ENABLED {
                    0 => memory.unmap(0x6000, 8),
                    _ => memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite),
                }
            }
            _ => {}
        }
    }
}

impl Board for Vrc7 {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(0xE000, 8, Memory::LAST);
        for register in 0..16 {
            self.map_for(register, memory);
        }
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let Some(register) = register(address, memory) else {
            return;
        };
        match register {
            0..=2 => self.prg_banks[register] = value,
            3 if self.control & SOUND_RESET != 0 => {}
            3 if address & 0x20 == 0 => self.sound.select(value),
            3 => self.sound.write(value),
            4..=11 => self.chr_banks[register - 4] = value,
            12 => {
                self.control = value;
                if value & SOUND_RESET != 0 {
                    self.sound = expansion::Vrc7::default();
                }
            }
            13 => self.irq.latch = value,
            14 => self.irq.write_control(value),
            _ => self.irq.acknowledge(),
        }
        self.map_for(register, memory);
    }

    fn write_needs_ppu(&self, address: u16, _: u8, memory: &Memory) -> bool {
        matches!(register(address, memory), Some(4..=12))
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

impl AdvancedBoard for Vrc7 {
    fn play(&mut self, sound: &mut Sound<'_>, memory: &mut Memory) {
        if memory.header().submapper != VRC7B {
            self.sound.play(sound);
        }
    }

    fn needs_sound(&self, address: u16) -> bool {
        matches!(address >> 12, 0x9 | 0xE)
    }
}
