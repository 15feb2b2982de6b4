//! Keys, time, recording and watching.

use nestegg_tests::tiny_roms::{PADS, STARTS};

use super::*;

#[test]
fn keys_reach_the_game_and_its_sound_reaches_the_device() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.hold("X", 10);
    player.hold("D", 10);
    assert_eq!(player.console().ram()[PADS..][..2], [0, 0x80]);
    assert!(player.host.loudest > 0);
    player.tap("M");
    player.host.loudest = 0;
    player.tap("F2");
    player.wait(10);
    assert_eq!(player.console().ram()[STARTS], 2);
    assert!(player.host.loudest == 0);
}

#[test]
fn pause_step_fast_forward_and_rewind_move_through_time() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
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
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.wait(9);
    player.tap("F12");
    let plain = player.host.picture().clone();
    player.tap("F4");
    assert!(*player.host.picture() != plain);
    assert_eq!(player.host.picture().height(), 224);
    player.tap("F12");
    assert!(folder.read("game-1.png") == folder.read("game-2.png"));
}

#[test]
fn a_recording_replays_exactly_from_a_saved_game_and_after_rewinding() {
    let folder = Scratch::with_game();
    folder.write("game.sav", [9; 8192]);
    let mut player = play(&folder, "--record @play.in");
    assert_eq!(folder.names(), ["game.nes", "game.sav", "game.sav.owner"]);
    for (key, ticks) in [("X", 9), ("F2", 6), ("W", 9), ("Backspace", 3), ("Left", 4)] {
        player.hold(key, ticks);
    }
    player.host.events.push_back(Event::Quit);
    let (frames, end) = (player.frame(), player.console().clone());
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
    let folder = Scratch::with_game();
    folder.write("other.nes", rom::other_game());
    folder.write("notes.txt", "not a ROM, but long enough");
    let mut player = play(&folder, "");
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
    let folder = Scratch::with_game();
    let mut player = play(&folder, "--watch");
    fs::remove_file(folder.path("game.nes")).unwrap();
    player.wait(40);
    folder.write("game.nes", &rom::other_game()[..9000]);
    player.wait(40);
    player.assert_shows("still running the last build");
    assert_eq!(player.frame(), 80);
    folder.write("game.nes", rom::other_game());
    player.wait(40);
    assert!(player.frame() < 40);
    assert_eq!(player.console().peek(0xCFF0), 1);
}

#[test]
fn the_overlay_follows_rebuilt_symbols_and_the_views_replace_the_game() {
    let folder = Scratch::with_game();
    folder.write("game.lbl", "al 000300 .map");
    let mut player = play(&folder, "--watch --overlay map --solid 0");
    player.wait(9);
    let centre = |player: &TestPlayer| player.host.picture().pixels[120 * 256 + 120];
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
    assert_eq!(player.host.picture().height(), 720);
}

#[test]
fn the_warm_up_is_asked_for_by_option_or_setting() {
    let folder = Scratch::with_game();
    let warms_up = |options| play(&folder, options).session().setup().warm_up;
    assert_eq!([warms_up(""), warms_up("--warm-up")], [false, true]);
    folder.write("game.toml", "warm_up = true");
    assert_eq!([warms_up(""), warms_up("--no-warm-up")], [true, false]);

    folder.write("game.toml", "region = 'pal'");
    let region = |options| play(&folder, options).console().region();
    assert_eq!(
        [region(""), region("--region auto")],
        [Region::Pal, Region::Ntsc]
    );
}

#[test]
fn slow_motion_halves_the_frames_and_a_gif_lasts_as_long_as_the_play() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.tap("L");
    player.hold("F10", 60);
    assert!((1.9..2.1).contains(&player.host.now().as_secs_f64()));
    player.tap("F10");
    let file = folder.read("game-1.gif");
    let frames = ::gif::Decoder::new(&file[..]).unwrap().into_iter();
    let delays: Vec<u16> = frames.map(|frame| frame.unwrap().delay).collect();
    assert!(
        delays.len() > 1 && delays.iter().sum::<u16>().abs_diff(100) <= 1,
        "{delays:?}"
    );
}
