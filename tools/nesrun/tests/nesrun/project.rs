//! `nesrun new` and `nesrun build`, and a project's folder in place of a ROM.

use crate::{Folder, assert_says, stderr_of};

#[test]
fn a_new_game_builds_runs_and_passes_its_tests() {
    let folder = Folder::new();
    folder.run("new hop");
    for hidden in [".gitignore", ".github/workflows/test.yml"] {
        assert!(folder.path("hop").join(hidden).is_file());
    }
    let launch = String::from_utf8(folder.read("hop/.vscode/launch.json")).unwrap();
    assert_says(&launch, &[r#""type": "nestegg""#, "{workspaceFolder}\""]);
    assert_says(&folder.fail("new hop --template asm", 1), &["not empty"]);

    assert_says(
        &folder.run("build hop"),
        &["hop.nes", "ROM", "RAM", "sprite tiles"],
    );
    assert_says(&folder.run("test hop/tests/play.toml"), &["ok"]);
    assert_eq!(
        folder.ram_after("hop --frames 320 --input hop/tests/win.in")[0x7FF],
        1
    );
    folder.run("check hop --frames 60");
    folder.run("profile hop --frames 60");

    folder.write("hop/more.c", "\nint a = b;");
    let mut inside = folder.command("build");
    let said = stderr_of(inside.current_dir(folder.path("hop")), 1);
    assert_says(&said, &["\nmore.c:2: Error"]);
    for (inside, file) in [("", "hop/tests/"), ("hop", "tests/"), ("hop/tests", "")] {
        let mut test = folder.command(&format!("test {file}play.toml"));
        let said = stderr_of(test.current_dir(folder.path(inside)), 1);
        assert_says(&said, &["more.c:2: Error"]);
    }
    folder.run("test hop/tests/play.toml --no-build");
}

#[test]
fn tests_run_on_the_newest_rom_under_any_folder_name() {
    let folder = Folder::new();
    folder.run("new hop");
    let test = String::from_utf8(folder.read("hop/tests/play.toml")).unwrap();
    assert_says(&test, &["../build/hop.nes"]);
    let with_symbols = format!("symbols = \"../build/hop.dbg\"\n{test}");
    folder.write("hop/tests/symbols.toml", with_symbols);
    let rename = |from, to| std::fs::rename(folder.path(from), folder.path(to)).unwrap();

    rename("hop", "skip");
    folder.run("test skip/tests/play.toml skip/tests/symbols.toml");
    rename("skip", "hop");
    folder.run("test hop/tests/play.toml");
    rename("hop", "jump");
    folder.run("test jump/tests/play.toml --no-build");

    // build/hop.nes is still there, and would pass.
    let game = String::from_utf8(folder.read("jump/game.c")).unwrap();
    folder.write(
        "jump/game.c",
        game.replace("carrots_left = 0;", "carrots_left = 50;"),
    );
    for options in ["", " --no-build"] {
        folder.fail(&format!("test jump/tests/play.toml{options}"), 1);
    }

    // A ROM that something else has put into build/ is taken as it is.
    folder.write("jump/build/other.nes", folder.read("jump/build/hop.nes"));
    let other = test.replace("hop.nes\"", "other.nes\"\nsymbols = \"../build/hop.dbg\"");
    folder.write("jump/tests/other.toml", other);
    folder.run("test jump/tests/other.toml");
}

#[test]
fn no_output_replaces_a_source_whether_the_folder_or_the_rom_is_named() {
    let folder = Folder::new();
    folder.run("new hop --template scroller");
    std::fs::rename(folder.path("hop/maps/land.png"), folder.path("land.png")).unwrap();
    let tileset = String::from_utf8(folder.read("hop/maps/land.tsx")).unwrap();
    folder.write(
        "hop/maps/land.tsx",
        tileset.replace("land.png", "../../land.png"),
    );
    folder.write("hop/table.bin", [0; 2048]);
    folder.write("hop/table.s", ".incbin \"table.bin\", 0, 1");
    // The build does not need the second picture, and the third is outside the project.
    let pictures = ["hop/sprites/star.png", "hop/maps/things.png", "land.png"];
    let before = pictures.map(|picture| folder.read(picture));

    for game in ["hop", "hop/build/hop.nes"] {
        let run = format!("{game} --headless --frames 1");
        folder.run(&format!("{run} --screenshot hop/shot.png"));
        let outputs = pictures.map(|picture| format!("{run} --screenshot {picture}"));
        for command in outputs.into_iter().chain([
            format!("{run} --dump ram=hop/table.bin"),
            format!("{run} --force --save-state hop/nestegg.toml"),
            format!("profile {game} --frames 1 --force --folded hop/game.c"),
        ]) {
            assert_says(&folder.fail(&command, 1), &["read by this run"]);
        }
    }
    let mut inside =
        folder.command("hop.nes --headless --frames 1 --screenshot ../maps/things.png");
    let said = stderr_of(inside.current_dir(folder.path("hop/build")), 1);
    assert_says(&said, &["read by this run"]);

    let update = |picture: &str, options: &str| {
        let steps = format!("[{{ wait = 8, screen = \"../../{picture}\" }}]");
        let test = format!("rom = \"../build/hop.nes\"\n[[case]]\nname = \"a\"\nsteps = {steps}");
        folder.write("hop/tests/a.toml", test);
        format!("test hop/tests/a.toml --update{options}")
    };
    for options in ["", " --no-build"] {
        for picture in pictures {
            folder.fail(&update(picture, options), 1);
        }
        folder.run(&update("hop/shot.png", options));
    }
    folder.fail("test hop/tests/play.toml --force --junit hop/game.c", 1);
    assert!(pictures.map(|picture| folder.read(picture)) == before);
}

#[test]
fn no_file_of_a_project_is_passed_over() {
    let folder = Folder::new();
    folder.run("new hop --template scroller");
    folder.run("build hop");
    let rom = folder.read("hop/build/hop.nes");
    std::fs::create_dir(folder.path("hop/art")).unwrap();
    folder.write("hop/art/font.chr", [0x55; 1024]);
    folder.run("build hop");
    assert!(folder.read("hop/build/hop.nes") != rom);

    folder.write("hop/art/font.png", folder.read("hop/sprites/star.png"));
    assert_says(
        &folder.fail("build hop", 1),
        &["font.chr", "rename or remove"],
    );
    std::fs::remove_file(folder.path("hop/art/font.png")).unwrap();

    for name in ["hop/a.cfg", "hop/b.cfg"] {
        folder.write(name, folder.read("hop/build/nestegg/lib/nrom.cfg"));
    }
    assert_says(&folder.fail("build hop", 1), &["a.cfg", "b.cfg"]);
}

#[test]
fn without_cc65_it_says_how_to_install_it() {
    let folder = Folder::new();
    folder.run("new hop --template asm");
    let said = stderr_of(folder.command("build hop").env("PATH", folder.path("")), 1);
    assert_says(&said, &["apt install cc65"]);
}

#[cfg(feature = "window")]
#[test]
fn watching_builds_after_each_save_even_if_the_last_one_failed() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    let folder = Folder::new();
    folder.run("new hop");
    // Its warning tells when the first build is over.
    folder.write("hop/more.c", "void f(void) { int unused; }");
    // The limit on frames ends the game if the test fails.
    let mut command = folder.command("hop --watch --frames 3600");
    let mut game = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(game.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(said.any(|line| line.contains("unused")));
    let rom = folder.read("hop/build/hop.nes");

    folder.write("hop/more.c", "oops");
    assert!(said.any(|line| line.contains("more.c:1: Error")));
    assert!(folder.read("hop/build/hop.nes") == rom);
    std::fs::remove_file(folder.path("hop/more.c")).unwrap();
    assert!(said.any(|line| line.starts_with("built")));
    assert!(folder.read("hop/build/hop.nes") != rom);
    game.kill().unwrap();
    game.wait().unwrap();
}

/// Stands in for ca65, and runs the shell scripts `before` and `after` around assembling `data.s`.
#[cfg(unix)]
const MEDDLER: &str = r#"#!/bin/sh
once() { case "$*" in *" data.s") if [ -f "$1" ]; then sh "$1" && rm "$1"; fi ;; esac; }
once before "$@"
PATH=${PATH#*:} ca65 "$@" || exit
once after "$@"
"#;

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_during_a_build_does_not_leave_it_stale() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::new();
    folder.run("new hop --template asm");
    fs::create_dir(folder.path("bin")).unwrap();
    folder.write("bin/ca65", MEDDLER);
    fs::set_permissions(folder.path("bin/ca65"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = std::env::var("PATH").unwrap();
    let path = format!("{}:{path}", folder.path("bin").display());

    let put = |file: &str, text: &str| {
        format!("echo '.byte \"{text}\"' >old; touch -t 200001010000 old; mv old {file}")
    };
    let cases = [
        (String::new(), put("../part.inc", "second"), "second"),
        (
            put("../part.inc", "thirds"),
            put("../part.inc", "second"),
            "second",
        ),
        (String::new(), put("data.s", "fourth"), "fourth"),
    ];
    folder.write("part.inc", ".byte \"firsts\"\n");
    for (number, (before, after, wanted)) in cases.into_iter().enumerate() {
        folder.write("hop/data.s", format!(".include \"../part.inc\" ; {number}"));
        folder.write("hop/before", before);
        folder.write("hop/after", after);
        stderr_of(folder.command("build hop").env("PATH", &path), 0);
        assert!(!folder.path("hop/after").exists());
        folder.run("build hop");
        let rom = folder.read("hop/build/hop.nes");
        assert!(String::from_utf8_lossy(&rom).contains(wanted), "{number}");
    }
}
