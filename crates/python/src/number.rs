//! The numbers that a game keeps in memory.

use std::ops::RangeInclusive;

use nestegg::Console;

/// How bytes spell a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Binary.
    Unsigned,
    /// Two's complement.
    Signed,
    /// A decimal digit in each nibble.
    Bcd,
    /// A decimal digit in each byte's low nibble, as in ASCII and in most games' tiles.
    Digits,
}

/// Where a number is, and how it is stored.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// Its first byte, on the CPU's bus.
    pub address: u16,
    /// Its bytes, up to [`MAX_SIZE`](Self::MAX_SIZE).
    pub size: u16,
    /// Their meaning.
    pub encoding: Encoding,
    /// Whether the first is the most significant.
    pub is_big_endian: bool,
    /// The bits of the value that are kept.
    pub mask: i128,
    /// Whether a nibble above 9 counts as its last decimal digit, as in stable-retro. Otherwise it
    /// counts as 0, which suits a blank tile.
    pub wraps_digits: bool,
}

impl Number {
    /// The most bytes in one.
    pub const MAX_SIZE: u16 = 8;

    /// The unsigned byte at an address.
    pub fn byte(address: u16) -> Self {
        Self {
            address,
            size: 1,
            encoding: Encoding::Unsigned,
            is_big_endian: false,
            mask: -1,
            wraps_digits: false,
        }
    }

    /// The values that its bytes can spell.
    pub fn range(self) -> RangeInclusive<i128> {
        let base: i128 = match self.encoding {
            Encoding::Unsigned | Encoding::Signed => 256,
            Encoding::Bcd => 100,
            Encoding::Digits => 10,
        };
        let count = base.pow(self.size.into());
        match self.encoding {
            Encoding::Signed => -count / 2..=count / 2 - 1,
            _ => 0..=count - 1,
        }
    }

    /// Its value now.
    pub fn read(self, console: &Console) -> i128 {
        let digit = |nibble: u8| {
            let counts = nibble < 10 || self.wraps_digits;
            i128::from(if counts { nibble % 10 } else { 0 })
        };
        let value = (0..self.size).fold(0, |higher, place| {
            let offset = if self.is_big_endian {
                place
            } else {
                self.size - 1 - place
            };
            let byte = console.peek(self.address.wrapping_add(offset));
            match self.encoding {
                Encoding::Signed if place == 0 => i128::from(byte.cast_signed()),
                Encoding::Signed | Encoding::Unsigned => higher * 256 + i128::from(byte),
                Encoding::Bcd => higher * 100 + digit(byte >> 4) * 10 + digit(byte & 0x0F),
                Encoding::Digits => higher * 10 + digit(byte & 0x0F),
            }
        });
        value & self.mask
    }
}
