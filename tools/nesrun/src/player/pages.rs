//! What each page of the menu lists.

use std::path::Path;
use std::time::Duration;

use nestegg::Palette;
use nestegg_play::{Action, Change, NamedCheat, RomFile, StoredState, Table};
use nestegg_toolkit::demos;

use super::canvas::Canvas;
use super::menu::Command::{self, Act, ActAndClose, Close, Open};
use super::menu::{COLUMNS, Item, Page, Sheet};
use super::playing::{Playing, SLOTS};
use super::settings::{Overscan, Settings};
use super::{cheats, recent};
use crate::game::Rom;

const RECENT_SHOWN: usize = 5;

fn item(label: impl Into<String>, command: Command) -> Item {
    Item {
        command: Some(command),
        ..heading(label)
    }
}

fn heading(label: impl Into<String>) -> Item {
    Item {
        label: label.into(),
        ..Item::default()
    }
}

fn sheet(title: impl Into<String>, items: Vec<Item>, note: &str) -> Sheet {
    Sheet {
        title: title.into(),
        items,
        note: note.to_owned(),
    }
}

impl Item {
    fn showing(self, value: impl Into<String>) -> Self {
        Self {
            value: value.into(),
            ..self
        }
    }

    fn beside(self, picture: Option<Canvas>) -> Self {
        Self { picture, ..self }
    }
}

pub(super) fn words(action: Action) -> String {
    let name = action.to_string().replace('_', " ");
    match action {
        Action::A | Action::B | Action::Gif => name.to_uppercase(),
        Action::TurboA => "turbo A".to_owned(),
        Action::TurboB => "turbo B".to_owned(),
        _ => name,
    }
}

fn title_of(table: Table) -> &'static str {
    match table {
        Table::Player1 => "Player 1's keys",
        Table::Player2 => "Player 2's keys",
        Table::Keys => "Other keys",
        Table::Gamepad => "Gamepads",
    }
}

pub(super) fn on_or_off(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn ago(age: Duration) -> String {
    match age.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes}m ago"),
        minutes @ ..2880 => format!("{}h ago", minutes / 60),
        minutes => format!("{}d ago", minutes / 1440),
    }
}

/// All that the pages show.
pub(super) struct Pages<'a> {
    pub(super) playing: Option<&'a Playing>,
    pub(super) settings: &'a Settings,
    pub(super) palette: &'a Palette,
    pub(super) data_folder: &'a Path,
    pub(super) is_muted: bool,
    pub(super) is_slow: bool,
    pub(super) is_recording_gif: bool,
}

