//! The whole console, as its users see it.

use alloc::{sync::Arc, vec::Vec};

use crate::apu::{Apu, Channels};
use crate::cpu::{Cpu, Event};
use crate::machine::Machine;
use crate::snapshot::FlashHash;
use crate::{
    Access, Cartridge, Config, Counters, Devices, Frame, Ppu, Region, Registers, RomError,
    Shortcuts, Snapshot, Step,
};

/// An NES with a cartridge in it.
///
/// A clone shares the ROM, and `clone_from` restores one without allocating. Both copy everything,
/// the shortcuts, the sample rate and the video and audio switches too. `==` compares the hardware
/// alone.
#[derive(Debug)]
pub struct Console {
    pub(crate) cpu: Cpu,
    pub(crate) machine: Machine,
    pub(crate) samples: Vec<i16>,
    pub(crate) last_frame_read_pads: bool,
    pub(crate) flash_hash: Option<FlashHash>,
    /// What a power cycle goes back to.
    pub(crate) power_on: Option<Arc<Snapshot>>,
}

/// Playing.
impl Console {
    /// Powers on with an iNES or NES 2.0 file, and the default [`Config`].
    ///
    /// # Errors
    ///
    /// If the file is not a ROM, or needs a board that is not built in.
    pub fn new(rom: &[u8]) -> Result<Self, RomError> {
        Ok(Self::with_config(Cartridge::new(rom)?, &Config::default()))
    }

    /// Powers on. The cartridge is taken as it is, with whatever its RAM and registers hold.
    pub fn with_config(cartridge: Cartridge, config: &Config) -> Self {
        let mut console = Self {
            cpu: Cpu::new(),
            machine: Machine::new(cartridge, config),
            samples: Vec::new(),
            last_frame_read_pads: false,
            flash_hash: None,
            power_on: None,
        };
        console.set_sample_rate(config.sample_rate.into());
        let asked_for = Devices::from_nes2(console.cartridge().header().input_device);
        console.set_devices(asked_for.unwrap_or_default());
        console.machine.reset();
        console.power_on = Some(Arc::new(console.snapshot()));
        console
    }

    /// The kind of console.
    pub fn region(&self) -> Region {
        self.machine.region
    }

    /// Runs to the end of the instruction during which vblank starts.
    pub fn run_frame(&mut self) {
        if self.machine.shortcuts.contains(Shortcuts::DEADLINES) {
            self.machine.run_fast(&mut self.cpu, None);
        } else {
            while !self.machine.frame_ended {
                self.step_cpu();
            }
        }
        self.end_frame();
    }

    /// Whether the game read a controller port in the last frame that ended. If not, that was a
    /// lag frame, and the buttons made no difference to it.
    pub fn last_frame_read_pads(&self) -> bool {
        self.last_frame_read_pads
    }

    /// Presses the reset button, which the CPU, APU and PPU all feel, as on a front-loading NES.
    pub fn reset(&mut self) {
        self.catch_up();
        self.cpu.reset();
        self.machine.reset();
    }

    /// The picture. It is whole when a frame has just ended.
    pub fn frame(&self) -> &Frame {
        &self.machine.frame
    }

    /// Replaces the picture, which a state does not hold, until the next one is drawn.
    pub fn set_frame(&mut self, frame: &Frame) {
        self.catch_up();
        self.machine.set_picture(frame);
    }

    /// The sound of the last frame that ended, in mono.
    pub fn samples(&self) -> &[i16] {
        &self.samples
    }

    /// Sets the samples a second, within 1,000 to 768,000. It may be nudged between frames to keep
    /// a sound queue level.
    pub fn set_sample_rate(&mut self, hz: f64) {
        self.catch_up();
        // A reset can stretch a frame to two.
        let longest_frame = self.region().cycles_per_frame() as u32 * 21 / 10;
        let synth = &mut self.machine.synth;
        synth.set_sample_rate(hz);
        synth.make_room(longest_frame);
        self.samples.reserve(
            synth
                .samples_in(longest_frame)
                .saturating_sub(self.samples.len()),
        );
    }

