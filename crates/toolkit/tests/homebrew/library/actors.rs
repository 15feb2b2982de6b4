//! `actor.s` and `spawn.s` against models.

use std::collections::BTreeSet;
use std::ops::Range;

use proptest::prelude::*;

use super::boxes::side;
use super::worlds::{PLATFORM, SHAPES, SOLID, World, any_place, pixel_at};
use crate::support;

const ACTOR_SIZE: usize = 28;
const SLOTS: usize = 16;

fn store_actor(world: &mut World, name: &str, position: [i32; 2], size: [i32; 2], delta: [i32; 2]) {
    let bytes = [size, delta]
        .concat()
        .iter()
        .map(|&n| n as u8)
        .collect::<Vec<_>>();
    world
        .harness
        .write_bytes(&format!("{name}+2"), &bytes)
        .unwrap();
    world.store(&format!("{name}+19"), position);
}

/// A pixel at a time. Returns the sides that were stopped.
fn slide(world: &World, position: &mut [i32; 2], size: [i32; 2], delta: [i32; 2]) -> u8 {
    let mut hits = 0;
    for (axis, other) in [(0, 1), (1, 0)] {
        let way = delta[axis].signum();
        let stoppers = if (axis, way) == (1, 1) {
            SOLID | PLATFORM
        } else {
            SOLID
        };
        for _ in 0..delta[axis].abs().min(15) {
            let edge = position[axis] + if way > 0 { size[axis] - 1 } else { 0 };
            let stops = |across| {
                let mut pixel = [across; 2];
                pixel[axis] = edge + way;
                world
                    .traits(pixel)
                    .is_none_or(|traits| traits & stoppers != 0)
            };
            let enters_a_cell = (edge + way) >> 4 != edge >> 4;
            if enters_a_cell && (position[other]..position[other] + size[other]).any(stops) {
                hits |= side(axis, way);
                break;
            }
            position[axis] += way;
        }
    }
    hits
}

/// Each live actor's object, by its place among the world's things.
fn live(world: &World) -> Vec<(usize, usize)> {
    let slots = world
        .harness
        .read_bytes("actors", SLOTS * ACTOR_SIZE)
        .unwrap();
    let taken = slots
        .chunks(ACTOR_SIZE)
        .enumerate()
        .filter(|(_, actor)| actor[0] != 0);
    let identify = |(slot, actor): (usize, &[u8])| {
        let position = world.load(&format!("actors+{}", slot * ACTOR_SIZE + 19));
        let size = [actor[2], actor[3]].map(i32::from);
        let is_it = |&number: &usize| {
            let thing = world.things[number];
            (thing.position, thing.size, number as u8) == (position, size, actor[25])
        };
        assert_eq!(actor[4..19], [0; 15], "a new actor is at rest");
        ((0..world.things.len()).find(is_it).unwrap(), slot)
    };
    taken.map(identify).collect()
}

fn within(world: &World, reach: &Range<i32>) -> BTreeSet<usize> {
    let is_within = |&number: &usize| reach.contains(&world.things[number].position[world.along()]);
    (0..world.things.len()).filter(is_within).collect()
}

fn set_camera(world: &mut World, place: i32) {
    let mut camera = [0; 2];
    camera[world.along()] = place;
    world.store("camera_x", camera);
}

fn run(world: &mut World, routine: &str) {
    world
        .harness
        .call(routine, nestegg_romtest::Args::default())
        .unwrap();
}

