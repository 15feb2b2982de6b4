//! How nestegg's tools read a file under a limit, and write one without losing another.
//!
//! | To | Use |
//! | --- | --- |
//! | read or parse a file of bounded size | [`read`], [`parse`] |
//! | learn, before a run, whether its outputs may be written | [`Plan`] |
//! | write a file whole or not at all | [`write()`], [`Draft`] |
//! | keep a file under a number | [`write_numbered`] |
//!
//! ```
//! use nestegg_files::{Kind, Plan};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (level, picture) = (folder.path().join("a.csv"), folder.path().join("a.png"));
//! nestegg_files::write(&level, "0,1,0\n")?;
//!
//! let mut plan = Plan::new(false);
//! assert!(plan.output(&level, Kind::PNG).is_err());
//! plan.output(&picture, Kind::PNG)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod kind;
mod names;
mod numbered;
mod plan;
mod read;

use std::io;
use std::path::{Path, PathBuf};

pub use draft::{Draft, write};
pub use kind::Kind;
pub use names::{folder_of, is_stream, resolve, with_ending};
pub use numbered::{unused_name, write_numbered};
pub use plan::{Plan, Refusal};
pub use read::{parse, read};

/// What went wrong, and with which file.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It could not be read. Past the limit, the cause's kind is `FileTooLarge`; if the parser
    /// refused it, `InvalidData`.
    #[error("{}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// A line of it is wrong.
    #[error("{}:{line}: {message}", path.display())]
    Mistake {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: usize,
        /// What is wrong.
        message: String,
    },
    /// It could not be written. Whatever was there still is.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: io::Error,
    },
    /// It may not be written.
    #[error("cannot write {}: {refusal}", path.display())]
    Refused {
        /// The file.
        path: PathBuf,
        /// Why not.
        refusal: Refusal,
    },
}

impl Error {
    /// For `map_err`, to name the file in an error from writing to its [`Draft`].
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }

    /// The file.
    pub fn path(&self) -> &Path {
        let (Self::Read { path, .. }
        | Self::Mistake { path, .. }
        | Self::Write { path, .. }
        | Self::Refused { path, .. }) = self;
        path
    }

    /// What the system said, or our own reason as if it had.
    pub fn into_cause(self) -> io::Error {
        match self {
            Self::Read { cause, .. } | Self::Write { cause, .. } => cause,
            Self::Mistake { message, .. } => io::Error::new(io::ErrorKind::InvalidData, message),
            Self::Refused { refusal, .. } => io::Error::other(refusal),
        }
    }
}

/// A result that names the file if it fails.
pub type Result<T, E = Error> = std::result::Result<T, E>;
