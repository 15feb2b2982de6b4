//! Saved games as files: which bytes of which file suit this cartridge.

mod disk;
mod flash;
mod ram;

use nestegg::Cartridge;

use flash::Flash;
use ram::Ram;

/// Why a file may hold more than the cartridge got. The host must keep it, and tell the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveTrouble {
    /// Nothing was taken from it.
    #[error("its {size} bytes are not a saved game of this cartridge, which keeps {expected}")]
    NotUnderstood {
        /// The file's length.
        size: usize,
        /// That of the cartridge's memory.
        expected: usize,
    },
    /// Some was.
    #[error("it is from another build or layout of the game, so only what fits was loaded")]
    Partial,
    /// Nothing was, since a disk's files move when it is rebuilt or patched.
    #[error("it was saved from another version of this disk")]
    OtherDisk,
}

/// What was read from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedGame {
    /// For [`Cartridge::load_save_data`].
    pub data: Vec<u8>,
    /// `None` if that is all of the file that matters, so that it may be written over.
    pub trouble: Option<SaveTrouble>,
}

#[derive(Clone, Copy)]
enum Fit {
    Whole,
    Partial,
    OtherDisk,
}

#[derive(Clone, Debug)]
enum Memory {
    Ram(Ram),
    Flash(Flash),
    /// With the hash of its image.
    Disk([u8; 32]),
}

/// Translates between a cartridge's [saved data](Cartridge::save_data) and files, ours and other
/// emulators'. `docs/saved-games.md` describes them.
#[derive(Clone, Debug)]
pub struct SaveFormat {
    blank: Vec<u8>,
    memory: Memory,
}

impl SaveFormat {
    /// The most that is worth reading of a file.
    pub const MAX_FILE_SIZE: usize = Cartridge::MAX_FILE_SIZE + (1 << 20);

    /// For a cartridge that has not been played yet; `None` if it saves nothing.
    pub fn of(cartridge: &Cartridge) -> Option<Self> {
        let blank = cartridge.save_data()?.to_vec();
        let memory = if cartridge.disk_sides() > 0 {
            Memory::Disk(cartridge.rom_hash())
        } else if cartridge.header().has_flash() {
            Memory::Flash(Flash::new(&blank, cartridge.rom_hash()))
        } else {
            Memory::Ram(Ram::of(cartridge.header(), blank.len()))
        };
        Some(Self { blank, memory })
    }

    /// What a new cartridge holds.
    pub fn blank(&self) -> &[u8] {
        &self.blank
    }

    /// The file for some saved data.
    pub fn write(&self, data: &[u8]) -> Vec<u8> {
        match &self.memory {
            Memory::Ram(_) => data.to_vec(),
            Memory::Flash(flash) => flash.write(data),
            Memory::Disk(hash) => disk::write(data, hash),
        }
    }

    /// Reads a file. `rom_hash` is that of the build which wrote it, if a `.sav.hash` says so.
    pub fn read(&self, file: &[u8], rom_hash: Option<&[u8]>) -> SavedGame {
        let mut data = self.blank.clone();
        let fit = match &self.memory {
            _ if file.is_empty() => Some(Fit::Whole),
            Memory::Ram(ram) => ram.read(file, &mut data),
            Memory::Flash(flash) => flash.read(file, rom_hash, &mut data),
            Memory::Disk(hash) => disk::read(file, hash, &mut data),
        };
        let (size, expected) = (file.len(), data.len());
        let trouble = match fit {
            Some(Fit::Whole) => None,
            Some(Fit::Partial) => Some(SaveTrouble::Partial),
            Some(Fit::OtherDisk) => Some(SaveTrouble::OtherDisk),
            None => Some(SaveTrouble::NotUnderstood { size, expected }),
        };
        SavedGame { data, trouble }
    }

    /// For a patched disk: a file with the progress that `file` holds for the `original` disk.
    /// Other memories need no such help, and give `None`.
    pub(crate) fn carried_from(&self, original: &Cartridge, file: &[u8]) -> Option<Vec<u8>> {
        let (Memory::Disk(_), Some(theirs)) = (&self.memory, Self::of(original)) else {
            return None;
        };
        let saved = theirs.read(file, None);
        let mut data = self.blank.clone();
        (saved.trouble.is_none() && disk::carry_files(&theirs.blank, &saved.data, &mut data))
            .then(|| self.write(&data))
    }

    /// For a host that must set room aside before it sees the file, and is not told its length:
    /// the lengths that need telling apart, in order. The last is the room to give.
    pub fn file_lengths(&self) -> Vec<usize> {
        match &self.memory {
            Memory::Ram(ram) => ram.file_lengths(self.blank.len()),
            Memory::Flash(_) => flash::file_lengths(self.blank.len()),
            Memory::Disk(_) => disk::file_lengths(self.blank.len()),
        }
    }
}

/// Whether memory holds nothing: it is zeroed or erased.
fn is_empty(bytes: &[u8]) -> bool {
    [0x00, 0xFF]
        .iter()
        .any(|fill| bytes.iter().all(|byte| byte == fill))
}
