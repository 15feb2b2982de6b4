//! What every reader produces: tile ids in rows.

use super::{Cause, Note, Options, Place, Result, Size};

/// Tiled keeps flips and rotation in a cell's top four bits.
pub(super) const ID_MASK: u32 = 0x0FFF_FFFF;
/// A cell that Tiled left unpainted. It is not tile 0.
pub(super) const EMPTY: u32 = u32::MAX;
/// A spreadsheet's blank, or padding. Authors mix these freely with typed zeros.
pub(super) const BLANK: u32 = u32::MAX - 1;

pub(super) struct Grid {
    pub size: Size,
    /// Tile ids, [`EMPTY`] and [`BLANK`].
    pub cells: Vec<u32>,
    pub origin: Origin,
}

/// Leads from a cell back to its place in the file.
pub(super) enum Origin {
    Map,
    Text {
        /// The first row and line of each run of rows on consecutive lines.
        runs: Vec<(usize, usize)>,
        first_cell: usize,
    },
}

impl Origin {
    pub(super) fn place(&self, index: usize, size: Size) -> Option<Place> {
        let (x, y) = (index % size.width, index / size.width);
        match self {
            Self::Map => Some(Place::Tile(x as i64, y as i64)),
            Self::Text { runs, first_cell } => {
                let (row, line) = runs.iter().rfind(|(row, _)| *row <= y)?;
                Some(Place::Cell(line + y - row, first_cell + x))
            }
        }
    }

    /// The place for a fault of the grid as a whole.
    pub(super) fn start(&self) -> Option<Place> {
        match self {
            Self::Map => None,
            Self::Text { runs, .. } => runs.first().map(|&(_, line)| Place::Line(line)),
        }
    }
}

impl Grid {
    pub(super) fn place(&self, index: usize) -> Option<Place> {
        self.origin.place(index, self.size)
    }

    pub(super) fn check_painted(&self) -> Result<()> {
        if self.cells.iter().all(|&cell| cell > ID_MASK) {
            return Err(Cause::AllEmpty.at(self.origin.start()));
        }
        Ok(())
    }

    /// Checks the size that the options ask for, or pads to it.
    pub(super) fn resize(&mut self, options: &Options, notes: &mut Vec<Note>) -> Result<()> {
        let found = self.size;
        let Some(wanted) = options.size.filter(|&wanted| wanted != found) else {
            return Ok(());
        };
        if !(options.pad && wanted.holds(found)) {
            return Err(Cause::WrongSize { found, wanted }.at(self.origin.start()));
        }
        let mut padded = vec![BLANK; wanted.area()];
        for (to, from) in padded
            .chunks_mut(wanted.width)
            .zip(self.cells.chunks(found.width))
        {
            to[..found.width].copy_from_slice(from);
        }
        (self.size, self.cells) = (wanted, padded);
        notes.push(Note::Padded(found));
        Ok(())
    }

    /// Frees the ids, which take four times the room of their bytes.
    pub(super) fn into_outline(self) -> (Size, Origin) {
        (self.size, self.origin)
    }
}
