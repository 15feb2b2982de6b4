//! Which key or button does what.
//!
//! Keys go by their place, with the names that SDL gives its scancodes: `X`, `Return`,
//! `Left Shift`, `Keypad 8`. Modifiers come before a key, as in `Ctrl+Shift+S`.

mod modifiers;

use std::collections::BTreeMap;

use nestegg::Buttons;
use serde::{Deserialize, Serialize};

pub(crate) use self::modifiers::Modifiers;
use crate::Source;

/// What a key or a gamepad's button can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(
    missing_docs,
    reason = "docs/playing.md describes each under this name"
)]
#[non_exhaustive]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    A,
    B,
    Select,
    Start,
    TurboA,
    TurboB,
    Menu,
    Help,
    Quit,
    Pause,
    FrameStep,
    FastForward,
    SlowMotion,
    Rewind,
    Reset,
    PreviousSide,
    NextSide,
    SaveState,
    LoadState,
    Undo,
    PreviousSlot,
    NextSlot,
    Screenshot,
    Gif,
    Mute,
    VolumeDown,
    VolumeUp,
    Fullscreen,
    Scaling,
    Overscan,
    Views,
    Overlay,
    Fire,
    FireAway,
    Microphone,
    Mat1,
    Mat2,
    Mat3,
    Mat4,
    Mat5,
    Mat6,
    Mat7,
    Mat8,
    Mat9,
    Mat10,
    Mat11,
    Mat12,
}

serde_plain::derive_display_from_serialize!(Action);

impl Action {
    /// The button of the console's pad that this works, if any.
    pub fn button(self) -> Option<Buttons> {
        Some(match self {
            Self::Up => Buttons::UP,
            Self::Down => Buttons::DOWN,
            Self::Left => Buttons::LEFT,
            Self::Right => Buttons::RIGHT,
            Self::A | Self::TurboA => Buttons::A,
            Self::B | Self::TurboB => Buttons::B,
            Self::Select => Buttons::SELECT,
            Self::Start => Buttons::START,
            _ => return None,
        })
    }

    /// The switches of a Power Pad, from number 1.
    pub const MAT: [Self; 12] = [
        Self::Mat1,
        Self::Mat2,
        Self::Mat3,
        Self::Mat4,
        Self::Mat5,
        Self::Mat6,
        Self::Mat7,
        Self::Mat8,
        Self::Mat9,
        Self::Mat10,
        Self::Mat11,
        Self::Mat12,
    ];

    pub(crate) fn is_turbo(self) -> bool {
        matches!(self, Self::TurboA | Self::TurboB)
    }

    /// Whether holding its key sets it off again and again.
    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::FrameStep | Self::VolumeDown | Self::VolumeUp)
    }
}

/// The keys or buttons for one action. A file may give one name, or a list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(from = "OneOrMore")]
pub struct Names(pub Vec<String>);

impl Names {
    /// These names with `name` as the first (`slot` 0) or second (1) binding. The others stay.
    pub fn with(&self, slot: usize, name: String) -> Vec<String> {
        let mut names = self.0.clone();
        if let Some(old_slot) = names.iter().position(|bound| *bound == name) {
            let slot = slot.min(names.len() - 1);
            names.swap(old_slot, slot);
        } else if let Some(bound) = names.get_mut(slot) {
            *bound = name;
        } else {
            names.push(name);
        }
        names
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a name in quotes, or a list of them")]
enum OneOrMore {
    One(String),
    More(Vec<String>),
}

impl From<OneOrMore> for Names {
    fn from(names: OneOrMore) -> Self {
        Self(match names {
            OneOrMore::One(name) => vec![name],
            OneOrMore::More(names) => names,
        })
    }
}

/// One [`Table`] of a [`Keymap`].
pub type Bindings = BTreeMap<Action, Names>;

/// The parts of a [`Keymap`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Table {
    /// Pad 1 on the keyboard.
    Player1,
    /// Pad 2 on the keyboard.
    Player2,
    /// All else on the keyboard.
    Keys,
    /// Every gamepad, where a player has not [chosen otherwise](Keymap::bind_gamepad).
    Gamepad,
}

serde_plain::derive_display_from_serialize!(Table);

impl Table {
    /// In order.
    pub const ALL: [Self; 4] = [Self::Player1, Self::Player2, Self::Keys, Self::Gamepad];

    /// The tables among which a name may be used once.
    fn with_rivals(self) -> &'static [Self] {
        match self {
            Self::Gamepad => &Self::ALL[3..],
            _ => &Self::ALL[..3],
        }
    }
}

/// Gives the spelling that a host's events use for a name, or `None` if nothing is called that.
pub type Speller = fn(&str) -> Option<String>;

/// The names that a host knows.
#[derive(Clone, Copy, Debug)]
pub struct Spellers {
    /// Of keys, without modifiers.
    pub key: Speller,
    /// Of a gamepad's buttons and triggers.
    pub gamepad_button: Speller,
}

/// A mistake in a user's bindings.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("[{table}] {action}: {mistake}")]
pub struct KeymapError {
    table: String,
    action: Action,
    mistake: String,
}

