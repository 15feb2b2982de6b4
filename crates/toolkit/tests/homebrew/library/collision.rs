//! `collision.s` and `overlap.s` against models that work a pixel at a time.

use std::sync::LazyLock;

use nestegg_romtest::Harness;
use nestegg_toolkit::collision::{ROOM_CELLS, cell_index};
use proptest::prelude::*;

use super::boxes::{self, DOWN, LEFT, RIGHT, Rect, UP, any_rect, call_on_subject, side};
use crate::support;

static COLLISION: LazyLock<Harness> = LazyLock::new(|| boxes::harness("collision_move"));
static OVERLAP: LazyLock<Harness> = LazyLock::new(|| boxes::harness("overlap_test"));

fn index(pixel: [i32; 2]) -> usize {
    cell_index(pixel[0] as u8, pixel[1] as u8).into()
}

#[derive(Debug, Clone)]
pub(crate) struct Room {
    cells: Vec<u8>,
    /// For each id, 0 if it is open.
    solids: Option<Vec<u8>>,
}

impl Room {
    pub(crate) fn with_walls(walls: impl IntoIterator<Item = usize>) -> Self {
        let mut cells = vec![0; ROOM_CELLS];
        for wall in walls {
            cells[wall] = 1;
        }
        Self {
            cells,
            solids: None,
        }
    }

    fn is_solid(&self, [x, y]: [i32; 2]) -> bool {
        let id = self.cells[index([x, y])];
        self.solids
            .as_ref()
            .map_or(id, |solids| solids[usize::from(id)])
            != 0
    }

    /// Whether the line of pixels at `at` on `axis` meets a wall, within the box's other span.
    fn line_is_solid(&self, rect: &Rect, axis: usize, at: i32) -> bool {
        let pixel = |across| {
            if axis == 0 {
                [at, across]
            } else {
                [across, at]
            }
        };
        rect.span(1 - axis)
            .any(|across| self.is_solid(pixel(across)))
    }

    fn sides_in_walls(&self, rect: &Rect) -> u8 {
        if rect.on_screen() != *rect {
            return LEFT | RIGHT | UP | DOWN;
        }
        let mut hits = 0;
        for axis in 0..2 {
            let span = rect.span(axis);
            for (at, way) in [(span.start, -1), (span.end - 1, 1)] {
                if self.line_is_solid(rect, axis, at) {
                    hits |= side(axis, way);
                }
            }
        }
        hits
    }

    fn covers_a_wall(&self, rect: &Rect) -> bool {
        rect.span(0).any(|x| self.line_is_solid(rect, 0, x))
    }

    /// Walks a box that is clear of the walls a pixel at a time, so it cannot tunnel.
    pub(crate) fn walk(&self, rect: Rect) -> Rect {
        let mut rect = Rect {
            hits: 0,
            ..rect.on_screen()
        };
        for axis in 0..2 {
            let way = rect.delta[axis].signum();
            for _ in 0..rect.delta[axis].abs().min(15) {
                let span = rect.span(axis);
                let ahead = if way < 0 { span.start - 1 } else { span.end };
                if !(0..boxes::SCREEN[axis]).contains(&ahead)
                    || self.line_is_solid(&rect, axis, ahead)
                {
                    rect.hits |= side(axis, way);
                    break;
                }
                rect.position[axis] += way;
            }
        }
        rect
    }

    /// Opens the cells under a box.
    pub(crate) fn make_way_for(&mut self, rect: &Rect) {
        let rect = rect.on_screen();
        for (x, y) in rect.span(0).flat_map(|x| rect.span(1).map(move |y| (x, y))) {
            self.cells[index([x, y])] = 0;
        }
    }

    pub(crate) fn write_to(&self, harness: &mut Harness) {
        harness.write_bytes("collision_map", &self.cells).unwrap();
        if let Some(solids) = &self.solids {
            harness.write_bytes("table", solids).unwrap();
            harness
                .write_word("collision_solids", harness.address("table").unwrap())
                .unwrap();
        }
    }

