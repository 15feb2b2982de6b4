//! Everything that the CPU core is plugged into, run one whole cycle at a time.
//!
//! This is the exact model. A cycle wakes the devices that are due, makes its access, and then
//! samples the interrupt lines. In reference mode every device is due on every cycle.

mod dma;
mod memory_map;
mod overclock;
mod ports;
mod schedule;
mod video;
mod zapper;

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub(crate) use self::dma::{OAM_DATA, OamTransfer};
pub(crate) use self::memory_map::DataBus;
pub(crate) use self::overclock::Overclock;
use self::ports::PadFeed;
pub(crate) use self::ports::Ports;
pub(crate) use self::schedule::Follows;
use self::schedule::Schedule;
pub(crate) use self::video::Video;
use crate::apu::{Apu, Synth};
use crate::cheat::Cheats;
use crate::cpu::{Bus, Interrupts};
use crate::shortcuts::{AccessQueue, FastPath};
use crate::{Access, AccessKind, Cartridge, Config, Counters, Frame, Ppu, Region, Shortcuts};

/// The cycles by which the PPU leaves reset before the CPU. With them, the first vblank comes 27,385
/// cycles into the program and the warm-up ends at 29,659, as measured on an NES.
const PPU_HEAD_START: u64 = 2;

/// The CPU's interrupt inputs, which it hears of a cycle late.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Lines {
    nmi_level: bool,
    /// As the last cycle ended.
    sampled: Interrupts,
    /// As the one before it ended.
    polled: Interrupts,
}

#[derive(Debug)]
pub(crate) struct Machine {
    // The hardware.
    pub(crate) region: Region,
    warm_up: bool,
    /// The only clock: CPU cycles begun since power-on.
    pub(crate) cycle: u64,
    pub(crate) overclock: Overclock,
    pub(crate) ram: [u8; 2048],
    pub(crate) data_bus: DataBus,
    pub(crate) lines: Lines,
    /// The page written to `$4014`, until its transfer starts.
    pub(crate) oam_dma_page: Option<u8>,
    pub(crate) ports: Ports,
    pub(crate) ppu: Ppu,
    pub(crate) apu: Apu,
    pub(crate) cartridge: Cartridge,

    // What it puts out.
    pub(crate) frame: Frame,
    pub(crate) synth: Synth,
    pub(crate) video_enabled: bool,
    pub(crate) audio_enabled: bool,
    pub(crate) frame_ended: bool,
    /// Whether a controller port has been read since the last frame ended.
    pub(crate) pads_read: bool,
    pub(crate) is_observed: bool,
    pub(crate) observed: Vec<Access>,

    // How it is run.
    pub(crate) cheats: Cheats,
    pub(crate) pad_feed: Option<PadFeed>,
    pub(crate) read_was_held: bool,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) schedule: Schedule,
    pub(crate) fast_path: FastPath,
    pub(crate) access_queue: AccessQueue,
    pub(crate) counters: Counters,
}

