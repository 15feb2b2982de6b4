//! One game being played: its console, its saved game and its past.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use nestegg::Console;

use super::battery::Battery;
use super::history::History;
use super::storage::{self, Storage};
use crate::cli;
use crate::game::{Game, MachineArgs};

#[derive(Debug)]
pub(super) struct Session {
    pub(super) game: Game,
    pub(super) console: Console,
    pub(super) history: History,
    pub(super) storage: Storage,
    pub(super) battery: Option<Battery>,
}

impl Session {
    pub(super) fn new(game: Game, machine: &MachineArgs, data_folder: Option<&Path>) -> Self {
        let storage = Storage::new(&game, data_folder);
        let console = game.power_on(machine);
        Self {
            battery: Battery::new(console.cartridge(), storage.clone()),
            history: History::default(),
            game,
            console,
            storage,
        }
    }

    pub(super) fn load_saved_game(&mut self) -> Result<()> {
        let cartridge = self.console.cartridge_mut();
        (self.battery.as_mut()).map_or(Ok(()), |battery| battery.load(cartridge))
    }

    /// Call every frame, to keep the saved game's file up to date.
    pub(super) fn poll_saved_game(&mut self, now: Duration) -> Result<()> {
        self.with_battery(|battery, data| battery.poll(now, data))
    }

    pub(super) fn flush_saved_game(&mut self) -> Result<()> {
        self.with_battery(Battery::flush)
    }

    fn with_battery<T: Default>(
        &mut self,
        job: impl FnOnce(&mut Battery, &[u8]) -> Result<T>,
    ) -> Result<T> {
        match (&mut self.battery, self.console.cartridge().save_data()) {
            (Some(battery), Some(data)) => job(battery, data),
            _ => Ok(T::default()),
        }
    }

    pub(super) fn save_slot(&self, slot: u8) -> Result<()> {
        let state = self.console.save_state();
        (self.storage).write_with(&slot_ending(slot), |path| {
            storage::write_atomically(path, &state)
        })
    }

    pub(super) fn find_slot(&self, slot: u8) -> Option<PathBuf> {
        self.storage.find(&slot_ending(slot))
    }

    /// A state brings its own saved game. Returns where the one that it replaced is kept.
    pub(super) fn load_state(&mut self, path: &Path) -> Result<Option<PathBuf>> {
        let mut loaded = self.console.clone();
        cli::load_state(&mut loaded, path)?;
        let mut backup = None;
        if loaded.cartridge().save_data() != self.console.cartridge().save_data() {
            backup = (self.with_battery(Battery::back_up))
                .context("the state was not loaded, as it would replace the saved game")?;
        }
        // A state holds no picture, and a paused player would go on showing the old one.
        let state = loaded.save_state();
        loaded.run_frame();
        loaded.load_state(&state)?;
        self.console = loaded;
        self.history.forget_states();
        Ok(backup)
    }
}

fn slot_ending(slot: u8) -> String {
    format!(".state{slot}")
}

/// The way out that is left when an error or a panic has cut the others short.
impl Drop for Session {
    fn drop(&mut self) {
        if let Err(error) = self.flush_saved_game() {
            log::info!("{error:#}");
        }
    }
}
