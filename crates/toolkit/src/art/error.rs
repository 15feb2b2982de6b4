//! Why a picture is refused.

use std::path::{Path, PathBuf};

use super::{Colours, MAX_SIDE};

/// Why a picture cannot become tiles.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ArtError {
    /// The file cannot be read.
    #[error("cannot read it: {0}")]
    Read(std::io::Error),
    /// The file is not a whole, valid PNG.
    #[error("not a readable PNG ({0}); export it again as PNG")]
    Png(String),
    /// A side is longer than [`MAX_SIDE`].
    #[error("the picture is {width}x{height}; no side may be over {MAX_SIDE} pixels")]
    TooLarge {
        /// In pixels.
        width: usize,
        /// In pixels.
        height: usize,
    },
    /// The picture cannot be cut into whole blocks, or a block into whole tiles.
    #[error(
        "{width}x{height} pixels cannot be cut into pieces of {piece_width}x{piece_height}; \
         resize it to a multiple of that"
    )]
    Uneven {
        /// Of what was to be cut.
        width: usize,
        /// Of what was to be cut.
        height: usize,
        /// Of one piece.
        piece_width: usize,
        /// Of one piece.
        piece_height: usize,
    },
    /// A picture with no palette has over four colours.
    #[error("the pixel at {x},{y} is a fifth colour; use four, or save the picture as indexed")]
    FifthColour {
        /// From the left, counted from 0.
        x: usize,
        /// From the top, counted from 0.
        y: usize,
    },
    /// A tile map needs more tiles than a byte can number.
    #[error("the tile at {x},{y} is the 257th different one; a pattern table holds 256")]
    TooManyTiles {
        /// From the left, in pixels.
        x: usize,
        /// From the top, in pixels.
        y: usize,
    },
    /// Two colours in one tile of an indexed [`Picture`](super::Picture) would look the same.
    #[error(
        "the pixel at {x},{y} has index {}, and its tile also has the different colour of index \
         {}; both would be value {}, so paint the tile from one run of four indices",
        indices[1], indices[0], indices[0] % 4
    )]
    SameValue {
        /// From the left, counted from 0.
        x: usize,
        /// From the top, counted from 0.
        y: usize,
        /// The index that came first, and this pixel's.
        indices: [u8; 2],
    },
    /// The file has more colours than any pixel art.
    #[error("the picture has over {0} colours; turn smoothing off, or reduce it to a palette")]
    NotPixelArt(usize),
    /// A cell has more colours than a palette.
    #[error(
        "the {side}x{side} cell at {x},{y} has the colours {colours}; {}",
        match (side, backdrop) {
            (8, _) => "a sprite may have three".to_owned(),
            (_, Some(backdrop)) => format!("it may have three besides the backdrop, ${backdrop:02X}"),
            (_, None) => "it may have three besides the backdrop, which all cells share".to_owned(),
        }
    )]
    TooManyColours {
        /// From the left, in pixels.
        x: usize,
        /// From the top, in pixels.
        y: usize,
        /// 16 in a background, and 8 in a sprite.
        side: usize,
        /// The cell's.
        colours: Colours,
        /// The backdrop, if one was asked for.
        backdrop: Option<u8>,
    },
    /// No palette has, or has room for, a cell's colours.
    #[error(
        "the {side}x{side} cell at {x},{y} has the colours {colours}, which fit none of the four \
         palettes ({palettes}); repaint it in the colours of one"
    )]
    NoPalette {
        /// From the left, in pixels.
        x: usize,
        /// From the top, in pixels.
        y: usize,
        /// 16 in a background, and 8 in a sprite.
        side: usize,
        /// The cell's.
        colours: Colours,
        /// The palettes that were given, or that the cells before this one need.
        palettes: super::Palettes,
    },
    /// A picture for one screen is larger than that.
    #[error("the picture is {width}x{height}, and a screen holds 256x240")]
    NotAScreen {
        /// In pixels.
        width: usize,
        /// In pixels.
        height: usize,
    },
    /// A frame of animation is too large for a metasprite.
    #[error(
        "the frame at {x},{y} is too large: a metasprite has at most 63 sprites, in 128x128 \
         pixels; state a smaller frame size"
    )]
    FrameTooLarge {
        /// From the left, in pixels.
        x: usize,
        /// From the top, in pixels.
        y: usize,
    },
    /// A `.chr`, `.pal` or `.nam` file has the wrong length.
    #[error("the file has {found} bytes, and {wanted}")]
    WrongLength {
        /// In bytes.
        found: usize,
        /// What such a file has.
        wanted: &'static str,
    },
    /// A `.nss` file is damaged, or does not hold one screen.
    #[error("{0}")]
    Session(String),
    /// A byte that should be a colour is over `$3F`.
    #[error("${0:02X} is not a colour of the NES, which has $00 to $3F")]
    NotAColour(u8),
    /// Which [`Image`](super::Image) is at fault.
    #[error("{}: {fault}", file.display())]
    InFile {
        /// The image's file.
        file: PathBuf,
        /// What is wrong with it.
        fault: Box<ArtError>,
    },
}

impl ArtError {
    /// Turns a position in a part of a picture into one in the whole.
    pub(super) fn moved_by(mut self, (left, top): super::Pair) -> Self {
        if let Self::TooManyTiles { x, y }
        | Self::TooManyColours { x, y, .. }
        | Self::NoPalette { x, y, .. }
        | Self::FrameTooLarge { x, y } = &mut self
        {
            *x += left;
            *y += top;
        }
        self
    }

    pub(super) fn in_file(self, file: &Path) -> Self {
        Self::InFile {
            file: file.to_owned(),
            fault: Box::new(self),
        }
    }
}
