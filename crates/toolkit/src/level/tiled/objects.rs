//! From an object as Tiled saves it to the object as Tiled shows it.

use super::linked::LinkedFiles;
use super::project::Usage;
use super::saved::{Drawn, SavedMap};
use crate::level::context::{Context, beside};
use crate::level::grid::ID_MASK;
use crate::level::layers::Layer;
use crate::level::style::{NO_TINT, Style, present};
use crate::level::{Effect, Flips, Object, Result, Tileset};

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

    let origin = [0, 1].map(|axis| drawn.position[axis] + layer.style.offset[axis]);
    let (sine, cosine) = drawn.rotation.unwrap_or(0.0).to_radians().sin_cos();
    let place = |[x, y]: [f64; 2]| {
        [
            origin[0] + x * cosine - y * sine,
            origin[1] + x * sine + y * cosine,
        ]
    };
    let corners = drawn.corners(tile.as_ref(), map).map(place);
    let effects = drawn.effects(tile.as_ref(), &layer.style);
    let flips = drawn.flips();
    let is_upside_down = tile.is_some() && drawn.is_turned_by(180.0);
    let properties = linked.with_defaults(drawn.properties, Usage::Object, context)?;
    let mut object = Object::new(
        drawn.id,
        drawn.name.unwrap_or_default(),
        properties,
        &corners,
    )?;
    object.tile = tile.and_then(|tile| tile.global_id);
    object.flips = [flips.across, flips.down].map(|flip| flip != is_upside_down);
    object.effects = effects;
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

    /// In pixels. Each tile of a collection of images has its own.
    fn size(&self) -> [f64; 2] {
        let own = self.tileset.details(self.id).map(|tile| tile.size);
        [0, 1].map(|axis| {
            own.and_then(|size| size[axis])
                .unwrap_or(self.tileset.tile_size[axis] as f64)
        })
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
        self.is_visible = self.is_visible.or(template.is_visible);
        self.opacity = self.opacity.or(template.opacity);
        self.is_text |= template.is_text;
        self.properties.inherit(&template.properties);
        if self.points.is_empty() {
            for &point in &template.points {
                context.tally.count_detail()?;
                self.points.push(point);
            }
        }
        Ok(())
    }

    fn flips(&self) -> Flips {
        Flips::of_gid(self.gid.unwrap_or(0))
    }

    fn is_turned_by(&self, degrees: f64) -> bool {
        let rest = (self.rotation.unwrap_or(0.0) - degrees).rem_euclid(360.0);
        rest.min(360.0 - rest) < 0.01
    }

    /// A tile object that states no size has its tile's.
    fn size(&self, tile: Option<&Tile>) -> [f64; 2] {
        let usual = tile.map(Tile::size).unwrap_or_default();
        [0, 1].map(|axis| {
            self.size[axis]
                .filter(|&side| side != 0.0)
                .unwrap_or(usual[axis])
        })
    }

    /// The corners of its box from `position`, before it is rotated.
    fn corners(&self, tile: Option<&Tile>, map: &SavedMap) -> [[f64; 2]; 4] {
        let mut size = self.size(tile);
        let mut start = [0.0; 2];
        if let Some(tile @ Tile { tileset, .. }) = tile {
            // The tileset's drawing offset grows with the tile.
            let own_size = tile.size();
            let mut scale = [0, 1].map(|axis| {
                if own_size[axis] > 0.0 {
                    size[axis] / own_size[axis]
                } else {
                    1.0
                }
            });
            if tileset.keeps_aspect {
                scale = [scale[0].min(scale[1]); 2];
            }
            let anchor = anchor(&tileset.alignment, map);
            start =
                [0, 1].map(|axis| tileset.offset[axis] * scale[axis] - anchor[axis] * size[axis]);
            // A diagonal flip swaps the sides, and keeps the bottom left corner in place.
            if self.flips().diagonal {
                start[1] += size[1] - size[0];
                size.reverse();
            }
        }
        [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
            .map(|corner| [0, 1].map(|axis| start[axis] + corner[axis] * size[axis]))
    }

    fn effects(&self, tile: Option<&Tile>, layer: &Style) -> Vec<Effect> {
        let own = Style {
            is_visible: self.is_visible.unwrap_or(true),
            opacity: self.opacity.unwrap_or(1.0),
            ..Style::default()
        };
        let mut effects = own.within(layer).effects();
        effects.extend(present([
            (Effect::Text, self.is_text),
            (Effect::Points, !self.points.is_empty()),
        ]));
        let Some(tile) = tile else {
            // Other objects are outlines, which are often faded to keep them out of the way.
            effects.retain(|effect| ![Effect::Translucent, Effect::Blended].contains(effect));
            let is_upright = [0.0, 90.0, 180.0, 270.0]
                .into_iter()
                .any(|angle| self.is_turned_by(angle));
            let has_box = self.size(None).iter().any(|&side| side > 0.0);
            effects.extend(present([(Effect::Rotated, has_box && !is_upright)]));
            return effects;
        };
        let is_upright = self.is_turned_by(0.0) || self.is_turned_by(180.0);
        let mut sides = self.size(Some(tile)).into_iter().zip(tile.size());
        let details = tile.tileset.details(tile.id);
        effects.extend(present([
            (
                Effect::Animated,
                details.is_some_and(|tile| tile.is_animated),
            ),
            (Effect::Tinted, layer.tint_levels() != NO_TINT),
            (Effect::Rotated, !is_upright || self.flips().diagonal),
            (
                Effect::Scaled,
                sides.any(|(side, own)| (side - own).abs() >= 0.5),
            ),
            (
                Effect::CollisionShapes,
                details.is_some_and(|tile| tile.has_shapes && !tile.is_filled),
            ),
        ]));
        effects
    }
}

/// How far across and down a tile object its position is.
fn anchor(alignment: &str, map: &SavedMap) -> [f64; 2] {
    match alignment {
        "topleft" => [0.0, 0.0],
        "top" => [0.5, 0.0],
        "topright" => [1.0, 0.0],
        "left" => [0.0, 0.5],
        "center" => [0.5, 0.5],
        "right" => [1.0, 0.5],
        "bottom" => [0.5, 1.0],
        "bottomright" => [1.0, 1.0],
        "bottomleft" => [0.0, 1.0],
        _ if map.orientation.as_deref() == Some("isometric") => [0.5, 1.0],
        _ => [0.0, 1.0],
    }
}