const KEY_EXAMPLES: &str = r#""X", "Space", "Left Shift", "Up", "F5", "Keypad 8" or "Ctrl+S""#;
const BUTTON_EXAMPLES: &str = r#""a", "y", "back", "dpup", "leftshoulder" or "righttrigger""#;

/// For each action, its names in `[player1]`, `[player2]` and `[gamepad]`, parted by commas.
const PAD_DEFAULTS: [(Action, [&str; 3]); 10] = [
    (Action::Up, ["Up", "W", "dpup"]),
    (Action::Down, ["Down", "S", "dpdown"]),
    (Action::Left, ["Left", "A", "dpleft"]),
    (Action::Right, ["Right", "D", "dpright"]),
    (Action::A, ["X", "H", "a"]),
    // Both, so that B lies left of A on Xbox and on Nintendo pads.
    (Action::B, ["Z", "G", "x,b"]),
    (Action::Select, ["Right Shift", "T", "back"]),
    (Action::Start, ["Return,Keypad Enter", "Y", "start"]),
    (Action::TurboA, ["V", "K", "rightshoulder"]),
    (Action::TurboB, ["C", "J", "y"]),
];

/// The same for `[keys]` and `[gamepad]`.
const PLAYER_DEFAULTS: [(Action, [&str; 2]); 29] = [
    (Action::Menu, ["Escape", "guide,leftshoulder"]),
    (Action::Help, ["F1", ""]),
    (Action::Quit, ["Ctrl+Q", ""]),
    (Action::Pause, ["P", ""]),
    (Action::FrameStep, ["N", ""]),
    (Action::FastForward, ["Tab", "righttrigger"]),
    (Action::SlowMotion, ["L", ""]),
    (Action::Rewind, ["Backspace", "lefttrigger"]),
    (Action::Reset, ["F2", ""]),
    (Action::PreviousSide, ["PageUp", ""]),
    (Action::NextSide, ["PageDown", ""]),
    (Action::SaveState, ["F5", ""]),
    (Action::LoadState, ["F9", ""]),
    (Action::Undo, ["Ctrl+Z", ""]),
    (Action::PreviousSlot, ["F6", ""]),
    (Action::NextSlot, ["F7", ""]),
    (Action::Screenshot, ["F12", ""]),
    (Action::Gif, ["F10", ""]),
    (Action::Mute, ["M", ""]),
    (Action::VolumeDown, ["-", ""]),
    (Action::VolumeUp, ["=", ""]),
    (Action::Fullscreen, ["F11,Alt+Return", ""]),
    (Action::Scaling, ["F3", ""]),
    (Action::Overscan, ["F4", ""]),
    (Action::Views, ["F8", ""]),
    (Action::Overlay, ["O", ""]),
    (Action::Fire, ["Space", ""]),
    (Action::FireAway, ["F", ""]),
    (Action::Microphone, ["B", ""]),
];

/// The keys for [`Action::MAT`].
const MAT_DEFAULTS: [&str; 12] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "0", "[", "]"];

/// The names for every action, in which none has two jobs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Keymap {
    tables: [Bindings; 4],
    /// What each player has chosen in place of [`Table::Gamepad`]'s bindings.
    gamepads: [Bindings; Self::PLAYERS],
}

/// What a user starts with.
impl Default for Keymap {
    fn default() -> Self {
        let mut tables: [Bindings; 4] = Default::default();
        let mut add = |table: Table, action, names: &str| {
            let names = names.split_terminator(',').map(String::from).collect();
            tables[table as usize].insert(action, Names(names));
        };
        for (action, [first, second, gamepad]) in PAD_DEFAULTS {
            add(Table::Player1, action, first);
            add(Table::Player2, action, second);
            add(Table::Gamepad, action, gamepad);
        }
        for (action, [keys, gamepad]) in PLAYER_DEFAULTS {
            add(Table::Keys, action, keys);
            add(Table::Gamepad, action, gamepad);
        }
        for (action, key) in Action::MAT.into_iter().zip(MAT_DEFAULTS) {
            add(Table::Keys, action, key);
        }
        Self {
            tables,
            gamepads: Default::default(),
        }
    }
}

impl Keymap {
    /// A user's choices, in the order of [`Table::ALL`]. Whatever they leave out is as built in,
    /// unless they use that key for another job.
    ///
    /// # Errors
    /// If a name is unknown or used twice, or an action is in the wrong table.
    pub fn with_choices(chosen: [Bindings; 4], spellers: Spellers) -> Result<Self, KeymapError> {
        let mut map = Self::default();
        let mut taken = Taken::new();
        for (table, bindings) in Table::ALL.into_iter().zip(chosen) {
            let heading = table.to_string();
            for (action, Names(names)) in check(table, &heading, bindings, spellers, &mut taken)? {
                map.bind(table, action, names);
            }
        }
        Ok(map)
    }

    /// One table.
    pub fn bindings(&self, table: Table) -> &Bindings {
        &self.tables[table as usize]
    }

