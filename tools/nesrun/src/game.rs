//! Which game to run, and on what kind of console.

mod machine;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use clap::builder::PossibleValuesParser;
use directories::ProjectDirs;
use nestegg::cartridge::DiskError;
use nestegg::{Cartridge, Console, StateError};
use nestegg_play::{Game, InputScript, MAX_PATCH_SIZE, RomFile};
use nestegg_romtest::Symbols;
use nestegg_toolkit::demos;

pub(crate) use self::machine::MachineArgs;

#[derive(Debug, Args)]
#[group(required = true, multiple = false, args = ["path", "demo"])]
pub(crate) struct GameArgs {
    /// A .nes, .fds, .nsf or .nsfe file, a .zip that holds one, or a project's folder to build
    #[arg(value_name = "GAME")]
    pub(crate) path: Option<PathBuf>,
    /// A built-in game
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(demos::NAMES))]
    demo: Option<String>,
    #[command(flatten)]
    pub(crate) changes: PatchArgs,
    /// The files of the project that `path` has been built from.
    #[arg(skip)]
    pub(crate) built_from: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(crate) struct PatchArgs {
    /// Apply an IPS, BPS or UPS patch, in memory [default: in the window, one beside the ROM]
    #[arg(long, value_name = "FILE")]
    pub(crate) patch: Option<PathBuf>,
    /// Believe an iNES header, even if the database of known games says otherwise
    #[arg(long)]
    no_database: bool,
    /// The Disk System's BIOS [default: disksys.rom in the folder of your settings]
    #[arg(long, value_name = "FILE")]
    pub(crate) bios: Option<PathBuf>,
    /// The track of a music file to start with, from 1
    #[arg(long, value_name = "N")]
    track: Option<usize>,
}

/// Where the settings file and the Disk System's BIOS are looked for.
pub(crate) fn settings_folder() -> Option<PathBuf> {
    Some(user_folders()?.config_dir().to_owned())
}

pub(crate) fn user_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "nestegg")
}

fn with_bios(disk: RomFile, path: &Path) -> Result<RomFile> {
    Ok(disk.with_bios(nestegg_files::read(path, RomFile::MAX_BIOS_SIZE)?))
}

/// The BIOS in the folder of the settings, or what to do about its absence.
fn usual_bios() -> Result<PathBuf> {
    let path = settings_folder().map(|folder| folder.join(RomFile::BIOS_NAME));
    match path {
        Some(path) if path.exists() => Ok(path),
        Some(path) => bail!(
            "{}; name it with --bios, or put it at {}",
            DiskError::NoBios,
            path.display()
        ),
        None => bail!("{}; name it with --bios", DiskError::NoBios),
    }
}

