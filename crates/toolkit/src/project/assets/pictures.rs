//! Warnings about what a picture has and the console cannot show.

use std::path::Path;

use super::listing::Listing;
use crate::art::{ColourMap, Drawing};
use crate::project::Result;

pub(super) fn open(file: &Path, listing: &mut Listing) -> Result<Drawing> {
    let drawing = Drawing::open(file)?;
    if let Some((x, y)) = drawing.first_translucent() {
        let warning = format!(
            "the pixel at {x},{y} is partly transparent; the console draws such pixels opaque from \
             half alpha up, and leaves out the others"
        );
        listing.warn(file, warning);
    }
    Ok(drawing)
}

/// `picture` may be in several pieces.
pub(super) fn check_colours(picture: &[Drawing], colours: &ColourMap, listing: &mut Listing) {
    if let Some((piece, merge)) = colours.first_merge(picture) {
        listing.warn(piece.file(), merge);
    }
}
