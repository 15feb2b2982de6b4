//! The picture, timing and sound, and each game's console.

use nestegg::Device::{FourScore, Pad, Zapper};

use super::*;

#[test]
fn the_consoles_options_apply_at_once_and_are_remembered_for_that_game() {
    let folder = Scratch::with_game();
    folder.write("other.nes", rom::other_game());
    let mut player = play(&folder, "--ram-fill ff");
    let state = |player: &TestPlayer| {
        let console = player.console();
        let has_limit = console.frame().has_sprite_limit();
        (
            console.devices().ports,
            console.overclock(),
            has_limit,
            console.region(),
        )
    };
    player.tap("Escape");
    player.choose(&["Console", "Four Score"]);
    assert_eq!(state(&player).0, [FourScore; 2]);
    player.choose(&[
        "Zapper",
        "No sprite limit",
        "Overclock",
        "Overclock",
        "Region",
        "Region",
    ]);
    player.assert_shows("Power off and on");
    assert_eq!(state(&player), ([Pad, Zapper], 66, false, Region::Ntsc));
    player.choose(&["Power off"]);
    let chosen = ([Pad, Zapper], 66, false, Region::Pal);
    assert_eq!([state(&player), state(&play(&folder, ""))], [chosen; 2]);
    assert!(
        !String::from_utf8(folder.read("game.toml"))
            .unwrap()
            .contains("ram_fill")
    );

    let plain = ([Pad; 2], 0, true, Region::Ntsc);
    folder.write("play.in", "");
    assert_eq!(state(&play(&folder, "--input @play.in")), plain);
    assert_eq!(state(&start(&folder, "@other.nes")), plain);
    assert_eq!(state(&play(&folder, "--region ntsc")).3, Region::Ntsc);

    player.tap("Escape");
    player.choose(&["Console", "Zapper"]);
    player.go_to("Overclock");
    player.tap("Left");
    player.tap("Left");
    let (ports, overclock, ..) = state(&player);
    assert_eq!((ports, overclock), ([Pad; 2], 0));
}

#[test]
fn a_zapper_that_a_save_state_brought_can_be_switched_off() {
    let folder = Scratch::with_game();
    play(&folder, "--port2 zapper").tap("F5");
    let mut player = play(&folder, "");
    player.tap("F9");
    assert!(player.has_zapper());
    player.tap("Escape");
    player.choose(&["Console", "Zapper"]);
    assert!(!player.has_zapper());
}

#[test]
fn the_console_does_not_change_under_a_recording() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "--record @play.in");
    player.tap("Escape");
    player.choose(&["Console", "Zapper"]);
    player.assert_shows("while recording");
    assert!(!player.has_zapper());
}

#[test]
fn a_zapper_has_a_crosshair_and_the_middle_button_opens_the_menu() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "--port2 zapper");
    player.send([Event::Pointed(Some((300, 200)))]);
    let is_arm = |shape: &scene::Shape| matches!(shape, scene::Shape::Fill(rect, _) if rect.x.abs_diff(300) < 4 && rect.y.abs_diff(200) < 30);
    assert!(player.host.shown.hides_pointer && player.host.shown.shapes.iter().any(is_arm));
    player.send([Event::Mouse(MouseButton::Middle, true)]);
    assert!(player.menu.is_open() && !player.host.shown.hides_pointer);
}

#[test]
fn scanlines_scaling_and_palettes_change_the_picture_and_are_remembered() {
    let folder = Scratch::with_game();
    folder.write("red.pal", [200, 0, 0].repeat(64));
    folder.write("game.toml", "palette = 'red.pal'\n");
    let mut player = play(&folder, "");
    player.wait(9);
    assert_eq!(player.host.picture().pixels[0], 0xC8_0000);
    player.tap("Escape");
    player.choose(&["Picture", "Scaling", "Scanlines"]);
    player.go_to("Palette");
    player.tap("Left");
    let mut again = play(&folder, "");
    again.wait(9);
    let picture = again.host.shown.picture.unwrap();
    assert!(*player.host.picture() == picture.canvas);
    assert_eq!((picture.place.width, picture.place.height), (878, 720));
    let [line, gap] = [0, 2].map(|row| picture.canvas.pixels[row * 256]);
    assert!(line != 0xC8_0000 && gap < line);
    player.tap("Right");
    assert_eq!(player.host.picture().pixels[0], 0xC8_0000);
}

