//! Four palettes: fitted to images, or read from a file.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fmt;

use super::colours::{self, BLACK, Colours, WHITE, lightness};
use super::fit::{self, ROOM};
use super::image::{Image, Plane};
use super::{ArtError, Pair, Result, corners};

/// The four palettes of the background, or of the sprites. They print as `$0F $16 $27 $30, ...`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palettes {
    entries: [[u8; 4]; 4],
    /// How many of each palette's entries, after the first, are taken.
    counts: [usize; 4],
    used: usize,
}

impl Palettes {
    /// Palettes that draw every 16x16 cell of these images: the fewest for their backdrop. If any
    /// four do, they are found. Each runs from dark to light, so recoloured art shares its tiles.
    ///
    /// Unless `backdrop` is given, it is the commonest colour that allows a fit. Transparent pixels
    /// show it, so if there are any, black is tried first.
    ///
    /// # Errors
    /// For the first cell that cannot fit beside those before it.
    pub fn for_backgrounds(images: &[&Image], backdrop: Option<u8>) -> Result<Self> {
        let asked = backdrop.map(colours::checked).transpose()?;
        let survey = Survey::take(images, Plane::Background, asked.map(colours::usual))?;
        let mut palettes = survey.fit()?;
        for palette in &mut palettes.entries {
            palette[0] = asked.unwrap_or(palette[0]);
        }
        Ok(palettes)
    }

    /// The fewest palettes that draw every 8x8 tile of these sheets. Their first entries are black;
    /// [`Palettes::with_sprites`] gives them the backdrop.
    ///
    /// # Errors
    /// For the first tile that cannot fit beside those before it.
    pub fn for_sprites(sheets: &[&Image]) -> Result<Self> {
        Survey::take(sheets, Plane::Sprites, None)?.fit()
    }

    /// Reads a `.pal` file of 16 bytes, such as NEXXT saves. Its first byte is the backdrop.
    ///
    /// # Errors
    /// If it has another length, or a byte that is no colour.
    pub fn from_pal(file: &[u8]) -> Result<Self> {
        let (&[a, b, c, d], []) = file.as_chunks::<4>() else {
            return Err(ArtError::WrongLength {
                found: file.len(),
                wanted: "four palettes have 16 (a .pal of 192 or 1,536 is an emulator's RGB table)",
            });
        };
        for &colour in file {
            colours::checked(colour)?;
        }
        Ok(Self {
            entries: [a, b, c, d].map(|[_, one, two, three]| [a[0], one, two, three]),
            counts: [ROOM; 4],
            used: 4,
        })
    }

    /// The bytes for `$3F00` or `$3F10`. Entries that no cell needs are black.
    pub fn bytes(&self) -> [u8; 16] {
        std::array::from_fn(|at| self.entries[at / 4][at % 4])
    }

    /// All 32 bytes for `$3F00`. The PPU has one backdrop, so `sprites` get that of `self`.
    pub fn with_sprites(&self, sprites: &Self) -> [u8; 32] {
        let both = [self.bytes(), sprites.bytes()];
        std::array::from_fn(|at| both.as_flattened()[if at % 4 == 0 { 0 } else { at }])
    }

    /// Rearranges each background palette that has a free entry, so that text in the library's font
    /// can be read: its letters are entry 3, and their shadow is entry 1. Convert tiles afterwards.
    #[must_use]
    pub fn with_readable_text(mut self) -> Self {
        /// Out of 2,550.
        const CLEAR_CONTRAST: u32 = 800;
        for (palette, &count) in self.entries.iter_mut().zip(&self.counts) {
            if count == ROOM {
                continue;
            }
            let backdrop = palette[0];
            let contrast = |&colour: &u8| lightness(colour).abs_diff(lightness(backdrop));
            let mut colours = palette[1..=count].to_vec();
            colours.sort_by_key(contrast);
            if colours
                .last()
                .is_none_or(|best| contrast(best) < CLEAR_CONTRAST)
            {
                colours.push(std::cmp::max_by_key(BLACK, WHITE, contrast));
            }
            palette.fill(backdrop);
            palette[4 - colours.len()..].copy_from_slice(&colours);
        }
        self.counts = [ROOM; 4];
        self
    }

    /// The palette in which the font's letters stand out most from their shadow and the backdrop.
    pub fn clearest_for_text(&self) -> u8 {
        let clarity = |&number: &u8| {
            let [backdrop, shadow, _, letter] = self.entries[usize::from(number)].map(lightness);
            Reverse(letter.abs_diff(backdrop) + letter.abs_diff(shadow))
        };
        (0..4).min_by_key(clarity).unwrap_or_default()
    }

    /// How many palettes, from the first, are in use.
    pub fn used(&self) -> usize {
        self.used
    }

    /// The colours of each palette that is in use, without the backdrop.
    pub fn colours(&self) -> impl Iterator<Item = Colours> {
        let palettes = self.entries.iter().zip(self.counts).take(self.used);
        palettes.map(|(palette, count)| palette[1..=count].iter().copied().collect())
    }

