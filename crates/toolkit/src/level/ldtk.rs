//! LDtk's projects (`.ldtk`) and their separate level files (`.ldtkl`).

mod level;
mod tileset;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::context::{Context, beside, check_count};
use super::error::{excerpt, listing};
use super::json::{Array, for_each, parse_file};
use super::layers::is_alike;
use super::map::{Map, Wanted};
use super::style::parse_rgb;
use super::{Cause, Result};
use level::{Background, Definitions, Level};

const MAX_LEVELS: usize = 1 << 12;

/// A project, a world or a level: each may hold the next.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Node<'a> {
    identifier: String,
    #[serde(borrow)]
    defs: JsonDefinitions<'a>,
    #[serde(borrow)]
    worlds: Array<'a>,
    #[serde(borrow)]
    levels: Array<'a>,
    external_rel_path: Option<String>,
    #[serde(rename = "__bgColor")]
    bg_color: Option<String>,
    bg_rel_path: Option<String>,
    #[serde(borrow)]
    layer_instances: Array<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonDefinitions<'a> {
    #[serde(borrow)]
    layers: Array<'a>,
    #[serde(borrow)]
    tilesets: Array<'a>,
}

impl<'a> Node<'a> {
    fn level(&self, name: Option<&'a str>, definitions: &'a Definitions<'a>) -> Result<Level<'a>> {
        let background = Background {
            colour: self.bg_color.as_deref().and_then(parse_rgb),
            image: self.bg_rel_path.clone(),
        };
        Level::new(name, self.layer_instances, background, definitions)
    }
}

/// Whether JSON has a key that only LDtk writes.
pub(super) fn is_ldtk(text: &str) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Keys {
        json_version: Option<IgnoredAny>,
        levels: Option<IgnoredAny>,
        layer_instances: Option<IgnoredAny>,
    }
    // The search is much quicker than parsing a large Tiled map once more.
    (text.contains("\"layerInstances\"") || text.contains("\"jsonVersion\""))
        && parse_file(text).is_ok_and(|keys: Keys| {
            keys.json_version
                .or(keys.levels)
                .or(keys.layer_instances)
                .is_some()
        })
}

pub(super) fn visit(
    text: &str,
    context: &mut Context,
    wanted: Wanted,
    visit: &mut dyn FnMut(&dyn Map, &mut Context) -> Result<()>,
) -> Result<()> {
    let root: Node = parse_file(text)?;
    let definitions = Definitions::list(root.defs.tilesets, root.defs.layers)?;
    let is_project = root.layer_instances.is_none();
    for node in choose(levels(root)?, context.options.level.as_deref(), wanted)? {
        let name = is_project.then_some(&*node.identifier);
        let (Some(path), None) = (&node.external_rel_path, node.layer_instances) else {
            visit(&node.level(name, &definitions)?, context)?;
            continue;
        };
        let file = beside(context.file, path);
        let text =
            context.read_linked(&file, "the project keeps a level in this file; restore it")?;
        let level = parse_file(&text).and_then(|node: Node| node.level(name, &definitions));
        visit(&level.map_err(|error| error.in_file(&file))?, context)?;
    }
    Ok(())
}

fn levels(root: Node) -> Result<Vec<Node>> {
    if root.layer_instances.is_some() {
        return Ok(vec![root]);
    }
    let mut levels = Vec::new();
    let mut add = |list| {
        for_each(list, |level| {
            levels.push(level);
            check_count(levels.len(), MAX_LEVELS, "levels")
        })
    };
    add(root.levels)?;
    for_each(root.worlds, |world: Node| add(world.levels))?;
    if levels.is_empty() {
        return Err(Cause::damaged("the LDtk project has no level").into());
    }
    Ok(levels)
}

fn choose<'a>(
    mut levels: Vec<Node<'a>>,
    asked: Option<&str>,
    wanted: Wanted,
) -> Result<Vec<Node<'a>>> {
    let only_one = |is_same: fn(&str, &str) -> bool| {
        let asked = asked?;
        let mut found = (0..levels.len()).filter(|&at| is_same(&levels[at].identifier, asked));
        found.next().filter(|_| found.next().is_none())
    };
    let numbered = || asked?.parse::<usize>().ok()?.checked_sub(1);
    let found = only_one(|name, asked| name == asked).or_else(|| only_one(is_alike));
    match found.or_else(numbered) {
        Some(at) if at < levels.len() => Ok(vec![levels.swap_remove(at)]),
        None if asked.is_none() && (wanted == Wanted::All || levels.len() == 1) => Ok(levels),
        _ => {
            let names = levels.iter().map(|level| excerpt(&level.identifier));
            let names = names
                .zip(1..)
                .map(|(name, number)| format!("{number} \"{name}\""));
            Err(Cause::WhichLevel(listing(names)).into())
        }
    }
}
