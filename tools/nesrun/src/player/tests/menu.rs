//! The menu, by keyboard, mouse and gamepad.

use nestegg_play::{Action, Table};
use nestegg_tests::tiny_roms::PADS;

use super::*;
use crate::player::host::MouseButton;

impl TestPlayer {
    /// Walks to each item whose label starts so, and chooses it.
    #[track_caller]
    pub(super) fn choose(&mut self, labels: &[&str]) {
        for label in labels {
            let is_there = |it: &Self| it.menu.item().unwrap().label.trim().starts_with(label);
            for _ in 0..40 {
                if !is_there(self) {
                    self.tap("Down");
                }
            }
            assert!(is_there(self), "no {label} on {:?}", self.menu.page());
            self.tap("Return");
        }
    }
}

#[test]
fn the_menu_and_the_keys_pause_the_game_and_escape_backs_out() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(10);
    player.assert_shows("A: X  B: Z  Start: Return");
    for key in ["Escape", "F1", "Escape"] {
        player.hold(key, 3);
        assert_eq!(player.frame(), 10);
    }
    player.hold("Return", 5);
    assert_eq!((player.frame(), player.console().ram()[PADS]), (15, 0));
    for key in ["F8", "Escape"] {
        player.tap(key);
    }
    assert!(!player.display.shows_views && !player.menu.is_open() && !player.is_over());
}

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
    player.choose(&["start"]);
    player
        .host
        .events
        .push_back(Event::Down(Keyboard, "Left Alt".into()));
    player.tap("J");
    let map = play(&folder, "").settings.keymap.clone();
    let names =
        [Action::A, Action::B, Action::Start].map(|it| map.names(Table::Player1, it).concat());
    assert_eq!(names, ["P", "Left Ctrl", "Alt+J"]);
    assert!(map.names(Table::Keys, Action::Pause).is_empty());
    assert!(folder.read("game.toml").starts_with(b"# mine\n"));
}

#[test]
fn a_gamepad_and_the_mouse_turn_the_volume() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(30);
    let full = std::mem::take(&mut player.host.loudest);
    for button in ["guide"]
        .into_iter()
        .chain(["dpdown"; 5])
        .chain(["dpleft"; 4])
    {
        let (pad, name) = (Source::Gamepad(0), button.to_owned());
        player
            .host
            .events
            .extend([Event::Down(pad, name.clone()), Event::Up(pad, name)]);
        player.wait(1);
    }
    let clicks = [MouseButton::Left, MouseButton::Right].map(|it| Event::Mouse(it, true));
    player
        .host
        .events
        .push_back(Event::Pointed(0.5, 90.0 / 240.0));
    player.host.events.extend(clicks);
    player.wait(30);
    assert_eq!(folder.read("game.toml"), b"volume = 50\n");
    assert!((full / 8..=full / 4).contains(&player.host.loudest));
}

#[test]
fn a_load_and_an_overwrite_are_undone() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.hold("F5", 9);
    let first = folder.read("game.state1");
    player.hold("F5", 9);
    player.tap("P");
    player.tap("Escape");
    player.choose(&["Undo the save in slot 1"]);
    assert!(folder.read("game.state1") == first);

    player.tap("P");
    let before = player.console().clone();
    player.tap("F9");
    assert!(player.console().save_state() == first);
    player
        .host
        .events
        .push_back(Event::Down(Keyboard, "Left Ctrl".into()));
    player.tap("Z");
    assert!(*player.console() == before);
    player.tap("Z");
    player.assert_shows("Redid the load");
}

#[test]
fn quitting_offers_to_resume_but_not_first_if_the_battery_save_has_changed_since() {
    let folder = Scratch::with_game();
    let mut player = start(&folder, "@game.nes");
    player.wait(30);
    player.tap("P");
    let left = player.console().frame_count();
    player.quit();
    start(&folder, "@game.nes").quit();
    let mut player = start(&folder, "@game.nes");
    player.tap("Return");
    assert_eq!(player.console().frame_count(), left + 1);
    player.quit();

    folder.write("game.sav", [9; 8192]);
    let mut player = start(&folder, "@game.nes");
    player.tap("Return");
    assert!(player.console().frame_count() < 3 && player.saved_game() == [9; 8192]);
}

#[test]
fn escape_at_the_offer_to_resume_keeps_the_place_though_the_battery_ram_changes() {
    let folder = Scratch::with_game();
    let mut player = start(&folder, "@game.nes");
    player.wait(90);
    player.tap("P");
    let left = player.console().frame_count();
    player.quit();
    for frames in 10..15 {
        let mut player = start(&folder, "@game.nes");
        player.hold("Escape", frames);
        player.quit();
    }
    let mut player = start(&folder, "@game.nes");
    player.choose(&["Earlier still"]);
    assert_eq!(player.console().frame_count(), left + 1);
}

#[test]
fn with_no_game_it_offers_the_recent_the_built_in_and_the_folders() {
    let folder = Scratch::with_game();
    fs::create_dir(folder.path("more")).unwrap();
    folder.write("more/other.NES", rom::other_game());
    start(&folder, "@game.nes").quit();
    let mut player = start(&folder, "");
    player.tap("Escape");
    for (path, title) in [
        (&["Open a file", "more/", "other.NES"][..], "other.NES"),
        (&["Another game", "maze"], "maze"),
        (&["Another game", "game.nes"], "game.nes"),
    ] {
        player.choose(path);
        assert_eq!(player.host.title, format!("{title} - nesrun"));
        player.tap("Escape");
    }
}

#[test]
fn a_code_with_a_compare_value_can_be_typed() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.tap("Escape");
    player.choose(&["Cheats", "Add a code"]);
    for key in "0 7 5 A Shift+/ 0 3 Shift+; 0 8".split(' ') {
        player.tap(key);
    }
    player.choose(&["Add it"]);
    assert_eq!(player.console().cheats()[0].to_string(), "075A?03:08");
}

#[test]
fn a_cheat_that_its_file_enables_stays_off_once_it_is_removed() {
    let folder = Scratch::with_game();
    let file = "cheat0_desc = Lives\ncheat0_code = 0301:02\ncheat0_enable = true";
    folder.write("game.cht", file);
    let mut player = play(&folder, "");
    assert_eq!(player.console().cheats().len(), 1);
    player.tap("Escape");
    player.choose(&["Cheats", "Lives", "Remove"]);
    assert!(player.session().setup().cheats.0.is_empty());
    assert_eq!(play(&folder, "").console().cheats(), []);
}

#[test]
fn a_cheat_is_typed_switched_remembered_and_forgotten() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "--cheat 301:1");
    player.tap("Escape");
    player.choose(&["Cheats", "Add a code", "Add it"]);
    assert_eq!(player.menu.page(), Some(&Page::NewCheat(String::new())));
    for key in ["3", "0", "Z", "Backspace", "2", ";", "7"] {
        player.tap(key);
    }
    player.choose(&["Add it"]);
    let cheated = |player: &TestPlayer| [0x301, 0x302].map(|at| player.console().peek(at));
    assert_eq!(
        [cheated(&player), cheated(&play(&folder, ""))],
        [[1, 7], [0, 7]]
    );
    player.choose(&["302:7"]);
    assert_eq!(cheated(&play(&folder, "")), [0, 0]);
    player.choose(&["Remove"]);
    assert!(play(&folder, "").session().setup().cheats.0.is_empty());
}
