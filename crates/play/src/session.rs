//! One game being played: its console, its past, and the saved game that going back would undo.

use std::error::Error;

use nestegg::{Console, StateError};

use crate::history::History;
use crate::run_ahead::Lookahead;
use crate::{CheatList, Game, Input, InputScript, RunAhead, SaveFormat, SaveTrouble, Setup};

/// Why a [`Session`] stayed where it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// The state was refused.
    #[error(transparent)]
    State(#[from] StateError),
    /// The host could not keep the saved game.
    #[error("Can't go back, because the battery save could not be backed up first: {0}")]
    NoBackup(Box<dyn Error + Send + Sync>),
}

/// Whether the host has kept a saved game.
type Kept = Result<(), Box<dyn Error + Send + Sync>>;

/// A console that can go back in time.
///
/// A save state holds the battery save of its moment. Before one replaces a battery save that
/// differs, `back_up` is given that save's file, and nothing happens unless it succeeds.
/// [`Saves`](crate::Saves) does this for a front end that stores files.
#[derive(Debug)]
pub struct Session {
    game: Game,
    setup: Setup,
    console: Console,
    history: History,
    lookahead: Lookahead,
    save_format: Option<SaveFormat>,
    before_last_jump: Option<Vec<u8>>,
}

impl Session {
    /// Powers on, with no saved game.
    pub fn new(game: Game, setup: Setup) -> Self {
        let console = game.power_on(&setup);
        Self {
            save_format: SaveFormat::of(console.cartridge()),
            history: History::default(),
            lookahead: Lookahead::default(),
            before_last_jump: None,
            game,
            setup,
            console,
        }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What it was powered on with.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The console.
    pub fn console(&self) -> &Console {
        &self.console
    }

    /// The console, to choose what it puts out. Rewinding replays input and nothing else, so call
    /// [`forget_past`](Self::forget_past) after a change that the game can see.
    pub fn console_mut(&mut self) -> &mut Console {
        &mut self.console
    }

    /// Makes the present the earliest moment to rewind to.
    pub fn forget_past(&mut self) {
        self.history.forget_states();
    }

    /// Replaces the cheats of its [`setup`](Self::setup), at once and for later power cycles.
    pub fn set_cheats(&mut self, cheats: CheatList) {
        let codes = cheats.codes_in_force();
        if codes != self.console.cheats() {
            self.console.set_cheats(&codes);
            self.forget_past();
        }
        self.setup.cheats = cheats;
    }

    /// Replaces its setup. Devices, cheats, the sprite limit and the overclock change at once. The
    /// rest waits for the next [power cycle](Self::power_cycle).
    pub fn set_setup(&mut self, setup: Setup) {
        let old_devices = self.console.devices();
        let old_overclock = self.console.overclock();
        if setup.devices != self.setup.devices {
            // A socket that goes back to `auto` gets what the game asks for.
            self.console.set_devices(self.game.devices());
        }
        if setup.overclock != self.setup.overclock {
            // Going back to `auto` turns it off.
            self.console.set_overclock(0);
        }
        self.game.plug(&mut self.console, &setup);
        if self.console.devices() != old_devices || self.console.overclock() != old_overclock {
            self.forget_past();
        }
        self.set_cheats(setup.cheats.clone());
        self.setup = setup;
    }

    /// The number of the frame that runs next.
    pub fn frame(&self) -> u64 {
        self.history.frame()
    }

    /// All input so far, less what was rewound, and the overclock that the first frame had.
    pub fn inputs(&self) -> &InputScript {
        self.history.inputs()
    }

    /// Runs a frame.
    pub fn play_frame(&mut self, input: Input) {
        self.lookahead.before_frame(&self.console, input);
        self.history.play_frame(&mut self.console, input);
    }
}

/// Running ahead. It works on a copy of the console, so it changes nothing but
/// [`shown`](Self::shown).
impl Session {
    /// Chooses how far to run ahead.
    pub fn set_run_ahead(&mut self, run_ahead: RunAhead) {
        self.lookahead.set(run_ahead);
    }

    /// How many frames ahead the picture is, which [`RunAhead::Auto`] changes as it measures.
    pub fn frames_ahead(&self) -> u8 {
        self.lookahead.frames()
    }

    /// Runs ahead of the last frame that was played. Call it once before drawing, however many
    /// frames were played. It does nothing if none was.
    pub fn look_ahead(&mut self) {
        self.lookahead.run(&self.console);
    }

