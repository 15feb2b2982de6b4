//! The console's colours, by their numbers from `$00` to `$3F`.

use std::fmt;
use std::sync::LazyLock;

use nestegg_ppu::Palette;

use super::{ArtError, Result};

pub(super) const BLACK: u8 = 0x0F;
pub(super) const WHITE: u8 = 0x30;

/// A set of colours. It prints as `$0F $16 $30`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Colours(u64);

impl Colours {
    /// Each colour's number, from the lowest.
    pub fn numbers(self) -> impl Iterator<Item = u8> {
        (0..64).filter(move |colour| self.0 >> colour & 1 != 0)
    }

    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn without(self, colour: Option<u8>) -> Self {
        Self(self.0 & !Self::from_iter(colour).0)
    }

    pub(super) fn holds(self, other: Self) -> bool {
        self.with(other) == self
    }
}

impl FromIterator<u8> for Colours {
    fn from_iter<T: IntoIterator<Item = u8>>(colours: T) -> Self {
        let bits = colours.into_iter().map(|colour| 1 << (colour % 64));
        Self(bits.fold(0, |set, bit| set | bit))
    }
}

impl fmt::Display for Colours {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let numbers: Vec<_> = self.numbers().map(|n| format!("${n:02X}")).collect();
        f.write_str(&numbers.join(" "))
    }
}

pub(super) fn checked(colour: u8) -> Result<u8> {
    match colour {
        0..64 => Ok(colour),
        _ => Err(ArtError::NotAColour(colour)),
    }
}

/// One number for each colour that has several. `$0D`, which upsets televisions, is a black.
pub(super) fn usual(colour: u8) -> u8 {
    match colour {
        0x0D | 0x1D => BLACK,
        _ if colour % 16 >= 14 => BLACK,
        0x20 => WHITE,
        _ => colour,
    }
}

/// How light a colour looks, from 0 to 2,550.
pub(super) fn lightness(colour: u8) -> u32 {
    static PALETTE: LazyLock<Palette> = LazyLock::new(Palette::default);
    let [red, green, blue] = PALETTE.rgb(colour).map(u32::from);
    3 * red + 6 * green + blue
}
