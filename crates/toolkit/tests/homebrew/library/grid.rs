//! `grid.s` against a model.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use nestegg_romtest::Harness;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::{self, call, power_on, seeded};

pub(crate) type Place = (u8, u8);

/// Up, right, down, left.
const STEPS: [(i8, i8); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];
const EDGE: u8 = 0xFF;
const IDS: u8 = 24;

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) width: u8,
    pub(crate) cells: Vec<u8>,
    /// For each id, a bit for each direction in which it cannot be entered.
    pub(crate) rules: Vec<u8>,
}

impl Grid {
    pub(crate) fn height(&self) -> u8 {
        (self.cells.len() / usize::from(self.width)) as u8
    }

    fn index(&self, (column, row): Place) -> Option<usize> {
        (column < self.width && row < self.height()).then(|| usize::from(row * self.width + column))
    }

    pub(crate) fn cell(&self, place: Place) -> u8 {
        self.index(place).map_or(EDGE, |index| self.cells[index])
    }

    /// The new place, or the id of what is in the way.
    pub(crate) fn step(&self, (column, row): Place, direction: u8) -> Result<Place, u8> {
        let (across, down) = STEPS[usize::from(direction)];
        let proposed = (
            column.wrapping_add_signed(across),
            row.wrapping_add_signed(down),
        );
        let id = self.cell(proposed);
        if id == EDGE || self.rules[usize::from(id)] & 1 << direction != 0 {
            return Err(id);
        }
        Ok(proposed)
    }

    fn load(&self) -> Harness {
        let mut harness = FRESH.clone();
        harness.write_bytes("cells", &self.cells).unwrap();
        harness.write_bytes("rules", &self.rules).unwrap();
        let rules = harness.address("rules").unwrap();
        harness.write_word("grid_rules", rules).unwrap();
        assert!(!open(&mut harness, self.width, self.height()));
        harness
    }
}

static FRESH: LazyLock<Harness> = LazyLock::new(|| {
    // Both tables cross a page, which is the slow case.
    let source = ".forceimport grid_open\n.export cells := $04F0, rules := $06F8\n";
    power_on(&support::link("grid", source))
});

/// Returns whether the size was refused.
fn open(harness: &mut Harness, width: u8, height: u8) -> bool {
    harness.write("grid_width", width).unwrap();
    harness.write("grid_height", height).unwrap();
    let [low, high] = harness.address("cells").unwrap().to_le_bytes();
    call(harness, "grid_open", [low, high, 0]).carry
}

fn grids() -> impl Strategy<Value = Grid> {
    let sizes = prop_oneof![
        Just((8, 6)),
        Just((10, 10)),
        Just((16, 15)),
        (1..=16u8, 1..=15u8)
    ];
    let rule = prop_oneof![4 => Just(0), 1 => Just(15), 2 => 0..16u8];
    (sizes, vec(0..IDS, 240), vec(rule, usize::from(IDS))).prop_map(
        |((width, height), mut cells, rules)| {
            cells.truncate(usize::from(width * height));
            Grid {
                width,
                cells,
                rules,
            }
        },
    )
}

/// Mostly on the grid, and sometimes far off it.
fn places() -> impl Strategy<Value = Place> {
    prop_oneof![9 => (0..17u8, 0..16u8), 1 => any::<Place>()]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn walks_agree_with_the_model(grid in grids(), start: Place, walk in vec(0..4u8, 60)) {
        let mut harness = grid.load();
        let mut place = (start.0 % grid.width, start.1 % grid.height());
        for direction in walk {
            let moved = call(&mut harness, "grid_move", [direction, place.0, place.1]);
            let expected = grid.step(place, direction);
            place = expected.unwrap_or(place);
            prop_assert_eq!(moved.carry, expected.is_err());
            prop_assert_eq!((moved.x, moved.y), place);
            prop_assert_eq!(moved.a, expected.err().unwrap_or(grid.cell(place)));
        }
    }

    #[test]
    fn each_changed_cell_comes_up_once_and_no_other(
        mut grid in grids(),
        edits in vec((places(), proptest::option::of(0..4u8)), 0..60),
    ) {
        let mut harness = grid.load();
        let mut changed = BTreeSet::new();
        for (place @ (column, row), id) in edits {
            let read = call(&mut harness, "grid_cell", [0, column, row]);
            prop_assert_eq!(read.a, grid.cell(place));
            let edited = match id {
                Some(id) => call(&mut harness, "grid_set", [id, column, row]),
                None => call(&mut harness, "grid_touch", [0, column, row]),
            };
            let index = grid.index(place);
            for returned in [read, edited] {
                prop_assert_eq!((returned.x, returned.y), place);
                prop_assert_eq!(returned.carry, index.is_none());
            }
            if let Some(index) = index.filter(|&index| id != Some(grid.cells[index])) {
                grid.cells[index] = id.unwrap_or(grid.cells[index]);
                changed.insert(place);
            }
        }

        let mut memory = grid.cells.clone();
        memory.resize(256, 0);
        prop_assert_eq!(harness.read_bytes("cells", 256).unwrap(), memory);
        while !changed.is_empty() {
            let next = call(&mut harness, "grid_next_change", [0; 3]);
            prop_assert!(!next.carry && changed.remove(&(next.x, next.y)));
            prop_assert_eq!(next.a, grid.cell((next.x, next.y)));
        }
        prop_assert!(call(&mut harness, "grid_next_change", [0; 3]).carry);
    }
}

#[test]
fn a_grid_over_16_by_15_is_refused_and_blocks_every_move() {
    for (width, height) in [(17, 15), (16, 16), (255, 1)] {
        let mut harness = FRESH.clone();
        assert!(open(&mut harness, width, height));
        let moved = call(&mut harness, "grid_move", [1, 0, 0]);
        assert_eq!((moved.carry, moved.a, moved.x), (true, EDGE, 0));
    }
}

#[test]
fn opening_a_grid_forgets_the_changes_of_the_last() {
    let mut harness = FRESH.clone();
    open(&mut harness, 16, 15);
    call(&mut harness, "grid_touch", [0, 15, 14]);
    open(&mut harness, 8, 6);
    assert!(call(&mut harness, "grid_next_change", [0; 3]).carry);
}
