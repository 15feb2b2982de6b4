//! From an address to its source line, and back.

use std::collections::BTreeSet;
use std::fmt::{self, Write};
use std::path::Path;

use crate::error::NameError;
use crate::lines::{Language, SourceFile, Stretch, common_ending};
use crate::place::{Place, Target};
use crate::symbols::Symbols;
use crate::text;

/// A line of a source file. It displays as `file:line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine<'a> {
    /// The file, as the compiler was given it.
    pub file: &'a str,
    /// Where that file is now, if it was found.
    pub path: Option<&'a Path>,
    /// The line, from 1.
    pub line: usize,
    /// Whether the place is the first byte of a stretch of the line's code.
    pub starts_here: bool,
}

impl fmt::Display for SourceLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// The parts of `game.c:56`. `scope::label` has none.
pub(crate) fn file_and_line(name: &str) -> Option<(&str, usize)> {
    let (file, line) = name.rsplit_once(':')?;
    let line = line.trim().parse().ok()?;
    (!file.ends_with(':')).then_some((file.trim(), line))
}

impl Symbols {
    /// The line that made a byte: of C rather than of the assembly made from it, and a macro's use
    /// rather than its inside.
    pub fn source_at(&self, place: Place) -> Option<SourceLine<'_>> {
        let lines = &self.table().lines;
        let (stretch, distance) = place.positions().find_map(|position| lines.at(position))?;
        Some(self.line_of(stretch, distance == 0))
    }

    fn line_of(&self, stretch: &Stretch, starts_here: bool) -> SourceLine<'_> {
        let file = &self.table().lines.files[stretch.file];
        SourceLine {
            file: &file.name,
            path: file.path.as_deref(),
            line: stretch.line,
            starts_here,
        }
    }

    /// Each stretch of code that cc65 made from a line of C, in order: its start, size and line.
    pub(crate) fn compiled_by_cc65(&self) -> impl Iterator<Item = (Target, usize, SourceLine<'_>)> {
        let table = self.table();
        // Only ld65's debug file has modules.
        let is_from_ld65 = !table.modules.is_empty();
        let stretches = table.lines.stretches.iter().map(|entry| &entry.2);
        stretches
            .filter(move |stretch| {
                is_from_ld65 && stretch.is_code && stretch.language == Language::C
            })
            .map(|stretch| (stretch.start, stretch.size, self.line_of(stretch, true)))
    }

    /// The source files that have code, and that were found.
    pub fn source_paths(&self) -> BTreeSet<&Path> {
        let lines = &self.table().lines;
        let stretches = lines.stretches.iter().map(|entry| &entry.2);
        let code = stretches.filter(|stretch| stretch.is_code);
        let files: BTreeSet<usize> = code.map(|stretch| stretch.file).collect();
        let paths = files.iter().map(|&file| lines.files[file].path.as_deref());
        paths.flatten().collect()
    }

    /// Where a source file is, if it was found. `file` is as for [`code_at_line`](Self::code_at_line).
    ///
    /// # Errors
    /// If that is no file of the program, or several.
    pub fn source_path(&self, file: &str) -> Result<Option<&Path>, NameError> {
        let files = &self.table().lines.files;
        let mut indices = self.files_named(file)?.into_iter();
        Ok(indices.find_map(|index| files[index].path.as_deref()))
    }

    /// The entries for one source file, which a build may have named in several ways.
    fn files_named(&self, file: &str) -> Result<Vec<usize>, NameError> {
        let lines = &self.table().lines;
        let files = lines.files_like(file);
        let name = text::excerpt(file);
        let Some(first) = files.first().map(|&index| &lines.files[index]) else {
            return Err(NameError::UnknownFile(name));
        };
        let is_another = |other: &SourceFile| common_ending(&first.name, &other.name).is_none();
        if files.iter().any(|&index| is_another(&lines.files[index])) {
            let spell = |&index: &usize| format!("`{}`", text::excerpt(&lines.files[index].name));
            let candidates = files.iter().take(NameError::MAX_CANDIDATES).map(spell);
            let candidates = candidates.collect();
            return Err(NameError::Ambiguous { name, candidates });
        }
        Ok(files)
    }

    /// The first line at or after this one that has code, and where each stretch of that code
    /// starts. `file` may be a whole path, or as much of its end as tells it from the others.
    ///
    /// # Errors
    /// If that is no file of the program or several, or there is no code from that line on.
    pub fn code_at_line(&self, file: &str, line: usize) -> Result<(usize, Vec<Target>), NameError> {
        let lines = &self.table().lines;
        let files = self.files_named(file)?;
        let code = || {
            (lines.stretches.iter().map(|entry| &entry.2))
                .filter(|stretch| stretch.is_code && stretch.line >= line)
                .filter(|stretch| files.binary_search(&stretch.file).is_ok())
        };
        let Some(found) = code().map(|stretch| stretch.line).min() else {
            let file = text::excerpt(file);
            return Err(NameError::NoCode {
                file,
                line,
                next: None,
            });
        };
        let on_line = code().filter(|stretch| stretch.line == found);
        let mut starts: Vec<Target> = on_line.map(|stretch| stretch.start).collect();
        starts.dedup();
        Ok((found, starts))
    }

    /// `$C012 label+3 (file:line)`, or as much of it as is known.
    pub fn describe(&self, place: Place) -> String {
        let mut text = format!("${:04X}", place.address);
        if let Some(name) = self.name_at(place) {
            let _ = write!(text, " {name}");
        }
        if let Some(source) = self.source_at(place) {
            let _ = write!(text, " ({source})");
        }
        text
    }
}