    /// With video off, [`frame`](Self::frame) stays as it is. The game cannot tell.
    pub fn set_video_enabled(&mut self, on: bool) {
        self.catch_up();
        self.machine.video_enabled = on;
    }

    /// Without the limit of eight sprites on a line, games flicker less. Only the picture changes:
    /// the game cannot tell, and save states do not hold the choice. The limit still applies where a
    /// game stacks eight sprites at one X in order to hide others.
    pub fn set_sprite_limit(&mut self, on: bool) {
        self.catch_up();
        self.machine.frame.set_sprite_limit(on);
    }

    /// With audio off, nothing more is added to [`samples`](Self::samples), so whole frames leave
    /// it empty. The game cannot tell.
    pub fn set_audio_enabled(&mut self, on: bool) {
        self.catch_up();
        self.machine.audio_enabled = on;
    }

    /// The sound channels that are not heard.
    pub fn muted(&self) -> Channels {
        self.machine.synth.muted()
    }

    /// Silences exactly these channels from now on. The game cannot tell.
    pub fn set_muted(&mut self, channels: Channels) {
        self.catch_up();
        self.machine.synth.set_muted(channels);
    }

    /// The shortcuts that are taken.
    pub fn shortcuts(&self) -> Shortcuts {
        self.machine.shortcuts
    }

    /// Chooses the shortcuts from now on.
    pub fn set_shortcuts(&mut self, shortcuts: Shortcuts) {
        self.machine.shortcuts = shortcuts;
        self.machine.reschedule();
    }

    /// The cartridge.
    pub fn cartridge(&self) -> &Cartridge {
        &self.machine.cartridge
    }

    /// The cartridge, to load a saved game into.
    pub fn cartridge_mut(&mut self) -> &mut Cartridge {
        self.catch_up();
        self.machine.schedule.make_all_due();
        self.flash_hash = None;
        &mut self.machine.cartridge
    }

    pub(crate) fn end_frame(&mut self) {
        self.catch_up();
        self.last_frame_read_pads = core::mem::take(&mut self.machine.pads_read);
        self.machine.cheats.write_into(&mut self.machine.ram);
        self.machine.frame_ended = false;
        self.samples.clear();
        self.machine.synth.take_samples(&mut self.samples);
    }

    #[inline(never)]
    fn step_cpu(&mut self) -> Event {
        self.cpu.step(&mut self.machine)
    }
}

/// Debugging, testing and cheating.
impl Console {
    /// Runs one instruction, or one interrupt or reset sequence.
    pub fn step(&mut self) -> Step {
        let step = self.step_and_end_frame();
        self.catch_up();
        step
    }

    /// [`step`](Self::step), and then reports each of its bus cycles.
    pub fn step_observed(&mut self, on_access: impl FnMut(Access)) -> Step {
        let step = self.step_late(on_access);
        self.catch_up();
        step
    }

    /// [`step_observed`](Self::step_observed) at several times the speed, for long runs.
    ///
    /// Until the frame ends or you call [`catch_up`](Self::catch_up), the PPU and APU are seen as
    /// they were when last accessed: what was written to their registers is there, but the beam,
    /// the flags and video memory may be behind. All else is up to date.
    pub fn step_late(&mut self, on_access: impl FnMut(Access)) -> Step {
        self.machine.is_observed = true;
        let step = self.step_and_end_frame();
        self.machine.is_observed = false;
        self.machine.observed.drain(..).for_each(on_access);
        step
    }

    /// Brings every part up to the present. Only [`step_late`](Self::step_late) leaves any behind.
    pub fn catch_up(&mut self) {
        self.machine.catch_up();
    }

    fn step_and_end_frame(&mut self) -> Step {
        let start = self.cycles();
        let event = self.step_cpu();
        let frame_ended = self.machine.frame_ended;
        if frame_ended {
            self.end_frame();
        }
        Step {
            event,
            cycles: (self.cycles() - start) as u32,
            frame_ended,
        }
    }

