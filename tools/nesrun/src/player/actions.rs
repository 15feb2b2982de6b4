//! What each of the player's own keys does.

use std::path::Path;

use anyhow::{Result, ensure};

use super::Player;
use super::canvas::{Overscan, Scaling};
use super::host::Host;
use super::settings::Action;

const SLOTS: u8 = 10;

impl<H: Host> Player<'_, H> {
    pub(super) fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Help => self.showing_keys ^= true,
            Action::Quit if self.showing_keys => self.showing_keys = false,
            Action::Quit => self.quit_wanted = true,
            Action::Pause => {
                self.set_paused(!self.paused);
                (self.messages).say(if self.paused { "Paused" } else { "Playing" });
            }
            Action::FrameStep => {
                self.set_paused(true);
                self.step_wanted = true;
            }
            Action::FastForward => self.messages.say("Fast forward"),
            Action::Rewind => self.messages.say("Rewind"),
            Action::Reset => {
                self.reset_wanted = true;
                self.messages.say("Reset");
            }
            Action::SaveState => {
                self.session.save_slot(self.slot)?;
                self.messages.say(format!("Saved slot {}", self.slot));
            }
            Action::LoadState => self.load_slot()?,
            Action::PreviousSlot => self.choose_slot(self.slot + SLOTS - 1),
            Action::NextSlot => self.choose_slot(self.slot + 1),
            Action::Screenshot => self.take_screenshot()?,
            Action::Mute => {
                self.muted ^= true;
                (self.messages).say(if self.muted { "Sound off" } else { "Sound on" });
            }
            Action::Fullscreen => self.host.toggle_fullscreen()?,
            Action::Scaling => self.toggle_scaling(),
            Action::Overscan => self.toggle_overscan(),
            Action::Views => self.showing_views ^= true,
            Action::Overlay => self.toggle_overlay(),
            // The pads' buttons are read when a frame starts.
            _ => {}
        }
        Ok(())
    }

    pub(super) fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
        let state = if paused { " (paused)" } else { "" };
        (self.host).set_title(&format!("{}{state} - nesrun", self.session.game.name));
    }

    fn choose_slot(&mut self, slot: u8) {
        self.slot = slot % SLOTS;
        let found = self.session.find_slot(self.slot);
        let note = if found.is_some() { "" } else { " is empty" };
        self.messages.say(format!("Slot {}{note}", self.slot));
    }

    fn load_slot(&mut self) -> Result<()> {
        ensure!(
            self.recording.is_none(),
            "cannot load a state while recording"
        );
        match self.session.find_slot(self.slot) {
            Some(path) => {
                self.load_state(&path)?;
                self.messages.say(format!("Loaded slot {}", self.slot));
            }
            None => self.choose_slot(self.slot),
        }
        Ok(())
    }

    pub(super) fn load_state(&mut self, path: &Path) -> Result<()> {
        self.viewer.scroll = None;
        if let Some(backup) = self.session.load_state(path)? {
            let backup = backup.display();
            (self.messages).warn(format!(
                "the saved game that this state replaced is in {backup}"
            ));
        }
        Ok(())
    }

    fn take_screenshot(&mut self) -> Result<()> {
        let picture = if self.showing_views {
            self.viewer.views(&self.session.console)
        } else {
            self.viewer.screen(&self.session.console)
        };
        let path = self
            .session
            .storage
            .write_numbered(".png", &picture.to_png())?;
        self.messages.say(format!("Wrote {}", path.display()));
        Ok(())
    }

    fn toggle_overlay(&mut self) {
        std::mem::swap(&mut self.viewer.overlay, &mut self.hidden_overlay);
        self.messages
            .say(match (&self.viewer.overlay, &self.hidden_overlay) {
                (Some(_), _) => "Overlay on",
                (_, Some(_)) => "Overlay off",
                _ => "Start with --overlay MAP",
            });
    }

    fn toggle_scaling(&mut self) {
        let (scaling, message) = match self.settings.scaling {
            Scaling::Whole => (Scaling::Television, "8:7 scaling"),
            Scaling::Television => (Scaling::Whole, "Whole-number scaling"),
        };
        self.settings.scaling = scaling;
        self.messages.say(message);
    }

    fn toggle_overscan(&mut self) {
        let (overscan, message) = match self.settings.overscan {
            Overscan::Show => (Overscan::Hide, "Overscan hidden"),
            Overscan::Hide => (Overscan::Show, "Overscan shown"),
        };
        self.settings.overscan = overscan;
        self.messages.say(message);
    }
}
