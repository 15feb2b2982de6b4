//! The layers of one LDtk level.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::tileset::Tilesets;
use crate::level::context::{Context, MAX_PARTS, beside, check_count};
use crate::level::error::excerpt;
use crate::level::grid::{EMPTY, Grid, ID_MASK, Origin};
use crate::level::json::{self, Array, for_each, parse};
use crate::level::layers::{Group, Kind, Layer, Layers};
use crate::level::map::{Flips, Map, Painted, PlacedTile};
use crate::level::properties::Values;
use crate::level::style::Style;
use crate::level::{Cause, Effect, Note, Object, Place, Properties, Result, Size, Tileset};

const TOO_OLD: Cause = Cause::WrongKindOfFile {
    what: "a project from LDtk 0.7 or earlier",
    advice: "open it in a newer LDtk and save it",
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonLayer<'a> {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: usize,
    #[serde(rename = "__cHei")]
    height: usize,
    #[serde(rename = "__gridSize")]
    cell: u16,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<usize>,
    #[serde(rename = "__opacity")]
    opacity: Option<f64>,
    visible: Option<bool>,
    layer_def_uid: Option<usize>,
    #[serde(borrow)]
    int_grid_csv: Array<'a>,
    #[serde(borrow)]
    grid_tiles: Array<'a>,
    #[serde(borrow)]
    auto_layer_tiles: Array<'a>,
    #[serde(borrow)]
    entity_instances: Array<'a>,
}

#[derive(Deserialize)]
struct JsonTile {
    px: [i32; 2],
    t: Option<u32>,
    /// Bit 0 flips it across, and bit 1 down.
    #[serde(default)]
    f: u8,
    /// Its opacity.
    a: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JsonLayerDefinition {
    uid: usize,
    parallax_factor_x: f64,
    parallax_factor_y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonEntity<'a> {
    #[serde(rename = "__identifier")]
    class: String,
    /// How far across and down the entity `px` is.
    #[serde(rename = "__pivot")]
    pivot: Option<[f64; 2]>,
    px: [f64; 2],
    width: Option<f64>,
    height: Option<f64>,
    #[serde(borrow)]
    field_instances: Array<'a>,
}

#[derive(Deserialize)]
struct JsonField<'a> {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__value", borrow)]
    value: Option<&'a RawValue>,
}

/// What a project says once for all of its levels.
pub(super) struct Definitions<'a> {
    tilesets: Tilesets<'a>,
    /// The [`Style::parallax`] of each layer, by its uid.
    parallax: HashMap<usize, [f64; 2]>,
}

impl<'a> Definitions<'a> {
    pub(super) fn list(tilesets: Array<'a>, layers: Array<'a>) -> Result<Self> {
        let mut parallax = HashMap::new();
        for_each(layers, |layer: JsonLayerDefinition| {
            let factors = [layer.parallax_factor_x, layer.parallax_factor_y];
            parallax.insert(layer.uid, factors.map(|factor| 1.0 - factor));
            check_count(parallax.len(), MAX_PARTS, "layers")
        })?;
        Ok(Self {
            tilesets: Tilesets::list(tilesets)?,
            parallax,
        })
    }
}

/// What lies behind a level's layers.
pub(super) struct Background {
    pub colour: Option<[u8; 3]>,
    /// From the project's folder.
    pub image: Option<String>,
}

pub(super) struct Level<'a> {
    background: Background,
    name: Option<&'a str>,
    layers: Layers<'a>,
    tilesets: &'a Tilesets<'a>,
    used_tilesets: BTreeSet<usize>,
}

