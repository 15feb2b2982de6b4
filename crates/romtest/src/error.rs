//! What can go wrong, and reading the files that it goes wrong in.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use nestegg::RomError;

use crate::NameError;

/// The most that is read of any file. The debug file of a 512 KiB game is about a third of it.
const MAX_FILE_SIZE: u64 = 128 << 20;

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
    /// A name does not stand for one address.
    #[error(transparent)]
    Name(#[from] NameError),
    /// A name lies in a bank that the CPU cannot see now.
    #[error(
        "`{name}` is at ${rom_offset:05X} in PRG ROM, and that bank is not switched in; \
         run until it is, or call the game's bank switch first"
    )]
    BankNotMapped {
        /// The name.
        name: String,
        /// Where it is in PRG ROM.
        rom_offset: usize,
    },
    /// Only RAM can be set.
    #[error("cannot set `{name}`: ${address:04X} is not RAM")]
    NotRam {
        /// The name.
        name: String,
        /// The address that did not take the value.
        address: u16,
    },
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

    fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(Error::io(path))?;
    let stated = file.metadata().map_err(Error::io(path))?.len();
    let mut bytes = Vec::new();
    if stated <= MAX_FILE_SIZE {
        // A pipe states no size, so the read is bounded too.
        bytes.reserve_exact(stated as usize + 1);
        let read = file.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes);
        read.map_err(Error::io(path))?;
    }
    if stated.max(bytes.len() as u64) > MAX_FILE_SIZE {
        let message = format!("larger than the limit of {} MiB", MAX_FILE_SIZE >> 20);
        return Err(Error::invalid(path, None, &message));
    }
    Ok(bytes)
}

/// Writes a file, and makes its folder.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| std::fs::write(path, bytes))
        .map_err(Error::io(path))
}
