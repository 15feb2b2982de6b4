//! The NES's picture processor: the 2C02, its PAL twin the 2C07, and the Dendy's clone.
//!
//! The chip has eight registers towards the CPU, an NMI line, and a bus of its own, the
//! [`VideoBus`], on which it finds tiles and nametables. It counts time in dots, and may run late:
//! bring it up to date with [`Ppu::run_to`] before you touch a register, and when its clock would
//! reach [`Ppu::next_event`]. Accesses take up to four dots to act, so let time pass between them,
//! as a CPU would.
//!
//! ```
//! use nestegg_ppu::{Frame, Model, Ppu, VideoBus};
//!
//! struct Memory([u8; 0x4000]);
//!
//! impl VideoBus for Memory {
//!     fn read(&mut self, address: u16) -> u8 {
//!         self.0[usize::from(address)]
//!     }
//!     fn write(&mut self, address: u16, value: u8) {
//!         self.0[usize::from(address)] = value;
//!     }
//! }
//!
//! let (mut ppu, mut memory, mut frame) = (Ppu::new(Model::Ntsc), Memory([0; 0x4000]), Frame::new());
//! ppu.skip_warm_up(); // or it would ignore most writes for a frame
//! for (register, value) in [(0x2006, 0x3F), (0x2006, 0x00), (0x2007, 0x21), (0x2001, 0x0A)] {
//!     ppu.write_register(register, value);
//!     ppu.run_to(ppu.clock() + 12, &mut memory, None); // as long as an STA takes
//! }
//! ppu.run_to(300_000, &mut memory, Some(&mut frame));
//! assert!(frame.indices().iter().all(|&colour| colour == 0x21)); // sky blue
//! ```
//!
//! [`Ppu::step_to`] runs a dot at a time, and defines the behaviour. `run_to` gives the same result
//! in bulk.
//!
//! Features: `std` (default) picks vector code for the processor at run time; `serde` makes [`Ppu`]
//! serialisable. Check [`Ppu::is_valid`] before you run one that was deserialised.
#![no_std]
// A vector kernel gets its instruction set, and the stepper its speed, only by being inlined.
#![allow(clippy::inline_always)]

extern crate alloc;

mod address_bus;
mod background;
mod beam;
mod delays;
mod extra_sprites;
mod frame;
mod oam;
mod palette;
mod palette_ram;
mod registers;
mod scroll;
mod shortcuts;
mod sprites;
mod stepper;
mod vector;
mod video_bus;

use core::hash::Hasher;

pub use beam::Model;
pub use frame::{Frame, Screen};
pub use palette::{Palette, PaletteError};
pub use registers::{Control, Mask};
pub use shortcuts::{DataStream, RegisterAccess};
pub use video_bus::{Layer, Pages, Substitution, Tile, VideoBus, WatchedReads};

/// The picture processor: all of its state, and nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ppu {
    beam: beam::Beam,
    control: Control,
    /// `$2001` as written. Its colour bits act at once.
    mask: Mask,
    /// `$2001` as the renderer sees it, a little later.
    active_mask: Mask,
    status: registers::Status,
    /// Set from reset until the first pre-render line.
    warming_up: bool,
    io_latch: registers::IoLatch,
    read_buffer: u8,
    write_buffer: u8,
    delays: delays::Delays,
    scroll: scroll::Scroll,
    address_bus: address_bus::AddressBus,
    background: background::Background,
    oam: oam::Oam,
    sprites: sprites::Sprites,
    palette_ram: palette_ram::PaletteRam,
}

impl Ppu {
    /// A chip at power-on, at the top left of the picture.
    pub fn new(model: Model) -> Self {
        Self {
            beam: beam::Beam::new(model),
            control: Control::empty(),
            mask: Mask::empty(),
            active_mask: Mask::empty(),
            status: registers::Status::empty(),
            warming_up: true,
            io_latch: registers::IoLatch::default(),
            read_buffer: 0,
            write_buffer: 0,
            delays: delays::Delays::default(),
            scroll: scroll::Scroll::default(),
            address_bus: address_bus::AddressBus::default(),
            background: background::Background::default(),
            oam: oam::Oam::default(),
            sprites: sprites::Sprites::default(),
            palette_ram: palette_ram::PaletteRam::default(),
        }
    }