impl<'a> Level<'a> {
    pub(super) fn new(
        name: Option<&'a str>,
        instances: Array<'a>,
        background: Background,
        definitions: &'a Definitions<'a>,
    ) -> Result<Self> {
        let tilesets = &definitions.tilesets;
        let mut used_tilesets = BTreeSet::new();
        let mut layers = Layers::default();
        layers.is_top_first = true;
        for_each(instances, |raw: &'a RawValue| {
            let json: JsonLayer = parse(raw.get())?;
            let top = Group::default();
            let parallax = (json.layer_def_uid).and_then(|uid| definitions.parallax.get(&uid));
            let style = Style {
                offset: [json.offset_x, json.offset_y],
                is_visible: json.visible.unwrap_or(true),
                opacity: json.opacity.unwrap_or(1.0),
                parallax: parallax.copied().unwrap_or([1.0; 2]),
                ..Style::default()
            };
            let kind = match &*json.kind {
                "IntGrid" => Kind::IntGrid,
                "Tiles" | "AutoLayer" => Kind::Tiles,
                "Entities" => Kind::Objects,
                other => {
                    return Err(
                        Cause::damaged(format!("the layer type \"{other}\" is unknown")).into(),
                    );
                }
            };
            used_tilesets.extend(json.tileset.filter(|&uid| tilesets.has(uid)));
            // What an IntGrid's rules paint is a layer of its own here. LDtk shows it in place of
            // the numbers.
            let has_rules = kind == Kind::IntGrid && json.tileset.is_some();
            let own_style = Style {
                is_visible: style.is_visible && !has_rules,
                ..style
            };
            layers.add(&top, &json.name, kind, own_style, raw.get())?;
            if has_rules {
                let group = top.enter(&json.name, style)?;
                layers.add(&group, "tiles", Kind::Tiles, Style::default(), raw.get())?;
            }
            Ok(())
        })?;
        Ok(Self {
            background,
            name,
            layers,
            tilesets,
            used_tilesets,
        })
    }
}

impl Map for Level<'_> {
    fn level(&self) -> Option<&str> {
        self.name
    }

    fn layers(&self) -> &Layers<'_> {
        &self.layers
    }

    fn sizes(&self, layer: &Layer) -> Result<(Size, Size)> {
        let json: JsonLayer = parse(layer.text)?;
        Ok((json.size()?, Size::new(json.cell.into(), json.cell.into())))
    }

    fn cells(&self, layer: &Layer, context: &mut Context) -> Result<Painted> {
        context.note_unused("--global-ids", context.options.global_ids);
        let json: JsonLayer = parse(layer.text)?;
        let ((cells, first_flipped), tileset) = match layer.kind {
            Kind::IntGrid => ((json.numbers()?, None), None),
            _ => (json.top_tiles(&mut context.notes)?, json.tileset),
        };
        Ok(Painted {
            grid: Grid {
                size: json.size()?,
                cells,
                origin: Origin::Map,
            },
            tilesets: Vec::from_iter(tileset.filter(|&uid| self.tilesets.has(uid))),
            is_global: false,
            first_flipped,
        })
    }

    fn placed_tiles(
        &self,
        layer: &Layer,
        most: usize,
        context: &mut Context,
    ) -> Result<Vec<PlacedTile>> {
        let json: JsonLayer = parse(layer.text)?;
        let mut tiles = Vec::new();
        let Some(tileset) = json.tileset.filter(|&uid| self.tilesets.has(uid)) else {
            return Ok(tiles);
        };
        let size = json.size()?;
        let step = i64::from(json.cell);
        let mut is_translucent = false;
        for_each(json.tile_list(), |tile: JsonTile| {
            // A rule's stamp may reach past the level's edge, where LDtk does not show it.
            let reaches =
                |at: i32, cells: usize| (1 - step..cells as i64 * step).contains(&at.into());
            let opacity = tile.a.unwrap_or(1.0);
            if !reaches(tile.px[0], size.width)
                || !reaches(tile.px[1], size.height)
                || opacity <= 0.0
            {
                return Ok(());
            }
            is_translucent |= opacity < 1.0;
            let placed = PlacedTile {
                position: tile.px,
                flips: Flips {
                    diagonal: false,
                    across: tile.f & 1 != 0,
                    down: tile.f & 2 != 0,
                },
                ..PlacedTile::new(tileset, tile.t.ok_or(TOO_OLD)?)
            };
            placed.add_to(&mut tiles, most)
        })?;
        if is_translucent && layer.style.opacity >= 1.0 {
            context.note_once(Note::LayerEffect(layer.label(), Effect::Translucent));
        }
        Ok(tiles)
    }

    fn background(&self, context: &mut Context) -> Option<[u8; 3]> {
        if let Some(image) = &self.background.image {
            context.notes.push(Note::ImageLeftOut(excerpt(image)));
        }
        self.background.colour
    }

    fn pictures(&self, context: &mut Context) -> Vec<PathBuf> {
        let names = self
            .tilesets
            .pictures()
            .chain(self.background.image.as_deref());
        names.map(|name| beside(context.file, name)).collect()
    }

    fn objects(&self, layer: &Layer, context: &mut Context) -> Result<Vec<Object>> {
        let mut objects = Vec::new();
        let entities = parse::<JsonLayer>(layer.text)?.entity_instances;
        for_each(entities, |entity: JsonEntity| {
            context.tally.count_thing()?;
            let (Some(pivot), Some(width), Some(height)) =
                (entity.pivot, entity.width, entity.height)
            else {
                return Err(TOO_OLD.into());
            };
            let mut values = Vec::new();
            for_each(entity.field_instances, |field: JsonField| {
                if let Some(value) = field.value {
                    values.push((field.name, json::value(value)?));
                }
                context.tally.count_detail()
            })?;
            // LDtk saves each field's default with the entity.
            let properties =
                Properties::new(&entity.class, values).with_defaults(Some(Values::default()));
            let size = [width, height];
            let corners = [0.0, 1.0].map(|end| {
                [0, 1].map(|axis| {
                    entity.px[axis] + layer.style.offset[axis] + (end - pivot[axis]) * size[axis]
                })
            });
            let id = objects.len() as u32 + 1;
            let mut object = Object::new(id, String::new(), properties, &corners)?;
            object.effects = layer.style.effects();
            objects.push(object);
            Ok(())
        })?;
        Ok(objects)
    }

    fn tilesets(&self) -> Vec<usize> {
        self.used_tilesets.iter().copied().collect()
    }

    fn tileset(&self, uid: usize, context: &mut Context) -> Result<Tileset> {
        self.tilesets.get(uid, context)
    }
}

