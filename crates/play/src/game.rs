//! Opening a game: from a file's name and bytes to a cartridge and its region.

use std::fmt;

use nestegg::cartridge::{Correction, Disk, DiskError, HeaderWarning, Music};
use nestegg::{Cartridge, Console, Devices, Header, Region, RomError, StateError};

use crate::text::file_name;
use crate::{PatchError, Setup};

/// Why some bytes are not a game that runs.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// They are an archive without exactly one game in it.
    #[cfg(feature = "zip")]
    #[error(transparent)]
    Archive(#[from] crate::ArchiveError),
    /// They are no ROM, or need a board that is not built in.
    #[error(transparent)]
    Rom(#[from] RomError),
    /// A track was asked of something that is no music file.
    #[error("only a music file (.nsf or .nsfe) has tracks")]
    NotMusic,
    /// The music has no such track.
    #[error("there is no track {number}; the tracks are 1 to {count}")]
    NoTrack {
        /// The one that was asked for, counted from 1.
        number: usize,
        /// How many there are.
        count: usize,
    },
}

/// Where a game's region is said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegionSource {
    /// In its header.
    Header,
    /// In the database of known cartridges.
    Database,
    /// In a tag such as `(Europe)`.
    FileName,
    /// Nowhere, so it is NTSC.
    Default,
}

impl fmt::Display for RegionSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Header => "from the header",
            Self::Database => "from the database",
            Self::FileName => "from the file name",
            Self::Default => "by default",
        })
    }
}

/// A ROM image, out of its archive but not parsed yet.
#[derive(Clone, Debug)]
pub struct RomFile {
    /// The ROM's own name, then that of its archive if it was in one.
    names: Vec<String>,
    bytes: Vec<u8>,
    /// The image before any patch, by which the database knows the game.
    original: Option<Vec<u8>>,
    uses_database: bool,
    bios: Option<Vec<u8>>,
    track: Option<usize>,
}

impl RomFile {
    /// The endings of the names of games: cartridges, disks and music.
    pub const ENDINGS: &[&str] = &[".nes", ".fds", ".nsf", ".nsfe"];
    /// What the Disk System's BIOS is called, where a host looks for it.
    pub const BIOS_NAME: &str = "disksys.rom";
    /// The most that is worth reading of that.
    pub const MAX_BIOS_SIZE: usize = 1 << 20;

    /// Takes a ROM, or a `.zip` that holds one. The name may be a whole path, or empty.
    ///
    /// # Errors
    /// If an archive is damaged, or has not exactly one ROM.
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, OpenError> {
        let name = file_name(name).to_owned();
        #[cfg(feature = "zip")]
        if crate::archive::is_zip(&bytes) {
            let (inner, bytes) =
                crate::archive::unpack(&bytes, Self::ENDINGS, Cartridge::MAX_FILE_SIZE)?;
            let names = vec![file_name(&inner).to_owned(), name];
            return Ok(Self::named(names, bytes));
        }
        let names = vec![name];
        Ok(Self::named(names, bytes))
    }

    /// The names of the games in a `.zip`, in alphabetical order. Any other file has none.
    ///
    /// # Errors
    /// If the archive is damaged.
    #[cfg(feature = "zip")]
    pub fn list_zip(file: &[u8]) -> Result<Vec<String>, OpenError> {
        if !crate::archive::is_zip(file) {
            return Ok(Vec::new());
        }
        Ok(crate::archive::list(file, Self::ENDINGS)?)
    }

    /// Takes the game that [`list_zip`](Self::list_zip) calls `inner_name` out of a `.zip`.
    ///
    /// # Errors
    /// If the archive is damaged, or has no such file.
    #[cfg(feature = "zip")]
    pub fn from_zip(zip_name: &str, zip: &[u8], inner_name: &str) -> Result<Self, OpenError> {
        let bytes = crate::archive::unpack_named(zip, inner_name, Cartridge::MAX_FILE_SIZE)?;
        let names = [inner_name, zip_name].map(|name| file_name(name).to_owned());
        Ok(Self::named(names.into(), bytes))
    }

