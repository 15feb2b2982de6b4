//! The commands for homebrew authors, over `nestegg-romtest`.

pub(crate) mod check;
pub(crate) mod profile;
pub(crate) mod test;

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroU8;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::TypedValueParser;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use nestegg_files::{Kind, Plan};
use nestegg_romtest::{Cycles, Harness, InputScript};

use crate::game::{self, GameArgs, MachineArgs};

/// The frames that `check` and `profile` run after the input script, by default: one minute.
const DEFAULT_FRAMES: u64 = 3600;
/// Nearly two days of play. The random player's script for them is made in advance.
const MAX_FRAMES: u64 = 10_000_000;

/// A game, its symbols and its input.
#[derive(Debug, Args)]
pub(crate) struct SessionArgs {
    #[command(flatten)]
    pub(crate) game: GameArgs,
    /// How many frames to run [default: the length of the input script plus 3600]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_FRAMES))]
    frames: Option<u64>,
    /// Play a movie (.fm2, .bk2, .r08) or an input script: lines such as `120 right+a`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Press random buttons, after the input script if there is one. The same seed gives the same presses
    #[arg(long, value_name = "SEED")]
    random: Option<u64>,
    /// A .dbg, .elf, .mlb, .lbl, .fns or .nl file of symbols [default: the one beside GAME]
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Allow an output to overwrite a file of another type
    #[arg(long)]
    force: bool,
}

/// Limits on how slow the game may be.
#[derive(Debug, Args)]
struct BudgetArgs {
    /// Fail if the game misses vblank more than N times with rendering on
    #[arg(long, value_name = "N")]
    max_lag_frames: Option<usize>,
    /// Fail if one pass of the main loop uses more than N CPU cycles (a frame is 29780; PAL 33247).
    /// Waiting for a sprite 0 hit or an IRQ counts, but waiting for vblank and loading do not
    #[arg(long, value_name = "N")]
    max_cycles: Option<u64>,
    /// How many frames one pass of the main loop may take without lag: 2 for a 30 fps game
    #[arg(long, value_name = "N", default_value_t = NonZeroU8::MIN)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..).try_map(NonZeroU8::try_from))]
    frame_interval: NonZeroU8,
}

impl BudgetArgs {
    /// A line for each limit that the run went over.
    fn overruns(&self, lag_frames: &[u64], busy: Cycles) -> Vec<String> {
        let mut lines = Vec::new();
        let has_limit = self.max_lag_frames.is_some() || self.max_cycles.is_some();
        if has_limit && busy.total == 0 {
            lines.push(
                "limits: no game frame was measured, because rendering was never on for a whole \
                 frame; run more frames, or start the game with --input"
                    .to_owned(),
            );
        }
        if let Some(limit) = self.max_lag_frames
            && lag_frames.len() > limit
        {
            lines.push(format!(
                "lag: frame {}: the game missed vblank; lag frames: {}, expected at most {limit}",
                lag_frames[0],
                lag_frames.len()
            ));
        }
        if let Some(limit) = self.max_cycles
            && busy.worst > limit
        {
            lines.push(format!(
                "cycles: frame {}: one game frame used {} cycles; expected at most {limit}",
                busy.worst_frame, busy.worst
            ));
        }
        lines
    }
}

struct Session {
    /// The ROM's file name.
    name: String,
    harness: Harness,
    input: InputScript,
    frames: u64,
}

impl SessionArgs {
    fn open(&self, machine: &MachineArgs) -> Result<Session> {
        let origin = self.game.origin();
        let game = origin.open_and_warn()?;
        let symbols = origin.symbols(self.symbols.as_deref())?;
        let mut input = self
            .input
            .as_deref()
            .map(InputScript::open)
            .transpose()?
            .unwrap_or_default();
        let scripted = input.last_frame().map_or(0, |last| last.saturating_add(1));
        let frames = self
            .frames
            .unwrap_or(scripted.saturating_add(DEFAULT_FRAMES));
        ensure!(
            frames <= MAX_FRAMES,
            "the input script runs past the limit of {MAX_FRAMES} frames; pass --frames"
        );
        if let Some(seed) = self.random {
            input.play_randomly(seed, scripted..frames);
        }
        let mut setup = machine.setup();
        input.settle(&mut setup);
        ensure!(
            setup.overclock.unwrap_or(0) == 0,
            "`check` and `profile` judge a game by a real console's timing, so they can't be \
             overclocked; pass --overclock off"
        );
        let mut console = game.power_on(&setup);
        game::start_script(&input, &mut console);
        let harness = Harness::with_console(console, symbols);
        Ok(Session {
            name: game.name().to_owned(),
            harness,
            input,
            frames,
        })
    }

    /// Refuses, before the run, any of these files that it may not write.
    fn check_outputs(&self, outputs: &[(&Option<PathBuf>, Kind)]) -> Result<()> {
        let mut plan = Plan::new(self.force);
        plan.inputs(self.game.inputs(self.symbols.as_deref()));
        plan.inputs(&self.input);
        for &(path, kind) in outputs {
            path.iter().try_for_each(|path| plan.output(path, kind))?;
        }
        Ok(())
    }
}

/// A bar on standard error if that is a terminal. It goes when it is dropped.
fn progress(count: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} {msg}, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(count), ProgressDrawTarget::stderr_with_hz(5))
        .with_style(style.expect("the template is valid"))
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// Prints results. A reader that stops early, as `head` does, must not turn a failure's exit code
/// into success, so a closed pipe is no error here.
fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match lines
        .into_iter()
        .try_for_each(|line| writeln!(out, "{line}"))
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Prints to standard error, so that standard output holds only the results.
fn remark(text: impl Display) {
    let _ = writeln!(io::stderr(), "{text}");
}
