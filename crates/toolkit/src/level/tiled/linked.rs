//! The tilesets, templates and classes that a map leads to, each read once.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use nestegg_files::resolve;

use super::project::{ClassDefaults, Usage};
use super::saved::{Drawn, Listed, SavedMap};
use super::{json, xml};
use crate::level::context::{Context, beside};
use crate::level::input::Syntax;
use crate::level::{Properties, Result, Tileset};

const NO_TILESET: &str =
    "the map needs this tileset file; restore it or, for --property, pass --tileset FILE";
const NO_TEMPLATE: &str = "an object needs this template; restore it";

/// A template's object, and the tileset that its gid is in.
pub(super) type Pattern = (Drawn, Option<Tileset>);

#[derive(Default)]
pub(super) struct LinkedFiles {
    /// By their file, or by the file that holds them and their first gid there.
    tilesets: HashMap<(PathBuf, Option<u32>), Tileset>,
    templates: HashMap<PathBuf, Rc<Pattern>>,
    classes: Option<ClassDefaults>,
    /// The first gid of each of the map's tileset files, by where its path leads.
    first_gids: OnceCell<HashMap<PathBuf, u32>>,
}

impl LinkedFiles {
    /// A tileset that `file` lists.
    pub(super) fn tileset(
        &mut self,
        listed: &Listed,
        file: &Path,
        context: &mut Context,
    ) -> Result<Tileset> {
        let key = (file.to_owned(), Some(listed.first_gid));
        let mut tileset = match (&listed.source, self.tilesets.get(&key)) {
            (Some(source), _) => self.tileset_file(&beside(file, source), context)?,
            (None, Some(known)) => known.clone(),
            (None, None) => self.add_tileset(key, listed.text, context)?,
        };
        tileset.first_id = listed.first_gid.saturating_sub(1);
        Ok(tileset)
    }

    pub(super) fn tileset_file(&mut self, file: &Path, context: &mut Context) -> Result<Tileset> {
        let key = (file.to_owned(), None);
        if let Some(known) = self.tilesets.get(&key) {
            return Ok(known.clone());
        }
        let text = context.read_linked(file, NO_TILESET)?;
        self.add_tileset(key, &text, context)
            .map_err(|error| error.in_file(file))
    }

    fn add_tileset(
        &mut self,
        key: (PathBuf, Option<u32>),
        text: &str,
        context: &mut Context,
    ) -> Result<Tileset> {
        let mut tileset = match Syntax::of(text) {
            Syntax::Json => json::tileset(text, &mut context.tally)?,
            _ => xml::tileset(text, &mut context.tally)?,
        };
        for tile in Arc::make_mut(&mut tileset.tiles).values_mut() {
            *tile = self.with_defaults(std::mem::take(tile), Usage::Tile, context)?;
        }
        tileset.file = Some(key.0.clone());
        let tileset = tileset.named_in(&key.0);
        self.tilesets.insert(key, tileset.clone());
        Ok(tileset)
    }

    pub(super) fn template(&mut self, file: &Path, context: &mut Context) -> Result<Rc<Pattern>> {
        if let Some(known) = self.templates.get(file) {
            return Ok(known.clone());
        }
        let text = context.read_linked(file, NO_TEMPLATE)?;
        let template = match Syntax::of(&text) {
            Syntax::Json => json::template(&text, &mut context.tally),
            _ => xml::template(&text, &mut context.tally),
        };
        let template = template.map_err(|error| error.in_file(file))?;
        let tileset = template
            .tileset
            .map(|set| self.tileset(&set, file, context));
        let pattern = Rc::new((template.object, tileset.transpose()?));
        self.templates.insert(file.to_owned(), pattern.clone());
        Ok(pattern)
    }

    /// The pictures of all tilesets that have been read.
    pub(super) fn pictures(&self) -> impl Iterator<Item = PathBuf> {
        self.tilesets.values().flat_map(Tileset::pictures)
    }

    /// Where the tileset in `file` starts, if the map lists it.
    pub(super) fn first_gid(&self, file: &Path, map: &SavedMap, context: &Context) -> Option<u32> {
        let entry = |set: &Listed| {
            let file = beside(context.file, set.source.as_ref()?);
            Some((resolve(&file), set.first_gid))
        };
        let all = self
            .first_gids
            .get_or_init(|| map.tilesets.iter().filter_map(entry).collect());
        all.get(&resolve(file)).copied()
    }

    /// Adds what the class gives. The project is looked for only once something has a class.
    pub(super) fn with_defaults(
        &mut self,
        properties: Properties,
        usage: Usage,
        context: &mut Context,
    ) -> Result<Properties> {
        if properties.class().is_empty() {
            return Ok(properties);
        }
        let classes = match &mut self.classes {
            Some(classes) => classes,
            unread => unread.insert(ClassDefaults::find(context)?),
        };
        let defaults = classes.of(properties.class(), usage);
        Ok(properties.with_defaults(defaults))
    }
}
