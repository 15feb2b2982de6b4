//! Tiled's maps, tilesets and templates, in XML and in JSON.
//!
//! Both readers list the layers and tilesets without decoding them, so memory goes only to the one
//! layer that is chosen.

mod canvas;
mod cursor;
mod json;
mod linked;
mod objects;
mod project;
mod saved;
mod xml;

use std::cell::RefCell;
use std::path::Path;

use super::context::Context;
use super::error::{excerpt, listing};
use super::grid::{EMPTY, Grid, Origin};
use super::input::Syntax;
use super::layers::{Layer, Layers};
use super::map::{self, Painted};
use super::{Cause, Classes, Note, Object, Result, Size, Tileset};
use canvas::Canvas;
use linked::LinkedFiles;
use saved::SavedMap;

pub(super) struct Map<'a> {
    is_xml: bool,
    saved: SavedMap<'a>,
    linked: RefCell<LinkedFiles>,
}

/// Reads a tileset that is given in place of a map's own.
pub(super) fn open_tileset(file: &Path, context: &mut Context) -> Result<Tileset> {
    LinkedFiles::default().tileset_file(file, context)
}

impl<'a> Map<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self> {
        let is_xml = Syntax::of(text) == Syntax::Xml;
        let mut saved = if is_xml { xml::map } else { json::map }(text)?;
        saved.tilesets.sort_by_key(|tileset| tileset.first_gid);
        Ok(Self {
            is_xml,
            saved,
            linked: RefCell::default(),
        })
    }

    fn note_orientation(&self, context: &mut Context) {
        let note = self.saved.orientation.as_deref().map(excerpt);
        context.notes.extend(note.map(Note::Orientation));
    }
}

impl map::Map for Map<'_> {
    fn level(&self) -> Option<&str> {
        None
    }

    fn layers(&self) -> &Layers<'_> {
        &self.saved.layers
    }

    fn sizes(&self, _: &Layer) -> Result<(Size, Size)> {
        Ok((self.saved.size, self.saved.cell))
    }

    fn cells(&self, layer: &Layer, context: &mut Context) -> Result<Painted> {
        let mut canvas = Canvas::new(self.saved.size);
        let paint = if self.is_xml { xml::paint } else { json::paint };
        paint(layer.text, &mut canvas)?;
        self.note_orientation(context);

        let options = context.options;
        let mut cells = canvas.into_gids();
        let tilesets = self.saved.owners(&cells)?;
        let each_tile_has_a_byte =
            matches!(options.classes, Classes::Property(_)) && options.tileset.is_none();
        let (is_global, first_gid) = match tilesets[..] {
            _ if options.global_ids => (true, 1),
            [] => (true, 1),
            [only] => (false, self.saved.tilesets[only].first_gid),
            _ if each_tile_has_a_byte => (true, 1),
            _ => {
                let used = tilesets.iter().map(|&number| &self.saved.tilesets[number]);
                let names = used.map(|set| excerpt(set.source.as_ref().unwrap_or(&set.name)));
                return Err(Cause::SeveralTilesets(listing(names)).into());
            }
        };
        for cell in &mut cells {
            *cell = if *cell == 0 { EMPTY } else { *cell - first_gid };
        }
        let grid = Grid {
            size: self.saved.size,
            cells,
            origin: Origin::Map,
        };
        Ok(Painted {
            grid,
            tilesets,
            is_global,
        })
    }

    fn objects(&self, layer: &Layer, context: &mut Context) -> Result<Vec<Object>> {
        self.note_orientation(context);
        let read = if self.is_xml {
            xml::objects
        } else {
            json::objects
        };
        let drawn = read(layer.text, &mut context.tally)?.into_iter();
        let linked = &mut self.linked.borrow_mut();
        drawn
            .map(|drawn| objects::complete(drawn, layer, &self.saved, linked, context))
            .collect()
    }

    fn tilesets(&self) -> Vec<usize> {
        (0..self.saved.tilesets.len()).collect()
    }

    fn tileset(&self, number: usize, context: &mut Context) -> Result<Tileset> {
        let listed = &self.saved.tilesets[number];
        self.linked
            .borrow_mut()
            .tileset(listed, context.file, context)
    }
}
