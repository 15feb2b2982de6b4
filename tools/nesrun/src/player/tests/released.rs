//! What the release at commit 51db0c3 stored still opens.
//!
//! `saved-by-51db0c3.zip` holds the folders that its `nesrun` left, and its data folder, with the
//! files in the order that they were written. Each ROM counts its starts in its battery save. The
//! archive must never be recorded again.

use std::io::Read;
use std::time::SystemTime;

use super::*;

fn released() -> Scratch {
    let folder = Scratch::with_game();
    let archive = std::io::Cursor::new(include_bytes!("saved-by-51db0c3.zip"));
    let mut archive = zip::ZipArchive::new(archive).unwrap();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        // A note of a ROM's path starts with `ROOT/`, in place of where it was recorded.
        if let Some(path) = bytes.strip_prefix(b"ROOT/") {
            let path = folder.path(str::from_utf8(path).unwrap());
            bytes = path.into_os_string().into_encoded_bytes();
        }
        let path = folder.path("").join(file.enclosed_name().unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        let written = SystemTime::now() - Duration::from_hours(99 - index as u64);
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(written).unwrap();
    }
    folder
}

/// The starts so far, whether slot 1 loads, and the number of resume points.
fn progress(mut player: TestPlayer) -> (u8, bool, usize) {
    let starts = player.saved_game()[0];
    let resume_points = player.playing.as_ref().unwrap().resume_points().len();
    player.close_menu();
    player.tap("F9");
    let shown = player.messages.texts(false).concat();
    (starts, shown.contains("Loaded slot 1"), resume_points)
}

#[test]
fn a_games_own_files_open_with_no_question() {
    let folder = released();
    assert_eq!(progress(start(&folder, "@plain/game.nes")), (2, true, 2));
    let patched = start(&folder, "@named/game.nes --patch @named/hack.ips");
    assert_eq!(progress(patched).0, 3);
    assert_eq!(progress(start(&folder, "@named/game.nes")).0, 1);
}

#[test]
fn what_a_hack_wrote_under_the_originals_name_opens_in_the_hack() {
    let folder = released();
    let mut player = start(&folder, "@hack/game.nes");
    player.choose(&["game.sav"]);
    assert_eq!(progress(player), (3, true, 1));
}

#[test]
fn a_stand_in_is_the_first_choice_only_while_the_real_file_is_read_only() {
    for (is_read_only, starts) in [(true, 3), (false, 1)] {
        let folder = released();
        let save = folder.path("locked/game.sav");
        let mut permissions = save.metadata().unwrap().permissions();
        permissions.set_readonly(is_read_only);
        fs::set_permissions(save, permissions).unwrap();
        // Leaving without an answer decides nothing.
        start(&folder, "@locked/game.nes").quit();
        let mut player = start(&folder, "@locked/game.nes");
        assert_eq!(player.menu.page(), Some(&Page::WhichSave));
        player.tap("Return");
        assert_eq!(player.saved_game()[0], starts);
        player.quit();
        assert_eq!(
            progress(start(&folder, "@locked/game.nes")),
            (starts, true, 1)
        );
    }
}

#[test]
fn an_updated_flash_game_finds_the_last_builds_stand_in() {
    let folder = released();
    let mut player = start(&folder, "@flash/game.nes");
    player.wait(3);
    assert_eq!(player.console().ram()[..3], [2, 2, 2]);
}

#[test]
fn a_projects_progress_is_copied_out_of_its_build_folder() {
    let folder = released();
    let rom = folder.read("project/build/project.nes");
    folder.write("project/build/renamed.nes", &rom);
    start(&folder, "@project/build/renamed.nes").quit();
    fs::remove_dir_all(folder.path("project/build")).unwrap();
    fs::create_dir(folder.path("project/build")).unwrap();
    folder.write("project/build/renamed.nes", rom);
    let player = start(&folder, "@project/build/renamed.nes");
    assert_eq!(progress(player), (2, true, 1));
}