impl JsonLayer<'_> {
    fn tile_list(&self) -> Array<'_> {
        if self.kind == "Tiles" {
            self.grid_tiles
        } else {
            self.auto_layer_tiles
        }
    }

    fn size(&self) -> Result<Size> {
        Size::new(self.width, self.height).checked()
    }

    /// An IntGrid's values as they stand, with 0 where it is unpainted.
    fn numbers(&self) -> Result<Vec<u32>> {
        let size = self.size()?;
        let (mut cells, mut found) = (Vec::with_capacity(size.area()), 0);
        for_each(Some(self.int_grid_csv.ok_or(TOO_OLD)?), |value: u32| {
            found += 1;
            if found <= size.area() {
                cells.push(id(value)?);
            }
            Ok(())
        })?;
        if found != size.area() {
            return Err(Cause::CellCount { found, size }.into());
        }
        Ok(cells)
    }

    /// Each cell's top tile, which is the last to be listed; and the first cell with a flipped tile.
    fn top_tiles(&self, notes: &mut Vec<Note>) -> Result<(Vec<u32>, Option<usize>)> {
        let (size, step) = (self.size()?, i64::from(self.cell.max(1)));
        let (mut cells, mut covered) = (vec![EMPTY; size.area()], 0);
        let mut first_flipped = None;
        for_each(self.tile_list(), |tile: JsonTile| {
            let pixels = tile.px.map(i64::from);
            let [x, y] = pixels.map(|at| at.div_euclid(step));
            // A rule's stamp may reach past the level's edge, where LDtk does not show it.
            if !(0..size.width as i64).contains(&x) || !(0..size.height as i64).contains(&y) {
                return Ok(());
            }
            if pixels != [x * step, y * step] {
                return Err(Cause::BetweenCells.at(Place::Tile(x, y)));
            }
            let index = y as usize * size.width + x as usize;
            if tile.f != 0 {
                first_flipped.get_or_insert(index);
            }
            let cell = &mut cells[index];
            covered += usize::from(*cell != EMPTY);
            *cell = id(tile.t.ok_or(TOO_OLD)?)?;
            Ok(())
        })?;
        notes.extend((covered > 0).then_some(Note::Covered(covered)));
        Ok((cells, first_flipped))
    }
}

fn id(number: u32) -> Result<u32> {
    match number {
        0..=ID_MASK => Ok(number),
        _ => Err(Cause::damaged(format_args!("{number} is too large for a cell")).into()),
    }
}
