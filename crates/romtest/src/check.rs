//! Finding bugs in a running game, above all those that only show on a real console.
//!
//! # Adding a check
//!
//! 1. Add a variant to [`Kind`], in `check/kind.rs`. Its name in reports, `--allow` and the
//!    debugger's exception filters all come from that one line.
//! 2. Write the check in a file in `check/`; `cartridge.rs` is a short example. It looks at each
//!    step as a [`Seen`], and calls [`Findings::add`] with a message that says what happened and
//!    what to do about it.
//! 3. Give it a field in [`Watchers`], and call it from `observe_devices` (steps that use the PPU,
//!    the APU or the mapper), from `end_frame`, or, if it must see every instruction, from `observe`.
//! 4. In `tests/romtest/check*.rs`, test a program that has the bug and one that nearly has it.
//! 5. Add a row to the table of kinds in `docs/testing-reference.md`.

mod banks;
mod c_stack;
mod cartridge;
mod cpu;
mod finding;
mod hang;
mod kind;
mod pads;
mod power_on;
mod ppu;
mod shown;
mod sprite_zero;
mod sprites;
mod uninit;
mod usage;
mod watchers;
mod wild;

use std::num::NonZeroU8;

use nestegg::Console;

use crate::observe::{self, Executed};
use crate::{Cycles, Harness, InputScript};

pub use finding::Finding;
use finding::{Findings, Moment};
pub use kind::{Kind, UnknownKind};
use power_on::PowerOn;
pub use watchers::Watchers;

/// Runs a game and reports its bugs, as `nesrun check` does. [`Kind`] lists what it looks for.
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
    /// How many console frames a game frame is meant to take: 2 for a game that is designed to run
    /// at 30 frames a second. Only frames beyond these count as lag.
    pub frame_interval: NonZeroU8,
}

/// What a [`Check`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The faults, in order of time.
    pub findings: Vec<Finding>,
    /// The lag frames, as in [`Profile::lag_frames`](crate::Profile::lag_frames).
    pub lag_frames: Vec<u64>,
    /// The cycles that game frames used, as in [`Profile::busy`](crate::Profile::busy).
    pub busy: Cycles,
    /// The lowest address that the stack reached.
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
            frame_interval: NonZeroU8::MIN,
        }
    }

    /// Checks a copy of the game. The harness must not have run yet, because the checks assume that
    /// all RAM is still unwritten.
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
        let mut power_on = PowerOn::new(self, &console, 0);
        for frame in 0..self.frames {
            let input = self.input.at(frame);
            input.apply(&mut console);
            if observe::is_power_cycle(input) {
                power_on.compare_fills(frame, &mut watchers, &mut on_frame);
                power_on = PowerOn::new(self, &console, frame);
                watchers.power_cycle(&console);
            }
            nestegg_symbols::run_with(&mut console, &mut watchers);
            watchers.end_frame(&console);
            on_frame(frame + 1);
        }
        power_on.compare_fills(self.frames, &mut watchers, &mut on_frame);
        watchers.finish()
    }

    /// Returns the checks alone, for use with a console that you run yourself. `frames` and `input`
    /// are ignored. The harness must not have run yet.
    pub fn watchers(&self, harness: &Harness) -> Watchers {
        Watchers::new(self, harness)
    }
}
