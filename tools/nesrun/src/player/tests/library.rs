//! Finding a game: recent ones, large folders and zips.

use std::io::Write;

use super::*;
use crate::player::scene::Shape;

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
fn a_recent_game_shows_where_it_was_left() {
    let folder = Scratch::with_game();
    let mut player = start(&folder, "@game.nes");
    player.wait(10);
    let left = player.host.picture().clone();
    let shows_it = |player: &TestPlayer| {
        let is_it =
            |shape: &Shape| matches!(shape, Shape::Thumbnail(canvas, _) if **canvas == left);
        player.host.shown.shapes.iter().any(is_it)
    };
    player.tap("Escape");
    player.choose(&["Another game"]);
    assert!(shows_it(&player));
    player.quit();
    start(&folder, "@game.nes").quit();
    let mut player = start(&folder, "");
    player.wait(1);
    assert!(shows_it(&player));
}

/// These differ only in the middle.
fn long_name(number: usize) -> String {
    let start = "Legend of the Very Long Name, The - Part Two of the Second Trilogy (USA, Europe)";
    format!(
        "{start} No {number:04} (En,Fr,De,Es,It,Nl,Sv) (Virtual Console) (Aftermarket) (Unl).nes"
    )
}

/// The browser, at 720p, in a folder of 2,000 games and a few more.
fn browse_collection(folder: &Scratch) -> TestPlayer {
    fs::create_dir_all(folder.path("more/deeper")).unwrap();
    fs::create_dir(folder.path("game.backups")).unwrap();
    for name in (0..2000).map(long_name) {
        folder.write(&name, "");
    }
    folder.write("Nova the Squirrel.nes", rom::other_game());
    folder.write("ゼルダの伝説.nes", rom::other_game());
    let mut player = start(folder, "");
    player.host.size = Some((1280, 720));
    player.open_page(Page::Folder(
        folder.path("game.nes").parent().unwrap().into(),
    ));
    player.wait(1);
    player
}

#[test]
fn typing_searches_a_folder_and_names_are_shown_whole() {
    let folder = Scratch::with_game();
    let mut player = browse_collection(&folder);
    assert!(!player.written().join(" ").contains("backups"));
    assert!(player.written().join(" ").contains(&long_name(3)));
    // X and Z work A and B, and Space chooses, on pages that take no text.
    player.type_text("xz ");
    player.assert_written("Nothing matches");
    player.tap("Return");
    player.tap("Escape");
    player.type_text("no 1234");
    assert_eq!(player.selected(), long_name(1234));
    player.tap("Escape");
    player.type_text("ぜるだ");
    player.assert_written("ゼルダの伝説.nes");
    player.tap("Escape");
    player.type_text("nova");
    player.tap("Return");
    assert_eq!(player.host.title, "Nova the Squirrel.nes - nesrun");
    assert!(!player.host.takes_text);
}

#[test]
fn a_long_list_scrolls_by_keys_wheel_scrollbar_and_gamepad() {
    let folder = Scratch::with_game();
    let mut player = browse_collection(&folder);
    let number = |player: &TestPlayer| (0..2000).position(|n| long_name(n) == player.selected());
    player.tap("PageDown");
    let start = number(&player).unwrap();
    player.tap("PageDown");
    let page = number(&player).unwrap() - start;
    player.tap("PageUp");
    assert!(page > 10 && number(&player) == Some(start));
    player.send([Event::Wheel(-10)]);
    assert_eq!(number(&player), Some(start + 30));
    player.tap("End");
    assert_eq!(player.selected(), "ゼルダの伝説.nes");
    player.tap("Home");

    let (row_end, top) = player.menu.pixel_of("Up one folder", 1.0).unwrap();
    let bar = row_end + 10;
    player.click_at((bar, 500));
    assert_eq!(number(&player), Some(start));
    let [down, up] = [true, false].map(|is_down| Event::Mouse(MouseButton::Left, is_down));
    let [from, to] = [(bar, top), (0, top + 234)].map(|pixel| Event::Pointed(Some(pixel)));
    player.send([from, down, to, up]);
    let middle = number(&player).unwrap();
    assert!((900..1100).contains(&middle), "{middle}");

    player.send([Event::Down(Source::Gamepad(0), "dpdown".into())]);
    player.wait(60);
    assert!((middle + 8..middle + 16).contains(&number(&player).unwrap()));
}

#[test]
fn a_double_click_opens_one_folder_and_going_up_returns_to_it() {
    let folder = Scratch::with_game();
    let mut player = browse_collection(&folder);
    player.click("more/", 0.5);
    player.send([Event::DoubleClick]);
    assert_eq!(player.menu.page(), Some(&Page::Folder(folder.path("more"))));
    player.click("Up one folder", 0.5);
    assert_eq!(player.selected(), "more/");
    player.click("Other drives", 0.5);
    player.choose(&["Working folder"]);
    assert_eq!(
        player.menu.page(),
        Some(&Page::Folder(std::env::current_dir().unwrap()))
    );
    player.tap("Escape");
    assert_eq!(player.menu.page(), Some(&Page::Home));
}

#[test]
fn a_zip_of_several_games_offers_the_choice_and_each_has_its_own_save() {
    let folder = Scratch::with_game();
    let mut zip = zip::ZipWriter::new(fs::File::create(folder.path("pack.zip")).unwrap());
    for (name, rom) in [("a.nes", rom::counter()), ("../b.nes", rom::other_game())] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(&rom).unwrap();
    }
    zip.finish().unwrap();
    let mut player = start(&folder, "@pack.zip");
    player.choose(&["a.nes"]);
    player.wait(20);
    player.tap("Escape");
    player.choose(&["Another game", "pack.zip", "../b.nes"]);
    assert_eq!(player.console().peek(0xCFF0), 1);
    player.wait(10);
    player.quit();
    assert!(folder.read("pack#a.sav")[0] > folder.read("pack#.._b.sav")[0]);
}
