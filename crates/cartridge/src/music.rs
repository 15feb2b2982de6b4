//! Music files: NSF, NSF2 and `NSFe`.

mod nsfe;

use alloc::{string::String, vec, vec::Vec};
use core::time::Duration;

use crate::boards::nsf::{self, BANK_SIZE, NsfHeader};
use crate::boards::{BuiltIn, Slot};
use crate::{Cartridge, Channels, Format, Header, MusicError, Timing};

const SIGNATURE: &[u8] = b"NESM\x1A";
/// The cartridge that switches banks as these files do.
const MAPPER: u16 = 31;

/// A music file: a game's sound code and data, with a header that says how to call it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Music<'a> {
    /// The game or album. Like the next two, it is empty if unknown.
    pub title: String,
    /// The composer.
    pub artist: String,
    /// The copyright's holder.
    pub copyright: String,
    /// At least one.
    pub tracks: Vec<Track>,
    /// The one to play first, counted from 0.
    pub first_track: usize,
    header: NsfHeader,
    program: &'a [u8],
}

/// What a music file says of one track.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// Empty if unknown.
    pub name: String,
    /// How long it should be played.
    pub length: Option<Duration>,
}

/// Up to the first zero, on one line. `<?>` stands for unknown.
fn text(bytes: &[u8]) -> String {
    let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    match String::from_utf8_lossy(bytes)
        .replace(char::is_control, " ")
        .trim()
    {
        "<?>" => String::new(),
        text => text.into(),
    }
}

/// Splits off a chunk, which is a length, a name and its data. `None` if there is no whole one.
fn next_chunk<'a>(rest: &mut &'a [u8]) -> Option<([u8; 4], &'a [u8])> {
    let (&[a, b, c, d, name @ ..], after) = rest.split_first_chunk::<8>()?;
    let (data, after) = after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)?;
    *rest = after;
    Some((name, data))
}

/// Splits an NSF or NSF2 file into its header, its program and its chunks of metadata.
fn split_nsf(file: &[u8]) -> Result<(NsfHeader, &[u8], &[u8]), MusicError> {
    let (&bytes, body) = file.split_first_chunk().ok_or(MusicError::Truncated)?;
    let header = NsfHeader(bytes);
    let size = u32::from_le_bytes([bytes[0x7D], bytes[0x7E], bytes[0x7F], 0]);
    match body.split_at_checked(size as usize) {
        Some((program, metadata)) if size > 0 => Ok((header, program, metadata)),
        // Before NSF2 the size meant nothing, and some files have junk in it.
        None if bytes[5] >= 2 => Err(MusicError::Truncated),
        _ => Ok((header, body, &[])),
    }
}

impl<'a> Music<'a> {
    /// The longest program that is accepted: the 1 MiB that a file's banks can reach.
    pub const MAX_PROGRAM_SIZE: usize = 256 * BANK_SIZE;

