//! Finding what works in a forgiving emulator and breaks on a console, and what breaks anywhere.

mod banks;
mod board;
mod c_stack;
mod cpu;
mod finding;
mod hang;
mod kind;
mod pads;
mod power_on;
mod ppu;
mod shown;
mod uninit;
mod usage;
mod watchers;
mod wild;

use nestegg::Console;

use crate::observe::{self, Executed};
use crate::{Cycles, Harness, InputScript};

pub use finding::Finding;
use finding::{Findings, Moment};
pub use kind::{Kind, UnknownKind};
pub use watchers::Watchers;

/// A run to check.
///
/// ```no_run
/// use nestegg_romtest::{Check, Harness};
///
/// let mut check = Check::new(3000);
/// check.input.play_randomly(1, 0..3000);
/// let report = check.run(&Harness::open("game.nes")?);
/// assert_eq!(report.findings, []);
/// # Ok::<(), nestegg_romtest::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Check {
    /// How many frames to run.
    pub frames: u64,
    /// What the players do.
    pub input: InputScript,
    /// The lowest address that the stack may write, if it shares its page with variables.
    pub stack_floor: Option<u16>,
    /// The kinds not to report.
    pub allow: Vec<Kind>,
}

/// What a [`Check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The faults, in order of time.
    pub findings: Vec<Finding>,
    /// The frames that were shown, and at whose end the CPU was working rather than waiting.
    pub lag_frames: Vec<u64>,
    /// The cycles outside wait loops, in the frames that were shown.
    pub busy: Cycles,
    /// The lowest address that was pushed to.
    pub lowest_stack: u16,
}

/// One step, as each check sees it.
struct Seen<'a> {
    console: &'a Console,
    step: &'a Executed<'a>,
    frame: u64,
}

impl Seen<'_> {
    /// When the cycle with this index in the step's `bus` ended.
    fn cycle_of(&self, index: usize) -> u64 {
        self.console.cycles() - self.step.age_of(index)
    }

    #[inline(never)]
    fn at(&self, index: usize) -> Moment {
        Moment {
            frame: self.frame,
            scanline: observe::scanline_of(self.step, index, self.console),
            cycle: self.cycle_of(index),
            place: self.step.place,
        }
    }

    fn at_end(&self) -> Moment {
        self.at(self.step.bus.len() - 1)
    }
}

impl Check {
    /// A run of this many frames with no input, in which every kind is reported.
    pub fn new(frames: u64) -> Self {
        Self {
            frames,
            input: InputScript::default(),
            stack_floor: None,
            allow: Vec::new(),
        }
    }

    /// Runs a copy of the harness, which must not have run yet: all its RAM counts as unwritten.
    pub fn run(&self, harness: &Harness) -> Report {
        self.run_with_progress(harness, |_| ())
    }

    /// As [`run`](Self::run), telling `on_frame` how many frames are done. The count starts over
    /// if the run has to be repeated with other contents in RAM.
    pub fn run_with_progress(&self, harness: &Harness, mut on_frame: impl FnMut(u64)) -> Report {
        let mut console = harness.console().clone();
        console.set_video_enabled(false);
        console.set_audio_enabled(false);
        let mut watchers = self.watchers(harness);
        for frame in 0..self.frames {
            self.input.at(frame).apply(&mut console);
            nestegg_symbols::run_with(&mut console, &mut watchers);
            watchers.end_frame(&console);
            on_frame(frame + 1);
        }
        if watchers.findings.wants(Kind::PowerOnRam) && !watchers.is_lost {
            let Watchers {
                uninit, findings, ..
            } = &mut watchers;
            power_on::compare_fills(self, harness.console(), uninit, findings, &mut on_frame);
        }
        watchers.finish()
    }

    /// The checks by themselves, to run beside a console that you drive. `frames` and `input` play
    /// no part. The harness must not have run yet.
    pub fn watchers(&self, harness: &Harness) -> Watchers {
        Watchers::new(self, harness)
    }
}
