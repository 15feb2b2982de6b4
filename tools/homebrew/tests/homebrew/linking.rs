//! Each module links alone: it brings in `scratch` and what its header says that it needs.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::support;

/// A module, with those that it names after `Needs:`, and theirs.
fn add_with_needs(module: &str, allowed: &mut BTreeSet<String>) {
    if allowed.insert(module.to_owned()) {
        let source = fs::read_to_string(support::sources().join(format!("lib/{module}.s")));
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
    let objects = support::game("eggs").rom.with_file_name("../lib");
    let config = fs::read_to_string(support::sources().join("lib/nrom.cfg")).unwrap();
    let without_start_up = support::temporary("alone.cfg");
    let config = config.replace("type = import", "type = weak, value = 0");
    fs::write(&without_start_up, config).unwrap();
    let map = support::temporary("alone.map");

    for source in homebrew::files(&support::sources().join("lib"), "s").unwrap() {
        let module = source.file_stem().unwrap().to_str().unwrap();
        let output = Command::new("ld65")
            .args(["-D", "main=0x8000", "-D", "every_nmi=0x8000", "-C"])
            .arg(&without_start_up)
            .arg("-m")
            .arg(&map)
            .arg("-o")
            .arg(support::temporary("alone.nes"))
            .arg(objects.join(format!("{module}.o")))
            .arg(objects.join("nestegg.lib"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{module}: {output:?}");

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
