//! Where a game's own files live: beside its ROM, or else in the user's data folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use directories::ProjectDirs;

use crate::files;
use crate::game::Game;

pub(super) fn user_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "nestegg")
}

/// The places for one game's files, best first, each a path that lacks only its ending.
#[derive(Clone, Debug)]
pub(super) struct Storage {
    stems: Vec<PathBuf>,
}

impl Storage {
    pub(super) fn new(game: &Game, data_folder: Option<&Path>) -> Self {
        let beside_rom = game.path.as_deref().map(without_extension);
        // Many ROMs are called game.nes, and all of them share the data folder.
        let [a, b, c, d, ..] = game.cartridge.rom_hash();
        let tag = format!("-{:08x}", u32::from_be_bytes([a, b, c, d]));
        let name = without_extension(Path::new(&game.name));
        let in_data_folder = data_folder.map(|folder| with_ending(&folder.join(name), &tag));
        Self {
            stems: beside_rom.into_iter().chain(in_data_folder).collect(),
        }
    }

    fn paths(&self, ending: &str) -> impl Iterator<Item = PathBuf> {
        self.stems.iter().map(move |stem| with_ending(stem, ending))
    }

    /// The file with this ending that was written last, in whichever place.
    pub(super) fn find(&self, ending: &str) -> Option<PathBuf> {
        let dated = |path: PathBuf| Some((path.metadata().ok()?.modified().ok(), path));
        let found = self
            .paths(ending)
            .filter(|path| path.is_file())
            .filter_map(dated);
        let newest = found.min_by_key(|&(modified, _)| std::cmp::Reverse(modified));
        newest.map(|(_, path)| path)
    }

    /// Calls `write` with the path in each place until one works. The error is the best place's.
    pub(super) fn write_with<T>(
        &self,
        ending: &str,
        mut write: impl FnMut(&Path) -> Result<T>,
    ) -> Result<T> {
        let mut first_error = None;
        for path in self.paths(ending) {
            let written = fs::create_dir_all(files::folder_of(&path))
                .map_err(anyhow::Error::from)
                .and_then(|()| write(&path));
            match written.with_context(|| files::cannot_write(&path)) {
                Ok(result) => return Ok(result),
                Err(error) => {
                    log::info!("{error:#}");
                    first_error.get_or_insert(error);
                }
            }
        }
        Err(first_error.unwrap_or_else(|| anyhow!("there is no data folder; set HOME")))
    }

    /// Writes a file that replaces none: `NAME-1.png`, else `NAME-2.png` and so on.
    pub(super) fn write_numbered(&self, ending: &str, bytes: &[u8]) -> Result<PathBuf> {
        self.write_with(ending, |path| {
            let path = unused_name(path);
            write_atomically(&path, bytes).map(|()| path)
        })
    }
}

/// `Game v1.1` has no extension, and a ROM called `game.sav` must not be its own saved game.
fn without_extension(rom: &Path) -> PathBuf {
    let is_extension = |ending: &std::ffi::OsStr| {
        let mut letters = ending.as_encoded_bytes().iter();
        letters.all(u8::is_ascii_alphabetic) && !ending.eq_ignore_ascii_case("sav")
    };
    match rom.extension() {
        Some(ending) if is_extension(ending) => rom.with_extension(""),
        _ => rom.to_owned(),
    }
}

pub(super) fn with_ending(stem: &Path, ending: &str) -> PathBuf {
    let mut path = OsString::from(stem);
    path.push(ending);
    path.into()
}

fn with_number(path: &Path, number: u64) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    with_ending(&path.with_extension(""), &format!("-{number}.{extension}"))
}

/// Those of `NAME-1.EXT`, `NAME-2.EXT`... that exist, in order.
pub(super) fn numbered(path: &Path) -> Vec<(u64, PathBuf)> {
    let entries = files::folder_of(path).read_dir().into_iter().flatten();
    let mut found: Vec<_> = (entries.flatten())
        .filter_map(|entry| {
            let name = PathBuf::from(entry.file_name());
            let stem = name.file_stem()?.to_string_lossy();
            let number = u64::from(stem.rsplit('-').next()?.parse::<u32>().ok()?);
            let ours = with_number(path, number);
            (ours.file_name() == name.file_name()).then_some((number, ours))
        })
        .collect();
    found.sort();
    found
}

/// The name that follows the last of [`numbered`].
pub(super) fn unused_name(path: &Path) -> PathBuf {
    let mut number = numbered(path).last().map_or(1, |(last, _)| last + 1);
    // The folder may be one that cannot be listed, or one that ignores letter case.
    while with_number(path, number).symlink_metadata().is_ok() {
        number += 1;
    }
    with_number(path, number)
}

/// The file to replace when writing `path`. Renaming would otherwise cut a link into a synced
/// folder, and pass over a read-only mark.
pub(super) fn replaceable(path: &Path) -> Result<PathBuf> {
    let is_read_only = path.metadata().is_ok_and(|it| it.permissions().readonly());
    ensure!(!is_read_only, "it is read-only");
    Ok(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
}

/// Whenever the program or the machine stops, the file is wholly old or wholly new.
pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = replaceable(path)?;
    let mut file = tempfile::Builder::new()
        .prefix(".nesrun-")
        .make_in(files::folder_of(&path), |path| File::create_new(path))?;
    if let Ok(old) = path.metadata() {
        // Some file systems have no permissions to keep.
        let _ = file.as_file().set_permissions(old.permissions());
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map_err(|failure| failure.error)?;
    Ok(())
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

    #[cfg(unix)]
    #[test]
    fn a_linked_file_is_written_through_its_link() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
        fs::write(&target, "old").unwrap();
        std::os::unix::fs::symlink(&target, &link).unwrap();
        write_atomically(&link, b"new").unwrap();
        assert_eq!(fs::read(target).unwrap(), b"new");
    }
}
