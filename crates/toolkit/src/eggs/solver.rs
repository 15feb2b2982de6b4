//! The fewest pushes that win a room.
//!
//! A crack changes nothing but the egg that gets it, and the push that hatches an egg could as
//! well be repeated, so a best solution can hatch its eggs one at a time. Hatching only ever opens
//! ground, so where the hen stands does not matter either. That leaves the set of eggs still there
//! as the whole state: at most 65,536 of them.

use std::collections::{HashMap, VecDeque};

use super::puzzle::{emptied, hatches, is_free, knock};
use super::{Chain, Direction, EGG_TYPE, Puzzle};

/// A walk, and the push at its end.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Push {
    /// The steps from where the hen stood.
    pub walk: Vec<Direction>,
    /// The way that she then pushes.
    pub direction: Direction,
}

/// One way to hatch one egg.
struct Hatching {
    stand: u8,
    direction: Direction,
    egg: u8,
    pushes: usize,
}

/// For each cell that the hen can reach, the last step of a shortest walk to it.
type Steps = [Option<Direction>; 256];

/// The fewest pushes that hatch a set of eggs, or `None` if none do.
type Costs = HashMap<Vec<u8>, Option<usize>>;

impl Puzzle {
    /// A win from here in the fewest pushes, whose number is the par. `None` if there is no win.
    pub fn solve(&self) -> Option<Vec<Push>> {
        let mut costs = Costs::new();
        let mut puzzle = self.clone();
        let mut solution = Vec::new();
        while !puzzle.is_won() {
            let best = puzzle.cost(&mut costs)?;
            let (hatchings, steps) = puzzle.hatchings();
            let nearest = hatchings
                .into_iter()
                .find(|hatching| puzzle.cost_by(hatching, &mut costs) == Some(best))?;
            let mut walk = walk_to(nearest.stand, &steps);
            for _ in 0..nearest.pushes {
                solution.push(Push {
                    walk: std::mem::take(&mut walk),
                    direction: nearest.direction,
                });
            }
            puzzle = puzzle.after(&nearest);
        }
        Some(solution)
    }

    fn cost(&self, costs: &mut Costs) -> Option<usize> {
        let eggs: Vec<u8> = self.eggs().collect();
        if eggs.is_empty() {
            return Some(0);
        }
        if let Some(&known) = costs.get(&eggs) {
            return known;
        }
        let mut hatchings = self.hatchings().0;
        hatchings.sort_by_key(|hatching| (hatching.egg, hatching.pushes));
        hatchings.dedup_by_key(|hatching| hatching.egg);

        let mut best = None;
        for cost in hatchings.iter().filter_map(|way| self.cost_by(way, costs)) {
            best = Some(best.map_or(cost, |best: usize| best.min(cost)));
            if cost == eggs.len() {
                break; // no egg hatches without a push
            }
        }
        costs.insert(eggs, best);
        best
    }

    fn cost_by(&self, first: &Hatching, costs: &mut Costs) -> Option<usize> {
        Some(first.pushes + self.after(first).cost(costs)?)
    }

    fn after(&self, hatching: &Hatching) -> Self {
        let mut next = self.clone();
        next.chain.cells[usize::from(hatching.egg)] = emptied(self.chain.at(hatching.egg));
        next.hen = hatching.stand;
        next
    }

    /// Every way to hatch an egg, the nearest first.
    fn hatchings(&self) -> (Vec<Hatching>, Steps) {
        let mut steps = [None; 256];
        let mut hatchings = Vec::new();
        let mut frontier = VecDeque::from([self.hen]);
        while let Some(cell) = frontier.pop_front() {
            for direction in Direction::ALL {
                let ahead = direction.step(cell);
                let step = &mut steps[usize::from(ahead)];
                if self.chain.has_egg(ahead) {
                    hatchings.extend(self.hatching(cell, direction));
                } else if is_free(self.chain.at(ahead)) && step.is_none() && ahead != self.hen {
                    *step = Some(direction);
                    frontier.push_back(ahead);
                }
            }
        }
        (hatchings, steps)
    }

