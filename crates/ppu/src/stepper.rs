//! What each dot does. This is the definition that every shortcut must match.

use core::ops::RangeInclusive;

use crate::beam::{Beam, FLAG_DOT, VISIBLE_LINES};
use crate::frame::Tint;
use crate::registers::{IoLatch, Status};
use crate::sprites::Sprite;
use crate::{Frame, Layer, Ppu, Substitution, VideoBus, palette_ram};

/// The dots that draw the line and fetch its tiles.
pub(crate) const PIXEL_DOTS: RangeInclusive<u16> = 1..=256;
/// The dots of the pre-render line that reload the vertical scroll.
pub(crate) const VERTICAL_RELOAD_DOTS: RangeInclusive<u16> = 280..=304;
/// The dot on which a board can tell, from the fetches before it, that a line has started.
pub(crate) const LINE_START_DOT: u16 = 4;
/// Pixel `x` leaves the chip, through greyscale and emphasis, on dot `x` + 4. Calibrated to
/// `nmi_sync`.
const OUTPUT_DELAY: u16 = 4;

impl Ppu {
    /// Tells the frame which of its pixels the colour bits of `$2001` apply to.
    #[inline]
    pub(crate) fn prepare(&self, frame: Option<&mut Frame>) {
        self.tint_from(&self.beam, frame);
    }

    #[inline]
    pub(crate) fn tint_from(&self, beam: &Beam, frame: Option<&mut Frame>) {
        if let Some(frame) = frame
            && beam.is_visible()
        {
            let x = beam.dot.saturating_sub(OUTPUT_DELAY);
            frame.tint_from(x, beam.line, Tint::new(self.mask, beam.model));
        }
    }

