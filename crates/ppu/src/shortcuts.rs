//! Doing many dots at once. Each shortcut leaves every field as the stepper would.
//!
//! Registers cannot change during a call of `run_to`, so:
//!
//! - `idle` passes over dots on which the renderer is off;
//! - `segments` does the parts of a line, or any whole tiles of them;
//! - `line_runs` passes over many whole lines, of which `redraw` draws those that have changed;
//! - `accesses` takes many register accesses at once;
//! - `forecast` and `a12` say how long the chip may be left behind.
//!
//! They share `evaluation`, which picks sprites, `tiles`, which looks up the background, and
//! `strip`, which mixes the two.

mod a12;
mod accesses;
mod evaluation;
mod forecast;
mod idle;
mod line_runs;
mod redraw;
mod segments;
mod strip;
mod tiles;

pub use self::accesses::{DataStream, RegisterAccess};
use crate::beam::DOTS_PER_LINE;
use crate::{Frame, Ppu, VideoBus, indices};

impl Ppu {
    /// The dots to step before a shortcut is worth trying again. They end within this line.
    #[inline]
    pub(crate) fn dots_before_shortcut(&self) -> u32 {
        let dot = self.beam.dot;
        if self.active_mask.renders() && self.beam.is_visible() {
            (8 - (dot + 7) % 8).min(DOTS_PER_LINE - dot).into()
        } else {
            1
        }
    }

    /// Runs some of the eight or more `available` dots of a line that is being rendered in bulk, or returns
    /// `false`.
    #[inline(never)]
    pub(crate) fn skip_rendered_dots(
        &mut self,
        available: u32,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> bool {
        // Only the stepper and `redraw` show extra sprites.
        let shows_extras = frame
            .as_ref()
            .is_some_and(|frame| !frame.has_sprite_limit())
            && self.extra_sprites() != 0;
        if self.delays.any() || self.oam.open_row != 0 || shows_extras {
            false
        } else if !self.beam.is_visible()
            && self.skip_pre_render_line(available, bus, frame.as_deref_mut())
        {
            true
        } else {
            self.beam.dot % 8 == 1
                && (self.run_lines(available, bus, frame.as_deref_mut())
                    || self.run_segment(available, bus, frame))
        }
    }
}
