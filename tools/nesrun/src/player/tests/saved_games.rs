//! The saved game's file, and its backups.

use super::*;

#[test]
fn a_game_that_never_stops_writing_is_saved_as_it_goes_and_at_the_end() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(130);
    assert!(folder.read("game.sav")[0] > 100);
    let last = player.saved_game();
    player.tap("P");
    player.host.events.push_back(Event::Quit);
    player.run().unwrap();
    assert!(folder.read("game.sav") == last);
    assert!(play(&folder, "").saved_game() == last);
    assert_eq!(folder.names(), ["game.nes", "game.sav", "game.sav.owner"]);
}

#[test]
fn a_file_of_the_wrong_size_or_from_another_program_is_kept() {
    let folder = Scratch::with_game();
    folder.write("game.sav", "short");
    let mut player = play(&folder, "");
    player.assert_shows("5 bytes");
    player.wait(70);
    folder.write("game.sav", [7; 8192]);
    player.wait(70);
    assert_eq!(folder.read("game.sav-1.bak"), b"short");
    assert!(folder.read("game.sav-2.bak") == [7; 8192]);
    assert!(folder.read("game.sav")[0] > 100);
}

#[test]
fn two_copies_of_the_game_each_keep_their_last_saved_game() {
    let folder = Scratch::with_game();
    let (mut first, mut second) = (play(&folder, ""), play(&folder, ""));
    second.wait(20);
    for _ in 0..4 {
        first.wait(70);
        second.wait(70);
    }
    let lasts = [first.saved_game(), second.saved_game()];
    drop((first, second));
    let kept = folder.path("").read_dir().unwrap();
    let kept: Vec<_> = kept
        .map(|it| fs::read(it.unwrap().path()).unwrap())
        .collect();
    assert!(lasts.iter().all(|last| kept.contains(last)));
    assert!(kept.len() <= 6, "{} files", kept.len());
}

#[test]
fn the_data_folder_serves_when_the_file_beside_the_rom_cannot_be_written() {
    let folder = Scratch::with_game();
    fs::create_dir(folder.path("game.sav")).unwrap();
    let mut player = play(&folder, "");
    player.wait(20);
    let saved = player.saved_game();
    drop(player);
    assert!(saved[0] > 0 && play(&folder, "").saved_game() == saved);
}

#[test]
fn a_failed_write_is_shown_and_tried_again() {
    let folder = Scratch::with_game();
    fs::create_dir(folder.path("game.sav")).unwrap();
    folder.write("data", "a file, not a folder");
    assert!(play(&folder, "--frames 9").run().is_err());
    let mut player = play(&folder, "");
    player.wait(70);
    player.assert_shows("The game is not saved");
    fs::remove_dir(folder.path("game.sav")).unwrap();
    player.tap("P");
    player.wait(70);
    assert!(folder.read("game.sav") == player.saved_game());
}

#[test]
fn an_old_state_backs_up_the_newer_saved_game() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(10);
    player.tap("P");
    player.tap("F7");
    player.tap("F5");
    let old = player.console().save_state();
    assert!(folder.read("game.state2") == old);
    player.tap("N");
    let newer = player.saved_game();
    player.tap("F9");
    assert!(player.console().save_state() == old);
    assert!(folder.read("game.backups/game-1.sav") == newer);
    assert!(!player.messages.texts(true).concat().contains("game-1"));
    player.tap("F6");
    player.tap("F9");
    player.assert_shows("Slot 1 is empty");
}

#[test]
fn rewinding_past_a_change_backs_up_the_saved_game_once() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(40);
    let newest = player.saved_game();
    player.hold("Backspace", 10);
    assert!(folder.read("game.backups/game-1.sav") == newest && player.saved_game() != newest);
    assert_eq!(folder.path("game.backups").read_dir().unwrap().count(), 1);
}

/// Build `number` of a flash game, which has that number in its first bank and its last.
fn write_build(folder: &Scratch, number: u8) -> Vec<u8> {
    let mut rom = rom::flash();
    (rom[16], rom[16 + 0x7_C800]) = (number, number);
    folder.write("game.nes", &rom);
    rom.split_off(16)
}

/// Starts the game, and returns its build's number and the progress, which it then adds to.
fn play_flash(folder: &Scratch) -> [u8; 3] {
    let mut player = play(folder, "");
    let flash = player
        .console_mut()
        .cartridge_mut()
        .save_data_mut()
        .unwrap();
    flash[0x4000] += 1;
    [flash[0], flash[0x7_C800], flash[0x4000] - 1]
}

#[test]
fn a_flash_game_keeps_its_progress_through_updates() {
    let folder = Scratch::with_game();
    let mut backup = Vec::new();
    for build in 1..=3 {
        write_build(&folder, build);
        assert_eq!(play_flash(&folder), [build, build, build - 1]);
        if build == 1 {
            backup = folder.read("game.sav");
        }
    }
    folder.write("game.sav", backup);
    assert_eq!(play_flash(&folder), [3, 3, 1]);
    write_build(&folder, 2);
    assert_eq!(play_flash(&folder), [2, 2, 2]);
}

