//! A map's layers, and which of them is meant.

use super::MAX_PARTS;
use crate::level::error::{excerpt, listing};
use crate::level::{Cause, Note, Result};

const MAX_DEPTH: usize = 32;
const MAX_PATH: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tiles,
    Objects,
    Image,
}

pub(super) struct Layer<'a> {
    /// `group/name`.
    path: String,
    name_start: usize,
    kind: Kind,
    /// Its place among the tile layers, from 1.
    number: usize,
    /// It or a group around it is drawn shifted.
    pub is_offset: bool,
    /// The layer as the map has it.
    pub text: &'a str,
}

impl Layer<'_> {
    fn name(&self) -> &str {
        &self.path[self.name_start..]
    }
}

/// The groups around a layer.
#[derive(Default)]
pub(super) struct Group {
    prefix: String,
    depth: usize,
    is_offset: bool,
}

impl Group {
    pub(super) fn enter(&self, name: &str, is_offset: bool) -> Result<Self> {
        if self.depth == MAX_DEPTH {
            return Err(Cause::TooComplex {
                what: "levels of groups",
                limit: MAX_DEPTH,
            }
            .into());
        }
        Ok(Self {
            prefix: self.path_of(name)? + "/",
            depth: self.depth + 1,
            is_offset: self.is_offset || is_offset,
        })
    }

    fn path_of(&self, name: &str) -> Result<String> {
        if self.prefix.len() + name.len() > MAX_PATH {
            return Err(Cause::TooComplex {
                what: "bytes in a layer's group/name",
                limit: MAX_PATH,
            }
            .into());
        }
        Ok(format!("{}{name}", self.prefix))
    }
}

#[derive(Default)]
pub(super) struct Layers<'a> {
    all: Vec<Layer<'a>>,
    tile_layers: usize,
}

impl<'a> Layers<'a> {
    pub(super) fn add(
        &mut self,
        group: &Group,
        name: &str,
        kind: Kind,
        is_offset: bool,
        text: &'a str,
    ) -> Result<()> {
        if self.all.len() == MAX_PARTS {
            return Err(Cause::TooComplex {
                what: "layers",
                limit: MAX_PARTS,
            }
            .into());
        }
        self.tile_layers += usize::from(kind == Kind::Tiles);
        self.all.push(Layer {
            path: group.path_of(name)?,
            name_start: group.prefix.len(),
            kind,
            number: self.tile_layers,
            is_offset: group.is_offset || is_offset,
            text,
        });
        Ok(())
    }

    pub(super) fn choose(&self, asked: Option<&str>, notes: &mut Vec<Note>) -> Result<&Layer<'a>> {
        let candidates = match asked {
            Some(asked) => self.asked_for(asked)?,
            None => self.defaults(),
        };
        match candidates[..] {
            [layer] if layer.kind == Kind::Tiles => {
                if asked.is_none() && self.all.len() > 1 {
                    notes.push(Note::Layer(excerpt(&layer.path)));
                }
                Ok(layer)
            }
            _ => Err(self.refusal(&candidates, asked).into()),
        }
    }

    fn refusal(&self, candidates: &[&Layer], asked: Option<&str>) -> Cause {
        let layers = listing(
            self.tiles()
                .map(|layer| format!("{} \"{}\"", layer.number, excerpt(&layer.path))),
        );
        let other_kind = candidates.iter().find(|layer| layer.kind != Kind::Tiles);
        match (other_kind, asked) {
            _ if self.tile_layers == 0 => Cause::NoTileLayer,
            (Some(layer), _) => {
                let kind = if layer.kind == Kind::Objects {
                    "object"
                } else {
                    "image"
                };
                Cause::NotATileLayer {
                    name: excerpt(&layer.path),
                    kind,
                    layers,
                }
            }
            (None, Some(asked)) if candidates.is_empty() => Cause::NoSuchLayer {
                asked: excerpt(asked),
                layers,
            },
            _ => Cause::WhichLayer(layers),
        }
    }

    fn tiles(&self) -> impl Iterator<Item = &Layer<'a>> {
        self.all.iter().filter(|layer| layer.kind == Kind::Tiles)
    }

    fn defaults(&self) -> Vec<&Layer<'a>> {
        let named: Vec<_> = self
            .all
            .iter()
            .filter(|layer| is_alike(layer.name(), "collision"))
            .collect();
        if named.is_empty() {
            self.tiles().collect()
        } else {
            named
        }
    }

    fn asked_for(&self, asked: &str) -> Result<Vec<&Layer<'a>>> {
        let named = self.named(asked);
        let number = asked.strip_prefix('#').unwrap_or(asked).parse().ok();
        let Some(numbered) = self.tiles().find(|layer| Some(layer.number) == number) else {
            return Ok(named);
        };
        let is_another =
            |layer: &&Layer| layer.kind == Kind::Tiles && layer.number != numbered.number;
        if !asked.starts_with('#') && named.iter().any(is_another) {
            return Err(Cause::NameOrNumber(numbered.number).into());
        }
        Ok(vec![numbered])
    }

    /// The layers that match best: tile layers before others, paths before names, and exact
    /// spelling before another letter case.
    fn named(&self, asked: &str) -> Vec<&Layer<'a>> {
        let rank = |layer: &Layer| {
            let matches = [
                layer.path == asked,
                layer.name() == asked,
                [&layer.path, layer.name()]
                    .iter()
                    .any(|&name| Some(name) == asked.strip_prefix('/')),
                is_alike(&layer.path, asked),
                is_alike(layer.name(), asked),
                layer
                    .path
                    .strip_suffix(asked)
                    .is_some_and(|groups| groups.ends_with('/')),
            ];
            Some((
                layer.kind != Kind::Tiles,
                matches.iter().position(|&matched| matched)?,
            ))
        };
        let best = self.all.iter().filter_map(rank).min();
        self.all
            .iter()
            .filter(|layer| best.is_some() && rank(layer) == best)
            .collect()
    }
}

fn is_alike(name: &str, other: &str) -> bool {
    name.trim().to_lowercase() == other.trim().to_lowercase()
}
