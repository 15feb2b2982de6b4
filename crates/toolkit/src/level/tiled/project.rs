//! The defaults of classes, which Tiled saves in its project and never in a map or tileset.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::{json, xml};
use crate::level::context::{Context, beside};
use crate::level::error::excerpt;
use crate::level::input::Syntax;
use crate::level::json::{Array, Text, for_each, parse_file};
use crate::level::properties::Values;
use crate::level::{Note, Project, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Tile,
    Object,
}

/// `None` if there is no telling which project the map belongs to.
pub(super) struct ClassDefaults(Option<Table>);

type Table = HashMap<Usage, HashMap<String, Values>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JsonProject<'a> {
    #[serde(borrow)]
    property_types: Array<'a>,
    object_types_file: String,
}

/// A class or an enum.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct JsonType<'a> {
    name: String,
    #[serde(borrow, alias = "properties")]
    members: Array<'a>,
    #[serde(borrow)]
    use_as: Array<'a>,
}

impl ClassDefaults {
    pub(super) fn find(context: &mut Context) -> Result<Self> {
        let files = match &context.options.project {
            Project::Nearby => nearby(context.file),
            Project::File(file) => vec![file.clone()],
            Project::None => return Ok(Self(Some(Table::new()))),
        };
        let mut tables = Vec::new();
        for file in &files {
            tables.push(read(file, context).map_err(|error| error.in_file(file))?);
        }
        tables.dedup();
        if tables.len() > 1 {
            let names = files
                .iter()
                .map(|file| excerpt(&file.display().to_string()));
            context.notes.push(Note::ProjectsDisagree(names.collect()));
            return Ok(Self(None));
        }
        Ok(Self(tables.pop()))
    }

    pub(super) fn of(&self, class: &str, usage: Usage) -> Option<Values> {
        let classes = self.0.as_ref()?.get(&usage);
        let defaults = classes.and_then(|classes| classes.get(class));
        Some(defaults.cloned().unwrap_or_default())
    }
}

/// The projects in the nearest folder that has any.
fn nearby(map: &Path) -> Vec<PathBuf> {
    let projects_in = |folder: &Path| {
        let files = crate::reads::list(folder, ".tiled-project")
            .ok()?
            .into_iter();
        // macOS leaves a `._` twin of each file on foreign disks.
        let is_project = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            name.ends_with(".tiled-project") && !name.starts_with("._")
        };
        Some(files.filter(is_project).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    let folder = nestegg_files::folder_of(map).canonicalize();
    let found = folder.map(|folder| folder.ancestors().find_map(projects_in));
    found.ok().flatten().unwrap_or_default()
}

fn read(file: &Path, context: &mut Context) -> Result<Table> {
    let text = context.read_linked(file, "there is no such Tiled project; correct --project")?;
    let project: JsonProject = parse_file(&text)?;
    let mut table = Table::new();
    if !project.object_types_file.is_empty() {
        let file = beside(file, &project.object_types_file);
        read_object_types(&file, &mut table, context).map_err(|error| error.in_file(&file))?;
    }
    add_types(project.property_types, &mut table, context)?;
    Ok(table)
}

fn read_object_types(file: &Path, table: &mut Table, context: &mut Context) -> Result<()> {
    let advice =
        "the Tiled project keeps its classes in this file; restore it, or pass --no-project";
    let text = context.read_linked(file, advice)?;
    if Syntax::of(&text) != Syntax::Xml {
        return add_types(parse_file(&text)?, table, context);
    }
    xml::object_types(&text, &mut context.tally, |name, members| {
        add(table, &name, &Values::new(members), [true; 2]);
    })
}

fn add_types(types: Array, table: &mut Table, context: &mut Context) -> Result<()> {
    for_each(types, |class: JsonType| {
        context.tally.count_thing()?;
        let mut is_for = [class.use_as.is_none(); 2];
        for_each(class.use_as, |Text(usage)| {
            is_for = [is_for[0] || usage == "tile", is_for[1] || usage == "object"];
            Ok(())
        })?;
        let members = Values::new(json::values(class.members, &mut context.tally)?);
        add(table, &class.name, &members, is_for);
        Ok(())
    })
}

/// `is_for` says whether the class is for tiles, and for objects.
fn add(table: &mut Table, class: &str, members: &Values, is_for: [bool; 2]) {
    for (usage, is_for) in [Usage::Tile, Usage::Object].into_iter().zip(is_for) {
        if is_for {
            let classes = table.entry(usage).or_default();
            classes.insert(class.to_owned(), members.clone());
        }
    }
}
