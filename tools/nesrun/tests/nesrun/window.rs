//! The real SDL side, on its dummy drivers.

use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::rom::VBLANKS;
use crate::{Folder, assert_says, stderr_of};

#[test]
fn a_missing_display_is_reported() {
    let folder = Folder::new();
    let mut command = folder.command("game.nes --frames 1");
    let said = stderr_of(command.env("SDL_VIDEODRIVER", "none"), 1);
    assert_says(&said, &["no display", "--headless"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_unseen_driver_that_nobody_asked_for_is_refused() {
    let folder = Folder::new();
    let mut command = folder.command("game.nes --frames 1");
    // On a text console, SDL could otherwise take over the real screen.
    command.env("SDL_KMSDRM_DEVICE_INDEX", "99");
    let said = stderr_of(command.env_remove("SDL_VIDEODRIVER"), 1);
    assert_says(&said, &["no display", "--headless"]);
}

#[test]
fn with_no_sound_device_it_warns_and_plays_as_a_headless_run_does() {
    let folder = Folder::new();
    let mut command = folder.command("game.nes --frames 30 --save-state played --wav played.wav");
    let start = Instant::now();
    let said = stderr_of(command.env("SDL_AUDIODRIVER", "none"), 0);
    assert!(start.elapsed() > Duration::from_millis(450));
    assert_says(&said, &["without sound"]);
    folder.run("game.nes --headless --frames 30 --save-state plain --wav plain.wav");
    assert!(folder.read("played") == folder.read("plain"));
    assert!(folder.read("played.wav") == folder.read("plain.wav"));
}

#[test]
fn a_gpu_that_does_not_work_gives_way_to_software() {
    let folder = Folder::new();
    let mut command = folder.command("game.nes --frames 3");
    command.env("SDL_RENDER_DRIVER", "opengl");
    let said = stderr_of(command.env("RUST_LOG", "nesrun=debug"), 0);
    assert_says(&said, &["drawing with software"]);
}

#[test]
fn printed_settings_read_back_the_same() {
    let folder = Folder::new();
    folder.write("mine.toml", "[player1]\na = 'space'\nstart = 'enter'");
    let printed = folder.run("settings mine.toml");
    assert_says(&printed, &[r#"a = ["Space"]"#, r#"start = ["Return"]"#]);
    folder.write("printed.toml", &printed);
    assert_eq!(folder.run("settings printed.toml"), printed);
}

/// Starts the game and returns when it has been saved once.
fn start_saving(folder: &Folder) -> Child {
    let saved = || std::fs::read(folder.path("game.sav")).ok();
    let before = saved();
    // The limit on frames ends the game if the test fails.
    let child = folder
        .command("game.nes --frames 3600 --dump ram=ram")
        .spawn();
    let start = Instant::now();
    while saved() == before {
        assert!(start.elapsed().as_secs() < 60, "the game was never saved");
        sleep(Duration::from_millis(5));
    }
    child.unwrap()
}

#[cfg(unix)]
#[test]
fn a_signal_to_stop_saves_the_very_last_frame() {
    let test = |signal| {
        let folder = Folder::new();
        let mut child = start_saving(&folder);
        sleep(Duration::from_millis(100));
        let kill = Command::new("sh")
            .arg("-c")
            .arg(format!("kill -{signal} {}", child.id()))
            .status();
        assert!(kill.unwrap().success() && child.wait().unwrap().success());
        assert_eq!(folder.read("game.sav")[0], folder.read("ram")[VBLANKS]);
    };
    std::thread::scope(|scope| {
        for signal in ["INT", "TERM", "HUP"] {
            scope.spawn(move || test(signal));
        }
    });
}

/// A limit on the size of files makes the system kill the player in the middle of its write.
#[cfg(unix)]
#[test]
fn a_kill_leaves_a_whole_saved_game() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new();
    folder.write("game.sav", [7; 8192]);
    let player = folder.command("game.nes --frames 600");
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -c 0; ulimit -f 4; exec \"$@\"", "sh"]);
    limited.arg(player.get_program()).args(player.get_args());
    limited.current_dir(player.get_current_dir().unwrap());
    for (name, value) in player.get_envs() {
        limited.env(name, value.unwrap_or_default());
    }
    assert!(limited.status().unwrap().signal().is_some());
    assert!(folder.read("game.sav") == [7; 8192]);
}
