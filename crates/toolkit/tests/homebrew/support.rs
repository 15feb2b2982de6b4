//! What the test modules share. Everything is built once a run, from the sources.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use nestegg_romtest::{Args, Harness, Returned};
use nestegg_toolkit::project::{Built, Error, Library, Project, files_in};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

use crate::library::headers::{Header, REGISTERS};

const SCRATCH_SIZE: usize = 16;

/// The assembled library that all tests share.
pub(crate) static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| Library::install(&temporary("build/lib")).unwrap());

/// The checkout.
pub(crate) fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The `homebrew` folder.
pub(crate) fn sources() -> PathBuf {
    root().join("homebrew")
}

/// The 6502 library's sources.
pub(crate) fn library() -> PathBuf {
    root().join("crates/toolkit/lib")
}

/// A path for a test's own files.
pub(crate) fn temporary(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// One of the games.
pub(crate) fn game(name: &str) -> Built {
    once(name, || build(&sources().join(name)).unwrap())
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
        build(&folder).unwrap()
    })
}

/// A ROM of a C program and the library.
pub(crate) fn link_c(name: &str, source: &str) -> Built {
    let folder = temporary(&format!("test-{name}"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("test.c"), source).unwrap();
    build(&folder).unwrap()
}

/// An empty folder for a project.
pub(crate) fn fresh_folder(name: &str) -> PathBuf {
    let folder = temporary(&format!("test-{name}"));
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Writes a file of a project, and the folder that it is in.
pub(crate) fn write(folder: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    let file = folder.join(file);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

/// Builds a project against the library that all tests share.
pub(crate) fn build(folder: &Path) -> Result<Built, Error> {
    let project = Project::open(folder)?;
    project.build_into(&temporary("build").join(project.name()), &LIBRARY)
}

/// Builds a copy of the C example in which these files are added or replaced, or removed if empty.
pub(crate) fn changed_example(name: &str, changes: &[(&str, &str)]) -> Result<Built, Error> {
    let folder = fresh_folder(name);
    for (part, extension) in [("", "c"), ("", "s"), ("art", "png"), ("levels", "csv")] {
        fs::create_dir_all(folder.join(part)).unwrap();
        for file in files_in(&sources().join("example-c").join(part), &[extension])? {
            fs::copy(&file, folder.join(part).join(file.file_name().unwrap())).unwrap();
        }
    }
    for (file, text) in changes {
        match *text {
            "" => fs::remove_file(folder.join(file)).unwrap(),
            _ => fs::write(folder.join(file), text).unwrap(),
        }
    }
    build(&folder)
}

fn once(name: &str, build: impl FnOnce() -> Built) -> Built {
    static BUILT: Mutex<BTreeMap<String, Built>> = Mutex::new(BTreeMap::new());
    let mut cache = BUILT.lock().unwrap_or_else(PoisonError::into_inner);
    cache.entry(name.to_owned()).or_insert_with(build).clone()
}

/// A console at power-on with this ROM and its symbols.
pub(crate) fn power_on(built: &Built) -> Harness {
    Harness::open(&built.rom).unwrap()
}

/// Calls a routine of the library with A, X and Y, and holds it to what its header states: its
/// cycles, and the registers and scratch bytes that it may change.
pub(crate) fn call(harness: &mut Harness, routine: &str, [a, x, y]: [u8; 3]) -> Returned {
    let header = Header::of(routine);
    let scratch = usize::from(harness.address("scratch").unwrap());
    let kept = scratch + header.scratch_used..scratch + SCRATCH_SIZE;
    let canary: Vec<u8> = (0xA5..).take(kept.len()).collect();
    harness.console_mut().ram_mut()[kept.clone()].copy_from_slice(&canary);

    let args = Args {
        a,
        x,
        y,
        ..Args::default()
    };
    let returned = harness.call(routine, args).unwrap();
    let (cycles, stated) = (returned.cycles, header.cycles);
    assert!(
        cycles <= stated,
        "{routine} took {cycles} cycles and states {stated}"
    );
    let changed = [a != returned.a, x != returned.x, y != returned.y];
    for ((name, changed), may_change) in REGISTERS.iter().zip(changed).zip(header.may_change) {
        assert!(may_change || !changed, "{routine} destroys {name}");
    }
    let left = &harness.console().ram()[kept];
    assert_eq!(left, canary, "{routine} destroys more of scratch");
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
