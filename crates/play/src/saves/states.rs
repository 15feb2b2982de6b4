//! Save states and resume points as files.
//!
//! A save state names its ROM, so these need no record of their owner.

use std::collections::BTreeSet;
use std::time::Duration;
use std::{io, iter};

use nestegg::{Console, StateError};

use super::place::{RomId, untagged};
use super::{Files, NewRom, Place, Relation};

/// The places where the game was left, the latest first.
const RESUME_NAMES: [&str; 3] = [".resume", ".resume.old", ".resume.older"];
/// A resume point that is less than a minute from power-on is the first to make room.
const SHORT_PLAY_FRAMES: u64 = 60 * 60;

/// A save state or a resume point of this ROM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredState {
    /// For [`Session::preview`](crate::Session::preview) or
    /// [`Saves::load_state`](super::Saves::load_state).
    pub bytes: Vec<u8>,
    /// How long ago its file was written.
    pub age: Duration,
    files: Files,
    name: String,
}

pub(super) fn slot_name(slot: u32) -> String {
    format!(".state{slot}")
}

/// The name of what a slot held before it was last saved in or emptied.
pub(super) fn earlier_name(slot: u32) -> String {
    format!(".state{slot}.old")
}

pub(super) struct States<'a> {
    pub(super) place: &'a Place,
    pub(super) console: &'a Console,
}

impl States<'_> {
    fn rom(&self) -> RomId {
        RomId(self.console.cartridge().rom_hash())
    }

    fn open(&self, state: &[u8]) -> Result<Console, StateError> {
        let mut console = self.console.clone();
        console.load_state(state).map(|()| console)
    }

    /// A damaged file counts as ours, so that the player hears why it won't load.
    fn other_rom_of(&self, state: &[u8]) -> Option<RomId> {
        match self.open(state) {
            Err(StateError::OtherGame { rom_hash }) => Some(RomId(rom_hash)),
            _ => None,
        }
    }

    fn find_in(&self, files: &Files, plain_name: &str) -> io::Result<Option<StoredState>> {
        for name in [plain_name.to_owned(), self.rom().tagged(plain_name)] {
            if let Some(bytes) = files.read(&name)?
                && self.other_rom_of(&bytes).is_none()
            {
                return Ok(Some(StoredState {
                    bytes,
                    age: files.age(&name),
                    files: files.clone(),
                    name,
                }));
            }
        }
        Ok(None)
    }

    pub(super) fn find(&self, name: &str) -> io::Result<Option<StoredState>> {
        let mut found = self.find_in(&self.place.files, name)?;
        for (relation, files) in &self.place.relatives {
            let goes_by_date = matches!(relation, Relation::UnmarkedStandIns);
            if (found.is_none() || goes_by_date)
                && let Some(theirs) = self.find_in(files, name)?
                && found.as_ref().is_none_or(|ours| theirs.age < ours.age)
            {
                found = Some(theirs);
            }
        }
        Ok(found)
    }

    /// Another ROM's state moves to its tagged name first.
    fn put(&self, name: &str, state: &[u8]) -> io::Result<()> {
        let files = &self.place.files;
        if self.place.new_rom != NewRom::Rebuild
            && let Some(held) = files.read(name)?
            && let Some(other) = self.other_rom_of(&held)
        {
            files.replace(&other.tagged(name), &held)?;
        }
        files.replace(name, state)?;
        // The plain name is read first, so a tagged file that stays does no harm.
        let _ = files.remove(&self.rom().tagged(name));
        Ok(())
    }

    /// Every slot that any ROM has used here or at a relative.
    pub(super) fn slots_used(&self) -> io::Result<BTreeSet<u32>> {
        let number = |name: &str| {
            let digits = untagged(name).unwrap_or(name).strip_prefix(".state")?;
            digits.trim_end_matches(".old").parse::<u32>().ok()
        };
        let relatives = self.place.relatives.iter().map(|(_, files)| files);
        let mut slots = BTreeSet::new();
        for files in iter::once(&self.place.files).chain(relatives) {
            slots.extend(
                files
                    .list(".")?
                    .iter()
                    .filter_map(|entry| number(&entry.name)),
            );
        }
        Ok(slots)
    }

    /// Saves the console in a slot, and returns whether that replaced another state.
    pub(super) fn save(&self, slot: u32) -> io::Result<bool> {
        let state = self.console.save_state();
        let held = self.find(&slot_name(slot))?;
        let held = held.filter(|held| held.bytes != state);
        if let Some(held) = &held {
            self.put(&earlier_name(slot), &held.bytes)?;
        }
        self.put(&slot_name(slot), &state)?;
        Ok(held.is_some())
    }

    /// Empties a slot, and returns whether it held a state.
    pub(super) fn delete(&self, slot: u32) -> io::Result<bool> {
        let Some(held) = self.find(&slot_name(slot))? else {
            return Ok(false);
        };
        self.put(&earlier_name(slot), &held.bytes)?;
        held.files.remove(&held.name)?;
        Ok(true)
    }

    /// Lets a slot's state and its earlier one change places, and returns whether it has one.
    pub(super) fn bring_back(&self, slot: u32) -> io::Result<bool> {
        let Some(earlier) = self.find(&earlier_name(slot))? else {
            return Ok(false);
        };
        let held = self.find(&slot_name(slot))?;
        // The one that the player wants is written first, in case the second write fails.
        self.put(&slot_name(slot), &earlier.bytes)?;
        if let Some(held) = held {
            self.put(&earlier_name(slot), &held.bytes)?;
        }
        Ok(true)
    }

    /// The latest first.
    pub(super) fn resume_points(&self) -> io::Result<Vec<StoredState>> {
        let mut points: Vec<StoredState> = Vec::new();
        for name in RESUME_NAMES {
            if let Some(point) = self.find(name)?
                && self.open(&point.bytes).is_ok()
                && points.iter().all(|other| other.bytes != point.bytes)
            {
                points.push(point);
            }
        }
        Ok(points)
    }

    /// Makes `state` the latest resume point. It takes the place of any that is `superseded`.
    pub(super) fn add_resume_point(&self, state: &[u8], superseded: &[u8]) -> io::Result<()> {
        let mut points = Vec::new();
        for name in RESUME_NAMES {
            match self.find(name)? {
                Some(point) if ![superseded, state].contains(&&point.bytes[..]) => {
                    points.push(point.bytes);
                }
                _ => break,
            }
        }
        if points.len() == RESUME_NAMES.len() {
            points.truncate(self.least_valuable(&points));
        }
        // From the oldest, so that a crash leaves a point twice and never loses one.
        for (index, point) in points.iter().enumerate().rev() {
            self.put(RESUME_NAMES[index + 1], point)?;
        }
        self.put(RESUME_NAMES[0], state)
    }

    /// A look at the title screen must not push out the place where the player really was.
    fn least_valuable(&self, points: &[Vec<u8>]) -> usize {
        let frames_played = |index: &usize| match self.open(&points[*index]) {
            Ok(console) => console.frame_count().min(SHORT_PLAY_FRAMES),
            Err(_) => SHORT_PLAY_FRAMES,
        };
        let oldest_first = (0..points.len()).rev();
        oldest_first.min_by_key(frames_played).unwrap_or_default()
    }
}