    /// Pulses the reset line. The chip starts a new picture, and warms up again.
    pub fn reset(&mut self) {
        self.beam.restart();
        self.control = Control::empty();
        self.mask = Mask::empty();
        self.active_mask = Mask::empty();
        // As for a press during the picture. Emulated presses all come as vblank starts, and with the
        // flag left up a program would stop waiting while the chip is still deaf.
        self.status.remove(registers::Status::VBLANK);
        self.warming_up = true;
        self.read_buffer = 0;
        self.delays = delays::Delays::default();
        self.scroll = scroll::Scroll {
            v: self.scroll.v,
            ..Default::default()
        };
    }

    /// Ends the time after power-on or reset in which most writes are ignored.
    pub fn skip_warm_up(&mut self) {
        self.warming_up = false;
    }

    /// Runs until [`clock`](Self::clock) reaches `clock`, drawing into `frame` if there is one.
    /// Returns how many of the dots had to be run one at a time.
    #[inline(always)]
    pub fn run_to(
        &mut self,
        clock: u64,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> u64 {
        let mut stepped = 0;
        while self.beam.clock < clock {
            self.prepare(frame.as_deref_mut());
            let available = (clock - self.beam.clock).min(u32::MAX.into()) as u32;
            let has_skipped = if self.is_rendering() {
                available >= 8 && self.skip_rendered_dots(available, bus, frame.as_deref_mut())
            } else {
                self.skip_idle_dots(available, bus, frame.as_deref_mut())
            };
            if !has_skipped {
                let dots = available.min(self.dots_before_shortcut());
                self.step_dots(dots, bus, frame.as_deref_mut());
                stepped += u64::from(dots);
            }
        }
        stepped
    }

    /// Steps `dots` within one line, and returns the last one's colour. This is the only copy of the
    /// stepper, and keeps it out of `run_to`'s loop, which most often only passes a few idle dots.
    #[inline(never)]
    pub(crate) fn step_dots(
        &mut self,
        dots: u32,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> Option<u8> {
        let mut colour = None;
        for _ in 0..dots {
            colour = self.step(bus, frame.as_deref_mut());
        }
        colour
    }

    /// [`run_to`](Self::run_to) without its shortcuts: the same result, a dot at a time.
    pub fn step_to(
        &mut self,
        clock: u64,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> u64 {
        let dots = clock.saturating_sub(self.beam.clock);
        for _ in 0..dots {
            self.prepare(frame.as_deref_mut());
            self.step_dots(1, bus, frame.as_deref_mut());
        }
        dots
    }

    /// Runs one dot, and returns the colour index that it puts on the screen, as a light gun would
    /// see it. Outside the 256x240 pixels there is none.
    pub fn step_seen(
        &mut self,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> Option<u8> {
        self.prepare(frame.as_deref_mut());
        Some(self.step_dots(1, bus, frame)? & self.mask.colour_bits())
    }

    /// The dots that have run since power-on.
    #[inline]
    pub fn clock(&self) -> u64 {
        self.beam.clock
    }

    /// The earliest clock at which vblank can have started or ended. Until then, only register
    /// accesses change the NMI line.
    #[inline]
    pub fn next_event(&self) -> u64 {
        self.beam.next_vblank_edge()
    }

    /// The earliest clock at which the beam can be at or past `dot` of the idle line before vblank.
    pub fn earliest_idle_dot(&self, dot: u16) -> u64 {
        let line = self.beam.model.vblank_line() - 1;
        if self.beam.line == line && self.beam.dot >= dot {
            self.beam.clock + 1
        } else {
            self.beam.clock + u64::from(self.beam.dots_before(line, dot))
        }
    }

    /// Overclocks: moves the beam back by `dots`, at most to the start of its line, if that is the
    /// idle one before vblank. The [`clock`](Self::clock) stays as it is.
    pub fn repeat_idle_dots(&mut self, dots: u16) {
        if self.beam.line == self.beam.model.vblank_line() - 1 {
            self.beam.dot = self.beam.dot.saturating_sub(dots);
        }
    }

    /// Whether the NMI line is asserted.
    #[inline]
    pub fn nmi(&self) -> bool {
        self.control.contains(Control::NMI) && self.status.contains(registers::Status::VBLANK)
    }

    /// How often vblank has started. Each time, a picture is complete.
    #[inline]
    pub fn frame_count(&self) -> u64 {
        self.beam.frames
    }

    /// Feeds `hasher` what a program has put into the chip, and the line. It leaves out the clocks
    /// and what is on its way through the renderer, so that a search can merge equal positions.
    pub fn hash_position(&self, hasher: &mut impl Hasher) {
        let scroll = self.scroll;
        let [v, t, line] = [scroll.v, scroll.t, self.beam.line].map(u16::to_le_bytes);
        let registers = [
            v,
            t,
            line,
            [scroll.fine_x, scroll.second_write.into()],
            [self.control.bits(), self.mask.bits()],
            [self.status.bits(), self.warming_up.into()],
            [self.read_buffer, self.oam.address],
        ];
        hasher.write(registers.as_flattened());
        hasher.write(&self.oam.primary);
        hasher.write(&self.palette_ram());
    }

    /// Whether a chip that was deserialised is in a state that a running one could be in, as far
    /// as it matters for running on without a panic.
    pub fn is_valid(&self) -> bool {
        self.beam.is_valid()
            && self.scroll.is_valid()
            && self.oam.is_valid()
            && self.palette_ram.is_valid()
    }
}

/// Views for debuggers. None has a side effect.
impl Ppu {
    /// Which chip this is.
    pub fn model(&self) -> Model {
        self.beam.model
    }

    /// The current line: 0-239 are the picture, and the last is the pre-render line.
    pub fn scanline(&self) -> u16 {
        self.beam.line
    }

    /// The dot that will run next, from 0 to 340.
    pub fn dot(&self) -> u16 {
        self.beam.dot
    }

    /// The [`scanline`](Self::scanline) and [`dot`](Self::dot) that running to `clock` will give, if
    /// that is still in this frame.
    #[inline]
    pub fn position_at(&self, clock: u64) -> Option<(u16, u16)> {
        let mut beam = self.beam.clone();
        let dots = u32::try_from(clock.checked_sub(beam.clock)?).ok()?;
        (dots <= beam.dots_before(beam.pre_render_line(), beam::DOTS_PER_LINE - 1)).then(|| {
            beam.leap(dots);
            (beam.line, beam.dot)
        })
    }

    /// `$2000`, as last written.
    pub fn control(&self) -> Control {
        self.control
    }

    /// `$2001`, as last written.
    pub fn mask(&self) -> Mask {
        self.mask
    }

    /// Whether the chip is using its bus and OAM: rendering is on, and it is not in vblank.
    #[inline]
    pub fn is_rendering(&self) -> bool {
        self.active_mask.renders() && self.beam.is_on_fetch_line()
    }

    /// Whether writes to `$2000`, `$2001`, `$2005` and `$2006` are still ignored after reset.
    pub fn is_warming_up(&self) -> bool {
        self.warming_up
    }

    /// The `v` register: the address behind `$2007`, and the tile being fetched.
    pub fn vram_address(&self) -> u16 {
        self.scroll.v
    }

    /// The scroll that `t` and fine X hold, in pixels across the four nametables.
    pub fn scroll(&self) -> (u16, u16) {
        self.scroll.position()
    }

    /// The 64 sprites.
    pub fn oam(&self) -> &[u8; 256] {
        &self.oam.primary
    }

    /// `$3F00-$3F1F`, mirrors included.
    pub fn palette_ram(&self) -> [u8; 32] {
        core::array::from_fn(|index| self.palette_ram.read(index as u16))
    }
}

/// Changes for debuggers. Run the chip up to the present first.
impl Ppu {
    /// Changes the colour at `$3F00 + index`, and its mirror.
    pub fn poke_palette(&mut self, index: u8, colour: u8) {
        self.palette_ram.write(index.into(), colour);
    }

    /// Changes a byte of [`oam`](Self::oam).
    pub fn poke_oam(&mut self, index: u8, value: u8) {
        self.oam.set(index, value);
    }
}

/// The indices of the set bits, lowest first.
#[inline(always)]
fn indices(mut bits: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
