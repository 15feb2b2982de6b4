//! Files that replace none: `NAME-1.EXT`, `NAME-2.EXT` and so on.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result, folder_of, with_ending, write};

fn with_number(path: &Path, number: u64) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    with_ending(&path.with_extension(""), &format!("-{number}.{extension}"))
}

/// Those that exist, in order.
fn numbered(path: &Path) -> Vec<(u64, PathBuf)> {
    let entries = folder_of(path).read_dir().into_iter().flatten();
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

/// For `NAME.EXT`, the `NAME-N.EXT` that follows the last one there is.
pub fn unused_name(path: &Path) -> PathBuf {
    let mut number = numbered(path).last().map_or(1, |(last, _)| last + 1);
    // The folder may be one that cannot be listed, or one that ignores letter case.
    while with_number(path, number).symlink_metadata().is_ok() {
        number += 1;
    }
    with_number(path, number)
}

/// Writes a file under the [`unused_name`] for `path`, making its folder, and returns that name.
///
/// # Errors
/// If it cannot be written.
pub fn write_numbered(path: &Path, bytes: &[u8]) -> Result<PathBuf> {
    fs::create_dir_all(folder_of(path)).map_err(Error::writing(path))?;
    let path = unused_name(path);
    write(&path, bytes).map(|()| path)
}
