//! What each page of the menu lists. The main page is here, and the others are grouped by topic.

mod cheats;
mod controls;
mod library;
mod options;
mod states;

use std::path::Path;

use nestegg::Palette;
use nestegg_play::{Action, Change, RamSearch, RunAhead};

use super::menu::Command::{self, Act, ActAndClose, Close, Open};
use super::menu::{Item, Page, Sheet, Value};
use super::playing::Playing;
use super::settings::Settings;

/// All that the pages show.
pub(super) struct Pages<'a> {
    pub(super) playing: Option<&'a Playing>,
    pub(super) ram_search: Option<&'a RamSearch>,
    pub(super) settings: &'a Settings,
    pub(super) palette: &'a Palette,
    pub(super) data_folder: &'a Path,
    pub(super) run_ahead: RunAhead,
    pub(super) is_fullscreen: bool,
    pub(super) is_muted: bool,
    pub(super) is_slow: bool,
    pub(super) is_recording_gif: bool,
}

impl Pages<'_> {
    pub(super) fn sheet(&self, page: &Page) -> Sheet {
        let mut sheet = match (page, self.playing) {
            (Page::Folder(folder), _) => library::folder_sheet(folder),
            (Page::Drives, _) => library::drives_sheet(),
            (Page::Zip(zip, names), _) => library::zip_sheet(zip, names),
            (Page::Controls, _) => self.controls_sheet(),
            (&Page::Bindings(mapping), _) => self.bindings_sheet(mapping),
            (&Page::Bind(binding), _) => controls::bind_sheet(binding),
            (Page::ResetControls, _) => controls::reset_sheet(),
            (Page::Help, _) => self.help_sheet(),
            (Page::Picture, _) => self.picture_sheet(),
            (Page::Sound, _) => self.sound_sheet(),
            (Page::Console, Some(playing)) => options::console_sheet(playing),
            (Page::Cheats, Some(playing)) => cheats::list_sheet(playing),
            (Page::NewCheat, _) => cheats::code_sheet(),
            (Page::RenameCheat, Some(playing)) => cheats::rename_sheet(playing),
            (&Page::NameCheat(index), Some(playing)) => cheats::name_sheet(playing, index),
            (Page::RamSearch, Some(playing)) => cheats::search_sheet(playing, self.ram_search),
            (Page::WhichSave, Some(playing)) => states::which_save_sheet(playing),
            (Page::Resume, Some(playing)) => self.resume_sheet(playing),
            (Page::Main, Some(playing)) => self.main_sheet(playing),
            (Page::States, Some(playing)) => self.states_sheet(playing),
            (&Page::Slot(number), Some(playing)) => self.slot_sheet(playing, number),
            (Page::Home, _) | (_, None) => self.home_sheet(),
        };
        let is_short = matches!(
            page,
            Page::Main | Page::Controls | Page::Picture | Page::Sound | Page::Console
        );
        sheet.is_panel = is_short && self.playing.is_some();
        sheet
    }

    fn main_sheet(&self, playing: &Playing) -> Sheet {
        let gif = if self.is_recording_gif {
            "Stop the GIF"
        } else {
            "Record a GIF"
        };
        let mut items = vec![Item::new("Continue", Close)];
        if self.ram_search.is_some() {
            items.push(Item::new("RAM search", Open(Page::RamSearch)));
        }
        items.push(Item::new("Save states", Open(Page::States)));
        if let Some(undo) = playing.saves.next_undo() {
            let verb = if undo.is_redo { "Redo" } else { "Undo" };
            items.push(Item::new(
                format!("{verb} {}", undo.of),
                ActAndClose(Action::Undo),
            ));
        }
        if !playing.resume_points().is_empty() {
            items.push(Item::new("Where you left off", Open(Page::Resume)));
        }
        if let Some(next) = Change::by(1, playing.session.console().cartridge()) {
            items.push(Item::new("Change to", ActAndClose(Action::NextSide)).showing(next.label()));
        }
        items.extend([
            Item::new("Reset", ActAndClose(Action::Reset)),
            Item::new("Power off and on", Command::Power),
            Item::new("Controls", Open(Page::Controls)),
            Item::new("Picture", Open(Page::Picture)),
            Item::new("Sound", Open(Page::Sound)),
            Item::new("Console", Open(Page::Console))
                .noting("Region, Zapper, Four Score, sprite limit and overclock, for this game."),
            Item::new("Cheats", Open(Page::Cheats)),
            Item::new("Slow motion", Act(Action::SlowMotion)).with(Value::Switch(self.is_slow)),
            Item::new(gif, ActAndClose(Action::Gif)),
            Item::new("Another game", Open(Page::Home)),
            Item::new("Quit", Act(Action::Quit)),
        ]);
        Sheet::new(playing.session.game().name(), items, "The game is paused.")
    }
}
