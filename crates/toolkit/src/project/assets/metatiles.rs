//! The cells of maps, as the `Tileset` of `scroll.inc`.
//!
//! The PPU cannot flip, shift or stack background tiles, so the build draws each cell as the editor
//! does. Tile n of the maps' main tileset has the id n + 1. A cell that looks or acts like none of
//! those gets an id after them, or else the id of a tile that no map uses.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::listing::{Listing, Place};
use super::scenery::{self, Sceneries};
use super::tilesets::{BREAKABLE, SIDE, TAG, Tilesets};
use crate::art::{ColourMap, Drawing, Image, Palettes, Tiles};
use crate::level::PlacedTile;
use crate::project::{Error, Result};

const IDS: usize = 256;
/// The index and the id of the empty cell.
const EMPTY: usize = 0;

type Rgb = [u8; 3];

/// The tiles that reach into one cell, from the bottom one up. Their positions count from the cell's
/// corner, and their tilesets are numbered as in [`Tilesets`].
pub(super) type Stack = Vec<PlacedTile>;

struct Cell {
    drawing: Drawing,
    traits: u8,
    /// The index of the cell that is left once it is destroyed.
    becomes: usize,
    is_used: bool,
}

/// The different cells of the maps that have the same main tileset and background colour.
pub(super) struct Metatiles {
    /// The first of those maps, for messages.
    map: PathBuf,
    pub(super) tileset: usize,
    /// `None` also if `nestegg.toml` names the backdrop.
    pub(super) background: Option<Rgb>,
    /// The empty cell, the main tileset's tiles, and then all others.
    cells: Vec<Cell>,
    /// The index of the first of those others.
    first_other: usize,
    used_count: usize,
    by_stack: HashMap<Stack, usize>,
    by_content: HashMap<(Vec<Option<Rgb>>, u8, usize), usize>,
}

impl Metatiles {
    pub(super) fn new(
        map: &Path,
        number: usize,
        background: Option<Rgb>,
        tilesets: &Tilesets,
    ) -> Self {
        let tileset = tilesets.get(number);
        let mut new = Self {
            map: map.to_owned(),
            tileset: number,
            background,
            cells: Vec::new(),
            first_other: 0,
            used_count: 0,
            by_stack: HashMap::new(),
            by_content: HashMap::new(),
        };
        new.push(Vec::new(), &tileset.picture, (0, 0), EMPTY, tilesets);
        for (tile, &[x, y]) in (0..).zip(&tileset.corners).take(IDS - 1) {
            let stack = vec![PlacedTile::new(number, tile)];
            new.push(stack, &tileset.picture, (x, y), EMPTY, tilesets);
        }
        new.first_other = new.cells.len();
        // Only now does each tile have its index.
        for tile in 0..new.first_other as u32 - 1 {
            let remains = remains(&[PlacedTile::new(number, tile)], tilesets);
            let becomes = remains.map(|stack| new.find(stack, &tileset.picture, (0, 0), tilesets));
            new.cells[tile as usize + 1].becomes = becomes.unwrap_or(EMPTY);
        }
        for index in 0..new.first_other {
            new.by_content
                .entry(new.cells[index].content())
                .or_insert(index);
        }
        new
    }

    /// The index of the cell that `stack` makes at this pixel of `map`.
    pub(super) fn add(
        &mut self,
        stack: Stack,
        map: &Path,
        (x, y): (usize, usize),
        tilesets: &Tilesets,
    ) -> Result<usize> {
        let index = self.find(stack, map, (x, y), tilesets);
        for used in [index, self.cells[index].becomes] {
            let was_used = std::mem::replace(&mut self.cells[used].is_used, true);
            self.used_count += usize::from(!was_used && used != EMPTY);
        }
        if self.used_count >= IDS {
            let problem = format!(
                "with the cell at {x},{y}, the maps of this tileset have over {} different cells; \
                 each flipped, shifted or stacked tile counts as one more",
                IDS - 1
            );
            return Err(Error::unsuited(map, problem));
        }
        Ok(index)
    }

    fn find(&mut self, stack: Stack, map: &Path, at: (usize, usize), tilesets: &Tilesets) -> usize {
        if let Some(&index) = self.by_stack.get(&stack) {
            return index;
        }
        let becomes = match remains(&stack, tilesets) {
            Some(remains) => self.find(remains, map, at, tilesets),
            None => EMPTY,
        };
        let new = self.push(stack.clone(), map, at, becomes, tilesets);
        let index = *self
            .by_content
            .entry(self.cells[new].content())
            .or_insert(new);
        if index != new {
            self.cells.pop();
            self.by_stack.insert(stack, index);
        }
        index
    }

