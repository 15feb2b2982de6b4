//! From tile ids to bytes.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::grid::{EMPTY, Grid, ID_MASK};
use super::text::whole_number;
use super::{Cause, Error, Note, Options, Result};

/// How a tile id becomes a byte.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Classes {
    /// Tile n is n.
    #[default]
    Ids,
    /// Tile n is n+1, which keeps tile 0 apart from empty cells.
    PlusOne,
    /// Each listed id has its class, and all others 0.
    Map(IdMap),
    /// Each tile has the value of this property in the tileset, or 0 without it.
    Property(String),
}

/// Collision classes for ranges of tile ids, written `1-4=1,7=2`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IdMap {
    /// In order, and not overlapping.
    ranges: Vec<(RangeInclusive<u32>, u8)>,
}

impl IdMap {
    /// Gives each range of ids its class.
    ///
    /// # Errors
    /// If a range runs backwards, or an id has two classes.
    pub fn new(classes: impl IntoIterator<Item = (RangeInclusive<u32>, u8)>) -> Result<Self> {
        let mut classes: Vec<_> = classes.into_iter().collect();
        classes.sort_by_key(|(ids, _)| *ids.start());
        let mut ranges: Vec<(RangeInclusive<u32>, u8)> = Vec::new();
        for (ids, class) in classes {
            match ranges.last_mut() {
                _ if ids.is_empty() => {
                    return Err(
                        Cause::BadSetting("a range goes from its low id to its high one").into(),
                    );
                }
                Some((last, last_class)) if last.contains(ids.start()) => {
                    if *last_class != class {
                        return Err(Cause::BadSetting("an id is given two classes").into());
                    }
                    *last = *last.start()..=*last.end().max(ids.end());
                }
                _ => ranges.push((ids, class)),
            }
        }
        Ok(Self { ranges })
    }

    /// Gives class 1 to a list of ids such as `1,3-5`.
    ///
    /// # Errors
    /// If the list is not written like that.
    pub fn solid(ids: &str) -> Result<Self> {
        let classes: Option<Vec<_>> = ids
            .split(',')
            .map(|ids| Some((id_range(ids)?, 1)))
            .collect();
        Self::new(classes.ok_or(Cause::BadSetting("ids are written like 1,3-5"))?)
    }

    /// The class of `id`, if it is listed.
    pub fn get(&self, id: u32) -> Option<u8> {
        let (ids, class) = self
            .ranges
            .get(self.ranges.partition_point(|(ids, _)| *ids.end() < id))?;
        ids.contains(&id).then_some(*class)
    }
}

impl FromStr for IdMap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let entry = |entry: &str| {
            let (ids, class) = entry.split_once('=')?;
            Some((id_range(ids)?, whole_number(class)?))
        };
        let classes: Option<Vec<_>> = text.split(',').map(entry).collect();
        Self::new(classes.ok_or(Cause::BadSetting(
            "a map is written like 1-4=1,7=2, with classes up to 255",
        ))?)
    }
}

fn id_range(text: &str) -> Option<RangeInclusive<u32>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(whole_number(first)?..=whole_number(last)?)
}

/// Each cell's byte. `properties` holds the tileset's values for [`Classes::Property`].
pub(super) fn apply(
    grid: &Grid,
    options: &Options,
    properties: &IdMap,
    notes: &mut Vec<Note>,
) -> Result<Vec<u8>> {
    let empty = options.empty.unwrap_or(0);
    match &options.classes {
        Classes::Ids => {
            let bytes = shifted(grid, 0, empty)?;
            let first_empty = grid.cells.iter().position(|&cell| cell == EMPTY);
            match first_empty {
                Some(index) if options.empty.is_none() && grid.cells.contains(&0) => {
                    Err(Cause::EmptyAndTileZero.at(grid.place(index)))
                }
                _ => Ok(bytes),
            }
        }
        Classes::PlusOne => shifted(grid, 1, empty),
        Classes::Map(map) => Ok(mapped(grid, map, empty, notes)),
        Classes::Property(_) => Ok(mapped(grid, properties, empty, notes)),
    }
}

fn shifted(grid: &Grid, shift: u32, empty: u8) -> Result<Vec<u8>> {
    let too_large = 256 - shift..=ID_MASK;
    if let Some(index) = grid.cells.iter().position(|id| too_large.contains(id)) {
        let id = grid.cells[index];
        return Err(Cause::IdTooLarge {
            id,
            value: id + shift,
        }
        .at(grid.place(index)));
    }
    let byte = |&id: &u32| {
        if id > ID_MASK {
            empty
        } else {
            (id + shift) as u8
        }
    };
    Ok(grid.cells.iter().map(byte).collect())
}

fn mapped(grid: &Grid, map: &IdMap, empty: u8, notes: &mut Vec<Note>) -> Vec<u8> {
    const MOST_REPORTED: usize = 64;
    // Beside unpainted cells, tile 0 is a tile like any other. Elsewhere it is air.
    let lowest_reported = u32::from(!grid.cells.contains(&EMPTY));
    let mut matched = false;
    let mut unlisted = BTreeSet::new();
    let byte = |&id: &u32| {
        if id > ID_MASK {
            return empty;
        }
        let class = map.get(id);
        matched |= class.is_some();
        if class.is_none() && id >= lowest_reported && unlisted.len() < MOST_REPORTED {
            unlisted.insert(id);
        }
        class.unwrap_or(0)
    };
    let bytes = grid.cells.iter().map(byte).collect();
    if !matched {
        notes.push(Note::NothingMatched);
    } else if !unlisted.is_empty() {
        notes.push(Note::Unlisted(unlisted.into_iter().collect()));
    }
    bytes
}
