//! `.tmx`, `.tsx` and `.tx`.

use std::collections::BTreeMap;

use super::canvas::{Block, Canvas};
use super::cursor::{Cursor, Element};
use super::saved::{Drawn, IS_A_TILESET, KEEP_ASPECT, Listed, SavedMap, Template};
use crate::level::context::Tally;
use crate::level::layers::{Group, Kind};
use crate::level::style::{Style, parse_rgb};
use crate::level::{Cause, Error, Properties, Result, TileDetails, Tileset, Value};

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
    map.render_order = root.text("renderorder")?.unwrap_or_default().into();
    map.background = root.text("backgroundcolor")?.as_deref().and_then(parse_rgb);
    list_parts(&mut xml, &Group::default(), &mut map)?;
    if xml.child()?.is_some() {
        return Err(xml.damaged("something follows the end of the map"));
    }
    Ok(map)
}

fn list_parts<'a>(xml: &mut Cursor<'a>, group: &Group, map: &mut SavedMap<'a>) -> Result<()> {
    while let Some(element) = xml.child()? {
        let name = element.text("name")?.unwrap_or_default();
        let style = style(&element, map)?;
        let kind = match element.name() {
            "layer" => Kind::Tiles,
            "objectgroup" => Kind::Objects,
            "imagelayer" => {
                xml.clone().each("image", |xml, image| {
                    map.images.extend(image.text("source")?.map(String::from));
                    xml.skip(image).map(drop)
                })?;
                Kind::Image
            }
            "group" => {
                list_parts(xml, &group.enter(&name, style)?, map)?;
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
            .add(group, &name, kind, style, xml.skip(&element)?)?;
    }
    Ok(())
}

fn style(layer: &Element, map: &SavedMap) -> Result<Style> {
    let style = Style {
        offset: map.offset(
            pair(layer, ["x", "y"])?,
            pair(layer, ["offsetx", "offsety"])?,
        ),
        is_visible: is_visible(layer)?.unwrap_or(true),
        opacity: layer.number("opacity")?.unwrap_or(1.0),
        parallax: [layer.number("parallaxx")?, layer.number("parallaxy")?]
            .map(|speed| speed.unwrap_or(1.0)),
        is_blended: layer.text("mode")?.is_some_and(|mode| mode != "normal"),
        ..Style::default()
    };
    Ok(style.tinted(layer.text("tintcolor")?.as_deref()))
}

fn is_visible(element: &Element) -> Result<Option<bool>> {
    Ok(element.text("visible")?.map(|flag| flag.trim() != "0"))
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
    let size = [root.number("tilewidth")?, root.number("tileheight")?];
    let [margin, spacing] = pair(&root, ["margin", "spacing"])?.map(|pixels| pixels as usize);
    let mut tileset = Tileset {
        tile_size: size.map(Option::unwrap_or_default),
        margin,
        spacing,
        alignment: root.text("objectalignment")?.unwrap_or_default().into(),
        keeps_aspect: root.text("fillmode")?.as_deref() == Some(KEEP_ASPECT),
        ..Tileset::default()
    };
    let mut tiles = BTreeMap::new();
    let mut all_details = BTreeMap::new();
    while let Some(element) = xml.child()? {
        match element.name() {
            "tile" => {
                let id = element.required("id")?;
                let (properties, details) = tile(&mut xml, &element, tileset.tile_size, tally)?;
                tiles.insert(id, properties);
                all_details.insert(id, details);
                continue;
            }
            "image" => {
                tileset.image = element.text("source")?.map(|source| (&*source).into());
                tileset.transparent_colour = element.text("trans")?.as_deref().and_then(parse_rgb);
            }
            "tileoffset" => tileset.offset = pair(&element, ["x", "y"])?,
            _ => {}
        }
        xml.skip(&element)?;
    }
    tileset.tiles = tiles.into();
    tileset.details = all_details.into();
    Ok(tileset)
}

/// Leaves a tile of a tileset.
fn tile(
    xml: &mut Cursor,
    element: &Element,
    tile_size: [usize; 2],
    tally: &mut Tally,
) -> Result<(Properties, TileDetails)> {
    tally.count_thing()?;
    let mut properties = Vec::new();
    let mut details = TileDetails::default();
    while let Some(child) = xml.child()? {
        match child.name() {
            "properties" => properties.extend(values(xml, "value", tally)?),
            "animation" => xml.each("frame", |xml, frame| {
                details.is_animated = true;
                xml.skip(frame).map(drop)
            })?,
            "objectgroup" => xml.each("object", |xml, shape| {
                let [x, y] = pair(shape, ["x", "y"])?;
                let [width, height] = pair(shape, ["width", "height"])?;
                let mut rectangle = Some([x, y, width, height]);
                while let Some(part) = xml.child()? {
                    rectangle = rectangle.filter(|_| part.name() == "properties");
                    xml.skip(&part)?;
                }
                details.add_shape(rectangle, tile_size);
                Ok(())
            })?,
            "image" => {
                details.image = child.text("source")?.map(String::from);
                // The tile may be a part of its picture.
                let side = |key| Ok::<_, Error>(element.number(key)?.or(child.number(key)?));
                details.size = [side("width")?, side("height")?];
                xml.skip(&child)?;
            }
            _ => drop(xml.skip(&child)?),
        }
    }
    Ok((with_class(element, properties)?, details))
}

pub(super) fn objects(layer: &str, tally: &mut Tally) -> Result<Vec<Drawn>> {
    let mut xml = Cursor::new(layer);
    let mut objects = Vec::new();
    xml.root()?;
    xml.each("object", |xml, element| {
        objects.push(object(xml, element, tally)?);
        Ok(())
    })?;
    Ok(objects)
}

pub(super) fn template<'a>(text: &'a str, tally: &mut Tally) -> Result<Template<'a>> {
    let mut xml = Cursor::new(text);
    let mut tileset = None;
    let mut drawn = None;
    xml.root()?;
    while let Some(element) = xml.child()? {
        match element.name() {
            "tileset" => tileset = Some(listed(&mut xml, &element)?),
            "object" => drawn = Some(object(&mut xml, &element, tally)?),
            _ => drop(xml.skip(&element)?),
        }
    }
    let object = drawn.ok_or_else(|| Cause::damaged("the template holds no object"))?;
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

/// Leaves an object.
fn object(xml: &mut Cursor, element: &Element, tally: &mut Tally) -> Result<Drawn> {
    tally.count_thing()?;
    let mut properties = Vec::new();
    let mut points = Vec::new();
    let mut is_text = false;
    while let Some(child) = xml.child()? {
        is_text |= child.name() == "text";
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
    Ok(Drawn {
        id: element.number("id")?.unwrap_or(0),
        name: element.text("name")?.map(String::from),
        template: element.text("template")?.map(String::from),
        gid: element.number("gid")?,
        position: pair(element, ["x", "y"])?,
        size: [element.number("width")?, element.number("height")?],
        rotation: element.number("rotation")?,
        points,
        is_visible: is_visible(element)?,
        opacity: element.number("opacity")?,
        is_text,
        properties: with_class(element, properties)?,
    })
}

fn with_class(element: &Element, values: Vec<(String, Value)>) -> Result<Properties> {
    let class = element.text("class")?.or(element.text("type")?);
    Ok(Properties::new(&class.unwrap_or_default(), values))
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
