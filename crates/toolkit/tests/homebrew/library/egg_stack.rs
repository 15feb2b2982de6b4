//! The egg-push stack against the toolkit's model, frame by frame.

use nestegg_romtest::Harness;
use nestegg_toolkit::eggs::{Chain, Direction, Event};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{self, call, power_on, seeded};

const IMPORT: &str = ".forceimport eggs_update\n";
const NONE: u8 = 0xFF;
const UNTOUCHED: u8 = 0x5A;

/// The module and the model, which must agree after every call.
struct Pair {
    harness: Harness,
    model: Chain,
    base: usize,
}

impl Pair {
    fn new(cells: [u8; 240]) -> Self {
        Self::on(power_on(&support::link("eggs", IMPORT)), cells, 0x0100)
    }

    fn on(mut harness: Harness, cells: [u8; 240], base: usize) -> Self {
        harness.run_frames(4);
        harness.console_mut().ram_mut()[base + 48] = UNTOUCHED;
        harness.write_bytes("egg_board", &cells).unwrap();
        call(&mut harness, "eggs_init", [0; 3]);
        let model = Chain::new(cells).unwrap();
        Self {
            harness,
            model,
            base,
        }
    }

    fn push(&mut self, cell: u8, direction: Direction) -> bool {
        let before = *self.model.cells();
        let started = self.model.push(cell, direction);
        let returned = call(&mut self.harness, "eggs_push", [direction as u8, cell, 0]);
        assert_eq!(returned.carry, !started);
        if started {
            self.compare(&before);
        }
        started
    }

    fn update(&mut self) -> Event {
        let before = *self.model.cells();
        let event = self.model.update();
        let returned = call(&mut self.harness, "eggs_update", [0; 3]);
        let expected = match event {
            Event::Idle => 0,
            Event::Slid => 1,
            Event::Passed => 2,
            Event::Struck(wall) => {
                assert_eq!(self.harness.read("egg_obstacle").unwrap(), wall);
                3
            }
            _ => 4,
        };
        assert_eq!((returned.a, returned.zero), (expected, expected == 0));
        self.compare(&before);
        event
    }

    fn retype(&mut self, kind: u8) {
        self.model.retype(kind);
        call(&mut self.harness, "eggs_retype", [kind, 0, 0]);
    }

    fn lane(&mut self) -> Vec<u8> {
        let mut in_lane = |cell| call(&mut self.harness, "eggs_check_lane", [0, cell, 0]).carry;
        let lane: Vec<u8> = (0..240).filter(|&cell| in_lane(cell)).collect();
        assert!((0..240).all(|cell| self.model.is_in_lane(cell) == lane.contains(&cell)));
        lane
    }

    /// Runs the chain out, and gives its events but the sliding, and its deepest stack.
    fn finish(&mut self) -> (Vec<Event>, usize) {
        let (mut events, mut deepest) = (Vec::new(), 0);
        loop {
            deepest = self.model.stack_bytes().len().max(deepest);
            match self.update() {
                Event::Idle => return (events, deepest),
                Event::Slid => {}
                event => events.push(event),
            }
        }
    }

    fn compare(&self, before: &[u8; 240]) {
        let read = |name| self.harness.read(name).unwrap();
        let cells = self.model.cells();
        assert_eq!(self.harness.read_bytes("egg_board", 240).unwrap(), cells);

        let stack = self.model.stack_bytes();
        let ram = &self.harness.console().ram()[self.base..];
        assert_eq!(ram[..stack.len()], stack);
        assert_eq!(ram[48], UNTOUCHED);
        let top = stack.len().checked_sub(4).map_or(NONE, |top| top as u8);
        assert_eq!(read("egg_top"), top);

        let changed = |grew: bool| {
            let is_it = |&at: &usize| cells[at] != before[at] && (cells[at] > before[at]) == grew;
            (0..240).find(is_it).map_or(NONE, |cell| cell as u8)
        };
        assert_eq!(read("egg_landed"), changed(true));
        assert_eq!(read("egg_lifted"), changed(false));
    }
}

