//! A build that reuses earlier work gives what a clean one gives.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use nestegg_toolkit::project::{Built, Error, Project, Template, Watch};
use proptest::prelude::*;

use crate::library::worlds::png;
use crate::support::{self, LIBRARY, write};

/// A file, from the project's folder, and the contents that an edit may give it.
struct Editable {
    file: &'static str,
    versions: Vec<Vec<u8>>,
}

/// A scroller whose sources include files that can be found in several places. Its parent folder
/// is its own too.
fn start(name: &str) -> PathBuf {
    let folder = support::fresh_folder(name).join("game");
    Template::Scroller.create(&folder).unwrap();
    let data = ".rodata\n.incbin \"table.bin\"\n.include \"parts/outer.inc\"\n";
    write(&folder, "src/data.s", data);
    write(&folder, "art/table.bin", "table");
    let outer = ".include \"inner.inc\"\n.include \"../../common.inc\"\n";
    write(&folder, "parts/outer.inc", outer);
    write(&folder, "inner.inc", ".byte 1\n");
    write(&folder, "../common.inc", ".byte 2\n");
    let more = "#include \"speed.h\"\n#include <stdint.h>\nconst uint8_t speed = SPEED;\n";
    write(&folder, "more.c", more);
    write(&folder, "src/speed.h", "#define SPEED 1\n");
    let options = fs::read_to_string(folder.join("nestegg.toml")).unwrap();
    write(
        &folder,
        "nestegg.toml",
        options + "palette = '../mine.pal'\n",
    );
    write(&folder, "../mine.pal", palette(0x16));
    write(&folder, "screens/end.nam", [0; 1024]);
    write(&folder, "screens/end.chr", [0; 16]);
    write(&folder, "screens/end.pal", [0x0F; 16]);
    folder
}

/// The usual colours, with this one and the one after it swapped.
fn palette(swapped: usize) -> Vec<u8> {
    let usual = nestegg::Palette::default();
    let mut colours: Vec<_> = (0..64).map(|number| usual.rgb(number)).collect();
    colours.swap(swapped, swapped + 1);
    colours.concat()
}

fn editables(folder: &Path) -> Vec<Editable> {
    let texts = |file, versions: &[&str]| Editable {
        file,
        versions: versions.iter().map(|text| text.as_bytes().into()).collect(),
    };
    let changed = |file, old, new| {
        let text = fs::read_to_string(folder.join(file)).unwrap();
        assert!(text.contains(old), "{file} lacks {old}");
        texts(file, &[&text, &text.replacen(old, new, 1)])
    };
    let tiled_project = |file| {
        let with_default = |is_fast: bool| {
            format!(
                r#"{{"propertyTypes": [{{"name": "beetle", "type": "class", "useAs": ["object", "tile"],
                    "members": [{{"name": "fast", "type": "bool", "value": {is_fast}}}]}}]}}"#
            )
        };
        texts(file, &[&with_default(true), &with_default(false)])
    };
    let picture = |file, size| Editable {
        file,
        versions: [2, 3]
            .map(|step| png(size, |x, _| (x % step == 0).then_some(0x30)))
            .into(),
    };
    let bytes = [
        ".include \"assets.inc\"\n",
        ".byte 3\n",
        ".byte 4\n",
        ".warning \"look\"\n",
        "oops\n",
    ];
    let speeds = ["#define SPEED 2\n", "#define SPEED 3\n", "#define SPEED\n"];
    let sessions = ["0f", "21"].map(|colour| {
        format!(
            "NSTssTXT\nPalette={colour}[40]\nCHRMain=00[2000]\nNameTable=00[3c0]\nAttrTable=00[40]"
        )
    });
    let sessions = [&sessions[0], &sessions[1], "damaged"];
    let layout = fs::read_to_string(support::library().join("nrom.cfg")).unwrap();
    vec![
        texts("table.bin", &["aaaa", "bbbb"]),
        texts("src/table.bin", &["cccc", "dddd"]),
        texts("art/table.bin", &["eeee", "ffff"]),
        texts("levels/table.csv", &["1,2\n", "3,4\n"]),
        texts("inner.inc", &bytes),
        texts("parts/inner.inc", &bytes),
        texts("src/inner.inc", &bytes),
        texts("src/parts/outer.inc", &bytes),
        texts("../common.inc", &bytes),
        texts("extra.s", &bytes),
        texts("speed.h", &speeds),
        texts("src/speed.h", &speeds),
        texts(
            "stdint.h",
            &["#define uint8_t long\n", "#define uint8_t int\n"],
        ),
        texts("art/font.chr", &[&"a".repeat(1024), &"b".repeat(1024)]),
        texts("own.cfg", &[&layout, &layout.replace("$FF;", "$EE;")]),
        tiled_project("a.tiled-project"),
        tiled_project("maps/b.tiled-project"),
        tiled_project("../c.tiled-project"),
        Editable {
            file: "../mine.pal",
            versions: [0x16, 0x21, 0x27].map(palette).into(),
        },
        texts("screens/end.pal", &[&"!".repeat(16), &"0".repeat(16)]),
        texts("screens/end.nam", &[&"\0".repeat(960), &"\0".repeat(1024)]),
        texts("screens/end.nss", &sessions),
        texts("screens/pause.nss", &sessions),
        texts("sprites/unused.gif", &["a", "b"]),
        texts("maps/old/unused.tmx", &["a", "b"]),
        picture("sprites/extra.png", [16, 16]),
        picture("art/font.png", [128, 32]),
        changed("game.c", "0x180", "0x181"),
        changed("maps/meadow.tmx", "0,0,0", "0,7,0"),
        changed("maps/land.tsx", "hurts", "solid"),
        changed("nestegg.toml", "actors = 8", "actors = 9"),
    ]
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Save,
    /// Moves a file with an older date into its place.
    MoveOver,
    /// Saves it and puts its date back.
    SaveKeepingDate,
    Touch,
    Remove,
}

