//! A map's objects, as `spawn.s` reads them.

use std::collections::BTreeSet;
use std::path::Path;

use super::listing::{Listing, identifier};
use crate::level::{Object, Size};
use crate::project::options::{MOST_FIELDS, Options};
use crate::project::{Error, Result};

/// Places that no camera reaches, for the two objects that end a list.
const BEFORE_THE_MAP: i32 = -0x1000;
const AFTER_THE_MAP: i32 = 0x5000;

/// `START_MARGIN` of `spawn.s`: how far before the screen an object may be, and still start.
const START_MARGIN: i32 = 32;
const FLIP_H: u8 = 0x40;
const FLIP_V: u8 = 0x80;

/// The classes of all of a project's objects, as identifiers. A kind is a place here, from 1.
pub(super) struct Kinds(Vec<String>);

impl Kinds {
    pub(super) fn new<'a>(options: &Options, objects: impl Iterator<Item = &'a Object>) -> Self {
        let found: BTreeSet<_> = objects.map(|object| identifier(&object.class)).collect();
        let mut kinds = Vec::new();
        for kind in options
            .kinds
            .iter()
            .map(|kind| identifier(kind))
            .chain(found)
        {
            if !kinds.contains(&kind) && kinds.len() < u8::MAX.into() {
                kinds.push(kind);
            }
        }
        Self(kinds)
    }

    pub(super) fn list(&self, options: &Options, listing: &mut Listing) {
        for (number, kind) in (1..).zip(&self.0) {
            listing.constant(&format!("kind_{kind}"), number);
        }
        for (number, field) in options.fields.iter().enumerate() {
            listing.constant(&format!("field_{}", identifier(field)), number);
        }
    }

    /// The bytes of `objects`, which are in the camera's order. Their marks are their places there.
    pub(super) fn table(
        &self,
        file: &Path,
        size: Size,
        objects: &[Object],
        options: &Options,
    ) -> Result<Vec<u8>> {
        let end = |place| record([place; 2], 0, [0; MOST_FIELDS], [0; 4]);
        let mut table = end(BEFORE_THE_MAP);
        for (mark, object) in objects.iter().enumerate() {
            let bytes = self.bytes(object, mark, size, options).map_err(|problem| {
                let Object { class, x, y, .. } = object;
                Error::unsuited(file, format!("the {class} at {x},{y}: {problem}"))
            });
            table.extend(bytes?);
        }
        table.extend(end(AFTER_THE_MAP));
        Ok(table)
    }

    fn bytes(
        &self,
        object: &Object,
        mark: usize,
        map: Size,
        options: &Options,
    ) -> Result<Vec<u8>, String> {
        // It may hang over the top or left edge.
        let is_within = |place: i32, length: i32, cells: usize| {
            place < 16 * cells as i32 && place >= (1 - length).clamp(-START_MARGIN, 0)
        };
        if !is_within(object.x, object.width, map.width)
            || !is_within(object.y, object.height, map.height)
        {
            return Err(format!(
                "it is outside the map, or over {START_MARGIN} pixels past its top or left edge"
            ));
        }
        // A point has no size.
        let side =
            |pixels: i32| u8::try_from(pixels.max(1)).map_err(|_| "no side may be over 255 pixels");
        let class = identifier(&object.class);
        let kind = self.0.iter().position(|kind| *kind == class);
        let kind = kind.ok_or("a game may have 255 classes")? as u8 + 1;

        let mut fields = [0; MOST_FIELDS];
        for (field, name) in fields.iter_mut().zip(&options.fields) {
            *field = super::number(&object.properties, name, -128..=255)?.unwrap_or(0) as u8;
        }
        let [across, down] = object.flips.map(u8::from);
        let flags = (across * FLIP_H) | (down * FLIP_V);
        let rest = [kind, flags, side(object.width)?, side(object.height)?];
        Ok(record([object.x, object.y], mark, fields, rest))
    }
}

/// An `Object` of `scroll.inc`.
fn record([x, y]: [i32; 2], mark: usize, fields: [u8; MOST_FIELDS], rest: [u8; 4]) -> Vec<u8> {
    let words = [x as u16, y as u16, mark as u16].map(u16::to_le_bytes);
    [words.as_flattened(), &fields, &rest].concat()
}
