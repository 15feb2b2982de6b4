//! Levels from Tiled, LDtk or a spreadsheet, as bytes and as C or assembly source.
//!
//! [`Level::open`] tells the format from the file's content. It refuses a file that could mean two
//! things, and the [`Error`] names the setting in [`Options`] that settles it, spelled as `csv2col`
//! spells it. [`Objects`] and [`Tileset`] give the rest of what a map holds, and a [`Scene`] is
//! the picture that its editor shows. A [`Document`] is what to write, and [`Outputs`] writes several safely.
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
mod context;
mod editors;
mod error;
mod fields;
mod grid;
mod input;
mod json;
mod layers;
mod ldtk;
mod map;
mod metatiles;
mod note;
mod objects;
mod options;
mod output;
mod properties;
mod read;
mod rooms;
mod scene;
mod style;
mod table;
mod text;
mod tiled;
mod tileset;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub use classes::{Classes, IdMap};
pub use error::{Cause, Error, Place};
pub use fields::Field;
pub use map::{Flips, PlacedTile};
pub use metatiles::Metatiles;
pub use note::Note;
pub use objects::{Object, Objects};
pub use options::{Encoding, Numbers, Options, Project, Size, Stream};
pub use output::{Document, Format, Outputs, Overwrite};
pub use properties::{Properties, Value};
pub use scene::Scene;
pub use style::Effect;
pub use table::ObjectTable;
pub use tileset::{TileDetails, Tileset};

use context::Context;
use grid::Grid;
use map::{Source, Wanted};
use rooms::Rooms;

/// The most bytes in a file that is read.
pub const MAX_FILE_SIZE: usize = 64 << 20;
/// The most cells in a level.
pub const MAX_CELLS: usize = 1 << 24;

type Result<T, E = Error> = std::result::Result<T, E>;

/// A converted level.
#[derive(Clone, Debug)]
pub struct Level {
    source: Source,
    name: Option<String>,
    size: Size,
    room_size: Option<Size>,
    cells: Vec<u8>,
    rooms: Rooms,
}

impl Level {
    /// Reads and converts a file.
    ///
    /// # Errors
    /// If the file cannot be read, is ambiguous, or does not suit `options`.
    pub fn open(file: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let file = file.as_ref();
        Ok(Self::read(file, input::read(file)?.into(), options, Wanted::Only)?.swap_remove(0))
    }

    /// As [`Level::open`], for each level of an LDtk project. Any other file has one.
    ///
    /// # Errors
    /// As for [`Level::open`].
    pub fn open_all(file: impl AsRef<Path>, options: &Options) -> Result<Vec<Self>> {
        let file = file.as_ref();
        Self::read(file, input::read(file)?.into(), options, Wanted::All)
    }

    /// Converts a file's content. `file` names the level and its errors; it is not read.
    ///
    /// # Errors
    /// If the content is ambiguous or does not suit `options`.
    pub fn parse(file: impl AsRef<Path>, content: &[u8], options: &Options) -> Result<Self> {
        let file = file.as_ref();
        let text = input::decode(content).map_err(|error| error.in_file(file))?;
        Ok(Self::read(file, text, options, Wanted::Only)?.swap_remove(0))
    }

    fn read(file: &Path, text: Cow<str>, options: &Options, wanted: Wanted) -> Result<Vec<Self>> {
        let levels = (options.check())
            .and_then(|()| read::levels(&text, &mut Context::new(file, options), wanted))
            .map_err(|error| error.in_file(file))?;
        drop(text);
        let convert = |(source, (grid, values)): (Source, _)| {
            Self::convert(source.clone(), grid, &values, options)
                .map_err(|error| source.blame(error))
        };
        levels.into_iter().map(convert).collect()
    }

    fn convert(
        mut source: Source,
        mut grid: Grid,
        values: &IdMap,
        options: &Options,
    ) -> Result<Self> {
        grid.resize(options, &mut source.notes)?;
        let cells = classes::apply(&grid, options, values, &mut source.notes)?;
        let (size, origin) = grid.into_outline();
        let rooms = Rooms::encode(&cells, size, &origin, options)?;
        source.notes.extend(Note::on_lookup(size, &origin, options));
        if let Encoding::Nametable(table) = &options.encoding {
            source.other_inputs.push(table.file().to_owned());
        }
        Ok(Self {
            source,
            name: options.name.clone(),
            size,
            room_size: options.rooms,
            cells,
            rooms,
        })
    }

    /// The file that the level came from.
    pub fn file(&self) -> &Path {
        &self.source.file
    }

    /// Its name among the levels of an LDtk project.
    pub fn level(&self) -> Option<&str> {
        self.source.level.as_deref()
    }

    /// Every file that went into the level, for a build system to watch.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.source.inputs()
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
        &self.source.notes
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
