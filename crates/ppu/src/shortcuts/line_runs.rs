//! Many whole lines at once.
//!
//! Nothing that a line leaves in the chip outlasts the next, except the scroll and two flags. So
//! the first line is run in full, the picture and flags of the others come straight from memory,
//! and the last is run again, unseen, for what it leaves behind.

use core::ops::Range;

use fearless_simd::{Simd, dispatch};

use super::evaluation::Ys;
use super::indices;
use super::tiles::{LATCH_TILES, SpritePatterns, Tiles};
use crate::beam::{DOTS_PER_LINE, VISIBLE_LINES};
use crate::registers::Status;
use crate::scroll::Scroll;
use crate::sprites::{Sprite, in_range};
use crate::{Control, Frame, Mask, Ppu, Substitution, VideoBus, WatchedReads, vector};

/// With fewer lines than this there is nothing between the first and the last.
const SHORTEST_RUN: u16 = 3;

/// The tiles that are fetched for a line.
const FETCHED_TILES: usize = 34;

/// Splits `lines`, which start at `scroll`, into those that show one row of tiles.
#[inline(always)]
pub(super) fn tile_rows(
    mut lines: Range<u16>,
    mut scroll: Scroll,
) -> impl Iterator<Item = (Range<u16>, Scroll)> {
    core::iter::from_fn(move || {
        let end = lines.end.min(lines.start + 8 - scroll.fine_y());
        let row = (!lines.is_empty()).then_some((lines.start..end, scroll));
        lines.start = end;
        scroll.next_row();
        row
    })
}

