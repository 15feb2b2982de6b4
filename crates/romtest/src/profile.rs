//! Where the cycles go.

mod calls;
mod report;

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use nestegg::{AccessKind, Console};

use crate::observe::{self, Executed, Onlooker, is_drawn, picture_is_on, register, unmirrored};
use crate::waiting::Waiting;
use crate::{Harness, Input};

use calls::Calls;
pub use report::{Cycles, Profile, Routine};

/// Runs a program frame by frame, and counts its cycles by routine.
///
/// ```no_run
/// use nestegg_romtest::{Harness, Input, Profiler};
///
/// let mut profiler = Profiler::new(&Harness::open("game.nes")?);
/// for _ in 0..600 {
///     profiler.run_frame(Input::default());
/// }
/// let profile = profiler.finish();
/// assert!(profile.vblank.worst < profile.vblank_length, "{profile}");
/// # Ok::<(), nestegg_romtest::Error>(())
/// ```
#[derive(Debug)]
pub struct Profiler {
    console: Console,
    meter: Meter,
    frame: u64,
    /// Its routines are in the order of the calls' own until the end.
    profile: Profile,
}

/// What looks at each step.
#[derive(Debug)]
struct Meter {
    calls: Calls,
    waiting: Waiting,
    /// When the PPU was last given something that needs vblank.
    vblank_used_until: u64,
}

impl Onlooker for Meter {
    #[inline]
    fn step(&mut self, console: &Console, step: &Executed) -> ControlFlow<()> {
        self.calls.observe(console, step);
        self.waiting.observe(console, step);
        if step.reaches_devices() && needs_vblank(console, step) {
            self.vblank_used_until = console.cycles();
        }
        ControlFlow::Continue(())
    }

    fn skip(&mut self, turn: u64, cycles: u64) -> bool {
        let skips = self.calls.has_stayed(turn) && self.waiting.skip(turn, cycles);
        self.calls.stay(if skips { cycles } else { 0 });
        skips
    }
}

impl Profiler {
    /// Starts from a copy of the harness.
    pub fn new(harness: &Harness) -> Self {
        let mut console = harness.console().clone();
        console.set_video_enabled(false);
        console.set_audio_enabled(false);
        let meter = Meter {
            calls: Calls::new(harness.symbols(), &console),
            waiting: Waiting::new(&console),
            vblank_used_until: 0,
        };
        Self {
            console,
            meter,
            frame: 0,
            profile: Profile::default(),
        }
    }

    /// Runs and measures one frame.
    pub fn run_frame(&mut self, input: impl Into<Input>) {
        input.into().apply(&mut self.console);
        let start = self.console.cycles();
        nestegg_symbols::run_with(&mut self.console, &mut self.meter);
        let vblank_used = self.meter.vblank_used_until.saturating_sub(start);

        let (frame, profile) = (self.frame, &mut self.profile);
        let cycles = self.console.cycles() - start;
        let pace = self.meter.waiting.end_frame(&self.console);
        profile.frames += 1;
        profile.cycles += cycles;
        if pace.shown {
            profile.shown_frames += 1;
            profile.busy.add_frame(frame, pace.busy_cycles);
            profile.vblank.add_frame(frame, vblank_used);
        }
        if pace.lagged {
            profile.lag_frames.push(frame);
        }
        self.count_routines();
        self.frame += 1;
    }

    fn count_routines(&mut self) {
        let mut spent = BTreeMap::<usize, (u64, u64)>::new();
        for (path, cycles) in self.meter.calls.end_frame() {
            let mut chain: Vec<usize> = self.meter.calls.chain(path).collect();
            spent.entry(chain[0]).or_default().0 += cycles;
            // A routine that calls itself includes these cycles only once.
            chain.sort_unstable();
            chain.dedup();
            for routine in chain {
                spent.entry(routine).or_default().1 += cycles;
            }
        }
        let routines = &mut self.profile.routines;
        routines.resize_with(self.meter.calls.routines.len(), Routine::default);
        for (routine, (own, inclusive)) in spent {
            routines[routine].own.add_frame(self.frame, own);
            routines[routine].inclusive.add_frame(self.frame, inclusive);
        }
    }

    /// Forgets what has been measured, such as start-up and menus. Frames keep their numbers.
    pub fn start_over(&mut self) {
        self.profile = Profile::default();
        for path in &mut self.meter.calls.paths {
            (path.calls, path.cycles) = (0, 0);
        }
    }

    /// The results.
    pub fn finish(self) -> Profile {
        let Self {
            meter: Meter { calls, .. },
            mut profile,
            console,
            ..
        } = self;
        profile
            .routines
            .resize_with(calls.routines.len(), Routine::default);
        for (index, routine) in profile.routines.iter_mut().enumerate() {
            routine.name = calls.name(index, &console);
        }
        let mut stacks = Vec::new();
        for (index, path) in calls.paths.iter().enumerate() {
            profile.routines[path.routine].calls += path.calls;
            if path.cycles > 0 {
                // In a folded stack, `;` stands between routines.
                let name = |routine: usize| profile.routines[routine].name.replace(';', ":");
                let mut names: Vec<String> = calls.chain(index).map(name).collect();
                names.reverse();
                stacks.push(format!("{} {}\n", names.join(";"), path.cycles));
            }
        }
        stacks.sort();
        profile.folded = stacks.concat();
        profile
            .routines
            .retain(|routine| routine.inclusive.total > 0);
        profile
            .routines
            .sort_by_key(|routine| std::cmp::Reverse(routine.own.total));

        let region = console.region();
        profile.frame_length = observe::cycles_per_frame(region).ceil() as u64;
        profile.vblank_length = observe::cycles_per_vblank(region) as u64;
        profile
    }
}

/// Whether a step did what must be done in vblank, on time or late. Setting the scroll after
/// vblank is not late: it splits the screen.
fn needs_vblank(console: &Console, step: &Executed) -> bool {
    use register::{OAM_DATA, PPU_ADDR, PPU_CTRL, PPU_DATA, PPU_SCROLL};
    let last = step.last();
    let fills_oam = step
        .bus
        .iter()
        .any(|cycle| cycle.kind == AccessKind::OamDmaWrite);
    match (last.kind, unmirrored(last.address)) {
        (_, PPU_DATA) | (AccessKind::Write, OAM_DATA) => picture_is_on(console),
        _ if fills_oam && picture_is_on(console) => true,
        (AccessKind::Write, PPU_CTRL | PPU_SCROLL | PPU_ADDR) => {
            let (line, _) = console.beam();
            line >= console.region().vblank_line()
                && !(is_drawn(line, console) && picture_is_on(console))
        }
        _ => false,
    }
}
