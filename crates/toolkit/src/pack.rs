//! Cells of 1, 2 or 4 bits.
//!
//! The leftmost cell is in a byte's highest bits, and each row starts on a new byte.
//!
//! ```
//! use nestegg_toolkit::pack::{Bits, pack, unpack};
//!
//! let bytes = pack(&[3, 0, 1, 2], 4, Bits::Two)?;
//! assert_eq!(bytes, [0b11_00_01_10]);
//! assert_eq!(unpack(&bytes, 4, Bits::Two), [3, 0, 1, 2]);
//! # Ok::<(), nestegg_toolkit::pack::Overflow>(())
//! ```

/// The width of a packed cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bits {
    /// Values 0 and 1.
    One = 1,
    /// Values 0-3.
    Two = 2,
    /// Values 0-15.
    Four = 4,
}

impl Bits {
    /// The largest value that fits.
    pub const fn max_value(self) -> u8 {
        (1 << self as u8) - 1
    }

    /// The bytes that a row of `width` cells takes.
    pub const fn row_bytes(self, width: usize) -> usize {
        width.div_ceil(8 / self as usize)
    }

    /// Where each of a byte's cells lies, from the left.
    fn shifts(self) -> impl Iterator<Item = u8> {
        (0..8).step_by(self as usize).rev()
    }
}

/// A cell holds more than its bits can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cell {index} is {value}, but the most that fits is {max}")]
#[non_exhaustive]
pub struct Overflow {
    /// The first such cell, from 0.
    pub index: usize,
    /// What it holds.
    pub value: u8,
    /// The largest value that fits.
    pub max: u8,
}

/// Packs rows of `width` cells.
///
/// # Errors
/// If a cell does not fit in `bits`.
///
/// # Panics
/// If `width` is 0.
pub fn pack(cells: &[u8], width: usize, bits: Bits) -> Result<Vec<u8>, Overflow> {
    let max = bits.max_value();
    if let Some(index) = cells.iter().position(|&cell| cell > max) {
        let value = cells[index];
        return Err(Overflow { index, value, max });
    }
    let groups = cells
        .chunks(width)
        .flat_map(|row| row.chunks(8 / bits as usize));
    let join = |group: &[u8]| {
        group
            .iter()
            .zip(bits.shifts())
            .map(|(cell, shift)| cell << shift)
            .sum()
    };
    Ok(groups.map(join).collect())
}

/// Unpacks rows of `width` cells.
///
/// # Panics
/// If `width` is 0.
pub fn unpack(bytes: &[u8], width: usize, bits: Bits) -> Vec<u8> {
    let split = |&byte: &u8| {
        bits.shifts()
            .map(move |shift| byte >> shift & bits.max_value())
    };
    let rows = bytes.chunks(bits.row_bytes(width));
    rows.flat_map(|row| row.iter().flat_map(split).take(width))
        .collect()
}
