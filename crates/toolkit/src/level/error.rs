//! Why a level is refused.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::{MAX_CELLS, MAX_FILE_SIZE, Object, Size};
use crate::rle;

/// A refusal. It prints as `FILE:LINE:CELL: cause; what to do`, with as much of the place as is known.
#[derive(Debug)]
pub struct Error {
    file: Option<PathBuf>,
    /// The level of an LDtk project.
    level: Option<String>,
    place: Option<Place>,
    cause: Box<Cause>,
}

/// Where in a file the trouble is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, from 1.
    Line(usize),
    /// A line of text and a cell in it, both from 1.
    Cell(usize, usize),
    /// The column and row of a map's tile, from 0 as Tiled shows them.
    Tile(i64, i64),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Cell(line, cell) => write!(f, "line {line}, cell {cell}"),
            Self::Tile(x, y) => write!(f, "tile {x},{y}"),
        }
    }
}

impl Error {
    /// The file at fault, unless a setting is.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// Where in the file.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// What is wrong.
    pub fn cause(&self) -> &Cause {
        &self.cause
    }

    pub(super) fn in_level(mut self, level: Option<&str>) -> Self {
        self.level = level.map(excerpt);
        self
    }

    pub(super) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}", file.display())?;
            if let Some(level) = &self.level {
                write!(f, ", level {level}")?;
            }
            match self.place {
                Some(Place::Line(line)) => write!(f, ":{line}: ")?,
                Some(Place::Cell(line, cell)) => write!(f, ":{line}:{cell}: ")?,
                Some(Place::Tile(x, y)) => write!(f, ": at tile {x},{y}: ")?,
                None => f.write_str(": ")?,
            }
        }
        self.cause.fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        cause.at(None)
    }
}

