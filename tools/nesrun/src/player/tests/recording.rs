//! What `--record` writes, and when.

use super::*;

fn first_line(folder: &Scratch) -> String {
    let script = String::from_utf8(folder.read("play.in")).unwrap();
    script.lines().next().unwrap().to_owned()
}

/// Plays on until the recording's own thread has brought something about.
fn play_until(player: &mut TestPlayer, is_done: impl Fn(&TestPlayer) -> bool) {
    for _ in 0..5000 {
        if is_done(player) {
            return;
        }
        player.wait(1);
        std::thread::sleep(Duration::from_millis(1));
    }
    panic!("it did not happen");
}

#[test]
fn the_first_line_has_every_option_that_changes_the_result() {
    let folder = Scratch::with_game();
    folder.write("game.toml", "warm_up = true\npalette = 'my.pal'");
    folder.write("my.pal", [0; 192]);
    folder.write("bios.rom", [0; 8192]);
    let options = "--no-database --ram-fill random:5 --port2 zapper --mute noise,vrc6:3,fds";
    let options = format!("{options} --bios @bios.rom --frames 9 --record @play.in");
    let player = play(&folder, &options);
    let (setup, origin) = (player.session().setup().clone(), player.args.game.origin());
    player.run().unwrap();

    let line = first_line(&folder);
    let words = line.split(' ').skip(1).map(|word| word.trim_matches('\''));
    let replay = Cli::parse_from(words).run;
    let mut replayed = replay.machine.setup();
    assert_eq!(replayed.region.take(), Some(Region::Ntsc));
    assert!(replayed == setup && setup.warm_up, "{line}");
    let rom = origin.rom.clone();
    assert_eq!(
        Origin {
            rom,
            ..replay.game.origin()
        },
        origin
    );
    assert_eq!(replay.palette, Some(folder.path("my.pal")));
}

#[test]
fn a_player_that_is_killed_leaves_its_recording() {
    let folder = Scratch::with_game();
    folder.write("game.sav", [9; 8192]);
    let mut player = play(&folder, "--record @play.in");
    player.hold("X", 9);
    play_until(&mut player, |_| folder.path("play.in.state").exists());
    assert!(first_line(&folder).contains(" --frames "));
    let script = InputScript::parse(&folder.read("play.in")).unwrap();
    assert_eq!(script.to_string(), "0 a\n9 -\n");
}

#[test]
fn a_failed_write_is_reported_and_keeps_the_recording_so_far() {
    let folder = Scratch::with_game();
    let path = folder.path("play.in");
    let mut player = play(&folder, "--record @play.in");
    play_until(&mut player, |_| path.exists());
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let shown = |player: &TestPlayer| player.messages.texts(true).concat();
    play_until(&mut player, |player| {
        shown(player).contains("not being saved")
    });

    player.quit_wanted = true;
    let error = player.run().unwrap_err().to_string();
    let line = first_line(&folder);
    let frames = line.split(' ').nth(5).unwrap();
    assert_eq!(
        error,
        format!("the recording has only its first {frames} frames")
    );
}