    fn named(names: Vec<String>, bytes: Vec<u8>) -> Self {
        Self {
            names,
            bytes,
            original: None,
            uses_database: true,
            bios: None,
            track: None,
        }
    }

    /// Whether the database of known cartridges may correct an iNES header, as it does by default.
    #[must_use]
    pub fn with_database(self, uses_database: bool) -> Self {
        Self {
            uses_database,
            ..self
        }
    }

    /// Whether this is a disk that has not been [given](Self::with_bios) the Disk System's BIOS.
    pub fn needs_bios(&self) -> bool {
        self.bios.is_none() && self.disk().is_some()
    }

    /// Gives it the Disk System's BIOS, which only a disk uses.
    #[must_use]
    pub fn with_bios(self, bios: Vec<u8>) -> Self {
        let bios = Some(bios);
        Self { bios, ..self }
    }

    /// Starts music at this track, counted from 1.
    #[must_use]
    pub fn with_track(self, number: usize) -> Self {
        let track = Some(number);
        Self { track, ..self }
    }

    /// The image as a disk, if it is meant as one.
    pub fn disk(&self) -> Option<Result<Disk<'_>, RomError>> {
        Disk::is_one(&self.bytes).then(|| Ok(Disk::parse(&self.bytes)?))
    }

    /// The image as music, if it is meant as that.
    pub fn music(&self) -> Option<Result<Music<'_>, RomError>> {
        Music::is_one(&self.bytes).then(|| Ok(Music::parse(&self.bytes)?))
    }

    /// Applies an IPS, BPS or UPS file, as [`patch`](crate::patch()) does. The game keeps what the
    /// database knows of the original, as [`Header::identify_patched`] describes.
    ///
    /// # Errors
    /// If it is damaged, or for another ROM. The image is then unchanged.
    pub fn patch(&mut self, patch: &[u8]) -> Result<(), PatchError> {
        let patched = crate::patch(&self.bytes, patch)?;
        let before = std::mem::replace(&mut self.bytes, patched);
        self.original.get_or_insert(before);
        Ok(())
    }

    /// The image.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The header as the game will be run, whether or not its board is supported.
    ///
    /// # Errors
    /// If the image has none, or is cut short.
    pub fn header(&self) -> Result<Header, RomError> {
        if let Some(disk) = self.disk() {
            Ok(disk?.header())
        } else if let Some(music) = self.music() {
            Ok(music?.header())
        } else if !self.uses_database {
            Header::parse(&self.bytes)
        } else if let Some(original) = &self.original {
            Header::identify_patched(original, &self.bytes)
        } else {
            Header::identify(&self.bytes)
        }
    }

    /// What the database has changed in that header.
    pub fn corrections(&self) -> Vec<Correction> {
        let headers = self.header().ok().zip(Header::parse(&self.bytes).ok());
        headers.map_or(Vec::new(), |(header, stated)| header.corrections(&stated))
    }

    /// The region that the game is for, and where that is said.
    pub fn region(&self, header: &Header) -> (Region, RegionSource) {
        let tagged = (self.names.iter()).find_map(|name| Region::from_file_name(name));
        match (Region::from_header(header), tagged) {
            (Some(region), _) if header.in_database => (region, RegionSource::Database),
            (Some(region), _) => (region, RegionSource::Header),
            (None, Some(region)) => (region, RegionSource::FileName),
            (None, None) => (Region::Ntsc, RegionSource::Default),
        }
    }

    /// Puts the image on its board.
    ///
    /// # Errors
    /// If it is no ROM, the board is not built in, a disk has no BIOS, or there is no such track.
    pub fn into_game(mut self) -> Result<Game, OpenError> {
        let mut cartridge = if let Some(disk) = self.disk() {
            let (disk, bios) = (disk?, self.bios.as_deref().ok_or(DiskError::NoBios));
            bios.and_then(|bios| Cartridge::with_disk(&disk, bios))
                .map_err(RomError::from)?
        } else if !self.uses_database {
            Cartridge::without_database(&self.bytes)?
        } else if let Some(original) = &self.original {
            Cartridge::patched(original, &self.bytes)?
        } else {
            Cartridge::new(&self.bytes)?
        };
        match (self.track, cartridge.tracks()) {
            (Some(_), 0) => return Err(OpenError::NotMusic),
            (Some(number), count) if !cartridge.select_track(number.wrapping_sub(1)) => {
                return Err(OpenError::NoTrack { number, count });
            }
            _ => {}
        }
        let (region, _) = self.region(cartridge.header());
        Ok(Game {
            name: self.names.swap_remove(0),
            cartridge,
            region,
        })
    }
}