    /// What the CPU would read at `address`, with no side effects.
    pub fn peek(&self, address: u16) -> u8 {
        self.machine.peek(address)
    }

    /// Changes the console's or the cartridge's RAM. Other addresses are left alone.
    pub fn poke(&mut self, address: u16, value: u8) {
        self.machine.poke(address, value);
    }

    /// What the PPU sees at `$0000-$3FFF`, with no side effects. As on hardware, a write to `$2007`
    /// arrives during the next instruction.
    pub fn peek_video(&self, address: u16) -> u8 {
        match address % 0x4000 {
            0x3F00.. => self.ppu().palette_ram()[usize::from(address % 32)],
            address => self.cartridge().ppu_read(address),
        }
    }

    /// Changes a nametable, CHR RAM or the palette. CHR ROM is left alone.
    pub fn poke_video(&mut self, address: u16, value: u8) {
        self.catch_up();
        match address % 0x4000 {
            0x3F00.. => self.machine.ppu.poke_palette(address as u8 % 32, value),
            address => self.machine.cartridge.ppu_write(address, value),
        }
        self.machine.ppu_was_changed();
    }

    /// Changes a byte of the sprites' memory, [`Ppu::oam`].
    pub fn poke_oam(&mut self, index: u8, value: u8) {
        self.catch_up();
        self.machine.ppu.poke_oam(index, value);
        self.machine.ppu_was_changed();
    }

    /// The PPU's line and next dot, even while it runs late.
    pub fn beam(&self) -> (u16, u16) {
        let (ppu, dots) = (self.ppu(), self.region().dots_by(self.cycles()));
        ppu.position_at(dots).unwrap_or((ppu.scanline(), ppu.dot()))
    }

    /// The console's RAM.
    pub fn ram(&self) -> &[u8; 2048] {
        &self.machine.ram
    }

    /// The console's RAM, to change.
    pub fn ram_mut(&mut self) -> &mut [u8; 2048] {
        &mut self.machine.ram
    }

    /// The PPU.
    pub fn ppu(&self) -> &Ppu {
        &self.machine.ppu
    }

    /// The APU.
    pub fn apu(&self) -> &Apu {
        &self.machine.apu
    }

    /// The CPU's registers.
    #[inline]
    pub fn registers(&self) -> Registers {
        self.cpu.registers()
    }

    /// Sets the CPU's registers, so that it next runs the instruction at `registers.pc`.
    pub fn set_registers(&mut self, registers: Registers) {
        self.cpu.set_registers(registers);
    }

    /// Whether a `JAM` opcode has stopped the CPU. Frames still end.
    pub fn is_jammed(&self) -> bool {
        self.cpu.is_jammed()
    }

    /// Whether the next step is the CPU's reset sequence, as after power-on.
    pub fn is_resetting(&self) -> bool {
        self.cpu.is_resetting()
    }

    /// CPU cycles since power-on, two of which pass before the CPU starts.
    pub fn cycles(&self) -> u64 {
        self.machine.cycle
    }

    /// Frames that have ended since power-on.
    pub fn frame_count(&self) -> u64 {
        self.ppu().frame_count()
    }

    /// How much of the work the shortcuts have left to do.
    pub fn counters(&self) -> Counters {
        self.machine.counters
    }
}

impl Clone for Console {
    fn clone(&self) -> Self {
        let mut samples = Vec::with_capacity(self.samples.capacity());
        samples.extend(&self.samples);
        Self {
            cpu: self.cpu.clone(),
            machine: self.machine.clone(),
            samples,
            power_on: self.power_on.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.cpu.clone_from(&source.cpu);
        self.machine.clone_from(&source.machine);
        self.samples.clone_from(&source.samples);
        (self.last_frame_read_pads, self.flash_hash) = (source.last_frame_read_pads, None);
        // Threads that roll back consoles of one game would otherwise fight over its count.
        if self.power_on.as_ref().map(Arc::as_ptr) != source.power_on.as_ref().map(Arc::as_ptr) {
            self.power_on.clone_from(&source.power_on);
        }
    }
}
