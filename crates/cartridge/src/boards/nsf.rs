//! A cartridge that plays music files: their banks, any sound chips, a driver, and its timers.

mod chips;
mod driver;
mod layout;

use super::counter::elapsed;
use super::timer::{Timer, forecast};
use crate::{
    AdvancedBoard, Board, Channels, Header, InnerRam, IrqForecast, Memory, RamAccess, Sound,
};
use chips::Chips;
pub(crate) use layout::{BANK_SIZE, FIRST_ADDRESS, NEEDS_METADATA, NsfHeader, rom, rom_size};
use layout::{INIT_NEVER_RETURNS, USES_IRQ};

/// The CPU's clock on each console that the driver tells apart.
const CLOCKS_HZ: [u64; 3] = [1_789_773, 1_662_607, 1_773_448];
const PAL: u8 = 1;
const FIRST_BANK_REGISTER: u16 = 0x5FF6;
const VECTORS: u16 = 0xFFFA;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct Nsf {
    pub track: u8,
    /// The driver has found the console, and had the music loaded.
    region: Option<u8>,
    /// For each 4 KiB from `$6000`.
    banks: [u8; 10],
    play_timer: Timer,
    nmi_is_armed: bool,
    /// NSF2's, at `$401B-$401D`.
    irq_timer: Timer,
    irq_vector: [u8; 2],
    /// The CPU cycle at which the timers are right.
    cycle: u64,
    chips: Chips,
}

/// With the Disk System's chip, every window is RAM, and switching a bank copies it there.
fn has_disk_ram(memory: &Memory) -> bool {
    memory.work_ram().len() > 0x2000
}

fn copy_bank(window: usize, bank: u8, memory: &mut Memory) {
    let rom = memory.prg.clone();
    let start = usize::from(bank) * BANK_SIZE % rom.len();
    memory.work_ram_mut()[window * BANK_SIZE..][..BANK_SIZE]
        .copy_from_slice(&rom[start..][..BANK_SIZE]);
}

impl Nsf {
    pub(crate) fn new(track: u8) -> Self {
        Self {
            track,
            ..Self::default()
        }
    }

    pub(crate) fn take_nmi(&mut self) -> bool {
        self.play_timer.has_fired && core::mem::take(&mut self.nmi_is_armed)
    }

    fn load(&mut self, region: u8, memory: &mut Memory) {
        let header = NsfHeader::of(memory);
        self.region = Some(region);
        (self.banks, self.chips) = (header.banks(), Chips::new(header.chips()));
        memory.work_ram_mut().fill(0);
        memory.inner_ram_mut().fill(0);
        let copied = if has_disk_ram(memory) {
            10
        } else if header.is_banked() {
            0
        } else {
            2
        };
        for window in 0..copied {
            copy_bank(window, self.banks[window], memory);
        }
        self.map(memory);
        self.irq_vector = [0xFFFE, 0xFFFF].map(|address| memory.read(address).unwrap_or(0));

        let microcycles =
            u64::from(header.play_period(region == PAL)) * CLOCKS_HZ[usize::from(region)];
        self.play_timer.reload = ((microcycles - 500_000) / 1_000_000) as u32;
        self.play_timer.start(true);
    }

    /// Whether the player's vectors hide the music's last six bytes.
    fn overlays_vectors(&self, memory: &Memory) -> bool {
        self.region.is_none()
            || NsfHeader::of(memory).flags() & (USES_IRQ | INIT_NEVER_RETURNS) != 0
    }

    fn map_window(&self, window: usize, memory: &mut Memory) {
        let address = FIRST_ADDRESS + (window * BANK_SIZE) as u16;
        match window {
            0 | 1 => memory.map_ram(address, 4, window, RamAccess::ReadWrite),
            // `write` fills this RAM, except where a chip has a register.
            _ if has_disk_ram(memory) => memory.map_ram(address, 4, window, RamAccess::ReadOnly),
            _ => memory.map_prg(address, 4, self.banks[window].into()),
        }
        if window == 9 && self.overlays_vectors(memory) {
            memory.watch_reads(VECTORS & 0xFC00, 1);
        }
    }

    fn switch_bank(&mut self, window: usize, bank: u8, memory: &mut Memory) {
        if NsfHeader::of(memory).is_banked() {
            self.banks[window] = bank;
            if has_disk_ram(memory) {
                copy_bank(window, bank, memory);
            }
            self.map_window(window, memory);
        }
    }
}

