//! The table of boards: a row for each mapper number.

use core::fmt;

#[allow(clippy::enum_glob_use, reason = "the table names every variant")]
use super::BuiltIn::{self, *};
use crate::Header;
use Ram::{Always, Eeprom, Inside, WithBattery};

/// A board that [`Cartridge::new`](crate::Cartridge::new) can load: a row of [`BOARDS`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoardInfo {
    /// Its number in a header.
    pub mapper: u16,
    /// What it is known as.
    pub name: &'static str,
    /// The submappers that are told apart, besides 0. Any other gets the usual board.
    pub submappers: &'static [u8],
    /// The most PRG ROM that it can reach, in bytes.
    pub max_prg_rom_size: usize,
    /// The most CHR ROM that it can reach, in bytes.
    pub max_chr_rom_size: usize,
    pub(crate) ram: Ram,
    /// The CHR RAM of a file that states none and has no CHR ROM, in bytes.
    pub(crate) chr_ram_size: usize,
    pub(super) power_on: fn(&Header) -> BuiltIn,
}

/// A board's bytes of work RAM.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ram {
    /// Under an iNES header.
    Always(usize),
    /// Under an iNES header with the battery bit.
    WithBattery(usize),
    /// Under any header, since it is part of the chip.
    Inside(usize),
    /// Under any header, and saved without a battery.
    Eeprom(usize),
}

const KIB: usize = 1024;

/// A board that reaches so many KiB of PRG and CHR ROM, with 8 KiB of each kind of RAM.
const fn row(
    mapper: u16,
    name: &'static str,
    [prg, chr]: [usize; 2],
    power_on: fn(&Header) -> BuiltIn,
) -> BoardInfo {
    BoardInfo {
        mapper,
        name,
        submappers: &[],
        max_prg_rom_size: prg * KIB,
        max_chr_rom_size: chr * KIB,
        ram: Always(8 * KIB),
        chr_ram_size: 8 * KIB,
        power_on,
    }
}

impl BoardInfo {
    /// The row of a mapper, if it is built in.
    pub fn find(mapper: u16) -> Option<&'static Self> {
        BOARDS.iter().find(|board| board.mapper == mapper)
    }

    /// Every mapper and submapper that is told apart.
    pub fn variants() -> impl Iterator<Item = (u16, u8)> + Clone {
        BOARDS.iter().flat_map(|board| {
            let submappers = [0].iter().chain(board.submappers);
            submappers.map(|&submapper| (board.mapper, submapper))
        })
    }

    const fn submappers(self, submappers: &'static [u8]) -> Self {
        Self { submappers, ..self }
    }

    const fn ram(self, ram: Ram) -> Self {
        Self { ram, ..self }
    }

    const fn chr_ram(mut self, kib: usize) -> Self {
        self.chr_ram_size = kib * KIB;
        self
    }
}

fn new<T: Default>() -> T {
    T::default()
}

fn latch(_: &Header) -> BuiltIn {
    Latch(new())
}

fn mapper_34(header: &Header) -> BuiltIn {
    match header.submapper {
        1 => Nina001(new()),
        _ => Latch(new()),
    }
}

