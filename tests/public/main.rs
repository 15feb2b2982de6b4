//! The console on other people's test ROMs and games, one test each.
//!
//! They are looked for in `$NES_TEST_ROMS`, by default `~/.cache/nes-test-roms`, where
//! `tools/dev clone-roms` puts them. A test whose file is missing shows as ignored, but with
//! `NES_TEST_ROMS_REQUIRED=1` it fails. The long tests are ignored until `--include-ignored` asks
//! for them.

mod cpu;
mod games;
mod verdicts;

use std::path::{Path, PathBuf};
use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

fn folder() -> PathBuf {
    let default = || {
        env::home_dir()
            .unwrap_or_default()
            .join(".cache/nes-test-roms")
    };
    env::var_os("NES_TEST_ROMS").map_or_else(default, PathBuf::from)
}

/// Whether this file must be there. Holy Mapperel is not in the list, as its ROMs must be built.
fn is_required(file: &Path) -> bool {
    let rows = include_str!("repositories.tsv").lines();
    let mut names = rows.filter_map(|row| row.split_once('\t')?.0.split('/').nth(1));
    env::var_os("NES_TEST_ROMS_REQUIRED").is_some_and(|value| value == "1")
        && names.any(|name| file.starts_with(name))
}

/// A test on the bytes of `file`.
fn trial(name: &str, file: impl AsRef<Path>, test: impl FnOnce(&[u8]) + Send + 'static) -> Trial {
    let path = folder().join(&file);
    let is_ignored = !path.exists() && !is_required(file.as_ref());
    let run = move || {
        test(&fs::read(&path).map_err(|error| format!("{}: {error}", path.display()))?);
        Ok(())
    };
    Trial::test(name, run).with_ignored_flag(is_ignored)
}

/// Marks a test that takes too long for every run.
fn long(trial: Trial) -> Trial {
    trial.with_ignored_flag(true)
}

fn main() {
    let trials = [cpu::trials(), verdicts::trials(), games::trials()];
    libtest_mimic::run(
        &Arguments::from_args(),
        trials.into_iter().flatten().collect(),
    )
    .exit();
}
