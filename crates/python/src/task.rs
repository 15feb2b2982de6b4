//! The resets and steps of an environment.

use std::mem;

use nestegg::{Held, Snapshot, StateError};

use crate::{Episode, Goals, Nes, NextStart, Outputs, Recording, View};

/// How a game is made into an environment.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Frames in a step; at least 1.
    pub frameskip: u32,
    /// The chance, in each frame, that the action of the frame before stays.
    pub stickiness: f32,
    /// The most frames that pass with nothing held as an episode starts.
    pub noop_max: u32,
    /// The frames after which an episode is cut short.
    pub max_frames: Option<u64>,
    /// What is observed.
    pub view: View,
    /// Whether each pixel is the brighter of a step's last two frames.
    pub maxpool: bool,
    /// How many steps' views make an observation, the oldest first; at least 1.
    pub stack: usize,
    /// The rewards and endings.
    pub goals: Goals,
    /// Whether each episode keeps a [`Recording`].
    pub records: bool,
}

/// What to do with an environment.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    /// Start a new episode.
    Reset,
    /// Take a step with this held.
    Step(Held),
    /// Only give the last observation again.
    Wait,
}

/// What came of an [`Order`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Each player's reward.
    pub rewards: [f64; 2],
    /// Whether the game, or a life, has ended.
    pub terminated: bool,
    /// Whether its time has run out.
    pub truncated: bool,
}

/// Rules and starts, which any number of environments may share.
#[derive(Debug)]
pub struct Task {
    rules: Rules,
    starts: Vec<Snapshot>,
    view_size: usize,
}

impl Task {
    /// A task whose episodes each start at one of `starts`, of which there must be at least one.
    pub fn new(rules: Rules, starts: Vec<Snapshot>) -> Self {
        Self {
            view_size: rules.view.shape().iter().product(),
            starts,
            rules,
        }
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The bytes in an observation.
    pub fn observation_size(&self) -> usize {
        self.view_size * self.rules.stack
    }

    /// Whether an episode, perhaps of another task, has all that a step needs.
    pub fn can_continue(&self, episode: &Episode) -> bool {
        !self.remembers() || episode.observation.len() == self.observation_size()
    }

    fn remembers(&self) -> bool {
        self.rules.stack > 1 || self.rules.maxpool
    }

    /// Carries out an order, and writes the observation to `out`.
    ///
    /// # Errors
    /// If a console with another game is to be reset.
    ///
    /// # Panics
    /// If `out` has another size than an observation, or the episode
    /// [cannot continue](Self::can_continue).
    pub fn obey(
        &self,
        order: Order,
        nes: &mut Nes,
        episode: &mut Episode,
        out: &mut [u8],
    ) -> Result<Outcome, StateError> {
        let mut outcome = Outcome::default();
        match order {
            Order::Reset => self.reset(nes, episode, out)?,
            Order::Step(held) => outcome = self.step(held, nes, episode, out),
            Order::Wait if self.remembers() => out.copy_from_slice(&episode.observation),
            Order::Wait => self.rules.view.write(nes, out),
        }
        if self.remembers() {
            (*out).clone_into(&mut episode.observation);
        }
        Ok(outcome)
    }

    fn reset(
        &self,
        nes: &mut Nes,
        episode: &mut Episode,
        out: &mut [u8],
    ) -> Result<(), StateError> {
        let start = mem::replace(&mut episode.next_start, NextStart::Task);
        if start == NextStart::Task {
            let choice = episode.random.rand_range(0..self.starts.len() as u32);
            nes.restore(&self.starts[choice as usize])?;
        }
        nes.console.set_held(Held::default());
        episode.recording = self.rules.records.then(|| Recording::new(&nes.console));
        if start != NextStart::NextLife {
            for left in (0..episode.random.rand_range(0..self.rules.noop_max + 1)).rev() {
                self.run_frame(nes, episode, left == 0);
            }
        }
        episode.frames = 0;
        let (first, others) = out.split_at_mut(self.view_size);
        self.rules.view.write(nes, first);
        for layer in others.chunks_exact_mut(self.view_size) {
            layer.copy_from_slice(first);
        }
        Ok(())
    }

    fn step(&self, held: Held, nes: &mut Nes, episode: &mut Episode, out: &mut [u8]) -> Outcome {
        let rules = &self.rules;
        let goals = &rules.goals;
        let mut outcome = Outcome::default();
        let mut is_game_over = false;
        let mut last_but_one = Vec::new();
        let mut before = Vec::new();
        let mut after = Vec::new();
        goals.read(&nes.console, &mut after);
        for left in (0..rules.frameskip).rev() {
            if rules.maxpool && left == 0 {
                last_but_one.resize(self.view_size, 0);
                rules.view.write(nes, &mut last_but_one);
            }
            if episode.random.rand_float() >= rules.stickiness {
                nes.console.set_held(held);
            }
            self.run_frame(nes, episode, left <= u32::from(rules.maxpool));
            // The step runs on past an ending, to be seen; but a game may then clear its score.
            if !is_game_over {
                mem::swap(&mut before, &mut after);
                goals.read(&nes.console, &mut after);
                for (player, reward) in outcome.rewards.iter_mut().enumerate() {
                    *reward += goals.reward(player, &before, &after);
                }
                is_game_over = goals.ending.holds(&before, &after);
                outcome.terminated |= is_game_over || goals.life_ending.holds(&before, &after);
            }
        }
        episode.frames += u64::from(rules.frameskip);
        outcome.truncated = rules.max_frames.is_some_and(|most| episode.frames >= most);
        episode.next_start = if outcome.terminated && !is_game_over && !outcome.truncated {
            NextStart::NextLife
        } else {
            NextStart::Task
        };

        let (older, newest) = out.split_at_mut(out.len() - self.view_size);
        if !older.is_empty() {
            older.copy_from_slice(&episode.observation[self.view_size..]);
        }
        rules.view.write(nes, newest);
        for (level, earlier) in newest.iter_mut().zip(last_but_one) {
            *level = earlier.max(*level);
        }
        outcome
    }

    fn run_frame(&self, nes: &mut Nes, episode: &mut Episode, is_observed: bool) {
        if let Some(recording) = &mut episode.recording {
            recording.add_frame(&nes.console);
        }
        nes.run_frame(Outputs {
            video: is_observed && self.rules.view.is_picture(),
            audio: false,
        });
    }
}
