//! The play so far, for rewinding and recording.
//!
//! The console is deterministic, so a state every few frames and the input between them give
//! back any frame exactly.

use std::collections::VecDeque;

use nestegg::{Console, StateError};

use crate::{Input, InputScript};

/// A minute, with a little over for NTSC's 60.1 frames a second.
const REWIND_FRAMES: u64 = 3610;
/// States are taken further apart when they are large, so that a minute always fits in this.
const BUDGET_BYTES: u64 = 32 << 20;
const MIN_INTERVAL: u64 = 10;

#[derive(Debug, Default)]
pub(crate) struct History {
    /// The number of the frame that runs next.
    frame: u64,
    inputs: InputScript,
    /// The console as each of these frames began, oldest first.
    states: VecDeque<(u64, Box<[u8]>)>,
}

impl History {
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    pub(crate) fn inputs(&self) -> &InputScript {
        &self.inputs
    }

    pub(crate) fn play_frame(&mut self, console: &mut Console, input: Input) {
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
        if self.frame == 0 {
            self.inputs.overclock = Some(console.overclock()).filter(|&lines| lines > 0);
        }
        self.inputs.record(self.frame, input);
        input.apply(console);
        console.run_frame();
        self.frame += 1;
    }

    /// The frame that is up to this many back, if any is kept, and the console as it began.
    pub(crate) fn look_back(
        &self,
        console: &Console,
        frames: u64,
    ) -> Result<Option<(u64, Console)>, StateError> {
        // At least one frame is replayed, to have its picture.
        let earliest = self.states.front().map_or(u64::MAX, |(taken, _)| taken + 1);
        let target = self.frame.saturating_sub(frames).max(earliest);
        let start = self.states.iter().rfind(|(taken, _)| *taken < target);
        let Some((taken, state)) = start.filter(|_| target < self.frame) else {
            return Ok(None);
        };
        let mut console = console.clone();
        console.load_state(state)?;
        for frame in *taken..target {
            self.inputs.at(frame).apply(&mut console);
            console.run_frame();
        }
        Ok(Some((target, console)))
    }

    /// Forgets all from a frame that [`look_back`](Self::look_back) gave.
    pub(crate) fn cut_back_to(&mut self, frame: u64) {
        self.states.retain(|&(taken, _)| taken < frame);
        self.inputs.record(frame, self.inputs.at(frame - 1).held());
        self.frame = frame;
    }

    /// Call when the console has been changed by anything but input.
    pub(crate) fn forget_states(&mut self) {
        self.states.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_minute_of_the_largest_states_fits_the_budget() {
        let mut rom = b"NES\x1A\x20\x00\xE2\x10".to_vec();
        rom.resize(16 + 0x8_0000, 0);
        let mut console = Console::new(&rom).unwrap();
        // A state holds only the flash that differs from the ROM.
        console.cartridge_mut().save_data_mut().unwrap()[..0x7C000].fill(1);
        let mut history = History::default();
        for _ in 0..REWIND_FRAMES + 200 {
            history.play_frame(&mut console, Input::default());
        }
        let bytes: usize = history.states.iter().map(|(_, state)| state.len()).sum();
        assert!((20 << 20..40 << 20).contains(&bytes), "{bytes}");
        let (earliest, _) = history.look_back(&console, u64::MAX).unwrap().unwrap();
        assert!((1..=200).contains(&earliest), "{earliest}");
    }
}
