//! Where a path leads.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, iter};

/// Linux gives up on a chain of links here too.
const MOST_LINKS: usize = 40;

/// The folder that holds a file, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// A path with more letters at its end.
pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut path = OsString::from(path);
    path.push(ending);
    path.into()
}

/// The path, then each link's target in turn.
fn hops(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS)
}

/// The file that a path leads to through all its links, even if it is yet to be made.
pub fn resolve(path: &Path) -> PathBuf {
    let end = hops(path).last().unwrap_or_default();
    let in_real_folder = || Some(folder_of(&end).canonicalize().ok()?.join(end.file_name()?));
    (end.canonicalize().ok().or_else(in_real_folder)).unwrap_or(end)
}

/// Whether this is a pipe, a device, or a file that the shell has opened for us. Those are written,
/// never replaced.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        |hop: PathBuf| hop.starts_with("/dev/fd") || hop.starts_with("/proc/self/fd");
    (path.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir()) || hops(path).any(is_descriptor)
}
