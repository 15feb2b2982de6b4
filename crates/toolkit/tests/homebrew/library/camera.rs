//! What the screen shows as the camera moves, pixel for pixel, against the map's own pictures.

use std::sync::LazyLock;

use nestegg::{Config, Console, Region};
use nestegg_romtest::{Check, Harness, Overlay, Scroll};
use proptest::prelude::*;

use super::worlds::{
    BLOCK, CRUMBLING, PLATFORM, SHAPES, SKY, SOLID, World, any_place, colour, pixel_at,
};
use crate::support;

const SCREEN: [i32; 2] = [256, 240];
const BAR: usize = 32;
const HERO: [i32; 2] = [16, 24];
const FLIP_H: u8 = 0x40;

/// Each line of each id.
static CELLS: LazyLock<Vec<[[u8; 16]; 16]>> = LazyLock::new(|| {
    let cell =
        |id| std::array::from_fn(|y| std::array::from_fn(|x| colour(id, x as i32, y as i32)));
    (0..9).map(cell).collect()
});

/// What the driver is to do in a frame.
#[derive(Clone, Copy, Debug, Default)]
struct Plan {
    step: i32,
    /// On the screen.
    target: [i32; 2],
    destroy_first: bool,
    filling: i32,
    is_late: bool,
    /// On the screen.
    hero: [i32; 2],
    is_flipped: bool,
}

struct Scene {
    world: World,
    camera: [i32; 2],
    /// What the last frame's work will show.
    coming: Option<Vec<u8>>,
}

impl Scene {
    fn start(mut world: World, hero: [i32; 2]) -> Self {
        world.store("hero+19", hero);
        world.store("driver::target", [-1; 2]);
        world.harness.write("show", 1).unwrap();
        world.harness.run_frames(22);
        let mut scene = Self {
            world,
            camera: [0; 2],
            coming: None,
        };
        let along = scene.world.along();
        scene.move_to(hero[along] + HERO[along] / 2 - scene.middle());
        scene
    }

    fn middle(&self) -> i32 {
        [128, if self.world.shape.has_bar { 136 } else { 120 }][self.world.along()]
    }

    fn held(&self, place: i32) -> i32 {
        let along = self.world.along();
        place.clamp(0, self.world.size()[along] - SCREEN[along])
    }

    fn move_to(&mut self, place: i32) {
        self.camera[self.world.along()] = self.held(place);
    }

    fn frame(&mut self, plan: Plan) {
        let on_map = |place: [i32; 2]| [0, 1].map(|axis| self.camera[axis] + place[axis]);
        let (target, hero) = (
            self.world.breakable_from(on_map(plan.target)),
            on_map(plan.hero),
        );
        self.world.store("driver::target", target);
        self.world.store("hero+19", hero);
        for (name, value) in [
            ("driver::step", plan.step as u8),
            ("destroy_first", plan.destroy_first.into()),
            ("filling", plan.filling as u8),
            ("stall", if plan.is_late { 26 } else { 0 }),
            ("hero+1", if plan.is_flipped { FLIP_H } else { 0 }),
        ] {
            self.world.harness.write(name, value).unwrap();
        }
        for _ in 0..=u8::from(plan.is_late) {
            self.world.harness.run_frames(1);
            self.assert_shown();
        }

        let along = self.world.along();
        let mut room = 104
            - if plan.filling > 0 {
                plan.filling + 3
            } else {
                0
            };
        if plan.destroy_first && room >= 14 && self.world.destroy(target) && self.is_in_view(target)
        {
            room -= 14;
        }
        let (old, new) = (
            self.camera[along],
            self.held(self.camera[along] + plan.step),
        );
        let has_room = room >= [65, 46][along];
        if has_room || old / 8 == new / 8 {
            self.move_to(new);
        }
        assert_eq!(self.world.load("camera_x"), self.camera, "{plan:?}");
        // Whether the queue had room for it by then is not for the model to say.
        self.world.store("world_x", target);
        let mut copy = self.world.harness.clone();
        if Some(support::call(&mut copy, "world_cell", [0; 3]).y)
            != self.world.id(target).or(Some(0))
        {
            assert!(self.world.destroy(target));
        }
        self.coming = Some(self.picture(hero, plan.is_flipped));
    }

    fn is_in_view(&self, pixel: [i32; 2]) -> bool {
        let top = if self.world.shape.has_bar {
            BAR as i32
        } else {
            0
        };
        let spans = [(0, 256), (top, 240)];
        (0..2).all(|axis| {
            let (first, last) = spans[axis];
            ((self.camera[axis] + first) / 16..=(self.camera[axis] + last) / 16)
                .contains(&(pixel[axis] / 16))
        })
    }

