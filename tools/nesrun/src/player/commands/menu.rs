//! Moving through the menu, and carrying out its items.

use std::path::PathBuf;

use anyhow::Result;
use nestegg_play::{Action, RamSearch};

use crate::player::Player;
use crate::player::host::Host;
use crate::player::menu::{Binding, Command, Move, Page};
use crate::player::pages::Pages;
use crate::player::playing::open;

impl<H: Host> Player<'_, H> {
    pub(crate) fn open_page(&mut self, page: Page) {
        let mut cursor = 0;
        match (&page, &self.playing) {
            (Page::States, Some(playing)) => cursor = playing.slot as usize,
            (Page::RamSearch, Some(playing)) if self.ram_search.is_none() => {
                let session = &playing.session;
                self.ram_search = Some(RamSearch::new(session.game(), session.console()));
            }
            _ => {}
        }
        self.menu.push(page, cursor);
        self.refresh_menu();
    }

    pub(crate) fn close_menu(&mut self) {
        self.menu.close();
        self.inputs.controls.let_go();
    }

    pub(super) fn refresh_menu(&mut self) {
        let pages = Pages {
            playing: self.playing.as_ref(),
            ram_search: self.ram_search.as_ref(),
            settings: &self.settings,
            palette: &self.display.viewer.palette,
            data_folder: &self.data_folder,
            run_ahead: self.run_ahead(),
            is_fullscreen: self.host.is_fullscreen(),
            is_muted: self.speaker.is_muted,
            is_slow: self.pacer.is_slow,
            is_recording_gif: self.captures.gif.is_some(),
        };
        match self.menu.page() {
            Some(page) => self.menu.show(pages.sheet(page)),
            None => self.close_menu(),
        }
    }

    pub(crate) fn move_in_menu(&mut self, step: Move) -> Result<()> {
        let command = self.menu.item().and_then(|item| item.command.clone());
        match (step, command) {
            (Move::Rows(rows), _) => self.menu.move_by(rows),
            (Move::Pages(pages), _) => self.menu.turn_pages(pages),
            (Move::Across(steps), Some(Command::Adjust(setting))) => {
                let adjusted = self.adjust(setting, steps);
                self.refresh_menu();
                adjusted?;
            }
            (Move::Across(steps), _) => self.menu.move_across(steps),
            (Move::Erase, Some(Command::Bind(mapping, action))) => {
                let column = Some(self.menu.column());
                let unbound = self.unbind(Binding {
                    mapping,
                    action,
                    column,
                });
                self.refresh_menu();
                unbound?;
            }
            (Move::Erase, _) => self.menu.edit(|typed| _ = typed.pop()),
            (Move::Back, _) if self.menu.is_searching() => self.menu.edit(String::clear),
            (Move::Back, _) if self.menu.can_go_back() => {
                self.menu.pop();
                self.refresh_menu();
            }
            // These fill their pages themselves, and a large folder should be read only once.
            (Move::Choose, Some(Command::Open(page))) => self.open_page(page),
            (Move::Choose, Some(Command::Browse(folder))) => self.browse(folder),
            (Move::Choose, Some(command)) => {
                let done = self.obey(command);
                self.refresh_menu();
                done?;
            }
            (Move::Back | Move::Choose, _) => {}
        }
        Ok(())
    }

    /// On the way up, the cursor lands on the folder that was left.
    fn browse(&mut self, folder: PathBuf) {
        let mut left = None;
        while let Some(page @ (Page::Folder(_) | Page::Drives)) = self.menu.page() {
            if let Page::Folder(path) = page {
                left = Some(Command::Browse(path.clone()));
            }
            self.menu.pop();
        }
        let is_going_up = matches!(&left, Some(Command::Browse(path)) if path.starts_with(&folder));
        self.open_page(Page::Folder(folder));
        if let Some(left) = left.filter(|_| is_going_up) {
            self.menu.select(&left);
        }
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Open(page) => self.open_page(page),
            Command::Browse(folder) => self.browse(folder),
            Command::Back => self.menu.pop(),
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
                self.power_cycle()?;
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
            Command::Adjust(setting) => self.adjust(setting, 1)?,
            Command::Bind(mapping, action) => {
                let column = Some(self.menu.column());
                self.open_page(Page::Bind(Binding {
                    mapping,
                    action,
                    column,
                }));
            }
            Command::Unbind(binding) => {
                self.menu.pop();
                self.unbind(binding)?;
            }
            Command::ResetGamepad(player) => {
                self.settings
                    .change(|settings| settings.keymap.reset_gamepad(player))?;
            }
            Command::ResetControls => {
                self.menu.pop();
                self.reset_controls()?;
            }
            Command::Type(Some(letter)) => self.menu.edit(|typed| typed.push(letter)),
            Command::Type(None) => self.menu.edit(|typed| _ = typed.pop()),
            Command::Cheat(command) => self.edit_cheats(&command)?,
            Command::Search(command) => self.search_ram(command)?,
        }
        Ok(())
    }
}
