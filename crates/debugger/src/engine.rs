//! Running a game in either direction until there is a reason to stop. It knows nothing of the
//! protocol, and works in short turns so that a request to pause is soon heard.

mod breakpoints;
mod history;
mod rule;
mod stepping;
#[cfg(test)]
mod tests;
mod timeline;

use std::ops::ControlFlow;

use nestegg::Console;
use nestegg_play::{Input, InputScript};
use nestegg_romtest::{Finding, Harness, Kind};
use nestegg_symbols::{Line, LineStarts, StackFrame, Symbols};

use crate::Refusal;
use crate::sources::Sources;
use breakpoints::Breakpoints;
pub(crate) use breakpoints::{Group, Trigger};
use history::{Cursor, stop_if};
pub(crate) use rule::Rule;
pub(crate) use stepping::Step;
use stepping::Stepper;
use timeline::Timeline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// Power-on, or the earliest moment that is kept.
    Entry,
    Pause,
    Step,
    Line,
    Function,
    Instruction,
    Data,
    Finding,
}

#[derive(Debug)]
pub(crate) struct Stopped {
    pub(crate) reason: Reason,
    pub(crate) breakpoints: Vec<u32>,
    pub(crate) remark: Option<String>,
}

impl From<Reason> for Stopped {
    fn from(reason: Reason) -> Self {
        Self {
            reason,
            breakpoints: Vec::new(),
            remark: None,
        }
    }
}

impl From<&Finding> for Stopped {
    fn from(finding: &Finding) -> Self {
        Self {
            remark: Some(finding.to_string()),
            ..Reason::Finding.into()
        }
    }
}

/// With no stepper, it goes on until a breakpoint.
enum Motion {
    Forwards(Option<Stepper>),
    Backwards {
        stepper: Option<Stepper>,
        /// There is nowhere to stop between this moment and the present.
        searched_to: u64,
    },
}

pub(crate) struct Engine {
    pub(crate) symbols: Symbols,
    pub(crate) sources: Sources,
    pub(crate) lines: LineStarts,
    pub(crate) breakpoints: Breakpoints,
    /// The findings that stop the game.
    pub(crate) kinds: Vec<Kind>,
    /// What log messages have said, for the caller to take.
    pub(crate) log: Vec<String>,
    timeline: Timeline,
    motion: Option<Motion>,
    /// Searches the past, while the present stays as it is.
    searcher: Cursor,
    scout: Console,
}

/// Spares a console the work of picture and sound.
pub(crate) fn silence(console: &mut Console) {
    console.set_video_enabled(false);
    console.set_audio_enabled(false);
}

impl Engine {
    pub(crate) fn new(harness: &Harness, script: InputScript) -> Self {
        let timeline = Timeline::new(harness, script);
        let mut searcher = timeline.now.clone();
        silence(&mut searcher.console);
        let symbols = harness.symbols().clone();
        let sources = Sources::read(&symbols);
        Self {
            lines: LineStarts::new(&symbols, harness.console()),
            sources,
            symbols,
            breakpoints: Breakpoints::default(),
            kinds: Vec::new(),
            log: Vec::new(),
            timeline,
            motion: None,
            scout: searcher.console.clone(),
            searcher,
        }
    }

    pub(crate) fn console(&self) -> &Console {
        &self.timeline.now.console
    }

    /// For what the game cannot see. Anything else is an [`edit`](Self::edit).
    pub(crate) fn console_mut(&mut self) -> &mut Console {
        &mut self.timeline.now.console
    }

    /// The innermost first.
    pub(crate) fn frames(&self) -> Vec<StackFrame> {
        self.timeline.now.stack.frames(self.console())
    }

    /// The line that the CPU is on.
    pub(crate) fn line(&self) -> Option<Line> {
        self.lines.current(&self.timeline.now.stack, self.console())
    }

    /// The finding of this moment, if it is one that stops the game.
    pub(crate) fn finding(&self) -> Option<&Finding> {
        let present = self.timeline.now.moment;
        self.findings().find(|it| it.0 == present).map(|it| &it.1)
    }

    fn findings(&self) -> impl DoubleEndedIterator<Item = &(u64, Finding)> {
        (self.timeline.findings.iter()).filter(|it| self.kinds.contains(&it.1.kind))
    }