    /// Runs a routine on a box, and returns the box's bytes and the cycles.
    fn run(&self, routine: &'static str, rect: &Rect) -> (Vec<u8>, u64) {
        let mut harness = COLLISION.clone();
        self.write_to(&mut harness);
        harness.write_bytes("subject", &rect.bytes()).unwrap();
        let returned = call_on_subject(&mut harness, routine);
        let after = harness.read_bytes("subject", 7).unwrap();
        assert_eq!((returned.a, returned.zero), (after[6], after[6] == 0));
        (after, returned.cycles)
    }
}

/// From nearly empty to a third solid, with or without a table of solid ids.
pub(crate) fn any_room() -> impl Strategy<Value = Room> {
    let walls = prop::collection::vec((0..ROOM_CELLS, any::<u8>()), 0..100);
    let open_every = prop::option::of(2..6_u8);
    (open_every, walls).prop_map(|(open_every, walls)| {
        let solids = open_every.map(|n| (0..=255).map(|id| id % n * 51).collect());
        let mut cells = vec![0; ROOM_CELLS];
        for (cell, id) in walls {
            cells[cell] = id;
        }
        Room { cells, solids }
    })
}

proptest! {
    #![proptest_config(support::seeded(2000))]

    #[test]
    fn a_move_ends_where_a_walk_does(mut room in any_room(), rect in any_rect()) {
        room.make_way_for(&rect);
        let (after, _) = room.run("collision_move", &rect);
        prop_assert_eq!(after, room.walk(rect).bytes());
    }

    #[test]
    fn a_box_that_starts_in_a_wall_stays_on_the_screen(room in any_room(), rect in any_rect()) {
        let (after, _) = room.run("collision_move", &rect);
        let moved = Rect { position: [after[0], after[1]].map(i32::from), ..rect };
        prop_assert_eq!(moved, moved.on_screen());
    }

    #[test]
    fn the_test_finds_each_side_in_a_wall(room in any_room(), rect in any_rect()) {
        let (after, _) = room.run("collision_test", &rect);
        prop_assert_eq!(after, Rect { hits: room.sides_in_walls(&rect), ..rect }.bytes());
    }

    #[test]
    fn a_pixel_finds_the_toolkits_cell(room in any_room(), x: u8, y: u8) {
        let mut harness = COLLISION.clone();
        room.write_to(&mut harness);
        let found = support::call(&mut harness, "collision_at", [0, x, y]);
        let pixel = [x, y].map(i32::from);
        let expected = room.cells.get(index(pixel)).map_or((0xFF, 0xFF, true), |&id| {
            (id, cell_index(x, y), room.is_solid(pixel))
        });
        prop_assert_eq!((found.a, found.x, found.carry), expected);
    }

    #[test]
    fn boxes_overlap_when_they_share_a_pixel(
        one in any_rect(),
        other in any_rect(),
        apart in [-20..20_i32, -20..20_i32],
        near: bool,
    ) {
        let one = one.on_screen();
        let beside = [0, 1].map(|axis| (one.position[axis] + apart[axis]).max(0));
        let other = Rect { position: if near { beside } else { other.position }, ..other };
        let other = other.on_screen();

        let mut harness = OVERLAP.clone();
        harness.write_bytes("subject", &one.bytes()).unwrap();
        harness.write_bytes("other", &other.bytes()).unwrap();
        harness.write_word("overlap_with", harness.address("other").unwrap()).unwrap();
        let returned = call_on_subject(&mut harness, "overlap_test");
        let shares = |axis| one.span(axis).any(|pixel| other.span(axis).contains(&pixel));
        prop_assert_eq!(returned.carry, shares(0) && shares(1));
    }
}

#[test]
fn x_is_settled_before_y() {
    // Only the cell diagonally ahead is solid: the box passes above it, then lands on it.
    let rect = Rect::new([16, 16], [16, 16], [5, 5]);
    let (after, _) = Room::with_walls([0x22]).run("collision_move", &rect);
    assert_eq!((after[0], after[1], after[6]), (21, 16, DOWN));
}

#[test]
fn a_large_box_is_stopped_by_a_block_between_its_corners() {
    let rect = Rect::new([10, 8], [32, 32], [15, 0]);
    let (after, _) = Room::with_walls([0x13]).run("collision_move", &rect);
    assert_eq!((after[0], after[6]), (16, RIGHT));
}

