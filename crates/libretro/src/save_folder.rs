//! The front end's save folder, as storage for the save policy.
#![forbid(unsafe_code)]

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use nestegg_play::{DiskStorage, Entry, Storage};

use crate::lock;

pub(crate) const SRM: &str = ".srm";

/// The front end reads and writes the `.srm` itself, so what counts as that file is what it gave
/// us. And since it will write the file whatever we do, a failed read must not stop the load.
#[derive(Clone, Debug)]
pub(crate) struct SaveFolder {
    /// `None` if the front end doesn't say where it saves.
    disk: Option<DiskStorage>,
    given: Arc<Mutex<Vec<u8>>>,
}

impl SaveFolder {
    /// An empty `folder` means that of the game.
    pub(crate) fn new(folder: Option<PathBuf>, game: &Path) -> Self {
        // A game in an archive comes as `a.zip#Game.nes`, and saves as `a.srm`.
        let text = game.to_string_lossy();
        let archive_ends = [".zip#", ".7z#"]
            .into_iter()
            .find_map(|mark| Some(text.to_ascii_lowercase().find(mark)? + mark.len() - 1));
        let game = archive_ends.map_or(game, |end| Path::new(&text[..end]));
        let disk = folder.zip(game.file_stem()).map(|(folder, name)| {
            DiskStorage(if folder.as_os_str().is_empty() {
                game.with_file_name(name)
            } else {
                folder.join(name)
            })
        });
        Self {
            disk,
            given: Arc::default(),
        }
    }

    pub(crate) fn is_known(&self) -> bool {
        self.disk.is_some()
    }

    /// The `.srm` as it is on the disk.
    pub(crate) fn stored(&self) -> Option<Vec<u8>> {
        self.disk.as_ref()?.read(SRM).ok()?
    }

    pub(crate) fn give(&self, file: Vec<u8>) {
        *lock(&self.given) = file;
    }

    fn disk(&self) -> io::Result<&DiskStorage> {
        let disk = self.disk.as_ref();
        disk.ok_or_else(|| io::Error::other("the front end names no save folder"))
    }
}

impl Storage for SaveFolder {
    fn list(&self, prefix: &str) -> io::Result<Vec<Entry>> {
        let entries = self.disk().and_then(|disk| disk.list(prefix));
        Ok(entries.unwrap_or_default())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(match name {
            SRM => Some(lock(&self.given).clone()).filter(|file| !file.is_empty()),
            _ => self.disk().and_then(|disk| disk.read(name)).unwrap_or(None),
        })
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if name != SRM {
            return self.disk()?.replace(name, bytes);
        }
        // The file is written at once, in case the front end crashes before it does so. But only
        // if it is the one that the front end has loaded.
        let mut given = lock(&self.given);
        if *given != bytes && self.stored().as_ref() == Some(&given) {
            self.disk()?.replace(name, bytes)?;
        }
        bytes.clone_into(&mut given);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.disk()?.remove(name)
    }

    fn describe(&self, name: &str) -> String {
        match &self.disk {
            Some(disk) => disk.describe(name),
            None => format!("The {name}"),
        }
    }
}
