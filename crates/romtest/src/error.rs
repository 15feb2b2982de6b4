//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use nestegg::RomError;

use crate::NameError;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a ROM could not be loaded or driven as asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file holds a mistake.
    #[error("{}{}: {message}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    Invalid {
        /// The file.
        path: PathBuf,
        /// The line, from 1, if the file has lines.
        line: Option<usize>,
        /// What is wrong.
        message: String,
    },
    /// The bytes are not a ROM that the console runs.
    #[error(transparent)]
    Rom(#[from] RomError),
    /// A name does not stand for one address, or cannot be read or set.
    #[error(transparent)]
    Name(#[from] NameError),
    /// The CPU met an opcode that stops it.
    #[error("the CPU jammed at {at}")]
    Jammed {
        /// The address, with its name and source line.
        at: String,
    },
    /// A limit in frames ran out.
    #[error("gave up waiting for {goal} after {frames} frames; the CPU is at {at}")]
    OutOfFrames {
        /// What was waited for.
        goal: String,
        /// The limit.
        frames: u64,
        /// Where the CPU is, with its name and source line.
        at: String,
    },
    /// An overlay's maps cannot be used.
    #[error("an overlay takes one or two maps, not {0}")]
    MapCount(usize),
}

impl Error {
    pub(crate) fn invalid(
        path: &Path,
        line: Option<usize>,
        message: &dyn std::fmt::Display,
    ) -> Self {
        Self::Invalid {
            path: path.to_owned(),
            line,
            message: message.to_string(),
        }
    }
}

impl From<nestegg_files::Error> for Error {
    fn from(error: nestegg_files::Error) -> Self {
        match error {
            nestegg_files::Error::Mistake {
                path,
                line,
                message,
            } => Self::invalid(&path, Some(line), &message),
            error => Self::Io {
                path: error.path().to_owned(),
                cause: error.into_cause(),
            },
        }
    }
}
