//! The page's [`Keymap`]. `ts/input/names.ts` gives a browser's keys and buttons their names in it.

use nestegg_play::{Action, Keymap, Table};

/// What a page does not do. Its keys, such as F12, stay the browser's.
const LEFT_OUT: [Action; 11] = [
    Action::Quit,
    Action::PreviousSlot,
    Action::NextSlot,
    Action::Screenshot,
    Action::Gif,
    Action::Scaling,
    Action::Overscan,
    Action::Views,
    Action::Overlay,
    Action::PreviousSide,
    Action::NextSide,
];

pub(crate) fn keymap() -> Keymap {
    let mut map = Keymap::default();
    for action in LEFT_OUT {
        map.bind(Table::Keys, action, Vec::new());
    }
    // Tab must move the focus on, or the visitor is trapped in the player.
    map.bind(Table::Keys, Action::FastForward, vec!["Q".into()]);
    // The first name is the one that is shown, and browsers seldom see the guide button.
    let menu = vec!["leftshoulder".into(), "guide".into()];
    map.bind(Table::Gamepad, Action::Menu, menu);
    map
}

/// The binding with an id such as `player1.a`.
pub(crate) fn binding(map: &Keymap, id: &str) -> Option<(Table, Action)> {
    let (table_name, action_name) = id.split_once('.')?;
    let mut tables = Table::ALL.into_iter();
    let table = tables.find(|table| table.to_string() == table_name)?;
    let mut actions = map.bindings(table).keys();
    let action = actions.find(|action| action.to_string() == action_name)?;
    Some((table, *action))
}
