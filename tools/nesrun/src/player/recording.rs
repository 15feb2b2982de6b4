//! `--record`: an input script that a headless run replays exactly.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use nestegg::{Devices, RamFill};
use nestegg_files::Draft;
use nestegg_play::{DeviceChoice, Session};

use super::playing::Playing;
use crate::kinds::{RECORDING_MARK, start_of_recording};
use crate::run_args::RunArgs;

#[derive(Debug)]
pub(super) struct Recording {
    path: PathBuf,
    /// What a replay needs in order to start as this play did.
    options: String,
    /// Nothing, if this play had two pads and so does the game.
    devices: DeviceChoice,
    /// The first state, if power-on alone would not give it.
    start: Option<Vec<u8>>,
}

impl Recording {
    pub(super) fn start(path: &Path, playing: &Playing, args: &RunArgs) -> Self {
        let session = &playing.session;
        let (console, setup) = (session.console(), session.setup());
        let mut options = format!("--region {}", console.region()).to_lowercase();
        if setup.warm_up {
            options.push_str(" --warm-up");
        }
        if let Some(patch) = &playing.origin.patch {
            let _ = write!(options, " --patch {}", quoted(patch));
        }
        for cheat in console.cheats() {
            let _ = write!(options, " --cheat '{cheat}'");
        }
        let devices = [console.devices(), session.game().devices()];
        let needs_state = session.has_saved_game()
            || args.load_state.is_some()
            || setup.ram_fill != RamFill::Zeros
            || *console.ram() != [0; _];
        if needs_state {
            let _ = write!(
                options,
                " --load-state {}",
                quoted(&start_of_recording(path))
            );
        }
        Self {
            path: path.to_owned(),
            options,
            devices: if devices == [Devices::default(); 2] {
                DeviceChoice::default()
            } else {
                devices[0].into()
            },
            start: needs_state.then(|| console.save_state()),
        }
    }

    /// The script and its start replace the last pair together.
    pub(super) fn finish(&self, session: &Session) -> Result<()> {
        let (frames, inputs) = (session.frame(), session.inputs());
        let (options, name, devices) = (&self.options, quoted(&self.path), self.devices);
        let script = format!(
            "{RECORDING_MARK} --headless --frames {frames} {options} --input {name}\n{devices}{inputs}"
        );
        let mut drafts = vec![Draft::of(&self.path, script.as_bytes())?];
        if let Some(state) = &self.start {
            drafts.push(Draft::of(&start_of_recording(&self.path), state)?);
        }
        Ok(drafts.into_iter().try_for_each(Draft::commit)?)
    }
}

/// For a shell, and on one line whatever the name holds.
fn quoted(path: &Path) -> String {
    let name = path.to_string_lossy().replace(char::is_control, "?");
    format!("'{}'", name.replace('\'', r"'\''"))
}
