//! A map as its editor draws it: the tiles of every visible layer, and its objects.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::editors::read_each;
use super::layers::{Kind, Layer, is_alike};
use super::map::{Map, PlacedTile, Wanted};
use super::{Cause, MAX_CELLS, Note, Object, Options, Result, Size, Tileset, input};

/// A placed tile takes six times the memory of a cell.
const MAX_TILES: usize = MAX_CELLS / 8;

/// What an editor shows of a Tiled map, or of one level of an LDtk project.
///
/// It has the tile layer [`Options::layer`], or else every visible one. A hidden layer named
/// `collision` is then there too, for the properties of its tiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene {
    /// Its name among the levels of an LDtk project.
    pub level: Option<String>,
    /// In cells.
    pub size: Size,
    /// The size of a cell, in pixels.
    pub cell: Size,
    /// The colour behind all layers, if the map has one.
    pub background: Option<[u8; 3]>,
    /// The tilesets that `tiles` are from.
    pub tilesets: Vec<Tileset>,
    /// In the order in which they are drawn, so a later one covers an earlier one.
    pub tiles: Vec<PlacedTile>,
    /// Those of all object layers.
    pub objects: Vec<Object>,
    /// Every picture that the map names, whether or not `tiles` need it.
    pub pictures: Vec<PathBuf>,
    /// What the editor shows and this leaves out.
    pub notes: Vec<Note>,
}

/// How much has been read from one file.
#[derive(Default)]
struct Totals {
    cells: usize,
    tiles: usize,
}

impl Scene {
    /// Reads a Tiled map, or each level of an LDtk project.
    ///
    /// # Errors
    /// If the map or a file that it needs cannot be read, or it has no tiles.
    pub fn open_all(file: impl AsRef<Path>, options: &Options) -> Result<Vec<Self>> {
        let file = file.as_ref();
        let mut totals = Totals::default();
        let read = |map: &dyn Map, context: &mut Context| Self::read(map, &mut totals, context);
        let context = &mut Context::new(file, options);
        let scenes = read_each(&input::read(file)?, context, Wanted::All, read)?;
        let scenes = scenes.into_iter().map(|(source, scene)| Self {
            level: source.level,
            notes: source.notes,
            ..scene
        });
        Ok(scenes.collect())
    }

    fn read(map: &dyn Map, totals: &mut Totals, context: &mut Context) -> Result<Self> {
        let layers = choose_layers(map, context)?;
        let (size, cell) = map.sizes(layers[0].0)?;
        let mut scene = Self {
            level: None,
            size,
            cell,
            background: map.background(context),
            tilesets: Vec::new(),
            tiles: Vec::new(),
            objects: Vec::new(),
            pictures: Vec::new(),
            notes: Vec::new(),
        };
        let mut places = HashMap::new();
        for (layer, is_drawn) in layers {
            let tiles = totals.read(map, layer, context)?;
            if tiles.is_empty() {
                continue;
            }
            if map.sizes(layer)? != (size, cell) {
                return Err(Cause::UnequalGrids(layer.label()).into());
            }
            if is_drawn {
                let effects = layer.style.effects().into_iter();
                let notes = effects.map(|effect| Note::LayerEffect(layer.label(), effect));
                context.notes.extend(notes);
            }
            for mut tile in tiles {
                tile.tileset = match places.entry(tile.tileset) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        scene.tilesets.push(map.tileset(tile.tileset, context)?);
                        *new.insert(scene.tilesets.len() - 1)
                    }
                };
                let own_offset = scene.tilesets[tile.tileset].offset;
                for (axis, place) in tile.position.iter_mut().enumerate() {
                    // Tiled's renderer rounds a half upwards, also below zero.
                    let offset = (layer.style.offset[axis] + own_offset[axis] + 0.5).floor();
                    *place = place.saturating_add(offset as i32);
                }
                tile.tint = layer.style.tint_levels();
                tile.is_drawn = is_drawn;
                scene.tiles.push(tile);
            }
        }
        if scene.tiles.is_empty() {
            return Err(Cause::AllEmpty.into());
        }
        note_layers_left_out(map, totals, context)?;
        for layer in map.layers().of_objects(None)? {
            scene.objects.extend(map.objects(layer, context)?);
        }
        scene.pictures = map.pictures(context);
        Ok(scene)
    }
}

impl Totals {
    fn read(
        &mut self,
        map: &dyn Map,
        layer: &Layer,
        context: &mut Context,
    ) -> Result<Vec<PlacedTile>> {
        self.cells += map.sizes(layer)?.0.area();
        if self.cells > MAX_CELLS {
            return Err(Cause::TooManyCells.into());
        }
        let tiles = map.placed_tiles(layer, MAX_TILES - self.tiles, context)?;
        self.tiles += tiles.len();
        Ok(tiles)
    }
}

/// At least one layer, from the bottom one up, and whether each is drawn.
fn choose_layers<'a>(map: &'a dyn Map, context: &Context) -> Result<Vec<(&'a Layer<'a>, bool)>> {
    let asked = context.options.layer.as_deref();
    let all = map.layers().bottom_first();
    let mut layers: Vec<_> = all
        .filter(|layer| layer.kind == Kind::Tiles)
        .map(|layer| (layer, layer.style.is_shown()))
        .collect();
    layers.retain(|&(layer, is_shown)| is_shown || is_alike(layer.name(), "collision"));
    if asked.is_none() && layers.iter().any(|&(_, is_shown)| is_shown) {
        return Ok(layers);
    }
    let layer = map.layers().choose(asked, &mut Vec::new())?;
    if layer.kind == Kind::IntGrid {
        return Err(Cause::NoPicture(layer.label()).into());
    }
    Ok(vec![(layer, true)])
}

/// Names each layer that the editor shows, and that has no part in the scene.
fn note_layers_left_out(map: &dyn Map, totals: &mut Totals, context: &mut Context) -> Result<()> {
    let chosen = match context.options.layer.as_deref() {
        Some(asked) => Some(map.layers().choose(Some(asked), &mut Vec::new())?),
        None => None,
    };
    for layer in map.layers().bottom_first() {
        let is_passed_over = chosen.is_some_and(|chosen| !std::ptr::eq(chosen, layer));
        let note = match layer.kind {
            _ if !layer.style.is_shown() => continue,
            Kind::Image => Note::ImageLeftOut(layer.label()),
            Kind::IntGrid => Note::IntGridLeftOut(layer.label()),
            // A layer that was not asked for may be damaged without harm.
            Kind::Tiles if is_passed_over => match totals.read(map, layer, context) {
                Ok(tiles) if tiles.is_empty() => continue,
                _ => Note::LayerLeftOut(layer.label()),
            },
            _ => continue,
        };
        context.notes.push(note);
    }
    Ok(())
}
