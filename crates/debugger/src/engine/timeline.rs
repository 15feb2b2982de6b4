//! The present, and keeping the history as the game plays on or takes another course.

use std::ops::ControlFlow;

use nestegg::{Buttons, Console};
use nestegg_play::{Input, InputScript};
use nestegg_romtest::{Check, Finding, Harness, Kind, Watchers};
use nestegg_symbols::CallStack;

use super::history::{Cursor, History, Seen, stop_if};

/// A step back plays up to this many frames again.
const FRAMES_BETWEEN_CHECKPOINTS: u64 = 20;
/// A change to the past plays up to this many again.
const FRAMES_BETWEEN_WATCHERS: u64 = 300;
/// Five minutes of NTSC.
const FRAMES_KEPT: u64 = 18_000;
/// Long enough to draw a whole picture, in any region.
const CYCLES_TO_DRAW: u64 = 72_000;

pub(super) struct Timeline {
    pub(super) now: Cursor,
    pub(super) history: History,
    script: InputScript,
    /// The furthest moment that has been played. The watchers have seen every step up to it.
    furthest: u64,
    watchers: Watchers,
    /// The address of each of the last two steps that the watchers saw, and the moment before it.
    last_steps: [(u16, u64); 2],
    /// Each with the moment at which to stop for it, in order.
    pub(super) findings: Vec<(u64, Finding)>,
}

impl Timeline {
    pub(super) fn new(harness: &Harness, script: InputScript) -> Self {
        let console = harness.console();
        let mut timeline = Self {
            now: Cursor {
                console: console.clone(),
                stack: CallStack::new(harness.symbols(), console),
                moment: console.cycles(),
                frame: 0,
                has_input: false,
            },
            history: History::default(),
            script,
            furthest: console.cycles(),
            watchers: Check::new(0).watchers(harness),
            last_steps: Default::default(),
            findings: Vec::new(),
        };
        timeline.keep_checkpoint();
        timeline
    }

    /// Settles the input of a frame that is about to start. The past plays as it did before, unless
    /// the player takes over.
    pub(super) fn begin_frame(&mut self, player: Input) {
        if self.now.has_input {
            return;
        }
        let fires = player.peripherals.pointers.iter().any(|it| it.fire);
        if player.pads != [Buttons::empty(); 2] || player.reset || fires {
            self.forget_future();
        }
        let frame = self.now.frame;
        if frame >= self.history.frames {
            (self.history.inputs).record(frame, self.script.under(frame, player));
            self.history.frames = frame + 1;
        }
        self.now.begin_frame(&self.history);
    }

    /// As [`Cursor::play`]. It also ends at a new finding.
    pub(super) fn play(
        &mut self,
        until: u64,
        mut on_step: impl FnMut(&Seen) -> ControlFlow<()>,
    ) -> bool {
        if self.now.moment < self.furthest {
            return (self.now).play(&self.history, until.min(self.furthest), on_step);
        }
        self.now.begin_frame(&self.history);
        let console = &self.now.console;
        if self.now.frame > 0 && console.frame_count() == 0 && console.is_resetting() {
            self.watchers.power_cycle(console);
        }
        let frame_ended = self.now.play(&self.history, until, |seen| {
            self.watchers.observe(seen.console, seen.step);
            self.last_steps = [(seen.step.place.address, seen.began), self.last_steps[0]];
            on_step(seen)?;
            stop_if(self.watchers.has_news())
        });
        self.furthest = self.now.moment;
        if frame_ended {
            self.watchers.end_frame(&self.now.console);
        }
        for finding in self.watchers.take_news() {
            let moment = self.moment_of(&finding);
            let index = self.findings.partition_point(|found| found.0 <= moment);
            self.findings.insert(index, (moment, finding));
        }
        if frame_ended
            && self.now.frame.is_multiple_of(FRAMES_BETWEEN_CHECKPOINTS)
            && self.history.count_up_to(self.furthest - 1) == self.history.checkpoints.len()
        {
            self.keep_checkpoint();
        }
        frame_ended
    }

    /// After a wild jump, the CPU is on no line and the call stack may be gone. So that finding
    /// stops the game before the instruction at fault.
    fn moment_of(&self, finding: &Finding) -> u64 {
        let mut steps = self.last_steps.iter();
        match steps.find(|(address, _)| *address == finding.address) {
            Some(&(_, began)) if finding.kind == Kind::WildJump => began,
            _ => self.furthest,
        }
    }

    fn keep_checkpoint(&mut self) {
        let (mut checkpoint, checkpoints) = (self.now.checkpoint(), &mut self.history.checkpoints);
        if self.now.frame.is_multiple_of(FRAMES_BETWEEN_WATCHERS) {
            checkpoint.watchers = Some(Box::new(self.watchers.clone()));
            let starts = (0..checkpoints.len()).filter(|&it| checkpoints[it].watchers.is_some());
            let kept = (FRAMES_KEPT / FRAMES_BETWEEN_WATCHERS) as usize;
            let first = starts.rev().nth(kept - 1).unwrap_or(0);
            checkpoints.drain(..first);
        }
        checkpoints.push(checkpoint);
    }

    /// Goes to a moment of the past, with its picture. One that is too early means the earliest.
    pub(super) fn go_to(&mut self, moment: u64) {
        let start = self.history.before(moment.saturating_sub(CYCLES_TO_DRAW));
        (self.now).restore(start.unwrap_or(&self.history.checkpoints[0]));
        self.play_to(moment);
        // Power-on is in no routine, and on no line.
        if self.now.frame == 0 && !self.now.has_input {
            self.begin_frame(Input::default());
            self.play_to(self.now.moment + 1);
        }
    }

    fn play_to(&mut self, moment: u64) {
        while self.now.moment < moment {
            self.play(moment, |_| ControlFlow::Continue(()));
        }
    }

    /// Puts a changed copy of the console in its place.
    pub(super) fn edit(&mut self, changed: Console) {
        self.forget_future();
        self.now.console = changed;
        let (mut checkpoint, checkpoints) = (self.now.checkpoint(), &mut self.history.checkpoints);
        let replaced = checkpoints.pop_if(|last| last.moment == checkpoint.moment);
        checkpoint.watchers = replaced.and_then(|it| it.watchers);
        checkpoint.is_edit = true;
        checkpoints.push(checkpoint);
    }

    /// Makes the present the furthest moment, to which the watchers have to be brought anew.
    fn forget_future(&mut self) {
        let (present, history) = (self.now.moment, &mut self.history);
        if present == self.furthest {
            return;
        }
        history.checkpoints.truncate(history.count_up_to(present));
        history.frames = self.now.frame + u64::from(self.now.has_input);
        let (checkpoint, watchers) = (history.checkpoints.iter().rev())
            .find_map(|it| Some((it, it.watchers.as_deref()?)))
            .expect("the first checkpoint has watchers");
        self.now.restore(checkpoint);
        self.watchers.clone_from(watchers);
        self.furthest = checkpoint.moment;
        self.findings.retain(|found| found.0 <= checkpoint.moment);
        self.play_to(present);
    }
}