/// A board that is all wall but for the start of row 1.
fn row(cells: &[u8]) -> [u8; 240] {
    let mut board = [0x80; 240];
    board[17..][..cells.len()].copy_from_slice(cells);
    board
}

/// Fields from nearly empty to nearly full, with some walls inside and any of the game's bits.
fn board() -> impl Strategy<Value = [u8; 240]> {
    (1..=40u8, vec((0..40u8, any::<u8>()), 240)).prop_map(|(crowding, cells)| {
        std::array::from_fn(|index| {
            let (chance, byte) = cells[index];
            let on_edge = index % 16 % 15 == 0 || index / 16 % 14 == 0;
            match chance {
                _ if on_edge || chance == 39 => byte | 0x80,
                _ if chance < crowding => byte & 0x7F,
                _ => byte & 0x70,
            }
        })
    })
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn chains_on_random_boards_agree_with_the_model(
        cells in board(),
        pushes in vec((1..15u8, 1..14u8, select(&Direction::ALL), 1..16u8), 6),
    ) {
        let mut pair = Pair::new(cells);
        for (column, row, direction, kind) in pushes {
            let cell = row * 16 + column;
            if cells[usize::from(cell)] < 0x80 && pair.push(cell, direction) {
                pair.lane();
                while !matches!(pair.update(), Event::Struck(_)) {}
            }
            pair.retype(kind);
            pair.finish();
        }
    }
}

#[test]
fn a_full_row_of_twelve_fills_the_stack_and_comes_home() {
    let cells = row(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
    let mut pair = Pair::new(cells);
    assert!(pair.push(18, Direction::Right));
    let (events, deepest) = pair.finish();
    assert_eq!(deepest, 48);
    assert_eq!(events[..11], [Event::Passed; 11]);
    assert_eq!(events[11], Event::Struck(0x80));
    assert!(
        events[12..]
            .iter()
            .copied()
            .eq((18..30).rev().map(Event::Home))
    );
    assert_eq!(pair.model.cells(), &cells);
}

#[test]
fn a_thirteenth_egg_stands_like_a_wall() {
    let mut pair = Pair::new(row(&[7; 14]));
    assert!(pair.push(17, Direction::Right));
    let (events, deepest) = pair.finish();
    assert_eq!((events[11], deepest), (Event::Struck(7), 48));
}

#[test]
fn an_egg_against_the_wall_strikes_it_without_moving() {
    let mut pair = Pair::new(row(&[5, 0]));
    assert!(pair.push(17, Direction::Left));
    let events = [pair.update(), pair.update(), pair.update()];
    assert_eq!(events, [Event::Struck(0x80), Event::Home(17), Event::Idle]);
}

#[test]
fn the_stack_holds_type_direction_home_and_position() {
    let mut pair = Pair::new(row(&[0, 0x29, 0, 0x15]));
    assert!(pair.push(20, Direction::Left));
    while pair.update() != Event::Passed {}
    let stack = pair.harness.read_bytes("$0100", 8).unwrap();
    assert_eq!(stack, [0x15, 20, 48, 16, 0x19, 18, 32, 16]);
}

#[test]
fn the_lane_is_shut_and_pushes_refused_until_the_chain_ends() {
    let mut pair = Pair::new(row(&[0, 1, 0, 2, 0]));
    assert!(!pair.push(17, Direction::Right));
    assert!(pair.push(18, Direction::Right));
    assert_eq!(pair.lane(), [18, 19, 20, 21]);
    assert!(!pair.push(20, Direction::Left));
    pair.finish();
    assert!(pair.lane().is_empty());
}

#[test]
fn the_linker_places_the_stack() {
    let source = format!("{IMPORT}.export egg_stack := $0700\n");
    let harness = power_on(&support::link("eggs-moved", &source));
    let mut pair = Pair::on(harness, row(&[1, 0, 2, 3, 0]), 0x0700);
    assert!(pair.push(17, Direction::Right));
    assert_eq!(pair.finish().1, 12);
    assert_eq!(pair.harness.read_bytes("$0100", 48).unwrap(), [0; 48]);
}