impl Machine {
    pub(crate) fn new(mut cartridge: Cartridge, config: &Config) -> Self {
        let header = *cartridge.header();
        let region = config
            .region
            .or(Region::from_header(&header))
            .unwrap_or_default();
        let fill = config.ram_fill;
        let needs = cartridge.header().power_on_ram;
        cartridge.fill_ram(|position| fill.byte(position, needs.cartridge_byte()));
        Self {
            region,
            warm_up: config.warm_up,
            cycle: 0,
            overclock: Overclock::default(),
            ram: core::array::from_fn(|address| fill.byte(address as u64, needs.console_byte())),
            data_bus: DataBus::default(),
            lines: Lines::default(),
            oam_dma_page: None,
            ports: Ports::default(),
            ppu: Ppu::new(region.ppu_model()),
            apu: Apu::new(region.apu_model()),
            cartridge,
            frame: Frame::new(),
            synth: Synth::new(region.cpu_hz(), config.sample_rate.into()),
            video_enabled: true,
            audio_enabled: true,
            frame_ended: false,
            pads_read: false,
            is_observed: false,
            observed: Vec::new(),
            cheats: Cheats::default(),
            pad_feed: None,
            read_was_held: false,
            shortcuts: config.shortcuts,
            schedule: Schedule::default(),
            fast_path: FastPath::default(),
            access_queue: AccessQueue::EMPTY,
            counters: Counters::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        self.ppu.reset();
        if !self.warm_up {
            self.ppu.skip_warm_up();
        }
        self.cycle += PPU_HEAD_START;
        self.catch_up();
        self.apu.reset();
        self.cartridge.reset();
        self.lines = Lines::default();
        self.oam_dma_page = None;
        self.reschedule();
    }

    /// Replaces the picture, but not the choice of how it is drawn.
    pub(crate) fn set_picture(&mut self, picture: &Frame) {
        let has_sprite_limit = self.frame.has_sprite_limit();
        self.frame.clone_from(picture);
        self.frame.set_sprite_limit(has_sprite_limit);
    }

    #[inline]
    pub(crate) fn begin_cycle(&mut self) {
        self.cycle += 1;
        self.counters.whole_cycles += 1;
        self.lines.polled = self.lines.sampled;
        if self.cycle >= self.schedule.first_due() {
            self.wake_due_devices();
        }
    }

    #[inline]
    pub(crate) fn end_cycle(&mut self, kind: AccessKind, address: u16, value: u8) {
        self.end_port_cycle();
        let (lines, nmi) = (&mut self.lines, self.ppu.nmi());
        if nmi && !lines.nmi_level {
            lines.sampled.insert(Interrupts::NMI);
        }
        lines.nmi_level = nmi;
        lines
            .sampled
            .set(Interrupts::IRQ, self.apu.irq() || self.cartridge.irq());
        if self.is_observed {
            self.observe(kind, address, value);
        }
    }

    #[cold]
    pub(crate) fn observe(&mut self, kind: AccessKind, address: u16, value: u8) {
        let cycle = self.cycle;
        let (scanline, dot) = self
            .ppu
            .position_at(self.region.dots_by(cycle))
            .unwrap_or_else(|| {
                self.catch_up_ppu();
                (self.ppu.scanline(), self.ppu.dot())
            });
        self.observed.push(Access {
            kind,
            address,
            value,
            cycle,
            scanline,
            dot,
        });
    }

    /// Whether the next cycle has work of its own, whatever it accesses.
    #[inline]
    pub(crate) fn is_busy(&self) -> bool {
        self.lines.polled != self.lines.sampled
            || self.ports.is_strobe_pending()
            || self.wants_dma()
    }
}

impl Bus for Machine {
    #[inline(never)]
    fn read(&mut self, address: u16) -> u8 {
        self.begin_cycle();
        self.read_was_held = self.wants_dma();
        if self.read_was_held {
            self.run_dma(address);
        }
        let value = self.cpu_read(address);
        self.end_cycle(AccessKind::Read, address, value);
        value
    }

    #[inline(never)]
    fn write(&mut self, address: u16, value: u8) {
        self.begin_cycle();
        self.bus_write(address, value);
        self.end_cycle(AccessKind::Write, address, value);
    }

    #[inline]
    fn interrupts(&self) -> Interrupts {
        self.lines.polled
    }

    #[inline]
    fn acknowledge_nmi(&mut self) {
        self.lines.sampled.remove(Interrupts::NMI);
        self.lines.polled.remove(Interrupts::NMI);
    }

    #[inline]
    fn last_read_was_held(&self) -> bool {
        self.read_was_held
    }
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        Self {
            cheats: self.cheats.clone(),
            pad_feed: self.pad_feed.clone(),
            ppu: self.ppu.clone(),
            apu: self.apu.clone(),
            cartridge: self.cartridge.clone(),
            frame: self.frame.clone(),
            synth: self.synth.clone(),
            observed: Vec::new(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        // Naming every field makes the compiler point here when one is added.
        let Self {
            region,
            warm_up,
            cycle,
            overclock,
            ram,
            data_bus,
            lines,
            oam_dma_page,
            ports,
            ppu,
            apu,
            cartridge,
            frame,
            synth,
            video_enabled,
            audio_enabled,
            frame_ended: _,
            pads_read,
            is_observed: _,
            observed: _,
            cheats,
            pad_feed,
            read_was_held: _,
            fast_path: _,
            access_queue: _,
            shortcuts,
            schedule,
            counters,
        } = source;
        (self.region, self.warm_up) = (*region, *warm_up);
        (self.cycle, self.ram) = (*cycle, *ram);
        self.overclock = *overclock;
        (self.data_bus, self.lines, self.oam_dma_page) = (*data_bus, *lines, *oam_dma_page);
        (self.ports, self.pads_read) = (*ports, *pads_read);
        self.cheats.clone_from(cheats);
        self.pad_feed.clone_from(pad_feed);
        self.ppu.clone_from(ppu);
        self.apu.clone_from(apu);
        self.cartridge.clone_from(cartridge);
        self.frame.clone_from(frame);
        self.synth.clone_from(synth);
        (self.video_enabled, self.audio_enabled) = (*video_enabled, *audio_enabled);
        (self.shortcuts, self.schedule, self.counters) = (*shortcuts, *schedule, *counters);
    }
}
