//! Where a game's own files live: beside its ROM, or else in the user's data folder.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::Result;
use nestegg_files::{folder_of, resolve, with_ending};
use nestegg_play::{DiskStorage, Files, Game, NewRom, PATCH_EXTENSIONS, Place, Relation, Storage};
use nestegg_toolkit::project::Project;

use crate::game::{Origin, Rom};

/// In the data folder, this has the files that could not be written beside a ROM.
const STAND_INS: &str = "stand-ins";
/// Beside files in the data folder, this holds their folder's signature and the path that they
/// stand in for.
const NOTE: &str = ".from";
/// How the names of the files that hold progress start, beside a ROM.
const PROGRESS: &[&str] = &[".sav", ".state", ".resume", ".backups/"];
/// The same among stand-ins, where a game has no other files.
const ALL_FILES: &[&str] = &[".", ".backups/"];

/// One game's files: where they belong, and where they go if that can't be written.
#[derive(Debug)]
pub(super) struct Location {
    home: DiskStorage,
    spare: DiskStorage,
}

impl Location {
    pub(super) fn of(origin: &Origin, game: &Game, data_folder: &Path) -> Self {
        let home = match (&origin.patch, own_path(origin).as_deref()) {
            // `game.ips` beside `game.nes` saves as `game.ips.sav`, and `hack.ips` as `hack.sav`.
            (Some(patch), Some(rom)) if is_beside(patch, rom) => patch.clone(),
            (Some(patch), _) => without_extension(patch),
            (None, Some(rom)) => match project_of(rom) {
                // `build/` may be deleted, and the ROM's name changes with the folder's.
                Some(project) => project.join("saves").join("game"),
                None => without_extension(rom),
            },
            (None, None) => data_folder.join(unique_name(game)),
        };
        Self::at(home, data_folder)
    }

    fn at(home: PathBuf, data_folder: &Path) -> Self {
        let name = home.file_name().unwrap_or_default().display();
        let name = format!("{name}-{:08x}", crc32fast::hash(&full_path(&home)));
        Self {
            spare: DiskStorage(data_folder.join(STAND_INS).join(name)),
            home: DiskStorage(home),
        }
    }

    fn files(&self) -> Files {
        Files::new(self.home.clone()).with_spare(self.spare.clone())
    }

    /// Tells the save policy all that we know about where the game's progress may be.
    pub(super) fn place(&self, origin: &Origin, game: &Game, data_folder: &Path) -> Place {
        if let Err(error) = self.follow_moved_folder(game) {
            log::info!("{error:#}");
        }
        let mut place = Place::new(self.files());
        // A hack's next version may be in another format, or be applied to the ROM's own file.
        if let Some(stem) = &stem_of(origin) {
            let homes = PATCH_EXTENSIONS.map(|ending| with_ending(stem, &format!(".{ending}")));
            for home in homes.into_iter().filter(|home| *home != self.home.0) {
                let relation = match origin.patch {
                    Some(_) => Relation::Namesake,
                    None => Relation::Patched,
                };
                let files = Self::at(home, data_folder).files();
                place.relatives.push((relation, files));
            }
        }
        if origin.patch.is_some() {
            let mut unpatched = origin.clone();
            unpatched.patch = None;
            if let Ok(original) = unpatched.open() {
                let files = Self::of(&unpatched, &original, data_folder).files();
                let relation = Relation::Original(Box::new(original));
                place.relatives.push((relation, files));
            }
        } else if let Some(rom) = origin.path().filter(|rom| project_of(rom).is_some()) {
            place.new_rom = NewRom::Rebuild;
            self.copy_from_build_folder(rom);
        }
        if let Some(path) = origin.patch.as_deref().or(origin.path()) {
            for stem in unmarked_stand_ins(path, game, data_folder) {
                let files = Files::new(DiskStorage(stem));
                place.relatives.push((Relation::UnmarkedStandIns, files));
            }
        }
        place
    }

    /// Earlier releases kept a project's progress beside its ROM, whatever that was called then.
    fn copy_from_build_folder(&self, rom: &Path) {
        let files = folder_of(rom).read_dir().into_iter().flatten().flatten();
        let roms = files
            .map(|file| file.path())
            .filter(|path| path.extension() == rom.extension());
        for rom in [rom.to_owned()].into_iter().chain(roms) {
            let from = DiskStorage(without_extension(&rom));
            if let Err(error) = copy_files(&from, &self.home, PROGRESS) {
                log::warn!("can't copy the saves of {}: {error}", rom.display());
            }
        }
    }

    /// What a folder is recognised by after a move: its ROM, and the save that is really in it.
    fn signature(&self, game: &Game) -> Vec<u8> {
        let save = self.home.read(".sav").ok().flatten().unwrap_or_default();
        let checksum = crc32fast::hash(&save).to_be_bytes();
        [&game.cartridge().rom_hash()[..], &checksum].concat()
    }

    /// A read-only folder that has moved, or is mounted elsewhere now, keeps its stand-ins.
    fn follow_moved_folder(&self, game: &Game) -> Result<()> {
        let signature = self.signature(game);
        for (stem, note) in notes_in(folder_of(&self.spare.0), NOTE) {
            let Some(old_home) = note.strip_prefix(&signature[..]) else {
                continue;
            };
            let old_home = PathBuf::from(&*String::from_utf8_lossy(old_home));
            let old_spare = DiskStorage(stem);
            if old_home.file_name() == self.home.0.file_name()
                && !folder_of(&old_home).exists()
                && copy_files(&old_spare, &self.spare, ALL_FILES)?
            {
                self.note_stand_ins(game)?;
                // The next move must find the copies, which play will have changed.
                old_spare.remove(NOTE)?;
            }
        }
        Ok(())
    }

