//! Finding the colours that the console does not show as their pictures do.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};

use super::colour_map::look_alike;
use super::{ColourMap, Drawing, Pair, Rgb};

/// A colour that the console shows like a different one, or not as its nearest. It prints as a
/// sentence about its [`file`](Self::file).
#[derive(Clone, Debug)]
pub struct ColourChange {
    file: PathBuf,
    /// Of the first pixel that has the colour.
    position: Pair,
    colour: Rgb,
    number: u8,
    cause: Cause,
}

#[derive(Clone, Debug)]
enum Cause {
    /// This colour, which looks different, has the same number.
    Merged { other: Rgb, file: PathBuf },
    /// A different colour has taken its nearest number.
    Displaced { nearest: u8 },
}

impl ColourChange {
    /// The picture that has the colour.
    pub fn file(&self) -> &Path {
        &self.file
    }
}

impl ColourMap {
    /// Each colour of `pictures` that is not shown as its nearest, and the first of each picture that
    /// is shown like a different colour of that picture or of an earlier one.
    pub fn changes(&self, pictures: &[&[Drawing]]) -> Vec<ColourChange> {
        let mut changes = Vec::new();
        let mut seen = HashSet::new();
        let mut in_earlier_pictures = [None; 64];
        for picture in pictures {
            let mut in_this_picture = [None; 64];
            let mut has_merge = false;
            for (colour, piece, position) in first_pixels(picture) {
                let number = self.number(colour);
                let mut add = |cause| {
                    changes.push(ColourChange {
                        file: piece.file().to_owned(),
                        position,
                        colour,
                        number,
                        cause,
                    });
                };
                let is_new = seen.insert(colour);
                if is_new && let Some(nearest) = self.displaced_from(colour) {
                    add(Cause::Displaced { nearest });
                }

                let own = (colour, piece.file());
                let here = *in_this_picture[usize::from(number)].get_or_insert(own);
                let earlier = *in_earlier_pictures[usize::from(number)].get_or_insert(own);
                // Pictures from two programs have two colours for one number, and both mean it.
                let is_meant = self.is_known(colour) && self.is_known(earlier.0);
                let (other, file) = if !look_alike(here.0, colour) {
                    here
                } else if is_new && !is_meant && !look_alike(earlier.0, colour) {
                    earlier
                } else {
                    continue;
                };
                if !has_merge {
                    has_merge = true;
                    let file = file.to_owned();
                    add(Cause::Merged { other, file });
                }
            }
        }
        changes
    }
}

/// Each colour of a picture, with the piece and the position of its first pixel.
fn first_pixels(picture: &[Drawing]) -> Vec<(Rgb, &Drawing, Pair)> {
    let mut firsts = Vec::new();
    let mut seen = HashSet::new();
    let mut last = None;
    for piece in picture {
        for (at, pixel) in piece.pixels().enumerate() {
            if pixel != last
                && let Some(colour) = pixel
                && seen.insert(colour)
            {
                firsts.push((colour, piece, piece.position(at)));
            }
            last = pixel;
        }
    }
    firsts
}

impl fmt::Display for ColourChange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hex = |[red, green, blue]: Rgb| format!("#{red:02X}{green:02X}{blue:02X}");
        let (x, y) = self.position;
        let number = self.number;
        write!(f, "{}, at {x},{y}, ", hex(self.colour))?;
        match &self.cause {
            Cause::Merged { other, file } => {
                write!(f, "differs from {}", hex(*other))?;
                if *file != self.file {
                    write!(f, " in {}", file.display())?;
                }
                write!(f, ", but the console shows both as ${number:02X}")
            }
            Cause::Displaced { nearest } => write!(
                f,
                "is shown as ${number:02X}, because a different colour has its nearest, \
                 ${nearest:02X}; repaint it in a colour of the NES, or name its palette"
            ),
        }
    }
}
