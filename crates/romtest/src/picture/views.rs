//! The PPU's memory as pictures.

use nestegg::ppu::Control;
use nestegg::{Console, Frame, Palette};

use super::image::Rgb;
use super::{Image, Scroll};

const TILE: usize = 8;
const NAMETABLES_WIDTH: usize = 2 * Frame::WIDTH;
const NAMETABLES_HEIGHT: usize = 2 * Frame::HEIGHT;
const PATTERN_SCALE: usize = 2;
const PATTERNS_WIDTH: usize = 16 * TILE * PATTERN_SCALE;
const SWATCH_WIDTH: usize = NAMETABLES_WIDTH / 16;
const SWATCH_HEIGHT: usize = 16;
const WINDOW_COLOUR: Rgb = [0xFF, 0x00, 0xFF];
/// Pattern tables are grey, since no one palette suits all their tiles.
const GREYS: [Rgb; 4] = [[0x18; 3], [0x68; 3], [0xB0; 3], [0xFF; 3]];

/// A 768x512 picture of the PPU's memory: the four nametables, with what the screen showed
/// outlined; below them the background's palettes and the sprites'; on the right the two pattern
/// tables.
pub fn views(console: &Console, scroll: &Scroll, palette: &Palette) -> Image {
    let colours = console.ppu().palette_ram().map(|index| palette.rgb(index));
    let mut image = Image::black(
        NAMETABLES_WIDTH + PATTERNS_WIDTH,
        NAMETABLES_HEIGHT + 2 * SWATCH_HEIGHT,
    );
    draw_nametables(console, &colours, &mut image);
    draw_window(scroll, &mut image);
    draw_swatches(&colours, &mut image);
    for tile in 0..512 {
        let [left, top] = [tile % 16, tile / 16].map(|place| place * TILE * PATTERN_SCALE);
        draw_tile(
            console,
            tile,
            GREYS,
            (NAMETABLES_WIDTH + left, top),
            PATTERN_SCALE,
            &mut image,
        );
    }
    image
}

/// Where a nametable's top left corner is drawn.
fn corner(nametable: usize) -> (usize, usize) {
    (nametable % 2 * Frame::WIDTH, nametable / 2 * Frame::HEIGHT)
}

fn draw_nametables(console: &Console, colours: &[Rgb; 32], image: &mut Image) {
    const ATTRIBUTES: usize = 0x3C0;
    let second_table = console
        .ppu()
        .control()
        .contains(Control::BACKGROUND_AT_1000);
    let first_tile = if second_table { 256 } else { 0 };
    for nametable in 0..4 {
        let byte = |offset: usize| {
            usize::from(console.peek_video((0x2000 + nametable * 0x400 + offset) as u16))
        };
        let (left, top) = corner(nametable);
        for cell in 0..ATTRIBUTES {
            let (column, row) = (cell % 32, cell / 32);
            let attribute = byte(ATTRIBUTES + row / 4 * 8 + column / 4);
            let first = (attribute >> ((row & 2) << 1 | column & 2) & 3) * 4;
            let inks = [0, first + 1, first + 2, first + 3].map(|entry| colours[entry]);
            draw_tile(
                console,
                first_tile + byte(cell),
                inks,
                (left + column * TILE, top + row * TILE),
                1,
                image,
            );
        }
    }
}

fn draw_tile(
    console: &Console,
    tile: usize,
    inks: [Rgb; 4],
    (left, top): (usize, usize),
    scale: usize,
    image: &mut Image,
) {
    for y in 0..TILE * scale {
        let [low, high] =
            [0, TILE].map(|plane| console.peek_video((tile * 16 + plane + y / scale) as u16));
        for x in 0..TILE * scale {
            let bit = |plane: u8| usize::from(plane >> (7 - x / scale) & 1);
            image.set(left + x, top + y, inks[bit(high) * 2 + bit(low)]);
        }
    }
}

fn draw_window(scroll: &Scroll, image: &mut Image) {
    for y in 0..Frame::HEIGHT {
        let step = if scroll.is_edge(y) {
            1
        } else {
            Frame::WIDTH - 1
        };
        for spot in (0..Frame::WIDTH)
            .step_by(step)
            .filter_map(|x| scroll.shown_at(x, y))
        {
            let (left, top) = corner(spot.nametable);
            image.set(left + spot.x, top + spot.y, WINDOW_COLOUR);
        }
    }
}

fn draw_swatches(colours: &[Rgb; 32], image: &mut Image) {
    for (entry, &colour) in colours.iter().enumerate() {
        let (left, top) = (
            entry % 16 * SWATCH_WIDTH,
            NAMETABLES_HEIGHT + entry / 16 * SWATCH_HEIGHT,
        );
        // A wider gap ends each palette of four.
        let width = SWATCH_WIDTH - if entry % 4 == 3 { 6 } else { 1 };
        for (x, y) in (2..SWATCH_HEIGHT).flat_map(|y| (0..width).map(move |x| (x, y))) {
            image.set(left + x, top + y, colour);
        }
    }
}
