//! Binding keys and buttons.

use nestegg_play::{Action, Axis, Keymap, Table};
use nestegg_tests::tiny_roms::PADS;

use super::*;

#[test]
fn a_key_a_chord_and_a_lone_modifier_are_bound_and_remembered() {
    let folder = Scratch::with_game();
    folder.write("game.toml", "# mine\nvolume = 100\n");
    let mut player = play(&folder, "");
    player.tap("Escape");
    player.choose(&["Controls", "Player 1", "A"]);
    player.tap("P");
    player.choose(&["B"]);
    player.hold("Left Ctrl", 1);
    player.wait(1);
    player.choose(&["Start"]);
    player
        .host
        .events
        .push_back(Event::Down(Keyboard, "Left Alt".into()));
    player.tap("J");
    let map = play(&folder, "").settings.keymap.clone();
    let names = [Action::A, Action::B, Action::Start]
        .map(|action| map.names(Table::Player1, action).join(","));
    assert_eq!(names, ["P", "Left Ctrl", "Alt+J,Keypad Enter"]);
    assert!(map.names(Table::Keys, Action::Pause).is_empty());
    assert!(folder.read("game.toml").starts_with(b"# mine\n"));
}

#[test]
fn a_second_binding_is_added_and_cleared_and_a_taken_key_names_its_player() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    let up = |player: &TestPlayer| {
        player
            .settings
            .keymap
            .names(Table::Player1, Action::Up)
            .join(",")
    };
    player.tap("Escape");
    player.choose(&["Controls", "Player 1's keys"]);
    player.click("Up", 0.9);
    player.tap("W");
    player.assert_shows("W is no longer player 2's Up");
    assert_eq!(up(&player), "Up,W");
    player.tap("Left");
    player.tap("Delete");
    assert_eq!(up(&player), "W");
    player.tap("Return");
    player.click("Clear it", 0.5);
    assert_eq!(up(&play(&folder, "")), "");
}

#[test]
fn resetting_the_controls_asks_first() {
    let folder = Scratch::with_game();
    folder.write("game.toml", "player1.a = 'Q'\ngamepad2.a = 'y'");
    let mut player = play(&folder, "");
    player.tap("Escape");
    player.choose(&["Controls", "Reset all"]);
    player.tap("Return");
    assert_ne!(player.settings.keymap, Keymap::default());
    player.choose(&["Reset all", "Yes"]);
    assert_eq!(play(&folder, "").settings.keymap, Keymap::default());
}

#[test]
fn setting_all_buttons_gives_one_player_a_gamepad_and_a_mapping_of_their_own() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.send([Event::Plugged(7), Event::Plugged(8)]);
    player.tap("Escape");
    player.choose(&["Controls", "Player 2's gamepad", "Set all"]);
    for button in ["dpup", "dpdown", "dpleft", "dpright"] {
        player.press_button(7, button);
    }
    player.assert_written("for player 2's A.");
    let pull = [20_000, 30_000, 15_000, 17_000, 0];
    player.send(pull.map(|position| Event::Moved(7, Axis::LeftTrigger, position)));
    for button in ["a", "back", "start"] {
        player.press_button(7, button);
    }
    assert!(player.menu.binding().is_none());
    player.assert_written("Left trigger");
    player.close_menu();
    let pads_with_a_held = |player: &mut TestPlayer| {
        player.send([7, 8].map(|id| Event::Down(Source::Gamepad(id), "a".into())));
        player.wait(5);
        [0, 1].map(|pad| player.console().ram()[PADS + pad])
    };
    assert_eq!(pads_with_a_held(&mut player), [1, 2]);
    assert_eq!(player.inputs.controls.player(7), Some(1));

    let mut player = play(&folder, "");
    player.send([Event::Plugged(7), Event::Plugged(8)]);
    assert_eq!(pads_with_a_held(&mut player), [1, 2]);
    player.tap("Escape");
    player.choose(&["Controls", "Player 2's gamepad", "Use the mapping"]);
    assert_eq!(play(&folder, "").settings.keymap, Keymap::default());
}
