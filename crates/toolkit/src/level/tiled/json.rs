//! `.tmj`, `.tsj` and `.tj`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::canvas::{Block, Canvas};
use super::saved::{Drawn, IS_A_TILESET, KEEP_ASPECT, Listed, SavedMap, Template};
use crate::level::context::Tally;
use crate::level::json::{Array, Text, for_each, parse, parse_file, value};
use crate::level::layers::{Group, Kind};
use crate::level::style::{Style, parse_rgb};
use crate::level::{Cause, Properties, Result, Size, TileDetails, Tileset, Value};

#[derive(Deserialize)]
struct JsonMap<'a> {
    width: Option<usize>,
    height: Option<usize>,
    tilewidth: Option<usize>,
    tileheight: Option<usize>,
    orientation: Option<String>,
    renderorder: Option<String>,
    backgroundcolor: Option<String>,
    #[serde(borrow)]
    layers: Array<'a>,
    #[serde(borrow)]
    tilesets: Array<'a>,
    /// Only a tileset has this.
    tilecount: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonLayer<'a> {
    r#type: String,
    name: String,
    width: Option<usize>,
    height: Option<usize>,
    x: f64,
    y: f64,
    offsetx: f64,
    offsety: f64,
    visible: Option<bool>,
    opacity: Option<f64>,
    tintcolor: Option<String>,
    parallaxx: Option<f64>,
    parallaxy: Option<f64>,
    mode: Option<String>,
    image: Option<String>,
    compression: String,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(borrow)]
    chunks: Array<'a>,
    #[serde(borrow)]
    objects: Array<'a>,
    #[serde(borrow)]
    layers: Array<'a>,
}

#[derive(Deserialize)]
struct JsonChunk<'a> {
    x: i32,
    y: i32,
    width: usize,
    height: usize,
    #[serde(borrow)]
    data: &'a RawValue,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonTileset<'a> {
    firstgid: u32,
    name: String,
    source: Option<String>,
    image: Option<String>,
    tilewidth: usize,
    tileheight: usize,
    margin: i32,
    spacing: i32,
    objectalignment: String,
    fillmode: String,
    transparentcolor: String,
    tileoffset: JsonPoint,
    #[serde(borrow)]
    tiles: Array<'a>,
}

/// An object, or a tile of a tileset.
#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonThing<'a> {
    id: u32,
    name: Option<String>,
    class: Option<String>,
    r#type: String,
    template: Option<String>,
    gid: Option<u32>,
    x: f64,
    y: f64,
    width: Option<f64>,
    height: Option<f64>,
    rotation: Option<f64>,
    visible: Option<bool>,
    opacity: Option<f64>,
    text: Option<IgnoredAny>,
    ellipse: bool,
    capsule: bool,
    image: Option<String>,
    imagewidth: Option<f64>,
    imageheight: Option<f64>,
    #[serde(borrow)]
    animation: Array<'a>,
    /// A tile's collision shapes.
    #[serde(borrow)]
    objectgroup: Option<JsonLayer<'a>>,
    #[serde(borrow, alias = "polyline")]
    polygon: Array<'a>,
    #[serde(borrow)]
    properties: Array<'a>,
}

#[derive(Default, Deserialize)]
struct JsonPoint {
    x: f64,
    y: f64,
}

#[derive(Deserialize)]
struct JsonProperty<'a> {
    name: String,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct JsonTemplate<'a> {
    #[serde(borrow)]
    object: JsonThing<'a>,
    #[serde(borrow)]
    tileset: Option<&'a RawValue>,
}

pub(super) fn map(text: &str) -> Result<SavedMap<'_>> {
    let json: JsonMap = parse_file(text)?;
    let (Some(width), Some(height), Some(_)) = (json.width, json.height, json.layers) else {
        let other = Cause::WrongKindOfFile {
            what: "JSON, but not a Tiled map with a width, height and layers",
            advice: "give a .tmj, or LDtk's .ldtk",
        };
        return Err(json.tilecount.map_or(other, |_| IS_A_TILESET).into());
    };
    let mut map = SavedMap::new(
        Size::new(width, height),
        [json.tilewidth, json.tileheight],
        json.orientation,
    )?;
    map.render_order = json.renderorder.unwrap_or_default();
    map.background = json.backgroundcolor.as_deref().and_then(parse_rgb);
    for_each(json.tilesets, |json| map.add_tileset(listed(json)?))?;
    list_layers(json.layers, &Group::default(), &mut map)?;
    Ok(map)
}

fn list_layers<'a>(layers: Array<'a>, group: &Group, map: &mut SavedMap<'a>) -> Result<()> {
    for_each(layers, |raw: &'a RawValue| {
        let layer: JsonLayer = parse(raw.get())?;
        let style = Style {
            offset: map.offset([layer.x, layer.y], [layer.offsetx, layer.offsety]),
            is_visible: layer.visible.unwrap_or(true),
            opacity: layer.opacity.unwrap_or(1.0),
            parallax: [layer.parallaxx, layer.parallaxy].map(|speed| speed.unwrap_or(1.0)),
            is_blended: layer.mode.is_some_and(|mode| mode != "normal"),
            ..Style::default()
        };
        let style = style.tinted(layer.tintcolor.as_deref());
        map.images.extend(layer.image);
        let kind = match &*layer.r#type {
            "tilelayer" => Kind::Tiles,
            "objectgroup" => Kind::Objects,
            "imagelayer" => Kind::Image,
            "group" => {
                return list_layers(layer.layers, &group.enter(&layer.name, style)?, map);
            }
            other => {
                return Err(
                    Cause::damaged(format_args!("the layer type \"{other}\" is unknown")).into(),
                );
            }
        };
        map.layers.add(group, &layer.name, kind, style, raw.get())
    })
}

