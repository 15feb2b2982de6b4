//! `--record`: an input script that a headless run replays exactly.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use nestegg::RamFill;

use super::session::Session;
use super::storage;
use crate::cli::RunArgs;
use crate::files;

#[derive(Debug)]
pub(super) struct Recording {
    path: PathBuf,
    /// What a replay needs in order to start as this play did.
    options: String,
}

impl Recording {
    /// Play that starts from a saved game or a state needs that start kept beside the script.
    pub(super) fn start(path: &Path, session: &Session, args: &RunArgs) -> Result<Self> {
        let console = &session.console;
        let mut options = format!("--region {}", console.region()).to_lowercase();
        if args.machine.no_warm_up {
            options.push_str(" --no-warm-up");
        }
        let has_saved_game = console.cartridge().save_data() != session.game.cartridge.save_data();
        if has_saved_game || args.load_state.is_some() || args.machine.ram_fill != RamFill::Zeros {
            let state = storage::with_ending(path, ".state");
            files::write(&state, console.save_state())?;
            write!(options, " --load-state {}", quoted(&state))?;
        }
        Ok(Self {
            path: path.to_owned(),
            options,
        })
    }

    pub(super) fn finish(&self, session: &Session) -> Result<()> {
        let (frames, inputs) = (session.history.frame(), session.history.inputs());
        let (options, script) = (&self.options, quoted(&self.path));
        let replay = format!("nesrun GAME --headless --frames {frames} {options} --input {script}");
        files::write(&self.path, format!("# {replay}\n{inputs}"))
    }
}

/// For a shell, and on one line whatever the name holds.
fn quoted(path: &Path) -> String {
    let name = path.to_string_lossy().replace(char::is_control, "?");
    format!("'{}'", name.replace('\'', r"'\''"))
}
