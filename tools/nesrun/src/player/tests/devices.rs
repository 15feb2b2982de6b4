//! The mouse, and the files beside a ROM.

use nestegg_play::{Game, Setup};

use super::*;

#[test]
fn the_mouse_works_a_zapper_and_is_recorded_with_it() {
    let folder = Scratch::with_game();
    let mut player = play(&folder, "--port2 zapper --record @play.in");
    for (event, ticks) in [
        (Event::Pointed(None), 1),
        (Event::Pointed(Some((512, 950))), 8),
        (Event::Mouse(MouseButton::Left, true), 2),
        (Event::Mouse(MouseButton::Left, false), 2),
        (Event::Mouse(MouseButton::Right, true), 1),
    ] {
        player.host.events.push_back(event);
        player.wait(ticks);
    }
    let (frames, end) = (player.frame(), player.console().clone());
    player.quit_wanted = true;
    player.run().unwrap();

    let script = InputScript::parse(&folder.read("play.in")).unwrap();
    let expected = "port1 pad\nport2 zapper\nexpansion none\n\
                    1 - aim:128,237\n9 - aim:128,237+fire\n11 - aim:128,237\n13 - fire\n";
    assert_eq!(script.to_string(), expected);
    let game = Game::open("", rom::counter()).unwrap();
    let mut console = game.power_on(&Setup::default());
    script.start(&mut console);
    for frame in 0..frames {
        script.at(frame).apply(&mut console);
        console.run_frame();
    }
    assert!(console == end);
}

#[test]
fn a_patch_is_found_beside_the_rom_and_another_keeps_its_own_saved_game() {
    let folder = Scratch::with_game();
    let patch = |byte: u8| [&b"PATCH\0\x20\x10\0\x01"[..], &[byte], b"EOF"].concat();
    folder.write("game.ips", patch(1));
    folder.write("hack.ips", patch(2));
    assert_eq!(play(&folder, "").console().peek(0xE000), 1);
    let mut player = play(&folder, "--patch @hack.ips");
    player.wait(10);
    assert_eq!(player.console().peek(0xE000), 2);
    drop(player);
    assert!(folder.path("hack.sav").exists() && !folder.path("game.sav").exists());

    folder.write("game.ips", "PATCH");
    let player = play(&folder, "");
    player.assert_shows("playing without the patch");
    assert_eq!(player.console().peek(0xE000), 0);
}

#[test]
fn cheats_come_from_options_and_a_list_and_stay_with_their_game() {
    let folder = Scratch::with_game();
    let list = "cheat0_code = 0301:02\ncheat0_enable = true\ncheat1_code = 0302:03";
    folder.write("game.cht", list);
    folder.write("other.nes", rom::other_game());
    let read = |player: &TestPlayer| [0x300, 0x301, 0x302].map(|at| player.console().peek(at));
    let mut player = play(&folder, "--cheat 300:1");
    assert_eq!(read(&player), [1, 2, 0]);
    let other = Event::Dropped(folder.path("other.nes"));
    player.host.events.push_back(other);
    player.wait(1);
    assert_eq!(read(&player), [0; 3]);

    play(&folder, "--frames 2 --record @play.in").run().unwrap();
    let recording = String::from_utf8(folder.read("play.in")).unwrap();
    assert!(recording.contains(" --cheat '0301:02' "), "{recording}");
}
