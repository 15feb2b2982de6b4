//! `.tmx` and `.tsx`.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::canvas::{Block, Canvas};
use super::layers::{Group, Kind};
use super::{IS_A_TILESET, Map, Tileset};
use crate::level::{Cause, Error, Place, Result, Size};

pub(super) fn map(text: &str) -> Result<Map<'_>> {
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
    let mut map = Map::new(root.size()?, root.text("orientation")?.map(String::from))?;
    list_parts(&mut xml, &Group::default(), &mut map)?;
    if xml.child()?.is_some() {
        return Err(xml.damaged("something follows the end of the map"));
    }
    Ok(map)
}

fn list_parts<'a>(xml: &mut Cursor<'a>, group: &Group, map: &mut Map<'a>) -> Result<()> {
    while let Some(element) = xml.child()? {
        let name = element.text("name")?.unwrap_or_default();
        let kind = match element.name() {
            "layer" => Kind::Tiles,
            "objectgroup" => Kind::Objects,
            "imagelayer" => Kind::Image,
            "group" => {
                list_parts(xml, &group.enter(&name, element.is_offset()?)?, map)?;
                continue;
            }
            "tileset" => {
                map.add_tileset(Tileset {
                    first_gid: element.required("firstgid")?,
                    name: name.into(),
                    source: element.text("source")?.map(String::from),
                    text: xml.skip(&element)?,
                })?;
                continue;
            }
            _ => {
                xml.skip(&element)?;
                continue;
            }
        };
        map.layers.add(
            group,
            &name,
            kind,
            element.is_offset()?,
            xml.skip(&element)?,
        )?;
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

/// Reports each tile that has the property `name`, and its value.
pub(super) fn property(
    tileset: &str,
    name: &str,
    found: &mut dyn FnMut(u32, &str) -> Result<()>,
) -> Result<()> {
    let mut xml = Cursor::new(tileset);
    xml.root()?;
    xml.each("tile", |xml, tile| {
        xml.each("properties", |xml, _| {
            xml.each("property", |xml, property| {
                if property.text("name")?.as_deref() != Some(name) {
                    return xml.skip(property).map(drop);
                }
                found(tile.required("id")?, &property_value(xml, property)?)
            })
        })
    })
}

/// Leaves a property. Its value is in an attribute or in the element, or else is its type's default.
fn property_value(xml: &mut Cursor, property: &Element) -> Result<String> {
    let kind = property.text("type")?;
    if kind.as_deref() == Some("class") {
        return Ok(xml.skip(property)?.into());
    }
    let content = xml.content()?;
    Ok(match (property.text("value")?, kind.as_deref()) {
        (Some(value), _) => value.into(),
        (None, Some("bool" | "int" | "float")) if content.trim().is_empty() => "0".into(),
        (None, _) => content.into(),
    })
}

/// A position in a tree of elements. It builds no tree, so a large map costs no more than its text.
#[derive(Clone)]
struct Cursor<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    depth: usize,
}

impl<'a> Cursor<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self {
            text,
            reader,
            depth: 0,
        }
    }

    fn position(&self) -> usize {
        self.reader.buffer_position() as usize
    }

    fn damaged(&self, why: impl std::fmt::Display) -> Error {
        let line = 1 + self
            .text
            .bytes()
            .take(self.position())
            .filter(|&byte| byte == b'\n')
            .count();
        Cause::damaged(why).at(Place::Line(line))
    }

    fn event(&mut self) -> Result<Event<'a>> {
        const MAX_DEPTH: usize = 256;
        let event = self
            .reader
            .read_event()
            .map_err(|error| self.damaged(error))?;
        match event {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(Cause::TooComplex {
                    what: "levels of elements",
                    limit: MAX_DEPTH,
                }
                .into());
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth -= 1,
            Event::Eof if self.depth > 0 => return Err(self.damaged("it is cut short")),
            _ => {}
        }
        Ok(event)
    }

    fn root(&mut self) -> Result<Element<'a>> {
        self.child()?
            .ok_or_else(|| self.damaged("it holds no map or tileset"))
    }

    /// Enters the next child, or leaves the current element if it has no more.
    fn child(&mut self) -> Result<Option<Element<'a>>> {
        loop {
            let start = self.position();
            match self.event()? {
                Event::Start(tag) => return Ok(Some(Element { tag, start })),
                Event::End(_) | Event::Eof => return Ok(None),
                _ => {}
            }
        }
    }

    /// Leaves the element that was just entered, and returns its whole text.
    fn skip(&mut self, element: &Element) -> Result<&'a str> {
        let depth = self.depth;
        while self.depth >= depth {
            self.event()?;
        }
        Ok(self
            .text
            .get(element.start..self.position())
            .unwrap_or_default())
    }

    /// Enters each child called `name` for `visit`, which must leave it.
    fn each(
        &mut self,
        name: &str,
        mut visit: impl FnMut(&mut Self, &Element) -> Result<()>,
    ) -> Result<()> {
        while let Some(element) = self.child()? {
            if element.name() == name {
                visit(self, &element)?;
            } else {
                self.skip(&element)?;
            }
        }
        Ok(())
    }

    /// Leaves the current element, and returns the text in it.
    fn content(&mut self) -> Result<Cow<'a, str>> {
        let mut content = Cow::from("");
        loop {
            match self.event()? {
                Event::Text(text) => content += text.into_inner(),
                Event::CData(text) => content += text.into_inner(),
                Event::GeneralRef(name) => {
                    content
                        .to_mut()
                        .push(name.resolve_char_ref().ok().flatten().unwrap_or('&'));
                }
                Event::Start(_) => {
                    return Err(Cause::damaged("the layer's data has an element in it").into());
                }
                Event::End(_) | Event::Eof => return Ok(content),
                _ => {}
            }
        }
    }

    /// An infinite map's data is chunks, or nothing at all if it is unpainted.
    fn holds_only_chunks(mut self) -> bool {
        loop {
            match self.event() {
                Ok(Event::Start(tag)) => return tag.name().0 == "chunk",
                Ok(Event::End(_)) => return true,
                Ok(Event::Text(text)) if text.trim().is_empty() => {}
                Ok(Event::Comment(_)) => {}
                _ => return false,
            }
        }
    }
}

struct Element<'a> {
    tag: BytesStart<'a>,
    start: usize,
}

impl Element<'_> {
    fn name(&self) -> &str {
        self.tag.name().0
    }

    fn text(&self, key: &str) -> Result<Option<Cow<'_, str>>> {
        let attribute = self.tag.try_get_attribute(key).map_err(Cause::damaged)?;
        let value = attribute.map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0));
        Ok(value.transpose().map_err(Cause::damaged)?)
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let parse = |text: Cow<str>| {
            let bad =
                |_| Cause::damaged(format_args!("<{}> has {key}=\"{text}\"", self.name())).into();
            text.trim().parse().map_err(bad)
        };
        self.text(key)?.map(parse).transpose()
    }

    fn required<T: FromStr>(&self, key: &str) -> Result<T> {
        let missing = || Cause::damaged(format_args!("<{}> has no {key}", self.name())).into();
        self.number(key)?.ok_or_else(missing)
    }

    fn size(&self) -> Result<Size> {
        Ok(Size::new(self.required("width")?, self.required("height")?))
    }

    fn is_offset(&self) -> Result<bool> {
        ["offsetx", "offsety", "x", "y"]
            .iter()
            .try_fold(false, |is_offset, key| {
                Ok(is_offset || self.number::<f64>(key)?.is_some_and(|offset| offset != 0.0))
            })
    }
}
