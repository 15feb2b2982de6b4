//! Devices, movies, patches and cheats from the command line.

use crate::rom::PADS;
use crate::{Folder, assert_says};

#[test]
fn a_script_or_an_option_plugs_a_device_in_and_a_state_keeps_it() {
    let folder = Folder::new();
    folder.write("empty.in", "port1 none\n0 a b");
    let pads = |options: &str| folder.ram_after(&format!("game.nes --frames 9 {options}"))[PADS];
    assert_eq!(pads("--input empty.in --save-state empty.state"), 0);
    assert_eq!(pads("--input empty.in --port1 PAD"), 1);
    folder.write("plain.in", "0 a b");
    assert_eq!(pads("--input plain.in --load-state empty.state"), 0);
    assert_eq!(
        pads("--input plain.in --load-state empty.state --four-score"),
        1
    );

    folder.write("gun.in", "3 - aim:1,2");
    let warning = folder.fail("game.nes --headless --frames 1 --input gun.in", 0);
    assert_says(&warning, &["frame 3", "a Zapper in port 2"]);
    assert_says(&folder.fail("game.nes --port2 gun", 2), &["power-pad"]);
}

#[test]
fn a_movie_plays_and_a_bad_one_is_named() {
    let folder = Folder::new();
    folder.write("a.r08", [0x80, 0x01].repeat(20));
    let ram = folder.ram_after("game.nes --frames 9 --input a.r08");
    assert_eq!(ram[PADS..][..2], [0x01, 0x80]);
    folder.write("a.fm2", "version 3\n|0|....");
    let error = folder.fail("game.nes --headless --frames 9 --input a.fm2", 1);
    assert_says(&error, &["a.fm2", "frame 0 of the movie"]);
}

#[test]
fn a_patch_changes_the_run_and_no_file() {
    let folder = Folder::new();
    // `inc starts` becomes `dec starts`.
    folder.write("game.ips", b"PATCH\0\0\x11\0\x01\xC6EOF");
    let starts = |options| folder.ram_after(&format!("game.nes --frames 2 {options}"))[1];
    assert_eq!([starts("--patch game.ips"), starts("")], [0xFF, 1]);
    let error = folder.fail("game.nes --headless --frames 1 --patch game.nes", 1);
    assert_says(&error, &["not an IPS, BPS or UPS patch"]);
    folder.fail(
        "game.nes --headless --frames 1 --patch game.ips --dump ram=game.ips",
        1,
    );
}

#[test]
fn cheats_change_rom_and_ram() {
    let folder = Folder::new();
    // The first is C001:C6, which turns `inc starts` into `dec starts`.
    let ram = folder.ram_after("game.nes --frames 2 --cheat vgagpa --cheat 300:0a+$301:B");
    assert_eq!([ram[1], ram[0x300], ram[0x301]], [0xFF, 10, 11]);
    assert_says(&folder.fail("game.nes --cheat SXIOPB", 2), &["Game Genie"]);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes a minute without optimisation"]
fn the_densest_script_within_the_limit_plays_in_256_mib() {
    use std::fmt::Write;
    use std::process::Command;

    use assert_cmd::assert::OutputAssertExt;

    let (folder, mut script) = (Folder::new(), String::new());
    for frame in 0.. {
        if script.len() + 16 > nestegg_play::InputScript::MAX_FILE_SIZE {
            break;
        }
        writeln!(script, "{frame} {}", ["a", "b"][frame % 2]).unwrap();
    }
    folder.write("long.in", script);
    let run = r#"ulimit -v 262144 && exec "$0" game.nes --headless --frames 9 --input long.in"#;
    let mut command = Command::new("sh");
    command.args(["-c", run, env!("CARGO_BIN_EXE_nesrun")]);
    command.current_dir(folder.path("")).assert().success();
}
