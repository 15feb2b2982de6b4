//! The 16 bytes at the start of a `.nes` file.

mod conventions;
#[cfg(feature = "database")]
mod database;
mod remarks;

use core::fmt;

use crate::{Cartridge, RomError};
pub use remarks::{Correction, HeaderWarning};

const SIGNATURE: [u8; 4] = *b"NES\x1A";
const HEADER_SIZE: usize = 16;
const TRAINER_SIZE: usize = 512;
const PRG_UNIT: usize = 0x4000;
const CHR_UNIT: usize = 0x2000;
const RAM_UNIT: usize = 0x2000;

/// Which generation of the header a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// iNES with junk in bytes 7-15, such as a ripper's signature. Those bytes are ignored.
    ArchaicInes,
    /// iNES.
    Ines,
    /// NES 2.0, which adds submappers, RAM sizes and timing.
    Nes2,
    /// None: the file is a [`Disk`](crate::Disk).
    Disk,
    /// None: the file is [`Music`](crate::Music).
    Music,
}

/// How the PPU's four nametables share the RAM behind them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mirroring {
    /// `$2400` repeats `$2000`, and `$2C00` repeats `$2800`: for scrolling up and down.
    Horizontal,
    /// `$2800` repeats `$2000`, and `$2C00` repeats `$2400`: for scrolling sideways.
    Vertical,
    /// All four are the first KiB.
    SingleLow,
    /// All four are the second KiB.
    SingleHigh,
    /// The cartridge adds RAM, so that all four differ.
    FourScreen,
}

impl Mirroring {
    pub(crate) fn horizontal_if(horizontal: bool) -> Self {
        if horizontal {
            Self::Horizontal
        } else {
            Self::Vertical
        }
    }

    /// The KiB of RAM behind each nametable.
    #[inline]
    pub(crate) fn pages(self) -> [u8; 4] {
        match self {
            Self::Horizontal => [0, 0, 1, 1],
            Self::Vertical => [0, 1, 0, 1],
            Self::SingleLow => [0; 4],
            Self::SingleHigh => [1; 4],
            Self::FourScreen => [0, 1, 2, 3],
        }
    }

    /// Decodes the low two bits in Konami's order, which is the MMC1's with the pairs exchanged.
    pub(crate) fn from_vrc_bits(bits: u8) -> Self {
        Self::from_mmc1_bits(bits ^ 2)
    }

    /// Decodes the low two bits in the MMC1's order, which later boards borrowed.
    pub(crate) fn from_mmc1_bits(bits: u8) -> Self {
        [
            Self::SingleLow,
            Self::SingleHigh,
            Self::Vertical,
            Self::Horizontal,
        ][usize::from(bits & 3)]
    }
}

/// The console that a game was made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    /// North America and Japan.
    Ntsc,
    /// Europe and Australia.
    Pal,
    /// The Dendy and similar 50 Hz clones.
    Dendy,
}

/// What a game needs to find in RAM at power-on. A few read it before they write it, and fail if
/// it is all zeros, which it never is on real hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PowerOnRam {
    /// Zeros will do.
    Any,
    /// `$FF` in the console's RAM.
    OnesInConsole,
    /// `$FF` in the cartridge's work RAM, until that holds a battery save.
    OnesInCartridge,
}

impl PowerOnRam {
    /// What the console's RAM is filled with, unless the user asks for something else.
    pub fn console_byte(self) -> u8 {
        if self == Self::OnesInConsole { 0xFF } else { 0 }
    }

    /// What a new cartridge's work RAM is filled with.
    pub fn cartridge_byte(self) -> u8 {
        if self == Self::OnesInCartridge {
            0xFF
        } else {
            0
        }
    }
}

/// What a file says about its cartridge. Sizes are in bytes; those that iNES cannot state are
/// the board's usual ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Header {
    /// The generation of the header.
    pub format: Format,
    /// The number of the board.
    pub mapper: u16,
    /// The variant of the board; 0 if unstated and not implied.
    pub submapper: u8,
    /// Program ROM.
    pub prg_rom_size: usize,
    /// Pattern ROM.
    pub chr_rom_size: usize,
    /// CPU RAM that is lost at power-off.
    pub prg_ram_size: usize,
    /// CPU RAM that a battery keeps.
    pub prg_nvram_size: usize,
    /// Pattern RAM.
    pub chr_ram_size: usize,
    /// How much of that pattern RAM, at its end, a battery keeps.
    pub chr_nvram_size: usize,
    /// The nametable wiring, on boards that cannot switch it.
    pub mirroring: Mirroring,
    /// The cartridge keeps a saved game, in battery RAM or flash.
    pub battery: bool,
    /// 512 bytes for `$7000` stand between the header and the program.
    pub trainer: bool,
    /// `None` if unstated, or if the game suits several regions.
    pub timing: Option<Timing>,
    /// The machine, as NES 2.0 numbers its extended console types: 0 is the NES or Famicom, 1 the
    /// Vs. System and 2 the PlayChoice-10. It is 0 in older headers, where the bits may be junk.
    pub console_type: u8,
    /// What the game expects to have plugged in, as NES 2.0 numbers its expansion devices: 0 is
    /// unstated, 1 is two pads and 8 is a Zapper.
    pub input_device: u8,
    /// No header can state this, so it comes from the database.
    pub power_on_ram: PowerOnRam,
    /// The database knows the ROM, and its facts have replaced the file's.
    pub in_database: bool,
    pub(crate) vs_system_bit: bool,
    /// The mapper, submapper and mirroring that the file gives, where the database's are in use. A
    /// state that was saved on that board makes the two change places.
    pub(crate) other_board: Option<(u16, u8, Mirroring)>,
}

