//! `nestegg.toml`. A project may leave out any key, or the file.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::mapper::Mapper;
use super::{Error, Result, folder};

pub(super) const FILE: &str = "nestegg.toml";
/// `ACTOR_FIELDS` of `scroll.inc`.
pub(super) const MOST_FIELDS: usize = 3;
const MOST_ACTORS: u8 = 32;

#[derive(Clone, Debug, Deserialize, Hash)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    pub(super) mapper: Mapper,
    /// By default, what the maps need.
    pub(super) mirroring: Option<Mirroring>,
    pub(super) status_bar: bool,
    pub(super) backdrop: Option<u8>,
    /// A `.pal` file with the colours that the art is drawn in, from the project's folder.
    pub(super) palette: Option<PathBuf>,
    /// The only tile layer of each map to draw. By default, all that are visible.
    pub(super) layer: Option<String>,
    pub(super) actors: u8,
    /// Classes of objects that are numbered first, whether or not a map has them.
    pub(super) kinds: Vec<String>,
    /// The properties of objects that their actors get.
    pub(super) fields: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, Hash, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mirroring {
    Vertical,
    Horizontal,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            mapper: Mapper::Nrom,
            mirroring: None,
            status_bar: false,
            backdrop: None,
            palette: None,
            layer: None,
            actors: 8,
            kinds: Vec::new(),
            fields: Vec::new(),
        }
    }
}

impl Options {
    pub(super) fn open(file: &Path) -> Result<Self> {
        if !crate::reads::is_file(file) {
            return Ok(Self::default());
        }
        let text = folder::read_text(file)?;
        let options: Self = toml::from_str(&text).map_err(|error| {
            let before = error.span().map_or("", |span| &text[..span.start]);
            let line = before.matches('\n').count() + 1;
            let place = nestegg_files::with_ending(file, &format!(":{line}"));
            Error::unsuited(&place, error.message())
        })?;
        let problem = if !(1..=MOST_ACTORS).contains(&options.actors) {
            format!("`actors` must be from 1 to {MOST_ACTORS}")
        } else if options.fields.len() > MOST_FIELDS {
            format!("`fields` may name {MOST_FIELDS} properties at most")
        } else if options.backdrop > Some(0x3F) {
            "`backdrop` must be a colour of the NES, from 0x00 to 0x3F".to_owned()
        } else {
            return Ok(options);
        };
        Err(Error::unsuited(file, problem))
    }
}
