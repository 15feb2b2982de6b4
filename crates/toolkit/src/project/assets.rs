//! `maps/`, `sprites/` and `screens/`, as the structures of `scroll.inc`, and the names that a game
//! finds them by in `assets.h` or `assets.inc`.

mod cells;
mod differences;
mod listing;
mod maps;
mod metatiles;
mod objects;
mod pictures;
mod scenery;
mod screens;
mod sprites;
mod tilesets;
pub(super) mod unused;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::{self, files_in, named_apart};
use super::options::{Mirroring, Options};
use super::{Project, Result, converted, step};
use crate::level::Properties;
use listing::{Listing, identifier};
use maps::Maps;
use scenery::Sceneries;
use screens::Screen;

/// Under the build's work folder.
pub(super) const FOLDER: &str = "assets";
pub(super) const SOURCE: &str = "generated.s";

/// What the rest of a build needs to know.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(super) struct Summary {
    pub(super) has_source: bool,
    /// Whether it needs the camera's NMI handler.
    pub(super) scrolls: bool,
    /// Whether one nametable is above the other.
    pub(super) is_stacked: bool,
    /// In the fullest pattern table of a background.
    pub(super) most_tiles: usize,
    pub(super) warnings: String,
}

#[derive(Hash)]
struct Found {
    art: Vec<PathBuf>,
    levels: Vec<PathBuf>,
    maps: Vec<PathBuf>,
    sprites: Vec<PathBuf>,
    screens: Vec<PathBuf>,
}

pub(super) fn convert(project: &Project, options: &Options, work: &Path) -> Result<Summary> {
    let find = |folder, extensions: &[&str], name: fn(&Path) -> String| {
        named_apart(files_in(&project.path(folder), extensions)?, name)
    };
    let found = Found {
        art: find("art", converted::ART_EXTENSIONS, converted::name_of)?,
        levels: find("levels", converted::LEVEL_EXTENSIONS, converted::name_of)?,
        maps: find("maps", &["tmx", "tmj", "ldtk"], name_of)?,
        sprites: find("sprites", &["png"], sprites::name_of)?,
        screens: with_sessions(
            find("screens", &["png", "nam"], name_of)?,
            find("screens", &["nss"], name_of)?,
        ),
    };
    step::run(&work.join("assets.json"), (options, &found), || {
        let out = work.join(FOLDER);
        folder::recreate(&out)?;
        let mut listing = Listing::new(options.mapper);
        converted::convert_art(&found.art, &out)?;
        for file in &found.levels {
            converted::convert_level(file, &out, &mut listing.warnings)?;
        }
        let mut result = list(project, &found, options, &mut listing)?;
        listing.write(&out)?;
        result.warnings = listing.warnings;
        Ok(result)
    })
}

/// Adds each NEXXT session that has not been exported under its own name.
fn with_sessions(mut screens: Vec<PathBuf>, sessions: Vec<PathBuf>) -> Vec<PathBuf> {
    let exported: HashSet<_> = screens.iter().map(|file| name_of(file)).collect();
    screens.extend(
        sessions
            .into_iter()
            .filter(|file| !exported.contains(&name_of(file))),
    );
    screens
}

fn list(
    project: &Project,
    found: &Found,
    options: &Options,
    listing: &mut Listing,
) -> Result<Summary> {
    let mut sheets = Vec::new();
    for file in &found.sprites {
        sheets.push(pictures::open(file, listing)?.into_sprite_sheet());
    }
    let mut maps = Maps::default();
    for file in &found.maps {
        maps.open(file, options, listing)?;
    }
    let screens = found.screens.iter().map(|file| Screen::open(file, listing));
    let screens = screens.collect::<Result<Vec<_>>>()?;

    let whole = sheets
        .iter()
        .chain(screens.iter().filter_map(Screen::drawing));
    let colours = pictures::choose_colours(project, options, &maps, whole, listing)?;

    let sprite_palettes = sprites::list(&sheets, &colours, options.status_bar, listing)?;
    let mut sceneries = Sceneries::new(options, &colours, sprite_palettes);
    let mirroring = maps.mirroring(options)?;
    maps.list(options, &mut sceneries, listing)?;
    for screen in screens {
        screen.list(&mut sceneries, listing)?;
    }
    let scrolls = !(maps.is_empty() && found.screens.is_empty());
    Ok(Summary {
        has_source: scrolls || !found.sprites.is_empty(),
        scrolls,
        is_stacked: mirroring == Mirroring::Horizontal,
        most_tiles: if scrolls {
            sceneries.finish(listing)
        } else {
            0
        },
        warnings: String::new(),
    })
}

/// What a map or a screen is called in code, after its prefix.
fn name_of(file: &Path) -> String {
    identifier(&file.file_stem().unwrap_or_default().to_string_lossy())
}

/// A property, by its name in any letter case, as a number within `range`.
fn number(
    properties: &Properties,
    name: &str,
    range: RangeInclusive<i64>,
) -> Result<Option<i64>, String> {
    let is_named = |found: &(&str, _)| found.0.trim().eq_ignore_ascii_case(name);
    let Some((_, value)) = properties.iter().find(is_named) else {
        return Ok(None);
    };
    match value.number() {
        Some(number) if range.contains(&number) => Ok(Some(number)),
        _ => Err(format!(
            "`{name}` must be a bool, or an int from {} to {}",
            range.start(),
            range.end()
        )),
    }
}
