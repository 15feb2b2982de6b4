//! `motion.s` against a model, alone and on platforms from `collision.s`.

use std::sync::LazyLock;

use nestegg_romtest::Harness;
use proptest::prelude::*;

use super::boxes::{self, DOWN, LEFT, RIGHT, Rect, any_rect, call_on_subject, side};
use super::collision::any_room;
use crate::support;

const RUN: u8 = 0x40;
const JUMP: u8 = 0x80;
const FASTEST: i32 = 0x0F00;

static MOTION: LazyLock<Harness> = LazyLock::new(|| boxes::harness("motion_step"));
static AIR: LazyLock<Harness> = LazyLock::new(|| boxes::harness("air_step"));
static PLATFORMS: LazyLock<Harness> =
    LazyLock::new(|| boxes::harness("motion_step,collision_move"));

#[derive(Debug, Clone, Copy)]
struct Physics {
    acceleration: i32,
    friction: i32,
    /// Walking, then running.
    top_speeds: [i32; 2],
    gravity: i32,
    fall_speed: i32,
    jump_speed: i32,
    release_speed: i32,
}

const EARTH: Physics = Physics {
    acceleration: 0x40,
    friction: 0x20,
    top_speeds: [0x180, 0x300],
    gravity: 0x80,
    fall_speed: 0xA00,
    jump_speed: 0xA00,
    release_speed: 0xA00,
};

impl Physics {
    fn bytes(&self) -> Vec<u8> {
        let [walk, run] = self.top_speeds;
        let across = [self.acceleration, self.friction, walk, run];
        let down = [
            self.gravity,
            self.fall_speed,
            self.jump_speed,
            self.release_speed,
        ];
        [across, down]
            .concat()
            .iter()
            .flat_map(|&word| (word as u16).to_le_bytes())
            .collect()
    }