/// A cartridge that has never been played, and the console that it was made for.
#[derive(Clone, Debug)]
pub struct Game {
    name: String,
    cartridge: Cartridge,
    region: Region,
}

impl Game {
    /// [`RomFile::new`], then [`RomFile::into_game`].
    ///
    /// # Errors
    /// As those.
    pub fn open(name: &str, bytes: Vec<u8>) -> Result<Self, OpenError> {
        RomFile::new(name, bytes)?.into_game()
    }

    /// The ROM's own file name, which in an archive differs from the archive's.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cartridge.
    pub fn cartridge(&self) -> &Cartridge {
        &self.cartridge
    }

    /// What the player should be told about its header.
    pub fn warnings(&self) -> Vec<HeaderWarning> {
        self.cartridge.header().warnings()
    }

    /// The region that it runs in, unless the [`Setup`] names another.
    pub fn region(&self) -> Region {
        self.region
    }

    /// What its header asks for, or else two pads. The [`Setup`] may name others.
    pub fn devices(&self) -> Devices {
        Devices::from_nes2(self.cartridge.header().input_device).unwrap_or_default()
    }

    /// The CPU's addresses at which the start of the cartridge's work RAM shows, when it is on.
    pub fn ram_window(&self) -> std::ops::Range<usize> {
        let header = self.cartridge.header();
        match (header.mapper, header.submapper) {
            // The MMC6 and Taito's X1-005 have their RAM inside.
            (4, 1) => 0x7000..0x7400,
            (80 | 207, _) => 0x7F00..0x7F80,
            // The Disk System.
            (20, _) => 0x6000..0xE000,
            _ => 0x6000..0x8000,
        }
    }

    /// A console that has just been switched on with it, and has no saved game.
    pub fn power_on(&self, setup: &Setup) -> Console {
        let mut console = Console::with_config(self.cartridge.clone(), &setup.config(self.region));
        self.plug(&mut console, setup);
        console.set_muted(setup.muted);
        console.set_cheats(&setup.cheats.codes_in_force());
        console
    }

    /// Loads a state of this game. It brings its own devices, except where the setup names others;
    /// one with just two pads gets the game's.
    ///
    /// # Errors
    /// As [`Console::load_state`].
    pub fn load_state(
        &self,
        console: &mut Console,
        setup: &Setup,
        state: &[u8],
    ) -> Result<(), StateError> {
        console.load_state(state)?;
        self.plug(console, setup);
        Ok(())
    }

    pub(crate) fn plug(&self, console: &mut Console, setup: &Setup) {
        let own = Some(console.devices()).filter(|&devices| devices != Devices::default());
        console.set_devices(setup.devices.over(own.unwrap_or(self.devices())));
        setup.apply_enhancements(console);
    }
}

/// How much wider than tall a television of this region shows a pixel.
pub fn pixel_aspect(region: Region) -> f64 {
    match region {
        Region::Ntsc => 8.0 / 7.0,
        // Square pixels take 7.375 MHz at 50 Hz, and the PPU puts out 5.3203425.
        _ => 7.375 / 5.320_342_5,
    }
}