impl Header {
    /// Reads the header of a whole file, whether or not its board is supported.
    ///
    /// # Errors
    ///
    /// If the file is empty, too large or cut short, or has no header or no program.
    pub fn parse(file: &[u8]) -> Result<Self, RomError> {
        let bytes = header_bytes(file)?;
        let mut header = match bytes[7] & 0x0C {
            0x08 if !only_looks_like_nes2(bytes, file.len()) => Self::nes2(bytes),
            0x00 if bytes[12..] == [0; 4] => Self::ines(bytes),
            _ => Self::archaic(bytes),
        };
        header.apply_mirroring_conventions(bytes[6]);
        header.apply_board_conventions();
        if header.prg_rom_size == 0 {
            Err(RomError::NoProgram)
        } else if header.file_size() > file.len() {
            Err(RomError::Truncated {
                size: file.len() as u64,
                expected: header.file_size() as u64,
            })
        } else {
            Ok(header)
        }
    }

    /// [`parse`](Self::parse), and then corrects an iNES header from the database of known
    /// cartridges. A NES 2.0 header only gains what it leaves unstated. Without the `database`
    /// feature, this is the same as `parse`.
    ///
    /// # Errors
    ///
    /// As `parse`.
    pub fn identify(file: &[u8]) -> Result<Self, RomError> {
        let header = Self::parse(file)?;
        #[cfg(feature = "database")]
        let header = database::correct(header, file);
        Ok(header)
    }

    /// [`identify`](Self::identify), for a file that a patch has made of `original`. It keeps what
    /// the database knows of the original, except where the patch changes the header.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), for `file`.
    #[cfg_attr(not(feature = "database"), expect(unused_variables))]
    pub fn identify_patched(original: &[u8], file: &[u8]) -> Result<Self, RomError> {
        let header = Self::parse(file)?;
        #[cfg(feature = "database")]
        let header = database::correct_patched(header, file, original);
        Ok(header)
    }

    /// This header, with its board and `other_board` swapped.
    pub(crate) fn with_other_board(&self) -> Option<Self> {
        let (mapper, submapper, mirroring) = self.other_board?;
        Some(Self {
            mapper,
            submapper,
            mirroring,
            other_board: Some((self.mapper, self.submapper, self.mirroring)),
            ..*self
        })
    }

    /// A cartridge with a program and nothing else, for a file that has no such header.
    pub(crate) fn bare(format: Format, mapper: u16, prg_rom_size: usize) -> Self {
        Self {
            format,
            mapper,
            prg_rom_size,
            ..Self::archaic(&[0; HEADER_SIZE])
        }
    }

    /// Reads bytes 4-6, which mean the same in every generation.
    fn archaic(bytes: &[u8; HEADER_SIZE]) -> Self {
        Self {
            format: Format::ArchaicInes,
            mapper: u16::from(bytes[6] >> 4),
            submapper: 0,
            prg_rom_size: usize::from(bytes[4]) * PRG_UNIT,
            chr_rom_size: usize::from(bytes[5]) * CHR_UNIT,
            prg_ram_size: 0,
            prg_nvram_size: 0,
            chr_ram_size: 0,
            chr_nvram_size: 0,
            mirroring: match bytes[6] & 0x09 {
                0 => Mirroring::Horizontal,
                1 => Mirroring::Vertical,
                _ => Mirroring::FourScreen,
            },
            battery: bytes[6] & 0x02 != 0,
            trainer: bytes[6] & 0x04 != 0,
            timing: None,
            console_type: 0,
            input_device: 0,
            power_on_ram: PowerOnRam::Any,
            in_database: false,
            vs_system_bit: false,
            other_board: None,
        }
    }

