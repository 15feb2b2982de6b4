//! Tilesets, and the bytes that their tiles' properties give.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::context::{Context, beside};
use super::editors::read_each;
use super::error::excerpt;
use super::grid::Grid;
use super::map::{Map, Wanted};
use super::{Cause, IdMap, Options, Properties, Result, input};

/// A tileset's picture, and what its tiles are.
#[derive(Clone, Debug, Default)]
pub struct Tileset {
    pub(super) first_id: u32,
    pub(super) image: Option<PathBuf>,
    pub(super) tiles: Arc<BTreeMap<u32, Properties>>,
    /// In pixels.
    pub(super) tile_size: [usize; 2],
    /// Pixels around the tiles of its picture.
    pub(super) margin: usize,
    /// Pixels between them.
    pub(super) spacing: usize,
    /// LDtk counts a column or row that the picture's edge cuts off, and Tiled does not.
    pub(super) has_cut_tiles: bool,
    /// How many pixels its tiles are drawn to the right and down.
    pub(super) offset: [f64; 2],
    pub(super) transparent_colour: Option<[u8; 3]>,
    /// A resized tile object keeps its tile's proportions.
    pub(super) keeps_aspect: bool,
    pub(super) details: Arc<BTreeMap<u32, TileDetails>>,
    /// Which point of a tile object its position is, in Tiled's words.
    pub(super) alignment: Arc<str>,
    /// The file that holds it, unless the map does.
    pub(super) file: Option<PathBuf>,
    pub(super) inputs: Arc<[PathBuf]>,
}

/// What Tiled holds about a tile besides its properties.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TileDetails {
    /// It has frames of animation.
    pub is_animated: bool,
    /// It has collision shapes.
    pub has_shapes: bool,
    /// Those are just one rectangle, which fills the tile.
    pub is_filled: bool,
    /// In a collection of images, its own picture, from the tileset's folder.
    pub(super) image: Option<String>,
    /// In a collection of images, its own size.
    pub(super) size: [Option<f64>; 2],
}

impl TileDetails {
    /// Adds a collision shape. `rectangle` is its X, Y, width and height, unless it is no rectangle.
    pub(super) fn add_shape(&mut self, rectangle: Option<[f64; 4]>, tile_size: [usize; 2]) {
        let [width, height] = tile_size.map(|side| side as i64);
        let rounded = rectangle.map(|measures| measures.map(|measure| measure.round() as i64));
        self.is_filled = !self.has_shapes && rounded == Some([0, 0, width, height]);
        self.has_shapes = true;
    }
}

impl Tileset {
    /// The tilesets of a Tiled map, or those that an LDtk level's layers use.
    ///
    /// # Errors
    /// If the map, a tileset or the Tiled project cannot be read.
    pub fn of_map(file: impl AsRef<Path>, options: &Options) -> Result<Vec<Self>> {
        Self::read(file.as_ref(), options, |map, _| Ok(map.tilesets()))
    }

    /// Those of them that the layer [`Options::layer`] is painted from.
    ///
    /// # Errors
    /// As for [`Tileset::of_map`], or if the layer is not clear.
    pub fn of_layer(file: impl AsRef<Path>, options: &Options) -> Result<Vec<Self>> {
        let options = Options {
            global_ids: true,
            ..options.clone()
        };
        Self::read(file.as_ref(), &options, |map, context| {
            let layer = map
                .layers()
                .choose(options.layer.as_deref(), &mut context.notes)?;
            Ok(map.cells(layer, context)?.tilesets)
        })
    }

    fn read(
        file: &Path,
        options: &Options,
        numbers: impl Fn(&dyn Map, &mut Context) -> Result<Vec<usize>>,
    ) -> Result<Vec<Self>> {
        let read = |map: &dyn Map, context: &mut Context| {
            let numbers = numbers(map, context)?.into_iter();
            numbers.map(|number| map.tileset(number, context)).collect()
        };
        let context = &mut Context::new(file, options);
        let (source, mut tilesets): (_, Vec<Self>) =
            read_each(&input::read(file)?, context, Wanted::Only, read)?.swap_remove(0);
        let inputs: Arc<[_]> = source.inputs().map(Path::to_owned).collect();
        for tileset in &mut tilesets {
            tileset.inputs.clone_from(&inputs);
        }
        Ok(tilesets)
    }

    /// The id that its tile 0 has under [`Options::global_ids`].
    pub fn first_id(&self) -> u32 {
        self.first_id
    }

    /// Its picture, unless it is a collection of several.
    pub fn image(&self) -> Option<&Path> {
        self.image.as_deref()
    }

    /// The width and height of a tile, in pixels.
    pub fn tile_size(&self) -> (usize, usize) {
        self.tile_size.into()
    }

