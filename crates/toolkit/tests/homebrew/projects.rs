//! What a build does again, what it reports, and what it refuses.

mod incremental;
mod levels;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};

use nestegg_toolkit::project::{Project, Template};

use crate::library::worlds::{SKY, png};
use crate::support::{self, build, write};

fn scroller(name: &str) -> PathBuf {
    let folder = support::fresh_folder(name);
    Template::Scroller.create(&folder).unwrap();
    folder
}

fn edit(folder: &Path, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(folder.join(file)).unwrap();
    assert!(text.contains(old), "{file} lacks {old}");
    write(folder, file, text.replacen(old, new, 1));
}

fn refusal(folder: &Path) -> String {
    build(folder).unwrap_err().to_string()
}

#[test]
fn only_what_has_changed_is_built_again() {
    let folder = scroller("again");
    let compiled = || {
        let built = build(&folder).unwrap();
        let name = |file: &PathBuf| file.file_name().unwrap().display().to_string();
        (
            built
                .compiled
                .iter()
                .map(name)
                .collect::<Vec<_>>()
                .join(" "),
            fs::read(built.rom).unwrap(),
        )
    };
    let first = compiled().1;
    edit(&folder, "game.c", "", "");
    assert!(compiled() == (String::new(), first.clone()));

    write(&folder, "my parts/a b.h", "#define SPEED 0x300");
    for (file, old, new, sources) in [
        (
            "game.c",
            "0x180, 0x300,",
            "0x181,\n#include \"my parts/a b.h\"\nSPEED,",
            "game.c",
        ),
        ("my parts/a b.h", "300", "301", "game.c"),
        ("sounds.s", "C6 G6", "C6 A6", "sounds.s"),
        ("maps/meadow.tmx", "0,0,0", "0,7,0", "generated.s"),
        ("maps/land.tsx", "hurts", "solid", "generated.s"),
        (
            "nestegg.toml",
            "actors = 8",
            "actors = 9",
            "generated.s game.c",
        ),
    ] {
        let before = compiled().1;
        edit(&folder, file, old, new);
        let (compiled, rom) = compiled();
        assert_eq!(compiled, sources, "after {file}");
        assert!(rom != before, "after {file}");
    }
    fs::remove_file(folder.join("sprites/star.png")).unwrap();
    assert!(refusal(&folder).contains("frames_star"));
}

#[test]
fn messages_lead_to_the_users_own_lines() {
    let folder = scroller("messages");
    let rom = build(&folder).unwrap().rom;
    let before = fs::read(&rom).unwrap();
    for (file, text, line) in [
        ("src/bad one.c", "\nint a = b;", 2),
        (
            "src/bad one.c",
            "void gone(void);\n\nvoid f(void) { gone(); }",
            3,
        ),
        ("-bad.s", "\n\n  lda (", 3),
    ] {
        write(&folder, file, text);
        let (message, place) = (
            refusal(&folder),
            format!("{}:{line}", folder.join(file).display()),
        );
        assert!(message.contains(&place), "{message}");
        fs::remove_file(folder.join(file)).unwrap();
    }
    assert!(fs::read(&rom).unwrap() == before);

    write(&folder, "idle.c", "void f(void) { int unused; }");
    for _ in 0..2 {
        assert!(
            build(&folder)
                .unwrap()
                .warnings
                .contains("idle.c:1: Warning")
        );
    }
}

#[test]
fn the_gauges_count_bytes_and_tiles() {
    let folder = scroller("gauges");
    let used = || -> Vec<_> {
        build(&folder)
            .unwrap()
            .usage
            .gauges()
            .iter()
            .map(|gauge| gauge.used)
            .collect()
    };
    let before = used();
    let more = ".rodata\n.res 100\n.data\n.res 7\n.bss\n.res 20\n.zeropage\n.res 3\n\
                .segment \"BG\"\n.res 32\n.segment \"SPRITES\"\n.res 80";
    write(&folder, "more.s", more);
    let growth: Vec<_> = used()
        .iter()
        .zip(before)
        .map(|(now, before)| now - before)
        .collect();
    assert_eq!(growth, [107, 27, 3, 2, 5]);
}

#[test]
fn what_does_not_suit_is_refused_by_name() {
    let folder = scroller("refused");
    for (file, old, new, said) in [
        (
            "nestegg.toml",
            "mapper = 0",
            "mapper = 4",
            "nestegg.toml:2: the mapper must be",
        ),
        (
            "nestegg.toml",
            "status_bar",
            "statusbar",
            "nestegg.toml:5: unknown field",
        ),
        (
            "nestegg.toml",
            "mapper = 0",
            "mirroring = 'horizontal'",
            "cannot scroll with",
        ),
        (
            "maps/land.tsx",
            "tilewidth=\"16\"",
            "tilewidth=\"8\"",
            "16x16 tiles",
        ),
        (
            "maps/land.tsx",
            "value=\"9\"",
            "value=\"6\"",
            "tile 8 of its tileset",
        ),
        (
            "maps/land.tsx",
            "value=\"9\"",
            "value=\"99\"",
            "the last is 31",
        ),
        (
            "maps/meadow.tmx",
            "x=\"64\"",
            "x=\"-64\"",
            "the hero at -64,192",
        ),
        (
            "maps/meadow.tmx",
            "bool\" value=\"true",
            "int\" value=\"256",
            "`fast` must be",
        ),
    ] {
        let original = fs::read(folder.join(file)).unwrap();
        edit(&folder, file, old, new);
        let message = refusal(&folder);
        assert!(message.contains(said), "{message}");
        write(&folder, file, original);
    }
    fs::copy(
        folder.join("sprites/hero.png"),
        folder.join("sprites/Hero.8x8.png"),
    )
    .unwrap();
    assert!(refusal(&folder).contains("would both become"));
}