pub(super) fn paint(layer: &str, canvas: &mut Canvas) -> Result<()> {
    let layer: JsonLayer = parse(layer)?;
    let fill = |data: &RawValue, mut block: Block| {
        if data.get().starts_with('"') {
            block.push_base64(&parse::<Text>(data.get())?.0, &layer.compression)?;
        } else {
            for_each(Some(data), |gid| block.push(gid))?;
        }
        block.finish()
    };
    if let Some(data) = layer.data {
        fill(data, canvas.whole(layer.width, layer.height)?)?;
    }
    for_each(layer.chunks, |chunk: JsonChunk| {
        fill(
            chunk.data,
            canvas.chunk(chunk.x, chunk.y, Size::new(chunk.width, chunk.height))?,
        )
    })
}

pub(super) fn tileset(text: &str, tally: &mut Tally) -> Result<Tileset> {
    let json: JsonTileset = parse(text)?;
    let tile_size = [json.tilewidth, json.tileheight];
    let mut tiles = Vec::new();
    let mut details = BTreeMap::new();
    for_each(json.tiles, |tile: JsonThing| {
        tally.count_thing()?;
        tiles.push((tile.id, tile.properties(tally)?));
        details.insert(tile.id, tile.details(tile_size)?);
        Ok(())
    })?;
    Ok(Tileset {
        tile_size,
        margin: json.margin.max(0) as usize,
        spacing: json.spacing.max(0) as usize,
        offset: [json.tileoffset.x, json.tileoffset.y],
        transparent_colour: parse_rgb(&json.transparentcolor),
        keeps_aspect: json.fillmode == KEEP_ASPECT,
        details: details.into(),
        alignment: json.objectalignment.into(),
        ..Tileset::new(json.image.as_deref(), tiles)
    })
}

pub(super) fn objects(layer: &str, tally: &mut Tally) -> Result<Vec<Drawn>> {
    let mut objects = Vec::new();
    for_each(parse::<JsonLayer>(layer)?.objects, |object: JsonThing| {
        objects.push(object.drawn(tally)?);
        Ok(())
    })?;
    Ok(objects)
}

pub(super) fn template<'a>(text: &'a str, tally: &mut Tally) -> Result<Template<'a>> {
    let json: JsonTemplate = parse_file(text)?;
    Ok(Template {
        object: json.object.drawn(tally)?,
        tileset: json.tileset.map(listed).transpose()?,
    })
}

/// A list of names and values: custom properties, or the members of a class.
pub(super) fn values(list: Array, tally: &mut Tally) -> Result<Vec<(String, Value)>> {
    let mut values = Vec::new();
    for_each(list, |property: JsonProperty| {
        tally.count_detail()?;
        if let Some(json) = property.value {
            values.push((property.name, value(json)?));
        }
        Ok(())
    })?;
    Ok(values)
}

fn listed(json: &RawValue) -> Result<Listed<'_>> {
    let tileset: JsonTileset = parse(json.get())?;
    Ok(Listed {
        first_gid: tileset.firstgid,
        name: tileset.name,
        source: tileset.source,
        text: json.get(),
    })
}

impl JsonThing<'_> {
    fn properties(&self, tally: &mut Tally) -> Result<Properties> {
        let class = self.class.as_ref().unwrap_or(&self.r#type);
        Ok(Properties::new(class, values(self.properties, tally)?))
    }

    fn details(self, tile_size: [usize; 2]) -> Result<TileDetails> {
        let mut details = TileDetails {
            image: self.image,
            size: [
                self.width.or(self.imagewidth),
                self.height.or(self.imageheight),
            ],
            ..TileDetails::default()
        };
        for_each(self.animation, |IgnoredAny| {
            details.is_animated = true;
            Ok(())
        })?;
        let shapes = self.objectgroup.and_then(|group| group.objects);
        for_each(shapes, |shape: JsonThing| {
            let is_rectangle = !shape.ellipse && !shape.capsule && shape.polygon.is_none();
            let [width, height] = [shape.width, shape.height].map(Option::unwrap_or_default);
            let rectangle = is_rectangle.then_some([shape.x, shape.y, width, height]);
            details.add_shape(rectangle, tile_size);
            Ok(())
        })?;
        Ok(details)
    }

    fn drawn(self, tally: &mut Tally) -> Result<Drawn> {
        tally.count_thing()?;
        let mut points = Vec::new();
        for_each(self.polygon, |JsonPoint { x, y }| {
            points.push([x, y]);
            tally.count_detail()
        })?;
        Ok(Drawn {
            properties: self.properties(tally)?,
            id: self.id,
            name: self.name,
            template: self.template,
            gid: self.gid,
            position: [self.x, self.y],
            size: [self.width, self.height],
            rotation: self.rotation,
            points,
            is_visible: self.visible,
            opacity: self.opacity,
            is_text: self.text.is_some(),
        })
    }
}