impl Pages<'_> {
    pub(super) fn sheet(&self, page: &Page) -> Sheet {
        match (page, self.playing) {
            (Page::Folder(folder), _) => folder_sheet(folder),
            (Page::Controls, _) => controls_sheet(),
            (&Page::Bindings(table), _) => {
                let bind = |action| Some(Open(Page::Bind(table, action)));
                let items = self.bindings(table, bind).collect();
                sheet(
                    title_of(table),
                    items,
                    "Choose one, then press what should do it.",
                )
            }
            (&Page::Bind(table, action), _) => {
                let what = if table == Table::Gamepad {
                    "button"
                } else {
                    "key"
                };
                let ask = heading(format!("Press a {what} for"));
                sheet(
                    title_of(table),
                    vec![ask, heading(words(action))],
                    "Escape keeps it as it is.",
                )
            }
            (Page::Picture, _) => self.picture_sheet(),
            (Page::NewCheat(typed), _) => new_cheat_sheet(typed),
            (Page::Cheats, Some(playing)) => cheats_sheet(playing),
            (Page::Help, _) => self.help_sheet(),
            (Page::WhichSave, Some(playing)) => which_save_sheet(playing),
            (Page::Resume, Some(playing)) => self.resume_sheet(playing),
            (Page::Main, Some(playing)) => self.main_sheet(playing),
            (Page::States, Some(playing)) => self.states_sheet(playing),
            (&Page::Slot(number), Some(playing)) => self.slot_sheet(playing, number),
            (Page::Home, _) | (_, None) => self.home_sheet(),
        }
    }

    fn home_sheet(&self) -> Sheet {
        let mut recent = recent::games(self.data_folder);
        recent.retain(|path| path.exists());
        recent.truncate(RECENT_SHOWN);
        let near_last = recent
            .first()
            .and_then(|path| Some(path.parent()?.to_owned()));
        let folder = near_last
            .or(std::env::current_dir().ok())
            .unwrap_or_default();

        let mut items = Vec::from_iter(recent.first().map(|_| heading("Recent")));
        let play = |name: &str, rom| item(format!(" {name}"), Command::Play(rom));
        items.extend(
            recent
                .into_iter()
                .map(|path| play(&name_of(&path), Rom::File(path))),
        );
        items.push(heading("Built in"));
        items.extend(
            demos::NAMES
                .iter()
                .map(|&name| play(name, Rom::BuiltIn(name.into()))),
        );
        items.push(item("Open a file...", Open(Page::Folder(folder))));
        if self.playing.is_none() {
            items.extend([
                item("Controls", Open(Page::Controls)),
                item("Picture", Open(Page::Picture)),
                item("Quit", Act(Action::Quit)),
            ]);
        }
        sheet("nesrun", items, "Or drop a game's file here.")
    }

    fn main_sheet(&self, playing: &Playing) -> Sheet {
        let volume = if self.is_muted {
            "off".to_owned()
        } else {
            self.settings.volume.to_string()
        };
        let gif = if self.is_recording_gif {
            "Stop the GIF"
        } else {
            "Record a GIF"
        };
        let mut items = vec![
            item("Continue", Close),
            item("Save states", Open(Page::States)),
        ];
        if let Some(undo) = playing.saves.next_undo() {
            let verb = if undo.is_redo { "Redo" } else { "Undo" };
            items.push(item(
                format!("{verb} {}", undo.of),
                ActAndClose(Action::Undo),
            ));
        }
        if !playing.resume_points().is_empty() {
            items.push(item("Where you left off", Open(Page::Resume)));
        }
        let next = Change::by(1, playing.session.console().cartridge());
        items.extend(
            next.map(|it| item("Change to", ActAndClose(Action::NextSide)).showing(it.label())),
        );
        items.extend([
            item("Reset", ActAndClose(Action::Reset)),
            item("Power off and on", Command::Power),
            item("Controls", Open(Page::Controls)),
            item("Volume", Command::Volume).showing(format!("< {volume} >")),
            item("Picture", Open(Page::Picture)),
            item("Cheats", Open(Page::Cheats)),
            item("Slow motion", Act(Action::SlowMotion)).showing(on_or_off(self.is_slow)),
            item(gif, ActAndClose(Action::Gif)),
            item("Another game", Open(Page::Home)),
            item("Quit", Act(Action::Quit)),
        ]);
        sheet(playing.session.game().name(), items, "The game is paused.")
    }

    fn thumbnail(&self, playing: &Playing, state: &StoredState) -> Option<Canvas> {
        let console = playing.session.preview(&state.bytes).ok()?;
        Some(Canvas::of_frame(console.frame(), self.palette))
    }

    fn resume_sheet(&self, playing: &Playing) -> Sheet {
        let points = playing.resume_points();
        let labels = ["Resume", "Earlier", "Earlier still"];
        let mut items = Vec::new();
        for (point, label) in points.iter().zip(labels) {
            let picture = self.thumbnail(playing, point);
            items.push(item(label, Command::Resume(point.bytes.clone())).beside(picture));
        }
        // Resuming would take a newer battery save back, so then it is not the first choice.
        let (index, note) = match points.first() {
            _ if playing.session.frame() > 0 => (None, "Resuming can be undone.".to_owned()),
            Some(last) if playing.session.can_resume(&last.bytes) => {
                (Some(1), format!("You left this game {}.", ago(last.age)))
            }
            _ => (
                Some(0),
                "The battery save has changed since you left.".to_owned(),
            ),
        };
        if let Some(index) = index {
            items.insert(index, item("Power on", Close));
        }
        sheet(playing.session.game().name(), items, &note)
    }

    fn states_sheet(&self, playing: &Playing) -> Sheet {
        let row = |slot| {
            let row = item(format!("{slot}"), Open(Page::Slot(slot)));
            match playing.saves.state(&playing.session, slot) {
                Ok(Some(state)) => row
                    .showing(ago(state.age))
                    .beside(self.thumbnail(playing, &state)),
                Ok(None) => row.showing("empty"),
                Err(_) => row.showing("unreadable"),
            }
        };
        sheet(
            "Save states",
            (0..SLOTS).map(row).collect(),
            "Choose a slot to save in or to load.",
        )
    }

    fn slot_sheet(&self, playing: &Playing, slot: u32) -> Sheet {
        let Playing { session, saves, .. } = playing;
        let mut items = Vec::new();
        if let Ok(Some(state)) = saves.state(session, slot) {
            items.push(item("Load", Command::Load(slot)).beside(self.thumbnail(playing, &state)));
        }
        let now = Canvas::of_frame(session.console().frame(), self.palette);
        items.push(item("Save here", Command::Save(slot)).beside(Some(now)));
        if let Ok(Some(state)) = saves.earlier_state(session, slot) {
            let picture = self.thumbnail(playing, &state);
            items.push(item("Undo its save", Command::BringBack(slot)).beside(picture));
        }
        sheet(
            format!("Slot {slot}"),
            items,
            "Loading and saving can be undone.",
        )
    }

    fn picture_sheet(&self) -> Sheet {
        let settings = self.settings;
        let overscan = if settings.overscan == Overscan::Hide {
            "hidden"
        } else {
            "shown"
        };
        let items = vec![
            item("Scaling", Act(Action::Scaling)).showing(settings.scaling.describe()),
            item("Overscan", Act(Action::Overscan)).showing(overscan),
            item("Composite video", Command::Composite).showing(on_or_off(settings.composite)),
            item("Full screen", Act(Action::Fullscreen)).showing(on_or_off(settings.fullscreen)),
        ];
        sheet("Picture", items, "")
    }

    /// Each action with its first name, which is spelt as the settings file takes it.
    fn bindings(
        &self,
        table: Table,
        command: impl Fn(Action) -> Option<Command>,
    ) -> impl Iterator<Item = Item> {
        let bindings = self.settings.keymap.bindings(table).iter();
        bindings.map(move |(&action, names)| {
            let row = Item {
                command: command(action),
                ..heading(words(action))
            };
            row.showing(names.0.first().map_or("", String::as_str))
        })
    }

    fn help_sheet(&self) -> Sheet {
        let tables = [Table::Player1, Table::Keys, Table::Player2, Table::Gamepad];
        let items = tables.into_iter().flat_map(|table| {
            let bound = self
                .bindings(table, |_| None)
                .filter(|it| !it.value.is_empty());
            [heading(title_of(table))].into_iter().chain(bound)
        });
        sheet(
            "Keys",
            items.collect(),
            "The game is paused. Down shows more; Escape goes back.",
        )
    }
}

