//! Rewards and endings, worked out from the numbers in a game's memory.

use std::cmp::Ordering;

use nestegg::Console;

use crate::Number;

/// A question about a number, with a number for its answer.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// 1 if comparing with the constant gives an order that is accepted, and otherwise 0.
    Compare(fn(Ordering) -> bool, i128),
    /// -1, 0 or 1.
    Sign,
}

impl Test {
    /// The answer for `value`.
    pub fn apply(self, value: i128) -> i128 {
        match self {
            Self::Compare(accepts, constant) => accepts(value.cmp(&constant)).into(),
            Self::Sign => value.signum(),
        }
    }
}

/// What is taken from a number after each frame.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// The number's index in [`Goals::numbers`].
    pub slot: usize,
    /// Whether it is the change during the frame, rather than the value.
    pub is_change: bool,
    /// If the number counts round and round, the length of a round. A change goes the short way.
    pub period: Option<i128>,
    /// If there is one, its answer is taken instead.
    pub test: Option<Test>,
    /// Whether results above zero count.
    pub has_gains: bool,
    /// Whether results below zero count.
    pub has_losses: bool,
}

impl Measure {
    fn take(&self, before: &[i128], after: &[i128]) -> i128 {
        let mut value = after[self.slot];
        if self.is_change {
            value -= before[self.slot];
        }
        if let Some(period) = self.period {
            value = (value + period / 2).rem_euclid(period) - period / 2;
        }
        if let Some(test) = self.test {
            value = test.apply(value);
        }
        let counts = if value > 0 {
            self.has_gains
        } else {
            self.has_losses
        };
        if counts { value } else { 0 }
    }
}

/// When a game is over.
#[derive(Clone, Debug)]
pub enum Ending {
    /// When a measure passes a test.
    When(Measure, Test),
    /// When all of these hold.
    All(Vec<Ending>),
    /// When any of these holds.
    Any(Vec<Ending>),
}

impl Ending {
    /// Whether it holds after a frame, given [`Goals::read`] from before and after it.
    pub fn holds(&self, before: &[i128], after: &[i128]) -> bool {
        match self {
            Self::When(measure, test) => test.apply(measure.take(before, after)) > 0,
            Self::All(endings) => endings.iter().all(|ending| ending.holds(before, after)),
            Self::Any(endings) => endings.iter().any(|ending| ending.holds(before, after)),
        }
    }
}

/// All that is looked at after each frame.
#[derive(Clone, Debug)]
pub struct Goals {
    /// The numbers that the measures refer to.
    pub numbers: Vec<Number>,
    /// Each player's reward is the sum of these measures, each times its weight.
    pub rewards: [Vec<(Measure, f64)>; 2],
    /// What every frame earns besides.
    pub frame_reward: f64,
    /// The end of the game.
    pub ending: Ending,
    /// The end of a life, which ends an episode but not the game.
    pub life_ending: Ending,
}

impl Goals {
    /// Replaces `values` with those that the numbers have now.
    pub fn read(&self, console: &Console, values: &mut Vec<i128>) {
        values.clear();
        values.extend(self.numbers.iter().map(|number| number.read(console)));
    }

    /// What a player (0 or 1) has earned in a frame.
    pub fn reward(&self, player: usize, before: &[i128], after: &[i128]) -> f64 {
        let earned =
            |(measure, weight): &(Measure, f64)| measure.take(before, after) as f64 * weight;
        self.frame_reward + self.rewards[player].iter().map(earned).sum::<f64>()
    }
}
