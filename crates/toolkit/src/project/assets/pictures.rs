//! Reading pictures and choosing their colours, with warnings about what the console cannot show.

use std::path::Path;
use std::slice;

use nestegg_ppu::Palette;

use super::listing::Listing;
use super::maps::Maps;
use crate::art::{ColourMap, Drawing};
use crate::project::options::Options;
use crate::project::{MAX_FILE_SIZE, Project, Result};
use crate::reads;

pub(super) fn open(file: &Path, listing: &mut Listing) -> Result<Drawing> {
    let drawing = Drawing::open(file)?;
    if let Some((x, y)) = drawing.first_translucent() {
        let warning = format!(
            "the pixel at {x},{y} is partly transparent; the console draws such pixels opaque from \
             half alpha up, and leaves out the others"
        );
        listing.warn(file, warning);
    }
    if drawing.is_animated() {
        listing.warn(
            file,
            "only its first frame is used; export an animation as a sheet",
        );
    }
    Ok(drawing)
}

/// Chooses once for the maps and all `others`, so that a colour means the same in each.
pub(super) fn choose_colours<'a>(
    project: &Project,
    options: &Options,
    maps: &Maps,
    others: impl Iterator<Item = &'a Drawing>,
    listing: &mut Listing,
) -> Result<ColourMap> {
    let read_palette = |file| reads::parse(project.path(file), MAX_FILE_SIZE, Palette::from_pal);
    let palette = options.palette.as_ref().map(read_palette).transpose()?;
    let others: Vec<_> = others.map(slice::from_ref).collect();

    // A background colour is often picked by eye to match the tiles, so it is not kept apart from
    // them. It gets its nearest number, and is only checked.
    let cells = maps.drawings(false);
    let mut pictures: Vec<_> = cells.iter().map(Vec::as_slice).collect();
    pictures.extend(&others);
    let colours = ColourMap::new(&pictures, palette.as_ref())?;

    let shown = maps.drawings(true);
    let mut pictures: Vec<_> = shown.iter().map(Vec::as_slice).collect();
    pictures.extend(&others);
    for change in colours.changes(&pictures) {
        listing.warn(change.file(), &change);
    }
    Ok(colours)
}