fn apply(edit: Edit, folder: &Path, file: &str, content: &[u8]) {
    let path = folder.join(file);
    let set_date = |path: &Path, date| {
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(date).unwrap();
    };
    let date = path.metadata().and_then(|data| data.modified());
    match (edit, date) {
        (Edit::MoveOver, _) => {
            let older = format!("{file}.older");
            write(folder, &older, content);
            set_date(&folder.join(&older), SystemTime::UNIX_EPOCH);
            fs::rename(folder.join(older), path).unwrap();
        }
        (Edit::SaveKeepingDate, Ok(date)) => {
            write(folder, file, content);
            set_date(&path, date);
        }
        (Edit::Touch, Ok(date)) => set_date(&path, date + Duration::from_secs(5)),
        (Edit::Remove, Ok(_)) => fs::remove_file(path).unwrap(),
        _ => write(folder, file, content),
    }
}

fn build(folder: &Path) -> Result<Built, Error> {
    Project::open(folder)?.build_into(&folder.join("build"), &LIBRARY)
}

/// The messages of a build, and its ROM, debug file and map file unless it failed.
fn outcome(result: Result<Built, Error>) -> (String, Vec<Vec<u8>>) {
    match result {
        Ok(built) => {
            let read = |extension| fs::read(built.rom.with_extension(extension)).unwrap();
            let messages = format!("{}{}{:?}", built.warnings, built.usage, built.inputs);
            (messages, ["nes", "dbg", "map"].map(read).into())
        }
        Err(error) => (error.to_string(), Vec::new()),
    }
}

/// Builds twice, with and without `build/`, and leaves the former. Returns whether it succeeded.
fn assert_equals_a_clean_build(folder: &Path, after: &str) -> bool {
    let incremental = outcome(build(folder));
    let kept = folder.with_file_name("kept");
    fs::rename(folder.join("build"), &kept).unwrap();
    let clean = outcome(build(folder));
    fs::remove_dir_all(folder.join("build")).unwrap();
    fs::rename(kept, folder.join("build")).unwrap();
    assert_eq!(incremental.0, clean.0, "the messages after {after}");
    assert!(incremental.1 == clean.1, "the files after {after}");
    !clean.1.is_empty()
}

fn any_edit() -> impl Strategy<Value = (Edit, prop::sample::Index, prop::sample::Index)> {
    use Edit::{MoveOver, Remove, Save, SaveKeepingDate, Touch};
    let edit = prop::sample::select(vec![Save, MoveOver, SaveKeepingDate, Touch, Remove]);
    (
        edit,
        any::<prop::sample::Index>(),
        any::<prop::sample::Index>(),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..support::seeded(4) })]

    #[test]
    fn random_edits_build_as_a_clean_build_does(edits in prop::collection::vec(any_edit(), 16)) {
        let folder = start("random-edits");
        let editables = editables(&folder);
        build(&folder).unwrap();
        for (edit, file, version) in edits {
            let Editable { file, versions } = file.get(&editables);
            let before = fs::read(folder.join(file));
            apply(edit, &folder, file, version.get::<Vec<u8>>(versions));
            // An error would hide the effect of all later edits.
            if !assert_equals_a_clean_build(&folder, &format!("{edit:?} of {file}")) {
                match before {
                    Ok(content) => apply(Edit::MoveOver, &folder, file, &content),
                    Err(_) => apply(Edit::Remove, &folder, file, &[]),
                }
                assert!(assert_equals_a_clean_build(&folder, &format!("restoring {file}")));
            }
        }
    }
}

