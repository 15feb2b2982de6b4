//! `sprites/`: sheets of frames, which share four palettes and a pattern table.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::slice;

use super::listing::{Listing, Place, identifier};
use crate::art::{ColourMap, Drawing, Image, Metasprite, Palettes, Tiles};
use crate::project::folder::name_and_conversion;
use crate::project::{Error, Result};

/// Tile 0 of a game with a status bar, for `view.s`: a pixel at the top left.
const MARKER: [u8; 16] = [0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const END: u8 = 0x80;

pub(super) fn name_of(file: &Path) -> String {
    identifier(&name_and_conversion(file).0)
}

/// Lists the frames and their tiles. Returns the sprites' palettes.
pub(super) fn list(
    sheets: &[Drawing],
    colours: &ColourMap,
    has_bar: bool,
    listing: &mut Listing,
) -> Result<Palettes> {
    let Ok(Converted {
        palettes,
        tiles,
        frames,
    }) = convert(sheets, colours, has_bar)
    else {
        return Err(explain_failure(sheets, colours, has_bar));
    };

    listing.go_to(Place::Fixed);
    // `ne_metasprite` mirrors the frames between these two labels about their origin.
    listing.line(".export centred_frames, centred_frames_end\ncentred_frames:");
    for (sheet, frames) in sheets.iter().zip(frames) {
        let name = name_of(sheet.file());
        let (width, height) = frame_size(sheet.file())?;
        listing.constant(&format!("frames_{name}"), frames.len());
        listing.export(&format!("frames_{name}"), "const unsigned char *const");
        for number in 0..frames.len() {
            listing.line(format_args!("    .addr frame{number}_{name}"));
        }
        for (number, frame) in frames.iter().enumerate() {
            let bytes = standing(frame, width, height).map(|byte| byte.to_string());
            let bytes = bytes.collect::<Vec<_>>().join(", ");
            listing.line(format_args!("frame{number}_{name}: .byte {bytes}"));
        }
    }
    listing.line("centred_frames_end:");
    listing.segment("SPRITES");
    listing.blob("sprite_tiles", tiles.chr());
    Ok(palettes)
}

/// Some sheets, with the palettes and tiles that they share.
struct Converted {
    palettes: Palettes,
    tiles: Tiles,
    /// Those of each sheet.
    frames: Vec<Vec<Metasprite>>,
}

fn convert(sheets: &[Drawing], colours: &ColourMap, has_bar: bool) -> Result<Converted> {
    let images = sheets.iter().map(|sheet| Image::new(sheet, colours));
    let images = images.collect::<Result<Vec<_>, _>>()?;
    let palettes = Palettes::for_sprites(&Vec::from_iter(&images))?;
    let mut tiles = Tiles::from_chr(if has_bar { &MARKER } else { &[] })?;
    let mut frames = Vec::new();
    for (sheet, image) in sheets.iter().zip(&images) {
        let (width, height) = frame_size(sheet.file())?;
        frames.push(image.frames(width, height, &palettes, &mut tiles)?);
    }
    Ok(Converted {
        palettes,
        tiles,
        frames,
    })
}

/// The fault of the first sheet that fails by itself. If there is none, no one sheet is to blame,
/// so the error lists what each needs of the palettes or tiles that they share.
fn explain_failure(sheets: &[Drawing], colours: &ColourMap, has_bar: bool) -> Error {
    let mut images = Vec::new();
    let mut by_palette: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut by_tiles = Vec::new();
    for sheet in sheets {
        let alone = match convert(slice::from_ref(sheet), colours, has_bar) {
            Ok(alone) => alone,
            Err(error) => return error,
        };
        images.extend(Image::new(sheet, colours));
        let name = sheet.file().file_name().unwrap_or_default().display();
        for palette in alone.palettes.colours() {
            let users = by_palette.entry(palette.to_string()).or_default();
            users.push(name.to_string());
        }
        by_tiles.push((alone.tiles.len() - usize::from(has_bar), name));
    }

    let mut problem = String::new();
    if Palettes::for_sprites(&Vec::from_iter(&images)).is_err() {
        problem += "the sheets need a fifth palette, and sprites have four; repaint one in the \
                    colours of another. These are the palettes that each needs:";
        // A blank sheet needs none.
        by_palette.remove("");
        for (palette, users) in by_palette {
            let _ = write!(problem, "\n  {palette:11}  {}", users.join(", "));
        }
    } else {
        problem += "the sheets need more than the 256 different 8x8 tiles that sprites have; \
                    remove some frames. This is how many each needs:";
        for (count, name) in by_tiles {
            let _ = write!(problem, "\n  {count:3}  {name}");
        }
    }
    Error::unsuited(nestegg_files::folder_of(sheets[0].file()), problem)
}

/// 16x16, or what stands before the extension.
fn frame_size(file: &Path) -> Result<(usize, usize)> {
    let (name, size) = name_and_conversion(file);
    if size.is_empty() {
        return Ok((16, 16));
    }
    let sides = size.split_once(['x', 'X']);
    let sides = sides.and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
    sides.ok_or_else(|| {
        let problem =
            format!("name it {name}.png, or with its frames' size as in {name}.24x32.png");
        Error::unsuited(file, problem)
    })
}

/// A metasprite's bytes with its origin at the middle of its bottom edge, as `actor_draw` wants.
fn standing(frame: &Metasprite, width: usize, height: usize) -> impl Iterator<Item = u8> {
    let sprites = frame.sprites().iter().flat_map(move |sprite| {
        let x = sprite.x.wrapping_sub((width / 2) as u8);
        let y = sprite.y.wrapping_sub(height as u8);
        [x, y, sprite.tile, sprite.attributes]
    });
    sprites.chain([END])
}
