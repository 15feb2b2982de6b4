//! The menu, by keyboard, mouse and gamepad.

use nestegg_tests::tiny_roms::PADS;

use super::*;

#[test]
fn the_menu_and_the_keys_pause_the_game_and_escape_backs_out() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(10);
    player.assert_shows("A: X  ·  B: Z  ·  Start: Return");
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
    player.wait(1);
    player.assert_written("The time before");
    player.choose(&["Earlier still"]);
    assert_eq!(player.console().frame_count(), left + 1);
}

#[test]
fn a_gamepad_and_the_mouse_turn_the_volume() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(30);
    let full = std::mem::take(&mut player.host.loudest);
    player.press_button(0, "guide");
    player.click("Sound", 0.5);
    for _ in 0..5 {
        player.press_button(0, "dpleft");
    }
    for across in [0.6, 0.6, 0.95, 0.95] {
        player.click("Volume", across);
    }
    player.press_button(0, "b");
    player.send([Event::Mouse(MouseButton::Right, true)]);
    player.wait(30);
    assert_eq!(folder.read("game.toml"), b"volume = 50\n");
    assert!((full / 8..=full / 4).contains(&player.host.loudest));
}

#[test]
fn the_menu_grows_with_the_window_and_survives_a_tiny_one() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.tap("Escape");
    let mut tallest_letter = |size| {
        player.host.size = Some(size);
        player.wait(1);
        player.assert_written("Quit");
        let heights = player
            .host
            .shown
            .shapes
            .iter()
            .filter_map(|shape| match shape {
                scene::Shape::Stencil(canvas, ..) => Some(canvas.height()),
                _ => None,
            });
        heights.max().unwrap()
    };
    let [small, large] = [(1280, 720), (3840, 2160)].map(&mut tallest_letter);
    assert!(large.abs_diff(3 * small) <= 4, "{small} {large}");
    for size in [(256, 240), (1, 1), (0, 0)] {
        player.host.size = Some(size);
        player.choose(&["Cheats", "Add a code"]);
        player.click_at((0, 0));
        player.close_menu();
        player.tap("Escape");
    }
}

#[test]
fn messages_name_a_games_files_without_their_folder() {
    let folder = Scratch::with_game();
    folder.write("notes.nes", "not a ROM, but long enough");
    let mut player = play(&folder, "");
    player.tap("F12");
    player.send([Event::Dropped(folder.path("notes.nes"))]);
    let texts = player.messages.texts(false);
    assert!(texts[0].starts_with("notes.nes: "), "{texts:?}");
    assert_eq!(texts[1], "Wrote game-1.png");
}

#[test]
fn a_mouse_that_lies_still_under_a_new_window_leaves_the_cursor_alone() {
    let folder = Scratch::with_game();
    let mut player = start(&folder, "");
    let (x, y) = player.menu.pixel_of("Quit", 0.5).unwrap();
    player.send([Event::Pointed(Some((x, y)))]);
    assert_eq!(player.selected(), "Open a file");
    player.send([Event::Pointed(Some((x + 1, y)))]);
    assert_eq!(player.selected(), "Quit");
}
