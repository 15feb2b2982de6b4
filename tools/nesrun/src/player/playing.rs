//! One game being played, with its files: the saved game, its backups, and states.

use std::error::Error;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use nestegg_files::with_ending;
use nestegg_play::{Change, Controls, Game, Input, InputScript, Session, SessionError, Setup};

use super::battery::Battery;
use super::messages::Messages;
use super::storage::Storage;
use crate::game::{self, Origin};

pub(super) const SLOTS: u8 = 10;
/// What a state's file is also called once another has taken its place.
const EARLIER: &str = ".old";

/// A place for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Numbered(u8),
    /// Where play was when the game was last left.
    Resume,
}

impl Slot {
    fn ending(self) -> String {
        match self {
            Self::Numbered(number) => format!(".state{number}"),
            Self::Resume => ".resume".to_owned(),
        }
    }
}

/// What can be undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Load,
    Power,
    Overwrite(u8),
}

impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load => f.write_str("the load"),
            Self::Power => f.write_str("the power cycle"),
            Self::Overwrite(slot) => write!(f, "the save in slot {slot}"),
        }
    }
}

type BackUp<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Box<dyn Error + Send + Sync>>;

#[derive(Debug)]
pub(super) struct Playing {
    pub(super) origin: Origin,
    pub(super) session: Session,
    pub(super) storage: Storage,
    pub(super) battery: Option<Battery>,
    pub(super) last_deed: Option<Deed>,
    /// The input of `--input`, which the player's own is added to.
    pub(super) script: InputScript,
    /// The slot that the keys save and load.
    pub(super) slot: u8,
    reset_wanted: bool,
    change_wanted: Option<Change>,
}

pub(super) fn open(playing: &mut Option<Playing>) -> Result<&mut Playing> {
    playing.as_mut().context("no game is open")
}

impl Playing {
    pub(super) fn new(
        origin: Origin,
        game: Game,
        setup: Setup,
        script: InputScript,
        data_folder: Option<&Path>,
    ) -> Self {
        let storage = Storage::new(
            origin.patch.as_deref().or(origin.path()),
            &game,
            data_folder,
        );
        let session = Session::new(game, setup);
        Self {
            battery: Battery::new(&session, storage.clone()),
            last_deed: None,
            origin,
            session,
            storage,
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
        if !self.go_back(messages, |session, back_up| {
            session.rewind(frames.into(), back_up)
        })? {
            messages.say("Can't rewind any further");
        }
        Ok(())
    }
}

/// The saved game.
impl Playing {
    pub(super) fn saved_game_paths(&self) -> Vec<PathBuf> {
        self.battery.iter().flat_map(Battery::paths).collect()
    }

    /// Play can go on after an error.
    pub(super) fn load_saved_game(&mut self) -> Result<()> {
        (self.battery.as_mut()).map_or(Ok(()), |it| it.load(&mut self.session))
    }

    /// Call every frame, to keep the file up to date.
    pub(super) fn poll_saved_game(&mut self, now: Duration) -> Result<()> {
        (self.battery.as_mut()).map_or(Ok(()), |it| it.poll(now, &self.session))
    }

    pub(super) fn flush_saved_game(&mut self) -> Result<()> {
        (self.battery.as_mut()).map_or(Ok(()), |it| it.flush(&self.session))
    }

    /// Runs one of the session's ways back, and says where any saved game that it replaced is.
    pub(super) fn go_back<T>(
        &mut self,
        messages: &mut Messages,
        way: impl FnOnce(&mut Session, BackUp) -> Result<T, SessionError>,
    ) -> Result<T, SessionError> {
        way(&mut self.session, &mut |file| {
            if let Some(battery) = &mut self.battery {
                let path = battery.back_up(file)?;
                messages.warn(format!(
                    "the saved game that was replaced is in {}",
                    path.display()
                ));
            }
            Ok(())
        })
    }
}

/// States.
impl Playing {
    pub(super) fn find(&self, slot: Slot) -> Option<PathBuf> {
        self.storage.find(&slot.ending())
    }

    /// The state that the slot held before its present one.
    pub(super) fn find_earlier(&self, slot: Slot) -> Option<PathBuf> {
        self.storage.find(&(slot.ending() + EARLIER))
    }

    pub(super) fn save(&mut self, slot: Slot) -> Result<()> {
        self.put(slot, &self.session.console().save_state())
    }

    fn put(&mut self, slot: Slot, state: &[u8]) -> Result<()> {
        let before = self.find(slot).map(|path| game::read_state(&path));
        let before = before.transpose()?.filter(|before| before != state);
        self.storage.write_with(&slot.ending(), |path| {
            if let Some(before) = &before {
                nestegg_files::write(with_ending(path, EARLIER), before)?;
            }
            Ok(nestegg_files::write(path, state)?)
        })?;
        if let (Slot::Numbered(number), Some(_)) = (slot, before) {
            self.last_deed = Some(Deed::Overwrite(number));
        }
        Ok(())
    }

    /// Lets a slot's state and its earlier one change places.
    pub(super) fn bring_back(&mut self, slot: Slot) -> Result<()> {
        let earlier = self
            .find_earlier(slot)
            .context("the earlier state is gone")?;
        self.put(slot, &game::read_state(&earlier)?)
    }

    pub(super) fn load_state(&mut self, path: &Path, messages: &mut Messages) -> Result<()> {
        let state = game::read_state(path)?;
        match self.go_back(messages, |it, back_up| it.load_state(&state, back_up)) {
            Err(SessionError::State(error)) => game::refuse_state(path, &error)?,
            loaded => loaded?,
        }
        self.last_deed = Some(Deed::Load);
        Ok(())
    }

    pub(super) fn power_cycle(&mut self) {
        self.session.power_cycle();
        self.last_deed = Some(Deed::Power);
    }

    /// Doing it again undoes the undoing.
    pub(super) fn undo(&mut self, messages: &mut Messages) -> Result<Option<Deed>> {
        match self.last_deed {
            Some(Deed::Overwrite(slot)) => self.bring_back(Slot::Numbered(slot))?,
            Some(_) => _ = self.go_back(messages, |it, back_up| it.undo(back_up))?,
            None => {}
        }
        Ok(self.last_deed)
    }

    /// Unless the game was never started, as when the offer to resume is still showing.
    pub(super) fn keep_resume_state(&mut self) -> Result<()> {
        if self.session.frame() == 0 {
            return Ok(());
        }
        self.save(Slot::Resume)
    }

    pub(super) fn resume_state(&self) -> Option<PathBuf> {
        self.find(Slot::Resume).filter(|it| self.can_resume(it))
    }

    /// For a player who passed over the offer last time.
    pub(super) fn earlier_resume_state(&self) -> Option<PathBuf> {
        (self.find_earlier(Slot::Resume)).filter(|it| self.can_resume(it))
    }

    fn can_resume(&self, state: &Path) -> bool {
        game::read_state(state).is_ok_and(|it| self.session.can_resume(&it))
    }
}

/// The way out that is left when an error or a panic has cut the others short.
impl Drop for Playing {
    fn drop(&mut self) {
        if let Err(error) = self.flush_saved_game() {
            log::info!("{error:#}");
        }
    }
}
