//! The record of which ROM a battery save belongs to: `game.sav.owner`.
//!
//! The save itself is raw memory, as other emulators write it, and has no room to say so.

use std::io;

use super::place::{RomId, tagged};
use super::{Files, Place};

/// What the record holds while the save passes from one ROM to another.
const NOBODY: &str = "nobody";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    /// There is no record. Another emulator or an older release wrote the save, if there is one.
    Unrecorded,
    /// The ROM with this hash, in hex.
    Rom(String),
    /// The file may be any ROM's: a crash came while it was passing on, or the record is lost.
    Nobody,
}

impl Owner {
    pub(super) fn of(rom: RomId) -> Self {
        Self::Rom(rom.to_hex())
    }

    pub(super) fn read(files: &Files, save: &str) -> io::Result<Self> {
        let record = files.read(&format!("{save}.owner"))?.unwrap_or_default();
        Ok(match String::from_utf8_lossy(&record).trim() {
            NOBODY => Self::Nobody,
            hash if hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
                Self::Rom(hash.to_owned())
            }
            _ => Self::Unrecorded,
        })
    }

    /// The owner of a place's save, as far as this ROM is concerned. If the record has been deleted,
    /// a ROM that has a tagged save must not take another's for its own.
    pub(super) fn at(place: &Place, rom: RomId) -> io::Result<Self> {
        let (files, save) = (&place.files, place.battery_name);
        Ok(match Self::read(files, save)? {
            Self::Unrecorded if files.read(&rom.tagged(save))?.is_some() => Self::Nobody,
            owner => owner,
        })
    }

    pub(super) fn write(&self, files: &Files, save: &str) -> io::Result<()> {
        let text = match self {
            Self::Rom(hash) => hash,
            Self::Nobody | Self::Unrecorded => NOBODY,
        };
        files.replace(&format!("{save}.owner"), format!("{text}\n").as_bytes())
    }

    /// Where this owner's save goes when another ROM takes the plain name.
    pub(super) fn tagged(&self, save: &str) -> Option<String> {
        match self {
            Self::Rom(hash) => Some(tagged(hash, save)),
            Self::Nobody | Self::Unrecorded => None,
        }
    }
}
