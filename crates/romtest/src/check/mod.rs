//! Finding what works in a forgiving emulator and breaks on a console.

mod board;
mod cpu;
mod finding;
mod pads;
mod power_on;
mod ppu;
mod uninit;

use nestegg::{Access, Console};

use crate::observe::{self, Executed};
use crate::waiting::Waiting;
use crate::{Harness, InputScript};

pub use finding::{Finding, Kind, UnknownKind};
use finding::{Findings, Moment};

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
    /// The lowest address that was pushed to.
    pub lowest_stack: u16,
}

/// One step, as each check sees it.
#[derive(Clone, Copy)]
struct Seen<'a> {
    console: &'a Console,
    step: &'a Executed,
    frame: u64,
}

impl Seen<'_> {
    fn at(self, access: &Access) -> Moment {
        Moment {
            frame: self.frame,
            scanline: access.scanline,
            cycle: access.cycle,
            place: self.step.place,
        }
    }

    fn at_end(self) -> Moment {
        self.at(self.step.accesses.last().expect("every step takes a cycle"))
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
        let mut findings = Findings::new(harness.symbols(), &self.allow);
        let mut uninit = uninit::Uninit::new(&console);
        let mut cpu = cpu::CpuCheck::new(self.stack_floor);
        let mut pads = pads::Pads::default();
        let mut board = board::Board::new(&console);
        let mut waiting = Waiting::new(&console);
        let mut lag_frames = Vec::new();

        for frame in 0..self.frames {
            self.input.at(frame).apply(&mut console);
            observe::run_frame(&mut console, |console, step| {
                let seen = Seen {
                    console,
                    step,
                    frame,
                };
                uninit.observe(seen);
                cpu.observe(seen, &mut findings);
                waiting.observe(console, step);
                if step.accesses.iter().any(is_to_device) {
                    ppu::observe(seen, &mut findings);
                    pads.observe(seen, &mut findings);
                    board.observe(seen, &mut findings);
                }
            });
            if waiting.end_frame(&console).lagged {
                lag_frames.push(frame);
            }
            on_frame(frame + 1);
        }

        pads.finish(&mut findings);
        uninit.finish(&mut findings);
        if !self.allow.contains(&Kind::PowerOnRam) {
            power_on::compare_fills(
                self,
                harness.console(),
                &uninit,
                &mut findings,
                &mut on_frame,
            );
        }
        Report {
            findings: findings.in_order_of_time(),
            lag_frames,
            lowest_stack: cpu.lowest_stack(),
        }
    }
}

/// Whether an access is to anything but RAM, and more than a read of ROM. Few are.
fn is_to_device(access: &Access) -> bool {
    match access.address {
        ..0x2000 => false,
        0x2000..0x4020 => true,
        _ => access.kind == nestegg::AccessKind::Write,
    }
}