    fn picture(&self, hero: [i32; 2], is_flipped: bool) -> Vec<u8> {
        let [left, top] = self.camera;
        let mut picture = Vec::new();
        for y in top..top + SCREEN[1] {
            let mut line = Vec::new();
            for x in (left..=left + SCREEN[0]).step_by(16) {
                let id = self.world.id([x, y]).unwrap_or(0);
                line.extend_from_slice(&CELLS[usize::from(id)][y as usize % 16]);
            }
            picture.extend_from_slice(&line[left as usize % 16..][..256]);
        }
        let first_line = if self.world.shape.has_bar { 25 } else { 1 };
        for (x, y) in (0..HERO[0] * HERO[1]).map(|at| (at % HERO[0], at / HERO[0])) {
            let (across, down) = (hero[0] - left + x, hero[1] - top + y);
            let source_x = if is_flipped { 15 - x } else { x };
            let has_sprite = across - x % 8 >= 0 && down - y % 8 >= first_line;
            if has_sprite && across < SCREEN[0] && down < SCREEN[1] && source_x + y > 0 {
                picture[(down * 256 + across) as usize] = BLOCK[source_x as usize / 8];
            }
        }
        picture
    }

    fn assert_shown(&self) {
        let Some(expected) = &self.coming else { return };
        let shown = self.world.harness.console().frame().indices();
        let mut lines = shown.chunks(256).zip(expected.chunks(256)).enumerate();
        if self.world.shape.has_bar {
            for (y, (line, _)) in lines.by_ref().take(BAR) {
                let plain = if y < BAR - 2 {
                    SKY
                } else {
                    line[0].max(line[255]).min(line[128])
                };
                let is_bar = |pixel: &u8| *pixel == plain || y > 24 && BLOCK.contains(pixel);
                let is_covered = y >= BAR - 2 && BLOCK.contains(&plain);
                assert!(
                    is_covered || line.iter().all(is_bar),
                    "line {y} of the bar: {line:?}"
                );
            }
        }
        for (y, (line, expected)) in lines {
            assert!(
                line == expected,
                "line {y} at {:?}:\n{line:?}\n{expected:?}",
                self.camera
            );
        }
    }
}

/// Runs of frames at one speed, with everything else changing.
fn any_plans() -> impl Strategy<Value = Vec<Plan>> {
    let filling = prop_oneof![6 => Just(0), 1 => 1..=101];
    let spot = || [-40..290, -40..280];
    let plan = (
        spot(),
        any::<[bool; 2]>(),
        filling,
        prop::bool::weighted(0.05),
        spot(),
    );
    let plan = plan.prop_map(
        |(target, [destroy_first, is_flipped], filling, is_late, hero)| Plan {
            step: 0,
            target,
            destroy_first,
            filling,
            is_late,
            hero,
            is_flipped,
        },
    );
    let step = prop_oneof![Just(8), Just(-8), -8..=8];
    let run = (step, prop::collection::vec(plan, 1..50));
    let runs = prop::collection::vec(run, 4);
    runs.prop_map(|runs| {
        let at_speed = |(step, plans): (i32, Vec<Plan>)| {
            plans.into_iter().map(move |plan| Plan { step, ..plan })
        };
        runs.into_iter().flat_map(at_speed).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..support::seeded(2) })]

    #[test]
    fn every_frame_equals_the_map(place in any_place(), plans in any_plans()) {
        for number in 0..SHAPES.len() {
            let world = World::of(number);
            let hero = pixel_at(&world, place, 0);
            let mut scene = Scene::start(world, hero);
            for &plan in &plans {
                scene.frame(plan);
            }
            let late = plans.iter().filter(|plan| plan.is_late).count();
            prop_assert_eq!(usize::from(scene.world.harness.read("lag_frames").unwrap()), late);
        }
    }
}

proptest! {
    #![proptest_config(support::seeded(24))]

    #[test]
    fn the_camera_follows_as_the_model_does(
        number in 0..SHAPES.len(),
        place in any_place(),
        slack in 0..=96_i32,
        moves in prop::collection::vec(prop_oneof![6 => -30..=30_i32, 1 => -600..=600], 40),
    ) {
        let mut world = World::of(number);
        let (mut hero, along) = (pixel_at(&world, place, 0), world.along());
        world.store("hero+19", hero);
        world.call_on("camera_start", "hero");
        world.harness.write("camera_slack", slack as u8).unwrap();
        let mut scene = Scene { world, camera: [0; 2], coming: None };
        scene.move_to(hero[along] + HERO[along] / 2 - scene.middle());
        for step in moves {
            prop_assert_eq!(scene.world.load("camera_x"), scene.camera);
            hero[along] += step;
            scene.world.store("hero+19", hero);
            scene.world.call_on("camera_follow", "hero");
            let stray = hero[along] + HERO[along] / 2 - scene.middle() - scene.camera[along];
            scene.move_to(scene.camera[along] + stray.signum() * (stray.abs() - slack).clamp(0, 8));
        }
    }
}

