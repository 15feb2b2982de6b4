//! The tilesets that maps are painted from: their pictures, and their tiles' properties as traits.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::{number, pictures};
use crate::art::Drawing;
use crate::level::{self, Properties};
use crate::project::{Error, Result};

/// The width and height of a cell, in pixels.
pub(super) const SIDE: usize = 16;

/// The `CELL_` bits of `scroll.inc`, by the property or class that sets each.
const TRAITS: [(&str, u8); 4] = [
    ("solid", SOLID),
    ("platform", 0x40),
    ("breakable", BREAKABLE),
    ("hurts", 0x10),
];
pub(super) const SOLID: u8 = 0x80;
pub(super) const BREAKABLE: u8 = 0x20;
pub(super) const TAG: u8 = 0x0F;

/// What a tile's properties say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Behaviour {
    pub(super) traits: u8,
    /// The tile that is left once it is destroyed.
    pub(super) becomes: Option<u32>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Tileset {
    pub(super) picture: PathBuf,
    /// Where each tile is in the picture.
    pub(super) corners: Vec<[usize; 2]>,
    transparent_colour: Option<[u8; 3]>,
    behaviours: BTreeMap<u32, Behaviour>,
}

impl Tileset {
    pub(super) fn behaviour(&self, tile: u32) -> Behaviour {
        self.behaviours.get(&tile).copied().unwrap_or_default()
    }
}

/// The different tilesets of a project. Each picture is read once.
#[derive(Default)]
pub(super) struct Tilesets {
    all: Vec<Tileset>,
    pictures: BTreeMap<PathBuf, Drawing>,
}

impl Tilesets {
    /// The number of a tileset of `map`. Maps with the same tileset get the same number.
    pub(super) fn add(
        &mut self,
        map: &Path,
        tileset: &level::Tileset,
        listing: &mut Listing,
    ) -> Result<usize> {
        let picture = (tileset.image())
            .filter(|_| tileset.tile_size() == (SIDE, SIDE))
            .ok_or_else(|| Error::unsuited(map, "a tileset must be one picture of 16x16 tiles"))?;
        let (width, height) = match self.pictures.entry(picture.to_owned()) {
            Entry::Occupied(known) => known.get().size(),
            Entry::Vacant(new) => new.insert(pictures::open(picture, listing)?).size(),
        };
        let corners: Vec<_> = tileset.corners(width, height).collect();
        let new = Tileset {
            picture: picture.to_owned(),
            transparent_colour: tileset.transparent_colour(),
            behaviours: behaviours(tileset, corners.len()).map_err(|(tile, problem)| {
                Error::unsuited(map, format!("tile {tile} of its tileset: {problem}"))
            })?,
            corners,
        };
        let known = self.all.iter().position(|known| *known == new);
        Ok(known.unwrap_or_else(|| {
            self.all.push(new);
            self.all.len() - 1
        }))
    }

    pub(super) fn get(&self, number: usize) -> &Tileset {
        &self.all[number]
    }

    /// Gives the colour at each X and Y of a tile, or `None` where it is transparent.
    pub(super) fn pixels(
        &self,
        number: usize,
        tile: u32,
    ) -> impl Fn([usize; 2]) -> Option<[u8; 3]> {
        let tileset = &self.all[number];
        let picture = &self.pictures[&tileset.picture];
        let [left, top] = tileset.corners[tile as usize];
        move |[x, y]| {
            let colour = picture.pixel(left + x, top + y);
            colour.filter(|_| colour != tileset.transparent_colour)
        }
    }
}

/// Those of a tileset with `count` tiles, or else the tile at fault and why.
fn behaviours(
    tileset: &level::Tileset,
    count: usize,
) -> Result<BTreeMap<u32, Behaviour>, (u32, String)> {
    let mut all = BTreeMap::new();
    for (tile, properties) in tileset.tiles() {
        all.insert(tile, read(properties).map_err(|problem| (tile, problem))?);
    }
    all.retain(|&tile, behaviour| (tile as usize) < count && *behaviour != Behaviour::default());
    for (&tile, behaviour) in &all {
        let Some(next) = behaviour.becomes else {
            continue;
        };
        if next as usize >= count {
            return Err((
                tile,
                format!("it `becomes` tile {next}, and the last is {}", count - 1),
            ));
        }
        if all
            .get(&next)
            .is_some_and(|next| next.traits & BREAKABLE != 0)
        {
            return Err((
                tile,
                "a cell breaks only once, and what it `becomes` is breakable".into(),
            ));
        }
    }
    Ok(all)
}

fn read(properties: &Properties) -> Result<Behaviour, String> {
    let mut traits = number(properties, "tag", 0..=TAG.into())?.unwrap_or(0) as u8;
    for (name, bit) in TRAITS {
        let is_set = match number(properties, name, 0..=255)? {
            Some(value) => value != 0,
            None => properties.class().trim().eq_ignore_ascii_case(name),
        };
        traits |= if is_set { bit } else { 0 };
    }
    let becomes = number(properties, "becomes", 0..=u16::MAX.into())?.map(|tile| tile as u32);
    traits |= if becomes.is_some() { BREAKABLE } else { 0 };
    Ok(Behaviour { traits, becomes })
}
