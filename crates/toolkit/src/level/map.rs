//! What the maps of Tiled and of LDtk have in common.

use std::mem::take;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::grid::Grid;
use super::layers::{Layer, Layers};
use super::style::NO_TINT;
use super::{Cause, Note, Object, Result, Size, Tileset};

/// A Tiled map, or one level of an LDtk project.
pub(super) trait Map {
    /// Its name among the levels of its file, if that may hold several.
    fn level(&self) -> Option<&str>;

    fn layers(&self) -> &Layers<'_>;

    /// Its size in cells, and a cell's in pixels, as `layer` has them.
    fn sizes(&self, layer: &Layer) -> Result<(Size, Size)>;

    fn cells(&self, layer: &Layer, context: &mut Context) -> Result<Painted>;

    /// The tiles of a layer in the order of drawing, without its offset. More than `most` are refused.
    fn placed_tiles(
        &self,
        layer: &Layer,
        most: usize,
        context: &mut Context,
    ) -> Result<Vec<PlacedTile>>;

    /// The colour behind its layers.
    fn background(&self, context: &mut Context) -> Option<[u8; 3]>;

    /// Every picture that it names.
    fn pictures(&self, context: &mut Context) -> Vec<PathBuf>;

    fn objects(&self, layer: &Layer, context: &mut Context) -> Result<Vec<Object>>;

    /// The numbers of its tilesets.
    fn tilesets(&self) -> Vec<usize>;

    fn tileset(&self, number: usize, context: &mut Context) -> Result<Tileset>;
}

/// One tile of a [`Scene`](super::Scene), where it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PlacedTile {
    /// The place of its tileset among the scene's.
    pub tileset: usize,
    /// Its id in that tileset, from 0.
    pub id: u32,
    /// The top left corner of its cell in pixels, moved by the offsets of its layer and tileset.
    pub position: [i32; 2],
    /// How it is turned.
    pub flips: Flips,
    /// What its red, green and blue are multiplied by, out of 255.
    pub tint: [u8; 3],
    /// False in a hidden collision layer.
    pub is_drawn: bool,
}

impl PlacedTile {
    /// A tile at 0,0, as its tileset shows it.
    pub fn new(tileset: usize, id: u32) -> Self {
        Self {
            tileset,
            id,
            position: [0; 2],
            flips: Flips::default(),
            tint: NO_TINT,
            is_drawn: true,
        }
    }

    /// Adds it to a list that may hold `most`.
    pub(super) fn add_to(self, tiles: &mut Vec<Self>, most: usize) -> Result<()> {
        if tiles.len() == most {
            return Err(Cause::TooManyTiles.into());
        }
        tiles.push(self);
        Ok(())
    }
}

/// The flips of a tile. Together they give its four rotations and their mirror images.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flips {
    /// X and Y are swapped. This is done first.
    pub diagonal: bool,
    /// Left and right are swapped.
    pub across: bool,
    /// Top and bottom are swapped.
    pub down: bool,
}

impl Flips {
    /// From the top bits of one of Tiled's global ids.
    pub(super) fn of_gid(gid: u32) -> Self {
        let [across, down, diagonal] = [31, 30, 29].map(|bit| gid >> bit & 1 != 0);
        Self {
            diagonal,
            across,
            down,
        }
    }

    /// Which pixel of a square tile is shown at `x`, `y` of the flipped tile.
    pub fn source(self, [x, y]: [usize; 2], side: usize) -> [usize; 2] {
        let x = if self.across { side - 1 - x } else { x };
        let y = if self.down { side - 1 - y } else { y };
        if self.diagonal { [y, x] } else { [x, y] }
    }
}

/// A layer's cells.
pub(super) struct Painted {
    pub grid: Grid,
    /// The numbers of the tilesets that it is painted from.
    pub tilesets: Vec<usize>,
    /// Its ids run through all of the map's tilesets, and do not count from its own.
    pub is_global: bool,
    /// The first cell whose tile is flipped or rotated.
    pub first_flipped: Option<usize>,
}

/// Which levels of a file are wanted, if [`Options::level`](super::Options::level) names none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Only,
    All,
}

/// Where something was read from, and what the author should hear about that.
#[derive(Clone, Debug)]
pub(super) struct Source {
    pub file: PathBuf,
    pub level: Option<String>,
    pub other_inputs: Vec<PathBuf>,
    pub notes: Vec<Note>,
}

impl Source {
    /// Takes what `context` has gathered since the last level.
    pub(super) fn take(context: &mut Context, level: Option<&str>) -> Self {
        Self {
            file: context.file.to_owned(),
            level: level.map(String::from),
            other_inputs: take(&mut context.inputs),
            notes: take(&mut context.notes),
        }
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = &Path> {
        let others = self.other_inputs.iter().map(PathBuf::as_path);
        std::iter::once(&*self.file).chain(others)
    }

    pub(super) fn blame(&self, error: impl Into<super::Error>) -> super::Error {
        error
            .into()
            .in_level(self.level.as_deref())
            .in_file(&self.file)
    }
}
