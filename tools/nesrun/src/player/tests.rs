//! The whole player on a simulated host, with real files in a scratch folder.

use std::fs;
use std::time::Duration;

use clap::Parser;
use nestegg::Console;

use super::folder::Folder;
use super::host::Device::Keyboard;
use super::rom::{self, PADS, STARTS};
use super::simulation::{SimulatedHost, Speaker};
use super::*;
use crate::cli::Cli;

type TestPlayer = Player<'static, SimulatedHost>;

impl Folder {
    /// In the options, `@` stands for this folder. The user's data folder is `data`.
    fn play(&self, options: &str) -> TestPlayer {
        let words = format!("nesrun @game.nes {options}");
        let words = words
            .split_whitespace()
            .map(|word| match word.strip_prefix('@') {
                Some(name) => self.path(name),
                None => word.into(),
            });
        let args = Box::leak(Box::new(Cli::parse_from(words).run));
        let (game, data) = (args.game.load().unwrap(), Some(self.path("data")));
        Player::new(
            SimulatedHost::default(),
            args,
            game,
            Settings::built_in(),
            data,
        )
        .unwrap()
    }
}

impl TestPlayer {
    fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.tick().unwrap();
            // The simulated clock outruns a real disk.
            while (self.session.battery.as_ref()).is_some_and(battery::Battery::is_writing) {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    fn hold(&mut self, key: &str, ticks: u32) {
        self.host
            .events
            .push_back(Event::Down(Keyboard, key.into()));
        self.wait(ticks);
        self.host.events.push_back(Event::Up(Keyboard, key.into()));
    }

    fn tap(&mut self, key: &str) {
        self.hold(key, 1);
    }

    fn frame(&self) -> u64 {
        self.session.history.frame()
    }

    fn saved_game(&self) -> Vec<u8> {
        self.session.console.cartridge().save_data().unwrap().into()
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        let shown = self.messages.lines(1000).join("\n");
        assert!(shown.contains(text), "{text:?} is not in {shown:?}");
    }
}

#[test]
fn keys_reach_the_game_and_its_sound_reaches_the_device() {
    let folder = Folder::new();
    let mut player = folder.play("");
    player.hold("X", 10);
    player.hold("D", 10);
    assert_eq!(player.session.console.ram()[PADS..][..2], [0, 0x80]);
    assert!(player.host.speaker.heard);
    player.tap("M");
    player.host.speaker.heard = false;
    player.tap("F2");
    player.wait(10);
    assert_eq!(player.session.console.ram()[STARTS], 2);
    assert!(!player.host.speaker.heard);
}

#[test]
fn pause_step_fast_forward_and_rewind_move_through_time() {
    let folder = Folder::new();
    let mut player = folder.play("");
    player.wait(10);
    player.tap("P");
    player.wait(5);
    assert_eq!(player.frame(), 10);
    assert_eq!(player.host.title, "game.nes (paused) - nesrun");
    player.tap("N");
    player.wait(5);
    assert_eq!(player.frame(), 11);
    player.tap("P");
    player.hold("Tab", 5);
    assert_eq!(player.frame(), 12 + 5 * 4);
    player.hold("Backspace", 3);
    assert_eq!(player.frame(), 32 - 3 * 2);
}

#[test]
fn the_picture_keys_change_the_window_but_not_screenshots() {
    let folder = Folder::new();
    let mut player = folder.play("");
    player.wait(9);
    player.tap("F12");
    let plain = player.host.shown.clone();
    player.tap("F1");
    assert!(player.host.shown != plain);
    player.tap("F4");
    assert_eq!(player.host.shown.height(), 224);
    player.tap("F12");
    assert!(folder.read("game-1.png") == folder.read("game-2.png"));
    player.tap("Escape");
    assert!(!player.is_over() && !player.showing_keys);
}

#[test]
fn a_game_that_never_stops_writing_is_saved_as_it_goes_and_at_the_end() {
    let folder = Folder::new();
    let mut player = folder.play("");
    player.wait(130);
    assert!(folder.read("game.sav")[0] > 100);
    let last = player.saved_game();
    player.tap("P");
    player.tap("Escape");
    player.run().unwrap();
    assert!(folder.read("game.sav") == last);
    assert!(folder.play("").saved_game() == last);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_file_of_the_wrong_size_or_from_another_program_is_kept() {
    let folder = Folder::new();
    folder.write("game.sav", "short");
    let mut player = folder.play("");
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
    let folder = Folder::new();
    let [mut first, mut second] = [folder.play(""), folder.play("")];
    second.wait(20);
    for _ in 0..4 {
        first.wait(70);
        second.wait(70);
    }
    let lasts = [first.saved_game(), second.saved_game()];
    drop((first, second));
    let kept = folder.0.path().read_dir().unwrap();
    let kept: Vec<_> = kept
        .map(|it| fs::read(it.unwrap().path()).unwrap())
        .collect();
    assert!(lasts.iter().all(|last| kept.contains(last)));
    assert!(kept.len() <= 5, "{} files", kept.len());
}

#[test]
fn backups_go_only_when_they_are_old_and_far_from_the_last() {
    let folder = Folder::new();
    fs::create_dir(folder.path("game.backups")).unwrap();
    let path = |name: &str| folder.path(&format!("game.backups/{name}.sav"));
    for name in (1..=60)
        .map(|it| format!("game-{it}"))
        .chain(["mine-1".into()])
    {
        let file = fs::File::create(path(&name)).unwrap();
        if name != "game-2" {
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        }
    }
    let mut player = folder.play("");
    for key in ["F5", "F9"] {
        player.hold(key, 9);
    }
    let exist = |names: [&str; 4]| names.map(|name| path(name).exists());
    assert_eq!(exist(["game-2", "game-12", "game-61", "mine-1"]), [true; 4]);
    assert_eq!(
        exist(["game-1", "game-3", "game-11", "game-62"]),
        [false; 4]
    );
}

#[test]
fn a_game_that_never_starts_the_ppu_gets_a_hint() {
    let folder = Folder::new();
    let hints = |options| {
        let mut player = folder.play(options);
        player.hold("Tab", 50);
        player
            .messages
            .lines(1000)
            .concat()
            .contains("--no-warm-up")
    };
    assert!(!hints(""));
    let mut impatient = rom::counter();
    // lda #$80; sta $2000; and wait for ever.
    impatient[16..][..7].copy_from_slice(&[0xA9, 0x80, 0x8D, 0x00, 0x20, 0xD0, 0xFE]);
    folder.write("game.nes", impatient);
    assert!(hints("") && !hints("--no-warm-up"));
}

#[test]
fn the_data_folder_serves_when_the_file_beside_the_rom_cannot_be_written() {
    let folder = Folder::new();
    fs::create_dir(folder.path("game.sav")).unwrap();
    let mut player = folder.play("");
    player.wait(20);
    let saved = player.saved_game();
    drop(player);
    assert_eq!(folder.path("data").read_dir().unwrap().count(), 1);
    assert!(saved[0] > 0 && folder.play("").saved_game() == saved);
}

#[test]
fn a_failed_write_is_shown_and_tried_again() {
    let folder = Folder::new();
    fs::create_dir(folder.path("game.sav")).unwrap();
    folder.write("data", "a file, not a folder");
    assert!(folder.play("--frames 9").run().is_err());
    let mut player = folder.play("");
    player.wait(70);
    player.assert_shows("the game is not saved");
    fs::remove_dir(folder.path("game.sav")).unwrap();
    player.tap("P");
    player.wait(70);
    assert!(folder.read("game.sav") == player.saved_game());
}

#[test]
fn an_old_state_backs_up_the_newer_saved_game() {
    let folder = Folder::new();
    let mut player = folder.play("");
    player.wait(10);
    player.tap("P");
    player.tap("F7");
    player.tap("F5");
    let old = player.session.console.save_state();
    assert!(folder.read("game.state2") == old);
    player.tap("N");
    let newer = player.saved_game();
    player.tap("F9");
    assert!(player.session.console.save_state() == old);
    assert!(folder.read("game.backups/game-1.sav") == newer);
    player.assert_shows("game-1.sav");
    player.tap("F6");
    player.tap("F9");
    player.assert_shows("Slot 1 is empty");
}

#[test]
fn the_flash_of_an_earlier_build_does_not_replace_the_new_program() {
    let folder = Folder::new();
    let mut rom = rom::flash();
    folder.write("game.nes", &rom);
    let save = |value| {
        let mut player = folder.play("");
        let loaded = player.saved_game();
        player
            .session
            .console
            .cartridge_mut()
            .save_data_mut()
            .unwrap()[0] = value;
        loaded[..2].to_vec()
    };
    assert_eq!([save(1), save(2)], [[0, 0], [1, 0]]);
    rom[16 + 1] = 9;
    folder.write("game.nes", &rom);
    folder.play("").assert_shows("another build");
    assert_eq!([save(3), save(4)], [[0, 9], [3, 9]]);
    assert_eq!(folder.read("game.sav-1.bak")[..2], [2, 0]);
}

#[test]
fn a_recording_replays_exactly_from_a_saved_game_and_after_rewinding() {
    let folder = Folder::new();
    folder.write("game.sav", [9; 8192]);
    let mut player = folder.play("--record @play.in");
    for (key, ticks) in [("X", 9), ("F2", 6), ("W", 9), ("Backspace", 3), ("Left", 4)] {
        player.hold(key, ticks);
    }
    player.tap("Escape");
    let (frames, end) = (player.frame(), player.session.console.clone());
    player.run().unwrap();

    let mut console = Console::new(&rom::counter()).unwrap();
    console.load_state(&folder.read("play.in.state")).unwrap();
    let script = InputScript::parse(&folder.read("play.in")).unwrap();
    assert_eq!(script.to_string(), "0 a\n9 reset\n15 - up\n18 left\n");
    for frame in 0..frames {
        script.at(frame).apply(&mut console);
        console.run_frame();
    }
    assert_eq!((console.cycles(), console.ram()), (end.cycles(), end.ram()));
    assert!(console.cartridge().save_data() == end.cartridge().save_data());
}

#[test]
fn a_dropped_file_replaces_the_game_only_if_it_loads() {
    let folder = Folder::new();
    folder.write("other.nes", rom::other_game());
    folder.write("notes.txt", "not a ROM, but long enough");
    let mut player = folder.play("");
    player
        .host
        .events
        .push_back(Event::Dropped(folder.path("notes.txt")));
    player.wait(10);
    player.assert_shows("no iNES header");
    let saved = player.saved_game();
    player
        .host
        .events
        .push_back(Event::Dropped(folder.path("other.nes")));
    player.wait(1);
    assert_eq!(
        (player.frame(), &*player.host.title),
        (1, "other.nes - nesrun")
    );
    assert!(folder.read("game.sav") == saved);
}

#[test]
fn watching_survives_a_missing_and_a_half_written_rom() {
    let folder = Folder::new();
    let mut player = folder.play("--watch");
    fs::remove_file(folder.path("game.nes")).unwrap();
    player.wait(40);
    folder.write("game.nes", &rom::other_game()[..9000]);
    player.wait(40);
    player.assert_shows("still running the last build");
    assert_eq!(player.frame(), 80);
    folder.write("game.nes", rom::other_game());
    player.wait(40);
    assert!(player.frame() < 40);
    assert_eq!(player.session.console.peek(0xCFF0), 1);
}

#[test]
fn the_overlay_follows_rebuilt_symbols_and_the_views_replace_the_game() {
    let folder = Folder::new();
    folder.write("game.lbl", "al 000300 .map");
    let mut player = folder.play("--watch --overlay map --solid 0");
    player.wait(9);
    let centre = |player: &TestPlayer| player.host.shown.pixels[120 * 256 + 120];
    let tinted = centre(&player);
    player.tap("O");
    let plain = centre(&player);
    assert_ne!(tinted, plain);
    player.tap("O");
    // This puts the program's code in the middle of the map.
    folder.write("game.lbl", "al 00BF90 .map\n");
    player.wait(50);
    assert_eq!(centre(&player), plain);
    player.tap("F8");
    assert_eq!(player.host.shown.width, 768);
}

#[test]
#[ignore = "takes a few minutes; `pacing` runs the same without a console"]
fn ten_minutes_of_the_whole_player_keep_the_frame_rate_and_leave_no_gap() {
    for display in [60.0, 75.0, 144.0] {
        for device in [44_100.0, 48_000.0] {
            let folder = Folder::new();
            let mut player = folder.play("");
            player.host = SimulatedHost::new(Some(display), Speaker::new(device, 1.001));
            while player.host.now().as_secs() < 600 {
                player.tick().unwrap();
            }
            let rate = player.frame() as f64 / 600.0;
            assert!((rate - 60.0988).abs() < 0.01, "{display} Hz: {rate}");
            assert_eq!(player.host.speaker.gaps, 0, "{display} Hz, {device} Hz");
        }
    }
}