    /// Runs one dot, and returns the colour of its pixel if it has one.
    #[inline(always)]
    pub(crate) fn step(
        &mut self,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> Option<u8> {
        let has_delays = self.delays.any();
        if has_delays {
            self.settle_flags();
        }
        if self.beam.dot == FLAG_DOT && !self.beam.is_visible() {
            self.start_or_end_vblank(frame.as_deref_mut());
        }
        let extra_sprite = match &frame {
            Some(frame) if !frame.has_sprite_limit() => self.extra_sprite_colour(bus),
            _ => None,
        };
        let colour = if self.is_rendering() {
            self.render_dot(bus)
        } else {
            self.idle_dot(bus)
        };
        let colour = colour.filter(|_| self.beam.is_visible());
        if let (Some(frame), Some(colour)) = (frame, colour) {
            frame.lines.row_mut(self.beam.line)[usize::from(self.beam.dot - 1)] =
                extra_sprite.unwrap_or(colour);
        }
        match self.beam.dot {
            // On a line that lacks dot 0 the counters start a pixel late, so each sprite's first
            // pixel comes out at X = 0 (AccuracyCoin "Sprites On Scanline 0").
            0 | 1 => self.sprites.start_if_armed(),
            256 => self.sprites.counting = false,
            _ => {}
        }
        let was_rendering = self.active_mask.renders();
        if has_delays {
            self.settle_accesses(bus);
        }
        self.beam.advance(1, was_rendering);
        colour
    }

    fn start_or_end_vblank(&mut self, frame: Option<&mut Frame>) {
        let before = self.status;
        if self.beam.line == self.beam.model.vblank_line() {
            self.status.insert(Status::VBLANK);
            self.beam.frames += 1;
            if self.beam.frames.is_multiple_of(IoLatch::DECAY_FRAMES) {
                self.io_latch.decay();
            }
            if let Some(frame) = frame {
                frame.finish();
            }
        } else if self.beam.line == self.beam.pre_render_line() {
            self.status = Status::empty();
            self.warming_up = false;
            if self.active_mask.renders() && self.beam.model.corrupts_oam() {
                self.oam.start_frame();
            }
        }
        if (before ^ self.status).contains(Status::VBLANK) {
            self.delays.stale_vblank = self.beam.model.dots_in_read();
        }
    }

    #[inline]
    fn idle_dot(&mut self, bus: &mut impl VideoBus) -> Option<u8> {
        self.address_bus.drive(self.scroll.v, self.beam.clock, bus);
        (self.beam.is_on_fetch_line() && PIXEL_DOTS.contains(&self.beam.dot)).then(|| {
            self.sprites.count();
            self.idle_colour()
        })
    }

    /// With rendering off, a `v` that points into palette RAM shows its colour (`full_palette`).
    #[inline]
    pub(crate) fn idle_colour(&self) -> u8 {
        let v = self.scroll.v;
        self.palette_ram
            .read(if palette_ram::contains(v) { v } else { 0 })
    }

    #[inline]
    fn render_dot(&mut self, bus: &mut impl VideoBus) -> Option<u8> {
        if self.oam.open_row != 0 {
            self.oam.corrupt_open_row();
        }
        match self.beam.dot {
            1..=256 => {
                let colour = self.next_pixel();
                self.fetch_background(bus);
                self.evaluate_sprites(self.beam.dot);
                match self.beam.dot {
                    LINE_START_DOT if self.beam.is_visible() => bus.line_started(),
                    256 => {
                        self.scroll.next_line();
                        self.oam.thaw();
                    }
                    _ => {}
                }
                return Some(colour);
            }
            257..=320 => self.fetch_sprites(bus),
            321..=336 => {
                self.oam.read_secondary(self.beam.dot);
                self.fetch_background(bus);
            }
            _ => self.between_lines(bus),
        }
        None
    }

    /// The priority multiplexer.
    #[inline]
    fn next_pixel(&mut self) -> u8 {
        let x = usize::from(self.beam.dot - 1);
        let background = self.background.pixel(self.scroll.fine_x);
        let is_opaque = background & 3 != 0 && self.active_mask.shows_background(x);
        let mut colour = if is_opaque { background } else { 0 };

        let arrived = self.sprites.count();
        if let Some(sprite) = self.sprites.shift(arrived)
            && self.active_mask.shows_sprites(x)
        {
            // The last column never hits (`sprite_hit_tests/06.right_edge`).
            if sprite.is_sprite_zero && is_opaque && x != 255 && self.beam.is_visible() {
                self.raise(Status::SPRITE_ZERO_HIT);
            }
            if !(sprite.is_behind && is_opaque) {
                colour = sprite.colour;
            }
        }
        self.palette_ram.read(colour.into())
    }

    /// Half of a fetch: odd dots latch the address, and even dots read.
    #[inline(always)]
    fn half_fetch(&mut self, address: u16, layer: Layer, bus: &mut impl VideoBus) -> u8 {
        if self.beam.dot % 2 == 1 {
            self.address_bus.latch(address, self.beam.clock, bus);
        } else {
            self.address_bus.read(address, layer, self.beam.clock, bus);
        }
        self.address_bus.data
    }

    #[inline]
    fn background_pattern_address(&self) -> u16 {
        let tile = u16::from(self.background.fetched_tile);
        self.control.background_table() | tile << 4 | self.scroll.fine_y()
    }

    #[inline(always)]
    fn fetch_background(&mut self, bus: &mut impl VideoBus) {
        self.background.shift();
        let phase = (self.beam.dot - 1) % 8;
        let address = match phase / 2 {
            0 => self.scroll.tile_address(),
            1 => self.scroll.attribute_address(),
            2 => self.background_pattern_address(),
            _ => self.background_pattern_address() + 8,
        };
        let mut data = self.half_fetch(address, Layer::Background, bus);
        if matches!(phase, 3 | 5 | 7)
            && let Some(bytes) = self.substitute(bus)
        {
            data = bytes[usize::from(phase / 2 - 1)];
            self.address_bus.data = data;
        }
        match phase {
            1 => self.background.fetched_tile = data,
            3 => self.background.fetched_palette = self.scroll.palette_from(data),
            5 => self.background.fetched_low = data,
            7 => {
                self.background.reload(data);
                self.scroll.next_tile();
            }
            _ => {}
        }
    }

    /// The line and column that the current tile is being fetched for.
    #[inline]
    pub(crate) fn tile_place(&self) -> (u8, u8) {
        let line = if self.beam.is_visible() {
            self.beam.line as u8
        } else {
            u8::MAX
        };
        match self.beam.dot {
            dot @ 321.. => (line.wrapping_add(1), ((dot - 321) / 8) as u8),
            dot => (line, ((dot - 1) / 8 + 2) as u8),
        }
    }

    /// The attribute and pattern bytes that the board puts in place of the current tile's.
    #[inline(always)]
    pub(crate) fn substitute(&self, bus: &impl VideoBus) -> Option<[u8; 3]> {
        match bus.substitution() {
            Substitution::None => None,
            _ => self.ask_for_tile(bus),
        }
    }

    #[inline(never)]
    fn ask_for_tile(&self, bus: &impl VideoBus) -> Option<[u8; 3]> {
        let (line, column) = self.tile_place();
        let tile = bus.substitute_tile(self.scroll.tile_address(), line, column)?;
        let [low, high] = tile.planes(self.scroll.fine_y());
        Some([(tile.palette & 3) * 0x55, low, high])
    }

    /// One of dots 1-256. The pre-render line evaluates nothing, and so keeps the sprites of the
    /// last line that did.
    #[inline(always)]
    pub(crate) fn evaluate_sprites(&mut self, dot: u16) {
        if !self.beam.is_visible() {
            self.oam.latch = self.oam.read();
            self.oam.found_sprite_zero &= dot != 66;
        } else if dot <= 64 {
            self.oam.clear(dot);
        } else if dot % 2 == 1 {
            self.oam.latch = self.oam.read();
        } else if self.oam.evaluate(self.beam.line, dot, self.control) {
            self.raise(Status::SPRITE_OVERFLOW);
        }
    }

    /// Each sprite takes the same four fetches as a tile, the first two wasted on the nametable.
    #[inline]
    fn fetch_sprites(&mut self, bus: &mut impl VideoBus) {
        let (line, dot) = (self.beam.line, self.beam.dot);
        let (unit, phase) = (usize::from(dot - 257) / 8, (dot - 257) % 8);
        self.oam.read_secondary(dot);
        let sprite = Sprite::at(&[3, 2, 1, 0].map(|steps| self.oam.secondary_byte(steps)), 0);
        self.oam.address = 0;
        self.sprites.has_sprite_zero = self.oam.found_sprite_zero;

        let address = match phase / 2 {
            0 | 1 => self.scroll.tile_address(),
            2 => sprite.pattern_address(line, self.control),
            _ => sprite.pattern_address(line, self.control) + 8,
        };
        let data = self.half_fetch(address, Layer::Sprites, bus);
        match phase {
            2 => self.sprites.attributes[unit] = self.oam.latch,
            3 => self.sprites.x[unit] = self.oam.latch,
            5 => self.sprites.low[unit] = sprite.shifter_bits(data, line, self.control),
            7 => self.sprites.high[unit] = sprite.shifter_bits(data, line, self.control),
            _ => {}
        }

        if dot == 257 {
            self.scroll.reload_horizontal();
        } else if !self.beam.is_visible() && VERTICAL_RELOAD_DOTS.contains(&dot) {
            self.scroll.reload_vertical();
        }
    }

    /// Dots 337-340 fetch the next tile's number twice, and dot 0 starts on its pattern.
    #[inline(always)]
    pub(crate) fn between_lines(&mut self, bus: &mut impl VideoBus) {
        self.oam.read_secondary(self.beam.dot);
        if self.beam.dot != 0 {
            let data = self.half_fetch(self.scroll.tile_address(), Layer::Background, bus);
            match self.beam.dot {
                338 => self.background.fetched_tile = data,
                339 => {
                    self.sprites.armed = true;
                    self.oam.thaw();
                }
                340 if self.beam.line == VISIBLE_LINES - 1 => bus.rendering_stopped(),
                _ => {}
            }
        } else if self.beam.is_visible() {
            self.address_bus
                .latch(self.background_pattern_address(), self.beam.clock, bus);
        }
    }
}
