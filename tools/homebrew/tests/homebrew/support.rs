//! What the test modules share. Everything is built once a run, from the sources.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use homebrew::{Builder, Built};
use nestegg_romtest::{Args, Harness, Returned};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

static BUILDER: LazyLock<Builder> =
    LazyLock::new(|| Builder::new(&sources(), &temporary("build")).unwrap());

/// The checkout.
pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The `homebrew` folder.
pub(crate) fn sources() -> PathBuf {
    root().join("homebrew")
}

/// A path for a test's own files.
pub(crate) fn temporary(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// One of the games.
pub(crate) fn game(name: &str) -> Built {
    once(name, || BUILDER.build(name).unwrap())
}

/// A ROM of `source` and the library. It idles after start-up, unless `source` has its own `main`
/// and `every_nmi`. A routine that `source` does not use needs a `.forceimport`.
pub(crate) fn link(name: &str, source: &str) -> Built {
    const IDLE: &str = ".export main, every_nmi\nmain: jmp main\nevery_nmi: rts\n";
    let name = format!("test-{name}");
    once(&name, || {
        let folder = temporary(&name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("test.s"), source).unwrap();
        let idle = if source.contains("every_nmi") {
            ""
        } else {
            IDLE
        };
        fs::write(folder.join("idle.s"), idle).unwrap();
        BUILDER.build_folder(&folder).unwrap()
    })
}

/// A ROM of a C program and the library.
pub(crate) fn link_c(name: &str, source: &str) -> Built {
    let folder = temporary(&format!("test-{name}"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("test.c"), source).unwrap();
    BUILDER.build_folder(&folder).unwrap()
}

/// Builds a copy of the C example in which these files are added or replaced, or removed if empty.
pub(crate) fn changed_example(name: &str, changes: &[(&str, &str)]) -> anyhow::Result<Built> {
    let folder = temporary(&format!("test-{name}"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    for (part, extension) in [("", "c"), ("", "s"), ("art", "png"), ("levels", "csv")] {
        fs::create_dir_all(folder.join(part))?;
        for file in homebrew::files(&sources().join("example-c").join(part), extension)? {
            fs::copy(&file, folder.join(part).join(file.file_name().unwrap()))?;
        }
    }
    for (file, text) in changes {
        match *text {
            "" => fs::remove_file(folder.join(file))?,
            _ => fs::write(folder.join(file), text)?,
        }
    }
    BUILDER.build_folder(&folder)
}

fn once(name: &str, build: impl FnOnce() -> Built) -> Built {
    static BUILT: Mutex<BTreeMap<String, Built>> = Mutex::new(BTreeMap::new());
    let mut cache = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    cache.entry(name.to_owned()).or_insert_with(build).clone()
}

/// The first number after `Cycles:` in the header of a routine of the library.
pub(crate) fn stated_cycles(routine: &str) -> u64 {
    let opening = format!(".proc {routine}\n");
    let modules = homebrew::files(&sources().join("lib"), "s").unwrap();
    let stated = modules.iter().find_map(|module| {
        let text = fs::read_to_string(module).unwrap();
        let header = text.split_once(&opening)?.0.rsplit("\n\n").next()?;
        let figure = header.split_once("Cycles:")?.1.split_whitespace().next()?;
        figure.replace(',', "").parse().ok()
    });
    stated.unwrap_or_else(|| panic!("the header of {routine} states no cycles"))
}

/// A console at power-on with this ROM and its symbols.
pub(crate) fn power_on(built: &Built) -> Harness {
    Harness::open(&built.rom).unwrap()
}

/// Calls a routine of the library with A, X and Y, and holds it to the cycles that it states.
pub(crate) fn call(harness: &mut Harness, routine: &'static str, [a, x, y]: [u8; 3]) -> Returned {
    static STATED: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());
    let stated = *STATED
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(routine)
        .or_insert_with(|| stated_cycles(routine));
    let args = Args {
        a,
        x,
        y,
        ..Args::default()
    };
    let returned = harness.call(routine, args).unwrap();
    let cycles = returned.cycles;
    assert!(
        cycles <= stated,
        "{routine} took {cycles} cycles and states {stated}"
    );
    returned
}

/// Settings for a property test that runs the same cases every time.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(6502),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