/// Every built-in board, in order of mapper number.
#[rustfmt::skip]
pub static BOARDS: &[BoardInfo] = &[
    row(0, "NROM", [48, 8], |_| Nrom(new())),
    row(1, "MMC1", [512, 128], |_| Mmc1(new())).submappers(&[3, 5, 7]),
    row(2, "UxROM", [4096, 8], latch).submappers(&[2]),
    row(3, "CNROM", [32, 2048], latch).submappers(&[1, 2]),
    row(4, "MMC3", [2048, 256], |header| Mmc3(super::nintendo::Mmc3::new(header))).submappers(&[1, 2, 3, 4]),
    // No game minds having both of the largest RAM chips.
    row(5, "MMC5", [1024, 1024], |_| Mmc5(new())).ram(Always(64 * KIB)),
    // Battletoads & Double Dragon crashes unless it reads open bus.
    row(7, "AxROM", [512, 8], latch).submappers(&[2]).ram(WithBattery(8 * KIB)),
    row(9, "MMC2", [2048, 1024], |_| Mmc2(new())),
    row(10, "MMC4", [4096, 1024], |_| Mmc2(new())),
    row(11, "Color Dreams", [512, 128], latch).submappers(&[2]),
    row(13, "CPROM", [32, 16], latch).chr_ram(16),
    row(16, "Bandai FCG, LZ93D50", [256, 256], |_| Fcg(new())).submappers(&[4, 5]).ram(Eeprom(256)),
    row(18, "Jaleco SS 88006", [512, 256], |_| Ss88006(new())),
    row(19, "Namco 163", [512, 256], |header| Namco163(super::namco::Namco163::new(header))).submappers(&[1, 2, 3, 4, 5]),
    row(21, "Konami VRC4a, VRC4c", [256, 512], |_| Vrc4(new())).submappers(&[1, 2]),
    row(22, "Konami VRC2a", [256, 128], |_| Vrc4(new())),
    row(23, "Konami VRC2b, VRC4e, VRC4f", [256, 512], |_| Vrc4(new())).submappers(&[1, 2, 3]),
    row(24, "Konami VRC6a", [256, 256], |_| Vrc6(new())),
    row(25, "Konami VRC2c, VRC4b, VRC4d", [256, 512], |_| Vrc4(new())).submappers(&[1, 2, 3]),
    row(26, "Konami VRC6b", [256, 256], |_| Vrc6(new())),
    row(28, "Action 53", [8192, 32], |_| Action53(new())).chr_ram(32),
    row(29, "RET-CUFROM", [128, 32], latch).chr_ram(32),
    row(30, "UNROM 512", [512, 32], |_| Unrom512(new())).submappers(&[1, 2, 3]).ram(Always(0)).chr_ram(32),
    row(31, "NSF banks", [1024, 8], |_| NsfBanks(new())),
    row(32, "Irem G-101", [256, 256], |_| G101(new())).submappers(&[1]),
    row(33, "Taito TC0190", [512, 512], |_| Tc0190(new())),
    row(34, "BNROM, NINA-001", [8192, 1024], mapper_34).submappers(&[1, 2]),
    row(37, "MMC3 with three games", [256, 256], |_| Mmc3(new())).ram(Always(0)),
    row(41, "Caltron 6-in-1", [256, 128], |_| Multicart(new())).ram(Always(0)),
    row(46, "Rumble Station", [1024, 1024], |_| Multicart(new())).ram(Always(0)),
    row(47, "NES-QJ", [256, 256], |_| Mmc3(new())).ram(Always(0)),
    row(48, "Taito TC0690", [512, 512], |_| Tc0190(new())).submappers(&[1]),
    row(64, "Tengen RAMBO-1", [2048, 256], |_| Rambo1(new())),
    row(65, "Irem H3001", [2048, 256], |_| H3001(new())),
    row(66, "GxROM", [512, 128], latch),
    row(67, "Sunsoft-3", [256, 512], |_| Sunsoft3(new())),
    row(68, "Sunsoft-4", [256, 512], |_| Sunsoft4(new())).submappers(&[1]),
    row(69, "Sunsoft FME-7, 5B", [512, 256], |_| Fme7(new())),
    row(70, "Bandai latch", [256, 128], latch),
    row(71, "Camerica", [4096, 8], |_| Camerica(new())).submappers(&[1]),
    row(72, "Jaleco JF-17", [256, 128], |_| Jf17(new())),
    row(73, "Konami VRC3", [128, 8], |_| Vrc3(new())),
    row(75, "Konami VRC1", [128, 128], |_| Vrc1(new())),
    row(76, "Namco 3446", [128, 128], |_| Namco108(new())).ram(WithBattery(8 * KIB)),
    row(77, "Irem LROG017", [512, 32], latch),
    row(78, "Jaleco JF-16, Irem IF-12", [128, 128], latch).submappers(&[3]),
    row(79, "AVE NINA-03, NINA-06", [64, 64], latch),
    row(80, "Taito X1-005", [2048, 256], |_| X1005(new())).ram(Inside(128)),
    row(82, "Taito X1-017", [512, 256], |_| X1017(new())).ram(Inside(5 * KIB)),
    row(85, "Konami VRC7", [512, 256], |_| Vrc7(new())).submappers(&[1, 2]),
    row(86, "Jaleco JF-13", [128, 64], latch).ram(Always(0)),
    row(87, "Jaleco JF-05 to JF-10", [32, 32], latch).ram(Always(0)),
    row(88, "Namco 3433", [128, 128], |_| Namco108(new())).ram(WithBattery(8 * KIB)),
    row(89, "Sunsoft-2 with one screen", [128, 128], latch),
    row(92, "Jaleco JF-19", [256, 128], |_| Jf17(new())),
    row(93, "Sunsoft-2", [128, 8], latch),
    row(94, "UN1ROM", [1024, 8], latch),
    row(95, "Namco 3425", [128, 64], |_| Namco108(new())).ram(WithBattery(8 * KIB)),
    row(96, "Oeka Kids", [128, 32], |_| OekaKids(new())).chr_ram(32),
    row(97, "Irem TAM-S1", [512, 8], latch),
    row(101, "Jaleco JF-10 in bit order", [32, 2048], latch).ram(Always(0)),
    row(105, "NES-EVENT", [256, 8], |_| NesEvent(new())),
    row(111, "GTROM", [512, 16], |_| Gtrom(new())).ram(Always(0)).chr_ram(32),
    row(113, "HES NTD-8", [256, 128], latch),
    row(118, "TxSROM", [2048, 256], |_| Mmc3(new())),
    row(119, "TQROM", [2048, 64], |_| Mmc3(new())).ram(WithBattery(8 * KIB)),
    row(140, "Jaleco JF-11, JF-14", [512, 128], latch).ram(Always(0)),
    row(144, "Death Race", [512, 128], latch),
    row(148, "Sachen SA-0037, Tengen 800008", [64, 64], latch),
    row(152, "Bandai latch with one screen", [128, 128], latch),
    row(153, "Bandai LZ93D50 with RAM", [512, 8], |_| Fcg(new())),
    row(154, "Namco 3453", [128, 128], |_| Namco108(new())).ram(WithBattery(8 * KIB)),
    row(155, "MMC1A", [512, 128], |_| Mmc1(new())),
    row(157, "Bandai Datach", [256, 8], |_| Fcg(new())).ram(Eeprom(384)),
    row(158, "Tengen 800037", [2048, 256], |_| Rambo1(new())),
    row(159, "Bandai LZ93D50 with X24C01", [256, 256], |_| Fcg(new())).ram(Eeprom(128)),
    row(168, "RacerMate", [64, 64], |_| RacerMate(new())).ram(Always(0)).chr_ram(64),
    row(180, "UNROM with the first bank fixed", [4096, 8], latch).submappers(&[1]),
    row(184, "Sunsoft-1", [32, 32], latch).ram(Always(0)),
    row(185, "CNROM with a lock", [32, 8], latch).submappers(&[4, 5, 6, 7]),
    row(188, "Bandai Karaoke Studio", [256, 8], |_| Karaoke(new())).ram(Always(0)),
    row(206, "Namco 108", [128, 64], |_| Namco108(new())).submappers(&[1]).ram(WithBattery(8 * KIB)),
    row(207, "Taito X1-005 with CHR mirroring", [2048, 256], |_| X1005(new())).ram(Inside(128)),
    // Family Circuit '91 counts on its RAM repeating.
    row(210, "Namco 175, 340", [512, 256], |_| Namco175(new())).submappers(&[1, 2]).ram(Always(2 * KIB)),
    row(218, "Magic Floor", [32, 0], |_| MagicFloor(new())).chr_ram(0),
    row(228, "Action 52", [2048, 512], |_| Multicart(new())).ram(Always(0)),
    row(232, "Camerica Quattro", [256, 8], |_| Quattro(new())).submappers(&[1]),
    row(234, "Maxi 15", [512, 512], |_| Multicart(new())).ram(Always(0)),
    row(547, "Konami Q-Ta", [640, 128], |_| Vrc5(new())),
    row(552, "Taito X1-017 in ROM order", [512, 256], |_| X1017(new())).ram(Inside(5 * KIB)),
    row(555, "Campus Challenge 1991", [512, 256], |_| CampusChallenge(new())),
];

/// The numbers of [`BOARDS`], with runs shortened: `0-4, 7`.
pub(crate) struct MapperNumbers;

impl fmt::Display for MapperNumbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for run in BOARDS.chunk_by(|one, next| one.mapper + 1 == next.mapper) {
            write!(f, "{separator}{}", run[0].mapper)?;
            if let [_, .., last] = run {
                write!(f, "-{}", last.mapper)?;
            }
            separator = ", ";
        }
        Ok(())
    }
}
