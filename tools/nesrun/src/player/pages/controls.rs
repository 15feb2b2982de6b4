//! The pages of keys and gamepads.

use nestegg_play::{Keymap, RunAhead, Table};

use super::Pages;
use crate::player::mapping::{BUTTONS, Mapping, words};
use crate::player::menu::Command::{self, Open};
use crate::player::menu::{Binding, Item, Page, Setting, Sheet, Value};

impl Pages<'_> {
    pub(super) fn controls_sheet(&self) -> Sheet {
        let tables = Table::ALL.into_iter().map(Mapping::Table);
        let mappings = tables.chain((0..Keymap::PLAYERS).map(Mapping::Gamepad));
        let mut items: Vec<_> = mappings
            .map(|mapping| Item::new(mapping.to_string(), Open(Page::Bindings(mapping))))
            .collect();
        let run_ahead = match self.run_ahead {
            RunAhead::Off => "Off".to_owned(),
            RunAhead::Auto => "Auto".to_owned(),
            RunAhead::Frames(1) => "1 frame".to_owned(),
            RunAhead::Frames(frames) => format!("{frames} frames"),
        };
        items.extend([
            Item::new("Run-ahead", Command::Adjust(Setting::RunAhead))
                .with(Value::Choice(run_ahead))
                .noting(
                    "Shows your presses sooner. Auto measures the game's lag, and removes no more.",
                ),
            Item::new("Reset all keys and buttons", Open(Page::ResetControls)),
        ]);
        Sheet::new("Controls", items, "")
    }

    pub(super) fn bindings_sheet(&self, mapping: Mapping) -> Sheet {
        let keymap = &self.settings.keymap;
        let mut items = Vec::new();
        if mapping != Mapping::Table(Table::Keys) {
            let first = Binding {
                mapping,
                action: BUTTONS[0],
                column: None,
            };
            let note = match mapping {
                Mapping::Gamepad(_) => {
                    "Asks for each in turn. The gamepad that answers becomes this player's."
                }
                Mapping::Table(_) => "Asks for each in turn.",
            };
            items.push(Item::new("Set all buttons", Open(Page::Bind(first))).noting(note));
        }
        if let Mapping::Gamepad(player) = mapping
            && !keymap.gamepad_choices(player).is_empty()
        {
            items.push(Item::new(
                "Use the mapping for all gamepads",
                Command::ResetGamepad(player),
            ));
        }
        for (&action, names) in mapping.bindings(keymap).iter() {
            // A settings file may give more than two.
            let names: Vec<_> = names.0.iter().map(|name| mapping.spell_out(name)).collect();
            let (first, others) = names.split_at(names.len().min(1));
            let cells = Value::Pair([first.concat(), others.join(", ")]);
            items.push(Item::new(words(action), Command::Bind(mapping, action)).with(cells));
        }
        let note = "Each can have two bindings. Choose one to change it; Delete clears it.";
        Sheet::new(mapping.to_string(), items, note)
    }

    pub(super) fn help_sheet(&self) -> Sheet {
        let mut items = Vec::new();
        for table in [Table::Player1, Table::Keys, Table::Player2, Table::Gamepad] {
            let mapping = Mapping::Table(table);
            items.push(Item::heading(mapping.to_string()));
            for (&action, names) in self.settings.keymap.bindings(table) {
                let names: Vec<_> = names.0.iter().map(|name| mapping.spell_out(name)).collect();
                if !names.is_empty() {
                    items.push(Item::heading(words(action)).showing(names.join("  or  ")));
                }
            }
        }
        Sheet::new("Keys", items, "Down shows more, and Escape goes back.")
    }
}

/// Its items are for the mouse, since any key would be bound.
pub(super) fn bind_sheet(binding: Binding) -> Sheet {
    let what = if binding.mapping.is_for_gamepad() {
        "a gamepad's button"
    } else {
        "a key"
    };
    let mut items = Vec::new();
    if binding.column.is_some() {
        items.push(Item::new("Keep it as it is", Command::Back).showing("Escape"));
        items.push(Item::new("Clear it", Command::Unbind(binding)));
    } else {
        items.push(Item::new("Stop here", Command::Back).showing("Escape"));
    }
    let question = format!(
        "Press {what} for {}.",
        binding.mapping.describe(binding.action)
    );
    Sheet::new(binding.mapping.to_string(), items, "").asking(question)
}

pub(super) fn reset_sheet() -> Sheet {
    let items = vec![
        Item::new("No, keep them", Command::Back),
        Item::new("Yes, reset them", Command::ResetControls),
    ];
    Sheet::new("Reset all keys and buttons", items, "")
        .asking("Put every player's keys and gamepad buttons back to their defaults?")
}