#[test]
fn a_new_file_that_the_last_build_looked_for_is_seen() {
    let folder = start("looked-for");
    let editables = editables(&folder);
    let mut rom = fs::read(build(&folder).unwrap().rom).unwrap();
    for file in [
        "../c.tiled-project",
        "table.bin",
        "parts/inner.inc",
        "speed.h",
        "stdint.h",
        "art/font.chr",
        "screens/pause.nss",
    ] {
        let editable = editables.iter().find(|editable| editable.file == file);
        write(&folder, file, &editable.unwrap().versions[0]);
        let new = fs::read(build(&folder).unwrap().rom).unwrap();
        assert!(new != rom, "{file} was not seen");
        rom = new;
    }
    assert!(assert_equals_a_clean_build(&folder, "all of them"));
    assert_eq!(build(&folder).unwrap().compiled, Vec::<PathBuf>::new());
}

#[test]
fn the_symbols_do_not_depend_on_dates() {
    let folder = start("dates");
    write(&folder, "a.s", ".include \"inner.inc\"\n");
    write(&folder, "b.s", ".include \"inner.inc\"\n");
    build(&folder).unwrap();
    for file in ["inner.inc", "game.c"] {
        let content = fs::read(folder.join(file)).unwrap();
        apply(Edit::MoveOver, &folder, file, &content);
    }
    // Only this one is assembled with the header's new date.
    write(&folder, "a.s", ".include \"inner.inc\"\nnop\n");
    assert!(assert_equals_a_clean_build(&folder, "older dates"));
}

/// A look at the disk that goes round `reads` would not be recorded.
#[test]
fn conversions_read_only_through_the_recorder() {
    const UNRECORDED: [&str; 8] = [
        "files::read(",
        "files::parse(",
        "fs::read",
        "File::open",
        "read_dir(",
        "WalkDir",
        ".is_file()",
        ".exists()",
    ];
    let sources = support::root().join("crates/toolkit/src");
    let conversions = [
        "art",
        "level",
        "project/assets",
        "project/converted",
        "project/options",
    ];
    for file in walkdir::WalkDir::new(&sources) {
        let file = file.unwrap().into_path();
        let module = file.strip_prefix(&sources).unwrap().with_extension("");
        let converts = conversions.iter().any(|name| module.starts_with(name));
        // Only csv2col writes through `level::output`.
        if file.is_file() && converts && !module.starts_with("level/output") {
            let text = fs::read_to_string(&file).unwrap();
            for line in text.lines().filter(|line| !line.trim().starts_with("//")) {
                let is_unrecorded = UNRECORDED.iter().any(|call| line.contains(call));
                assert!(!is_unrecorded, "{}: {line}", file.display());
            }
        }
    }
}

fn next_build(watch: &mut Watch) -> Result<Built, Error> {
    let start = Instant::now();
    loop {
        if let Some(result) = watch.poll() {
            return result;
        }
        assert!(start.elapsed().as_secs() < 120, "nothing was built");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_watch_sees_what_the_build_needs_and_nothing_else() {
    let folder = start("watch");
    let project = Project::open(&folder).unwrap();
    let mut watch = Watch::new(project.clone(), project.build().unwrap());
    for file in ["saves/game.sav", "build/game.sav", "notes.txt", "../other"] {
        write(&folder, file, "mine");
    }
    apply(Edit::Touch, &folder, "game.c", &[]);
    assert!((0..4).all(|_| watch.poll().is_none()));
    assert!(!project.files().any(|file| file.ends_with("game.sav")));

    // No build has succeeded with this file, and no message names it once it exists.
    write(&folder, "extra.s", ".include \"../new.inc\"\n.byte NEW\n");
    let error = next_build(&mut watch).unwrap_err().to_string();
    assert!(error.contains("new.inc"), "{error}");
    write(&folder, "../new.inc", "OLD = 1\n");
    let error = next_build(&mut watch).unwrap_err().to_string();
    assert!(error.contains("NEW"), "{error}");
    for content in ["NEW = 1\n", "NEW = 2\n"] {
        apply(
            Edit::SaveKeepingDate,
            &folder,
            "../new.inc",
            content.as_bytes(),
        );
        let built = next_build(&mut watch).unwrap();
        assert_eq!(built.compiled, [Path::new("extra.s")]);
        assert_eq!(built.warnings, "");
    }
    for file in ["saves/game.sav", "build/game.sav"] {
        assert_eq!(fs::read(folder.join(file)).unwrap(), b"mine");
    }
}