#[test]
fn a_users_names_stay_names() {
    let folder = scroller("names");
    edit(
        &folder,
        "maps/things.tsx",
        "beetle",
        "a&quot;&#10;.error */ é",
    );
    fs::copy(
        folder.join("maps/meadow.tmx"),
        folder.join("maps/1-1 \"forêt\".tmx"),
    )
    .unwrap();
    write(
        &folder,
        "use.c",
        "#include \"assets.h\"\nconst void *p = map_1_1__forueat_ + KIND_A___ERROR____UE9;",
    );
    assert_eq!(build(&folder).unwrap().warnings, "");
}

#[test]
fn nexxts_files_and_a_png_of_them_draw_the_same_screen() {
    const SHOW: &str = "#include \"assets.h\"\n#include \"core.h\"\n\
                        void main(void) { ne_screen_draw(screen_a); ne_screen_fade_in(); }";
    let folder = support::fresh_folder("nexxt");
    write(&folder, "show.c", SHOW);
    let mut nam = [0; 1024];
    (nam[33], nam[960]) = (200, 2);
    let mut chr = [0; 8192];
    chr[200 * 16..][..8].fill(0xFF);
    write(&folder, "screens/a.nam", nam);
    write(&folder, "screens/a.chr", chr);
    write(
        &folder,
        "screens/a.pal",
        [SKY, 1, 2, 3, SKY, 4, 5, 6, SKY, 0x16, 8, 9, SKY, 10, 11, 12],
    );
    let colour = |x, y| if (x / 8, y / 8) == (1, 1) { 0x16 } else { SKY };
    for _ in 0..2 {
        let mut harness = support::power_on(&build(&folder).unwrap());
        harness.run_frames(30);
        let mut pixels = (0..).zip(harness.console().frame().indices());
        assert!(pixels.all(|(at, &pixel)| pixel == colour(at % 256, at / 256)));
        let _ = fs::remove_file(folder.join("screens/a.nam"));
        write(
            &folder,
            "screens/a.png",
            png([256, 240], |x, y| Some(colour(x, y))),
        );
    }
}

#[test]
fn a_new_game_needs_an_empty_folder_and_a_build_needs_a_source() {
    let folder = support::fresh_folder("taken");
    write(&folder, "notes.txt", "mine");
    assert!(
        Template::C
            .create(&folder)
            .unwrap_err()
            .to_string()
            .contains("is not empty")
    );
    assert!(
        Project::open(&folder)
            .unwrap_err()
            .to_string()
            .contains("nesrun new")
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_plain_folder_may_have_its_own_start_up() {
    const LAYOUT: &str = "MEMORY { ROM: start = $8000, size = 16; } \
                          SEGMENTS { HEADER: load = ROM; CODE: load = ROM; }";
    let folder = support::fresh_folder("plain");
    write(&folder, "own.cfg", LAYOUT);
    write(
        &folder,
        "crt0.s",
        ".segment \"HEADER\"\n.include \"parts/part.s\"",
    );
    write(&folder, "parts/part.s", ".byte 1, 2");
    assert_eq!(fs::read(build(&folder).unwrap().rom).unwrap(), [1, 2]);
}

#[test]
fn each_level_of_an_ldtk_project_is_a_map() {
    let layer = r#""__cWid": 16, "__cHei": 15, "__gridSize": 16"#;
    let level = |name, tile| {
        format!(
            r#"{{"identifier": "{name}", "layerInstances": [
                {{"__identifier": "Art", "__type": "Tiles", {layer}, "__tilesetDefUid": 9,
                  "gridTiles": [{{"px": [16, 0], "f": 0, "t": {tile}}}]}},
                {{"__identifier": "Things", "__type": "Entities", {layer}, "entityInstances": [
                  {{"__identifier": "{name}", "__pivot": [0, 0], "px": [8, 8], "width": 4, "height": 4}}]}}]}}"#
        )
    };
    let tileset = r#"{"uid": 9, "relPath": "land.png", "tileGridSize": 16}"#;
    let levels = [level("Cave", 3), level("Hill", 5)].join(",");
    let project = format!(
        r#"{{"jsonVersion": "1.5.3", "defs": {{"tilesets": [{tileset}]}}, "levels": [{levels}]}}"#
    );
    let folder = scroller("ldtk");
    write(&folder, "maps/world.ldtk", project);
    let harness = support::power_on(&build(&folder).unwrap());
    for (map, id) in [("map_world_cave", 4), ("map_world_hill", 6)] {
        let cells = harness.read_word(map).unwrap();
        assert_eq!(harness.console().peek(cells + 1), id);
    }
    assert_eq!(harness.symbols().value("KIND_HILL"), Ok(6));
}

#[test]
fn a_game_links_until_its_ram_gauge_is_full() {
    for template in [Template::C, Template::Asm] {
        let folder = support::fresh_folder("full-ram");
        template.create(&folder).unwrap();
        let usage = build(&folder).unwrap().usage;
        let ram = usage.gauges().iter().find(|gauge| gauge.name == "RAM");
        let free = ram.map(|gauge| gauge.size - gauge.used).unwrap();
        for size in [free, free + 1] {
            write(&folder, "more.s", format!(".bss\n.res {size}\n"));
            assert_eq!(build(&folder).is_ok(), size == free, "{template:?}");
        }
    }
}