impl Board for Nsf {
    fn map(&self, memory: &mut Memory) {
        memory.map_prg(driver::START, 1, Memory::LAST);
        if NsfHeader::of(memory).chips().contains(Channels::MMC5) {
            memory.map_inner_ram(0x5C00, 1, 0, RamAccess::Watched);
        }
        for window in 0..10 {
            self.map_window(window, memory);
        }
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, _: u64, memory: &mut Memory) {
        let uses_irq = || NsfHeader::of(memory).flags() & USES_IRQ != 0;
        match address {
            0x401B | 0x401C if uses_irq() => self.irq_timer.write_reload(address - 0x401B, value),
            0x401D if value & 1 == 0 => self.irq_timer.stop(),
            0x401D if uses_irq() && !self.irq_timer.is_running() => self.irq_timer.start(true),
            driver::REGION if self.region.is_none() => self.load(value.min(2), memory),
            driver::IS_DUE => self.play_timer.has_fired = false,
            driver::ARM => (self.nmi_is_armed, self.play_timer.has_fired) = (true, false),
            FIRST_BANK_REGISTER..0x6000 => {
                self.switch_bank(usize::from(address - FIRST_BANK_REGISTER), value, memory);
            }
            0xFFFE.. => self.irq_vector[usize::from(address & 1)] = value,
            _ => {
                if self.chips.write(address, value, memory).is_none() {
                    memory.write_ram(address, value);
                }
            }
        }
    }

    fn write_needs_ppu(&self, _: u16, _: u8, _: &Memory) -> bool {
        false
    }

    fn read(&self, address: u16, memory: &Memory) -> Option<u8> {
        let timer = self.irq_timer;
        match address {
            0x401B | 0x401C => Some(timer.reload.to_le_bytes()[usize::from(address - 0x401B)]),
            0x401D => Some(u8::from(timer.has_fired) << 7 | u8::from(timer.is_running())),
            driver::REGION => Some(u8::from(self.region == Some(PAL))),
            driver::TRACK => Some(self.track),
            driver::IS_DUE => Some(u8::from(self.play_timer.has_fired) << 7),
            VECTORS.. => {
                let vectors = [
                    driver::NMI.to_le_bytes(),
                    driver::START.to_le_bytes(),
                    self.irq_vector,
                ];
                Some(vectors.as_flattened()[usize::from(address - VECTORS)])
            }
            _ => self.chips.peek(address, memory),
        }
    }

    fn reset(&mut self) {
        *self = Self {
            cycle: self.cycle,
            ..Self::new(self.track)
        };
    }

    fn run_to(&mut self, cycle: u64) {
        let cycles = elapsed(&mut self.cycle, cycle);
        self.play_timer.pass(cycles);
        self.irq_timer.pass(cycles);
    }

    fn irq(&self) -> bool {
        self.irq_timer.has_fired
    }

    /// The time for PLAY is forecast too, so that the driver's wait for it can be skipped.
    fn next_irq(&self) -> IrqForecast {
        forecast(
            self.cycle,
            [self.play_timer, self.irq_timer].map(Timer::cycles_to_fire),
        )
    }
}

impl AdvancedBoard for Nsf {
    fn read_is_live(&self, address: u16, memory: &Memory) -> bool {
        address == 0x401D || address >= VECTORS || self.chips.peek(address, memory).is_some()
    }

    fn live_read(&mut self, address: u16, open_bus: u8, _: u64, memory: &mut Memory) -> u8 {
        let value = self.read(address, memory).unwrap_or(open_bus);
        self.irq_timer.has_fired &= address != 0x401D;
        self.chips.was_read(address, memory);
        value
    }

    fn read_needs_ppu(&self, _: u16) -> bool {
        false
    }

    fn inner_ram(&self, _: &Header) -> InnerRam {
        InnerRam::Volatile(chips::INNER_RAM_SIZE)
    }

    fn play(&mut self, sound: &mut Sound<'_>, memory: &mut Memory) {
        self.chips.play(sound, memory);
    }

    fn needs_sound(&self, address: u16) -> bool {
        !matches!(address, driver::IS_DUE | 0x5C00..0x6000)
    }
}