    /// Adds a cell, whose faults will be reported at this pixel of `file`.
    fn push(
        &mut self,
        stack: Stack,
        file: &Path,
        at: (usize, usize),
        becomes: usize,
        tilesets: &Tilesets,
    ) -> usize {
        let pixels = draw(&stack, tilesets);
        self.cells.push(Cell {
            drawing: Drawing::from_fn(file, at, (SIDE, SIDE), |x, y| pixels[y][x]),
            traits: traits(&stack, tilesets),
            becomes,
            is_used: false,
        });
        self.by_stack.insert(stack, self.cells.len() - 1);
        self.cells.len() - 1
    }

    pub(super) fn breaks(&self, index: usize) -> bool {
        self.cells[index].traits & BREAKABLE != 0
    }

    /// The pictures of the cells that maps use. With `background`, a pixel of the maps' background
    /// colour comes first, if that shows.
    pub(super) fn drawings(&self, background: bool) -> Vec<Drawing> {
        let mut drawings = Vec::new();
        if background && let Some(rgb) = self.shown_background() {
            drawings.push(Drawing::from_fn(&self.map, (0, 0), (1, 1), |_, _| {
                Some(rgb)
            }));
        }
        let used = self.cells.iter().filter(|cell| cell.is_used);
        drawings.extend(used.map(|cell| cell.drawing.clone()));
        drawings
    }

    /// The id of each index. It means nothing for a cell that no map uses.
    pub(super) fn ids(&self) -> Vec<u8> {
        let unused = (1..self.first_other).filter(|&id| !self.cells[id].is_used);
        let mut free = (self.first_other..IDS).chain(unused);
        let id = |(index, cell): (usize, &Cell)| match index {
            _ if index < self.first_other => index,
            _ if cell.is_used => free.next().unwrap_or(EMPTY),
            _ => EMPTY,
        };
        self.cells
            .iter()
            .enumerate()
            .map(id)
            .map(|id| id as u8)
            .collect()
    }

    /// Lists it as a `Tileset`, and returns its backdrop.
    pub(super) fn list(
        &self,
        label: &str,
        tilesets: &Tilesets,
        sceneries: &mut Sceneries,
        listing: &mut Listing,
    ) -> Result<u8> {
        let ids = self.ids();
        let mut table = Vec::from_iter(&self.cells[..self.first_other]);
        for (cell, &id) in self.cells.iter().zip(&ids).skip(self.first_other) {
            match table.get_mut(usize::from(id)) {
                _ if !cell.is_used => {}
                Some(unused) => *unused = cell,
                None => table.push(cell),
            }
        }

        let file = &tilesets.get(self.tileset).picture;
        let asked = sceneries.backdrop();
        let shown = self.shown_background();
        let background = shown.map(|rgb| sceneries.colours.number(rgb));
        let mut convert = |backdrop, keeps_unused| {
            let kept = |cell: &Cell| keeps_unused || cell.is_used;
            let (palettes, tiles, mut metatiles) =
                convert(&table, kept, sceneries.colours, backdrop)?;
            let numbers = (table.iter().zip(&mut metatiles).skip(1))
                .filter(|(cell, _)| kept(cell))
                .flat_map(|(_, metatile)| &mut metatile[..4]);
            let head = sceneries.list((file, label), (&palettes, &tiles), numbers, listing)?;
            Ok::<_, Error>((palettes, metatiles, head))
        };
        // The whole tileset is tried first, so that painting with one more tile moves no other.
        let mut fit = |backdrop| convert(backdrop, true).or_else(|_| convert(backdrop, false));
        let (palettes, metatiles, head) = match fit(asked.or(background)) {
            Err(_) if background.is_some() => fit(None)?,
            result => result?,
        };

        let part = |at: usize| metatiles.iter().map(move |metatile| metatile[at]);
        let tables: [(_, Vec<_>); 7] = [
            ("traits", table.iter().map(|cell| cell.traits).collect()),
            (
                "becomes",
                table.iter().map(|cell| ids[cell.becomes]).collect(),
            ),
            ("top_left", part(0).collect()),
            ("top_right", part(1).collect()),
            ("bottom_left", part(2).collect()),
            ("bottom_right", part(3).collect()),
            ("attributes", part(4).map(scenery::attributes).collect()),
        ];
        listing.go_to(Place::Fixed);
        listing.line(format_args!("{label}:\n{head}"));
        for (name, _) in &tables {
            listing.line(format_args!("    .addr {name}_of_{label}"));
        }
        let text_attributes = scenery::attributes(palettes.clearest_for_text());
        listing.line(format_args!("    .byte {text_attributes}"));
        for (name, table) in tables {
            listing.blob(&format!("{name}_of_{label}"), table);
        }
        Ok(palettes.bytes()[0])
    }