#[test]
fn both_ends_and_every_region_show_the_map() {
    for region in [Region::Ntsc, Region::Pal, Region::Dendy] {
        for number in [0, 2] {
            let mut world = World::of(number);
            let mut config = Config::default();
            config.region = Some(region);
            let cartridge = world.harness.console().cartridge().clone();
            let symbols = world.harness.symbols().clone();
            world.harness =
                Harness::with_console(Console::with_config(cartridge, &config), symbols);
            world.harness.run_frames(12);
            let mut scene = Scene::start(world, [0; 2]);
            for step in [[7; 130], [-8; 130]].concat() {
                scene.frame(Plan {
                    step,
                    ..Plan::default()
                });
            }
            assert_eq!(scene.camera, [0; 2]);
        }
    }
}

#[test]
fn a_full_queue_with_a_column_fits_in_vblank() {
    for number in [1, 5] {
        let mut scene = Scene::start(World::of(number), [0; 2]);
        scene.world.harness.write("driver::step", 8).unwrap();
        let report = Check::new(40).run(&scene.world.harness);
        let late = |finding: &String| finding.contains("during-render");
        let findings: Vec<_> = report
            .findings
            .iter()
            .map(ToString::to_string)
            .filter(late)
            .collect();
        assert_eq!(findings, [""; 0]);
    }
}

#[test]
fn the_overlay_follows_the_map() {
    for number in [0, 2, 3, 5, 6] {
        let world = World::of(number);
        let hero = pixel_at(&world, [0.6; 2], 0);
        let mut scene = Scene::start(world, hero);
        for row in 0..15 {
            scene.frame(Plan {
                step: 5,
                target: [0, 16 * row],
                hero: [-99; 2],
                ..Plan::default()
            });
        }
        scene.world.store("driver::target", [-1; 2]);
        let Scene { world, camera, .. } = &mut scene;
        let scroll = Scroll::run_frame(world.harness.console_mut());
        let (plain, mut tinted) = (world.harness.screen(), world.harness.screen());
        let overlay = Overlay::new(world.harness.symbols(), &["world"], None).unwrap();
        overlay.draw(world.harness.console(), &scroll, &mut tinted);

        // The first lines have the box of the bar's sprite.
        let pixels = (0..).zip(plain.rgb().chunks(3).zip(tinted.rgb().chunks(3)));
        for (at, (plain, tinted)) in pixels.skip(40 * 256).step_by(3) {
            let traits = world.traits([camera[0] + at % 256, camera[1] + at / 256]);
            let stops = traits.unwrap() & (SOLID | PLATFORM) != 0;
            assert_eq!(plain != tinted, stops, "pixel {at} of world {number}");
        }
    }
}

#[test]
fn routines_keep_to_their_headers_on_the_slowest_map() {
    let mut world = World::of(CRUMBLING);
    let physics = [
        0x40, 0x40, 0xF00, 0xF00, 0x80, 0xF00, 0xF00, 0xF00, 0x40, 0x40_u16,
    ];
    let harness = &mut world.harness;
    harness
        .write_bytes("other", &physics.map(u16::to_le_bytes).concat())
        .unwrap();
    harness
        .write_word("hero+13", harness.address("other").unwrap())
        .unwrap();
    harness.write_bytes("hero+2", &[16, 16]).unwrap();
    world.call_on("world_open", "map_test");
    world.call_on("camera_start", "hero");
    for step in 0..60 {
        world.store("hero+19", [9 * step + 7, 3 * step + 20]);
        world
            .harness
            .write_bytes("hero+6", &[0, 0, 0xF, 0, 0, 0xF])
            .unwrap();
        world.call_on("actor_step", "hero");
        support::call(&mut world.harness, "camera_move", [8, 0, 0]);
        world.store("world_x", [8 * step + 100, 239 - step]);
        for routine in ["camera_destroy", "camera_sprites_begin", "camera_reset"] {
            support::call(&mut world.harness, routine, [0; 3]);
        }
        world
            .harness
            .call("split_flush", nestegg_romtest::Args::default())
            .unwrap();
    }
}
