//! The front end's save folder, as storage for the save policy.
#![forbid(unsafe_code)]

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use nestegg::Cartridge;
use nestegg_play::{DiskStorage, Entry, Game, Storage, decompress_retroarch_file};

use crate::lock;

pub(crate) const SRM: &str = ".srm";

/// The front end reads and writes the `.srm` itself, so what counts as that file is what it gave
/// us. And since it will write the file whatever we do, a failed read must not stop the load.
#[derive(Clone, Debug)]
pub(crate) struct SaveFolder(Arc<Mutex<Known>>);

#[derive(Debug)]
struct Known {
    /// Where the `.srm` may be, the likeliest first; nowhere if the front end doesn't say.
    candidates: Vec<DiskStorage>,
    given: Vec<u8>,
    /// The ROM's file, or its archive.
    content: PathBuf,
}

fn read_srm(disk: &DiskStorage) -> Option<Vec<u8>> {
    disk.read(SRM).ok()?.map(decompress_retroarch_file)
}

impl SaveFolder {
    /// An empty `folder` means that of the game.
    pub(crate) fn new(folder: Option<&Path>, game: &Path) -> Self {
        // A game in an archive comes as `a.zip#Game.nes`. RetroArch saves it as `a.srm` if the
        // player chose the archive, and as `Game.srm` if they chose the file in it.
        let text = game.to_string_lossy();
        let archive = [".zip#", ".7z#"].into_iter().find_map(|mark| {
            let end = text.to_ascii_lowercase().find(mark)? + mark.len();
            Some([&text[..end - 1], &text[end..]].map(Path::new))
        });
        let names = archive.map_or(vec![game], Vec::from);
        let candidate = |name: &&Path| {
            let folder = folder?;
            Some(DiskStorage(if folder.as_os_str().is_empty() {
                names[0].with_file_name(name.file_stem()?)
            } else {
                folder.join(name.file_stem()?)
            }))
        };
        Self(Arc::new(Mutex::new(Known {
            candidates: names.iter().filter_map(candidate).collect(),
            given: Vec::new(),
            content: names[0].to_owned(),
        })))
    }

    /// The game as its file has it. The front end applies any patch before we see the ROM.
    pub(crate) fn unpatched_game(&self) -> Option<Game> {
        let file = nestegg_files::read(&lock(&self.0).content, Cartridge::MAX_FILE_SIZE).ok()?;
        Game::open("", file).ok()
    }

    pub(crate) fn is_known(&self) -> bool {
        self.disk().is_ok()
    }

    /// Works out which `.srm` the front end has put in the buffer. Returns all of that file, which
    /// may be longer than the buffer.
    pub(crate) fn find_loaded(&self, buffer: &[u8]) -> Option<Vec<u8>> {
        let candidates = &mut lock(&self.0).candidates;
        let files = candidates.iter().map(read_srm);
        let mut files: Vec<_> = files
            .enumerate()
            .filter_map(|(index, file)| Some((index, file?)))
            .collect();
        let is_loaded =
            |file: &[u8]| !file.is_empty() && file.iter().zip(buffer).all(|(a, b)| a == b);
        files.sort_by_key(|(_, file)| !is_loaded(file));
        let (index, file) = files.into_iter().next()?;
        candidates.swap(0, index);
        is_loaded(&file).then_some(file)
    }

    pub(crate) fn give(&self, file: Vec<u8>) {
        lock(&self.0).given = file;
    }

    fn disk(&self) -> io::Result<DiskStorage> {
        let disk = lock(&self.0).candidates.first().cloned();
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
            SRM => Some(lock(&self.0).given.clone()).filter(|file| !file.is_empty()),
            _ => self.disk().and_then(|disk| disk.read(name)).unwrap_or(None),
        })
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if name != SRM {
            return self.disk()?.replace(name, bytes);
        }
        // The file is written at once, in case the front end crashes before it does so. But only
        // if it is the one that the front end has loaded.
        let given = self.read(SRM)?.filter(|given| given != bytes);
        if let Ok(disk) = self.disk()
            && given.is_some()
            && read_srm(&disk) == given
        {
            disk.replace(name, bytes)?;
        }
        self.give(bytes.to_vec());
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.disk()?.remove(name)
    }

    fn describe(&self, name: &str) -> String {
        match self.disk() {
            Ok(disk) => disk.describe(name),
            Err(_) => format!("The {name}"),
        }
    }
}
