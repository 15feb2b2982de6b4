//! Which game this is: a place, and the ROM that is there now.

use std::fmt::Write;

use super::Files;
use crate::Game;

/// Where a game is played from: a path on the desktop, or a page and an id on the web.
///
/// Several ROMs may be at one place over time, and each has its own battery save and save states.
/// The ROM that wrote last has the plain names, such as `game.sav`, which other emulators use too.
/// The files of the others have the start of their ROM's hash added: `game.1a2b3c4d.sav`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Place {
    /// The game's files.
    pub files: Files,
    /// The name of the battery save: `.sav`, unless the front end has its own.
    pub battery_name: &'static str,
    /// What another ROM than last time is taken for.
    pub new_rom: NewRom,
    /// Other places that may hold this game's progress, the likeliest first. They are only read,
    /// except that deleting a save state deletes it wherever it is.
    pub relatives: Vec<(Relation, Files)>,
}

impl Place {
    /// A place with no relatives, at which the player is asked about a new ROM.
    pub fn new(files: Files) -> Self {
        Self {
            files,
            battery_name: ".sav",
            new_rom: NewRom::Unknown,
            relatives: Vec::new(),
        }
    }
}

/// What it means when the ROM at a [`Place`] has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewRom {
    /// It may be an update, or another game. The player is asked.
    Unknown,
    /// It is an update. It starts from a copy of the last ROM's battery save.
    Update,
    /// Its author has rebuilt it. All builds share one set of files.
    Rebuild,
}

/// What another place is to a [`Place`].
#[derive(Clone, Debug)]
pub enum Relation {
    /// It may hold an earlier version of the game, or another game with the same name.
    Namesake,
    /// It holds this game, from which a patch has made the one that is played.
    Original(Box<Game>),
    /// It holds a patched version of this game. Only the files of the very same ROM are taken, which
    /// is the case once the patch has been applied to the ROM's own file.
    Patched,
    /// It holds stand-ins that don't record which file they replaced, as earlier releases wrote
    /// them. These alone are judged by their date.
    UnmarkedStandIns,
}

/// The SHA-256 of a ROM, after any patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RomId(pub(super) [u8; 32]);

impl RomId {
    pub(super) fn to_hex(self) -> String {
        self.0.iter().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
    }

    /// What this ROM's file is called while another ROM has the plain name.
    pub(super) fn tagged(self, name: &str) -> String {
        tagged(&self.to_hex(), name)
    }
}

const TAG_DIGITS: usize = 8;

/// [`RomId::tagged`], from the hash in hex.
pub(super) fn tagged(hash: &str, name: &str) -> String {
    format!(".{hash:.TAG_DIGITS$}{name}")
}

/// The plain name of a file that is tagged with a ROM's hash.
pub(super) fn untagged(name: &str) -> Option<&str> {
    let (tag, plain) = name.strip_prefix('.')?.split_at_checked(TAG_DIGITS)?;
    let is_tag = tag.bytes().all(|digit| digit.is_ascii_hexdigit());
    (is_tag && plain.starts_with('.')).then_some(plain)
}
