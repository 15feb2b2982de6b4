//! From an object as Tiled saves it to the object as Tiled shows it.

use super::linked::LinkedFiles;
use super::project::Usage;
use super::saved::{Drawn, SavedMap};
use crate::level::context::{Context, beside};
use crate::level::grid::ID_MASK;
use crate::level::layers::Layer;
use crate::level::{Object, Result, Tileset};

pub(super) fn complete(
    mut drawn: Drawn,
    layer: &Layer,
    map: &SavedMap,
    linked: &mut LinkedFiles,
    context: &mut Context,
) -> Result<Object> {
    let mut tile = None;
    if let Some(gid) = drawn.gid.map(|gid| gid & ID_MASK).filter(|&gid| gid != 0) {
        let tileset = linked.tileset(&map.tilesets[map.owner(gid)?], context.file, context)?;
        tile = Some(Tile::new(gid, tileset, true));
    }
    if let Some(name) = &drawn.template {
        let file = beside(context.file, name);
        let template = linked.template(&file, context)?;
        let (pattern, tileset) = &*template;
        if let (None, Some(gid), Some(tileset)) = (&tile, pattern.gid, tileset) {
            tile =
                Some(Tile::new(gid & ID_MASK, tileset.clone(), false).in_map(map, linked, context));
        }
        drawn.inherit(pattern, context)?;
    }
    if let Some(properties) = tile.as_ref().and_then(|tile| tile.tileset.tile(tile.id)) {
        drawn.properties.inherit(properties);
    }

    let origin = [0, 1].map(|axis| drawn.position[axis] + layer.offset[axis]);
    let (sine, cosine) = drawn.rotation.unwrap_or(0.0).to_radians().sin_cos();
    let place = |[x, y]: [f64; 2]| {
        [
            origin[0] + x * cosine - y * sine,
            origin[1] + x * sine + y * cosine,
        ]
    };
    let corners = drawn
        .corners(tile.as_ref().map(|tile| &tile.tileset))
        .map(place);
    let properties = linked.with_defaults(drawn.properties, Usage::Object, context)?;
    let mut object = Object::new(
        drawn.id,
        drawn.name.unwrap_or_default(),
        properties,
        &corners,
    )?;
    object.tile = tile.and_then(|tile| tile.global_id);
    object.flips = [31, 30].map(|bit| drawn.gid.unwrap_or(0) >> bit & 1 != 0);
    let points = drawn.points.into_iter().map(place);
    object.path = points
        .map(|point| point.map(|at| at.round() as i32))
        .collect();
    Ok(object)
}

/// The tile that an object shows.
struct Tile {
    tileset: Tileset,
    id: u32,
    /// A template's tileset need not be among the map's.
    global_id: Option<u32>,
}

impl Tile {
    fn new(gid: u32, tileset: Tileset, is_in_map: bool) -> Self {
        Self {
            id: gid.saturating_sub(tileset.first_id + 1),
            global_id: gid.checked_sub(1).filter(|_| is_in_map),
            tileset,
        }
    }

    /// Numbers a template's tile as the map does.
    fn in_map(mut self, map: &SavedMap, linked: &LinkedFiles, context: &Context) -> Self {
        let first_gid =
            (self.tileset.file.as_ref()).and_then(|file| linked.first_gid(file, map, context));
        self.global_id = first_gid.and_then(|gid| gid.checked_add(self.id)?.checked_sub(1));
        self
    }
}

impl Drawn {
    fn inherit(&mut self, template: &Self, context: &mut Context) -> Result<()> {
        self.name = self.name.take().or_else(|| template.name.clone());
        self.gid = self.gid.or(template.gid);
        self.size = [0, 1].map(|axis| self.size[axis].or(template.size[axis]));
        self.rotation = self.rotation.or(template.rotation);
        self.properties.inherit(&template.properties);
        if self.points.is_empty() {
            for &point in &template.points {
                context.tally.count_detail()?;
                self.points.push(point);
            }
        }
        Ok(())
    }

    /// The corners of its box from `position`, before it is rotated.
    fn corners(&self, tileset: Option<&Tileset>) -> [[f64; 2]; 4] {
        let usual = tileset.map_or([0.0; 2], |tileset| {
            tileset.tile_size.map(|side| side as f64)
        });
        let side = |axis: usize| {
            self.size[axis]
                .filter(|&side| side != 0.0)
                .unwrap_or(usual[axis])
        };
        let [across, down] = tileset.map_or([0.0; 2], |tileset| anchor(&tileset.alignment));
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
            .map(|[x, y]| [(x - across) * side(0), (y - down) * side(1)])
    }
}

/// How far across and down a tile object its position is.
fn anchor(alignment: &str) -> [f64; 2] {
    match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        _ => [0.0, 1.0],
    }
}
