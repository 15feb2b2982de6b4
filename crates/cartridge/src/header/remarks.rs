//! What is worth telling a player about a header.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use super::{Format, Header, PowerOnRam, Timing};
use crate::BoardInfo;

/// Something in a header that does not stop its game from loading, but may well stop it working.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeaderWarning {
    /// A ROM is larger than the board can address.
    #[error(
        "mapper {mapper} can reach only {} KiB of this file's {} KiB of {rom} ROM; \
         the header probably names the wrong mapper",
        reach / 1024,
        size.div_ceil(1024)
    )]
    UnreachableRom {
        /// The header's mapper number.
        mapper: u16,
        /// `PRG` or `CHR`.
        rom: &'static str,
        /// Its size in bytes.
        size: usize,
        /// The bytes that the board can address.
        reach: usize,
    },
    /// An iNES header has the bit for the arcade machine, which is often junk.
    #[error(
        "the header marks this game as for the Vs. System, which is not emulated; \
         it is run as on an NES, so if the mark is right, colours and controls will be wrong"
    )]
    VsSystem,
    /// The header or the database names an input device that is not emulated.
    #[error("this game is made for {0}, which is not emulated, so it may ignore the controllers")]
    MissingPeripheral(&'static str),
}

/// The input device of this NES 2.0 number, if games are played with it and it is not emulated.
fn missing_peripheral(input_device: u8) -> Option<&'static str> {
    Some(match input_device {
        0x0A => "the Bandai Hyper Shot",
        0x12 => "the Konami Hyper Shot",
        0x13 => "the Pachinko controller",
        0x14 => "the Exciting Boxing punching bag",
        0x15 => "the Jissen Mahjong controller",
        0x16 => "the Party Tap",
        0x17 => "the Oeka Kids tablet",
        0x18 => "the Barcode Battler",
        0x19 => "the Miracle Piano",
        0x1A => "the Tap-tap Mat",
        0x1B => "the Top Rider handlebars",
        0x1E => "the Doremikko keyboard",
        0x23 => "the Family BASIC keyboard",
        0x24..=0x28 => "a keyboard",
        0x29 => "the SNES mouse",
        0x2C => "the RacerMate bicycle",
        0x2D => "the U-Force",
        _ => return None,
    })
}

/// A fact that the database has put in place of what a file says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Correction {
    /// What it is about, such as `mapper` or `PRG RAM`.
    pub name: &'static str,
    /// The value without the database.
    pub from: String,
    /// The value with it.
    pub to: String,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} from {} to {}", self.name, self.from, self.to)
    }
}

impl Header {
    /// What looks wrong with it.
    pub fn warnings(&self) -> Vec<HeaderWarning> {
        let mapper = self.mapper;
        let roms = BoardInfo::find(mapper).into_iter().flat_map(|board| {
            [
                ("PRG", self.prg_rom_size, board.max_prg_rom_size),
                ("CHR", self.chr_rom_size, board.max_chr_rom_size),
            ]
        });
        // The ROM of a music file includes our player, which no bank register needs to reach.
        let is_trusted = self.in_database || self.format == Format::Music;
        roms.filter(|&(_, size, reach)| size > reach && !is_trusted)
            .map(|(rom, size, reach)| HeaderWarning::UnreachableRom {
                mapper,
                rom,
                size,
                reach,
            })
            .chain(self.vs_system_bit.then_some(HeaderWarning::VsSystem))
            .chain(missing_peripheral(self.input_device).map(HeaderWarning::MissingPeripheral))
            .collect()
    }

    /// How this header, from [`identify`](Self::identify), differs from the one that
    /// [`parse`](Self::parse) gives for the same file.
    pub fn corrections(&self, stated: &Self) -> Vec<Correction> {
        let pairs = stated.facts().into_iter().zip(self.facts());
        pairs
            .filter(|(stated, known)| stated != known)
            .map(|((name, from), (_, to))| Correction { name, from, to })
            .collect()
    }

    fn facts(&self) -> [(&'static str, String); 12] {
        let size = |bytes: usize| match bytes {
            0 => "none".into(),
            _ if bytes.is_multiple_of(1024) => format!("{} KiB", bytes / 1024),
            _ => format!("{bytes} bytes"),
        };
        let region = match self.timing {
            None => "unstated",
            Some(Timing::Ntsc) => "NTSC",
            Some(Timing::Pal) => "PAL",
            Some(Timing::Dendy) => "Dendy",
        };
        let power_on_ram = match self.power_on_ram {
            PowerOnRam::Any => "zeros",
            PowerOnRam::OnesInConsole => "$FF in the console",
            PowerOnRam::OnesInCartridge => "$FF in the cartridge",
        };
        [
            ("mapper", format!("{}", self.mapper)),
            ("submapper", format!("{}", self.submapper)),
            ("PRG ROM", size(self.prg_rom_size)),
            ("CHR ROM", size(self.chr_rom_size)),
            ("PRG RAM", size(self.prg_ram_size + self.prg_nvram_size)),
            ("CHR RAM", size(self.chr_ram_size)),
            ("mirroring", format!("{}", self.mirroring)),
            ("battery", if self.battery { "yes" } else { "no" }.into()),
            ("saved RAM", size(self.prg_nvram_size + self.chr_nvram_size)),
            ("region", region.into()),
            ("input device", format!("{}", self.input_device)),
            ("RAM at power-on", power_on_ram.into()),
        ]
    }
}
