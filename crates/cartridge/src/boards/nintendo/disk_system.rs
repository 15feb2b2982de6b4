//! The Disk System's RAM adapter: 32 KiB of RAM, the BIOS, a timer, a sound channel, and the cable
//! to the drive.
//!
//! The disk's sides lie where a cartridge has PRG flash, so that states and saved games hold what
//! was written. The BIOS is the last bank after them.

mod drive;

use nestegg_apu::expansion;

use crate::boards::counter::elapsed;
use crate::boards::timer::{Timer, forecast};
use crate::{AdvancedBoard, Board, IrqForecast, Memory, Mirroring, RamAccess, Sound};
use drive::Drive;

// The bits of `$4023`.
const DISK_ENABLED: u8 = 1;
const SOUND_ENABLED: u8 = 2;
/// In `$4025`, whose other bits are the drive's.
const HORIZONTAL: u8 = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(default))]
pub(crate) struct DiskSystem {
    pub drive: Drive,
    timer: Timer,
    enabled: u8,
    /// `$4026`: the outputs of the port at the back, which `$4033` reads back.
    port: u8,
    /// The CPU cycle at which the timer and the drive are right.
    cycle: u64,
    sound: expansion::Fds,
}

impl DiskSystem {
    /// Takes the place of `run_to`, because the drive reads and writes the disk as time passes.
    pub(crate) fn run_with_disk(&mut self, cycle: u64, memory: &mut Memory) {
        let cycles = elapsed(&mut self.cycle, cycle);
        self.timer.pass(cycles);
        self.drive.pass(cycles, memory);
    }

    fn map_nametables(&self, memory: &mut Memory) {
        memory.set_mirroring(Mirroring::horizontal_if(
            self.drive.control() & HORIZONTAL != 0,
        ));
    }

    fn stop_timer(&mut self) {
        self.timer.stop();
        self.timer.has_fired = false;
    }

    /// The bits that a register drives, and which those are.
    fn register(&self, address: u16) -> Option<(u8, u8)> {
        let drive = &self.drive;
        match address {
            0x4040.. => self.sound.peek(address).map(|value| (value, 0x3F)),
            // A block always passes its check, since images hold no checksums.
            0x4030 => {
                let flags = u8::from(drive.has_byte()) << 7 | u8::from(drive.is_at_end()) << 6;
                Some((
                    flags | drive.control() & HORIZONTAL | u8::from(self.timer.has_fired),
                    0xDB,
                ))
            }
            0x4031 => Some((drive.byte_read(), 0xFF)),
            0x4032 => Some((drive.status(), 0x07)),
            // The top bit says that the batteries are good, which shows only while the motor runs.
            0x4033 => Some((u8::from(drive.is_motor_on()) << 7 | self.port & 0x7F, 0xFF)),
            _ => None,
        }
    }
}

impl Board for DiskSystem {
    fn map(&self, memory: &mut Memory) {
        for bank in 0..4 {
            memory.map_ram(0x6000 + bank * 0x2000, 8, bank.into(), RamAccess::ReadWrite);
        }
        memory.map_prg(0xE000, 8, Memory::LAST);
        self.map_nametables(memory);
        memory.connect_sound();
    }

    fn write(&mut self, address: u16, value: u8, cycle: u64, memory: &mut Memory) {
        self.run_with_disk(cycle, memory);
        match address {
            0x4020 | 0x4021 => self.timer.write_reload(address & 1, value),
            0x4023 => {
                self.enabled = value;
                if value & DISK_ENABLED == 0 {
                    self.stop_timer();
                    // This resets `$4025` too, mirroring included (FDS-Mirroring-Test).
                    self.drive.reset();
                    self.map_nametables(memory);
                }
            }
            0x4040.. if self.enabled & SOUND_ENABLED != 0 => self.sound.write(address, value),
            _ if self.enabled & DISK_ENABLED == 0 => {}
            0x4022 if value & 2 == 0 => self.stop_timer(),
            0x4022 => self.timer.start(value & 1 != 0),
            0x4024 => self.drive.write_byte(value),
            0x4025 => {
                self.drive.write_control(value);
                self.map_nametables(memory);
            }
            0x4026 => self.port = value,
            _ => {}
        }
    }

    fn write_needs_ppu(&self, address: u16, value: u8, _: &Memory) -> bool {
        address == 0x4023 || address == 0x4025 && (self.drive.control() ^ value) & HORIZONTAL != 0
    }

    /// An absolute address leaves its high byte on the bus.
    fn read(&self, address: u16, _: &Memory) -> Option<u8> {
        self.register(address)
            .map(|(value, driven)| value | 0x40 & !driven)
    }

    fn irq(&self) -> bool {
        self.timer.has_fired || self.drive.irq() && self.enabled & DISK_ENABLED != 0
    }

    fn next_irq(&self) -> IrqForecast {
        forecast(
            self.cycle,
            [self.timer.cycles_to_fire(), self.drive.cycles_to_irq()],
        )
    }
}

impl AdvancedBoard for DiskSystem {
    fn read_is_live(&self, address: u16, _: &Memory) -> bool {
        self.register(address).is_some()
    }

    fn live_read(&mut self, address: u16, open_bus: u8, cycle: u64, memory: &mut Memory) -> u8 {
        self.run_with_disk(cycle, memory);
        let (value, driven) = self.register(address).unwrap_or_default();
        match address {
            0x4030 => self.timer.has_fired = false,
            0x4031 => self.drive.acknowledge(),
            _ => {}
        }
        value | open_bus & !driven
    }

    fn read_needs_ppu(&self, _: u16) -> bool {
        false
    }

    fn play(&mut self, sound: &mut Sound<'_>, _: &mut Memory) {
        self.sound.play(sound);
    }

    fn needs_sound(&self, address: u16) -> bool {
        matches!(address, 0x4040..=0x4092)
    }
}
