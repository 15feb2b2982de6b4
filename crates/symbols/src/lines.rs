//! Which bytes each source line made.

use std::path::{Path, PathBuf};

use crate::place::{Position, Target};

/// How many folders above the debug file a build may have been run from.
const MAX_BUILD_DEPTH: usize = 4;

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    /// Its size when it was built.
    pub(crate) size: Option<u64>,
    pub(crate) path: Option<PathBuf>,
}

/// Of several lines for one byte, the first of these is the one that its author wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Language {
    C,
    Assembly,
    InsideMacro,
}

/// Bytes that one line made.
#[derive(Debug)]
pub(crate) struct Stretch {
    pub(crate) start: Target,
    pub(crate) size: usize,
    pub(crate) file: usize,
    pub(crate) line: usize,
    pub(crate) language: Language,
    pub(crate) is_code: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Lines {
    pub(crate) files: Vec<SourceFile>,
    /// In order, each with its start and the furthest end of any stretch so far.
    pub(crate) stretches: Vec<(Position, Position, Stretch)>,
}

impl Lines {
    pub(crate) fn new(files: Vec<SourceFile>, stretches: Vec<Stretch>) -> Self {
        let placed = |stretch: Stretch| {
            let start = stretch.start.position()?;
            Some((start, start.after(stretch.size), stretch))
        };
        let mut stretches: Vec<_> = stretches.into_iter().filter_map(placed).collect();
        stretches.sort_by_key(|&(start, ..)| start);
        let mut furthest = Position::Cpu(0);
        for (_, end, _) in &mut stretches {
            furthest = furthest.max(*end);
            *end = furthest;
        }
        Self { files, stretches }
    }

    /// Looks for the sources in the debug file's folder and above it, since their names are
    /// relative to wherever the build was run. One of the size that was built wins.
    pub(crate) fn find_files(&mut self, debug_file: &Path) {
        let debug_file = std::path::absolute(debug_file).unwrap_or_default();
        for file in &mut self.files {
            let name = file.name.replace('\\', "/");
            let folders = debug_file.ancestors().skip(1).take(MAX_BUILD_DEPTH + 1);
            let found = folders.filter_map(|folder| {
                let path = folder.join(&name);
                let metadata = path.metadata().ok().filter(std::fs::Metadata::is_file)?;
                Some((Some(metadata.len()) != file.size, path))
            });
            file.path = found.min_by_key(|found| found.0).map(|found| found.1);
        }
    }

    /// The stretch that the author wrote, and how far into it the position is.
    pub(crate) fn at(&self, position: Position) -> Option<(&Stretch, usize)> {
        let count = self.stretches.partition_point(|entry| entry.0 <= position);
        (self.stretches[..count].iter().rev())
            .take_while(|(_, furthest, _)| *furthest > position)
            .filter_map(|(start, _, stretch)| Some((stretch, position.distance_from(*start)?)))
            .filter(|(stretch, distance)| *distance < stretch.size)
            .min_by_key(|(stretch, _)| (stretch.language, stretch.size))
    }

    /// The files that a path can mean: those whose own ends most like it.
    pub(crate) fn files_like(&self, path: &str) -> Vec<usize> {
        let likeness = |file: &SourceFile| {
            let found = file.path.as_ref().map(|path| path.to_string_lossy());
            common_ending(path, &file.name).max(found.and_then(|found| common_ending(path, &found)))
        };
        let best = self.files.iter().filter_map(likeness).max();
        (0..self.files.len())
            .filter(|&index| best.is_some() && likeness(&self.files[index]) == best)
            .collect()
    }
}

/// How many names two paths end in, if one is the end of the other.
pub(crate) fn common_ending(one: &str, other: &str) -> Option<usize> {
    fn names(path: &str) -> impl Iterator<Item = &str> {
        (path.rsplit(['/', '\\']))
            .filter(|name| !matches!(*name, "" | "."))
            .take_while(|name| *name != "..")
    }
    let mut pairs = names(one).zip(names(other));
    let count = pairs.try_fold(0, |count, (a, b)| {
        a.eq_ignore_ascii_case(b).then_some(count + 1)
    });
    count.filter(|&count| count > 0)
}
