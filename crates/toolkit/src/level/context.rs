//! What the reading of one file carries along: its settings, the files that it leads to, and limits.

use std::io;
use std::path::{Path, PathBuf};

use super::{Cause, MAX_FILE_SIZE, Note, Options, Result, input};

/// The most layers, tilesets, or objects and described tiles, in a map.
pub(super) const MAX_PARTS: usize = 1 << 16;
const MAX_DETAILS: usize = 1 << 18;

pub(super) fn check_count(count: usize, limit: usize, what: &'static str) -> Result<()> {
    if count > limit {
        return Err(Cause::TooComplex { what, limit }.into());
    }
    Ok(())
}

/// Counts what is kept in memory, where it takes many times the room of its text.
#[derive(Default)]
pub(super) struct Tally {
    things: usize,
    details: usize,
}

impl Tally {
    pub(super) fn count_thing(&mut self) -> Result<()> {
        self.things += 1;
        check_count(
            self.things,
            MAX_PARTS,
            "objects, classes and described tiles",
        )
    }

    pub(super) fn count_detail(&mut self) -> Result<()> {
        self.details += 1;
        check_count(self.details, MAX_DETAILS, "properties and points")
    }
}

pub(super) struct Context<'a> {
    pub file: &'a Path,
    pub options: &'a Options,
    pub notes: Vec<Note>,
    /// The files that were read besides `file`.
    pub inputs: Vec<PathBuf>,
    pub tally: Tally,
    linked_bytes: usize,
}

impl<'a> Context<'a> {
    pub(super) fn new(file: &'a Path, options: &'a Options) -> Self {
        Self {
            file,
            options,
            notes: Vec::new(),
            inputs: Vec::new(),
            tally: Tally::default(),
            linked_bytes: 0,
        }
    }

    /// Reads a file that another names. `advice` is for when it is missing.
    pub(super) fn read_linked(&mut self, file: &Path, advice: &'static str) -> Result<String> {
        // A map can name any path, and reading a pipe or a terminal would never end.
        if !crate::reads::is_file(file) {
            return Err(Cause::Read(io::Error::other(advice)).in_file(file));
        }
        let text = input::read(file)?;
        self.linked_bytes += text.len();
        check_count(
            self.linked_bytes,
            MAX_FILE_SIZE,
            "bytes in the files that it names",
        )?;
        self.inputs.push(file.to_owned());
        Ok(text)
    }

    pub(super) fn note_once(&mut self, note: Note) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Notes an option that was given, and means nothing for this kind of file.
    pub(super) fn note_unused(&mut self, option: &'static str, is_given: bool) {
        self.notes.extend(is_given.then_some(Note::Unused(option)));
    }
}

/// Where `name` leads from the folder of `file`.
pub(super) fn beside(file: &Path, name: impl AsRef<Path>) -> PathBuf {
    file.with_file_name("").join(name)
}