    fn ines(bytes: &[u8; HEADER_SIZE]) -> Self {
        let mut header = Self::archaic(bytes);
        header.format = Format::Ines;
        header.mapper |= u16::from(bytes[7] & 0xF0);
        header.vs_system_bit = bytes[7] & 1 != 0;
        let has_junk = bytes[8] > 8 || bytes[9] > 1 || bytes[10] & !0x33 != 0 || bytes[11] != 0;
        if !has_junk {
            header.prg_ram_size = usize::from(bytes[8]) * RAM_UNIT;
            header.timing = (bytes[9] == 1).then_some(Timing::Pal);
        }
        header
    }

    fn nes2(bytes: &[u8; HEADER_SIZE]) -> Self {
        let ram_size = |shift: u8| if shift == 0 { 0 } else { 64 << shift };
        let ines = Self::ines(bytes);
        Self {
            format: Format::Nes2,
            mapper: ines.mapper | u16::from(bytes[8] & 0x0F) << 8,
            submapper: bytes[8] >> 4,
            prg_rom_size: nes2_rom_size(bytes[4], bytes[9] & 0x0F, PRG_UNIT),
            chr_rom_size: nes2_rom_size(bytes[5], bytes[9] >> 4, CHR_UNIT),
            prg_ram_size: ram_size(bytes[10] & 0x0F),
            prg_nvram_size: ram_size(bytes[10] >> 4),
            chr_ram_size: ram_size(bytes[11] & 0x0F) + ram_size(bytes[11] >> 4),
            chr_nvram_size: ram_size(bytes[11] >> 4),
            timing: match bytes[12] & 3 {
                0 => Some(Timing::Ntsc),
                1 => Some(Timing::Pal),
                2 => None,
                _ => Some(Timing::Dendy),
            },
            console_type: match bytes[7] & 3 {
                3 => bytes[13] & 0x0F,
                basic => basic,
            },
            input_device: bytes[15] & 0x7F,
            vs_system_bit: false,
            ..ines
        }
    }

    /// Whether the game saves by rewriting its own program, in flash or on a disk.
    pub fn has_flash(&self) -> bool {
        self.format == Format::Disk || matches!(self.mapper, 30 | 111) && self.battery
    }

    /// Cuts the file that this header came from into trainer, PRG ROM and CHR ROM.
    pub(crate) fn split<'a>(&self, file: &'a [u8]) -> [&'a [u8]; 3] {
        let (trainer, rest) = file[HEADER_SIZE..].split_at(self.trainer_size());
        let (prg, rest) = rest.split_at(self.prg_rom_size);
        [trainer, prg, &rest[..self.chr_rom_size]]
    }

    fn trainer_size(&self) -> usize {
        usize::from(self.trainer) * TRAINER_SIZE
    }

    fn file_size(&self) -> usize {
        (HEADER_SIZE + self.trainer_size())
            .saturating_add(self.prg_rom_size)
            .saturating_add(self.chr_rom_size)
    }
}

fn header_bytes(file: &[u8]) -> Result<&[u8; HEADER_SIZE], RomError> {
    let size = file.len() as u64;
    if file.is_empty() {
        Err(RomError::Empty)
    } else if file.len() > Cartridge::MAX_FILE_SIZE {
        Err(RomError::TooLarge { size })
    } else if file.starts_with(b"UNIF") {
        Err(RomError::Unif)
    } else if file.starts_with(b"7z\xBC\xAF\x27\x1C") {
        Err(RomError::SevenZip)
    } else if file.iter().zip(&SIGNATURE).any(|(a, b)| a != b) {
        let start = core::array::from_fn(|i| file.get(i).copied().unwrap_or(0));
        Err(RomError::NoHeader { start })
    } else {
        let expected = HEADER_SIZE as u64;
        file.first_chunk()
            .ok_or(RomError::Truncated { size, expected })
    }
}

/// Junk can hold NES 2.0's mark by chance. Then its sizes overshoot the file, while the old ones
/// account for it.
fn only_looks_like_nes2(bytes: &[u8; HEADER_SIZE], file_size: usize) -> bool {
    let spare = file_size.checked_sub(Header::archaic(bytes).file_size());
    Header::nes2(bytes).file_size() > file_size && spare.is_some_and(|spare| spare < CHR_UNIT)
}

fn nes2_rom_size(low: u8, high: u8, unit: usize) -> usize {
    if high == 0x0F {
        let (exponent, multiplier) = (low >> 2, (low & 3) * 2 + 1);
        2_usize
            .saturating_pow(exponent.into())
            .saturating_mul(multiplier.into())
    } else {
        usize::from(u16::from_le_bytes([low, high])) * unit
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ArchaicInes => "iNES (junk in bytes 7-15 ignored)",
            Self::Ines => "iNES",
            Self::Nes2 => "NES 2.0",
            Self::Disk => "Disk System image",
            Self::Music => "NSF",
        })
    }
}

impl fmt::Display for Mirroring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Horizontal => "horizontal",
            Self::Vertical => "vertical",
            Self::SingleLow | Self::SingleHigh => "single-screen",
            Self::FourScreen => "four-screen",
        })
    }
}
