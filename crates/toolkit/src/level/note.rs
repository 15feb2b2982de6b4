//! Remarks on a level that was converted as written, but may not be what its author meant.

use std::fmt;

use super::error::listing;
use super::grid::Origin;
use super::{Effect, Options, Place, Size};

/// Something to tell the author about a level that was converted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// A text grid of this size does not suit the 240-byte lookup, and may have gained or lost cells.
    UnsuitedToLookup(Size),
    /// A size that a map states, or that of a room, does not suit the 240-byte lookup.
    StatedSizeUnsuited(Size),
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
    /// This many tiles lie under others in their cells, and were left out.
    Covered(usize),
    /// The object layer is drawn shifted, and its objects were moved with it.
    ObjectsOffset,
    /// Some objects are polygons or polylines, whose points were not asked for.
    PathsLeftOut,
    /// Some tiles are flipped or rotated, which their ids do not say. This is where the first is.
    FlipsLeftOut(Place),
    /// These tiles of the layer have collision shapes, which no byte describes.
    ShapesLeftOut(Vec<u32>),
    /// These objects, by their ids, have a position below 0, which is stored in two's complement.
    NegativePositions(Vec<u32>),
    /// The map has this orientation, so its objects are not drawn at their positions.
    ObjectsProjected(String),
    /// These Tiled projects are equally near, and their classes have different defaults.
    ProjectsDisagree(Vec<String>),
    /// This layer is drawn in a way that the console cannot show.
    LayerEffect(String, Effect),
    /// This tile layer is visible, and another was asked for.
    LayerLeftOut(String),
    /// This image layer or background picture is visible.
    ImageLeftOut(String),
    /// This IntGrid is visible, and has no rules that paint tiles.
    IntGridLeftOut(String),
}

impl Note {
    /// Whether it says that the size does not suit the 240-byte lookup, which a game may not use.
    pub fn is_about_lookup(&self) -> bool {
        matches!(
            self,
            Self::UnsuitedToLookup(_) | Self::StatedSizeUnsuited(_)
        )
    }

    pub(super) fn on_lookup(size: Size, origin: &Origin, options: &Options) -> Option<Self> {
        let room = options.rooms.unwrap_or(size);
        let part_room = !room.is_whole(Size::ROOM) && options.size.or(options.rooms).is_none();
        let is_unsuited = options.stream.is_none() && (room.width != Size::ROOM.width || part_room);
        is_unsuited.then_some(match origin {
            Origin::Text { .. } if options.rooms.is_none() => Self::UnsuitedToLookup(room),
            _ => Self::StatedSizeUnsuited(room),
        })
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnsuitedToLookup(size) | Self::StatedSizeUnsuited(size) => {
                let (measure, found, needed) = if size.width == Size::ROOM.width {
                    ("height", size.height, Size::ROOM.height)
                } else {
                    ("width", size.width, Size::ROOM.width)
                };
                write!(f, "a {measure} of {found} does not suit the 240-byte lookup, which needs {needed}")?;
                f.write_str(if size.is_whole(Size::ROOM) {
                    "; --rooms cuts the map into 16x15 rooms"
                } else if matches!(self, Self::StatedSizeUnsuited(_)) {
                    ""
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
            Self::Covered(count) => write!(f, "tiles that lie under others were left out: {count}"),
            Self::ObjectsOffset => f.write_str("the object layer's offset was added to each position"),
            Self::PathsLeftOut => f.write_str("polygons and polylines give only their origins; --paths adds their points"),
            Self::FlipsLeftOut(place) => {
                write!(f, "flipped or rotated tiles get the same byte as unflipped ones; the first is at {place}")
            }
            Self::ShapesLeftOut(ids) => write!(f, "collision shapes are ignored; these tiles have some: {}", listing(ids)),
            Self::NegativePositions(ids) => write!(
                f,
                "positions past the top or left edge are negative, so read them as signed 16-bit numbers; see object {}",
                listing(ids)
            ),
            Self::ObjectsProjected(kind) => {
                write!(f, "the map is {kind}, so its objects' positions are along its grid, not on the screen")
            }
            Self::ProjectsDisagree(files) => write!(
                f,
                "these Tiled projects give their classes different defaults, so none was used: {}; remove all but one",
                listing(files)
            ),
            Self::LayerEffect(name, effect) => write!(f, "the layer \"{name}\" {effect}"),
            Self::LayerLeftOut(name) => {
                write!(f, "the layer \"{name}\" is not drawn, because `layer` names another; hide it, or remove `layer`")
            }
            Self::ImageLeftOut(name) => write!(f, "the image \"{name}\" is not drawn; paint it with tiles, or hide it"),
            Self::IntGridLeftOut(name) => write!(
                f,
                "the IntGrid \"{name}\" is not drawn, and its values make no cell solid; give it rules that paint tiles, or hide it"
            ),
        }
    }
}
