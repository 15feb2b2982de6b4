//! Grouping the console's frames into the game's.
//!
//! A game frame is one pass of the game's main loop. It normally fits between two vblanks. When it
//! does not, each vblank that it runs past is a lag frame, and its cycles are the sum over all the
//! console frames that it took.

use std::num::NonZeroU8;

use super::{Pace, SplitWait};
use crate::Cycles;

/// One console frame's share of a game frame.
#[derive(Clone, Copy, Debug)]
struct Part {
    frame: u64,
    busy_cycles: u64,
    is_late: bool,
    split_wait: Option<SplitWait>,
}

impl Part {
    /// Counts the wait for the split as the wait for the next game frame.
    fn end_at_split(&mut self) {
        if let Some(wait) = self.split_wait.take() {
            self.busy_cycles = self.busy_cycles.saturating_sub(wait.cycles);
            self.is_late = false;
        }
    }
}

/// The game frames of a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub(crate) count: u64,
    pub(crate) busy: Cycles,
    pub(crate) lag_frames: Vec<u64>,
}

#[derive(Clone, Debug)]
pub(crate) struct GameFrames {
    /// How many console frames a game frame is meant to take.
    pub(crate) interval: NonZeroU8,
    /// The game frame that has not ended yet.
    open: Vec<Part>,
    /// The loop in which the game waits for a split, while it does so instead of waiting for vblank.
    paced_by: Option<u16>,
    totals: Totals,
}

impl GameFrames {
    pub(crate) fn new(interval: NonZeroU8) -> Self {
        Self {
            interval,
            open: Vec::new(),
            paced_by: None,
            totals: Totals::default(),
        }
    }

    /// Adds a console frame, and returns whether a game frame ended in it. A frame with rendering
    /// off belongs to no game frame, and always counts as an end.
    pub(crate) fn add(&mut self, frame: u64, pace: &Pace) -> bool {
        if !pace.shown {
            self.close_all();
            return true;
        }
        let count_before = self.totals.count;
        let mut part = Part {
            frame,
            busy_cycles: pace.busy_cycles,
            is_late: pace.is_late,
            split_wait: pace.split_wait,
        };
        if self.is_paced_by_split(pace) {
            part.end_at_split();
        }
        let was_late = self.open.last().is_some_and(|last| last.is_late);
        if !was_late && part.is_late {
            // What is open was a game frame that took less than its interval.
            self.close_all();
        }
        if let Some(cycles) = pace.passed_wait_after {
            // The game was so late that its next frame began without a wait.
            self.open.push(Part {
                frame,
                busy_cycles: cycles,
                is_late: false,
                split_wait: None,
            });
            self.close_all();
            part.busy_cycles = part.busy_cycles.saturating_sub(cycles);
        }
        self.open.push(part);
        if !part.is_late && self.open.len() >= self.interval.get().into() {
            self.close_all();
        }
        self.totals.count > count_before
    }

    /// Some games start each frame at a split and work on through vblank, which is not lag. They
    /// are recognised by waiting for the same split twice, with no wait for vblank in between. A
    /// game that comes to its wait for vblank too late to stay there is lagging, and not one of them.
    fn is_paced_by_split(&mut self, pace: &Pace) -> bool {
        if pace.passed_wait_after.is_some() {
            self.paced_by = None;
            return false;
        }
        if !pace.is_late {
            self.paced_by = None;
        }
        let Some(SplitWait { top, .. }) = pace.split_wait else {
            return false;
        };
        let waited_there = |part: &Part| part.split_wait.is_some_and(|wait| wait.top == top);
        if let Some(first) = self.open.iter().rposition(waited_there) {
            self.open[first].end_at_split();
            self.close(first + 1);
            self.paced_by = Some(top);
        }
        self.paced_by == Some(top)
    }

    fn close_all(&mut self) {
        self.close(self.open.len());
    }

    /// Counts this many of the open parts as one game frame.
    fn close(&mut self, length: usize) {
        let parts = &self.open[..length];
        let Some(first) = parts.first() else {
            return;
        };
        let cycles = parts.iter().map(|part| part.busy_cycles).sum();
        let late = parts.iter().filter(|part| part.is_late);
        let lagged = late.skip(usize::from(self.interval.get()) - 1);
        self.totals.lag_frames.extend(lagged.map(|part| part.frame));
        self.totals.busy.add_frame(first.frame, cycles);
        self.totals.count += 1;
        self.open.drain(..length);
    }

    /// Returns what has been counted, with the unfinished game frame, and starts again from zero.
    pub(crate) fn take_totals(&mut self) -> Totals {
        self.close_all();
        std::mem::take(&mut self.totals)
    }
}
