//! Why a project cannot be made or built.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use crate::art::ArtError;
use crate::{cc65, level};

/// Why a project cannot be made or built. Each message names the file at fault.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder is no project.
    #[error(
        "{} has no .c or .s file, at its top or in src/; `nesrun new FOLDER` starts a game",
        .0.display()
    )]
    NoSources(PathBuf),
    /// A new project would be mixed with other files.
    #[error("{} is not empty; choose a new folder", .0.display())]
    NotEmpty(PathBuf),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] nestegg_files::Error),
    /// cc65 is missing, or has refused the code.
    #[error(transparent)]
    Cc65(#[from] cc65::Error),
    /// A picture does not suit the PPU.
    #[error(transparent)]
    Art(#[from] ArtError),
    /// A level or map cannot be read.
    #[error("{error}{}", if error.to_string().contains(" --") { *advice } else { "" })]
    Level {
        /// Why not. It may speak of `csv2col`'s options.
        error: level::Error,
        /// What to make of those in a project.
        advice: &'static str,
    },
    /// A file can be read, but does not suit a project.
    #[error("{}: {problem}", file.display())]
    Unsuited {
        /// The file.
        file: PathBuf,
        /// What is wrong, and how to fix it.
        problem: String,
    },
}

impl Error {
    pub(super) fn unsuited(file: &Path, problem: impl Display) -> Self {
        Self::Unsuited {
            file: file.to_owned(),
            problem: problem.to_string(),
        }
    }

    /// For `map_err`.
    pub(super) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| {
            let path = path.to_owned();
            nestegg_files::Error::Read { path, cause }.into()
        }
    }
}
