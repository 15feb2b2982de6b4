//! What the player's own keys do. The modules here carry out the menu's items.

mod cheats;
mod controls;
mod menu;
mod options;

use std::path::Path;

use anyhow::{Result, ensure};
use nestegg_play::{Action, SaveError, SessionError};

use super::Player;
use super::events::{Context, Request};
use super::gif::Gif;
use super::host::{Event, Host};
use super::menu::{Move, Page, Setting};
use super::playing::{SLOTS, open};
use super::settings::Overscan;
use crate::game::{self, Rom};

impl<H: Host> Player<'_, H> {
    pub(super) fn handle(&mut self, event: Event) -> Result<()> {
        let has_zapper = self.has_zapper();
        let mut context = Context {
            now: self.host.now(),
            keymap: &self.settings.keymap,
            menu: &mut self.menu,
            hidden_lines: self.settings.overscan.hidden_lines(),
            has_zapper,
            shows_views: self.display.shows_views,
        };
        match self.inputs.handle(event, &mut context) {
            Some(request) => self.grant(request),
            None => Ok(()),
        }
    }

    fn grant(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Act(action) => self.act(action)?,
            Request::Move(step) => self.move_in_menu(step)?,
            Request::Bind(source, name) => self.bind(source, name)?,
            Request::Open(path) => self.change_game(Rom::File(path))?,
            Request::Say(text) => self.messages.say(text),
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Menu if self.display.shows_views => self.display.shows_views = false,
            Action::Menu => self.open_page(Page::Main),
            Action::Help if self.menu.page() == Some(&Page::Help) => {
                self.move_in_menu(Move::Back)?;
            }
            Action::Help => self.open_page(Page::Help),
            Action::Quit => self.quit_wanted = true,
            Action::Pause => self.set_paused(!self.pacer.is_paused),
            Action::FrameStep => {
                self.set_paused(true);
                self.pacer.advance_one_frame();
            }
            Action::FastForward => self.messages.say("Fast forward"),
            Action::SlowMotion => self.pacer.is_slow ^= true,
            Action::Rewind => self.messages.say("Rewind"),
            Action::Reset => {
                open(&mut self.playing)?.reset();
                self.messages.say("Reset");
            }
            Action::PreviousSide => open(&mut self.playing)?.change_side(-1, &mut self.messages),
            Action::NextSide => open(&mut self.playing)?.change_side(1, &mut self.messages),
            Action::SaveState => {
                let playing = open(&mut self.playing)?;
                playing.saves.save_state(&playing.session, playing.slot)?;
                self.messages.say(format!("Saved slot {}", playing.slot));
            }
            Action::LoadState => self.load_slot()?,
            Action::Undo => self.undo()?,
            Action::PreviousSlot => self.change_slot(SLOTS - 1)?,
            Action::NextSlot => self.change_slot(1)?,
            Action::Screenshot => self.take_screenshot()?,
            Action::Gif if self.captures.gif.is_some() => {
                self.captures.stop_gif(&mut self.messages);
            }
            Action::Gif => {
                let location = &open(&mut self.playing)?.location;
                self.captures.gif = Some(location.write_picture(".gif", Gif::start)?);
            }
            Action::Mute => {
                self.speaker.is_muted ^= true;
                let sound = if self.speaker.is_muted { "off" } else { "on" };
                self.messages.say(format!("Sound {sound}"));
            }
            Action::VolumeDown | Action::VolumeUp => {
                self.adjust(
                    Setting::Volume,
                    if action == Action::VolumeUp { 1 } else { -1 },
                )?;
                self.messages
                    .say(format!("Volume {}", self.settings.volume));
            }
            Action::Fullscreen => {
                let is_on = !self.host.is_fullscreen();
                self.host.set_fullscreen(is_on)?;
                self.settings
                    .change(|settings| settings.fullscreen = is_on)?;
            }
            Action::Scaling => {
                self.adjust(Setting::Scaling, 1)?;
                self.messages
                    .say(format!("Scaling: {}", self.settings.scaling.describe()));
            }
            Action::Overscan => {
                self.adjust(Setting::Overscan, 1)?;
                self.messages.say(match self.settings.overscan {
                    Overscan::Hide => "Overscan hidden",
                    Overscan::Show => "Overscan shown",
                });
            }
            Action::Views => self.display.shows_views ^= true,
            Action::Overlay => self.messages.say(self.display.toggle_overlay()),
            // The controllers' buttons are read when a frame starts.
            _ => {}
        }
        Ok(())
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        self.pacer.is_paused = is_paused;
        if let Some(playing) = &self.playing {
            let state = if is_paused { " (paused)" } else { "" };
            let name = playing.session.game().name();
            self.host.set_title(&format!("{name}{state} - nesrun"));
        }
    }

    fn change_slot(&mut self, steps: u32) -> Result<()> {
        let playing = open(&mut self.playing)?;
        playing.slot = (playing.slot + steps) % SLOTS;
        let found = playing.saves.state(&playing.session, playing.slot)?;
        let note = if found.is_some() { "" } else { " is empty" };
        self.messages.say(format!("Slot {}{note}", playing.slot));
        Ok(())
    }

    /// A recording is one unbroken line of input.
    fn allow_jump(&mut self, what: &str) -> Result<()> {
        ensure!(
            self.captures.recording.is_none(),
            "You can't {what} while recording. Rewinding still works."
        );
        self.display.forget_scroll();
        Ok(())
    }

    fn load_slot(&mut self) -> Result<()> {
        let playing = open(&mut self.playing)?;
        let slot = playing.slot;
        let Some(state) = playing.saves.state(&playing.session, slot)? else {
            return self.change_slot(0);
        };
        self.load_state(&state.bytes, None)?;
        self.messages.say(format!("Loaded slot {slot}"));
        Ok(())
    }

    /// `path` is the file that the user named, if they did.
    pub(super) fn load_state(&mut self, state: &[u8], path: Option<&Path>) -> Result<()> {
        self.allow_jump("load a save state")?;
        let playing = open(&mut self.playing)?;
        match playing.saves.load_state(&mut playing.session, state) {
            Err(SaveError::Session(SessionError::State(error))) => {
                let slot = format!("slot {}", playing.slot);
                game::refuse_state(path.unwrap_or(Path::new(&slot)), &error)
            }
            loaded => Ok(loaded?),
        }
    }

    fn undo(&mut self) -> Result<()> {
        self.allow_jump("undo")?;
        let playing = open(&mut self.playing)?;
        self.messages
            .say(match playing.saves.undo(&mut playing.session)? {
                Some(undo) if undo.is_redo => format!("Redid {}", undo.of),
                Some(undo) => format!("Undid {}", undo.of),
                None => "Nothing to undo".to_owned(),
            });
        Ok(())
    }

    fn take_screenshot(&mut self) -> Result<()> {
        let playing = open(&mut self.playing)?;
        let png = self.display.screenshot(playing.session.console()).to_png();
        let write = |path: &Path| Ok(nestegg_files::write_numbered(path, &png)?);
        let path = playing.location.write_picture(".png", write)?;
        self.messages.say(format!("Wrote {}", path.display()));
        Ok(())
    }
}