/// What is wrong. Text taken from a file is held shortened, with control characters escaped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message is its description")]
pub enum Cause {
    #[error("{0}")]
    BadSetting(&'static str),
    #[error("cannot read it: {0}")]
    Read(io::Error),
    #[error("the file is over the limit of {} MiB; split the map", MAX_FILE_SIZE >> 20)]
    FileTooLarge,
    #[error("a size of {0} is outside the limit of 1 to {MAX_CELLS} (2^24) cells")]
    SizeOutOfRange(Size),
    #[error("there are more cells than the limit of {MAX_CELLS} (2^24); split the map")]
    TooManyCells,
    #[error("its layers hold more tiles than the limit of {}; split the map", MAX_CELLS / 8)]
    TooManyTiles,
    #[error("this is {what}; {advice}")]
    WrongKindOfFile {
        what: &'static str,
        advice: &'static str,
    },

    #[error("the file is empty: it holds no numbers; paint the map and export it again")]
    NoCells,
    #[error(
        "every cell is empty; Tiled exports this when the tileset or its image is missing, so open \
         the map and check that its tiles show, or choose another --layer of the map itself"
    )]
    AllEmpty,
    #[error("\"{0}\" is text, not a tile id; {advice}", advice = advice_on_text(.0))]
    Text(String),
    #[error(
        "each row is one long number; put commas or spaces between its cells, or pass --ids if \
         the grid is one cell wide"
    )]
    Unseparated,
    #[error("{0} is not a whole number; type a tile id")]
    Fraction(String),
    #[error("{0} is not a tile id, an empty cell (-1) or a flipped tile; correct it")]
    NotATile(String),
    #[error("{0} is not a number that a .tmx holds; correct it, or leave out --gids")]
    NotAGid(String),
    #[error("{0} may be in thousands, as other cells have no decimals; type it without the mark")]
    Thousands(String),
    #[error(
        "this row has {found} cells where others have {expected}; correct it or, if blank cells \
         were dropped from the ends of rows, pass --size {suggested} --pad"
    )]
    UnequalRow {
        found: usize,
        expected: usize,
        suggested: Size,
    },
    #[error(
        "the grid has blank cells and is {found}, which is not whole {room} rooms; spreadsheets \
         drop blank rows and columns at the end, so pass --size {suggested} --pad, or --size \
         {found} if that is all of it"
    )]
    BlanksInPartRoom {
        found: Size,
        room: Size,
        suggested: Size,
    },
    #[error(
        "every row ends with a separator, which may close a {0} grid or be a blank column; pass \
         --size {0} or --size {wider}", wider = Size::new(.0.width + 1, .0.height)
    )]
    CommaOrColumn(Size),
    #[error(
        "the first row or column is numbered like a ruler; pass --rulers to leave the numbering \
         out, or --ids if those are cells"
    )]
    Rulers,
    #[error(
        "these numbers look pasted from a .tmx, where each is its tile id plus 1; pass --gids if \
         they were, or --ids if they are the values as they stand (as in LDtk's export)"
    )]
    MaybeGids,
    #[error(
        "the grid is {found}, not {wanted}; {}",
        if wanted.holds(*found) {
            "--pad fills it out at the right and bottom (but Tiled crops an infinite map at the \
             left and top too: convert its .tmx)"
        } else {
            "correct the map or --size"
        }
    )]
    WrongSize { found: Size, wanted: Size },

    #[error("the file is damaged: {0}; save it again from its editor")]
    Damaged(String),
    #[error("the map has more than {limit} {what}, which is the limit; simplify it")]
    TooComplex { what: &'static str, limit: usize },
    #[error("the map has no tile layer; add one, as objects and images hold no cells")]
    NoTileLayer,
    #[error("several layers could be meant; choose with --layer, by name or number: {0}")]
    WhichLayer(String),
    #[error("there is no tile layer \"{asked}\"; choose with --layer, by name or number: {layers}")]
    NoSuchLayer { asked: String, layers: String },
    #[error(
        "{0} is one layer's name and another's number; pass --layer /{0} for the name or \
         --layer '#{0}' for the number"
    )]
    NameOrNumber(usize),
    #[error(
        "\"{name}\" is an {kind} layer, which holds no cells; paint it as a tile layer, or choose \
         one with --layer: {layers}"
    )]
    NotATileLayer {
        name: String,
        kind: &'static str,
        layers: String,
    },
    #[error("the layer holds {found} cells where {size} needs {}; restore it or save it again from its editor", size.area())]
    CellCount { found: usize, size: Size },
    #[error(
        "this tile lies outside the map's stated size of {0}, counted from 0,0; move it, or turn \
         Infinite off in Map Properties and resize the map"
    )]
    OutsideMap(Size),
    #[error(
        "the layer is painted from several tilesets ({0}), whose ids overlap; pass \
         --global-ids to number all their tiles in one run, or --property NAME"
    )]
    SeveralTilesets(String),
    #[error(
        "this tile is drawn between cells; take the offset off its rule, or choose another --layer"
    )]
    BetweenCells,
    #[error(
        "the layer \"{0}\" has another grid than the layers below it; give them all one grid \
         size, or hide it"
    )]
    UnequalGrids(String),
    #[error(
        "the IntGrid \"{0}\" holds numbers, not tiles; what its rules paint is the layer \
         \"{0}/tiles\""
    )]
    NoPicture(String),
    #[error("choose one of the project's levels with --level, by name or number: {0}")]
    WhichLevel(String),
    #[error(
        "\"{asked}\" is not one object layer; {}",
        if layers.is_empty() {
            "the map has none".to_owned()
        } else {
            format!("choose with --objects: {layers}")
        }
    )]
    WhichObjects { asked: String, layers: String },
    #[error("{0}")]
    BadObject(String),
    #[error("no object has a property \"{0}\"; check its spelling and letter case")]
    NoSuchField(String),
    #[error(
        "the class \"{class}\" may have a default for \"{property}\", which only the Tiled project \
         holds, and there is not one .tiled-project beside or above the map; pass --project FILE, \
         or --no-project if classes have no defaults"
    )]
    NoProject { class: String, property: String },
    #[error("--property needs a tileset, and these cells have none; pass --tileset FILE")]
    NoTileset,
    #[error("no tile of the tileset has a property \"{0}\"; check its spelling and letter case")]
    NoSuchProperty(String),
    #[error("the property of tile {id} is \"{value}\"; make it a bool, or a number from 0 to 255")]
    BadProperty { id: u32, value: String },

    #[error(
        "the grid has both empty cells and tile 0, and both would become 0; pass --solid 0 if \
         tile 0 is the wall, --plus-one to keep every tile apart, or --empty N to give empty \
         cells a byte (--empty 0 if both are air)"
    )]
    EmptyAndTileZero,
    #[error(
        "id {id} would become {value}, and a byte holds at most 255; use a lower tile, or --property, --map or --solid"
    )]
    IdTooLarge { id: u32, value: u32 },
    #[error(
        "{value} does not fit in --pack, where the most is {max}; use more bits, or --map or --solid"
    )]
    TooLargeToPack { value: u8, max: u8 },
    #[error("the map is {found}, which is not whole {room} rooms; resize it, or pass --size {} --pad", found.rounded_up(*room))]
    PartRoom { found: Size, room: Size },
    #[error("{0}; leave out --rle")]
    Rle(rle::Error),
    #[error("a nametable shows 16x15 metatiles, not {0}; pass --rooms, or --size 16x15 --pad")]
    NotAScreen(Size),
    #[error("there is no metatile {id} in a table of {count}, counted from 0; add it to the table")]
    NoSuchMetatile { id: u8, count: usize },
    #[error(
        "{0}; a table has up to 256 lines of top-left, top-right, bottom-left and bottom-right \
         tile (0-255) and palette (0-3)"
    )]
    BadMetatile(String),

    #[error("\"{name}\" is not a legal name in this format; try --name {suggested}")]
    IllegalName { name: String, suggested: String },
    #[error("another input also gets the name {0}; rename one of the files")]
    NameClash(String),
    #[error("two classes, texts or fields would both be named {0}; rename one")]
    SymbolClash(String),
    #[error("two outputs would go to this file, which not even --force allows; name another")]
    OutputClash,
    #[error("this is an input, which not even --force replaces; name another output")]
    OutputIsInput,
    #[error("csv2col did not write this file; name another output, or pass --force to replace it")]
    ForeignFile,
    #[error("it is missing or out of date; run the same command without --check")]
    OutOfDate,
    #[error("cannot write it: {0}")]
    Write(io::Error),
}

