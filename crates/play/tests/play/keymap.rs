//! A user's bindings over the built-in ones.

use nestegg::Buttons;
use nestegg_play::{
    Action, Bindings, Controls, Keymap, KeymapError, Names, Source, Spellers, Table,
};

const SPELLERS: Spellers = Spellers {
    key: |name| (name.len() == 1 || name == "Keypad +").then(|| name.to_uppercase()),
    gamepad_button: |name| Some(name.to_lowercase()),
};

fn choose(choices: &[(Table, Action, &str)]) -> Result<Keymap, KeymapError> {
    let mut tables: [Bindings; 4] = Default::default();
    for &(table, action, name) in choices {
        tables[table as usize].insert(action, Names(vec![name.to_owned()]));
    }
    Keymap::with_choices(tables, SPELLERS)
}

#[test]
fn a_chosen_key_loses_its_built_in_job() {
    let map = choose(&[(Table::Player1, Action::Up, "w")]).unwrap();
    assert_eq!(map.names(Table::Player1, Action::Up), ["W"]);
    assert_eq!(map.names(Table::Player1, Action::A), ["X"]);
    assert!(map.names(Table::Player2, Action::Up).is_empty());
}

#[test]
fn a_chord_has_one_spelling() {
    for (typed, spelt) in [
        (" shift + CTRL+s", "Ctrl+Shift+S"),
        ("alt+Keypad +", "Alt+KEYPAD +"),
    ] {
        let map = choose(&[(Table::Keys, Action::Mute, typed)]).unwrap();
        assert_eq!(map.names(Table::Keys, Action::Mute), [spelt]);
    }
}

#[test]
fn mistakes_are_named() {
    let cases: [(&[_], _); 4] = [
        (
            &[(Table::Keys, Action::Pause, "Paws")],
            "[keys] pause: nothing is called",
        ),
        (&[(Table::Keys, Action::Start, "P")], "move it to [player1]"),
        (
            &[(Table::Player2, Action::FrameStep, "P")],
            "frame_step: move it to [keys]",
        ),
        (
            &[
                (Table::Player1, Action::A, "q"),
                (Table::Keys, Action::Quit, "Q"),
            ],
            "used by [player1] a",
        ),
    ];
    for (choices, said) in cases {
        let error = choose(choices).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn each_player_can_change_the_shared_gamepad_mapping() {
    let mut map = choose(&[(Table::Gamepad, Action::Start, "leftstick")]).unwrap();
    let second = map.gamepad(1)[&Action::A].with(1, "x".into());
    map.bind_gamepad(1, Action::A, second);
    assert_eq!(map.gamepad(1)[&Action::A].0, ["a", "x"]);
    assert_eq!(map.gamepad(1)[&Action::B].0, ["b"]);

    let mut controls = Controls::default();
    for gamepad in [7, 8] {
        controls.plug(gamepad);
        controls.press(&map, Source::Gamepad(gamepad), "x");
        controls.press(&map, Source::Gamepad(gamepad), "leftstick");
    }
    let expected = [Buttons::B | Buttons::START, Buttons::A | Buttons::START];
    assert_eq!(controls.pads(), expected);

    controls.let_go();
    controls.assign(7, 1);
    assert_eq!(controls.player(8), Some(0));
    controls.press(&map, Source::Gamepad(7), "x");
    assert_eq!(controls.pads(), [Buttons::empty(), Buttons::A]);

    map.reset_gamepad(1);
    assert_eq!(&map.gamepad(1), map.bindings(Table::Gamepad));
}

#[test]
fn a_players_choices_are_checked_and_read_back() {
    let mut map = Keymap::default();
    let mut chosen = Bindings::from([(Action::A, Names(vec!["Y".into()]))]);
    map.set_gamepad_choices(2, chosen.clone(), SPELLERS)
        .unwrap();
    assert_eq!(map.gamepad_choices(2)[&Action::A].0, ["y"]);
    assert_eq!(map.find_on_gamepad(2, "a"), None);
    chosen.insert(Action::B, Names(vec!["y".into()]));
    let error = map.set_gamepad_choices(2, chosen, SPELLERS).unwrap_err();
    let expected = r#"[gamepad3] b: "y" is already used by [gamepad3] a; choose another"#;
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_second_binding_keeps_the_first() {
    let names = Names(vec!["a".into(), "b".into()]);
    assert_eq!(names.with(0, "c".into()), ["c", "b"]);
    assert_eq!(names.with(1, "a".into()), ["b", "a"]);
    assert_eq!(Names::default().with(1, "c".into()), ["c"]);
}
