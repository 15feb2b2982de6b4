//! Where the cycles go.

mod calls;
mod report;

use std::collections::BTreeMap;
use std::num::NonZeroU8;
use std::ops::ControlFlow;

use nestegg::{AccessKind, Console};

use crate::observe::{self, Executed, Onlooker, is_drawn, register, rendering_is_on, unmirrored};
use crate::waiting::{GameFrames, Waiting};
use crate::{Harness, Input};

use calls::Calls;
pub use report::{Cycles, Profile, Routine};

/// Runs a game frame by frame and counts the cycles of each routine, as `nesrun profile` does.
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
    game_frames: GameFrames,
    /// The first console frame whose cycles have not yet been added to the routines.
    uncounted_from: u64,
    /// The longest use of a vblank since then.
    vblank: Cycles,
    /// Until [`finish`](Self::finish) sorts them, its routines are in the same order as `Calls`'.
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
            game_frames: GameFrames::new(NonZeroU8::MIN),
            uncounted_from: 0,
            vblank: Cycles::default(),
            profile: Profile::default(),
        }
    }

    /// Sets how many console frames a game frame is meant to take: 2 for a game that is designed to
    /// run at 30 frames a second. Only frames beyond these count as lag. The default is 1.
    pub fn set_frame_interval(&mut self, frames: NonZeroU8) {
        self.game_frames.interval = frames;
    }

    /// Runs and measures one console frame.
    pub fn run_frame(&mut self, input: impl Into<Input>) {
        let input = input.into();
        input.apply(&mut self.console);
        if observe::is_power_cycle(input) {
            self.meter.waiting = Waiting::new(&self.console);
            self.meter.vblank_used_until = 0;
        }
        let start = self.console.cycles();
        nestegg_symbols::run_with(&mut self.console, &mut self.meter);
        let vblank_used = self.meter.vblank_used_until.saturating_sub(start);

        let pace = self.meter.waiting.end_frame(&self.console);
        self.profile.frames += 1;
        self.profile.cycles += self.console.cycles() - start;
        if pace.shown {
            self.profile.shown_frames += 1;
            self.vblank.add_frame(self.frame, vblank_used);
        }
        let game_frame_ended = self.game_frames.add(self.frame, &pace);
        self.frame += 1;
        if game_frame_ended {
            self.count_game_frame();
        }
    }

    /// Adds the cycles since the last call to the profile, as those of one game frame.
    fn count_game_frame(&mut self) {
        let first_frame = std::mem::replace(&mut self.uncounted_from, self.frame);
        let vblank = std::mem::take(&mut self.vblank);
        self.profile
            .vblank
            .add_frame(vblank.worst_frame, vblank.worst);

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
            routines[routine].own.add_frame(first_frame, own);
            routines[routine]
                .inclusive
                .add_frame(first_frame, inclusive);
        }
    }

    /// Discards the measurements so far, to leave out start-up and menus. Frames keep their numbers.
    pub fn start_over(&mut self) {
        self.count_game_frame();
        self.game_frames.take_totals();
        self.profile = Profile::default();
        for path in &mut self.meter.calls.paths {
            (path.calls, path.cycles) = (0, 0);
        }
    }

    /// Ends the run and returns the results.
    pub fn finish(mut self) -> Profile {
        self.count_game_frame();
        let game_frames = self.game_frames.take_totals();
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

        profile.game_frames = game_frames.count;
        profile.busy = game_frames.busy;
        profile.lag_frames = game_frames.lag_frames;
        let region = console.region();
        let interval = f64::from(self.game_frames.interval.get());
        profile.frame_length = (interval * observe::cycles_per_frame(region)).ceil() as u64;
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
        (_, PPU_DATA) | (AccessKind::Write, OAM_DATA) => rendering_is_on(console),
        _ if fills_oam && rendering_is_on(console) => true,
        (AccessKind::Write, PPU_CTRL | PPU_SCROLL | PPU_ADDR) => {
            let (line, _) = console.beam();
            line >= console.region().vblank_line()
                && !(is_drawn(line, console) && rendering_is_on(console))
        }
        _ => false,
    }
}