impl Ppu {
    /// Runs the rest of the pre-render line from one of its tiles, and may go on with whole lines.
    #[inline]
    pub(super) fn skip_pre_render_line(
        &mut self,
        available: u32,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> bool {
        let (line, dot) = (self.beam.line, self.beam.dot);
        let lines = (available / u32::from(DOTS_PER_LINE)).min(u32::from(VISIBLE_LINES) + 1) as u16;
        let is_watched = bus.watched_reads() != WatchedReads::None || bus.watches_a12_dips();
        if !(2..=256).contains(&dot) || lines == 0 || is_watched {
            return false;
        }
        // Line 0 is regular, unless sprites that were left over are fetched for it.
        let left_over = self.oam.secondary.iter().step_by(4);
        let is_regular = left_over.fold(true, |none, &y| none & !in_range(y, line, self.control));
        if is_regular
            && lines >= SHORTEST_RUN
            && !bus.watches_a12()
            && bus.substitution() != Substitution::ByLine
        {
            (self.scroll.v, self.oam.address) = (self.scroll.t, 0);
            self.beam.advance(DOTS_PER_LINE - dot, true);
            self.prepare(frame.as_deref_mut());
            self.pass_lines(0..lines - 1, bus, frame);
        } else {
            self.finish_line_unseen(bus);
        }
        true
    }

    /// Runs whole lines from dot 1 of a visible one, if there are enough.
    #[inline]
    pub(super) fn run_lines(
        &mut self,
        available: u32,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> bool {
        let whole_lines = (available.saturating_add(1) / u32::from(DOTS_PER_LINE))
            .min(VISIBLE_LINES.into()) as u16;
        let end = (self.beam.line + whole_lines).min(VISIBLE_LINES);
        // On a line that lacks dot 0 the sprites start late, which blank ones do not show.
        let is_regular = self.oam.address == 0 && (!self.sprites.armed || self.sprites.are_blank());
        if self.beam.dot != 1 || !is_regular || end <= self.beam.line {
            return false;
        }
        self.sprites.start_if_armed();
        let first = self.beam.line;
        self.finish_line(bus, frame.as_deref_mut());

        let lines = first + 1..match bus.watched_reads() {
            _ if bus.substitution() == Substitution::ByLine => first,
            WatchedReads::None => end,
            WatchedReads::LatchTiles => {
                dispatch!(vector::level(), simd => self.first_latch_line(simd, first + 1..end, bus))
            }
            WatchedReads::All => first,
        };
        if lines.end >= first + SHORTEST_RUN {
            self.pass_lines(lines, bus, frame);
        }
        true
    }

    /// Runs `lines` from the start of the first, for which a regular line has fetched. There are at
    /// least two.
    fn pass_lines(
        &mut self,
        lines: Range<u16>,
        bus: &mut impl VideoBus,
        frame: Option<&mut Frame>,
    ) {
        let scroll = self.scroll.at_left_edge();
        if let Some(frame) = frame {
            dispatch!(vector::level(), simd => self.redraw(simd, lines.clone(), scroll, bus, frame));
        }
        if !self.status.contains(Status::SPRITE_ZERO_HIT)
            && self.first_hit(lines.clone(), scroll, bus).is_some()
        {
            self.status.insert(Status::SPRITE_ZERO_HIT);
        }

        let passed = lines.start..lines.end - 1;
        if !self.status.contains(Status::SPRITE_OVERFLOW)
            && self.first_overflow(passed.clone()).is_some()
        {
            self.status.insert(Status::SPRITE_OVERFLOW);
        }
        passed.clone().for_each(|_| bus.line_started());
        if bus.watches_a12() {
            dispatch!(vector::level(), simd => self.report_a12(simd, passed.clone(), bus));
        }
        self.scroll.skip_lines(passed.len() as u16);
        self.beam.leap(self.beam.dots_before(passed.end, 0));

        self.step_dots(1, bus, None);
        if bus.watches_a12_dips() {
            self.sprites.has_sprite_zero = false;
            self.finish_line(bus, None);
        } else {
            bus.line_started();
            self.finish_line_unseen(bus);
        }
    }

    /// Those of `lines` that sprite 0 is drawn on.
    #[inline]
    pub(super) fn lines_of_sprite_zero(&self, lines: Range<u16>) -> Range<u16> {
        let top = u16::from(Sprite::at(&self.oam.primary, 0).y) + 1;
        lines.start.max(top)..lines.end.min(top + self.control.sprite_height())
    }

    /// The line and X of sprite 0's first hit on `lines`, which start at `scroll` and follow
    /// regular ones.
    pub(super) fn first_hit(
        &self,
        lines: Range<u16>,
        mut scroll: Scroll,
        bus: &impl VideoBus,
    ) -> Option<(u16, u16)> {
        let sprite = Sprite::at(&self.oam.primary, 0);
        let (x, covered) = (
            u16::from(sprite.x),
            self.lines_of_sprite_zero(lines.clone()),
        );
        if covered.is_empty() || !self.active_mask.contains(Mask::BACKGROUND | Mask::SPRITES) {
            return None;
        }
        // A bit for each of the sprite's pixels that can hit, the leftmost highest.
        let mut can_hit = u8::MAX.unbounded_shl(x.saturating_sub(247).into());
        if !self
            .active_mask
            .contains(Mask::BACKGROUND_LEFT | Mask::SPRITES_LEFT)
        {
            can_hit &= u8::MAX.unbounded_shr(8u16.saturating_sub(x).into());
        }

        let (tiles, patterns) = (
            Tiles::new(bus, self.control)?,
            SpritePatterns::new(bus, self.control)?,
        );
        let offset = x + u16::from(scroll.fine_x);
        scroll.skip_lines(covered.start - lines.start);
        scroll.skip_tiles(offset / 8);
        for line in covered {
            let background = [0, 1].map(|right| {
                let mut scroll = scroll;
                scroll.skip_tiles(right);
                let tile = tiles.at(scroll, line as u8, (offset / 8 + right) as u8);
                let [low, high] = tile.planes(scroll.fine_y());
                low | high
            });
            let [low, high] = patterns.planes(sprite, line - 1);
            let opaque = sprite.shifter_bits(low | high, line - 1, self.control);
            let hits =
                (u16::from_be_bytes(background) >> (8 - offset % 8)) as u8 & opaque & can_hit;
            if hits != 0 {
                return Some((line, x + hits.leading_zeros() as u16));
            }
            scroll.next_line();
        }
        None
    }

    /// The first of `lines`, which start now, for which a latch tile may be fetched; or their end.
    #[inline(always)]
    fn first_latch_line<S: Simd>(&self, simd: S, lines: Range<u16>, bus: &impl VideoBus) -> u16 {
        // Even an empty slot fetches tile `$FE` if sprites are tall.
        let is_tall = self.control.contains(Control::TALL_SPRITES);
        let Some(tiles) = Tiles::new(bus, self.control).filter(|_| !is_tall) else {
            return lines.start;
        };
        let ys = Ys::new(simd, &self.oam.primary);
        for (row, scroll) in tile_rows(lines.clone(), self.scroll.at_left_edge()) {
            let mut sprites = indices(ys.on_lines(row.start - 1..row.end - 1, 8));
            if tiles.before_latch_tile(scroll) < FETCHED_TILES
                || sprites
                    .any(|index| LATCH_TILES.contains(&Sprite::at(&self.oam.primary, index).tile))
            {
                return row.start;
            }
        }
        lines.end
    }
}
