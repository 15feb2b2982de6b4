//! From an address to its source line, and back.

use std::fmt::{self, Write};
use std::path::Path;

use crate::error::NameError;
use crate::lines::{SourceFile, common_ending};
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

impl Symbols {
    /// The line that made a byte: of C rather than of the assembly made from it, and a macro's use
    /// rather than its inside.
    pub fn source_at(&self, place: Place) -> Option<SourceLine<'_>> {
        let lines = &self.table().lines;
        let (stretch, distance) = place.positions().find_map(|position| lines.at(position))?;
        let file = &lines.files[stretch.file];
        Some(SourceLine {
            file: &file.name,
            path: file.path.as_deref(),
            line: stretch.line,
            starts_here: distance == 0,
        })
    }

    /// The first line at or after this one that has code, and where each stretch of that code
    /// starts. `file` may be a whole path, or as much of its end as tells it from the others.
    ///
    /// # Errors
    /// If that is no file of the program or several, or there is no code from that line on.
    pub fn code_at_line(&self, file: &str, line: usize) -> Result<(usize, Vec<Target>), NameError> {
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
        let code = || {
            (lines.stretches.iter().map(|entry| &entry.2))
                .filter(|stretch| stretch.is_code && stretch.line >= line)
                .filter(|stretch| files.binary_search(&stretch.file).is_ok())
        };
        let Some(found) = code().map(|stretch| stretch.line).min() else {
            let (file, next) = (name, None);
            return Err(NameError::NoCode { file, line, next });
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
