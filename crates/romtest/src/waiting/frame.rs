//! How one console frame was spent.

use std::ops::Range;
use std::sync::Arc;

use nestegg::Console;

use super::WaitLoop;
use crate::observe::{Executed, Flow, rendering_is_on};

/// How one console frame was spent.
pub(crate) struct Pace {
    /// All its cycles, except those spent waiting for the vblank that ended it. A wait for anything
    /// else, such as a sprite 0 hit, is time that the game could not use for work.
    pub(crate) busy_cycles: u64,
    /// Whether rendering was on. If not, the game was loading.
    pub(crate) shown: bool,
    /// Whether vblank came before the game was waiting for it.
    pub(crate) is_late: bool,
    /// In a late frame, the main program's waits, if it came to the end of one.
    pub(crate) split_wait: Option<SplitWait>,
    /// If the frame began late, the cycles until the game reached its usual wait for vblank and
    /// found that it need not wait.
    pub(crate) passed_wait_after: Option<u64>,
    /// Whether the main program read no controller, and either never left a wait or never began one.
    pub(crate) stuck: bool,
    /// Whether an interrupt came and went while the CPU was in `wait`.
    pub(crate) was_interrupted: bool,
    /// The loop in which the frame ended.
    pub(crate) wait: Option<Arc<WaitLoop>>,
}

/// Waiting for something in the middle of a frame: a sprite 0 hit, or a mapper's IRQ.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SplitWait {
    /// The address of the last loop that ended.
    pub(super) top: u16,
    pub(super) cycles: u64,
}

/// The addresses of a loop's first and last instructions. A CPU that does not stay in the loop may
/// pass only one of them, because a compiler may put the test at either end.
#[derive(Clone, Copy, Debug)]
pub(super) struct LoopEnds {
    pub(super) top: u16,
    pub(super) bottom: u16,
}

/// The time that one loop has waited in this frame.
#[derive(Clone, Debug)]
pub(super) struct Waited {
    pub(super) top: u16,
    pub(super) cycles: u64,
    /// From the start of its first turn to the end of its last.
    pub(super) span: Range<u64>,
    pub(super) in_handler: bool,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(super) struct FrameSoFar {
    pub(super) start: u64,
    pub(super) waits: Vec<Waited>,
    pub(super) rendering_was_on: bool,
    pub(super) enabled_rendering: bool,
    pub(super) read_controllers: bool,
    /// If the frame began late, the wait for vblank that the game has yet to reach.
    pub(super) heading_for: Option<LoopEnds>,
    /// The top of that wait and the cycle, once the game has reached it.
    arrival: Option<(u16, u64)>,
    began_in_wait: bool,
    /// The wait in which the frame began, until the CPU leaves it other than for a handler.
    still_in: Option<Arc<WaitLoop>>,
    /// The stack pointer to which a handler that interrupted that wait will return.
    pub(super) in_handler: Option<u8>,
    pub(super) was_interrupted: bool,
}

impl FrameSoFar {
    pub(super) fn new(console: &Console, wait: Option<Arc<WaitLoop>>) -> Self {
        Self {
            start: console.cycles(),
            rendering_was_on: rendering_is_on(console),
            began_in_wait: wait.is_some(),
            still_in: wait,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn follow_wait(&mut self, console: &Console, step: &Executed) {
        if let Some(LoopEnds { top, bottom }) = self.heading_for
            && [top, bottom].contains(&step.after.pc)
        {
            self.heading_for = None;
            self.arrival = Some((top, console.cycles()));
        }
        let Some(wait) = &self.still_in else {
            return;
        };
        match (self.in_handler, step.flow) {
            (None, Flow::Interrupt) => self.in_handler = Some(step.before.s),
            (None, _) if !wait.contains(step.after.pc) => self.still_in = None,
            (Some(stack), Flow::ReturnFromInterrupt) if step.after.s == stack => {
                self.in_handler = None;
                self.was_interrupted = true;
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn add_wait(&mut self, top: u16, span: Range<u64>, in_handler: bool) {
        let cycles = span.end.saturating_sub(span.start.max(self.start));
        if let Some(waited) = self.waits.iter_mut().rfind(|waited| waited.top == top) {
            waited.cycles += cycles;
            waited.span.end = span.end;
        } else {
            self.waits.push(Waited {
                top,
                cycles,
                span,
                in_handler,
            });
        }
    }

    /// See [`Pace::split_wait`]. `is_current` tells the loop that the CPU is still in.
    pub(super) fn split_wait(&self, is_current: impl Fn(&Waited) -> bool) -> Option<SplitWait> {
        let in_main = || self.waits.iter().filter(|waited| !waited.in_handler);
        let last_ended = in_main().rfind(|waited| !is_current(waited))?;
        Some(SplitWait {
            top: last_ended.top,
            cycles: in_main().map(|waited| waited.cycles).sum(),
        })
    }

    /// See [`Pace::passed_wait_after`].
    pub(super) fn passed_wait_after(&self) -> Option<u64> {
        let (top, cycle) = self.arrival?;
        let stayed =
            |waited: &Waited| waited.top == top && waited.span.start <= cycle + super::MAX_TURN;
        (!self.waits.iter().any(stayed)).then_some(cycle - self.start)
    }

    /// See [`Pace::stuck`].
    pub(super) fn is_stuck(&self) -> bool {
        let never_left = self.still_in.is_some() && self.in_handler.is_none();
        let never_waited = !self.began_in_wait && self.waits.is_empty();
        (never_left || never_waited) && !self.read_controllers
    }
}
