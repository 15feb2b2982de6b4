//! Sprites that the limit of eight on a scanline hides for good.
//!
//! Games make crowded sprites flicker by changing their order in OAM, so a sprite is followed from
//! frame to frame by its position, not by its index.

use nestegg::Console;
use nestegg::ppu::Mask;

use super::bands::{Bands, SAFE_LINES};
use crate::Sprite;
use crate::check::sprites::{self, FIRST_UNCLIPPED_X};
use crate::check::{Findings, Kind, Moment};

const SPRITES_PER_LINE: usize = 8;
/// A sprite is reported once it has been hidden for this many frames in one OAM slot.
const PATIENCE: u64 = 60;
/// The same for a sprite that changes slots. Rotating OAM by one slot a frame takes 64 frames.
const PATIENCE_WHEN_CYCLING: u64 = 2 * PATIENCE;
/// How far a sprite may move in a frame and still be the same one: half a sprite's width.
const MAX_STEP: u8 = 4;
/// If this many of a line's eight sprites draw nothing, they are there to mask the others.
const MASKING_SPRITES: usize = 6;
/// A game counts as flickering its sprites for this many changes of OAM after it last did.
const FLICKER_MEMORY: u8 = 8;

/// A sprite that the PPU does not draw in full.
#[derive(Clone, Copy, Debug)]
struct Hidden {
    sprite: Sprite,
    slot: usize,
    /// A bit for each of its rows that has been hidden in every frame so far, from the top.
    rows: u16,
    frames: u64,
    has_changed_slot: bool,
    is_reported: bool,
}

impl Hidden {
    fn is_near(&self, other: Sprite) -> bool {
        self.sprite.x.abs_diff(other.x) <= MAX_STEP && self.sprite.y.abs_diff(other.y) <= MAX_STEP
    }

    fn lines(&self) -> impl Iterator<Item = u16> {
        let rows = sprites::lines(self.sprite).enumerate();
        rows.filter_map(|(row, line)| (self.rows >> row & 1 != 0).then_some(line))
    }

    /// Whether one of its hidden pixels would have been seen, and was not masked on purpose.
    fn is_missed(&self, console: &Console, bands: &Bands) -> bool {
        self.lines().any(|line| {
            let mask = bands.at(line).map_or(Mask::empty(), |band| band.mask);
            if !mask.contains(Mask::SPRITES) {
                return false;
            }
            let mut pixels = sprites::opaque_pixels(console, self.sprite, line);
            pixels &= columns_in_view(self.sprite.x, mask);
            let mut unseen = 0;
            for drawn in on_line(console, line).take(SPRITES_PER_LINE) {
                // Sprites earlier in OAM would be in front of it anyway.
                let cover = sprites::opaque_pixels(console, drawn, line);
                pixels &= !shifted(cover, i32::from(drawn.x) - i32::from(self.sprite.x));
                let is_out_of_view = drawn.x == u8::MAX || columns_in_view(drawn.x, mask) == 0;
                unseen += usize::from(is_out_of_view || sprites::is_blank(console, drawn));
            }
            pixels != 0 && unseen < MASKING_SPRITES
        })
    }

    fn describe(&self, console: &Console) -> String {
        let Sprite { x, y, tile, .. } = self.sprite;
        let first = self.lines().next().unwrap_or_default();
        let last = self.lines().last().unwrap_or_default();
        let lines = if first == last {
            format!("scanline {first}")
        } else {
            format!("scanlines {first}-{last}")
        };
        format!(
            "sprite {} (tile ${tile:02X}, X {x}, Y {y}) has been hidden on {lines} for {} frames, \
             because the PPU draws only the first 8 of the {} sprites there; move some up or \
             down, or change their order in OAM every frame so that they flicker",
            self.slot,
            self.frames,
            on_line(console, first).count(),
        )
    }
}

#[derive(Clone, Debug)]
pub(super) struct HiddenSprites {
    hidden: Vec<Hidden>,
    last_oam: [u8; 256],
    /// Counts down from [`FLICKER_MEMORY`] with each change of OAM.
    flicker: u8,
}

impl HiddenSprites {
    pub(super) fn new() -> Self {
        Self {
            hidden: Vec::new(),
            last_oam: [0; 256],
            flicker: 0,
        }
    }

