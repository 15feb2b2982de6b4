//! Mapper 19: the Namco 163 and 129, with wavetable sound, a counter of CPU cycles, and any page of
//! CHR ROM or nametable RAM in any of the PPU's windows.
//!
//! Mapper 210: the Namco 175 and 340, which keep only its plain banks.

use nestegg_apu::expansion::{self, N163Loudness};

use crate::boards::banks::{map_chr_banks, map_prg_banks, set_byte, three_and_last};
use crate::boards::counter::elapsed;
use crate::{AdvancedBoard, Board, Header, InnerRam, IrqForecast, Memory, RamAccess, Sound, Video};

/// Each register takes 2 KiB of addresses.
const fn register(address: u16) -> usize {
    address as usize / 0x800
}

const SOUND_DATA: usize = register(0x4800);
const COUNT_LOW: usize = register(0x5000);
const COUNT_HIGH: usize = register(0x5800);
const CHR: usize = register(0x8000);
const NAMETABLES: usize = register(0xC000);
const PRG: usize = register(0xE000);
const PROTECTION: usize = register(0xF800);

/// In the first PRG register.
const SOUND_OFF: u8 = 0x40;
/// The top four bits of `protection` that allow writes to RAM.
const RAM_KEY: u8 = 0x40;
const COUNTING: u16 = 0x8000;

fn map_prg(banks: [u8; 3], memory: &mut Memory) {
    map_prg_banks(memory, three_and_last(banks.map(|bank| bank & 0x3F)));
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Namco163 {
    prg_banks: [u8; 3],
    /// Eight for patterns and four for nametables. Until one is written, its window stays as on a
    /// board with no registers.
    video_banks: [Option<u8>; 12],
    /// For each pattern window, whether `$E800` ruled out RAM when its bank was written.
    only_rom: [bool; 8],
    protection: u8,
    /// Fifteen bits, and `COUNTING`.
    count: u16,
    irq: bool,
    /// The CPU cycle at which `count` is right.
    cycle: u64,
    sound: expansion::N163,
}

fn sound_ram(memory: &mut Memory) -> &mut [u8; 128] {
    let ram = memory.inner_ram_mut().first_chunk_mut();
    ram.expect("the board asked for it")
}

impl Namco163 {
    /// Sound would write its phases over a saved game, so with a battery it starts switched off.
    /// RAM takes writes until it is first protected, as in other emulators.
    pub(crate) fn new(header: &Header) -> Self {
        Self {
            prg_banks: [SOUND_OFF * u8::from(header.battery), 0, 0],
            protection: RAM_KEY,
            ..Self::default()
        }
    }

    fn map_window(&self, window: usize, memory: &mut Memory) {
        let Some(bank) = self.video_banks[window] else {
            return;
        };
        let only_rom = window < 8 && self.only_rom[window];
        let header = memory.header();
        let source = if bank < 0xE0 || only_rom {
            Video::Chr
        } else if header.chr_rom_size > 0 && header.chr_ram_size > 0 {
            Video::ChrRam
        } else {
            Video::Nametables
        };
        memory.map_video(window as u16 * 0x400, 1, source, bank.into());
    }

    /// The top four bits are a key, and each of the others guards a quarter of the RAM.
    fn map_ram(&self, memory: &mut Memory) {
        for quarter in 0..4 {
            let access = match self.protection & (0xF0 | 1 << quarter) {
                RAM_KEY => RamAccess::ReadWrite,
                _ => RamAccess::ReadOnly,
            };
            memory.map_ram(0x6000 + quarter * 0x800, 2, quarter.into(), access);
        }
    }
}

impl Board for Namco163 {
    fn map(&self, memory: &mut Memory) {
        map_prg(self.prg_banks, memory);
        self.map_ram(memory);
        for window in 0..12 {
            self.map_window(window, memory);
        }
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match register(address) {
            SOUND_DATA => *self.sound.access(sound_ram(memory)) = value,
            half @ (COUNT_LOW | COUNT_HIGH) => {
                set_byte(&mut self.count, half == COUNT_HIGH, value);
                self.irq = false;
            }
            register @ CHR..PRG => {
                let window = register - CHR;
                self.video_banks[window] = Some(value);
                if let Some(only_rom) = self.only_rom.get_mut(window) {
                    *only_rom = self.prg_banks[1] & 0x40 << (window / 4) != 0;
                }
                self.map_window(window, memory);
            }
            register @ PRG..PROTECTION => {
                self.prg_banks[register - PRG] = value;
                map_prg(self.prg_banks, memory);
            }
            PROTECTION => {
                self.protection = value;
                self.sound.set_address(value);
                self.map_ram(memory);
            }
            _ => {}
        }
    }

    fn write_needs_ppu(&self, address: u16, _: u8, _: &Memory) -> bool {
        matches!(register(address), CHR..PRG)
    }

    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        match register(address) {
            SOUND_DATA => Some(memory.inner_ram()[self.sound.address()]),
            half @ (COUNT_LOW | COUNT_HIGH) => Some(self.count.to_le_bytes()[half - COUNT_LOW]),
            _ => None,
        }
    }

    /// The count rises by one a cycle, and interrupts as it stops at its top.
    fn run_to(&mut self, cycle: u64) {
        let cycles = elapsed(&mut self.cycle, cycle);
        if (COUNTING..u16::MAX).contains(&self.count) {
            self.count = self
                .count
                .saturating_add(cycles.try_into().unwrap_or(u16::MAX));
            self.irq = self.count == u16::MAX;
        }
    }

    fn irq(&self) -> bool {
        self.irq
    }

    fn next_irq(&self) -> IrqForecast {
        match self.count {
            COUNTING..=0xFFFE => {
                IrqForecast::AtCycle(self.cycle.saturating_add((!self.count).into()))
            }
            _ => IrqForecast::Never,
        }
    }
}

