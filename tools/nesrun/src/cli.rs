//! The command line.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::error::{ContextKind, ErrorKind};
use clap::{Args, CommandFactory, Parser, Subcommand};
use nestegg::{Console, StateError};
use nestegg_romtest::InputScript;

use crate::game::{self, GameArgs, MachineArgs};
use crate::inspect::InspectArgs;
use crate::outputs::OutputArgs;
use crate::{files, romtest};

const EXAMPLES: &str = "\
Examples:
  nesrun game.nes                 play; F1 lists the keys
  nesrun --demo eggs              play a built-in game
  nesrun game.nes --watch         play, and reload whenever the ROM is rebuilt
  nesrun game.nes --record a.in   write what you press as an input script
  nesrun game.nes --headless --frames 600 --input a.in --screenshot end.png --dump ram=ram.bin
  nesrun check game.nes           find what would break on a console
  nesrun info game.nes            show what the header says

Exit code: 0 on success, 1 on a bad input or a failed check, 2 on bad usage.";

/// Play an NES game in a window, or run it without one.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) run: RunArgs,
}

impl Cli {
    /// As `parse`, which takes a second word for a subcommand and would say so.
    pub(crate) fn from_command_line() -> Self {
        Self::try_parse().unwrap_or_else(|error| match error.get(ContextKind::InvalidSubcommand) {
            Some(word) if error.kind() == ErrorKind::ArgumentConflict => {
                let message = format!(
                    "unexpected '{word}'; quote a file name that has spaces, and put a command \
                     such as test, check, profile or info first"
                );
                Self::command()
                    .error(ErrorKind::UnknownArgument, message)
                    .exit()
            }
            _ => error.exit(),
        })
    }
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Run test files: hold buttons, call routines, expect values and screens
    Test(romtest::test::TestArgs),
    /// Find what works in a forgiving emulator and breaks on a console
    Check(romtest::check::CheckArgs),
    /// Count a game's cycles by routine, and its lag frames
    Profile(romtest::profile::ProfileArgs),
    /// Show a ROM's board, sizes, region and hash
    Info(GameArgs),
    /// Print the player's keys and other settings, as a settings file
    #[cfg(feature = "window")]
    Settings {
        /// Read this file instead of the one in your config folder
        file: Option<PathBuf>,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(nesrun completions bash)")]
    Completions { shell: clap_complete::Shell },
}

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
    /// Play an input script: lines of `FRAME PAD1 [PAD2]`, such as `120 right+a`
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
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
    /// The rules of usage that depend on an option's value.
    pub(crate) fn check(&self) -> Result<(), clap::Error> {
        if self.no_video && self.outputs.dumps_frame() {
            let message = "--dump frame needs the picture; leave out --no-video";
            return Err(Cli::command().error(ErrorKind::ArgumentConflict, message));
        }
        Ok(())
    }

    /// Checks every file that the run was asked to write.
    pub(crate) fn check_destinations(&self) -> Result<()> {
        let mut sources = game::sources(self.game.path.as_deref(), self.inspect.symbols.as_deref());
        sources.extend([&self.input, &self.palette].into_iter().flatten().cloned());
        let paths = self.outputs.paths();
        #[cfg(feature = "window")]
        let paths = paths.chain(self.window.record.as_deref());
        for path in paths {
            files::check_destination(path, &sources)?;
        }
        Ok(())
    }

    /// The script of `--input`, or one that presses nothing.
    pub(crate) fn script(&self) -> Result<InputScript> {
        let script = self.input.as_ref().map(InputScript::open).transpose()?;
        Ok(script.unwrap_or_default())
    }
}

/// Puts the console in the state that a file holds. On failure it is unchanged.
pub(crate) fn load_state(console: &mut Console, path: &Path) -> Result<()> {
    files::parse(path, 64 << 20, |file| match console.load_state(file) {
        Err(error @ StateError::OtherRegion { .. }) => bail!("{error}; choose with --region"),
        loaded => Ok(loaded?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_options_are_consistent() {
        Cli::command().debug_assert();
    }
}
