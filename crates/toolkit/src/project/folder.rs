//! Finding a project's files, and writing those that a build makes.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use nestegg_files as files;

use super::{Error, MAX_FILE_SIZE, Result};
use crate::reads;

/// The entries of `folder` with one of these extensions, in any letter case, sorted so that every
/// system builds the same ROM. Hidden ones are left out, and a folder that is not there has none.
///
/// # Errors
/// If the folder cannot be read.
pub fn files_in(folder: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for extension in extensions {
        match reads::list(folder, &format!(".{extension}")) {
            Ok(entries) => found.extend(entries.into_iter().filter(|path| !is_hidden(path))),
            Err(_) if !folder.is_dir() => {}
            Err(error) => return Err(Error::reading(folder)(error)),
        }
    }
    found.sort();
    Ok(found)
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    let found = path.extension().unwrap_or_default();
    found.eq_ignore_ascii_case(extension)
}

pub(super) fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

/// A file's name without its extension, cut at the first dot: `hero.16.png` is `hero` and `16`.
pub(super) fn name_and_conversion(file: &Path) -> (String, String) {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let (name, conversion) = stem.split_once('.').unwrap_or((&stem, ""));
    (name.to_owned(), conversion.to_owned())
}

/// Refuses two files whose results would have one name, as one would silently replace the other.
pub(super) fn named_apart(files: Vec<PathBuf>, name: fn(&Path) -> String) -> Result<Vec<PathBuf>> {
    let mut names = HashMap::new();
    for file in &files {
        if let Some(other) = names.insert(name(file).to_lowercase(), file) {
            let (other, name) = (other.display(), name(file));
            let problem =
                format!("{other} and this would both become {name}; rename or remove one");
            return Err(Error::unsuited(file, problem));
        }
    }
    Ok(files)
}

pub(super) fn create(folder: &Path) -> Result<()> {
    Ok(fs::create_dir_all(folder).map_err(files::Error::writing(folder))?)
}

/// Makes one of the build's own folders anew, so that nothing stands in for a source that has gone.
pub(super) fn recreate(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).map_err(files::Error::writing(folder))?;
    }
    create(folder)
}

/// Writes a file, and the folders that lead to it, unless it already holds these bytes.
pub(super) fn update(path: &Path, bytes: &[u8]) -> Result<()> {
    if !files::read(path, MAX_FILE_SIZE).is_ok_and(|old| old == bytes) {
        create(files::folder_of(path))?;
        files::write(path, bytes)?;
    }
    reads::note_content(path, reads::hash(bytes));
    Ok(())
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    let bytes = reads::read(path, MAX_FILE_SIZE)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