#[test]
fn a_flash_game_that_saves_in_the_data_folder_keeps_its_progress_through_updates() {
    let folder = Scratch::with_game();
    fs::create_dir(folder.path("game.sav")).unwrap();
    for build in 1..=2 {
        write_build(&folder, build);
        assert_eq!(play_flash(&folder), [build, build, build - 1]);
    }

    write_build(&folder, 3);
    fs::create_dir(folder.path("other")).unwrap();
    folder.write("other/game.nes", folder.read("game.nes"));
    let namesake = start(&folder, "@other/game.nes --frames 9");
    assert!(!namesake.session().has_saved_game());
}

#[test]
fn bare_flash_with_its_hash_opens_in_its_own_build_and_in_the_next() {
    for build in [1, 2] {
        let folder = Scratch::with_game();
        let mut flash = write_build(&folder, 1);
        flash[0x4000] = 7;
        folder.write(
            "game.sav.hash",
            play(&folder, "").console().cartridge().rom_hash(),
        );
        folder.write("game.sav", &flash);
        write_build(&folder, build);
        assert_eq!(
            [play_flash(&folder), play_flash(&folder)],
            [[build, build, 7], [build, build, 8]]
        );
        assert_eq!(
            fs::read(folder.path("game.sav-1.bak")).ok(),
            (build == 2).then_some(flash)
        );
    }
}

#[cfg(unix)]
#[test]
fn a_link_made_before_the_first_save_is_kept() {
    let folder = Scratch::with_game();
    std::os::unix::fs::symlink("synced", folder.path("game.sav")).unwrap();
    play(&folder, "").wait(20);
    assert!(folder.path("game.sav").is_symlink() && folder.read("synced")[0] > 0);
}

#[test]
fn a_disk_is_turned_over_by_key_and_saved_beside_its_image() {
    let folder = Scratch::with_game();
    folder.write("disk.fds", nestegg_tests::disk_game());
    folder.write("bios", nestegg_tests::disk_bios());
    for starts in 1..=2 {
        let mut player = start(&folder, "@disk.fds --bios @bios --frames 999");
        player.wait(100);
        player.tap("PageDown");
        player.assert_shows("Disk 1, side B");
        player.wait(90);
        let seen = [0x7000, 0x7100].map(|address| player.console().peek(address));
        assert_eq!(seen, [starts, b'B']);
    }
    assert!(folder.read("disk.fds") == nestegg_tests::disk_game());
    assert_eq!(
        folder.names(),
        ["bios", "disk.fds", "disk.sav", "disk.sav.owner", "game.nes"]
    );
}

#[test]
fn a_movie_neither_meets_nor_changes_the_saved_game() {
    let folder = Scratch::with_game();
    folder.write("game.sav", [7; 8192]);
    folder.write("run.r08", [0; 20]);
    let player = play(&folder, "--frames 9 --input @run.r08");
    assert!(!player.session().has_saved_game());
    player.run().unwrap();
    assert!(folder.read("game.sav") == [7; 8192]);
}

#[test]
fn a_script_replaces_the_saved_game_only_after_one_backup() {
    let folder = Scratch::with_game();
    folder.write("game.sav", [7; 8192]);
    folder.write("play.in", "5 start");
    play(&folder, "--input @play.in").wait(140);
    assert!(folder.read("game.sav") != [7; 8192]);
    assert!(folder.read("game.backups/game-1.sav") == [7; 8192]);
    assert_eq!(folder.path("game.backups").read_dir().unwrap().count(), 1);
}

/// Plays for a moment, and returns the progress that the game started with.
fn sitting(folder: &Scratch, words: &str, progress: u8) -> u8 {
    let mut player = start(folder, &format!("{words} --frames 9"));
    let ram = player.console_mut().cartridge_mut().save_data_mut();
    std::mem::replace(&mut ram.unwrap()[99], progress)
}

#[test]
fn a_hack_beside_the_rom_is_asked_about_once_and_has_files_of_its_own() {
    let folder = Scratch::with_game();
    sitting(&folder, "@game.nes", 7);
    let mut original = start(&folder, "@game.nes");
    original.hold("F5", 9);
    original.quit();
    let files = ["game.sav", "game.state1", "game.resume"];
    let before = files.map(|name| folder.read(name));

    folder.write("game.ips", b"PATCH\0\x10\0\0\x01\x01EOF");
    let mut hack = start(&folder, "@game.nes");
    hack.tap("Escape");
    hack.choose(&["game.sav"]);
    assert_eq!(hack.saved_game()[99], 7);
    hack.hold("F5", 9);
    hack.quit();
    for _ in 0..3 {
        let mut hack = start(&folder, "@game.nes");
        hack.choose(&["Resume"]);
        hack.wait(9);
        hack.quit();
    }
    assert!(files.map(|name| folder.read(name)) == before);
    assert_eq!(folder.read("game.ips.sav")[99], 7);
}