    /// Whether a file starts as a music file does.
    pub fn is_one(file: &[u8]) -> bool {
        file.starts_with(SIGNATURE) || file.starts_with(nsfe::SIGNATURE)
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it is no music file, is cut short or too large, or needs what a Famicom cannot give.
    pub fn parse(file: &'a [u8]) -> Result<Self, MusicError> {
        let nsfe_chunks = file.strip_prefix(nsfe::SIGNATURE);
        let (header, program, metadata) = match nsfe_chunks {
            Some(chunks) => nsfe::split(chunks)?,
            None if file.starts_with(SIGNATURE) => split_nsf(file)?,
            None => return Err(MusicError::NotMusic),
        };
        let bytes = header.0;
        let (size, address) = (program.len(), header.load_address());
        if size == 0 {
            return Err(MusicError::Truncated);
        } else if size > Self::MAX_PROGRAM_SIZE {
            return Err(MusicError::TooLarge { size });
        } else if address < nsf::FIRST_ADDRESS && !header.is_banked() {
            return Err(MusicError::LoadAddress { address });
        }
        let count = usize::from(bytes[6].max(1));
        let [title, artist, copyright] = [0x0E, 0x2E, 0x4E].map(|at| text(&bytes[at..at + 32]));
        let mut music = Self {
            title,
            artist,
            copyright,
            tracks: vec![Track::default(); count],
            first_track: usize::from(bytes[7]).clamp(1, count) - 1,
            header,
            program,
        };
        music.read_metadata(metadata, nsfe_chunks.is_some())?;
        Ok(music)
    }

    /// A chunk whose name starts with a capital is needed to play an `NSFe` file, and an NSF2 file
    /// that says so.
    fn read_metadata(&mut self, mut rest: &[u8], is_nsfe: bool) -> Result<(), MusicError> {
        let is_needed = is_nsfe || self.header.flags() & nsf::NEEDS_METADATA != 0;
        while let Some((name, data)) = next_chunk(&mut rest) {
            let texts = data.split(|&byte| byte == 0).map(text);
            match &name {
                b"NEND" => break,
                b"auth" => {
                    let fields = [&mut self.title, &mut self.artist, &mut self.copyright];
                    for (field, text) in fields
                        .into_iter()
                        .zip(texts)
                        .filter(|(_, text)| !text.is_empty())
                    {
                        *field = text;
                    }
                }
                b"tlbl" => {
                    for (track, text) in self.tracks.iter_mut().zip(texts) {
                        track.name = text;
                    }
                }
                b"time" => {
                    for (track, &time) in self.tracks.iter_mut().zip(data.as_chunks().0) {
                        track.length = i32::from_le_bytes(time)
                            .try_into()
                            .ok()
                            .map(Duration::from_millis);
                    }
                }
                b"INFO" | b"DATA" | b"BANK" | b"NSF2" if is_nsfe => {}
                // The header has the rates too, and this chip is the VRC7 itself.
                b"RATE" => {}
                b"VRC7" if data == [0] => {}
                [b'A'..=b'Z', ..] if is_needed => return Err(MusicError::UnknownChunk { name }),
                _ => {}
            }
        }
        Ok(())
    }

    /// The channels of the expansion chips that it uses.
    pub fn chips(&self) -> Channels {
        self.header.chips()
    }

    /// The player, described as a cartridge.
    pub fn header(&self) -> Header {
        let has_disk_ram = self.chips().contains(Channels::FDS);
        Header {
            prg_ram_size: if has_disk_ram { 0xA000 } else { 0x2000 },
            chr_ram_size: 0x2000,
            timing: match self.header.0[0x7A] & 3 {
                0 => Some(Timing::Ntsc),
                1 => Some(Timing::Pal),
                _ => None,
            },
            ..Header::bare(
                Format::Music,
                MAPPER,
                nsf::rom_size(&self.header, self.program),
            )
        }
    }
}

/// Music.
impl Cartridge {
    /// A cartridge that plays `music` from its first track, on any console. It shows no picture.
    ///
    /// An NSF2 file's timer lies at `$401B-$401D`, so pass on accesses there too, and see
    /// [`take_nmi`](Self::take_nmi).
    pub fn with_music(music: &Music<'_>) -> Self {
        let rom = nsf::rom(&music.header, music.program);
        let board = nsf::Nsf::new(music.first_track as u8);
        Self::assemble(
            music.header(),
            [&[], &rom, &[]],
            Slot::BuiltIn(BuiltIn::Nsf(board)),
        )
    }

    /// Whether an NSF2 file is due the NMI that calls its PLAY, which no real cartridge can ask for.
    /// Call it after [`run_to`](Self::run_to), at the time that [`next_irq`](Self::next_irq) gave.
    #[inline]
    pub fn take_nmi(&mut self) -> bool {
        match &mut self.slot {
            Slot::BuiltIn(BuiltIn::Nsf(board)) => board.take_nmi(),
            _ => false,
        }
    }

    /// How many tracks there are; 0 for anything but music.
    pub fn tracks(&self) -> usize {
        self.track()
            .map_or(0, |_| NsfHeader::of(&self.memory).0[6].max(1).into())
    }

    /// The track that is chosen, counted from 0.
    pub fn track(&self) -> Option<usize> {
        match &self.slot {
            Slot::BuiltIn(BuiltIn::Nsf(board)) => Some(board.track.into()),
            _ => None,
        }
    }

    /// Chooses the track to play from power-on or the next reset. Says whether there is one.
    pub fn select_track(&mut self, track: usize) -> bool {
        let exists = track < self.tracks();
        if let Slot::BuiltIn(BuiltIn::Nsf(board)) = &mut self.slot
            && exists
        {
            board.track = track as u8;
        }
        exists
    }
}