    /// The maps' background colour, if it shows anywhere.
    fn shown_background(&self) -> Option<Rgb> {
        self.background.filter(|_| self.has_transparency())
    }

    /// Whether the backdrop shows through a cell that some map uses.
    pub(super) fn has_transparency(&self) -> bool {
        let mut used = self.cells.iter().filter(|cell| cell.is_used);
        used.any(|cell| cell.drawing.pixels().any(|pixel| pixel.is_none()))
    }
}

impl Cell {
    /// All that tells it from another.
    fn content(&self) -> (Vec<Option<Rgb>>, u8, usize) {
        (self.drawing.pixels().collect(), self.traits, self.becomes)
    }
}

/// The palettes and tiles of the cells that are kept, and a metatile for each cell of `table`.
fn convert(
    table: &[&Cell],
    is_kept: impl Fn(&Cell) -> bool,
    colours: &ColourMap,
    backdrop: Option<u8>,
) -> Result<(Palettes, Tiles, Vec<[u8; 5]>)> {
    let mut images = Vec::new();
    for (id, cell) in table.iter().enumerate() {
        if id != EMPTY && is_kept(cell) {
            images.push((id, Image::new(&cell.drawing, colours)?));
        }
    }
    let all: Vec<_> = images.iter().map(|(_, image)| image).collect();
    let palettes = Palettes::for_backgrounds(&all, backdrop)?.with_readable_text();
    let mut tiles = Tiles::default();
    // Text that is written over empty cells is then as clear as it can be.
    let mut metatiles = vec![[0, 0, 0, 0, palettes.clearest_for_text()]; table.len()];
    for (id, image) in &images {
        metatiles[*id] = image.metatiles(&palettes, &mut tiles)?[0];
    }
    Ok((palettes, tiles, metatiles))
}

/// Whether the middle of a tile is in the cell that its position counts from. A tile between cells
/// gives its traits to that one.
fn is_at_home(tile: &PlacedTile) -> bool {
    let half = SIDE as i32 / 2;
    tile.position
        .iter()
        .all(|place| (-half..half).contains(place))
}

/// A cell has the traits of all of its tiles, and the tag of the top one that has a tag.
fn traits(stack: &[PlacedTile], tilesets: &Tilesets) -> u8 {
    let mut traits = 0;
    for tile in stack.iter().filter(|tile| is_at_home(tile)) {
        let own = tilesets.get(tile.tileset).behaviour(tile.id).traits;
        if own & TAG != 0 {
            traits &= !TAG;
        }
        traits |= own;
    }
    traits
}

/// What is left of a cell once it is destroyed, if it can be.
fn remains(stack: &[PlacedTile], tilesets: &Tilesets) -> Option<Stack> {
    let after = |tile: &PlacedTile| {
        let behaviour = tilesets.get(tile.tileset).behaviour(tile.id);
        let mut tile = *tile;
        if is_at_home(&tile) && behaviour.traits & BREAKABLE != 0 {
            tile.id = behaviour.becomes?;
        }
        Some(tile)
    };
    (traits(stack, tilesets) & BREAKABLE != 0).then(|| stack.iter().filter_map(after).collect())
}

fn draw(stack: &[PlacedTile], tilesets: &Tilesets) -> [[Option<Rgb>; SIDE]; SIDE] {
    let mut rows = [[None; SIDE]; SIDE];
    for tile in stack.iter().filter(|tile| tile.is_drawn) {
        let colour_at = tilesets.pixels(tile.tileset, tile.id);
        let within = |place: usize, axis: usize| {
            let place = place.checked_add_signed(-tile.position[axis] as isize);
            place.filter(|&place| place < SIDE)
        };
        for (y, row) in rows.iter_mut().enumerate() {
            for (x, pixel) in row.iter_mut().enumerate() {
                if let (Some(x), Some(y)) = (within(x, 0), within(y, 1))
                    && let Some(colour) = colour_at(tile.flips.source([x, y], SIDE))
                {
                    *pixel = Some(tinted(colour, tile.tint));
                }
            }
        }
    }
    rows
}

fn tinted(colour: Rgb, tint: Rgb) -> Rgb {
    [0, 1, 2].map(|at| ((u16::from(colour[at]) * u16::from(tint[at]) + 127) / 255) as u8)
}
