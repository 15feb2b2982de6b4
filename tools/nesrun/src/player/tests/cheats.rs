//! Cheats, and the RAM search.

use nestegg_tests::tiny_roms::VBLANKS;

use super::*;

#[test]
fn a_code_with_a_compare_value_is_typed_and_named() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.tap("Escape");
    player.choose(&["Cheats", "Add a code"]);
    player.type_text("075a?03:08");
    player.tap("Return");
    player.type_text("Extra lives");
    player.tap("Return");
    assert_eq!(player.selected(), "Extra lives");
    assert_eq!(player.console().cheats()[0].to_string(), "075A?03:08");
    player.choose(&["Extra lives", "Rename", "Extra lives"]);
    player.type_text("残機 \"9\"");
    player.tap("Return");
    let cheats = play(&folder, "").session().setup().cheats.0.clone();
    assert!(matches!(&cheats[..], [cheat] if cheat.name == "残機 \"9\"" && !cheat.is_on));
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
    assert_eq!(player.menu.page(), Some(&Page::NewCheat));
    player.type_text("30z");
    player.tap("Backspace");
    player.choose(&["2", ":", "7", "Add it", "Done"]);
    let cheated = |player: &TestPlayer| [0x301, 0x302].map(|at| player.console().peek(at));
    assert_eq!(cheated(&player), [1, 7]);
    assert_eq!(cheated(&play(&folder, "")), [0, 7]);
    player.choose(&["302:7"]);
    assert_eq!(cheated(&play(&folder, "")), [0, 0]);
    player.choose(&["Remove"]);
    assert!(play(&folder, "").session().setup().cheats.0.is_empty());
}

#[test]
fn a_ram_search_finds_a_counter_and_makes_a_cheat_of_it() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(10);
    player.tap("Escape");
    player.choose(&["Cheats", "Find a cheat", "Equal"]);
    player.assert_shows("Type a number");
    player.choose(&["Back to the game"]);
    player.wait(30);
    player.tap("Escape");
    player.choose(&["RAM search", "Decreased", "Undo", "Increased"]);
    player.type_text(&player.console().ram()[VBLANKS].to_string());
    player.choose(&["Equal"]);
    // The game keeps the same count in two bytes of its battery RAM.
    player.assert_written("RAM search: 3 left");
    player.type_text("$63");
    player.choose(&["$0000", "Done"]);
    assert_eq!(play(&folder, "").console().peek(0), 99);
}
