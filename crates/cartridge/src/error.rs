//! What can go wrong in loading.

use crate::{Cartridge, Disk, Music};

/// Why a file cannot be used as a cartridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RomError {
    /// The file has no bytes.
    #[error("the file is empty (0 bytes); copy or build it again")]
    Empty,
    /// The file is longer than [`Cartridge::MAX_FILE_SIZE`].
    #[error(
        "the file has {size} bytes, over the limit of {} MiB; check that it is an NES ROM",
        Cartridge::MAX_FILE_SIZE >> 20
    )]
    TooLarge {
        /// The file's length.
        size: u64,
    },
    /// The file does not start with the iNES signature.
    #[error(
        "no iNES header: the file starts with \"{}\", not \"NES\\x1a\"; use a .nes file that has one",
        start.escape_ascii()
    )]
    NoHeader {
        /// Its first bytes, filled out with zeros.
        start: [u8; 4],
    },
    /// The file is in the format that NES 2.0 replaced.
    #[error("this is a UNIF file, which is not supported; use the game's iNES or NES 2.0 file")]
    Unif,
    /// The file is an archive.
    #[error("this is a 7z archive, which is not supported; unpack it, and open the .nes file")]
    SevenZip,
    /// The file ends before its header does, or before the ROM that the header describes.
    #[error(
        "the file is cut short: it has {size} bytes and its header needs {expected}; copy or build it again"
    )]
    Truncated {
        /// The file's length.
        size: u64,
        /// The length that it should have.
        expected: u64,
    },
    /// The header describes no program.
    #[error("the header gives 0 bytes of PRG ROM, so there is no program; correct its byte 4")]
    NoProgram,
    /// The board is not built in.
    #[error(
        "mapper {mapper} is not supported; these are: {}",
        crate::boards::MapperNumbers
    )]
    UnsupportedMapper {
        /// The header's mapper number.
        mapper: u16,
    },
    /// The game is for an arcade machine, or for a clone with more hardware than an NES.
    #[error(
        "the header says that this game is for {} (console type {console_type}), not the NES; \
         use its NES version",
        if *console_type == 1 { "the Vs. System" } else { "an enhanced clone" }
    )]
    UnsupportedConsole {
        /// The header's [`console_type`](crate::Header::console_type).
        console_type: u8,
    },
    /// The file is a Disk System image.
    #[error(transparent)]
    Disk(#[from] DiskError),
    /// The file is music.
    #[error(transparent)]
    Music(#[from] MusicError),
}

/// Why a Disk System image cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DiskError {
    /// Its first side does not start as a disk does.
    #[error("the file's first side does not start with \"*NINTENDO-HVC*\"; use a .fds image")]
    NotADisk,
    /// It is in the format that has checksums.
    #[error("this is a Quick Disk (.qd) image, with checksums; convert it to .fds")]
    QuickDisk,
    /// It ends before a side does.
    #[error("the disk image is cut short in side {side}; copy or build it again")]
    Truncated {
        /// That side, counted from 1.
        side: usize,
    },
    /// It has more than [`Disk::MAX_SIDES`].
    #[error(
        "the disk image has {count} sides, over the limit of {}",
        Disk::MAX_SIDES
    )]
    TooManySides {
        /// How many it has.
        count: usize,
    },
    /// No BIOS was given.
    #[error("this is a Disk System image, which needs the Disk System's BIOS (disksys.rom)")]
    NoBios,
    /// The BIOS is not 8 KiB.
    #[error("the Disk System's BIOS has 8192 bytes, but this one has {size}")]
    BiosSize {
        /// Its length.
        size: usize,
    },
}

/// Why a music file cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MusicError {
    /// It does not start with the signature.
    #[error("the file does not start with \"NESM\\x1a\" or \"NSFE\"; use a .nsf or .nsfe file")]
    NotMusic,
    /// It ends before its header or its program does.
    #[error("the music file is cut short; copy or build it again")]
    Truncated,
    /// Its program is longer than [`Music::MAX_PROGRAM_SIZE`].
    #[error("the music file's program has {size} bytes, over the limit of {} MiB", Music::MAX_PROGRAM_SIZE >> 20)]
    TooLarge {
        /// The program's length.
        size: usize,
    },
    /// Its program would lie where no cartridge has memory.
    #[error("the music file loads at ${address:04X}, below $6000; correct its load address")]
    LoadAddress {
        /// The header's load address.
        address: u16,
    },
    /// It is an `NSFe` file without a chunk that they all need.
    #[error("the NSFe file has no whole \"{}\" chunk; copy or build it again", name.escape_ascii())]
    MissingChunk {
        /// The chunk's name.
        name: [u8; 4],
    },
    /// It cannot be played without a kind of metadata that is not known.
    #[error("the music file needs its \"{}\" chunk, which is not supported", name.escape_ascii())]
    UnknownChunk {
        /// The chunk's name.
        name: [u8; 4],
    },
}

/// A saved game is not as long as the cartridge's battery RAM or flash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the saved game has {size} bytes, but this cartridge keeps {expected}")]
#[non_exhaustive]
pub struct SaveSizeError {
    /// The saved game's length.
    pub size: usize,
    /// The length of [`Cartridge::save_data`], or 0 if the cartridge saves nothing.
    pub expected: usize,
}
