//! Address line 12 in bulk: what scanline counters see of a run of lines, and when they next can.
//!
//! A12 is low for the first half of every eight dots, which goes to the nametables. Such a *dip*
//! is too short for a counter to notice, so only the pattern table of each group matters here.

use super::line_runs::indices;
use crate::address_bus::A12;
use crate::beam::VISIBLE_LINES;
use crate::sprites::Sprite;
use crate::{Control, Ppu, VideoBus};

/// The first dot of each *stretch* of a line: its tiles, eight sprites, and the next line's tiles.
const STRETCH_STARTS: [u16; 10] = [1, 257, 265, 273, 281, 289, 297, 305, 313, 321];
/// Pattern fetches begin on a group's fifth dot.
const PATTERN_OFFSET: u16 = 4;

impl Ppu {
    /// A bit for each stretch whose patterns are at `$1000`, on a line with these sprites in range.
    #[inline]
    fn high_stretches(&self, sprites: u64) -> u64 {
        let slots = if self.control.contains(Control::TALL_SPRITES) {
            // Empty slots fetch tile `$FF`.
            let tiles = indices(sprites)
                .take(8)
                .map(|index| Sprite::at(&self.oam.primary, index).tile);
            tiles.zip(0..).fold(0xFF, |high, (tile, slot)| {
                high ^ u64::from(!tile & 1) << slot
            })
        } else {
            u64::from(self.control.sprite_table() != 0) * 0xFF
        };
        (u64::from(self.control.background_table() != 0) * 0x201) | slots << 1
    }

    /// Tells the bus what A12 does on the line that starts now, less its dips.
    pub(super) fn report_a12(&mut self, sprites: u64, bus: &mut impl VideoBus) {
        let high = self.high_stretches(sprites);
        self.address_bus
            .drive(self.control.background_table(), self.beam.clock, bus);
        for stretch in indices((high ^ high << 1) & 0x3FE) {
            let rises = (high >> stretch & 1) as u16;
            let dot = STRETCH_STARTS[stretch] + rises * PATTERN_OFFSET;
            self.address_bus
                .drive(rises * A12, self.beam.clock + u64::from(dot), bus);
        }
    }

    /// A clock before which A12 will have risen fewer than `rises` times, not counting a rise that
    /// ends a dip of four dots or less. That is the soonest that a scanline counter can run out.
    ///
    /// Accessing a register other than `$2002` ends the promise.
    pub fn earliest_a12_rise(&self, rises: u16) -> u64 {
        let before_last = rises.saturating_sub(1);
        // Six dots part one such rise from the next, whatever happens.
        let soonest = self.beam.clock + 1 + u64::from(before_last) * 6;
        if self.delays.any() {
            return soonest;
        }
        if !self.is_rendering() {
            let follows_v = self.address_bus.a12() == (self.scroll.v & A12 != 0);
            return if follows_v {
                self.next_event()
            } else {
                soonest
            };
        }
        let (next, is_regular) = self.next_evaluation();
        let is_tall = self.control.contains(Control::TALL_SPRITES);
        if is_tall && (!is_regular || self.oam.open_row != 0) {
            return soonest;
        }

        let per_line = is_tall.then(|| self.sprites_from(next));
        let next = if self.beam.is_visible() {
            self.beam.line + 1
        } else {
            0
        };
        // If dot 0 is skipped, or A12 is already low, the dip between two lines may be long.
        let may_rise_first =
            self.control.background_table() != 0 && (next == 0 || self.beam.dot > 336);
        let later = (next..VISIBLE_LINES).flat_map(|line| {
            let high =
                self.high_stretches(per_line.as_ref().map_or(0, |all| all[usize::from(line)]));
            indices(high & !(high << 1) & !1)
                .map(move |stretch| (line, STRETCH_STARTS[stretch] + PATTERN_OFFSET))
        });
        let (line, dot) = (self
            .possible_rises_on_this_line()
            .map(|dot| (self.beam.line, dot)))
        .chain(may_rise_first.then_some((next, 0)))
        .chain(later)
        .nth(before_last.into())
        // The bus goes back to `v` when the picture ends.
        .unwrap_or((VISIBLE_LINES, 0));
        self.beam.clock_after(line, dot)
    }

    fn possible_rises_on_this_line(&self) -> impl Iterator<Item = u16> {
        let now = self.beam.dot;
        let is_unknown =
            self.control.contains(Control::TALL_SPRITES) && self.beam.is_visible() && now <= 256;
        let current = STRETCH_STARTS
            .iter()
            .rposition(|&start| start <= now)
            .unwrap_or(0);
        let mut may_be_low = !self.address_bus.a12();
        (current..if now > 336 { 0 } else { 10 }).filter_map(move |stretch| {
            let is_high = match stretch {
                1..=8 if is_unknown => None,
                1..=8 => Some(
                    Sprite::at(&self.oam.secondary, stretch - 1).pattern_address(0, self.control)
                        >= A12,
                ),
                _ => Some(self.control.background_table() != 0),
            };
            let may_rise = may_be_low && is_high != Some(false);
            may_be_low = is_high != Some(true);
            let pattern_dot = STRETCH_STARTS[stretch] + PATTERN_OFFSET;
            may_rise.then_some(if now == 0 && stretch == 0 {
                0
            } else {
                pattern_dot.max(now)
            })
        })
    }
}
