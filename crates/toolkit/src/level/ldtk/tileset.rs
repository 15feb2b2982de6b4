//! An LDtk project's tilesets. A tile's enum tags and custom data are its properties.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::level::context::{Context, MAX_PARTS, Tally, check_count};
use crate::level::json::{self, Array, for_each};
use crate::level::{Properties, Result, Tileset, Value};

/// Longer data is prose, and a long tag would be copied to each of its tiles.
const LONGEST_DATA: usize = 1 << 16;
const LONGEST_TAG: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonTileset<'a> {
    uid: usize,
    rel_path: Option<String>,
    #[serde(default)]
    tile_grid_size: usize,
    #[serde(default)]
    padding: i32,
    #[serde(default)]
    spacing: i32,
    #[serde(borrow)]
    enum_tags: Array<'a>,
    #[serde(borrow)]
    custom_data: Array<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonTag<'a> {
    enum_value_id: String,
    #[serde(borrow)]
    tile_ids: Array<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonData {
    tile_id: u32,
    data: String,
}

/// By their uids. Each is decoded when it is first wanted.
#[derive(Default)]
pub(super) struct Tilesets<'a> {
    listed: HashMap<usize, JsonTileset<'a>>,
    decoded: RefCell<HashMap<usize, Tileset>>,
}

impl<'a> Tilesets<'a> {
    pub(super) fn list(definitions: Array<'a>) -> Result<Self> {
        let mut all = Self::default();
        for_each(definitions, |tileset: JsonTileset| {
            all.listed.insert(tileset.uid, tileset);
            check_count(all.listed.len(), MAX_PARTS, "tilesets")
        })?;
        Ok(all)
    }

    /// A level's own file names tilesets that only its project holds.
    pub(super) fn has(&self, uid: usize) -> bool {
        self.listed.contains_key(&uid)
    }

    /// Their pictures, from the project's folder.
    pub(super) fn pictures(&self) -> impl Iterator<Item = &str> {
        (self.listed.values()).filter_map(|tileset| tileset.rel_path.as_deref())
    }

    pub(super) fn get(&self, uid: usize, context: &mut Context) -> Result<Tileset> {
        if let Some(known) = self.decoded.borrow().get(&uid) {
            return Ok(known.clone());
        }
        let tileset = decode(&self.listed[&uid], &mut context.tally)?.named_in(context.file);
        self.decoded.borrow_mut().insert(uid, tileset.clone());
        Ok(tileset)
    }
}

fn decode(json: &JsonTileset, tally: &mut Tally) -> Result<Tileset> {
    let mut tiles: BTreeMap<u32, Vec<_>> = BTreeMap::new();
    let mut add = |id, name: &str, value| {
        if !tiles.contains_key(&id) {
            tally.count_thing()?;
        }
        tiles.entry(id).or_default().push((name.to_owned(), value));
        tally.count_detail()
    };
    for_each(json.enum_tags, |tag: JsonTag| {
        check_count(tag.enum_value_id.len(), LONGEST_TAG, "bytes in a tag")?;
        for_each(tag.tile_ids, |id| {
            add(id, &tag.enum_value_id, Value::Bool(true))
        })
    })?;
    for_each(json.custom_data, |JsonData { tile_id, data }| {
        check_count(data.len(), LONGEST_DATA, "bytes in a tile's custom data")?;
        if let Ok(object) = json::parse::<BTreeMap<String, &RawValue>>(&data) {
            let mut entries = object.into_iter();
            return entries.try_for_each(|(name, value)| add(tile_id, &name, json::value(value)?));
        }
        let mut pairs = data.lines().filter_map(|line| line.split_once(['=', ':']));
        pairs
            .try_for_each(|(name, text)| add(tile_id, name.trim(), Value::Text(text.trim().into())))
    })?;
    let tiles = tiles
        .into_iter()
        .map(|(id, values)| (id, Properties::new("", values)));
    Ok(Tileset {
        tile_size: [json.tile_grid_size; 2],
        margin: json.padding.max(0) as usize,
        spacing: json.spacing.max(0) as usize,
        has_cut_tiles: true,
        ..Tileset::new(json.rel_path.as_deref(), tiles)
    })
}
