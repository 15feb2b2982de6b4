//! The committed ROMs are what their sources build.

use std::fs;

use crate::support;

#[test]
fn committed_roms_equal_their_sources() {
    for rom in homebrew::files(&support::root().join("crates/toolkit/roms"), "nes").unwrap() {
        let name = rom.file_stem().unwrap().to_str().unwrap();
        assert!(
            fs::read(&rom).unwrap() == fs::read(support::game(name).rom).unwrap(),
            "{name}.nes differs from its sources; run `cargo run -p homebrew` and commit it"
        );
    }
}
