//! What the test modules share. Everything is built once a run, from the sources.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use homebrew::{Builder, Built};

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