fn which_save_sheet(playing: &Playing) -> Sheet {
    let mut items = Vec::new();
    if let Some(question) = playing.saves.question() {
        let text = question.to_string();
        items.extend(textwrap::wrap(&text, COLUMNS).into_iter().map(heading));
        items.push(heading(""));
        for (index, offer) in question.offers().iter().enumerate() {
            let choice = item(&offer.description, Command::StartFrom(Some(index)));
            items.push(choice.showing(ago(offer.age)));
        }
    }
    items.push(item("Start a new game", Command::StartFrom(None)));
    sheet(
        playing.session.game().name(),
        items,
        "Whichever you choose, no save is deleted.",
    )
}

fn controls_sheet() -> Sheet {
    let mut items = Table::ALL
        .map(|it| item(title_of(it), Open(Page::Bindings(it))))
        .to_vec();
    items.push(item("Reset to defaults", Command::BuiltInKeys));
    sheet("Controls", items, "")
}

fn cheats_sheet(playing: &Playing) -> Sheet {
    let cheats = &playing.session.setup().cheats.0;
    let switch = |(index, cheat): (usize, &NamedCheat)| {
        item(&cheat.name, Command::SwitchCheat(index)).showing(on_or_off(cheat.is_on))
    };
    let mut items: Vec<_> = cheats.iter().enumerate().map(switch).collect();
    items.push(item(
        "Add a code...",
        Command::Open(Page::NewCheat(String::new())),
    ));
    if cheats.iter().any(|cheat| !cheat.is_on) {
        items.push(item("Remove disabled cheats", Command::ForgetCheats));
    }
    sheet(
        "Cheats",
        items,
        "A .cht file beside the game is listed too.",
    )
}

/// The letters are items too, for a gamepad or the mouse.
fn new_cheat_sheet(typed: &str) -> Sheet {
    let mut items = vec![
        item("Add it", Command::AddCheat(typed.to_owned())),
        item("Backspace", Command::Type(None)),
    ];
    items.extend(
        cheats::LETTERS
            .chars()
            .map(|it| item(it, Command::Type(Some(it)))),
    );
    sheet(
        format!("Code: {typed}_"),
        items,
        "Type a Game Genie code, or ADDR:VALUE in hex.",
    )
}

fn folder_sheet(folder: &Path) -> Sheet {
    let listing = folder.read_dir();
    let note = listing
        .as_ref()
        .map_or_else(ToString::to_string, |_| "Type a letter to jump.".into());
    let mut entries: Vec<_> = (listing.into_iter().flatten().flatten())
        .map(|entry| entry.path())
        .map(|path| (!path.is_dir(), name_of(&path).to_lowercase(), path))
        .filter(|(is_file, name, _)| {
            let is_game = RomFile::ENDINGS
                .iter()
                .chain(&[".zip"])
                .any(|it| name.ends_with(it));
            !name.starts_with('.') && (is_game || !is_file)
        })
        .collect();
    entries.sort();
    let enter = |label, path| item(label, Command::Turn(Page::Folder(path)));
    let up = folder
        .parent()
        .map(|parent| enter("../".to_owned(), parent.to_owned()));
    let items = up
        .into_iter()
        .chain(entries.into_iter().map(|(is_file, _, path)| {
            if is_file {
                item(name_of(&path), Command::Play(Rom::File(path)))
            } else {
                enter(name_of(&path) + "/", path)
            }
        }));
    sheet(folder.display().to_string(), items.collect(), &note)
}
