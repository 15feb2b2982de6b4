//! Which game to run, and on what kind of console.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use nestegg::{Cartridge, Config, Console, Header, RamFill, Region, Shortcuts};
use nestegg_romtest::Symbols;
use nestegg_toolkit::demos;

use crate::{archive, files};

/// Samples a second, in WAV files and for the sound device.
pub(crate) const SAMPLE_RATE: u32 = 48_000;

#[derive(Debug, Args)]
#[group(required = true, multiple = false)]
pub(crate) struct GameArgs {
    /// A .nes file, or a .zip that holds one
    #[arg(value_name = "GAME")]
    pub(crate) path: Option<PathBuf>,
    /// A built-in game
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(demos::NAMES))]
    demo: Option<String>,
}

impl GameArgs {
    pub(crate) fn read(&self) -> Result<RomFile> {
        if let Some(path) = &self.path {
            return RomFile::read(path);
        }
        let name = self.demo.as_deref().unwrap_or_default();
        Ok(RomFile {
            path: None,
            name: name.to_owned(),
            bytes: demos::rom(name).context("no such built-in game")?.to_vec(),
        })
    }

    pub(crate) fn load(&self) -> Result<Game> {
        self.read()?.into_game()
    }
}

/// A ROM's path, then wherever its symbols may be.
pub(crate) fn sources(rom: Option<&Path>, symbols: Option<&Path>) -> Vec<PathBuf> {
    let beside = rom.filter(|_| symbols.is_none()).map(Symbols::paths_beside);
    let named = rom.into_iter().chain(symbols).map(Path::to_owned);
    named.chain(beside.into_iter().flatten()).collect()
}

/// A ROM image that has not been parsed yet.
#[derive(Debug)]
pub(crate) struct RomFile {
    /// `None` for a built-in game.
    path: Option<PathBuf>,
    /// The ROM's own file name, which in an archive differs from the path's.
    name: String,
    pub(crate) bytes: Vec<u8>,
}

impl RomFile {
    fn read(path: &Path) -> Result<Self> {
        let read = || {
            let file = files::read(path, Cartridge::MAX_FILE_SIZE)?;
            let (name, bytes) = if archive::is_zip(&file) {
                archive::unpack_rom(&file)?
            } else {
                (path.to_string_lossy().into_owned(), file)
            };
            anyhow::Ok(Self {
                path: Some(path.to_owned()),
                name: file_name(Path::new(&name)),
                bytes,
            })
        };
        read().with_context(|| path.display().to_string())
    }

    /// What messages call the file.
    pub(crate) fn label(&self) -> String {
        let path = self.path.as_deref().unwrap_or(Path::new(&self.name));
        path.display().to_string()
    }

    /// The region that the game is for, and where that is said.
    pub(crate) fn region(&self, header: &Header) -> (Region, &'static str) {
        let tagged = Region::from_file_name(&self.name)
            .or_else(|| Region::from_file_name(&file_name(self.path.as_deref()?)));
        match (Region::from_header(header), tagged) {
            (Some(region), _) => (region, "from the header"),
            (None, Some(region)) => (region, "from the file name"),
            (None, None) => (Region::Ntsc, "by default"),
        }
    }

    pub(crate) fn into_game(self) -> Result<Game> {
        let cartridge = Cartridge::new(&self.bytes).with_context(|| self.label())?;
        let (region, reason) = self.region(cartridge.header());
        log::info!("{}: {region} {reason}", self.label());
        Ok(Game {
            path: self.path,
            name: self.name,
            cartridge,
            region,
        })
    }
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

/// A cartridge, and where it came from.
#[derive(Debug)]
pub(crate) struct Game {
    /// `None` for a built-in game.
    pub(crate) path: Option<PathBuf>,
    pub(crate) name: String,
    pub(crate) cartridge: Cartridge,
    region: Region,
}

impl Game {
    #[cfg(feature = "window")]
    pub(crate) fn open(path: &Path) -> Result<Self> {
        RomFile::read(path)?.into_game()
    }

    /// The symbols in this file, or else those beside the ROM.
    pub(crate) fn symbols(&self, file: Option<&Path>) -> Result<Symbols> {
        Ok(match (file, &self.path) {
            (Some(file), _) => Symbols::open(file)?,
            (None, Some(rom)) => Symbols::beside(rom)?,
            (None, None) => Symbols::default(),
        })
    }

    fn config(&self, machine: &MachineArgs) -> Config {
        let mut config = Config::default();
        config.region = Some(machine.region.unwrap_or(self.region));
        config.ram_fill = machine.ram_fill;
        config.warm_up = !machine.no_warm_up;
        config.sample_rate = SAMPLE_RATE;
        if machine.reference {
            config.shortcuts = Shortcuts::empty();
        } else if machine.no_idle_skip {
            config.shortcuts.remove(Shortcuts::IDLE_LOOPS);
        }
        config
    }

    pub(crate) fn power_on(&self, machine: &MachineArgs) -> Console {
        Console::with_config(self.cartridge.clone(), &self.config(machine))
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "The console")]
pub(crate) struct MachineArgs {
    /// The kind of console [default: from the header, else the file name, else ntsc]
    #[arg(long, ignore_case = true, value_parser = region_parser())]
    region: Option<Region>,
    /// RAM at power-on: zeros, ff, random or random:SEED
    #[arg(long, value_name = "FILL", default_value = "zeros", value_parser = parse_ram_fill)]
    pub(crate) ram_fill: RamFill,
    /// Let the PPU take writes at once after power-on, as a Famicom's does
    #[arg(long)]
    pub(crate) no_warm_up: bool,
    /// Turn every shortcut off; the results are the same, only slower
    #[arg(long)]
    reference: bool,
    /// Turn off the skipping of idle loops alone
    #[arg(long)]
    no_idle_skip: bool,
}

fn region_parser() -> impl TypedValueParser<Value = Region> {
    PossibleValuesParser::new(["ntsc", "pal", "dendy"]).try_map(|name| name.to_lowercase().parse())
}

fn parse_ram_fill(text: &str) -> Result<RamFill, &'static str> {
    match text.to_lowercase().as_str() {
        "zeros" => Ok(RamFill::Zeros),
        "ff" => Ok(RamFill::Ones),
        "random" => Ok(RamFill::Random(0)),
        other => (other.strip_prefix("random:"))
            .and_then(|seed| seed.parse().ok())
            .map(RamFill::Random)
            .ok_or("use zeros, ff, random, or random:SEED with a whole number"),
    }
}

pub(crate) fn jam_report(console: &Console) -> String {
    let address = console.registers().pc;
    format!("the game has crashed: the CPU jammed near ${address:04X}")
}
