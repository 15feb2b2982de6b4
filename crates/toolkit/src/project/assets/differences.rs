//! Warnings about what a map's editor shows and the console does not.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{Display, Write};
use std::path::Path;

use super::listing::Listing;

/// How many more places a warning names, after its first.
const MOST_NAMED: usize = 4;

/// Those of one file. Each kind of difference is one warning, however many places have it.
#[derive(Default)]
pub(super) struct Differences {
    /// What differs, and the subjects that it is said of.
    kinds: BTreeMap<String, Vec<String>>,
    /// The LDtk level that is being read, as the end of a subject.
    in_level: String,
    /// The tiles that have been reported, by tileset and id.
    tiles: HashSet<(usize, u32)>,
}

impl Differences {
    pub(super) fn enter_level(&mut self, level: &str) {
        self.in_level = format!(" in level {}", level.escape_debug());
    }

    /// Adds the sentence `subject predicate`.
    pub(super) fn add(&mut self, subject: impl Display, predicate: impl Display) {
        let subject = format!("{subject}{}", self.in_level);
        self.push(subject, format!(" {predicate}"));
    }

    /// Adds a sentence about the whole map or level.
    pub(super) fn add_note(&mut self, note: impl Display) {
        match self.in_level.trim_start() {
            "" => self.push(String::new(), note.to_string()),
            level => self.push(level.to_owned(), format!(", {note}")),
        }
    }

    /// Whether this tile is met for the first time in the file.
    pub(super) fn is_new_tile(&mut self, tileset: usize, id: u32) -> bool {
        self.tiles.insert((tileset, id))
    }

    fn push(&mut self, subject: String, predicate: String) {
        self.kinds.entry(predicate).or_default().push(subject);
    }

    pub(super) fn report(self, file: &Path, listing: &mut Listing) {
        for (predicate, mut subjects) in self.kinds {
            subjects.dedup();
            let mut warning = subjects.remove(0) + &predicate;
            if !subjects.is_empty() {
                let unnamed = subjects.len().saturating_sub(MOST_NAMED);
                subjects.truncate(MOST_NAMED);
                subjects.extend((unnamed > 0).then(|| format!("and {unnamed} more")));
                let _ = write!(warning, " (likewise {})", subjects.join("; "));
            }
            listing.warn(file, warning);
        }
    }
}
