//! Each module links alone: it brings in `scratch` and what its header says that it needs.

use std::collections::BTreeSet;
use std::fs;

use nestegg_toolkit::cc65;
use nestegg_toolkit::project::files_in;

use crate::support;

const GIVEN_BY_A_GAME: [&str; 6] = [
    "main=0x8000",
    "every_nmi=0x8000",
    "world_marks=0x600",
    "world_marks_end=0x700",
    "actors=0x700",
    "actors_end=0x71C",
];

/// A module, with those that it names after `Needs:`, and theirs.
fn add_with_needs(module: &str, allowed: &mut BTreeSet<String>) {
    if allowed.insert(module.to_owned()) {
        let source = fs::read_to_string(support::library().join(format!("{module}.s")));
        let source = source.unwrap();
        let needs = source
            .lines()
            .find_map(|line| line.strip_prefix("; Needs:"));
        for needed in needs.unwrap_or_default().split([' ', ',', '.']) {
            if !needed.is_empty() {
                add_with_needs(needed, allowed);
            }
        }
    }
}

#[test]
fn each_module_links_with_only_what_it_needs() {
    let objects = support::LIBRARY.archive().with_file_name("");
    let config = fs::read_to_string(support::library().join("nrom.cfg")).unwrap();
    let without_start_up = support::temporary("alone.cfg");
    let config = config.replace("type = import", "type = weak, value = 0");
    fs::write(&without_start_up, config).unwrap();
    let map = support::temporary("alone.map");

    for source in files_in(&support::library(), &["s"]).unwrap() {
        let module = source.file_stem().unwrap().to_str().unwrap();
        let symbols = GIVEN_BY_A_GAME.map(|symbol| format!("-D{symbol}"));
        let files = format!(
            "-C ../../alone.cfg -m ../../alone.map -o ../../alone.nes {module}.o nestegg.lib"
        );
        let arguments = symbols.iter().map(String::as_str).chain(files.split(' '));
        cc65::run(&objects, "ld65", arguments).unwrap();

        let mut allowed = BTreeSet::from(["scratch".to_owned()]);
        add_with_needs(module, &mut allowed);
        for linked in fs::read_to_string(&map)
            .unwrap()
            .split("nestegg.lib(")
            .skip(1)
        {
            let linked = linked.split('.').next().unwrap();
            assert!(
                allowed.contains(linked),
                "{module}.s lacks `; Needs: {linked}`"
            );
        }
    }
}
