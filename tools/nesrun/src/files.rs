//! Reading and writing whole files, with limits, and with errors that name the file.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Reads a file of at most `limit` bytes and hands it to a parser.
pub(crate) fn parse<T>(
    path: &Path,
    limit: usize,
    parser: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T> {
    let parsed = read(path, limit).and_then(|bytes| parser(&bytes));
    parsed.with_context(|| path.display().to_string())
}

/// Reads a file of at most `limit` bytes. The error leaves it to the caller to name the file.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    read_limited(file, size, limit)
}

/// Reads a stream whose stated size may be untrue, as a pipe's or a packed file's is.
pub(crate) fn read_limited(source: impl Read, stated: u64, limit: usize) -> Result<Vec<u8>> {
    let over = || format!("over the limit of {} MiB ({limit} bytes)", limit >> 20);
    ensure!(stated <= limit as u64, "{stated} bytes is {}", over());
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= limit, "it is {}", over());
    Ok(bytes)
}

pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, bytes).with_context(|| cannot_write(path))
}

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Refuses, before a long run, a file that cannot be written or that the run reads.
pub(crate) fn check_destination(path: &Path, sources: &[PathBuf]) -> Result<()> {
    let (folder, failure) = (folder_of(path), cannot_write(path));
    ensure!(
        !sources.iter().any(|source| same(source, path)),
        "{failure}: it is read by this run; name another file"
    );
    ensure!(!path.is_dir(), "{failure}: it is a folder; name a file");
    ensure!(
        folder.is_dir(),
        "{failure}: there is no folder {}; create it first",
        folder.display()
    );
    Ok(())
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|parent| *parent != Path::new(""));
    parent.unwrap_or(Path::new("."))
}

/// Whether two paths lead to one existing, ordinary file.
fn same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b && a.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_lies_about_its_size_is_cut_off() {
        let error = read_limited(std::io::repeat(0), 10, 1 << 20).unwrap_err();
        assert!(error.to_string().contains("limit of 1 MiB"), "{error}");
        assert_eq!(read_limited(&[7; 4][..], 4, 4).unwrap(), [7; 4]);
    }
}