    /// Follows the hidden sprites into the frame that has just ended. This must see every frame, or
    /// it would take flicker for a sprite that is never drawn.
    pub(super) fn follow(&mut self, console: &Console) {
        let oam = console.ppu().oam();
        if *oam != self.last_oam {
            if self.flicker > 0 && is_new_scene(&self.last_oam, oam) {
                self.flicker = 0;
            }
            self.flicker = self.flicker.saturating_sub(1);
            self.last_oam = *oam;
        } else if self.flicker > 0 {
            // A game that flickers its sprites stops doing so while it is paused.
            return;
        }
        let rows = hidden_rows(console);
        let sprites = || Sprite::all(console).zip(rows);
        let mut before = std::mem::take(&mut self.hidden);
        let count_before = before.len();
        before.retain(|old| {
            !sprites().any(|(sprite, rows)| {
                sprite.tile == old.sprite.tile && old.is_near(sprite) && rows & old.rows == 0
            })
        });
        let one_has_reappeared = before.len() < count_before;
        for (slot, (sprite, rows)) in sprites().enumerate().filter(|(_, (_, rows))| *rows != 0) {
            let mut hidden = Hidden {
                sprite,
                slot,
                rows,
                frames: 1,
                has_changed_slot: false,
                is_reported: false,
            };
            let candidates = before
                .iter()
                .filter(|old| old.is_near(sprite) && old.rows & rows != 0);
            if let Some(old) = candidates.min_by_key(|old| old.slot != slot) {
                hidden.rows &= old.rows;
                hidden.frames += old.frames;
                hidden.has_changed_slot = old.has_changed_slot || old.slot != slot;
                hidden.is_reported = old.is_reported;
            } else if one_has_reappeared {
                self.flicker = FLICKER_MEMORY;
            }
            self.hidden.push(hidden);
        }
    }

    /// Forgets the sprites that nobody misses, and reports those that have been hidden for long.
    pub(super) fn report(
        &mut self,
        console: &Console,
        bands: &Bands,
        at: Moment,
        findings: &mut Findings,
    ) {
        self.hidden
            .retain(|hidden| hidden.is_reported || hidden.is_missed(console, bands));
        for hidden in &mut self.hidden {
            let patience = if hidden.has_changed_slot {
                PATIENCE_WHEN_CYCLING
            } else {
                PATIENCE
            };
            if hidden.frames >= patience && !hidden.is_reported {
                hidden.is_reported = true;
                findings.add(Kind::HiddenSprite, at, |_| hidden.describe(console));
            }
        }
    }
}

/// Whether most of the sprites on the screen have neither the tile nor the position of one that was
/// there before.
fn is_new_scene(before: &[u8; 256], now: &[u8; 256]) -> bool {
    fn on_screen(oam: &[u8; 256]) -> impl Iterator<Item = [u8; 4]> {
        let entries = oam.as_chunks::<4>().0.iter().copied();
        entries.filter(|&[y, ..]| u16::from(y) < SAFE_LINES.end)
    }
    let was_there = |&[y, tile, _, x]: &[u8; 4]| {
        on_screen(before).any(|[old_y, old_tile, _, old_x]| {
            tile == old_tile || x.abs_diff(old_x).max(y.abs_diff(old_y)) <= MAX_STEP
        })
    };
    2 * on_screen(now).filter(was_there).count() < on_screen(now).count()
}

/// For each slot of OAM, a bit for each row that the limit hides, from the top.
fn hidden_rows(console: &Console) -> [u16; 64] {
    let mut counts = [0_u8; SAFE_LINES.end as usize];
    let mut hidden = [0; 64];
    for (sprite, rows) in Sprite::all(console).zip(&mut hidden) {
        let lines = sprites::lines(sprite);
        for line in lines.start.max(SAFE_LINES.start)..lines.end.min(SAFE_LINES.end) {
            let count = &mut counts[usize::from(line)];
            *count += 1;
            *rows |= u16::from(usize::from(*count) > SPRITES_PER_LINE) << (line - lines.start);
        }
    }
    hidden
}

fn on_line(console: &Console, line: u16) -> impl Iterator<Item = Sprite> {
    Sprite::all(console).filter(move |&sprite| sprites::lines(sprite).contains(&line))
}

/// Moves a row of eight pixels to the right, or to the left if `by` is negative.
fn shifted(pixels: u8, by: i32) -> u8 {
    if by < 0 {
        pixels.unbounded_shl(by.unsigned_abs())
    } else {
        pixels.unbounded_shr(by.unsigned_abs())
    }
}

/// A bit for each column of a sprite at `x` that is neither off the screen nor clipped.
fn columns_in_view(x: u8, mask: Mask) -> u8 {
    let clipped = if mask.contains(Mask::SPRITES_LEFT) {
        0
    } else {
        FIRST_UNCLIPPED_X.saturating_sub(x)
    };
    let past_right_edge = x.saturating_sub(248);
    shifted(0xFF, clipped.into()) & 0xFF << past_right_edge
}
