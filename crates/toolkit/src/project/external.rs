//! Recording what cc65's programs read, as they do not go through [`reads`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Result;
use crate::reads;

/// How often a program is run while its inputs keep changing under it.
const MOST_RUNS: usize = 4;
/// No file has this hash, so a step that notes it runs again at the next build.
const UNKNOWN_CONTENT: u64 = u64::MAX;

/// The files that decided a program's result, by absolute paths.
#[derive(Default)]
pub(super) struct Inputs {
    pub(super) read: BTreeSet<PathBuf>,
    /// Where a file might have been found in place of one that was read.
    pub(super) searched: BTreeSet<PathBuf>,
}

#[derive(PartialEq, Eq)]
struct Version {
    /// Reveals a file that was changed and then changed back.
    stamp: u64,
    content: u64,
}

impl Version {
    fn of(file: &Path) -> Self {
        Self {
            stamp: reads::stamp(file),
            content: reads::content_hash(file),
        }
    }
}

/// Runs a program, and records the contents of its inputs as the program saw them.
///
/// Those are known only for a file that is the same before and after the run. So `expected` names
/// the likely inputs, and the program is run again if it used another or if one has changed. Files
/// for which `is_ours` holds are written only by the build, and cannot have changed.
pub(super) fn run<T>(
    mut expected: BTreeSet<PathBuf>,
    is_ours: impl Fn(&Path) -> bool,
    program: impl Fn() -> Result<(T, Inputs)>,
) -> Result<T> {
    let mut runs = 0;
    loop {
        expected.retain(|file| !is_ours(file));
        let before: BTreeMap<_, _> = (expected.iter())
            .map(|file| (file.clone(), Version::of(file)))
            .collect();
        // A program that fails lists no inputs. These are the best guess at what to watch.
        let (result, inputs) = program().inspect_err(|_| {
            for (file, version) in &before {
                reads::note_content(file, version.content);
            }
        })?;
        runs += 1;

        let mut contents = Vec::new();
        for file in inputs.read.union(&inputs.searched) {
            let now = Version::of(file);
            let is_missing = now.stamp == 0;
            let is_steady = if is_missing && inputs.read.contains(file) {
                false
            } else if let Some(version) = before.get(file) {
                *version == now
            } else {
                is_missing || is_ours(file)
            };
            let content = if is_steady {
                now.content
            } else {
                UNKNOWN_CONTENT
            };
            contents.push((file, content));
            expected.insert(file.clone());
        }
        let is_known = (contents.iter()).all(|&(_, content)| content != UNKNOWN_CONTENT);
        if is_known || runs == MOST_RUNS {
            for (file, content) in contents {
                if inputs.read.contains(file) {
                    reads::note_content(file, content);
                } else {
                    reads::note_searched(file, content);
                }
            }
            return Ok(result);
        }
    }
}

/// Records the files that a program has written.
pub(super) fn note_outputs(files: impl IntoIterator<Item = PathBuf>) {
    for file in files {
        reads::note_content(&file, reads::content_hash(&file));
    }
}
