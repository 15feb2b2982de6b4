//! The play so far, for rewinding and recording.
//!
//! The console is deterministic, so a state every few frames and the input between them give
//! back any frame exactly.

use std::collections::VecDeque;

use anyhow::Result;
use nestegg::Console;
use nestegg_romtest::{Input, InputScript};

/// A minute, with a little over for NTSC's 60.1 frames a second.
const REWIND_FRAMES: u64 = 3610;
/// States are taken further apart when they are large, so that a minute always fits in this.
const BUDGET_BYTES: u64 = 32 << 20;
const MIN_INTERVAL: u64 = 10;

#[derive(Debug, Default)]
pub(super) struct History {
    /// The number of the frame that runs next.
    frame: u64,
    inputs: InputScript,
    /// The console as each of these frames began, oldest first.
    states: VecDeque<(u64, Box<[u8]>)>,
}

impl History {
    pub(super) fn frame(&self) -> u64 {
        self.frame
    }

    pub(super) fn inputs(&self) -> &InputScript {
        &self.inputs
    }

    pub(super) fn play_frame(&mut self, console: &mut Console, input: Input) {
        let state_is_due = self.states.back().is_none_or(|(taken, state)| {
            let interval = (state.len() as u64 * REWIND_FRAMES).div_ceil(BUDGET_BYTES);
            self.frame >= taken + interval.max(MIN_INTERVAL)
        });
        if state_is_due {
            (self.states).push_back((self.frame, console.save_state().into()));
        }
        while (self.states.get(1)).is_some_and(|(taken, _)| taken + REWIND_FRAMES < self.frame) {
            self.states.pop_front();
        }
        self.inputs.record(self.frame, input);
        input.apply(console);
        console.run_frame();
        self.frame += 1;
    }

    /// Goes back by up to this many frames. Returns whether there was anywhere to go.
    pub(super) fn rewind(&mut self, console: &mut Console, frames: u64) -> Result<bool> {
        let Some(&(oldest, _)) = self.states.front() else {
            return Ok(false);
        };
        // At least one frame is replayed, to have its picture.
        let target = self.frame.saturating_sub(frames).max(oldest + 1);
        if target >= self.frame {
            return Ok(false);
        }
        self.states.retain(|&(taken, _)| taken < target);
        if let Some((taken, state)) = self.states.back() {
            console.load_state(state)?;
            for frame in *taken..target {
                self.inputs.at(frame).apply(console);
                console.run_frame();
            }
        }
        self.frame = target;
        self.inputs.record(target, self.inputs.at(target - 1).pads);
        Ok(true)
    }

    /// Call when the console has been changed by anything but input.
    pub(super) fn forget_states(&mut self) {
        self.states.clear();
    }
}

#[cfg(test)]
mod tests {
    use nestegg::Buttons;

    use super::super::rom;
    use super::*;

    #[test]
    fn rewinding_gives_back_each_earlier_frame_exactly() {
        let mut console = Console::new(&rom::counter()).unwrap();
        let mut history = History::default();
        let mut past = Vec::new();
        for frame in 0..45_u8 {
            let mut input = Input::from(Buttons::from_bits_retain(frame.wrapping_mul(37)));
            input.reset = frame == 23;
            history.play_frame(&mut console, input);
            past.push(console.save_state());
        }
        past.pop();
        while history.rewind(&mut console, 1).unwrap() {
            assert!(Some(console.save_state()) == past.pop());
        }
        assert!(past.is_empty());
        assert_eq!(history.inputs().last_frame(), None);
    }

    #[test]
    fn a_minute_of_the_largest_states_fits_in_64_mb() {
        let mut console = Console::new(&rom::flash()).unwrap();
        // A state holds only the flash that differs from the ROM.
        console.cartridge_mut().save_data_mut().unwrap()[..0x7C000].fill(1);
        let mut history = History::default();
        for _ in 0..REWIND_FRAMES + 200 {
            history.play_frame(&mut console, Input::default());
        }
        let bytes: usize = history.states.iter().map(|(_, state)| state.len()).sum();
        assert!((20 << 20..40 << 20).contains(&bytes), "{bytes}");
        assert!(history.rewind(&mut console, u64::MAX).unwrap());
        assert!((1..=200).contains(&history.frame()), "{}", history.frame());
    }
}
