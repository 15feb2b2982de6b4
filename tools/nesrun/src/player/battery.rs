//! The saved game: battery RAM or flash, kept in a raw `.sav` file.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use nestegg::Cartridge;

use super::storage::{self, Storage};
use crate::files;

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
const KEPT_BACKUPS: usize = 50;
const KEPT_FOR: Duration = Duration::from_hours(30 * 24);

/// What is known about the file.
#[derive(Clone, Debug)]
struct SaveFile {
    storage: Storage,
    /// Flash holds the program too, so its file suits only the ROM with this hash, which is noted
    /// beside it.
    flash_of: Option<[u8; 32]>,
    /// What was last read or written.
    contents: Vec<u8>,
    written: bool,
    /// Where the file goes when another program has written it during play. That may happen every
    /// second, so each such file replaces the one before.
    rival: Option<PathBuf>,
}

impl SaveFile {
    fn write(mut self, data: Vec<u8>) -> Result<Self> {
        self.storage.clone().write_with(".sav", |path| {
            self.set_aside_if_foreign(path)?;
            if let Some(hash) = self.flash_of {
                storage::write_atomically(&hash_note(path), &hash)?;
            }
            storage::write_atomically(path, &data)
        })?;
        Ok(Self {
            contents: data,
            written: true,
            ..self
        })
    }

    /// A file that was not loaded, or has changed since, may be somebody's only copy.
    fn set_aside_if_foreign(&mut self, path: &Path) -> Result<()> {
        let is_ours = || files::read(path, self.contents.len()).is_ok_and(|it| it == self.contents);
        if path.is_file() && !is_ours() {
            let path = &storage::replaceable(path)?;
            let rival = self.rival.take().filter(|it| it.parent() == path.parent());
            let backup = rival.unwrap_or_else(|| {
                let backup = storage::unused_name(&storage::with_ending(path, ".bak"));
                log::warn!("keeping the old {} as {}", path.display(), backup.display());
                backup
            });
            fs::rename(path, &backup)?;
            self.rival = self.written.then_some(backup);
        }
        Ok(())
    }
}

/// Deletes the backups that are both old and far from the last. By count alone, a player who
/// retries a jump would soon push out the one backup that matters.
fn prune(backups: &Path) {
    let is_old =
        |path: &Path| Some(path.metadata().ok()?.modified().ok()?.elapsed().ok()? > KEPT_FOR);
    for (_, path) in storage::numbered(backups).iter().rev().skip(KEPT_BACKUPS) {
        if is_old(path) == Some(true) {
            // One that stays does no harm.
            let _ = fs::remove_file(path);
        }
    }
}

fn hash_note(saved_game: &Path) -> PathBuf {
    storage::with_ending(saved_game, ".hash")
}

#[derive(Debug)]
pub(super) struct Battery {
    file: SaveFile,
    /// What a new cartridge holds.
    blank: Vec<u8>,
    last_backup: Option<(Vec<u8>, PathBuf)>,
    next_check: Duration,
    /// Waiting for a disk can take longer than the sound queue lasts.
    writer: Option<JoinHandle<Result<SaveFile>>>,
}

impl Battery {
    /// `None` if the cartridge saves nothing.
    pub(super) fn new(cartridge: &Cartridge, storage: Storage) -> Option<Self> {
        let blank = cartridge.save_data()?.to_vec();
        Some(Self {
            file: SaveFile {
                storage,
                flash_of: cartridge.header().has_flash().then(|| cartridge.rom_hash()),
                contents: blank.clone(),
                written: false,
                rival: None,
            },
            blank,
            last_backup: None,
            next_check: Duration::ZERO,
            writer: None,
        })
    }

    /// Puts the saved game, if there is one, in the cartridge. Play can go on after an error.
    pub(super) fn load(&mut self, cartridge: &mut Cartridge) -> Result<()> {
        if let Some(path) = self.file.storage.find(".sav") {
            self.file.contents = files::parse(&path, Cartridge::MAX_FILE_SIZE, |data| {
                if let (Some(hash), Ok(noted)) =
                    (self.file.flash_of, files::read(&hash_note(&path), 32))
                {
                    ensure!(
                        noted == hash,
                        "it holds the program of another build of the game"
                    );
                }
                cartridge.load_save_data(data)?;
                Ok(data.to_vec())
            })
            .context("starting without the saved game, which is kept")?;
        }
        Ok(())
    }

    /// Call every frame. An error is that of an earlier write, which will be tried again.
    pub(super) fn poll(&mut self, now: Duration, data: &[u8]) -> Result<()> {
        if self.is_writing() {
            return Ok(());
        }
        self.finish_writing()?;
        if now >= self.next_check {
            self.next_check = now + CHECK_INTERVAL;
            self.start_writing(data);
        }
        Ok(())
    }

    /// Returns when `data` is on the disk.
    pub(super) fn flush(&mut self, data: &[u8]) -> Result<()> {
        // Only the last attempt matters.
        let _ = self.finish_writing();
        self.start_writing(data);
        self.finish_writing()
    }

    fn start_writing(&mut self, data: &[u8]) {
        if data != self.file.contents {
            let (file, data) = (self.file.clone(), data.to_vec());
            self.writer = Some(thread::spawn(|| file.write(data)));
        }
    }

    pub(super) fn is_writing(&self) -> bool {
        (self.writer.as_ref()).is_some_and(|writer| !writer.is_finished())
    }

    fn finish_writing(&mut self) -> Result<()> {
        if let Some(writer) = self.writer.take() {
            let written = writer.join().map_err(|_| anyhow!("the writer stopped"));
            self.file = written.flatten().context("the game is not saved")?;
        }
        Ok(())
    }

    /// Keeps a copy of a saved game that is about to be replaced, unless it holds nothing.
    pub(super) fn back_up(&mut self, data: &[u8]) -> Result<Option<PathBuf>> {
        if data == self.blank {
            return Ok(None);
        }
        if (self.last_backup.as_ref()).is_none_or(|(kept, _)| kept != data) {
            // A folder, since a game that works in its battery RAM makes one for every state loaded.
            let path = (self.file.storage).write_numbered(".backups/game.sav", data)?;
            prune(&path.with_file_name("game.sav"));
            self.last_backup = Some((data.to_vec(), path));
        }
        Ok(self.last_backup.as_ref().map(|(_, path)| path.clone()))
    }
}
