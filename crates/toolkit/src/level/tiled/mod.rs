//! Tiled's maps and tilesets, in XML and in JSON.
//!
//! Both readers list the layers and tilesets without decoding them, so memory goes only to the one
//! layer that is chosen.

mod canvas;
mod json;
mod layers;
mod xml;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::error::{excerpt, listing};
use super::grid::{EMPTY, Grid, Origin};
use super::input::{self, Syntax};
use super::text::whole_number;
use super::{Cause, IdMap, Note, Numbers, Options, Result, Size};
use canvas::Canvas;
use layers::Layers;

/// The most layers, and the most tilesets, in a map.
const MAX_PARTS: usize = 1 << 16;

const IS_A_TILESET: Cause = Cause::WrongKindOfFile {
    what: "a tileset, not a map",
    advice: "give the .tmx or .tmj that uses it",
};

struct Map<'a> {
    size: Size,
    orientation: Option<String>,
    tilesets: Vec<Tileset<'a>>,
    layers: Layers<'a>,
}

pub(super) struct Tileset<'a> {
    first_gid: u32,
    name: String,
    /// The file that holds the tileset, if the map does not.
    source: Option<String>,
    /// The tileset as the map has it.
    text: &'a str,
}

impl<'a> Map<'a> {
    fn new(size: Size, orientation: Option<String>) -> Result<Self> {
        Ok(Self {
            size: size.checked()?,
            orientation,
            tilesets: Vec::new(),
            layers: Layers::default(),
        })
    }

    fn add_tileset(&mut self, tileset: Tileset<'a>) -> Result<()> {
        if self.tilesets.len() == MAX_PARTS {
            return Err(Cause::TooComplex {
                what: "tilesets",
                limit: MAX_PARTS,
            }
            .into());
        }
        self.tilesets.push(tileset);
        Ok(())
    }
}

/// The chosen layer, and the tileset that it is painted from.
pub(super) fn read<'a>(
    text: &'a str,
    syntax: Syntax,
    options: &Options,
    notes: &mut Vec<Note>,
) -> Result<(Grid, Option<Tileset<'a>>)> {
    let is_xml = syntax == Syntax::Xml;
    let map = if is_xml {
        xml::map(text)?
    } else {
        json::map(text)?
    };
    let layer = map.layers.choose(options.layer.as_deref(), notes)?;
    let mut canvas = Canvas::new(map.size);
    if is_xml {
        xml::paint(layer.text, &mut canvas)?;
    } else {
        json::paint(layer.text, &mut canvas)?;
    }

    notes.extend(layer.is_offset.then_some(Note::LayerOffset));
    let orientation = map.orientation.filter(|kind| kind != "orthogonal");
    notes.extend(orientation.map(|kind| Note::Orientation(excerpt(&kind))));
    notes.extend(options.rulers.then_some(Note::Unused("--rulers")));
    notes.extend((options.numbers == Numbers::Ids).then_some(Note::Unused("--ids")));

    let mut cells = canvas.into_gids();
    let tileset = only_tileset(&cells, map.tilesets)?;
    let first_gid = tileset.as_ref().map_or(1, |tileset| tileset.first_gid);
    for cell in &mut cells {
        *cell = if *cell == 0 { EMPTY } else { *cell - first_gid };
    }
    Ok((
        Grid {
            size: map.size,
            cells,
            origin: Origin::Map,
        },
        tileset,
    ))
}

fn only_tileset<'a>(gids: &[u32], mut tilesets: Vec<Tileset<'a>>) -> Result<Option<Tileset<'a>>> {
    let painted = gids.iter().copied().filter(|&gid| gid != 0);
    let range = painted.clone().min().zip(painted.clone().max());
    let Some((lowest, highest)) = range.filter(|_| !tilesets.is_empty()) else {
        return Ok(None);
    };
    tilesets.sort_by_key(|tileset| tileset.first_gid);
    let owner = |gid| {
        tilesets
            .partition_point(|tileset| tileset.first_gid <= gid)
            .checked_sub(1)
    };
    let Some(index) = owner(lowest).filter(|&index| tilesets[index].first_gid > 0) else {
        return Err(Cause::damaged(format_args!("tile {lowest} is in no tileset")).into());
    };
    if owner(highest) != Some(index) {
        let mut used = BTreeSet::new();
        for index in painted.filter_map(owner) {
            used.insert(index);
        }
        let names = used
            .iter()
            .map(|&index| &tilesets[index])
            .map(|tileset| excerpt(tileset.source.as_ref().unwrap_or(&tileset.name)));
        return Err(Cause::SeveralTilesets(listing(names)).into());
    }
    Ok(Some(tilesets.swap_remove(index)))
}

/// Each tile's value of the property `name`. A tileset file that is read is added to `inputs`.
pub(super) fn property(
    name: &str,
    tileset: Option<Tileset>,
    map_file: &Path,
    options: &Options,
    inputs: &mut Vec<PathBuf>,
) -> Result<IdMap> {
    let file = match (&options.tileset, tileset) {
        (Some(file), _) => file.clone(),
        (
            None,
            Some(Tileset {
                source: Some(source),
                ..
            }),
        ) => map_file.with_file_name("").join(source),
        (None, Some(Tileset { text, .. })) => return values(name, text),
        (None, None) => return Err(Cause::NoTileset.into()),
    };
    // A map can name any path, and reading a pipe or a terminal would never end.
    if !file.is_file() {
        let cause = std::io::Error::other(
            "--property needs this tileset file; restore it, or pass --tileset FILE",
        );
        return Err(Cause::Read(cause).in_file(&file));
    }
    let classes = values(name, &input::read(&file)?).map_err(|error| error.in_file(&file))?;
    inputs.push(file);
    Ok(classes)
}

fn values(name: &str, tileset: &str) -> Result<IdMap> {
    let mut classes = BTreeMap::new();
    let mut found = |id: u32, value: &str| {
        let class = match value.trim() {
            word if word.eq_ignore_ascii_case("true") => Some(1),
            word if word.eq_ignore_ascii_case("false") => Some(0),
            number => whole_number(number),
        };
        classes.insert(
            id,
            class.ok_or_else(|| Cause::BadProperty {
                id,
                value: excerpt(value),
            })?,
        );
        Ok(())
    };
    match Syntax::of(tileset) {
        Syntax::Json => json::property(tileset, name, &mut found)?,
        _ => xml::property(tileset, name, &mut found)?,
    }
    if classes.is_empty() {
        return Err(Cause::NoSuchProperty(excerpt(name)).into());
    }
    IdMap::new(classes.into_iter().map(|(id, class)| (id..=id, class)))
}
