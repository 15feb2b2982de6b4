//! The parts of a rendered line, in whole groups of eight dots.

use core::ops::Range;

use fearless_simd::dispatch;

use super::strip::Strip;
use super::tiles::Tiles;
use crate::address_bus::A12;
use crate::beam::FLAG_DOT;
use crate::registers::Status;
use crate::sprites::{Sprite, Sprites, in_range, sprite_pixels};
use crate::stepper::VERTICAL_RELOAD_DOTS;
use crate::{Frame, Layer, Ppu, VideoBus, WatchedReads, vector};

/// With fewer tiles than this, asking for the bus's pages costs more than it saves.
const FEWEST_LOOK_UPS: usize = 3;

impl Sprites {
    /// Counts down through the pixels `xs`.
    #[inline]
    pub(super) fn count_by(&mut self, xs: Range<usize>) {
        if self.counting && !xs.is_empty() {
            let dots = xs.len().min(255) as u8;
            for x in &mut self.x {
                *x = x.saturating_sub(dots);
            }
            self.counting = xs.end < Frame::WIDTH;
        }
    }

    /// Whether no unit has a pixel left.
    #[inline]
    pub(super) fn are_blank(&self) -> bool {
        (self.low, self.high) == ([0; 8], [0; 8])
    }
}

impl Ppu {
    /// Runs up to the end of the current part of the line. The beam is on a group's first dot.
    #[inline]
    pub(super) fn run_segment(
        &mut self,
        available: u32,
        bus: &mut impl VideoBus,
        frame: Option<&mut Frame>,
    ) -> bool {
        let dot = self.beam.dot;
        let groups_before = |end: u16| (available / 8).min(u32::from(end - dot) / 8) as u16;
        match dot {
            FLAG_DOT if self.sprites.armed || !self.beam.is_visible() => return false,
            ..=256 => self.draw_tiles(groups_before(257), bus, frame),
            257..=320 if !self.oam.is_aligned(dot) => return false,
            257..=320 => self.load_sprites(groups_before(321), bus),
            321..=336 => self.prefetch_tiles(groups_before(337), bus),
            _ => self.end_line(bus),
        }
        true
    }

    /// From dot 1 of a visible line to the start of the next.
    pub(super) fn finish_line(&mut self, bus: &mut impl VideoBus, frame: Option<&mut Frame>) {
        self.draw_tiles(32, bus, frame);
        self.settle_flags();
        self.finish_hblank(bus);
    }

    /// From dot 257 to the start of the next line.
    fn finish_hblank(&mut self, bus: &mut impl VideoBus) {
        self.load_sprites(8, bus);
        self.prefetch_tiles(2, bus);
        self.end_line(bus);
    }

    /// Runs the rest of the line from one of dots 1-256, with no pixels and no hit. The hblank
    /// replaces all that its tiles would leave behind, so none is fetched.
    pub(super) fn finish_line_unseen(&mut self, bus: &mut impl VideoBus) {
        let (dot, clock) = (self.beam.dot, self.beam.clock);
        let until_pattern = 4u16.saturating_sub((dot - 1) % 8);
        if until_pattern > 0 {
            self.address_bus.drive(0, clock, bus);
        }
        let table = self.control.background_table();
        self.address_bus
            .drive(table, clock + u64::from(until_pattern), bus);
        self.evaluate_span(dot..257);
        self.settle_flags();
        self.scroll.next_line();
        self.oam.thaw();
        self.sprites.counting = false;
        self.beam.advance(257 - dot, true);
        self.finish_hblank(bus);
    }

    /// Eight dots of the background.
    #[inline]
    fn fetch_tile(&mut self, bus: &mut impl VideoBus) {
        let (scroll, clock) = (self.scroll, self.beam.clock);
        let mut fetch = |address, dot| {
            self.address_bus
                .fetch(address, Layer::Background, clock + dot, bus)
        };
        let number = fetch(scroll.tile_address(), 0);
        let pattern = self.control.background_table() | u16::from(number) << 4 | scroll.fine_y();
        let fetched = [
            fetch(scroll.attribute_address(), 2),
            fetch(pattern, 4),
            fetch(pattern | 8, 6),
        ];
        let [attribute, low, high] = self.substitute(bus).unwrap_or(fetched);
        self.address_bus.data = high;
        let background = &mut self.background;
        (background.fetched_tile, background.fetched_low) = (number, low);
        background.fetched_palette = scroll.palette_from(attribute);
        background.current = background.next;
        background.reload(high);
        self.scroll.next_tile();
        self.beam.advance(8, true);
    }

