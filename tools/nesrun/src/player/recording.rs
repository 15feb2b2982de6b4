//! `--record`: an input script that a headless run replays exactly.
//!
//! The script is written about once a second, so that a crash or a full disk loses only its end.

use std::mem;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use nestegg::{Channels, Devices};
use nestegg_files::Draft;
use nestegg_play::{CHANNEL_NAMES, DeviceChoice, Session};

use super::playing::Playing;
use crate::kinds::{RECORDING_MARK, start_of_recording};
use crate::run_args::RunArgs;

const FRAMES_BETWEEN_WRITES: u64 = 60;

#[derive(Debug)]
pub(super) struct Recording {
    path: PathBuf,
    /// What a replay needs in order to start as this play did.
    options: String,
    /// Nothing, if this play had two controllers and so does the game.
    devices: DeviceChoice,
    /// The first state, if power-on alone would not give it, until it has been written.
    start: Option<Vec<u8>>,
    frames_since_write: u64,
    /// The write that is under way. It returns the number of frames that it wrote.
    writer: Option<JoinHandle<Result<u64>>>,
    frames_written: Option<u64>,
    has_warned: bool,
}

impl Recording {
    pub(super) fn start(
        path: &Path,
        playing: &Playing,
        args: &RunArgs,
        palette: Option<&Path>,
    ) -> Self {
        let session = &playing.session;
        let console = session.console();
        let needs_state =
            session.has_saved_game() || args.load_state.is_some() || *console.ram() != [0; _];
        let mut options = replay_options(playing);
        options.extend(palette.map(|path| file_option("palette", path)));
        options.extend(needs_state.then(|| file_option("load-state", &start_of_recording(path))));
        options.push(file_option("input", path));

        let devices = [console.devices(), session.game().devices()];
        Self {
            path: path.to_owned(),
            options: options.join(" "),
            devices: if devices == [Devices::default(); 2] {
                DeviceChoice::default()
            } else {
                devices[0].into()
            },
            start: needs_state.then(|| console.save_state()),
            frames_since_write: 0,
            writer: None,
            frames_written: None,
            has_warned: false,
        }
    }

    /// Call after each frame. Of several failures in a row, only the first is returned.
    pub(super) fn add_frame(&mut self, session: &Session) -> Result<()> {
        self.frames_since_write += 1;
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            let written = self.wait_for_writer();
            if !mem::replace(&mut self.has_warned, written.is_err()) {
                written.context("the recording is not being saved")?;
            }
        }
        // Each write is of the whole script, so a long one is written less often.
        let is_due = self.frames_since_write >= FRAMES_BETWEEN_WRITES + session.frame() / 1000;
        // A pipe, or a link such as /dev/stdout, must be written only once.
        if is_due && self.writer.is_none() && !nestegg_files::is_stream(&self.path) {
            self.start_writer(session);
        }
        Ok(())
    }

    pub(super) fn finish(mut self, session: &Session) -> Result<()> {
        // If that write has failed, this one makes up for it.
        let _ = self.wait_for_writer();
        self.start_writer(session);
        let written = self.wait_for_writer();
        match self.frames_written {
            Some(frames) => {
                written.context(format!("the recording has only its first {frames} frames"))
            }
            None => written,
        }
    }

    /// Writes on a thread, because waiting for the disk would hold up a frame.
    fn start_writer(&mut self, session: &Session) {
        self.frames_since_write = 0;
        let frames = session.frame();
        let Self {
            options, devices, ..
        } = self;
        let head = format!("{RECORDING_MARK} --headless --frames {frames} {options}\n{devices}");
        let inputs = session.inputs().clone();
        let path = self.path.clone();
        let start = self.start.clone();
        self.writer = Some(thread::spawn(move || {
            // The script and its start replace the last pair together.
            let mut drafts = vec![Draft::of(&path, format!("{head}{inputs}").as_bytes())?];
            if let Some(state) = start {
                drafts.push(Draft::of(&start_of_recording(&path), &state)?);
            }
            drafts.into_iter().try_for_each(Draft::commit)?;
            Ok(frames)
        }));
    }

    fn wait_for_writer(&mut self) -> Result<()> {
        if let Some(writer) = self.writer.take() {
            let written = writer
                .join()
                .map_err(|_| anyhow!("writing the recording has crashed"))?;
            self.frames_written = Some(written?);
            self.start = None;
        }
        Ok(())
    }
}

/// The options that make the same game on the same console.
fn replay_options(playing: &Playing) -> Vec<String> {
    let origin = &playing.origin;
    let console = playing.session.console();
    let mut setup = playing.session.setup().clone();
    // The game's own region may depend on its file's name.
    setup.region = Some(console.region());
    // A save state may have brought an overclock.
    setup.overclock = Some(console.overclock()).filter(|&lines| lines > 0);

    let mut options = setup.flags();
    options.extend(origin.no_database.then(|| "--no-database".into()));
    options.extend(origin.track.map(|track| format!("--track {track}")));
    options.extend(origin.bios.as_ref().map(|path| file_option("bios", path)));
    options.extend(origin.patch.as_ref().map(|path| file_option("patch", path)));
    options.extend((console.cheats().iter()).map(|cheat| format!("--cheat '{cheat}'")));
    if !setup.muted.is_empty() {
        options.push(format!("--mute {}", channel_names(setup.muted).join(",")));
    }
    options
}

fn channel_names(mut channels: Channels) -> Vec<String> {
    let mut names = Vec::new();
    for (name, chip) in CHANNEL_NAMES {
        if channels.contains(chip) {
            names.push(name.to_owned());
        } else {
            let count = chip.bits().count_ones() as usize;
            let muted = (0..count).filter(|&index| channels.contains(chip.nth(index)));
            names.extend(muted.map(|index| format!("{name}:{}", index + 1)));
        }
        channels.remove(chip);
    }
    names
}

/// Quoted for a shell, and on one line whatever the name holds.
fn file_option(flag: &str, path: &Path) -> String {
    let name = path.to_string_lossy().replace(char::is_control, "?");
    format!("--{flag} '{}'", name.replace('\'', r"'\''"))
}