#[test]
fn with_vsync_every_refresh_shows_one_new_frame() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "");
    player.host.refresh_rate = Some(59.94);
    player.wait(300);
    // Without a lock, a frame would be dropped about every 380.
    let (first_frame, start) = (player.frame(), player.host.now());
    for count in 1..=800 {
        player.wait(1);
        let refreshes =
            (player.host.now().checked_sub(start).unwrap().as_secs_f64() * 59.94).round();
        assert_eq!([player.frame() - first_frame, refreshes as u64], [count; 2]);
    }
}

#[test]
fn run_ahead_shows_a_change_sooner_and_leaves_the_console_alone() {
    let folder = Scratch::with_game();
    // The game sets its colour a few frames after power-on.
    let ticks_to_colour = |options| {
        let mut player = play(&folder, options);
        let mut colours = Vec::new();
        for _ in 0..9 {
            player.wait(1);
            colours.push(player.host.picture().pixels[0]);
        }
        let ticks = colours
            .iter()
            .position(|colour| Some(colour) == colours.last());
        (ticks.unwrap(), *player.console().ram())
    };
    let (plain, ram) = ticks_to_colour("");
    assert!(ticks_to_colour("--run-ahead 2") == (plain - 2, ram));

    let mut player = play(&folder, "");
    player.tap("Escape");
    player.choose(&["Controls", "Run-ahead", "Run-ahead"]);
    drop(player);
    assert_eq!(folder.read("game.toml"), b"run_ahead = 1\n");
    assert_eq!(ticks_to_colour("").0, plain - 1);
}

#[test]
fn the_sound_queue_follows_the_latency() {
    let folder = Scratch::with_game();
    let queued_ms = || {
        let mut player = play(&folder, "");
        player.wait(30);
        player.host.queued_sound().unwrap() / 48
    };
    let usual = queued_ms();
    assert!((25..45).contains(&usual), "{usual}");
    let mut player = play(&folder, "");
    player.tap("Escape");
    player.choose(&["Sound", "Latency", "Latency", "Latency"]);
    drop(player);
    assert!(queued_ms().abs_diff(usual + 40) <= 3);
}

#[test]
fn a_game_waits_while_it_is_minimised() {
    let folder = Scratch::with_game();
    let mut player = start(&folder, "@game.nes");
    player.wait(5);
    player.send([Event::Minimised(true)]);
    player.wait(30);
    assert_eq!(player.frame(), 5);
    player.send([Event::Minimised(false)]);
    assert_eq!(player.frame(), 6);
}

#[test]
fn music_shows_its_title_artist_track_and_time_and_plays_on_while_minimised() {
    let folder = Scratch::with_game();
    // Three tracks, whose routines are an RTS at $8000.
    let mut nsf = b"NESM\x1A\x01\x03\x01\x00\x80\x00\x80\x00\x80".to_vec();
    for text in ["Egg Hunt", "The Hens", "2027"] {
        nsf.extend(format!("{text:\0<32}").bytes());
    }
    nsf.extend(16_639_u16.to_le_bytes());
    nsf.resize(0x80, 0);
    nsf.push(0x60);
    folder.write("tune.nsf", nsf);
    let mut player = start(&folder, "@tune.nsf");
    player.send([Event::Minimised(true)]);
    player.wait(130);
    player.send([Event::Minimised(false)]);
    for text in ["Egg Hunt", "The Hens", "Track 1 of 3", "0:02"] {
        player.assert_written(text);
    }
    player.hold("Right", 3);
    player.assert_written("Track 2 of 3");
    player.assert_written("0:00");
}

#[test]
fn the_menu_shows_an_overclock_that_a_save_state_brought() {
    let folder = Scratch::with_game();
    let overclocked = play(&folder, "--overclock 100");
    folder.write("fast.state", overclocked.console().save_state());
    let mut player = play(&folder, "--load-state @fast.state");
    player.tap("Escape");
    player.choose(&["Console"]);
    player.go_to("Overclock");
    player.assert_written("Auto: 100");
    player.choose(&["Overclock"]);
    assert_eq!(player.console().overclock(), 0);
}
