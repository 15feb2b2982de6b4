//! What the player's own keys and the menu's items do.

use std::path::Path;

use anyhow::{Result, ensure};
use nestegg::Device;
use nestegg_play::{Action, CheatList, Keymap, SaveError, SessionError, Source, Table};

use super::events::{Context, Request};
use super::gif::Gif;
use super::host::{Event, Host};
use super::menu::{Command, Move, Page};
use super::pages::{self, Pages};
use super::playing::{SLOTS, open};
use super::settings::Overscan;
use super::{Player, cheats};
use crate::game::{self, Rom};

/// Events and keys.
impl<H: Host> Player<'_, H> {
    pub(super) fn handle(&mut self, event: Event) -> Result<()> {
        let has_zapper = self.playing.as_ref().is_some_and(|playing| {
            let devices = playing.session.console().devices();
            devices.ports.contains(&Device::Zapper)
        });
        let mut context = Context {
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
            Request::Type(key, otherwise) => {
                if !self.type_in_menu(&key)
                    && let Some(request) = otherwise
                {
                    self.grant(*request)?;
                }
            }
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
                let sound = pages::on_or_off(!self.speaker.is_muted);
                self.messages.say(format!("Sound {sound}"));
            }
            Action::VolumeDown | Action::VolumeUp => {
                let volume = self.settings.volume.turned(action == Action::VolumeUp);
                self.speaker.is_muted = false;
                self.say_outside_menu(format!("Volume {volume}"));
                self.settings.change(|settings| settings.volume = volume)?;
            }
            Action::Fullscreen => {
                let is_on = self.host.toggle_fullscreen()?;
                self.settings
                    .change(|settings| settings.fullscreen = is_on)?;
            }
            Action::Scaling => {
                let scaling = self.settings.scaling.next();
                self.say_outside_menu(format!("Scaling: {}", scaling.describe()));
                self.settings
                    .change(|settings| settings.scaling = scaling)?;
            }
            Action::Overscan => {
                let (overscan, message) = match self.settings.overscan {
                    Overscan::Show => (Overscan::Hide, "Overscan hidden"),
                    Overscan::Hide => (Overscan::Show, "Overscan shown"),
                };
                self.say_outside_menu(message.to_owned());
                self.settings
                    .change(|settings| settings.overscan = overscan)?;
            }
            Action::Views => self.display.shows_views ^= true,
            Action::Overlay => self.messages.say(self.display.toggle_overlay()),
            // The controllers' buttons are read when a frame starts.
            _ => {}
        }
        Ok(())
    }

    /// The menu shows a setting's value itself.
    fn say_outside_menu(&mut self, text: String) {
        if !self.menu.is_open() {
            self.messages.say(text);
        }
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

/// The menu.
impl<H: Host> Player<'_, H> {
    pub(super) fn open_page(&mut self, page: Page) {
        let cursor = match (&page, &self.playing) {
            (Page::States, Some(playing)) => playing.slot as usize,
            _ => 0,
        };
        self.menu.push(page, cursor);
        self.refresh_menu();
    }

    pub(super) fn close_menu(&mut self) {
        self.menu.close();
        self.inputs.controls.let_go();
    }

    fn refresh_menu(&mut self) {
        let pages = Pages {
            playing: self.playing.as_ref(),
            settings: &self.settings,
            palette: &self.display.viewer.palette,
            data_folder: &self.data_folder,
            is_muted: self.speaker.is_muted,
            is_slow: self.pacer.is_slow,
            is_recording_gif: self.captures.gif.is_some(),
        };
        match self.menu.page() {
            Some(page) => self.menu.show(pages.sheet(page)),
            None => self.close_menu(),
        }
    }

    fn move_in_menu(&mut self, step: Move) -> Result<()> {
        let command = self.menu.item().and_then(|item| item.command.clone());
        let done = match (step, command) {
            (Move::By(steps), _) => {
                self.menu.move_by(steps);
                return Ok(());
            }
            // With no game there is nothing behind the first page.
            (Move::Back, _) if self.playing.is_none() && self.menu.depth() == 1 => Ok(()),
            (Move::Back, _) if self.menu.page() == Some(&Page::WhichSave) => Ok(()),
            (Move::Back, _) => {
                self.menu.pop();
                Ok(())
            }
            (Move::Less, Some(Command::Volume)) => self.act(Action::VolumeDown),
            (Move::Choose, Some(command)) | (Move::More, Some(command @ Command::Volume)) => {
                self.obey(command)
            }
            _ => Ok(()),
        };
        self.refresh_menu();
        done
    }

    /// Returns whether the page had a use for the key.
    fn type_in_menu(&mut self, key: &str) -> bool {
        match (self.menu.page(), cheats::typed_by(key)) {
            (Some(Page::Folder(_)), _) if key.len() == 1 => self.menu.seek(key),
            (Some(Page::NewCheat(_)), Some(Command::Type(letter))) => {
                self.type_code(letter);
                self.refresh_menu();
            }
            _ => return false,
        }
        true
    }

    fn type_code(&mut self, letter: Option<char>) {
        if let Some(Page::NewCheat(code)) = self.menu.page_mut() {
            cheats::type_into(code, letter);
        }
    }

    /// Pressing a key when a gamepad's button is wanted, or the reverse, changes nothing.
    fn bind(&mut self, source: Source, name: String) -> Result<()> {
        let Some(&Page::Bind(table, action)) = self.menu.binding() else {
            return Ok(());
        };
        let mut bound = Ok(());
        if (table == Table::Gamepad) == (source != Source::Keyboard) && !name.is_empty() {
            let before = self.settings.keymap.find(source, &name);
            if let Some((_, other)) = before.filter(|&before| before != (table, action)) {
                let other = pages::words(other);
                self.messages.say(format!("{name} is no longer {other}"));
            }
            bound = self
                .settings
                .change(|settings| settings.keymap.bind(table, action, vec![name]));
        }
        self.move_in_menu(Move::Back).and(bound)
    }

    fn change_cheats(&mut self, change: impl FnOnce(&mut CheatList)) -> Result<()> {
        ensure!(
            self.captures.recording.is_none(),
            "You can't change cheats while recording."
        );
        let playing = open(&mut self.playing)?;
        // Any trouble with the file was reported when the game was opened.
        let listed = super::beside::cheats(&playing.origin, &mut super::Messages::default());
        let session = &mut playing.session;
        let before = session.setup().cheats.clone();
        let mut after = before.clone();
        change(&mut after);
        session.set_cheats(after.clone());
        let name = super::places::unique_name(session.game());
        self.settings.change(|settings| {
            let switches = settings.cheats.entry(name).or_default();
            cheats::remember(switches, &before, &after, &listed);
        })
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Open(page) => self.open_page(page),
            Command::Turn(page) => {
                self.menu.pop();
                self.open_page(page);
            }
            Command::Close => {
                self.set_paused(false);
                self.menu.close();
            }
            Command::Act(action) => self.act(action)?,
            Command::ActAndClose(action) => {
                self.act(action)?;
                self.obey(Command::Close)?;
            }
            Command::Play(rom) => self.change_game(rom)?,
            Command::StartFrom(offer) => {
                let playing = open(&mut self.playing)?;
                playing.saves.answer(&mut playing.session, offer);
                self.ask_how_to_start();
            }
            Command::Resume(state) => {
                self.allow_jump("load a save state")?;
                let playing = open(&mut self.playing)?;
                playing.saves.resume(&mut playing.session, &state)?;
                self.obey(Command::Close)?;
            }
            Command::Power => {
                self.allow_jump("power off")?;
                let playing = open(&mut self.playing)?;
                playing.saves.power_cycle(&mut playing.session);
                self.obey(Command::Close)?;
            }
            Command::Save(slot) => {
                open(&mut self.playing)?.slot = slot;
                self.obey(Command::ActAndClose(Action::SaveState))?;
            }
            Command::Load(slot) => {
                open(&mut self.playing)?.slot = slot;
                self.obey(Command::ActAndClose(Action::LoadState))?;
            }
            Command::BringBack(slot) => {
                let playing = open(&mut self.playing)?;
                playing.saves.bring_back_state(&playing.session, slot)?;
            }
            Command::Volume => self.act(Action::VolumeUp)?,
            Command::Composite => self
                .settings
                .change(|settings| settings.composite ^= true)?,
            Command::SwitchCheat(index) => {
                self.change_cheats(|list| list.0[index].is_on ^= true)?;
            }
            Command::ForgetCheats => {
                self.change_cheats(|list| list.0.retain(|cheat| cheat.is_on))?;
            }
            Command::Type(letter) => self.type_code(letter),
            Command::AddCheat(code) => {
                let typed = cheats::Switches::from([(code.try_into()?, true)]);
                self.change_cheats(|list| cheats::add_remembered(&typed, list))?;
                self.menu.pop();
            }
            Command::BuiltInKeys => {
                self.settings
                    .change(|settings| settings.keymap = Keymap::default())?;
                self.messages.say("The controls are back to their defaults");
            }
        }
        Ok(())
    }
}