#[test]
fn a_stand_in_reaches_no_other_folder_and_follows_its_own_when_that_moves() {
    let folder = Scratch::with_game();
    for name in ["ann", "bob"] {
        fs::create_dir_all(folder.path(&format!("{name}/game.sav"))).unwrap();
        folder.write(&format!("{name}/game.nes"), rom::counter());
    }
    assert_eq!(sitting(&folder, "@ann/game.nes", 1), 0);
    assert_eq!(sitting(&folder, "@bob/game.nes", 80), 0);
    assert_eq!(sitting(&folder, "@bob/../ann/game.nes", 2), 1);
    let mut last = folder.path("ann");
    for progress in 2..9 {
        let moved = format!("moved{progress}");
        fs::rename(last, folder.path(&moved)).unwrap();
        let words = format!("@{moved}/game.nes");
        assert_eq!(sitting(&folder, &words, progress + 1), progress);
        last = folder.path(&moved);
    }
    assert_eq!(sitting(&folder, "@bob/game.nes", 81), 80);

    fs::remove_dir_all(last).unwrap();
    folder.write("game.nes", rom::other_game());
    assert_eq!(sitting(&folder, "@game.nes", 1), 0);
    // The same ROM with a save of its own is not the folder that has gone.
    fs::create_dir(folder.path("cat")).unwrap();
    folder.write("cat/game.nes", rom::counter());
    folder.write("cat/game.sav", [5; 8192]);
    assert_eq!(sitting(&folder, "@cat/game.nes", 6), 5);
    assert!(!folder.path("cat/game.sav-1.bak").exists());
}

/// A patch that sets a byte of the ROM that no test's program uses.
fn patch(byte: u8) -> Vec<u8> {
    [&b"PATCH\0\x10\0\0\x01"[..], &[byte], b"EOF"].concat()
}

#[test]
fn a_hack_keeps_its_progress_in_another_format_and_once_it_is_applied_to_the_rom() {
    let folder = Scratch::with_game();
    folder.write("game.ips", patch(1));
    sitting(&folder, "@game.nes", 50);
    fs::remove_file(folder.path("game.ips")).unwrap();
    assert_eq!(sitting(&folder, "@game.nes", 7), 0);

    // A patch's format is known by its contents, so an IPS patch serves here.
    folder.write("game.bps", patch(2));
    assert_eq!(sitting(&folder, "@game.nes", 51), 50);
    fs::remove_file(folder.path("game.bps")).unwrap();
    let patched = nestegg_play::patch(&rom::counter(), &patch(2));
    folder.write("game.nes", patched.unwrap());
    assert_eq!(sitting(&folder, "@game.nes", 52), 51);
}

#[test]
fn a_second_hack_is_offered_the_originals_save_too() {
    let folder = Scratch::with_game();
    sitting(&folder, "@game.nes", 7);
    folder.write("game.ips", patch(1));
    sitting(&folder, "@game.nes", 50);
    folder.write("game.ips", patch(2));
    let mut player = start(&folder, "@game.nes");
    // The help must not be a way round the question.
    player.tap("F1");
    player.tap("Escape");
    player.choose(&["game.sav"]);
    assert_eq!(player.saved_game()[99], 7);
}

#[test]
fn a_patch_in_another_folder_saves_there_though_it_has_the_roms_name() {
    let folder = Scratch::with_game();
    fs::create_dir(folder.path("hacks")).unwrap();
    folder.write("hacks/game.ips", patch(1));
    folder.write("hacks/game.sav", [5; 8192]);
    assert_eq!(sitting(&folder, "@game.nes --patch @hacks/game.ips", 6), 5);
    assert_eq!(folder.read("hacks/game.sav")[99], 6);
}

#[test]
fn a_projects_progress_survives_rebuilds_deleting_build_and_renaming_the_folder() {
    let folder = Scratch::with_game();
    let build = |name: &str, rom: Vec<u8>| {
        fs::create_dir_all(folder.path(&format!("{name}/build"))).unwrap();
        folder.write(&format!("{name}/nestegg.toml"), "");
        folder.write(&format!("{name}/build/{name}.nes"), rom);
    };
    build("old", rom::counter());
    sitting(&folder, "@old/build/old.nes", 5);
    fs::remove_dir_all(folder.path("old/build")).unwrap();
    fs::rename(folder.path("old"), folder.path("new")).unwrap();
    build("new", rom::other_game());
    let player = start(&folder, "@new/build/new.nes");
    assert!(!player.menu.is_open() && player.saved_game()[99] == 5);
}
