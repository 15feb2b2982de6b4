//! The settings of a conversion.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::{Cause, Classes, Error, Field, MAX_CELLS, Metatiles, Result};
use crate::collision::{ROOM_HEIGHT, ROOM_WIDTH};
use crate::pack::Bits;

/// How to read and encode a level. The default gives each cell's tile id as one byte.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The layer of a map: its name, `group/name`, or its place among the tile layers from 1.
    /// By default it is the layer named `collision`, or else the only tile layer or IntGrid.
    pub layer: Option<String>,
    /// The level of an LDtk project: its name, or its place from 1.
    pub level: Option<String>,
    /// Number the tiles of all of a Tiled map's tilesets in one run: an id is its gid less 1.
    pub global_ids: bool,
    /// The Tiled project, whose classes give tiles and objects their default properties.
    pub project: Project,
    /// What the numbers of a text grid mean.
    pub numbers: Numbers,
    /// The first row and column of a text grid are numbering.
    pub rulers: bool,
    /// The size that the grid must have.
    pub size: Option<Size>,
    /// Fill a smaller grid out to `size`, at the right and bottom.
    pub pad: bool,
    /// How a tile id becomes a byte.
    pub classes: Classes,
    /// The tileset file for [`Classes::Property`], in place of the one that a map names.
    pub tileset: Option<PathBuf>,
    /// The byte for an empty cell. Unless set it is 0, and must not be mistakable for tile 0.
    pub empty: Option<u8>,
    /// Cut the map into rooms of this size.
    pub rooms: Option<Size>,
    /// Store each room in strips, and sort objects, in the order in which a scroller meets them.
    pub stream: Option<Stream>,
    /// How each room's cells are stored.
    pub encoding: Encoding,
    /// Compress each room with [`rle`](crate::rle), after `encoding`.
    pub rle: bool,
    /// The name in source code, in place of one made from the file's.
    pub name: Option<String>,
    /// The layer for [`Objects`](super::Objects): its name or `group/name`. By default, all of them.
    pub objects: Option<String>,
    /// The classes that an [`ObjectTable`](super::ObjectTable) numbers first, from 0.
    pub object_classes: Vec<String>,
    /// The properties that an [`ObjectTable`](super::ObjectTable) holds.
    pub fields: Vec<Field>,
    /// Put the points of polygons and polylines in an [`ObjectTable`](super::ObjectTable).
    pub paths: bool,
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        for size in self.size.iter().chain(&self.rooms) {
            size.checked()?;
        }
        if self.stream.is_some() && matches!(self.encoding, Encoding::Nametable(_)) {
            return Err(Cause::BadSetting("a nametable has no strips; leave out --stream").into());
        }
        Ok(())
    }

    /// Whether the bytes say which tile to draw, and not just what kind of cell it is.
    pub(super) fn describes_picture(&self) -> bool {
        matches!(self.classes, Classes::Ids | Classes::PlusOne)
            || matches!(self.encoding, Encoding::Nametable(_))
    }
}

/// Where the Tiled project is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Project {
    /// It is the `.tiled-project` file in the nearest folder that has any, at or above the map.
    /// If there are several, they must agree.
    #[default]
    Nearby,
    /// It is this file.
    File(PathBuf),
    /// There is none, and classes have no defaults.
    None,
}

/// The direction of scrolling, across which a map is cut into strips.
///
/// A strip is filled out with empty cells to 16, or to the next power of two. So in a map of one
/// screen's breadth, the cell at a pixel is `bytes[(along & !15) + (aside >> 4)]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Columns from the left, each from its top.
    Across,
    /// Rows from the top, each from its left.
    Down,
}

/// What the numbers of a text grid mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbers {
    /// Tile ids, unless the grid's shape casts doubt on that.
    #[default]
    Unstated,
    /// Tile ids, whatever the shape.
    Ids,
    /// Numbers pasted from a `.tmx`: 0 is empty and n is tile n-1.
    Gids,
}

/// How a room's cells are stored.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Encoding {
    /// One byte each.
    #[default]
    Bytes,
    /// Several to a byte, as [`pack`](crate::pack) describes.
    Packed(Bits),
    /// As the nametable and attribute table that these metatiles draw.
    Nametable(Metatiles),
}

/// A width and height in cells, written `16x15`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Cells across.
    pub width: usize,
    /// Cells down.
    pub height: usize,
}

impl Size {
    /// One screen of 16x16 blocks.
    pub const ROOM: Self = Self::new(ROOM_WIDTH, ROOM_HEIGHT);

    /// A size of `width` by `height`.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    pub(super) fn area(self) -> usize {
        self.width.saturating_mul(self.height)
    }

    pub(super) fn checked(self) -> Result<Self> {
        match self.area() {
            1..=MAX_CELLS => Ok(self),
            _ => Err(Cause::SizeOutOfRange(self).into()),
        }
    }

    pub(super) fn holds(self, other: Self) -> bool {
        other.width <= self.width && other.height <= self.height
    }

    pub(super) fn is_whole(self, room: Self) -> bool {
        self.width.is_multiple_of(room.width) && self.height.is_multiple_of(room.height)
    }

    /// The smallest size of whole rooms that holds this one.
    pub(super) fn rounded_up(self, room: Self) -> Self {
        Self::new(
            self.width.next_multiple_of(room.width),
            self.height.next_multiple_of(room.height),
        )
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (width, height) = text.split_once(['x', 'X'])?;
            Some(Self::new(
                width.trim().parse().ok()?,
                height.trim().parse().ok()?,
            ))
        };
        parse()
            .ok_or(Cause::BadSetting("a size is written like 16x15"))?
            .checked()
    }
}
