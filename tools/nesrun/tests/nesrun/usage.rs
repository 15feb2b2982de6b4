//! Help, version, completions and bad usage.

use crate::{Folder, assert_says, stderr_of};

#[test]
fn help_version_and_completions_are_printed() {
    let folder = Folder::new();
    assert_says(&folder.run("--help"), &["Examples:", "--headless"]);
    assert_says(&folder.run("--version"), &[env!("CARGO_PKG_VERSION")]);
    assert_says(&folder.run("completions bash"), &["--screenshot"]);
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::new();
    for words in [
        "",
        "--headless --frames 1",
        "game.nes --headless",
        "game.nes --frames many",
        "game.nes --region secam",
        "game.nes --ram-fill random:x",
        "game.nes --dump ram",
        "game.nes --dump rom=a",
        "game.nes --no-video",
        "game.nes --no-audio --wav a.wav",
        "game.nes --headless --frames 1 --no-video --dump frame=a",
        "game.nes --headless --frames 1 --record a",
        "--demo tennis",
        "info",
    ] {
        assert!(!folder.fail(words, 2).is_empty(), "{words}");
    }
}

#[test]
fn an_unquoted_name_and_a_mistyped_command_are_explained() {
    let folder = Folder::new();
    for words in ["My game.nes", "chek game.nes"] {
        assert_says(&folder.fail(words, 2), &["'game.nes'; quote", "check"]);
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let folder = Folder::new();
    for words in ["info game.nes", "completions zsh", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(stderr_of(folder.command(words).stdout(writer), 0), "");
    }
}
