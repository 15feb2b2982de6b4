//! Writing a battery save without destroying anything else.

use std::io;

use super::backups;
use super::owner::Owner;
use super::place::RomId;
use super::{Files, Place};

/// What is known about one ROM's battery save file.
#[derive(Debug)]
pub(super) struct Writer {
    place: Place,
    rom: RomId,
    /// What was last written, or read and wholly understood. Anything else in the file may be
    /// somebody's only copy.
    pub(super) known: Option<Vec<u8>>,
    /// The storage could not be read at the start, so play did not begin from the player's save.
    pub(super) started_blind: bool,
    /// The known file is backed up before it is replaced.
    pub(super) owes_backup: bool,
    has_written: bool,
    /// The `.bak` file for a save that keeps changing, so that it needs only one.
    side_file: Option<String>,
    pub(super) notices: Vec<String>,
}

impl Writer {
    pub(super) fn new(place: Place, rom: RomId) -> Self {
        Self {
            place,
            rom,
            known: None,
            started_blind: false,
            owes_backup: false,
            has_written: false,
            side_file: None,
            notices: Vec::new(),
        }
    }

    fn files(&self) -> &Files {
        &self.place.files
    }

    pub(super) fn write(&mut self, file: &[u8]) -> io::Result<()> {
        let plain_name = self.place.battery_name;
        let owner = Owner::at(&self.place, self.rom)?;
        let name = self.place.battery_name_of(self.rom, &owner);
        let held = self.files().read(&name);
        if self.started_blind && !matches!(held, Ok(None)) {
            let why = "Play began without your battery save, so that is left alone. \
                       Today's progress is";
            return self.write_side_file(file, why);
        }
        self.started_blind = false;
        self.keep_what_is_replaced(held?, file)?;

        let has_plain_name = name == plain_name;
        if has_plain_name && owner != Owner::of(self.rom) {
            Owner::of(self.rom).write(self.files(), plain_name)?;
        }
        self.files().replace(&name, file)?;
        self.known = Some(file.to_vec());
        self.has_written = true;
        if !has_plain_name {
            // The save is safe under its tagged name, and the next write tries this again.
            let _ = self.take_plain_name(&owner, file);
        }
        // Our flash saves name their build themselves. A hash that stays is read only for bare flash.
        let _ = self.files().remove(&format!("{plain_name}.hash"));
        Ok(())
    }

    fn keep_what_is_replaced(&mut self, held: Option<Vec<u8>>, file: &[u8]) -> io::Result<()> {
        if let Some(held) = held.filter(|held| held != file) {
            let is_known = Some(&held) == self.known.as_ref();
            if is_known && self.owes_backup {
                backups::add(&self.place, &held)?;
            } else if !is_known && self.has_written {
                self.write_side_file(&held, "Another program wrote the battery save. Its file is")?;
            } else if !is_known {
                let plain_name = self.place.battery_name;
                let unused = self
                    .files()
                    .unused_name(&format!("{plain_name}-"), ".bak")?;
                // The player has already heard of a file that was set aside as it was loaded.
                if self.files().set_aside(plain_name, &held)? == unused {
                    let kept = self.files().describe(&unused);
                    self.notices.push(format!(
                        "This replaces another battery save, which is kept as {kept}."
                    ));
                }
            }
        }
        self.owes_backup &= self.known.as_deref() == Some(file);
        Ok(())
    }

    fn write_side_file(&mut self, bytes: &[u8], notice: &str) -> io::Result<()> {
        if let Some(name) = &self.side_file {
            return self.files().replace(name, bytes);
        }
        let prefix = format!("{}-", self.place.battery_name);
        let name = self.files().unused_name(&prefix, ".bak")?;
        self.files().replace(&name, bytes)?;
        let description = self.files().describe(&name);
        self.notices
            .push(format!("{notice} kept as {description}."));
        self.side_file = Some(name);
        Ok(())
    }

    /// Moves the last ROM's save to its tagged name, and ours from its tagged name to the plain
    /// one. After a crash at any step, each ROM still finds its own.
    fn take_plain_name(&self, owner: &Owner, file: &[u8]) -> io::Result<()> {
        let (files, plain_name) = (self.files(), self.place.battery_name);
        match (files.read(plain_name)?, owner.tagged(plain_name)) {
            (Some(theirs), Some(their_name)) => {
                if let Some(older) = files.read(&their_name)?.filter(|older| *older != theirs) {
                    files.set_aside(plain_name, &older)?;
                }
                files.replace(&their_name, &theirs)?;
            }
            (Some(unclaimed), None) if unclaimed != file => {
                files.set_aside(plain_name, &unclaimed)?;
            }
            _ => {}
        }
        Owner::Nobody.write(files, plain_name)?;
        files.replace(plain_name, file)?;
        Owner::of(self.rom).write(files, plain_name)?;
        files.remove(&self.rom.tagged(plain_name))
    }
}
