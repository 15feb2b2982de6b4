//! What an environment remembers besides its console.

use nestegg::Console;
use nestegg_play::Input;
use oorandom::Rand32;

/// An episode so far.
#[derive(Clone, Debug)]
pub struct Episode {
    /// For the choice of a start, no-ops and sticky actions.
    pub random: Rand32,
    /// Frames that steps have run since the reset.
    pub frames: u64,
    /// The last observation, if the console alone cannot give it again.
    pub observation: Vec<u8>,
    /// Where the next reset starts.
    pub next_start: NextStart,
    /// Its input, if the rules ask for that.
    pub recording: Option<Recording>,
}

impl Episode {
    /// One that is yet to be reset.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rand32::new(seed),
            frames: 0,
            observation: Vec::new(),
            next_start: NextStart::Task,
            recording: None,
        }
    }
}

/// Where a reset starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextStart {
    /// At one of the task's starts.
    Task,
    /// Where the caller has put the console.
    Chosen,
    /// Where a life was lost. The game goes on, without no-ops.
    NextLife,
}

/// A save state, and what was held in each frame after it.
#[derive(Clone, Debug)]
pub struct Recording {
    /// The save state.
    pub state: Vec<u8>,
    /// An input script, with a line for each change.
    pub script: String,
    /// The frames that have run.
    pub frames: u64,
}

impl Recording {
    pub(crate) fn new(console: &Console) -> Self {
        Self {
            state: console.save_state(),
            script: String::new(),
            frames: 0,
        }
    }

    /// Adds a frame that `console` is about to run.
    pub(crate) fn add_frame(&mut self, console: &Console) {
        let input = Input::from(console.held()).to_string();
        if self.last_line().is_none_or(|(_, held)| held != input) {
            self.script += &[&self.frames.to_string(), " ", &input, "\n"].concat();
        }
        self.frames += 1;
    }

    /// The script with a line for the last frame, so that playing it runs every frame.
    pub fn whole_script(&self) -> String {
        let last_frame = self.frames.saturating_sub(1).to_string();
        match self.last_line() {
            Some((frame, held)) if frame != last_frame => {
                format!("{}{last_frame} {held}\n", self.script)
            }
            _ => self.script.clone(),
        }
    }

    fn last_line(&self) -> Option<(&str, &str)> {
        self.script.lines().next_back()?.split_once(' ')
    }
}
