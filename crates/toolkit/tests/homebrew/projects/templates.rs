//! The games that `nesrun new` writes.

use std::fs;
use std::path::{Path, PathBuf};

use nestegg_romtest::{Check, InputScript, Suite};
use nestegg_toolkit::project::{Built, Project, Template, files_in};

use crate::support;

fn new(template: Template, name: &str) -> PathBuf {
    let folder = support::fresh_folder(name);
    template.create(&folder).unwrap();
    folder
}

fn win_script(folder: &Path) -> InputScript {
    InputScript::parse(&fs::read(folder.join("tests/win.in")).unwrap()).unwrap()
}

fn assert_clean(built: &Built, check: &Check) {
    let report = check.run(&support::power_on(built));
    let findings: Vec<_> = report.findings.iter().map(ToString::to_string).collect();
    assert_eq!((findings, report.lag_frames), (vec![], vec![]));
}

fn builds_checks_clean_and_passes(template: Template, mapper: u8) {
    let folder = new(template, &format!("{} é's \"{mapper}\"", template.name()));
    let options = fs::read_to_string(folder.join("nestegg.toml")).unwrap();
    support::write(
        &folder,
        "nestegg.toml",
        options.replace("mapper = 0", &format!("mapper = {mapper}")),
    );
    let built = Project::open(&folder).unwrap().build().unwrap();
    assert_eq!(built.warnings, "");

    let mut check = Check::new(500);
    check.input.play_randomly(1, 0..500);
    assert_clean(&built, &check);
    // Tiles in RAM take longer to start, which puts a recorded script out of step.
    let tests = files_in(&folder.join("tests"), &["toml"]).unwrap();
    assert_eq!(tests.len(), 2);
    for file in &tests[..if mapper == 0 { 2 } else { 1 }] {
        Suite::open(file).unwrap().assert_passes();
    }
}

#[test]
fn the_c_game_works() {
    builds_checks_clean_and_passes(Template::C, 0);
}

#[test]
fn the_assembly_game_works() {
    builds_checks_clean_and_passes(Template::Asm, 0);
}

#[test]
fn the_scroller_works() {
    builds_checks_clean_and_passes(Template::Scroller, 0);
}

#[test]
fn the_scroller_works_on_unrom_512() {
    builds_checks_clean_and_passes(Template::Scroller, 30);
}

#[test]
fn the_scroller_is_won_at_top_speed_both_ways_and_ends_still() {
    let folder = new(Template::Scroller, "scroller");
    let (built, script) = (support::build(&folder).unwrap(), win_script(&folder));
    let frames = script.last_frame().unwrap() + 1;
    let mut harness = support::power_on(&built);
    let mut places = Vec::new();
    for frame in 0..frames {
        harness.hold(script.at(frame));
        harness.run_frames(1);
        places.push(i32::from(harness.read_word("camera_x").unwrap()));
    }
    assert_eq!(places.iter().max(), Some(&(9 * 256)));
    for speed in [3, -3] {
        let at_speed = places.windows(2).filter(|pair| pair[1] - pair[0] == speed);
        assert!(at_speed.count() * 3 > 8 * 256, "at {speed} pixels a frame");
    }
    let ending = harness.screen();
    harness.run_frames(60);
    assert!(harness.screen() == ending);

    let mut check = Check::new(frames);
    check.input = script;
    check.allow = vec![nestegg_romtest::Kind::PowerOnRam];
    assert_clean(&built, &check);
}