    /// Whether its picture has a margin, or spacing between tiles.
    pub fn has_gaps(&self) -> bool {
        self.margin > 0 || self.spacing > 0
    }

    /// The top left corner of each tile, in the order of their ids, in a picture of this size.
    pub fn corners(&self, width: usize, height: usize) -> impl Iterator<Item = [usize; 2]> + use<> {
        let starts = |length: usize, side: usize| {
            let end = if self.has_cut_tiles {
                length.saturating_sub(self.margin)
            } else {
                (length + 1).saturating_sub(side)
            };
            (self.margin..end).step_by(side.saturating_add(self.spacing).max(1))
        };
        let columns = starts(width, self.tile_size[0]);
        let rows = starts(height, self.tile_size[1]);
        rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
    }

    /// The colour of its picture that is not drawn.
    pub fn transparent_colour(&self) -> Option<[u8; 3]> {
        self.transparent_colour
    }

    /// The animation and collision shapes of the tile with this id, if the tileset lists it.
    pub fn details(&self, id: u32) -> Option<&TileDetails> {
        self.details.get(&id)
    }

    /// The tile with this id, counted from 0, if the tileset says anything about it.
    pub fn tile(&self, id: u32) -> Option<&Properties> {
        self.tiles.get(&id)
    }

    /// Each such tile, by its id.
    pub fn tiles(&self) -> impl Iterator<Item = (u32, &Properties)> {
        self.tiles.iter().map(|(&id, tile)| (id, tile))
    }

    /// Every file that was read for the map's tilesets, for a build system to watch.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.inputs.iter().map(PathBuf::as_path)
    }

    pub(super) fn new(
        image: Option<&str>,
        tiles: impl IntoIterator<Item = (u32, Properties)>,
    ) -> Self {
        Self {
            image: image.map(PathBuf::from),
            tiles: Arc::new(tiles.into_iter().collect()),
            ..Self::default()
        }
    }

    /// Its picture, or those of its tiles.
    pub(super) fn pictures(&self) -> impl Iterator<Item = PathBuf> {
        let of_tile = |tile: &TileDetails| Some(beside(self.file.as_ref()?, tile.image.as_ref()?));
        let of_tiles = self.details.values().filter_map(of_tile);
        self.image.iter().cloned().chain(of_tiles)
    }

    /// Leads the path of its picture from the file that names it.
    pub(super) fn named_in(mut self, file: &Path) -> Self {
        self.image = self.image.map(|image| beside(file, image));
        self
    }
}

/// The ids in `grid` of the tiles that have collision shapes, other than one that fills the tile.
pub(super) fn with_shapes(tilesets: &[Tileset], grid: &Grid) -> Vec<u32> {
    let mut shaped = BTreeSet::new();
    for tileset in tilesets {
        let tiles = tileset.details.iter();
        let tiles = tiles.filter(|(_, tile)| tile.has_shapes && !tile.is_filled);
        shaped.extend(tiles.map(|(&id, _)| tileset.first_id.saturating_add(id)));
    }
    let mut used: Vec<_> = (grid.cells.iter().copied())
        .filter(|id| shaped.remove(id))
        .collect();
    used.sort_unstable();
    used
}

/// The value that the property `name` gives each id of `grid`, whose tilesets these are.
pub(super) fn property(name: &str, tilesets: &[Tileset], grid: &Grid) -> Result<IdMap> {
    if tilesets.is_empty() {
        return Err(Cause::NoTileset.into());
    }
    let (mut bytes, mut in_doubt) = (BTreeMap::new(), BTreeMap::new());
    let ends = tilesets[1..].iter().map(Tileset::first_id);
    for (tileset, end) in tilesets.iter().zip(ends.chain([u32::MAX])) {
        for (&id, tile) in tileset.tiles.range(..end - tileset.first_id) {
            match tile.get(name) {
                Some(value) => {
                    let byte = value.number().and_then(|number| number.try_into().ok());
                    let refusal = || {
                        let value = excerpt(&value.to_string());
                        let cause = Cause::BadProperty { id, value };
                        match &tileset.file {
                            Some(file) => cause.in_file(file),
                            None => cause.into(),
                        }
                    };
                    bytes.insert(tileset.first_id + id, byte.ok_or_else(refusal)?);
                }
                None if tile.may_lack_defaults() => {
                    in_doubt.insert(tileset.first_id + id, tile.class());
                }
                None => {}
            }
        }
    }
    let mut cells = grid.cells.iter().enumerate();
    if let Some((index, class)) = cells.find_map(|(index, id)| Some((index, in_doubt.get(id)?))) {
        return Err(Cause::no_project(class, name).at(grid.place(index)));
    }
    if bytes.is_empty() {
        return Err(Cause::NoSuchProperty(excerpt(name)).into());
    }
    IdMap::new(bytes.into_iter().map(|(id, byte)| (id..=id, byte)))
}
