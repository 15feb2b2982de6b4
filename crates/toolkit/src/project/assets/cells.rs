//! From the tiles that an editor draws to the tiles that reach into each cell.

use std::path::Path;

use super::differences::Differences;
use super::metatiles::Stack;
use super::tilesets::{SIDE, SOLID, Tilesets};
use crate::level::{Effect, PlacedTile, Scene};
use crate::project::{Error, Result};

const STEP: i32 = SIDE as i32;

/// A stack for each cell of a scene, row by row. `numbers` are those of its tilesets in `tilesets`.
pub(super) fn stacks(
    map: &Path,
    scene: &Scene,
    numbers: &[usize],
    tilesets: &Tilesets,
    differences: &mut Differences,
) -> Result<Vec<Stack>> {
    let size = [scene.size.width as i32, scene.size.height as i32];
    let mut stacks = vec![Stack::new(); scene.size.width * scene.size.height];
    for placed in &scene.tiles {
        let number = numbers[placed.tileset];
        let tileset = tilesets.get(number);
        let [x, y] = placed.position;
        let subject = || {
            let picture = tileset.picture.file_name().unwrap_or_default();
            format!("tile {} of {} at {x},{y}", placed.id, picture.display())
        };
        if placed.id as usize >= tileset.corners.len() {
            let problem = format!("{} is past the end of that picture", subject());
            return Err(Error::unsuited(map, problem));
        }
        let traits = tileset.behaviour(placed.id).traits;
        if differences.is_new_tile(number, placed.id) {
            for difference in unshown(placed, scene, traits) {
                differences.add(subject(), difference);
            }
        }
        if traits != 0 && (x % STEP != 0 || y % STEP != 0) {
            let predicate = "is drawn between cells, but its properties apply to the whole cell \
                             under its middle";
            differences.add(subject(), predicate);
        }

        // A tile reaches into one cell along each axis, or into two if it is shifted.
        let reach = |axis: usize| {
            let place = placed.position[axis];
            let first = place.div_euclid(STEP);
            let last = first + i32::from(place % STEP != 0);
            first.max(0)..=last.min(size[axis] - 1)
        };
        if reach(0).is_empty() || reach(1).is_empty() {
            differences.add(subject(), "is shifted off the map, and is left out");
        }
        for row in reach(1) {
            for column in reach(0) {
                let mut tile = *placed;
                tile.tileset = number;
                tile.position = [x - column * STEP, y - row * STEP];
                stacks[(row * size[0] + column) as usize].push(tile);
            }
        }
    }
    Ok(stacks)
}

/// What a tile has in its tileset that the game lacks.
fn unshown(tile: &PlacedTile, scene: &Scene, traits: u8) -> Vec<String> {
    let Some(details) = scene.tilesets[tile.tileset].details(tile.id) else {
        return Vec::new();
    };
    let mut unshown = Vec::new();
    if details.is_animated && tile.is_drawn {
        unshown.push(Effect::Animated.to_string());
    }
    // A solid cell is the same as a shape that fills it.
    if details.has_shapes && !(details.is_filled && traits & SOLID != 0) {
        let advice = "only properties such as `solid` stop actors, by whole cells";
        unshown.push(format!("{}; {advice}", Effect::CollisionShapes));
    }
    unshown
}
