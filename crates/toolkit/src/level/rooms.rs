//! Cutting a map into rooms and encoding each.

use super::grid::Origin;
use super::{Cause, Encoding, Options, Result, Size};
use crate::{pack, rle};

/// Encoded rooms, end to end.
#[derive(Clone, Debug)]
pub(super) struct Rooms {
    bytes: Vec<u8>,
    /// Where each room starts, and where the last one ends.
    bounds: Vec<u32>,
    /// The bytes in one row of a room, if its bytes form rows.
    pub row_bytes: Option<usize>,
}

impl Rooms {
    pub(super) fn encode(
        cells: &[u8],
        size: Size,
        origin: &Origin,
        options: &Options,
    ) -> Result<Self> {
        let room = options.rooms.unwrap_or(size);
        if !size.is_whole(room) {
            return Err(Cause::PartRoom { found: size, room }.at(origin.start()));
        }
        let row_bytes = match &options.encoding {
            Encoding::Bytes => room.width,
            Encoding::Packed(bits) => bits.row_bytes(room.width),
            Encoding::Nametable(_) if room == Size::ROOM => 2 * room.width,
            Encoding::Nametable(_) => return Err(Cause::NotAScreen(room).at(origin.start())),
        };
        let mut rooms = Self {
            bytes: Vec::new(),
            bounds: vec![0],
            row_bytes: (!options.rle).then_some(row_bytes),
        };
        for top in (0..size.height).step_by(room.height) {
            for left in (0..size.width).step_by(room.width) {
                let in_map = |index: usize| {
                    (top + index / room.width) * size.width + left + index % room.width
                };
                let mut bytes = Vec::with_capacity(room.area());
                for start in (0..room.area()).step_by(room.width).map(in_map) {
                    bytes.extend_from_slice(&cells[start..][..room.width]);
                }
                bytes = encode_room(bytes, room, &options.encoding)
                    .map_err(|(index, cause)| cause.at(origin.place(in_map(index), size)))?;
                if options.rle {
                    bytes = rle::encode(&bytes).map_err(Cause::Rle)?;
                }
                rooms.bytes.append(&mut bytes);
                rooms.bounds.push(rooms.bytes.len() as u32);
            }
        }
        Ok(rooms)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.bounds
            .windows(2)
            .map(|room| &self.bytes[room[0] as usize..room[1] as usize])
    }
}

/// An error comes with the index of the cell at fault.
fn encode_room(cells: Vec<u8>, room: Size, encoding: &Encoding) -> Result<Vec<u8>, (usize, Cause)> {
    match encoding {
        Encoding::Bytes => Ok(cells),
        Encoding::Packed(bits) => {
            pack::pack(&cells, room.width, *bits).map_err(|pack::Overflow { index, value, max }| {
                (index, Cause::TooLargeToPack { value, max })
            })
        }
        Encoding::Nametable(table) => table.draw(&cells),
    }
}
