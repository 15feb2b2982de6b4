//! Where a step ends. Only stepping in by instruction enters an interrupt handler.

use nestegg::Console;
use nestegg::cpu::Event;
use nestegg_symbols::{CallStack, Entry, Flow, Line, LineStarts, Place};

use super::history::Seen;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    In,
    Over,
    Out,
    /// As `Over`, towards the past.
    Back,
}

/// How deep the CPU is.
#[derive(Clone, Copy, Debug)]
struct Level {
    /// The routines that have a return address.
    calls: usize,
    interrupts: usize,
    /// The innermost routine, if it was jumped to.
    jumped_to: Option<Place>,
}

impl Level {
    fn of(stack: &CallStack, console: &Console) -> Self {
        let frames = stack.frames(console);
        Self {
            calls: frames.iter().filter(|it| it.entry != Entry::Jump).count(),
            interrupts: stack.interrupt_depth(),
            jumped_to: (frames[0].entry == Entry::Jump).then_some(frames[0].routine),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Stepper {
    step: Step,
    by_line: bool,
    /// C's last call in a function is a jump, to step over. One in assembly is to be followed.
    is_in_c: bool,
    origin: Level,
    /// The place and the line where it began, until that routine returns.
    start: Option<(Place, Line)>,
    level: Option<Level>,
}

impl Stepper {
    /// Where no routine on the stack has a source, it goes by instructions.
    pub(super) fn new(
        step: Step,
        by_line: bool,
        lines: &LineStarts,
        stack: &CallStack,
        console: &Console,
    ) -> Self {
        let frames = stack.frames(console);
        let line = frames
            .iter()
            .find_map(|frame| lines.containing(frame.place));
        let extension = line.as_ref().and_then(|line| line.path.extension());
        let is_in_c = extension.is_some_and(|extension| extension == "c" || extension == "h");
        Self {
            step,
            by_line: by_line && line.is_some(),
            is_in_c,
            origin: Level::of(stack, console),
            start: lines
                .current(stack, console)
                .map(|line| (frames[0].place, line)),
            level: None,
        }
    }

    pub(super) fn can_end(&self) -> bool {
        self.step != Step::Out || self.origin.calls > 1
    }

    /// Whether the step may end after this. It must be shown an unbroken run.
    pub(super) fn arrives(&mut self, lines: &LineStarts, seen: &Seen) -> bool {
        let is_single = !self.by_line && matches!(self.step, Step::In | Step::Back);
        if is_single || seen.step.event == Event::Jammed && self.step != Step::Back {
            return true;
        }
        let flow = seen.step.flow;
        let known = self
            .level
            .filter(|_| matches!(flow, Flow::Onward | Flow::Branch));
        let level = known.unwrap_or_else(|| Level::of(seen.stack, seen.console));
        self.level = Some(level);
        // The end of an interruption comes back to a place that had been reached already.
        let resumes = flow == Flow::ReturnFromInterrupt;
        if level.interrupts + usize::from(resumes) > self.origin.interrupts {
            return false;
        }
        let has_returned = level.calls < self.origin.calls;
        if has_returned && matches!(self.step, Step::In | Step::Over) {
            self.origin = level;
            self.start = None;
        }
        match self.step {
            Step::Out => has_returned,
            _ if !self.by_line => level.calls <= self.origin.calls,
            Step::Over | Step::Back if self.is_inside_call(level) => false,
            _ => self.starts_line(lines, seen),
        }
    }

    fn is_inside_call(&self, level: Level) -> bool {
        let has_jumped = level.jumped_to.is_some() && level.jumped_to != self.origin.jumped_to;
        level.calls + usize::from(self.is_in_c && has_jumped) > self.origin.calls
    }

    /// Going forwards, the line of the start counts only if a loop comes round to that very place.
    fn starts_line(&self, lines: &LineStarts, seen: &Seen) -> bool {
        let Some(line) = lines.beginning(seen.stack, seen.console) else {
            return false;
        };
        match &self.start {
            Some((place, start)) if self.step != Step::Back => {
                line != *start || seen.step.next == *place
            }
            _ => true,
        }
    }
}
