//! The game's goal on top of the chain, as `homebrew/eggs/chain.s` and `hen.s` have it.

use super::{Chain, Direction, EGG_TYPE, Event, RoomError, WALL};
use crate::collision::{ROOM_CELLS, ROOM_WIDTH};

const WATER: u8 = 0x20;
const NEST: u8 = 0x40;
const SHELL: u8 = 0x50;
const START: u8 = 0x60;
const RED_WALL: u8 = 0x90;
const BLUE_WALL: u8 = 0xA0;
const HEDGE: u8 = 0xB0;

const COLOUR: u8 = 0x0C;
const RED: u8 = 0x08;
const BLUE: u8 = 0x0C;
const CRACKS: u8 = 0x03;

/// A room in play. The egg that strikes a wall cracks, and hatches at its third crack or at a
/// wall of its own colour. The room is won when all have hatched.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Puzzle {
    pub(super) chain: Chain,
    pub(super) hen: u8,
}

impl Puzzle {
    /// The most eggs in a room.
    pub const MAX_EGGS: usize = 16;

    /// A room at its start.
    ///
    /// # Errors
    ///
    /// If it is not walled in, has no single start, or has unknown or too many eggs.
    pub fn new(cells: [u8; ROOM_CELLS]) -> Result<Self, RoomError> {
        let is_odd = |&byte: &u8| {
            byte & EGG_TYPE != 0 && (byte & COLOUR == 0 || hatches(byte) || byte & WALL != 0)
        };
        if let Some(index) = cells.iter().position(is_odd) {
            let (column, row, byte) = (index % ROOM_WIDTH, index / ROOM_WIDTH, cells[index]);
            return Err(RoomError::UnknownEgg { column, row, byte });
        }
        let chain = Chain::new(cells)?;
        let starts: Vec<u8> = (0..=255).filter(|&cell| chain.at(cell) == START).collect();
        let [hen] = starts[..] else {
            return Err(RoomError::Starts(starts.len()));
        };
        let puzzle = Self { chain, hen };
        match puzzle.eggs().count() {
            0..=Self::MAX_EGGS => Ok(puzzle),
            eggs => Err(RoomError::TooManyEggs(eggs)),
        }
    }

    /// The board.
    pub fn cells(&self) -> &[u8; ROOM_CELLS] {
        self.chain.cells()
    }

    /// The cell on which the hen stands.
    pub fn hen(&self) -> u8 {
        self.hen
    }

    /// Whether every egg has hatched.
    pub fn is_won(&self) -> bool {
        self.eggs().next().is_none()
    }

    /// Takes one step. Returns false if a wall, water or an egg is in the way.
    pub fn walk(&mut self, direction: Direction) -> bool {
        let ahead = direction.step(self.hen);
        let free = is_free(self.chain.at(ahead));
        if free {
            self.hen = ahead;
        }
        free
    }

    /// Pushes the egg beside the hen and runs the chain to its end. Returns false if there is none.
    pub fn push(&mut self, direction: Direction) -> bool {
        let pushed = self.chain.push(direction.step(self.hen), direction);
        loop {
            match self.chain.update() {
                Event::Idle => return pushed,
                Event::Struck(wall) => self.chain.retype(knock(self.chain.moving_type(), wall)),
                Event::Home(cell) if hatches(self.chain.at(cell)) => {
                    self.chain.cells[usize::from(cell)] = emptied(self.chain.at(cell));
                }
                _ => {}
            }
        }
    }

    pub(super) fn eggs(&self) -> impl Iterator<Item = u8> {
        (0..=255).filter(|&cell| self.chain.has_egg(cell))
    }
}

/// An egg's type after it has struck `wall`.
pub(super) fn knock(kind: u8, wall: u8) -> u8 {
    match (wall, kind & COLOUR) {
        (HEDGE, _) => kind,
        (RED_WALL, RED) | (BLUE_WALL, BLUE) => kind | CRACKS,
        _ => kind + 1,
    }
}

pub(super) fn hatches(kind: u8) -> bool {
    kind & CRACKS == CRACKS
}

/// A cell after its egg has hatched.
pub(super) fn emptied(byte: u8) -> u8 {
    match byte & !EGG_TYPE {
        NEST => SHELL,
        ground => ground,
    }
}

/// Whether the hen may step on a cell.
pub(super) fn is_free(byte: u8) -> bool {
    byte & (WALL | EGG_TYPE) == 0 && byte != WATER
}
