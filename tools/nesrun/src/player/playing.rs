//! One game being played, with its input and its files.

use std::io;
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use nestegg_play::{
    Change, Controls, Game, Input, InputScript, NewRom, Rewound, Saves, Session, Setup, StoredState,
};

use super::messages::Messages;
use super::places::Location;
use crate::game::{self, Origin};

pub(super) const SLOTS: u32 = 10;

#[derive(Debug)]
pub(super) struct Playing {
    pub(super) origin: Origin,
    pub(super) session: Session,
    pub(super) location: Location,
    pub(super) saves: Saves,
    /// Waiting for a disk can take longer than the sound queue lasts.
    writer: Option<JoinHandle<io::Result<()>>>,
    /// The input of `--input`, which the player's own is added to.
    pub(super) script: InputScript,
    /// The slot that the keys save and load.
    pub(super) slot: u32,
    reset_wanted: bool,
    change_wanted: Option<Change>,
}

pub(super) fn open(playing: &mut Option<Playing>) -> Result<&mut Playing> {
    playing.as_mut().context("no game is open")
}

impl Playing {
    /// `is_rebuild` says that `--watch` has seen the ROM change.
    pub(super) fn new(
        origin: Origin,
        game: Game,
        setup: Setup,
        script: InputScript,
        data_folder: &Path,
        is_rebuild: bool,
    ) -> Self {
        let location = Location::of(&origin, &game, data_folder);
        let mut place = location.place(&origin, &game, data_folder);
        if is_rebuild {
            place.new_rom = NewRom::Rebuild;
        }
        let session = Session::new(game, setup);
        Self {
            saves: Saves::new(&session, place),
            writer: None,
            origin,
            session,
            location,
            script,
            slot: 1,
            reset_wanted: false,
            change_wanted: None,
        }
    }

    /// Presses the reset button at the next frame.
    pub(super) fn reset(&mut self) {
        self.reset_wanted = true;
    }

    /// Changes a disk's side, or the track of music, at the next frame.
    pub(super) fn change_side(&mut self, steps: isize, messages: &mut Messages) {
        self.change_wanted = Change::by(steps, self.session.console().cartridge());
        if self.change_wanted.is_none() {
            messages.say("A cartridge has no sides");
        }
    }

    pub(super) fn next_input(&mut self, controls: &Controls) -> Input {
        let held = controls.input(self.session.console().devices());
        let mut input = self.script.under(self.session.frame(), held);
        input.reset |= std::mem::take(&mut self.reset_wanted);
        input.change = self.change_wanted.take().or(input.change);
        input
    }

    pub(super) fn play_frame(&mut self, input: Input, messages: &mut Messages) {
        let was_jammed = self.session.console().is_jammed();
        let last_side = Change::by(0, self.session.console().cartridge());
        self.session.play_frame(input);
        self.saves.count_frame(&self.session);
        let console = self.session.console();
        if let Some(side) = Change::by(0, console.cartridge())
            && Some(side) != last_side
        {
            messages.say(side.label());
        }
        if console.is_jammed() && !was_jammed {
            messages.warn(game::jam_report(console));
        }
    }

    pub(super) fn rewind(&mut self, frames: u32, messages: &mut Messages) -> Result<()> {
        match self.saves.rewind(&mut self.session, frames.into())? {
            Rewound::NotAtAll => messages.say("Can't rewind any further"),
            Rewound::PastSave => messages.say("Rewound past a save"),
            Rewound::Back => {}
        }
        Ok(())
    }

    /// If they can't be read, there is nothing to offer.
    pub(super) fn resume_points(&self) -> Vec<StoredState> {
        self.saves.resume_points(&self.session).unwrap_or_default()
    }

    /// Call every frame. An error is that of an earlier write, which will be tried again.
    pub(super) fn keep_battery_save_written(&mut self, now: Duration) -> Result<()> {
        if self.is_writing() {
            return Ok(());
        }
        let finished = self.writer.take().map(JoinHandle::join);
        if let Some(write) = self.saves.write_due(&self.session, now) {
            self.writer = Some(thread::spawn(|| write.run()));
        }
        if let Some(finished) = finished {
            finished.map_err(|_| anyhow!("writing the battery save has crashed"))??;
        }
        Ok(())
    }

    pub(super) fn show_notices(&self, messages: &mut Messages) {
        let notices = self.saves.take_notices();
        if !notices.is_empty() {
            messages.warn(notices.join(" "));
        }
    }

    pub(super) fn is_writing(&self) -> bool {
        matches!(&self.writer, Some(writer) if !writer.is_finished())
    }

    /// Returns when the battery save is on the disk.
    pub(super) fn flush(&self) -> Result<()> {
        self.saves.flush(&self.session)?;
        if let Err(error) = self.location.note_stand_ins(self.session.game()) {
            log::info!("{error:#}");
        }
        Ok(())
    }
}

/// Writes the battery save even if an error or a panic ends the game.
impl Drop for Playing {
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            log::info!("{error:#}");
        }
        for notice in self.saves.take_notices() {
            log::warn!("{notice}");
        }
    }
}
