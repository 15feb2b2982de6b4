//! `maps/`: Tiled and LDtk maps, as `world.s` reads them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::cells;
use super::differences::Differences;
use super::listing::{Listing, Place, identifier};
use super::metatiles::Metatiles;
use super::objects::Kinds;
use super::scenery::Sceneries;
use super::tilesets::{SIDE, Tilesets};
use crate::art::{ColourMap, Drawing};
use crate::level::{self, Note, Object, Scene, Size, Stream};
use crate::project::mapper::BANK_SIZE;
use crate::project::options::{self, Mirroring, Options};
use crate::project::{Error, Result};
use crate::reads;

const STRIP: usize = 16;
const MOST_STRIPS: usize = 1024;
/// As many as 256 bytes have bits.
const MOST_MARKS: usize = 2048;

/// All of a project's maps, and what they are painted with.
#[derive(Default)]
pub(super) struct Maps {
    all: Vec<Map>,
    tilesets: Tilesets,
    tables: Vec<Metatiles>,
}

struct Map {
    /// Its file, with its level if that has several. It is for messages.
    file: PathBuf,
    name: String,
    size: Size,
    stream: Stream,
    /// The colour behind its layers in the editor.
    background: Option<[u8; 3]>,
    /// Its place among the tables of [`Maps`].
    table: usize,
    /// Indices in that table, in strips.
    cells: Vec<usize>,
    /// Along the map.
    objects: Vec<Object>,
}

impl Maps {
    /// Adds a Tiled map, or each level of an LDtk project.
    pub(super) fn open(
        &mut self,
        file: &Path,
        options: &Options,
        listing: &mut Listing,
    ) -> Result<()> {
        let mut reading = level::Options::default();
        reading.layer.clone_from(&options.layer);
        let scenes = Scene::open_all(file, &reading).map_err(advise)?;
        let has_levels = scenes.len() > 1;
        let mut differences = Differences::default();
        for scene in scenes {
            let mut name = super::name_of(file);
            let mut place = file.to_owned();
            if let Some(level) = scene.level.as_ref().filter(|_| has_levels) {
                name = format!("{name}_{}", identifier(level));
                place =
                    nestegg_files::with_ending(file, &format!(", level {}", level.escape_debug()));
                differences.enter_level(level);
            }
            let map = self.convert(place, name, scene, options, &mut differences, listing)?;
            self.all.push(map);
        }
        differences.report(file, listing);
        Ok(())
    }

    fn convert(
        &mut self,
        file: PathBuf,
        name: String,
        scene: Scene,
        options: &Options,
        differences: &mut Differences,
        listing: &mut Listing,
    ) -> Result<Map> {
        let stream = direction(&scene).map_err(|problem| Error::unsuited(&file, problem))?;
        for note in &scene.notes {
            match note {
                // Objects and tiles would lose properties that the editor shows.
                Note::ProjectsDisagree(_) => return Err(Error::unsuited(&file, note)),
                _ => differences.add_note(note),
            }
        }
        // This makes them inputs, which are neither overwritten nor reported as unused.
        for picture in &scene.pictures {
            reads::is_file(picture);
        }

        let numbers = (scene.tilesets.iter()).map(|set| self.tilesets.add(&file, set, listing));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        // Each background colour takes a table of its own in ROM, unless `backdrop` replaces them.
        let background = scene.background.filter(|_| options.backdrop.is_none());
        let table = self.table_for(&file, numbers[main_tileset(&scene)], background);
        let stacks = cells::stacks(&file, &scene, &numbers, &self.tilesets, differences)?;
        let Size { width, height } = scene.size;
        let strips = if stream == Stream::Down {
            height
        } else {
            width
        };
        let mut cells = vec![0; strips * STRIP];
        for (at, stack) in stacks.into_iter().enumerate() {
            let (x, y) = (at % width, at / width);
            let place = if stream == Stream::Down {
                at
            } else {
                x * STRIP + y
            };
            cells[place] =
                self.tables[table].add(stack, &file, (x * SIDE, y * SIDE), &self.tilesets)?;
        }
        Ok(Map {
            file,
            name,
            size: scene.size,
            stream,
            background: scene.background,
            table,
            cells,
            objects: actors(scene.objects, stream, differences),
        })
    }

