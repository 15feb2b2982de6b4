//! The 240-byte collision map: one byte for each 16x16 block of a screen.

/// Cells across one screen.
pub const ROOM_WIDTH: usize = 16;
/// Cells down one screen.
pub const ROOM_HEIGHT: usize = 15;
/// Cells in one screen.
pub const ROOM_CELLS: usize = ROOM_WIDTH * ROOM_HEIGHT;

/// Where the cell under a pixel lies in a room. It is past the room's end if `y` is 240 or more.
pub const fn cell_index(x: u8, y: u8) -> u8 {
    (x >> 4) + (y & 0xF0)
}

/// The cell under a pixel, or `None` below the bottom of the screen.
pub fn cell_at(room: &[u8; ROOM_CELLS], x: u8, y: u8) -> Option<u8> {
    room.get(usize::from(cell_index(x, y))).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_finds_its_block() {
        let room = std::array::from_fn(|index| index as u8);
        for y in 0..=255 {
            for x in 0..=255 {
                let expected = (y < 240).then(|| y / 16 * 16 + x / 16);
                assert_eq!(cell_at(&room, x, y), expected);
            }
        }
    }
}
