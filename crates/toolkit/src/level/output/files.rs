//! Writing files without losing anyone's work.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{self, Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Document, Format, Kind, MARK};
use crate::level::{Cause, Level, Result};

/// Which existing file an output may replace. An input is never replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overwrite {
    /// Only one that was generated here. Binary data has no mark, so it must have the same length.
    #[default]
    Generated,
    /// Any.
    Anything,
}

/// Files to write together. If one is refused, none is written.
#[derive(Debug, Default)]
pub struct Outputs<'a> {
    files: Vec<Output<'a>>,
    inputs: Vec<&'a Path>,
}

#[derive(Debug)]
struct Output<'a> {
    file: PathBuf,
    document: Document<'a>,
    overwrite: Overwrite,
}

impl<'a> Outputs<'a> {
    /// Adds a file. Nothing is written yet.
    pub fn add(&mut self, file: impl Into<PathBuf>, document: Document<'a>, overwrite: Overwrite) {
        self.inputs
            .extend(document.levels().flat_map(Level::inputs));
        self.files.push(Output {
            file: file.into(),
            document,
            overwrite,
        });
    }

    /// Writes every file in full beside its place, and only then moves them in.
    ///
    /// # Errors
    /// If a file may not be replaced, or cannot be written.
    pub fn write(&self) -> Result<()> {
        let targets = self.targets()?;
        let mut drafts = Vec::new();
        for (output, target) in self.files.iter().zip(&targets) {
            output
                .check_overwrite()
                .map_err(|cause| cause.in_file(&output.file))?;
            let draft = output
                .draft(target)
                .map_err(|error| Cause::Write(error).in_file(&output.file))?;
            drafts.push(draft.map(NamedTempFile::into_temp_path));
        }
        for ((output, target), draft) in self.files.iter().zip(&targets).zip(drafts) {
            let written = match draft {
                Some(draft) => draft.persist(target).map_err(io::Error::from),
                None => File::create(&output.file)
                    .and_then(|device| output.document.write_to(BufWriter::new(device))),
            };
            written.map_err(|error| Cause::Write(error).in_file(&output.file))?;
        }
        Ok(())
    }

    /// Checks that every file already holds what would be written. Source may have CRLF line ends,
    /// as Git gives it on Windows.
    ///
    /// # Errors
    /// For the first file that is missing or differs.
    pub fn check(&self) -> Result<()> {
        self.targets()?;
        self.files
            .iter()
            .try_for_each(|output| output.check().map_err(|cause| cause.in_file(&output.file)))
    }

    /// Where each output really goes, once it is clear that none is an input or another output.
    fn targets(&self) -> Result<Vec<PathBuf>> {
        let inputs: HashSet<_> = self.inputs.iter().map(|input| resolve(input)).collect();
        let mut seen = HashSet::new();
        let target = |Output { file, .. }: &Output| match resolve(file) {
            target if inputs.contains(&target) => Err(Cause::OutputIsInput.in_file(file)),
            target if !seen.insert(target.clone()) => Err(Cause::OutputClash.in_file(file)),
            target => Ok(target),
        };
        self.files.iter().map(target).collect()
    }
}

/// The path with its links followed, even if the file is yet to be made.
fn resolve(file: &Path) -> PathBuf {
    fs::canonicalize(file).unwrap_or_else(|_| {
        let file = fs::read_link(file).map_or_else(
            |_| file.to_owned(),
            |link| file.with_file_name("").join(link),
        );
        let file = path::absolute(&file).unwrap_or(file);
        let folder = file
            .parent()
            .and_then(|folder| fs::canonicalize(folder).ok());
        folder
            .zip(file.file_name())
            .map_or_else(|| file.clone(), |(folder, name)| folder.join(name))
    })
}

impl Output<'_> {
    fn check_overwrite(&self) -> Result<(), Cause> {
        const HEAD: u64 = 2048;
        let existing = match fs::metadata(&self.file) {
            Ok(existing) if existing.is_dir() => {
                return Err(Cause::Write(io::ErrorKind::IsADirectory.into()));
            }
            Ok(existing) if existing.is_file() && self.overwrite == Overwrite::Generated => {
                existing
            }
            _ => return Ok(()),
        };
        if let Kind::Data(Format::Bin) = self.document.kind {
            let (found, new) = (
                existing.len(),
                self.document
                    .levels()
                    .map(|level| level.bytes().len() as u64)
                    .sum(),
            );
            return if found == new {
                Ok(())
            } else {
                Err(Cause::OtherLength { found, new })
            };
        }
        let mut head = Vec::new();
        File::open(&self.file)
            .and_then(|file| file.take(HEAD).read_to_end(&mut head))
            .map_err(Cause::Read)?;
        let head = String::from_utf8_lossy(&head);
        let is_generated = match self.document.kind {
            Kind::Preview => head.contains(&format!("tEXtComment\0{MARK}")),
            _ => head
                .trim_start_matches(['\u{FEFF}', '/', '*', ';', ' '])
                .starts_with(&format!("{MARK}. Edits")),
        };
        if is_generated {
            Ok(())
        } else {
            Err(Cause::ForeignFile)
        }
    }

    /// The finished file under a temporary name, or `None` for a device or pipe, which cannot be replaced.
    fn draft(&self, target: &Path) -> io::Result<Option<NamedTempFile>> {
        let existing = fs::metadata(&self.file).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return Ok(None);
        }
        // Made by hand, so that it has a new file's usual permissions and not a secret's.
        let draft = tempfile::Builder::new()
            .make_in(target.with_file_name(""), |path| File::create_new(path))?;
        self.document
            .write_to(BufWriter::with_capacity(1 << 16, draft.as_file()))?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Some(draft))
    }

    fn check(&self) -> Result<(), Cause> {
        if !self.file.is_file() {
            return Err(Cause::OutOfDate);
        }
        let mut comparison = Comparison {
            existing: BufReader::new(File::open(&self.file).map_err(Cause::Read)?),
            is_text: !matches!(self.document.kind, Kind::Data(Format::Bin) | Kind::Preview),
        };
        let is_same = self.document.write_to(&mut comparison).is_ok()
            && comparison
                .existing
                .fill_buf()
                .map_err(Cause::Read)?
                .is_empty();
        if is_same {
            Ok(())
        } else {
            Err(Cause::OutOfDate)
        }
    }
}

/// Accepts only the bytes that a file already holds.
struct Comparison {
    existing: BufReader<File>,
    is_text: bool,
}

impl Write for Comparison {
    fn write(&mut self, new: &[u8]) -> io::Result<usize> {
        let mut existing = (&mut self.existing)
            .bytes()
            .filter(|byte| !(self.is_text && matches!(byte, Ok(b'\r'))));
        for &byte in new {
            if existing.next().transpose()? != Some(byte) {
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        Ok(new.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