proptest! {
    #![proptest_config(support::seeded(96))]

    #[test]
    fn an_actor_moves_as_the_model_does(
        number in 0..SHAPES.len(),
        place in any_place(),
        size in prop_oneof![4 => [1..=16, 1..=16], 2 => [1..=60, 1..=60], 1 => [1..=255, 1..=240]],
        deltas in prop::collection::vec(prop_oneof![4 => [-15..=15, -15..=15], 1 => [-128..=127, -128..=127]], 30),
    ) {
        let mut world = World::of(number);
        let start = world.breakable_from(pixel_at(&world, place, 0));
        let mut position = [0, 1].map(|axis| start[axis].min(world.size()[axis] - size[axis]));
        for delta in deltas {
            store_actor(&mut world, "subject", position, size, delta);
            if size[0].max(size[1]) <= 16 {
                world.call_on("actor_move", "subject");
            } else {
                let [a, x] = world.harness.address("subject").unwrap().to_le_bytes();
                world.harness.call("actor_move", nestegg_romtest::Args { a, x, ..Default::default() }).unwrap();
            }
            let hits = slide(&world, &mut position, size, delta);
            prop_assert_eq!((world.load("subject+19"), world.harness.read("subject+6").unwrap()), (position, hits));
        }
    }

    #[test]
    fn actors_overlap_if_they_share_a_pixel(
        position in [0..0x4000_i32, 0..0x4000],
        cases in prop::collection::vec(([1..=255_i32, 1..=255], [1..=255_i32, 1..=255], [-2..=2_i32, -2..=2], [0..5_usize, 0..5]), 30),
    ) {
        let mut world = World::of(0);
        for (size, other_size, nudges, edges) in cases {
            let apart = [0, 1].map(|axis| [size[axis], -other_size[axis], 0, 256, -256][edges[axis]] + nudges[axis]);
            store_actor(&mut world, "subject", position, size, [0; 2]);
            store_actor(&mut world, "other", [0, 1].map(|axis| position[axis] + apart[axis]), other_size, [0; 2]);
            world.harness.write_word("actor_other", world.harness.address("other").unwrap()).unwrap();
            let share = (0..2).all(|axis| -other_size[axis] < apart[axis] && apart[axis] < size[axis]);
            prop_assert_eq!(world.call_on("actor_overlap", "subject").carry, share);
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(32))]

    #[test]
    fn actors_start_and_stop_as_in_the_model(
        number in 0..SHAPES.len(),
        start in 0.0..1.0,
        moves in prop::collection::vec((-90..=90_i32, prop::option::weighted(0.1, any::<prop::sample::Index>())), 50),
    ) {
        let mut world = World::of(number);
        let last = world.size()[world.along()] - [256, 240][world.along()];
        let mut camera = (start * f64::from(last)) as i32;
        set_camera(&mut world, camera);
        run(&mut world, "actors_start");
        let mut reached = within(&world, &(camera - 32..camera + 288));
        let (mut alive, mut finished) = (reached.clone(), BTreeSet::new());

        for (step, victim) in moves {
            let found = live(&world);
            prop_assert_eq!(found.iter().map(|actor| actor.0).collect::<BTreeSet<_>>(), alive.clone());
            prop_assert_eq!(found.len(), alive.len(), "an object has two actors");
            if let Some(victim) = victim.filter(|_| !found.is_empty()) {
                let &(thing, slot) = victim.get(&found);
                world.call_on("actor_finish", &format!("actors+{}", slot * ACTOR_SIZE));
                alive.remove(&thing);
                finished.insert(thing);
            }
            camera = (camera + step).clamp(0, last);
            set_camera(&mut world, camera);
            run(&mut world, "actors_update");
            let before = std::mem::replace(&mut reached, within(&world, &(camera - 32..camera + 288)));
            alive = &(&alive & &within(&world, &(camera - 64..camera + 320))) | &(&(&reached - &before) - &finished);
        }
    }
}

#[test]
fn an_object_waits_for_a_free_slot() {
    let mut world = World::of(0);
    set_camera(&mut world, 0);
    run(&mut world, "actors_start");
    let wanted = within(&world, &(400 - 32..400 + 288));
    assert!(wanted.len() > 1);
    let kinds: Vec<_> = (0..SLOTS)
        .map(|slot| format!("actors+{}", slot * ACTOR_SIZE))
        .collect();
    for kind in &kinds {
        world.harness.write(kind, 1).unwrap();
        world.store(&format!("{kind}+19"), [500, 0]);
    }
    set_camera(&mut world, 400);
    run(&mut world, "actors_update");
    for kind in &kinds {
        assert_eq!(world.load(&format!("{kind}+19")), [500, 0]);
        world.call_on("actor_finish", kind);
    }
    run(&mut world, "actors_update");
    assert_eq!(
        live(&world)
            .iter()
            .map(|actor| actor.0)
            .collect::<BTreeSet<_>>(),
        wanted
    );
}