#[test]
fn a_box_sunk_into_the_floor_is_ejected() {
    let room = Room::with_walls(0x50..0x60);
    let rect = Rect::new([40, 70], [14, 14], [0, 1]);
    assert!(room.covers_a_wall(&rect));
    let (after, _) = room.run("collision_move", &rect);
    assert_eq!((after[1], after[6]), (66, DOWN));
}

#[test]
fn nothing_past_the_map_is_read() {
    let mut harness = COLLISION.clone();
    let map = harness.address("collision_map").unwrap();
    let beyond = map + ROOM_CELLS as u16..map + 0x100;
    for (top, height) in [(224, 16), (239, 1), (240, 8), (255, 1), (230, 40), (0, 255)] {
        for routine in ["collision_move", "collision_test"] {
            let rect = Rect::new([200, top], [40, height], [15, 15]);
            harness.write_bytes("subject", &rect.bytes()).unwrap();
            let mut results = [0, 0xFF]
                .map(|filler| {
                    let mut harness = harness.clone();
                    beyond
                        .clone()
                        .for_each(|address| harness.console_mut().poke(address, filler));
                    let cycles = call_on_subject(&mut harness, routine).cycles;
                    (harness.read_bytes("subject", 7).unwrap(), cycles)
                })
                .into_iter();
            assert_eq!(results.next(), results.next(), "{routine} at {top}");
        }
    }
}

#[test]
fn loading_copies_exactly_one_room() {
    let mut harness = COLLISION.clone();
    let cells: Vec<u8> = (1..=255).collect();
    harness.write_bytes("subject", &cells).unwrap();
    let cycles = call_on_subject(&mut harness, "collision_load").cycles;
    assert_eq!(
        harness.read_bytes("collision_map", ROOM_CELLS).unwrap(),
        cells[..ROOM_CELLS]
    );
    assert_eq!(harness.read("collision_map+240").unwrap(), 0);
    boxes::assert_is_worst_case("collision_load", cycles);
}

#[test]
fn the_largest_box_takes_the_stated_cycles() {
    // Each scan starts at the bottom right, so a wall at its far end is found last.
    let rect = Rect::new([1, 1], [239, 223], [15, 15]);
    let solids = Some(vec![0, 1]);
    let moved = Room {
        solids: solids.clone(),
        ..Room::with_walls([0x0F, 0xE0])
    }
    .run("collision_move", &rect)
    .1;
    boxes::assert_is_worst_case("collision_move", moved);
    let whole = Rect::new([0, 0], [256, 240], [0, 0]);
    let tested = Room {
        solids,
        ..Room::with_walls([])
    }
    .run("collision_test", &whole)
    .1;
    boxes::assert_is_worst_case("collision_test", tested);
}

#[test]
fn a_box_of_one_cell_takes_the_cycles_stated_for_it() {
    let source = std::fs::read_to_string(support::library().join("collision.s")).unwrap();
    let stated = source.lines().filter_map(|line| {
        let figure = line
            .strip_suffix(" for a box of up to 16x16")?
            .rsplit(' ')
            .next()?;
        figure.parse::<u64>().ok()
    });
    let stated: Vec<_> = stated.collect();
    assert_eq!(stated.len(), 2);

    // Every way that the 3x3 cells round the box can be solid, moving each way.
    let around = [0x22, 0x23, 0x24, 0x32, 0x33, 0x34, 0x42, 0x43, 0x44];
    for (routine, stated) in ["collision_test", "collision_move"].into_iter().zip(stated) {
        for pattern in 0..1 << around.len() {
            let walls = (0..around.len()).filter(|bit| pattern >> bit & 1 == 1);
            let room = Room {
                solids: Some(vec![0, 1]),
                ..Room::with_walls(walls.map(|bit| around[bit]))
            };
            for (corner, speed) in [(40, 20), (56, -20)] {
                let rect = Rect::new([corner; 2], [16; 2], [speed; 2]);
                let cycles = room.run(routine, &rect).1;
                assert!(cycles <= stated, "{routine} took {cycles} cycles");
            }
        }
    }
}
