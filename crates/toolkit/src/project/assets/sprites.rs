//! `sprites/`: sheets of frames, which share four palettes and a pattern table.

use std::path::Path;
use std::time::SystemTime;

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
    let by_name: Vec<_> = sheets.iter().collect();
    let converted = convert(&by_name, colours, has_bar);
    let (palettes, tiles, frames) = converted.map_err(|error| {
        // An error names the first sheet that does not fit beside those before it. The author wants
        // to hear about the sheet that was just added or changed, so that one goes last.
        let mut by_age = by_name.clone();
        by_age.sort_by_cached_key(|sheet| last_change(sheet.file()));
        convert(&by_age, colours, has_bar).err().unwrap_or(error)
    })?;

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

/// The palettes and tiles that all sheets share, and the frames of each.
fn convert(
    sheets: &[&Drawing],
    colours: &ColourMap,
    has_bar: bool,
) -> Result<(Palettes, Tiles, Vec<Vec<Metasprite>>)> {
    let images = sheets.iter().map(|sheet| Image::new(sheet, colours));
    let images = images.collect::<Result<Vec<_>, _>>()?;
    let palettes = Palettes::for_sprites(&Vec::from_iter(&images))?;
    let mut tiles = Tiles::from_chr(if has_bar { &MARKER } else { &[] })?;
    let mut frames = Vec::new();
    for (sheet, image) in sheets.iter().zip(&images) {
        let (width, height) = frame_size(sheet.file())?;
        frames.push(image.frames(width, height, &palettes, &mut tiles)?);
    }
    Ok((palettes, tiles, frames))
}

/// A copy may keep the date of its original, but has a new date of creation.
fn last_change(file: &Path) -> Option<SystemTime> {
    let data = file.metadata().ok()?;
    data.modified().ok().max(data.created().ok())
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
