//! What the tests of collision and motion share: `Box` of `box.inc`, and a ROM to call them in.

use std::ops::Range;

use nestegg_romtest::{Harness, Returned};
use proptest::prelude::*;

use super::headers::Header;
use crate::support;

pub(crate) const RIGHT: u8 = 1;
pub(crate) const LEFT: u8 = 2;
pub(crate) const DOWN: u8 = 4;
pub(crate) const UP: u8 = 8;

pub(crate) const SCREEN: [i32; 2] = [256, 240];

/// The flag of the side that faces the way `delta` points.
pub(crate) fn side(axis: usize, delta: i32) -> u8 {
    [[RIGHT, LEFT], [DOWN, UP]][axis][usize::from(delta < 0)]
}

/// A `Box`. Each pair is X, then Y.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Rect {
    pub(crate) position: [i32; 2],
    pub(crate) size: [i32; 2],
    pub(crate) delta: [i32; 2],
    pub(crate) hits: u8,
}

impl Rect {
    pub(crate) fn new(position: [i32; 2], size: [i32; 2], delta: [i32; 2]) -> Self {
        Self {
            position,
            size,
            delta,
            hits: 0,
        }
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let pairs = [self.position, self.size, self.delta].concat();
        pairs.iter().map(|&n| n as u8).chain([self.hits]).collect()
    }

    /// The pixels that it covers on an axis.
    pub(crate) fn span(&self, axis: usize) -> Range<i32> {
        self.position[axis]..self.position[axis] + self.size[axis].min(SCREEN[axis])
    }

    /// The highest position that keeps it on the screen.
    pub(crate) fn limit(&self, axis: usize) -> i32 {
        (SCREEN[axis] - self.size[axis]).max(0)
    }

    pub(crate) fn on_screen(mut self) -> Self {
        self.position = [0, 1].map(|axis| self.position[axis].min(self.limit(axis)));
        self
    }
}

/// Any bytes at all, but mostly the sizes and speeds that games use.
pub(crate) fn any_rect() -> impl Strategy<Value = Rect> {
    let size = || prop_oneof![4 => 1..=17, 2 => 1..=50, 1 => 1..=256];
    let delta = || prop_oneof![4 => -15..=15, 1 => -128..=127];
    (
        [0..256, 0..256],
        [size(), size()],
        [delta(), delta()],
        any::<u8>(),
    )
        .prop_map(|(position, size, delta, hits)| Rect {
            position,
            size,
            delta,
            hits,
        })
}

/// A ROM that links `routine`'s module and has the buffers `table`, `subject` and `other`. Each
/// crosses a page, which is the slowest place for them.
pub(crate) fn harness(routine: &str) -> Harness {
    let source = format!(
        ".forceimport {routine}\n.export subject := $05FF, other := $06FF, table := $04F0\n"
    );
    support::power_on(&support::link(routine, &source))
}

/// Calls `routine` with A/X pointing at `subject`.
pub(crate) fn call_on_subject(harness: &mut Harness, routine: &'static str) -> Returned {
    let [a, x] = harness.address("subject").unwrap().to_le_bytes();
    support::call(harness, routine, [a, x, 0])
}

/// A stated worst case may allow for page crossings that this link does not have, but no more.
pub(crate) fn assert_is_worst_case(routine: &str, cycles: u64) {
    let stated = Header::of(routine).cycles;
    assert!(
        (cycles..=cycles + cycles / 8).contains(&stated),
        "{routine} took {cycles} cycles at worst, and its header states {stated}"
    );
}
