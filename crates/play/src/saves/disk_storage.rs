//! A game's files in the file system.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;

use nestegg_files::{Draft, folder_of, with_ending};

use super::{Entry, Storage};
use crate::SaveFormat;

/// The files whose paths start with this one: `roms/game` holds `roms/game.sav`.
#[derive(Clone, Debug)]
pub struct DiskStorage(pub PathBuf);

impl DiskStorage {
    /// The path of the file with this name.
    pub fn path(&self, name: &str) -> PathBuf {
        with_ending(&self.0, name)
    }
}

impl Storage for DiskStorage {
    fn list(&self, prefix: &str) -> io::Result<Vec<Entry>> {
        // With a letter added, the path has a last part even if the prefix ends with a folder.
        let example = self.path(&format!("{prefix}x"));
        let start = example.file_name().unwrap_or_default().to_string_lossy();
        let start = &start[..start.len() - 1];
        let files = match folder_of(&example).read_dir() {
            Err(error)
                if [ErrorKind::NotFound, ErrorKind::NotADirectory].contains(&error.kind()) =>
            {
                return Ok(Vec::new());
            }
            files => files?,
        };
        let entry = |file: fs::DirEntry| {
            let file_name = file.file_name();
            let name = format!(
                "{prefix}{}",
                file_name.to_string_lossy().strip_prefix(start)?
            );
            let metadata = file.path().metadata().ok().filter(fs::Metadata::is_file)?;
            let age = metadata.modified().ok()?.elapsed().unwrap_or_default();
            Some(Entry { name, age })
        };
        Ok(files.flatten().filter_map(entry).collect())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        use ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
        match nestegg_files::read(self.path(name), SaveFormat::MAX_FILE_SIZE) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) => match error.into_cause() {
                cause
                    if [NotFound, NotADirectory, IsADirectory, InvalidFilename]
                        .contains(&cause.kind()) =>
                {
                    Ok(None)
                }
                cause => Err(cause),
            },
        }
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(name);
        fs::create_dir_all(folder_of(&path))?;
        let is_new = !path.exists();
        nestegg_files::write(&path, bytes).map_err(nestegg_files::Error::into_cause)?;
        // `write` syncs only a file that replaces another. A new file needs it too, because it may
        // be the backup of the one that is replaced next.
        if is_new && let Ok(file) = fs::File::options().write(true).open(path) {
            let _ = file.sync_all();
        }
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        let path = self.path(name);
        if path.is_file() {
            fs::remove_file(path)?;
        }
        Ok(())
    }

    fn is_read_only(&self, name: &str) -> bool {
        Draft::try_out(&self.path(name)).is_err()
    }

    fn describe(&self, name: &str) -> String {
        let game = self.0.file_name().unwrap_or_default();
        format!("{}{name}", game.display())
    }
}
