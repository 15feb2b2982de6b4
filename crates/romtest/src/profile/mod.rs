//! Where the cycles go.

mod calls;
mod report;

use std::collections::BTreeMap;

use nestegg::{AccessKind, Console};

use crate::observe::{self, Executed, picture_is_on, register, unmirrored};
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
    calls: Calls,
    waiting: Waiting,
    frame: u64,
    /// Its routines are in the order of `calls.routines` until the end.
    profile: Profile,
}

impl Profiler {
    /// Starts from a copy of the harness.
    pub fn new(harness: &Harness) -> Self {
        Self {
            console: harness.console().clone(),
            calls: Calls::new(harness.symbols().clone()),
            waiting: Waiting::new(harness.console()),
            frame: 0,
            profile: Profile::default(),
        }
    }

    /// Runs and measures one frame.
    pub fn run_frame(&mut self, input: impl Into<Input>) {
        input.into().apply(&mut self.console);
        let start = self.console.cycles();
        let mut vblank_used = 0;
        observe::run_frame(&mut self.console, |console, step| {
            self.calls.observe(console, step);
            self.waiting.observe(console, step);
            if needs_vblank(console, step) {
                vblank_used = console.cycles() - start;
            }
        });

        let (frame, profile) = (self.frame, &mut self.profile);
        let cycles = self.console.cycles() - start;
        let pace = self.waiting.end_frame(&self.console);
        profile.frames += 1;
        profile.cycles += cycles;
        if pace.shown {
            profile.shown_frames += 1;
            profile
                .busy
                .add_frame(frame, cycles.saturating_sub(pace.waited_cycles));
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
        for (path, cycles) in self.calls.end_frame() {
            let mut chain: Vec<usize> = self.calls.chain(path).collect();
            spent.entry(chain[0]).or_default().0 += cycles;
            // A routine that calls itself includes these cycles only once.
            chain.sort_unstable();
            chain.dedup();
            for routine in chain {
                spent.entry(routine).or_default().1 += cycles;
            }
        }
        let routines = &mut self.profile.routines;
        routines.resize_with(self.calls.routines.len(), Routine::default);
        for (routine, (own, inclusive)) in spent {
            routines[routine].own.add_frame(self.frame, own);
            routines[routine].inclusive.add_frame(self.frame, inclusive);
        }
    }

    /// Forgets what has been measured, such as start-up and menus. Frames keep their numbers.
    pub fn start_over(&mut self) {
        self.profile = Profile::default();
        for path in &mut self.calls.paths {
            (path.calls, path.cycles) = (0, 0);
        }
    }

    /// The results.
    pub fn finish(self) -> Profile {
        let Self {
            calls,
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
                let name = |routine: usize| profile.routines[routine].name.as_str();
                let mut names: Vec<&str> = calls.chain(index).map(name).collect();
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
        let frame_length = region.cpu_hz() / region.frame_rate();
        let vblank_lines = region.scanlines() - 1 - region.vblank_line();
        profile.frame_length = frame_length.ceil() as u64;
        profile.vblank_length =
            (frame_length * f64::from(vblank_lines) / f64::from(region.scanlines())) as u64;
        profile
    }
}

/// Whether a step did what must be done in vblank, on time or late. Setting the scroll after
/// vblank is not late: it splits the screen.
fn needs_vblank(console: &Console, step: &Executed) -> bool {
    use register::{OAM_DATA, PPU_ADDR, PPU_CTRL, PPU_DATA, PPU_SCROLL};
    step.accesses
        .iter()
        .any(|access| match (access.kind, unmirrored(access.address)) {
            (AccessKind::OamDmaWrite, _) | (_, PPU_DATA) | (AccessKind::Write, OAM_DATA) => {
                picture_is_on(console)
            }
            (AccessKind::Write, PPU_CTRL | PPU_SCROLL | PPU_ADDR) => {
                access.scanline >= console.region().vblank_line()
                    && !step.during_render(console, access)
            }
            _ => false,
        })
}
