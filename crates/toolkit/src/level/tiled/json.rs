//! `.tmj` and `.tsj`.
//!
//! Arrays stay as text until they are walked, so a large map costs no more than its text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::canvas::{Block, Canvas};
use super::layers::{Group, Kind};
use super::{IS_A_TILESET, Map, Tileset};
use crate::level::{Cause, Error, Place, Result, Size};

type Array<'a> = Option<&'a RawValue>;

#[derive(Deserialize)]
struct JsonMap<'a> {
    width: Option<usize>,
    height: Option<usize>,
    orientation: Option<String>,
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
    compression: String,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(borrow)]
    chunks: Array<'a>,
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
    #[serde(borrow)]
    tiles: Array<'a>,
}

#[derive(Deserialize)]
struct JsonTile<'a> {
    id: u32,
    #[serde(borrow)]
    properties: Array<'a>,
}

#[derive(Deserialize)]
struct JsonProperty<'a> {
    name: String,
    #[serde(borrow)]
    value: &'a RawValue,
}

/// A string that is copied only if it has escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

pub(super) fn map(text: &str) -> Result<Map<'_>> {
    let json: JsonMap = serde_json::from_str(text)
        .map_err(|error| damaged(&error).at(Place::Line(error.line())))?;
    let (Some(width), Some(height), Some(_)) = (json.width, json.height, json.layers) else {
        let other = Cause::WrongKindOfFile {
            what: "JSON, but not a Tiled map with a width, height and layers",
            advice: "give a .tmj, or from LDtk the IntGrid CSV of its super simple export",
        };
        return Err(json.tilecount.map_or(other, |_| IS_A_TILESET).into());
    };
    let mut map = Map::new(Size::new(width, height), json.orientation)?;
    for_each(json.tilesets, |raw: &RawValue| {
        let JsonTileset {
            firstgid,
            name,
            source,
            ..
        } = parse(raw.get())?;
        map.add_tileset(Tileset {
            first_gid: firstgid,
            name,
            source,
            text: raw.get(),
        })
    })?;
    list_layers(json.layers, &Group::default(), &mut map)?;
    Ok(map)
}

fn list_layers<'a>(layers: Array<'a>, group: &Group, map: &mut Map<'a>) -> Result<()> {
    for_each(layers, |raw: &'a RawValue| {
        let layer: JsonLayer = parse(raw.get())?;
        let is_offset = [layer.x, layer.y, layer.offsetx, layer.offsety]
            .iter()
            .any(|&offset| offset != 0.0);
        let kind = match &*layer.r#type {
            "tilelayer" => Kind::Tiles,
            "objectgroup" => Kind::Objects,
            "imagelayer" => Kind::Image,
            "group" => {
                return list_layers(layer.layers, &group.enter(&layer.name, is_offset)?, map);
            }
            other => {
                return Err(
                    Cause::damaged(format_args!("the layer type \"{other}\" is unknown")).into(),
                );
            }
        };
        map.layers
            .add(group, &layer.name, kind, is_offset, raw.get())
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

/// Reports each tile that has the property `name`, and its value.
pub(super) fn property(
    tileset: &str,
    name: &str,
    found: &mut dyn FnMut(u32, &str) -> Result<()>,
) -> Result<()> {
    for_each(parse::<JsonTileset>(tileset)?.tiles, |tile: JsonTile| {
        for_each(tile.properties, |property: JsonProperty| {
            if property.name != name {
                return Ok(());
            }
            found(tile.id, property.value.get().trim_matches('"'))
        })
    })
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| damaged(&error).into())
}

/// Leaves out serde's line and column, which count from the part that was parsed.
fn damaged(error: &serde_json::Error) -> Cause {
    let message = error.to_string();
    Cause::damaged(
        message
            .rsplit_once(" at line ")
            .map_or(&*message, |(why, _)| why),
    )
}

/// Hands over an array's items one by one. A missing array has none.
fn for_each<'a, T: Deserialize<'a>>(
    array: Array<'a>,
    mut visit: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let Some(array) = array else { return Ok(()) };
    let mut refusal = None;
    let walked = array.deserialize_seq(Items {
        visit: &mut visit,
        refusal: &mut refusal,
    });
    walked.map_err(|error| refusal.unwrap_or_else(|| damaged(&error).into()))
}

struct Items<'v, T> {
    visit: &'v mut dyn FnMut(T) -> Result<()>,
    /// Carries `visit`'s error past serde, which has room only for its own.
    refusal: &'v mut Option<Error>,
}

impl<'a, T: Deserialize<'a>> Visitor<'a> for Items<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            if let Err(error) = (self.visit)(item) {
                *self.refusal = Some(error);
                return Err(de::Error::custom("refused"));
            }
        }
        Ok(())
    }
}
