//! `.tmx`, `.tsx` and `.tx`.

use super::canvas::{Block, Canvas};
use super::cursor::{Cursor, Element};
use super::saved::{Drawn, IS_A_TILESET, Listed, SavedMap, Template};
use crate::level::context::Tally;
use crate::level::layers::{Group, Kind};
use crate::level::{Cause, Properties, Result, Tileset, Value};

pub(super) fn map(text: &str) -> Result<SavedMap<'_>> {
    let mut xml = Cursor::new(text);
    let root = xml.root()?;
    match root.name() {
        "map" => {}
        "tileset" => return Err(IS_A_TILESET.into()),
        _ => {
            let what = "XML, but not a whole Tiled map";
            let advice = "give the .tmx itself, or only the numbers of its layer with --gids";
            return Err(Cause::WrongKindOfFile { what, advice }.into());
        }
    }
    let cell = [root.number("tilewidth")?, root.number("tileheight")?];
    let mut map = SavedMap::new(
        root.size()?,
        cell,
        root.text("orientation")?.map(String::from),
    )?;
    list_parts(&mut xml, &Group::default(), &mut map)?;
    if xml.child()?.is_some() {
        return Err(xml.damaged("something follows the end of the map"));
    }
    Ok(map)
}

fn list_parts<'a>(xml: &mut Cursor<'a>, group: &Group, map: &mut SavedMap<'a>) -> Result<()> {
    while let Some(element) = xml.child()? {
        let name = element.text("name")?.unwrap_or_default();
        let offset = map.offset(
            pair(&element, ["x", "y"])?,
            pair(&element, ["offsetx", "offsety"])?,
        );
        let kind = match element.name() {
            "layer" => Kind::Tiles,
            "objectgroup" => Kind::Objects,
            "imagelayer" => Kind::Image,
            "group" => {
                list_parts(xml, &group.enter(&name, offset)?, map)?;
                continue;
            }
            "tileset" => {
                map.add_tileset(listed(xml, &element)?)?;
                continue;
            }
            _ => {
                xml.skip(&element)?;
                continue;
            }
        };
        map.layers
            .add(group, &name, kind, offset, xml.skip(&element)?)?;
    }
    Ok(())
}

pub(super) fn paint(layer: &str, canvas: &mut Canvas) -> Result<()> {
    let mut xml = Cursor::new(layer);
    let layer = xml.root()?;
    xml.each("data", |xml, data| {
        let encoding = data.text("encoding")?.unwrap_or_default();
        let compression = data.text("compression")?.unwrap_or_default();
        let fill = |xml: &mut Cursor, mut block: Block| {
            match &*encoding {
                "" => xml.each("tile", |xml, tile| {
                    xml.skip(tile)?;
                    block.push(tile.number("gid")?.unwrap_or(0))
                })?,
                "csv" => block.push_csv(&xml.content()?)?,
                "base64" => block.push_base64(&xml.content()?, &compression)?,
                other => {
                    return Err(Cause::damaged(format_args!(
                        "the encoding \"{other}\" is unknown"
                    ))
                    .into());
                }
            }
            block.finish()
        };
        if xml.clone().holds_only_chunks() {
            xml.each("chunk", |xml, chunk| {
                fill(
                    xml,
                    canvas.chunk(chunk.required("x")?, chunk.required("y")?, chunk.size()?)?,
                )
            })
        } else {
            fill(
                xml,
                canvas.whole(layer.number("width")?, layer.number("height")?)?,
            )
        }
    })
}

pub(super) fn tileset(text: &str, tally: &mut Tally) -> Result<Tileset> {
    let mut xml = Cursor::new(text);
    let root = xml.root()?;
    let (mut image, mut tiles) = (None, Vec::new());
    while let Some(element) = xml.child()? {
        if element.name() == "tile" {
            let tile = thing(&mut xml, &element, tally)?;
            tiles.push((element.required("id")?, tile.properties));
            continue;
        }
        if element.name() == "image" {
            image = element.text("source")?.map(String::from);
        }
        xml.skip(&element)?;
    }
    let size = [root.number("tilewidth")?, root.number("tileheight")?];
    Ok(Tileset {
        tile_size: size.map(Option::unwrap_or_default),
        has_gaps: pair(&root, ["margin", "spacing"])?
            .iter()
            .any(|&gap| gap != 0.0),
        alignment: root.text("objectalignment")?.unwrap_or_default().into(),
        ..Tileset::new(image.as_deref(), tiles)
    })
}