impl Cause {
    pub(super) fn at(self, place: impl Into<Option<Place>>) -> Error {
        Error {
            file: None,
            level: None,
            place: place.into(),
            cause: Box::new(self),
        }
    }

    pub(super) fn in_file(self, file: &Path) -> Error {
        Error::from(self).in_file(file)
    }

    pub(super) fn no_project(class: &str, property: &str) -> Self {
        Self::NoProject {
            class: excerpt(class),
            property: excerpt(property),
        }
    }

    pub(super) fn bad_object(object: &Object, why: &str) -> Self {
        let (id, class, x, y) = (object.id, excerpt(&object.class), object.x, object.y);
        Self::BadObject(format!("object {id} (\"{class}\" at pixel {x},{y}) {why}"))
    }

    pub(super) fn damaged(why: impl fmt::Display) -> Self {
        Self::Damaged(excerpt(&why.to_string()))
    }
}

fn advice_on_text(text: &str) -> String {
    if text.len() <= 2 && text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        format!("type a number, or ${text} if it is hexadecimal (and likewise every other cell)")
    } else if text.contains(|c: char| c.is_ascii_digit()) && text.contains([' ', '|', '[', '{']) {
        "a grid holds only numbers, between commas, semicolons, tabs or spaces; remove the rest"
            .to_owned()
    } else {
        "type a number or remove it (Tiled exports a tile's `name` property in place of its id: \
         remove that property, or convert the .tmx)"
            .to_owned()
    }
}

/// A file's text as it may be shown in a message.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    let mut shown = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == LONGEST => return shown + "...",
            _ if c.is_control() || c == '\u{FEFF}' || c == '\u{200B}' => {
                shown.extend(c.escape_default());
            }
            _ => shown.push(c),
        }
    }
    shown
}

/// Items joined with commas, and cut off once they would fill a screen.
pub(super) fn listing(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    const MOST: usize = 40;
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items
        .by_ref()
        .take(MOST)
        .map(|item| item.to_string())
        .collect();
    shown.extend(items.next().map(|_| "...".to_owned()));
    shown.join(", ")
}