    fn new(sets: [Colours; 4], backdrop: u8) -> Self {
        let entries = sets.map(|set| {
            let mut numbers: Vec<_> = set.numbers().collect();
            numbers.sort_by_key(|&colour| colour != BLACK);
            let entry = |at: usize| numbers.get(at).copied().unwrap_or(BLACK);
            [backdrop, entry(0), entry(1), entry(2)]
        });
        let used = sets.iter().filter(|set| set.len() > 0).count().max(1);
        let counts = sets.map(Colours::len);
        Self {
            entries,
            counts,
            used,
        }
    }

    /// Each palette that can draw a cell: its number, and the value that it gives each colour.
    /// There is at least one.
    pub(super) fn suiting(
        &self,
        image: &Image,
        at: Pair,
        plane: Plane,
    ) -> Result<Vec<(u8, [u8; 64])>> {
        let colours = image.colours(at, plane);
        let first_value = u8::from(plane == Plane::Sprites);
        let suit = |(number, palette): (u8, &[u8; 4])| {
            let entries = (first_value..4).map(|value| (value, palette[usize::from(value)]));
            let entries = entries.map(|(value, colour)| (value, colours::usual(colour)));
            let mut values = [0; 64];
            for (value, colour) in entries.clone().rev() {
                values[usize::from(colour)] = value;
            }
            let held: Colours = entries.map(|(_, colour)| colour).collect();
            held.holds(colours).then_some((number, values))
        };
        let palettes = (0..).zip(&self.entries[..self.used]);
        let suiting: Vec<_> = palettes.filter_map(suit).collect();
        if suiting.is_empty() {
            return Err(Cell { image, at, colours }.fits_none(*self, plane));
        }
        Ok(suiting)
    }
}

impl fmt::Display for Palettes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let palettes = self.entries[..self.used].iter();
        let texts = palettes.map(|palette| palette.map(|n| format!("${n:02X}")).join(" "));
        f.write_str(&texts.collect::<Vec<_>>().join(", "))
    }
}

struct Cell<'a> {
    image: &'a Image,
    at: Pair,
    colours: Colours,
}

impl Cell<'_> {
    fn fits_none(&self, palettes: Palettes, plane: Plane) -> ArtError {
        self.image.blame(ArtError::NoPalette {
            x: self.at.0,
            y: self.at.1,
            side: plane.cell().0,
            colours: self.colours,
            palettes,
        })
    }
}

/// What some images ask of their palettes.
struct Survey<'a> {
    plane: Plane,
    /// The first cell with each set of colours.
    cells: Vec<Cell<'a>>,
    /// Those to try, the best first. Sprites have none.
    backdrops: Vec<Option<u8>>,
}

impl<'a> Survey<'a> {
    fn take(images: &[&'a Image], plane: Plane, backdrop: Option<u8>) -> Result<Self> {
        let is_open = plane == Plane::Background && backdrop.is_none();
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        let (mut counts, mut has_clear) = ([0_usize; 64], false);
        for &image in images {
            for at @ (x, y) in corners(image.size, plane.cell()) {
                let colours = image.colours(at, plane);
                if colours.without(backdrop).len() > ROOM + usize::from(is_open) {
                    let side = plane.cell().0;
                    return Err(image.blame(ArtError::TooManyColours {
                        x,
                        y,
                        side,
                        colours,
                        backdrop,
                    }));
                }
                if seen.insert(colours) {
                    cells.push(Cell { image, at, colours });
                }
            }
            for colour in image.pixels(plane) {
                match colour {
                    Some(colour) => counts[usize::from(colour)] += 1,
                    None => has_clear = true,
                }
            }
        }
        let mut backdrops = vec![backdrop];
        if is_open {
            if has_clear {
                counts[usize::from(BLACK)] = usize::MAX;
            }
            let mut colours: Vec<_> = (0..64).filter(|&n| counts[usize::from(n)] > 0).collect();
            colours.sort_by_key(|&colour| Reverse(counts[usize::from(colour)]));
            backdrops = colours.into_iter().map(Some).collect();
        }
        Ok(Self {
            plane,
            cells,
            backdrops,
        })
    }

    fn fit(&self) -> Result<Palettes> {
        let sets: Vec<_> = self.cells.iter().map(|cell| cell.colours).collect();
        let fit = |sets: &[Colours]| {
            self.backdrops.iter().find_map(|&backdrop| {
                let found = fit::palettes(sets, backdrop)?;
                Some(Palettes::new(found, backdrop.unwrap_or(BLACK)))
            })
        };
        let mut palettes = Palettes::new([Colours::default(); 4], BLACK);
        // Four palettes hold at most 60 sets, so this ends soon.
        for (last, cell) in self.cells.iter().enumerate() {
            palettes = fit(&sets[..=last]).ok_or_else(|| cell.fits_none(palettes, self.plane))?;
        }
        Ok(palettes)
    }
}