    /// Runs eight dots for each of `tiles`, and fills it in if it `is_needed`.
    ///
    /// The first is fetched for the sake of A12, and the last for what it leaves in the chip.
    fn fetch_tiles(&mut self, mut tiles: &mut [[u8; 8]], is_needed: bool, bus: &mut impl VideoBus) {
        let mut must_fetch = bus.watches_a12();
        while let Some((_, before_last)) = tiles.split_last_mut() {
            let passed = match bus.watched_reads() {
                _ if core::mem::take(&mut must_fetch) || bus.watches_a12_dips() => 0,
                WatchedReads::None if !is_needed => before_last.len().saturating_sub(1),
                WatchedReads::All => 0,
                _ if before_last.len() < FEWEST_LOOK_UPS => 0,
                _ => self.look_up_tiles(before_last, bus),
            };
            if let Some(&tile) = tiles[..passed].last() {
                self.background.next = u64::from_le_bytes(tile);
                self.scroll.skip_tiles(passed as u16);
                self.beam.advance(passed as u16 * 8, true);
            }
            self.fetch_tile(bus);
            tiles[passed] = self.background.next.to_le_bytes();
            tiles = &mut tiles[passed + 1..];
        }
    }

    /// Fills in the tiles that come next, up to one that the bus must see, and returns how many.
    fn look_up_tiles(&self, out: &mut [[u8; 8]], bus: &impl VideoBus) -> usize {
        let Some(tiles) = Tiles::new(bus, self.control) else {
            return 0;
        };
        let count = match bus.watched_reads() {
            WatchedReads::LatchTiles => out.len().min(tiles.before_latch_tile(self.scroll)),
            _ => out.len(),
        };
        tiles.decode_line(self.scroll, self.tile_place(), &mut out[..count]);
        count
    }

    /// Part of dots 1-256.
    fn draw_tiles(&mut self, count: u16, bus: &mut impl VideoBus, frame: Option<&mut Frame>) {
        let dots = self.beam.dot..self.beam.dot + count * 8;
        let xs = usize::from(dots.start - 1)..usize::from(dots.end - 1);
        let frame = frame.filter(|_| self.beam.is_visible());
        let is_needed = frame.is_some() || self.may_hit();

        let mut tiles = [[0; 8]; 34];
        tiles[xs.start / 8] = self.background.current.to_le_bytes();
        tiles[xs.start / 8 + 1] = self.background.next.to_le_bytes();
        self.fetch_tiles(&mut tiles[xs.start / 8 + 2..xs.end / 8 + 2], is_needed, bus);
        self.evaluate_span(dots);
        if xs.start == 0 && self.beam.is_visible() {
            bus.line_started();
        }
        if xs.end == Frame::WIDTH {
            self.scroll.next_line();
            self.oam.thaw();
        }

        if is_needed {
            let mut strip = Strip::EMPTY;
            strip.fill(tiles.as_flattened(), self.scroll.fine_x, self.active_mask);
            self.shift_sprites(xs.clone(), Some(&mut strip));
            if let Some(frame) = frame {
                let (line, palette) = (self.beam.line, self.palette_ram.as_drawn());
                dispatch!(vector::level(), simd => strip.show(simd, xs, &palette, &mut frame.lines, line));
            }
        } else {
            self.shift_sprites(xs, None);
        }
    }

    /// Whether the sprite in unit 0 could still raise the flag on this line.
    #[inline]
    fn may_hit(&self) -> bool {
        self.sprites.has_sprite_zero
            && self.sprites.low[0] | self.sprites.high[0] != 0
            && self.beam.is_visible()
            && !self.status.contains(Status::SPRITE_ZERO_HIT)
    }

    /// Shifts out the sprites' pixels at `xs`, and lays them on the strip if there is one.
    #[inline]
    fn shift_sprites(&mut self, xs: Range<usize>, mut strip: Option<&mut Strip>) {
        let may_hit = self.may_hit();
        for unit in 0..if self.sprites.are_blank() { 0 } else { 8 } {
            let sprites = &mut self.sprites;
            let (low, high) = (sprites.low[unit], sprites.high[unit]);
            let x = xs.start + usize::from(sprites.counting) * usize::from(sprites.x[unit]);
            if low | high == 0 || x >= xs.end {
                continue;
            }
            let shifts = (xs.end - x).min(8) as u32;
            (sprites.low[unit], sprites.high[unit]) =
                (low.unbounded_shl(shifts), high.unbounded_shl(shifts));
            let attributes = sprites.attributes[unit];
            let pixels = sprite_pixels(low, high, attributes) & u64::MAX >> (64 - shifts * 8);
            if let Some(strip) = &mut strip
                && let Some(hit) = strip.lay_sprite(x as u8, pixels, attributes)
                && unit == 0
                && may_hit
            {
                if hit + 1 < xs.end {
                    self.status.insert(Status::SPRITE_ZERO_HIT);
                } else {
                    self.raise(Status::SPRITE_ZERO_HIT);
                }
            }
        }
        self.sprites.count_by(xs);
    }

