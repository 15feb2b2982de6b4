//! The parts of the keymap as the menu offers them, and their names in words.

use std::borrow::Cow;
use std::fmt;

use nestegg_play::{Action, Bindings, Keymap, Names, Source, Table};

/// What "Set all buttons" asks for, in order.
pub(super) const BUTTONS: [Action; 8] = [
    Action::Up,
    Action::Down,
    Action::Left,
    Action::Right,
    Action::A,
    Action::B,
    Action::Select,
    Action::Start,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mapping {
    Table(Table),
    /// One player's gamepad, from 0. It follows [`Table::Gamepad`] where it says nothing.
    Gamepad(usize),
}

impl Mapping {
    pub(super) fn is_for_gamepad(self) -> bool {
        matches!(self, Self::Table(Table::Gamepad) | Self::Gamepad(_))
    }

    pub(super) fn bindings(self, keymap: &Keymap) -> Cow<'_, Bindings> {
        match self {
            Self::Table(table) => Cow::Borrowed(keymap.bindings(table)),
            Self::Gamepad(player) => Cow::Owned(keymap.gamepad(player)),
        }
    }

    pub(super) fn names(self, keymap: &Keymap, action: Action) -> Names {
        self.bindings(keymap)
            .get(&action)
            .cloned()
            .unwrap_or_default()
    }

    pub(super) fn bind(self, keymap: &mut Keymap, action: Action, names: Vec<String>) {
        match self {
            Self::Table(table) => keymap.bind(table, action, names),
            Self::Gamepad(player) => keymap.bind_gamepad(player, action, names),
        }
    }

    /// The job that a key or button would lose by being bound here.
    pub(super) fn job_of(
        self,
        keymap: &Keymap,
        source: Source,
        name: &str,
    ) -> Option<(Self, Action)> {
        match self {
            Self::Table(_) => {
                let (table, action) = keymap.find(source, name)?;
                Some((Self::Table(table), action))
            }
            Self::Gamepad(player) => Some((self, keymap.find_on_gamepad(player, name)?)),
        }
    }

    /// Keys already have names that people know, but SDL's names for buttons need spelling out.
    pub(super) fn spell_out(self, name: &str) -> String {
        if !self.is_for_gamepad() {
            return name.to_owned();
        }
        let prefixes = [("dp", "D-pad"), ("left", "Left"), ("right", "Right")];
        let spelled = prefixes
            .iter()
            .find_map(|(prefix, words)| Some(format!("{words} {}", name.strip_prefix(prefix)?)));
        spelled.unwrap_or_else(|| capitalised(name))
    }

    /// An action with the player that it belongs to, such as "player 2's Up".
    pub(super) fn describe(self, action: Action) -> String {
        match self {
            Self::Table(Table::Player1) => format!("player 1's {}", words(action)),
            Self::Table(Table::Player2) => format!("player 2's {}", words(action)),
            Self::Gamepad(player) => format!("player {}'s {}", player + 1, words(action)),
            Self::Table(_) => words(action),
        }
    }
}

/// As the title of its page.
impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Table(Table::Player1) => f.write_str("Player 1's keys"),
            Self::Table(Table::Player2) => f.write_str("Player 2's keys"),
            Self::Table(Table::Keys) => f.write_str("Other keys"),
            Self::Table(Table::Gamepad) => f.write_str("All gamepads"),
            Self::Gamepad(player) => write!(f, "Player {}'s gamepad", player + 1),
        }
    }
}

pub(super) fn words(action: Action) -> String {
    let name = action.to_string();
    match action {
        Action::Gif => "GIF".to_owned(),
        Action::TurboA => "Turbo A".to_owned(),
        Action::TurboB => "Turbo B".to_owned(),
        _ if Action::MAT.contains(&action) => name.replace("mat", "Power Pad "),
        _ => capitalised(&name.replace('_', " ")),
    }
}

pub(super) fn capitalised(text: &str) -> String {
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    first.to_uppercase() + rest
}