impl AdvancedBoard for Namco163 {
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        matches!(register(address), SOUND_DATA..=COUNT_HIGH)
    }

    fn live_read(&mut self, address: u16, open_bus: u8, _: u64, memory: &mut Memory) -> u8 {
        match register(address) {
            SOUND_DATA => *self.sound.access(sound_ram(memory)),
            _ => self.read(address, memory).unwrap_or(open_bus),
        }
    }

    fn read_needs_ppu(&self, _: u16) -> bool {
        false
    }

    /// Six games keep their whole saved game in the chip. Those that use its sound keep none there,
    /// and what they leave changes on every frame.
    fn inner_ram(&self, header: &Header) -> InnerRam {
        if header.battery && header.submapper < 3 {
            InnerRam::Saved(128)
        } else {
            InnerRam::Volatile(128)
        }
    }

    fn play(&mut self, sound: &mut Sound<'_>, memory: &mut Memory) {
        let loudness = match memory.header().submapper {
            // The chip's output is not connected, and its RAM may hold anything.
            1 | 2 => return,
            4 => N163Loudness::Medium,
            5 => N163Loudness::High,
            _ => N163Loudness::Low,
        };
        let loudness = (self.prg_banks[0] & SOUND_OFF == 0).then_some(loudness);
        self.sound.play(sound_ram(memory), loudness, sound);
    }

    fn needs_sound(&self, address: u16) -> bool {
        matches!(register(address), SOUND_DATA | PRG)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Namco175 {
    prg_banks: [u8; 3],
    chr_banks: [u8; 8],
    ram_enabled: bool,
}

impl Board for Namco175 {
    fn map(&self, memory: &mut Memory) {
        map_prg(self.prg_banks, memory);
        map_chr_banks(memory, self.chr_banks);
        // The 340 switches its mirroring, and the 175 has RAM. The 175's games without a battery
        // set the 340's bits to match their wiring, so a header need not tell the two apart.
        let header = memory.header();
        let is_340 = header.submapper == 2 || header.submapper == 0 && !header.battery;
        if is_340 {
            let layouts = [[0; 4], [0, 1, 0, 1], [1; 4], [0, 0, 1, 1]];
            memory.map_nametables(layouts[usize::from(self.prg_banks[0] >> 6)]);
        }
        match (is_340, self.ram_enabled) {
            (true, _) => memory.unmap(0x6000, 8),
            (_, true) => memory.map_ram(0x6000, 8, 0, RamAccess::ReadWrite),
            (_, false) => memory.map_ram(0x6000, 8, 0, RamAccess::ReadOnly),
        }
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        match register(address) {
            register @ CHR..NAMETABLES => self.chr_banks[register - CHR] = value,
            NAMETABLES => self.ram_enabled = value & 1 != 0,
            register @ PRG..PROTECTION => self.prg_banks[register - PRG] = value,
            _ => return,
        }
        self.map(memory);
    }

    fn write_needs_ppu(&self, address: u16, value: u8, _: &Memory) -> bool {
        matches!(register(address), CHR..NAMETABLES)
            || register(address) == PRG && (self.prg_banks[0] ^ value) & 0xC0 != 0
    }
}