    /// The names for an action.
    pub fn names(&self, table: Table, action: Action) -> &[String] {
        self.bindings(table).get(&action).map_or(&[], |it| &it.0)
    }

    /// Gives an action these names alone, and takes them from any other.
    pub fn bind(&mut self, table: Table, action: Action, names: Vec<String>) {
        for &rival in table.with_rivals() {
            unbind(&mut self.tables[rival as usize], &names);
        }
        self.tables[table as usize].insert(action, Names(names));
    }

    /// What a name is bound to. For a gamepad, this is in the mapping that all players share.
    pub fn find(&self, source: Source, name: &str) -> Option<(Table, Action)> {
        let table = match source {
            Source::Keyboard => Table::Keys,
            Source::Gamepad(_) => Table::Gamepad,
        };
        let mut tables = table.with_rivals().iter();
        tables.find_map(|&table| Some((table, action_of(self.bindings(table), name)?)))
    }
}

/// Each player's own gamepad mapping: [`Table::Gamepad`], with that player's choices over it.
/// Players are counted from 0, and these methods panic past the last.
impl Keymap {
    /// How many players can have a gamepad.
    pub const PLAYERS: usize = 4;

    /// The bindings in force on a player's gamepad.
    pub fn gamepad(&self, player: usize) -> Bindings {
        let mut bindings = self.bindings(Table::Gamepad).clone();
        for (&action, names) in &self.gamepads[player] {
            unbind(&mut bindings, &names.0);
            bindings.insert(action, names.clone());
        }
        bindings
    }

    /// What a button does on a player's gamepad.
    pub fn find_on_gamepad(&self, player: usize, name: &str) -> Option<Action> {
        action_of(&self.gamepad(player), name)
    }

    /// As [`bind`](Self::bind), for one player's gamepad alone.
    pub fn bind_gamepad(&mut self, player: usize, action: Action, names: Vec<String>) {
        unbind(&mut self.gamepads[player], &names);
        self.gamepads[player].insert(action, Names(names));
    }

    /// Gives a player the shared mapping again.
    pub fn reset_gamepad(&mut self, player: usize) {
        self.gamepads[player].clear();
    }

    /// What a player has chosen. A settings file keeps it as `[gamepad1]` to `[gamepad4]`.
    pub fn gamepad_choices(&self, player: usize) -> &Bindings {
        &self.gamepads[player]
    }

    /// Takes a player's choices from a settings file.
    ///
    /// # Errors
    /// If a name is unknown or used twice.
    pub fn set_gamepad_choices(
        &mut self,
        player: usize,
        chosen: Bindings,
        spellers: Spellers,
    ) -> Result<(), KeymapError> {
        let heading = format!("{}{}", Table::Gamepad, player + 1);
        let mut taken = Taken::new();
        self.gamepads[player] = check(Table::Gamepad, &heading, chosen, spellers, &mut taken)?;
        Ok(())
    }
}

fn unbind(bindings: &mut Bindings, names: &[String]) {
    for Names(bound) in bindings.values_mut() {
        bound.retain(|name| !names.contains(name));
    }
}

fn action_of(bindings: &Bindings, name: &str) -> Option<Action> {
    let is_bound = |names: &Names| names.0.iter().any(|bound| bound == name);
    let (&action, _) = bindings.iter().find(|(_, names)| is_bound(names))?;
    Some(action)
}

/// Where a user's file has used each name, among each group of tables.
type Taken = BTreeMap<(&'static [Table], String), String>;

/// Checks a table of a user's file, and returns it with the names spelled as the host spells them.
fn check(
    table: Table,
    heading: &str,
    mut bindings: Bindings,
    spellers: Spellers,
    taken: &mut Taken,
) -> Result<Bindings, KeymapError> {
    for (&action, Names(names)) in &mut bindings {
        let refuse = |mistake| KeymapError {
            table: heading.to_owned(),
            action,
            mistake,
        };
        match (table, action.button()) {
            (Table::Player1 | Table::Player2, None) => Err("move it to [keys]"),
            (Table::Keys, Some(_)) => Err("move it to [player1] or [player2]"),
            _ => Ok(()),
        }
        .map_err(|advice| refuse(advice.to_owned()))?;
        for name in names {
            *name = spell(table, name.trim(), spellers).map_err(refuse)?;
            let key = (table.with_rivals(), name.clone());
            if let Some(other) = taken.insert(key, format!("[{heading}] {action}")) {
                let mistake = format!("{name:?} is already used by {other}; choose another");
                return Err(refuse(mistake));
            }
        }
    }
    Ok(bindings)
}

fn spell(table: Table, name: &str, spellers: Spellers) -> Result<String, String> {
    let (spelt, examples) = if table == Table::Gamepad {
        ((spellers.gamepad_button)(name), BUTTON_EXAMPLES)
    } else {
        let (modifiers, key) = Modifiers::split(name);
        let spelt = (spellers.key)(key).map(|key| modifiers.before(&key));
        (spelt, KEY_EXAMPLES)
    };
    spelt.ok_or_else(|| format!("nothing is called {name:?}; use a name such as {examples}"))
}
