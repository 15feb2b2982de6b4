//! The toolkit's only way to look at the disk.
//!
//! While a build is recording, each look is noted with what it saw: the bytes that were really read,
//! that a file was missing, or the names in a folder. The work need not be done again for as long as
//! each look would see the same. A recording covers only its own thread.

// Only projects record, and each of the other features needs only some kinds of look.
#![cfg_attr(not(feature = "project"), allow(dead_code))]

use std::cell::RefCell;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

/// The most bytes in a file that a build reads.
pub(crate) const MAX_FILE_SIZE: usize = 64 << 20;

thread_local! {
    static RECORDING: RefCell<Option<Reads>> = const { RefCell::new(None) };
}

/// Reads a file of at most `limit` bytes.
pub(crate) fn read(file: impl AsRef<Path>, limit: usize) -> nestegg_files::Result<Vec<u8>> {
    let file = file.as_ref();
    let result = nestegg_files::read(file, limit);
    note(Look::Content, file, || match &result {
        Ok(bytes) => hash(bytes),
        Err(_) => content_hash(file),
    });
    result
}

/// Reads a file and hands it to a parser, whose error gets the file's name.
pub(crate) fn parse<T, E: Into<Box<dyn std::error::Error + Send + Sync>>>(
    file: impl AsRef<Path>,
    limit: usize,
    parser: impl FnOnce(&[u8]) -> Result<T, E>,
) -> nestegg_files::Result<T> {
    parser(&read(&file, limit)?).map_err(|cause| nestegg_files::Error::Read {
        path: file.as_ref().to_owned(),
        cause: io::Error::new(ErrorKind::InvalidData, cause),
    })
}

/// Whether there is an ordinary file at this path.
pub(crate) fn is_file(file: impl AsRef<Path>) -> bool {
    let found = file.as_ref().is_file();
    note(Look::IsFile, file.as_ref(), || hash(found));
    found
}

/// The entries of a folder whose names have this ending, in any letter case, sorted.
pub(crate) fn list(folder: &Path, ending: &str) -> io::Result<Vec<PathBuf>> {
    let entries = entries(folder, ending);
    note(Look::List(ending.into()), folder, || names_hash(&entries));
    entries
}

/// Notes the [`content_hash`] of a file that was written, or that another program has read.
pub(crate) fn note_content(file: &Path, content_hash: u64) {
    note(Look::Content, file, || content_hash);
}

/// As [`note_content`], for a file that another program might have found but did not read.
pub(crate) fn note_searched(file: &Path, content_hash: u64) {
    note(Look::Searched, file, || content_hash);
}

/// Runs `work`, and returns the looks that it took. They reach an outer recording only through
/// [`Reads::pass_on`].
pub(crate) fn record<T>(work: impl FnOnce() -> T) -> (T, Reads) {
    let outer = RECORDING.replace(Some(Reads::default()));
    let result = work();
    (result, RECORDING.replace(outer).unwrap_or_default())
}

fn note(look: Look, path: &Path, seen: impl FnOnce() -> u64) {
    RECORDING.with_borrow_mut(|recording| {
        if let Some(reads) = recording {
            let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
            reads.0.push((look, path, seen()));
        }
    });
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "project", derive(serde::Deserialize, serde::Serialize))]
enum Look {
    Content,
    /// The content of a file that is no input, but might become one.
    Searched,
    IsFile,
    /// The names with this ending.
    List(String),
}

impl Look {
    fn take(&self, path: &Path) -> u64 {
        match self {
            Self::Content | Self::Searched => content_hash(path),
            Self::IsFile => hash(path.is_file()),
            Self::List(ending) => names_hash(&entries(path, ending)),
        }
    }
}

/// Looks at absolute paths, each with a hash of what it saw. If a file changed between two looks,
/// both are kept, so that they can never both hold.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "project", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Reads(Vec<(Look, PathBuf, u64)>);

impl Reads {
    /// Whether each look would see the same now.
    pub(crate) fn still_hold(&self) -> bool {
        (self.0.iter()).all(|(look, path, seen)| look.take(path) == *seen)
    }

    /// Leaves one of each look, such as at a tileset that many maps use.
    pub(crate) fn remove_repeats(&mut self) {
        let distinct: HashSet<_> = self.0.drain(..).collect();
        self.0.extend(distinct);
    }

    /// Adds them to this thread's recording.
    pub(crate) fn pass_on(self) {
        RECORDING.with_borrow_mut(|recording| {
            if let Some(reads) = recording {
                reads.0.extend(self.0);
            }
        });
    }

    /// The files that were asked for, whether or not they were there.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let of_files =
            (self.0.iter()).filter(|(look, ..)| matches!(look, Look::Content | Look::IsFile));
        of_files.map(|(_, path, _)| path.as_path())
    }

    /// A number that changes when something that was looked at does. It reads no file, so it is
    /// cheap enough to ask for many times a second.
    pub(crate) fn stamp(&self) -> u64 {
        let stamps = self.0.iter().map(|(look, path, _)| match look {
            Look::Content | Look::Searched => stamp(path),
            _ => look.take(path),
        });
        hash(stamps.collect::<Vec<_>>())
    }
}

/// The hash of a file's bytes. A file that is missing or cannot be read has its [`stamp`].
pub(crate) fn content_hash(file: &Path) -> u64 {
    // Reading a pipe would never end.
    if file.is_file()
        && let Ok(bytes) = nestegg_files::read(file, MAX_FILE_SIZE)
    {
        return hash(bytes);
    }
    stamp(file)
}

/// A number that changes when a file is written or replaced. It is 0 if there is no such file.
pub(crate) fn stamp(file: &Path) -> u64 {
    match file.metadata() {
        Ok(data) if data.is_file() => {
            // These two change even when the new file has the old one's size and date.
            #[cfg(unix)]
            let identity = {
                use std::os::unix::fs::MetadataExt;
                (data.ino(), data.ctime(), data.ctime_nsec())
            };
            #[cfg(not(unix))]
            let identity = data.created().ok();
            hash((data.len(), data.modified().ok(), identity))
        }
        _ => 0,
    }
}

fn entries(folder: &Path, ending: &str) -> io::Result<Vec<PathBuf>> {
    let ending = ending.to_lowercase();
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let name = entry?.file_name();
        if name.to_string_lossy().to_lowercase().ends_with(&ending) {
            found.push(folder.join(name));
        }
    }
    found.sort();
    Ok(found)
}

fn names_hash(entries: &io::Result<Vec<PathBuf>>) -> u64 {
    let entries = entries.iter().flatten();
    let names = entries.map(|entry| (entry.file_name(), entry.is_dir()));
    hash(names.collect::<Vec<_>>())
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
