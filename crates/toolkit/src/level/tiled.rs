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
use std::path::{Path, PathBuf};

use super::context::{Context, beside};
use super::error::{excerpt, listing};
use super::grid::{EMPTY, Grid, ID_MASK, Origin};
use super::input::Syntax;
use super::layers::{Layer, Layers};
use super::map::{self, Flips, Painted, PlacedTile};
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

    /// Each cell's global id with its flip bits, or 0 where it is empty.
    fn gids(&self, layer: &Layer, context: &mut Context) -> Result<Vec<u32>> {
        let mut canvas = Canvas::new(self.saved.size);
        let paint = if self.is_xml { xml::paint } else { json::paint };
        paint(layer.text, &mut canvas)?;
        if let Some(kind) = &self.saved.orientation {
            context.note_once(Note::Orientation(excerpt(kind)));
        }
        Ok(canvas.into_gids())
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
        let options = context.options;
        let mut cells = self.gids(layer, context)?;
        let first_flipped = (cells.iter()).position(|&gid| Flips::of_gid(gid) != Flips::default());
        for cell in &mut cells {
            *cell &= ID_MASK;
        }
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
            first_flipped,
        })
    }

    fn placed_tiles(
        &self,
        layer: &Layer,
        most: usize,
        context: &mut Context,
    ) -> Result<Vec<PlacedTile>> {
        let SavedMap {
            size,
            cell,
            render_order,
            ..
        } = &self.saved;
        let gids = self.gids(layer, context)?;
        let order = |count: usize, is_reversed: bool| {
            (0..count).map(move |at| if is_reversed { count - 1 - at } else { at })
        };
        let mut tiles = Vec::new();
        for y in order(size.height, render_order.ends_with("up")) {
            for x in order(size.width, render_order.starts_with("left")) {
                let gid = gids[y * size.width + x];
                if gid == 0 {
                    continue;
                }
                let tileset = self.saved.owner(gid & ID_MASK)?;
                let id = (gid & ID_MASK) - self.saved.tilesets[tileset].first_gid;
                let position = [x.saturating_mul(cell.width), y.saturating_mul(cell.height)];
                let tile = PlacedTile {
                    position: position.map(|pixels| pixels.try_into().unwrap_or(i32::MAX)),
                    flips: Flips::of_gid(gid),
                    ..PlacedTile::new(tileset, id)
                };
                tile.add_to(&mut tiles, most)?;
            }
        }
        Ok(tiles)
    }

    fn background(&self, _: &mut Context) -> Option<[u8; 3]> {
        self.saved.background
    }

    fn pictures(&self, context: &mut Context) -> Vec<PathBuf> {
        for number in 0..self.saved.tilesets.len() {
            // A tileset that nothing is painted from may be missing or damaged.
            let _ = self.tileset(number, context);
        }
        let of_layers = self.saved.images.iter();
        let mut pictures: Vec<_> = of_layers.map(|image| beside(context.file, image)).collect();
        pictures.extend(self.linked.borrow().pictures());
        pictures
    }

    fn objects(&self, layer: &Layer, context: &mut Context) -> Result<Vec<Object>> {
        // On the other grids, objects are placed in the pixels of the screen.
        if let Some(kind @ ("isometric" | "oblique")) = self.saved.orientation.as_deref() {
            context.note_once(Note::ObjectsProjected(kind.to_owned()));
        }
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
