//! Doing many dots at once. Each shortcut leaves every field as the stepper would.
//!
//! Registers cannot change during a call of `run_to`, so once no delayed effect is under way:
//!
//! - `idle` passes over dots on which the renderer is off;
//! - `segments` does the three parts of a line, or any whole tiles of them;
//! - `line_runs` draws many whole lines, decoding each tile once for its eight rows;
//! - `forecast` and `a12` say how long the chip may be left behind.

mod a12;
mod forecast;
mod idle;
mod line_runs;
mod segments;
mod strip;

use crate::{Frame, Ppu, VideoBus};

impl Ppu {
    /// Runs some of the `available` dots in bulk, or returns `false`.
    #[inline]
    pub(crate) fn take_shortcut(
        &mut self,
        available: u64,
        bus: &mut impl VideoBus,
        mut frame: Option<&mut Frame>,
    ) -> bool {
        if self.delays.any() {
            return false;
        }
        let available = available.min(u32::MAX.into()) as u32;
        if !self.is_rendering() {
            return self.skip_idle_dots(available, bus, frame);
        }
        if self.beam.dot % 8 != 1 || available < 8 || self.oam.open_row != 0 {
            return false;
        }
        self.run_lines(available, bus, frame.as_deref_mut())
            || self.run_segment(available, bus, frame)
    }
}
