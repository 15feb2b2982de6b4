//! `screens/`: pictures, and the files of NEXXT.

use std::path::{Path, PathBuf};

use super::listing::{Listing, Place};
use super::pictures;
use super::scenery::Sceneries;
use crate::art::{self, Drawing, Image, Palettes, Session, Tiles};
use crate::project::folder::has_extension;
use crate::project::{MAX_FILE_SIZE, Result};
use crate::{nametable, reads};

const TABLE_SIZE: usize = 0x1000;

pub(super) struct Screen {
    file: PathBuf,
    content: Content,
}

enum Content {
    Drawn(Drawing),
    /// From NEXXT, in the PPU's own form.
    Converted(Box<(art::Screen, Palettes, Tiles)>),
}

impl Screen {
    pub(super) fn open(file: &Path, listing: &mut Listing) -> Result<Self> {
        let content = if has_extension(file, "nam") {
            Content::Converted(open_exports(file, listing)?.into())
        } else if has_extension(file, "nss") {
            Content::Converted(open_session(file, listing)?.into())
        } else {
            Content::Drawn(pictures::open(file, listing)?)
        };
        Ok(Self {
            file: file.to_owned(),
            content,
        })
    }

    pub(super) fn drawing(&self) -> Option<&Drawing> {
        match &self.content {
            Content::Drawn(drawing) => Some(drawing),
            Content::Converted(_) => None,
        }
    }

    /// Lists it as a `Screen`.
    pub(super) fn list(self, sceneries: &mut Sceneries, listing: &mut Listing) -> Result<()> {
        let (screen, palettes, tiles) = match self.content {
            Content::Converted(converted) => *converted,
            Content::Drawn(drawing) => {
                let image = Image::new(&drawing, sceneries.colours)?;
                let palettes = Palettes::for_backgrounds(&[&image], sceneries.backdrop())?;
                let palettes = palettes.with_readable_text();
                let mut tiles = Tiles::default();
                (image.screen(&palettes, &mut tiles)?, palettes, tiles)
            }
        };
        let file = &self.file;
        let label = format!("screen_{}", super::name_of(file));
        let mut bytes = *screen.bytes();
        let numbers = bytes[..nametable::ATTRIBUTES].iter_mut();
        let scenery = sceneries.list((file, &label), (&palettes, &tiles), numbers, listing)?;

        let place = listing.place(file, bytes.len())?;
        listing.go_to(place);
        listing.blob(&format!("nametable_of_{label}"), bytes);
        listing.go_to(Place::Fixed);
        listing.export(&label, "const unsigned char");
        let bank = place.bank();
        listing.line(format_args!(
            "{scenery}\n    .addr nametable_of_{label}\n    .byte {bank}"
        ));
        Ok(())
    }
}

/// A `.nam`, with the `.pal` and `.chr` of the same name.
fn open_exports(file: &Path, listing: &mut Listing) -> Result<(art::Screen, Palettes, Tiles)> {
    let screen = reads::parse(file, MAX_FILE_SIZE, art::Screen::from_nam)?;
    let palettes = reads::parse(
        file.with_extension("pal"),
        MAX_FILE_SIZE,
        Palettes::from_pal,
    )?;
    let chr = file.with_extension("chr");
    let tiles = reads::parse(&chr, MAX_FILE_SIZE, |bytes| {
        let (first, rest) = bytes.split_at(bytes.len().min(TABLE_SIZE));
        if rest.iter().any(|&byte| byte != 0) {
            let warning = "the screen is drawn from its first 4 KiB, and the tiles after those are \
                           not used; save only the screen's pattern table";
            listing.warn(&chr, warning);
        }
        Tiles::from_chr(first)
    })?;
    Ok((screen, palettes, tiles))
}

fn open_session(file: &Path, listing: &mut Listing) -> Result<(art::Screen, Palettes, Tiles)> {
    let session = reads::parse(file, MAX_FILE_SIZE, Session::from_nss)?;
    if session.has_other_tiles {
        let warning = "the screen is drawn from the pattern table that was selected when it was \
                       saved, and the tiles of its other tables are not used";
        listing.warn(file, warning);
    }
    if session.is_tinted {
        let warning = "NEXXT shows it with greyscale or colour emphasis, and the game does not";
        listing.warn(file, warning);
    }
    if session.has_metasprites {
        listing.warn(
            file,
            "its metasprites are not used; draw sprites as PNG files in sprites/",
        );
    }
    Ok((session.screen, session.palettes, session.tiles))
}
