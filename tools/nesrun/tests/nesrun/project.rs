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

    std::fs::remove_file(folder.path("hop/more.c")).unwrap();
    std::fs::rename(folder.path("hop"), folder.path("skip")).unwrap();
    let said = folder.fail("test skip/tests/play.toml", 1);
    assert_says(&said, &["hop.nes", "now builds", "skip.nes"]);
}

#[test]
fn no_file_of_a_project_is_written_over_or_passed_over() {
    let folder = Folder::new();
    folder.run("new hop --template scroller");
    let run = "hop --headless --frames 1 --screenshot";
    for _ in 0..2 {
        folder.run(&format!("{run} hop/shot.png"));
    }
    for art in ["sprites/star.png", "maps/land.png"] {
        let said = folder.fail(&format!("{run} hop/{art}"), 1);
        assert_says(&said, &["read by this run"]);
    }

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