    fn table_for(&mut self, map: &Path, tileset: usize, background: Option<[u8; 3]>) -> usize {
        let suits = |table: &Metatiles| table.tileset == tileset && table.background == background;
        self.tables.iter().position(suits).unwrap_or_else(|| {
            self.tables
                .push(Metatiles::new(map, tileset, background, &self.tilesets));
            self.tables.len() - 1
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The cells that maps use, in groups that share their palettes. With `backgrounds`, a group
    /// starts with a pixel of its maps' background colour, if that shows.
    pub(super) fn drawings(&self, backgrounds: bool) -> Vec<Vec<Drawing>> {
        let tables = self.tables.iter();
        tables.map(|table| table.drawings(backgrounds)).collect()
    }

    /// How the two nametables must lie for every map to scroll with no seam. `stream.s` tells why.
    pub(super) fn mirroring(&self, options: &Options) -> Result<Mirroring> {
        let needs = self.all.iter().filter_map(|map| match map.stream {
            _ if options.status_bar => Some((map, Mirroring::Vertical)),
            _ if map.size == Size::ROOM => None,
            Stream::Down => Some((map, Mirroring::Horizontal)),
            Stream::Across => Some((map, Mirroring::Vertical)),
        });
        let mut chosen = options.mirroring;
        for (map, needed) in needs {
            if *chosen.get_or_insert(needed) != needed {
                let problem = if options.mirroring.is_some() {
                    format!(
                        "it cannot scroll with the `mirroring` of {}; take that out",
                        options::FILE
                    )
                } else {
                    "for one map to go across and another down, a game needs `status_bar = true`"
                        .into()
                };
                return Err(Error::unsuited(&map.file, problem));
            }
        }
        Ok(chosen.unwrap_or(Mirroring::Vertical))
    }

    pub(super) fn list(
        &self,
        options: &Options,
        sceneries: &mut Sceneries,
        listing: &mut Listing,
    ) -> Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let kinds = Kinds::new(options, self.all.iter().flat_map(|map| &map.objects));
        kinds.list(options, listing);

        let mut backdrops = Vec::new();
        let mut checked = HashSet::new();
        let mut most_marks = 1;
        for map in &self.all {
            let table = &self.tables[map.table];
            // Tables are numbered in the order in which maps first use them.
            if map.table == backdrops.len() {
                let label = map.tileset_label();
                backdrops.push(table.list(&label, &self.tilesets, sceneries, listing)?);
            }
            if checked.insert((map.table, map.background)) && table.has_transparency() {
                map.check_backdrop(backdrops[map.table], sceneries.colours, options, listing);
            }
            most_marks = most_marks.max(map.list(table, &kinds, options, listing)?);
        }

        listing.constant("actors", options.actors.into());
        listing.segment("BSS");
        listing.line(format_args!(
            "world_marks: .res {}\n\
             world_marks_end:\n\
             actors: .res ACTORS * .sizeof(Actor)\n\
             actors_end:",
            most_marks.div_ceil(8)
        ));
        Ok(())
    }
}

impl Map {
    fn tileset_label(&self) -> String {
        format!("tileset{}", self.table)
    }

    /// Warns if `backdrop` is not its background colour.
    fn check_backdrop(
        &self,
        backdrop: u8,
        colours: &ColourMap,
        options: &Options,
        listing: &mut Listing,
    ) {
        let Some(background) = self.background.map(|rgb| colours.number(rgb)) else {
            return;
        };
        // Black and white each have several numbers.
        let palette = nestegg_ppu::Palette::default();
        if palette.rgb(background) == palette.rgb(backdrop) {
            return;
        }
        let cause = match options.backdrop {
            Some(_) => "that is the `backdrop` of nestegg.toml",
            None => "the tiles do not fit four palettes otherwise",
        };
        let warning = format!(
            "its background colour is ${background:02X}, but the console shows ${backdrop:02X} \
             there, because {cause}"
        );
        listing.warn(&self.file, warning);
    }

    /// For each strip, the mark that its first cell would have; and how many marks there are. Marks
    /// are spent only from a strip's first breakable cell to its last, after those of the objects.
    fn marks(&self, table: &Metatiles) -> (Vec<u8>, usize) {
        let (mut firsts, mut count) = (Vec::new(), self.objects.len());
        for strip in self.cells.chunks(STRIP) {
            let breaks = |&index: &usize| table.breaks(index);
            let first = strip.iter().position(breaks).unwrap_or(0);
            let end = strip.iter().rposition(breaks).map_or(0, |last| last + 1);
            firsts.extend((count.wrapping_sub(first) as u16).to_le_bytes());
            count += end - first;
        }
        if count == self.objects.len() {
            firsts.clear();
        }
        (firsts, count)
    }

    /// Lists it as a `Map`, and returns how many marks it needs.
    fn list(
        &self,
        table: &Metatiles,
        kinds: &Kinds,
        options: &Options,
        listing: &mut Listing,
    ) -> Result<usize> {
        let (file, label) = (&self.file, format!("map_{}", self.name));
        let (first_marks, marks) = self.marks(table);
        if marks > MOST_MARKS {
            let problem = format!(
                "its objects and breakable cells need {marks} bits of RAM, and may have {MOST_MARKS}"
            );
            return Err(Error::unsuited(file, problem));
        }
        let objects = kinds.table(file, self.size, &self.objects, options)?;

        // The longest maps fill a bank by themselves.
        let whole = self.cells.len() + first_marks.len() + objects.len();
        let is_together = whole <= BANK_SIZE;
        let place = listing.place(file, if is_together { whole } else { self.cells.len() })?;
        listing.go_to(place);
        let ids = table.ids();
        let cells: Vec<_> = self.cells.iter().map(|&index| ids[index]).collect();
        listing.blob(&format!("cells_of_{label}"), cells);
        listing.go_to(if is_together { place } else { Place::Fixed });
        listing.blob(&format!("first_marks_of_{label}"), first_marks);
        listing.blob(&format!("objects_of_{label}"), objects);

        let (width, height) = (16 * self.size.width, 16 * self.size.height);
        let down = if self.stream == Stream::Down {
            "MAP_DOWN"
        } else {
            "0"
        };
        let tileset = self.tileset_label();
        let bar = if options.status_bar { "MAP_BAR" } else { "0" };
        listing.go_to(Place::Fixed);
        listing.export(&label, "const unsigned char");
        listing.line(format_args!(
            "    .addr cells_of_{label}, first_marks_of_{label}, objects_of_{label}, {tileset}\n    \
             .word {width}, {height}\n    \
             .byte {down} | {bar}, {}",
            place.bank()
        ));
        Ok(marks)
    }
}

fn advise(error: level::Error) -> Error {
    let advice = "\nOf csv2col's options a project has only `layer`, in nestegg.toml.";
    Error::Level { error, advice }
}

/// A map of one screen counts as going down, which makes its cells a room's 240 bytes.
fn direction(scene: &Scene) -> Result<Stream, String> {
    let Scene { size, cell, .. } = scene;
    match (size.width, size.height) {
        _ if *cell != Size::new(SIDE, SIDE) => {
            Err(format!("its cells are {cell} pixels, and must be 16x16"))
        }
        (16, 15..=MOST_STRIPS) => Ok(Stream::Down),
        (16..=MOST_STRIPS, 15) => Ok(Stream::Across),
        _ => Err(format!(
            "it is {size} cells; a map is 15 high and 16 to {MOST_STRIPS} wide, or 16 wide and 15 \
             to {MOST_STRIPS} high"
        )),
    }
}

/// The place among a scene's tilesets of the one that most of its visible tiles are from.
fn main_tileset(scene: &Scene) -> usize {
    let mut counts = vec![0; scene.tilesets.len()];
    for tile in &scene.tiles {
        counts[tile.tileset] += usize::from(tile.is_drawn);
    }
    (0..counts.len())
        .max_by_key(|&place| counts[place])
        .unwrap_or(0)
}

/// The objects that become actors, in the order in which the camera meets them.
fn actors(mut objects: Vec<Object>, stream: Stream, differences: &mut Differences) -> Vec<Object> {
    objects.retain(|object| {
        let Object { class, x, y, .. } = object;
        if class.trim().is_empty() {
            differences.add(
                format_args!("the object at {x},{y}"),
                "has no class, and is left out",
            );
            return false;
        }
        for effect in &object.effects {
            differences.add(
                format_args!("the {} at {x},{y}", class.escape_debug()),
                effect,
            );
        }
        true
    });
    objects.sort_by_key(|object| {
        if stream == Stream::Down {
            object.y
        } else {
            object.x
        }
    });
    objects
}