impl GameArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.path.is_some() || self.demo.is_some()
    }

    /// Every file that the game and its symbols may be read from.
    pub(crate) fn inputs(&self, symbols: Option<&Path>) -> Vec<PathBuf> {
        let mut inputs = sources(self.path.as_deref(), symbols);
        inputs.extend(self.changes.patch.clone());
        inputs.extend(self.changes.bios.clone());
        inputs.extend(settings_folder().map(|folder| folder.join(RomFile::BIOS_NAME)));
        inputs.extend_from_slice(&self.built_from);
        inputs
    }

    pub(crate) fn origin(&self) -> Origin {
        Origin {
            rom: match &self.path {
                Some(path) => Rom::File(path.clone()),
                None => Rom::BuiltIn(self.demo.clone().unwrap_or_default()),
            },
            no_database: self.changes.no_database,
            track: self.changes.track,
            bios: self.changes.bios.clone(),
            patch: self.changes.patch.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Rom {
    File(PathBuf),
    /// One of several games in a zip, by its name there.
    #[cfg(feature = "window")]
    InZip(PathBuf, String),
    BuiltIn(String),
}

/// A ROM, and everything else that is needed to make a game of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) rom: Rom,
    pub(crate) no_database: bool,
    pub(crate) track: Option<usize>,
    pub(crate) bios: Option<PathBuf>,
    pub(crate) patch: Option<PathBuf>,
}

impl Origin {
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.rom {
            Rom::File(path) => Some(path),
            #[cfg(feature = "window")]
            Rom::InZip(zip, _) => Some(zip),
            Rom::BuiltIn(_) => None,
        }
    }

    /// What messages call it.
    pub(crate) fn label(&self) -> String {
        match &self.patch {
            Some(patch) => format!("{} with {}", self.rom_label(), patch.display()),
            None => self.rom_label(),
        }
    }

    fn rom_label(&self) -> String {
        match &self.rom {
            Rom::File(path) => path.display().to_string(),
            #[cfg(feature = "window")]
            Rom::InZip(zip, name) => format!("{}#{name}", zip.display()),
            Rom::BuiltIn(name) => name.clone(),
        }
    }

    pub(crate) fn read(&self) -> Result<RomFile> {
        let name = self.rom_label();
        let read = |path| nestegg_files::read(path, Cartridge::MAX_FILE_SIZE);
        let file = match &self.rom {
            Rom::File(path) => RomFile::new(&name, read(path)?),
            #[cfg(feature = "window")]
            Rom::InZip(zip, game) => RomFile::from_zip(&zip.to_string_lossy(), &read(zip)?, game),
            Rom::BuiltIn(name) => RomFile::new(
                name,
                demos::rom(name).context("no such built-in game")?.to_vec(),
            ),
        };
        let mut file = file.context(name)?;
        file = file.with_database(!self.no_database);
        if let Some(track) = self.track {
            file = file.with_track(track);
        }
        if let Some(bios) = &self.bios {
            file = with_bios(file, bios)?;
        }
        if let Some(patch) = &self.patch {
            let patch = nestegg_files::read(patch, MAX_PATCH_SIZE)?;
            file.patch(&patch).with_context(|| self.label())?;
        }
        Ok(file)
    }

    pub(crate) fn open(&self) -> Result<Game> {
        let mut file = self.read()?;
        if file.needs_bios() && file.header().is_ok() {
            file = with_bios(file, &usual_bios().with_context(|| self.label())?)?;
        }
        file.into_game().with_context(|| self.label())
    }

    /// [`open`](Self::open), for a command with no window to show warnings in.
    pub(crate) fn open_and_warn(&self) -> Result<Game> {
        let game = self.open()?;
        for warning in game.warnings() {
            log::warn!("{}: {warning}", self.label());
        }
        Ok(game)
    }

    /// The symbols in this file, or else those beside the ROM.
    pub(crate) fn symbols(&self, file: Option<&Path>) -> Result<Symbols> {
        Ok(match (file, self.path()) {
            (Some(file), _) => Symbols::open(file)?,
            (None, Some(rom)) => Symbols::beside(rom)?,
            (None, None) => Symbols::default(),
        })
    }
}

/// A ROM's path, then wherever its symbols may be.
pub(crate) fn sources(rom: Option<&Path>, symbols: Option<&Path>) -> Vec<PathBuf> {
    let beside = rom.filter(|_| symbols.is_none()).map(Symbols::paths_beside);
    let named = rom.into_iter().chain(symbols).map(Path::to_owned);
    named.chain(beside.into_iter().flatten()).collect()
}

/// Readies the console for the script, and warns if that works a device which is not there.
pub(crate) fn start_script(script: &InputScript, console: &mut Console) {
    script.start(console);
    if let Some((frame, device)) = script.missing_device(console.devices()) {
        log::warn!("frame {frame} of the input is for {device}, and none is plugged in");
    }
    if let Some((frame, change)) = script.impossible_change(console.cartridge()) {
        log::warn!("frame {frame} of the input has `{change}`, which this game does not have");
    }
}

pub(crate) fn read_state(path: &Path) -> Result<Vec<u8>> {
    let file = nestegg_files::read(path, 64 << 20)?;
    Ok(nestegg_play::unwrap_retroarch_state(file))
}

/// A refusal of the state in a file, with the way out if there is one.
pub(crate) fn refuse_state<T>(path: &Path, error: &StateError) -> Result<T> {
    let is_region = matches!(error, StateError::OtherRegion { .. });
    let advice = if is_region {
        "; choose with --region"
    } else {
        ""
    };
    bail!("{}: {error}{advice}", path.display())
}

pub(crate) fn jam_report(console: &Console) -> String {
    let address = console.registers().pc;
    format!("the game has crashed: the CPU jammed near ${address:04X}")
}