    /// What pushing from `stand` again and again comes to.
    fn hatching(&self, stand: u8, direction: Direction) -> Option<Hatching> {
        let chain = &self.chain;
        let lane = || chain.lane(direction.step(stand), direction);
        let mut eggs = lane().filter(|&cell| chain.has_egg(cell));
        let egg = eggs.by_ref().take(Chain::MAX_EGGS).last()?;
        let wall = chain.at(eggs
            .next()
            .or(lane().last().map(|end| direction.step(end)))?);
        let mut kind = chain.at(egg) & EGG_TYPE;
        let pushes = (1..=3).find(|_| {
            kind = knock(kind, wall);
            hatches(kind)
        })?;
        Some(Hatching {
            stand,
            direction,
            egg,
            pushes,
        })
    }
}

fn walk_to(mut cell: u8, steps: &Steps) -> Vec<Direction> {
    let mut walk = Vec::new();
    while let Some(step) = steps[usize::from(cell)] {
        walk.push(step);
        cell = step.opposite().step(cell);
    }
    walk.reverse();
    walk
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::eggs::RoomError;

    /// Tries every step and push through the frame-by-frame chain, assuming nothing.
    fn par_by_brute_force(start: &Puzzle) -> Option<usize> {
        let mut seen = HashSet::new();
        let mut frontier = VecDeque::from([(start.clone(), 0)]);
        while let Some((puzzle, pushes)) = frontier.pop_front() {
            if puzzle.is_won() {
                return Some(pushes);
            }
            if !seen.insert((*puzzle.cells(), puzzle.hen)) {
                continue;
            }
            for direction in Direction::ALL {
                let mut next = puzzle.clone();
                if next.walk(direction) {
                    frontier.push_front((next, pushes));
                } else if next.push(direction) {
                    frontier.push_back((next, pushes + 1));
                }
            }
        }
        None
    }

    /// A 4x3 field with walls of every kind.
    fn small_room() -> impl Strategy<Value = [u8; 240]> {
        let walls = select(&[0x80, 0x90, 0xA0, 0xB0]);
        let ground = select(&[0, 0, 0, 0, 0, 0, 0x20, 0x20, 0x46, 0x39, 0x4C]);
        (vec(walls, 240), vec(ground, 12), 0..12usize).prop_map(|(walls, mut field, start)| {
            let mut cells: [u8; 240] = walls.try_into().unwrap();
            field[start] = 0x60;
            for (row, line) in field.chunks(4).enumerate() {
                cells[17 + row * 16..][..4].copy_from_slice(line);
            }
            cells
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 150,
            rng_seed: RngSeed::Fixed(4),
            ..ProptestConfig::default()
        })]

        #[test]
        fn solutions_win_and_none_is_shorter(cells in small_room()) {
            let mut puzzle = Puzzle::new(cells).unwrap();
            let solution = puzzle.solve();
            prop_assert_eq!(solution.as_ref().map(Vec::len), par_by_brute_force(&puzzle));
            for push in solution.iter().flatten() {
                prop_assert!(push.walk.iter().all(|&step| puzzle.walk(step)));
                prop_assert!(puzzle.push(push.direction));
            }
            prop_assert_eq!(puzzle.is_won(), solution.is_some());
        }
    }

    #[test]
    fn faulty_rooms_are_named() {
        let fault = |changes: &[(usize, u8)]| {
            let mut cells = [0x80; 240];
            for &(cell, byte) in changes {
                cells[cell] = byte;
            }
            Puzzle::new(cells).unwrap_err()
        };
        assert_eq!(fault(&[(31, 0)]), RoomError::Open { column: 15, row: 1 });
        assert_eq!(fault(&[]), RoomError::Starts(0));
        assert_eq!(fault(&[(17, 0x60), (18, 0x60)]), RoomError::Starts(2));
        for byte in [0x01, 0x07, 0x84] {
            let (column, row) = (2, 1);
            let unknown = RoomError::UnknownEgg { column, row, byte };
            assert_eq!(fault(&[(18, byte)]), unknown);
        }
        let eggs = (18..28).chain(33..40).map(|cell| (cell, 0x44));
        let crowded: Vec<_> = eggs.chain([(17, 0x60)]).collect();
        assert_eq!(fault(&crowded), RoomError::TooManyEggs(17));
    }
}
