//! The menu's pages, the items that they list, and what choosing an item does.

use std::path::PathBuf;
use std::rc::Rc;

use nestegg_play::{Action, RamFilter};

use crate::game::Rom;
use crate::player::canvas::Canvas;
use crate::player::mapping::Mapping;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Page {
    /// The games to choose from.
    Home,
    Folder(PathBuf),
    Drives,
    /// A zip, and the names of its games.
    Zip(PathBuf, Vec<String>),
    /// Asks whether a new ROM continues from another's battery save.
    WhichSave,
    /// The offer to go on from where the game was left.
    Resume,
    Main,
    States,
    Slot(u32),
    Controls,
    Bindings(Mapping),
    /// Waits for a key or button.
    Bind(Binding),
    ResetControls,
    Picture,
    Sound,
    Console,
    Cheats,
    NewCheat,
    /// Asks which cheat to rename.
    RenameCheat,
    NameCheat(usize),
    RamSearch,
    Help,
}

/// A place in the keymap that a key or button is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    pub(crate) mapping: Mapping,
    pub(crate) action: Action,
    /// The first or second binding. `None` replaces both, and goes on to the next button.
    pub(crate) column: Option<usize>,
}

/// What choosing an item does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Open(Page),
    Back,
    Close,
    /// Stays in the menu.
    Act(Action),
    /// Goes back to the game.
    ActAndClose(Action),
    /// Shows this folder in place of the last one.
    Browse(PathBuf),
    Play(Rom),
    /// Answers `Page::WhichSave` with an offer, or with none.
    StartFrom(Option<usize>),
    Resume(Vec<u8>),
    Power,
    Save(u32),
    Load(u32),
    BringBack(u32),
    /// Goes to the setting's next value, or with Left to the one before.
    Adjust(Setting),
    /// Asks for the binding in the column that the cursor is in.
    Bind(Mapping, Action),
    Unbind(Binding),
    /// Gives this player the mapping that all gamepads share.
    ResetGamepad(usize),
    ResetControls,
    /// Types a letter for a player with no keyboard. `None` deletes one.
    Type(Option<char>),
    Cheat(CheatCommand),
    Search(SearchCommand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Volume,
    SoundLatency,
    RunAhead,
    Palette,
    Scaling,
    Overscan,
    Scanlines,
    Composite,
    Zapper,
    FourScore,
    /// The [`ConsoleOption`](nestegg_play::ConsoleOption) of this name.
    Console(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CheatCommand {
    Switch(usize),
    /// Adds the code that has been typed.
    Add,
    /// Gives it the name that has been typed.
    Name(usize),
    RemoveDisabled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchCommand {
    Keep(RamFilter),
    /// These compare with the number that has been typed.
    Equal,
    Greater,
    Less,
    Undo,
    Restart,
    /// Makes a cheat of the candidate with this index.
    Hold(usize),
}

/// What an item shows at its right.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Value {
    #[default]
    None,
    Text(String),
    Switch(bool),
    /// Shown between arrows that change it.
    Choice(String),
    /// Two cells, which Left and Right move between.
    Pair([String; 2]),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Item {
    pub(crate) label: String,
    pub(crate) value: Value,
    /// The cursor passes over an item with none.
    pub(crate) command: Option<Command>,
    /// Shown beside the list while the cursor is here.
    pub(crate) picture: Option<Rc<Canvas>>,
    /// Shown in place of the sheet's note while the cursor is here.
    pub(crate) note: String,
}

impl Item {
    pub(crate) fn new(label: impl Into<String>, command: Command) -> Self {
        Self {
            command: Some(command),
            ..Self::heading(label)
        }
    }

    pub(crate) fn heading(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            ..Self::default()
        }
    }

    pub(crate) fn with(self, value: Value) -> Self {
        Self { value, ..self }
    }

    pub(crate) fn showing(self, text: impl Into<String>) -> Self {
        self.with(Value::Text(text.into()))
    }

    pub(crate) fn beside(self, picture: Option<Canvas>) -> Self {
        let picture = picture.map(Rc::new);
        Self { picture, ..self }
    }

    pub(crate) fn noting(self, note: impl Into<String>) -> Self {
        let note = note.into();
        Self { note, ..self }
    }
}

/// What typing does on a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// Hides the items that do not match.
    Search,
    /// Enters text for a command. It holds the hint that shows while it is empty.
    Entry(&'static str),
}

/// A page's contents.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub(crate) title: String,
    /// A paragraph above the list.
    pub(crate) question: String,
    pub(crate) field: Option<Field>,
    pub(crate) items: Vec<Item>,
    /// A remark below the list.
    pub(crate) note: String,
    /// It takes only the left of the window, so that the game shows.
    pub(crate) is_panel: bool,
}

impl Sheet {
    pub(crate) fn new(title: impl Into<String>, items: Vec<Item>, note: &str) -> Self {
        Self {
            title: title.into(),
            items,
            note: note.to_owned(),
            ..Self::default()
        }
    }

    pub(crate) fn with(self, field: Field) -> Self {
        let field = Some(field);
        Self { field, ..self }
    }

    pub(crate) fn asking(self, question: impl Into<String>) -> Self {
        let question = question.into();
        Self { question, ..self }
    }
}
