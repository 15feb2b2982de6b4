//! A collision map and sprite boxes, drawn over the picture.

use std::str::FromStr;

use nestegg::ppu::{Control, Mask};
use nestegg::{Console, Frame};
use nestegg_play::text;
use nestegg_symbols::parse_number;

use super::image::Rgb;
use super::scroll::Spot;
use super::world::World;
use super::{Image, Scroll};
use crate::Symbols;
use crate::error::{Error, Result};

const CELL: usize = 16;
const MAP_COLOURS: [Rgb; 2] = [[0xFF, 0x20, 0x20], [0xFF, 0x90, 0x00]];
const SPRITE_COLOUR: Rgb = [0x20, 0xFF, 0x40];
const FILL_STRENGTH: u8 = 100;
const EDGE_STRENGTH: u8 = 210;
/// The PPU's page that holds the first nametable.
const NAMETABLE_PAGE: usize = 8;

/// The bytes of a collision map that are walls. It parses from a list such as `1,3-5,$40`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SolidIds([bool; 256]);

/// Text that is not a list of ids.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not an id from 0 to 255 or a rising range of them; write a list such as 1,3-5")]
pub struct SolidIdsError(String);

/// Every id but 0.
impl Default for SolidIds {
    fn default() -> Self {
        Self(std::array::from_fn(|id| id != 0))
    }
}

impl FromStr for SolidIds {
    type Err = SolidIdsError;

    fn from_str(ids: &str) -> Result<Self, SolidIdsError> {
        let id = |id: &str| u8::try_from(parse_number(id.trim())?).ok().map(usize::from);
        let mut solid = [false; 256];
        for item in ids.split(',') {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            match id(first).zip(id(last)) {
                Some((first, last)) if first <= last => solid[first..=last].fill(true),
                _ => return Err(SolidIdsError(text::excerpt(item))),
            }
        }
        Ok(Self(solid))
    }
}

/// Shows where a game thinks that its walls are.
#[derive(Clone, Debug)]
pub struct Overlay {
    symbols: Symbols,
    maps: Vec<String>,
    solid: Option<SolidIds>,
}

impl Overlay {
    /// An overlay of one or two maps of 16x15 cells. The first lies on the nametable at `$2000`,
    /// and the second on the other one. Without a list of ids, all but 0 are solid.
    ///
    /// In a game from `nesrun build`, the name `world` is whichever map is open, however long. Without
    /// a list, its solid cells and platforms are shown.
    ///
    /// # Errors
    /// If a name is not one address, or there are not one or two.
    pub fn new(
        symbols: &Symbols,
        maps: &[impl AsRef<str>],
        solid: Option<SolidIds>,
    ) -> Result<Self> {
        if !(1..=MAP_COLOURS.len()).contains(&maps.len()) {
            return Err(Error::MapCount(maps.len()));
        }
        for map in maps {
            symbols.target(map.as_ref())?;
        }
        Ok(Self {
            symbols: symbols.clone(),
            maps: maps.iter().map(|map| map.as_ref().to_owned()).collect(),
            solid,
        })
    }

    /// Tints the solid cells and frames the sprites, on the picture of the frame that has just
    /// ended.
    pub fn draw(&self, console: &Console, scroll: &Scroll, picture: &mut Image) {
        if World::is_named(&self.maps[0], &self.symbols) {
            if let Some(world) = World::of(console, &self.symbols) {
                tint_cells(scroll, picture, |x, y, spot| {
                    let cell = world.cell(x, y, spot)?;
                    self.is_solid(cell.id, cell.stops).then_some(MAP_COLOURS[0])
                });
            }
        } else {
            self.tint_rooms(console, scroll, picture);
        }
        if console.ppu().mask().contains(Mask::SPRITES) {
            frame_sprites(console, picture);
        }
    }

    fn tint_rooms(&self, console: &Console, scroll: &Scroll, picture: &mut Image) {
        let page = |nametable| console.cartridge().video_page(NAMETABLE_PAGE + nametable);
        let maps = [0, 1, 2, 3].map(|nametable| {
            let map = usize::from(!std::ptr::eq(page(nametable), page(0)));
            let address = self.symbols.address(self.maps.get(map)?, console).ok()?;
            Some((address, MAP_COLOURS[map]))
        });
        tint_cells(scroll, picture, |_, _, spot| {
            let (map, colour) = maps[spot.nametable]?;
            let cell = (spot.x >> 4) + (spot.y & 0xF0);
            let id = console.peek(map.wrapping_add(cell as u16));
            self.is_solid(id, id != 0).then_some(colour)
        });
    }

    fn is_solid(&self, id: u8, unless_listed: bool) -> bool {
        (self.solid.as_ref()).map_or(unless_listed, |solid| solid.0[usize::from(id)])
    }
}

/// `colour` is that of the cell under a pixel of the screen, if it is solid.
fn tint_cells(
    scroll: &Scroll,
    picture: &mut Image,
    colour: impl Fn(usize, usize, Spot) -> Option<Rgb>,
) {
    for (x, y) in (0..Frame::HEIGHT).flat_map(|y| (0..Frame::WIDTH).map(move |x| (x, y))) {
        if let Some(spot) = scroll.shown_at(x, y)
            && let Some(colour) = colour(x, y, spot)
        {
            let on_edge = is_rim(spot.x % CELL, CELL) || is_rim(spot.y % CELL, CELL);
            let strength = if on_edge {
                EDGE_STRENGTH
            } else {
                FILL_STRENGTH
            };
            picture.tint(x, y, colour, strength);
        }
    }
}

fn is_rim(position: usize, size: usize) -> bool {
    position == 0 || position == size - 1
}

fn frame_sprites(console: &Console, picture: &mut Image) {
    const WIDTH: usize = 8;
    let tall = console.ppu().control().contains(Control::TALL_SPRITES);
    let height = if tall { 16 } else { 8 };
    for &[y, _, _, x] in console.ppu().oam().as_chunks().0 {
        // A sprite shows one line below its Y.
        let (left, top) = (usize::from(x), usize::from(y) + 1);
        for (x, y) in (0..height).flat_map(|y| (0..WIDTH).map(move |x| (x, y))) {
            if is_rim(x, WIDTH) || is_rim(y, height) {
                picture.tint(left + x, top + y, SPRITE_COLOUR, EDGE_STRENGTH);
            }
        }
    }
}
