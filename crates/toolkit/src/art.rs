//! Pixel art, from PNG to the PPU's tiles (CHR), palettes, metatiles and metasprites.
//!
//! An [`Image`] is any PNG, in the console's colours. [`Palettes`] are fitted to
//! all the images that share a screen, and each image then adds its tiles to one table of [`Tiles`].
//!
//! ```no_run
//! use nestegg_toolkit::art::{Image, Palettes, Tiles};
//!
//! let sheet = Image::open("cave.png")?;
//! let palettes = Palettes::for_backgrounds(&[&sheet], None)?;
//! let mut tiles = Tiles::default();
//! let metatiles = sheet.metatiles(&palettes, &mut tiles)?;
//! std::fs::write("cave.pal", palettes.bytes())?;
//! std::fs::write("cave.chr", tiles.chr())?;
//! std::fs::write("cave.bin", metatiles.as_flattened())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To give each colour one meaning in several pictures, open them as [`Drawing`]s and convert them
//! with one [`ColourMap`].
//!
//! A [`Picture`] is for art whose palettes and tile numbers the program sets itself.
//!
//! ```no_run
//! use nestegg_toolkit::art::Picture;
//!
//! let picture = Picture::from_png(&std::fs::read("hero.png")?)?;
//! std::fs::write("hero.chr", picture.chr_in_blocks(16, 16)?)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod background;
mod bitmap;
mod colour_changes;
mod colour_map;
mod colours;
mod drawing;
mod error;
mod fit;
mod image;
mod known_palettes;
mod palettes;
mod picture;
mod session;
mod sprites;
mod tiles;

pub use background::Screen;
pub use colour_changes::ColourChange;
pub use colour_map::ColourMap;
pub use colours::Colours;
pub use drawing::Drawing;
pub use error::ArtError;
pub use image::Image;
pub use palettes::Palettes;
pub use picture::{Picture, TileMap};
pub use session::Session;
pub use sprites::{Metasprite, Sprite};
pub use tiles::Tiles;

/// The longest side of a picture, in pixels.
pub const MAX_SIDE: usize = 4096;

/// The most bytes in a file that is read.
pub const MAX_FILE_SIZE: usize = 64 << 20;

const TILE: Pair = (8, 8);
/// The part of a background that has one palette.
const CELL: Pair = (16, 16);

/// A position or a size in pixels: across, then down.
type Pair = (usize, usize);
/// Red, green and blue.
type Rgb = [u8; 3];
type Result<T, E = ArtError> = std::result::Result<T, E>;

fn check_cut(whole: Pair, piece: Pair) -> Result<()> {
    let ((width, height), (piece_width, piece_height)) = (whole, piece);
    if width.is_multiple_of(piece_width) && height.is_multiple_of(piece_height) {
        return Ok(());
    }
    Err(ArtError::Uneven {
        width,
        height,
        piece_width,
        piece_height,
    })
}

/// The top left corner of each piece, row by row.
fn corners(whole: Pair, piece: Pair) -> impl Iterator<Item = Pair> + Clone {
    (0..whole.1)
        .step_by(piece.1)
        .flat_map(move |y| (0..whole.0).step_by(piece.0).map(move |x| (x, y)))
}
