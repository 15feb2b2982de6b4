//! Which battery save a game starts with.

use std::time::Duration;
use std::{fmt, io};

use super::owner::Owner;
use super::place::RomId;
use super::{Files, NewRom, Place, Relation};
use crate::{SaveFormat, SaveTrouble};

/// A longer list would only confuse the player.
const MOST_OFFERS: usize = 5;

/// A choice of battery saves that only the player can make. It displays as the text to show.
#[derive(Clone, Debug)]
pub struct Question {
    /// Every offer is known to be this game's.
    is_same_game: bool,
    offers: Vec<Offer>,
}

impl Question {
    /// The saves that the game could start from, the likeliest first.
    pub fn offers(&self) -> &[Offer] {
        &self.offers
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_same_game {
            "This game has two battery saves. Which one do you want to continue? \
             The other is kept."
        } else {
            "This ROM has no battery save yet. If it is a version of a game that you have \
             played, it can continue from a copy of that game's save."
        })
    }
}

/// A battery save that a game could start from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Offer {
    /// What its [`Storage`](super::Storage) calls it.
    pub description: String,
    /// How long ago it was written.
    pub age: Duration,
    pub(super) file: Vec<u8>,
}

impl Offer {
    fn read(files: &Files, name: &str) -> io::Result<Option<Self>> {
        Ok(files.read(name)?.map(|file| Self {
            description: files.describe(name),
            age: files.age(name),
            file,
        }))
    }
}

pub(super) enum Start {
    Blank,
    /// The game's own file, with its name.
    Own(String, Vec<u8>),
    /// A copy of another file.
    Copy(Offer),
    Ask(Question),
}

impl Place {
    /// The name that a ROM's battery save has now, given who owns the plain name.
    pub(super) fn battery_name_of(&self, rom: RomId, owner: &Owner) -> String {
        let has_plain_name = self.new_rom == NewRom::Rebuild
            || *owner == Owner::Unrecorded
            || *owner == Owner::of(rom);
        if has_plain_name {
            self.battery_name.to_owned()
        } else {
            rom.tagged(self.battery_name)
        }
    }
}

pub(super) struct Search<'a> {
    pub(super) place: &'a Place,
    pub(super) rom: RomId,
    pub(super) format: &'a SaveFormat,
}

impl Search<'_> {
    pub(super) fn start(&self, owner: &Owner) -> io::Result<Start> {
        let name = self.place.battery_name_of(self.rom, owner);
        let own = self.place.files.read(&name)?;
        // Once there is a record, whatever there was to decide about relatives has been decided.
        let stand_in = match owner {
            Owner::Unrecorded => self.unmarked_stand_in()?,
            _ => None,
        };
        match (own, stand_in) {
            (Some(own), Some(stand_in)) => Ok(self.either(name, own, stand_in)),
            (Some(own), None) => Ok(Start::Own(name, own)),
            (None, Some(stand_in)) => Ok(Start::Copy(stand_in)),
            // The player has deleted the save.
            (None, None) if *owner != Owner::Unrecorded && name == self.place.battery_name => {
                Ok(Start::Blank)
            }
            (None, None) => self.among_other_roms(owner),
        }
    }

    fn unmarked_stand_in(&self) -> io::Result<Option<Offer>> {
        let mut found = Vec::new();
        for (relation, files) in &self.place.relatives {
            if matches!(relation, Relation::UnmarkedStandIns) {
                found.extend(Offer::read(files, self.place.battery_name)?);
            }
        }
        Ok(found.into_iter().min_by_key(|offer| offer.age))
    }

    /// An unmarked stand-in that is newer than the game's own file may have replaced it, or may
    /// have replaced the file of another copy of the ROM.
    fn either(&self, name: String, own: Vec<u8>, stand_in: Offer) -> Start {
        let files = &self.place.files;
        let age = files.age(&name);
        if stand_in.file == own || stand_in.age >= age {
            return Start::Own(name, own);
        }
        let own = Offer {
            description: files.describe(&name),
            age,
            file: own,
        };
        let mut offers = vec![own, stand_in];
        if files.needs_stand_in(&name) {
            offers.reverse();
        }
        Start::Ask(Question {
            is_same_game: true,
            offers,
        })
    }

    /// For a ROM that has never saved here.
    fn among_other_roms(&self, owner: &Owner) -> io::Result<Start> {
        let (place, plain_name) = (self.place, self.place.battery_name);
        let mut offers = Vec::new();
        if *owner != Owner::Unrecorded {
            if place.new_rom == NewRom::Update {
                let last = Offer::read(&place.files, plain_name)?;
                let last = last.filter(|offer| self.holds_progress(offer));
                return Ok(last.map_or(Start::Blank, Start::Copy));
            }
            offers = self.all_saves_in(&place.files)?;
        }
        for (relation, files) in &place.relatives {
            if matches!(relation, Relation::UnmarkedStandIns) {
                continue;
            }
            let same_rom = if Owner::read(files, plain_name)? == Owner::of(self.rom) {
                plain_name.to_owned()
            } else {
                self.rom.tagged(plain_name)
            };
            if let Some(offer) = Offer::read(files, &same_rom)? {
                return Ok(Start::Copy(offer));
            }
            match relation {
                Relation::Namesake => offers.extend(Offer::read(files, plain_name)?),
                Relation::Original(original) => {
                    for mut offer in self.all_saves_in(files)? {
                        let carried = self.format.carried_from(original.cartridge(), &offer.file);
                        offer.file = carried.unwrap_or(offer.file);
                        offers.push(offer);
                    }
                }
                Relation::Patched | Relation::UnmarkedStandIns => {}
            }
        }
        Ok(self.ask_about(offers))
    }

    /// The save with the plain name, then the others. A file that was set aside may be this ROM's
    /// own, which another ROM found with no record of its owner.
    fn all_saves_in(&self, files: &Files) -> io::Result<Vec<Offer>> {
        let plain_name = self.place.battery_name;
        let mut offers = Vec::from_iter(Offer::read(files, plain_name)?);
        for entry in files.saves_not_in_use(plain_name)? {
            offers.extend(Offer::read(files, &entry.name)?);
        }
        Ok(offers)
    }

    /// A save that doesn't fit the cartridge is another game's, and a blank one is no loss.
    fn holds_progress(&self, offer: &Offer) -> bool {
        let saved = self.format.read(&offer.file, None);
        matches!(saved.trouble, None | Some(SaveTrouble::Partial))
            && saved.data != self.format.blank()
    }

    fn ask_about(&self, candidates: Vec<Offer>) -> Start {
        let mut offers: Vec<Offer> = Vec::new();
        for offer in candidates {
            let is_new = offers.iter().all(|other| other.file != offer.file);
            if offers.len() < MOST_OFFERS && is_new && self.holds_progress(&offer) {
                offers.push(offer);
            }
        }
        if offers.is_empty() {
            return Start::Blank;
        }
        Start::Ask(Question {
            is_same_game: false,
            offers,
        })
    }
}
