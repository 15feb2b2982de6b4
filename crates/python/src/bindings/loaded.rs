//! A game's files: what all copies of a console share, and what a pickle of one needs.

use std::path::Path;

use nestegg::Cartridge;
use nestegg_play::{ConsoleOption, Game, RomFile, Setup};
use nestegg_symbols::Symbols;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::RomError;
use super::arguments::{self, File, in_file, value_error, within};
use crate::Nes;

/// The debug file of a 512 KiB game is about a third of it.
const MAX_SYMBOLS_SIZE: usize = 128 << 20;

/// A game, with the user's choices and its symbols.
///
/// It is a Python object so that a pickle of many consoles or snapshots holds it only once.
#[pyclass(module = "nestegg._native", frozen)]
pub(super) struct Loaded {
    /// In a box, since Python aligns objects less than it needs.
    pub(super) game: Box<Game>,
    pub(super) setup: Setup,
    pub(super) symbols: Symbols,
    pub(super) rom: Vec<u8>,
    symbol_file: Vec<u8>,
    bios: Option<Vec<u8>>,
    track: Option<usize>,
}

#[pymethods]
impl Loaded {
    /// With no `symbols` or `bios`, those beside the ROM are taken.
    #[new]
    #[pyo3(signature = (rom, *, symbols=None, bios=None, track=None, sample_rate=None, **options))]
    fn new(
        rom: &Bound<'_, PyAny>,
        symbols: Option<&Bound<'_, PyAny>>,
        bios: Option<&Bound<'_, PyAny>>,
        track: Option<&Bound<'_, PyAny>>,
        sample_rate: Option<&Bound<'_, PyAny>>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let mut setup = arguments::setup(options)?;
        if let Some(rate) = sample_rate {
            setup.sample_rate = within("sample_rate", rate, 1000..=768_000)?;
        }
        let File { path, bytes } = File::read("rom", rom, Cartridge::MAX_FILE_SIZE)?;
        let name = path.as_deref().unwrap_or("".as_ref()).to_string_lossy();
        let refuse = |error| RomError::new_err(in_file(&name, error));
        let mut file = RomFile::new(&name, bytes).map_err(refuse)?;
        let bios = (file.needs_bios().then(|| read_bios(bios, path.as_deref()))).transpose()?;
        if let Some(bios) = &bios {
            file = file.with_bios(bios.clone());
        }
        let track = track.map(|it| within("track", it, 1..=256)).transpose()?;
        if let Some(track) = track {
            file = file.with_track(track);
        }
        let rom = file.bytes().to_vec();
        let game = file.into_game().map_err(refuse)?;

        let (symbols, symbol_file) = match (symbols, &path) {
            (Some(symbols), _) => read_symbols(symbols)?,
            (None, Some(rom)) => symbols_beside(rom)?,
            (None, None) => Default::default(),
        };
        Ok(Self {
            game: Box::new(game),
            setup,
            symbols,
            rom,
            symbol_file,
            bios,
            track,
        })
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((&[u8],), Bound<'py, PyDict>)> {
        let keywords = PyDict::new(py);
        for option in ConsoleOption::ALL {
            keywords.set_item(option.name, option.get(&self.setup))?;
        }
        keywords.set_item("sample_rate", self.setup.sample_rate)?;
        keywords.set_item("bios", self.bios.as_deref())?;
        keywords.set_item("track", self.track)?;
        keywords.set_item("symbols", &self.symbol_file[..])?;
        // The region may have come from the file's name, which a pickle does not keep.
        let region = self.setup.region.unwrap_or(self.game.region());
        keywords.set_item("region", region.to_string().to_lowercase())?;
        Ok(((&self.rom[..],), keywords))
    }
}

impl Loaded {
    /// A console that has just been switched on.
    pub(super) fn power_on(&self) -> Box<Nes> {
        Box::new(Nes::new(self.game.power_on(&self.setup)))
    }
}

fn read_bios(given: Option<&Bound<'_, PyAny>>, disk: Option<&Path>) -> PyResult<Vec<u8>> {
    let beside = disk.map(|disk| disk.with_file_name(RomFile::BIOS_NAME));
    let file = match (given, beside.filter(|path| path.exists())) {
        (Some(given), _) => File::read("bios", given, RomFile::MAX_BIOS_SIZE),
        (None, Some(path)) => File::open(path, RomFile::MAX_BIOS_SIZE),
        (None, None) => Err(RomError::new_err(format!(
            "a disk needs the Disk System's BIOS; put {} beside it, or give a Console its `bios`",
            RomFile::BIOS_NAME
        ))),
    };
    Ok(file?.bytes)
}

fn read_symbols(file: &Bound<'_, PyAny>) -> PyResult<(Symbols, Vec<u8>)> {
    let File { path, bytes } = File::read("symbols", file, MAX_SYMBOLS_SIZE)?;
    let symbols = match path {
        Some(path) => Symbols::open(path).map_err(value_error)?,
        None => Symbols::parse(&bytes).map_err(value_error)?,
    };
    Ok((symbols, bytes))
}

fn symbols_beside(rom: &Path) -> PyResult<(Symbols, Vec<u8>)> {
    let symbols = Symbols::beside(rom).map_err(value_error)?;
    let mut paths = Symbols::paths_beside(rom).into_iter();
    match paths.find(|path| !symbols.is_empty() && path.exists()) {
        Some(path) => Ok((symbols, File::open(path, MAX_SYMBOLS_SIZE)?.bytes)),
        None => Ok(Default::default()),
    }
}
