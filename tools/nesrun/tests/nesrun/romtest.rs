//! `nesrun test`, `check` and `profile`. What they find is tested in `nestegg-romtest`.

use assert_cmd::assert::OutputAssertExt;

use crate::{Folder, assert_says};

/// The counter's labels. It never clears the RAM that it counts in.
fn labelled() -> Folder {
    let folder = Folder::new();
    folder.write(
        "game.lbl",
        "al C000 .reset\nal C100 .nmi\nal 0000 .vblanks\nal 0001 .starts\nal 0002 .pad",
    );
    folder
}

/// The standard output of a command that should exit with 1.
#[track_caller]
fn failing(folder: &Folder, words: &str) -> String {
    let done = folder.command(words).assert().code(1);
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

#[test]
fn test_reports_each_case_and_fails_if_one_does() {
    let folder = labelled();
    folder.write(
        "t.toml",
        "rom = 'game.nes'
         [[case]]
         name = 'good'
         steps = [{ hold = 'b', wait = 9, expect = { pad = 2 }, screen = 'blue.png' }]
         [[case]]
         name = 'bad'
         steps = [{ wait = 9, expect = { starts = 2 } }]",
    );
    assert_says(
        &folder.run("test t.toml --case good --update"),
        &["updated blue.png"],
    );
    let out = failing(&folder, "test t.toml --junit out.xml");
    assert_says(
        &out,
        &[
            "ok    t.toml: good",
            "t.toml:7:",
            "starts: expected 2 ($02), found 1",
            "1 passed, 1 failed",
        ],
    );
    assert!(folder.read("failures/t-2-bad.png").starts_with(b"\x89PNG"));
    assert!(folder.read("out.xml").starts_with(b"<?xml"));
    assert_says(&folder.fail("test t.toml --case ugly", 1), &["no case"]);
    assert_says(
        &folder.fail("test t.toml --junit t.toml", 1),
        &["is read by this run"],
    );
}

#[test]
fn check_prints_a_line_a_finding_and_kinds_can_be_allowed() {
    let folder = labelled();
    let out = failing(&folder, "check game.nes --frames 9");
    assert!(
        out.starts_with("uninit-read: frame 0, scanline 0, $C001 reset+1: reads $0001 starts"),
        "{out}"
    );
    assert_eq!(
        folder.run("check game.nes --frames 7 --allow uninit-read"),
        ""
    );
    let out = failing(
        &folder,
        "check game.nes --frames 7 --allow uninit-read --stack-floor $1FD",
    );
    assert!(out.starts_with("stack-overflow"), "{out}");
    assert_says(
        &folder.fail("check game.nes --stack-floor pad", 1),
        &["$0002 is not in the stack's page"],
    );
    assert_says(
        &folder.fail("check game.nes --allow all", 2),
        &["uninit-read"],
    );
}

#[test]
fn the_random_players_script_reproduces_its_findings_and_replaces_nothing() {
    let folder = labelled();
    folder.write("game-7.in", "0 a # mine");
    let found = failing(&folder, "check game.nes --frames 30 --random 7");
    assert_eq!(
        failing(&folder, "check game.nes --frames 30 --input game-7-2.in"),
        found
    );
    assert_eq!(folder.read("game-7.in"), b"0 a # mine");
}

#[test]
fn profile_writes_a_table_stacks_and_a_trace() {
    let folder = labelled();
    let out = folder.run("profile game.nes --from 5 --frames 7 --folded stacks --trace log");
    assert_says(&out, &["cycles in 2 frames", "  nmi\n", "  reset\n"]);
    assert!(folder.read("stacks").starts_with(b"nmi "));
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert!(log.starts_with("-- frame 5\n"));
    assert_says(&log, &["nmi+1 -> vblanks"]);
    assert_says(
        &folder.fail("profile game.nes --folded game.lbl", 1),
        &["is read by this run"],
    );
}

#[test]
fn a_run_fails_if_it_goes_over_its_budget() {
    let folder = labelled();
    for command in [
        "profile",
        "check --allow uninit-read,uninit-vram,uninit-oam",
    ] {
        let run = format!("{command} game.nes --frames 9");
        folder.run(&format!("{run} --max-lag-frames 0 --max-cycles 9000"));
        let out = failing(&folder, &format!("{run} --max-cycles 9"));
        assert_says(&out, &["cycles: frame ", "expected at most 9\n"]);
        let too_short = format!("{command} game.nes --frames 1 --max-cycles 9000");
        assert_says(
            &failing(&folder, &too_short),
            &["no game frame was measured"],
        );
    }
}

#[test]
fn an_overclock_cannot_hide_lag() {
    let folder = labelled();
    std::fs::write(folder.path("fast.in"), "overclock 262\n").unwrap();
    for command in ["profile", "check"] {
        for cause in ["--overclock 262", "--input fast.in"] {
            let run = format!("{command} game.nes --frames 9 {cause}");
            assert_says(&folder.fail(&run, 1), &["pass --overclock off"]);
        }
    }
    folder.run("profile game.nes --frames 9 --input fast.in --overclock off");
}

#[test]
fn a_game_at_half_speed_is_over_its_budget_unless_it_is_meant_to_be() {
    let folder = labelled();
    folder.run("new slow --template scroller");
    let source = folder.path("slow/game.c");
    let slowed = std::fs::read_to_string(&source).unwrap().replacen(
        "    draw_hero();",
        "    draw_hero(); { static unsigned i; for (i = 0; i < 900; ++i); }",
        1,
    );
    std::fs::write(source, slowed).unwrap();
    std::fs::write(folder.path("start.in"), "30 start\n40 -\n").unwrap();
    for command in ["profile", "check --allow power-on-ram"] {
        let run = format!("{command} slow --input start.in --frames 160 --max-lag-frames 0");
        let out = failing(&folder, &format!("{run} --max-cycles 29500"));
        assert_says(&out, &["lag: frame ", "cycles: frame "]);
        folder.run(&format!("{run} --max-cycles 59000 --frame-interval 2"));
    }
}
