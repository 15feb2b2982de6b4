//! The past, as checkpoints and the input between them, and a console that plays through it.
//!
//! A moment is the count of CPU cycles at the end of a step. Unlike the console's own count, it goes
//! on through a power cycle.

use std::mem;
use std::ops::ControlFlow;

use nestegg::{Breakpoints, Console, Snapshot, Stop};
use nestegg_play::InputScript;
use nestegg_romtest::Watchers;
use nestegg_symbols::{CallStack, Executed, run_observed};

pub(super) struct Checkpoint {
    pub(super) moment: u64,
    snapshot: Snapshot,
    stack: CallStack,
    frame: u64,
    has_input: bool,
    /// Whether the user changed something here, which playing from an earlier one would not repeat.
    pub(super) is_edit: bool,
    /// They are large, so few checkpoints have them. The first always does.
    pub(super) watchers: Option<Box<Watchers>>,
}

#[derive(Default)]
pub(super) struct History {
    /// In order of time. There is always one.
    pub(super) checkpoints: Vec<Checkpoint>,
    pub(super) inputs: InputScript,
    /// How many frames `inputs` is settled for.
    pub(super) frames: u64,
}

impl History {
    pub(super) fn count_up_to(&self, moment: u64) -> usize {
        self.checkpoints.partition_point(|it| it.moment <= moment)
    }

    /// The last checkpoint that is earlier than a moment.
    pub(super) fn before(&self, moment: u64) -> Option<&Checkpoint> {
        self.checkpoints[..self.count_up_to(moment.checked_sub(1)?)].last()
    }
}

/// A step that has just run.
pub(super) struct Seen<'a> {
    pub(super) console: &'a Console,
    pub(super) stack: &'a CallStack,
    pub(super) step: &'a Executed<'a>,
    pub(super) began: u64,
    pub(super) ended: u64,
}

/// A console at some moment of a [`History`].
#[derive(Clone)]
pub(super) struct Cursor {
    pub(super) console: Console,
    pub(super) stack: CallStack,
    pub(super) moment: u64,
    pub(super) frame: u64,
    /// Between two frames, the next one's input is not applied until its first step is wanted.
    pub(super) has_input: bool,
}

impl Cursor {
    pub(super) fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint {
            moment: self.moment,
            snapshot: self.console.snapshot(),
            stack: self.stack.clone(),
            frame: self.frame,
            has_input: self.has_input,
            is_edit: false,
            watchers: None,
        }
    }

    pub(super) fn restore(&mut self, checkpoint: &Checkpoint) {
        let restored = self.console.restore(&checkpoint.snapshot);
        restored.expect("a history is of one game");
        self.stack.clone_from(&checkpoint.stack);
        (self.moment, self.frame) = (checkpoint.moment, checkpoint.frame);
        self.has_input = checkpoint.has_input;
    }

    pub(super) fn begin_frame(&mut self, history: &History) {
        if !mem::replace(&mut self.has_input, true) {
            history.inputs.at(self.frame).apply(&mut self.console);
        }
    }

    /// What to add to the console's count of cycles to get a moment.
    fn clock_offset(&self) -> u64 {
        self.moment - self.console.cycles()
    }

    fn end_frame(&mut self) {
        (self.frame, self.has_input) = (self.frame + 1, false);
    }

    /// Plays at least a step, and at most to `until`, an edit or the end of the frame. Returns
    /// whether the frame has ended.
    pub(super) fn play(
        &mut self,
        history: &History,
        until: u64,
        mut on_step: impl FnMut(&Seen) -> ControlFlow<()>,
    ) -> bool {
        self.begin_frame(history);
        let next = history.checkpoints.get(history.count_up_to(self.moment));
        let edit = next.filter(|it| it.is_edit);
        let until = edit.map_or(until, |edit| edit.moment.min(until));
        let clock_offset = self.clock_offset();
        let frame_ended = run_observed(&mut self.console, |console, step| {
            self.stack.observe(console, step);
            let ended = clock_offset + console.cycles();
            on_step(&Seen {
                console,
                stack: &self.stack,
                step,
                began: mem::replace(&mut self.moment, ended),
                ended,
            })?;
            stop_if(ended >= until)
        });
        if frame_ended {
            self.end_frame();
        }
        if let Some(edit) = edit.filter(|edit| edit.moment == self.moment) {
            self.restore(edit);
        }
        frame_ended
    }

    /// Whether a breakpoint that `counts` is met by `until`, which is no later than the next
    /// checkpoint. It runs at the console's full speed, and must be restored afterwards.
    pub(super) fn meets(
        &mut self,
        history: &History,
        until: u64,
        traps: &Breakpoints,
        counts: impl Fn(&Console, Stop) -> bool,
    ) -> bool {
        while self.moment < until {
            self.begin_frame(history);
            let clock_offset = self.clock_offset();
            let stop = self.console.run_until(traps);
            self.moment = clock_offset + self.console.cycles();
            if self.moment <= until && counts(&self.console, stop) {
                return true;
            }
            if stop.frame_ended {
                self.end_frame();
            }
        }
        false
    }
}

pub(super) fn stop_if(condition: bool) -> ControlFlow<()> {
    if condition {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}
