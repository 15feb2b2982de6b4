//! The source files as they were at launch, so that lines can be followed when the user edits them.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use nestegg_symbols::Symbols;
use similar::{Algorithm, DiffOp};

/// After this, a comparison settles for a rougher answer.
const MAX_DIFF_TIME: Duration = Duration::from_millis(200);

pub(crate) struct Sources(HashMap<PathBuf, String>);

fn read(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

impl Sources {
    pub(crate) fn read(symbols: &Symbols) -> Self {
        let paths = symbols.source_paths().into_iter();
        let files = paths.filter_map(|path| Some((path.to_owned(), read(path)?)));
        Self(files.collect())
    }

    /// Compares a file with what it was. Not every editor says when it has saved one.
    pub(crate) fn edits(&self, path: &Path) -> Edits {
        let (Some(built), Some(saved)) = (self.0.get(path), read(path)) else {
            return Edits::default();
        };
        if *built == saved {
            return Edits::default();
        }
        let built: Vec<&str> = built.lines().map(str::trim).collect();
        let saved: Vec<&str> = saved.lines().map(str::trim).collect();
        let deadline = Some(Instant::now() + MAX_DIFF_TIME);
        let ops =
            similar::capture_diff_slices_deadline(Algorithm::Patience, &built, &saved, deadline);
        Edits(ops)
    }
}

/// How a file's lines have moved. They are numbered from 1.
#[derive(Default)]
pub(crate) struct Edits(Vec<DiffOp>);

impl Edits {
    /// The number that a line had when the game was built, unless the line is new. Lines that were
    /// changed in place keep their code.
    pub(crate) fn built_line(&self, saved: usize) -> Option<usize> {
        let index = saved.saturating_sub(1);
        let Some(op) = self.0.iter().find(|op| op.new_range().contains(&index)) else {
            return self.0.is_empty().then_some(saved);
        };
        let is_in_place = op.old_range().len() == op.new_range().len();
        is_in_place.then(|| op.old_range().start + saved - op.new_range().start)
    }

    /// Where a line is now or, if it is gone, what has taken its place.
    pub(crate) fn saved_line(&self, built: usize) -> usize {
        let index = built.saturating_sub(1);
        let Some(op) = self.0.iter().find(|op| op.old_range().contains(&index)) else {
            return built;
        };
        let distance = index - op.old_range().start;
        op.new_range().start + 1 + distance.min(op.new_range().len().saturating_sub(1))
    }
}