    /// The console whose picture the player should see.
    pub fn shown(&self) -> &Console {
        self.lookahead.console().unwrap_or(&self.console)
    }
}

/// The saved game.
impl Session {
    /// `None` if the cartridge saves nothing.
    pub fn save_format(&self) -> Option<&SaveFormat> {
        self.save_format.as_ref()
    }

    /// Puts a file in the cartridge, as [`SaveFormat::read`] reads it.
    pub fn load_saved_game(&mut self, file: &[u8], hash: Option<&[u8]>) -> Option<SaveTrouble> {
        let saved = self.save_format()?.read(file, hash);
        (self.console.cartridge_mut().save_data_mut()?).copy_from_slice(&saved.data);
        self.forget_past();
        saved.trouble
    }

    /// The saved game as a file.
    pub fn saved_game(&self) -> Option<Vec<u8>> {
        let data = self.console.cartridge().save_data_in_use()?;
        Some(self.save_format()?.write(data))
    }

    /// Whether the cartridge holds anything that a new one does not.
    pub fn has_saved_game(&self) -> bool {
        self.console.cartridge().save_data() != self.save_format().map(SaveFormat::blank)
    }

    /// Banks that a game never uses are in no file, so they may differ.
    fn has_saved_game_of(&self, other: &Console) -> bool {
        let [ours, theirs] = [&self.console, other].map(Console::cartridge);
        ours.save_data() == theirs.save_data()
            || ours.save_data_in_use() == theirs.save_data_in_use()
    }

    fn back_up_before(
        &self,
        next: &Console,
        back_up: impl FnOnce(&[u8]) -> Kept,
    ) -> Result<(), SessionError> {
        if self.has_saved_game()
            && !self.has_saved_game_of(next)
            && let Some(file) = self.saved_game()
        {
            back_up(&file).map_err(SessionError::NoBackup)?;
        }
        Ok(())
    }
}

/// Going back.
impl Session {
    /// Goes back by up to this many frames, within the last minute. Returns whether it could.
    ///
    /// # Errors
    /// If `back_up` fails.
    pub fn rewind(
        &mut self,
        frames: u64,
        back_up: impl FnOnce(&[u8]) -> Kept,
    ) -> Result<bool, SessionError> {
        let Some((frame, earlier)) = self.history.look_back(&self.console, frames)? else {
            return Ok(false);
        };
        self.back_up_before(&earlier, back_up)?;
        self.history.cut_back_to(frame);
        self.console = earlier;
        self.lookahead.forget();
        Ok(true)
    }

    /// Jumps to a state, and draws its picture. [`undo`](Self::undo) comes back.
    ///
    /// # Errors
    /// If the state is refused, or `back_up` fails.
    pub fn load_state(
        &mut self,
        state: &[u8],
        back_up: impl FnOnce(&[u8]) -> Kept,
    ) -> Result<(), SessionError> {
        let loaded = self.preview(state)?;
        self.back_up_before(&loaded, back_up)?;
        self.jump_to(loaded);
        Ok(())
    }

    /// Switches off and on, with the saved game. [`undo`](Self::undo) comes back.
    pub fn power_cycle(&mut self) {
        let mut fresh = self.game.power_on(&self.setup);
        let kept = self.console.cartridge().save_data();
        if let Some((data, kept)) = fresh.cartridge_mut().save_data_mut().zip(kept) {
            data.copy_from_slice(kept);
        }
        self.jump_to(fresh);
    }

    fn jump_to(&mut self, console: Console) {
        self.before_last_jump = Some(self.console.save_state());
        self.console = console;
        self.lookahead.forget();
        self.forget_past();
    }

    /// Returns to where play was before the last jump, an undo included. Returns whether there
    /// was one.
    ///
    /// # Errors
    /// If `back_up` fails.
    pub fn undo(&mut self, back_up: impl FnOnce(&[u8]) -> Kept) -> Result<bool, SessionError> {
        let Some(state) = self.before_last_jump.clone() else {
            return Ok(false);
        };
        self.load_state(&state, back_up).map(|()| true)
    }

    /// Whether to offer a state that was kept on quitting: only if its saved game is the one that
    /// is loaded, as another may be newer.
    pub fn can_resume(&self, state: &[u8]) -> bool {
        self.preview(state)
            .is_ok_and(|kept| self.has_saved_game_of(&kept))
    }

    /// A copy of the console in this state, with a picture, which a state does not hold.
    ///
    /// # Errors
    /// If the state is refused.
    pub fn preview(&self, state: &[u8]) -> Result<Console, StateError> {
        let mut console = self.console.clone();
        console.load_state(state)?;
        console.run_frame();
        self.game.load_state(&mut console, &self.setup, state)?;
        Ok(console)
    }
}
