//! Level conversion, through the public API. The files in `tiled/` are one map as Tiled 1.8 saves it.

mod encodings;
mod files;
mod grids;
mod ldtk;
mod linked;
mod maps;
mod objects;
mod properties;
mod scenes;
mod tilesets;

use std::fs;

use nestegg_toolkit::level::{Level, Options, Size};
use tempfile::TempDir;

fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    set(&mut options);
    options
}

fn plain() -> Options {
    Options::default()
}

fn sized(width: usize, height: usize) -> Options {
    options(|o| o.size = Some(Size::new(width, height)))
}

fn padded(width: usize, height: usize) -> Options {
    options(|o| (o.size, o.pad) = (Some(Size::new(width, height)), true))
}

#[track_caller]
fn level(content: impl AsRef<[u8]>, options: &Options) -> Level {
    match Level::parse("level", content.as_ref(), options) {
        Ok(level) => level,
        Err(error) => panic!("{error}\n{}", String::from_utf8_lossy(content.as_ref())),
    }
}

/// Asserts that the content is refused, with all of `words` in the message.
#[track_caller]
fn refused(content: impl AsRef<[u8]>, options: &Options, words: &[&str]) {
    let shown = String::from_utf8_lossy(content.as_ref());
    match Level::parse("level", content.as_ref(), options) {
        Ok(level) => panic!("read as {}:\n{shown}", level.size()),
        Err(error) => assert_mentions(&error, words),
    }
}

#[track_caller]
fn assert_mentions(error: &impl ToString, words: &[&str]) {
    let message = error.to_string();
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{words:?} not in: {message}"
    );
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }
    folder
}

/// Lines of cells, each spelled by `spell`.
fn text(cells: &[u8], width: usize, separator: &str, spell: impl Fn(u8) -> String) -> String {
    let line = |row: &[u8]| {
        row.iter()
            .map(|&cell| spell(cell))
            .collect::<Vec<_>>()
            .join(separator)
            + "\n"
    };
    cells.chunks(width).map(line).collect()
}

fn csv(cells: &[u8], width: usize) -> String {
    text(cells, width, ",", |cell| cell.to_string())
}

/// A fixed seed, so that a failure repeats.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x6502),
        failure_persistence: None,
        ..Default::default()
    }
}