pub(super) fn objects(layer: &str, tally: &mut Tally) -> Result<Vec<Drawn>> {
    let mut xml = Cursor::new(layer);
    let mut objects = Vec::new();
    xml.root()?;
    xml.each("object", |xml, object| {
        objects.push(thing(xml, object, tally)?);
        Ok(())
    })?;
    Ok(objects)
}

pub(super) fn template<'a>(text: &'a str, tally: &mut Tally) -> Result<Template<'a>> {
    let mut xml = Cursor::new(text);
    let (mut tileset, mut object) = (None, None);
    xml.root()?;
    while let Some(element) = xml.child()? {
        match element.name() {
            "tileset" => tileset = Some(listed(&mut xml, &element)?),
            "object" => object = Some(thing(&mut xml, &element, tally)?),
            _ => drop(xml.skip(&element)?),
        }
    }
    let object = object.ok_or_else(|| Cause::damaged("the template holds no object"))?;
    Ok(Template { object, tileset })
}

/// The classes of an `objecttypes.xml`, where Tiled kept them before 1.9.
pub(super) fn object_types(
    text: &str,
    tally: &mut Tally,
    mut found: impl FnMut(String, Vec<(String, Value)>),
) -> Result<()> {
    let mut xml = Cursor::new(text);
    xml.root()?;
    xml.each("objecttype", |xml, class| {
        tally.count_thing()?;
        found(class.required("name")?, values(xml, "default", tally)?);
        Ok(())
    })
}

fn listed<'a>(xml: &mut Cursor<'a>, element: &Element) -> Result<Listed<'a>> {
    Ok(Listed {
        first_gid: element.required("firstgid")?,
        name: element.text("name")?.unwrap_or_default().into(),
        source: element.text("source")?.map(String::from),
        text: xml.skip(element)?,
    })
}

/// Leaves an object, or a tile of a tileset.
fn thing(xml: &mut Cursor, element: &Element, tally: &mut Tally) -> Result<Drawn> {
    tally.count_thing()?;
    let (mut properties, mut points) = (Vec::new(), Vec::new());
    while let Some(child) = xml.child()? {
        if child.name() == "properties" {
            properties.extend(values(xml, "value", tally)?);
            continue;
        }
        for point in child.text("points")?.unwrap_or_default().split_whitespace() {
            tally.count_detail()?;
            let pair = point.split_once(',');
            let pair = pair.and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
            points.push(pair.ok_or_else(|| Cause::damaged(format!("{point} is no point")))?);
        }
        xml.skip(&child)?;
    }
    let class = element.text("class")?.or(element.text("type")?);
    Ok(Drawn {
        id: element.number("id")?.unwrap_or(0),
        name: element.text("name")?.map(String::from),
        template: element.text("template")?.map(String::from),
        gid: element.number("gid")?,
        position: pair(element, ["x", "y"])?,
        size: [element.number("width")?, element.number("height")?],
        rotation: element.number("rotation")?,
        points,
        properties: Properties::new(&class.unwrap_or_default(), properties),
    })
}

fn pair(element: &Element, [x, y]: [&str; 2]) -> Result<[f64; 2]> {
    Ok([element.number(x)?, element.number(y)?].map(Option::unwrap_or_default))
}

/// Leaves a list of properties, whose values are in the attribute `key`.
fn values(xml: &mut Cursor, key: &str, tally: &mut Tally) -> Result<Vec<(String, Value)>> {
    let mut values = Vec::new();
    xml.each("property", |xml, property| {
        tally.count_detail()?;
        let name = property.text("name")?.unwrap_or_default().into();
        values.push((name, value(xml, property, key)?));
        Ok(())
    })?;
    Ok(values)
}

/// Leaves a property. Its value is in an attribute or in the element, or else is its type's default.
fn value(xml: &mut Cursor, property: &Element, key: &str) -> Result<Value> {
    let kind = property.text("type")?.unwrap_or_default();
    if matches!(&*kind, "class" | "list") {
        xml.skip(property)?;
        return Ok(Value::Other(format!("a {kind}")));
    }
    let content = xml.content()?;
    let text = property.text(key)?.unwrap_or(content);
    let is_blank = text.trim().is_empty();
    let text = Value::Text(text.into());
    let number = if is_blank { Some(0) } else { text.number() };
    Ok(match (&*kind, number) {
        ("bool", Some(number)) => Value::Bool(number != 0),
        ("int" | "float" | "object", Some(number)) => Value::Int(number),
        ("bool" | "int" | "float" | "object", None) => Value::Other(text.to_string()),
        _ => text,
    })
}
