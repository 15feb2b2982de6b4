//! Remarks on a level that was converted as written, but may not be what its author meant.

use std::fmt;

use super::error::listing;
use super::{Options, Size};

/// Something to tell the author about a level that was converted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// A map or room of this size does not suit the 240-byte lookup.
    UnsuitedToLookup(Size),
    /// A block shaped like a `.tmx` paste was read as ids.
    PasteReadAsIds,
    /// This line was taken for a title.
    Title(usize),
    /// The blank row under the title was needed for the grid's size.
    SpacerKept,
    /// Some cells are blank, where others have air typed out.
    MixedAir,
    /// This many empty lines above or among the rows were skipped.
    EmptyLines(usize),
    /// The first row or column counts up like a ruler, and was read as cells.
    RulerReadAsCells,
    /// Only the first row, or only the first column, was numbering.
    OneRuler,
    /// The first row and column were left out, though they do not look like numbering.
    DoubtfulRulers,
    /// The grid was filled out from this size.
    Padded(Size),
    /// This layer was chosen among several.
    Layer(String),
    /// The layer is drawn away from its cells.
    LayerOffset,
    /// The map has this orientation, not a square grid.
    Orientation(String),
    /// This option means nothing for this kind of file.
    Unused(&'static str),
    /// The id map matched no cell.
    NothingMatched,
    /// These ids are not in the id map, and became 0.
    Unlisted(Vec<u32>),
}

impl Note {
    pub(super) fn on_lookup(room: Size, options: &Options) -> Option<Self> {
        let part_room = !room.is_whole(Size::ROOM) && options.size.or(options.rooms).is_none();
        (room.width != Size::ROOM.width || part_room).then_some(Self::UnsuitedToLookup(room))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnsuitedToLookup(size) => {
                let (measure, found, needed) = if size.width == Size::ROOM.width {
                    ("height", size.height, Size::ROOM.height)
                } else {
                    ("width", size.width, Size::ROOM.width)
                };
                write!(f, "a {measure} of {found} does not suit the 240-byte lookup, which needs {needed}")?;
                f.write_str(if size.is_whole(Size::ROOM) {
                    "; --rooms cuts the map into 16x15 rooms"
                } else if size.holds(Size::ROOM) {
                    "; look for a stray row or column, such as numbering, or state the size with --size"
                } else {
                    "; Tiled crops infinite maps when it exports them, and --size checks the size"
                })
            }
            Self::PasteReadAsIds => f.write_str(
                "the numbers were read as ids, as LDtk writes them; if they were pasted from a .tmx, pass --gids",
            ),
            Self::Title(line) => write!(f, "line {line} was skipped as a title"),
            Self::SpacerKept => f.write_str("the blank row under the title was read as the top row"),
            Self::MixedAir => f.write_str("blank cells were read as empty, though other cells have 0 or -1 typed in"),
            Self::EmptyLines(count) => write!(f, "empty lines were skipped, not read as rows: {count}"),
            Self::RulerReadAsCells => f.write_str(
                "the first row or column counts up, and was read as cells; if it is numbering, pass --rulers",
            ),
            Self::OneRuler => f.write_str("only one edge is numbered, so only that one was left out"),
            Self::DoubtfulRulers => f.write_str(
                "--rulers left out the first row and column, which do not look like numbering",
            ),
            Self::Padded(size) => write!(f, "filled out from {size} at the right and bottom"),
            Self::Layer(name) => write!(f, "read the layer \"{name}\""),
            Self::LayerOffset => f.write_str("the layer is drawn with an offset, which its cells do not have"),
            Self::Orientation(kind) => write!(f, "the map is {kind}; its cells were read as a square grid"),
            Self::Unused(option) => write!(f, "{option} does not apply to this kind of file"),
            Self::NothingMatched => f.write_str("no cell has any of the ids that were given a class"),
            Self::Unlisted(ids) => write!(f, "ids that were given no class became 0: {}", listing(ids)),
        }
    }
}
