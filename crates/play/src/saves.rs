//! Whose progress is whose, and keeping it: battery saves, backups, save states, resuming and undo.
//!
//! A front end supplies [`Storage`], and says what it knows of the game's [`Place`]. All decisions
//! are made here. `docs/saved-games.md` gives the rules as players see them.

mod backups;
mod battery;
#[cfg(feature = "open")]
mod disk_storage;
mod files;
mod owner;
mod place;
mod search;
mod states;
mod storage;
mod writer;

use std::error::Error;
use std::time::Duration;
use std::{fmt, io};

use crate::{SaveTrouble, Session, SessionError};
pub use battery::{BatterySave, PendingWrite};
#[cfg(feature = "open")]
pub use disk_storage::DiskStorage;
pub use files::Files;
pub use place::{NewRom, Place, Relation};
pub use search::{Offer, Question};
pub use states::StoredState;
use states::{States, earlier_name, slot_name};
pub use storage::{Entry, Storage};

const WRITE_INTERVAL: Duration = Duration::from_secs(1);

/// Why [`Saves`] did not do as it was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// The storage failed.
    #[error(transparent)]
    Storage(#[from] io::Error),
    /// A save state was refused, or the battery save could not be backed up first.
    #[error(transparent)]
    Session(#[from] SessionError),
    /// The file is not a battery save of this game.
    #[error(transparent)]
    NotOurs(SaveTrouble),
    /// The file is empty.
    #[error("the file is empty")]
    Empty,
    /// The cartridge has no battery, flash or disk.
    #[error("this game has no battery save")]
    NoBattery,
}

/// Something that [`Saves::undo`] can take back. It displays as the object of "Undo".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Undoable {
    /// A save state or another battery save was loaded.
    Load,
    /// The console was switched off and on.
    PowerCycle,
    /// The state in this slot was replaced.
    Overwrite(u32),
    /// The state in this slot was deleted.
    Delete(u32),
}

impl fmt::Display for Undoable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Load => f.write_str("the load"),
            Self::PowerCycle => f.write_str("the power cycle"),
            Self::Overwrite(slot) => write!(f, "the save in slot {slot}"),
            Self::Delete(_) => f.write_str("the deletion"),
        }
    }
}

/// What [`Saves::undo`] will do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Undo {
    /// What it takes back, or does again.
    pub of: Undoable,
    /// That has been undone already, so it will be done again.
    pub is_redo: bool,
}

/// How far [`Saves::rewind`] went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewound {
    /// Nothing earlier is kept.
    NotAtAll,
    /// Play went back.
    Back,
    /// It went back past a moment when the player saved the game, so that save is undone too. The
    /// player may not expect that, and should be told.
    PastSave,
}

/// All that is stored of the game in one [`Session`].
///
/// Go back in time through this rather than through the session, so that no battery save is lost.
#[derive(Debug)]
pub struct Saves {
    place: Place,
    battery: Option<BatterySave>,
    next_write: Duration,
    undo: Option<Undo>,
    /// The CPU cycle of power-on or of the last resume point. At that cycle no new point is needed.
    resumable_cycle: u64,
    /// The resume point that was kept last since the game was opened.
    last_resume_point: Vec<u8>,
}

/// The battery save.
impl Saves {
    /// For a session that has just been powered on. The battery save is neither read nor written
    /// until [`load_battery_save`](Self::load_battery_save) is called.
    pub fn new(session: &Session, place: Place) -> Self {
        Self {
            place,
            battery: None,
            next_write: Duration::ZERO,
            undo: None,
            resumable_cycle: session.console().cycles(),
            last_resume_point: Vec::new(),
        }
    }

    /// Loads the game's battery save. Afterwards, look for a [`question`](Self::question).
    pub fn load_battery_save(&mut self, session: &mut Session) {
        let cartridge = session.console_mut().cartridge_mut();
        self.battery = BatterySave::new(cartridge, self.place.clone());
        if let Some(battery) = &mut self.battery {
            battery.load(cartridge);
        }
        session.forget_past();
    }

    /// The battery save, if the game has one and it has been loaded.
    pub fn battery(&self) -> Option<&BatterySave> {
        self.battery.as_ref()
    }

