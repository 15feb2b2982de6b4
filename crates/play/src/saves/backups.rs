//! Backups of a battery save that going back in time replaces.
//!
//! A save state holds the battery RAM of its moment, so loading one takes the battery save back
//! too. Every save that is lost that way gets a backup, with one exception. Many games use their
//! battery RAM as work RAM, where it differs at every load. Their backups are spaced out.

use std::io;
use std::time::Duration;

use nestegg::Cartridge;

use super::Place;
use super::files::fingerprint;

const PREFIX: &str = ".backups/game-";

/// A backup is deleted only when it is this old and has this many newer ones. By count alone, a
/// player who retries a jump would soon push out the one that matters.
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);
const KEPT_COUNT: usize = 50;

/// Work RAM gets a lasting backup after this many frames of play: three minutes.
const WORK_RAM_INTERVAL: u32 = 3 * 60 * 60;

/// `activity` rises by this for a frame in which the RAM changes, and falls by 1 for any other.
const RISE: u32 = 8;
/// Saving a game takes a few frames. RAM that changes for this many is work RAM.
const WORK_RAM_ACTIVITY: u32 = 16 * RISE;
/// RAM stops counting as work RAM ten seconds after its last change, at the latest.
const MOST_ACTIVITY: u32 = WORK_RAM_ACTIVITY + 10 * 60;

/// Writes a backup, deletes those that are no longer kept, and returns its name.
pub(super) fn add(place: &Place, file: &[u8]) -> io::Result<String> {
    let name = place.files.unused_name(PREFIX, place.battery_name)?;
    place.files.replace(&name, file)?;
    // A backup that stays too long does no harm, so failures here are ignored.
    let all = place.files.numbered(PREFIX, place.battery_name);
    let all = all.unwrap_or_default();
    for (number, earlier) in &all {
        let newer = all.iter().filter(|(other, _)| other > number);
        if earlier.age > KEPT_FOR && newer.count() >= KEPT_COUNT {
            let _ = place.files.remove(&earlier.name);
        }
    }
    Ok(name)
}

/// Watches how a game uses its battery RAM, to decide what needs a backup.
#[derive(Debug, Default)]
pub(super) struct Backups {
    /// The RAM after the last frame, or nothing after a jump.
    last_seen: Vec<u8>,
    activity: u32,
    /// Since the battery save was last replaced, if it has been.
    frames_since_jump: Option<u32>,
    frames_since_lasting: u32,
    /// The fingerprints of the lasting backups that have been made since the game was opened.
    lasting: Vec<u32>,
    /// The backup of work RAM that the next one will replace.
    passing: Option<String>,
}

impl Backups {
    pub(super) fn count_frame(&mut self, cartridge: &Cartridge) {
        self.frames_since_lasting = self.frames_since_lasting.saturating_add(1);
        if let Some(frames) = &mut self.frames_since_jump {
            *frames = frames.saturating_add(1);
        }
        // Flash and disks are too slow to be work RAM.
        let is_ram = !cartridge.header().has_flash() && cartridge.disk_sides() == 0;
        let ram = cartridge.save_data().filter(|_| is_ram).unwrap_or_default();
        if ram == self.last_seen {
            self.activity = self.activity.saturating_sub(1);
            return;
        }
        if !self.last_seen.is_empty() {
            self.activity = MOST_ACTIVITY.min(self.activity + RISE);
        }
        ram.clone_into(&mut self.last_seen);
    }

    pub(super) fn is_work_ram(&self) -> bool {
        self.activity >= WORK_RAM_ACTIVITY
    }

    /// Call before `file`, the present battery save, is replaced by a jump in time.
    pub(super) fn before_jump(&mut self, place: &Place, file: &[u8]) -> io::Result<()> {
        match self.frames_since_jump {
            // Rewinding is a jump at every step, and libretro runs one frame after each. The first
            // step's backup holds the latest save.
            Some(frames) if frames <= u32::from(self.is_work_ram()) => {}
            Some(_) if self.is_work_ram() && self.frames_since_lasting < WORK_RAM_INTERVAL => {
                match &self.passing {
                    Some(name) => place.files.replace(name, file)?,
                    None => self.passing = Some(add(place, file)?),
                }
            }
            _ => self.keep_lasting(place, file)?,
        }
        self.frames_since_jump = Some(0);
        // The jump's own change to the RAM is not the game's doing.
        self.last_seen.clear();
        Ok(())
    }

    pub(super) fn keep_lasting(&mut self, place: &Place, file: &[u8]) -> io::Result<()> {
        let fingerprint = fingerprint(file);
        if !self.lasting.contains(&fingerprint) {
            match &self.passing {
                Some(name) if self.is_work_ram() => place.files.replace(name, file)?,
                _ => _ = add(place, file)?,
            }
            self.lasting.push(fingerprint);
            self.passing = None;
            self.frames_since_lasting = 0;
        }
        Ok(())
    }
}
