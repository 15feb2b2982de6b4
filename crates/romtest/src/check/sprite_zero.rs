//! A sprite 0 hit that the game waits for and misses.

use nestegg::ppu::Mask;
use nestegg::{AccessKind, Console};
use rustc_hash::FxHashMap;

use super::shown::Shown;
use super::sprites::{self, FIRST_UNCLIPPED_X};
use super::{Findings, Kind, Moment, Seen};
use crate::observe::register::PPU_STATUS;
use crate::observe::{SPRITE_ZERO_HIT, VISIBLE_LINES, unmirrored};
use crate::waiting::{HitPoll, Pace};
use crate::{Place, Sprite};

/// Games turn rendering on and fill OAM in either order, so misses in this many frames after
/// rendering comes on are not reported.
const GRACE_FRAMES: u64 = 2;

#[derive(Clone, Copy, Debug)]
enum Miss {
    /// The game polled until this scanline, and did not see the hit.
    NotSeen { last_line: u16 },
    /// The first poll came after the hit.
    Late,
    /// The first poll came in vblank, when the flag was still set from the frame before.
    Stale,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SpriteZero {
    /// For each instruction that has read `$2002`, what it waits for.
    polls: FxHashMap<Place, Option<HitPoll>>,
    /// What has gone wrong in this frame, unless the game still sees the hit arrive.
    miss: Option<(Moment, Miss)>,
    saw_hit: bool,
    /// For how many frames in a row rendering has been on.
    shown_frames: u64,
    /// The poll that missed the hit in the last frame.
    pub(super) last_missed_by: Option<Place>,
}

impl SpriteZero {
    pub(super) fn observe(&mut self, seen: &Seen) {
        let Seen { console, step, .. } = *seen;
        let read = step.last();
        if read.kind != AccessKind::Read || unmirrored(read.address) != PPU_STATUS || self.saw_hit {
            return;
        }
        let entry = self.polls.entry(step.place);
        let Some(poll) = *entry.or_insert_with(|| HitPoll::at(console, step.before)) else {
            return;
        };
        let (line, _) = console.beam();
        let in_vblank = line >= console.region().vblank_line();
        let is_set = read.value & SPRITE_ZERO_HIT != 0;
        match (poll, is_set, &mut self.miss) {
            (HitPoll::UntilSet, false, Some((_, Miss::NotSeen { last_line }))) => *last_line = line,
            (HitPoll::UntilSet, false, miss) => {
                *miss = Some((seen.at_end(), Miss::NotSeen { last_line: line }));
            }
            (HitPoll::UntilSet, true, Some((_, Miss::NotSeen { .. }))) => {
                self.miss = None;
                self.saw_hit = true;
            }
            (HitPoll::UntilSet, true, None) if in_vblank => {
                self.miss = Some((seen.at_end(), Miss::Stale));
            }
            // A poll that starts while sprite 0 is being drawn may be just in time.
            (HitPoll::UntilSet, true, None) if line < sprites::lines(first(console)).end => {
                self.saw_hit = true;
            }
            (_, true, None) if !in_vblank => self.miss = Some((seen.at_end(), Miss::Late)),
            _ => {}
        }
    }

    pub(super) fn end_frame(
        &mut self,
        console: &Console,
        pace: &Pace,
        picture: &Shown,
        findings: &mut Findings,
    ) {
        self.shown_frames = if pace.shown { self.shown_frames + 1 } else { 0 };
        self.saw_hit = false;
        self.last_missed_by = None;
        let Some((at, miss)) = self.miss.take() else {
            return;
        };
        // A game that only ever waits for the flag to clear is waiting for the end of vblank.
        let wants_hits = self
            .polls
            .values()
            .any(|&poll| poll == Some(HitPoll::UntilSet));
        // Nobody sees a misplaced split on a black screen, but a hit that never comes still costs time.
        let matters = matches!(miss, Miss::NotSeen { .. }) || !picture.is_faded(console);
        if wants_hits && matters && self.shown_frames > GRACE_FRAMES {
            self.last_missed_by = Some(at.place);
            findings.add(Kind::SpriteZeroMiss, at, |_| describe(miss, console));
        }
    }
}

fn first(console: &Console) -> Sprite {
    Sprite::all(console).next().expect("OAM holds 64 sprites")
}

fn describe(miss: Miss, console: &Console) -> String {
    let top = sprites::lines(first(console)).start;
    match miss {
        Miss::NotSeen { .. } if console.peek(PPU_STATUS) & SPRITE_ZERO_HIT == 0 => {
            format!(
                "waits for a sprite 0 hit that does not come: {}",
                why_no_hit(console)
            )
        }
        Miss::NotSeen { last_line } => format!(
            "stops waiting for the sprite 0 hit on scanline {last_line}, before it comes; \
             sprite 0 starts on scanline {top}, so wait longer or move it up"
        ),
        Miss::Late => format!(
            "starts waiting for the sprite 0 hit after it has happened, so the split is late; \
             get here before scanline {top}, by moving work to after the split"
        ),
        Miss::Stale => "takes the last frame's sprite 0 hit for this frame's, because the flag \
                        stays set until vblank ends; wait for it to clear first"
            .to_owned(),
    }
}

/// Why the frame that has just ended had no hit, and what to do about it.
pub(super) fn why_no_hit(console: &Console) -> String {
    let mask = console.ppu().mask();
    let sprite = first(console);
    let Sprite { x, y, tile, .. } = sprite;
    let is_clipped = !mask.contains(Mask::BACKGROUND_LEFT | Mask::SPRITES_LEFT);
    if !mask.contains(Mask::BACKGROUND | Mask::SPRITES) {
        "the background or the sprites are off; turn both on in $2001 first".to_owned()
    } else if sprites::lines(sprite).start >= VISIBLE_LINES {
        format!("sprite 0 is below the screen, at Y {y}; put it on the line of the split")
    } else if sprites::is_blank(console, sprite) {
        format!("sprite 0's tile, ${tile:02X}, is blank; give it an opaque pixel")
    } else if x == u8::MAX || is_clipped && x < FIRST_UNCLIPPED_X {
        format!("sprite 0 is at X {x}, where the PPU detects no hit; move it away from the edge")
    } else {
        format!(
            "no opaque pixel of sprite 0 (X {x}, Y {y}) overlaps an opaque pixel of the \
             background; move it, or keep a solid tile behind it"
        )
    }
}