    /// What the player must decide before play begins, if anything.
    pub fn question(&self) -> Option<&Question> {
        self.battery()?.question()
    }

    /// As [`BatterySave::answer`].
    pub fn answer(&mut self, session: &mut Session, offer: Option<usize>) {
        if let Some(battery) = &mut self.battery {
            battery.answer(session.console_mut().cartridge_mut(), offer);
            session.forget_past();
        }
    }

    /// As [`BatterySave::answer_unasked`].
    pub fn answer_unasked(&mut self, session: &mut Session) {
        if let Some(battery) = &mut self.battery {
            battery.answer_unasked(session.console_mut().cartridge_mut());
            session.forget_past();
        }
    }

    /// What the player has yet to be told.
    pub fn take_notices(&self) -> Vec<String> {
        self.battery()
            .map(BatterySave::take_notices)
            .unwrap_or_default()
    }

    /// Call after every frame.
    pub fn count_frame(&mut self, session: &Session) {
        if let Some(battery) = &mut self.battery {
            battery.count_frame(session.console().cartridge());
        }
    }

    /// Call often, while no earlier write is running. It gives a write once a second if the battery
    /// save has changed. `now` is the time since any fixed moment.
    pub fn write_due(&mut self, session: &Session, now: Duration) -> Option<PendingWrite> {
        if now < self.next_write {
            return None;
        }
        self.next_write = now + WRITE_INTERVAL;
        self.battery()?.pending_write(session.console().cartridge())
    }

    /// Writes the battery save now, if it has changed.
    ///
    /// # Errors
    /// If the storage fails.
    pub fn flush(&self, session: &Session) -> io::Result<()> {
        let cartridge = session.console().cartridge();
        match self
            .battery()
            .and_then(|save| save.pending_write(cartridge))
        {
            Some(write) => write.run(),
            None => Ok(()),
        }
    }

    /// Restarts the game with another battery save, after backing up the present one. Returns why
    /// only part of the file was loaded, if that is so.
    ///
    /// # Errors
    /// If the file is not a save of this game, or the backup fails. Nothing has then changed.
    pub fn use_battery_save(
        &mut self,
        session: &mut Session,
        file: &[u8],
    ) -> Result<Option<SaveTrouble>, SaveError> {
        let battery = self.battery.as_mut().ok_or(SaveError::NoBattery)?;
        match battery.format().read(file, None).trouble {
            _ if file.is_empty() => return Err(SaveError::Empty),
            None | Some(SaveTrouble::Partial) => {}
            Some(trouble) => return Err(SaveError::NotOurs(trouble)),
        }
        if let Some(present) = session.saved_game().filter(|_| session.has_saved_game()) {
            battery.back_up(&present)?;
        }
        session.power_cycle();
        self.did(Undoable::Load);
        Ok(session.load_saved_game(file, None))
    }
}

/// Going back in time.
impl Saves {
    fn before_jump(&mut self, file: &[u8]) -> Result<(), Box<dyn Error + Send + Sync>> {
        if let Some(battery) = &mut self.battery {
            battery.before_jump(file)?;
        }
        Ok(())
    }

    fn did(&mut self, of: Undoable) {
        self.undo = Some(Undo { of, is_redo: false });
    }

    /// Goes back by up to this many frames.
    ///
    /// # Errors
    /// If the battery save needs a backup, and that fails.
    pub fn rewind(&mut self, session: &mut Session, frames: u64) -> Result<Rewound, SaveError> {
        let mut rewound = Rewound::Back;
        let went = session.rewind(frames, |file| {
            if self.battery().is_some_and(|save| !save.is_work_ram()) {
                rewound = Rewound::PastSave;
            }
            self.before_jump(file)
        })?;
        Ok(if went { rewound } else { Rewound::NotAtAll })
    }

    /// Jumps to a save state.
    ///
    /// # Errors
    /// If the state is refused, or the battery save's backup fails.
    pub fn load_state(&mut self, session: &mut Session, state: &[u8]) -> Result<(), SaveError> {
        session.load_state(state, |file| self.before_jump(file))?;
        self.did(Undoable::Load);
        Ok(())
    }