    fn steer(&self, velocity: i32, way: i32, running: bool) -> i32 {
        if way == 0 {
            return velocity.signum() * (velocity.abs() - self.friction).max(0);
        }
        let (speed, top) = (velocity * way, self.top_speeds[usize::from(running)]);
        way * if speed < top {
            (speed + self.acceleration).min(top)
        } else {
            (speed - self.friction).max(top)
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Body {
    rect: Rect,
    velocity: [i32; 2],
    fraction: [i32; 2],
    input: u8,
    jumped: bool,
}

impl Body {
    fn bytes(&self, physics: u16) -> Vec<u8> {
        let mut bytes = self.rect.bytes();
        for axis in 0..2 {
            bytes.extend((self.velocity[axis] as i16).to_le_bytes());
            bytes.push(self.fraction[axis] as u8);
        }
        bytes.extend(physics.to_le_bytes());
        bytes.extend([self.input, self.jumped.into()]);
        bytes
    }

    fn step(&mut self, physics: &Physics) {
        let held = |input: u8, button| input & button != 0;
        for axis in 0..2 {
            let mut velocity = self.velocity[axis];
            if self.rect.hits & side(axis, velocity) != 0 {
                self.fraction[axis] = if velocity < 0 { 0 } else { 0xFF };
                velocity = 0;
            }
            if axis == 0 || physics.gravity == 0 {
                let [forward, back] = [1, -1].map(|way| held(self.input, side(axis, way)));
                let way = i32::from(forward) - i32::from(back);
                velocity = physics.steer(velocity, way, held(self.input, RUN));
            } else if held(self.input, JUMP) && !self.jumped && held(self.rect.hits, DOWN) {
                self.jumped = true;
                velocity = -physics.jump_speed;
            } else {
                if self.jumped && !held(self.input, JUMP) {
                    self.jumped = false;
                    velocity = velocity.max(-physics.release_speed);
                }
                velocity = (velocity + physics.gravity).min(physics.fall_speed);
            }
            let travel = self.fraction[axis] + velocity;
            self.velocity[axis] = velocity;
            self.fraction[axis] = travel & 0xFF;
            self.rect.delta[axis] = travel >> 8;
        }
    }
}

fn clamp(mut rect: Rect) -> Rect {
    rect.hits = 0;
    for axis in 0..2 {
        let wanted = rect.position[axis] + rect.delta[axis];
        rect.position[axis] = wanted.clamp(0, rect.limit(axis));
        if wanted != rect.position[axis] {
            rect.hits |= side(axis, wanted);
        }
    }
    rect
}

/// A body in a ROM, and its model.
struct Twins {
    harness: Harness,
    physics: Physics,
    body: Body,
    slowest_step: u64,
}

impl Twins {
    fn new(harness: &Harness, physics: Physics, body: Body) -> Self {
        let mut harness = harness.clone();
        harness.write_bytes("other", &physics.bytes()).unwrap();
        let bytes = body.bytes(harness.address("other").unwrap());
        harness.write_bytes("subject", &bytes).unwrap();
        Self {
            harness,
            physics,
            body,
            slowest_step: 0,
        }
    }

    /// Runs a frame on both, moving by `routine` and by its `model`, and compares every byte.
    fn frame(&mut self, input: u8, routine: &'static str, model: impl Fn(Rect) -> Rect) -> Body {
        self.harness.write("subject+15", input).unwrap();
        let cycles = call_on_subject(&mut self.harness, "motion_step").cycles;
        self.slowest_step = self.slowest_step.max(cycles);
        call_on_subject(&mut self.harness, routine);

        self.body.input = input;
        self.body.step(&self.physics);
        self.body.rect = model(self.body.rect);
        let expected = self.body.bytes(self.harness.address("other").unwrap());
        assert_eq!(
            self.harness.read_bytes("subject", expected.len()).unwrap(),
            expected
        );
        self.body
    }

    fn hold(&mut self, input: u8, frames: usize) -> Vec<Body> {
        (0..frames)
            .map(|_| self.frame(input, "motion_clamp", clamp))
            .collect()
    }

    /// A 16x16 body at rest in the bottom left corner.
    fn standing() -> Self {
        let rect = Rect {
            hits: DOWN,
            ..Rect::new([0, 224], [16, 16], [0, 0])
        };
        Self::new(
            &MOTION,
            EARTH,
            Body {
                rect,
                ..Body::default()
            },
        )
    }
}

fn any_physics() -> impl Strategy<Value = Physics> {
    let rate = || prop_oneof![4 => 0..0x100, 1 => 0..=FASTEST];
    let gravity = prop_oneof![1 => Just(0), 4 => rate()];
    let speeds = prop::array::uniform5(0..=FASTEST);
    (rate(), rate(), gravity, speeds).prop_map(|(acceleration, friction, gravity, speeds)| {
        let [walk, run, fall_speed, jump_speed, release_speed] = speeds;
        let top_speeds = [walk, run];
        Physics {
            acceleration,
            friction,
            top_speeds,
            gravity,
            fall_speed,
            jump_speed,
            release_speed,
        }
    })
}

fn any_body() -> impl Strategy<Value = Body> {
    let velocity = [-FASTEST..=FASTEST, -FASTEST..=FASTEST];
    (any_rect(), velocity, [0..256, 0..256], any::<bool>()).prop_map(
        |(rect, velocity, fraction, jumped)| Body {
            rect,
            velocity,
            fraction,
            input: 0,
            jumped,
        },
    )
}

/// Pads, each held for a while.
fn any_play() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec((any::<u8>(), 1..20_usize), 1..10).prop_map(|holds| {
        holds
            .into_iter()
            .flat_map(|(pad, frames)| vec![pad; frames])
            .collect()
    })
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn a_body_on_an_open_screen_follows_the_model(
        physics in any_physics(), body in any_body(), play in any_play(),
    ) {
        let mut twins = Twins::new(&MOTION, physics, body);
        for input in play {
            twins.frame(input, "motion_clamp", clamp);
        }
    }

    #[test]
    fn a_body_among_platforms_follows_the_model(
        physics in any_physics(), body in any_body(), mut room in any_room(), play in any_play(),
    ) {
        room.make_way_for(&body.rect);
        let mut twins = Twins::new(&PLATFORMS, physics, body);
        room.write_to(&mut twins.harness);
        for input in play {
            twins.frame(input, "collision_move", |rect| room.walk(rect));
        }
    }

    #[test]
    fn any_box_is_clamped_to_the_screen_less_its_size(rect in any_rect()) {
        let mut harness = MOTION.clone();
        harness.write_bytes("subject", &rect.bytes()).unwrap();
        let returned = call_on_subject(&mut harness, "motion_clamp");
        prop_assert_eq!(harness.read_bytes("subject", 7).unwrap(), clamp(rect).bytes());
        prop_assert_eq!(returned.a, clamp(rect).hits);
    }
}

#[test]
fn a_jump_starts_at_ten_pixels_and_loses_half_a_pixel_a_frame() {
    let flight = Twins::standing().hold(JUMP, 60);
    let speeds: Vec<_> = flight[..3].iter().map(|body| body.velocity[1]).collect();
    assert_eq!(speeds, [-0xA00, -0x980, -0x900]);
    let highest = flight.iter().map(|body| body.rect.position[1]).min();
    assert_eq!(highest, Some(224 - 105));
    // The button is still held, but it has had its jump.
    assert!(flight[42..].iter().all(|body| body.rect.hits == DOWN));
}

#[test]
fn there_is_no_jump_in_the_air() {
    let mut twins = Twins::standing();
    twins.hold(JUMP, 1);
    twins.hold(0, 25);
    assert!(twins.hold(JUMP, 10).iter().all(|body| body.velocity[1] > 0));
}

#[test]
fn running_raises_the_top_speed_and_friction_takes_it_away() {
    let mut twins = Twins::standing();
    let mut speed_after = |input, frames| twins.hold(input, frames)[frames - 1].velocity[0];
    assert_eq!(speed_after(RIGHT, 1), 0x40);
    assert_eq!(speed_after(RIGHT, 10), 0x180);
    assert_eq!(speed_after(RIGHT | RUN, 10), 0x300);
    assert_eq!(speed_after(RIGHT, 1), 0x2E0);
    assert_eq!(speed_after(LEFT | RIGHT, 1), 0x2C0);
    assert_eq!(speed_after(0, 30), 0);
}

#[test]
fn the_longest_path_takes_the_stated_cycles() {
    // Seen from above, stopped by walls, and at once at top speed backward on both axes.
    let physics = Physics {
        gravity: 0,
        acceleration: FASTEST,
        ..EARTH
    };
    let rect = Rect {
        hits: RIGHT | DOWN,
        ..Rect::new([99, 99], [16, 16], [0, 0])
    };
    let mut twins = Twins::new(
        &MOTION,
        physics,
        Body {
            rect,
            ..Body::default()
        },
    );
    twins.hold(LEFT | boxes::UP | RUN, 1);
    boxes::assert_is_worst_case("motion_step", twins.slowest_step);
}

proptest! {
    #![proptest_config(support::seeded(300))]

    #[test]
    fn in_the_air_a_body_has_the_airs_rates(
        physics in any_physics(),
        air in prop_oneof![Just([0, 0]), [0..0x100, 0..0x100]],
        rect in any_rect(),
        velocity in [-FASTEST..=FASTEST, -FASTEST..=FASTEST],
        input: u8,
    ) {
        let mut body = Body { rect, velocity, input, ..Body::default() };
        let mut harness = Twins::new(&AIR, physics, body).harness;
        harness.write_word("other+16", air[0] as u16).unwrap();
        harness.write_word("other+18", air[1] as u16).unwrap();
        call_on_subject(&mut harness, "air_step");

        let is_airborne = physics.gravity != 0 && rect.hits & DOWN == 0;
        let [acceleration, friction] = air;
        body.step(&if is_airborne { Physics { acceleration, friction, ..physics } } else { physics });
        let expected = body.bytes(harness.address("other").unwrap());
        prop_assert_eq!(harness.read_bytes("subject", expected.len()).unwrap(), expected);
        if is_airborne && air == [0, 0] && rect.hits & (LEFT | RIGHT) == 0 {
            prop_assert_eq!(body.velocity[0], velocity[0], "it was steered");
        }
    }
}
