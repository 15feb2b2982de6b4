//! Levels from Tiled, LDtk or a spreadsheet, as bytes and as C or assembly source.
//!
//! [`Level::open`] tells the format from the file's content. It refuses a file that could mean two
//! things, and the [`Error`] names the setting in [`Options`] that settles it, spelled as `csv2col`
//! spells it. A [`Document`] is what to write, and [`Outputs`] writes several safely.
//!
//! ```
//! use nestegg_toolkit::level::{Classes, Document, Format, Level, Options};
//!
//! let mut options = Options::default();
//! options.classes = Classes::Map("0-3=1".parse()?);
//! let level = Level::parse("cave.csv", b"-1,-1,7\n0,0,3\n", &options)?;
//! assert_eq!(level.bytes(), [0, 0, 0, 1, 1, 1]);
//!
//! let source = Document::data([&level], Format::C)?.to_bytes();
//! assert!(String::from_utf8(source)?.contains("const unsigned char cave[6]"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classes;
mod error;
mod grid;
mod input;
mod metatiles;
mod note;
mod options;
mod output;
mod rooms;
mod text;
mod tiled;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use classes::{Classes, IdMap};
pub use error::{Cause, Error, Place};
pub use metatiles::Metatiles;
pub use note::Note;
pub use options::{Encoding, Numbers, Options, Size};
pub use output::{Document, Format, Outputs, Overwrite};

use input::Syntax;
use rooms::Rooms;

/// The most bytes in a file that is read.
pub const MAX_FILE_SIZE: usize = 64 << 20;
/// The most cells in a level.
pub const MAX_CELLS: usize = 1 << 24;

type Result<T, E = Error> = std::result::Result<T, E>;

/// A converted level.
#[derive(Clone, Debug)]
pub struct Level {
    file: PathBuf,
    /// The tileset and metatile table that were read besides `file`.
    other_inputs: Vec<PathBuf>,
    name: Option<String>,
    size: Size,
    room_size: Option<Size>,
    cells: Vec<u8>,
    rooms: Rooms,
    notes: Vec<Note>,
}

impl Level {
    /// Reads and converts a file.
    ///
    /// # Errors
    /// If the file cannot be read, is ambiguous, or does not suit `options`.
    pub fn open(file: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let file = file.as_ref();
        let text = input::read(file)?;
        Self::convert(file, text.into(), options).map_err(|error| error.in_file(file))
    }

    /// Converts a file's content. `file` names the level and its errors; it is not read.
    ///
    /// # Errors
    /// If the content is ambiguous or does not suit `options`.
    pub fn parse(file: impl AsRef<Path>, content: &[u8], options: &Options) -> Result<Self> {
        let file = file.as_ref();
        input::decode(content)
            .and_then(|text| Self::convert(file, text, options))
            .map_err(|error| error.in_file(file))
    }

    fn convert(file: &Path, text: Cow<str>, options: &Options) -> Result<Self> {
        for size in options.size.iter().chain(&options.rooms) {
            size.checked()?;
        }
        let mut notes = Vec::new();
        let (mut grid, tileset) = match Syntax::of(&text) {
            Syntax::Grid => (text::read(&text, options, &mut notes)?, None),
            syntax => tiled::read(&text, syntax, options, &mut notes)?,
        };
        let mut other_inputs = Vec::new();
        let properties = match &options.classes {
            Classes::Property(name) => {
                tiled::property(name, tileset, file, options, &mut other_inputs)?
            }
            _ => IdMap::default(),
        };
        drop(text);

        grid.check_painted()?;
        grid.resize(options, &mut notes)?;
        let cells = classes::apply(&grid, options, &properties, &mut notes)?;
        let (size, origin) = grid.into_outline();
        let rooms = Rooms::encode(&cells, size, &origin, options)?;
        notes.extend(Note::on_lookup(options.rooms.unwrap_or(size), options));
        if let Encoding::Nametable(table) = &options.encoding {
            other_inputs.push(table.file().to_owned());
        }
        Ok(Self {
            file: file.to_owned(),
            other_inputs,
            name: options.name.clone(),
            size,
            room_size: options.rooms,
            cells,
            rooms,
            notes,
        })
    }

    /// The file that the level came from.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Every file that went into the level, for a build system to watch.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(self.file()).chain(self.other_inputs.iter().map(PathBuf::as_path))
    }

    /// The size of the whole map, in cells.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The whole map, one byte a cell and row by row, before it is cut, packed or compressed.
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Each room's bytes, left to right and then top to bottom. An uncut map is one room.
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.rooms.iter()
    }

    /// All the rooms' bytes, one after another.
    pub fn bytes(&self) -> &[u8] {
        self.rooms.bytes()
    }

    /// What the author should hear about how the file was read.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// A small picture of the map in plain text, with a count of each value.
    pub fn sketch(&self) -> String {
        output::sketch(self)
    }

    /// Writes the level to `file`, whole or not at all, replacing anything but its own inputs.
    ///
    /// # Errors
    /// If [`Options::name`] is not legal in `format`, or the file cannot be written.
    pub fn save(&self, file: impl Into<PathBuf>, format: Format) -> Result<()> {
        let mut outputs = Outputs::default();
        outputs.add(file, Document::data([self], format)?, Overwrite::Anything);
        outputs.write()
    }
}