    /// Part of dots 257-320, while the address in secondary OAM is aligned.
    fn load_sprites(&mut self, count: u16, bus: &mut impl VideoBus) {
        let (line, first) = (self.beam.line, usize::from(self.beam.dot - 257) / 8);
        let last = first + usize::from(count) - 1;
        let sees_all = bus.watched_reads() == WatchedReads::All || bus.watches_a12_dips();
        for unit in first..=last {
            let sprite = Sprite::at(&self.oam.secondary, unit % 8);
            let pattern = sprite.pattern_address(line, self.control);
            let planes = if sees_all || unit == last {
                self.fetch_sprite(pattern, bus)
            } else {
                self.look_up_sprite(sprite, pattern, bus)
            };
            let sprites = &mut self.sprites;
            [sprites.low[unit % 8], sprites.high[unit % 8]] = match planes {
                [0, 0] => planes,
                _ => planes.map(|plane| sprite.shifter_bits(plane, line, self.control)),
            };
            (sprites.attributes[unit % 8], sprites.x[unit % 8]) = (sprite.attributes, sprite.x);

            if unit == 0 {
                self.scroll.reload_horizontal();
            }
            if !self.beam.is_visible() && VERTICAL_RELOAD_DOTS.contains(&(self.beam.dot + 7)) {
                self.scroll.reload_vertical();
            }
            self.beam.clock += 8;
            self.beam.dot += 8;
        }
        (self.oam.address, self.oam.filled) = (0, last as u8 * 4 + 3);
        self.oam.latch = self.oam.secondary_byte(0);
        self.sprites.has_sprite_zero = self.oam.found_sprite_zero;
    }

    /// The four fetches of a sprite, which return its two planes.
    #[inline]
    fn fetch_sprite(&mut self, pattern: u16, bus: &mut impl VideoBus) -> [u8; 2] {
        let (mut scroll, clock, pins) = (self.scroll, self.beam.clock, &mut self.address_bus);
        pins.latch(scroll.tile_address(), clock, bus);
        if self.beam.dot == 257 {
            scroll.reload_horizontal();
        }
        pins.read(scroll.tile_address(), Layer::Sprites, clock + 1, bus);
        pins.fetch(scroll.tile_address(), Layer::Sprites, clock + 2, bus);
        [
            pins.fetch(pattern, Layer::Sprites, clock + 4, bus),
            pins.fetch(pattern + 8, Layer::Sprites, clock + 6, bus),
        ]
    }

    /// `fetch_sprite`, less A12's dips and the reads that nothing would notice.
    #[inline]
    fn look_up_sprite(&mut self, sprite: Sprite, pattern: u16, bus: &mut impl VideoBus) -> [u8; 2] {
        if bus.watches_a12() {
            let delay = if pattern & A12 == 0 { 0 } else { 4 };
            self.address_bus
                .drive(pattern, self.beam.clock + delay, bus);
        }
        if in_range(sprite.y, self.beam.line, self.control)
            || bus.watched_reads() != WatchedReads::None
        {
            [
                bus.fetch(pattern, Layer::Sprites),
                bus.fetch(pattern + 8, Layer::Sprites),
            ]
        } else {
            [0; 2]
        }
    }

    /// Part of dots 321-336.
    fn prefetch_tiles(&mut self, count: u16, bus: &mut impl VideoBus) {
        self.oam.read_secondary(self.beam.dot);
        self.fetch_tiles(&mut [[0; 8]; 2][..count.into()], true, bus);
    }

    /// Dots 337-340.
    #[inline]
    fn end_line(&mut self, bus: &mut impl VideoBus) {
        // Each dot is known here, so that only its own part of `between_lines` is compiled.
        self.run_between_lines(337, bus);
        self.run_between_lines(338, bus);
        self.run_between_lines(339, bus);
        self.run_between_lines(340, bus);
    }

    #[inline(always)]
    fn run_between_lines(&mut self, dot: u16, bus: &mut impl VideoBus) {
        self.beam.dot = dot;
        self.between_lines(bus);
        self.beam.advance(1, true);
    }
}