    /// Switches the console off and on.
    pub fn power_cycle(&mut self, session: &mut Session) {
        session.power_cycle();
        self.did(Undoable::PowerCycle);
    }

    /// What [`undo`](Self::undo) would do, if anything.
    pub fn next_undo(&self) -> Option<Undo> {
        self.undo
    }

    /// Takes back the last load, power cycle, overwrite or deletion, and returns what it did. A
    /// second call does that again.
    ///
    /// # Errors
    /// If the storage fails.
    pub fn undo(&mut self, session: &mut Session) -> Result<Option<Undo>, SaveError> {
        let Some(undo) = self.undo else {
            return Ok(None);
        };
        let is_done = match undo.of {
            Undoable::Load | Undoable::PowerCycle => session.undo(|file| self.before_jump(file))?,
            Undoable::Delete(slot) if undo.is_redo => self.states(session).delete(slot)?,
            Undoable::Overwrite(slot) | Undoable::Delete(slot) => {
                self.states(session).bring_back(slot)?
            }
        };
        self.undo = is_done.then_some(Undo {
            is_redo: !undo.is_redo,
            ..undo
        });
        Ok(is_done.then_some(undo))
    }
}

/// Save states and resume points. Each of these fails only if the storage does.
#[expect(clippy::missing_errors_doc, reason = "it is said once, above")]
impl Saves {
    fn states<'a>(&'a self, session: &'a Session) -> States<'a> {
        States {
            place: &self.place,
            console: session.console(),
        }
    }

    /// This ROM's state in a slot.
    pub fn state(&self, session: &Session, slot: u32) -> io::Result<Option<StoredState>> {
        self.states(session).find(&slot_name(slot))
    }

    /// The state that the slot held before.
    pub fn earlier_state(&self, session: &Session, slot: u32) -> io::Result<Option<StoredState>> {
        self.states(session).find(&earlier_name(slot))
    }

    /// The slots that may hold a state, in order. A front end that keeps any number of states
    /// saves in the slot after the last, so that the order doesn't depend on a clock.
    pub fn slots_used(&self, session: &Session) -> io::Result<Vec<u32>> {
        Ok(self.states(session).slots_used()?.into_iter().collect())
    }

    /// Saves the console in a slot.
    pub fn save_state(&mut self, session: &Session, slot: u32) -> io::Result<()> {
        if self.states(session).save(slot)? {
            self.did(Undoable::Overwrite(slot));
        }
        Ok(())
    }

    /// Empties a slot.
    pub fn delete_state(&mut self, session: &Session, slot: u32) -> io::Result<()> {
        if self.states(session).delete(slot)? {
            self.did(Undoable::Delete(slot));
        }
        Ok(())
    }

    /// Puts a slot's [earlier state](Self::earlier_state) back.
    pub fn bring_back_state(&mut self, session: &Session, slot: u32) -> io::Result<()> {
        if self.states(session).bring_back(slot)? {
            self.did(Undoable::Overwrite(slot));
        }
        Ok(())
    }

    /// The last three places where the game was left, the latest first. Offer them all, but make
    /// the first the default only if [`Session::can_resume`] says that it holds the present battery
    /// save.
    pub fn resume_points(&self, session: &Session) -> io::Result<Vec<StoredState>> {
        self.states(session).resume_points()
    }

    /// Jumps to a resume point. Before any play this can't be undone, because the undo would only
    /// take back all the play that follows.
    pub fn resume(&mut self, session: &mut Session, state: &[u8]) -> Result<(), SaveError> {
        self.load_state(session, state)?;
        if session.frame() == 0 {
            self.undo = None;
        }
        Ok(())
    }

    /// Call when the player leaves the game, or may be about to. Later calls replace the same point.
    pub fn keep_resume_point(&mut self, session: &Session) -> io::Result<()> {
        let console = session.console();
        if console.cycles() != self.resumable_cycle {
            let state = console.save_state();
            self.states(session)
                .add_resume_point(&state, &self.last_resume_point)?;
            self.resumable_cycle = console.cycles();
            self.last_resume_point = state;
        }
        Ok(())
    }
}
