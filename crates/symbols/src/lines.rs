//! Which bytes each source line made.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::place::{Position, Target};

/// How many folders above the debug file a build may have been run from.
const MAX_BUILD_DEPTH: usize = 4;
/// Limits on the search for sources that are not where their names say.
const MAX_SEARCH_DEPTH: usize = 4;
const MAX_SEARCHED_ENTRIES: usize = 5000;

#[derive(Debug)]
pub(crate) struct SourceFile {
    pub(crate) name: String,
    /// Its size when it was built.
    pub(crate) size: Option<u64>,
    pub(crate) path: Option<PathBuf>,
    /// Whether only modules of libraries use it. Their sources are seldom at hand.
    pub(crate) is_in_library: bool,
}

impl SourceFile {
    /// Whether a file has the size that this one had, with either kind of line ending.
    fn could_be(&self, path: &Path) -> bool {
        let Ok(bytes) = std::fs::read(path) else {
            return false;
        };
        let count = |wanted| bytes.split(|&byte| byte == wanted).count() - 1;
        let with_lf = bytes.len() - count(b'\r');
        let sizes = [bytes.len(), with_lf, with_lf + count(b'\n')];
        self.size
            .is_none_or(|size| sizes.contains(&(size as usize)))
    }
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
        for folder in debug_file.ancestors().skip(1).take(2) {
            self.search_for_files(folder);
        }
    }

    /// Looks below a folder for the sources that are still missing, because the assembler ran in
    /// another folder or on another machine. The size keeps another game's `main.c` from matching.
    fn search_for_files(&mut self, folder: &Path) {
        let is_missing = |file: &&mut SourceFile| file.path.is_none() && !file.is_in_library;
        let missing: Vec<_> = self.files.iter_mut().filter(is_missing).collect();
        if missing.is_empty() {
            return;
        }
        let walk = WalkDir::new(folder).max_depth(MAX_SEARCH_DEPTH).into_iter();
        let visible = walk.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
        let mut by_name = HashMap::<String, Vec<PathBuf>>::new();
        for entry in visible.take(MAX_SEARCHED_ENTRIES).flatten() {
            if entry.file_type().is_file() {
                let name = entry.file_name().to_string_lossy().to_lowercase();
                by_name.entry(name).or_default().push(entry.into_path());
            }
        }
        for file in missing {
            let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
            let namesakes = by_name.get(&name.to_lowercase()).into_iter().flatten();
            let likeness = |path: &&PathBuf| {
                let spelled = path.to_string_lossy();
                let pairs = names_from_end(&spelled).zip(names_from_end(&file.name));
                let shared = pairs.take_while(|(one, other)| one.eq_ignore_ascii_case(other));
                (shared.count(), Reverse(path.components().count()))
            };
            let found = namesakes.filter(|path| file.could_be(path));
            file.path = found.max_by_key(likeness).cloned();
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

fn names_from_end(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\'])
        .filter(|name| !matches!(*name, "" | "."))
        .take_while(|name| *name != "..")
}

/// How many names two paths end in, if one is the end of the other.
pub(crate) fn common_ending(one: &str, other: &str) -> Option<usize> {
    let mut pairs = names_from_end(one).zip(names_from_end(other));
    let count = pairs.try_fold(0, |count, (a, b)| {
        a.eq_ignore_ascii_case(b).then_some(count + 1)
    });
    count.filter(|&count| count > 0)
}