    /// Changes the console, wholly or not at all. The future that it had is forgotten.
    pub(crate) fn edit(
        &mut self,
        change: impl FnOnce(&mut Console) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let mut changed = self.console().clone();
        change(&mut changed)?;
        self.timeline.edit(changed);
        Ok(())
    }

    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.motion, Some(Motion::Forwards(_)))
    }

    pub(crate) fn is_searching(&self) -> bool {
        matches!(self.motion, Some(Motion::Backwards { .. }))
    }

    /// Stops at the first instruction.
    pub(crate) fn enter(&mut self) -> Stopped {
        self.timeline.go_to(0);
        Reason::Entry.into()
    }

    pub(crate) fn go_forwards(&mut self) {
        self.motion = Some(Motion::Forwards(None));
    }

    pub(crate) fn go_backwards(&mut self) {
        self.search_for(None);
    }

    fn search_for(&mut self, stepper: Option<Stepper>) {
        self.motion = Some(Motion::Backwards {
            stepper,
            searched_to: self.timeline.now.moment,
        });
    }

    pub(crate) fn step(&mut self, step: Step, by_line: bool) -> Result<(), Refusal> {
        let Cursor { stack, console, .. } = &self.timeline.now;
        let stepper = Stepper::new(step, by_line, &self.lines, stack, console);
        if !stepper.can_end() {
            return Err("nothing has called this routine, so it cannot return".into());
        }
        match step {
            Step::Back => self.search_for(Some(stepper)),
            _ => self.motion = Some(Motion::Forwards(Some(stepper))),
        }
        Ok(())
    }

    pub(crate) fn pause(&mut self) -> Stopped {
        match self.motion.take() {
            Some(Motion::Backwards { searched_to, .. }) => self.timeline.go_to(searched_to),
            _ if self.timeline.now.frame == 0 => self.timeline.go_to(self.timeline.now.moment),
            _ => {}
        }
        Reason::Pause.into()
    }

    /// Takes a turn: a frame forwards, or a checkpoint backwards.
    pub(crate) fn advance(&mut self, player: Input) -> Option<Stopped> {
        let mut motion = self.motion.take()?;
        let stopped = match &mut motion {
            Motion::Forwards(stepper) => self.play_frame(stepper.as_mut(), player),
            Motion::Backwards {
                stepper,
                searched_to,
            } => self.search(stepper.as_ref(), searched_to),
        };
        self.motion = stopped.is_none().then_some(motion);
        stopped
    }

    fn play_frame(&mut self, mut stepper: Option<&mut Stepper>, player: Input) -> Option<Stopped> {
        self.timeline.begin_frame(player);
        loop {
            let present = &self.timeline.now;
            let mut forecast = self.breakpoints.forecast(&present.console, &mut self.scout);
            let finding = self.findings().find(|it| it.0 > present.moment);
            let until = finding.map_or(u64::MAX, |it| it.0);
            let known = self.findings().count();
            let symbols = &self.symbols;
            let mut stopped = None;
            let frame_ended = self.timeline.play(until, |seen| {
                if let Some(stop) = forecast.take(seen) {
                    stopped = (self.breakpoints).going_forwards(symbols, seen, stop, &mut self.log);
                }
                if let Some(stepper) = &mut stepper
                    && stepper.arrives(&self.lines, seen)
                {
                    stopped.get_or_insert_with(|| Reason::Step.into());
                }
                stop_if(stopped.is_some())
            });
            // A new finding may be about a step that has already run.
            let newest = self.findings().last().map(|found| found.0);
            if let Some(moment) = newest.filter(|&moment| moment < self.timeline.now.moment)
                && self.findings().count() > known
            {
                self.timeline.go_to(moment);
            }
            let stopped = self.finding().map(Stopped::from).or(stopped);
            if frame_ended || stopped.is_some() {
                return stopped;
            }
        }
    }

    fn search(&mut self, stepper: Option<&Stepper>, searched_to: &mut u64) -> Option<Stopped> {
        let (end, present) = (*searched_to, self.timeline.now.moment);
        let Some(start) = self.timeline.history.before(end).map(|it| it.moment) else {
            let remark = Some("this is the earliest moment that is kept".to_owned());
            return Some(Stopped {
                remark,
                ..self.enter()
            });
        };
        *searched_to = start;
        let found = if let Some(stepper) = stepper {
            self.last_step_before(end, stepper.clone())
        } else {
            let finding = self.findings().rfind(|it| it.0 > start && it.0 < present);
            let finding = finding.map(|(moment, finding)| (*moment, finding.into()));
            let found = self.last_breakpoint_before(end).into_iter().chain(finding);
            found.max_by_key(|it| it.0)
        };
        let (moment, stopped) = found?;
        self.timeline.go_to(moment);
        Some(stopped)
    }

    fn last_step_before(&mut self, end: u64, mut stepper: Stepper) -> Option<(u64, Stopped)> {
        let (history, present) = (&self.timeline.history, self.timeline.now.moment);
        self.searcher.restore(history.before(end)?);
        let mut last = None;
        while self.searcher.moment < end {
            self.searcher.play(history, end, |seen| {
                if stepper.arrives(&self.lines, seen) && seen.ended < present {
                    last = Some(seen.ended);
                }
                ControlFlow::Continue(())
            });
        }
        Some((last?, Reason::Step.into()))
    }

    /// Most of the past meets no breakpoint, which a run at full speed shows. Only the rest is
    /// played step by step.
    fn last_breakpoint_before(&mut self, end: u64) -> Option<(u64, Stopped)> {
        let (history, present) = (&self.timeline.history, self.timeline.now.moment);
        let (breakpoints, symbols, searcher) =
            (&self.breakpoints, &self.symbols, &mut self.searcher);
        let start = history.before(end).filter(|_| !breakpoints.is_empty())?;
        searcher.restore(start);
        let may_stop = |console: &Console, stop| breakpoints.may_stop(symbols, console, stop);
        if !searcher.meets(history, end, &breakpoints.traps, may_stop) {
            return None;
        }
        searcher.restore(start);
        let mut last = None;
        while searcher.moment < end {
            searcher.begin_frame(history);
            let mut forecast = breakpoints.forecast(&searcher.console, &mut self.scout);
            searcher.play(history, end, |seen| {
                if let Some(stop) = forecast.take(seen)
                    && let Some(found) = breakpoints.going_backwards(symbols, seen, stop, present)
                {
                    last = Some(found);
                }
                ControlFlow::Continue(())
            });
        }
        last
    }
}
