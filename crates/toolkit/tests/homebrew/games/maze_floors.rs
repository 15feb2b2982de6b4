//! The floors of the maze game: each is what the ROM loads, and none can trap the player.

use std::collections::{BTreeMap, BTreeSet};

use nestegg::Buttons;
use nestegg_romtest::{Args, InputScript};
use nestegg_toolkit::level::{Level, Options};

use crate::library::grid::{Grid, Place};
use crate::support::{self, power_on};

const FLOORS: u8 = 8;

// The ids of maze.inc.
const WALL: u8 = 1;
const STAIRS: u8 = 2;
const GEM: u8 = 3;
const KEY: u8 = 4;
const DOOR: u8 = 5;
const EGG: u8 = 8;
const LAVA: u8 = 9;
const ONLY_UP: u8 = 13;
const ONLY_LEFT: u8 = 16;
const START: u8 = 20;
const TORCH: u8 = 24;

/// A floor as a careful player sees it: lava is a wall, and traps and enemies can be waited out.
fn floor(number: u8) -> Grid {
    let file = support::sources().join(format!("maze/levels/floor{number}.rle.csv"));
    let level = Level::open(&file, &Options::default()).unwrap();
    let rule = |id| match id {
        WALL | TORCH | LAVA => 0b1111,
        ONLY_UP..=ONLY_LEFT => 0b1111 ^ 1 << (id - ONLY_UP),
        _ => 0,
    };
    Grid {
        width: level.size().width as u8,
        cells: level.cells().to_vec(),
        rules: (0..=TORCH).map(rule).collect(),
    }
}

fn places_of(grid: &Grid, id: u8) -> impl Iterator<Item = Place> {
    let places = (0..15).flat_map(|row| (0..16).map(move |column| (column, row)));
    places.filter(move |&place| grid.cell(place) == id)
}

/// Where the hero is, and the keys and doors that are gone.
type State = (Place, BTreeSet<Place>);

fn is_goal(grid: &Grid, (place, _): &State) -> bool {
    matches!(grid.cell(*place), STAIRS | EGG)
}

fn steps_from(grid: &Grid, (place, gone): &State) -> Vec<State> {
    let count = |id| gone.iter().filter(|&&place| grid.cell(place) == id).count();
    let step = |direction| {
        let (next, mut gone) = (grid.step(*place, direction).ok()?, gone.clone());
        let id = grid.cell(next);
        let is_new = matches!(id, KEY | DOOR) && gone.insert(next);
        let is_locked = is_new && id == DOOR && count(KEY) == count(DOOR);
        (!is_locked).then_some((next, gone))
    };
    (0..4).filter_map(step).collect()
}

/// Every state that play can reach, a lost life included, with the steps that lead on from it.
fn explore(grid: &Grid) -> BTreeMap<State, Vec<State>> {
    let start = places_of(grid, START).next().unwrap();
    let mut states = BTreeMap::new();
    let mut waiting = vec![(start, BTreeSet::new())];
    while let Some(state) = waiting.pop() {
        states.entry(state).or_insert_with_key(|state| {
            if is_goal(grid, state) {
                return Vec::new();
            }
            let steps = steps_from(grid, state);
            waiting.extend(steps.iter().cloned().chain([(start, state.1.clone())]));
            steps
        });
    }
    states
}

#[test]
fn the_goal_stays_within_reach_whatever_the_player_does() {
    for number in 1..=FLOORS {
        let grid = floor(number);
        let mut lost = explore(&grid);
        lost.retain(|state, _| !is_goal(&grid, state));
        while let Some(saved) = lost.iter().find_map(|(state, steps)| {
            let leads_out = steps.iter().any(|step| !lost.contains_key(step));
            leads_out.then(|| state.clone())
        }) {
            lost.remove(&saved);
        }
        assert_eq!(lost.keys().next(), None, "floor {number}");
    }
}

#[test]
fn every_gem_can_be_reached() {
    for number in 1..=FLOORS {
        let grid = floor(number);
        let reached: BTreeSet<_> = explore(&grid).into_keys().map(|state| state.0).collect();
        let missed = places_of(&grid, GEM).find(|gem| !reached.contains(gem));
        assert_eq!(missed, None, "floor {number}");
    }
}

#[test]
fn the_rom_loads_each_floor_whole() {
    let mut harness = power_on(&support::game("maze"));
    for number in 1..=FLOORS {
        let grid = floor(number);
        let args = Args {
            x: number - 1,
            ..Default::default()
        };
        harness.call("level_load", args).unwrap();

        let count = |ids: &[u8]| grid.cells.iter().filter(|id| ids.contains(id)).count() as u8;
        let expected = [
            ("grid_width", grid.width),
            ("grid_height", grid.height()),
            ("gems_left", count(&[GEM])),
            ("actor_count", count(&[START, 21, 22, 23, TORCH])),
            ("trap_count", count(&[10, 12, 17, 19])),
        ];
        for (name, value) in expected {
            assert_eq!(
                harness.read(name).unwrap(),
                value,
                "{name} of floor {number}"
            );
        }
    }
}

#[test]
fn no_floor_drops_a_frame_under_random_play() {
    const FRAMES: u64 = 500;
    let mut started = power_on(&support::game("maze"));
    started.run_frames(50);
    started.hold(Buttons::START);
    started.run_until("play_floor", 60).unwrap();
    for floor in 0..FLOORS {
        let mut harness = started.clone();
        harness.write("floor", floor).unwrap();
        let mut script = InputScript::default();
        script.play_randomly(floor.into(), 0..FRAMES);
        for frame in 0..FRAMES {
            let without_pauses = script.at(frame).pads[0] - Buttons::START;
            harness.hold(if frame == 30 {
                Buttons::START
            } else {
                without_pauses
            });
            harness.run_frames(1);
        }
        assert!(
            harness.read("total_moves").unwrap() > 0,
            "floor {floor} was not played"
        );
        assert_eq!(harness.read("lag_frames").unwrap(), 0, "floor {floor}");
    }
}
