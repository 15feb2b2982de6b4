//! A map's layers, and which of them is meant.

use super::context::{MAX_PARTS, check_count};
use super::error::{excerpt, listing};
use super::style::Style;
use super::{Cause, Note, Result};

const MAX_DEPTH: usize = 32;
const MAX_PATH: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Tiles,
    /// LDtk's layer of numbers. It counts among the tile layers, and is likelier to be meant.
    IntGrid,
    Objects,
    Image,
}

pub(super) struct Layer<'a> {
    /// `group/name`.
    path: String,
    name_start: usize,
    pub kind: Kind,
    /// Its place among the tile layers, from 1.
    number: usize,
    /// Its own, combined with those of the groups around it.
    pub style: Style,
    /// The layer as the map has it.
    pub text: &'a str,
}

impl Layer<'_> {
    pub(super) fn name(&self) -> &str {
        &self.path[self.name_start..]
    }

    /// Its name in a message.
    pub(super) fn label(&self) -> String {
        excerpt(&self.path)
    }

    pub(super) fn is_offset(&self) -> bool {
        self.style.offset.iter().any(|&offset| offset != 0.0)
    }
}

impl Kind {
    fn has_cells(self) -> bool {
        matches!(self, Self::Tiles | Self::IntGrid)
    }
}

/// The groups around a layer.
#[derive(Default)]
pub(super) struct Group {
    prefix: String,
    depth: usize,
    style: Style,
}

impl Group {
    pub(super) fn enter(&self, name: &str, style: Style) -> Result<Self> {
        check_count(self.depth + 1, MAX_DEPTH, "levels of groups")?;
        Ok(Self {
            prefix: self.path_of(name)? + "/",
            depth: self.depth + 1,
            style: style.within(&self.style),
        })
    }

    fn path_of(&self, name: &str) -> Result<String> {
        check_count(
            self.prefix.len() + name.len(),
            MAX_PATH,
            "bytes in a layer's group/name",
        )?;
        Ok(format!("{}{name}", self.prefix))
    }
}

#[derive(Default)]
pub(super) struct Layers<'a> {
    all: Vec<Layer<'a>>,
    /// How many of them have cells.
    with_cells: usize,
    /// LDtk lists the top layer first, and Tiled the bottom one.
    pub is_top_first: bool,
}

impl<'a> Layers<'a> {
    pub(super) fn add(
        &mut self,
        group: &Group,
        name: &str,
        kind: Kind,
        style: Style,
        text: &'a str,
    ) -> Result<()> {
        check_count(self.all.len() + 1, MAX_PARTS, "layers")?;
        self.with_cells += usize::from(kind.has_cells());
        self.all.push(Layer {
            path: group.path_of(name)?,
            name_start: group.prefix.len(),
            kind,
            number: self.with_cells,
            style: style.within(&group.style),
            text,
        });
        Ok(())
    }

    /// All layers, in the order in which they are drawn.
    pub(super) fn bottom_first(&self) -> impl Iterator<Item = &Layer<'a>> {
        let count = self.all.len();
        (0..count).map(move |at| {
            &self.all[if self.is_top_first {
                count - 1 - at
            } else {
                at
            }]
        })
    }

    pub(super) fn choose(&self, asked: Option<&str>, notes: &mut Vec<Note>) -> Result<&Layer<'a>> {
        let candidates = match asked {
            Some(asked) => self.asked_for(asked)?,
            None => self.defaults(),
        };
        match candidates[..] {
            [layer] if layer.kind.has_cells() => {
                if asked.is_none() && self.all.len() > 1 {
                    notes.push(Note::Layer(layer.label()));
                }
                Ok(layer)
            }
            _ => Err(self.refusal(&candidates, asked).into()),
        }
    }

    /// The object layer that is asked for, or else all of them.
    pub(super) fn of_objects(&self, asked: Option<&str>) -> Result<Vec<&Layer<'a>>> {
        let all = self.all.iter().filter(|layer| layer.kind == Kind::Objects);
        let Some(asked) = asked else {
            return Ok(all.collect());
        };
        match self.named(asked, |kind| kind == Kind::Objects)[..] {
            [layer] if layer.kind == Kind::Objects => Ok(vec![layer]),
            _ => Err(Cause::WhichObjects {
                asked: excerpt(asked),
                layers: listing(all.map(|layer| format!("\"{}\"", layer.label()))),
            }
            .into()),
        }
    }

    fn refusal(&self, candidates: &[&Layer], asked: Option<&str>) -> Cause {
        let layers = listing(
            self.tiles()
                .map(|layer| format!("{} \"{}\"", layer.number, layer.label())),
        );
        let other_kind = candidates.iter().find(|layer| !layer.kind.has_cells());
        match (other_kind, asked) {
            _ if self.with_cells == 0 => Cause::NoTileLayer,
            (Some(layer), _) => {
                let kind = if layer.kind == Kind::Objects {
                    "object"
                } else {
                    "image"
                };
                Cause::NotATileLayer {
                    name: layer.label(),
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
        self.all.iter().filter(|layer| layer.kind.has_cells())
    }

    fn defaults(&self) -> Vec<&Layer<'a>> {
        let rank = |layer: &Layer| {
            let is_int_grid = layer.kind == Kind::IntGrid;
            let reasons = [
                is_alike(layer.name(), "collision"),
                is_int_grid && is_alike(layer.name(), "collisions"),
                is_int_grid,
                layer.kind.has_cells(),
            ];
            reasons.iter().position(|&holds| holds)
        };
        self.best(rank)
    }

    fn best<T: Ord>(&self, rank: impl Fn(&Layer) -> Option<T>) -> Vec<&Layer<'a>> {
        let best = self.all.iter().filter_map(&rank).min();
        let is_best = |layer: &&Layer| best.is_some() && rank(layer) == best;
        self.all.iter().filter(is_best).collect()
    }

    fn asked_for(&self, asked: &str) -> Result<Vec<&Layer<'a>>> {
        let named = self.named(asked, Kind::has_cells);
        let number = asked.strip_prefix('#').unwrap_or(asked).parse().ok();
        let Some(numbered) = self.tiles().find(|layer| Some(layer.number) == number) else {
            return Ok(named);
        };
        let is_another = |layer: &&Layer| layer.kind.has_cells() && layer.number != numbered.number;
        if !asked.starts_with('#') && named.iter().any(is_another) {
            return Err(Cause::NameOrNumber(numbered.number).into());
        }
        Ok(vec![numbered])
    }

    /// The layers that match best: the wanted kind before others, paths before names, and exact
    /// spelling before another letter case.
    fn named(&self, asked: &str, is_wanted: fn(Kind) -> bool) -> Vec<&Layer<'a>> {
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
                !is_wanted(layer.kind),
                matches.iter().position(|&matched| matched)?,
            ))
        };
        self.best(rank)
    }
}

pub(super) fn is_alike(name: &str, other: &str) -> bool {
    name.trim().to_lowercase() == other.trim().to_lowercase()
}
