//! The options of a run, and the files that they name.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clap::error::ErrorKind;
use nestegg::Console;
use nestegg_files::{Draft, Plan};
use nestegg_play::InputScript;

use crate::game::{GameArgs, MachineArgs};
use crate::inspect::InspectArgs;
use crate::kinds;
use crate::outputs::OutputArgs;

/// A run of one game, with or without a window.
#[derive(Debug, Args)]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub(crate) game: GameArgs,
    /// Run at full speed with no window or sound device, touching only the files given
    #[arg(long, requires = "frames")]
    pub(crate) headless: bool,
    /// Stop after this many frames
    #[arg(long, value_name = "N")]
    pub(crate) frames: Option<u64>,
    /// Play a movie (.fm2, .bk2, .r08) or an input script: lines such as `120 right+a`
    #[arg(long, value_name = "FILE")]
    pub(crate) input: Option<PathBuf>,
    /// Start from a saved state
    #[arg(long, value_name = "FILE")]
    pub(crate) load_state: Option<PathBuf>,
    /// Take the colours from a .pal file
    #[arg(long, value_name = "FILE")]
    pub(crate) palette: Option<PathBuf>,
    /// Draw no picture, for speed; the game runs the same
    #[arg(long, requires = "headless", conflicts_with = "screenshot")]
    pub(crate) no_video: bool,
    /// Mix no sound; the game runs the same
    #[arg(long, conflicts_with = "wav")]
    pub(crate) no_audio: bool,
    #[command(flatten)]
    pub(crate) machine: MachineArgs,
    #[command(flatten)]
    pub(crate) outputs: OutputArgs,
    #[command(flatten)]
    pub(crate) inspect: InspectArgs,
    #[cfg(feature = "window")]
    #[command(flatten)]
    pub(crate) window: WindowArgs,
}

#[cfg(feature = "window")]
#[derive(Debug, Args)]
#[command(next_help_heading = "In the window")]
#[group(conflicts_with = "headless")]
pub(crate) struct WindowArgs {
    /// Start in full screen
    #[arg(long)]
    pub(crate) fullscreen: bool,
    /// Hide a game's own input lag by running up to 4 frames ahead; auto measures the lag
    #[arg(long, value_name = "N|auto")]
    pub(crate) run_ahead: Option<nestegg_play::RunAhead>,
    /// Write the play as an input script
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    /// Start again whenever the ROM is rebuilt
    #[arg(long, conflicts_with_all = ["demo", "record"])]
    pub(crate) watch: bool,
    /// Read this settings file instead of the one in your config folder
    #[arg(long, value_name = "FILE")]
    pub(crate) settings: Option<PathBuf>,
}

impl RunArgs {
    /// The rules of usage that clap cannot state.
    pub(crate) fn bad_usage(&self) -> Option<(ErrorKind, &'static str)> {
        if self.no_video && self.outputs.dumps_frame() {
            let message = "--dump frame needs the picture; leave out --no-video";
            Some((ErrorKind::ArgumentConflict, message))
        } else if !self.game.is_given() && self.needs_game() {
            let message = "these options need a GAME, or --demo NAME";
            Some((ErrorKind::MissingRequiredArgument, message))
        } else {
            None
        }
    }

    /// Whether the options are about one game, so that it can't be left to the menu.
    pub(crate) fn needs_game(&self) -> bool {
        self.is_scripted() || self.inspect.has_overlay() || self.game.changes.patch.is_some()
    }

    /// Whether the options say how the run starts, goes or ends, so that it is not a player's own.
    pub(crate) fn is_scripted(&self) -> bool {
        #[cfg(feature = "window")]
        if self.window.watch || self.window.record.is_some() {
            return true;
        }
        let has_start = self.input.is_some() || self.load_state.is_some();
        has_start || self.frames.is_some() || !self.outputs.is_empty()
    }

    /// Refuses, before the run, any file that it may not write. `also_read` are the host's own.
    pub(crate) fn check_outputs(&self, console: &Console, also_read: &[PathBuf]) -> Result<()> {
        let mut plan = Plan::new(self.outputs.force);
        plan.inputs(self.game.inputs(self.inspect.symbols.as_deref()));
        plan.inputs(self.input.iter().chain(&self.palette).chain(also_read));
        let add = |plan: &mut Plan, path: &Path, kind| {
            plan.output(path, kind).and_then(|()| Draft::try_out(path))
        };
        // A state may take the place of the one that the run starts from.
        let start = self.record().map(kinds::start_of_recording);
        for state in [&self.outputs.save_state, &start].into_iter().flatten() {
            add(&mut plan, state, kinds::STATE)?;
        }
        plan.inputs(&self.load_state);
        if let Some(script) = self.record() {
            add(&mut plan, script, kinds::RECORDING)?;
        }
        for (path, kind) in self.outputs.all_but_the_state(console) {
            add(&mut plan, path, kind)?;
        }
        Ok(())
    }

    #[cfg_attr(not(feature = "window"), expect(clippy::unused_self))]
    fn record(&self) -> Option<&Path> {
        #[cfg(feature = "window")]
        return self.window.record.as_deref();
        #[cfg(not(feature = "window"))]
        None
    }

    /// The script of `--input`, or one that presses nothing.
    pub(crate) fn script(&self) -> Result<InputScript> {
        let script = self.input.as_ref().map(InputScript::open).transpose()?;
        Ok(script.unwrap_or_default())
    }
}
