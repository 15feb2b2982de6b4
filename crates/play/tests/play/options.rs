//! The table of console options. Each test covers every entry, so a new one is tested too.

use nestegg::{RamFill, Region};
use nestegg_play::{ConsoleOption, Setup};

/// A setup for each value of each option.
fn setups() -> impl Iterator<Item = (&'static ConsoleOption, &'static str, Setup)> {
    ConsoleOption::ALL.iter().flat_map(|option| {
        option.values().into_iter().map(move |value| {
            let mut setup = Setup::default();
            option.set(&mut setup, &value.to_uppercase()).unwrap();
            (option, value, setup)
        })
    })
}

#[test]
fn every_value_reads_back_and_can_be_undone() {
    for (option, value, setup) in setups() {
        let mut copy = Setup::default();
        option.set(&mut copy, &option.get(&setup)).unwrap();
        assert_eq!(copy, setup, "{} = {value}", option.name);
        assert_eq!(setup.flags().is_empty(), setup == Setup::default());

        assert!(option.set(&mut copy, "nonsense").is_err());
        assert_eq!(copy, setup);
        option.set(&mut copy, option.default_value()).unwrap();
        assert_eq!(copy, Setup::default());
    }
}

#[test]
fn flags_name_what_differs_from_the_default() {
    let mut setup = Setup::default();
    setup.region = Some(Region::Dendy);
    setup.ram_fill = RamFill::Random(3);
    setup.warm_up = true;
    let flags = setup.flags().join(" ");
    assert_eq!(flags, "--region dendy --ram-fill random:3 --warm-up");
}

#[cfg(feature = "toml")]
#[test]
fn options_share_a_toml_file_with_its_own_keys() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Own {
        volume: u8,
    }

    for (_, _, setup) in setups() {
        let file = format!("{}volume = 3", setup.to_toml());
        assert_eq!(Setup::from_toml(&file), Ok((setup, Own { volume: 3 })));
    }
    for (file, said) in [
        ("\nregion = 'secam'", "line 2: region: use auto, ntsc, pal"),
        (
            "\n\nwarm_up = 1",
            "line 3: warm_up: use false, true, not `1`",
        ),
        ("region = 'pal'\nwarmup = true", "line 2: unknown field"),
        ("warmup = true", "`warm_up`"),
        ("region = 'pal'\nvolume = 300", "line 2"),
        ("\nregion = pal", "line 2"),
    ] {
        let error = Setup::from_toml::<Own>(file).unwrap_err().to_string();
        assert!(error.contains(said), "{file}: {error}");
    }
}
