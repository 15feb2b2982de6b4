//! The chain of eggs, as the library's `eggs.s` runs it.

use std::iter;

use super::{Direction, EGG_TYPE, RoomError, WALL};
use crate::collision::{ROOM_CELLS, ROOM_HEIGHT, ROOM_WIDTH, cell_index};

const PIXELS_A_FRAME: i8 = 4;

/// What a chain did in one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// No chain is running.
    Idle,
    /// The moving egg moved.
    Slid,
    /// It stopped against another, which moves on.
    Passed,
    /// It turned round at a cell that holds this byte.
    Struck(u8),
    /// It came home to this cell, and the one before it starts back.
    Home(u8),
}

#[derive(Debug, Clone, PartialEq, Eq)]
struct Egg {
    kind: u8,
    direction: Direction,
    home: u8,
    x: u8,
    y: u8,
}

impl Egg {
    fn cell(&self) -> u8 {
        cell_index(self.x, self.y)
    }
}

/// A board and the stack of eggs that a push has set going. Only bit 7 (a wall) and the low
/// nybble (an egg's type) of a cell mean anything here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chain {
    pub(super) cells: [u8; ROOM_CELLS],
    stack: Vec<Egg>,
    outward: Direction,
}

impl Chain {
    /// The most eggs in a chain. One more stands as firm as a wall.
    pub const MAX_EGGS: usize = 12;

    /// A board with every egg at rest.
    ///
    /// # Errors
    ///
    /// If a cell on the edge is not a wall.
    pub fn new(cells: [u8; ROOM_CELLS]) -> Result<Self, RoomError> {
        for (index, byte) in cells.iter().enumerate() {
            let (column, row) = (index % ROOM_WIDTH, index / ROOM_WIDTH);
            let on_edge = column % (ROOM_WIDTH - 1) == 0 || row % (ROOM_HEIGHT - 1) == 0;
            if on_edge && byte & WALL == 0 {
                return Err(RoomError::Open { column, row });
            }
        }
        Ok(Self {
            cells,
            stack: Vec::new(),
            outward: Direction::Right,
        })
    }

    /// The board, which holds every egg but the moving one.
    pub fn cells(&self) -> &[u8; ROOM_CELLS] {
        &self.cells
    }

    /// The stack as the 6502 holds it: type and direction, home cell, X and Y of each egg.
    pub fn stack_bytes(&self) -> Vec<u8> {
        let bytes = |egg: &Egg| {
            [
                egg.kind | (egg.direction as u8) << 4,
                egg.home,
                egg.x,
                egg.y,
            ]
        };
        self.stack.iter().flat_map(bytes).collect()
    }

    /// Starts a chain. Returns false if one is running or the cell has no egg.
    pub fn push(&mut self, cell: u8, direction: Direction) -> bool {
        let starts = self.stack.is_empty() && self.has_egg(cell);
        if starts {
            self.outward = direction;
            self.stack_egg(cell);
        }
        starts
    }

    /// Runs one frame.
    pub fn update(&mut self) -> Event {
        let Some(mut egg) = self.stack.pop() else {
            return Event::Idle;
        };
        let on_a_cell = (egg.x | egg.y) % 16 == 0;
        let (cell, ahead) = (egg.cell(), egg.direction.step(egg.cell()));
        let going_out = egg.direction == self.outward;

        if on_a_cell && !going_out && cell == egg.home {
            self.cells[usize::from(cell)] |= egg.kind;
            if let Some(before) = self.stack.last_mut() {
                before.direction = egg.direction;
                self.cells[usize::from(before.cell())] &= !EGG_TYPE;
            }
            return Event::Home(cell);
        }
        let blocked = on_a_cell && going_out && self.at(ahead) & (WALL | EGG_TYPE) != 0;
        if blocked && self.has_egg(ahead) && self.stack.len() + 1 < Self::MAX_EGGS {
            self.cells[usize::from(cell)] |= egg.kind;
            self.stack.push(egg);
            self.stack_egg(ahead);
            return Event::Passed;
        }
        let event = if blocked {
            egg.direction = egg.direction.opposite();
            Event::Struck(self.at(ahead))
        } else {
            let (x, y) = egg.direction.offset();
            egg.x = egg.x.wrapping_add_signed(x * PIXELS_A_FRAME);
            egg.y = egg.y.wrapping_add_signed(y * PIXELS_A_FRAME);
            Event::Slid
        };
        self.stack.push(egg);
        event
    }

    /// Changes the moving egg's type to the low nybble of `kind`.
    pub fn retype(&mut self, kind: u8) {
        if let Some(egg) = self.stack.last_mut() {
            egg.kind = kind & EGG_TYPE;
        }
    }

    /// Whether a cell lies between the first egg's home and the wall while the chain runs.
    pub fn is_in_lane(&self, cell: u8) -> bool {
        let first = self.stack.first();
        first.is_some_and(|egg| self.lane(egg.home, self.outward).any(|lane| lane == cell))
    }

    pub(super) fn moving_type(&self) -> u8 {
        self.stack.last().map_or(0, |egg| egg.kind)
    }

    pub(super) fn at(&self, cell: u8) -> u8 {
        self.cells.get(usize::from(cell)).copied().unwrap_or(WALL)
    }

    pub(super) fn has_egg(&self, cell: u8) -> bool {
        self.at(cell) & WALL == 0 && self.at(cell) & EGG_TYPE != 0
    }

    /// The cells from `first` up to the wall.
    pub(super) fn lane(&self, first: u8, direction: Direction) -> impl Iterator<Item = u8> {
        iter::successors(Some(first), move |&cell| Some(direction.step(cell)))
            .take_while(|&cell| self.at(cell) & WALL == 0)
    }

    fn stack_egg(&mut self, home: u8) {
        self.stack.push(Egg {
            kind: self.at(home) & EGG_TYPE,
            direction: self.outward,
            home,
            x: home << 4,
            y: home & 0xF0,
        });
        self.cells[usize::from(home)] &= !EGG_TYPE;
    }
}