    /// Notes which folder any stand-ins are for, so that a move can be followed.
    pub(super) fn note_stand_ins(&self, game: &Game) -> Result<()> {
        let note = [self.signature(game), full_path(&self.home.0)].concat();
        if !self.spare.list(".")?.is_empty() && self.spare.read(NOTE)?.as_ref() != Some(&note) {
            self.spare.replace(NOTE, &note)?;
        }
        Ok(())
    }

    /// The files that no output may replace.
    pub(super) fn battery_paths(&self) -> Vec<PathBuf> {
        let names = [".sav", ".sav.owner", ".sav.hash"];
        let storages = [&self.home, &self.spare];
        let paths = storages.map(|storage| names.map(|name| storage.path(name)));
        paths.concat()
    }

    /// Calls `write` with the path for a picture, and if that fails with one in the data folder.
    pub(super) fn write_picture<T>(
        &self,
        ending: &str,
        write: impl Fn(&Path) -> Result<T>,
    ) -> Result<T> {
        let write_in = |storage: &DiskStorage| {
            fs::create_dir_all(folder_of(&storage.0))?;
            write(&storage.path(ending))
        };
        write_in(&self.home).or_else(|error| write_in(&self.spare).map_err(|_| error))
    }
}

/// The ROM's path. Each of several games in a zip gets one of its own: `pack#Game.nes`.
fn own_path(origin: &Origin) -> Option<PathBuf> {
    let Rom::InZip(zip, name) = &origin.rom else {
        return origin.path().map(Path::to_owned);
    };
    let is_unsafe = |letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter);
    let ending = format!("#{}", name.replace(is_unsafe, "_"));
    Some(with_ending(&without_extension(zip), &ending))
}

/// How the paths of the files that go with a game start.
pub(super) fn stem_of(origin: &Origin) -> Option<PathBuf> {
    let path = origin.patch.clone().or_else(|| own_path(origin))?;
    Some(without_extension(&path))
}

fn project_of(rom: &Path) -> Option<PathBuf> {
    Project::folder_that_builds(&resolve(rom)).map(Path::to_owned)
}

fn is_beside(patch: &Path, rom: &Path) -> bool {
    full_path(&without_extension(patch)) == full_path(&without_extension(rom))
}

/// The same bytes for a game's files, however their folder was reached.
fn full_path(home: &Path) -> Vec<u8> {
    let path = resolve(folder_of(home)).join(home.file_name().unwrap_or_default());
    path.into_os_string().into_encoded_bytes()
}

/// Each file in a folder with this ending, without the ending, and what it holds.
fn notes_in(folder: &Path, ending: &str) -> impl Iterator<Item = (PathBuf, Vec<u8>)> {
    let files = folder.read_dir().into_iter().flatten().flatten();
    files.filter_map(move |file| {
        let stem = folder.join(file.file_name().to_str()?.strip_suffix(ending)?);
        Some((stem, nestegg_files::read(file.path(), 1 << 16).ok()?))
    })
}

/// Earlier releases named a stand-in by the ROM's hash. A flash game's had a note of the ROM's
/// path, by which its updates found it.
fn unmarked_stand_ins(rom: &Path, game: &Game, data_folder: &Path) -> Vec<PathBuf> {
    let path = path::absolute(rom).unwrap_or_default().into_os_string();
    let noted = notes_in(data_folder, ".sav.from").filter(|(_, note)| {
        game.cartridge().header().has_flash() && note == path.as_encoded_bytes()
    });
    let mut stems = vec![data_folder.join(unique_name(game))];
    stems.extend(noted.map(|(stem, _)| stem));
    stems
}

/// Copies the files whose names start with one of `prefixes`, unless `to` has any such file already.
/// Returns whether it did.
fn copy_files(from: &DiskStorage, to: &DiskStorage, prefixes: &[&str]) -> io::Result<bool> {
    let files_in = |storage: &DiskStorage| -> Vec<_> {
        let lists = prefixes.iter().flat_map(|prefix| storage.list(prefix));
        lists.flatten().collect()
    };
    if !files_in(to).is_empty() {
        return Ok(false);
    }
    for entry in files_in(from) {
        if let Some(bytes) = from.read(&entry.name)? {
            to.replace(&entry.name, &bytes)?;
        }
    }
    Ok(true)
}

/// Many ROMs are called game.nes, so the start of the hash is added.
pub(super) fn unique_name(game: &Game) -> String {
    let [a, b, c, d, ..] = game.cartridge().rom_hash();
    let name = without_extension(Path::new(game.name()));
    format!(
        "{}-{:08x}",
        name.display(),
        u32::from_be_bytes([a, b, c, d])
    )
}

/// `Game v1.1` has no extension, and a ROM called `game.sav` must not be its own saved game.
pub(super) fn without_extension(rom: &Path) -> PathBuf {
    let is_extension = |ending: &std::ffi::OsStr| {
        let mut letters = ending.as_encoded_bytes().iter();
        letters.all(u8::is_ascii_alphabetic) && !ending.eq_ignore_ascii_case("sav")
    };
    match rom.extension() {
        Some(ending) if is_extension(ending) => rom.with_extension(""),
        _ => rom.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_extension_is_replaced() {
        for (rom, stem) in [
            ("a/Game (E).NES", "a/Game (E)"),
            ("Game v1.1.zip", "Game v1.1"),
            ("Game v1.1", "Game v1.1"),
            ("Bros. 3", "Bros. 3"),
            ("game.sav", "game.sav"),
        ] {
            assert_eq!(without_extension(Path::new(rom)), Path::new(stem));
        }
    }
}
