//! What the debugger leaves to its host: opening a game, and showing it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use nestegg::{Console, Devices};
use nestegg_play::{Input, InputScript};
use nestegg_romtest::Harness;
use serde::Deserialize;

/// Why a request has failed. The editor shows it, and the session goes on.
pub type Refusal = Box<dyn std::error::Error + Send + Sync>;

/// The arguments of `launch` that say what to open.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Launch {
    /// A ROM, or a project's folder.
    pub program: PathBuf,
    /// Whether to run with no window, at full speed.
    #[serde(default)]
    pub headless: bool,
    /// An input script or a movie.
    pub input: Option<PathBuf>,
    /// A saved game to start with.
    pub saved_game: Option<PathBuf>,
    /// Options as on the host's command line.
    #[serde(default)]
    pub args: Vec<String>,
}

/// A game that is ready to be debugged.
#[non_exhaustive]
pub struct Program {
    /// The console at power-on, and its symbols.
    pub harness: Harness,
    /// What the players do. The console must have been [readied](InputScript::start) for it.
    pub script: InputScript,
    /// Without one, the game runs at full speed.
    pub window: Option<Box<dyn Window>>,
    /// Lines for the editor's console.
    pub warnings: Vec<String>,
}

impl Program {
    /// A game with no input and no window.
    pub fn new(harness: Harness) -> Self {
        Self {
            harness,
            script: InputScript::default(),
            window: None,
            warnings: Vec::new(),
        }
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").finish_non_exhaustive()
    }
}

/// Where a game is seen, heard and played. It also sets the pace.
pub trait Window {
    /// How long it is until the next [`tick`](Self::tick) is due.
    fn time_to_tick(&self) -> Duration;

    /// Takes in what the player has done since the last one.
    fn tick(&mut self) -> Tick;

    /// What the player holds for the frame that is about to run.
    fn input(&mut self, devices: Devices) -> Input;

    /// Queues the sound of the frame that has just run. It may change the console's sample rate, and
    /// nothing that the game can see.
    fn play_sound(&mut self, console: &mut Console);

    /// Ends a tick by drawing the picture.
    ///
    /// # Errors
    /// If the window is lost, which ends the game.
    fn show(&mut self, console: &Console, is_playing: bool) -> Result<(), Refusal>;
}

/// What is due in a [`Window`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tick {
    /// How many frames to run.
    pub frames: u32,
    /// What the player asks of the debugger.
    pub wish: Option<Wish>,
}

/// What a player can ask for without going to the editor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wish {
    /// To stop the game if it runs, and to go on if it is stopped.
    Pause,
    /// To end the session.
    Quit,
}
